//! The JSON Schema for configs is made of what the studies declare as they read their settings.

use serde_json::{Map, Value as Json, json};

use super::reader::{ANY_NAME, Declaration, Memos};
use super::{Form, Reader};
use crate::table::Cell;

/// This gathers what the studies declare about one key.
#[derive(Default)]
struct KeySchema {
    key: &'static str,
    takes: Declaration,
    defaults: Vec<Cell>,
    studies: Vec<&'static str>,
}

/// A schema describes the settings of any number of studies.
#[derive(Default)]
pub(crate) struct Schema {
    settings: Vec<KeySchema>,
    games: Vec<&'static str>,
    studies: Vec<&'static str>,
}

fn add_new<T: PartialEq>(known: &mut Vec<T>, item: T) {
    if !known.contains(&item) {
        known.push(item);
    }
}

impl KeySchema {
    fn to_json(&self) -> Json {
        let Declaration { mut schema, words, .. } = self.takes.clone();
        // A list is shown in the results as text, which would not read back.
        let forms = schema["anyOf"].as_array().map_or(std::slice::from_ref(&schema), Vec::as_slice);
        let takes_list = forms.iter().any(|form| form["type"] == "array");
        let studies = self.studies.join(", ");
        schema["description"] = format!("Takes {words}. Studies: {studies}.").into();
        if let [default] = &self.defaults[..]
            && *default != Cell::Empty
            && !takes_list
        {
            schema["default"] = default.to_json();
        }
        schema
    }
}

/// Makes a table that has only these keys. Those with a name of the user's become patterns.
fn closed_table(keys: Map<String, Json>) -> Json {
    let (named, fixed): (Map<_, _>, Map<_, _>) =
        keys.into_iter().partition(|(key, _)| key.contains(ANY_NAME));
    let mut table = json!({ "type": "object", "properties": fixed, "additionalProperties": false });
    for (key, schema) in named {
        // A dot before a space, as in "St. James Place", is taken to be part of the name.
        let pattern = key.replace('.', "\\.").replace(ANY_NAME, "([^.]|\\. )+");
        table["patternProperties"][format!("^{pattern}$")] = schema;
    }
    table
}

/// Lists every key, both in its section and as one quoted key with a dot.
fn nested(keys: &[(&str, Json)]) -> Map<String, Json> {
    let mut properties: Map<_, _> =
        keys.iter().map(|(key, it)| ((*key).into(), it.clone())).collect();
    let mut sections = Vec::new();
    keys.iter().filter_map(|it| it.0.split_once('.')).for_each(|it| add_new(&mut sections, it.0));
    for section in sections {
        let own = keys.iter().filter_map(|(key, schema)| {
            Some((key.strip_prefix(section)?.strip_prefix('.')?, schema.clone()))
        });
        let table = closed_table(nested(&own.collect::<Vec<_>>()));
        // A section's own name may be a switch too.
        let either = properties.get(section).map(|switch| json!({ "anyOf": [switch, table] }));
        properties.insert(section.to_owned(), either.unwrap_or(table));
    }
    properties
}

impl Schema {
    pub fn add(&mut self, (game, study): (&'static str, &'static str), read: &dyn Fn(&mut Reader)) {
        add_new(&mut self.games, game);
        add_new(&mut self.studies, study);
        let reading = Reader::read_defaults(&mut Memos::default(), read);
        for ((key, default), takes) in reading.resolved.into_iter().zip(reading.declared) {
            let known = self.settings.iter().position(|known| known.key == key);
            let index = known.unwrap_or_else(|| {
                self.settings.push(KeySchema { key, ..KeySchema::default() });
                self.settings.len() - 1
            });
            // A later study may take more, as whole games take a library user's bots. Each has its
            // own figures, so lists of words are joined.
            let earlier = std::mem::replace(&mut self.settings[index].takes, takes).schema;
            if let Some(Json::Array(words)) = self.settings[index].takes.schema.get_mut("enum") {
                let own = std::mem::replace(
                    words,
                    earlier["enum"].as_array().cloned().unwrap_or_default(),
                );
                own.into_iter().for_each(|word| add_new(words, word));
            }
            add_new(&mut self.settings[index].defaults, default);
            add_new(&mut self.settings[index].studies, study);
        }
    }

    fn properties(&self, of_setting: impl Fn(Json) -> Json) -> Map<String, Json> {
        let schema = |key| of_setting(json!({ "$ref": format!("#/definitions/{key}") }));
        nested(&self.settings.iter().map(|it| (it.key, schema(it.key))).collect::<Vec<_>>())
    }

    pub fn to_json(&self) -> Json {
        let text = |description: &str| json!({ "type": "string", "description": description });
        let mut variant = closed_table(self.properties(|setting| setting));
        variant["properties"]["name"] = text("What the variant is called in the results.");
        variant["required"] = json!(["name"]);
        let axis = |setting| {
            let list = json!({ "type": "array", "minItems": 1, "items": setting });
            json!({ "anyOf": [list, { "$ref": "#/definitions/range" }] })
        };
        let mut properties = self.properties(|setting| setting);
        let of_the_run = [
            ("game", json!({ "type": "string", "enum": self.games })),
            ("study", json!({ "type": "string", "enum": self.studies })),
            ("name", text("Names the results folder. The default is the file's stem.")),
            ("baseline", text("The variant that differences are measured from.")),
            ("sweep", closed_table(self.properties(axis))),
            ("variant", json!({ "type": "array", "items": variant })),
        ];
        properties.extend(of_the_run.map(|(key, schema)| (key.to_owned(), schema)));

        let ends = ["from", "to", "step"].map(|end| (end.into(), Form::any_of(&[Form::AnyNumber])));
        let mut range = closed_table(ends.into_iter().collect());
        range["required"] = json!(["from", "to"]);
        let settings = self.settings.iter().map(|setting| (setting.key, setting.to_json()));
        let mut schema = json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": "simrun config",
            "required": ["game"],
            "definitions": settings.chain([("range", range)]).collect::<Json>(),
        });
        for (part, contents) in closed_table(properties).as_object().into_iter().flatten() {
            schema[part] = contents.clone();
        }
        schema
    }
}
