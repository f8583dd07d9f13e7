//! An experiment of any study. All of `run` and `cli` goes through these traits, and so is compiled
//! once and not for each study.

use std::path::Path;

use super::StudyInfo;
use crate::engine::{
    Backend, Context, Evaluation, Experiment, Gpu, GpuError, Ledger, Plan, Standing, Stop,
    StoredWork, Tally, Timing,
};
use crate::stats::{Estimate, PairedEstimate};
use crate::study::{FigureInfo, FigureKind, ReportLayout, Subject, Tabulate};
use crate::table::{Figure, Plot, Table};

pub(crate) trait AnyExperiment: Send + Sync {
    fn study(&self) -> StudyInfo;
    fn plan(&self) -> &Plan;
    #[cfg(test)]
    fn released_plan(&self) -> Plan;
    fn notes(&self, variant: usize) -> Vec<&'static str>;
    /// Names the older method, if the experiment has gone back to the one that the store holds.
    fn follow_stored_method(&mut self, store: &Path) -> Option<&'static str>;
    fn stored_work(&self, ledger: &Ledger) -> StoredWork;
    fn join_runs(&self, ledger: &Ledger);
    fn complete(&self, context: Context);
    fn time(&self, blocks: u64, cpu: Backend, gpu: Option<&Gpu>) -> Result<Timing, GpuError>;
    /// There are no results until the baseline has been solved.
    fn results<'a>(&'a self, ledger: &'a Ledger) -> Option<Box<dyn AnyResults + 'a>>;
}

/// What a ledger has on the variants of an experiment. A variant that is not yet solved has nothing.
pub(crate) trait AnyResults: Sync {
    fn figures(&self, variant: usize) -> Option<VariantFigures>;
    /// Returns a variant's amount of work and one figure, which is exact or has a standard error.
    fn measure(&self, variant: usize, figure: FigureInfo) -> (u64, Option<PairedEstimate>);
    /// The report's answer and plots are made only if the variant's row of the summary is given.
    fn details(&self, variant: usize, name: &str, row: Option<&[Figure]>)
    -> Option<VariantDetails>;
    /// Writes what the terminal shows of the baseline in detail.
    fn close_up(&self) -> Option<String>;
}

#[derive(Default)]
pub(crate) struct VariantFigures {
    pub standing: Standing,
    pub stop: Option<Stop>,
    /// The standing has the headline that the config chose, which may not be the study's own.
    pub own_headline: Option<Estimate>,
    pub headline: Option<PairedEstimate>,
    /// This is the headline less the baseline's.
    pub diff: Option<Estimate>,
    /// The study's exact figures go before the headline, and its simulated ones after it.
    pub exact: Vec<Figure>,
    pub simulated: Vec<Figure>,
    pub warnings: Vec<String>,
}

/// All of a variant's results but its row of the summary.
#[derive(Default)]
pub(crate) struct VariantDetails {
    /// Each point is the standing at a checkpoint, with the figures that a sequential study adds.
    pub curve: Vec<(Standing, Vec<Figure>)>,
    /// The names of those figures are needed even where nothing was played.
    pub curve_columns: Vec<String>,
    pub tables: Vec<Table>,
    pub documents: Vec<(&'static str, String)>,
    pub answer: Option<String>,
    pub plots: Vec<Plot>,
}

impl<S: Tabulate + ReportLayout> AnyExperiment for Experiment<S> {
    fn study(&self) -> StudyInfo {
        StudyInfo::of::<S>()
    }

    fn plan(&self) -> &Plan {
        &self.plan
    }

    #[cfg(test)]
    fn released_plan(&self) -> Plan {
        self.released_plan()
    }

    fn notes(&self, variant: usize) -> Vec<&'static str> {
        self.settings[variant].notes()
    }

    fn follow_stored_method(&mut self, store: &Path) -> Option<&'static str> {
        self.follow_stored_method(store).then_some(S::OLDER_METHOD)
    }

    fn stored_work(&self, ledger: &Ledger) -> StoredWork {
        self.stored_work(ledger)
    }

    fn join_runs(&self, ledger: &Ledger) {
        self.join_runs(ledger);
    }

    fn complete(&self, context: Context) {
        self.complete(context);
    }

    fn time(&self, blocks: u64, cpu: Backend, gpu: Option<&Gpu>) -> Result<Timing, GpuError> {
        self.time(blocks, cpu, gpu)
    }

    fn results<'a>(&'a self, ledger: &'a Ledger) -> Option<Box<dyn AnyResults + 'a>> {
        let baseline = self.full_evaluation(self.plan.baseline, ledger)?;
        Some(Box::new(StudyResults { experiment: self, ledger, baseline }))
    }
}

struct StudyResults<'a, S: Tabulate> {
    experiment: &'a Experiment<S>,
    ledger: &'a Ledger,
    baseline: Evaluation<'a, S>,
}

impl<S: Tabulate + ReportLayout> AnyResults for StudyResults<'_, S> {
    fn figures(&self, variant: usize) -> Option<VariantFigures> {
        let Self { experiment, ledger, baseline } = self;
        // The baseline is not read twice, since it may grow between two readings.
        let own = (variant != experiment.plan.baseline)
            .then(|| experiment.full_evaluation(variant, ledger));
        let variant = own.as_ref().map_or(Some(baseline), Option::as_ref)?;
        Some(VariantFigures {
            standing: variant.history.last(),
            stop: variant.history.stop,
            own_headline: variant.own_headline(),
            headline: variant.paired_estimate(variant.headline),
            diff: variant.difference_in(variant.headline, baseline),
            exact: S::exact_figures(variant, baseline),
            simulated: S::simulated_figures(variant, baseline),
            warnings: S::warnings(variant),
        })
    }

    fn measure(&self, variant: usize, figure: FigureInfo) -> (u64, Option<PairedEstimate>) {
        let Some(own) = self.experiment.evaluation(variant, self.ledger) else { return (0, None) };
        let found = match figure.kind {
            FigureKind::Exact => {
                let mut all = S::exact_figures(&own, &own);
                all.extend(S::simulated_figures(&own, &own));
                Figure::find(&all, figure.name).map(|it| PairedEstimate::exact(it.value))
            }
            _ => own.paired_estimate(Some(figure.name).filter(|&name| name != S::HEADLINE)),
        };
        (own.tally.work(), found)
    }

    fn details(
        &self,
        variant: usize,
        name: &str,
        row: Option<&[Figure]>,
    ) -> Option<VariantDetails> {
        let Self { experiment, ledger, baseline } = self;
        let variant = &experiment.full_evaluation(variant, ledger)?;
        let state_after = |blocks| Experiment::<S>::state_after(ledger, variant.blocks_key, blocks);
        let curve_figures = |blocks: u64| match experiment.plan.is_sequential {
            true => S::curve_figures(variant, &state_after(blocks)),
            false => Vec::new(),
        };
        let subject = row.map(|figures| Subject { variant, baseline, figures });
        Some(VariantDetails {
            curve: variant.history.standings().map(|at| (*at, curve_figures(at.blocks))).collect(),
            curve_columns: curve_figures(0).iter().flat_map(Figure::columns).collect(),
            tables: S::tables(variant, baseline),
            documents: S::documents(variant, name),
            answer: subject.as_ref().and_then(S::answer),
            plots: subject.as_ref().map(S::plots).unwrap_or_default(),
        })
    }

    fn close_up(&self) -> Option<String> {
        S::close_up(&self.baseline, self.experiment.settings.len() == 1)
    }
}
