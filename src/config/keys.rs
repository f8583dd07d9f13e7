//! This module knows the keys that a study has. It refuses any other, with the nearest spelling.

use rustc_hash::FxHashSet;

use super::document::RUN_KEYS;
use super::form::Numbers;
use super::reader::{ANY_NAME, Layer, Memos};
use super::spelling::nearest_key;
use super::value::TableEntry;
use super::{Diagnostic, InputError, Kind, Place, Reader, Value};
use crate::table::Cell;

/// This explains a dotted key that the study lacks, if it belongs to another one.
pub(crate) type ForeignKey<'a> = &'a dyn Fn(&str) -> Option<Diagnostic>;

pub(super) struct Keys<'a> {
    /// These are the study's dotted keys and their defaults, in the order in which it reads them.
    known: Vec<(&'static str, Cell)>,
    numbers: Vec<Option<Numbers>>,
    foreign: ForeignKey<'a>,
}

/// Lists the dotted keys that `read` asks for.
pub(crate) fn keys_of(read: &dyn Fn(&mut Reader)) -> Vec<&'static str> {
    Reader::read_defaults(&mut Memos::default(), read).resolved.iter().map(|it| it.0).collect()
}

/// A config gives this value to one of the study's keys.
pub(super) struct KeyValue {
    pub key: &'static str,
    pub key_place: Place,
    pub value: Value,
}

impl KeyValue {
    pub fn given_in(&self, layer: Layer) -> (&'static str, (&Value, Layer)) {
        (self.key, (&self.value, layer))
    }
}

impl<'a> Keys<'a> {
    pub fn read_by(
        read: &dyn Fn(&mut Reader),
        memos: &mut Memos,
        foreign: ForeignKey<'a>,
    ) -> Result<Self, InputError> {
        let reading = Reader::read_defaults(memos, read);
        let numbers = reading.declared.iter().map(|declared| declared.numbers).collect();
        reading.bad_value.map_or(Ok(Self { known: reading.resolved, numbers, foreign }), Err)
    }

    /// Lists each key with the numbers that it takes.
    pub fn with_numbers(&self) -> Vec<(&'static str, Option<Numbers>)> {
        self.all().zip(self.numbers.iter().copied()).collect()
    }

