//! What a position is worth. Each player's expected rents, bills and building are run forward, and
//! a player's *lead* is the wealth that it ends with above its rivals', the strongest counting most.

mod projection;

use arrayvec::ArrayVec;

use super::Opponents;
use crate::monopoly::board::{DeedKind, Money};
use crate::monopoly::bots::{Trade, View};
use crate::monopoly::set::Set;
use crate::monopoly::settings::MOST_PLAYERS;

/// The chance of getting a deed from the bank, as a multiple of a fair share.
const LUCK_WITH_BANK: f64 = 1.7;
/// The chance that one rival gets a deed from another, if they trade.
const LUCK_WITH_RIVAL: f64 = 0.3;
/// A group that is not yet complete would earn for this many rounds.
const PRIZE_ROUNDS: f64 = 15.0;
/// Its buildings would cost this many times their price, since cash is scarce.
const PRIZE_COST: f64 = 1.2;
/// In units: what each of two players gains by holding what the other needs for a group.
const BARGAINING_CHIP: f64 = 1.0;
/// The readiness to trade that is assumed of rivals who have not yet shown any.
const READINESS_FLOOR: f64 = 0.47;
/// The chance that a rival gets a deed from the expert.
const LUCK_WITH_EXPERT: f64 = 0.1;
/// The chance that the expert gets a deed from a rival who trades.
const OWN_LUCK_WITH_RIVAL: f64 = 0.3;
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
    /// By deed.
    owners: Vec<Option<u8>>,
    /// How ready the rivals are to trade, from 0 to 1.
    readiness: f64,
    /// The price of all the deeds that the bank has now.
    for_sale: f64,
}

/// A deed and its new owner.
pub(super) type Transfer = (usize, usize);

