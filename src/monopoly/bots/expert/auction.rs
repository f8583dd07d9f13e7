//! This module predicts how the rivals will bid for a deed.

use super::ExpertView;
use super::opponents::BidLimits;
use crate::monopoly::board::Money;

/// This lists the rivals' seats and limits in the order in which ties go, if there are auctions.
pub(super) struct Auction(Vec<(usize, BidLimits)>);

/// A contender has a chance of winning if the expert stays out, and a mean limit when it does win.
pub(super) struct Contender {
    pub seat: usize,
    pub chance: f64,
    pub limit: f64,
}

fn chance_of_at_most(limits: &BidLimits, bid: Money) -> f64 {
    limits.iter().filter(|&&(limit, _)| limit <= bid).map(|&(_, chance)| chance).sum()
}

impl Auction {
    /// `decliner` is the seat whose refusal leads, or would lead, to the auction.
    pub fn new(view: &ExpertView, decliner: usize, limits: impl Fn(usize) -> BidLimits) -> Self {
        let seats = view.rivals().filter(|_| view.setup.rules.auctions);
        let mut bidders: Vec<_> = seats.map(|seat| (seat, limits(seat))).collect();
        bidders.sort_by_key(|&(seat, _)| seat <= decliner);
        Self(bidders)
    }

    /// Lists, in rising order, the limits that rivals may have.
    pub fn limits(&self) -> Vec<Money> {
        let mut limits: Vec<Money> = self.0.iter().flat_map(|it| &it.1).map(|it| it.0).collect();
        limits.sort_unstable();
        limits.dedup();
        limits
    }

    /// Returns the chances that no rival bids more than this, and that just one does.
    pub fn chances_above(&self, bid: Money) -> [f64; 2] {
        self.0.iter().fold([1.0, 0.0], |[none, one], (_, limits)| {
            let stops = chance_of_at_most(limits, bid);
            [none * stops, one * stops + none * (1.0 - stops)]
        })
    }

    pub fn contenders(&self) -> impl Iterator<Item = Contender> {
        self.0.iter().enumerate().filter_map(|(place, &(seat, ref limits))| {
            let (mut chance, mut total) = (0.0, 0.0);
            for &(limit, belief) in limits.iter().filter(|&&(limit, _)| limit > 0) {
                let earlier = self.0[..place].iter().map(|other| (other, limit - 1));
                let later = self.0[place + 1..].iter().map(|other| (other, limit));
                let beaten =
                    earlier.chain(later).map(|(other, bid)| chance_of_at_most(&other.1, bid));
                let wins = belief * beaten.product::<f64>();
                (chance, total) = (chance + wins, total + wins * limit as f64);
            }
            (chance > 0.0).then(|| Contender { seat, chance, limit: total / chance })
        })
    }
}
