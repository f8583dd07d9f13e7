//! A sheet is a page of small tables that are meant to be read, and not computed with.

use std::fmt;

use super::{Measured, TextTable, Unit};

pub(crate) struct SheetPart {
    pub title: String,
    /// There is a heading over each of a row's entries, or none at all.
    pub headings: Vec<String>,
    pub rows: Vec<(String, Vec<SheetEntry>)>,
}

pub(crate) enum SheetEntry {
    Text(String),
    /// There may be no such number.
    Number(Unit, Option<Measured>),
}

impl SheetEntry {
    pub fn exact(unit: Unit, value: impl Into<Option<f64>>) -> Self {
        Self::Number(unit, value.into().filter(|it| it.is_finite()).map(Measured::exact))
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Number(_, None))
    }
}

impl SheetPart {
    /// Columns with nothing in them are left out, and so are rows.
    pub fn new(
        title: impl Into<String>,
        headings: &[&str],
        rows: impl IntoIterator<Item = (String, Vec<SheetEntry>)>,
    ) -> Self {
        let is_filled =
            |(_, entries): &(_, Vec<SheetEntry>)| entries.iter().any(|it| !it.is_empty());
        let mut rows: Vec<_> = rows.into_iter().filter(is_filled).collect();
        let mut headings: Vec<String> = headings.iter().map(|&it| it.to_owned()).collect();
        for column in (0..headings.len()).rev() {
            if rows.iter().all(|(_, entries)| entries[column].is_empty()) {
                headings.remove(column);
                rows.iter_mut().for_each(|(_, entries)| drop(entries.remove(column)));
            }
        }
        Self { title: title.into(), headings, rows }
    }
}

impl fmt::Display for SheetEntry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => formatter.write_str(text),
            Self::Number(unit, number) => {
                number.map_or(Ok(()), |it| formatter.write_str(&unit.text(it)))
            }
        }
    }
}

/// A part displays as text for the terminal.
impl fmt::Display for SheetPart {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = TextTable::of(&self.rows).left(&self.title, |row| row.0.as_str());
        for (column, heading) in self.headings.iter().enumerate() {
            table = table.right(heading, |row| row.1[column].to_string());
        }
        formatter.write_str(&table.to_string().replace('\u{a0}', " ").replace('−', "-"))
    }
}
