//! The exact value of a split with resplits, from the values of single hands. After Eric Farmer.
//!
//! A hand is played on its own cards alone, so what the other hands draw is to it unseen cards,
//! which do not change its expectation. All that matters is how many of the second cards were of
//! the pair's rank, and how many were not. "Not that rank" is "any card" less "that rank", so the
//! split is a signed sum of single hands, each with some further pair cards out of the shoe.

use super::flow::End;
use super::solver::{Policy, Solver};
use crate::blackjack::card::Rank;
use crate::blackjack::hand::{Cards, Hand};
use crate::blackjack::rules::{DealerResult, Split};

/// How many times a single hand counts, with a given number of further pair cards gone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Multiples {
    /// A hand that may not split again, and takes any second card.
    any_card: f64,
    /// A hand whose second card is known not to be of the pair's rank.
    other_rank: f64,
}

/// The multiples for 0, 1, 2... further pair cards, when up to `limit` hands may be made.
fn multiples(limit: usize) -> Vec<Multiples> {
    /// Goes through every sequence of second cards until all hands have one or the limit is met.
    fn visit(limit: usize, resplits: usize, others: usize, multiples: &mut [Multiples]) {
        let waiting = resplits + 2 - others;
        if waiting > 0 && resplits + 2 < limit {
            visit(limit, resplits + 1, others, multiples);
            return visit(limit, resplits, others + 1, multiples);
        }
        for (more, coefficient) in signed_binomials(others).enumerate().filter(|_| waiting > 0) {
            multiples[resplits + more].any_card += waiting as f64 * coefficient;
        }
        for (more, coefficient) in signed_binomials(others.saturating_sub(1)).enumerate() {
            multiples[resplits + more].other_rank += others as f64 * coefficient;
        }
    }
    let mut multiples = vec![Multiples::default(); 2 * limit - 3];
    visit(limit, 0, 0, &mut multiples);
    multiples
}

/// The coefficients of (1 - x) to this power.
fn signed_binomials(power: usize) -> impl Iterator<Item = f64> {
    (0..=power).scan(1.0, move |next, place| {
        Some(std::mem::replace(next, -*next * (power - place) as f64 / (place + 1) as f64))
    })
}

impl Solver<'_> {
    /// The value of splitting a pair, and splitting again whenever the rules allow.
    pub fn split_value(&mut self, rank: Rank, policy: Policy) -> f64 {
        let limit = self.rules.hand_limit(rank);
        let at_limit = Some(Split { rank, hands: limit });
        let lone_card = self.graph.find(Hand::of([rank]));
        let lost = self.lost_to_natural();
        let mut value = 0.0;
        let mut standing = Vec::new();
        let mut reach = vec![0.0; self.graph.hands().len()];

        // The chance that this many cards in a row are of the pair's rank.
        let mut all_pair_cards = 1.0;
        for (further, multiples) in (0..).zip(multiples(limit.into())) {
            let Some(draw) = self.odds.draw(Cards::default().with(rank, further + 2)) else {
                break;
            };
            reach.fill(0.0);
            for card in Rank::ALL {
                let multiple =
                    multiples.any_card + if card == rank { 0.0 } else { multiples.other_rank };
                if let Some(hand) = self.graph.successor(lone_card, card) {
                    reach[hand] = all_pair_cards * multiple * draw.chances[card.index()];
                }
            }
            let elsewhere = Cards::default().with(rank, further + 1);
            self.flow(&mut reach, elsewhere, at_limit, policy, |end| match end {
                End::Stands { gone, total, stake } => standing.push((gone, total, stake)),
                End::Bust { natural, stake } => value += stake * self.bust_value(natural),
                End::Charlie { natural, stake } => {
                    value += stake * (1.0 - natural - lost * natural)
                }
            });
            all_pair_cards *= draw.chances[rank.index()];
        }

        let dealer = self.odds.dealer(standing.iter().map(|&(gone, ..)| gone));
        standing.into_iter().zip(dealer).fold(value, |value, ((_, total, stake), dealer)| {
            value + stake * (dealer.standing_on(total) - lost * dealer.of(DealerResult::Natural))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::blackjack::rules::MOST_HANDS;

    #[test]
    fn the_multiples_for_four_hands_are_the_known_ones() {
        let found: Vec<_> =
            multiples(4).iter().map(|each| (each.any_card, each.other_rank)).collect();
        assert_eq!(found, [(0.0, 2.0), (0.0, 4.0), (14.0, -6.0), (-14.0, 2.0), (4.0, 0.0)]);
    }

    #[test]
    fn hands_worth_one_each_give_the_expected_number_of_hands() {
        const PAIRING: f64 = 0.3;
        fn expected_hands(limit: usize, made: usize, waiting: usize) -> f64 {
            if waiting == 0 || made == limit {
                return made as f64;
            }
            PAIRING * expected_hands(limit, made + 1, waiting + 1)
                + (1.0 - PAIRING) * expected_hands(limit, made, waiting - 1)
        }
        for limit in 2..=MOST_HANDS.into() {
            let hands: f64 = (0..)
                .zip(multiples(limit))
                .map(|(further, each)| {
                    PAIRING.powi(further) * (each.any_card + each.other_rank * (1.0 - PAIRING))
                })
                .sum();
            assert!((hands - expected_hands(limit, 2, 2)).abs() < 1e-12, "up to {limit} hands");
        }
    }
}
