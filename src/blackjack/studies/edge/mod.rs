//! The `edge` study finds what a flat bettor wins or loses under each set of rules.

mod estimates;
mod estimator;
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
use crate::blackjack::exact::{Analysis, Distribution, OddsCache, StrategyChoice};
use crate::blackjack::kernel::{RoundTally, Simulator};
use crate::blackjack::side_bets::{SideBetCache, SideBetOdds};
use crate::blackjack::strategy::Game;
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
        let table = TableSettings::read(reader);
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
            && table.problem().has_exact_distribution();
        Self { table, estimator, write_hands, solves_distribution, side_bets }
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
    const FOLLOW_UP: &str = "chart differences";

    type Analysis = EdgeAnalysis;
    type Player = Simulator;
    type Tally = RoundTally;
    /// The follow-up finds what a chart that the config gives costs against the best one.
    type FollowUp = Differences;
    type Cache = EdgeCache;

    fn analysis_key(&self, key: &mut KeyBuilder) {
        let Self { table, estimator: _, write_hands, solves_distribution, side_bets } = self;
        keys::add_problem(key, &table.problem());
        key.released(write_hands);
        side_bets.add_to_key(key);
        if *solves_distribution {
            key.version("distribution", Distribution::VERSION, 0);
        }
        keys::add_solver(key);
    }

    fn work_key(&self, key: &mut KeyBuilder) {
        let Self { table, estimator, write_hands: _, solves_distribution: _, side_bets } = self;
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
        let game = table.problem().game(&analysis.basic, &mut cache.odds);
        let game = Game { dealer_finishes: side_bets.make_dealer_finish(), ..game };
        let simulator = estimator.equip(Simulator::new(game, table.dealing, None), table);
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
        matches!(self.table.strategy_choice, StrategyChoice::Chart(_))
    }

    fn follow_up_key(_: &Evaluation<Self>) -> impl Serialize {
        Differences::VERSION
    }

    fn follow_up(
        of: &Evaluation<Self>,
        cache: &mut EdgeCache,
        task: &Task,
    ) -> Result<Option<Differences>, Cancelled> {
        let (chart, problem) = (&of.analysis.basic.chart, of.settings.table.problem());
        Differences::of_given_chart(chart, problem, &mut cache.odds, task.cancel).map(Some)
    }

    fn is_vectorized(&self) -> bool {
        Simulator::is_vectorized(&self.table.dealing)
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
