//! Dynamic programming picks how many steps to take in each group, within the budget.

use super::BuildingPlan;
use super::steps::{BuildStep, Resources, build_steps};
use crate::monopoly::board::Money;
use crate::monopoly::bots::expert::ExpertView;

/// A partial plan takes a run of steps in each of the first few groups.
#[derive(Clone, Copy, Default)]
struct PartialPlan {
    needs: Resources,
    rent: f64,
    /// The plan takes this many steps in the last of its groups.
    steps: usize,
    /// This is the index of the plan for the groups before that one.
    earlier: usize,
}

/// Finds the plan within the budget whose rent is most above the `penalty` for its cost. The
/// penalty must not fall as the cost rises.
pub(crate) fn best_plan(
    view: &ExpertView,
    budget: Resources,
    penalty: impl Fn(Money) -> f64,
) -> BuildingPlan {
    let frontier = Frontier::new(view, budget);
    let scores = frontier.ends().iter().map(|&it| (it.rent - penalty(it.needs.cost), it));
    let best = scores.reduce(|best, next| if next.0 > best.0 { next } else { best });
    frontier.plan(best.expect("doing nothing is a choice").1)
}

/// Lists the plans within the budget that no cheaper one beats for rent.
pub(super) fn efficient_plans(view: &ExpertView, budget: Resources) -> Vec<BuildingPlan> {
    let frontier = Frontier::new(view, budget);
    frontier.ends().iter().map(|&end| frontier.plan(end)).collect()
}

struct Frontier {
    groups: Vec<Vec<BuildStep>>,
    stages: Vec<Vec<PartialPlan>>,
}

impl Frontier {
    fn new(view: &ExpertView, budget: Resources) -> Self {
        let full_groups = view.estate().full_groups.into_iter();
        let mut groups: Vec<_> =
            full_groups.map(|it| build_steps(view, it.into(), budget)).collect();
        groups.retain(|steps| !steps.is_empty());
        Self { stages: stages(&groups, budget), groups }
    }

    fn ends(&self) -> &[PartialPlan] {
        &self.stages[self.groups.len()]
    }

    /// Traces a plan back from its end. The group that pays best is built first.
    fn plan(&self, end: PartialPlan) -> BuildingPlan {
        let (mut runs, mut plan) = (Vec::new(), end);
        for (steps, stage) in self.groups.iter().zip(&self.stages).rev() {
            runs.extend(Some(&steps[..plan.steps]).filter(|run| !run.is_empty()));
            plan = stage[plan.earlier];
        }
        let rent_per_cost = |last: &BuildStep| last.rent / last.needs.cost.max(1) as f64;
        let payoff = |run: &[BuildStep]| rent_per_cost(&run[run.len() - 1]);
        runs.sort_by(|one, other| payoff(other).total_cmp(&payoff(one)));
        let steps = runs.into_iter().flatten().map(|step| step.development).collect();
        BuildingPlan { steps, cost: end.needs.cost }
    }
}

/// Returns, for the first 0, 1, 2 ... groups, the affordable plans that no cheaper one beats.
fn stages(groups: &[Vec<BuildStep>], budget: Resources) -> Vec<Vec<PartialPlan>> {
    // A stock that cannot run out need not tell plans apart, which leaves far fewer.
    let tops = groups.iter().map(|steps| steps[steps.len() - 1].needs);
    let most = tops.fold(Resources::default(), Resources::plus);
    let (houses, hotels) = (most.houses > budget.houses, most.hotels > budget.hotels);
    let scarce = |it: Resources| (it.houses * u32::from(houses), it.hotels * u32::from(hotels));

    let mut stages = vec![vec![PartialPlan::default()]];
    for group in groups {
        let mut plans = Vec::new();
        for (earlier, &before) in stages[stages.len() - 1].iter().enumerate() {
            plans.push(PartialPlan { steps: 0, earlier, ..before });
            let longer = group.iter().zip(1..).map(|(step, steps)| {
                let (needs, rent) = (before.needs.plus(step.needs), before.rent + step.rent);
                PartialPlan { needs, rent, steps, earlier }
            });
            plans.extend(longer.take_while(|plan| plan.needs.is_within(budget)));
        }
        let key = |plan: &PartialPlan| (scarce(plan.needs), plan.needs.cost);
        plans.sort_by(|one, other| key(one).cmp(&key(other)).then(other.rent.total_cmp(&one.rent)));
        plans.dedup_by(|dearer, kept| {
            scarce(dearer.needs) == scarce(kept.needs) && dearer.rent <= kept.rent
        });
        stages.push(plans);
    }
    stages
}
