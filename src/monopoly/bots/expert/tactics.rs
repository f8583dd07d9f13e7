//! Tactics are how a bot reads its rivals and deals with them. The expert's are here.

use super::buying::Appraisal;
use super::trading::Negotiator;
use super::{ExpertView, Opponents, building};
use crate::monopoly::board::Money;
use crate::monopoly::play::{Dealing, Development, Trade};

pub(super) trait Tactics {
    const SEES_OWN_DEALINGS: bool = false;

    fn learn(
        &mut self,
        view: &ExpertView,
        opponents: &mut Opponents,
        seat: usize,
        dealing: Dealing,
    );
    fn buys(&self, view: &ExpertView, opponents: &Opponents, deed: usize) -> bool;
    fn bid(&self, view: &ExpertView, opponents: &Opponents, deed: usize, decliner: usize) -> Money;
    fn propose(&mut self, view: &ExpertView, opponents: &Opponents) -> Option<Trade>;
    fn accepts(&mut self, view: &ExpertView, opponents: &Opponents, trade: &Trade) -> bool;
    fn developments(&mut self, view: &ExpertView, opponents: &Opponents) -> Vec<Development>;
}

#[derive(Default)]
pub(super) struct ExpertTactics(Negotiator);

impl Tactics for ExpertTactics {
    fn learn(
        &mut self,
        view: &ExpertView,
        opponents: &mut Opponents,
        seat: usize,
        dealing: Dealing,
    ) {
        opponents.learn(view, seat, dealing);
    }

    fn buys(&self, view: &ExpertView, opponents: &Opponents, deed: usize) -> bool {
        Appraisal::new(view, opponents, deed, view.me()).buys()
    }

    fn bid(&self, view: &ExpertView, opponents: &Opponents, deed: usize, decliner: usize) -> Money {
        Appraisal::new(view, opponents, deed, decliner).bid()
    }

    fn propose(&mut self, view: &ExpertView, opponents: &Opponents) -> Option<Trade> {
        self.0.propose(view, opponents)
    }

    fn accepts(&mut self, view: &ExpertView, opponents: &Opponents, trade: &Trade) -> bool {
        self.0.accepts(view, opponents, trade)
    }

    fn developments(&mut self, view: &ExpertView, opponents: &Opponents) -> Vec<Development> {
        building::plan(view, self.0.awaited(view, opponents)).steps
    }
}
