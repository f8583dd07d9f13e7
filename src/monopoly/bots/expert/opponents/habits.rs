//! How a player spends: its limit for a deed is a multiple of the price, its *keenness*, as far as
//! its cash above a *reserve* goes.

use std::array::from_fn;

use super::reweigh;
use crate::monopoly::board::Money;

const KEENNESS: [f64; 5] = [0.5, 0.75, 1.0, 1.5, 2.5];
/// Before anything is seen, most players are taken to stop at the list price.
const KEENNESS_PRIOR: [f64; KEENNESS.len()] = [0.04, 0.04, 0.8, 0.08, 0.04];
/// In units, rising, and equally likely at first. A negative reserve is that of one who borrows.
const RESERVES: [f64; 7] = [-5.0, 0.0, 0.3, 0.6, 1.0, 1.5, 2.5];
/// In units: a limit this far from a habit's is half as likely.
const BID_NOISE: f64 = 0.1;
/// An offer leaves the partner enough cash to cover its reserve with this chance.
const SURE_ENOUGH: f64 = 0.8;

/// The limits that a player may have for a deed, each with its chance.
pub(crate) type Limits = Vec<(Money, f64)>;

#[derive(Clone)]
pub(super) struct Habits {
    unit: f64,
    reserves: [Money; RESERVES.len()],
    /// By reserve, and then by keenness.
    beliefs: [[f64; KEENNESS.len()]; RESERVES.len()],
    /// Their sums by reserve.
    reserve_beliefs: [f64; RESERVES.len()],
}

impl Habits {
    pub fn new(unit: f64) -> Self {
        let share = 1.0 / RESERVES.len() as f64;
        Self {
            unit,
            reserves: RESERVES.map(|reserve| (reserve * unit) as Money),
            beliefs: [KEENNESS_PRIOR.map(|prior| share * prior); RESERVES.len()],
            reserve_beliefs: [share; RESERVES.len()],
        }
    }

    /// In the order of `beliefs`.
    fn limit_by_habit(&self, cash: Money, price: Money) -> impl Iterator<Item = Money> + use<> {
        let wishes = wishes(price);
        let limits =
            self.reserves.map(|reserve| wishes.map(|wish| wish.min(cash - reserve).max(0)));
        limits.into_iter().flatten()
    }

    fn learn(&mut self, likelihoods: impl Iterator<Item = f64>) {
        reweigh(self.beliefs.as_flattened_mut(), likelihoods);
        self.reserve_beliefs = from_fn(|reserve| self.beliefs[reserve].iter().sum());
    }

    /// With this much cash, the player's limit for a deed of this price was from `least` to `most`.
    pub fn learn_limit(&mut self, cash: Money, price: Money, least: Money, most: Money) {
        let sharpness = 1.0 / (BID_NOISE * self.unit);
        let likelihood = |limit: Money| {
            let miss = (limit - limit.clamp(least, most.max(least))) as f64 * sharpness;
            1.0 / (1.0 + miss * miss)
        };
        self.learn(self.limit_by_habit(cash, price).map(likelihood));
    }

    /// A last bid that no keenness explains may show the reserve to the coin, so the nearest of
    /// the candidates moves there.
    pub fn learn_last_bid(&mut self, cash: Money, price: Money, bid: Money) {
        if (1..=cash).contains(&bid) && !wishes(price).contains(&bid) {
            let kept = cash - bid;
            let candidates = self.reserves.iter_mut().filter(|reserve| **reserve >= 0);
            if let Some(nearest) = candidates.min_by_key(|reserve| reserve.abs_diff(kept)) {
                *nearest = kept;
            }
        }
        self.learn_limit(cash, price, bid, bid);
    }

    /// What was seen had this `likelihood`, given whether `left` covers the player's reserve.
    pub fn learn_cover(&mut self, left: Money, likelihood: impl Fn(bool) -> f64) {
        let by_reserve = self.reserves.map(|reserve| [likelihood(reserve <= left); KEENNESS.len()]);
        self.learn(by_reserve.into_iter().flatten());
    }

    pub fn limits(&self, cash: Money, price: Money) -> Limits {
        let mut limits = Limits::with_capacity(KEENNESS.len() + RESERVES.len());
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

    /// The least cash that is [`SURE_ENOUGH`] to cover the reserve.
    pub fn safe_reserve(&self) -> Money {
        let mut covered = 0.0;
        let enough = self.reserve_chances().find(|&(_, chance)| {
            covered += chance;
            covered >= SURE_ENOUGH
        });
        enough.map_or(0, |(reserve, _)| reserve.max(0))
    }

    pub fn chance_to_cover(&self, left: Money) -> f64 {
        self.reserve_chances().filter(|&(reserve, _)| reserve <= left).map(|each| each.1).sum()
    }
}

/// By keenness, the limit of a player with cash to spare.
fn wishes(price: Money) -> [Money; KEENNESS.len()] {
    KEENNESS.map(|keenness| (keenness * price as f64) as Money)
}
