//! The `counting` study finds how a card counter should bet and play, and what he wins and risks.
//!
//! One simulation tallies the results of a unit bet at each count. Ramps, SCORE and risk are
//! derived from the tallies, so all variants that differ only in their bets share it.

mod attendance_settings;
mod bet_sizes;
mod betting;
mod card;
mod correlation;
mod estimates;
mod for_risk;
mod generate;
mod index_file;
mod losing_plays;
mod playing;
mod pools;
mod published;
mod ramp;
mod removal;
mod report;
mod returns;
mod settings;
mod side_bets;
mod summary;
mod system_settings;
mod tables;
mod tally;
mod verdict;

use serde::{Deserialize, Serialize};

use super::keys;
use super::trips::{TripBets, TripResults, TripViews, Trips};
use crate::blackjack::exact::{Analysis, OddsCache};
use crate::blackjack::kernel::Simulator;
use crate::blackjack::rules::{RankCounts, Rules};
use crate::blackjack::side_bets::{SideBetCache, SideBetOdds};
use crate::blackjack::strategy::{Counter, Game, IndexPlay, Indices};
use crate::engine::{
    Block, Cancel, Cancelled, Evaluation, FigureOfSums, Kernel, Key, KeyBuilder, NamedEstimate,
    Shader, Simulation, StudyId, Tally, Task, from_bytes,
};
use crate::stats::{Batches, Estimate};
use generate::{RatedPlay, TrialBets, rated_plays};
use playing::PlayingEffects;
use removal::RemovalEvs;
use returns::{BetsByCount, Sample, Totals};
use settings::IndexSettings;
use side_bets::CountedSideBets;
use tally::{CountTally, RoundsByCount};

pub(crate) use settings::Counting;

/// The bets that index plays depend on come from these blocks, which no simulation or survey plays.
const TRIAL_BLOCKS: std::ops::Range<u64> = 3 << 62..(3 << 62) + 256;

/// This is stored with all that it holds, so a change to any of that needs a new layout.
#[derive(Serialize, Deserialize)]
pub(crate) struct CountingAnalysis {
    /// The basic strategy is analysed off the top of the shoe.
    basic: Analysis,
    removal: RemovalEvs,
    plays: Vec<RatedPlay>,
    side_bets: Vec<SideBetOdds>,
    playing: PlayingEffects,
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
    removal: Option<((RankCounts, Rules), (RemovalEvs, PlayingEffects))>,
}

impl Counting {
    fn counter(&self) -> Counter {
        let counter = Counter::new(&self.system, &self.table.dealing.composition);
        counter.attending(self.betting.attendance.clone())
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

    fn sample<'a>(variant: &'a Evaluation<Self>) -> Sample<'a> {
        Sample::new(&variant.settings.betting, &variant.tally, &variant.batches)
    }

    fn trial_bets(&self, game: Game, task: &Task) -> Result<TrialBets, Cancelled> {
        let simulator = Simulator::new(game, self.table.dealing, Some(self.counter()));
        let (simulator, mut tally) =
            (simulator.with_luck(self.table.blackjack_pays), CountTally::default());
        for block in TRIAL_BLOCKS {
            task.cancel.check()?;
            tally.merge(&Self::play_block(
                &simulator,
                &Block::new(0, block, task.backend),
                task.cancel,
            )?);
        }
        let sums = tally.of_main_bet();
        let kelly_bankroll = Totals::of_sums(&self.betting, &sums).kelly_bankroll();
        Ok(TrialBets { bets: BetsByCount::fitted(&self.betting, sums, 0.0), kelly_bankroll })
    }

    /// Adds all that the plays depend on besides the table, the system and their source.
    fn add_choice_of_plays(&self, key: &mut KeyBuilder) {
        let Some(indices @ IndexSettings { given: _, rounds, is_risk_averse, best }) =
            &self.indices
        else {
            return;
        };
        let choice = || Key::of(&(rounds, is_risk_averse, best, self.betting.key()));
        key.named("choice_of_plays", indices.depend_on_bets().then(choice), None);
    }

    /// Returns `None` if nothing was simulated.
    fn trip_bets(variant: &Evaluation<Self>) -> Option<TripBets> {
        let (BetsByCount(by_count), betting) =
            (Self::sample(variant).bets_by_count()?, &variant.settings.betting);
        let (bankroll, move_rounds) = (betting.stakes.bankroll, betting.move_rounds);
        Some(TripBets { by_count, bankroll, maximum: 0.0, move_rounds })
    }

    fn trip_views<'a>(variant: &'a Evaluation<Self>) -> Option<TripViews<'a>> {
        let Self { trips, betting, .. } = variant.settings;
        TripViews::new(*trips, variant.follow_up.as_ref(), &betting.stakes)
    }
}

impl Simulation for Counting {
    const ID: StudyId = StudyId { game: "blackjack", name: "counting", version: 1 };
    const ANALYSIS_LAYOUT: u8 = 2;
    const HEADLINE_OF_SUMS: Option<FigureOfSums<Self>> = Some(|variant, sums| {
        let sums = &variant.tally.layout.of_main_bet(sums);
        Totals::of_sums(&variant.settings.betting, sums).unsigned_score()
    });
    const FOLLOW_UP: &str = "trips";

