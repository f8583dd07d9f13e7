//! This module finds the powers and the stationary distribution of a stochastic matrix.
//!
//! Column `j` holds the chances of going from state `j`, so a distribution is a column vector.

use nalgebra::{DMatrix, DVector};

use crate::engine::{Cancel, Cancelled};

/// Returns the distribution after `steps` steps, by repeated squaring.
pub(super) fn after_steps(
    matrix: &DMatrix<f64>,
    mut distribution: DVector<f64>,
    mut steps: u64,
    cancel: Cancel,
) -> Result<DVector<f64>, Cancelled> {
    /// A power that squaring changes by less than this has reached its limit.
    const SETTLED: f64 = 1e-15;
    let mut power = matrix.clone();
    while steps > 0 {
        if steps % 2 == 1 {
            distribution = step(&power, distribution.as_slice());
        }
        steps /= 2;
        if steps > 0 {
            let square = by_columns(&power, |column| step(&power, column), cancel)?;
            if (&square - &power).amax() < SETTLED {
                steps = 1;
            }
            power = square;
        }
    }
    Ok(distribution)
}

fn by_columns(
    matrix: &DMatrix<f64>,
    change: impl Fn(&[f64]) -> DVector<f64>,
    cancel: Cancel,
) -> Result<DMatrix<f64>, Cancelled> {
    let columns = matrix.column_iter().map(|it| cancel.check().map(|()| change(it.as_slice())));
    Ok(DMatrix::from_columns(&columns.collect::<Result<Vec<_>, _>>()?))
}

/// Multiplies column by column, because nalgebra's product may fuse multiplies on some CPUs only.
fn product(matrix: &DMatrix<f64>, vector: &[f64]) -> DVector<f64> {
    let mut result = DVector::zeros(vector.len());
    for (column, &weight) in matrix.column_iter().zip(vector).filter(|it| *it.1 != 0.0) {
        result.axpy(weight, &column, 1.0);
    }
    result
}

pub(super) fn matrix_product(
    left: &DMatrix<f64>,
    right: &DMatrix<f64>,
    cancel: Cancel,
) -> Result<DMatrix<f64>, Cancelled> {
    by_columns(right, |column| product(left, column), cancel)
}

/// Returns the distribution one step later.
pub(super) fn step(matrix: &DMatrix<f64>, distribution: &[f64]) -> DVector<f64> {
    let result = product(matrix, distribution);
    // The result is normalised, since every squaring would otherwise double the rounding error.
    let total = result.sum();
    result / total
}

/// Returns the one distribution that a step leaves unchanged. Every state must lead to every other.
pub(super) fn stationary(matrix: DMatrix<f64>) -> DVector<f64> {
    let states = matrix.nrows();
    // The balance equations are one too many, so the last gives way to "the chances sum to 1".
    let mut equations = matrix - DMatrix::identity(states, states);
    equations.row_mut(states - 1).fill(1.0);
    let mut sums = DVector::zeros(states);
    sums[states - 1] = 1.0;
    let solution =
        equations.lu().solve(&sums).expect("an irreducible chain has one stationary distribution");
    solution.map(|chance| chance.max(0.0))
}
