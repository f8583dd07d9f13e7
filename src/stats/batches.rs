//! Blocks are summed in batches. Batches pair two variants that played the same random streams, and
//! give the error of a figure that rests on many sums, without keeping every block.

use serde::{Deserialize, Serialize};

/// Block `b` goes to batch `b mod BATCHES`.
pub(crate) const BATCHES: usize = 32;

/// These are a tally's [headline sums](crate::Tally::headline_sums), split among 32 independent
/// batches.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batches(Vec<[i64; BATCHES]>);

impl Batches {
    /// Returns the parts of each sum, having made room for at least this many sums.
    fn widened(&mut self, sums: usize) -> impl Iterator<Item = &mut [i64; BATCHES]> {
        self.0.resize(self.0.len().max(sums), [0; BATCHES]);
        self.0.iter_mut()
    }

    pub(crate) fn add_block(&mut self, block: u64, sums: &[i64]) {
        let batch = (block % BATCHES as u64) as usize;
        self.widened(sums.len()).zip(sums).for_each(|(parts, more)| parts[batch] += more);
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        let parts = self.widened(other.0.len()).flatten();
        parts.zip(other.0.as_flattened()).for_each(|(part, more)| *part += more);
    }

    /// Returns the sums of each batch. In a batch that has no block yet, all are zero.
    pub fn each(&self) -> impl Iterator<Item = Vec<i64>> {
        (0..BATCHES).map(|batch| self.0.iter().map(|parts| parts[batch]).collect())
    }

    pub(crate) fn totals(&self) -> Vec<i64> {
        self.0.iter().map(|parts| parts.iter().sum()).collect()
    }

    /// Returns the batches of some other sums, each of which adds up some of these.
    pub(crate) fn map(&self, pick: impl Fn(&[i64]) -> Vec<i64>) -> Self {
        let mut picked = Self::default();
        (0..).zip(self.each()).for_each(|(batch, sums)| picked.add_block(batch, &pick(&sums)));
        picked
    }

    /// Returns the sums with each batch left out in turn.
    pub(crate) fn left_out(&self) -> Vec<Vec<i64>> {
        let totals = self.totals();
        let rest = |own: Vec<i64>| totals.iter().zip(own).map(|(all, own)| all - own).collect();
        self.each().map(rest).collect()
    }

    /// Works out a figure with each batch left out in turn.
    pub(crate) fn jackknife(&self, figure: impl Fn(&[i64]) -> f64) -> Jackknife {
        let totals = self.totals();
        let mut sums = totals.clone();
        Jackknife(std::array::from_fn(|batch| {
            for ((sum, total), parts) in sums.iter_mut().zip(&totals).zip(&self.0) {
                *sum = total - parts[batch];
            }
            figure(&sums)
        }))
    }
}

/// These are the leave-one-batch-out values of an estimate. They serve for any smooth function of
/// the sums.
pub(crate) struct Jackknife(pub(super) [f64; BATCHES]);

impl Jackknife {
    /// Returns how far each batch moves the estimate, scaled so that the squares sum to 1. There is
    /// no such scale if no batch does.
    pub(super) fn parts(&self) -> Option<[f32; BATCHES]> {
        let mean = self.0.iter().sum::<f64>() / BATCHES as f64;
        let moves = self.0.map(|left_out| mean - left_out);
        let length = moves.iter().map(|each| each * each).sum::<f64>().sqrt();
        let varies = length.is_finite() && self.0.iter().any(|&each| each != self.0[0]);
        varies.then(|| moves.map(|each| (each / length) as f32))
    }

    /// Returns the variance of this estimate less another one made from the same blocks.
    pub fn variance_of_difference(&self, other: &Self) -> f64 {
        let differences: [f64; BATCHES] = std::array::from_fn(|i| self.0[i] - other.0[i]);
        jackknife_variance(&differences)
    }
}

pub(super) fn jackknife_variance(left_out: &[f64]) -> f64 {
    let batches = left_out.len() as f64;
    let mean = left_out.iter().sum::<f64>() / batches;
    let squares: f64 = left_out.iter().map(|value| (value - mean) * (value - mean)).sum();
    squares * (batches - 1.0) / batches
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean_of(value: impl Fn(i64) -> i64) -> Jackknife {
        let mut batches = Batches::default();
        (0..32).for_each(|block| batches.add_block(block, &[1, value(block as i64), 0, 0]));
        batches.jackknife(|sums| sums[1] as f64 / sums[0] as f64)
    }

    #[test]
    fn shared_noise_cancels_and_the_rest_remains() {
        let noise = |block: i64| block * block % 17;
        let shifted = mean_of(|block| noise(block) + 5);
        assert!(shifted.variance_of_difference(&mean_of(noise)) < 1e-24);

        // Differences of +1 and -1 in turn have a sample variance of 32/31.
        let wobbling = mean_of(|block| noise(block) + block % 2 * 2 - 1);
        assert!((wobbling.variance_of_difference(&mean_of(noise)) - 1.0 / 31.0).abs() < 1e-12);
    }
}
