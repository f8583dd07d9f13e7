//! What a position is worth. Each player's expected rents, bills and building are run forward, and
//! a player's *lead* is the wealth that it ends with above its rivals', the strongest counting most.

use arrayvec::ArrayVec;

use super::Opponents;
use crate::monopoly::board::{DeedKind, Money};
use crate::monopoly::bots::{Trade, View};
use crate::monopoly::settings::MOST_PLAYERS;

/// The projection has this many stages, each of which starts with building.
const STAGES: usize = 5;
tunable!(ROUNDS_PER_STAGE = 4.0);
tunable!(
    /// The last stage's flows count for this many more rounds.
    FINAL_ROUNDS = 10.0
);
tunable!(
    /// In units: what a player keeps back from building.
    RESERVE = 0.5
);
tunable!(
    /// For a round, the rent that is lost for each coin raised by mortgage.
    MORTGAGE_RATE = 0.015
);
tunable!(
    /// For a round, the further loss on each coin that mortgages cannot raise.
    DISTRESS_RATE = 0.03
);
tunable!(
    /// In units: a rival who is richer by this much counts e times as much.
    RIVAL_SPREAD = 15.0
);
tunable!(
    /// The chance of getting a deed from the bank, as a multiple of a fair share.
    LUCK_WITH_BANK = 1.3
);
tunable!(
    /// The chance of getting a deed from a rival who trades.
    LUCK_WITH_RIVAL = 0.2
);
tunable!(
    /// A group that is not yet complete would earn for this many rounds.
    PRIZE_ROUNDS = 20.0
);
tunable!(
    /// Its buildings would cost this many times their price, since cash is scarce.
    PRIZE_COST = 1.5
);
tunable!(
    /// The same for the expert, which can borrow and outbid.
    OWN_LUCK_WITH_BANK = 1.3
);
tunable!(
    /// Where nobody trades, groups are rare, and earn for this many more.
    SCARCITY_ROUNDS = 40.0
);
tunable!(
    /// While deeds are for sale, the first coin that a player can bid is worth this much more.
    BIDDING_PREMIUM = 1.0
);
tunable!(RIVAL_PREMIUM = 1.0);
tunable!(
    /// The premium fades once a player can pay for this share of those deeds.
    BIDDING_SHARE = 0.5
);
tunable!(
    /// In units: what each of two players gains by holding what the other needs for a group.
    BARGAINING_CHIP = 0.0
);
tunable!(READINESS_FLOOR = 0.0);
tunable!(
    /// The chance that a rival gets a deed from the expert.
    LUCK_WITH_EXPERT = 0.1
);
tunable!(
    /// The chance that the expert gets a deed from a rival who trades.
    OWN_LUCK_WITH_RIVAL = 0.3
);
tunable!(
    /// Among traders, a deed outside a full group is worth this share of its price above its mortgage.
    TRADE_VALUE = 0.5
);
tunable!(
    /// The same for its bare rent, for a round, where nobody trades.
    SCARCE_RENT_ROUNDS = 0.0
);
/// Nobody gets round to more.
const MOST_PROJECTS: usize = 6;

/// A run of building, which may be done in part.
#[derive(Clone, Copy)]
struct Project {
    cost: f64,
    rent_per_cost: f64,
}

/// One player's means. A mortgage counts as a debt on a deed that still earns.
#[derive(Clone, Default)]
struct Fortune {
    cash: f64,
    /// What the deeds outside full groups could be mortgaged for.
    credit: f64,
    /// For one turn of one opponent.
    rent: f64,
    /// What the property would raise, and the hope of completing groups.
    assets: f64,
    /// The cash that the player has been seen to keep.
    habitual_reserve: f64,
    /// The best first.
    projects: ArrayVec<Project, MOST_PROJECTS>,
}

#[derive(Clone)]
pub(super) struct Outlook<'a> {
    view: &'a View<'a>,
    /// By seat.
    fortunes: ArrayVec<Fortune, MOST_PLAYERS>,
    survivors: ArrayVec<usize, MOST_PLAYERS>,
    /// The chance that a rival trades at all.
    readiness: f64,
    /// The price of all the deeds that the bank has now.
    for_sale: f64,
}

