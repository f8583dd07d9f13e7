//! This module lists building plans for play-outs to choose from, with no regard for caution.

use super::knapsack::efficient_plans;
use super::steps::{Resources, build_steps};
use super::{BuildingPlan, mortgages_among, spare_mortgages};
use crate::monopoly::board::Money;
use crate::monopoly::bots::expert::ExpertView;
use crate::monopoly::bots::expert::funds::spare_deeds;
use crate::monopoly::play::Development;

/// Returns about `most` plans, each with the mortgages that pay for it. Those that take the bank's
/// last houses have up to half of the places, and the rest are spread evenly by cost.
pub(crate) fn sensible_plans(view: &ExpertView, most: usize) -> Vec<BuildingPlan> {
    let (state, board) = (view.state, view.board());
    let budget = Resources {
        houses: state.houses,
        hotels: state.hotels,
        cost: state.raisable(board, view.me()),
    };
    let mut plans = efficient_plans(view, budget);
    plans.extend(efficient_plans(view, Resources { hotels: 0, ..budget }));
    // A plan for one group may add less rent than another of its cost, and still be the better.
    for group in view.estate().full_groups {
        let steps = build_steps(view, group.into(), budget);
        plans.extend((0..steps.len()).map(|last| BuildingPlan {
            steps: steps[..=last].iter().map(|step| step.development).collect(),
            cost: steps[last].needs.cost,
        }));
    }
    let lifts = spare_mortgages(view);
    plans.extend((0..lifts.len()).map(|last| {
        let deeds = lifts[..=last].iter().map(|&deed| &board.deeds[deed]);
        let steps = deeds.clone().map(|deed| Development::Lift(deed.square)).collect();
        BuildingPlan { steps, cost: deeds.map(|deed| deed.lifting_cost()).sum() }
    }));
    plans.sort_by_key(|plan| plan.cost);
    let mut funded: Vec<BuildingPlan> = Vec::new();
    for plan in plans.into_iter().filter(|it| !it.steps.is_empty()).filter_map(|it| fund(view, it))
    {
        if funded
            .iter()
            .rev()
            .take_while(|it| it.cost == plan.cost)
            .all(|it| it.steps != plan.steps)
        {
            funded.push(plan);
        }
    }
    let (last, others): (Vec<_>, Vec<_>) =
        funded.into_iter().partition(|it| takes_last_houses(view, it));
    let mut plans = thinned(last, most / 2);
    plans.extend(thinned(others, most - plans.len()));
    plans
}

/// Puts first the mortgages that a plan needs: on spare deeds, and then on the bare full groups
/// that it leaves alone. Returns `None` if they are not enough, or would only lift other mortgages.
fn fund(view: &ExpertView, mut plan: BuildingPlan) -> Option<BuildingPlan> {
    let (state, board, me) = (view.state, view.board(), view.me());
    let deed_of = |step: &Development| {
        let (Development::Lift(square)
        | Development::Build(square)
        | Development::Mortgage(square)) = *step;
        view.deed(square)
    };
    let is_idle = |&deed: &usize| {
        state.may_mortgage(board, me, deed)
            && plan.steps.iter().all(|step| deed_of(step).group != board.deeds[deed].group)
    };
    let idle = board.by_price(view.estate().in_full_groups).filter(is_idle);
    let (mut lacking, mut mortgages) = (plan.cost - view.cash(me), Vec::new());
    for deeds in [Vec::from_iter(spare_deeds(view)), idle.collect()] {
        let more = Vec::from_iter(mortgages_among(view, deeds.into_iter(), lacking));
        lacking -= more.iter().map(|step| deed_of(step).mortgage()).sum::<Money>();
        mortgages.extend(more);
    }
    let builds = plan.steps.iter().any(|step| matches!(step, Development::Build(_)));
    (lacking <= 0 && (builds || mortgages.is_empty())).then(|| {
        plan.steps.splice(..0, mortgages);
        plan
    })
}

fn takes_last_houses(view: &ExpertView, plan: &BuildingPlan) -> bool {
    let mut state = view.state.clone();
    for step in &plan.steps {
        if let &Development::Build(street) = step {
            let deed = view.number(street);
            state.set_level(view.board(), deed, state.titles[deed].level + 1);
        }
    }
    state.houses == 0 && view.state.houses > 0
}

/// Keeps at most this many, evenly spaced and with the last among them.
fn thinned(plans: Vec<BuildingPlan>, most: usize) -> Vec<BuildingPlan> {
    let all = plans.len();
    let is_kept = |place: usize| (place + 1) * most / all > place * most / all;
    plans.into_iter().enumerate().filter(|&(place, _)| is_kept(place)).map(|it| it.1).collect()
}
