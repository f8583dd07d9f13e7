//! In Switch, each hand is worth some points against the dealer's card. A player who goes by a chart
//! swaps if that makes more points.

use crate::blackjack::exact::Analysis;
use crate::blackjack::rules::Rules;
use crate::blackjack::strategy::{ChartRow, Column};
use crate::blackjack::studies::chart_views::{LabelledRow, chart_grid, chart_table};
use crate::table::{Drawing, Patch, Plot, Table, Tone};

/// A point is this much of a bet.
const POINT: f64 = 0.01;

#[derive(Clone, Copy)]
enum TwoCards {
    InRow(ChartRow),
    Natural,
}

impl TwoCards {
    fn all() -> Vec<Self> {
        let is_dealt =
            |row: &ChartRow| !matches!(row, ChartRow::Hard(4 | 20..) | ChartRow::Soft(12));
        ChartRow::all().filter(is_dealt).map(Self::InRow).chain([Self::Natural]).collect()
    }

    fn labels(self) -> (&'static str, String) {
        match self {
            Self::InRow(row) => row.labels(),
            Self::Natural => ("natural", "AT".to_owned()),
        }
    }

    fn points(self, analysis: &Analysis, rules: &Rules, column: Column) -> Option<f64> {
        let ev = match self {
            Self::InRow(row) => analysis.cell_ev(row, column),
            Self::Natural => analysis.ev_of_natural(rules, column),
        };
        Some(ev? / POINT)
    }
}

impl LabelledRow for TwoCards {
    fn kind(self) -> String {
        self.labels().0.to_owned()
    }

    fn hand(self) -> String {
        self.labels().1
    }
}

pub(super) fn table(analysis: &Analysis, rules: &Rules) -> Table {
    chart_table("swaps", rules.dealer_exposed, &TwoCards::all(), |cards, column| {
        cards.points(analysis, rules, column).into()
    })
}

pub(super) fn plot(analysis: &Analysis, rules: &Rules) -> Plot {
    let patch = |cards: TwoCards, column| {
        let Some(points) = cards.points(analysis, rules, column) else { return Patch::default() };
        let text = format!("{:.0}", points.round() + 0.0).replace('-', "−");
        Patch::new(text, Tone::Heat(((points * POINT + 0.6) / 1.6).clamp(0.0, 1.0)))
    };
    let grid = |kinds: &[&str]| {
        let mut rows = TwoCards::all();
        rows.retain(|cards| kinds.contains(&cards.labels().0));
        chart_grid(rules.dealer_exposed, &rows, patch)
    };
    let grids = vec![grid(&["hard"]), grid(&["soft", "natural"]), grid(&["pair"])];
    let caption = "Add the points of the two hands, and swap if that raises the sum. An ace and a ten \
        that a swap makes are a soft 21. AT is a natural.";
    Plot::new("When to swap", caption, Drawing::Grids(grids, Vec::new()))
}
