//! These methods read the usual kinds of setting. Each declares what its key takes, checks the
//! value, and shows it in the results.

use std::ops::RangeInclusive;

use super::Reader;
use crate::config::value::OneOf;
use crate::config::{Form, Value};
use crate::table::Cell;

impl<'a> Reader<'a> {
    /// Reads `true` or `false`.
    pub fn switch(&mut self, key: &'static str, default: bool) -> bool {
        let switch = self.parse(key, &[Form::Switch], "true or false", Value::switch);
        self.shown(key, switch.unwrap_or(default))
    }

    /// Reads a whole number in `range`.
    pub fn integer(&mut self, key: &'static str, default: u32, range: RangeInclusive<u32>) -> u32 {
        let range = (*range.start()).into()..=(*range.end()).into();
        self.whole(key, Some(default.into()), range).unwrap_or_default() as u32
    }

    /// Reads a whole number in `range`, for a key that may have no default.
    pub(crate) fn whole(
        &mut self,
        key: &'static str,
        default: Option<u64>,
        range: RangeInclusive<i64>,
    ) -> Option<u64> {
        let (min, max) = range.into_inner();
        let expected = format_args!("a whole number from {min} to {max}");
        let whole =
            self.read(key, &[Form::Integer(min, max)], expected, |it| it.as_integer(min..=max));
        self.shown(key, whole.map(i64::unsigned_abs).or(default))
    }

    /// Reads a whole number in `range`, or `None` for the text `word`.
    pub(crate) fn whole_or(
        &mut self,
        key: &'static str,
        default: Option<i64>,
        range: RangeInclusive<i64>,
        word: &'static str,
    ) -> Option<i64> {
        let (min, max) = range.into_inner();
        let expected = format_args!("a whole number from {min} to {max}, or \"{word}\"");
        let parse = |value: &Value| match value.as_integer(min..=max) {
            None if !value.is(word) => {
                Err(value.is_not(expected).suggest(value.as_text().unwrap_or(""), [word]))
            }
            whole => Ok(whole),
        };
        let forms = [Form::Words(&[word]), Form::Integer(min, max)];
        let whole = self.parse(key, &forms, expected, parse).unwrap_or(default);
        self.show(key, whole.map_or(word.into(), Cell::Integer));
        whole
    }

    /// Reads a number in `range`.
    pub fn number(&mut self, key: &'static str, default: f64, range: RangeInclusive<f64>) -> f64 {
        let (min, max) = range.into_inner();
        let expected = format_args!("a number from {min} to {max}");
        let number = self.read(key, &[Form::Number(min, max)], expected, |value| {
            value.as_number().filter(|number| (min..=max).contains(number))
        });
        self.shown(key, number.unwrap_or(default))
    }

    pub(crate) fn positive(&mut self, key: &'static str, default: Option<f64>) -> Option<f64> {
        let parse = |value: &Value| value.as_number().filter(|&number| number > 0.0);
        let number = self.read(key, &[Form::AnyNumber], "a number above 0", parse);
        self.shown(key, number.or(default))
    }

    /// Reads a positive number of betting units, which people are apt to write as money.
    pub(crate) fn units(&mut self, key: &'static str, default: f64) -> f64 {
        let expected = "a number of betting units above 0";
        let help = "it is in units, not money: $5,000 at a smallest bet of $25 is 200. \
            For money, give `money.bankroll` and `money.minimum`";
        let read = self.parse(key, &[Form::AnyNumber], expected, |value| {
            match (value.as_number().filter(|&units| units > 0.0), value.as_text()) {
                (Some(units), _) => Ok((units, value.thousands_with_a_point())),
                (None, Some(_)) => Err(value.is_not(expected).help(help)),
                (None, None) => Err(value.is_not(expected)),
            }
        });
        if let Some((_, Some(whole))) = read {
            self.warn(format!(
                "`{key}` is read as {whole} units. For thousands, write {whole}_000"
            ));
        }
        self.shown(key, read.map_or(default, |(units, _)| units))
    }

    /// Reads one of the `keywords`, of which the first is the default, or else the path of a
    /// `file`.
    pub(crate) fn keyword_or_path(
        &mut self,
        key: &'static str,
        keywords: &[&'static str],
        file: &str,
    ) -> &'a str {
        let expected = OneOf { words: keywords, or_path_of: Some(file) };
        let written = self.read(key, &[Form::Words(keywords), Form::Text], expected, |value| {
            let keyword = keywords.iter().copied().find(|keyword| value.is(keyword));
            keyword.or(value.as_text().filter(|path| !path.is_empty()))
        });
        self.shown(key, written.unwrap_or(keywords[0]))
    }

    /// Reads one of the named `choices`. The first is the default; of two names for one choice, the
    /// first is the one written to the results.
    ///
    /// # Panics
    ///
    /// This panics if there are no choices.
    pub fn choice<T: Copy + PartialEq>(
        &mut self,
        key: &'static str,
        choices: &[(&'static str, T)],
    ) -> T {
        self.choice_or(key, choices, choices[0].1)
    }

    /// Does the same with another default.
    pub(crate) fn choice_or<T: Copy + PartialEq>(
        &mut self,
        key: &'static str,
        choices: &[(&'static str, T)],
        default: T,
    ) -> T {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        let name_of = |chosen: T| choices.iter().find(|it| it.1 == chosen).map(|&(name, _)| name);
        let first_names = choices.iter().filter(|it| name_of(it.1).is_none_or(|name| name == it.0));
        let words: Vec<&str> = first_names.map(|&(name, _)| name).collect();
        let expected = OneOf { words: &words, or_path_of: None };
        let parse = |value: &Value| value.choice_of(&names, &expected);
        let index = self.parse(key, &[Form::Words(&names)], &expected, parse);
        let chosen = index.map_or(default, |index| choices[index].1);
        self.show(key, name_of(chosen));
        chosen
    }
}
