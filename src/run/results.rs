//! Reads the results of a run from its ledger, and lays them out as tables.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::Run;
use super::page::Portrait;
use crate::engine::{Findings, Ledger, Outcome, Shown, Standing, Stop, Study, Subject, work_unit};
use crate::report::{FilePart, FileSet, SUMMARY};
use crate::stats::Estimate;
use crate::table::{Cell, Figures, Measured, Table};

/// Variants whose rows are in memory at once. A large sweep's tables would not all fit.
const VARIANTS_AT_ONCE: usize = 256;

/// Why a variant that has not met its limits has no more results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unfinished {
    Running,
    Interrupted,
    /// The run is over, so only the clock can have stopped it.
    OutOfTime,
}

/// The figures of `summary.csv`, without the variants' names and settings.
pub(crate) struct Summary {
    pub columns: Vec<&'static str>,
    rows: Vec<Figures>,
}

impl Summary {
    fn new(rows: Vec<Figures>) -> Self {
        // Some variants have figures that others lack. Each goes after its neighbour.
        let mut columns = Vec::new();
        for row in &rows {
            let mut next = 0;
            for (name, _) in row {
                let known =
                    (next..columns.len()).chain(0..next).find(|&place| columns[place] == *name);
                if known.is_none() {
                    columns.insert(next, *name);
                }
                next = known.unwrap_or(next) + 1;
            }
        }
        Self { columns, rows }
    }

    pub fn cell(&self, variant: usize, column: &str) -> &Cell {
        self.rows[variant]
            .iter()
            .find(|(name, _)| *name == column)
            .map_or(&Cell::Empty, |(_, cell)| cell)
    }

    pub(super) fn measured(&self, variant: usize, column: &str) -> Option<Measured> {
        Measured::read(column, |column| self.cell(variant, column).as_number())
    }

    /// A figure with its standard error, if it has one. Empty if it is unknown.
    pub fn figure(&self, variant: usize, shown: &Shown) -> String {
        let measured = self.measured(variant, shown.column);
        measured.map(|measured| shown.unit.digits(measured)).unwrap_or_default()
    }
}

/// The columns of the headline: its value and, unless it is exact, its error and its interval.
pub(super) fn headline_columns<S: Study>() -> Vec<&'static str> {
    if S::SEQUENTIAL.is_some() {
        return vec![S::HEADLINE];
    }
    // Leaked once for each run, so that every row can name its figures without a copy.
    ["", "_se", "_low", "_high"].map(|suffix| &*format!("{}{suffix}", S::HEADLINE).leak()).into()
}

fn headline_cells(headline: Option<Estimate>) -> [Cell; 4] {
    let cells = headline.map(|each| {
        [each.value, each.standard_error, each.interval().0, each.interval().1].map(Cell::from)
    });
    cells.unwrap_or_default()
}

fn stopped_by<S: Study>(stop: Option<Stop>, unfinished: Unfinished) -> &'static str {
    match (stop, unfinished) {
        (Some(Stop::ExactOnly), _) => "exact_only",
        (Some(Stop::Work), _) => work_unit::<S>(),
        (Some(Stop::TargetError), _) => "target_error",
        (Some(Stop::TargetRelativeError), _) => "target_relative_error",
        (Some(Stop::NoHeadline), _) => "no_headline",
        (None, Unfinished::Running) => "running",
        (None, Unfinished::Interrupted) => "interrupted",
        (None, Unfinished::OutOfTime) => "max_time",
    }
}

/// What the ledger has on one variant.
struct Known<S: Study> {
    variant: usize,
    analysis: Option<S::Analysis>,
    outcome: Outcome<S>,
}

impl<S: Study> Run<S> {
    fn known(&self, variant: usize, ledger: &Ledger) -> Known<S> {
        Known {
            variant,
            analysis: self.plan.analysis(variant, ledger),
            outcome: self.plan.outcome(variant, ledger),
        }
    }

