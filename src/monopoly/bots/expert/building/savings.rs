//! Some cash is better kept for a group which a trade under discussion would complete.

use crate::monopoly::board::{Money, Square};
use crate::monopoly::bots::expert::ExpertView;
use crate::monopoly::play::Trade;

#[derive(Default)]
pub(super) struct Savings {
    /// This much would pay for the trade, and for the building that would then pay best.
    wanted: f64,
    /// This is weighted by the chance of the deal, and covers the rounds that a building is judged by.
    rent_per_cost: f64,
}

impl Savings {
    pub fn for_trade(view: &ExpertView, trade: &Trade) -> Self {
        let turns = (1.0 + view.weights.later_rounds) * view.rivals().count() as f64;
        let would_own = |deed: Square| {
            trade.take.contains(&deed)
                || view.owner(deed) == Some(view.me()) && !trade.give.contains(&deed)
        };
        let for_group = |&deed: &Square| {
            let curve = &view.odds().rent_curves[view.deed(deed).group];
            let end = curve.best_run(0, curve.rents.len().saturating_sub(1))?;
            let rent_per_cost = view.weights.chance_of_deal * turns * curve.rent_per_cost(0, end);
            Some(Self { wanted: trade.pay as f64 + curve.cost(0, end), rent_per_cost })
        };
        let completing = trade.take.iter().filter(|&&deed| view.group(deed).all(would_own));
        let by_pay = |one: &Self, other: &Self| one.rent_per_cost.total_cmp(&other.rent_per_cost);
        completing.filter_map(for_group).max_by(by_pay).unwrap_or_default()
    }

    /// Returns the rent that is expected to be missed if only this much is left.
    pub fn loss_with(&self, left: Money) -> f64 {
        self.rent_per_cost * (self.wanted - left as f64).max(0.0)
    }
}
