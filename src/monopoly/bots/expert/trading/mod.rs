//! The expert trades by Nash bargaining. A swap's *fair price* makes the product of the two sides'
//! gains, over what each has with no deal, as large as it can be. A partner who is thought to go by
//! list prices is offered those instead, where that is likely to gain more.

mod nash;
mod search;
pub(super) mod shares;

use super::swap::Swap;
use super::{ExpertView, Opponents};
use crate::monopoly::play::Trade;
use search::may_trade;
use shares::swaps_of_shares;

pub(super) use search::TradeSearch;

/// After each search that comes to nothing, the pause before the next is this many times as long.
const PAUSE_GROWTH: u32 = 3;
const MAX_PAUSE_TURNS: u32 = 250;
/// This many offers in a row are made without a pause.
const EAGER_OFFERS: usize = 4;

/// The negotiator remembers what has been tried since a deed last changed hands.
#[derive(Default)]
pub(super) struct Negotiator {
    transfers: u64,
    /// These offers of the expert's were turned down.
    refused: Vec<Swap>,
    last_offer: Option<Trade>,
    /// The last pause lasted this many turns.
    pause: u32,
    turns_to_wait: u32,
}

impl Negotiator {
    fn catch_up(&mut self, view: &ExpertView) {
        if self.transfers != view.state.transfers {
            *self = Self { transfers: view.state.transfers, ..Self::default() };
        }
    }

    pub fn propose(&mut self, view: &ExpertView, opponents: &Opponents) -> Option<Trade> {
        self.catch_up(view);
        if self.turns_to_wait > 0 {
            self.turns_to_wait -= 1;
            return None;
        }
        let starts = starts(view, opponents, view.rivals());
        let search = || TradeSearch::new(view, opponents, &self.refused).best_offer(&starts);
        let offer = (!starts.is_empty()).then(search).flatten();
        match offer {
            // If it is accepted, deeds change hands and this is forgotten.
            Some(offer) => self.refused.push(offer.swap),
            None => self.refused.clear(),
        }
        if offer.is_none() || self.refused.len() > EAGER_OFFERS {
            self.pause = (PAUSE_GROWTH * self.pause).clamp(1, MAX_PAUSE_TURNS);
            self.turns_to_wait = self.pause;
        }
        self.last_offer = offer.map(|offer| offer.swap.at_price(view, offer.pay));
        self.last_offer.clone()
    }

    /// Returns the offer that was just refused, if one like it may succeed in the next turn.
    pub fn awaited(&self, view: &ExpertView, opponents: &Opponents) -> Option<&Trade> {
        let is_talking = self.transfers == view.state.transfers && self.pause == 0;
        self.last_offer.as_ref().filter(|trade| is_talking && may_trade(opponents, trade.partner))
    }

    pub fn accepts(&mut self, view: &ExpertView, opponents: &Opponents, trade: &Trade) -> bool {
        self.catch_up(view);
        let search = TradeSearch::new(view, opponents, &self.refused);
        let [gain, _] = search.gains(Swap::of_trade(view, view.me(), trade), trade.pay);
        let has_better_counter = || {
            let counter = search.best_offer(&starts(view, opponents, [trade.partner]));
            counter.is_some_and(|counter| counter.score > gain)
        };
        // During a pause, no counter-offer would be made.
        gain > 0.0 && (self.turns_to_wait > 0 || !has_better_counter())
    }
}

/// Lists the swaps that a search with these partners starts from.
fn starts(
    view: &ExpertView,
    opponents: &Opponents,
    partners: impl IntoIterator<Item = usize>,
) -> Vec<Swap> {
    let willing = partners.into_iter().filter(|&seat| may_trade(opponents, seat));
    willing.flat_map(|seat| swaps_of_shares(view, seat)).collect()
}

/// Lists trades for play-outs to choose from, at rough prices. The two that seem to give the sides
/// most between them come first for each rival, and then the rest.
pub(crate) fn promising_trades(view: &ExpertView) -> Vec<Trade> {
    let opponents = Opponents::like_the_expert();
    let search = TradeSearch::new(view, &opponents, &[]);
    let mut ranked = Vec::new();
    for partner in view.rivals() {
        let mut swaps = swaps_of_shares(view, partner);
        let varied = search.best_offer(&swaps).map(|offer| offer.swap);
        swaps.extend(varied.filter(|swap| !swaps.contains(swap)));
        let priced = |swap: Swap| {
            let list_price = swap.terms(view)[0].list_gain;
            let pay = search.best_price(swap).unwrap_or(list_price);
            (swap.at_price(view, pay), search.gains(swap, pay).iter().sum::<f64>())
        };
        let mut trades: Vec<(Trade, f64)> = swaps.into_iter().map(priced).collect();
        trades.sort_by(|one, other| other.1.total_cmp(&one.1));
        ranked.extend(trades.into_iter().enumerate().map(|(rank, it)| (rank >= 2, it)));
    }
    ranked.sort_by(|one, other| one.0.cmp(&other.0).then(other.1.1.total_cmp(&one.1.1)));
    ranked.into_iter().map(|(_, (trade, _))| trade).collect()
}
