//! What each opponent will pay and accept: Bayes' rule over a few habits, from its dealings alone.
//!
//! Without this part, the expert takes everyone to bid list prices and to judge trades as it does.

use super::outlook::Outlook;
use crate::monopoly::board::{Money, Square};
use crate::monopoly::bots::baseline::{groups_completed, list_value};
use crate::monopoly::bots::{Dealing, Trade, View};
use crate::monopoly::settings::MOST_PLAYERS;

/// A bidder's limit is a multiple of the price, as far as its cash above a reserve goes.
const KEENNESS: [f64; 5] = [0.5, 0.75, 1.0, 1.5, 2.5];
/// Before anything is seen, most players are taken to stop at the list price.
const KEENNESS_PRIOR: [f64; KEENNESS.len()] = [0.04, 0.04, 0.8, 0.08, 0.04];
/// In units. A negative reserve is that of a player who borrows.
const RESERVES: [f64; 7] = [-5.0, 0.0, 0.25, 0.5, 1.0, 1.5, 2.5];
/// In units: a limit this far from a habit's is half as likely.
const BID_NOISE: f64 = 0.1;
/// The chance that a player acts against its standard in a trade.
const WHIM: f64 = 0.05;
/// No belief falls below this, so that a player who changes can be followed.
const LEAST_BELIEF: f64 = 1e-4;

/// What a player asks of a trade.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standard {
    /// A better position, as the expert values it.
    Position,
    /// No loss at list prices.
    ListPrices,
    /// That, and to complete a group, and as many as the other side does.
    ListPricesAndGroup,
    NoTrade,
}

const STANDARDS: [Standard; 4] =
    [Standard::Position, Standard::ListPrices, Standard::ListPricesAndGroup, Standard::NoTrade];

#[derive(Clone)]
struct Beliefs {
    /// By reserve, and then by keenness.
    habits: [f64; RESERVES.len() * KEENNESS.len()],
    /// The mean over the habits, in units.
    reserve: f64,
    /// As in [`STANDARDS`].
    standards: [f64; STANDARDS.len()],
}

impl Default for Beliefs {
    fn default() -> Self {
        let prior = |habit| KEENNESS_PRIOR[habit % KEENNESS.len()] / RESERVES.len() as f64;
        let standards = [1.0 / STANDARDS.len() as f64; STANDARDS.len()];
        Self { habits: std::array::from_fn(prior), reserve: 0.0, standards }
    }
}

fn update(beliefs: &mut [f64], likelihoods: impl Iterator<Item = f64>) {
    beliefs.iter_mut().zip(likelihoods).for_each(|(belief, likelihood)| *belief *= likelihood);
    let total: f64 = beliefs.iter().sum();
    beliefs.iter_mut().for_each(|belief| *belief = (*belief / total).max(LEAST_BELIEF));
}

/// By habit, the most that the player would pay for a deed of this price.
fn limits(view: &View, seat: usize, price: Money) -> impl Iterator<Item = f64> {
    let (cash, unit) = (view.cash(seat) as f64, view.odds().unit);
    RESERVES.into_iter().flat_map(move |reserve| {
        KEENNESS.map(|keenness| (keenness * price as f64).min(cash - reserve * unit).max(0.0))
    })
}

/// By seat.
#[derive(Default)]
pub(crate) struct Opponents([Beliefs; MOST_PLAYERS]);

impl Opponents {
    pub(super) fn learn(&mut self, view: &View, seat: usize, dealing: Dealing) {
        match dealing {
            Dealing::Buys(deed, paid) => self.learn_limit(view, seat, deed, paid, Money::MAX),
            Dealing::Declines(deed) => self.learn_limit(view, seat, deed, 0, view.price(deed) - 1),
            Dealing::DropsOut(deed, bid) => self.learn_limit(view, seat, deed, bid, bid),
            Dealing::Agrees(trade) => self.learn_standard(view, seat, trade, true),
            Dealing::Refuses(trade) => self.learn_standard(view, seat, trade, false),
        }
    }

    /// The player's limit for the deed was from `least` to `most`.
    fn learn_limit(&mut self, view: &View, seat: usize, deed: Square, least: Money, most: Money) {
        let noise = BID_NOISE * view.odds().unit;
        let likelihood = |limit: f64| {
            let miss = (least as f64 - limit).max(limit - most as f64).max(0.0) / noise;
            1.0 / (1.0 + miss * miss)
        };
        let beliefs = &mut self.0[seat];
        update(&mut beliefs.habits, limits(view, seat, view.price(deed)).map(likelihood));
        let by_reserve = beliefs.habits.chunks(KEENNESS.len()).zip(RESERVES);
        beliefs.reserve =
            by_reserve.map(|(habits, reserve)| reserve * habits.iter().sum::<f64>()).sum();
    }

