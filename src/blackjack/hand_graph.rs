//! Every hand that is not bust, listed once, with the hand that each further card makes.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::card::{Pack, RANKS, Rank};
use super::hand::Hand;
use super::rules::LONGEST_CHARLIE;

/// Hands are numbered by rising points, so a card always leads to a higher number.
/// Number 0 is the empty hand.
pub(crate) struct HandGraph {
    hands: Vec<Hand>,
    successors: Vec<[Option<u16>; RANKS]>,
    numbers: FxHashMap<Hand, u16>,
    representative: fn(Hand) -> Hand,
}

static BY_CARDS: LazyLock<HandGraph> = LazyLock::new(|| HandGraph::new(|hand| hand));

/// When dealing changes no odds, only the total and the number of cards tell long hands apart.
static BY_TOTALS: LazyLock<HandGraph> = LazyLock::new(|| {
    HandGraph::new(|hand| if hand.len() > 2 { hand.outline(LONGEST_CHARLIE) } else { hand })
});

impl HandGraph {
    pub fn of(pack: &Pack) -> &'static Self {
        if pack.is_finite() { &BY_CARDS } else { &BY_TOTALS }
    }

    fn new(representative: fn(Hand) -> Hand) -> Self {
        let successors_of = |hand: Hand| {
            Rank::ALL
                .map(|rank| Some(representative(hand.with(rank))).filter(|next| !next.is_bust()))
        };
        let mut numbers = FxHashMap::default();
        let mut hands = vec![Hand::default()];
        let mut visited = 0;
        while let Some(&hand) = hands.get(visited) {
            let found = successors_of(hand).into_iter().flatten();
            hands.extend(found.filter(|&next| numbers.insert(next, 0).is_none()));
            visited += 1;
        }
        hands.sort_by_key(|hand| hand.points());
        numbers.extend(hands.iter().copied().zip(0..));
        let number = |hand: Option<Hand>| hand.map(|hand| numbers[&hand]);
        let successors = hands.iter().map(|&hand| successors_of(hand).map(number)).collect();
        Self { hands, successors, numbers, representative }
    }

    pub fn hands(&self) -> &[Hand] {
        &self.hands
    }

    /// The number of a hand that is not bust.
    pub fn find(&self, hand: Hand) -> usize {
        self.numbers[&(self.representative)(hand)].into()
    }

    /// `None` if the card busts the hand.
    pub fn successor(&self, number: usize, card: Rank) -> Option<usize> {
        self.successors[number][card.index()].map(usize::from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_3072_hands_of_two_cards_or_more() {
        assert_eq!(BY_CARDS.hands.iter().filter(|hand| hand.len() >= 2).count(), 3072);
    }
}