    fn findings<'a>(
        &'a self,
        known: &'a Known<S>,
        baseline: &'a Known<S>,
    ) -> Option<Findings<'a, S>> {
        let variant = &self.plan.variants[known.variant];
        Some(Findings {
            settings: &variant.settings,
            analysis: known.analysis.as_ref()?,
            tally: &known.outcome.tally,
            batches: &known.outcome.batches,
            seed: variant.seed,
            comparison: self.plan.compare(known.variant, &known.outcome, &baseline.outcome),
        })
    }

    /// The amount of work and the headline.
    fn standing_figures(&self, standing: &Standing) -> Figures {
        let headline = self.headline_columns.iter().copied().zip(headline_cells(standing.headline));
        [(work_unit::<S>(), standing.work.into())].into_iter().chain(headline).collect()
    }

    fn convergence(&self, known: &Known<S>, ledger: &Ledger) -> Table {
        let row = |standing: &Standing| {
            let mut row = self.standing_figures(standing);
            if let Some((study, analysis)) = S::SEQUENTIAL.zip(known.analysis.as_ref()) {
                let settings = &self.plan.variants[known.variant].settings;
                let state = self.plan.state_after(standing.blocks, known.variant, ledger);
                row.extend((study.curve_figures)(settings, analysis, &state));
            }
            row
        };
        let columns = row(&Standing::default()).into_iter().map(|(name, _)| name);
        let mut table = Table::new("convergence", columns);
        for standing in known.outcome.convergence() {
            table.push(row(standing).into_iter().map(|(_, cell)| cell));
        }
        table
    }

    /// `None` if `abandon` was set meanwhile.
    pub fn summary(
        &self,
        ledger: &Ledger,
        unfinished: Unfinished,
        abandon: &AtomicBool,
    ) -> Option<Summary> {
        let baseline = self.known(self.plan.baseline, ledger);
        let row = |variant: usize| {
            let known = self.known(variant, ledger);
            let (findings, standing) = (self.findings(&known, &baseline), known.outcome.standing());
            let difference =
                findings.as_ref().and_then(|findings| findings.comparison.of_headline());
            let both = findings.as_ref().zip(self.findings(&baseline, &baseline));
            let mut row = both
                .map(|(variant, baseline)| S::exact_figures(variant, &baseline))
                .unwrap_or_default();
            row.extend(self.standing_figures(&standing));
            row.extend(findings.iter().flat_map(S::simulated_figures));
            if S::HEADLINE_OF_SUMS.is_some() {
                row.extend(["diff", "diff_se"].into_iter().zip(Cell::with_error(difference)));
            }
            let stop = known.outcome.stop.filter(|_| findings.is_some());
            row.push(("stopped_by", stopped_by::<S>(stop, unfinished).into()));
            row.shrink_to_fit();
            row
        };
        let wanted = |variant| (!abandon.load(Ordering::Relaxed)).then(|| row(variant));
        (0..self.plan.variants.len())
            .into_par_iter()
            .map(wanted)
            .collect::<Option<_>>()
            .map(Summary::new)
    }

    pub fn write_summary(&self, summary: &Summary, files: &mut FileSet) -> io::Result<()> {
        let taken = [&["variant"][..], &summary.columns].concat();
        let settings = self.labels.keys.iter().map(|key| self.labels.column(key, &taken));
        let columns: Vec<&str> = settings.chain(summary.columns.iter().copied()).collect();
        let parts_of = |variant: usize| {
            let figures = summary.columns.iter().map(|column| summary.cell(variant, column));
            let mut table = Table::new(SUMMARY, columns.iter().copied());
            table.push(self.labels.values[variant].iter().chain(figures).cloned());
            (vec![FilePart::of_table(&self.labels.names[variant], table, self.output)], None)
        };
        self.write_rows(files, &AtomicBool::new(false), parts_of).map(drop)
    }

    /// Writes `convergence.csv` and the study's own tables, and draws the report's close-ups from
    /// them on the way. All are incomplete if `abandon` is set.
    pub fn write_details(
        &self,
        ledger: &Ledger,
        summary: &Summary,
        files: &mut FileSet,
        abandon: &AtomicBool,
    ) -> io::Result<Vec<Portrait>> {
        let (baseline, portrayed) =
            (self.known(self.plan.baseline, ledger), self.portrayed(summary));
        let mut portraits = self.write_rows(files, abandon, |variant| {
            let known = self.known(variant, ledger);
            let (name, findings) = (&self.labels.names[variant], self.findings(&known, &baseline));
            let mut tables = vec![self.convergence(&known, ledger)];
            tables.extend(findings.iter().flat_map(S::tables));
            let place = portrayed.iter().position(|&each| each == variant);
            let portrait = place.and_then(|place| {
                let subject = Subject {
                    findings: findings.as_ref()?,
                    baseline: &self.findings(&baseline, &baseline)?,
                    summary: &summary.rows[variant],
                    tables: &tables,
                };
                Some((place, self.portrait(variant, &subject)))
            });
            let documents = findings.iter().flat_map(|findings| S::documents(findings, name));
            let documents = documents.map(|(file, text)| FilePart::of_text(file, text));
            let tables =
                tables.into_iter().map(|table| FilePart::of_table(name, table, self.output));
            (tables.chain(documents).collect(), portrait)
        })?;
        portraits.sort_by_key(|&(place, _)| place);
        Ok(portraits.into_iter().map(|(_, portrait)| portrait).collect())
    }

    /// Returns the portraits that `parts_of` made, each with its place in the report.
    fn write_rows(
        &self,
        files: &mut FileSet,
        abandon: &AtomicBool,
        parts_of: impl Fn(usize) -> (Vec<FilePart>, Option<(usize, Portrait)>) + Sync,
    ) -> io::Result<Vec<(usize, Portrait)>> {
        let (variants, mut portraits) = (self.plan.variants.len(), Vec::new());
        let firsts = (0..variants).step_by(VARIANTS_AT_ONCE);
        for first in firsts.take_while(|_| !abandon.load(Ordering::Relaxed)) {
            let chunk = first..variants.min(first + VARIANTS_AT_ONCE);
            for (parts, portrait) in chunk.into_par_iter().map(&parts_of).collect::<Vec<_>>() {
                parts.iter().try_for_each(|part| files.append(part))?;
                portraits.extend(portrait);
            }
        }
        Ok(portraits)
    }

    /// What the study shows of the baseline in detail.
    pub fn close_up(&self, ledger: &Ledger) -> Option<String> {
        let only = self.plan.variants.len() == 1;
        let baseline = self.known(self.plan.baseline, ledger);
        let text = S::close_up(&self.findings(&baseline, &baseline)?, only)?;
        Some(if only {
            text
        } else {
            format!("The baseline is {}. {text}", self.labels.names[self.plan.baseline])
        })
    }
}