/// A deed and its new owner.
pub(super) type Transfer = (usize, usize);

impl<'a> Outlook<'a> {
    pub fn new(view: &'a View<'a>, opponents: &Opponents) -> Self {
        Self::with_readiness(view, opponents, opponents.readiness_to_trade(view).max(*READINESS_FLOOR))
    }

    /// For weighing a trade, which can only happen if rivals do trade.
    pub fn among_traders(view: &'a View<'a>, opponents: &Opponents) -> Self {
        Self::with_readiness(view, opponents, 1.0)
    }

    fn with_readiness(view: &'a View<'a>, opponents: &Opponents, readiness: f64) -> Self {
        let fortune = |seat: usize| Fortune {
            cash: view.cash(seat) as f64,
            habitual_reserve: opponents.reserve(view, seat),
            ..Fortune::default()
        };
        let deeds = view.board().deeds.iter().zip(&view.state.titles);
        let unsold = deeds.filter(|(_, title)| title.owner.is_none());
        let mut outlook = Self {
            view,
            fortunes: (0..view.state.players.len()).map(fortune).collect(),
            survivors: view.players().collect(),
            readiness,
            for_sale: unsold.map(|(deed, _)| deed.price).sum::<Money>() as f64,
        };
        (0..view.board().groups.len()).for_each(|group| outlook.count_group(group, &[], 1.0));
        outlook.list_projects(&[]);
        outlook
    }

    /// The outlook if these deeds changed hands for nothing but the interest on their mortgages.
    pub fn after(&self, transfers: &[Transfer]) -> Self {
        let (board, mut outlook) = (self.view.board(), self.clone());
        let group_of = |&(deed, _): &Transfer| board.deeds[deed].group;
        for (place, transfer @ &(deed, seat)) in transfers.iter().enumerate() {
            let group = group_of(transfer);
            if !transfers[..place].iter().any(|earlier| group_of(earlier) == group) {
                outlook.count_group(group, &[], -1.0);
                outlook.count_group(group, transfers, 1.0);
            }
            outlook.fortunes[seat].cash -=
                self.view.state.transfer_fees(board, [deed].into_iter()) as f64;
        }
        outlook.list_projects(transfers);
        outlook
    }

    /// The same for the deeds of a trade that `seat` makes.
    pub fn after_trade(&self, seat: usize, trade: &Trade) -> Self {
        let given = trade.give.iter().map(|&deed| (self.view.number(deed), trade.partner));
        let taken = trade.take.iter().map(|&deed| (self.view.number(deed), seat));
        self.after(&given.chain(taken).collect::<Vec<_>>())
    }

    fn owner(&self, deed: usize, transfers: &[Transfer]) -> Option<usize> {
        let moved = transfers.iter().find(|transfer| transfer.0 == deed);
        moved.map(|transfer| transfer.1).or(self.view.state.owner(deed))
    }

