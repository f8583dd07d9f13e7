//! This module goes through every deal that decides a side bet.

use super::card::{Card, hand_of};
use super::{DecidedBy, SideBet, SideBetGame, Verdict};
use crate::blackjack::rules::Rank;

/// No dealer's hand has more cards than this.
pub(super) const MAX_CARDS: usize = 17;

/// A pack lists the cards that a bet tells apart, with the copies of each in the shoe.
pub(super) struct Pack {
    pub cards: Vec<Card>,
    pub copies: Vec<u32>,
    pub is_finite: bool,
}

/// A deal has just enough cards to decide a bet.
pub(super) struct Deal<'a> {
    pub cards: &'a [Card],
    /// These are the places of the cards in the pack.
    pub places: &'a [usize],
    /// The cards can come in this order in so many ways. It is a whole number, so sums are exact.
    pub ways: f64,
    pub verdict: Verdict,
}

impl Pack {
    pub fn new(bet: &SideBet, &SideBetGame { composition, deck, .. }: &SideBetGame) -> Self {
        let (cards, copies) = match bet.needs_decks() {
            true => Card::all(deck).map(|card| (card, composition.size() / deck.size())).unzip(),
            false => (Rank::ALL.map(Card::of_rank).into(), composition.counts().into()),
        };
        Self { cards, copies, is_finite: composition.is_finite() }
    }

    /// Returns the ways to draw the next card from so many, once some of them have `gone`.
    pub fn left(&self, cards: u32, gone: usize) -> f64 {
        cards.saturating_sub(if self.is_finite { gone as u32 } else { 0 }).into()
    }

    pub fn each_deal(&self, bet: &SideBet, game: &SideBetGame, visit: &mut dyn FnMut(Deal)) {
        let decide = |cards: &[Card]| match bet.decided_by {
            DecidedBy::Cards(decide) | DecidedBy::Ranks(decide) => decide(cards),
            DecidedBy::DealerBust(decide) => match hand_of(cards) {
                hand if hand.is_bust() => Some(decide(hand.len())),
                hand => (!game.dealer.dealer_hits(hand)).then_some(Verdict::Loses),
            },
        };
        self.deal_on((&mut Vec::new(), &mut Vec::new()), 1.0, &decide, visit);
    }

    fn deal_on(
        &self,
        (cards, places): (&mut Vec<Card>, &mut Vec<usize>),
        ways: f64,
        decide: &dyn Fn(&[Card]) -> Option<Verdict>,
        visit: &mut dyn FnMut(Deal),
    ) {
        if let Some(verdict) = decide(cards) {
            return visit(Deal { cards, places, ways, verdict });
        }
        for (place, (&card, &copies)) in self.cards.iter().zip(&self.copies).enumerate() {
            let left = self.left(copies, places.iter().filter(|&&it| it == place).count());
            if left > 0.0 {
                cards.push(card);
                places.push(place);
                self.deal_on((cards, places), ways * left, decide, visit);
                cards.pop();
                places.pop();
            }
        }
    }
}
