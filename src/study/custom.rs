//! The public trait for a game of one's own, and its adapter to simrun's private traits.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{FigureInfo, FigureKind, ReportLayout, Shown, Tabulate};
use crate::engine::{
    Block, Cancel, Cancelled, Evaluation, FigureOfSums, KeyBuilder, NamedEstimate, Simulation,
    StudyId, Tally, Task,
};
use crate::stats::{BATCHES, Batches, Estimate};
use crate::table::{Cell, Figure, Figures, Table};

/// One question about one game: prepare a variant, play a block, merge tallies, make tables.
///
/// The engine supplies sweeps, threads, stopping, standard errors of differences, and reports.
/// `examples/craps.rs` is a whole study.
pub trait Study: Sized + 'static {
    /// A config names this as its `game`.
    const GAME: &'static str;
    /// A config names this as its `study`.
    const NAME: &'static str;
    /// Raise this whenever the same settings and seed would give another analysis or tally.
    const VERSION: u32;
    /// This key limits the work. Its last part names the unit of work, and a column.
    const WORK_KEY: &'static str = "simulation.rounds";
    /// This much work is done if the config sets no limit.
    const DEFAULT_WORK: u64 = 10_000_000;
    /// This column has the figure that targets, differences and convergence are about. A config may
    /// choose instead any of [`Self::simulated_figures`] that has an `_se` beside it.
    const HEADLINE: &'static str;
    /// The terminal shows these columns of the summary.
    const SHOWN: &'static [Shown];
    /// These are all the files that [`Self::tables`] and [`Self::documents`] may lead to.
    const FILES: &'static [&'static str] = &[];

    /// The settings of one variant.
    type Settings: Serialize + Send + Sync;
    /// The exact results of one variant.
    type Analysis: Serialize + DeserializeOwned + Send + Sync;
    /// Whatever is worth computing once, before blocks are played.
    type Player: Send + Sync;
    /// The sums that blocks produce.
    type Tally: Tally;

    /// Returns the settings that [`Self::analyse`] reads. Equal keys share one analysis.
    fn analysis_key(settings: &Self::Settings) -> impl Serialize {
        settings
    }

    /// Returns the settings that change what a block tallies. Equal keys share their blocks.
    ///
    /// Stored work is found by the serialized bytes of the two keys. So after a change to what
    /// either holds, such as a new field in the settings, raise [`Self::VERSION`].
    fn work_key(settings: &Self::Settings) -> impl Serialize {
        settings
    }

    /// Solves a variant exactly, as far as it can be.
    fn analyse(settings: &Self::Settings) -> Self::Analysis;

    /// Gets ready to play a variant.
    fn prepare(settings: &Self::Settings, analysis: &Self::Analysis) -> Self::Player;

    /// Plays one block, with no randomness but the block's. It must do some work, and is best
    /// kept between 0.1 and 10 ms.
    fn play_block(player: &Self::Player, block: &Block) -> Self::Tally;

    /// Estimates the headline, if it exists. Most studies find its error in the tally alone.
    fn headline(
        settings: &Self::Settings,
        tally: &Self::Tally,
        batches: &Batches,
    ) -> Option<Estimate>;

    /// This computes [`Self::headline`] from a tally's [`Tally::headline_sums`]. A study that has
    /// it gets `diff`: each variant's paired difference from the baseline.
    const HEADLINE_OF_SUMS: Option<HeadlineOfSums<Self>> = None;

    /// Returns the summary's columns that come before the amount of work and the headline.
    fn exact_figures(variant: &Findings<Self>, baseline: &Findings<Self>) -> Figures;

    /// Returns the summary's columns that come after the headline.
    fn simulated_figures(_variant: &Findings<Self>) -> Figures {
        Figures::new()
    }

    /// Returns the variant's rows in the study's own CSV files.
    fn tables(_variant: &Findings<Self>) -> Vec<Table> {
        Vec::new()
    }

    /// Returns the text that the variant called `name` adds to files that are not CSVs.
    fn documents(_variant: &Findings<Self>, _name: &str) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// Describes the baseline in detail for the terminal. `only` says that it is the only variant.
    fn close_up(_baseline: &Findings<Self>, _only: bool) -> Option<String> {
        None
    }

    /// Lists what a reader of this variant's simulated figures should know. Each is shown once.
    fn notes(_settings: &Self::Settings) -> Vec<&'static str> {
        Vec::new()
    }

    /// Says whether the variant is played in vector code, on a back end that has it.
    fn is_vectorized(_settings: &Self::Settings) -> bool {
        false
    }
}

/// The type of [`Study::HEADLINE_OF_SUMS`].
pub type HeadlineOfSums<S> = fn(&<S as Study>::Settings, &[i64]) -> f64;

/// All that is known of one variant.
#[non_exhaustive]
pub struct Findings<'a, S: Study> {
    /// These are the settings that the config gives.
    pub settings: &'a S::Settings,
    /// This is what [`Study::analyse`] found.
    pub analysis: &'a S::Analysis,
    /// The tally is empty if nothing was simulated.
    pub tally: &'a S::Tally,
}

