//! Building, as a knapsack: each full group offers a ladder of runs of building, and dynamic
//! programming takes one run from each, within the budget and the bank's stock.

use super::funds::{Funds, rent_per_mortgage, spare_deeds};
use crate::monopoly::board::Money;
use crate::monopoly::bots::{Development, View};

/// A building is judged by its rent in the rivals' next turns, and in this many rounds after.
const LATER_ROUNDS: f64 = 6.0;
/// The weight of the next turn's risk against all those rounds' rent.
const RISK_WEIGHT: f64 = 24.0;
/// In units: the cash that is left after lifting a mortgage outside the full groups.
const CASH_AFTER_LIFTING: f64 = 1.0;

/// What some building takes. Houses that a hotel frees are not counted on before the next turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Needs {
    pub houses: u32,
    pub hotels: u32,
    pub cost: Money,
}

impl Needs {
    fn plus(self, more: Self) -> Self {
        Self {
            houses: self.houses + more.houses,
            hotels: self.hotels + more.hotels,
            cost: self.cost + more.cost,
        }
    }

    fn is_within(self, means: Self) -> bool {
        self.houses <= means.houses && self.hotels <= means.hotels && self.cost <= means.cost
    }
}

/// A step on a group's ladder. Its needs and rent include those of the steps before.
struct Rung {
    step: Development,
    needs: Needs,
    rent: f64,
}

/// A choice of runs from the first few ladders.
#[derive(Clone, Copy, Default)]
struct Choice {
    needs: Needs,
    rent: f64,
    /// The length of the run from the last of them, and the choice from those before.
    rungs: usize,
    earlier: usize,
}

/// What to do before throwing.
#[derive(Default)]
pub(crate) struct Plan {
    /// In order.
    pub steps: Vec<Development>,
    /// What the work on full groups costs.
    pub cost: Money,
}

pub(crate) fn plan(view: &View) -> Plan {
    let estate = view.estate();
    if estate.full_groups.into_iter().chain(estate.mortgages).next().is_none() {
        return Plan::default();
    }
    let funds = Funds::new(view);
    let hotels = if starves_rivals(view) { 0 } else { view.state.hotels };
    let means = Needs { houses: view.state.houses, hotels, cost: funds.total() };
    let burden = |cost| RISK_WEIGHT * funds.risk_after(cost) + funds.interest_on(cost);
    let mut plan = best_plan(view, means, burden);
    if plan.steps.is_empty() {
        plan.steps = lifts(view, &funds);
    } else {
        plan.steps.splice(..0, mortgages(view, plan.cost - funds.cash));
    }
    plan
}

/// The plan that adds most rent with all the cash and credit that there is.
pub(crate) fn plan_without_caution(view: &View) -> Plan {
    let funds = Funds::new(view);
    let means = Needs { houses: view.state.houses, hotels: view.state.hotels, cost: funds.total() };
    let mut plan = best_plan(view, means, |_| 0.0);
    plan.steps.splice(..0, mortgages(view, plan.cost - funds.cash));
    plan
}

/// The plan within `means` whose rent is most above the `burden` of its cost, which must not fall
/// as the cost rises.
pub(super) fn best_plan(view: &View, means: Needs, burden: impl Fn(Money) -> f64) -> Plan {
    let groups = view.estate().full_groups.into_iter();
    let mut ladders: Vec<_> = groups.map(|group| ladder(view, group.into(), means)).collect();
    ladders.retain(|ladder| !ladder.is_empty());
    // A stock that cannot run out need not tell choices apart, which leaves far fewer.
    let tops = ladders.iter().map(|ladder| ladder[ladder.len() - 1].needs);
    let most = tops.fold(Needs::default(), Needs::plus);
    let scarce = |needs: Needs| {
        (
            needs.houses * u32::from(most.houses > means.houses),
            needs.hotels * u32::from(most.hotels > means.hotels),
        )
    };

    let mut stages = vec![vec![Choice::default()]];
    for ladder in &ladders {
        let mut choices = Vec::new();
        for (earlier, &before) in stages[stages.len() - 1].iter().enumerate() {
            choices.push(Choice { rungs: 0, earlier, ..before });
            let longer = ladder.iter().zip(1..).map(|(rung, rungs)| Choice {
                needs: before.needs.plus(rung.needs),
                rent: before.rent + rung.rent,
                rungs,
                earlier,
            });
            choices.extend(longer.take_while(|choice| choice.needs.is_within(means)));
        }
        choices.sort_by(|one, other| {
            let key = |choice: &Choice| (scarce(choice.needs), choice.needs.cost);
            key(one).cmp(&key(other)).then(other.rent.total_cmp(&one.rent))
        });
        choices.dedup_by(|dearer, kept| {
            scarce(dearer.needs) == scarce(kept.needs) && dearer.rent <= kept.rent
        });
        stages.push(choices);
    }

    let merits =
        stages[ladders.len()].iter().map(|&each| (each.rent - burden(each.needs.cost), each));
    let best = merits.reduce(|best, next| if next.0 > best.0 { next } else { best });
    let best = best.expect("doing nothing is a choice").1;
    let (mut runs, mut choice) = (Vec::new(), best);
    for (ladder, stage) in ladders.iter().zip(&stages).rev() {
        runs.extend(Some(&ladder[..choice.rungs]).filter(|run| !run.is_empty()));
        choice = stage[choice.earlier];
    }
    let pay = |run: &[Rung]| run[run.len() - 1].rent / run[run.len() - 1].needs.cost.max(1) as f64;
    runs.sort_by(|one, other| pay(other).total_cmp(&pay(one)));
    let steps = runs.into_iter().flatten().map(|rung| rung.step).collect();
    Plan { steps, cost: best.needs.cost }
}

