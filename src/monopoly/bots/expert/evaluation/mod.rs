//! This module values a position. Each player's `holdings` in the groups, its `prospects` of
//! completing more and its building `projects` are run forward in a `projection`. A player's *lead*
//! is the wealth that it ends with above its rivals', the strongest counting most.
//!
//! The master goes on from there. It takes `features` of the projection, of the players' `stakes` in
//! open groups and of the `timing`, and its network turns them into a chance of winning.

mod features;
mod holdings;
mod projection;
mod projects;
mod prospects;
mod stakes;
mod timing;

use arrayvec::ArrayVec;

use super::ExpertView;
use super::swap::Swap;
use crate::monopoly::board::{BitSet, MAX_PLAYERS, Money};
use holdings::{GroupValue, Holdings};
use prospects::GroupProspects;
use stakes::Stakes;
use timing::Timing;

type BySeat<T> = [T; MAX_PLAYERS];

/// This weight has one value among rivals who never trade, and another among rivals who do.
#[derive(Clone, Copy)]
struct BlendedWeight {
    without_trades: f64,
    with_trades: f64,
}

impl BlendedWeight {
    fn at(self, trade_chance: f64) -> f64 {
        self.without_trades + trade_chance * (self.with_trades - self.without_trades)
    }
}

/// The evaluator holds what the present position shares with those that a deal could lead to.
pub(super) struct PositionEvaluator<'a> {
    view: &'a ExpertView<'a>,
    survivors: ArrayVec<usize, MAX_PLAYERS>,
    /// This says how far to count on trades, from 0 to 1.
    trade_chance: f64,
    /// Each player is thought to keep this much cash, if it is modelled.
    reserves: BySeat<Option<f64>>,
    /// This is the price of all the deeds that the bank has.
    for_sale: f64,
    prospects: GroupProspects,
    /// Only a view with an outlook needs this.
    timing: Option<Timing>,
    groups: Vec<GroupValue>,
    holdings: Holdings,
}

/// A scenario is one way in which the deeds could be owned.
pub(super) struct Scenario<'a> {
    evaluator: &'a PositionEvaluator<'a>,
    holdings: Holdings,
    /// The split groups are worth this much to each player.
    bargaining: BySeat<f64>,
    /// Only a view with an outlook needs these.
    stakes: Option<BySeat<Stakes>>,
}

impl<'a> PositionEvaluator<'a> {
    pub fn new(view: &'a ExpertView, reserves: BySeat<Option<f64>>, trade_chance: f64) -> Self {
        let (board, prospects) = (view.board(), GroupProspects::new(view, trade_chance));
        let value = |group| GroupValue::new(view, &prospects, group, |deed| view.state.owner(deed));
        let groups: Vec<_> = (0..board.groups.len()).map(value).collect();
        let mut holdings = Holdings::default();
        view.players().for_each(|seat| holdings.finances[seat].cash = view.cash(seat) as f64);
        groups.iter().enumerate().for_each(|(group, value)| holdings.add(view, group, value));
        let deeds = board.deeds.iter().zip(&view.state.titles);
        let unsold = deeds.filter(|(_, title)| title.owner.is_none());
        let for_sale = unsold.map(|(deed, _)| deed.price).sum::<Money>() as f64;
        let survivors = view.players().collect();
        let timing = view.outlook.map(|_| Timing::new(view));
        Self {
            view,
            survivors,
            trade_chance,
            reserves,
            for_sale,
            prospects,
            timing,
            groups,
            holdings,
        }
    }

    pub fn now(&self) -> Scenario<'_> {
        self.scenario(self.holdings.clone(), |deed| self.view.state.owner(deed))
    }

    #[inline(always)]
    fn scenario(&self, holdings: Holdings, owner: impl Fn(usize) -> Option<usize>) -> Scenario<'_> {
        let bargaining = self.prospects.of_splits(&holdings.splits);
        let stakes = self.view.outlook.map(|_| Stakes::of_all(self.view, &self.prospects, owner));
        Scenario { evaluator: self, holdings, bargaining, stakes }
    }

    /// Returns the scenario in which the bank has given this deed to this player.
    pub fn after_sale(&self, deed: usize, seat: usize) -> Scenario<'_> {
        self.after([self.view.board().deeds[deed].rank].into_iter().collect(), |_| seat)
    }

    pub fn after_swap(&self, swap: Swap) -> Scenario<'_> {
        self.after(swap.deeds, |deed| swap.seats[swap.receiver(self.view, deed)])
    }

    /// Returns the scenario in which these deeds have changed hands for just their transfer fees.
    fn after(&self, moved: BitSet, receiver: impl Fn(usize) -> usize) -> Scenario<'_> {
        let (view, board, mut holdings) = (self.view, self.view.board(), self.holdings.clone());
        let mut groups = BitSet::default();
        for deed in board.by_price(moved) {
            groups.put(board.deeds[deed].group as u8, true);
            holdings.finances[receiver(deed)].cash -= view.state.transfer_fee(board, deed) as f64;
        }
        let owner = |deed: usize| match moved.contains(board.deeds[deed].rank) {
            true => Some(receiver(deed)),
            false => view.state.owner(deed),
        };
        for group in groups.into_iter().map(usize::from) {
            holdings.remove(group, &self.groups[group]);
            holdings.add(view, group, &GroupValue::new(view, &self.prospects, group, owner));
        }
        self.scenario(holdings, owner)
    }
}
