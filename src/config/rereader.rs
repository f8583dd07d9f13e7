//! This module reads a config's variants again, after they have been expanded.

use std::sync::Mutex;

use super::document::unquoted;
use super::form::Numbers;
use super::layers::Layers;
use super::reader::{Layer, Memos};
use super::spelling::nearest_key;
use super::{Diagnostic, InputError, Kind, Place, Reader, Value};
use crate::table::Cell;

pub(crate) struct Rereader {
    pub(super) layers: Layers,
    pub(super) memos: Mutex<Memos>,
    /// Each of the study's keys has the numbers that it takes, if it takes any.
    pub(super) keys: Vec<(&'static str, Option<Numbers>)>,
}

/// A key that takes numbers, which the config names at `place`.
#[derive(Clone)]
pub(crate) struct NumericKey {
    pub key: &'static str,
    pub takes_fractions: bool,
    place: Place,
}

/// What one more reading of a variant gave.
pub(crate) struct Reread<T> {
    pub settings: T,
    /// This is how the results would show the key that was changed.
    pub shown: Cell,
    pub warnings: Vec<String>,
}

impl NumericKey {
    pub fn value(&self, number: f64) -> Value {
        let is_whole = number == number as i64 as f64;
        let kind = if is_whole { Kind::Integer(number as i64) } else { Kind::Number(number) };
        Value { kind, place: self.place.clone() }
    }
}

impl Rereader {
    /// Reads a variant with `read`, which may ask for any of the keys. One key may be `changed`.
    pub fn read<T>(
        &self,
        variant: usize,
        changed: Option<(&'static str, &Value)>,
        read: &dyn Fn(&mut Reader) -> T,
    ) -> Result<Reread<T>, InputError> {
        let named = self.layers.named.get(variant / self.layers.grid_size());
        let mut given = self.layers.given(named, Some(variant));
        given.extend(changed.map(|(key, value)| (key, (value, Layer::CommandLine))));
        let memos = &mut self.memos.lock().expect("nothing panics under this lock");
        let (settings, mut reading) = Reader::run(Some(&given), memos, read);
        let shown = changed.and_then(|(key, _)| reading.cell_mut(key).cloned()).unwrap_or_default();
        let reread = Reread { settings, shown, warnings: reading.warnings };
        reading.bad_value.or(reading.conflict).map_or(Ok(reread), Err)
    }

    /// Finds the key that `name` gives, which must take numbers and be the same in every variant.
    pub fn numeric_key(&self, name: &Value) -> Result<NumericKey, Diagnostic> {
        let written = &unquoted(name.as_text().unwrap_or(""));
        let Some(&(key, numbers)) = self.keys.iter().find(|(key, _)| *key == written) else {
            let numeric = self.keys.iter().filter_map(|&(key, numbers)| numbers.map(|_| key));
            let near = nearest_key(written, numeric).map(|key| format!("did you mean `{key}`?"));
            return Err(name.is_not("the dotted key of a setting").help_if_any(near));
        };
        if self.layers.varies(key) {
            let cause = format!("names `{key}`, which is also swept or set by a variant");
            return Err(Diagnostic::new(cause).help("remove one of the two"));
        }
        let numbers = numbers.ok_or_else(|| {
            Diagnostic::new(format!("names `{key}`, which does not take numbers"))
                .help("to compare its values, put it under [sweep]")
        })?;
        Ok(NumericKey { key, takes_fractions: numbers == Numbers::Any, place: name.place.clone() })
    }

    /// Tells whether the config gives a key one value for all variants.
    pub fn is_fixed(&self, key: &str) -> bool {
        self.layers.given(None, None).contains_key(key)
    }
}
