//! A study reads the settings of each variant through a [`Reader`].

mod kinds;
mod memos;
mod sections;

use std::fmt::Display;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::form::Numbers;
use super::{Diagnostic, Form, InputError, Value};
use crate::table::Cell;

pub(super) use memos::Memos;
pub(super) use sections::ANY_NAME;
pub(crate) use sections::Section;

/// A study implements this for the typed settings of one variant.
pub trait Settings: Sized {
    /// Asks for every key, always in the same order. That is how the valid keys are known, so a
    /// key must be asked for even where another setting makes it moot.
    fn read(reader: &mut Reader) -> Self;
}

/// A reader hands out the values of one variant's settings.
///
/// A bad value is remembered and its default is handed out instead, so reading needs no error
/// handling. The run then stops with the first error, before any work.
pub struct Reader<'a> {
    /// This is `None` while only the defaults are read.
    given: Option<&'a GivenValues<'a>>,
    memos: &'a mut Memos,
    reading: Reading,
}

/// This holds the value that a config gives to each dotted key of one variant.
pub(super) type GivenValues<'a> = FxHashMap<&'static str, (&'a Value, Layer)>;

/// A layer is the part of a config in which a value was given.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    Base,
    Variant,
    Sweep,
    CommandLine,
}

/// A reading is what a reader has noted of one variant.
#[derive(Default)]
pub(super) struct Reading {
    /// Every key that was asked for is listed, with the value in force.
    pub resolved: Vec<(&'static str, Cell)>,
    /// A reading of the defaults lists what each key takes.
    pub declared: Vec<Declaration>,
    pub bad_value: Option<InputError>,
    /// A conflict is between values that are fine alone, but not together.
    pub conflict: Option<InputError>,
    pub warnings: Vec<String>,
    /// These keys gave way to their alternatives. See [`Reader::prefers`].
    pub displaced: Vec<&'static str>,
}

#[derive(Clone, Default)]
pub(super) struct Declaration {
    pub schema: Json,
    pub words: String,
    pub numbers: Option<Numbers>,
}

impl Reading {
    pub fn cell_mut(&mut self, key: &str) -> Option<&mut Cell> {
        self.resolved.iter_mut().rfind(|resolved| resolved.0 == key).map(|(_, cell)| cell)
    }
}

impl<'a> Reader<'a> {
    pub(super) fn run<T>(
        given: Option<&'a GivenValues<'a>>,
        memos: &'a mut Memos,
        read: &dyn Fn(&mut Reader) -> T,
    ) -> (T, Reading) {
        let mut reader = Self { given, memos, reading: Reading::default() };
        (read(&mut reader), reader.reading)
    }

    /// Reads a config that says nothing, which shows the keys that `read` asks for.
    pub(super) fn read_defaults(memos: &mut Memos, read: &dyn Fn(&mut Reader)) -> Reading {
        Reader::run(None, memos, read).1
    }

    /// Refuses settings that are each valid but impossible together. The error points at the
    /// first of `keys` that the config gives.
    pub fn reject(&mut self, keys: &[&str], cause: impl Into<String>) {
        self.reject_with(keys, Diagnostic::new(cause));
    }

    pub(crate) fn reject_with(&mut self, keys: &[&str], diagnostic: Diagnostic) {
        let error = match keys.iter().find_map(|key| self.given(key)) {
            Some((value, _)) => diagnostic.at(&value.place),
            None => diagnostic.nowhere(),
        };
        self.reading.conflict.get_or_insert(error);
    }

    /// Lets `ask` take its keys, but overlooks what it says of how they go together.
    pub(crate) fn overlooking(&mut self, ask: impl FnOnce(&mut Self)) {
        let (conflict, warnings) = (self.reading.conflict.take(), self.reading.warnings.len());
        ask(self);
        self.reading.conflict = conflict;
        self.reading.warnings.truncate(warnings);
    }

    pub(crate) fn warn(&mut self, warning: impl Into<String>) {
        self.reading.warnings.push(warning.into());
    }

    /// Warns of a key that is given in vain, or keeps its default out of the results.
    pub(crate) fn set_aside(&mut self, key: &'static str, circumstance: &str) {
        if self.is_given(key) {
            self.warn(format!("`{key}` has no effect {circumstance}"));
        } else {
            self.show(key, Cell::Empty);
        }
    }

