//! This module makes the figures of the `counting` study, and says which tables it writes.

use std::sync::LazyLock;

use super::correlation::correlation;
use super::estimates::{
    self, BANKROLL_FOR_RISK, EV, EV_PER_HOUR, MONEY_BANKROLL, N0_HOURS, RISK_OF_RUIN, SCORE,
    WIN_FOR_RISK,
};
use super::pools::key_count;
use super::removal::insurance_effects;
use super::returns::Sample;
use super::settings::Counting;
use super::side_bets::CountedSideBets;
use super::tally::CountResult;
use super::verdict::Verdict;
use super::{losing_plays, tables};
use crate::blackjack::studies::plain_figures::{
    PLAIN_EV, ROUNDS_PER_SHOE, VARIANCE_RATIO, variance_ratio,
};
use crate::blackjack::studies::side_bets::{self, all_names};
use crate::blackjack::studies::stakes::{MONEY_PER_HOUR, MONEY_SD_PER_HOUR};
use crate::blackjack::studies::trips::{self, Trips};
use crate::engine::Evaluation;
use crate::stats::{BATCHES, Estimate};
use crate::study::{FigureInfo, FigureKind, Shown, Tabulate};
use crate::table::{Cell, Figure, Table, Unit};

pub(super) const EXACT_EV: FigureInfo = FigureInfo::exact("exact_ev", "exact EV", Unit::percent(4));
const BETTING: FigureInfo =
    FigureInfo::exact("betting_correlation", "betting correlation", Unit::number(3));
const PLAYING: FigureInfo =
    FigureInfo::exact("playing_efficiency", "playing efficiency", Unit::number(3));
const INSURANCE: FigureInfo =
    FigureInfo::exact("insurance_correlation", "insurance correlation", Unit::number(3));
const FIRST_COUNT: FigureInfo =
    FigureInfo::exact("first_count", "count of a fresh shoe", Unit::number(0));
const PIVOT: FigureInfo = FigureInfo::exact("pivot", "pivot", Unit::number(0));
pub(super) const KEY_COUNT: FigureInfo =
    FigureInfo::other("key_count", "key count", Unit::number(0));

static FIGURES: LazyLock<Vec<FigureInfo>> = LazyLock::new(|| {
    let mut figures =
        vec![SCORE, EXACT_EV, BETTING, PLAYING, INSURANCE, FIRST_COUNT, PIVOT, KEY_COUNT];
    // The tallies do not count shoes, so the rounds a shoe cannot be a headline.
    figures.extend([VARIANCE_RATIO, FigureInfo { kind: FigureKind::Other, ..ROUNDS_PER_SHOE }]);
    figures.extend(estimates::figures().chain(trips::FIGURES));
    figures.extend(all_names().iter().flat_map(|it| [it.exact_edge, it.gain, it.threshold]));
    figures
});

static SHOWN: LazyLock<Vec<Shown>> = LazyLock::new(|| {
    let mut shown = vec![
        Shown::of(WIN_FOR_RISK, "win an hour at equal risk"),
        Shown::of(MONEY_PER_HOUR, "money an hour").unless(WIN_FOR_RISK),
        Shown::of(EV_PER_HOUR, "units an hour").unless(MONEY_PER_HOUR),
        Shown::of(MONEY_SD_PER_HOUR, "SD an hour"),
        Shown::of(SCORE, "SCORE"),
        Shown::of(N0_HOURS, "N0 in hours").only_beside(MONEY_PER_HOUR),
        Shown::of(RISK_OF_RUIN, "risk of ruin %"),
        Shown::of(MONEY_BANKROLL, "bankroll needed"),
        Shown::of(BANKROLL_FOR_RISK, "bankroll needed").unless(MONEY_PER_HOUR),
        Shown::of(KEY_COUNT, "key count").only_beside(PIVOT),
        Shown::of(PIVOT, "pivot"),
    ];
    shown.extend(&trips::SHOWN[..2]);
    shown.extend(all_names().iter().map(|it| Shown::if_it_varies(it.gain, it.gain.words)));
    shown
});

impl Tabulate for Counting {
    const HEADLINE: &str = SCORE.name;
    const FILES: &[&str] = &[
        "counts.csv",
        "indices.csv",
        "removal.csv",
        trips::FILES[0],
        trips::FILES[1],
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

    fn usual_figure(&self) -> Option<&'static str> {
        self.betting.is_for_risk().then_some(WIN_FOR_RISK.name)
    }

    fn lack_of(&self, figure: &str) -> Option<String> {
        if figure == WIN_FOR_RISK.name && !self.betting.is_for_risk() {
            return Some("it needs `betting.ramp = \"for_risk\"`".to_owned());
        }
        let of_money = self.betting.stakes.lack_of(figure);
        self.side_bets.lack_of(figure).or(of_money).or(Trips::lack_of(self.trips, figure))
    }

