//! This module finds how fast the chain forgets where a token started.
//!
//! Take the long run from each column of the matrix. The powers of what is left are how far each
//! start still is from the long run, and its largest eigenvalue is the matrix's second.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::Chain;
use super::matrix::{matrix_product, step};
use crate::engine::{Cancel, Cancelled};
use crate::monopoly::board::{Square, Token};

/// The mixing time is that by which every start is this near the long run, as is usual.
const MIXED: f64 = 0.25;
/// The distributions are listed until they are this near, or for so many steps.
const SETTLED: f64 = 0.001;
const MAX_STEPS: u64 = 200;
/// The power 2^24 gives an eigenvalue to about seven decimals.
const SQUARINGS: i32 = 24;

#[derive(Serialize, Deserialize)]
pub(crate) struct Settling {
    /// This is the eigenvalue's modulus, to six decimals.
    pub second_eigenvalue: f64,
    /// A periodic chain has none, nor has one that takes over 2^24 rolls.
    pub mixing_time: Option<u64>,
    /// This has the chance of each place after 0, 1, 2 and more rolls.
    pub by_step: Vec<Vec<f64>>,
}

/// Returns the total variation distance: the most by which two distributions differ on any event.
pub(crate) fn distance(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| (one - other).abs()).sum::<f64>() / 2.0
}

impl Chain {
    /// Follows a token from `start`, for at least so many `steps` if they are few.
    pub fn settling(
        &self,
        start: Square,
        steps: u64,
        cancel: Cancel,
    ) -> Result<Settling, Cancelled> {
        let (matrix, long_run) = (self.matrix(), self.long_run(start));
        let (mut now, by_place) = (self.certainly(Token::on(start)), self.by_place(&long_run));
        let mut by_step = Vec::new();
        for rolls in 0..=MAX_STEPS {
            let places = self.by_place(&now);
            let is_settled = distance(&places, &by_place) < SETTLED;
            by_step.push(places);
            if is_settled && !(rolls + 1..=MAX_STEPS).contains(&steps) {
                break;
            }
            now = step(&matrix, &now).as_slice().to_vec();
        }

        let reached = Vec::from_iter(self.throws_from(self.state_of(Token::on(start))).into_keys());
        let long_run = DVector::from_vec(long_run).select_rows(&reached);
        let mut gaps = matrix.select_rows(&reached).select_columns(&reached);
        gaps.column_iter_mut().for_each(|mut column| column -= &long_run);
        Ok(Settling {
            second_eigenvalue: (spectral_radius(&gaps, cancel)? * 1e6).round() / 1e6,
            mixing_time: mixing_time(gaps, cancel)?,
            by_step,
        })
    }
}

/// By Gelfand's formula, high powers of a matrix shrink at the rate of its largest eigenvalue. Unlike
/// the QR algorithm, this cannot fail to converge on a matrix that only shifts a token round a circle.
fn spectral_radius(matrix: &DMatrix<f64>, cancel: Cancel) -> Result<f64, Cancelled> {
    let (mut power, mut log_size, mut last_rise) = (matrix.clone(), 0.0, 0.0);
    for squarings in 0..=SQUARINGS {
        if squarings > 0 {
            power = matrix_product(&power, &power, cancel)?;
        }
        let size = power.amax();
        if size == 0.0 {
            return Ok(0.0);
        }
        power /= size;
        last_rise = log_size + libm::log(size);
        log_size += last_rise;
    }
    Ok(libm::exp(last_rise / f64::from(1 << (SQUARINGS - 1))))
}

/// The distance never grows, so the last number of rolls that is too few is found bit by bit.
fn mixing_time(gaps: DMatrix<f64>, cancel: Cancel) -> Result<Option<u64>, Cancelled> {
    let is_mixed = |power: &DMatrix<f64>| {
        power
            .column_iter()
            .all(|it| it.iter().map(|gap| gap.abs()).sum::<f64>() / 2.0 <= MIXED + 1e-12)
    };
    let (mut too_few, mut power) = (Vec::new(), gaps);
    while !is_mixed(&power) {
        if too_few.len() == SQUARINGS as usize {
            return Ok(None);
        }
        let square = matrix_product(&power, &power, cancel)?;
        too_few.push(std::mem::replace(&mut power, square));
    }
    let Some(mut unmixed) = too_few.pop() else { return Ok(Some(1)) };
    let mut rolls = 1 << too_few.len();
    while let Some(power) = too_few.pop() {
        let longer = matrix_product(&unmixed, &power, cancel)?;
        if !is_mixed(&longer) {
            (unmixed, rolls) = (longer, rolls + (1 << too_few.len()));
        }
    }
    Ok(Some(rolls + 1))
}
