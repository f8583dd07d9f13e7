//! This module sums measures over independent units, and applies the ratio estimator to them.

use serde::{Deserialize, Serialize};

use super::{Estimate, Term};

/// These are the sums and cross products of a few integer measures, over independent units.
///
/// Rounds from one shoe are not independent, and shoes differ in length. So a unit (some whole
/// shoes, or games) reports its measures together, the first being its amount of work, and figures
/// per round come from the ratio estimator. Integers merge exactly, in any order.
///
/// ```
/// let mut sums = simrun::UnitSums::default();
/// // Each of three shoes reports its rounds and its winnings.
/// sums.add_units(&[[40, 2], [44, -6], [36, 1]]);
/// assert_eq!(sums.per_work(&[0.0, 1.0]).unwrap().value, -3.0 / 120.0);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitSums {
    units: u64,
    sums: Vec<i64>,
    /// Only the lower triangle of the matrix of products is kept, row by row.
    products: Vec<i128>,
}

/// Lists the cells of a lower triangle, row by row.
fn triangle(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size).flat_map(|row| (0..=row).map(move |column| (row, column)))
}

impl UnitSums {
    /// Adds units, each a list of measures that starts with its amount of work.
    pub fn add_units<const MEASURES: usize>(&mut self, units: &[[i64; MEASURES]]) {
        let product = |(row, column): (usize, usize)| {
            units.iter().map(|unit| i128::from(unit[row]) * i128::from(unit[column])).sum()
        };
        let sum = |measure: usize| units.iter().map(|unit| unit[measure]).sum();
        let sums = (0..MEASURES).map(sum).collect();
        let products = triangle(MEASURES).map(product).collect();
        self.merge(&Self { units: units.len() as u64, sums, products });
    }

    /// Returns the sums of a single unit, whose number of measures is known only at run time.
    pub(crate) fn of_unit(sums: Vec<i64>) -> Self {
        let product =
            |(row, column): (usize, usize)| i128::from(sums[row]) * i128::from(sums[column]);
        Self { units: 1, products: triangle(sums.len()).map(product).collect(), sums }
    }

    /// Lists what must be summed, for units that are added up on a GPU.
    pub(crate) fn terms(measures: usize) -> Vec<Term> {
        let sums = (0..measures).map(|measure| [Some(measure), None]);
        let products = triangle(measures).map(|(row, column)| [Some(row), Some(column)]);
        [[None, None]].into_iter().chain(sums).chain(products).collect()
    }

    /// Builds the sums from the total of each of [`Self::terms`].
    pub(crate) fn of_totals(measures: usize, totals: &[i128]) -> Self {
        Self {
            units: totals[0] as u64,
            sums: totals[1..=measures].iter().map(|&sum| sum as i64).collect(),
            products: totals[1 + measures..].to_vec(),
        }
    }

    /// Appends sums from the place `first` on. They have no products, so their errors must come from
    /// batches.
    pub(crate) fn with_plain_sums(mut self, first: usize, sums: Vec<i64>) -> Self {
        self.sums.resize(first, 0);
        self.sums.extend(sums);
        self
    }

    /// Adds the units of `other`.
    pub fn merge(&mut self, other: &Self) {
        fn add<T: Copy + Default + std::ops::AddAssign>(sums: &mut Vec<T>, more: &[T]) {
            sums.resize(sums.len().max(more.len()), T::default());
            sums.iter_mut().zip(more).for_each(|(sum, &more)| *sum += more);
        }
        self.units += other.units;
        add(&mut self.sums, &other.sums);
        add(&mut self.products, &other.products);
    }

    /// Returns the total amount of work.
    pub fn work(&self) -> u64 {
        self.sum(0).try_into().unwrap_or(0)
    }

    pub(crate) fn sums(&self) -> &[i64] {
        &self.sums
    }

    /// Returns the sum of one measure over all units.
    pub fn sum(&self, measure: usize) -> i64 {
        self.sums.get(measure).copied().unwrap_or(0)
    }

    /// Estimates a weighted sum of the measures per unit of work. Missing weights are zero.
    ///
    /// Returns `None` with fewer than two units, or with no work.
    pub fn per_work(&self, weights: &[f64]) -> Option<Estimate> {
        let work = self.sum(0) as f64;
        let weighted = weights.iter().zip(&self.sums).map(|(weight, &sum)| weight * sum as f64);
        let value = weighted.sum::<f64>() / work;

        // A unit's residual is its weighted sum less `value` times its work.
        let residual_weight = |measure: usize| {
            weights.get(measure).unwrap_or(&0.0) - if measure == 0 { value } else { 0.0 }
        };
        let products = triangle(self.sums.len()).zip(&self.products);
        let squared_residuals = products.map(|((row, column), &product)| {
            let copies = if row == column { 1.0 } else { 2.0 };
            copies * residual_weight(row) * residual_weight(column) * product as f64
        });
        Estimate::of_ratio(value, squared_residuals.sum(), work, self.units)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sums_of<const MEASURES: usize>(units: &[[i64; MEASURES]]) -> UnitSums {
        let mut sums = UnitSums::default();
        sums.add_units(units);
        sums
    }

    #[test]
    fn equal_units_give_the_textbook_error_of_a_mean() {
        let estimate = sums_of(&[[1, 2], [1, 4], [1, 9]]).per_work(&[0.0, 1.0]).unwrap();
        assert_eq!(estimate.value, 5.0);
        assert!((estimate.standard_error - (13.0_f64 / 3.0).sqrt()).abs() < 1e-12);
    }

    #[test]
    fn units_of_different_sizes_with_one_ratio_have_no_error() {
        let estimate = sums_of(&[[2, 1, 1], [10, 0, 10], [6, 6, 0]]).per_work(&[0.0, 0.5, 0.5]);
        assert_eq!(estimate, Some(Estimate::new(0.5, 0.0, 3)));
    }

    #[test]
    fn merging_equals_adding_all_at_once() {
        let mut merged = sums_of(&[[3, -1]]);
        merged.merge(&UnitSums::default());
        merged.merge(&sums_of(&[[5, 2], [4, 4]]));
        assert_eq!(merged, sums_of(&[[5, 2], [3, -1], [4, 4]]));
    }

    #[test]
    fn one_unit_gives_no_estimate() {
        assert_eq!(sums_of(&[[3, -1]]).per_work(&[0.0, 1.0]), None);
    }
}
