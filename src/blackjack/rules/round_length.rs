//! This module bounds the cards that one round can take, whatever the strategy.

use std::iter::repeat_n;

use super::{Rank, RankCounts, Rules};

/// Yields the points of each card, lowest first.
fn points_of(counts: &RankCounts) -> impl DoubleEndedIterator<Item = u32> {
    let copies = |rank: Rank| repeat_n(u32::from(rank.points()), counts[rank.index()] as usize);
    Rank::ALL.into_iter().flat_map(copies)
}

/// Before its last card a hand has at most 21 points, and the dealer's at most 16.
fn points_before_last_cards(hands: u32) -> u32 {
    21 * hands + 16
}

impl Rules {
    fn most_hands(&self, counts: &RankCounts) -> u32 {
        let hands = Rank::ALL.map(|rank| counts[rank.index()].min(self.hand_limit(rank).into()));
        hands.into_iter().fold(1, u32::max) * self.first_hands() as u32
    }

    /// Returns whether one round for one player might use up the shoe, which the solver cannot allow.
    pub fn may_use_up(&self, counts: &RankCounts) -> bool {
        self.may_use_up_with(counts, self.most_hands(counts))
    }

    /// Does the same where the player has at most so many hands still to play.
    pub fn may_use_up_with(&self, counts: &RankCounts, hands: u32) -> bool {
        // If the last cards are the highest ones and the rest is still too much, a card is left.
        points_of(counts).rev().skip(hands as usize).sum::<u32>() <= points_before_last_cards(hands)
    }

    /// Returns a number of cards that no round from this shoe exceeds.
    pub fn longest_round(&self, counts: &RankCounts, seats: usize) -> u32 {
        let hands = self.most_hands(counts) * seats as u32;
        let fitting = points_of(counts).scan(points_before_last_cards(hands), |room, points| {
            room.checked_sub(points).map(|rest| *room = rest)
        });
        fitting.count() as u32 + hands + 1
    }
}
