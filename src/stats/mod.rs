//! Mergeable integer tallies, and the estimates and intervals that follow from them.

mod batches;
mod estimate;
mod unit_sums;
mod wide_sums;

pub(crate) use batches::BATCHES;
pub use batches::Batches;
pub use estimate::Estimate;
pub use unit_sums::UnitSums;
pub(crate) use wide_sums::WideSums;

/// A product to sum over units, by the places of its two measures. `None` stands for the number 1.
pub(crate) type Term = [Option<usize>; 2];
