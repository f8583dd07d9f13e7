//! Side bets see the faces and suits that the rest of the game ignores.

use crate::blackjack::rules::{Deck, Hand, RANKS, Rank};

pub(super) const ACE: u8 = 1;
const TEN: u8 = 10;
pub(super) const QUEEN: u8 = 12;
pub(super) const KING: u8 = 13;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Suit {
    Spades,
    Hearts,
    Diamonds,
    Clubs,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Card {
    /// Faces run from the [`ACE`] to the [`KING`].
    pub face: u8,
    pub suit: Suit,
}

impl Card {
    pub fn all(deck: Deck) -> impl Iterator<Item = Self> {
        let suits = [Suit::Spades, Suit::Hearts, Suit::Diamonds, Suit::Clubs];
        let faces = (ACE..=KING).filter(move |&face| deck == Deck::Standard || face != TEN);
        faces.flat_map(move |face| suits.map(|suit| Self { face, suit }))
    }

    /// Returns one card that stands for all of a rank.
    pub fn of_rank(rank: Rank) -> Self {
        Self { face: rank.points(), suit: Suit::Spades }
    }

    pub fn rank(self) -> Rank {
        Rank::ALL[usize::from(self.face).min(RANKS) - 1]
    }

    pub fn is_red(self) -> bool {
        matches!(self.suit, Suit::Hearts | Suit::Diamonds)
    }
}

pub(super) fn hand_of(cards: &[Card]) -> Hand {
    Hand::of(cards.iter().map(|card| card.rank()))
}

pub(super) fn are_suited(cards: &[Card]) -> bool {
    cards.iter().all(|card| card.suit == cards[0].suit)
}

/// Returns the faces, lowest first.
pub(super) fn faces<const N: usize>(cards: [Card; N]) -> [u8; N] {
    let mut faces = cards.map(|card| card.face);
    faces.sort_unstable();
    faces
}
