//! The solver finds the exact EV of a strategy off the top of a shoe, and the tables behind it.
//!
//! Each hand that the dealer can show is solved on its own. The infinite deck goes through the same
//! induction, over a small table of totals in place of the 3,072 hands of a finite shoe.
//!
//! The solver uses these terms:
//!
//! - A **value** needs no conditional probabilities for the peek. Pretend that the dealer takes his
//!   second card last: the order of unseen cards changes no joint probability. A value then counts
//!   nothing for the cases in which he has a natural, unless the rules let it take all bets. All
//!   the actions of one hand are on the same scale, so the largest value is the best action.
//! - A **gain** is a value less that of a bust, so no sum needs terms for the cards that bust.
//! - A **plain** chance is what a chance would be if every card were put back.
//! - A hand's **depletion** is the true chance of its cards over the plain one. It is the same for
//!   every order of them, and 1 in the infinite deck.
//! - A **scaled** gain is a gain times the hand's depletion. With those, the induction needs only
//!   the ten plain chances of the next card.

mod analysis;
mod dealer;
mod dealer_sum;
mod derive;
mod distribution;
mod footing;
mod odds;
mod one_hand;
mod scores;
mod solution;
mod split;
mod switch;
#[cfg(test)]
mod tests;
mod unseen;

use std::sync::Arc;

use super::rules::{DealerResult, Holding, Rules, ShoeComposition, Showing};
use super::strategy::{
    ByComposition, Chart, ChartColumn, ChartRow, Column, ColumnBlock, Game, ROWS, Strategy, Swaps,
};
use dealer::Dealer;
use derive::ColumnProblem;
use footing::{Footing, Layout};
use odds::UpCardOdds;
use solution::{Policy, Solution};
use switch::HandValues;

pub(crate) use analysis::{Analysis, FirstHand, UpCardAnalysis};
pub(crate) use dealer::DealerOdds;
pub(crate) use distribution::Distribution;
pub(crate) use one_hand::{ActionEvs, NoAnswer, OneHand};

/// This is part of the key of a stored analysis. Raise it when any figure changes, even in its last
/// digit, so that a resumed run solves again and writes the same bytes as a fresh one.
pub(crate) const SOLVER_VERSION: u32 = 3;

/// A config asks for one of these strategies.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StrategyChoice {
    BestChart,
    CompositionDependent,
    Chart(Arc<Chart>),
    StandsOn(u8),
}

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub composition: ShoeComposition,
    pub rules: Rules,
    pub strategy_choice: StrategyChoice,
}

impl Problem {
    pub fn new(composition: ShoeComposition, rules: Rules, choice: StrategyChoice) -> Self {
        Self { composition, rules, strategy_choice: choice }
    }

    /// Returns the same shoe and rules, played by this chart.
    pub fn with_chart(&self, chart: Chart) -> Self {
        Self { strategy_choice: StrategyChoice::Chart(chart.into()), ..*self }
    }

    /// In Switch, each hand's splits change the cards for the other's, in more ways than can be summed.
    /// The analysis is then close enough to choose plays by, but its EV is not exact.
    pub fn is_exact(&self) -> bool {
        self.rules.switch.is_none() || self.rules.max_hands == 1 || !self.composition.is_finite()
    }

    /// `with_hands` adds the values of all first hands.
    pub fn analyse(&self, with_hands: bool, cache: &mut OddsCache) -> Analysis {
        let with_bust = matches!(self.strategy_choice, StrategyChoice::StandsOn(_));
        let is_exposed = self.rules.dealer_exposed;
        let mut chart = self.given_chart().unwrap_or_else(|| Chart::standing_on(17, is_exposed));
        let cell_evs = vec![None; ROWS * ColumnBlock::all(is_exposed).len()];
        let mut up_cards = self.composition.chances().map(|chance| {
            (chance > 0.0).then(|| {
                (chance, UpCardAnalysis { cell_evs: cell_evs.clone(), ..Default::default() })
            })
        });
        self.solve_each_column(&Layout::new(&self.rules, &self.composition), cache, |solved| {
            let SolvedColumn { column, problem, codes, solutions } = &solved;
            let cell_evs = problem.cell_evs(solutions, codes.as_ref());
            for solution in solutions {
                let (mut own, unseen) =
                    (solution.analysis(with_hands, with_bust), &solution.footing.odds.unseen);
                if self.rules.switch.is_some() {
                    own.ev_without_naturals = self.switch(solution, &cell_evs).0;
                }
                // Either of two cards that show may have been the first.
                let cards = unseen.showing.cards().count() as f64;
                for up in unseen.showing.cards() {
                    if let Some((chance, sums)) = &mut up_cards[up.index()] {
                        sums.add(unseen.chance_of_showing / cards / *chance, &own);
                    }
                }
            }
            if let Some((_, sums)) = &mut up_cards[column.heading().index()] {
                sums.cell_evs[column.place_of_block() * ROWS..][..ROWS].copy_from_slice(&cell_evs);
            }
            if column.example().is_some() {
                *chart.column_mut(*column) =
                    codes.clone().unwrap_or_else(|| problem.closest_column(solutions));
            }
        });
        Analysis { chart, up_cards }
    }

