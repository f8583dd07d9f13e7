//! A side bet is one unit that is placed before the deal, and paid for certain cards.
//!
//! Each bet is defined once, in [`bets`]. Its exact odds, and the tables by which the kernel plays
//! it, come from trying that definition on every deal.

mod bets;
mod card;
mod classes;
mod deals;
mod odds;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::rules::{Deck, Rules, ShoeComposition};
use card::Card;

pub(crate) use bets::SIDE_BETS;
pub(crate) use classes::{ClassTables, SideCards};
pub(crate) use odds::{Chances, SideBetOdds};

/// A bet other than on the dealer's hand looks at no more than the spot's first two cards, the up
/// card and the next card of the shoe, in that order. The last is the hole card if there is one.
const FIRST_CARDS: usize = 4;

pub(crate) struct SideBet {
    /// This is its name in a config and in the files.
    pub name: &'static str,
    pub title: &'static str,
    /// Only the first of these that applies is paid. Each has its usual odds, to 1.
    pub outcomes: &'static [(&'static str, f64)],
    decided_by: DecidedBy,
    /// Combinations are counted with cards in groups of these sizes, and in any order within each.
    groups: &'static [u32],
    /// These tens have an effect of removal that differs from the others'.
    notable_tens: Option<NotableTens>,
}

type NotableTens = (&'static str, fn(Card) -> bool);

/// This is given some of the [`FIRST_CARDS`], and returns `None` if it needs another.
type Decide = fn(&[Card]) -> Option<Verdict>;

enum DecidedBy {
    Cards(Decide),
    /// The bet goes by no suit or face.
    Ranks(Decide),
    /// The bet loses unless the dealer busts, and then goes by how many cards he holds.
    DealerBust(fn(u8) -> Verdict),
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    /// This is the outcome's place in the bet's list.
    Wins(usize),
    Loses,
    NotOffered,
}

impl SideBet {
    pub fn needs_decks(&self) -> bool {
        matches!(self.decided_by, DecidedBy::Cards(_))
    }

    /// For such a bet, the dealer finishes his hand even if no hand is live.
    pub fn is_on_dealers_hand(&self) -> bool {
        matches!(self.decided_by, DecidedBy::DealerBust(_))
    }

    /// Returns the place of a verdict among the [`Chances`].
    fn place_of(&self, verdict: Verdict) -> Option<usize> {
        match verdict {
            Verdict::Wins(outcome) => Some(outcome),
            Verdict::Loses => Some(self.outcomes.len()),
            Verdict::NotOffered => None,
        }
    }
}

/// This is all that side bets know of a game.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SideBetGame {
    composition: ShoeComposition,
    deck: Deck,
    /// These rules are the default ones, but for how the dealer draws.
    dealer: Rules,
}

impl SideBetGame {
    pub fn new(composition: ShoeComposition, deck: Deck, rules: &Rules) -> Self {
        let dealer = Rules { hit_soft_17: rules.hit_soft_17, ..Rules::default() };
        Self { composition, deck, dealer }
    }
}

pub(crate) struct SolvedBet {
    pub odds: SideBetOdds,
    classes: classes::Classes,
}

/// The cache keeps the last solve of each bet, since the next variant often has the same shoe.
#[derive(Default)]
pub(crate) struct SideBetCache(FxHashMap<&'static str, (SideBetGame, Arc<SolvedBet>)>);

impl SideBetCache {
    pub fn solve(&mut self, bet: &SideBet, game: SideBetGame) -> Arc<SolvedBet> {
        // Only a bet on his hand depends on how the dealer draws.
        let dealer = if bet.is_on_dealers_hand() { game.dealer } else { Rules::default() };
        let game = SideBetGame { dealer, ..game };
        if let Some((_, solved)) = self.0.get(bet.name).filter(|(last, _)| *last == game) {
            return solved.clone();
        }
        let (classes, class_chances) = classes::classify(bet, &game);
        let solved =
            Arc::new(SolvedBet { odds: SideBetOdds::new(bet, &game, class_chances), classes });
        self.0.insert(bet.name, (game, solved.clone()));
        solved
    }
}
