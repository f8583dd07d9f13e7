//! This module applies the ratio estimator to many figures at once, each on its own.

use serde::{Deserialize, Serialize};

use super::{Estimate, Term};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Moments {
    sum: i128,
    squares: i128,
    /// This sums the products of the measure and the unit's work.
    products: i128,
}

impl Moments {
    fn add(&mut self, other: Self) {
        self.sum += other.sum;
        self.squares += other.squares;
        self.products += other.products;
    }

    fn of(measure: i64, work: i64) -> Self {
        let measure = i128::from(measure);
        Self { sum: measure, squares: measure * measure, products: measure * i128::from(work) }
    }
}

/// These are like [`super::UnitSums`], but lack the products of one measure and another, so that
/// there can be hundreds: one for each square of a board, say.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WideSums {
    units: u64,
    work: Moments,
    measures: Vec<Moments>,
}

impl WideSums {
    pub fn add_unit(&mut self, work: i64, measures: &[i64]) {
        let moments = measures.iter().map(|&measure| Moments::of(measure, work));
        self.add(1, Moments::of(work, work), moments);
    }

    /// Adds one case of a quantity that only some units have. It takes two measures from `place` on,
    /// for the count and the sum.
    #[inline]
    pub fn add_case(&mut self, place: usize, value: i64) {
        if self.measures.len() < place + 2 {
            self.measures.resize(place + 2, Moments::default());
        }
        self.measures[place].sum += 1;
        self.measures[place + 1].add(Moments::of(value, 0));
    }

    /// Returns the number of such cases, and their sum.
    pub fn cases(&self, place: usize) -> (u64, i128) {
        let sum = |place: usize| self.measures.get(place).map_or(0, |moments| moments.sum);
        (sum(place) as u64, sum(place + 1))
    }

    pub fn mean_of_cases(&self, place: usize) -> Option<Estimate> {
        let (Moments { sum, squares, .. }, (count, _)) =
            (*self.measures.get(place + 1)?, self.cases(place));
        let mean = sum as f64 / count as f64;
        Estimate::of_ratio(mean, squares as f64 - mean * sum as f64, count as f64, count)
    }

    /// Lists what must be summed, for units that are added up on a GPU. Measure 0 is the work.
    pub fn terms(measures: usize) -> Vec<Term> {
        let moments = |measure| [None, Some(measure), Some(0)].map(|other| [Some(measure), other]);
        [[None, None]].into_iter().chain((0..measures).flat_map(moments)).collect()
    }

    /// Builds the sums from the total of each of [`Self::terms`].
    pub fn of_totals(totals: &[i128]) -> Self {
        let triples = totals[1..].as_chunks().0.iter();
        let mut moments =
            triples.map(|&[sum, squares, products]| Moments { sum, squares, products });
        let work = moments.next().unwrap_or_default();
        Self { units: totals[0] as u64, work, measures: moments.collect() }
    }

    pub fn merge(&mut self, other: &Self) {
        self.add(other.units, other.work, other.measures.iter().copied());
    }

    fn add(&mut self, units: u64, work: Moments, measures: impl ExactSizeIterator<Item = Moments>) {
        self.units += units;
        self.work.add(work);
        self.measures.resize(self.measures.len().max(measures.len()), Moments::default());
        self.measures.iter_mut().zip(measures).for_each(|(sums, more)| sums.add(more));
    }

    pub fn work(&self) -> u64 {
        self.work.sum as u64
    }

    /// Returns the sum of each measure over all units.
    pub fn sums(&self) -> impl Iterator<Item = i64> {
        self.measures.iter().map(|moments| moments.sum as i64)
    }

    /// Returns `None` with fewer than two units, or with no work.
    pub fn per_work(&self, measure: usize) -> Option<Estimate> {
        let Moments { sum, squares, products } = *self.measures.get(measure)?;
        let work = self.work.sum as f64;
        let value = sum as f64 / work;
        let residuals = squares as f64 - 2.0 * value * products as f64
            + value * value * self.work.squares as f64;
        Estimate::of_ratio(value, residuals, work, self.units)
    }

    /// Returns the measure with the largest standard error, or the first of several.
    pub fn least_certain(&self) -> Option<(usize, Estimate)> {
        let estimates = (0..self.measures.len()).filter_map(|at| Some((at, self.per_work(at)?)));
        let error = |(_, estimate): (usize, Estimate)| estimate.standard_error;
        estimates.reduce(|worst, next| if error(next) > error(worst) { next } else { worst })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::UnitSums;

    #[test]
    fn each_measure_has_the_estimate_that_unit_sums_give() {
        let units = [[3, 1, -20], [5, 2, 7], [4, 4, 0]];
        let mut narrow = UnitSums::default();
        let (mut wide, mut rest) = (WideSums::default(), WideSums::default());
        narrow.add_units(&units);
        wide.add_unit(3, &units[0][1..]);
        units[1..].iter().for_each(|unit| rest.add_unit(unit[0], &unit[1..]));
        wide.merge(&rest);
        let (measure, found) = wide.least_certain().unwrap();
        let expected = narrow.per_work(&[0.0, 0.0, 1.0]).unwrap();
        assert_eq!((measure, found.value, found.units), (1, expected.value, 3));
        assert!((found.standard_error - expected.standard_error).abs() < 1e-12);
    }
}
