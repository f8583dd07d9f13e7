//! This module finds what the expert can raise, and what it costs to be short of cash.

use super::ExpertView;
use crate::monopoly::board::{Money, Token};
use crate::monopoly::chain::Landings;
use crate::monopoly::play::{Liquidation, RentDue};

/// A mortgage costs this share of what it raises, in interest.
const INTEREST: f64 = 0.1;

/// Funds are the expert's means, and the rents that it may soon have to pay.
pub(super) struct Funds {
    pub cash: Money,
    /// The deeds outside full groups can still be mortgaged for this much.
    pub credit: Money,
    /// Each bill is a chance and an amount.
    bills: Vec<(f64, f64)>,
}

impl Funds {
    pub fn new(view: &ExpertView) -> Self {
        let (board, me) = (view.board(), view.me());
        let token = view.state.players[me].token;
        let [next_turn, free_turn] =
            [token, Token::on(token.square)].map(|from| view.odds().next_turn(from));
        let landings = next_turn.iter().zip(free_turn);
        let bill = |((next, free), due): ((&Landings, &Landings), &RentDue)| {
            let mut landings =
                free.times(if token.is_in_jail() { view.weights.after_jail } else { 0.0 });
            landings.add(next, 1.0);
            (usize::from(due.owner) != me && due.rent > 0 && landings.count > 0.0)
                .then(|| (landings.count, landings.rent(due.rent.into()) / landings.count))
        };
        Self {
            cash: view.cash(me),
            credit: spare_deeds(view).map(|deed| board.deeds[deed].mortgage()).sum(),
            bills: landings.zip(&view.state.rents_due).filter_map(bill).collect(),
        }
    }

    pub fn total(&self) -> Money {
        self.cash + self.credit
    }

    /// Returns what a bill costs beyond itself after this much has been spent: interest while there
    /// is credit, and then the loss on buildings that are sold at half their cost.
    pub fn loss_on(&self, bill: f64, spending: Money) -> f64 {
        let (cash, total) = ((self.cash - spending).max(0), self.total() - spending);
        INTEREST * (bill - cash as f64).max(0.0) + (bill - total as f64).max(0.0)
    }

    /// Returns the expected loss on the coming rents, after this much has been spent.
    pub fn risk_after(&self, spending: Money) -> f64 {
        self.bills.iter().map(|&(chance, bill)| chance * self.loss_on(bill, spending)).sum()
    }

    /// Returns the interest on the mortgages that this much spending needs.
    pub fn interest_on(&self, spending: Money) -> f64 {
        INTEREST * (spending - self.cash).max(0) as f64
    }
}

/// Returns the unmortgaged deeds outside full groups.
pub(super) fn spare_deeds(view: &ExpertView) -> impl Iterator<Item = usize> {
    let estate = view.estate();
    view.board().by_price(estate.deeds - estate.in_full_groups - estate.mortgages)
}

/// Returns what one of the expert's deeds would earn at this level, in one turn of one opponent.
fn rent_at(view: &ExpertView, number: usize, level: u8) -> f64 {
    let deed = &view.board().deeds[number];
    let owned = view.state.groups[deed.group].owned[view.me()];
    view.odds().long_run[number].rent(view.board().rent(deed, owned.into(), level))
}

/// Returns the rent that a mortgage on the deed loses, for each coin that it raises.
pub(super) fn rent_per_mortgage(view: &ExpertView, deed: usize) -> f64 {
    rent_at(view, deed, 0) / view.board().deeds[deed].mortgage().max(1) as f64
}

/// Picks what to give up for a debt. Spare deeds go first, since a mortgage is cheap to undo.
/// Within each kind, it takes whatever loses the least rent for the cash that it raises.
pub(super) fn cheapest_liquidation(view: &ExpertView) -> Option<Liquidation> {
    let (board, state, me) = (view.board(), view.state, view.me());
    let mortgage = |deed: usize| {
        (rent_per_mortgage(view, deed), Liquidation::Mortgage(board.deeds[deed].square))
    };
    let in_group = |number: usize| {
        let (deed, level) = (&board.deeds[number], state.titles[number].level);
        if !state.may_sell(board, me, number) {
            return state.may_mortgage(board, me, number).then(|| mortgage(number));
        }
        let loss = rent_at(view, number, level) - rent_at(view, number, level - 1);
        let refund = deed.refund_per_building().max(1) as f64;
        Some((loss / refund, Liquidation::SellBuilding(deed.square)))
    };
    let by_loss = |one: &(f64, _), other: &(f64, _)| one.0.total_cmp(&other.0);
    let in_groups =
        || board.by_price(view.estate().in_full_groups).filter_map(in_group).min_by(by_loss);
    spare_deeds(view).map(mortgage).min_by(by_loss).or_else(in_groups).map(|(_, choice)| choice)
}