    fn all(&self) -> impl Iterator<Item = &'static str> {
        self.known.iter().map(|&(key, _)| key)
    }

    pub fn index_of(&self, key: &str) -> Option<usize> {
        self.known.iter().rposition(|known| known.0 == key)
    }

    fn in_section(&self, section: &str) -> impl Iterator<Item = &'static str> {
        self.all().filter_map(move |key| key.strip_prefix(section)?.strip_prefix('.'))
    }

    /// Adds the settings under `entry`, which is in `section`, to `found`. Keys may be nested,
    /// dotted or quoted.
    pub fn collect(
        &self,
        section: &str,
        entry: &TableEntry,
        found: &mut Vec<KeyValue>,
    ) -> Result<(), InputError> {
        let TableEntry { key, key_place, value } = entry;
        let key = if section.is_empty() { key.clone() } else { format!("{section}.{key}") };
        if let Some(earlier) = found.iter().find(|earlier| earlier.key == key) {
            let error = Diagnostic::new(format!("`{key}` is given twice")).at(key_place);
            return Err(error.note(format!("it is also at {}", earlier.key_place.describe())));
        }
        let own = match &value.kind {
            // A switch may have a section of its own, whose bare heading turns it on.
            Kind::Table(entries) if self.in_section(&key).next().is_some() => {
                entries.is_empty().then_some(Kind::Bool(true))
            }
            other => Some(other.clone()),
        };
        if let Some((key, kind)) = self.all().find(|&known| known == key).zip(own) {
            let value = Value { kind, place: value.place.clone() };
            found.push(KeyValue { key, key_place: key_place.clone(), value });
            return Ok(());
        }
        let Some(example) = self.in_section(&key).next() else {
            return Err(self.unknown_key(&key, entry));
        };
        let Kind::Table(entries) = &value.kind else {
            let help = format!("one of its keys is `{key}.{example}`");
            return Err(value.is_not("a section of settings").about(&key).help(help).at(key_place));
        };
        entries.iter().try_for_each(|entry| self.collect(&key, entry, found))
    }

    fn unknown_key(&self, key: &str, entry: &TableEntry) -> InputError {
        let in_section = match &entry.value.kind {
            Kind::Table(entries) => entries.first().map(|first| format!("{key}.{}", first.key)),
            _ => None,
        };
        let foreign = in_section.and_then(|key| (self.foreign)(&key));
        let section = key.rsplit_once('.').map_or("", |(section, _)| section);
        match foreign.or_else(|| (self.foreign)(key)) {
            Some(diagnostic) if self.in_section(section).next().is_some() => {
                diagnostic.at(&entry.key_place).note(self.listing(section))
            }
            Some(diagnostic) => diagnostic.at(&entry.key_place),
            None => {
                let help = self.guess(key, &entry.value).unwrap_or_else(|| self.listing(section));
                Diagnostic::new(format!("unknown key `{key}`")).help(help).at(&entry.key_place)
            }
        }
    }

    fn guess(&self, key: &str, value: &Value) -> Option<String> {
        let (section, name) = key.rsplit_once('.').unwrap_or(("", key));
        if RUN_KEYS.contains(&name) || name == "headline" {
            return Some(format!(
                "`{name}` holds for the whole run: put it at the top of the file, above any [section]"
            ));
        }
        // A key such as `adjust.orange.rent` has a name, but not the section that takes names.
        let with_parent = |known: &str| {
            let (parent, rest) = known.split_once(ANY_NAME)?;
            let (outer, own_name) = section.split_once('.')?;
            let fits = parent.starts_with(outer) && rest.strip_prefix('.') == Some(name);
            fits.then(|| format!("`{parent}{own_name}{rest}`"))
        };
        if let places @ [_, ..] = &Vec::from_iter(self.all().filter_map(with_parent))[..]
            && section.matches('.').count() == 1
            && self.in_section(section).next().is_none()
        {
            return Some(format!("did you mean {}?", places.join(" or ")));
        }
        let is_compound = matches!(value.kind, Kind::Table(_) | Kind::List(_));
        let near_section = nearest_key(key, self.top_level().into_iter());
        // A number such as that of `table.hands = 2` was not meant for a switch in another section.
        let may_fit = |(key, default): &&(&str, Cell)| {
            let is_sibling = !section.is_empty() && key.starts_with(section);
            is_sibling || value.as_number().is_none() || !matches!(default, Cell::Bool(_))
        };
        let keys = self.known.iter().filter(may_fit).map(|&(key, _)| key).chain(self.top_level());
        let near = near_section.filter(|_| section.is_empty() && is_compound);
        let is_section = section.is_empty() && matches!(value.kind, Kind::Table(_));
        // Only a key of the very same name, such as `ramp`, can have been meant by a table.
        let keys = keys.filter(|key| !is_section || key.rsplit('.').next() == Some(name));
        near.or_else(|| nearest_key(key, keys)).map(|key| format!("did you mean `{key}`?"))
    }

    /// Lists the keys of a section or, if the study has no such section, of the config.
    fn listing(&self, section: &str) -> String {
        match once_each(self.in_section(section).filter_map(|key| key.split('.').next())) {
            keys if keys.is_empty() => format!("a config has {}", self.top_level().join(", ")),
            keys => format!("[{section}] has {}", keys.join(", ")),
        }
    }

    fn top_level(&self) -> Vec<&'static str> {
        let own = self.all().filter_map(|key| key.split('.').next());
        once_each(RUN_KEYS.into_iter().chain(own).chain(["sweep", "variant"]))
    }
}

fn once_each(names: impl Iterator<Item = &'static str>) -> Vec<&'static str> {
    let mut seen = FxHashSet::default();
    names.filter(|&name| seen.insert(name)).collect()
}
