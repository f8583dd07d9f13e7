//! A criterion is what a player asks of a trade before it agrees.

use crate::monopoly::board::Money;
use crate::monopoly::bots::expert::swap::Terms;

/// A player acts against its criterion with this chance.
const LAPSE_RATE: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TradeCriterion {
    /// The player wants a better position, as the expert values it.
    Position,
    /// The player wants no loss at list prices, and to keep its reserve.
    ListPrices,
    /// The player also wants to complete a group, and as many as the other side does.
    ListPricesAndGroup,
    NoTrade,
}

/// A proposition is a trade as one side sees it.
#[derive(Clone, Copy)]
pub(crate) struct Proposition {
    pub terms: Terms,
    pub pay: Money,
    pub improves_position: bool,
}

impl Proposition {
    pub(crate) fn cash_left(&self) -> Money {
        self.terms.cash - self.pay
    }
}

impl TradeCriterion {
    pub(crate) const ALL: [Self; 4] =
        [Self::Position, Self::ListPrices, Self::ListPricesAndGroup, Self::NoTrade];

    /// Returns the chance of a yes, given the chance that the cash left will `cover` the reserve.
    pub(crate) fn approval(self, proposition: &Proposition, cover: f64) -> f64 {
        let Proposition { terms, pay, improves_position } = *proposition;
        let is_even = pay <= terms.list_gain;
        let gains_a_group = terms.own_groups >= terms.other_groups.max(1);
        match self {
            Self::Position => f64::from(improves_position),
            Self::ListPrices => f64::from(is_even) * cover,
            Self::ListPricesAndGroup => f64::from(is_even && gains_a_group) * cover,
            Self::NoTrade => 0.0,
        }
    }
}

/// Returns the chance of the answer that was given, if `approval` is the chance of a yes.
pub(crate) fn likelihood(approval: f64, agreed: bool) -> f64 {
    LAPSE_RATE + (1.0 - 2.0 * LAPSE_RATE) * if agreed { approval } else { 1.0 - approval }
}
