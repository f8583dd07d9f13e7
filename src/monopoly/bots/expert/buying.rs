//! Buying and bidding: a deed is worth the price at which having it leaves the same lead as not.

use super::Opponents;
use super::funds::Funds;
use super::outlook::Outlook;
use crate::monopoly::board::Money;
use crate::monopoly::bots::View;
use crate::monopoly::movement::Token;

/// Cash that is spent stays short for about this many turns.
const TURNS_AT_RISK: f64 = 3.0;
/// An auction is chosen only if it should cost less than this share of the price.
const CHEAP_AUCTION: f64 = 0.95;
/// A bid that is only meant to raise the price has at most this chance of winning.
const BLUFF_RISK: f64 = 0.15;

/// What the expert makes of a deed that is for sale.
pub(crate) struct Appraisal {
    /// The most that the deed is worth paying, within the expert's cash and credit.
    pub limit: Money,
    /// How far to bid: to that limit, or on to where a rival is still almost sure to bid more.
    pub bid: Money,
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

/// The rivals in the order in which ties go, each with the limits that it may have.
type Bidders = Vec<(usize, Vec<(Money, f64)>)>;

fn bidders(view: &View, opponents: &Opponents, price: Money, decliner: usize) -> Bidders {
    let seats = view.rivals().filter(|_| view.setting.rules.auctions);
    let mut bidders: Bidders =
        seats.map(|seat| (seat, opponents.bids(view, seat, price))).collect();
    bidders.sort_by_key(|&(seat, _)| seat <= decliner);
    bidders
}

/// The chance that no rival bids more than this.
fn chance_to_win(bidders: &Bidders, bid: Money) -> f64 {
    let stops = |limits: &[(Money, f64)]| -> f64 {
        limits.iter().filter(|each| each.0 <= bid).map(|each| each.1).sum()
    };
    bidders.iter().map(|(_, limits)| stops(limits)).product()
}

fn contenders(bidders: &Bidders) -> Vec<Contender> {
    let contender = |place: usize| {
        let (seat, ref limits) = bidders[place];
        let (mut chance, mut total) = (0.0, 0.0);
        for &(bid, belief) in limits.iter().filter(|bid| bid.0 > 0) {
            let beats = |other: usize| -> f64 {
                let lower = bidders[other].1.iter().filter(|each| (each.0, place) < (bid, other));
                lower.map(|each| each.1).sum()
            };
            let wins = belief
                * (0..bidders.len()).filter(|&other| other != place).map(beats).product::<f64>();
            (chance, total) = (chance + wins, total + wins * bid as f64);
        }
        (chance > 0.0).then(|| Contender { seat, chance, bid: total / chance })
    };
    (0..bidders.len()).filter_map(contender).collect()
}

/// `decliner` is the seat whose refusal of the deed leads, or would lead, to an auction.
pub(crate) fn appraise(
    view: &View,
    opponents: &Opponents,
    deed: usize,
    decliner: usize,
) -> Appraisal {
    let (me, price) = (view.me(), view.board().deeds[deed].price);
    let (now, funds) = (Outlook::new(view, opponents), Funds::new(view));
    let unsold = now.project(&[]).lead(me);
    let (mut without, mut rival_bid) = (unsold, 0.0);
    let bidders = bidders(view, opponents, price, decliner);
    for Contender { seat, chance, bid } in contenders(&bidders) {
        let paid = price.min(bid as Money);
        without +=
            chance * (now.after(&[(deed, seat)]).project(&[(seat, -paid)]).lead(me) - unsold);
        rival_bid += chance * bid;
    }
    let (owning, usual_risk) = (now.after(&[(deed, me)]), funds.risk_after(0));
    let is_worth = |cost: Money| {
        let risk = TURNS_AT_RISK * (funds.risk_after(cost) - usual_risk);
        owning.project(&[(me, -cost)]).lead(me) - funds.interest_on(cost) - risk > without
    };
    let limit = highest(funds.total(), is_worth);
    let auction_is_cheaper =
        view.setting.rules.auctions && rival_bid < CHEAP_AUCTION * price as f64;
    let bluff = highest(price.min(funds.total()), |bid| chance_to_win(&bidders, bid) <= BLUFF_RISK);
    Appraisal {
        limit,
        bid: limit.max(bluff),
        rival_bid: rival_bid as Money,
        buys: limit >= price && !auction_is_cheaper,
    }
}

/// The deed for sale that the expert stands on or, failing that, is most likely to land on next.
pub(crate) fn nearest_for_sale(view: &View) -> Option<usize> {
    let token = view.state.players[view.me()].token;
    let is_for_sale = |&deed: &usize| view.state.owner(deed).is_none();
    let landings = view.odds().next_turn(Token::on(token.square));
    let likelier =
        |&one: &usize, &other: &usize| landings[one].count.total_cmp(&landings[other].count);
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
