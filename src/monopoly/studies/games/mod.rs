//! The `games` study plays whole games between bots.

mod course;
mod course_sums;
mod course_tables;
mod estimates;
mod game_list;
mod game_table;
mod replay;
mod report;
mod settings;
mod tables;
mod tally;

use serde::{Deserialize, Serialize};

use super::keys;
use crate::engine::{
    Block, Cancel, Cancelled, Evaluation, FigureOfSums, KeyBuilder, NamedEstimate, Simulation,
    StudyId, Task, frozen,
};
use crate::stats::{Batches, Estimate};
use game_list::GameList;
use replay::Replay;
use settings::HeadStart;
use tally::{GamesTally, Ratio};

pub(super) use game_table::GameTable;
pub(crate) use settings::Games;
pub(super) use settings::POSITION;
pub(super) use tally::merge_each;

frozen! { in_keys: enum HeadStart { None, Free, Paid } }

/// These files need some games to be played again.
#[derive(Serialize, Deserialize)]
pub(crate) struct Records {
    replay: Option<Replay>,
    list: Option<GameList>,
}

impl Records {
    /// Raise it when either is worded or stored differently, so that stored ones are not used.
    const VERSION: u32 = 2;
}

impl Simulation for Games {
    const ID: StudyId = StudyId { game: "monopoly", name: "games", version: 1 };
    const DEFAULT_WORK: u64 = 10_000;
    const HEADLINE_OF_SUMS: Option<FigureOfSums<Self>> =
        Some(|_, sums| Ratio::Finished.of_sums(sums));
    const FOLLOW_UP: &str = "replay and list of games";

    /// This holds one player's landings on each deed in one turn. It is empty if no bot needs them.
    type Analysis = Vec<f64>;
    type Player = GameTable;
    type Tally = GamesTally;
    type FollowUp = Records;
    type Cache = ();

    fn analysis_key(&self, key: &mut KeyBuilder) {
        self.common.add_chain_to(key);
        key.released(self.needs_odds);
    }

    fn work_key(&self, key: &mut KeyBuilder) {
        let Self {
            common,
            position,
            rotate_seats,
            head_start,
            expert,
            needs_odds: _,
            replay: _,
            follows_all,
            lists_games: _,
        } = self;
        common.add_chain_to(key);
        common.add_amounts_to(key);
        keys::add_rules(key, &common.rules, common.board());
        let habits = common
            .players
            .iter()
            .enumerate()
            .filter_map(|(at, it)| Some((at, it.habits.as_ref()?)));
        key.named("habits", habits.collect(), Vec::new());
        key.named("follow_all", *follows_all, false);
        let players: Vec<_> =
            common.players.iter().map(|it| (it.base.name, it.base.version)).collect();
        key.released((common.max_rounds, common.threshold, players, position.is_some()));
        position.iter().for_each(|position| keys::add_position(key, position));
        key.released((rotate_seats, head_start, expert.is_some()));
        expert.iter().for_each(|parts| keys::add_expert(key, parts));
    }

    fn analyse(&self, (): &mut (), _: &Task) -> Result<Vec<f64>, Cancelled> {
        if !self.needs_odds {
            return Ok(Vec::new());
        }
        let chain = self.common.chain();
        let flows = chain.flows(&chain.long_run(self.common.start));
        Ok(flows.landings.iter().map(|landings| landings.count * flows.throws_per_turn()).collect())
    }

    fn prepare(&self, landings: &Vec<f64>, (): &mut ()) -> GameTable {
        GameTable::new(self, landings)
    }

    fn play_block(
        table: &GameTable,
        block: &Block,
        cancel: Cancel,
    ) -> Result<GamesTally, Cancelled> {
        GamesTally::of_block(table, block, cancel)
    }

    fn headline(&self, _: &Self::Analysis, tally: &GamesTally, _: &Batches) -> Option<Estimate> {
        tally.share(Ratio::Finished)
    }

    fn other_estimates(&self, _: &Vec<f64>, tally: &GamesTally, _: &Batches) -> Vec<NamedEstimate> {
        tally.other_estimates(self)
    }

    fn other_of_sums(variant: &Evaluation<Self>, name: &str, sums: &[i64]) -> Option<f64> {
        variant.settings.estimate_of_sums(name, sums)
    }

    fn step(of: &Evaluation<Self>, pair: [&Evaluation<Self>; 2], name: &str) -> Option<f64> {
        let (tally, limits) = (&of.tally, pair.map(|each| each.settings.common.max_rounds));
        let mean = tally.mean_rounds().filter(|_| name == estimates::MEAN.name)?;
        // Under two limits on the rounds, the games that count on only one side are the longest.
        let limits_differ = limits[0] != limits[1];
        Some(if limits_differ {
            tally.largest_step(mean.value)
        } else {
            mean.step(tally.finished())
        })
    }

    /// Head starts are played beside the usual games, and only some bots read the chain's settings.
    fn plays_like(&self, other: &Self) -> bool {
        let mut own = Self { head_start: other.head_start, ..self.clone() };
        if !own.needs_odds {
            own.common.threshold = other.common.threshold;
        }
        if !own.needs_odds && own.expert.is_none() {
            own.common.start = other.common.start;
            own.common.jail_policy = other.common.jail_policy;
        }
        let (mut key, mut other_key) = Default::default();
        own.work_key(&mut key);
        other.work_key(&mut other_key);
        key == other_key
    }

    fn has_follow_up(&self) -> bool {
        self.replay.is_some() || self.lists_games
    }

    fn follow_up_work(&self) -> Option<u64> {
        self.lists_games.then_some(GameList::MAX_GAMES)
    }

    fn follow_up_key(variant: &Evaluation<Self>) -> impl Serialize {
        let Evaluation { settings, blocks_key, .. } = variant;
        let labels: Vec<_> = settings.players().iter().map(|it| (&it.name, it.bot)).collect();
        (Records::VERSION, *blocks_key, settings.replay, labels, GameList::length(variant))
    }

    fn follow_up(
        variant: &Evaluation<Self>,
        (): &mut (),
        task: &Task,
    ) -> Result<Option<Records>, Cancelled> {
        let table = GameTable::new(variant.settings, &variant.analysis);
        let play = |number| Replay::play(&table, variant.seed, number, task.cancel);
        let list = |games| GameList::play(&table, variant.seed, games, task);
        Ok(Some(Records {
            replay: variant.settings.replay.map(play).transpose()?,
            list: GameList::length(variant).map(list).transpose()?,
        }))
    }
}
