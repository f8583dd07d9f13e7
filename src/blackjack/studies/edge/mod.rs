//! The `edge` study finds what a flat bettor wins or loses under each set of rules.

mod estimates;
mod estimator;
mod money;
mod outcomes;
mod report;
mod sheet;
mod solution;
mod standard_figures;
mod swap_points;
mod tables;

use serde::{Deserialize, Serialize};

use super::differences::Differences;
use super::keys;
use super::settings::TableSettings;
use super::side_bets::SideBets;
use super::stakes::Stakes;
use super::trips::{TripBets, TripResults, TripViews, Trips};
use crate::blackjack::exact::{Analysis, Distribution, OddsCache, StrategyChoice};
use crate::blackjack::kernel::{RoundTally, Simulator};
use crate::blackjack::side_bets::{SideBetCache, SideBetOdds};
use crate::blackjack::strategy::{Count, Game};
use crate::config::{Diagnostic, Reader, Settings};
use crate::engine::{
    Block, Cancel, Cancelled, Evaluation, FigureOfSums, Kernel, Key, KeyBuilder, NamedEstimate,
    Shader, Simulation, StudyId, Tally, Task, from_bytes,
};
use crate::stats::{Batches, Estimate};
use estimates::FigureReader;
use estimator::Estimator;

pub use solution::BlackjackSolution;

const HANDS: &str = "output.hands";

#[derive(Clone)]
pub(crate) struct Edge {
    table: TableSettings,
    estimator: Estimator,
    write_hands: bool,
    /// This is set if the exact distribution is wanted, and the game has one.
    solves_distribution: bool,
    side_bets: SideBets,
    stakes: Stakes,
    trips: Option<Trips>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct EdgeFollowUp {
    /// This is what a chart that the config gives costs against the best one.
    differences: Option<Differences>,
    trips: Option<TripResults>,
}

/// This is stored with all that it holds, so a change to any of that needs a new layout.
#[derive(Serialize, Deserialize)]
pub(crate) struct EdgeAnalysis {
    basic: Analysis,
    distribution: Option<Distribution>,
    side_bets: Vec<SideBetOdds>,
}

#[derive(Default)]
pub(crate) struct EdgeCache {
    odds: OddsCache,
    side_bets: SideBetCache,
}

impl Settings for Edge {
    fn read(reader: &mut Reader) -> Self {
        let mut table = TableSettings::read(reader);
        table.ignore_face_down(reader, "in `edge`, where nobody counts cards");
        let estimator = Estimator::read(reader, &table);
        let write_hands = reader.switch(HANDS, false);
        if write_hands && table.rules.dealer_exposed {
            let diagnostic = Diagnostic::new(format!(
                "`{HANDS}` lists hands by up card, but here both of the dealer's cards show"
            ));
            reader
                .reject_with(&[HANDS], diagnostic.help("strategy_ev.csv has the EVs by his total"));
        }
        let side_bets = SideBets::read(reader, &table);
        let solves_distribution = reader.switch("output.exact_distribution", true)
            && table.problem().has_exact_distribution()
            && table.dealing.seats.own == 1;
        let (stakes, trips) = money::read(reader, &table);
        Self { table, estimator, write_hands, solves_distribution, side_bets, stakes, trips }
    }
}

impl Edge {
    fn simulator(&self, analysis: &EdgeAnalysis, cache: &mut EdgeCache) -> Simulator {
        let game = self.table.problem().game(&analysis.basic, &mut cache.odds);
        let game = Game { dealer_finishes: self.side_bets.make_dealer_finish(), ..game };
        Simulator::new(game, self.table.dealing, None)
    }

    fn spots(&self) -> f64 {
        self.table.dealing.seats.own.into()
    }

    /// Returns the EV of a round, over all the player's spots.
    fn exact_ev(&self, analysis: &EdgeAnalysis) -> Option<f64> {
        Some(self.spots() * self.table.exact_ev(&analysis.basic)?)
    }

    fn has_given_chart(&self) -> bool {
        matches!(self.table.strategy_choice, StrategyChoice::Chart(_))
    }

    fn trip_bets(&self) -> TripBets {
        let Stakes { bankroll, spread, .. } = self.stakes;
        TripBets {
            by_count: vec![1.0; 1 << Count::BITS],
            bankroll,
            maximum: spread,
            move_rounds: 0,
        }
    }

    fn differences<'a>(variant: &'a Evaluation<Self>) -> Option<&'a Differences> {
        variant.follow_up.as_ref()?.differences.as_ref()
    }

    fn trip_views<'a>(variant: &'a Evaluation<Self>) -> Option<TripViews<'a>> {
        let results = variant.follow_up.as_ref()?.trips.as_ref();
        TripViews::new(variant.settings.trips, results, &variant.settings.stakes)
    }
}

impl Simulation for Edge {
    const ID: StudyId = StudyId { game: "blackjack", name: "edge", version: 1 };
    const ANALYSIS_LAYOUT: u8 = 2;
    const HEADLINE_OF_SUMS: Option<FigureOfSums<Self>> = Some(|variant, sums| {
        let Self { table, estimator, .. } = variant.settings;
        estimator.ev_of_sums(table, &variant.analysis.basic, sums)
    });
    const OLDER_METHOD: &str = "the `luck` estimator";
    const FOLLOW_UP: &str = "chart differences or trips";

