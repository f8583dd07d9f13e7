//! Figures read back from tables, with their errors, and how they are put in words.

use super::{Cell, Table};

/// A value with whatever is known of its error. An exact one has none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Measured {
    pub value: f64,
    pub standard_error: Option<f64>,
    pub interval: Option<(f64, f64)>,
}

impl Measured {
    pub fn exact(value: f64) -> Self {
        Self { value, standard_error: None, interval: None }
    }

    /// Its interval is two standard errors either way.
    fn with_error(value: f64, standard_error: Option<f64>) -> Self {
        let interval = standard_error.map(|error| (value - 2.0 * error, value + 2.0 * error));
        Self { value, standard_error, interval }
    }

    /// A column with its `_se` and, if there are such columns, its `_low` and `_high`.
    pub fn read(column: &str, number: impl Fn(&str) -> Option<f64>) -> Option<Self> {
        let beside = |suffix| number(&format!("{column}_{suffix}"));
        let measured = Self::with_error(number(column)?, beside("se"));
        Some(Self { interval: beside("low").zip(beside("high")).or(measured.interval), ..measured })
    }

    /// The ends of the interval, or the value twice.
    pub fn ends(&self) -> (f64, f64) {
        self.interval.unwrap_or((self.value, self.value))
    }
}

/// How a kind of number is written for people.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unit {
    pub scale: f64,
    pub suffix: &'static str,
    /// The fewest. There are more where the error needs them.
    decimals: usize,
}

impl Unit {
    pub const fn number(decimals: usize) -> Self {
        Self { scale: 1.0, suffix: "", decimals }
    }

    pub const fn percent(decimals: usize) -> Self {
        Self { scale: 100.0, suffix: "%", decimals }
    }

    /// Such as `-0.43 ± 0.02`, with enough decimals to show the error.
    pub fn digits(&self, measured: Measured) -> String {
        const MOST_DECIMALS: f64 = 8.0;
        let value = measured.value * self.scale;
        let Some(error) = measured.standard_error.map(|error| error * self.scale) else {
            return format!("{value:.*}", self.decimals);
        };
        let needed =
            if error > 0.0 { (-libm::log10(error)).ceil().min(MOST_DECIMALS) } else { 0.0 };
        let decimals = self.decimals.max(needed as usize);
        format!("{value:.decimals$} ± {error:.decimals$}")
    }

    /// Such as `-0.43 ± 0.02%`, which no line break divides.
    pub fn text(&self, measured: Measured) -> String {
        self.digits(measured).replace(' ', "\u{a0}").replace('-', "−") + self.suffix
    }

    pub fn exact(&self, value: f64) -> String {
        self.text(Measured::exact(value))
    }
}

/// A row whose cells are found by the names of their columns.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    columns: &'a [String],
    cells: &'a [Cell],
}

impl<'a> Record<'a> {
    fn cell(&self, column: &str) -> Option<&'a Cell> {
        self.cells.get(self.columns.iter().position(|name| name == column)?)
    }

    pub fn text(&self, column: &str) -> String {
        self.cell(column).map(Cell::to_string).unwrap_or_default()
    }

    pub fn number(&self, column: &str) -> Option<f64> {
        self.cell(column)?.as_number()
    }

    pub fn measured(&self, column: &str) -> Option<Measured> {
        Measured::read(column, |column| self.number(column))
    }

    pub fn point(&self, x: &str, y: &str) -> Option<(f64, Measured)> {
        self.number(x).zip(self.measured(y))
    }
}

impl Table {
    pub(crate) fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.rows.iter().map(|cells| Record { columns: &self.columns, cells })
    }
}
