//! Plays the variants of a study in blocks, on all cores, until each has met its limits.
//!
//! All finished work goes into a [`Ledger`], and every figure is read back from it. What a variant
//! reports depends only on its seed and settings, never on who played which block, or when.

mod backend;
mod gpu;
mod lanes;
mod ledger;
mod limits;
mod outcome;
mod piece;
mod plan;
mod portrayal;
mod progress;
mod schedule;
mod sequential;
mod shard;
mod store;
mod stream;
mod study;
#[cfg(test)]
mod tests;

pub(crate) use backend::{Backend, with_lanes};
#[cfg(all(test, feature = "gpu"))]
pub(crate) use gpu::testing as gpu_testing;
pub(crate) use gpu::{Adapter, Demand, Gpu, GpuError, GpuPlayer, Kernel, Program, Shader, Sums};
#[cfg(target_arch = "x86_64")]
pub(crate) use lanes::{Avx2, Avx512};
pub(crate) use lanes::{LANES, Lanes, Portable, Row};
pub(crate) use ledger::Ledger;
pub(crate) use limits::{Limits, Standing, Stop};
pub(crate) use outcome::{Comparison, Outcome};
pub(crate) use plan::{Plan, Variant};
pub(crate) use portrayal::{Merit, Portrayal, Subject};
pub(crate) use progress::{Progress, Status};
pub(crate) use schedule::Scheduler;
pub(crate) use sequential::Sequential;
pub(crate) use shard::{MissingShards, Shard, ShardState};
pub(crate) use store::{Store, StoreError};
pub use stream::{Block, Generator};
pub(crate) use study::work_unit;
pub use study::{Findings, HeadlineOfSums, Shown, Study, Tally};
