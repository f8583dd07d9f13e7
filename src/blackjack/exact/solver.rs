//! The value of every action on every hand against one up card, by backward induction.
//!
//! The peek needs no conditional probabilities. Pretend that the dealer takes his second card
//! last: the order of unseen cards changes no joint probability. A *value* then counts nothing for
//! the cases in which he has a natural, unless the rules let it take all bets. All the actions of
//! one hand are on the same scale, so the largest value is the best action.

use std::ops::{Index, IndexMut};

use super::odds::{Draw, Odds};
use crate::blackjack::card::Rank;
use crate::blackjack::chart::ChartColumn;
use crate::blackjack::hand::Hand;
use crate::blackjack::hand_graph::HandGraph;
use crate::blackjack::rules::{Ending, HoleCard, Options, Rules};
use crate::blackjack::strategy::{Action, Plan};

/// Values this close are equal but for rounding, and the earlier action is preferred.
pub(super) const TIE: f64 = 1e-14;

/// A strategy against one up card.
#[derive(Clone, Copy)]
pub(super) enum Policy<'a> {
    Chart(&'a ChartColumn),
    Plans(&'a [Plan]),
    AlwaysHit,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Values([f64; 5]);

impl Index<Action> for Values {
    type Output = f64;

    fn index(&self, action: Action) -> &f64 {
        &self.0[action as usize]
    }
}

impl IndexMut<Action> for Values {
    fn index_mut(&mut self, action: Action) -> &mut f64 {
        &mut self.0[action as usize]
    }
}

/// A hand of two cards or more that the shoe can deal.
pub(super) struct Holding {
    /// In the graph of hands.
    pub number: usize,
    pub hand: Hand,
    pub draw: Draw,
    /// What the rules allow, if the hand is not from a split.
    pub options: Options,
    /// A natural or a Charlie.
    pub forced: Option<Ending>,
}

pub(super) struct Solver<'a> {
    pub rules: &'a Rules,
    pub graph: &'static HandGraph,
    pub odds: &'a mut Odds,
    pub holdings: Vec<Holding>,
    /// By hand number. A natural has the values of an ordinary 21.
    pub values: Vec<Values>,
    /// By hand number, the chance of holding the hand if the player only ever hits.
    pub frequencies: Vec<f64>,
}

impl<'a> Solver<'a> {
    /// Finds the values that no strategy affects: standing, doubling and surrendering.
    pub fn new(rules: &'a Rules, graph: &'static HandGraph, odds: &'a mut Odds) -> Self {
        let holding = |(number, &hand): (usize, &Hand)| {
            let draw = odds.draw(hand.cards()).filter(|_| hand.len() >= 2)?;
            let (options, forced) =
                (rules.options(hand, odds.up, None), rules.forced_ending(hand, None));
            Some(Holding { number, hand, draw, options, forced })
        };
        let holdings: Vec<Holding> = graph.hands().iter().enumerate().filter_map(holding).collect();
        let dealer = odds.dealer(holdings.iter().map(|holding| holding.hand.cards()));
        let values = vec![Values::default(); graph.hands().len()];
        let mut solver = Self { rules, graph, odds, holdings, values, frequencies: Vec::new() };
        solver.frequencies = solver.reach(Policy::AlwaysHit);

        for (holding, dealer) in solver.holdings.iter().zip(dealer).rev() {
            let natural = holding.draw.natural;
            let mut values = Values::default();
            values[Action::Stand] = match holding.forced {
                Some(Ending::Charlie) => 1.0 - natural,
                _ => dealer.standing_on(holding.hand.total()),
            } - solver.lost_to_natural() * natural;
            if holding.hand.len() == 2 {
                values[Action::Double] =
                    2.0 * solver.after_one_card(holding, |next| solver.values[next][Action::Stand]);
                let surrender = if rules.surrenders_early() { -0.5 } else { -0.5 - natural / 2.0 };
                values[Action::Surrender] = surrender + solver.left_out(holding);
                values[Action::Split] = f64::NEG_INFINITY;
            }
            solver.values[holding.number] = values;
        }
        solver
    }

    /// The share of every stake that a value counts as lost to a dealer natural.
    pub fn lost_to_natural(&self) -> f64 {
        if self.rules.hole_card == HoleCard::AllBetsLost { 1.0 } else { 0.0 }
    }

    /// The loss of a first hand's bet to a dealer natural, as far as its values leave that out.
    pub fn left_out(&self, holding: &Holding) -> f64 {
        (1.0 - self.lost_to_natural()) * holding.draw.natural
    }

    /// The value of a bust, given the chance that the dealer has a natural.
    pub fn bust_value(&self, natural: f64) -> f64 {
        -(1.0 - natural) - self.lost_to_natural() * natural
    }

    fn after_one_card(&self, holding: &Holding, value_of: impl Fn(usize) -> f64) -> f64 {
        Rank::ALL.into_iter().fold(0.0, |sum, card| {
            let value = match self.graph.successor(holding.number, card) {
                Some(next) => value_of(next),
                None => self.bust_value(holding.draw.natural_after(card)),
            };
            sum + holding.draw.chances[card.index()] * value
        })
    }

    pub fn action(&self, policy: Policy, number: usize, options: Options) -> Action {
        match policy {
            Policy::Chart(column) => column.action(self.rules, self.graph.hands()[number], options),
            Policy::Plans(plans) => plans[number].action(options),
            Policy::AlwaysHit => Action::Hit,
        }
    }

    pub fn first_hands(&self) -> impl Iterator<Item = &Holding> {
        self.holdings.iter().filter(|holding| holding.hand.len() == 2)
    }

    /// Finds the values of hitting, where `hits` says whether a longer hand hits again.
    fn induct(&mut self, mut hits: impl FnMut(&Self, &Holding, Values) -> bool) {
        let mut played_on = vec![0.0; self.values.len()];
        for place in (0..self.holdings.len()).rev() {
            let holding = &self.holdings[place];
            let hit = self.after_one_card(holding, |next| played_on[next]);
            self.values[holding.number][Action::Hit] = hit;
            let values = self.values[holding.number];
            let hits = holding.forced.is_none() && hits(self, holding, values);
            played_on[holding.number] = if hits { hit } else { values[Action::Stand] };
        }
    }

    fn value_splits(&mut self, policy: Policy) {
        let splittable = self.first_hands().filter(|holding| holding.options.split);
        let pairs: Vec<(usize, Rank)> =
            splittable.filter_map(|holding| Some((holding.number, holding.hand.pair()?))).collect();
        for (number, rank) in pairs {
            self.values[number][Action::Split] = self.split_value(rank, policy);
        }
    }

    /// Finds all values for a player who follows `column` afterwards.
    pub fn follow(&mut self, column: &ChartColumn) {
        let policy = Policy::Chart(column);
        self.induct(|solver, holding, _| {
            solver.action(policy, holding.number, holding.options) == Action::Hit
        });
        self.value_splits(policy);
    }

    /// The best plans, and their values, for a player who never splits.
    pub fn optimize_without_splits(&mut self) -> Vec<Plan> {
        self.induct(|_, _, values| values[Action::Hit] > values[Action::Stand] + TIE);
        self.best_plans()
    }

    /// The best plans and their values. A split hand is played as the same cards are without a
    /// split, and split again whenever it may be: the strategy known as CDZ-.
    pub fn optimize(&mut self) -> Vec<Plan> {
        let plans = self.optimize_without_splits();
        self.value_splits(Policy::Plans(&plans));
        self.best_plans()
    }

    fn best_plans(&self) -> Vec<Plan> {
        let mut plans = vec![Plan::default(); self.values.len()];
        for holding in self.holdings.iter().filter(|holding| holding.forced.is_none()) {
            let values = self.values[holding.number];
            let mut best = values[Action::Stand];
            let mut improves = |action: Action, allowed: bool| {
                let improves = allowed && values[action] > best + TIE;
                best = if improves { values[action] } else { best };
                improves
            };
            plans[holding.number] = Plan {
                hit: improves(Action::Hit, true),
                double: improves(Action::Double, holding.options.double),
                split: improves(Action::Split, holding.options.split),
                surrender: improves(Action::Surrender, holding.options.surrender),
            };
        }
        plans
    }

    /// The expected gain against this up card, counting nothing for the player's naturals.
    /// The values must be those of `policy`.
    pub fn ev_without_naturals(&self, policy: Policy) -> f64 {
        let played = self.first_hands().filter(|holding| holding.forced.is_none());
        played.fold(0.0, |sum, holding| {
            let value =
                self.values[holding.number][self.action(policy, holding.number, holding.options)];
            sum + self.frequencies[holding.number] * (value - self.left_out(holding))
        })
    }

    /// The chance of a natural that the dealer does not match.
    pub fn winning_naturals(&self) -> f64 {
        let naturals = self.first_hands().filter(|holding| holding.forced.is_some());
        naturals
            .map(|holding| self.frequencies[holding.number] * (1.0 - holding.draw.natural))
            .sum()
    }
}
