//! TOML values that remember where they were written.

use std::ops::RangeInclusive;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::source::{Place, Source};
use super::{Complaint, InputError};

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

/// The top-level entries of a TOML file.
pub(super) fn parse_document(source: &Arc<Source>) -> Result<Vec<Entry>, InputError> {
    let table = DeTable::parse(source.text()).map_err(|error| {
        let place = source.place(error.span().unwrap_or(0..0));
        Complaint::new(format!("not valid TOML: {}", error.message())).at(&place)
    })?;
    entries(table.into_inner(), source, 0)
}

/// The value that starts at `offset` in a `--set`. What is not TOML is text, so that a shell user
/// need not quote twice.
pub(super) fn parse_argument(source: &Arc<Source>, offset: usize) -> Value {
    let written = &source.text()[offset..];
    let parsed = DeValue::parse(written).ok().and_then(|value| convert(value, source, offset).ok());
    parsed.unwrap_or_else(|| Value {
        kind: Kind::Text(written.trim().to_owned()),
        place: source.place(offset..source.text().len()),
    })
}

fn place_of<T>(spanned: &Spanned<T>, source: &Arc<Source>, offset: usize) -> Place {
    source.place(offset + spanned.span().start..offset + spanned.span().end)
}

fn entries(table: DeTable, source: &Arc<Source>, offset: usize) -> Result<Vec<Entry>, InputError> {
    let entry = |(key, value)| {
        let key_place = place_of(&key, source, offset);
        let key: Spanned<std::borrow::Cow<str>> = key;
        Ok(Entry {
            key: key.into_inner().into_owned(),
            key_place,
            value: convert(value, source, offset)?,
        })
    };
    table.into_iter().map(entry).collect()
}

fn convert(
    value: Spanned<DeValue>,
    source: &Arc<Source>,
    offset: usize,
) -> Result<Value, InputError> {
    let place = place_of(&value, source, offset);
    let too_large = || Complaint::new("this number is too large").at(&place);
    let kind = match value.into_inner() {
        DeValue::Boolean(switch) => Kind::Bool(switch),
        DeValue::Integer(integer) => Kind::Integer(
            i64::from_str_radix(integer.as_str(), integer.radix()).map_err(|_| too_large())?,
        ),
        DeValue::Float(number) => Kind::Number(number.as_str().parse().map_err(|_| too_large())?),
        DeValue::String(text) => Kind::Text(text.into_owned()),
        DeValue::Datetime(_) => {
            return Err(Complaint::new("TOML reads this as a date or time")
                .help("put text in double quotes")
                .at(&place));
        }
        DeValue::Array(items) => Kind::List(
            items
                .into_iter()
                .map(|item| convert(item, source, offset))
                .collect::<Result<_, _>>()?,
        ),
        DeValue::Table(table) => Kind::Table(entries(table, source, offset)?),
    };
    Ok(Value { kind, place })
}

impl Value {
    /// A complaint that this is not what the key takes.
    pub fn is_not(&self, expected: &str) -> Complaint {
        let found = match &self.kind {
            Kind::Bool(switch) => switch.to_string(),
            Kind::Integer(integer) => integer.to_string(),
            Kind::Number(number) => format!("{number:?}"),
            Kind::Text(text) => format!("the text {:?}", text.chars().take(60).collect::<String>()),
            Kind::List(items) => format!("a list of {}", items.len()),
            Kind::Table(_) => "a table".to_owned(),
        };
        let complaint = Complaint::new(format!("must be {expected}, not {found}"));
        match &self.kind {
            Kind::List(_) => complaint.help("to try several values, put the key under [sweep]"),
            Kind::Text(text) if text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok() => {
                complaint.help("write numbers, true and false without quotes")
            }
            _ => complaint,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A finite number.
    pub fn as_number(&self) -> Option<f64> {
        match self.kind {
            Kind::Integer(integer) => Some(integer as f64),
            Kind::Number(number) => Some(number).filter(|number| number.is_finite()),
            _ => None,
        }
    }

    /// A whole number in `range`, however it is written: `1e7` is one.
    pub fn as_integer(&self, range: RangeInclusive<i64>) -> Option<i64> {
        const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        let integer = match self.kind {
            Kind::Integer(integer) => integer,
            Kind::Number(number) if number.fract() == 0.0 && number.abs() <= EXACT => number as i64,
            _ => return None,
        };
        range.contains(&integer).then_some(integer)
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
            None if self.as_text() != Some(word) => {
                let expected = format!(
                    "a whole number from {} to {}, or \"{word}\"",
                    range.start(),
                    range.end()
                );
                Err(self.is_not(&expected).suggest(self.as_text().unwrap_or(""), [word]))
            }
            integer => Ok(integer),
        }
    }

    /// The place of this text among `names`.
    pub fn choice<'a>(
        &self,
        names: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<usize, Complaint> {
        let written = self.as_text();
        names.clone().position(|name| Some(name) == written).ok_or_else(|| {
            let quoted: Vec<String> = names.clone().map(|name| format!("\"{name}\"")).collect();
            let expected = match quoted.split_last() {
                Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
                _ => quoted.concat(),
            };
            self.is_not(&expected).suggest(written.unwrap_or(""), names)
        })
    }
}
