//! The baseline bots, and those that a config defines, are one bot with different habits.

use super::habits::{Habits, JailHabit};
use super::purchase;
use crate::monopoly::board::{Money, Square};
use crate::monopoly::play::{
    Bot, Development, Extra, JailChoice, Shortcuts, Trade, View, usual_limit, usual_reserve,
};

pub(super) fn cautious() -> Box<dyn Bot> {
    Baseline::boxed(Habits::CAUTIOUS)
}

pub(super) struct Baseline {
    habits: Habits,
    /// This caches the deeds to give and to take, with the count of transfers when they were found.
    swap: (u64, Option<[usize; 2]>),
    /// The cheapest development took this much cash when the bot last looked.
    next_development: Money,
}

impl Baseline {
    pub fn boxed(habits: Habits) -> Box<dyn Bot> {
        // Before any transfer nobody owns anything, so there is no swap.
        Box::new(Self { habits, swap: (0, None), next_development: 0 })
    }

    /// Returns the cash above the bot's reserve.
    fn spare(&self, view: &View) -> Money {
        view.cash(view.me()) - self.habits.reserve.unwrap_or_else(|| usual_reserve(view))
    }

    fn jail_habit(&self, view: &View) -> JailHabit {
        let is_rivals = |owner: Option<u8>| owner != Some(view.me() as u8);
        let titles = view.state.titles.iter().filter(|title| is_rivals(title.owner));
        let buildings = || titles.map(|title| u32::from(title.level)).sum::<u32>();
        let threshold = self.habits.leaves_jail_below;
        if threshold > 0 && buildings() < threshold { JailHabit::Pay } else { self.habits.jail }
    }

    fn would_build_on(&self, view: &View, street: usize) -> bool {
        view.state.titles[street].level
            < self.habits.of_group(view.board().deeds[street].group).builds_to
    }

    fn keeps_reserve(&self, view: &View, take: &[Square], pay: Money) -> bool {
        let fee = |&deed: &Square| view.state.transfer_fee(view.board(), view.number(deed));
        pay + take.iter().map(fee).sum::<Money>() <= self.spare(view)
    }
}

impl Bot for Baseline {
    fn buys(&mut self, view: &View, deed: Square) -> bool {
        self.habits.of_group(view.deed(deed).group).buys
            && match self.habits.goes_by_score {
                true => scores_well(view, deed),
                false => view.price(deed) <= self.spare(view),
            }
    }

    fn bid_limit(&mut self, view: &View, deed: Square) -> Money {
        let abstains = self.habits.goes_by_score && !scores_well(view, deed);
        let times = self.habits.of_group(view.deed(deed).group).bid_times;
        let limit = (view.price(deed) as f64 * times + 0.5) as Money;
        if abstains { 0 } else { limit.min(self.spare(view)) }
    }

    fn in_jail(&mut self, view: &View) -> JailChoice {
        match (view.jail_cards(view.me()), self.jail_habit(view)) {
            (_, JailHabit::Stay) | (0, JailHabit::Throw) => JailChoice::Throw,
            (0, JailHabit::Pay) => JailChoice::Pay,
            _ => JailChoice::UseCard,
        }
    }

    fn limit_for(&mut self, view: &View, extra: Extra) -> Money {
        let is_wanted = match extra {
            Extra::Building(street) => self.would_build_on(view, view.number(street)),
            Extra::JailCard => self.jail_habit(view) != JailHabit::Stay,
            Extra::Lifting(_) => true,
        };
        let is_selling = extra == Extra::JailCard && view.jail_cards(view.me()) > 0;
        if is_wanted || is_selling { usual_limit(view, extra, self.spare(view)) } else { 0 }
    }

    fn shortcuts(&self) -> Shortcuts {
        let waits_in_jail =
            self.habits.jail != JailHabit::Pay && self.habits.leaves_jail_below == 0;
        Shortcuts {
            waits_in_jail,
            idles_through_sales: true,
            ignores_dealings: true,
            sees_own_dealings: false,
        }
    }

    fn propose(&mut self, view: &View) -> Option<Trade> {
        if self.habits.trades && self.swap.0 != view.state.transfers {
            self.swap = (view.state.transfers, first_swap(view));
        }
        let [give, take] = self.swap.1?.map(|deed| view.board().deeds[deed].square);
        let (partner, pay) = (view.owner(take)?, list_value(view, take) - list_value(view, give));
        self.keeps_reserve(view, &[take], pay)
            .then(|| Trade::new(partner, vec![give], vec![take], pay))
    }

