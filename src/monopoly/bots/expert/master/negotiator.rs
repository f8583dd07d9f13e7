//! The master's negotiator decides when to search for a trade, what to concede and what to accept.

use super::characters::Characters;
use super::offers::{MIN_CHANCE, Offer, OfferSearch, is_apart};
use crate::monopoly::board::{DeedKind, MAX_PLAYERS};
use crate::monopoly::bots::expert::funds::spare_deeds;
use crate::monopoly::bots::expert::opponents::TradeCriterion;
use crate::monopoly::bots::expert::swap::Swap;
use crate::monopoly::bots::expert::{ExpertView, building};
use crate::monopoly::play::{Development, Trade};

/// After each search that comes to nothing, the pause before the next grows by this share.
const PAUSE_GROWTH: u32 = 2;
const MAX_PAUSE_TURNS: u32 = 100;
const EAGER_OFFERS: usize = 8;

/// The negotiator remembers what has been tried since the last news.
#[derive(Default)]
pub(super) struct Negotiator {
    transfers: u64,
    /// This counts the colour groups that are sold out, and the deeds that have changed owners.
    news: (usize, u64),
    refused: Vec<Swap>,
    refusals: [u32; MAX_PLAYERS],
    /// This offer has just been refused, or waits for its cash.
    pending: Option<Offer>,
    /// The last search found an offer that gains this much.
    best_gain: Option<f64>,
    /// This counts the searches in a row that have come to nothing.
    failures: u32,
    turns_to_wait: u32,
}

impl Negotiator {
    fn catch_up(&mut self, view: &ExpertView) {
        if self.transfers == view.state.transfers {
            return;
        }
        let (board, owners) = (view.board(), &view.state.titles);
        let is_sold = |&deed: &usize| owners[deed].owner.is_some();
        let groups = board.groups.iter().filter(|group| group.kind == DeedKind::Street);
        let sold_out = groups.filter(|group| group.deeds.iter().all(is_sold)).count();
        let sold = (0..owners.len()).filter(is_sold).count();
        let news = (sold_out, view.state.transfers - sold as u64);
        if news != self.news {
            *self = Self { news, ..Self::default() };
        }
        self.transfers = view.state.transfers;
    }

    /// Counts a turn, and says whether it is one to search in.
    pub fn is_due(&mut self, view: &ExpertView, characters: &Characters) -> bool {
        self.catch_up(view);
        self.pending = None;
        let may_trade = |seat| characters.belief(seat, TradeCriterion::NoTrade) <= 1.0 - MIN_CHANCE;
        let is_waiting = self.turns_to_wait > 0;
        self.turns_to_wait -= u32::from(is_waiting);
        !is_waiting && self.news.0 > 0 && view.rivals().any(may_trade)
    }

    /// The longer the talks go on in vain, the smaller the share of its demands that it holds out for.
    fn hope(&self) -> f64 {
        1.0 / f64::from(1 + self.failures)
    }

    fn best_offer(&mut self, search: &OfferSearch) -> Option<Offer> {
        let (weights, mean_price) = (search.view.weights, search.view.odds().mean_price);
        let margin = |seat: usize| {
            (
                seat,
                mean_price * (weights.margin + weights.concession * f64::from(self.refusals[seat])),
            )
        };
        let min_gain = self.hope() * weights.min_gain * mean_price;
        let offer = search.best(search.view.rivals().map(margin), min_gain, &self.refused);
        self.best_gain = Some(offer.map_or(0.0, |offer| offer.gain));
        offer
    }

    pub fn propose(&mut self, search: &OfferSearch) -> Option<Trade> {
        self.pending = self.best_offer(search);
        if self.pending.is_none() || self.refused.len() >= EAGER_OFFERS {
            self.refused.clear();
            self.failures += 1;
            self.turns_to_wait =
                (self.failures * self.failures / PAUSE_GROWTH).min(MAX_PAUSE_TURNS);
        }
        let offer = self.pending.filter(|offer| offer.to_raise == 0)?;
        // If it is accepted, deeds change hands and this is forgotten.
        self.refused.push(offer.swap);
        self.refusals[offer.swap.seats[1]] += 1;
        Some(offer.swap.at_price(search.view, offer.pay))
    }

    pub fn accepts(&mut self, search: &OfferSearch, trade: &Trade) -> bool {
        let (view, weights) = (search.view, search.view.weights);
        self.catch_up(view);
        let gain = search.gain(Swap::of_trade(view, view.me(), trade), trade.pay);
        let hope = self.hope();
        let mut counter = || self.best_gain.or_else(|| Some(self.best_offer(search)?.gain));
        gain > hope * weights.accepted_gain * view.odds().mean_price
            && gain > hope * weights.counter_share * counter().unwrap_or(0.0)
    }

    /// Raises the cash for an offer that lacks it. Otherwise it builds, and saves for a deal.
    pub fn developments(&self, view: &ExpertView) -> Vec<Development> {
        let pending = self.pending.filter(|_| self.transfers == view.state.transfers);
        match pending {
            Some(Offer { swap, to_raise: amount @ 1.., .. }) => {
                let is_apart = |&deed: &usize| is_apart(view, swap, &view.board().deeds[deed]);
                building::mortgages_among(view, spare_deeds(view).filter(is_apart), amount)
                    .collect()
            }
            _ => {
                let awaited = pending.map(|offer| offer.swap.at_price(view, offer.pay));
                building::plan(view, awaited.as_ref()).steps
            }
        }
    }
}
