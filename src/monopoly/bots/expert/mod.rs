//! The `expert` and the `master` are one bot with different `tactics` and `weights`.
//!
//! Its parts are `buying`, `building`, `trading`, `jail` and `opponents`. They share the chain's
//! `odds`, the `evaluation` of a position, and the `funds` that say what being short of cash costs.
//! A part of the expert that is switched off plays as `cautious` does.

mod auction;
pub(crate) mod building;
pub(crate) mod buying;
mod evaluation;
mod expertise;
mod funds;
pub(crate) mod jail;
pub(crate) mod master;
mod network;
mod odds;
mod opponents;
mod swap;
mod tactics;
#[cfg(test)]
mod tests;
pub(crate) mod trading;
mod weights;

use std::sync::Arc;

use super::baseline::cautious;
use crate::monopoly::board::{Money, Square};
use crate::monopoly::play::{
    Bot, Dealing, Development, Extra, JailChoice, Liquidation, Shortcuts, Trade, View,
};
use tactics::{ExpertTactics, Tactics};

pub(crate) use expertise::{ExpertParts, ExpertView, Expertise};
pub(crate) use opponents::Opponents;

pub(super) fn expert(expertise: Arc<Expertise>) -> Box<dyn Bot> {
    Box::new(Expert::new(expertise.parts, expertise, ExpertTactics::default()))
}

struct Expert<T> {
    parts: ExpertParts,
    expertise: Arc<Expertise>,
    tactics: T,
    /// This is `None` until the bot has seen the table.
    opponents: Option<Opponents>,
    /// This rival's refusal of a deed has just started an auction.
    decliner: Option<usize>,
    /// These developments are left for this turn, the next one last. It is `None` between turns.
    planned_steps: Option<Vec<Development>>,
    /// This bot plays the parts that are switched off.
    fallback: Box<dyn Bot>,
}

impl<T: Tactics> Expert<T> {
    fn new(parts: ExpertParts, expertise: Arc<Expertise>, tactics: T) -> Self {
        let (opponents, decliner, planned_steps) = (None, None, None);
        Self { parts, expertise, tactics, opponents, decliner, planned_steps, fallback: cautious() }
    }

    /// A bot is made before it can see the table, so it meets its opponents at the first question.
    fn consult<A>(
        &mut self,
        view: &View,
        question: impl FnOnce(&mut T, &ExpertView, &mut Opponents) -> A,
    ) -> A {
        let view = &ExpertView::new(view, &self.expertise);
        let meet = || match self.parts.opponent_modelling {
            true => Opponents::new(view),
            false => Opponents::like_the_expert(),
        };
        question(&mut self.tactics, view, self.opponents.get_or_insert_with(meet))
    }
}

impl<T: Tactics> Bot for Expert<T> {
    fn buys(&mut self, view: &View, deed: Square) -> bool {
        if !self.parts.buying {
            return self.fallback.buys(view, deed);
        }
        self.consult(view, |it, view, opponents| it.buys(view, opponents, view.number(deed)))
    }

    fn bid_limit(&mut self, view: &View, deed: Square) -> Money {
        if !self.parts.buying {
            return self.fallback.bid_limit(view, deed);
        }
        let (deed, decliner) = (view.number(deed), self.decliner.take().unwrap_or(view.me()));
        self.consult(view, |it, view, opponents| it.bid(view, opponents, deed, decliner))
    }

    fn borrows_to_buy(&self) -> bool {
        true
    }

    fn observe(&mut self, view: &View, seat: usize, dealing: Dealing) {
        self.decliner = matches!(dealing, Dealing::Declines { .. }).then_some(seat);
        self.consult(view, |it, view, opponents| it.learn(view, opponents, seat, dealing));
    }

    fn in_jail(&mut self, view: &View) -> JailChoice {
        if !self.parts.jail {
            return self.fallback.in_jail(view);
        }
        self.consult(view, |_, view, opponents| jail::weigh_staying(view, opponents).choice)
    }

    fn propose(&mut self, view: &View) -> Option<Trade> {
        self.parts.trading.then_some(())?;
        self.consult(view, |it, view, opponents| it.propose(view, opponents))
    }

    fn accepts(&mut self, view: &View, trade: &Trade) -> bool {
        self.parts.trading
            && self.consult(view, |it, view, opponents| it.accepts(view, opponents, trade))
    }

    fn develop(&mut self, view: &View) -> Option<Development> {
        if !self.parts.building {
            return self.fallback.develop(view);
        }
        let mut steps = self.planned_steps.take().unwrap_or_else(|| {
            let steps = self.consult(view, |it, view, opponents| it.developments(view, opponents));
            steps.into_iter().rev().collect()
        });
        let next = steps.pop()?;
        self.planned_steps = Some(steps);
        Some(next)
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
        self.parts.building.then(|| funds::cheapest_liquidation(view))?
    }

    fn shortcuts(&self) -> Shortcuts {
        Shortcuts { sees_own_dealings: T::SEES_OWN_DEALINGS, ..Shortcuts::default() }
    }
}