    fn accepts(&mut self, view: &View, trade: &Trade) -> bool {
        if !self.habits.trades || !self.keeps_reserve(view, &trade.take, trade.pay) {
            return false;
        }
        let value =
            |deeds: &[Square]| deeds.iter().map(|&deed| list_value(view, deed)).sum::<Money>();
        let kept = view.estate().in_full_groups;
        let gained = groups_completed(view, view.me(), &trade.take, &trade.give);
        value(&trade.take) - value(&trade.give) >= trade.pay
            && trade.give.iter().all(|&deed| !kept.contains(view.deed(deed).rank))
            && gained >= groups_completed(view, trade.partner, &trade.give, &trade.take).max(1)
    }

    /// Lifts the cheapest mortgage, or else builds on the first group that it can.
    fn develop(&mut self, view: &View) -> Option<Development> {
        let (board, state, me, spare) = (view.board(), view.state, view.me(), self.spare(view));
        let (estate, mut least_cost) = (view.estate(), Money::MAX);
        if let Some(deed) = board.by_price(estate.mortgages).next().map(|deed| &board.deeds[deed]) {
            least_cost = deed.lifting_cost();
            if least_cost <= spare {
                return Some(Development::Lift(deed.square));
            }
        }
        for group in estate.full_groups.into_iter().map(usize::from) {
            let mut streets = state.streets_to_build_on(board, me, group);
            let Some(dearest) = streets.rfind(|&it| self.would_build_on(view, it)) else {
                continue;
            };
            let dearest = &board.deeds[dearest];
            if dearest.house_cost <= spare {
                return Some(Development::Build(dearest.square));
            }
            least_cost = least_cost.min(dearest.house_cost);
        }
        self.next_development = least_cost.saturating_add(view.cash(me) - spare);
        None
    }

    /// Makes no promise while a swap is on offer, since that depends on the other side's cash too.
    fn idle_below(&self) -> Money {
        if self.swap.1.is_some() { 0 } else { self.next_development }
    }
}

fn scores_well(view: &View, square: Square) -> bool {
    let (deed, cash) = (view.deed(square), view.cash(view.me()));
    let (dice, landings) = (view.setup.movement.rules.dice, view.landings_per_turn(square));
    let payback = purchase::payback_rounds(deed, dice, landings, view.state.survivors());
    let owned = view.state.groups[deed.group].owned[view.me()];
    let score = purchase::score(view.board(), deed, payback, owned.into(), cash);
    purchase::buys(deed, score, cash, view.setup.purchase_threshold)
}

/// Returns the deed's price, or half of it if the deed is mortgaged.
pub(super) fn list_value(view: &View, deed: Square) -> Money {
    if view.is_mortgaged(deed) { view.price(deed) / 2 } else { view.price(deed) }
}

/// Finds the first swap of one deed for one that completes a colour group for each side.
fn first_swap(view: &View) -> Option<[usize; 2]> {
    let (board, state, own) = (view.board(), view.state, view.estate());
    let swap_for = |take: usize| {
        let partner = &state.players[state.owner(take)?].estate;
        let in_other_groups = own.deeds - board.groups[board.deeds[take].group].ranks;
        Some([board.by_price(partner.in_near_groups & in_other_groups).min()?, take])
    };
    let wanted = board.by_price(own.in_near_groups - own.deeds);
    wanted.filter_map(swap_for).min_by_key(|&[_, take]| take)
}

/// Counts the colour groups that `seat` would complete by getting some deeds and losing others.
fn groups_completed(view: &View, seat: usize, gets: &[Square], loses: &[Square]) -> usize {
    let would_own = |deed: Square| {
        gets.contains(&deed) || view.owner(deed) == Some(seat) && !loses.contains(&deed)
    };
    let completes = |deed: Square| view.is_street(deed) && view.group(deed).all(would_own);
    // Each group counts once, however many of its streets arrive.
    let is_first = |deed: Square| view.group(deed).find(|each| gets.contains(each)) == Some(deed);
    gets.iter().filter(|&&deed| completes(deed) && is_first(deed)).count()
}
