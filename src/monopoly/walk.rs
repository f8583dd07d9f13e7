//! One token's turns, played from the rules with real throws. It knows nothing of the chain.
//!
//! As in the chain, cards are drawn independently and none is held.

use super::board::{Card, RentRule, Space, Square};
use super::dice::Cup;
use super::movement::{Fate, JailPolicy, Movement, Token};
use crate::engine::Generator;

pub(crate) struct Walker {
    pub movement: Movement,
    pub cup: Cup,
    policy: JailPolicy,
    /// By square.
    leads: Vec<Vec<Lead>>,
}

/// The effect of one card on one square, worked out in advance.
#[derive(Clone, Copy)]
struct Lead {
    to: Square,
    rent: RentRule,
    jails: bool,
    /// Whether the new square moves the token again.
    goes_on: bool,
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
        let leads = movement.board.squares().map(|square| leads_from(movement, square)).collect();
        Self { movement: movement.clone(), cup: Cup::new(movement.rules.dice), policy, leads }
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
        token.square = self.movement.board.forward(token.square, squares).to;
        let mut leads = &self.leads[token.square.index()];
        if leads.is_empty() {
            return Some(RentRule::Usual);
        }
        loop {
            let lead = leads[generator.below(leads.len() as u32) as usize];
            token.square = lead.to;
            if lead.jails {
                *token = self.movement.jailed();
                return None;
            }
            if !lead.goes_on {
                return Some(lead.rent);
            }
            leads = &self.leads[lead.to.index()];
        }
    }
}

/// What the square can do to a token: one lead for each card, or none if it leaves the token be.
fn leads_from(movement: &Movement, square: Square) -> Vec<Lead> {
    let cards: &[Card] = match movement.space(square) {
        Space::GoToJail => &[Card::GoToJail],
        Space::Card(deck) => &movement.board.decks[usize::from(deck)].cards,
        _ => &[],
    };
    let lead = |&card: &Card| {
        let step = movement.board.step_of(card, square);
        Lead {
            to: step.map_or(square, |step| step.to),
            rent: step.map_or(RentRule::Usual, |step| step.rent),
            jails: card == Card::GoToJail,
            goes_on: step.is_some_and(|step| {
                matches!(movement.space(step.to), Space::GoToJail | Space::Card(_))
            }),
        }
    };
    cards.iter().map(lead).collect()
}
