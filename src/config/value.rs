//! A TOML value remembers where it was written, and converts to the types that settings have.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::source::Place;
use super::{Diagnostic, loosely, spelling};
use crate::table::Cell;

#[derive(Clone, Debug)]
pub(crate) struct Value {
    pub kind: Kind,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Bool(bool),
    Integer(i64),
    Number(f64),
    Text(String),
    List(Vec<Value>),
    Table(Vec<TableEntry>),
}

#[derive(Clone, Debug)]
pub(crate) struct TableEntry {
    pub key: String,
    pub key_place: Place,
    pub value: Value,
}

impl Value {
    /// Says that this is not what the key takes.
    pub fn is_not(&self, expected: impl fmt::Display) -> Diagnostic {
        let found = match &self.kind {
            Kind::Bool(switch) => switch.to_string(),
            Kind::Integer(integer) => integer.to_string(),
            Kind::Number(number) => format!("{number:?}"),
            Kind::Text(text) => format!("the text {:?}", text.chars().take(60).collect::<String>()),
            Kind::List(items) => format!("a list of {}", items.len()),
            Kind::Table(_) => "a table".to_owned(),
        };
        let diagnostic = Diagnostic::new(format!("must be {expected}, not {found}"));
        if let Some(thousands) = self.thousands_with_a_point() {
            return diagnostic.help(format!("write {thousands} or {thousands}_000"));
        }
        match &self.kind {
            Kind::List(_) => diagnostic.help("to try several values, put the key under [sweep]"),
            Kind::Text(text) => {
                let of_number = spelling::currency_help(text).or(spelling::comma_help(text));
                diagnostic.help_if_any(spelling::quote_help(text).or(of_number))
            }
            // In a list, TOML takes 0,75 for two numbers.
            Kind::Integer(0) => {
                let written = self.place.text_onwards().split([' ', ']', '\n']).next();
                diagnostic.help_if_any(written.and_then(spelling::comma_help))
            }
            _ => diagnostic,
        }
    }

    /// Returns the 15 of `15.000`, which in much of Europe means fifteen thousand.
    pub fn thousands_with_a_point(&self) -> Option<&str> {
        let written = self.as_text().unwrap_or(self.place.text());
        written.strip_suffix(".000").filter(|whole| matches!(whole.parse(), Ok(1..=999_u32)))
    }

    /// Returns the text without the spaces around it, if this is text.
    pub fn as_text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(text) => Some(text.trim()),
            _ => None,
        }
    }

    /// Tells whether this is the text `word`, however it is spaced and in any letter case.
    pub fn is(&self, word: &str) -> bool {
        self.as_text().is_some_and(|text| text == word || loosely(text) == loosely(word))
    }

    pub fn switch(&self) -> Result<bool, Diagnostic> {
        let switch = match self.kind {
            Kind::Bool(switch) => Some(switch),
            _ => self.as_text().and_then(spelling::switch),
        };
        switch.ok_or_else(|| self.is_not("true or false"))
    }

    /// Reads a finite number, which may be text such as "75%" or "10M".
    pub fn as_number(&self) -> Option<f64> {
        match self.kind {
            Kind::Integer(integer) => Some(integer as f64),
            Kind::Number(number) => Some(number).filter(|number| number.is_finite()),
            _ => self.as_text().and_then(spelling::number),
        }
    }

    /// Reads a whole number in `range`, which may be written as `1e7` or "10M".
    pub fn as_integer(&self, range: RangeInclusive<i64>) -> Option<i64> {
        const MAX_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        let whole = || self.as_number().filter(|it| it.fract() == 0.0 && it.abs() < MAX_EXACT);
        let integer = match (&self.kind, self.as_text()) {
            (&Kind::Integer(integer), _) => integer,
            _ if self.thousands_with_a_point().is_some() => return None,
            (_, Some(share)) if share.ends_with('%') => return None,
            (_, text) => text.and_then(|it| it.parse().ok()).or_else(|| Some(whole()? as i64))?,
        };
        range.contains(&integer).then_some(integer)
    }

    /// A bare number is in seconds, and "20M" is as many minutes as "20m".
    pub fn as_duration(&self) -> Option<Duration> {
        let seconds = match self.as_text().map(str::to_lowercase) {
            Some(text) if text.ends_with(|last: char| !last.is_ascii_digit()) => {
                return humantime::parse_duration(&text).ok();
            }
            _ => self.as_number()?,
        };
        Duration::try_from_secs_f64(seconds).ok()
    }

    pub fn integer(&self, range: RangeInclusive<i64>) -> Result<i64, Diagnostic> {
        let expected = || format!("a whole number from {} to {}", range.start(), range.end());
        self.as_integer(range.clone()).ok_or_else(|| self.is_not(expected()))
    }

    /// Returns the index of this text among `names`.
    pub fn choice<'a>(&self, names: impl Iterator<Item = &'a str>) -> Result<usize, Diagnostic> {
        let words: Vec<&str> = names.collect();
        self.choice_of(&words, &OneOf { words: &words, or_path_of: None })
    }

    /// Does the same where the words that are `expected` leave out some synonyms.
    pub(super) fn choice_of(&self, names: &[&str], expected: &OneOf) -> Result<usize, Diagnostic> {
        let written = self.as_text();
        let exact = names.iter().position(|&name| Some(name) == written);
        exact.or_else(|| names.iter().position(|name| self.is(name))).ok_or_else(|| {
            let (diagnostic, written) = (self.is_not(expected), written.unwrap_or(""));
            // A comma in a word is not that of a number.
            let diagnostic =
                if written.contains(',') { diagnostic.without_help() } else { diagnostic };
            diagnostic.suggest(written, expected.words.iter().copied())
        })
    }

    /// Returns this value as the results would show it, without knowing its key.
    pub fn as_cell(&self) -> Cell {
        let text = || self.as_text().unwrap_or(self.place.text()).into();
        self.switch().map(Cell::Bool).ok().or(self.as_number().map(Cell::from)).unwrap_or_else(text)
    }
}

/// This displays as `"a", "b" or "c"`, or as `"a", "b" or the path of a file`.
pub(super) struct OneOf<'a> {
    pub words: &'a [&'a str],
    pub or_path_of: Option<&'a str>,
}

impl fmt::Display for OneOf<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut choices: Vec<_> = self.words.iter().map(|word| format!("\"{word}\"")).collect();
        choices.extend(self.or_path_of.map(|file| format!("the path of {file}")));
        match choices.split_last() {
            Some((last, others @ [_, ..])) => write!(formatter, "{} or {last}", others.join(", ")),
            _ => formatter.write_str(&choices.concat()),
        }
    }
}
