//! The `counting` study: how a card counter should bet and play, what he wins, and what he risks.
//!
//! One simulation tallies the results of a unit bet at each count. Ramps, SCORE and risk are
//! derived from the tallies, so all variants that differ only in their bets share it.

mod betting;
mod generate;
mod index_file;
mod portrayal;
mod published;
mod ramp;
mod removal;
mod returns;
mod settings;
mod tables;
mod tally;
mod trips;

use serde::{Deserialize, Serialize};

use super::count::{Count, Counter};
use super::exact::{Analysis, SOLVER_VERSION};
use super::game::Game;
use super::indices::Indices;
use super::kernel::Simulator;
use super::strategy::Strategy;
use super::tally::{Stakes, plain_figures};
use crate::engine::{Block, Findings, HeadlineOfSums, Portrayal, Shader, Shown, Study, Tally};
use crate::stats::{Batches, Estimate};
use crate::table::{Figures, Table, estimated_figures};
use generate::{RatedPlay, rated_plays};
use removal::{Removal, correlation, insurance_effects};
use returns::{Folds, Returns, Totals};
use settings::CountingSettings;
use tally::{BlockSums, CountTally, yields};

pub(crate) struct Counting;

#[derive(Serialize, Deserialize)]
pub(crate) struct CountingAnalysis {
    /// Of the basic strategy, off the top.
    basic: Analysis,
    removal: Removal,
    plays: Vec<RatedPlay>,
}

impl CountingSettings {
    fn counter(&self) -> Counter {
        Counter::new(&self.system, &self.table.dealing.pack)
    }

    fn simulator(&self, analysis: &CountingAnalysis) -> Simulator {
        let plays: Vec<_> = analysis.plays.iter().map(|rated| rated.play).collect();
        let strategy = self.table.problem().strategy(&analysis.basic);
        let game = Game { rules: self.table.rules, strategy, indices: Indices::new(&plays) };
        Simulator::new(game, self.table.dealing, Some(self.counter()))
    }

    fn returns(&self, tally: &CountTally, batches: &Batches, stakes: Stakes) -> Returns {
        Returns::new(
            &self.betting,
            &Folds::new(&tally.headline_sums(), batches),
            self.table.stakes(),
            stakes,
        )
    }

    /// The bet at any count. `None` if nothing was simulated.
    fn bet_by_count(&self, tally: &CountTally) -> Option<impl Fn(Count) -> f64 + Sync + use<>> {
        // Counts that the simulation never saw get their bets too.
        let mut sums = tally.headline_sums();
        sums.resize(CountTally::WIDEST, 0);
        let bets = self.betting.bets(&yields(&sums, self.table.stakes()));
        (tally.work() > 0)
            .then_some(move |count: Count| bets[usize::from(count.abs_diff(Count::MIN))])
    }
}

impl Study for Counting {
    const GAME: &str = "blackjack";
    const NAME: &str = "counting";
    const VERSION: u32 = 1;
    const HEADLINE: &str = "score";
    const HEADLINE_OF_SUMS: Option<HeadlineOfSums<Self>> = Some(|settings, sums| {
        Returns::score_of_sums(&settings.betting, sums, settings.table.stakes())
    });
    const PORTRAYAL: Option<Portrayal<Self>> = Some(portrayal::PORTRAYAL);
    const SHADER: Option<Shader<Self>> = Some(Shader {
        kernel: CountTally::kernel,
        except: Some(("`table.other_players`", |settings| !Self::is_vectorized(settings))),
    });
    const SHOWN: &[Shown] = &[
        Shown::number("ev_per_hour", "units an hour", 2),
        Shown::number("score", "SCORE", 1),
        Shown::percent("risk_of_ruin", "risk of ruin %", 1),
        Shown::number("bankroll_for_risk", "bankroll needed", 0),
    ];
    const FILES: &[&str] = &["counts.csv", "indices.csv", "removal.csv", "trips.csv"];

    type Settings = CountingSettings;
    type Analysis = CountingAnalysis;
    type Player = Simulator;
    type Tally = CountTally;

    fn analysis_key(settings: &CountingSettings) -> impl Serialize {
        let CountingSettings { table, system, indices, .. } = settings;
        (
            table.problem(),
            indices.as_ref().map(|indices| (table.dealing, system, indices)),
            SOLVER_VERSION,
        )
    }

    fn work_key(settings: &CountingSettings) -> impl Serialize {
        let CountingSettings { table, system, indices, .. } = settings;
        // The size of the survey changes the play only if it finds the indices.
        let plays = indices.as_ref().map(|indices| indices.given.as_ref().ok_or(indices.rounds));
        (
            table.problem(),
            table.dealing,
            system,
            plays,
            settings.reduces_variance.then_some(table.blackjack_pays),
        )
    }

