//! This module reads off a ladder's fresh games the cash at which each side of a deal breaks even.

use super::action::Deal;
use super::answers::Answer;
use super::panels::Panel;
use super::shortlist::Ladder;
use super::tally::Wins;
use crate::monopoly::board::Money;
use crate::stats::Estimate;

pub(super) struct Prices<'a> {
    pub deal: &'a Deal,
    pub ladder: &'a Ladder,
    /// The player who is advised comes first, and then the partner.
    pub seats: [usize; 2],
    wins: Wins<'a>,
}

/// This says at which payments one side gains.
#[derive(Clone, Copy)]
pub(super) enum Limit {
    Always,
    Never,
    /// The payer gains below this cash, and the payee above it.
    At(Estimate),
}

impl<'a> Prices<'a> {
    pub fn of(answer: &Answer<'a>) -> Option<Self> {
        let (ladder, wins) = (answer.question.ladder.as_ref()?, answer.wins(Panel::Assumed));
        let deal = answer.action(ladder.deal).deal()?;
        let seats = [answer.variant.settings.me(), deal.partner];
        (wins.games() > 1).then_some(Self { deal, ladder, seats, wins })
    }

    /// Lists each price with what this side gains at it.
    pub fn gains(&self, side: usize) -> Vec<(Money, Estimate)> {
        let gain = |&(price, place): &(Money, usize)| {
            Some((price, self.wins.gain(self.seats[side], place, self.ladder.no_deal)?))
        };
        self.ladder.rungs.iter().filter_map(gain).collect()
    }

    /// Finds where the side's gain runs out, between two rungs. The error is that of the gain
    /// there, over the slope of the gains from the rung before those two to the rung after.
    pub fn limit(&self, side: usize) -> Limit {
        let mut rungs: Vec<_> = self.gains(side).into_iter().zip(&self.ladder.rungs).collect();
        if side == 1 {
            rungs.reverse();
        }
        // Noise may make the gain cross zero more than once, and then the middle crossing is taken.
        let gains = |at: usize| rungs[at].0.1.value > 0.0;
        let crossings: Vec<usize> =
            (1..rungs.len()).filter(|&at| gains(at - 1) && !gains(at)).collect();
        let Some(&at) = crossings.get(crossings.len() / 2) else {
            return if gains(rungs.len() - 1) { Limit::Always } else { Limit::Never };
        };
        let point = |at: usize| (rungs[at].0.0 as f64, rungs[at].0.1.value);
        let slope =
            |from: usize, to: usize| (point(to).1 - point(from).1) / (point(to).0 - point(from).0);
        let ((start, before), (end, after)) = (point(at - 1), point(at));
        let share = before / (before - after);
        let terms =
            [(rungs[at - 1].1.1, 1.0 - share), (rungs[at].1.1, share), (self.ladder.no_deal, -1.0)];
        let error =
            self.wins.weighted(self.seats[side], &terms).map_or(0.0, |it| it.standard_error);
        let wide = slope(at.saturating_sub(2), (at + 1).min(rungs.len() - 1));
        let slope = if wide * slope(at - 1, at) > 0.0 { wide } else { slope(at - 1, at) };
        Limit::At(Estimate::new(
            start + share * (end - start),
            error / slope.abs(),
            self.wins.games(),
        ))
    }
}
