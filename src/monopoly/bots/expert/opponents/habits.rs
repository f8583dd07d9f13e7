//! This module models how a player spends. Its limit for a deed is some *multiple* of the price,
//! as far as its cash above some *reserve* goes.

use std::array::from_fn;

use super::update_beliefs;
use crate::monopoly::board::Money;

const MULTIPLES: [f64; 5] = [0.5, 0.75, 1.0, 1.5, 2.5];
const LIST_PRICE: usize = 2;
/// Before anything is seen, most players are taken to stop at the list price.
const MULTIPLE_PRIORS: [f64; MULTIPLES.len()] = [0.04, 0.04, 0.8, 0.08, 0.04];
/// These are in mean prices, and equally likely at first. One who borrows has a negative reserve.
const RESERVES: [f64; 7] = [-5.0, 0.0, 0.3, 0.6, 1.0, 1.5, 2.5];
const SMALL_RESERVE: f64 = 0.75;
/// A limit that is this far from a habit's, in mean prices, is half as likely.
const BID_NOISE: f64 = 0.1;
/// An offer leaves the partner enough cash to cover its reserve with this chance.
const SURE_ENOUGH: f64 = 0.8;

/// This lists the limits that a player may have for a deed, each with its chance.
pub(crate) type BidLimits = Vec<(Money, f64)>;

#[derive(Clone)]
pub(crate) struct SpendingHabits {
    mean_price: f64,
    reserves: [Money; RESERVES.len()],
    /// This is indexed by reserve, and then by multiple.
    beliefs: [[f64; MULTIPLES.len()]; RESERVES.len()],
    /// These are the sums of the rows of `beliefs`.
    reserve_beliefs: [f64; RESERVES.len()],
}

impl SpendingHabits {
    pub fn new(mean_price: f64) -> Self {
        let share = 1.0 / RESERVES.len() as f64;
        Self {
            mean_price,
            reserves: RESERVES.map(|reserve| (reserve * mean_price) as Money),
            beliefs: [MULTIPLE_PRIORS.map(|prior| share * prior); RESERVES.len()],
            reserve_beliefs: [share; RESERVES.len()],
        }
    }

    /// Returns the limit that each habit gives, in the order of `beliefs`.
    fn limit_by_habit(&self, cash: Money, price: Money) -> impl Iterator<Item = Money> + use<> {
        let uncapped = uncapped_limits(price);
        let with_reserve = |reserve| uncapped.map(|limit| limit.min(cash - reserve).max(0));
        self.reserves.map(with_reserve).into_iter().flatten()
    }

    fn learn(&mut self, likelihoods: impl Iterator<Item = f64>) {
        update_beliefs(self.beliefs.as_flattened_mut(), likelihoods);
        self.reserve_beliefs = from_fn(|reserve| self.beliefs[reserve].iter().sum());
    }

    /// Learns that with this cash, the limit for a deed of this price was from `least` to `most`.
    pub fn learn_limit(&mut self, cash: Money, price: Money, least: Money, most: Money) {
        let sharpness = 1.0 / (BID_NOISE * self.mean_price);
        let likelihood = |limit: Money| {
            let miss = (limit - limit.clamp(least, most.max(least))) as f64 * sharpness;
            1.0 / (1.0 + miss * miss)
        };
        self.learn(self.limit_by_habit(cash, price).map(likelihood));
    }

    /// Learns from a last bid. One that no multiple explains may show the reserve to the coin, so
    /// the nearest of the candidates moves there.
    pub fn learn_last_bid(&mut self, cash: Money, price: Money, bid: Money) {
        if (1..=cash).contains(&bid) && !uncapped_limits(price).contains(&bid) {
            let kept = cash - bid;
            let candidates = self.reserves.iter_mut().filter(|reserve| **reserve >= 0);
            if let Some(nearest) = candidates.min_by_key(|reserve| reserve.abs_diff(kept)) {
                *nearest = kept;
            }
        }
        self.learn_limit(cash, price, bid, bid);
    }

    /// Learns from an event that had this `likelihood`, given whether `left` covers the reserve.
    pub fn learn_cover(&mut self, left: Money, likelihood: impl Fn(bool) -> f64) {
        let by_reserve =
            self.reserves.map(|reserve| [likelihood(reserve <= left); MULTIPLES.len()]);
        self.learn(by_reserve.into_iter().flatten());
    }

    pub fn limits(&self, cash: Money, price: Money) -> BidLimits {
        let mut limits = BidLimits::with_capacity(MULTIPLES.len() + RESERVES.len());
        for (limit, &belief) in self.limit_by_habit(cash, price).zip(self.beliefs.as_flattened()) {
            match limits.iter_mut().find(|known| known.0 == limit) {
                Some(known) => known.1 += belief,
                None => limits.push((limit, belief)),
            }
        }
        limits
    }

    fn reserve_chances(&self) -> impl Iterator<Item = (Money, f64)> {
        self.reserves.into_iter().zip(self.reserve_beliefs)
    }

    pub fn mean_reserve(&self) -> f64 {
        self.reserve_chances().map(|(reserve, chance)| chance * reserve as f64).sum()
    }

    /// Returns the least cash that is [`SURE_ENOUGH`] to cover the reserve.
    pub fn safe_reserve(&self) -> Money {
        let mut covered = 0.0;
        let enough = self.reserve_chances().find(|&(_, chance)| {
            covered += chance;
            covered >= SURE_ENOUGH
        });
        enough.map_or(0, |(reserve, _)| reserve.max(0))
    }

    /// Returns the chances that the player bids list prices with little or no reserve, and with more.
    pub fn list_price_chances(&self) -> [f64; 2] {
        let mut chances = [0.0; 2];
        for (&reserve, beliefs) in self.reserves.iter().zip(&self.beliefs).skip(1) {
            chances[usize::from(reserve as f64 > SMALL_RESERVE * self.mean_price)] +=
                beliefs[LIST_PRICE];
        }
        chances
    }

    pub fn chance_to_cover(&self, left: Money) -> f64 {
        self.reserve_chances().filter(|&(reserve, _)| reserve <= left).map(|each| each.1).sum()
    }
}

/// Returns, for each multiple, the limit of a player with cash to spare.
fn uncapped_limits(price: Money) -> [Money; MULTIPLES.len()] {
    MULTIPLES.map(|multiple| (multiple * price as f64) as Money)
}
