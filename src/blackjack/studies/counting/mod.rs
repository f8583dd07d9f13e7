//! The `counting` study finds how a card counter should bet and play, and what he wins and risks.
//!
//! One simulation tallies the results of a unit bet at each count. Ramps, SCORE and risk are
//! derived from the tallies, so all variants that differ only in their bets share it.

mod betting;
mod estimates;
mod generate;
mod index_file;
mod losing_plays;
mod published;
mod ramp;
mod removal;
mod report;
mod returns;
mod settings;
mod side_bets;
mod summary;
mod tables;
mod tally;
mod trips;

use serde::{Deserialize, Serialize};

use super::keys;
use crate::blackjack::exact::{Analysis, OddsCache};
use crate::blackjack::kernel::{Round, Simulator, SumWeights};
use crate::blackjack::rules::{RankCounts, Rules};
use crate::blackjack::side_bets::{SideBetCache, SideBetOdds};
use crate::blackjack::strategy::{Count, Counter, Game, IndexPlay, Indices};
use crate::engine::{
    Block, Cancel, Cancelled, Evaluation, FigureOfSums, Kernel, Key, KeyBuilder, NamedEstimate,
    Shader, Simulation, StudyId, Tally, Task, from_bytes,
};
use crate::stats::{Batches, Estimate};
use generate::{RatedPlay, rated_plays};
use removal::RemovalEvs;
use returns::{Folds, Returns, Totals};
use settings::IndexSettings;
use side_bets::CountedSideBets;
use tally::{CountTally, RoundsByCount, results_by_count};
use trips::{TripResults, Trips};

pub(crate) use settings::Counting;

/// This is stored with all that it holds, so a change to any of that needs a new layout.
#[derive(Serialize, Deserialize)]
pub(crate) struct CountingAnalysis {
    /// The basic strategy is analysed off the top of the shoe.
    basic: Analysis,
    removal: RemovalEvs,
    plays: Vec<RatedPlay>,
    side_bets: Vec<SideBetOdds>,
}

impl CountingAnalysis {
    fn index_plays(&self) -> Vec<IndexPlay> {
        self.plays.iter().map(|rated| rated.play).collect()
    }
}

#[derive(Default)]
pub(crate) struct CountingCache {
    odds: OddsCache,
    side_bets: SideBetCache,
    /// The last effects of removal took eleven solves, and the next variant may differ only in its
    /// system or its table.
    removal: Option<((RankCounts, Rules), RemovalEvs)>,
}

impl Counting {
    fn counter(&self) -> Counter {
        Counter::new(&self.system, &self.table.dealing.composition)
    }

    fn simulator(&self, analysis: &CountingAnalysis, cache: &mut CountingCache) -> Simulator {
        let indices = Indices::new(&analysis.index_plays());
        let dealer_finishes = self.side_bets.make_dealer_finish();
        let game = Game {
            indices,
            dealer_finishes,
            ..self.table.problem().game(&analysis.basic, &mut cache.odds)
        };
        Simulator::new(game, self.table.dealing, Some(self.counter()))
    }

    fn returns(&self, tally: &CountTally, batches: &Batches, weights: SumWeights) -> Returns {
        let folds = Folds::new(tally, batches);
        Returns::new(&self.betting, &folds, self.table.weights(), weights)
    }

    /// Returns the bet at any count, or `None` if nothing was simulated.
    fn bet_by_count(&self, tally: &CountTally) -> Option<impl Fn(Count) -> f64 + Sync + use<>> {
        // Counts that the simulation never saw get their bets too.
        let mut sums = tally.of_main_bet();
        sums.resize(CountTally::FULL_LENGTH, 0);
        let bets = self.betting.bets(&results_by_count(&sums, self.table.weights()));
        (tally.work() > 0)
            .then_some(move |count: Count| bets[usize::from(count.abs_diff(Count::MIN))])
    }
}

impl Simulation for Counting {
    const ID: StudyId = StudyId { game: "blackjack", name: "counting", version: 1 };
    const ANALYSIS_LAYOUT: u8 = 2;
    const HEADLINE_OF_SUMS: Option<FigureOfSums<Self>> = Some(|variant, sums| {
        let Self { betting, table, .. } = variant.settings;
        let sums = &variant.tally.layout().of_main_bet(sums);
        Totals::of_sums(betting, sums, table.weights(), table.weights()).unsigned_score()
    });
    const FOLLOW_UP: &str = "trips";

    type Analysis = CountingAnalysis;
    type Player = Simulator;
    type Tally = CountTally;
    type FollowUp = TripResults;
    type Cache = CountingCache;

    fn analysis_key(&self, key: &mut KeyBuilder) {
        let Self { table, system, indices, reduces_variance: _, betting: _, trips: _, side_bets } =
            self;
        keys::add_problem(key, &table.problem());
        key.released(indices.is_some());
        if let Some(IndexSettings { given, rounds }) = indices {
            keys::add_dealing(key, &table.dealing);
            keys::add_system(key, system);
            key.released((given, rounds));
        }
        side_bets.add_to_key(key);
        keys::add_solver(key);
    }

    fn work_key(&self, key: &mut KeyBuilder) {
        let Self { table, system, indices, reduces_variance, betting: _, trips: _, side_bets } =
            self;
        table.add_to_work_key(key);
        keys::add_system(key, system);
        // The size of the survey changes the play only if it finds the indices.
        key.released(indices.as_ref().map(|indices| indices.given.as_ref().ok_or(indices.rounds)));
        key.released(reduces_variance.then_some(table.blackjack_pays));
        side_bets.add_to_key(key);
    }