impl<'a> Outlook<'a> {
    pub fn new(view: &'a View<'a>, opponents: &Opponents) -> Self {
        Self::with_readiness(
            view,
            opponents,
            opponents.readiness_to_trade(view).max(READINESS_FLOOR),
        )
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
            owners: view.state.titles.iter().map(|title| title.owner).collect(),
            readiness,
            for_sale: unsold.map(|(deed, _)| deed.price).sum::<Money>() as f64,
        };
        (0..view.board().groups.len()).for_each(|group| outlook.count_group(group, 1.0));
        outlook.list_projects();
        outlook
    }

    /// The outlook if these deeds changed hands for nothing but the interest on their mortgages.
    pub fn after(&self, transfers: &[Transfer]) -> Self {
        let (board, mut outlook) = (self.view.board(), self.clone());
        let mut groups = Set::default();
        transfers.iter().for_each(|&(deed, _)| groups.put(board.deeds[deed].group as u8, true));
        groups.into_iter().for_each(|group| outlook.count_group(group.into(), -1.0));
        for &(deed, seat) in transfers {
            outlook.owners[deed] = Some(seat as u8);
            outlook.fortunes[seat].cash -=
                self.view.state.transfer_fees(board, [deed].into_iter()) as f64;
        }
        groups.into_iter().for_each(|group| outlook.count_group(group.into(), 1.0));
        outlook.list_projects();
        outlook
    }

    /// The same for the deeds of a trade that `seat` makes.
    pub fn after_trade(&self, seat: usize, trade: &Trade) -> Self {
        let given = trade.give.iter().map(|&deed| (self.view.number(deed), trade.partner));
        let taken = trade.take.iter().map(|&deed| (self.view.number(deed), seat));
        self.after(&given.chain(taken).collect::<Vec<_>>())
    }

    fn owner(&self, deed: usize) -> Option<usize> {
        self.owners[deed].map(usize::from)
    }

    /// Adds a group's deeds to their owners' fortunes or, with a `sign` of -1, takes them out.
    fn count_group(&mut self, number: usize, sign: f64) {
        let (board, odds) = (self.view.board(), self.view.odds());
        let group = &board.groups[number];
        let (mut owned, mut unsold) = ([0; MOST_PLAYERS], 0);
        for &deed in &group.deeds {
            *self.owner(deed).map_or(&mut unsold, |seat| &mut owned[seat]) += 1;
        }
        let is_colour = group.kind == DeedKind::Street;
        let is_full = is_colour && owned.contains(&group.deeds.len());
        for &number in &group.deeds {
            let Some(seat) = self.owner(number) else { continue };
            let (deed, title) = (&board.deeds[number], self.view.state.titles[number]);
            let fortune = &mut self.fortunes[seat];
            let buildings = Money::from(title.level) * deed.refund_per_building();
            let debt = Money::from(title.mortgaged) * (deed.mortgage() + deed.interest());
            fortune.rent +=
                sign * odds.long_run[number].rent(board.rent(deed, owned[seat], title.level));
            fortune.assets += sign * (deed.mortgage() + buildings) as f64;
            fortune.credit += sign * (Money::from(!is_full) * deed.mortgage()) as f64;
            fortune.cash -= sign * debt as f64;
        }
        if is_colour && !is_full {
            let prize = self.prize(number);
            let is_between_two =
                unsold == 0 && owned.iter().filter(|&&count| count > 0).count() == 2;
            for &seat in &self.survivors {
                let with_bank =
                    std::iter::repeat_n(LUCK_WITH_BANK / self.survivors.len() as f64, unsold);
                let me = self.view.me();
                let (luck, mine) = if seat == me {
                    (OWN_LUCK_WITH_RIVAL, 0)
                } else {
                    (LUCK_WITH_RIVAL, owned[me])
                };
                let with_rivals = std::iter::repeat_n(
                    luck * self.readiness,
                    group.deeds.len() - owned[seat] - unsold - mine,
                )
                .chain(std::iter::repeat_n(LUCK_WITH_EXPERT * self.readiness, mine));
                let chip = f64::from(is_between_two && owned[seat] > 0)
                    * BARGAINING_CHIP
                    * odds.unit
                    * self.readiness;
                self.fortunes[seat].assets +=
                    sign * (prize * with_bank.chain(with_rivals).product::<f64>() + chip);
            }
        }
    }

    fn house_cost(&self, group: usize) -> f64 {
        let board = self.view.board();
        (board.deeds[board.groups[group].deeds[0]].house_cost as f64).max(1.0)
    }

    /// What completing a colour group would bring, at the level of building that brings most.
    fn prize(&self, group: usize) -> f64 {
        let turns = PRIZE_ROUNDS * (self.survivors.len() - 1) as f64;
        let cost = PRIZE_COST * self.house_cost(group);
        let rents = self.view.odds().rent_curves[group].iter().enumerate();
        let levels = rents.step_by(self.view.board().groups[group].deeds.len());
        levels.map(|(buildings, rent)| turns * rent - cost * buildings as f64).fold(0.0, f64::max)
    }

    /// Each full group has two: up to the level that pays best for its cost, and the rest.
    fn list_projects(&mut self) {
        let View { state, .. } = self.view;
        self.fortunes.iter_mut().for_each(|fortune| fortune.projects.clear());
        for (number, group) in self.view.board().groups.iter().enumerate() {
            let Some(seat) = self.owner(group.deeds[0]) else { continue };
            if group.kind != DeedKind::Street
                || group.deeds[1..].iter().any(|&deed| self.owner(deed) != Some(seat))
            {
                continue;
            }
            let (curve, house_cost) =
                (&self.view.odds().rent_curves[number], self.house_cost(number));
            let built: usize =
                group.deeds.iter().map(|&deed| usize::from(state.titles[deed].level)).sum();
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
            for (from, to) in
                [(built, best), (best, top)].into_iter().filter(|(from, to)| from < to)
            {
                let new = project(from, to);
                let place = projects.partition_point(|old| old.rent_per_cost >= new.rent_per_cost);
                if place < MOST_PROJECTS {
                    projects.truncate(MOST_PROJECTS - 1);
                    projects.insert(place, new);
                }
            }
        }
    }
}