    fn exact_figures(variant: &Evaluation<Self>, _: &Evaluation<Self>) -> Vec<Figure> {
        let Evaluation { settings: Counting { table, system, .. }, analysis, .. } = variant;
        let (cards, pays) = (table.dealing.composition.counts(), table.blackjack_pays);
        let mut figures = vec![
            Figure::exact(EXACT_EV.name, table.exact_ev(&analysis.basic)),
            Figure::exact(
                BETTING.name,
                correlation(system, true, analysis.removal.effects(pays), &cards),
            ),
            Figure::exact(PLAYING.name, analysis.playing.efficiency(system, &cards)),
            Figure::exact(
                INSURANCE.name,
                correlation(system, false, insurance_effects(cards), &cards),
            ),
        ];
        if !system.tags.are_balanced() {
            let first = system.running_count(&cards).into();
            figures.push(Figure::exact(FIRST_COUNT.name, system.in_points(first)));
            figures.push(Figure::exact(PIVOT.name, system.in_points(system.pivot)));
        }
        let bets = variant.settings.side_bets.priced(&analysis.side_bets);
        figures.extend(side_bets::exact_figures(&bets));
        figures.extend(variant.settings.betting.stakes.currency());
        figures
    }

    fn simulated_figures(variant: &Evaluation<Self>, _: &Evaluation<Self>) -> Vec<Figure> {
        let (estimates, sample) = (variant.other_estimates(), Self::sample(variant));
        let [plain, ev] =
            [PLAIN_EV, EV.name].map(|name| estimates.iter().find(|it| it.0 == name)?.1);
        let mut figures = Figure::of_estimates(estimates);
        let verdict = Verdict::of(&variant.settings.betting, &sample);
        figures.extend(verdict.map(|it| Figure::exact(Verdict::COLUMN, it.label())));
        figures.extend(CountedSideBets::of(variant).thresholds(&variant.batches));
        figures.extend([
            variance_ratio(plain, ev),
            Figure::exact(
                KEY_COUNT.name,
                key_count(&sample.all).map(|it| Cell::Integer(it.into())),
            ),
            Figure::estimate(ROUNDS_PER_SHOE.name, rounds_per_shoe(variant, &sample)),
        ]);
        figures.extend(Self::trip_views(variant).iter().flat_map(|it| it.figures()));
        figures
    }

    fn tables(variant: &Evaluation<Self>, _: &Evaluation<Self>) -> Vec<Table> {
        let of_trips = Self::trip_views(variant).into_iter().flat_map(|it| it.tables());
        let always = [tables::counts(variant), tables::indices(variant), tables::removal(variant)];
        let of_side_bets = CountedSideBets::of(variant).tables(&variant.batches);
        always.into_iter().chain(of_trips).chain(of_side_bets).collect()
    }

    fn warnings(variant: &Evaluation<Self>) -> Vec<String> {
        let Counting { betting, side_bets, .. } = variant.settings;
        let objection = betting
            .is_for_risk()
            .then(|| Verdict::objection(betting, &Self::sample(variant)))
            .flatten();
        let objection = Vec::from_iter(objection.map(|it| it.replace('\u{a0}', " ")));
        let bets = side_bets.priced(&variant.analysis.side_bets);
        [objection, losing_plays::warnings(variant), side_bets::warnings(&bets)].concat()
    }

    fn close_up(variant: &Evaluation<Self>, _only: bool) -> Option<String> {
        let part = CountedSideBets::of(variant).part(&variant.batches);
        let of_side_bets = (!part.rows.is_empty())
            .then(|| format!("Side bets of one unit, besides the figures below:\n\n{part}"));
        let of_trips = Self::trip_views(variant).map(|it| it.for_terminal());
        let parts = [tables::for_terminal(variant), of_side_bets, of_trips];
        parts.into_iter().flatten().reduce(|above, below| format!("{above}\n\n{below}"))
    }

    fn notes(&self) -> Vec<&'static str> {
        let amounts = match self.betting.stakes.money {
            Some(_) => {
                "Amounts are in money, unless they say units. The risk of ruin is for a lifetime with bets that \
                never change, and the bankroll needed is for a risk of `betting.risk`. A losing game has no \
                SCORE, and no bankroll is enough for it."
            }
            None => {
                "Amounts are in betting units. The risk of ruin is for a lifetime with `betting.bankroll`, \
                and the bankroll needed is for a risk of `betting.risk`. A losing game has no SCORE, and \
                no bankroll is enough for it."
            }
        };
        let for_risk = "Each table has the bets that win most within the risk. One at which no bets meet it has \
            no win at equal risk, and its other figures are for its safest bets.";
        [amounts].into_iter().chain(self.betting.is_for_risk().then_some(for_risk)).collect()
    }
}

/// Every block has the same number of shoes, so each batch's follow from the number of blocks.
fn rounds_per_shoe(variant: &Evaluation<Counting>, sample: &Sample) -> Option<Estimate> {
    let (blocks, per_block) =
        (variant.history.last().blocks, variant.settings.table.dealing.shoes_per_block());
    let mean = |results: &[CountResult], blocks: u64| {
        results.iter().map(|it| it.rounds).sum::<f64>() / (blocks as f64 * f64::from(per_block))
    };
    let without =
        |(batch, rest): (u64, _)| mean(rest, blocks - (blocks - batch).div_ceil(BATCHES as u64));
    Estimate::jackknifed(mean(&sample.all, blocks), (0..).zip(sample.left_out()).map(without))
}
