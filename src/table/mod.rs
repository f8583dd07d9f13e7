//! Studies produce cells, tables and plots, and reports write them.

mod figure;
mod measured;
mod plot;
mod sheet;
mod text;

use std::fmt;

use crate::stats::Estimate;

pub(crate) use figure::Figure;
pub(crate) use measured::{Measured, Unit};
pub(crate) use plot::{
    Axis, Drawing, Grid, HeatMap, Patch, Plot, RankingEntry, Series, Spot, Stroke, Tile, Tone,
    XyPlot,
};
pub(crate) use sheet::{SheetEntry, SheetPart};
pub(crate) use text::{TextTable, count, plural, with_currency};

/// A cell is one value in a table of results.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Cell {
    /// The value is unknown, or does not apply.
    #[default]
    Empty,
    /// Text is always written as text, whatever it looks like.
    Text(String),
    /// The value is a count.
    Integer(i64),
    /// The value is a finite number.
    Number(f64),
    /// The value is a switch.
    Bool(bool),
}

impl Cell {
    /// Returns the cells for a column and its `_se`.
    pub(crate) fn with_error(estimate: Option<Estimate>) -> [Self; 2] {
        [estimate.map(|each| each.value).into(), estimate.map(|each| each.standard_error).into()]
    }

    /// Returns the value of a count or a number.
    pub fn as_number(&self) -> Option<f64> {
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

/// Figures are a row of cells, each with the name of its column.
pub type Figures = Vec<(&'static str, Cell)>;

/// A table is one variant's part of a CSV file. The report adds the `variant` column.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub(crate) name: &'static str,
    pub(crate) columns: Vec<String>,
    pub(crate) rows: Vec<Vec<Cell>>,
    /// Each column has a style, for the workbook.
    pub(crate) styles: Vec<ColumnStyle>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ColumnStyle {
    Plain,
    Percent,
    /// Text that starts with one of these letters has its colour.
    Coloured(&'static [(char, Tone)]),
}

impl Table {
    /// Makes an empty table that will be written to `<name>.csv`.
    pub fn new(name: &'static str, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let columns: Vec<String> = columns.into_iter().map(Into::into).collect();
        Self { name, styles: vec![ColumnStyle::Plain; columns.len()], columns, rows: Vec::new() }
    }

    /// Gives a style to the columns of these names, and to those of their errors and intervals.
    pub(crate) fn styled(mut self, style: ColumnStyle, names: &[&str]) -> Self {
        for (column, own) in self.columns.iter().zip(&mut self.styles) {
            let suffix = |name: &&str| column.strip_prefix(name);
            if names.iter().filter_map(suffix).any(|it| Figure::SUFFIXES.contains(&it)) {
                *own = style;
            }
        }
        self
    }

    pub(crate) fn in_percent(self, names: &[&str]) -> Self {
        self.styled(ColumnStyle::Percent, names)
    }

    /// Returns the name of its CSV file, without the extension.
    pub fn name(&self) -> &str {
        self.name
    }

    /// Returns the names of its columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// Returns its rows, each of which has a cell for each column.
    pub fn rows(&self) -> &[Vec<Cell>] {
        &self.rows
    }

    /// Adds a row.
    ///
    /// # Panics
    ///
    /// This panics if the row does not have one cell for each column.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        let row: Vec<Cell> = row.into_iter().collect();
        assert_eq!(row.len(), self.columns.len(), "a row of `{}` has the wrong length", self.name);
        self.rows.push(row);
    }
}
