//! This module reads the tables of the TOML files that a config names, such as boards.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use super::keys::Keys;
use super::reader::{Layer, Memos};
use super::syntax::parse_document;
use super::value::TableEntry;
use super::{Diagnostic, InputError, Kind, Reader, Source, Value};

/// This hands out the values of one table. Call [`Self::finish`] last, so that no key is ignored.
pub(crate) struct Fields<'a> {
    table: &'a Value,
    entries: &'a [TableEntry],
    /// Errors call the table by these words, such as "this square".
    what: &'a str,
    asked: Vec<&'static str>,
}

impl Value {
    /// Parses a whole file as one table.
    pub fn of_file(source: &Arc<Source>) -> Result<Self, InputError> {
        Ok(Self { kind: Kind::Table(parse_document(source)?), place: source.place(0..0) })
    }

    /// Returns the path that this text gives, from the folder of the file in which it stands.
    pub fn as_path(&self) -> Option<PathBuf> {
        Some(self.place.source.folder.join(self.as_text()?))
    }

    pub fn error(&self, cause: impl Into<String>) -> InputError {
        Diagnostic::new(cause).at(&self.place)
    }

    pub fn entries(&self, what: &str) -> Result<&[TableEntry], InputError> {
        match &self.kind {
            Kind::Table(entries) => Ok(entries),
            _ => Err(self.error(format!("{what} must be a table of keys and values"))),
        }
    }

    pub fn fields<'a>(&'a self, what: &'a str) -> Result<Fields<'a>, InputError> {
        Ok(Fields { table: self, entries: self.entries(what)?, what, asked: Vec::new() })
    }

    pub fn list(&self, lengths: RangeInclusive<usize>) -> Result<&[Value], Diagnostic> {
        let expected = format!("a list of {} to {} items", lengths.start(), lengths.end());
        match &self.kind {
            Kind::List(items) if lengths.contains(&items.len()) => Ok(items),
            Kind::List(items) => {
                Err(Diagnostic::new(format!("must be {expected}, but has {}", items.len())))
            }
            _ => Err(self.is_not(&expected)),
        }
    }

    /// Reads one line of text that is not blank.
    pub fn name(&self) -> Result<&str, Diagnostic> {
        let name =
            self.as_text().filter(|name| !name.is_empty() && !name.contains(char::is_control));
        name.ok_or_else(|| self.is_not("one line of text"))
    }
}

impl<'a> Fields<'a> {
    pub fn optional<T>(
        &mut self,
        key: &'static str,
        parse: impl FnOnce(&'a Value) -> Result<T, Diagnostic>,
    ) -> Result<Option<T>, InputError> {
        self.asked.push(key);
        let Some(entry) = self.entries.iter().find(|entry| entry.key == key) else {
            return Ok(None);
        };
        parse(&entry.value).map(Some).map_err(|it| it.about(key).at(&entry.value.place))
    }

    pub fn required<T>(
        &mut self,
        key: &'static str,
        parse: impl FnOnce(&'a Value) -> Result<T, Diagnostic>,
    ) -> Result<T, InputError> {
        self.optional(key, parse)?.ok_or_else(|| self.missing(key))
    }

    fn missing(&self, key: &str) -> InputError {
        let diagnostic = Diagnostic::new(format!("{} has no `{key}`", self.what));
        let is_near = |other: &str| strsim::damerau_levenshtein(&other.to_lowercase(), key) <= 1;
        match self.unasked().find(|entry| is_near(&entry.key)) {
            Some(typo) => diagnostic.help(format!("did you mean `{key}`?")).at(&typo.key_place),
            None => diagnostic.at(&self.table.place),
        }
    }

    fn unasked(&self) -> impl Iterator<Item = &'a TableEntry> {
        self.entries.iter().filter(|entry| !self.asked.contains(&entry.key.as_str()))
    }

    /// Reads a section as a config's settings are read. Their keys all start with `key`.
    pub fn settings<T>(
        &mut self,
        key: &'static str,
        read: impl Fn(&mut Reader) -> T,
    ) -> Result<T, InputError> {
        self.asked.push(key);
        let mut memos = Memos::default();
        let keys = Keys::read_by(&|reader| drop(read(reader)), &mut memos, &|_| None)?;
        let mut found = Vec::new();
        let mut section = self.entries.iter().filter(|entry| entry.key == key);
        section.try_for_each(|entry| keys.collect("", entry, &mut found))?;
        let given = found.iter().map(|setting| setting.given_in(Layer::Base)).collect();
        let (settings, reading) = Reader::run(Some(&given), &mut memos, &read);
        reading.bad_value.or(reading.conflict).map_or(Ok(settings), Err)
    }

    pub fn finish(self) -> Result<(), InputError> {
        let Some(unknown) = self.unasked().next() else { return Ok(()) };
        let diagnostic = Diagnostic::new(format!("unknown key `{}` in {}", unknown.key, self.what));
        let diagnostic = diagnostic.help(format!("it may have {}", self.asked.join(", ")));
        Err(diagnostic.suggest(&unknown.key, self.asked).at(&unknown.key_place))
    }
}
