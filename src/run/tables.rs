//! Lays the results of a run out as tables, and writes them variant by variant.

use std::borrow::Cow;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use super::any_experiment::VariantDetails;
use super::page::VariantPage;
use super::question::Question;
use super::settings::{CONVERGENCE, stem};
use super::summary::standing_figures;
use super::{Run, Summary};
use crate::engine::{Ledger, Standing};
use crate::parallel;
use crate::report::{FilePart, FileSet, SUMMARY};
use crate::table::{Figure, Table};

/// The rows of this many variants are in memory at once. A large sweep's would not all fit.
const VARIANTS_AT_ONCE: usize = 256;

/// One variant's parts of the files and, if the report draws it in detail, its page.
type VariantOutput = (Vec<FilePart>, Option<VariantPage>);

impl Run {
    /// Takes a variant's tables out of its details. The first is that of `convergence.csv`.
    pub(super) fn tables(&self, details: &mut VariantDetails) -> Vec<Table> {
        let figures = |standing: &Standing| standing_figures(&*self.experiment, standing);
        let columns = figures(&Standing::default()).map(|figure| figure.columns()).concat();
        let convergence = Table::new(CONVERGENCE, columns.iter().chain(&details.curve_columns));
        let mut convergence = convergence.in_percent(&self.figures.in_percent());
        for (standing, more) in &details.curve {
            convergence.push(figures(standing).iter().chain(more).flat_map(Figure::cells));
        }
        [convergence].into_iter().chain(details.tables.drain(..)).collect()
    }

    /// Makes a variant's row of `summary.csv`: the settings that tell it apart, then its figures.
    pub(super) fn summary_table(&self, summary: &Summary, variant: usize) -> Table {
        let marks = match &self.question {
            Question::Between(band) => {
                let row = &summary.rows[variant];
                vec![("matches", band.matches(row)), ("borderline", band.is_borderline(row))]
            }
            _ => Vec::new(),
        };
        let columns = self.figure_columns(summary);
        let figures = columns.iter().map(AsRef::as_ref).chain(marks.iter().map(|it| it.0));
        let taken: Vec<&str> = figures.clone().chain(["variant"]).collect();
        let settings = self.labels.keys.iter().map(|key| self.labels.column(key, &taken));
        let table = Table::new(SUMMARY, settings.collect::<Vec<_>>().into_iter().chain(figures));
        let mut table = table.in_percent(&self.figures.in_percent());
        let cells = self.labels.values[variant].iter().cloned().chain(summary.cells(variant));
        table.push(cells.chain(marks.iter().map(|it| it.1.into())));
        table
    }

    fn figure_columns<'a>(&self, summary: &'a Summary) -> Vec<Cow<'a, str>> {
        let mut columns: Vec<Cow<str>> = summary.columns.iter().map(Cow::from).collect();
        for setting in self.labels.keys.iter().map(|key| self.labels.column(key, &[])) {
            let Some(instead) = self.figures.find(setting).and_then(|it| it.beside_setting) else {
                continue;
            };
            for column in &mut columns {
                if let Some(suffix) = column.strip_prefix(setting) {
                    *column = format!("{instead}{suffix}").into();
                }
            }
        }
        columns
    }

    /// Says whether a file is written. The summary and a search's answer always are.
    pub(super) fn writes(&self, file: &str) -> bool {
        let (stem, answer) = (stem(file), self.question.table_names().first());
        stem == SUMMARY
            || answer == Some(&stem)
            || self.chosen_files.as_ref().is_none_or(|it| it.contains(&stem))
    }

    pub(super) fn write_summary(&self, summary: &Summary, files: &mut FileSet) -> io::Result<()> {
        let parts_of = |variant: usize| {
            let table = self.summary_table(summary, variant);
            (vec![FilePart::of_table(&self.labels.names[variant], table, self.output)], None)
        };
        self.write_parts(files, &AtomicBool::new(false), &parts_of).map(drop)
    }

    /// Writes `convergence.csv` and the study's own files, and draws the report's close-ups on the
    /// way. All are incomplete if `abandon` is set.
    pub(super) fn write_details(
        &self,
        ledger: &Ledger,
        summary: &Summary,
        files: &mut FileSet,
        abandon: &AtomicBool,
    ) -> io::Result<Vec<VariantPage>> {
        let (results, drawn) = (self.experiment.results(ledger), self.drawn_in_detail(summary));
        let mut pages = self.write_parts(files, abandon, &|variant| {
            let name = &self.labels.names[variant];
            let row = drawn.contains(&variant).then(|| &summary.rows[variant]);
            let figures = row.map(|row| &row.figures[..]);
            let details = results.as_ref().and_then(|all| all.details(variant, name, figures));
            let mut details = details.unwrap_or_default();
            let tables =
                self.question_tables(summary, variant).into_iter().chain(self.tables(&mut details));
            let tables = tables.filter(|table| self.writes(table.name));
            let tables = tables.map(|table| FilePart::of_table(name, table, self.output));
            let documents = details.documents.drain(..).filter(|(file, _)| self.writes(file));
            let documents = documents.map(|(file, text)| FilePart::of_text(file, text));
            let parts = tables.chain(documents).collect();
            (parts, row.map(|row| self.variant_page(variant, row, details)))
        })?;
        pages.sort_by_key(|page| drawn.iter().position(|&variant| variant == page.variant()));
        Ok(pages)
    }

    fn write_parts(
        &self,
        files: &mut FileSet,
        abandon: &AtomicBool,
        parts_of: &(dyn Fn(usize) -> VariantOutput + Sync),
    ) -> io::Result<Vec<VariantPage>> {
        let (variants, mut pages) = (self.labels.names.len(), Vec::new());
        let firsts = (0..variants).step_by(VARIANTS_AT_ONCE);
        for first in firsts.take_while(|_| !abandon.load(Ordering::Relaxed)) {
            let batch = first..variants.min(first + VARIANTS_AT_ONCE);
            for (parts, page) in parallel::map(batch, parts_of) {
                parts.iter().try_for_each(|part| files.append(part))?;
                pages.extend(page);
            }
        }
        Ok(pages)
    }
}
