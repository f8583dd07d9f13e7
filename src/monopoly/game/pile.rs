//! A deck in play.

use crate::monopoly::board::Card;

/// The cards lie in a ring, so that putting one underneath only moves the top.
pub(super) struct Pile {
    cards: Vec<Card>,
    top: usize,
}

impl Pile {
    pub fn new(cards: Vec<Card>) -> Self {
        Self { cards, top: 0 }
    }

    pub fn len(&self) -> usize {
        self.cards.len()
    }

    /// Makes any one of the cards the top one.
    pub fn cut(&mut self, place: usize) {
        self.top = place;
    }

    /// The top card goes underneath, unless it is one to keep. `None` if players hold them all.
    #[inline(always)]
    pub fn draw(&mut self) -> Option<Card> {
        let card = *self.cards.get(self.top)?;
        if matches!(card, Card::GetOutOfJail) {
            self.cards.remove(self.top);
        } else {
            self.top += 1;
        }
        self.top = if self.top == self.cards.len() { 0 } else { self.top };
        Some(card)
    }

    pub fn take_back_jail_card(&mut self) {
        self.cards.insert(self.top, Card::GetOutOfJail);
        self.top = (self.top + 1) % self.cards.len();
    }
}
