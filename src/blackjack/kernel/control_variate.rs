//! The control variate is the luck of each card, in integers whose mean is exactly zero.
//!
//! Give each rank a value before a card is drawn. With N cards left, N times the value of the card
//! that comes, less the value of all N, has mean zero whatever the values are. So has any multiple
//! that is fixed beforehand. Good values make the sum over a round nearly its result less its EV.

use rustc_hash::FxHashMap;

use super::automaton::{CardTransition, SplitWinnings, event};
use super::state_values::StateValues;
use crate::blackjack::rules::{
    DealingRules, RANKS, Rank, RankCounts, Shoe, ShoeComposition, Shuffle,
};

/// Luck fits 16-bit arithmetic in a shoe of up to 400 decks.
pub(crate) const MAX_CONTROLLED_CARDS: u32 = 20_800;

/// The ranks are padded to this many, to fill a vector.
pub(super) const WIDTH: usize = 16;

/// A row has a number for each rank, and then zeros.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct RankRow(pub [i16; WIDTH]);

impl RankRow {
    #[inline(always)]
    pub fn new(mut of_rank: impl FnMut(usize) -> i16) -> Self {
        let mut row = [0; WIDTH];
        for (rank, number) in row[..RANKS].iter_mut().enumerate() {
            *number = of_rank(rank);
        }
        Self(row)
    }

    #[inline(always)]
    pub fn of_cards(cards: &RankCounts) -> Self {
        Self::new(|rank| cards[rank] as i16)
    }
}

/// The scale sets the units in which luck is measured.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LuckScale {
    value_per_bet: f64,
    /// Each card's luck is weighted by about this over the number of cards left.
    weighted_cards: u16,
}

impl LuckScale {
    /// Returns `None` if the shoe is too large.
    pub fn new(composition: &ShoeComposition, blackjack_pays: f64) -> Option<Self> {
        let size = composition.size();
        (size <= MAX_CONTROLLED_CARDS).then(|| Self {
            // A round's luck has room for 64 bets of 1,024.
            value_per_bet: 1024.0 / (blackjack_pays / 16.0).ceil(),
            // A weight that is rounded up must still fit, times the cards left, in 16 bits.
            weighted_cards: ((i16::MAX as u32 - size / 2) / size * size) as u16,
        })
    }

    pub fn bets_per_unit(&self) -> f64 {
        1.0 / (self.value_per_bet * f64::from(self.weighted_cards))
    }

    /// Card values stay within half of their range, so that two can be added.
    fn card_value(&self, bets: f64) -> i16 {
        const LIMIT: f64 = (i16::MAX / 2) as f64;
        (bets * self.value_per_bet).round().clamp(-LIMIT, LIMIT) as i16
    }
}

/// This holds what is the same in every lane when a card is drawn.
#[derive(Clone, Copy)]
pub(super) struct Draw {
    pub weight: i16,
    /// This is the weight times the number of cards left.
    pub weighted_cards: i16,
    /// Each card has this value to the rounds that are still to come.
    pub later_rounds: RankRow,
}

impl Draw {
    /// Returns what to multiply each rank's value by, if `card` is drawn from `left`.
    #[inline(always)]
    pub fn surprise(&self, card: usize, left: &RankRow) -> RankRow {
        let mut surprise = ONE_RANK[card % WIDTH];
        for (drawn, left) in surprise.0.iter_mut().zip(&left.0) {
            *drawn = (*drawn & self.weighted_cards).wrapping_sub(left.wrapping_mul(self.weight));
        }
        surprise
    }
}

/// Each row has all bits set at its own rank, and none elsewhere.
pub(super) static ONE_RANK: [RankRow; WIDTH] = {
    let mut rows = [RankRow([0; WIDTH]); WIDTH];
    let mut rank = 0;
    while rank < RANKS {
        rows[rank].0[rank] = -1;
        rank += 1;
    }
    rows
};

/// Returns the luck of a card. Sums may wrap along the way, but a round's total fits.
#[inline(always)]
pub(super) fn luck(card_values: &[i16], surprise: &RankRow) -> i32 {
    let product = |(&value, factor): (&i16, i16)| i32::from(value) * i32::from(factor);
    card_values.iter().zip(surprise.0).map(product).fold(0, i32::wrapping_add)
}

/// All that a step needs of one state fits in this one line of the cache.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct StateLine {
    pub card_values: [i16; RANKS],
    pub transitions: [u32; RANKS],
}

/// The control variate holds the value of each card, at each point of a round and of a shoe.
pub(super) struct ControlVariate {
    scale: LuckScale,
    lines: Vec<StateLine>,
    /// Each state in which the dealer draws after a split has a row for each of his results. It
    /// holds the value of each card to a part of a bet on that result.
    pub dealer_card_values: FxHashMap<usize, [RankRow; 8]>,
    /// This is indexed by the number of cards dealt.
    later_rounds: Vec<RankRow>,
}

