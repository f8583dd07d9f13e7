//! Neighbouring counts are pooled before a ramp is fitted to them.

use super::tally::CountResult;

/// A pool is a run of neighbouring counts that get one bet, on so many spots.
#[derive(Clone, Copy)]
pub(super) struct Pool {
    pub counts: usize,
    pub spots: u8,
    pub winnings: f64,
    pub squares: f64,
}

impl Pool {
    /// Returns the Kelly bet for each unit of bankroll.
    pub fn advantage(&self) -> f64 {
        if self.squares > 0.0 { self.winnings / self.squares } else { 0.0 }
    }
}

/// Pools counts until the advantage rises with the count, so that bets do too while the spots stay
/// the same. This is isotonic regression, and it keeps a ramp from chasing the noise of rare counts.
pub(super) fn rising_pools(results: &[CountResult]) -> Vec<Pool> {
    let mut pools: Vec<Pool> = Vec::with_capacity(results.len());
    for &CountResult { winnings, squares, spots, .. } in results {
        let mut pool = Pool { counts: 1, spots, winnings, squares };
        while let Some(lower) = pools.pop_if(|lower| {
            let falls = lower.spots == spots && lower.advantage() >= pool.advantage();
            lower.squares == 0.0 || pool.squares == 0.0 || falls
        }) {
            pool.counts += lower.counts;
            pool.winnings += lower.winnings;
            pool.squares += lower.squares;
        }
        pools.push(pool);
    }
    pools
}

/// Returns the lowest count from which the player has the advantage, if he ever has.
pub(super) fn key_count(results: &[CountResult]) -> Option<i8> {
    let pools = rising_pools(results);
    let losing = pools.iter().rposition(|pool| pool.winnings <= 0.0).map_or(0, |last| last + 1);
    let counts: usize = pools[..losing].iter().map(|pool| pool.counts).sum();
    results[counts..].iter().find(|each| each.played > 0.0).map(|each| each.count)
}
