//! This module searches for the best trade in one position.

use super::nash::NashBargain;
use super::shares::tradable;
use crate::monopoly::board::{MAX_PLAYERS, Money};
use crate::monopoly::bots::expert::evaluation::{PositionEvaluator, Scenario};
use crate::monopoly::bots::expert::opponents::{Proposition, TradeCriterion};
use crate::monopoly::bots::expert::swap::{Swap, Terms};
use crate::monopoly::bots::expert::{ExpertView, Opponents};

/// An offer with less chance than this is not worth working out.
const MIN_CHANCE: f64 = 0.08;
/// A gain's slope is measured over this change of price, in mean prices.
const PRICE_STEP: f64 = 0.125;

/// An offer is a swap at a price, with what the expert expects of it.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub swap: Swap,
    pub pay: Money,
    /// The swap adds this to the expert's lead.
    pub gain: f64,
    /// This is the gain times the chance of a yes, less a penalty if the expert lacks the cash.
    pub score: f64,
    is_affordable: bool,
}

pub(crate) struct TradeSearch<'a> {
    view: &'a ExpertView<'a>,
    opponents: &'a Opponents,
    refused: &'a [Swap],
    evaluator: PositionEvaluator<'a>,
    leads_without_deal: [f64; MAX_PLAYERS],
}

impl<'a> TradeSearch<'a> {
    pub fn new(view: &'a ExpertView, opponents: &'a Opponents, refused: &'a [Swap]) -> Self {
        let evaluator = opponents.trade_evaluator(view);
        let (standings, mut leads) = (evaluator.now().standings(), [0.0; MAX_PLAYERS]);
        view.players().for_each(|seat| leads[seat] = standings.lead(seat));
        Self { view, opponents, refused, evaluator, leads_without_deal: leads }
    }

    /// Returns what each side gains by a swap at this price.
    pub fn gains(&self, swap: Swap, pay: Money) -> [f64; 2] {
        self.gains_in(&self.evaluator.after_swap(swap), swap.seats, pay)
    }

    fn gains_in(&self, after: &Scenario, seats: [usize; 2], pay: Money) -> [f64; 2] {
        let standings = after.with_payment(seats, pay);
        seats.map(|seat| standings.lead(seat) - self.leads_without_deal[seat])
    }

    /// Takes the best of these swaps, and varies it deed by deed.
    pub(super) fn best_offer(&self, starts: &[Swap]) -> Option<Offer> {
        let min_gain = self.view.weights.min_gain * self.view.odds().mean_price;
        let start =
            starts.iter().fold(None, |best, &swap| self.better_offer(best, swap).or(best))?;
        let best = self.improve(start);
        (best.is_affordable && best.score > 0.0 && best.gain > min_gain).then_some(best)
    }

    /// Returns the price at which the expert would offer this swap, if there is one.
    pub fn best_price(&self, swap: Swap) -> Option<Money> {
        self.better_offer(None, swap).map(|offer| offer.pay)
    }

    /// Tries each of the two sides' deeds in or out, and keeps the changes that help.
    fn improve(&self, start: Offer) -> Offer {
        let deeds = start.swap.seats.into_iter().flat_map(|seat| tradable(self.view, seat));
        deeds.fold(start, |best, rank| {
            self.better_offer(Some(best), best.swap.toggling(rank)).unwrap_or(best)
        })
    }

    /// Returns the swap at its list price or its fair price, if either scores more than `best`.
    fn better_offer(&self, best: Option<Offer>, swap: Swap) -> Option<Offer> {
        if swap.deeds.is_empty() || self.refused.contains(&swap) {
            return None;
        }
        let ([me, partner], [own, other]) = (swap.seats, swap.terms(self.view));
        let list_price = own.list_gain.max(self.opponents.safe_reserve(partner) - other.cash);
        let goes_by_position = self.opponents.belief(partner, TradeCriterion::Position);
        let tries_list = self.acceptance(partner, other, list_price, false) >= MIN_CHANCE;
        let tries_fair = goes_by_position >= MIN_CHANCE;
        if !tries_list && !tries_fair {
            return None;
        }
        let after = self.evaluator.after_swap(swap);
        let rate = |pay: Money, gain: f64, partner_gains: bool| {
            let shortfall = (pay - own.cash).max(0);
            let net = gain - self.view.weights.shortfall * shortfall as f64;
            let chance =
                if net > 0.0 { self.acceptance(partner, other, pay, partner_gains) } else { 1.0 };
            Offer { swap, pay, gain, score: chance * net, is_affordable: shortfall == 0 }
        };
        let beats =
            |offer: &Offer, old: Option<Offer>| old.is_none_or(|old| offer.score > old.score);

        let at_list_price = tries_list.then(|| {
            let standings = after.with_payment(swap.seats, list_price);
            let gain = |seat: usize| standings.lead(seat) - self.leads_without_deal[seat];
            rate(list_price, gain(me), tries_fair && gain(partner) > 0.0)
        });
        let at_list_price = at_list_price.filter(|offer| beats(offer, best));
        if !tries_fair {
            return at_list_price;
        }
        let best = at_list_price.or(best);
        let bargain = NashBargain {
            prices: -other.cash..=own.cash,
            step: (PRICE_STEP * self.view.odds().mean_price) as Money + 1,
            min_surplus: best.map_or(0.0, |best| best.score.max(0.0) / goes_by_position),
        };
        let fair = bargain.fair_price(list_price, |pay| self.gains_in(&after, swap.seats, pay));
        let at_fair_price = fair.map(|(pay, [gain, _])| rate(pay, gain, true));
        at_fair_price.filter(|offer| beats(offer, best)).or(at_list_price)
    }

    /// Returns the chance that the partner, whose `terms` these are, agrees to be paid this much.
    fn acceptance(&self, partner: usize, terms: Terms, pay: Money, improves_position: bool) -> f64 {
        self.opponents.acceptance(partner, &Proposition { terms, pay: -pay, improves_position })
    }
}

/// Returns whether the player is worth asking.
pub(super) fn may_trade(opponents: &Opponents, seat: usize) -> bool {
    1.0 - opponents.belief(seat, TradeCriterion::NoTrade) >= MIN_CHANCE
}
