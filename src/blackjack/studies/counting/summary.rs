//! This module makes the figures of the `counting` study, and says which tables it writes.

use std::sync::LazyLock;

use super::estimates::{BANKROLL_FOR_RISK, EV, EV_PER_HOUR, FORMULAS, RISK_OF_RUIN, of_a_win};
use super::removal::{correlation, insurance_effects};
use super::settings::Counting;
use super::side_bets::CountedSideBets;
use super::{losing_plays, tables};
use crate::blackjack::studies::plain_figures::{PLAIN_EV, VARIANCE_RATIO, variance_ratio};
use crate::blackjack::studies::side_bets::{self, all_names};
use crate::engine::Evaluation;
use crate::study::{FigureInfo, Shown, Tabulate};
use crate::table::{Figure, Table, Unit};

pub(super) const SCORE: FigureInfo = of_a_win("score", "SCORE", 1);
pub(super) const EXACT_EV: FigureInfo = FigureInfo::exact("exact_ev", "exact EV", Unit::percent(4));
const BETTING: FigureInfo =
    FigureInfo::exact("betting_correlation", "betting correlation", Unit::number(3));
const INSURANCE: FigureInfo =
    FigureInfo::exact("insurance_correlation", "insurance correlation", Unit::number(3));

static FIGURES: LazyLock<Vec<FigureInfo>> = LazyLock::new(|| {
    let mut figures = vec![SCORE, EXACT_EV, BETTING, INSURANCE, VARIANCE_RATIO];
    figures.extend(FORMULAS.map(|(figure, _)| figure));
    figures.extend(all_names().iter().flat_map(|it| [it.exact_edge, it.gain, it.threshold]));
    figures
});

static SHOWN: LazyLock<Vec<Shown>> = LazyLock::new(|| {
    let mut shown = vec![
        Shown::of(EV_PER_HOUR, "units an hour"),
        Shown::of(SCORE, "SCORE"),
        Shown::of(RISK_OF_RUIN, "risk of ruin %"),
        Shown::of(BANKROLL_FOR_RISK, "bankroll needed"),
    ];
    shown.extend(all_names().iter().map(|it| Shown::if_it_varies(it.gain, it.gain.words)));
    shown
});

impl Tabulate for Counting {
    const HEADLINE: &str = SCORE.name;
    const FILES: &[&str] = &[
        "counts.csv",
        "indices.csv",
        "removal.csv",
        "trips.csv",
        side_bets::FILES[0],
        side_bets::FILES[1],
        side_bets::FILES[2],
        "side_bet_counts.csv",
    ];

    fn figures() -> &'static [FigureInfo] {
        &FIGURES
    }

    fn shown() -> &'static [Shown] {
        &SHOWN
    }

    fn lack_of(&self, figure: &str) -> Option<String> {
        self.side_bets.lack_of(figure)
    }

    fn exact_figures(variant: &Evaluation<Self>, _: &Evaluation<Self>) -> Vec<Figure> {
        let Evaluation { settings: Counting { table, system, .. }, analysis, .. } = variant;
        let (cards, pays) = (table.dealing.composition.counts(), table.blackjack_pays);
        let correlation = |effects| correlation(&system.tags, effects, &cards);
        let mut figures = vec![
            Figure::exact(EXACT_EV.name, table.exact_ev(&analysis.basic)),
            Figure::exact(BETTING.name, correlation(analysis.removal.effects(pays))),
            Figure::exact(INSURANCE.name, correlation(insurance_effects(cards))),
        ];
        let bets = variant.settings.side_bets.priced(&analysis.side_bets);
        figures.extend(side_bets::exact_figures(&bets));
        figures
    }

    fn simulated_figures(variant: &Evaluation<Self>, _: &Evaluation<Self>) -> Vec<Figure> {
        let estimates = variant.other_estimates();
        let [plain, ev] =
            [PLAIN_EV, EV.name].map(|name| estimates.iter().find(|it| it.0 == name)?.1);
        let mut figures = Figure::of_estimates(estimates);
        figures.extend(CountedSideBets::of(variant).thresholds(&variant.batches));
        figures.push(variance_ratio(plain, ev));
        figures
    }

    fn tables(variant: &Evaluation<Self>, _: &Evaluation<Self>) -> Vec<Table> {
        let rounds_per_hour = variant.settings.betting.rounds_per_hour;
        let trips = variant.follow_up.as_ref().map(|trips| trips.table(rounds_per_hour));
        let always = [tables::counts(variant), tables::indices(variant), tables::removal(variant)];
        let of_side_bets = CountedSideBets::of(variant).tables(&variant.batches);
        always.into_iter().chain(trips).chain(of_side_bets).collect()
    }

    fn warnings(variant: &Evaluation<Self>) -> Vec<String> {
        let bets = variant.settings.side_bets.priced(&variant.analysis.side_bets);
        [losing_plays::warnings(variant), side_bets::warnings(&bets)].concat()
    }

    fn close_up(variant: &Evaluation<Self>, _only: bool) -> Option<String> {
        let part = CountedSideBets::of(variant).part(&variant.batches);
        let of_side_bets = (!part.rows.is_empty())
            .then(|| format!("Side bets of one unit, besides the figures below:\n\n{part}"));
        tables::for_terminal(variant)
            .into_iter()
            .chain(of_side_bets)
            .reduce(|above, below| format!("{above}\n\n{below}"))
    }

    fn notes(&self) -> Vec<&'static str> {
        vec![
            "Amounts are in betting units. The risk of ruin is for a lifetime with `betting.bankroll`, \
            and the bankroll needed is for a risk of `betting.risk`. A losing game has no SCORE, and \
            no bankroll is enough for it.",
        ]
    }
}
