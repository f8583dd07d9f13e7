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

    /// Finds where the side's gain runs out, between two rungs.
    pub fn limit(&self, side: usize) -> Limit {
        let point = |((price, gain), &(_, place)): ((Money, Estimate), &(Money, usize))| Point {
            price: price as f64,
            gain: gain.value,
            place,
        };
        let mut points =
            Vec::from_iter(self.gains(side).into_iter().zip(&self.ladder.rungs).map(point));
        if side == 1 {
            points.reverse();
        }
        // Noise may make the gain cross zero more than once, and then the middle crossing is taken.
        let (gains, last) = (|at: usize| points[at].gain > 0.0, points.len() - 1);
        let crossings = Vec::from_iter((1..=last).filter(|&at| gains(at - 1) && !gains(at)));
        let Some(&at) = crossings.get(crossings.len() / 2) else {
            return if gains(last) { Limit::Always } else { Limit::Never };
        };
        let (near, wide) = ([at - 1, at], [at.saturating_sub(2), last.min(at + 1)]);
        let [near, wide] = [near, wide].map(|ends| Chord(ends.map(|end| points[end])));
        let (share, [before, after]) = (near.share_to_zero(), near.0);
        let terms =
            [(before.place, 1.0 - share), (after.place, share), (self.ladder.no_deal, -1.0)];
        let noise =
            self.wins.weighted(self.seats[side], &terms).map_or(0.0, |it| it.standard_error);
        // The wider chord has the steadier slope, and its own zero shows how far the gains bend.
        let wide = if wide.slope() * near.slope() > 0.0 { wide } else { near };
        let gap = (after.price - before.price).abs();
        let bend = (wide.zero() - near.zero()).abs().min(gap / f64::sqrt(12.0));
        let sampling = noise / wide.slope();
        let error = (sampling * sampling + bend * bend).sqrt();
        Limit::At(Estimate::new(near.zero(), error, self.wins.games()))
    }
}

#[derive(Clone, Copy)]
struct Point {
    price: f64,
    gain: f64,
    place: usize,
}

/// A chord is the straight line through two rungs' gains.
#[derive(Clone, Copy)]
struct Chord([Point; 2]);

impl Chord {
    fn slope(self) -> f64 {
        (self.0[1].gain - self.0[0].gain) / (self.0[1].price - self.0[0].price)
    }

    fn share_to_zero(self) -> f64 {
        self.0[0].gain / (self.0[0].gain - self.0[1].gain)
    }

    fn zero(self) -> f64 {
        self.0[0].price + self.share_to_zero() * (self.0[1].price - self.0[0].price)
    }
}
