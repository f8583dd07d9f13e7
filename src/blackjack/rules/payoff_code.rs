//! Payoffs are coded as small numbers, so that they can index tables.

use super::{MAX_HANDS, Payoff};

/// Naturals come first, and then parts of a bet in the order 0, -1, 1, -2, 2...
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PayoffCode(pub u16);

/// Insurance loses half a bet or wins a whole one, in halves or in twentieths.
const NATURALS: [Payoff; 5] = [
    Payoff::Natural,
    Payoff::InsuredNatural(-1),
    Payoff::InsuredNatural(2),
    Payoff::InsuredNatural(-10),
    Payoff::InsuredNatural(20),
];

impl PayoffCode {
    pub const NATURALS: usize = NATURALS.len();
    /// Classic blackjack has codes below this, since its most is every hand doubled, and insurance.
    pub const CLASSIC: usize = NATURALS.len() + 2 * (4 * MAX_HANDS as usize + 2) + 1;
    /// A classic round without a split has a code below this.
    pub const UNSPLIT: usize = 16;

    #[inline(always)]
    pub const fn new(payoff: Payoff) -> Self {
        Self(match payoff {
            Payoff::Natural => 0,
            Payoff::InsuredNatural(parts) => 1 + (parts > 0) as u16 + 2 * (parts.abs() > 2) as u16,
            Payoff::Parts(parts) => NATURALS.len() as u16 + ((parts << 1) ^ (parts >> 15)) as u16,
        })
    }

    #[inline(always)]
    pub fn payoff(self) -> Payoff {
        match self.0.checked_sub(NATURALS.len() as u16) {
            None => NATURALS[usize::from(self.0)],
            Some(place) => Payoff::Parts((place >> 1) as i16 ^ -((place & 1) as i16)),
        }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..).map(Self)
    }
}

/// Returns the place of a number in the order 0, -1, 1, -2, 2...
pub(crate) const fn zigzag(number: i8) -> u8 {
    ((number << 1) ^ (number >> 7)) as u8
}

pub(crate) const fn unzigzag(place: u8) -> i8 {
    (place >> 1) as i8 ^ -((place & 1) as i8)
}