    fn given(&self, key: &str) -> Option<(&'a Value, Layer)> {
        self.given?.get(key).copied()
    }

    /// Returns the value of a key, if the config gives one that `parse` accepts. The `forms` and
    /// the words for what is `expected` go into the schema. Follow it with [`Self::show`].
    pub(crate) fn read<T>(
        &mut self,
        key: &'static str,
        forms: &[Form],
        expected: impl Display,
        parse: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Option<T> {
        self.parse(key, forms, &expected, |it| parse(it).ok_or_else(|| it.is_not(&expected)))
    }

    /// Does the same for a `parse` that has its own words for what is wrong.
    pub(crate) fn parse<T>(
        &mut self,
        key: &'static str,
        forms: &[Form],
        expected: impl Display,
        parse: impl FnOnce(&'a Value) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        self.reading.resolved.push((key, Cell::Empty));
        if self.given.is_none() {
            let (schema, words) = (Form::any_of(forms), expected.to_string());
            let numbers = forms.iter().filter_map(|form| form.numbers()).max();
            self.reading.declared.push(Declaration { schema, words, numbers });
        }
        let (value, _) = self.given(key)?;
        self.keep_error(parse(value).map_err(|diagnostic| diagnostic.about(key).at(&value.place)))
    }

    fn keep_error<T>(&mut self, result: Result<T, InputError>) -> Option<T> {
        result.map_err(|error| self.reading.bad_value.get_or_insert(error)).ok()
    }

    /// Shows a value in the results as it is, and returns it.
    pub(crate) fn shown<T: Copy + Into<Cell>>(&mut self, key: &'static str, value: T) -> T {
        self.show(key, value);
        value
    }

    /// Says how a key that has been read appears in the results.
    pub(crate) fn show(&mut self, key: &'static str, cell: impl Into<Cell>) {
        if let Some(shown) = self.reading.cell_mut(key) {
            *shown = cell.into();
        }
    }

    pub(crate) fn is_given(&self, key: &str) -> bool {
        self.given(key).is_some()
    }

    /// Tells whether a variant, a sweep or `--set` gives the key, over the file's base settings.
    pub(crate) fn is_overridden(&self, key: &str) -> bool {
        self.given(key).is_some_and(|(_, layer)| layer != Layer::Base)
    }

    /// Tells whether a key that has been read is shown with some value.
    pub(crate) fn is_in_force(&self, key: &str) -> bool {
        self.reading.resolved.iter().any(|(known, cell)| *known == key && *cell != Cell::Empty)
    }

    /// Tells whether a sweep or a named variant sets the key.
    pub(crate) fn is_varied(&self, key: &str) -> bool {
        matches!(self.given(key), Some((_, Layer::Variant | Layer::Sweep)))
    }

    /// Tells whether `alternative` is in force, of two keys that exclude each other.
    ///
    /// A named variant may switch from the base's key to the other, and `--set` may always switch.
    /// Otherwise one of the two would never be used, which is an error. The key that is not in
    /// force is left out of the results.
    pub(crate) fn prefers(&mut self, alternative: &'static str, usual: &'static str) -> bool {
        let is_in_force = self.overrides(alternative, usual);
        self.show(if is_in_force { usual } else { alternative }, Cell::Empty);
        is_in_force
    }

    fn overrides(&mut self, alternative: &'static str, usual: &'static str) -> bool {
        let Some((_, first)) = self.given(alternative) else { return false };
        let Some((other, second)) = self.given(usual) else { return true };
        let overrides = |upper, lower| {
            upper != lower
                && (upper == Layer::CommandLine || (upper, lower) == (Layer::Variant, Layer::Base))
        };
        if overrides(first, second) {
            self.reading.displaced.push(usual);
            return true;
        }
        if overrides(second, first) {
            self.reading.displaced.push(alternative);
        } else {
            let cause = format!("`{alternative}` and `{usual}` cannot both be set");
            let help = format!("remove one of the two; `{usual}` is at {}", other.place.describe());
            self.reject_with(&[alternative], Diagnostic::new(cause).help(help));
        }
        false
    }

    /// Returns the keys that have been asked for so far.
    pub(crate) fn keys_read(&self) -> impl Iterator<Item = &'static str> {
        self.reading.resolved.iter().map(|&(key, _)| key)
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.reading.bad_value.is_some() || self.reading.conflict.is_some()
    }
}
