//! This module lists the actions that are worth playing out. In each field the expert's own choice
//! comes first, and doing nothing is among the rest.

use super::action::{Action, Deal, Step, cash_after};
use crate::monopoly::board::Money;
use crate::monopoly::bots::expert::building::{self, BuildingPlan};
use crate::monopoly::bots::expert::{ExpertView, Opponents, buying, jail, trading};
use crate::monopoly::play::JailChoice;

/// Bids of these shares of the list price are tried, and one coin to either side of the price.
const BID_SHARES: [f64; 9] = [1.25, 0.75, 1.5, 0.5, 2.0, 0.25, 3.0, 4.0, 6.0];
/// Larger fields are thinned to about these sizes.
const MAX_PLANS: usize = 40;
const MAX_DEALS: usize = 12;

pub(super) struct Field {
    pub actions: Vec<Action>,
    /// Doing this is reported, however it fares in the race.
    pub passive: Option<Action>,
    /// This gives the expert's estimates or, if there are no actions, the cause of that.
    pub remark: String,
}

impl Field {
    pub fn none(cause: &str) -> Self {
        Self { actions: Vec::new(), passive: None, remark: cause.to_owned() }
    }

    fn new(all: impl IntoIterator<Item = Action>, passive: Action, remark: String) -> Self {
        let mut actions = Vec::new();
        for action in all.into_iter().chain([passive.clone()]) {
            if !actions.contains(&action) {
                actions.push(action);
            }
        }
        Self { actions, passive: Some(passive), remark }
    }
}

/// The scout is the expert, with its prior beliefs, since a position says nothing of the rivals' habits.
pub(super) struct Scout<'a> {
    pub view: ExpertView<'a>,
    opponents: Opponents,
}

impl<'a> Scout<'a> {
    pub fn new(view: ExpertView<'a>) -> Self {
        Self { opponents: Opponents::new(&view), view }
    }

    fn appraise(&self, deed: usize) -> buying::Appraisal<'_> {
        buying::Appraisal::new(&self.view, &self.opponents, deed, self.view.me())
    }

    fn means(&self) -> Money {
        self.view.state.raisable(self.view.board(), self.view.me())
    }

    pub fn bids(&self, deed: usize) -> Field {
        if !self.view.setup.rules.auctions {
            return Field::none("The rules have no auctions.");
        }
        let (appraisal, price) = (self.appraise(deed), self.view.board().deeds[deed].price);
        let near = [appraisal.bid(), appraisal.limit(), price + 1, price - 1];
        let limits = near.into_iter().chain(BID_SHARES.map(|it| (it * price as f64) as Money));
        let bid = |limit: Money| Action::Decline { deed, bid: limit.clamp(0, self.means()) };
        let remark = format!(
            "The expert values the deed at {}, and expects rivals to bid about {}. To bid beyond \
            a deed's value may still pay, by making a rival spend.",
            appraisal.limit(),
            appraisal.rival_bid
        );
        Field::new(limits.map(bid), bid(0), remark)
    }

    /// `declining` has the bid that would follow.
    pub fn purchase(&self, deed: usize, declining: Action) -> Field {
        let (appraisal, price) = (self.appraise(deed), self.view.board().deeds[deed].price);
        let buy = (self.means() >= price).then_some(Action::Buy(deed));
        let own = if appraisal.buys() { None } else { Some(declining.clone()) };
        let remark = match buy {
            Some(_) => {
                format!("It costs {price}, and the expert values it at {}.", appraisal.limit())
            }
            None => format!("It costs {price}, which is more than you can raise."),
        };
        Field::new(own.into_iter().chain(buy), declining, remark)
    }

    /// Returns the swaps that promise most to both sides, with each rival, at the expert's prices.
    pub fn deals(&self) -> Vec<Deal> {
        let (view, board) = (&self.view, self.view.board());
        let deals = trading::promising_trades(view).into_iter().map(|it| Deal::of(view, &it));
        deals.filter(|deal| !deal.payable(board, view.state).is_empty()).take(MAX_DEALS).collect()
    }

    pub fn plans(&self) -> Field {
        let view = &self.view;
        let develop = |plan: &BuildingPlan| {
            Action::Develop(plan.steps.iter().map(|&step| Step::of(view, step)).collect())
        };
        let all = building::sensible_plans(view, MAX_PLANS);
        if all.is_empty() {
            return Field::none("There is nothing that can be built or lifted.");
        }
        let own = building::plan(view, None);
        let remark = format!("The bank has {}.", super::wording::stock(view.state));
        Field::new([&own].into_iter().chain(&all).map(develop), Action::Develop(Vec::new()), remark)
    }

    /// The choice comes after the `building` that is advised, unless that spends the fine.
    pub fn jail(&self, building: &[Step]) -> Field {
        let (view, me) = (&self.view, self.view.me());
        let can_leave = |after: &[Step]| {
            view.jail_cards(me) > 0
                || cash_after(after, view.board(), view.state) >= view.setup.rules.jail_fine
        };
        if !view.is_in_jail(me) {
            return Field::none("You are not in jail.");
        }
        let Some(before_leaving) = [building, &[]].into_iter().find(|it| can_leave(it)) else {
            return Field::none("With no card and no cash for the fine, throw.");
        };
        let stay = jail::weigh_staying(view, &self.opponents);
        let [rent, deeds, income] =
            [stay.rent_avoided, stay.deeds_missed, stay.income].map(|part| part.round() as Money);
        let remark = format!(
            "By the expert's estimate, staying is worth {rent:+} in rent avoided, {deeds:+} in \
            chances to buy, and {income:+} in income and fines."
        );
        let staying = Action::Jail { after: building.to_vec(), leaves: false };
        let leaving = Action::Jail { after: before_leaving.to_vec(), leaves: true };
        let own = (stay.choice == JailChoice::Throw).then(|| staying.clone());
        Field::new(own.into_iter().chain([leaving]), staying, remark)
    }
}