    fn analyse(settings: &CountingSettings) -> CountingAnalysis {
        let table = &settings.table;
        let basic = table.problem().analyse(false);
        let game = Game::new(table.rules, Strategy::Chart(basic.chart.clone()));
        let rate = |indices| rated_plays(&game, table.dealing, &settings.counter(), indices);
        CountingAnalysis {
            basic,
            removal: Removal::solve(table.dealing.pack.counts(), table.rules),
            plays: settings.indices.as_ref().map(rate).unwrap_or_default(),
        }
    }

    fn prepare(settings: &CountingSettings, analysis: &CountingAnalysis) -> Simulator {
        let simulator = settings.simulator(analysis);
        if settings.reduces_variance {
            simulator.with_luck(settings.table.blackjack_pays)
        } else {
            simulator
        }
    }

    fn play_block(simulator: &Simulator, block: &Block) -> CountTally {
        let mut sums = BlockSums::new();
        simulator.record_block(
            block,
            #[inline(always)]
            |_, round| sums.add(round),
        );
        sums.tally()
    }

    fn headline(
        settings: &CountingSettings,
        tally: &CountTally,
        batches: &Batches,
    ) -> Option<Estimate> {
        settings.returns(tally, batches, settings.table.stakes()).score()
    }

    fn exact_figures(
        Findings { settings, analysis, .. }: &Findings<Self>,
        _: &Findings<Self>,
    ) -> Figures {
        let (cards, pays) = (settings.table.dealing.pack.counts(), settings.table.blackjack_pays);
        let correlation = |effects| correlation(&settings.system.tags, effects, &cards).into();
        vec![
            ("exact_ev", analysis.basic.ev(pays).into()),
            ("betting_correlation", correlation(analysis.removal.effects(pays))),
            ("insurance_correlation", correlation(insurance_effects(cards))),
        ]
    }

    fn simulated_figures(Findings { settings, tally, batches, .. }: &Findings<Self>) -> Figures {
        let (betting, stakes) = (&settings.betting, settings.table.stakes());
        let returns = settings.returns(tally, batches, stakes);
        let kelly_bankroll = |totals: &Totals| totals.variance() / totals.mean();
        let hours = betting.rounds_per_hour;
        let mut figures = estimated_figures([
            ("ev", "ev_se", returns.estimate(Totals::mean)),
            ("sd", "sd_se", returns.estimate(|totals| totals.variance().sqrt())),
            ("ev_per_hour", "ev_per_hour_se", returns.estimate(|totals| hours * totals.mean())),
            (
                "sd_per_hour",
                "sd_per_hour_se",
                returns.estimate(|totals| (hours * totals.variance()).sqrt()),
            ),
            ("flat_ev", "flat_ev_se", returns.estimate(Totals::flat_mean)),
            ("average_bet", "average_bet_se", returns.estimate(Totals::average_bet)),
            ("played", "played_se", returns.estimate(Totals::played_share)),
            ("n0", "n0_se", returns.if_winning(|totals| kelly_bankroll(totals) / totals.mean())),
            ("risk_of_ruin", "risk_of_ruin_se", returns.risk_of_ruin(betting.bankroll)),
            (
                "bankroll_for_risk",
                "bankroll_for_risk_se",
                returns
                    .if_winning(|totals| -libm::log(betting.risk) / 2.0 * kelly_bankroll(totals)),
            ),
            ("kelly_bankroll", "kelly_bankroll_se", returns.if_winning(kelly_bankroll)),
            (
                "kelly_unit",
                "kelly_unit_se",
                returns.if_winning(|totals| betting.bankroll / kelly_bankroll(totals)),
            ),
        ]);
        figures.extend(plain_figures(stakes, |stakes| {
            settings.returns(tally, batches, stakes).estimate(Totals::mean)
        }));
        figures
    }

    fn tables(
        variant @ Findings { settings, analysis, tally, seed, .. }: &Findings<Self>,
    ) -> Vec<Table> {
        let bet = settings.bet_by_count(tally);
        let trips = settings.trips.zip(bet.as_ref()).map(|(trips, bet)| {
            let pays = settings.table.blackjack_pays;
            trips.table(&settings.simulator(analysis), *seed, &settings.betting, |round| {
                bet(round.count) * round.payoff.payoff().bets(pays)
            })
        });
        [tables::counts(variant), tables::indices(variant, bet.as_ref()), tables::removal(variant)]
            .into_iter()
            .chain(trips)
            .collect()
    }

    fn close_up(variant: &Findings<Self>, _only: bool) -> Option<String> {
        tables::for_terminal(variant, variant.settings.bet_by_count(variant.tally).as_ref())
    }

    fn notes(_: &CountingSettings) -> Vec<&'static str> {
        vec![
            "Amounts are in betting units. The risk of ruin is for a lifetime with `betting.bankroll`, \
            and the bankroll needed is for a risk of `betting.risk`. A losing game has no SCORE, and \
            no bankroll is enough for it.",
        ]
    }

    fn is_vectorized(settings: &CountingSettings) -> bool {
        Simulator::is_vectorized(&settings.table.dealing)
    }
}