    /// Returns the game that `analysis` evaluated, for the simulator to play.
    pub fn game(&self, analysis: &Analysis, cache: &mut OddsCache) -> Game {
        let by_composition = self.strategy_choice == StrategyChoice::CompositionDependent;
        let mut game = Game::new(self.rules, Strategy::Chart(analysis.chart.clone()));
        if !by_composition && self.rules.switch.is_none() {
            return game;
        }
        let as_chart = self.with_chart(analysis.chart.clone());
        let problem = if by_composition { self } else { &as_chart };
        let (layout, mut preferences, mut swaps) =
            (Layout::new(&self.rules, &self.composition), vec![], vec![]);
        problem.solve_each_column(
            &layout,
            cache,
            |SolvedColumn { problem, codes, solutions, .. }| {
                let cell_evs =
                    self.rules.switch.map(|_| problem.cell_evs(&solutions, codes.as_ref()));
                for solution in solutions {
                    let showing = solution.footing.odds.unseen.showing;
                    swaps.extend(
                        cell_evs.map(|cell_evs| (showing, self.switch(&solution, &cell_evs).1)),
                    );
                    preferences.push((showing, solution.preferences));
                }
            },
        );
        if by_composition {
            game.strategy = Strategy::Composition(
                ByComposition::new(layout.graph, &self.rules, preferences).into(),
            );
        }
        Game { swaps: Swaps::new(swaps), ..game }
    }

    /// One who plays by a chart swaps by the EVs of its cells.
    fn switch(&self, solution: &Solution, cell_evs: &[Option<f64>; ROWS]) -> (f64, Vec<bool>) {
        let chance = solution.footing.odds.results.of(DealerResult::Natural);
        let points = |holding: Holding| match holding.hand.pair().map(ChartRow::Pair) {
            _ if holding.is_natural() => analysis::ev_of_natural(&self.rules, chance),
            pair => {
                cell_evs[pair.unwrap_or(ChartRow::of_total(holding.hand)).index()].unwrap_or(0.0)
            }
        };
        let is_by_chart = self.strategy_choice != StrategyChoice::CompositionDependent;
        solution.switch(&self.composition, is_by_chart.then(|| HandValues::new(points)))
    }

    fn given_chart(&self) -> Option<Chart> {
        match &self.strategy_choice {
            StrategyChoice::Chart(chart) => Some(Chart::clone(chart)),
            StrategyChoice::StandsOn(total) => {
                Some(Chart::standing_on(*total, self.rules.dealer_exposed))
            }
            StrategyChoice::BestChart | StrategyChoice::CompositionDependent => None,
        }
    }

    fn solve_each_column(
        &self,
        layout: &Layout,
        cache: &mut OddsCache,
        mut report: impl FnMut(SolvedColumn),
    ) {
        let (given, all_odds) = (self.given_chart(), cache.odds(self.composition, &self.rules));
        let column_of = |odds: &UpCardOdds| Column::from(odds.unseen.showing);
        for of_column in all_odds.chunk_by(|one, next| column_of(one) == column_of(next)) {
            let footing = |odds| (odds, Footing::new(layout, odds));
            let footings =
                of_column.iter().map(footing).map(|(odds, it)| (odds.unseen.chance_of_showing, it));
            let (column, problem) =
                (column_of(&of_column[0]), &ColumnProblem::new(layout, footings.collect()));
            let (codes, solutions) =
                match (&self.strategy_choice, given.as_ref().map(|it| it.column(column))) {
                    (_, Some(codes)) => (Some(codes.clone()), problem.solve(Policy::Chart(codes))),
                    (StrategyChoice::BestChart, _) => {
                        let (codes, solutions) = problem.by_totals();
                        (Some(codes), solutions)
                    }
                    _ => (None, problem.solve(Policy::Best)),
                };
            report(SolvedColumn { column, problem, codes, solutions });
        }
    }
}

struct SolvedColumn<'a> {
    column: Column,
    problem: &'a ColumnProblem<'a>,
    /// Play by composition has no codes.
    codes: Option<ChartColumn>,
    solutions: Vec<Solution<'a>>,
}

/// The cache keeps the dealer's odds of the last solve. They are most of the work, and the next
/// variant often has the same.
#[derive(Default)]
pub(crate) struct OddsCache(Option<((ShoeComposition, Dealer, bool), Vec<UpCardOdds>)>);

impl OddsCache {
    /// Returns the odds for each hand that the dealer can show, with those of a column together.
    fn odds(&mut self, shoe: ShoeComposition, rules: &Rules) -> &[UpCardOdds] {
        let key = (shoe, Dealer::new(rules), rules.dealer_exposed);
        self.0.take_if(|(last, _)| *last != key);
        let solve = || {
            let mut showings = Showing::all(rules);
            showings.sort_by_key(|&showing| Column::from(showing));
            let odds =
                showings.into_iter().filter_map(|it| UpCardOdds::new(&shoe, &key.1, it)).collect();
            (key, odds)
        };
        &self.0.get_or_insert_with(solve).1
    }
}
