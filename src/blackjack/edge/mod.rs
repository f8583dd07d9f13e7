//! The `edge` study: what a flat bettor wins or loses under each set of rules.

pub(super) mod portrayal;
mod solution;
pub(super) mod tables;

use serde::Serialize;

use super::differences::Differences;
use super::exact::{Analysis, SOLVER_VERSION};
use super::game::Game;
use super::kernel::Simulator;
use super::settings::{TableSettings, read_variance_reduction};
use super::shoe::Shuffle;
use super::tally::{RoundTally, plain_figures};
use crate::config::{Reader, Settings};
use crate::engine::{Block, Findings, HeadlineOfSums, Portrayal, Shader, Shown, Study};
use crate::stats::{Batches, Estimate};
use crate::table::{Figures, Table, estimated_figures};

pub use solution::BlackjackSolution;

pub(crate) struct Edge;

#[derive(Serialize)]
pub(crate) struct EdgeSettings {
    table: TableSettings,
    reduces_variance: bool,
    write_hands: bool,
}

impl Settings for EdgeSettings {
    fn read(reader: &mut Reader) -> Self {
        let table = TableSettings::read(reader);
        Self {
            reduces_variance: read_variance_reduction(reader, &table),
            table,
            write_hands: reader.switch("output.hands", false),
        }
    }
}

impl Study for Edge {
    const GAME: &str = "blackjack";
    const NAME: &str = "edge";
    const VERSION: u32 = 1;
    const HEADLINE: &str = "ev";
    const HEADLINE_OF_SUMS: Option<HeadlineOfSums<Self>> =
        Some(|settings, sums| RoundTally::ev_of_sums(sums, settings.table.stakes()));
    const PORTRAYAL: Option<Portrayal<Self>> = Some(portrayal::PORTRAYAL);
    const SHADER: Option<Shader<Self>> = Some(Shader {
        kernel: RoundTally::kernel,
        except: Some(("`table.other_players`", |settings| !Self::is_vectorized(settings))),
    });
    const SHOWN: &[Shown] = &[
        Shown::percent("exact_ev", "exact EV %", 4),
        Shown::percent("bust", "bust %", 2),
        Shown::percent("ev", "simulated EV %", 3),
        Shown::percent("diff", "against baseline %", 3),
    ];
    const FILES: &[&str] =
        &["strategy.csv", "strategy_ev.csv", "dealer.csv", "hands.csv", "differences.csv"];

    type Settings = EdgeSettings;
    type Analysis = Analysis;
    type Player = Simulator;
    type Tally = RoundTally;

    fn analysis_key(settings: &EdgeSettings) -> impl Serialize {
        (settings.table.problem(), settings.write_hands, SOLVER_VERSION)
    }

    fn work_key(settings: &EdgeSettings) -> impl Serialize {
        // Luck is measured at one payout. Without it, one simulation serves every payout.
        let payout = settings.reduces_variance.then_some(settings.table.blackjack_pays);
        (settings.table.problem(), settings.table.dealing, payout)
    }

    fn analyse(settings: &EdgeSettings) -> Analysis {
        settings.table.problem().analyse(settings.write_hands)
    }

    fn prepare(
        settings @ EdgeSettings { table, .. }: &EdgeSettings,
        analysis: &Analysis,
    ) -> Simulator {
        let game = Game::new(table.rules, table.problem().strategy(analysis));
        let simulator = Simulator::new(game, table.dealing, None);
        if settings.reduces_variance {
            simulator.with_luck(table.blackjack_pays)
        } else {
            simulator
        }
    }

    fn play_block(simulator: &Simulator, block: &Block) -> RoundTally {
        simulator.count_payoffs(block).tally()
    }

    fn headline(settings: &EdgeSettings, tally: &RoundTally, _: &Batches) -> Option<Estimate> {
        tally.ev(settings.table.stakes())
    }

    fn exact_figures(variant: &Findings<Self>, baseline: &Findings<Self>) -> Figures {
        let [ev, baseline_ev] =
            [variant, baseline].map(|each| each.analysis.ev(each.settings.table.blackjack_pays));
        let mut figures = vec![("exact_ev", ev.into()), ("exact_diff", (ev - baseline_ev).into())];
        if let Some((played_out, per_round)) = variant.analysis.bust() {
            figures.extend([("bust", played_out.into()), ("bust_per_round", per_round.into())]);
        }
        figures
    }

    fn simulated_figures(Findings { settings, tally, .. }: &Findings<Self>) -> Figures {
        let estimates = [
            ("sd", "sd_se", tally.standard_deviation(settings.table.blackjack_pays)),
            ("win", "win_se", tally.wins()),
            ("push", "push_se", tally.pushes()),
            ("loss", "loss_se", tally.losses()),
        ];
        let plain = plain_figures(settings.table.stakes(), |stakes| tally.ev(stakes));
        [plain, estimated_figures(estimates)].concat()
    }

    fn tables(Findings { settings, analysis, .. }: &Findings<Self>) -> Vec<Table> {
        let hands =
            settings.write_hands.then(|| tables::hands(analysis, settings.table.blackjack_pays));
        [tables::strategy(analysis), tables::strategy_ev(analysis), tables::dealer(analysis)]
            .into_iter()
            .chain(hands)
            .chain(Differences::of_given_chart(settings.table.problem()).map(|it| it.table()))
            .collect()
    }

    fn close_up(variant: &Findings<Self>, only: bool) -> Option<String> {
        let table = &variant.settings.table;
        let chart =
            only.then(|| tables::chart_for_terminal(&variant.analysis.chart, &table.player));
        let differences = Differences::of_given_chart(table.problem());
        let parts = chart.into_iter().chain(differences.map(|it| it.for_terminal(None)));
        parts.reduce(|chart, differences| format!("{chart}\n\n{differences}"))
    }

    fn notes(settings: &EdgeSettings) -> Vec<&'static str> {
        let dealing = settings.table.dealing;
        let has_cut_card =
            dealing.pack.is_finite() && matches!(dealing.shuffle, Shuffle::AfterCards(_));
        let cut_card = "The exact EV is for a fresh shoe. A cut card makes the simulated EV a \
            little lower: when high cards come out early, rounds are short, so more of them are \
            dealt from the poor cards that are left. With `table.rounds_per_shoe` instead of a cut \
            card, the two agree.";
        has_cut_card.then_some(cut_card).into_iter().collect()
    }

    fn is_vectorized(settings: &EdgeSettings) -> bool {
        Simulator::is_vectorized(&settings.table.dealing)
    }
}
