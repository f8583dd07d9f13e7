//! What the engine needs to know of a study: how to solve and play one variant.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::history::History;
use super::stored::FIRST_LAYOUT;
use super::{Block, BlockSums, Cancel, Cancelled, Kernel, Key, KeyBuilder, StudyId, Tally, Task};
use crate::stats::{Batches, Estimate};

pub(super) type SumsOf<S> = BlockSums<<S as Simulation>::Tally>;

/// This works out a figure of a variant from any of its tallies' headline sums.
pub(crate) type FigureOfSums<S> = fn(&Evaluation<S>, &[i64]) -> f64;

/// An estimate has the name of its column, and may not exist.
pub(crate) type NamedEstimate = (&'static str, Option<Estimate>);

/// This names one of a study's [other estimates](Simulation::other_estimates). `None` stands for
/// the study's own headline.
pub(crate) type EstimateName = Option<&'static str>;

/// What the ledger has on one variant.
pub(crate) struct Evaluation<'a, S: Simulation> {
    pub settings: &'a S,
    pub seed: u64,
    pub analysis: S::Analysis,
    /// The tally is empty if nothing was simulated.
    pub tally: S::Tally,
    pub batches: Batches,
    /// The history follows this estimate.
    pub headline: EstimateName,
    pub history: History,
    /// This key covers the game, the strategy and the seed.
    pub blocks_key: Key,
    /// There is no follow-up until it has been worked out, nor for the steps of a search.
    pub follow_up: Option<S::FollowUp>,
}

