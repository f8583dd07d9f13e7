//! The master bids for the most that it can expect of an auction: the deed at a gain, or a higher
//! price for the rival who gets it.

use super::characters::Characters;
use crate::monopoly::board::Money;
use crate::monopoly::bots::expert::auction::Auction;
use crate::monopoly::bots::expert::buying::Appraisal;
use crate::monopoly::bots::expert::opponents::{BidLimits, TradeCriterion};
use crate::monopoly::bots::expert::{ExpertView, Opponents};

/// Smaller chances than this are not weighed by themselves.
const MIN_CHANCE: f64 = 0.02;
/// The bid of a rival who is less likely than this to calculate is not worth forecasting.
const MIN_CALCULATING: f64 = 0.3;
/// A calculating rival's limit is so many `bid_doubt`s from the forecast, with these chances.
const FORECAST_ERRORS: [(f64, f64); 4] = [(-3.0, 0.05), (-1.0, 0.25), (0.0, 0.45), (1.0, 0.25)];

pub(super) struct Sale<'a> {
    view: &'a ExpertView<'a>,
    price: Money,
    appraisal: Appraisal<'a>,
}

impl<'a> Sale<'a> {
    pub fn new(
        view: &'a ExpertView,
        opponents: &Opponents,
        characters: &Characters,
        deed: usize,
        decliner: usize,
    ) -> Self {
        let price = view.board().deeds[deed].price;
        let limits = |seat: usize| {
            let calculates = characters.belief(seat, TradeCriterion::Position);
            let by_habit = opponents.limits(view, seat, price).into_iter();
            let mut limits: BidLimits =
                by_habit.map(|(limit, chance)| (limit, chance * (1.0 - calculates))).collect();
            if calculates > MIN_CALCULATING {
                let forecast =
                    Appraisal::new(&view.seen_from(seat), opponents, deed, decliner).bid();
                limits.extend(FORECAST_ERRORS.map(|(errors, chance)| {
                    let times = (1.0 + errors * view.weights.bid_doubt).max(0.0);
                    ((times * forecast as f64) as Money, chance * calculates)
                }));
            }
            let total: f64 = limits.iter().map(|it| it.1).sum();
            limits.iter_mut().for_each(|it| it.1 /= total);
            limits
        };
        let auction = Auction::new(view, decliner, limits);
        Self { view, price, appraisal: Appraisal::in_auction(view, opponents, deed, auction) }
    }

    pub fn buys(&self) -> bool {
        let Self { view, price, ref appraisal } = *self;
        let gain = appraisal.gain(&appraisal.owning(), price);
        let auction = || self.best_outbidding().1 - view.weights.auction_saving * price as f64;
        price <= appraisal.funds.total()
            && gain > if view.setup.rules.auctions { auction() } else { 0.0 }
    }

    /// Bids what the deed is worth, in case the forecast is wrong, or more if that drains a rival.
    pub fn bid(&self) -> Money {
        self.appraisal.limit().max(self.best_outbidding().0)
    }

    /// Tries stopping just short of each limit that a rival may have. Returns the best such bid,
    /// and what it is expected to gain.
    fn best_outbidding(&self) -> (Money, f64) {
        let Self { view, ref appraisal, .. } = *self;
        let (auction, owning, most) =
            (&appraisal.auction, appraisal.owning(), appraisal.funds.total());
        let (mut best, mut won, mut weighed) = ((0, 0.0), 0.0, 0.0);
        let (mut last, mut raised_by) = (0, 0.0);
        for limit in auction.limits() {
            // Each coin more is paid by a rival, if just one is still bidding.
            let (stop, [none, one]) = (limit.min(most), auction.chances_above(limit - 1));
            raised_by += one / (1.0 - none).max(MIN_CHANCE) * (stop - last) as f64;
            let gain = won + view.weights.drain * (1.0 - none) * raised_by;
            if gain > best.1 {
                best = ((stop - 1).max(0), gain);
            }
            if limit >= most {
                return best;
            }
            let [wins, _] = auction.chances_above(limit);
            if wins - weighed > MIN_CHANCE {
                won += (wins - weighed) * appraisal.gain(&owning, limit + 1);
                weighed = wins;
            }
            last = limit;
        }
        if won > best.1 { (0, won) } else { best }
    }
}
