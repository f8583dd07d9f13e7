//! Derives the best chart by totals.
//!
//! A cell covers many hands. Each code is scored by the values of its actions, weighted by the
//! chance of reaching each hand, and the scoring is repeated until no cell changes. Those weights
//! leave out the hands of splits, so close calls are then tried both ways on the exact EV.

use super::solver::{Holding, Policy, Solver, TIE, Values};
use crate::blackjack::chart::{ChartColumn, ChartRow, Code, ROWS};
use crate::blackjack::rules::Options;
use crate::blackjack::strategy::Action;

/// The weight of play that does not arise. It gives a sensible code to cells that are never used.
const HYPOTHETICAL: f64 = 1e-9;
/// Codes that lose less than this on the hands that they affect are close calls.
const CLOSE_CALL: f64 = 0.02;
/// Scoring settles in two or three passes. The limit guards against a cycle.
const MOST_PASSES: usize = 20;

const HIT_OR_STAND: Options = Options { hit: true, double: false, split: false, surrender: false };

/// The hands of one row that have the same options: each action's total value, and their weight.
#[derive(Clone, Copy)]
struct Group {
    options: Options,
    values: Values,
    weight: f64,
}

impl Group {
    fn action(&self, code: Code) -> Action {
        code.plan().action(self.options)
    }

    fn value(&self, code: Code) -> f64 {
        self.values[self.action(code)]
    }
}

/// The first hands and the longer hands of one row.
#[derive(Clone, Copy)]
struct RowScores([Group; 2]);

impl RowScores {
    /// What `code` gains over `other`, and the weight of the hands on which they differ.
    fn gain(&self, code: Code, other: Code) -> (f64, f64) {
        self.0.iter().fold((0.0, 0.0), |(gain, weight), group| {
            if group.action(code) == group.action(other) {
                (gain, weight)
            } else {
                (gain + (group.value(code) - group.value(other)), weight + group.weight)
            }
        })
    }

    /// The codes that act differently from `chosen`, and are nowhere clearly worse.
    fn close_calls(&self, chosen: Code) -> Vec<Code> {
        let is_close = |code: Code| {
            self.0
                .iter()
                .all(|group| group.value(chosen) - group.value(code) <= CLOSE_CALL * group.weight)
        };
        let mut calls = vec![chosen];
        for code in Code::FOR_TOTALS {
            if is_close(code) && calls.iter().all(|&call| self.gain(code, call).1 > 0.0) {
                calls.push(code);
            }
        }
        calls.split_off(1)
    }

    fn best(&self, row: ChartRow) -> Code {
        if self.0.iter().all(|group| group.weight == 0.0) {
            // The shoe cannot deal this total.
            return if matches!(row, ChartRow::Hard(..17) | ChartRow::Soft(..18)) {
                Code::Hit
            } else {
                Code::Stand
            };
        }
        Code::FOR_TOTALS.into_iter().fold(Code::Stand, |best, code| {
            let (gain, weight) = self.gain(code, best);
            if gain > TIE * weight { code } else { best }
        })
    }
}

impl Solver<'_> {
    /// The best column by totals. Leaves the solver with that column's values.
    pub fn best_column(&mut self) -> ChartColumn {
        let plans = self.optimize_without_splits();
        let mut column = self.closest_column(Policy::Plans(&plans));
        self.follow(&column);
        for _ in 0..MOST_PASSES {
            let better = self.closest_column(Policy::Chart(&column));
            if better == column {
                break;
            }
            column = better;
            self.follow(&column);
        }
        self.try_close_calls(column)
    }

    /// The column that scores best on the solver's values, which must be those of `policy`.
    pub fn closest_column(&self, policy: Policy) -> ChartColumn {
        let scores = self.scores(policy);
        let mut column = ChartColumn::new(|row| match row {
            ChartRow::Pair(_) => Code::NoSplit,
            _ => scores[row.index()].best(row),
        });
        self.choose_splits(&mut column);
        column
    }

    /// The hands with a decision to make, each with its weight in its row of the chart.
    pub fn weighted_hands(&self, policy: Policy) -> impl Iterator<Item = (&Holding, f64)> {
        let reach = self.reach(policy);
        self.holdings.iter().filter(|holding| holding.forced.is_none()).map(move |holding| {
            let splits = holding.options.split
                && self.action(policy, holding.number, holding.options) == Action::Split;
            let played = if splits { 0.0 } else { reach[holding.number] };
            (holding, played + HYPOTHETICAL * self.frequencies[holding.number])
        })
    }

    fn scores(&self, policy: Policy) -> [RowScores; ROWS] {
        let mut scores = [RowScores(
            [Group { options: HIT_OR_STAND, values: Values::default(), weight: 0.0 }; 2],
        ); ROWS];
        for (holding, weight) in self.weighted_hands(policy) {
            let add = |group: &mut Group, weight: f64| {
                group.weight += weight;
                for action in [Action::Stand, Action::Hit, Action::Double, Action::Surrender] {
                    group.values[action] += weight * self.values[holding.number][action];
                }
            };
            let [first, longer] = &mut scores[ChartRow::of_total(holding.hand).index()].0;
            if holding.hand.len() == 2 {
                first.options = holding.options;
                add(first, weight);
                // Two cards fall back on hitting or standing too, after a split.
                add(longer, HYPOTHETICAL * weight);
            } else {
                add(longer, weight);
            }
        }
        scores
    }

    fn choose_splits(&self, column: &mut ChartColumn) {
        for holding in self.first_hands().filter(|holding| holding.options.split) {
            let Some(rank) = holding.hand.pair() else { continue };
            let values = self.values[holding.number];
            let by_total = column.code(ChartRow::of_total(holding.hand)).plan();
            let unsplit = by_total.action(Options { surrender: false, ..holding.options });
            let code = if values[Action::Split] <= values[unsplit] + TIE {
                Code::NoSplit
            } else if holding.options.surrender
                && values[Action::Surrender] > values[Action::Split] + TIE
            {
                Code::SurrenderElseSplit
            } else {
                Code::Split
            };
            column.set(ChartRow::Pair(rank), code);
        }
    }

    fn try_close_calls(&mut self, mut column: ChartColumn) -> ChartColumn {
        let scores = self.scores(Policy::Chart(&column));
        let mut best = (self.ev_without_naturals(Policy::Chart(&column)), self.values.clone());
        for row in ChartRow::totals() {
            for code in scores[row.index()].close_calls(column.code(row)) {
                let mut trial = column.clone();
                trial.set(row, code);
                self.follow(&trial);
                self.choose_splits(&mut trial);
                let ev = self.ev_without_naturals(Policy::Chart(&trial));
                if ev > best.0 + TIE {
                    (column, best) = (trial, (ev, self.values.clone()));
                }
            }
        }
        self.values = best.1;
        column
    }
}
