//! The luck that cards have for the later rounds of their shoe is summed once, as the shoe ends.
//!
//! A card's luck is its weighted value, less the weighted values of all the cards that are left.
//! Each card is among those for as long as it is not dealt. So its share of all such sums is known
//! from its place, and it costs one look-up.

use super::dealt_cards::Cards;
use crate::blackjack::kernel::control_variate::RankRow;
use crate::blackjack::rules::{RANKS, RankCounts};
use crate::engine::LANES;

pub(super) struct LaterLuck {
    /// Before each place, the weighted values of each rank have these sums.
    sums: Vec<[i64; RANKS]>,
    /// A card at each place has this weighted value, less its rank's sum up to there.
    terms: Vec<[i64; RANKS]>,
    cards: RankCounts,
}

impl LaterLuck {
    /// Both slices go by the place in a shoe of these `cards`, whose first ones are `burnt`.
    /// Returns `None` if no card has a value.
    pub fn new(
        values: &[RankRow],
        weights: &[[i16; 2]],
        cards: RankCounts,
        burnt: usize,
    ) -> Option<Self> {
        let (mut terms, mut sums) = (Vec::new(), vec![[0; RANKS]]);
        for (place, (values, weights)) in values.iter().zip(weights).enumerate() {
            let [weight, weighted_cards] =
                weights.map(|it| if place < burnt { 0 } else { it.into() });
            let value = |rank: usize| i64::from(values.0[rank]);
            let sum: [i64; RANKS] =
                std::array::from_fn(|rank| sums[place][rank] + weight * value(rank));
            terms.push(std::array::from_fn(|rank| weighted_cards * value(rank) - sum[rank]));
            sums.push(sum);
        }
        (!terms.is_empty()).then_some(Self { sums, terms, cards })
    }

    /// Returns the luck of the cards that a lane dealt before the position `end`.
    pub fn of_shoe(&self, cards: Cards, end: u32) -> i64 {
        let (lane, end) = (end % LANES as u32, (end as usize / LANES).min(self.terms.len()));
        let sums = &self.sums[end];
        let of_card = |(place, terms): (usize, &[i64; RANKS])| {
            let card = cards.at(lane, place);
            terms[card] + sums[card]
        };
        // This is as if no card had gone, which the cards that did go then put right.
        let of_all: i64 =
            sums.iter().zip(self.cards).map(|(sum, cards)| sum * i64::from(cards)).sum();
        self.terms[..end].iter().enumerate().map(of_card).sum::<i64>() - of_all
    }
}