impl ControlVariate {
    pub fn new(values: &StateValues, scale: LuckScale) -> Self {
        let automaton = values.automaton;
        let line = |(number, &transitions): (usize, &[u32; RANKS])| StateLine {
            card_values: values.gains(number * RANKS).map(|bets| scale.card_value(bets)),
            transitions,
        };
        let lines = automaton.transitions().as_chunks().0.iter().enumerate().map(line).collect();

        let mut dealer_card_values = FxHashMap::default();
        let branches = automaton.forks().iter().flat_map(|fork| fork.branches);
        let transitions =
            automaton.transitions().iter().copied().map(CardTransition).chain(branches);
        for transition in transitions.filter(|each| event::is_dealer_after_split(each.event())) {
            let state = transition.state();
            dealer_card_values.entry(state).or_insert_with(|| {
                let before = values.of(state).dealer;
                let after = Rank::ALL.map(|card| values.after(automaton.next(state, card)).dealer);
                let gain =
                    |card: usize, result: usize| f64::from(after[card][result] - before[result]);
                std::array::from_fn(|result| {
                    RankRow::new(|card| scale.card_value(gain(card, result) * values.prices.part))
                })
            });
        }
        Self { scale, lines, dealer_card_values, later_rounds: Vec::new() }
    }

    /// Adds to each card's value what its removal does to the rest of the shoe. That suits a flat
    /// bettor only: it would be noise in the results at one count.
    pub fn look_ahead(&mut self, values: &StateValues, dealing: &DealingRules) {
        if !dealing.composition.is_finite() {
            return;
        }
        let (own_cards, sensitivities) = values.cards_and_sensitivities();
        let cards_per_round = own_cards * (1.0 + (dealing.seats.all() - 1) as f64 / 2.0);
        let cut = match dealing.shuffle {
            Shuffle::AfterCards(cut) => f64::from(cut),
            Shuffle::AfterRounds(rounds) => {
                f64::from(dealing.burn_cards) + f64::from(rounds - 1) * cards_per_round
            }
        };
        let size = dealing.composition.size();
        let card_values = |dealt: u32| {
            let rounds_per_card_left =
                (cut - f64::from(dealt)) / cards_per_round / f64::from(size - dealt);
            let bets_per_card_left = rounds_per_card_left * f64::from(dealing.seats.own);
            RankRow::new(|card| self.scale.card_value(-sensitivities[card] * bets_per_card_left))
        };
        self.later_rounds = (1..size.min(cut as u32)).map(card_values).collect();
    }

    /// Returns each card's value to later rounds, by the number of cards dealt, as far as it has any.
    #[inline(always)]
    pub fn later_rounds(&self) -> &[RankRow] {
        &self.later_rounds
    }

    /// Lists the two weights of a [`Draw`] by the number of cards dealt. The infinite deck has one pair.
    pub fn weights(&self, composition: &ShoeComposition) -> Vec<[i16; 2]> {
        let (size, fewest) =
            (composition.size(), if composition.is_finite() { 1 } else { composition.size() });
        (fewest..=size)
            .rev()
            .map(|left| self.draw(0, left))
            .map(|it| [it.weight, it.weighted_cards])
            .collect()
    }

    /// Describes the draw of a card from `cards_left`, after `dealt` others.
    #[inline(always)]
    pub fn draw(&self, dealt: usize, cards_left: u32) -> Draw {
        let weight = (u32::from(self.scale.weighted_cards) + cards_left / 2) / cards_left;
        Draw {
            weight: weight as i16,
            weighted_cards: (weight * cards_left) as i16,
            later_rounds: self.later_rounds.get(dealt).copied().unwrap_or_default(),
        }
    }

    /// Describes the draw of a card that has just left the shoe, and gives its surprise.
    #[inline(always)]
    pub fn surprise(&self, card: Rank, shoe: &Shoe) -> (Draw, RankRow) {
        let left = shoe.left_before(card);
        let draw =
            self.draw(shoe.dealt() as usize - 1, left.into_iter().fold(0, u32::wrapping_add));
        (draw, draw.surprise(card.index(), &RankRow::of_cards(&left)))
    }

    /// Returns a line for each state of the automaton.
    pub fn lines(&self) -> &[StateLine] {
        &self.lines
    }

    #[inline(always)]
    pub fn line(&self, state: usize) -> &StateLine {
        &self.lines[state / RANKS]
    }
}

/// Returns what each card of the dealer's is worth to the earlier hands of a split.
pub(super) fn split_card_values(by_result: &[RankRow; 8], winnings: SplitWinnings) -> RankRow {
    RankRow::new(|rank| {
        let rows = by_result.iter().zip(winnings.parts);
        rows.map(|(row, parts)| row.0[rank].wrapping_mul(parts)).fold(0, i16::wrapping_add)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::blackjack::testing::seeded_cases;

    proptest! {
        #![proptest_config(seeded_cases(2000))]

        #[test]
        fn luck_sums_to_exactly_zero_over_the_cards_that_could_come(
            left in prop_oneof![prop::array::uniform10(0..3_u32), prop::array::uniform10(0..=2000_u32)],
            gone in prop_oneof![Just(0), 0..800_u32],
            card_values in any::<[i16; RANKS]>(),
        ) {
            let cards_left: u32 = left.iter().sum();
            prop_assume!(cards_left > 0);
            let mut fresh = left;
            fresh[0] += gone;
            let scale = LuckScale::new(&ShoeComposition::Finite(fresh), 1.5).unwrap();
            let variate = ControlVariate { scale, lines: Vec::new(), dealer_card_values: FxHashMap::default(), later_rounds: Vec::new() };
            let (draw, card_values) = (variate.draw(0, cards_left), card_values.map(|value| value / 2));
            let of_card = |card: usize| i64::from(luck(&card_values, &draw.surprise(card, &RankRow::of_cards(&left))));
            prop_assert!(draw.weight > 0 && draw.weighted_cards > 0);
            prop_assert_eq!((0..RANKS).map(|card| i64::from(left[card]) * of_card(card)).sum::<i64>(), 0);
        }
    }
}