    fn derived_strategy(&self, analysis: &CountingAnalysis) -> Option<Key> {
        let basic = keys::derived_strategy(&self.table.strategy_choice, &analysis.basic);
        Some(Key::of(&(basic, analysis.index_plays())))
    }

    /// The first release let the other seats draw before an early surrender was decided.
    fn correction(&self, analysis: &CountingAnalysis) -> Option<&'static str> {
        let goes_by_count = |rated: &RatedPlay| rated.play.play.question().is_about_surrender();
        let is_affected = self.table.rules.surrenders_early()
            && self.table.dealing.other_players > 0
            && analysis.plays.iter().any(goes_by_count);
        is_affected.then_some("early surrender on first cards")
    }

    fn analyse(
        &self,
        cache: &mut CountingCache,
        task: &Task,
    ) -> Result<CountingAnalysis, Cancelled> {
        let CountingCache { odds, removal, side_bets } = cache;
        let (table, cards) = (&self.table, self.table.dealing.composition.counts());
        let basic = table.problem().analyse(false, odds);
        let known = removal.filter(|(last, _)| *last == (cards, table.rules));
        let solve = || RemovalEvs::solve(cards, table.rules, odds, task.cancel);
        let evs = known.map_or_else(solve, |(_, evs)| Ok(evs))?;
        *removal = Some(((cards, table.rules), evs));
        let game = table.problem().with_chart(basic.chart.clone()).game(&basic, odds);
        let rate = |indices| rated_plays(&game, table.dealing, &self.counter(), indices, task);
        let indices = self.indices.as_ref().map(|it| it.with_own_plays(&basic.chart, &table.rules));
        let plays = indices.as_ref().map(rate).transpose()?.unwrap_or_default();
        let side_bets = self.side_bets.analyse(table, side_bets, task.cancel)?;
        Ok(CountingAnalysis { basic, removal: evs, plays, side_bets })
    }

    fn upgrade_analysis(layout: u8, bytes: &[u8]) -> Option<CountingAnalysis> {
        let (basic, removal, plays) = from_bytes(bytes).filter(|_| layout == 1)?;
        Some(CountingAnalysis { basic, removal, plays, side_bets: Vec::new() })
    }

    fn prepare(&self, analysis: &CountingAnalysis, cache: &mut CountingCache) -> Simulator {
        let (simulator, pays) = (self.simulator(analysis, cache), self.table.blackjack_pays);
        let simulator = simulator
            .with_side_bets(self.side_bets.class_tables(&self.table, &mut cache.side_bets));
        if self.reduces_variance { simulator.with_luck(pays) } else { simulator }
    }

    fn play_block(
        simulator: &Simulator,
        block: &Block,
        _: Cancel,
    ) -> Result<CountTally, Cancelled> {
        let mut sums = RoundsByCount::new();
        let side_bets = simulator.record_block(
            block,
            #[inline(always)]
            |_, round| sums.add(round),
        );
        Ok(sums.tally(side_bets))
    }

    fn headline(
        &self,
        _: &Self::Analysis,
        tally: &CountTally,
        batches: &Batches,
    ) -> Option<Estimate> {
        self.returns(tally, batches, self.table.weights()).score()
    }

    fn other_estimates(
        &self,
        analysis: &CountingAnalysis,
        tally: &CountTally,
        batches: &Batches,
    ) -> Vec<NamedEstimate> {
        let mut all = estimates::of_returns(self, &|weights| self.returns(tally, batches, weights));
        all.extend(CountedSideBets::new(self, analysis, tally).estimates(batches));
        all
    }

    fn other_of_sums(variant: &Evaluation<Self>, name: &str, sums: &[i64]) -> Option<f64> {
        let of_main_bet =
            estimates::of_sums(variant.settings, name, &variant.tally.layout().of_main_bet(sums));
        of_main_bet.or_else(|| CountedSideBets::of(variant).of_sums(name, sums))
    }

    fn has_follow_up(&self) -> bool {
        self.trips.is_some()
    }

    fn follow_up_work(&self) -> Option<u64> {
        self.trips.map(Trips::rounds_in_all)
    }

    fn follow_up_key(variant: &Evaluation<Self>) -> impl Serialize {
        let Self { table, betting, trips, .. } = variant.settings;
        let bet = variant.settings.bet_by_count(&variant.tally);
        let bets = bet.map(|bet| (Count::MIN..=Count::MAX).map(bet).collect::<Vec<_>>());
        let (pays, bankroll) = (table.blackjack_pays, betting.bankroll);
        (TripResults::VERSION, variant.blocks_key, pays, bets, bankroll, *trips)
    }

    fn follow_up(
        of: &Evaluation<Self>,
        cache: &mut CountingCache,
        task: &Task,
    ) -> Result<Option<TripResults>, Cancelled> {
        let Evaluation { settings, analysis, tally, seed, .. } = of;
        let (Some(trips), Some(bet)) = (settings.trips, settings.bet_by_count(tally)) else {
            return Ok(None);
        };
        let (prices, bankroll) = (settings.table.prices(), settings.betting.bankroll);
        let winnings = |round: Round| bet(round.count) * round.payoff.payoff().bets(prices);
        trips.play(&settings.simulator(analysis, cache), *seed, bankroll, winnings, task).map(Some)
    }

    fn is_vectorized(&self) -> bool {
        Simulator::is_vectorized(&self.table.dealing)
    }

    fn as_shader(&self) -> Option<&dyn Shader<Self>> {
        Some(self)
    }
}

impl Shader<Self> for Counting {
    fn kernel(&self, simulator: &Simulator) -> Kernel<CountTally> {
        CountTally::kernel(simulator)
    }

    fn unsupported_setting(&self) -> Option<&'static str> {
        self.table.setting_without_shader().or(self.side_bets.setting_without_shader())
    }
}
