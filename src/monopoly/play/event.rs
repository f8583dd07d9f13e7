//! A game reports what happens in it as events, which a replay or a test can watch.

use super::{State, Trade};
use crate::monopoly::board::{Card, Money, Square, Throw};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Party {
    Player(usize),
    Bank,
    /// The pot is the money on Free Parking.
    Pot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Salary,
    Price,
    Bid,
    Rent,
    Tax,
    Fine,
    Card,
    FreeParking,
    Buildings,
    Mortgage,
    Interest,
    Trade,
    Bankruptcy,
    Bonus,
    JailCard,
}

/// An event names players by seat, and deeds and groups by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Turn {
        round: u32,
        seat: usize,
    },
    /// This comes before the first round and at each of the observer's stops, if it has any.
    RoundsPlayed(u32),
    Threw(Throw),
    ThrewSpeedDie(SpeedFace),
    Moved(Square),
    Drew(Card),
    Jailed,
    UsedJailCard,
    Paid {
        from: Party,
        to: Party,
        amount: Money,
        reason: Reason,
    },
    Declined(usize),
    /// With no deed, the auction is of a building.
    LostAuction {
        seat: usize,
        bid: Money,
        deed: Option<usize>,
    },
    Traded {
        partner: usize,
    },
    Received {
        deed: usize,
        owner: Option<usize>,
    },
    Mortgaged(usize),
    Lifted(usize),
    BuildingsChanged(usize),
    Bankrupt {
        seat: usize,
        debt: Money,
    },
    Ended,
}

/// An observer sees each event just after it has happened.
pub(crate) trait Observer {
    /// If this is false, the game may take its fast path, which has no events.
    const WATCHES: bool = true;

    fn see(&mut self, state: &State, event: Event);

    /// Sees an offer of the player whose turn it is, which the partner has refused.
    fn see_refusal(&mut self, _offer: &Trade) {}

    /// Returns the first round, from this one on, after which the fast path must stop.
    fn next_stop(&self, round: u32) -> Option<u32> {
        Self::WATCHES.then_some(round)
    }
}

/// Nobody watches, at no cost.
impl Observer for () {
    const WATCHES: bool = false;

    #[inline(always)]
    fn see(&mut self, _: &State, _: Event) {}
}

/// The Speed Die shows one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpeedFace {
    /// The pips add to the throw.
    Pips(u16),
    /// The die shows the same pips as the two others, so the player moves to any square.
    Triple,
    /// The player moves by either of the other dice, or by both.
    Bus,
    /// The player moves as usual, and then on to the next deed for sale or, with none, the next rent.
    MrMonopoly,
}
