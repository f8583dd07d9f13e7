//! The `expert` bot has five parts: `buying`, `building`, `trading`, `jail` and `opponents`.
//!
//! They share the chain's `odds`, the `evaluation` of a position, and the `funds` that say what
//! being short of cash costs. A part that is switched off plays as `cautious` does.
//!
//! An amount "in mean prices" is a multiple of the mean price of a deed. The weights were tuned
//! together, by playing `classic` against `trader` and `greedy`, so one seldom changes well alone.

mod auction;
pub(crate) mod building;
pub(crate) mod buying;
mod evaluation;
mod expertise;
mod funds;
pub(crate) mod jail;
mod odds;
mod opponents;
mod swap;
#[cfg(test)]
mod tests;
pub(crate) mod trading;

use std::sync::Arc;

use super::baseline::cautious;
use crate::monopoly::board::{Money, Square};
use crate::monopoly::play::{
    Bot, Dealing, Development, Extra, JailChoice, Liquidation, Trade, View,
};
use buying::Appraisal;
use trading::Negotiator;

pub(crate) use expertise::{ExpertParts, ExpertView, Expertise};
pub(crate) use opponents::Opponents;

pub(super) struct Expert {
    expertise: Arc<Expertise>,
    /// This is `None` until the expert has seen the table.
    opponents: Option<Opponents>,
    negotiator: Negotiator,
    /// This rival's refusal of a deed has just started an auction.
    decliner: Option<usize>,
    /// These developments are left for this turn, the next one last. It is `None` between turns.
    planned_steps: Option<Vec<Development>>,
    /// This bot plays the parts that are switched off.
    fallback: Box<dyn Bot>,
}

impl Expert {
    pub fn new(expertise: Arc<Expertise>) -> Self {
        let (negotiator, fallback) = (Negotiator::default(), cautious());
        Self {
            expertise,
            opponents: None,
            negotiator,
            decliner: None,
            planned_steps: None,
            fallback,
        }
    }
}

/// A bot is made before it can see the table, so it meets its opponents at the first question.
fn opponents_of<'a>(opponents: &'a mut Option<Opponents>, view: &ExpertView) -> &'a mut Opponents {
    opponents.get_or_insert_with(|| Opponents::new(view))
}

impl Bot for Expert {
    fn buys(&mut self, view: &View, deed: Square) -> bool {
        let view = &ExpertView::new(view, &self.expertise);
        if !view.parts().buying {
            return self.fallback.buys(view, deed);
        }
        let opponents = opponents_of(&mut self.opponents, view);
        Appraisal::new(view, opponents, view.number(deed), view.me()).buys()
    }

    fn bid_limit(&mut self, view: &View, deed: Square) -> Money {
        let view = &ExpertView::new(view, &self.expertise);
        if !view.parts().buying {
            return self.fallback.bid_limit(view, deed);
        }
        let decliner = self.decliner.take().unwrap_or(view.me());
        let opponents = opponents_of(&mut self.opponents, view);
        Appraisal::new(view, opponents, view.number(deed), decliner).bid()
    }

    fn borrows_to_buy(&self) -> bool {
        true
    }

    fn observe(&mut self, view: &View, seat: usize, dealing: Dealing) {
        let view = &ExpertView::new(view, &self.expertise);
        self.decliner = matches!(dealing, Dealing::Declines { .. }).then_some(seat);
        opponents_of(&mut self.opponents, view).learn(view, seat, dealing);
    }

    fn in_jail(&mut self, view: &View) -> JailChoice {
        let view = &ExpertView::new(view, &self.expertise);
        if !view.parts().jail {
            return self.fallback.in_jail(view);
        }
        jail::weigh_staying(view, opponents_of(&mut self.opponents, view)).choice
    }

    fn propose(&mut self, view: &View) -> Option<Trade> {
        let view = &ExpertView::new(view, &self.expertise);
        view.parts().trading.then_some(())?;
        self.negotiator.propose(view, opponents_of(&mut self.opponents, view))
    }

    fn accepts(&mut self, view: &View, trade: &Trade) -> bool {
        let view = &ExpertView::new(view, &self.expertise);
        view.parts().trading
            && self.negotiator.accepts(view, opponents_of(&mut self.opponents, view), trade)
    }

    fn develop(&mut self, view: &View) -> Option<Development> {
        let view = &ExpertView::new(view, &self.expertise);
        if !view.parts().building {
            return self.fallback.develop(view);
        }
        let opponents = opponents_of(&mut self.opponents, view);
        let plan = || {
            let awaited = self.negotiator.awaited(view, opponents);
            building::plan(view, awaited).steps.into_iter().rev().collect()
        };
        let next = self.planned_steps.get_or_insert_with(plan).pop();
        self.planned_steps.take_if(|_| next.is_none());
        next
    }

    fn limit_for(&mut self, view: &View, extra: Extra) -> Money {
        match extra {
            // An auction changes the cash and the stock that the plan counted on.
            Extra::Building(_) => self.planned_steps = None,
            Extra::JailCard
                if view.jail_cards(view.me()) == 0 && self.in_jail(view) == JailChoice::Throw =>
            {
                return 0;
            }
            _ => {}
        }
        self.fallback.limit_for(view, extra)
    }

    fn raise(&mut self, view: &View, _: Money) -> Option<Liquidation> {
        let view = &ExpertView::new(view, &self.expertise);
        view.parts().building.then(|| funds::cheapest_liquidation(view))?
    }
}
