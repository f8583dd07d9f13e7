//! Buying and bidding: a deed is worth the price at which having it leaves the same lead as not.

use super::Opponents;
use super::funds::Funds;
use super::outlook::Outlook;
use crate::monopoly::board::Money;
use crate::monopoly::bots::View;
use crate::monopoly::movement::Token;

tunable!(
    /// Cash that is spent stays short for about this many turns.
    TURNS_AT_RISK = 3.0
);
tunable!(
    /// An auction is chosen only if it should cost less than this share of the price.
    CHEAP_AUCTION = 0.95
);
tunable!(LIMIT_TIMES = 1.0);

/// What the expert makes of a deed that is for sale.
pub(crate) struct Appraisal {
    /// The most that the deed is worth paying, within the expert's cash and credit.
    pub limit: Money,
    /// The highest bid that it expects from a rival. 0 without auctions.
    pub rival_bid: Money,
    /// Whether to pay the price, rather than leave it to an auction or to the bank.
    pub buys: bool,
}

/// A rival's chance of winning an auction that the expert stays out of, and its mean bid if it does.
struct Contender {
    seat: usize,
    chance: f64,
    bid: f64,
}

/// Ties go in turn order from the seat after the `decliner`.
fn contenders(view: &View, opponents: &Opponents, price: Money, decliner: usize) -> Vec<Contender> {
    let mut bidders: Vec<usize> = view.rivals().filter(|_| view.setting.rules.auctions).collect();
    bidders.sort_by_key(|&seat| seat <= decliner);
    let bids: Vec<_> = bidders.iter().map(|&seat| opponents.bids(view, seat, price)).collect();
    let contender = |(place, &seat): (usize, &usize)| {
        let (mut chance, mut total) = (0.0, 0.0);
        for &(bid, belief) in bids[place].iter().filter(|bid| bid.0 > 0) {
            let beats = |other: usize| -> f64 {
                let lower = bids[other].iter().filter(|each| (each.0, place) < (bid, other));
                lower.map(|each| each.1).sum()
            };
            let wins = belief * (0..bids.len()).filter(|&other| other != place).map(beats).product::<f64>();
            (chance, total) = (chance + wins, total + wins * bid as f64);
        }
        (chance > 0.0).then(|| Contender { seat, chance, bid: total / chance })
    };
    bidders.iter().enumerate().filter_map(contender).collect()
}

/// `decliner` is the seat whose refusal of the deed leads, or would lead, to an auction.
pub(crate) fn appraise(view: &View, opponents: &Opponents, deed: usize, decliner: usize) -> Appraisal {
    let (me, price) = (view.me(), view.board().deeds[deed].price);
    let (now, funds) = (Outlook::new(view, opponents), Funds::new(view));
    let unsold = now.project(&[]).lead(me);
    let (mut without, mut rival_bid) = (unsold, 0.0);
    for Contender { seat, chance, bid } in contenders(view, opponents, price, decliner) {
        let paid = price.min(bid as Money);
        without += chance * (now.after(&[(deed, seat)]).project(&[(seat, -paid)]).lead(me) - unsold);
        rival_bid += chance * bid;
    }
    let (owning, usual_risk) = (now.after(&[(deed, me)]), funds.risk_after(0));
    let is_worth = |cost: Money| {
        let risk = *TURNS_AT_RISK * (funds.risk_after(cost) - usual_risk);
        owning.project(&[(me, -(cost as f64 / *LIMIT_TIMES) as Money)]).lead(me) - funds.interest_on(cost) - risk > without
    };
    let limit = highest(funds.total(), is_worth);
    let auction_is_cheaper =
        view.setting.rules.auctions && rival_bid < *CHEAP_AUCTION * price as f64;
    Appraisal { limit, rival_bid: rival_bid as Money, buys: limit >= price && !auction_is_cheaper }
}

/// The deed for sale that the expert stands on or, failing that, is most likely to land on next.
pub(crate) fn nearest_for_sale(view: &View) -> Option<usize> {
    let token = view.state.players[view.me()].token;
    let is_for_sale = |&deed: &usize| view.state.owner(deed).is_none();
    let landings = view.odds().next_turn(Token::on(token.square));
    let likelier = |&one: &usize, &other: &usize| landings[one].count.total_cmp(&landings[other].count);
    let underfoot = view.board().deed_at(token.square).filter(is_for_sale);
    underfoot.or_else(|| (0..landings.len()).filter(is_for_sale).max_by(likelier))
}

/// The highest amount up to `most` that `is_worth` paying, or 0.
fn highest(most: Money, is_worth: impl Fn(Money) -> bool) -> Money {
    if is_worth(most) {
        return most;
    }
    let (mut worth, mut too_much) = (0, most);
    while too_much - worth > 1 {
        let middle = worth.midpoint(too_much);
        *if is_worth(middle) { &mut worth } else { &mut too_much } = middle;
    }
    worth
}
