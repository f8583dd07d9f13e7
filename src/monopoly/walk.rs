//! One token's turns, played from the rules with real throws. It knows nothing of the chain.
//!
//! As in the chain, cards are drawn independently and none is held.

use super::board::{Card, RentRule, Space};
use super::dice::Cup;
use super::movement::{Fate, JailPolicy, Movement, Token};
use crate::engine::Generator;

pub(crate) struct Walker {
    pub movement: Movement,
    pub cup: Cup,
    policy: JailPolicy,
}

/// Where one throw left the token.
#[derive(Clone, Copy)]
pub(crate) struct Rest {
    pub token: Token,
    pub total: u16,
    pub rent: RentRule,
}

impl Walker {
    pub fn new(movement: &Movement, policy: JailPolicy) -> Self {
        Self { movement: movement.clone(), cup: Cup::new(movement.rules.dice), policy }
    }

    /// Plays a turn, and reports each throw of it.
    #[inline(always)]
    pub fn turn(
        &self,
        token: &mut Token,
        generator: &mut Generator,
        mut on_rest: impl FnMut(Rest, &mut Generator),
    ) {
        if self.policy == JailPolicy::Leave {
            token.misses = None;
        }
        loop {
            let throw = self.cup.throw(generator);
            let (rent, again) = match self.movement.fate(token, throw) {
                Fate::Jailed => (RentRule::Usual, false),
                Fate::Moves { again, .. } => match self.advance(token, throw.total, generator) {
                    Some(rent) => (rent, again),
                    None => (RentRule::Usual, false),
                },
            };
            on_rest(Rest { token: *token, total: throw.total, rent }, generator);
            if !again {
                return;
            }
        }
    }

    /// Moves the token until it comes to rest. `None` if it is sent to jail.
    #[inline(always)]
    fn advance(
        &self,
        token: &mut Token,
        squares: u16,
        generator: &mut Generator,
    ) -> Option<RentRule> {
        let board = &*self.movement.board;
        let mut step = board.forward(token.square, squares);
        loop {
            token.square = step.to;
            let card = match self.movement.space(step.to) {
                Space::GoToJail => Card::GoToJail,
                Space::Card(deck) => {
                    let cards = &board.decks[usize::from(deck)].cards;
                    cards[generator.below(cards.len() as u32) as usize]
                }
                _ => return Some(step.rent),
            };
            if card == Card::GoToJail {
                *token = self.movement.jailed();
                return None;
            }
            match board.step_of(card, step.to) {
                Some(next) => step = next,
                None => return Some(RentRule::Usual),
            }
        }
    }
}
