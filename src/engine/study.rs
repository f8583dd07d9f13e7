//! What the engine needs to know of a game.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Block, Comparison, Portrayal, Sequential, Shader};
use crate::stats::{Batches, Estimate, UnitSums};
use crate::table::{Figures, Table, Unit};

/// One question about one game: prepare a variant, play a block, merge tallies, make tables.
///
/// The engine supplies sweeps, threads, stopping, standard errors of differences, and reports.
/// `examples/craps.rs` is a whole study.
pub trait Study: Sized + 'static {
    /// The config's `game`.
    const GAME: &'static str;
    /// The config's `study`.
    const NAME: &'static str;
    /// Raise it whenever the same settings and seed would give another analysis or tally.
    const VERSION: u32;
    /// The key that limits the work. Its last part names the unit of work, and a column.
    const WORK_KEY: &'static str = "simulation.rounds";
    /// How much work is done if the config sets no limit.
    const DEFAULT_WORK: u64 = 10_000_000;
    /// The column of the figure that targets, differences and convergence are about.
    const HEADLINE: &'static str;
    /// The columns of the summary that the terminal shows.
    const SHOWN: &'static [Shown];
    /// The names of all the files that [`Self::tables`] and [`Self::documents`] may lead to.
    const FILES: &'static [&'static str] = &[];

    /// The settings of one variant.
    type Settings: Serialize + Send + Sync;
    /// Exact results.
    type Analysis: Serialize + DeserializeOwned + Send + Sync;
    /// Whatever is worth computing once, before blocks are played.
    type Player: Send + Sync;
    /// The sums that blocks produce.
    type Tally: Tally;

    /// The settings that [`Self::analyse`] reads. Variants with equal keys share one analysis, and
    /// those whose keys start alike are analysed in a row, so that a cache can serve them.
    fn analysis_key(settings: &Self::Settings) -> impl Serialize {
        settings
    }

    /// The settings that change what a block tallies. Variants with equal keys share their blocks.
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

    /// The headline figure, if it exists. Most studies find its error in the tally alone.
    fn headline(
        settings: &Self::Settings,
        tally: &Self::Tally,
        batches: &Batches,
    ) -> Option<Estimate>;

    /// The value of [`Self::headline`] from a tally's [`Tally::headline_sums`]. A study that has
    /// this gets `diff`: each variant's paired difference from the baseline.
    const HEADLINE_OF_SUMS: Option<HeadlineOfSums<Self>> = None;

    /// For simrun's own studies whose blocks must be played in order. Not part of the public API.
    #[doc(hidden)]
    const SEQUENTIAL: Option<Sequential<Self>> = None;

    /// The charts of simrun's own studies. Not part of the public API.
    #[doc(hidden)]
    const PORTRAYAL: Option<Portrayal<Self>> = None;

    /// How simrun's own studies play on a graphics card. Not part of the public API.
    #[doc(hidden)]
    const SHADER: Option<Shader<Self>> = None;

    /// The summary's columns that come before the amount of work and the headline.
    fn exact_figures(variant: &Findings<Self>, baseline: &Findings<Self>) -> Figures;

    /// The summary's columns that come after the headline.
    fn simulated_figures(_variant: &Findings<Self>) -> Figures {
        Figures::new()
    }

    /// The variant's rows in the study's own CSV files.
    fn tables(_variant: &Findings<Self>) -> Vec<Table> {
        Vec::new()
    }

    /// The text that the variant, which is called `name`, adds to files that are not CSVs.
    fn documents(_variant: &Findings<Self>, _name: &str) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// What the terminal shows of the baseline in detail. `only` if there is no other variant.
    fn close_up(_baseline: &Findings<Self>, _only: bool) -> Option<String> {
        None
    }

    /// What a reader of this variant's simulated figures should know. Each note is shown once.
    fn notes(_settings: &Self::Settings) -> Vec<&'static str> {
        Vec::new()
    }

    /// Whether the variant is played in vector code, on a back end that has it.
    fn is_vectorized(_settings: &Self::Settings) -> bool {
        false
    }
}

/// The type of [`Study::HEADLINE_OF_SUMS`].
pub type HeadlineOfSums<S> = fn(&<S as Study>::Settings, &[i64]) -> f64;

/// The unit of a study's work, in the plural.
pub(crate) fn work_unit<S: Study>() -> &'static str {
    S::WORK_KEY.rsplit('.').next().unwrap_or(S::WORK_KEY)
}

/// Integer sums over blocks. Merging must give the same result in any order.
pub trait Tally: Clone + Default + Send + Sync + Serialize + DeserializeOwned {
    /// Adds the blocks of `other`.
    fn merge(&mut self, other: &Self);

    /// The amount of work, in the unit of [`Study::WORK_KEY`].
    fn work(&self) -> u64;

    /// The few sums that [`Study::HEADLINE_OF_SUMS`] reads, if the study has it.
    fn headline_sums(&self) -> Vec<i64> {
        Vec::new()
    }
}

/// The headline sums are those of the measures.
impl Tally for UnitSums {
    fn merge(&mut self, other: &Self) {
        Self::merge(self, other);
    }

    fn work(&self) -> u64 {
        Self::work(self)
    }

    fn headline_sums(&self) -> Vec<i64> {
        self.sums().to_vec()
    }
}

/// All that is known of one variant.
#[non_exhaustive]
pub struct Findings<'a, S: Study> {
    /// What the config says.
    pub settings: &'a S::Settings,
    /// The exact results.
    pub analysis: &'a S::Analysis,
    /// Empty if nothing was simulated.
    pub tally: &'a S::Tally,
    pub(crate) batches: &'a Batches,
    pub(crate) seed: u64,
    pub(crate) comparison: Comparison<'a, S>,
}

impl<S: Study> Findings<'_, S> {
    /// A figure less the baseline's: see [`Comparison::difference`].
    pub(crate) fn difference(
        &self,
        estimate: impl Fn(&S::Settings, &S::Tally) -> Option<Estimate>,
        of_sums: impl Fn(&S::Settings, &[i64]) -> f64,
    ) -> Option<Estimate> {
        self.comparison.difference(|settings, tally, _| estimate(settings, tally), of_sums)
    }
}

/// A column of the summary as the terminal shows it, with its standard error if it has one.
#[derive(Clone, Copy, Debug)]
pub struct Shown {
    pub(crate) column: &'static str,
    pub(crate) heading: &'static str,
    pub(crate) unit: Unit,
}

impl Shown {
    /// A number, with at least this many decimals.
    pub const fn number(column: &'static str, heading: &'static str, decimals: usize) -> Self {
        Self { column, heading, unit: Unit::number(decimals) }
    }

    /// A fraction, shown in per cent with at least this many decimals.
    pub const fn percent(column: &'static str, heading: &'static str, decimals: usize) -> Self {
        Self { column, heading, unit: Unit::percent(decimals) }
    }
}