    type Analysis = EdgeAnalysis;
    type Player = Simulator;
    type Tally = RoundTally;
    type FollowUp = EdgeFollowUp;
    type Cache = EdgeCache;

    fn analysis_key(&self, key: &mut KeyBuilder) {
        let Self {
            table,
            estimator: _,
            write_hands,
            solves_distribution,
            side_bets,
            stakes: _,
            trips: _,
        } = self;
        keys::add_problem(key, &table.problem());
        key.released(write_hands);
        side_bets.add_to_key(key);
        if *solves_distribution {
            key.version("distribution", Distribution::VERSION, 0);
        }
        keys::add_solver(key);
    }

    fn work_key(&self, key: &mut KeyBuilder) {
        let Self {
            table,
            estimator,
            write_hands: _,
            solves_distribution: _,
            side_bets,
            stakes: _,
            trips: _,
        } = self;
        table.add_to_work_key(key);
        estimator.add_to_work_key(key, table);
        side_bets.add_to_key(key);
    }

    fn by_older_method(&self) -> Option<Self> {
        Some(Self { estimator: self.estimator.older()?, ..self.clone() })
    }

    fn derived_strategy(&self, analysis: &EdgeAnalysis) -> Option<Key> {
        keys::derived_strategy(&self.table.strategy_choice, &analysis.basic)
    }

    fn analyse(&self, cache: &mut EdgeCache, task: &Task) -> Result<EdgeAnalysis, Cancelled> {
        let (problem, odds) = (self.table.problem(), &mut cache.odds);
        let basic = problem.analyse(self.write_hands, odds);
        let distribution = self
            .solves_distribution
            .then(|| problem.distribution(&basic, odds, task.cancel))
            .transpose()?;
        let side_bets = self.side_bets.analyse(&self.table, &mut cache.side_bets, task.cancel)?;
        Ok(EdgeAnalysis { basic, distribution, side_bets })
    }

    fn upgrade_analysis(layout: u8, bytes: &[u8]) -> Option<EdgeAnalysis> {
        let basic = from_bytes(bytes).filter(|_| layout == 1)?;
        Some(EdgeAnalysis { basic, distribution: None, side_bets: Vec::new() })
    }

    fn prepare(&self, analysis: &EdgeAnalysis, cache: &mut EdgeCache) -> Simulator {
        let Self { table, estimator, side_bets, .. } = self;
        let simulator = estimator.equip(self.simulator(analysis, cache), table);
        simulator.with_side_bets(side_bets.class_tables(table, &mut cache.side_bets))
    }

    fn play_block(
        simulator: &Simulator,
        block: &Block,
        _: Cancel,
    ) -> Result<RoundTally, Cancelled> {
        Ok(simulator.count_payoffs(block).tally())
    }

    fn headline(&self, of: &EdgeAnalysis, tally: &RoundTally, _: &Batches) -> Option<Estimate> {
        self.estimator.ev(&self.table, &of.basic, tally)
    }

    fn other_estimates(
        &self,
        analysis: &EdgeAnalysis,
        tally: &RoundTally,
        batches: &Batches,
    ) -> Vec<NamedEstimate> {
        FigureReader { edge: self, analysis }.estimates(tally, batches)
    }

    fn other_of_sums(variant: &Evaluation<Self>, name: &str, sums: &[i64]) -> Option<f64> {
        // Batches of the first release have only what the EV needs.
        let is_whole = variant.batches.totals() == variant.tally.headline_sums();
        let sums = if is_whole { sums } else { RoundTally::of_ev(sums) };
        FigureReader::of(variant).of_sums(name, sums)
    }

    fn has_follow_up(&self) -> bool {
        self.has_given_chart() || self.trips.is_some()
    }

    fn follow_up_key(variant: &Evaluation<Self>) -> impl Serialize {
        let Evaluation { settings, blocks_key, .. } = variant;
        let of_trips = |trips| {
            (
                TripResults::VERSION,
                *blocks_key,
                settings.table.blackjack_pays,
                settings.trip_bets(),
                trips,
            )
        };
        (Differences::VERSION, settings.trips.map(of_trips))
    }

    fn follow_up(
        of: &Evaluation<Self>,
        cache: &mut EdgeCache,
        task: &Task,
    ) -> Result<Option<EdgeFollowUp>, Cancelled> {
        let Evaluation { settings: edge @ Self { table, .. }, analysis, seed, .. } = of;
        let differences = edge.has_given_chart().then(|| {
            Differences::of_given_chart(
                &analysis.basic.chart,
                table.problem(),
                &mut cache.odds,
                task.cancel,
            )
        });
        let trips = edge.trips.map(|trips| {
            trips.play(
                (&edge.simulator(analysis, cache), table.prices()),
                &edge.trip_bets(),
                *seed,
                task,
            )
        });
        Ok(Some(EdgeFollowUp { differences: differences.transpose()?, trips: trips.transpose()? }))
    }

    fn is_vectorized(&self) -> bool {
        true
    }

    fn as_shader(&self) -> Option<&dyn Shader<Self>> {
        Some(self)
    }
}

impl Shader<Self> for Edge {
    fn kernel(&self, simulator: &Simulator) -> Kernel<RoundTally> {
        RoundTally::kernel(simulator)
    }

    fn unsupported_setting(&self) -> Option<&'static str> {
        self.table.setting_without_shader().or(self.side_bets.setting_without_shader())
    }
}