    fn learn_standard(&mut self, view: &View, seat: usize, trade: &Trade, agreed: bool) {
        let now = Outlook::among_traders(view, self);
        let payments = [(seat, -trade.pay), (trade.partner, trade.pay)];
        let gain = now.after_trade(seat, trade).project(&payments).lead(seat)
            - now.project(&[]).lead(seat);
        let verdicts = self.verdicts(view, seat, trade, gain);
        let likelihood = |verdict| if verdict == agreed { 1.0 - WHIM } else { WHIM };
        update(&mut self.0[seat].standards, verdicts.into_iter().map(likelihood));
    }

    /// By standard, whether the player would make this trade, which adds `gain` to its lead.
    fn verdicts(
        &self,
        view: &View,
        seat: usize,
        trade: &Trade,
        gain: f64,
    ) -> [bool; STANDARDS.len()] {
        let is_even = trade.pay <= list_balance(view, trade)
            && trade.pay <= self.spare_cash(view, seat, &trade.take);
        let gains_a_group = || {
            let others = groups_completed(view, trade.partner, &trade.give, &trade.take);
            groups_completed(view, seat, &trade.take, &trade.give) >= others.max(1)
        };
        STANDARDS.map(|standard| match standard {
            Standard::Position => gain > 0.0,
            Standard::ListPrices => is_even,
            Standard::ListPricesAndGroup => is_even && gains_a_group(),
            Standard::NoTrade => false,
        })
    }

    /// The chance that the player makes this trade, which is given from its side.
    pub(super) fn acceptance(&self, view: &View, seat: usize, trade: &Trade, gain: f64) -> f64 {
        let verdicts = STANDARDS.into_iter().zip(self.verdicts(view, seat, trade, gain));
        verdicts.filter(|&(_, agrees)| agrees).map(|(each, _)| self.belief(view, seat, each)).sum()
    }

    pub(super) fn belief(&self, view: &View, seat: usize, standard: Standard) -> f64 {
        if view.parts().opponent_modelling {
            self.0[seat].standards[standard as usize]
        } else {
            f64::from(standard == Standard::Position)
        }
    }

    /// From 0, until a rival has shown that it trades, to 1.
    pub(super) fn readiness_to_trade(&self, view: &View) -> f64 {
        if !view.setting.rules.trading {
            return 0.0;
        }
        let doubts = view.rivals().map(|seat| self.belief(view, seat, Standard::NoTrade));
        1.0 - (doubts.fold(1.0, f64::min) * STANDARDS.len() as f64).min(1.0)
    }

    /// The cash that a player is thought to keep in hand, whatever it could borrow.
    pub(super) fn reserve(&self, view: &View, seat: usize) -> f64 {
        if seat == view.me() || !view.parts().opponent_modelling {
            return f64::MIN;
        }
        self.0[seat].reserve * view.odds().unit
    }

    /// What a player would part with, in a trade that brings it these deeds.
    pub(super) fn spare_cash(&self, view: &View, seat: usize, deeds: &[Square]) -> Money {
        let fees =
            view.state.transfer_fees(view.board(), deeds.iter().map(|&deed| view.number(deed)));
        view.cash(seat) - fees - self.reserve(view, seat).max(0.0) as Money
    }

    /// The limits that a player may have for a deed of this price, each with its chance.
    pub(super) fn bids(&self, view: &View, seat: usize, price: Money) -> Vec<(Money, f64)> {
        if !view.parts().opponent_modelling {
            return vec![(price, 1.0)];
        }
        let mut bids: Vec<(Money, f64)> = Vec::with_capacity(KEENNESS.len() + RESERVES.len());
        for (limit, belief) in limits(view, seat, price).zip(self.0[seat].habits) {
            match bids.iter_mut().find(|bid| bid.0 == limit as Money) {
                Some(bid) => bid.1 += belief,
                None => bids.push((limit as Money, belief)),
            }
        }
        bids
    }
}

/// The payment that makes a trade even at list prices.
pub(super) fn list_balance(view: &View, trade: &Trade) -> Money {
    let value = |deeds: &[Square]| deeds.iter().map(|&deed| list_value(view, deed)).sum::<Money>();
    value(&trade.take) - value(&trade.give)
}
