//! This module finds the bets that win most at no more than a given risk of ruin.
//!
//! The risk is met if the ramp's Kelly bankroll, its variance over its mean, is within a limit. By
//! Lagrange, the best bets are then Kelly bets for some scale, held within the table's limits. From
//! a scale of half the limit up, both the win and the risk rise with it.

use super::bet_sizes::BetSizes;
use super::pools::Pool;

/// The scale is found to this share of itself.
const PRECISION: f64 = 1e-10;
/// Whole chips are searched by branch and bound, with at most this many branches.
const MAX_BRANCHES: usize = 48;

/// Each pool's bet is held between two sizes.
type Bounds = Vec<[f64; 2]>;

struct Problem<'a> {
    pools: &'a [Pool],
    sizes: BetSizes,
    rounds: f64,
    limit: f64,
}

/// If no bets meet the `limit`, returns the safest. If none win, returns those that lose least.
pub(super) fn bets_for_risk(pools: &[Pool], sizes: BetSizes, rounds: f64, limit: f64) -> Vec<f64> {
    let problem = Problem { pools, sizes, rounds, limit };
    let bounds = vec![[sizes.lowest, sizes.highest]; pools.len()];
    problem.best_within_limit(bounds.clone()).unwrap_or_else(|| problem.safest(&bounds))
}

impl Problem<'_> {
    fn bets<'a>(
        &'a self,
        scale: f64,
        bounds: &'a Bounds,
        chip: Option<f64>,
    ) -> impl Iterator<Item = f64> + 'a {
        let bet = move |(pool, &[lowest, highest]): (&Pool, &[f64; 2])| {
            BetSizes { lowest, highest, chip }.nearest(scale * pool.advantage())
        };
        self.pools.iter().zip(bounds).map(bet)
    }

    /// Returns the winnings, and the Kelly bankroll, which is infinite unless the bets win.
    fn returns(&self, bets: impl Iterator<Item = f64>) -> (f64, f64) {
        let (winnings, squares) = bets.zip(self.pools).fold((0.0, 0.0), |sums, (bet, pool)| {
            (sums.0 + bet * pool.winnings, sums.1 + bet * bet * pool.squares)
        });
        let bankroll = squares / winnings - winnings / self.rounds;
        (winnings, if winnings > 0.0 { bankroll } else { f64::INFINITY })
    }

    /// Bets at half of a ramp's Kelly bankroll are never riskier than it, so this repeats that.
    fn safest(&self, bounds: &Bounds) -> Vec<f64> {
        let bankroll_at = |scale| self.returns(self.bets(scale, bounds, self.sizes.chip)).1;
        let (mut scale, mut bankroll) = (f64::MAX, bankroll_at(f64::MAX));
        while bankroll.is_finite() && bankroll_at(bankroll / 2.0) < bankroll * (1.0 - PRECISION) {
            (scale, bankroll) = (bankroll / 2.0, bankroll_at(bankroll / 2.0));
        }
        self.bets(scale, bounds, self.sizes.chip).collect()
    }

    /// Returns the highest scale that meets the limit, if any does.
    fn highest_scale(&self, bounds: &Bounds, chip: Option<f64>, precision: f64) -> Option<f64> {
        let is_met = |scale| self.returns(self.bets(scale, bounds, chip)).1 <= self.limit;
        if is_met(f64::MAX) {
            return Some(f64::MAX);
        }
        let (mut low, mut high) = (Some(self.limit / 2.0).filter(|&it| is_met(it))?, self.limit);
        while is_met(high) {
            (low, high) = (high, 2.0 * high);
        }
        while high - low > precision * low {
            let middle = (low + high) / 2.0;
            *(if is_met(middle) { &mut low } else { &mut high }) = middle;
        }
        Some(low)
    }

    fn best_within_limit(&self, bounds: Bounds) -> Option<Vec<f64>> {
        let Some(chip) = self.sizes.chip else {
            let scale = self.highest_scale(&bounds, None, PRECISION)?;
            return Some(self.bets(scale, &bounds, None).collect());
        };
        let (mut best, mut best_winnings) = (None, 0.0);
        let mut open = vec![(f64::MAX, bounds)];
        for _ in 0..MAX_BRANCHES {
            open.sort_by(|one, other| one.0.total_cmp(&other.0));
            let Some((most, bounds)) = open.pop().filter(|&(most, _)| most > best_winnings) else {
                break;
            };
            let Some(scale) = self.highest_scale(&bounds, Some(chip), 1e-4) else { continue };
            let bets: Vec<f64> = self.bets(scale, &bounds, Some(chip)).collect();
            let (winnings, _) = self.returns(bets.iter().copied());
            // The next chip of one pool is one too many. Either it is never bet, or it always is.
            let next_scale =
                |&pool: &usize| (bets[pool] + chip / 2.0) / self.pools[pool].advantage();
            let may_rise = |&pool: &usize| {
                self.pools[pool].winnings > 0.0 && bets[pool] + chip / 2.0 < bounds[pool][1]
            };
            let pools = (0..bets.len()).rev().filter(may_rise);
            if let Some(pool) =
                pools.min_by(|one, other| next_scale(one).total_cmp(&next_scale(other)))
            {
                let most = most.min(self.most_with_part_of_chip(&bets, pool, chip));
                let branches = [(bets[pool] + chip, true), (bets[pool], false)];
                open.extend(
                    branches.map(|(bet, is_floor)| (most, self.held(&bounds, pool, bet, is_floor))),
                );
            }
            if winnings > best_winnings {
                (best, best_winnings) = (Some(bets), winnings);
            }
        }
        best
    }

    /// Bounds the winnings of whole chips by those with as much of the `pool`'s next as is safe.
    fn most_with_part_of_chip(&self, bets: &[f64], pool: usize, chip: f64) -> f64 {
        let [(winnings, slack), (raised_winnings, raised_slack)] = [0.0, chip].map(|more| {
            let bet = |(place, bet): (usize, &f64)| if place == pool { bet + more } else { *bet };
            let (winnings, bankroll) = self.returns(bets.iter().enumerate().map(bet));
            (winnings, winnings * (self.limit - bankroll))
        });
        match raised_slack < 0.0 {
            true => winnings + (raised_winnings - winnings) * slack / (slack - raised_slack),
            // The scale fell just short of this chip.
            false => f64::MAX,
        }
    }

    /// Puts a floor or a ceiling on one pool's bet, and on those that must not cross it.
    fn held(&self, bounds: &Bounds, pool: usize, bet: f64, is_floor: bool) -> Bounds {
        let (mut bounds, spots) = (bounds.clone(), self.pools[pool].spots);
        let is_alike = |&other: &usize| self.pools[other].spots == spots;
        if is_floor {
            (pool..bounds.len())
                .take_while(is_alike)
                .for_each(|it| bounds[it][0] = bounds[it][0].max(bet));
        } else {
            (0..=pool)
                .rev()
                .take_while(is_alike)
                .for_each(|it| bounds[it][1] = bounds[it][1].min(bet));
        }
        bounds
    }
}
