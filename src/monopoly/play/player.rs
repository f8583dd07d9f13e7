//! This module records what one player has.

use crate::monopoly::board::{BitSet, Money, Token};

#[derive(Clone, Debug, Default)]
pub(crate) struct Player {
    pub cash: Money,
    pub token: Token,
    /// Each card is known by the number of the deck that it came from.
    pub jail_cards: Vec<u8>,
    pub is_out: bool,
    /// This is true until the player passes Go, but only under a rule that waits for that.
    pub is_on_first_lap: bool,
    pub estate: Estate,
    /// While the player has less cash than this, the bot has nothing to do before throwing.
    /// Any change that might give it something sets this to zero.
    pub idle_below: Money,
    /// These are the bot's promises of the same names in [`Shortcuts`](super::Shortcuts).
    pub waits_in_jail: bool,
    pub idles_through_sales: bool,
}

impl Player {
    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.cash < self.idle_below
    }

    #[inline(always)]
    pub fn may_seek_release(&self) -> bool {
        self.token.is_in_jail() & (!self.waits_in_jail | !self.jail_cards.is_empty())
    }

    /// Returns whether the bot must be asked anything before the first throw of a turn.
    #[inline(always)]
    pub fn has_questions(&self) -> bool {
        !self.is_idle() | self.may_seek_release()
    }

    #[inline(always)]
    pub fn collects_rent(&self, rent_in_jail: bool) -> bool {
        rent_in_jail || !self.token.is_in_jail()
    }
}

/// An estate sums up one player's titles, which spares every turn a search of the board.
/// Its sets hold deeds by [rank](crate::monopoly::board::Deed::rank).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Estate {
    pub deeds: BitSet,
    pub mortgages: BitSet,
    /// These are all the streets of the colour groups in which the player lacks just one.
    pub in_near_groups: BitSet,
    pub in_full_groups: BitSet,
    /// This set alone holds the numbers of colour groups, and not deeds.
    pub full_groups: BitSet,
}
