//! The expert buys and bids up to the price at which having a deed leaves the same lead as not.

use super::auction::{Auction, Contender};
use super::evaluation::{PositionEvaluator, Scenario};
use super::funds::Funds;
use super::{ExpertView, Opponents};
use crate::monopoly::board::{Money, Token};

/// An auction is chosen only if it should cost less than this share of the price.
const CHEAP_AUCTION: f64 = 0.95;
/// A bid that is only meant to raise the price has at most this chance of winning.
const BLUFF_RISK: f64 = 0.1;

/// An appraisal is what the expert makes of a deed that is for sale.
pub(crate) struct Appraisal<'a> {
    view: &'a ExpertView<'a>,
    deed: usize,
    price: Money,
    evaluator: PositionEvaluator<'a>,
    pub(super) funds: Funds,
    pub(super) auction: Auction,
    /// This is the expert's lead if it lets the deed go, less the risk that it runs anyway.
    score_without: f64,
    /// The expert expects this to be the highest bid of a rival. It is 0 without auctions.
    pub rival_bid: Money,
}

impl<'a> Appraisal<'a> {
    /// Appraises a deed. `decliner` is the seat whose refusal leads, or would lead, to an auction.
    pub fn new(view: &'a ExpertView, opponents: &Opponents, deed: usize, decliner: usize) -> Self {
        let price = view.board().deeds[deed].price;
        let auction = Auction::new(view, decliner, |seat| opponents.limits(view, seat, price));
        Self::in_auction(view, opponents, deed, auction)
    }

    pub(super) fn in_auction(
        view: &'a ExpertView,
        opponents: &Opponents,
        deed: usize,
        auction: Auction,
    ) -> Self {
        let (me, price) = (view.me(), view.board().deeds[deed].price);
        let (evaluator, funds) = (opponents.evaluator(view), Funds::new(view));
        let unsold = evaluator.now().standings().lead(me);
        let (mut lead, mut rival_bid) = (unsold, 0.0);
        for Contender { seat, chance, limit } in auction.contenders() {
            let sold = evaluator.after_sale(deed, seat).with_cost(seat, price.min(limit as Money));
            lead += chance * (sold.lead(me) - unsold);
            rival_bid += chance * limit;
        }
        let score_without = lead - view.weights.turns_at_risk * funds.risk_after(0);
        let rival_bid = rival_bid as Money;
        Self { view, deed, price, evaluator, funds, auction, score_without, rival_bid }
    }

    pub(super) fn owning(&self) -> Scenario<'_> {
        self.evaluator.after_sale(self.deed, self.view.me())
    }

    /// Returns what having the deed at this cost adds, against letting it go.
    pub(super) fn gain(&self, owning: &Scenario, cost: Money) -> f64 {
        let (me, turns) = (self.view.me(), self.view.weights.turns_at_risk);
        let penalty = turns * self.funds.risk_after(cost) + self.funds.interest_on(cost);
        owning.with_cost(me, cost).lead(me) - penalty - self.score_without
    }

    /// Decides whether to pay the price, rather than leave the deed to an auction or to the bank.
    pub fn buys(&self) -> bool {
        let auction_is_cheaper = self.view.setup.rules.auctions
            && (self.rival_bid as f64) < CHEAP_AUCTION * self.price as f64;
        !auction_is_cheaper
            && self.price <= self.funds.total()
            && self.gain(&self.owning(), self.price) > 0.0
    }

    /// Returns the most that the deed is worth paying, within the expert's cash and credit.
    pub fn limit(&self) -> Money {
        let owning = self.owning();
        highest(self.funds.total(), |cost| self.gain(&owning, cost) > 0.0)
    }

    /// Returns how far to bid: to the limit, or on while a rival is almost sure to bid more.
    pub fn bid(&self) -> Money {
        let is_safe = |bid| self.auction.chances_above(bid)[0] <= BLUFF_RISK;
        self.limit().max(highest(self.price.min(self.funds.total()), is_safe))
    }
}

/// Finds the deed for sale that the expert stands on or, failing that, is likeliest to land on.
pub(crate) fn nearest_for_sale(view: &ExpertView) -> Option<usize> {
    let token = view.state.players[view.me()].token;
    let is_for_sale = |&deed: &usize| view.state.owner(deed).is_none();
    let landings = view.odds().next_turn(Token::on(token.square));
    let likelier =
        |&one: &usize, &other: &usize| landings[one].count.total_cmp(&landings[other].count);
    let underfoot = view.board().deed_at(token.square).filter(is_for_sale);
    underfoot.or_else(|| (0..landings.len()).filter(is_for_sale).max_by(likelier))
}

/// Finds, by bisection, the highest amount up to `most` that `is_worth` paying, or 0.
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
