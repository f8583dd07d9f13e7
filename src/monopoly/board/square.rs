//! This module defines squares, the steps between them, and money.

use serde::Serialize;

use crate::config::{Diagnostic, Value};
use crate::table::Cell;

/// Money is a whole amount of the board's currency.
pub type Money = i64;

pub(crate) const MAX_MONEY: Money = 10_000_000;
pub(super) const MAX_TIMES: i64 = 100;
/// No result of [`Board::rent`](super::Board::rent) is larger than this.
pub(crate) const MAX_RENT: Money = MAX_MONEY * MAX_TIMES;
pub(crate) const MAX_SQUARES: usize = 200;

pub(super) fn money(value: &Value) -> Result<Money, Diagnostic> {
    value.integer(0..=MAX_MONEY)
}

pub(super) fn multiplier(value: &Value) -> Result<Money, Diagnostic> {
    value.integer(1..=MAX_TIMES)
}

/// A square is known by its number on the board, counted from 0 at Go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Square(pub(crate) u8);

impl Square {
    pub(crate) const GO: Self = Self(0);

    /// Returns the square's number on the board.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl From<Square> for Cell {
    fn from(square: Square) -> Self {
        Self::Integer(square.0.into())
    }
}

/// The card that moved a token can change the rent that it owes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum RentRule {
    Usual,
    Times(u8),
    /// The rent is this many times a fresh throw, whatever the owner holds.
    FreshThrowTimes(u8),
}

/// A step is a move along the board, after which the new square takes effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub to: Square,
    /// This counts the times that the token passes or lands on Go, going forwards.
    pub laps: u16,
    pub rent: RentRule,
}