    type Analysis = CountingAnalysis;
    type Player = Simulator;
    type Tally = CountTally;
    type FollowUp = TripResults;
    type Cache = CountingCache;

    fn analysis_key(&self, key: &mut KeyBuilder) {
        let Self { table, system, indices, reduces_variance: _, betting, trips: _, side_bets } =
            self;
        keys::add_problem(key, &table.problem());
        key.released(indices.is_some());
        if let Some(IndexSettings { given, rounds, .. }) = indices {
            keys::add_dealing(key, &table.dealing);
            keys::add_system(key, system);
            keys::add_attendance(key, &betting.attendance);
            key.released((given, rounds));
        }
        self.add_choice_of_plays(key);
        key.version("playing effects", PlayingEffects::VERSION, 0);
        side_bets.add_to_key(key);
        keys::add_solver(key);
    }

    fn work_key(&self, key: &mut KeyBuilder) {
        let Self { table, system, indices, reduces_variance, betting, trips: _, side_bets } = self;
        table.add_to_work_key(key);
        keys::add_system(key, system);
        keys::add_attendance(key, &betting.attendance);
        self.add_choice_of_plays(key);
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
            && self.table.dealing.seats.others() > 0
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
        let known = removal.take().filter(|(last, _)| *last == (cards, table.rules));
        let solve = || RemovalEvs::solve(cards, table.rules, odds, task.cancel);
        let effects = known.map_or_else(solve, |(_, effects)| Ok(effects))?;
        let (evs, playing) = removal.insert(((cards, table.rules), effects)).1.clone();
        let game = table.problem().with_chart(basic.chart.clone()).game(&basic, odds);
        let trial = |game| self.trial_bets(game, task);
        let rate =
            |indices| rated_plays((&game, table.dealing, &self.counter()), indices, &trial, task);
        let indices = self.indices.as_ref().map(|it| it.with_own_plays(&basic.chart, &table.rules));
        let plays = indices.as_ref().map(rate).transpose()?.unwrap_or_default();
        let side_bets = self.side_bets.analyse(table, side_bets, task.cancel)?;
        Ok(CountingAnalysis { basic, removal: evs, plays, side_bets, playing })
    }

    fn upgrade_analysis(layout: u8, bytes: &[u8]) -> Option<CountingAnalysis> {
        let (basic, removal, plays) = from_bytes(bytes).filter(|_| layout == 1)?;
        Some(CountingAnalysis {
            basic,
            removal,
            plays,
            side_bets: Vec::new(),
            playing: PlayingEffects::default(),
        })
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
        Ok(sums.tally(simulator.has_other_than_one_spot(), side_bets))
    }

    fn headline(
        &self,
        _: &Self::Analysis,
        tally: &CountTally,
        batches: &Batches,
    ) -> Option<Estimate> {
        Sample::new(&self.betting, tally, batches).returns().score()
    }

    fn other_estimates(
        &self,
        analysis: &CountingAnalysis,
        tally: &CountTally,
        batches: &Batches,
    ) -> Vec<NamedEstimate> {
        let mut all =
            estimates::of_sample(&self.betting, &Sample::new(&self.betting, tally, batches));
        all.extend(CountedSideBets::new(self, analysis, tally, batches).estimates(batches));
        all
    }

    fn other_of_sums(variant: &Evaluation<Self>, name: &str, sums: &[i64]) -> Option<f64> {
        let of_main_bet = estimates::of_sums(
            &variant.settings.betting,
            name,
            &variant.tally.layout.of_main_bet(sums),
        );
        of_main_bet.or_else(|| CountedSideBets::of(variant).of_sums(name, sums))
    }

    fn has_follow_up(&self) -> bool {
        self.trips.is_some()
    }

    fn follow_up_work(&self) -> Option<u64> {
        self.trips.map(Trips::rounds_in_all)
    }

    fn follow_up_key(variant: &Evaluation<Self>) -> impl Serialize {
        let Self { table, trips, .. } = variant.settings;
        (
            TripResults::VERSION,
            variant.blocks_key,
            table.blackjack_pays,
            Self::trip_bets(variant),
            *trips,
        )
    }

    fn follow_up(
        of: &Evaluation<Self>,
        cache: &mut CountingCache,
        task: &Task,
    ) -> Result<Option<TripResults>, Cancelled> {
        let Evaluation { settings, analysis, seed, .. } = of;
        let Some((trips, bets)) = settings.trips.zip(Self::trip_bets(of)) else { return Ok(None) };
        let table = (&settings.simulator(analysis, cache), settings.table.prices());
        trips.play(table, &bets, *seed, task).map(Some)
    }

    fn is_vectorized(&self) -> bool {
        true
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
        (self.table.setting_without_shader().or(self.side_bets.setting_without_shader()))
            .or(system_settings::setting_without_shader(&self.system))
            .or(attendance_settings::setting_without_shader(&self.betting.attendance))
    }
}
