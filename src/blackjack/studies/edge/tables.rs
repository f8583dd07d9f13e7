//! This module makes the figures and tables of the `edge` study.

use std::sync::LazyLock;

use super::estimates::{FigureReader, SHARES};
use super::standard_figures::STANDARD_FIGURES;
use super::{Edge, money, outcomes, sheet, swap_points};
use crate::blackjack::exact::Analysis;
use crate::blackjack::rules::{Action, DealerResult, Rank, Shuffle};
use crate::blackjack::strategy::{ChartRow, Line};
use crate::blackjack::studies::chart_views::{chart_for_terminal, chart_table, strategy_table};
use crate::blackjack::studies::plain_figures::{
    PLAIN_EV, ROUNDS_PER_SHOE, VARIANCE_RATIO, variance_ratio,
};
use crate::blackjack::studies::side_bets::{self, all_names};
use crate::blackjack::studies::stakes::MONEY_PER_HOUR;
use crate::blackjack::studies::trips::{self, Trips};
use crate::engine::{Evaluation, Tally};
use crate::study::{DIFF, FigureInfo, Shown, Tabulate};
use crate::table::{Cell, Figure, Table, Unit};

pub(super) const EXACT_EV: &str = "exact_ev";
const EXACT_DIFF: &str = "exact_diff";
const BUST: &str = "bust";
const BUST_PER_ROUND: &str = "bust_per_round";

pub(super) const EV: Unit = Unit::percent(3);
pub(super) const EXACT: Unit = Unit::percent(4);
const SHARE: Unit = Unit::percent(2);

static FIGURES: LazyLock<Vec<FigureInfo>> = LazyLock::new(|| {
    let mut figures = vec![FigureInfo::estimate(Edge::HEADLINE, "EV", EV).against(EXACT_EV)];
    figures.extend(STANDARD_FIGURES.map(|it| it.simulated));
    figures.extend([
        ROUNDS_PER_SHOE,
        FigureInfo::estimate(PLAIN_EV, "plain average result", EV).against(EXACT_EV),
        FigureInfo::estimate(SHARES[0], "share of rounds won", SHARE),
        FigureInfo::estimate(SHARES[1], "share of rounds pushed", SHARE),
        FigureInfo::estimate(SHARES[2], "share of rounds lost", SHARE),
        FigureInfo::exact(EXACT_EV, "exact EV", EXACT),
        FigureInfo::exact(BUST, "chance of a bust", SHARE),
        FigureInfo::exact(BUST_PER_ROUND, "chance of a bust in a round", SHARE),
        FigureInfo::other(EXACT_DIFF, "exact EV against the baseline", EXACT),
        VARIANCE_RATIO,
    ]);
    figures.extend(STANDARD_FIGURES.map(|it| it.exact));
    figures.extend(money::FIGURES.into_iter().chain(trips::FIGURES));
    figures.extend(all_names().iter().flat_map(|it| [it.edge, it.exact_edge]));
    figures
});

static SHOWN: LazyLock<Vec<Shown>> = LazyLock::new(|| {
    let mut shown = vec![
        Shown::percent(EXACT_EV, "exact EV %", 4),
        Shown::percent(BUST, "bust %", 2),
        Shown::percent(Edge::HEADLINE, "simulated EV %", 3),
        Shown::percent(DIFF, "against baseline %", 3),
        Shown::of(MONEY_PER_HOUR, "money an hour"),
        Shown::of(money::EXACT_PER_HOUR, "money an hour").unless(MONEY_PER_HOUR),
    ];
    shown.extend(trips::SHOWN);
    shown.extend(all_names().iter().map(|it| Shown::if_it_varies(it.exact_edge, it.heading)));
    shown
});

impl Tabulate for Edge {
    const HEADLINE: &str = "ev";
    const FILES: &[&str] = &[
        "strategy.csv",
        "strategy_ev.csv",
        "dealer.csv",
        "outcomes.csv",
        "hands.csv",
        "differences.csv",
        "swaps.csv",
        trips::FILES[0],
        trips::FILES[1],
        side_bets::FILES[0],
        side_bets::FILES[1],
        side_bets::FILES[2],
    ];