    /// Adds a group's deeds to their owners' fortunes or, with a `sign` of -1, takes them out.
    fn count_group(&mut self, number: usize, transfers: &[Transfer], sign: f64) {
        let (board, odds) = (self.view.board(), self.view.odds());
        let group = &board.groups[number];
        let (mut owned, mut unsold) = ([0; MOST_PLAYERS], 0);
        for &deed in &group.deeds {
            *self.owner(deed, transfers).map_or(&mut unsold, |seat| &mut owned[seat]) += 1;
        }
        let is_colour = group.kind == DeedKind::Street;
        let is_full = is_colour && owned.contains(&group.deeds.len());
        for &number in &group.deeds {
            let Some(seat) = self.owner(number, transfers) else { continue };
            let (deed, title) = (&board.deeds[number], self.view.state.titles[number]);
            let fortune = &mut self.fortunes[seat];
            let buildings = Money::from(title.level) * deed.refund_per_building();
            let debt = Money::from(title.mortgaged) * (deed.mortgage() + deed.interest());
            fortune.rent +=
                sign * odds.long_run[number].rent(board.rent(deed, owned[seat], title.level));
            let in_trade = f64::from(!is_full) * *TRADE_VALUE * self.readiness * deed.price as f64;
            fortune.assets += sign * ((deed.mortgage() + buildings) as f64 + in_trade);
            fortune.assets += sign * *SCARCE_RENT_ROUNDS * (1.0 - self.readiness) * f64::from(!is_full) * odds.long_run[number].rent(board.rent(deed, owned[seat], title.level));
            fortune.credit += sign * (Money::from(!is_full) * deed.mortgage()) as f64;
            fortune.cash -= sign * debt as f64;
        }
        if is_colour && !is_full {
            let prize = self.prize(number);
            let is_between_two = unsold == 0 && owned.iter().filter(|&&count| count > 0).count() == 2;
            for &seat in &self.survivors {
                let luck = if seat == self.view.me() { *OWN_LUCK_WITH_BANK } else { *LUCK_WITH_BANK };
                let with_bank = std::iter::repeat_n(luck / self.survivors.len() as f64, unsold);
                let me = self.view.me();
                let (luck, mine) = if seat == me { (*OWN_LUCK_WITH_RIVAL, 0) } else { (*LUCK_WITH_RIVAL, owned[me]) };
                let with_rivals = std::iter::repeat_n(luck * self.readiness, group.deeds.len() - owned[seat] - unsold - mine)
                    .chain(std::iter::repeat_n(*LUCK_WITH_EXPERT * self.readiness, mine));
                let chip = f64::from(is_between_two && owned[seat] > 0) * *BARGAINING_CHIP * odds.unit * self.readiness;
                self.fortunes[seat].assets += sign * (prize * with_bank.chain(with_rivals).product::<f64>() + chip);
            }
        }
    }

    fn house_cost(&self, group: usize) -> f64 {
        let board = self.view.board();
        (board.deeds[board.groups[group].deeds[0]].house_cost as f64).max(1.0)
    }

    /// What completing a colour group would bring, at the level of building that brings most.
    fn prize(&self, group: usize) -> f64 {
        let rounds = *PRIZE_ROUNDS + *SCARCITY_ROUNDS * (1.0 - self.readiness);
        let turns = rounds * (self.survivors.len() - 1) as f64;
        let cost = *PRIZE_COST * self.house_cost(group);
        let rents = self.view.odds().rent_curves[group].iter().enumerate();
        let levels = rents.step_by(self.view.board().groups[group].deeds.len());
        levels.map(|(buildings, rent)| turns * rent - cost * buildings as f64).fold(0.0, f64::max)
    }

    /// Each full group has two: up to the level that pays best for its cost, and the rest.
    fn list_projects(&mut self, transfers: &[Transfer]) {
        let View { state, .. } = self.view;
        self.fortunes.iter_mut().for_each(|fortune| fortune.projects.clear());
        for (number, group) in self.view.board().groups.iter().enumerate() {
            let Some(seat) = self.owner(group.deeds[0], transfers) else { continue };
            if group.kind != DeedKind::Street
                || group.deeds[1..].iter().any(|&deed| self.owner(deed, transfers) != Some(seat))
            {
                continue;
            }
            let (curve, house_cost) = (&self.view.odds().rent_curves[number], self.house_cost(number));
            let built: usize = group.deeds.iter().map(|&deed| usize::from(state.titles[deed].level)).sum();
            let top = (curve.len() - 1).min(built + state.houses as usize);
            let project = |from: usize, to: usize| {
                let cost = house_cost * (to - from) as f64;
                Project { cost, rent_per_cost: (curve[to] - curve[from]) / cost }
            };
            let pay = |to: usize| project(built, to).rent_per_cost;
            let levels = (built + 1..=top).rev().step_by(group.deeds.len());
            let Some(best) = levels.max_by(|&one, &other| pay(one).total_cmp(&pay(other))) else {
                continue;
            };
            let projects = &mut self.fortunes[seat].projects;
            for (from, to) in [(built, best), (best, top)].into_iter().filter(|(from, to)| from < to) {
                let new = project(from, to);
                let place = projects.partition_point(|old| old.rent_per_cost >= new.rent_per_cost);
                if place < MOST_PROJECTS {
                    projects.truncate(MOST_PROJECTS - 1);
                    projects.insert(place, new);
                }
            }
        }
    }

