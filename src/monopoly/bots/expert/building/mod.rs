//! Building is a `knapsack` problem: each full group offers a list of `steps`, and the plan takes
//! the first few of each. Mortgages pay for it, and are lifted when there is nothing to build.
//! Advice plays out a wider range of `options`.

mod knapsack;
mod options;
mod savings;
mod steps;

use super::ExpertView;
use super::funds::{Funds, rent_per_mortgage, spare_deeds};
use crate::monopoly::board::Money;
use crate::monopoly::play::{Development, Trade};
use savings::Savings;

pub(super) use knapsack::best_plan;
pub(crate) use options::sensible_plans;
pub(super) use steps::Resources;
#[cfg(test)]
pub(super) use steps::visits;

/// A plan lists, in order, what to do before throwing.
#[derive(Default)]
pub(crate) struct BuildingPlan {
    pub steps: Vec<Development>,
    /// This counts only the work on full groups.
    pub cost: Money,
}

/// Plans this turn's developments. `awaited` is a trade that the expert still hopes to make.
pub(crate) fn plan(view: &ExpertView, awaited: Option<&Trade>) -> BuildingPlan {
    let estate = view.estate();
    if estate.full_groups.is_empty() && estate.mortgages.is_empty() {
        return BuildingPlan::default();
    }
    let funds = Funds::new(view);
    let hotels = if rivals_lack_houses(view) { 0 } else { view.state.hotels };
    let budget = Resources { houses: view.state.houses, hotels, cost: funds.total() };
    let savings = awaited.map(|trade| Savings::for_trade(view, trade)).unwrap_or_default();
    let penalty = |cost| {
        view.weights.building_risk * funds.risk_after(cost)
            + view.weights.borrowing * funds.interest_on(cost)
            + savings.loss_with(funds.total() - cost)
    };
    let mut plan = best_plan(view, budget, penalty);
    if plan.steps.is_empty() {
        plan.steps = lifts(view, &funds);
    } else {
        plan.steps.splice(..0, mortgages(view, plan.cost - funds.cash));
    }
    plan
}

/// Returns whether rivals want more houses than the bank has. A hotel would then hand them some.
fn rivals_lack_houses(view: &ExpertView) -> bool {
    let (board, state) = (view.board(), view.state);
    let streets =
        view.rivals().flat_map(|seat| board.by_price(state.players[seat].estate.in_full_groups));
    let wanted = |deed: usize| {
        u32::from(board.deeds[deed].top_level().saturating_sub(state.titles[deed].level + 1))
    };
    streets.map(wanted).sum::<u32>() > state.houses
}

/// Raises `amount` from the spare deeds that earn least.
fn mortgages(view: &ExpertView, amount: Money) -> impl Iterator<Item = Development> {
    mortgages_among(view, spare_deeds(view), amount)
}

pub(super) fn mortgages_among(
    view: &ExpertView,
    deeds: impl Iterator<Item = usize>,
    mut amount: Money,
) -> impl Iterator<Item = Development> {
    let mut deeds: Vec<usize> = deeds.filter(|_| amount > 0).collect();
    let loss = |&deed: &usize| rent_per_mortgage(view, deed);
    deeds.sort_by(|one, other| loss(one).total_cmp(&loss(other)));
    deeds.into_iter().map(|deed| &view.board().deeds[deed]).map_while(move |deed| {
        let is_needed = amount > 0;
        amount -= deed.mortgage();
        is_needed.then_some(Development::Mortgage(deed.square))
    })
}

/// Lifts mortgages outside the full groups, best first, unless cash is being saved for building.
fn lifts(view: &ExpertView, funds: &Funds) -> Vec<Development> {
    let (board, estate) = (view.board(), view.estate());
    let may_build =
        |group: u8| view.state.streets_to_build_on(board, view.me(), group.into()).next().is_some();
    if estate.full_groups.into_iter().any(may_build) && !rivals_lack_houses(view) {
        return Vec::new();
    }
    let mut spare =
        funds.cash - (view.weights.cash_after_lifting * view.odds().mean_price) as Money;
    let lift = |deed: usize| {
        let deed = &board.deeds[deed];
        spare -= deed.lifting_cost();
        (spare >= 0).then_some(Development::Lift(deed.square))
    };
    spare_mortgages(view).into_iter().map_while(lift).collect()
}

/// Lists the mortgaged deeds outside the full groups, those that would earn most first.
fn spare_mortgages(view: &ExpertView) -> Vec<usize> {
    let estate = view.estate();
    let mut deeds: Vec<usize> =
        view.board().by_price(estate.mortgages - estate.in_full_groups).collect();
    let gain = |&deed: &usize| rent_per_mortgage(view, deed);
    deeds.sort_by(|one, other| gain(other).total_cmp(&gain(one)));
    deeds
}
