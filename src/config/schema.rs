//! A JSON Schema for configs, found by watching the studies read their settings.
//!
//! Each key is handed a few values that mean nothing, and those note what they are asked to be. So
//! the schema has every key and range that the code has, and no list of them is kept by hand.

use serde_json::{Map, Value as Json, json};

use super::layers::Keys;
use super::reader::{Layer, Memos};
use super::{Kind, Reader, Source, Value};
use crate::table::Cell;

/// What the code that reads a key has asked of its value.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Asked {
    Switch,
    Integer(i64, i64),
    Number(Option<(f64, f64)>),
    Word(String),
    Text,
    List,
    Table,
    /// The words of a refusal, such as "a number above 0".
    Expected(String),
}

/// All that the studies ask of one key.
#[derive(Default)]
struct Setting {
    asked: Vec<Asked>,
    asked_of_items: Vec<Asked>,
    defaults: Vec<Cell>,
    studies: Vec<&'static str>,
}

/// The settings of any number of studies.
#[derive(Default)]
pub(crate) struct Schema {
    settings: Vec<(&'static str, Setting)>,
    games: Vec<&'static str>,
    studies: Vec<&'static str>,
}

fn add_new<T: PartialEq>(known: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    for item in items {
        if !known.contains(&item) {
            known.push(item);
        }
    }
}

fn probe(kind: Kind) -> Value {
    Value { kind, place: Source::probe().place(0..0) }
}

/// Code that takes a list may look at its length first, so lists come in several.
fn probes() -> impl Iterator<Item = Kind> {
    let list = |length| Kind::List(vec![probe(Kind::Number(f64::NAN)); length]);
    [Kind::Number(f64::NAN), Kind::Text(String::new()), Kind::Table(Vec::new())]
        .into_iter()
        .chain((1..=13).map(list))
}

impl Setting {
    fn learn_from(&mut self, value: &Value) {
        let asked = value.place.source().take_asked();
        let is_refused = asked.iter().any(|each| matches!(each, Asked::Expected(_)));
        add_new(&mut self.asked, asked);
        match &value.kind {
            Kind::Table(_) if !is_refused => add_new(&mut self.asked, [Asked::Table]),
            Kind::List(items) => {
                let of_items = items[0].place.source().take_asked();
                add_new(&mut self.asked, of_items.first().map(|_| Asked::List));
                add_new(&mut self.asked_of_items, of_items);
            }
            _ => {}
        }
    }

    fn to_json(&self) -> Json {
        let mut schema = any_of(&self.asked, &self.asked_of_items);
        let expected = self.asked.iter().filter_map(|asked| match asked {
            Asked::Expected(words) => Some(words.as_str()),
            _ => None,
        });
        let (expected, studies) = (expected.collect::<Vec<_>>(), self.studies.join(", "));
        schema["description"] =
            format!("Takes {}. Studies: {studies}.", expected.join("; or ")).into();
        // A list is shown in the results as text, which would not read back.
        if let [default] = &self.defaults[..]
            && *default != Cell::Empty
            && !self.asked.contains(&Asked::List)
        {
            schema["default"] = default.to_json();
        }
        schema
    }
}

fn any_of(asked: &[Asked], asked_of_items: &[Asked]) -> Json {
    let (mut forms, mut words) = (Vec::new(), Vec::new());
    // Such as "75%" and "10M".
    let in_quotes = || json!({ "type": "string", "pattern": "^\\s*[-+]?[0-9.]" });
    for each in asked {
        match each {
            Asked::Switch => forms.push(json!({ "type": "boolean" })),
            Asked::Integer(least, most) => {
                let integer = json!({ "type": "integer", "minimum": least, "maximum": most });
                add_new(&mut forms, [integer, in_quotes()]);
            }
            Asked::Number(Some((least, most))) => {
                let number = json!({ "type": "number", "minimum": least, "maximum": most });
                add_new(&mut forms, [number, in_quotes()]);
            }
            Asked::Number(None) => add_new(&mut forms, [json!({ "type": "number" }), in_quotes()]),
            Asked::Word(word) => words.push(word),
            Asked::Text => forms.push(json!({ "type": "string" })),
            Asked::List => {
                forms.push(json!({ "type": "array", "items": any_of(asked_of_items, &[]) }));
            }
            Asked::Table => forms.push(json!({ "type": "object" })),
            Asked::Expected(_) => {}
        }
    }
    if !words.is_empty() {
        forms.insert(0, json!({ "type": "string", "enum": words }));
    }
    match forms.len() {
        0 => json!({}),
        1 => forms.remove(0),
        _ => json!({ "anyOf": forms }),
    }
}

fn closed_table(properties: Map<String, Json>) -> Json {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

impl Schema {
    pub fn add<T>(
        &mut self,
        (game, study): (&'static str, &'static str),
        read: fn(&mut Reader) -> T,
    ) {
        add_new(&mut self.games, [game]);
        add_new(&mut self.studies, [study]);
        let (keys, mut memos) = (Keys::asked_by(read), Memos::default());
        let mut resolve = |given: &[Option<(&Value, Layer)>]| {
            let mut reader = Reader::new(&keys, given, &mut memos);
            read(&mut reader);
            reader.findings.resolved
        };
        let given = vec![None; keys.names.len()];
        for (number, (key, default)) in resolve(&given).into_iter().enumerate() {
            let setting = self.setting(key);
            add_new(&mut setting.defaults, [default]);
            add_new(&mut setting.studies, [study]);
            for value in probes().map(probe) {
                let mut given = given.clone();
                given[number] = Some((&value, Layer::Base));
                resolve(&given);
                setting.learn_from(&value);
            }
        }
    }

    fn setting(&mut self, key: &'static str) -> &mut Setting {
        let place =
            self.settings.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
                self.settings.push((key, Setting::default()));
                self.settings.len() - 1
            });
        &mut self.settings[place].1
    }

    /// Every key, in its section and also as one quoted key with a dot.
    fn properties(&self, of_setting: impl Fn(Json) -> Json) -> Map<String, Json> {
        let mut properties = Map::new();
        for (key, _) in &self.settings {
            let schema = of_setting(json!({ "$ref": format!("#/definitions/{key}") }));
            if let Some((section, name)) = key.split_once('.') {
                let section = properties.entry(section).or_insert_with(|| closed_table(Map::new()));
                section["properties"][name] = schema.clone();
            }
            properties.insert((*key).to_owned(), schema);
        }
        properties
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

        let ends =
            ["from", "to", "step"].map(|end| (end.into(), any_of(&[Asked::Number(None)], &[])));
        let mut range = closed_table(ends.into_iter().collect());
        range["required"] = json!(["from", "to"]);
        let settings = self.settings.iter().map(|(key, setting)| (*key, setting.to_json()));
        json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": "simrun config",
            "type": "object",
            "required": ["game"],
            "properties": properties,
            "additionalProperties": false,
            "definitions": settings.chain([("range", range)]).collect::<Json>(),
        })
    }
}
