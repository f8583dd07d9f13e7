//! TOML values that remember where they were written.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::schema::Asked;
use super::source::Place;
use super::{Complaint, loosely, spelling};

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
    Table(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: String,
    pub key_place: Place,
    pub value: Value,
}

impl Value {
    pub(super) fn note(&self, asked: impl FnOnce() -> Asked) {
        self.place.source().note(asked);
    }

    /// A complaint that this is not what the key takes.
    pub fn is_not(&self, expected: &str) -> Complaint {
        self.note(|| Asked::Expected(expected.to_owned()));
        let found = match &self.kind {
            Kind::Bool(switch) => switch.to_string(),
            Kind::Integer(integer) => integer.to_string(),
            Kind::Number(number) => format!("{number:?}"),
            Kind::Text(text) => format!("the text {:?}", text.chars().take(60).collect::<String>()),
            Kind::List(items) => format!("a list of {}", items.len()),
            Kind::Table(_) => "a table".to_owned(),
        };
        let complaint = Complaint::new(format!("must be {expected}, not {found}"));
        if let Some(thousands) = self.thousands_with_a_point() {
            return complaint.help(format!("write {thousands} or {thousands}_000"));
        }
        match &self.kind {
            Kind::List(_) => complaint.help("to try several values, put the key under [sweep]"),
            Kind::Text(text) => {
                complaint.help_if_any(spelling::quote_help(text).or(spelling::comma_help(text)))
            }
            // In a list, TOML takes 0,75 for two numbers.
            Kind::Integer(0) => {
                let written = self.place.onwards().split([' ', ']', '\n']).next();
                complaint.help_if_any(written.and_then(spelling::comma_help))
            }
            _ => complaint,
        }
    }

    /// The 15 of `15.000`, which in much of Europe is fifteen thousand.
    fn thousands_with_a_point(&self) -> Option<&str> {
        let written = self.text().unwrap_or(&self.place.source().text()[self.place.range()]);
        written.strip_suffix(".000").filter(|whole| matches!(whole.parse(), Ok(1..=999_u32)))
    }

    fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(text) => Some(text.trim()),
            _ => None,
        }
    }

    /// Any text, without the spaces around it.
    pub fn as_text(&self) -> Option<&str> {
        self.note(|| Asked::Text);
        self.text()
    }

    /// Whether this is the text `word`, however it is spaced and in any letter case.
    pub fn is(&self, word: &str) -> bool {
        self.note(|| Asked::Word(word.to_owned()));
        self.text().is_some_and(|text| text == word || loosely(text) == loosely(word))
    }

    pub fn switch(&self) -> Result<bool, Complaint> {
        self.note(|| Asked::Switch);
        let switch = match self.kind {
            Kind::Bool(switch) => Some(switch),
            _ => self.text().and_then(spelling::switch),
        };
        switch.ok_or_else(|| self.is_not("true or false"))
    }

    fn finite(&self) -> Option<f64> {
        match self.kind {
            Kind::Integer(integer) => Some(integer as f64),
            Kind::Number(number) => Some(number).filter(|number| number.is_finite()),
            _ => self.text().and_then(spelling::number),
        }
    }

    /// A finite number, or text such as "75%" or "10M".
    pub fn as_number(&self) -> Option<f64> {
        self.note(|| Asked::Number(None));
        self.finite()
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64, Complaint> {
        let (&least, &most) = (range.start(), range.end());
        self.note(|| Asked::Number(Some((least, most))));
        let number = self.finite().filter(|number| range.contains(number));
        number.ok_or_else(|| self.is_not(&format!("a number from {least} to {most}")))
    }

    /// A whole number in `range`, however it is written: `1e7` and "10M" are one.
    pub fn as_integer(&self, range: RangeInclusive<i64>) -> Option<i64> {
        const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        self.note(|| Asked::Integer(*range.start(), *range.end()));
        let whole = || self.finite().filter(|it| it.fract() == 0.0 && it.abs() < EXACT);
        let integer = match (&self.kind, self.text()) {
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

    pub fn integer(&self, range: RangeInclusive<i64>) -> Result<i64, Complaint> {
        let expected = || format!("a whole number from {} to {}", range.start(), range.end());
        self.as_integer(range.clone()).ok_or_else(|| self.is_not(&expected()))
    }

    /// Any whole number from 0.
    pub fn unsigned(&self) -> Result<u64, Complaint> {
        self.integer(0..=i64::MAX).map(i64::unsigned_abs)
    }

    /// A whole number in `range`, or `None` for the text `word`.
    pub fn integer_or(
        &self,
        word: &str,
        range: RangeInclusive<i64>,
    ) -> Result<Option<i64>, Complaint> {
        match self.as_integer(range.clone()) {
            None if !self.is(word) => {
                let expected = format!(
                    "a whole number from {} to {}, or \"{word}\"",
                    range.start(),
                    range.end()
                );
                Err(self.is_not(&expected).suggest(self.text().unwrap_or(""), [word]))
            }
            integer => Ok(integer),
        }
    }

    /// The place of this text among `names`.
    pub fn choice<'a>(
        &self,
        names: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<usize, Complaint> {
        let written = self.text();
        let exact = names.clone().position(|name| Some(name) == written);
        exact.or_else(|| names.clone().position(|name| self.is(name))).ok_or_else(|| {
            let expected = one_of(names.clone().map(|name| format!("\"{name}\"")));
            self.is_not(&expected).suggest(written.unwrap_or(""), names)
        })
    }

    /// One of the `keywords` as it is spelt there, or else the path of `file`, such as "a chart file".
    pub fn keyword_or_path<'a>(
        &'a self,
        keywords: &[&'a str],
        file: &str,
    ) -> Result<&'a str, Complaint> {
        let keyword = keywords.iter().copied().find(|keyword| self.is(keyword));
        keyword.or(self.as_text().filter(|path| !path.is_empty())).ok_or_else(|| {
            let keywords = keywords.iter().map(|keyword| format!("\"{keyword}\""));
            self.is_not(&one_of(keywords.chain([format!("the path of {file}")])))
        })
    }
}

/// Such as `a, b or c`.
fn one_of(choices: impl Iterator<Item = String>) -> String {
    let choices: Vec<String> = choices.collect();
    match choices.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => choices.concat(),
    }
}
