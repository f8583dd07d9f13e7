//! The cards that are left beside those that the dealer shows give the chances of the next one.

use crate::blackjack::rules::{Hand, RANKS, Rank, RankCounts, ShoeComposition, Showing};

/// Wherever a method takes `gone`, those cards are known to have left too.
pub(crate) struct Unseen {
    pub showing: Showing,
    /// The dealer shows those cards with this chance.
    pub chance_of_showing: f64,
    pub counts: RankCounts,
    /// The next card has these chances while no other has gone.
    pub chances: [f64; RANKS],
    size: u32,
    pub is_finite: bool,
}

impl Unseen {
    /// Returns `None` if the shoe has no such cards to show.
    pub fn new(composition: &ShoeComposition, showing: Showing) -> Option<Self> {
        let (mut counts, is_finite) = (composition.counts(), composition.is_finite());
        let has_two_orders = showing.exposed.is_some_and(|card| card != showing.up);
        let mut chance_of_showing = if has_two_orders { 2.0 } else { 1.0 };
        for card in showing.cards().map(Rank::index) {
            chance_of_showing *= f64::from(counts[card]) / f64::from(counts.iter().sum::<u32>());
            counts[card] = counts[card].checked_sub(is_finite.into())?;
        }
        let size: u32 = counts.iter().sum();
        let chances = counts.map(|count| f64::from(count) / f64::from(size));
        Some(Self { showing, chance_of_showing, counts, chances, size, is_finite })
    }

    /// Returns the chance that the next card is of this rank.
    pub fn chance(&self, card: Rank, gone: Hand) -> f64 {
        self.chance_of_run(card, 1, gone)
    }

    /// Deals the first cards after an event of chance `before`. Returns the chance of it all, and the
    /// cards that are then gone.
    pub fn deal(&self, before: f64, cards: impl Iterator<Item = Rank>) -> (f64, Hand) {
        cards.fold((before, Hand::default()), |(chance, gone), card| {
            (chance * self.chance(card, gone), gone.with(card))
        })
    }

    /// Returns the chance that this many cards in a row are of this rank.
    pub fn chance_of_run(&self, card: Rank, length: u32, gone: Hand) -> f64 {
        let (mut ways, mut all_ways) = (1.0, 1.0);
        for drawn in 0..length {
            let left = |count: u32, gone: u8| {
                if self.is_finite { count.saturating_sub(u32::from(gone) + drawn) } else { count }
            };
            ways *= f64::from(left(self.counts[card.index()], gone.cards().count(card)));
            all_ways *= f64::from(left(self.size, gone.len()).max(1));
        }
        ways / all_ways
    }

    /// Returns the chance that the dealer has a natural.
    pub fn natural(&self, gone: Hand) -> f64 {
        match (self.showing.up.natural_partner(), self.showing.exposed) {
            (Some(partner), None) => self.chance(partner, gone),
            (partner, exposed) => f64::from(partner.is_some() && partner == exposed),
        }
    }
}
