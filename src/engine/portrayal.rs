//! How a study appears in the report.

use super::{Findings, Study};
use crate::table::{Exhibit, Figures, Measured, Record, Table, Unit};

/// See [`Study::PORTRAYAL`].
pub struct Portrayal<S: Study> {
    /// `None` if the headline says nothing of which variant is better.
    pub(crate) merit: Option<Merit>,
    /// The summary's column with the exact value that the headline is held against, and its name.
    pub(crate) exact: Option<(&'static str, &'static str)>,
    /// The result for one variant, in a sentence or two.
    pub(crate) answer: fn(&Subject<S>) -> Option<String>,
    pub(crate) exhibits: fn(&Subject<S>) -> Vec<Exhibit>,
}

/// The figure that variants are ranked by.
#[derive(Clone, Copy)]
pub(crate) struct Merit {
    /// As in "the highest ...".
    pub name: &'static str,
    pub unit: Unit,
    /// The summary's column to rank by where more variants have it than have the headline.
    pub stand_in: Option<&'static str>,
}

/// One variant as the report sees it. Charts are drawn from the rows that the CSVs get.
pub(crate) struct Subject<'a, S: Study> {
    pub findings: &'a Findings<'a, S>,
    pub baseline: &'a Findings<'a, S>,
    pub summary: &'a Figures,
    pub tables: &'a [Table],
}

impl<S: Study> Subject<'_, S> {
    /// A figure of the summary.
    pub fn figure(&self, column: &str) -> Option<Measured> {
        Measured::read(column, |column| {
            self.summary.iter().find(|(name, _)| *name == column)?.1.as_number()
        })
    }

    /// Empty if the variant has no such table.
    pub fn records(&self, table: &str) -> Vec<Record<'_>> {
        self.tables.iter().filter(|each| each.name == table).flat_map(Table::records).collect()
    }
}
