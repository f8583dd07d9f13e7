//! This module lists the ways in which the dealer can finish, and what each does to a hand.

use crate::blackjack::rules::{
    Bet, DealerResult, Facts, Hand, HandEnding, HandGraph, RANKS, Rules, ShoeComposition, Showing,
};

/// This is the lowest total to tell apart, since all under 17 fare alike.
pub(super) const LOWEST_TOTAL: u8 = 16;
/// A winning hand gains this much over a bust.
pub(super) const FULL_GAIN: f64 = 2.0;
/// There are this many totals to stand on, from [`LOWEST_TOTAL`] to 21.
pub(super) const TOTALS: usize = 6;

/// Any bet that stands is so much of one of these, and so much of the other.
#[derive(Clone, Copy)]
pub(crate) enum Wager {
    Even,
    /// This has nothing at risk, and wins the [`FULL_GAIN`].
    Lent,
}

impl Wager {
    pub const ALL: [Self; 2] = [Self::Even, Self::Lent];
}

/// This is all that the dealer's odds know of the rules. So rules with equal dealers can share
/// their odds, whatever rules are added.
#[derive(Clone, PartialEq)]
pub(crate) struct Dealer {
    /// This says if he takes a card. It is indexed by whether his hand is soft, and by its total.
    hits: [[bool; 32]; 2],
    /// Each of his results takes this off the [`FULL_GAIN`] of a wager, by the total it stands on.
    pub shortfalls: [[[f64; DealerResult::ALL.len()]; TOTALS]; Wager::ALL.len()],
}

impl Dealer {
    pub fn new(rules: &Rules) -> Self {
        let mut hits = [[false; 32]; 2];
        for &hand in HandGraph::of(&ShoeComposition::Infinite).hands() {
            hits[usize::from(hand.is_soft())][usize::from(hand.total())] = rules.dealer_hits(hand);
        }
        let bet = rules.parts_per_bet();
        let shortfalls = [(bet, bet), (2 * bet, 0)].map(|(to_win, at_risk)| {
            let shortfall = |total: u8, result: DealerResult| {
                let parts = |ending| {
                    let facts = Facts::default();
                    rules
                        .payoff(Bet { ending, to_win, at_risk, original: true, facts }, result)
                        .parts()
                };
                FULL_GAIN
                    - f64::from(parts(HandEnding::Stood(total)) - parts(HandEnding::Bust))
                        / f64::from(bet)
            };
            std::array::from_fn(|row| {
                DealerResult::ALL.map(|it| shortfall(LOWEST_TOTAL + row as u8, it))
            })
        });
        Self { hits, shortfalls }
    }

    /// Lists all finishes but those that simply lose, which are many: they are what remains of 1.
    pub fn finishes(
        &self,
        graph: &HandGraph,
        showing: Showing,
        card_weights: [f64; RANKS],
    ) -> Vec<Finish> {
        let mut finishes = Vec::new();
        let mut weights = vec![0.0; graph.hands().len()];
        weights[0] = 1.0;
        for (drawn, hand) in graph.hands().iter().enumerate() {
            let weight = weights[drawn];
            if weight == 0.0 {
                continue;
            }
            let hand = showing.cards().fold(*hand, Hand::with);
            let result = DealerResult::of(hand);
            if self.hits[usize::from(hand.is_soft())][usize::from(hand.total())] {
                for (card, next) in graph.successors(drawn) {
                    weights[next] += weight * card_weights[card.index()];
                }
            } else if !hand.is_bust() || self.shortfalls[0][0][result.index()] > 0.0 {
                finishes.push(Finish { drawn, result, weight });
            }
        }
        finishes
    }
}

/// A finish is a set of cards on which the dealer stops.
pub(crate) struct Finish {
    /// This is the cards' number in the graph of hands. Those that show are not among them.
    pub drawn: usize,
    pub result: DealerResult,
    /// This sums the product of the cards' weights over the orders in which he can draw them.
    pub weight: f64,
}

/// Each of [`DealerResult::ALL`] has a chance here. Unless 22 pushes, it is among the busts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DealerOdds {
    pub chances: [f64; 8],
}

impl DealerOdds {
    pub(super) fn new(finishes: &[Finish], chance: impl Fn(&Finish) -> f64) -> Self {
        let mut odds = [0.0; 8];
        finishes.iter().for_each(|finish| odds[finish.result.index()] += chance(finish));
        odds[DealerResult::Bust.index()] = 1.0 - odds.iter().sum::<f64>();
        Self { chances: odds }
    }

    pub fn of(&self, result: DealerResult) -> f64 {
        self.chances[result.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::blackjack::rules::Rank;

    #[test]
    fn finishes_are_as_many_as_an_independent_count_found() {
        let graph = HandGraph::of(&ShoeComposition::decks(1));
        let count = |hit_soft_17| {
            let dealer = Dealer::new(&Rules { hit_soft_17, ..Rules::default() });
            let by_up_card = Rank::ALL.map(|up| dealer.finishes(graph, up.into(), [1.0; RANKS]));
            by_up_card
                .map(|all| (all.len(), all.iter().map(|each| each.weight as u32).sum::<u32>()))
        };
        let high_cards = [(255, 796), (186, 478), (140, 319), (93, 160)];
        let standing =
            [(782, 4720), (1014, 10350), (788, 6149), (591, 3641), (451, 2223), (334, 1273)];
        let hitting =
            [(1029, 9808), (1044, 12417), (811, 7103), (604, 4118), (465, 2382), (334, 1432)];
        assert_eq!(count(false)[..], [&standing[..], &high_cards].concat());
        assert_eq!(count(true)[..], [&hitting[..], &high_cards].concat());
    }
}
