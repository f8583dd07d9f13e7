//! How a study reads the settings of one variant.

use std::any::Any;
use std::ffi::{OsStr, OsString};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::layers::Keys;
use super::source::Source;
use super::{Complaint, InputError, Sheet, Value};
use crate::table::Cell;

/// The typed settings of one variant.
pub trait Settings: Sized {
    /// Asks for every key, always in the same order. That is how the valid keys are known, so a
    /// key must be asked for even where another setting makes it moot.
    fn read(reader: &mut Reader) -> Self;
}

/// Where a value was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layer {
    Base,
    Variant,
    Sweep,
    CommandLine,
}

/// What is worked out once however many variants need it, such as the files that they name.
pub(super) type Memos = FxHashMap<OsString, Arc<dyn Any + Send + Sync>>;

/// Hands out the values of one variant's settings.
///
/// A bad value is remembered and its default is handed out instead, so reading needs no error
/// handling. The run then stops with the first error, before any work.
pub struct Reader<'a> {
    keys: &'a Keys,
    /// By key number.
    given: &'a [Option<(&'a Value, Layer)>],
    memos: &'a mut Memos,
    pub(super) findings: Findings,
}

#[derive(Default)]
pub(super) struct Findings {
    /// Every key asked for, with the value in force.
    pub resolved: Vec<(&'static str, Cell)>,
    pub bad_value: Option<InputError>,
    /// Values that are fine alone, but not together.
    pub conflict: Option<InputError>,
    pub warnings: Vec<String>,
    /// Keys that gave way to their alternatives.
    pub displaced: Vec<&'static str>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        keys: &'a Keys,
        given: &'a [Option<(&'a Value, Layer)>],
        memos: &'a mut Memos,
    ) -> Self {
        let resolved = Vec::with_capacity(given.len());
        Self { keys, given, memos, findings: Findings { resolved, ..Findings::default() } }
    }

    /// `true` or `false`.
    pub fn switch(&mut self, key: &'static str, default: bool) -> bool {
        self.read_or(key, default, Value::switch)
    }

    /// A whole number in `range`.
    pub fn integer(&mut self, key: &'static str, default: u32, range: RangeInclusive<u32>) -> u32 {
        let parse = |value: &Value| {
            Ok(value.integer((*range.start()).into()..=(*range.end()).into())? as u64)
        };
        self.read_or(key, default.into(), parse) as u32
    }

    /// A number in `range`.
    pub fn number(&mut self, key: &'static str, default: f64, range: RangeInclusive<f64>) -> f64 {
        self.read_or(key, default, |value| value.number(range))
    }

    /// One of the named `choices`. The first is the default; of two names for one choice, the
    /// first is the one written to the results.
    ///
    /// # Panics
    ///
    /// If there are no choices.
    pub fn choice<T: Copy + PartialEq>(
        &mut self,
        key: &'static str,
        choices: &[(&'static str, T)],
    ) -> T {
        let place = self.read(key, |value| value.choice(choices.iter().map(|&(name, _)| name)));
        let chosen = choices[place.unwrap_or(0)].1;
        self.show(key, choices.iter().find(|choice| choice.1 == chosen).map(|&(name, _)| name));
        chosen
    }

    /// Refuses settings that are each valid but impossible together. The error points at the
    /// first of `keys` that the config gives.
    pub fn reject(&mut self, keys: &[&str], cause: impl Into<String>) {
        self.reject_with(keys, Complaint::new(cause));
    }

    pub(crate) fn reject_with(&mut self, keys: &[&str], complaint: Complaint) {
        let error = match keys.iter().find_map(|key| self.given(key)) {
            Some((value, _)) => complaint.at(&value.place),
            None => complaint.nowhere(),
        };
        self.findings.conflict.get_or_insert(error);
    }

    pub(crate) fn warn(&mut self, warning: impl Into<String>) {
        self.findings.warnings.push(warning.into());
    }

    fn given(&self, key: &str) -> Option<(&'a Value, Layer)> {
        self.given[self.keys.number(key)?]
    }

    /// The value of a key, if the config gives a good one. Follow with [`Self::show`].
    pub(crate) fn read<T>(
        &mut self,
        key: &'static str,
        parse: impl FnOnce(&'a Value) -> Result<T, Complaint>,
    ) -> Option<T> {
        self.findings.resolved.push((key, Cell::Empty));
        let (value, _) = self.given(key)?;
        let parsed = parse(value).map_err(|complaint| complaint.about(key).at(&value.place));
        self.keep_error(parsed)
    }

    fn keep_error<T>(&mut self, result: Result<T, InputError>) -> Option<T> {
        result.map_err(|error| self.findings.bad_value.get_or_insert(error)).ok()
    }

    pub(crate) fn read_or<T: Copy + Into<Cell>>(
        &mut self,
        key: &'static str,
        default: T,
        parse: impl FnOnce(&'a Value) -> Result<T, Complaint>,
    ) -> T {
        let value = self.read(key, parse).unwrap_or(default);
        self.show(key, value);
        value
    }

    /// Says how a key that has been read appears in the results.
    pub(crate) fn show(&mut self, key: &'static str, cell: impl Into<Cell>) {
        if let Some(resolved) =
            self.findings.resolved.iter_mut().rfind(|resolved| resolved.0 == key)
        {
            resolved.1 = cell.into();
        }
    }

    pub(crate) fn is_given(&self, key: &str) -> bool {
        self.given(key).is_some()
    }

    /// Whether a sweep or a named variant sets the key.
    pub(crate) fn is_varied(&self, key: &str) -> bool {
        matches!(self.given(key), Some((_, Layer::Variant | Layer::Sweep)))
    }

    /// Whether `alternative` is in force, of two keys that exclude each other.
    ///
    /// A named variant may switch from the base's key to the other, and `--set` may always switch.
    /// Otherwise one of the two would never be used, which is an error.
    pub(crate) fn prefers(&mut self, alternative: &'static str, usual: &'static str) -> bool {
        let (Some((_, first)), Some((other, second))) =
            (self.given(alternative), self.given(usual))
        else {
            return self.is_given(alternative);
        };
        let overrides = |upper, lower| {
            upper != lower
                && (upper == Layer::CommandLine || (upper, lower) == (Layer::Variant, Layer::Base))
        };
        if overrides(first, second) {
            self.findings.displaced.push(usual);
            return true;
        }
        if overrides(second, first) {
            self.findings.displaced.push(alternative);
        } else {
            let cause = format!("`{alternative}` and `{usual}` cannot both be set");
            let help = format!("remove one of the two; `{usual}` is at {}", other.place.describe());
            self.reject_with(&[alternative], Complaint::new(cause).help(help));
        }
        false
    }

    /// The keys asked for so far.
    pub(crate) fn keys_read(&self) -> impl Iterator<Item = &'static str> {
        self.findings.resolved.iter().map(|&(key, _)| key)
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.findings.bad_value.is_some() || self.findings.conflict.is_some()
    }

    fn recall<T: Any + Send + Sync>(&self, key: &OsStr) -> Option<Arc<T>> {
        self.memos.get(key)?.clone().downcast().ok()
    }

    /// Does `work` once for all the variants that give the same `key`.
    pub(crate) fn once<T: Any + Send + Sync>(
        &mut self,
        key: String,
        work: impl FnOnce() -> T,
    ) -> Arc<T> {
        self.recall(key.as_ref()).unwrap_or_else(|| {
            let result = Arc::new(work());
            self.memos.insert(key.into(), result.clone());
            result
        })
    }

    /// Parses the file whose path is the text of `key`. `keywords` are what else the key may say.
    /// It is parsed again only for another `context`.
    pub(crate) fn file<T: Any + Send + Sync>(
        &mut self,
        key: &'static str,
        keywords: &[&str],
        context: &str,
        parse: impl FnOnce(&Arc<Source>) -> Result<T, InputError>,
    ) -> Option<Arc<T>> {
        self.load(key, keywords, context, |path| Source::read(path).map(|source| parse(&source)))
    }

    /// The same for a table, in a text file or a workbook. Of a workbook that has a sheet called
    /// `title`, as simrun's own have, only that is read.
    pub(crate) fn table_file<T: Any + Send + Sync>(
        &mut self,
        key: &'static str,
        keywords: &[&str],
        (title, context): (&str, &str),
        parse: impl FnOnce(&[Sheet]) -> Result<T, InputError>,
    ) -> Option<Arc<T>> {
        self.load(key, keywords, context, |path| Sheet::read(path, title).map(|all| parse(&all)))
    }

    /// `read` fails with a complaint if it cannot get at the contents, and within if they are bad.
    fn load<T: Any + Send + Sync>(
        &mut self,
        key: &'static str,
        keywords: &[&str],
        context: &str,
        read: impl FnOnce(&Path) -> Result<Result<T, InputError>, Complaint>,
    ) -> Option<Arc<T>> {
        let (value, _) = self.given(key)?;
        let written = value.as_text()?;
        let path = value.place.source().folder().join(written);
        let memo = [path.as_os_str(), context.as_ref()].join(OsStr::new("\0"));
        if let Some(known) = self.recall(&memo) {
            return Some(known);
        }
        let contents = read(&path).map_err(|complaint| {
            let meant_as_path = written.contains(['.', '/', '\\']);
            let keywords = keywords.iter().copied().filter(|_| !meant_as_path);
            let note = format!(
                "`{key}` names a file, relative to the config (or, in --set, to the current folder)"
            );
            complaint.suggest(written, keywords).at(&value.place).note(note)
        });
        let parsed = contents.and_then(|parsed| {
            parsed.map_err(|error| {
                error.note(format!("the file is named at {}", value.place.describe()))
            })
        });
        let parsed = Arc::new(self.keep_error(parsed)?);
        self.memos.insert(memo, parsed.clone());
        Some(parsed)
    }
}
