//! The `learn` study finds how fast trial and error reaches the chart that the solver computes.
//!
//! A learner plays real rounds. The solver never helps it, and only scores its chart.

mod learner;
mod policy_gradient;
mod practice;
mod q_learning;
mod report;
mod review;
mod settings;
mod situation;
mod state;
mod tables;
#[cfg(test)]
mod tests;

use serde::Serialize;

use super::differences::Differences;
use super::keys;
use crate::blackjack::exact::{Analysis, OddsCache};
use crate::engine::{
    Block, Cancel, Cancelled, Evaluation, Key, KeyBuilder, Sequential, Simulation, StudyId, Tally,
    Task,
};
use crate::stats::{Batches, Estimate};
use policy_gradient::Rates;
use practice::Practice;
use review::Review;
use settings::Method;
use state::{LearningState, Training};

pub(crate) use settings::Learn;

impl Simulation for Learn {
    const ID: StudyId = StudyId { game: "blackjack", name: "learn", version: 1 };
    const FOLLOW_UP: &str = "learned chart";

    /// The analysis is that of the best chart.
    type Analysis = Analysis;
    type Player = Training;
    type Tally = LearningState;
    /// The follow-up finds what the learned chart's mistakes cost.
    type FollowUp = Differences;
    type Cache = OddsCache;

    fn analysis_key(&self, key: &mut KeyBuilder) {
        keys::add_problem(key, &self.table.problem());
        keys::add_solver(key);
    }

    fn work_key(&self, key: &mut KeyBuilder) {
        let Self { table, method } = self;
        table.add_to_work_key(key);
        match *method {
            Method::QLearning { exploration } => key.released((0_u8, exploration)),
            Method::PolicyGradient(Rates { step_size, entropy_bonus }) => {
                key.released((1_u8, step_size, entropy_bonus));
            }
        }
    }

    /// Only the other players play the best chart.
    fn derived_strategy(&self, best: &Analysis) -> Option<Key> {
        keys::derived_strategy(&self.table.strategy_choice, best)
            .filter(|_| self.table.dealing.seats.others() > 0)
    }

    fn analyse(&self, cache: &mut OddsCache, _: &Task) -> Result<Analysis, Cancelled> {
        Ok(self.table.problem().analyse(false, cache))
    }

    fn prepare(&self, best: &Analysis, cache: &mut OddsCache) -> Training {
        let game = self.table.problem().game(best, cache);
        Training { method: self.method, practice: Practice { game, dealing: self.table.dealing } }
    }

    /// Returns what a beginner makes of one block.
    fn play_block(
        training: &Training,
        block: &Block,
        _: Cancel,
    ) -> Result<LearningState, Cancelled> {
        let mut state = LearningState::default();
        training.play_on(&mut state, &mut [*block].into_iter(), &mut OddsCache::default());
        Ok(state)
    }

    fn headline(&self, _: &Self::Analysis, state: &LearningState, _: &Batches) -> Option<Estimate> {
        Some(Estimate::new(state.0.as_ref()?.analysis.ev(self.table.blackjack_pays), 0.0, 1))
    }

    fn has_follow_up(&self) -> bool {
        true
    }

    /// Pricing a chart takes up to 38 solves.
    fn follow_up_work(&self) -> Option<u64> {
        Some(500_000)
    }

    fn follow_up_key(variant: &Evaluation<Self>) -> impl Serialize {
        (Differences::VERSION, variant.blocks_key, variant.tally.work())
    }

    fn follow_up(
        of: &Evaluation<Self>,
        cache: &mut OddsCache,
        task: &Task,
    ) -> Result<Option<Differences>, Cancelled> {
        Review::new(of, &of.tally).map(|review| review.differences(cache, task.cancel)).transpose()
    }

    fn as_sequential(&self) -> Option<&dyn Sequential<Self>> {
        Some(self)
    }
}

impl Sequential<Self> for Learn {
    fn play_on(
        &self,
        training: &Training,
        state: &mut LearningState,
        blocks: &mut dyn Iterator<Item = Block>,
        cache: &mut OddsCache,
    ) {
        training.play_on(state, blocks, cache);
    }
}
