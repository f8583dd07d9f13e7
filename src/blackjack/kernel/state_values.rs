//! This module finds what each state of an automaton is worth, were every card put back.

use super::automaton::{Automaton, CardTransition, Ending, event};
use crate::blackjack::rules::{Prices, RANKS, Rank};
use crate::blackjack::strategy::{Condition, SkewedShoe};

/// This is what can be expected from one point of a round on.
#[derive(Clone, Copy, Default)]
pub(super) struct Expectation {
    /// The bets that are still in play will win this much.
    pub bets: f64,
    /// Each dealer result has this chance, which is known only in a round with a split.
    pub dealer: [f32; 8],
}

impl Expectation {
    fn add(&mut self, chance: f64, Self { bets, dealer }: Self) {
        self.bets += chance * bets;
        self.dealer.iter_mut().zip(dealer).for_each(|(sum, it)| *sum += chance as f32 * it);
    }
}

pub(super) struct StateValues<'a> {
    pub automaton: &'a Automaton,
    /// The shoe gives the chances of cards, and the count at which forks are taken.
    shoe: SkewedShoe,
    pub prices: Prices,
    expectations: Vec<Expectation>,
}

impl<'a> StateValues<'a> {
    pub fn new(automaton: &'a Automaton, shoe: SkewedShoe, prices: Prices) -> Self {
        let expectations = vec![Expectation::default(); automaton.transitions().len() / RANKS];
        let mut values = Self { automaton, shoe, prices, expectations };
        for state in automaton.states_from_last() {
            let mut sum = Expectation::default();
            for (card, chance) in Rank::ALL.into_iter().zip(shoe.chances) {
                sum.add(chance, values.after(automaton.next(state, card)));
            }
            values.expectations[state / RANKS] = sum;
        }
        values
    }

    pub fn of(&self, state: usize) -> Expectation {
        self.expectations[state / RANKS]
    }

    /// Returns the expectation from a transition on, with what the transition itself settles.
    pub fn after(&self, transition: CardTransition) -> Expectation {
        self.after_draws(transition, 0)
    }

    /// The draw of suits is known to be at least `lowest`, in the fork that leads here.
    fn after_draws(&self, mut transition: CardTransition, lowest: u64) -> Expectation {
        if transition.event() == event::FORK {
            let fork = self.automaton.forks()[transition.state()];
            let Condition::Suits { from, .. } = fork.condition else {
                return self.after(fork.branches[usize::from(self.usually_holds(fork.condition))]);
            };
            let chance = from.saturating_sub(lowest) as f64 / ((1 << 32) - lowest).max(1) as f64;
            let mut sum = Expectation::default();
            sum.add(chance, self.after(fork.branches[0]));
            sum.add(1.0 - chance, self.after_draws(fork.branches[1], from));
            return sum;
        }
        let Some(settlement) = self.automaton.take_settlement(&mut transition) else {
            let at_end = |Ending { payoff, .. }| Expectation {
                bets: payoff.payoff().bets(self.prices),
                dealer: [0.0; 8],
            };
            let ending = self.automaton.ending_of(transition);
            return ending.map_or_else(|| self.of(transition.state()), at_end);
        };
        if let Some(known) = settlement.dealer.map(usize::from) {
            let dealer = std::array::from_fn(|result| f32::from(result == known));
            return Expectation {
                bets: f64::from(settlement.parts[known]) * self.prices.part,
                dealer,
            };
        }
        let Expectation { bets, dealer } = self.of(transition.state());
        let waiting =
            dealer.iter().zip(settlement.parts).map(|(chance, parts)| chance * f32::from(parts));
        Expectation { bets: bets + f64::from(waiting.sum::<f32>()) * self.prices.part, dealer }
    }

    fn usually_holds(&self, condition: Condition) -> bool {
        condition.holds(|_| self.shoe.count, |_| 0)
    }

    /// Returns what each card, drawn in this state, adds to the value of the round.
    pub fn gains(&self, state: usize) -> [f64; RANKS] {
        Rank::ALL
            .map(|card| self.after(self.automaton.next(state, card)).bets - self.of(state).bets)
    }

    /// Returns the mean cards in a round, and how its EV changes with the share of each rank.
    pub fn cards_and_sensitivities(&self) -> (f64, [f64; RANKS]) {
        let mut visits = vec![0.0; self.expectations.len()];
        visits[Automaton::START] = 1.0;
        let (mut cards, mut sensitivities) = (0.0, [0.0; RANKS]);
        for state in self.automaton.states_from_last().rev() {
            let here = visits[state / RANKS];
            cards += here;
            for (card, gain) in Rank::ALL.into_iter().zip(self.gains(state)) {
                sensitivities[card.index()] += here * gain;
                let next = self.automaton.next(state, card);
                let mut next = self.automaton.resolve(next, |it| self.usually_holds(it));
                self.automaton.take_settlement(&mut next);
                visits[next.state() / RANKS] += here * self.shoe.chances[card.index()];
            }
        }
        (cards, sensitivities)
    }
}
