//! The cells and rows that studies produce and reports write.

mod exhibit;
mod measured;
mod text;

use std::fmt;

pub(crate) use exhibit::{
    Axis, Drawing, Entry, Exhibit, Grid, Patch, Plot, Series, Stroke, Tile, Tone,
};
pub(crate) use measured::{Measured, Record, Unit};
pub(crate) use text::{Align, TextColumn, count, text_table};

use crate::stats::Estimate;

/// One value in a table of results.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Cell {
    /// Unknown, or not applicable.
    #[default]
    Empty,
    /// Always written as text, whatever it looks like.
    Text(String),
    /// A count.
    Integer(i64),
    /// A finite number.
    Number(f64),
    /// A switch.
    Bool(bool),
}

impl Cell {
    /// The cells for a column and its `_se`.
    pub(crate) fn with_error(estimate: Option<Estimate>) -> [Self; 2] {
        [estimate.map(|each| each.value).into(), estimate.map(|each| each.standard_error).into()]
    }

    pub(crate) fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Integer(integer) => Some(integer as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    pub(crate) fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Empty => serde_json::Value::Null,
            Self::Text(text) => text.as_str().into(),
            Self::Integer(integer) => (*integer).into(),
            Self::Number(number) => (*number).into(),
            Self::Bool(switch) => (*switch).into(),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) => text.fmt(formatter),
            Self::Integer(integer) => integer.fmt(formatter),
            Self::Number(number) => number.fmt(formatter),
            Self::Bool(switch) => switch.fmt(formatter),
        }
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        // Adding zero turns -0 into 0.
        if number.is_finite() { Self::Number(number + 0.0) } else { Self::Empty }
    }
}

impl From<u64> for Cell {
    fn from(count: u64) -> Self {
        i64::try_from(count).map_or(Self::Number(count as f64), Self::Integer)
    }
}

impl From<bool> for Cell {
    fn from(switch: bool) -> Self {
        Self::Bool(switch)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// A row of cells under the given column names.
pub type Figures = Vec<(&'static str, Cell)>;

/// The figures of estimates, each given with the names of its value and of its standard error.
pub(crate) fn estimated_figures(
    estimates: impl IntoIterator<Item = (&'static str, &'static str, Option<Estimate>)>,
) -> Figures {
    let figures = |(name, error_name, estimate)| {
        [name, error_name].into_iter().zip(Cell::with_error(estimate))
    };
    estimates.into_iter().flat_map(figures).collect()
}

/// One variant's part of a CSV file. The report adds the `variant` column.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub(crate) name: &'static str,
    pub(crate) columns: Vec<String>,
    pub(crate) rows: Vec<Vec<Cell>>,
}

impl Table {
    /// An empty table that will be written to `<name>.csv`.
    pub fn new(name: &'static str, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { name, columns: columns.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    /// Adds a row.
    ///
    /// # Panics
    ///
    /// If the row does not have one cell for each column.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        let row: Vec<Cell> = row.into_iter().collect();
        assert_eq!(row.len(), self.columns.len(), "a row of `{}` has the wrong length", self.name);
        self.rows.push(row);
    }
}
