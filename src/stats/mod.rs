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