/// One variant of a [`Study`].
pub(crate) struct Custom<S: Study>(pub S::Settings);

fn findings<'a, S: Study>(variant: &'a Evaluation<Custom<S>>) -> Findings<'a, S> {
    Findings { settings: &variant.settings.0, analysis: &variant.analysis, tally: &variant.tally }
}

impl<S: Study> Simulation for Custom<S> {
    const ID: StudyId = StudyId { game: S::GAME, name: S::NAME, version: S::VERSION };
    const DEFAULT_WORK: u64 = S::DEFAULT_WORK;
    const HEADLINE_OF_SUMS: Option<FigureOfSums<Self>> = match S::HEADLINE_OF_SUMS {
        Some(_) => Some(|variant, sums| {
            S::HEADLINE_OF_SUMS.map_or(0.0, |of| of(&variant.settings.0, sums))
        }),
        None => None,
    };

    type Analysis = S::Analysis;
    type Player = S::Player;
    type Tally = S::Tally;
    type FollowUp = ();
    type Cache = ();

    fn analysis_key(&self, key: &mut KeyBuilder) {
        key.released(S::analysis_key(&self.0));
    }

    fn work_key(&self, key: &mut KeyBuilder) {
        key.released(S::work_key(&self.0));
    }

    fn analyse(&self, (): &mut (), _: &Task) -> Result<S::Analysis, Cancelled> {
        Ok(S::analyse(&self.0))
    }

    fn prepare(&self, analysis: &S::Analysis, (): &mut ()) -> S::Player {
        S::prepare(&self.0, analysis)
    }

    fn play_block(player: &S::Player, block: &Block, _: Cancel) -> Result<S::Tally, Cancelled> {
        Ok(S::play_block(player, block))
    }

    fn headline(
        &self,
        _: &Self::Analysis,
        tally: &S::Tally,
        batches: &Batches,
    ) -> Option<Estimate> {
        S::headline(&self.0, tally, batches)
    }

    fn other_estimates(
        &self,
        analysis: &S::Analysis,
        tally: &S::Tally,
        _: &Batches,
    ) -> Vec<NamedEstimate> {
        let cells = S::simulated_figures(&Findings { settings: &self.0, analysis, tally });
        let with_error = |(name, value): &(&'static str, Cell)| {
            let (_, error) = cells.iter().find(|(it, _)| it.strip_suffix("_se") == Some(name))?;
            let both = value.as_number().zip(error.as_number());
            Some((*name, both.map(|(value, error)| Estimate::new(value, error, BATCHES as u64))))
        };
        cells.iter().filter_map(with_error).collect()
    }

    fn is_vectorized(&self) -> bool {
        S::is_vectorized(&self.0)
    }
}

impl<S: Study> Tabulate for Custom<S> {
    const WORK_KEY: &str = S::WORK_KEY;
    const HEADLINE: &str = S::HEADLINE;
    const FILES: &[&str] = S::FILES;

    fn figures() -> &'static [FigureInfo] {
        &[]
    }

    fn shown() -> &'static [Shown] {
        S::SHOWN
    }

    fn all_figures(&self) -> Vec<FigureInfo> {
        let (analysis, tally) = (&S::analyse(&self.0), &S::Tally::default());
        let unplayed = &Findings { settings: &self.0, analysis, tally };
        let estimates = self.other_estimates(analysis, tally, &Batches::default());
        let kind = |name| match estimates.iter().any(|it| it.0 == name) {
            true => FigureKind::Estimate,
            false => FigureKind::Other,
        };
        let exact =
            S::exact_figures(unplayed, unplayed).into_iter().map(|it| (it.0, FigureKind::Exact));
        let simulated = S::simulated_figures(unplayed).into_iter().map(|it| (it.0, kind(it.0)));
        let all = [(S::HEADLINE, FigureKind::Estimate)].into_iter().chain(exact).chain(simulated);
        all.map(|(name, kind)| FigureInfo { kind, ..FigureInfo::as_shown(name, S::SHOWN) })
            .collect()
    }

    fn exact_figures(variant: &Evaluation<Self>, baseline: &Evaluation<Self>) -> Vec<Figure> {
        Figure::of_cells(S::exact_figures(&findings(variant), &findings(baseline)))
    }

    fn simulated_figures(variant: &Evaluation<Self>, _: &Evaluation<Self>) -> Vec<Figure> {
        Figure::of_cells(S::simulated_figures(&findings(variant)))
    }

    fn tables(variant: &Evaluation<Self>, _: &Evaluation<Self>) -> Vec<Table> {
        S::tables(&findings(variant))
    }

    fn documents(variant: &Evaluation<Self>, name: &str) -> Vec<(&'static str, String)> {
        S::documents(&findings(variant), name)
    }

    fn close_up(baseline: &Evaluation<Self>, only: bool) -> Option<String> {
        S::close_up(&findings(baseline), only)
    }

    fn notes(&self) -> Vec<&'static str> {
        S::notes(&self.0)
    }
}

impl<S: Study> ReportLayout for Custom<S> {}