    /// What it is worth to have cash for the deeds that are still to be sold.
    fn bidding_power(&self, seat: usize, cash: f64) -> f64 {
        let Fortune { credit, habitual_reserve, .. } = self.fortunes[seat];
        let funds = (cash - habitual_reserve.max(-credit)).max(0.0);
        let wanted = *BIDDING_SHARE * self.for_sale;
        (if seat == self.view.me() { *BIDDING_PREMIUM } else { *RIVAL_PREMIUM }) * wanted * funds / (wanted + funds + 1.0)
    }

    /// Where the players end up if these seats first get these amounts of cash.
    pub fn project(&self, payments: &[(usize, Money)]) -> Standings {
        let odds = self.view.odds();
        let players = self.survivors.len() as f64;
        let [mut cash, mut rents, mut spent, mut flows] = [[0.0; MOST_PLAYERS]; 4];
        self.survivors.iter().for_each(|&seat| cash[seat] = self.fortunes[seat].cash);
        payments.iter().for_each(|&(seat, amount)| cash[seat] += amount as f64);
        let cash_now = cash;
        for _ in 0..STAGES {
            let mut all_rents = 0.0;
            for &seat in &self.survivors {
                let fortune = &self.fortunes[seat];
                rents[seat] = fortune.rent;
                if !fortune.projects.is_empty() {
                    let reserve = (*RESERVE * odds.unit - fortune.credit).max(fortune.habitual_reserve);
                    let mut budget = spent[seat] + (cash[seat] - reserve).max(0.0);
                    cash[seat] += std::mem::take(&mut spent[seat]);
                    for project in &fortune.projects {
                        let cost = project.cost.min(budget);
                        rents[seat] += cost * project.rent_per_cost;
                        (budget, spent[seat]) = (budget - cost, spent[seat] + cost);
                    }
                    cash[seat] -= spent[seat];
                }
                all_rents += rents[seat];
            }
            for &seat in &self.survivors {
                let interest = *MORTGAGE_RATE * cash[seat].min(0.0)
                    + *DISTRESS_RATE * (cash[seat] + self.fortunes[seat].credit).min(0.0);
                flows[seat] = odds.income + players * rents[seat] - all_rents + interest;
                cash[seat] += *ROUNDS_PER_STAGE * flows[seat];
            }
        }
        let wealth = |&seat: &usize| {
            let property = self.fortunes[seat].assets + spent[seat] / 2.0;
            (seat, cash[seat] + property + *FINAL_ROUNDS * flows[seat] + self.bidding_power(seat, cash_now[seat]))
        };
        Standings {
            wealth: self.survivors.iter().map(wealth).collect(),
            spread: *RIVAL_SPREAD * odds.unit,
        }
    }
}

/// The survivors' seats and projected wealth.
pub(super) struct Standings {
    wealth: ArrayVec<(usize, f64), MOST_PLAYERS>,
    spread: f64,
}

impl Standings {
    /// In money. It is the log-odds of winning, if chances go as the exponential of wealth.
    pub fn lead(&self, seat: usize) -> f64 {
        let of = |is_own: bool| {
            self.wealth.iter().filter(move |each| (each.0 == seat) == is_own).map(|each| each.1)
        };
        let richest = of(false).fold(f64::MIN, f64::max);
        let weights: f64 = of(false).map(|wealth| libm::exp((wealth - richest) / self.spread)).sum();
        of(true).sum::<f64>() - richest - self.spread * libm::log(weights)
    }
}