/// A study as computation. The settings of one variant implement it.
pub(crate) trait Simulation: Sized + Send + Sync + 'static {
    const ID: StudyId;
    /// This much work is done if the config sets no limit.
    const DEFAULT_WORK: u64 = 10_000_000;
    /// These are the versions of the stored forms of the analysis and the tally.
    const ANALYSIS_LAYOUT: u8 = FIRST_LAYOUT;
    const SUMS_LAYOUT: u8 = FIRST_LAYOUT;
    /// Gives the headline from a tally's headline sums. With it, variants have paired differences.
    const HEADLINE_OF_SUMS: Option<FigureOfSums<Self>> = None;
    /// A warning calls the follow-up this.
    const FOLLOW_UP: &str = "details";
    /// A message calls the method of [`Self::by_older_method`] this.
    const OLDER_METHOD: &str = "an older method";

    /// An analysis holds the exact results.
    type Analysis: Serialize + DeserializeOwned + Send + Sync;
    /// A player holds whatever is worth computing once, before blocks are played.
    type Player: Send + Sync;
    type Tally: Tally;
    /// A follow-up is worked out once the blocks are in, as trips are from the best bets.
    type FollowUp: Serialize + DeserializeOwned + Send + Sync;
    /// One variant leaves work here for the next on its thread. It must never change a result.
    type Cache: Default + Send;

    /// Adds the settings that [`Self::analyse`] reads. Variants with equal keys share one analysis,
    /// and those whose keys start alike are analysed in a row, so that the cache can serve them.
    fn analysis_key(&self, key: &mut KeyBuilder);

    /// Adds the settings that change a block's tally. Variants with equal keys share their blocks.
    fn work_key(&self, key: &mut KeyBuilder);

    /// Returns the variant as an earlier release simulated it, if the default method has changed
    /// since. The analysis must be the same.
    fn by_older_method(&self) -> Option<Self> {
        None
    }

    /// Digests the play that comes from the analysis, and not straight from the settings.
    /// Blocks are stored under it, so that those of a corrected strategy stay apart from older ones.
    fn derived_strategy(&self, _analysis: &Self::Analysis) -> Option<Key> {
        None
    }

    /// Names a correction to the way in which the first release played this variant, if one applies.
    /// Blocks are stored under it too, so the wrong ones are played again.
    fn correction(&self, _analysis: &Self::Analysis) -> Option<&'static str> {
        None
    }

    fn analyse(&self, cache: &mut Self::Cache, task: &Task) -> Result<Self::Analysis, Cancelled>;

    fn prepare(&self, analysis: &Self::Analysis, cache: &mut Self::Cache) -> Self::Player;

    /// Plays one block, with no randomness but the block's. It must do some work. Only a block
    /// that can last a good part of a second need heed `cancel`.
    fn play_block(
        player: &Self::Player,
        block: &Block,
        cancel: Cancel,
    ) -> Result<Self::Tally, Cancelled>;

    /// Estimates the figure that targets, differences and convergence are about by default.
    fn headline(
        &self,
        analysis: &Self::Analysis,
        tally: &Self::Tally,
        batches: &Batches,
    ) -> Option<Estimate>;

    /// Gives the summary's other estimates, any of which a config may choose as its headline.
    fn other_estimates(
        &self,
        _: &Self::Analysis,
        _: &Self::Tally,
        _: &Batches,
    ) -> Vec<NamedEstimate> {
        Vec::new()
    }

    /// Gives one of the other estimates from a tally's headline sums, if they hold it.
    fn other_of_sums(_variant: &Evaluation<Self>, _name: &str, _sums: &[i64]) -> Option<f64> {
        None
    }

    /// Gives the [step](Estimate::step) of another estimate for one of a `pair` of variants that are
    /// compared, if it is not the usual one.
    fn step(_of: &Evaluation<Self>, _pair: [&Evaluation<Self>; 2], _name: &str) -> Option<f64> {
        None
    }

    fn estimate(
        &self,
        name: EstimateName,
        analysis: &Self::Analysis,
        tally: &Self::Tally,
        batches: &Batches,
    ) -> Option<Estimate> {
        let Some(name) = name else { return self.headline(analysis, tally, batches) };
        self.other_estimates(analysis, tally, batches).into_iter().find(|it| it.0 == name)?.1
    }

    /// Says whether the headline is sure to come from the same play as the `other` variant's, even
    /// if their work keys differ.
    fn plays_like(&self, _other: &Self) -> bool {
        false
    }

    fn has_follow_up(&self) -> bool {
        false
    }

    /// Guesses the cost of a follow-up that waits for the blocks, in their unit of work, so that time
    /// can be left for it. With `None`, it needs no blocks and goes before them.
    fn follow_up_work(&self) -> Option<u64> {
        None
    }

    /// Returns all that the follow-up depends on but the analysis, with a version of its method.
    fn follow_up_key(_variant: &Evaluation<Self>) -> impl Serialize {}

    /// Works out the follow-up, unless there is nothing to work it out from.
    fn follow_up(
        _: &Evaluation<Self>,
        _: &mut Self::Cache,
        _: &Task,
    ) -> Result<Option<Self::FollowUp>, Cancelled> {
        Ok(None)
    }

    /// Reads an analysis that was stored in an older [`Self::ANALYSIS_LAYOUT`].
    fn upgrade_analysis(_layout: u8, _bytes: &[u8]) -> Option<Self::Analysis> {
        None
    }

    /// Reads sums that were stored in an older [`Self::SUMS_LAYOUT`].
    fn upgrade_sums(_layout: u8, _bytes: &[u8]) -> Option<SumsOf<Self>> {
        None
    }

    /// Says whether the variant is played in vector code, on a back end that has it.
    fn is_vectorized(&self) -> bool {
        false
    }

    fn as_sequential(&self) -> Option<&dyn Sequential<Self>> {
        None
    }

    fn as_shader(&self) -> Option<&dyn Shader<Self>> {
        None
    }
}

/// A study in which each block goes on from the one before, as learning does.
///
/// Its tally is the whole state that the blocks so far have led to, and merging keeps the later
/// of two. So a run of blocks in the ledger is a saved state, from which any process can go on.
/// There are no independent units to take an error from, so the headline is worked out exactly.
pub(crate) trait Sequential<S: Simulation> {
    /// Takes a state through the next blocks. How they are split among calls must not matter.
    fn play_on(
        &self,
        player: &S::Player,
        state: &mut S::Tally,
        blocks: &mut dyn Iterator<Item = Block>,
        cache: &mut S::Cache,
    );
}

/// A study that can be played on a GPU.
pub(crate) trait Shader<S: Simulation> {
    fn kernel(&self, player: &S::Player) -> Kernel<S::Tally>;

    /// Names the setting that keeps this variant on the CPU, if one does.
    fn unsupported_setting(&self) -> Option<&'static str> {
        None
    }
}
