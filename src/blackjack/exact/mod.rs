//! Exact blackjack: the EV of a strategy off the top of a shoe, and the tables behind it.
//!
//! Each up card is solved on its own. The infinite deck goes through the same induction, over a
//! small table of totals in place of the 3,072 hands of a finite shoe.

mod analysis;
mod dealer_tree;
mod derive;
mod flow;
mod odds;
mod solver;
mod split;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::sync::Arc;

use serde::Serialize;

pub(crate) use analysis::Analysis;
use odds::Odds;
use solver::{Policy, Solver};

use super::card::{Counts, Pack, RANKS, Rank};
use super::chart::Chart;
use super::hand_graph::HandGraph;
use super::rules::Rules;
use super::strategy::Strategy;

/// The strategy that a config asks for.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) enum Player {
    BestChart,
    Composition,
    Chart(Arc<Chart>),
    StandsOn(u8),
}

/// What to solve. The fields that the dealer's odds depend on come first.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Problem {
    pub pack: Pack,
    pub rules: Rules,
    pub player: Player,
}

impl Problem {
    /// `with_hands` adds the values of all first hands.
    pub fn analyse(&self, with_hands: bool) -> Analysis {
        let given = match &self.player {
            Player::Chart(chart) => Some(Chart::clone(chart)),
            Player::StandsOn(total) => Some(Chart::standing_on(*total)),
            Player::BestChart | Player::Composition => None,
        };
        let with_bust = matches!(self.player, Player::StandsOn(_));
        let mut columns = given.clone().unwrap_or_else(|| Chart::standing_on(17)).0;
        let up_cards = self.solve_each_up_card(|solver| {
            let column = &mut columns[solver.odds.up.index()];
            let plans;
            let policy = if self.player == Player::Composition {
                plans = solver.optimize();
                *column = solver.closest_column(Policy::Plans(&plans));
                Policy::Plans(&plans)
            } else {
                match given {
                    Some(_) => solver.follow(column),
                    None => *column = solver.best_column(),
                }
                Policy::Chart(column)
            };
            solver.analysis(policy, with_hands, with_bust)
        });
        Analysis::new(&self.pack, Chart(columns), up_cards)
    }

    /// The strategy that `analysis` evaluated, for the simulator to play.
    pub fn strategy(&self, analysis: &Analysis) -> Strategy {
        if self.player != Player::Composition {
            return Strategy::Chart(analysis.chart.clone());
        }
        let graph = HandGraph::of(&self.pack);
        // An up card that the pack lacks is never dealt, but the automaton asks about it.
        let unused = || vec![Default::default(); graph.hands().len()];
        let plans = self.solve_each_up_card(|solver| solver.optimize());
        Strategy::Composition { graph, plans: plans.map(|plans| plans.unwrap_or_else(unused)) }
    }

    fn solve_each_up_card<T>(&self, mut solve: impl FnMut(&mut Solver) -> T) -> [Option<T>; RANKS] {
        type Shared = ((Pack, bool, bool), [Option<Odds>; RANKS]);
        thread_local! {
            /// The dealer's odds are most of the work, and the next variant often has the same.
            static LAST_ODDS: RefCell<Option<Shared>> = const { RefCell::new(None) };
        }
        let Self { pack, rules, .. } = self;
        let key = (*pack, rules.hit_soft_17, rules.dealer_22_pushes);
        LAST_ODDS.with_borrow_mut(|last| {
            last.take_if(|(last_key, _)| *last_key != key);
            let (_, odds) =
                last.get_or_insert_with(|| (key, Rank::ALL.map(|up| Odds::new(pack, rules, up))));
            odds.each_mut().map(|odds| {
                Some(solve(&mut Solver::new(rules, HandGraph::of(pack), odds.as_mut()?)))
            })
        })
    }
}

/// Whether one round for one player might use up the whole pack. The solver cannot take such a one.
pub(crate) fn may_run_out(counts: &Counts, rules: &Rules) -> bool {
    let hands = Rank::ALL.map(|rank| counts[rank.index()].min(rules.hand_limit(rank).into()));
    let hands = hands.into_iter().fold(1, u32::max);
    let highest_first = Rank::ALL.into_iter().rev();
    let cards = highest_first.flat_map(|rank| {
        std::iter::repeat_n(u32::from(rank.points()), counts[rank.index()] as usize)
    });
    // Before its last card a hand has at most 21 points, and the dealer's at most 16. So if the
    // last cards are the highest ones and the rest is still more than that, a card is always left.
    let mut points = cards.skip(hands as usize).scan(0, |sum, points| {
        *sum += points;
        Some(*sum)
    });
    !points.any(|sum| sum > 21 * hands + 16)
}
