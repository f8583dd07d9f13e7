//! This module lists the steps by which one group can be developed, and the rent that each adds.

use crate::monopoly::board::Money;
use crate::monopoly::bots::expert::ExpertView;
use crate::monopoly::play::Development;

/// Building takes these resources. Houses that a hotel frees are not counted on in the same turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Resources {
    pub houses: u32,
    pub hotels: u32,
    pub cost: Money,
}

impl Resources {
    pub fn plus(self, more: Self) -> Self {
        let (houses, hotels) = (self.houses + more.houses, self.hotels + more.hotels);
        Self { houses, hotels, cost: self.cost + more.cost }
    }

    pub fn is_within(self, budget: Self) -> bool {
        self.houses <= budget.houses && self.hotels <= budget.hotels && self.cost <= budget.cost
    }
}

/// This is one step in a group's development. Its needs and rent include those of the steps before.
pub(super) struct BuildStep {
    pub development: Development,
    pub needs: Resources,
    pub rent: f64,
}

/// Returns the landings on a street that a building is judged by, given where the rivals stand.
pub(crate) fn visits(view: &ExpertView, deed: usize) -> f64 {
    let odds = view.odds();
    let of_rival = |seat: usize| {
        let next_turn = odds.next_turn(view.state.players[seat].token);
        next_turn[deed].rent(1) + view.weights.later_rounds * odds.long_run[deed].rent(1)
    };
    view.rivals().map(of_rival).sum()
}

/// Lists the steps that lift the group's mortgages and then build evenly, best street first.
pub(super) fn build_steps(view: &ExpertView, group: usize, budget: Resources) -> Vec<BuildStep> {
    let (board, titles) = (view.board(), &view.state.titles);
    let group = &board.groups[group];
    let lowest = group.deeds.iter().map(|&deed| titles[deed].level).min().unwrap_or(0);
    let mut steps: Vec<BuildStep> = Vec::new();
    // Level 0 is reached by lifting a mortgage.
    for level in lowest..=group.top_level {
        let step = |&number: &usize| {
            let (deed, title) = (&board.deeds[number], titles[number]);
            let rent = |level| board.rent(deed, group.deeds.len(), level) as f64;
            let (development, needs, rise) = if level == 0 && title.mortgaged {
                let needs = Resources { cost: deed.lifting_cost(), ..Resources::default() };
                (Development::Lift(deed.square), needs, rent(0))
            } else if level > title.level {
                let hotels = board.buildings(number, level).1;
                let needs = Resources { houses: 1 - hotels, hotels, cost: deed.house_cost };
                (Development::Build(deed.square), needs, rent(level) - rent(level - 1))
            } else {
                return None;
            };
            Some(BuildStep { development, needs, rent: rise * visits(view, number) })
        };
        let first = steps.len();
        steps.extend(group.deeds.iter().filter_map(step));
        steps[first..].sort_by(|one, other| other.rent.total_cmp(&one.rent));
        for place in first..steps.len() {
            if let Some(&BuildStep { needs, rent, .. }) = steps[..place].last() {
                steps[place].needs = steps[place].needs.plus(needs);
                steps[place].rent += rent;
            }
            if !steps[place].needs.is_within(budget) {
                steps.truncate(place);
                return steps;
            }
        }
    }
    steps
}