    fn figures() -> &'static [FigureInfo] {
        &FIGURES
    }

    fn shown() -> &'static [Shown] {
        &SHOWN
    }

    fn usual_figure(&self) -> Option<&'static str> {
        self.trips.filter(|trips| trips.has_progression()).map(Trips::main_figure)
    }

    fn lack_of(&self, figure: &str) -> Option<String> {
        if figure == ROUNDS_PER_SHOE.name && !self.table.dealing.composition.is_finite() {
            return Some("the deck is infinite".to_owned());
        }
        let needs_distribution =
            STANDARD_FIGURES.iter().any(|it| it.exact.name == figure && it.needs_distribution());
        if !needs_distribution || self.solves_distribution {
            let of_money = self.stakes.lack_of(figure);
            return self
                .side_bets
                .lack_of(figure)
                .or(of_money)
                .or(Trips::lack_of(self.trips, figure));
        }
        let cause = if self.table.dealing.seats.own > 1 {
            "it is exact only for one spot"
        } else if self.table.problem().has_exact_distribution() {
            "`output.exact_distribution` is off"
        } else {
            "it is exact only with an infinite deck, or with `rules.max_hands = 1`"
        };
        Some(cause.to_owned())
    }

    fn warnings(variant: &Evaluation<Self>) -> Vec<String> {
        side_bets::warnings(&FigureReader::of(variant).side_bets())
    }

    fn exact_figures(variant: &Evaluation<Self>, baseline: &Evaluation<Self>) -> Vec<Figure> {
        let [ev, baseline_ev] =
            [variant, baseline].map(|each| each.settings.exact_ev(&each.analysis));
        let mut figures = vec![
            Figure::exact(EXACT_EV, ev),
            Figure::exact(EXACT_DIFF, ev.zip(baseline_ev).map(|(own, base)| own - base)),
        ];
        let reader = FigureReader::of(variant);
        figures.extend(STANDARD_FIGURES.map(|it| Figure::exact(it.exact.name, reader.exact(it))));
        let hourly = variant.settings.to_money_per_hour().map(|[factor, _]| Some(ev? * factor));
        figures.extend(hourly.map(|it| Figure::exact(money::EXACT_PER_HOUR.name, it)));
        figures.extend(variant.settings.stakes.currency());
        figures.extend(side_bets::exact_figures(&reader.side_bets()));
        if let Some((played_out, per_round)) =
            variant.analysis.basic.bust().filter(|_| variant.settings.table.rules.switch.is_none())
        {
            figures.push(Figure::exact(BUST, played_out));
            figures.push(Figure::exact(BUST_PER_ROUND, per_round));
        }
        figures
    }

    fn simulated_figures(variant: &Evaluation<Self>, _: &Evaluation<Self>) -> Vec<Figure> {
        let estimator = (variant.tally.work() > 0).then(|| variant.settings.estimator.name());
        let mut figures = Figure::of_estimates(variant.other_estimates());
        figures.insert(1, variance_ratio(variant.estimate(Some(PLAIN_EV)), variant.own_headline()));
        figures.push(Figure::exact("estimator", estimator));
        figures.extend(Self::trip_views(variant).iter().flat_map(|it| it.figures()));
        figures
    }

    fn tables(variant: &Evaluation<Self>, _: &Evaluation<Self>) -> Vec<Table> {
        let (settings, analysis) = (variant.settings, &variant.analysis.basic);
        let mut tables = vec![
            strategy_table(&analysis.chart),
            strategy_ev(analysis),
            dealer(analysis),
            outcomes::table(variant),
        ];
        let reader = FigureReader::of(variant);
        let side_sums = reader.side_batches(&variant.batches);
        tables.extend(side_bets::tables(&reader.side_bets(), &side_sums, (&[], &|_| Vec::new())));
        tables.extend(settings.write_hands.then(|| hands(analysis, settings.table.blackjack_pays)));
        let rules = &settings.table.rules;
        tables.extend(rules.switch.map(|_| swap_points::table(analysis, rules)));
        tables.extend(Self::differences(variant).map(|it| it.table("played", None)));
        tables.extend(Self::trip_views(variant).iter().flat_map(|it| it.tables()));
        tables
    }

    fn close_up(variant: &Evaluation<Self>, only: bool) -> Option<String> {
        let (chart, choice) =
            (&variant.analysis.basic.chart, &variant.settings.table.strategy_choice);
        let standard_figures = || {
            let mut figures = Self::exact_figures(variant, variant);
            figures.extend(Self::simulated_figures(variant, variant));
            sheet::standard_figures(variant, &figures).to_string()
        };
        let side_bets = Some(sheet::side_bets(variant)).filter(|it| !it.rows.is_empty());
        let parts = [
            only.then(|| chart_for_terminal(chart, choice)),
            Self::differences(variant).map(|it| it.for_terminal("played", None)),
            only.then(standard_figures),
            side_bets.map(|it| format!("Its side bets, for one unit:\n\n{it}")),
            sheet::gap(variant).map(str::to_owned),
            Self::trip_views(variant).map(|it| it.for_terminal()),
        ];
        parts.into_iter().flatten().reduce(|above, below| format!("{above}\n\n{below}"))
    }

    fn notes(&self) -> Vec<&'static str> {
        let dealing = self.table.dealing;
        let has_cut_card =
            dealing.composition.is_finite() && matches!(dealing.shuffle, Shuffle::AfterCards(_));
        let cut_card = "The exact EV is for a fresh shoe. A cut card makes the simulated EV a \
            little lower: when high cards come out early, rounds are short, so more of them are \
            dealt from the poor cards that are left. With `table.rounds_per_shoe` instead of a cut \
            card, the two agree.";
        let switch = "In Switch, figures are for each of the two bets, and swaps.csv says when to swap. \
            With splits in a finite shoe it has no exact EV.";
        let (is_exact, is_switch) =
            (self.table.problem().is_exact(), self.table.rules.switch.is_some());
        let progression = "A progression changes how trips end, but never the edge on the money that is bet. \
            All figures but those of trips are for flat bets.";
        let progression = self.trips.filter(|trips| trips.has_progression()).map(|_| progression);
        let spots =
            "With several spots, the EV and the SD are for their sum, in the bets of one spot.";
        [
            (has_cut_card && is_exact).then_some(cut_card),
            is_switch.then_some(switch),
            (dealing.seats.own > 1).then_some(spots),
            progression,
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

fn strategy_ev(analysis: &Analysis) -> Table {
    let lines: Vec<Line> = ChartRow::all().map(Line::from).collect();
    chart_table("strategy_ev", analysis.chart.is_exposed(), &lines, |line, up| {
        analysis.cell_ev(line.row, up).into()
    })
    .in_percent(&Rank::COLUMNS.map(Rank::label))
}

fn dealer(analysis: &Analysis) -> Table {
    let columns = ["up_card", "p17", "p18", "p19", "p20", "p21", "p_blackjack", "p_bust"];
    let mut table = Table::new("dealer", columns).in_percent(&columns[1..]);
    for up in Rank::ALL {
        let Some(odds) = analysis.against(up).map(|column| column.dealer) else { continue };
        let standing = (17..=21).map(|total| odds.of(DealerResult::Stands(total)));
        // Busts are found by subtraction, which can leave a rounding error below zero.
        let bust = odds.of(DealerResult::TwentyTwo) + odds.of(DealerResult::Bust).max(0.0);
        let chances = standing.chain([odds.of(DealerResult::Natural), bust]);
        table.push([up.label().into()].into_iter().chain(chances.map(Cell::from)));
    }
    table
}

fn hands(analysis: &Analysis, blackjack_pays: f64) -> Table {
    let columns = ["card1", "card2", "up_card"].into_iter().chain(Action::ALL.map(Action::name));
    let mut table =
        Table::new("hands", columns.chain(["action"])).in_percent(&Action::ALL.map(Action::name));
    for up in Rank::ALL {
        for hand in analysis.against(up).map_or(&[][..], |column| &column.first_hands) {
            let [first, second] = hand.ranks();
            let cards = [first, second, up].map(|rank| Cell::from(rank.label()));
            let evs = hand.evs(blackjack_pays).map(Cell::from);
            table.push(cards.into_iter().chain(evs).chain([hand.action.name().into()]));
        }
    }
    table
}
