//! This module says who sits where at a table.

pub(crate) const MAX_SEATS: usize = 7;

/// The player is the one whose results count. Each of his spots is a seat, with a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seat {
    Other,
    Player(usize),
}

/// These are the seats of one round, in the order in which they are dealt and played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Seats {
    pub before: u8,
    pub own: u8,
    pub after: u8,
}

impl Seats {
    pub const ALONE: Self = Self::behind(0);

    /// Seats the player last, with one spot.
    pub const fn behind(other_players: u8) -> Self {
        Self { before: other_players, own: 1, after: 0 }
    }

    /// While the player only watches, someone else plays one spot in his place.
    #[inline(always)]
    pub fn with_spots(self, own: u8) -> Self {
        Self { before: self.before + u8::from(own == 0), own, ..self }
    }

    #[inline(always)]
    pub fn others(self) -> u8 {
        self.before + self.after
    }

    #[inline(always)]
    pub fn all(self) -> usize {
        usize::from(self.others() + self.own)
    }

    #[inline(always)]
    pub fn at(self, place: usize) -> Seat {
        let spot = place.checked_sub(self.before.into());
        spot.filter(|&spot| spot < self.own.into()).map_or(Seat::Other, Seat::Player)
    }
}
