//! The answers come from the shortlist and the fresh games. The search's choice stands unless those
//! games refute it, so that its figure does not flatter itself.

use super::Variant;
use super::action::{Action, Deal};
use super::panels::Panel;
use super::shortlist::{Ladder, Question};
use super::tally::Wins;
use super::topic::Topic;
use crate::stats::Estimate;

/// A difference of fewer standard errors settles nothing.
const CLEAR: f64 = 2.0;

pub(super) fn is_clear(difference: Estimate) -> bool {
    difference.value.abs() > CLEAR * difference.standard_error
}

/// An answer is a question with its alternatives in the order to show them, the advised one first.
pub(super) struct Answer<'a> {
    pub variant: &'a Variant<'a>,
    pub question: &'a Question,
    order: Vec<usize>,
}

/// An outcome says how an alternative's games went against one panel.
pub(super) struct Outcome<'a> {
    pub place: usize,
    pub action: &'a Action,
    pub is_advised: bool,
    pub win_chance: Option<Estimate>,
    pub finished: Option<Estimate>,
    /// This is the win chance less the advised alternative's, which itself has `None`.
    pub diff: Option<Estimate>,
    /// This is the same for the other side of the question's deal.
    pub partner_diff: Option<Estimate>,
}

pub(super) fn answers<'a>(variant: &'a Variant<'a>) -> Vec<Answer<'a>> {
    let answer = |question: &'a Question| {
        let mut answer = Answer { variant, question, order: question.alternatives.clone() };
        let best = answer.best_against(Panel::Assumed);
        answer.order.sort_by_key(|&place| Some(place) != best);
        answer
    };
    variant.analysis.questions.iter().map(answer).collect()
}

impl<'a> Answer<'a> {
    pub fn topic(&self) -> Topic {
        self.question.topic
    }

    pub fn advised(&self) -> Option<usize> {
        self.order.first().copied()
    }

    pub fn action(&self, place: usize) -> &'a Action {
        &self.variant.analysis.actions[place]
    }

    pub fn wins(&self, panel: Panel) -> Wins<'a> {
        self.variant.tally.against(panel)
    }

    /// Returns the deal that the question is about, and its place.
    pub fn deal(&self) -> Option<(usize, &'a Deal)> {
        let place = self.question.ladder.as_ref()?.deal;
        Some((place, self.action(place).deal()?))
    }

    /// Returns what the player and the partner gain by the deal, over doing without it.
    pub fn gains(&self, panel: Panel) -> Option<[Estimate; 2]> {
        let (ladder, (_, deal)) = self.question.ladder.as_ref().zip(self.deal())?;
        let gain = |seat| self.wins(panel).gain(seat, ladder.deal, ladder.no_deal);
        Some([gain(self.variant.settings.me())?, gain(deal.partner)?])
    }

    /// Lists each seat's win chance with the deal, without it, and the difference.
    pub fn everyone(&self) -> Vec<(usize, [Estimate; 3])> {
        let wins = self.wins(Panel::Assumed);
        let of_seat = |seat: usize| {
            let &Ladder { deal, no_deal, .. } = self.question.ladder.as_ref()?;
            let [with, without] = [deal, no_deal].map(|place| wins.chance(seat, place));
            Some((seat, [with?, without?, wins.gain(seat, deal, no_deal)?]))
        };
        (0..self.variant.settings.games.players().len()).filter_map(of_seat).collect()
    }

    /// Only a fair trade may be advised, since the partner need not take any other. Once it is
    /// advised, it takes a clear loss to call it unfair against other rivals.
    fn may_advise(&self, place: usize, panel: Panel) -> bool {
        let stands = panel != Panel::Assumed && self.advised() == Some(place);
        let is_fair = |gain: &Estimate| gain.value > 0.0 || stands && !is_clear(*gain);
        self.topic() != Topic::Trade
            || self.action(place).deal().is_none()
            || self.gains(panel).is_none_or(|gains| gains.iter().all(is_fair))
    }

    /// Returns the first alternative, unless another does clearly better against this panel.
    pub fn best_against(&self, panel: Panel) -> Option<usize> {
        let (wins, me) = (self.wins(panel), self.variant.settings.me());
        let allowed = self.order.iter().copied().filter(|&place| self.may_advise(place, panel));
        // An offer's answer must agree with the cash at which these games say that it breaks even.
        let is_direct = self.topic() == Topic::Offer && panel == Panel::Assumed;
        let is_better = |gain: Estimate| gain.value > 0.0 && (is_direct || is_clear(gain));
        let mut best = allowed.clone().next()?;
        loop {
            let better =
                allowed.clone().filter(|&it| wins.gain(me, it, best).is_some_and(is_better));
            match better.max_by_key(|&place| wins.wins(me, place)) {
                Some(place) => best = place,
                None => return Some(best),
            }
        }
    }

    pub fn outcomes(&self, panel: Panel) -> Vec<Outcome<'a>> {
        let (wins, me) = (self.wins(panel), self.variant.settings.me());
        let outcome = |&place: &usize| {
            let advised = self.order[0];
            let diff = |seat| wins.gain(seat, place, advised).filter(|_| place != advised);
            Outcome {
                place,
                action: self.action(place),
                is_advised: place == advised,
                win_chance: wins.chance(me, place),
                finished: wins.finished(place),
                diff: diff(me),
                partner_diff: self.deal().and_then(|(_, deal)| diff(deal.partner)),
            }
        };
        self.order.iter().map(outcome).collect()
    }
}