/// The landings on a street that a building is judged by, given where the rivals stand.
pub(super) fn visits(view: &View, deed: usize) -> f64 {
    let odds = view.odds();
    let of_rival = |seat: usize| {
        let next_turn = odds.next_turn(view.state.players[seat].token);
        next_turn[deed].rent(1) + LATER_ROUNDS * odds.long_run[deed].rent(1)
    };
    view.rivals().map(of_rival).sum()
}

/// Lifts the group's mortgages, and then builds evenly, each level on the best street first.
fn ladder(view: &View, group: usize, means: Needs) -> Vec<Rung> {
    let (board, titles) = (view.board(), &view.state.titles);
    let group = &board.groups[group];
    let lowest = group.deeds.iter().map(|&deed| titles[deed].level).min().unwrap_or(0);
    let mut rungs: Vec<Rung> = Vec::new();
    // Level 0 is reached by lifting a mortgage.
    for level in lowest..=group.top_level {
        let rung = |&number: &usize| {
            let (deed, title) = (&board.deeds[number], titles[number]);
            let rent = |level| board.rent(deed, group.deeds.len(), level) as f64;
            let (step, needs, rise) = if level == 0 && title.mortgaged {
                let needs = Needs { cost: deed.mortgage() + deed.interest(), ..Needs::default() };
                (Development::Lift(deed.square), needs, rent(0))
            } else if level > title.level {
                let hotels = board.buildings(number, level).1;
                let needs = Needs { houses: 1 - hotels, hotels, cost: deed.house_cost };
                (Development::Build(deed.square), needs, rent(level) - rent(level - 1))
            } else {
                return None;
            };
            Some(Rung { step, needs, rent: rise * visits(view, number) })
        };
        let first = rungs.len();
        rungs.extend(group.deeds.iter().filter_map(rung));
        rungs[first..].sort_by(|one, other| other.rent.total_cmp(&one.rent));
        for place in first..rungs.len() {
            if let Some(&Rung { needs, rent, .. }) = rungs[..place].last() {
                rungs[place].needs = rungs[place].needs.plus(needs);
                rungs[place].rent += rent;
            }
            if !rungs[place].needs.is_within(means) {
                rungs.truncate(place);
                return rungs;
            }
        }
    }
    rungs
}

/// Whether rivals want more houses than the bank has. A hotel would then hand them some.
fn starves_rivals(view: &View) -> bool {
    let (board, state) = (view.board(), view.state);
    let streets =
        view.rivals().flat_map(|seat| board.by_price(state.players[seat].estate.in_full_groups));
    let wanted = |deed: usize| {
        u32::from(board.deeds[deed].top_level().saturating_sub(state.titles[deed].level + 1))
    };
    streets.map(wanted).sum::<u32>() > state.houses
}

/// Raises `amount` from the spare deeds that earn least.
fn mortgages(view: &View, mut amount: Money) -> impl Iterator<Item = Development> {
    let mut deeds: Vec<usize> = spare_deeds(view).filter(|_| amount > 0).collect();
    deeds.sort_by(|&one, &other| {
        rent_per_mortgage(view, one).total_cmp(&rent_per_mortgage(view, other))
    });
    deeds.into_iter().map(|deed| &view.board().deeds[deed]).map_while(move |deed| {
        let is_needed = amount > 0;
        amount -= deed.mortgage();
        is_needed.then_some(Development::Mortgage(deed.square))
    })
}

/// Lifts mortgages outside the full groups, best first, unless the cash is being saved for building.
fn lifts(view: &View, funds: &Funds) -> Vec<Development> {
    let (board, estate) = (view.board(), view.estate());
    let may_build =
        |group: u8| view.state.level_to_build_on(board, view.me(), group.into()).is_some();
    if estate.full_groups.into_iter().any(may_build) && !starves_rivals(view) {
        return Vec::new();
    }
    let mut deeds: Vec<usize> = board.by_price(estate.mortgages - estate.in_full_groups).collect();
    deeds.sort_by(|&one, &other| {
        rent_per_mortgage(view, other).total_cmp(&rent_per_mortgage(view, one))
    });
    let mut spare = funds.cash - (CASH_AFTER_LIFTING * view.odds().unit) as Money;
    let lift = |deed: usize| {
        let deed = &board.deeds[deed];
        spare -= deed.mortgage() + deed.interest();
        (spare >= 0).then_some(Development::Lift(deed.square))
    };
    deeds.into_iter().map_while(lift).collect()
}
