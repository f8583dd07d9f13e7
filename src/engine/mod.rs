//! Studies as computation: solves variants, and plays them in blocks until each has met its limits.
//!
//! All finished work goes into a [`Ledger`], and every figure is read back from it. What a variant
//! reports depends only on its seed and settings, never on who played which block, or when.

mod backend;
mod block;
mod clock;
mod context;
mod division;
mod estimates;
mod experiment;
mod gpu;
mod history;
mod joining;
mod key;
mod lanes;
mod ledger;
mod limits;
mod older_method;
mod plan;
mod progress;
mod record;
mod runs;
mod schedule;
mod scope;
mod shard;
mod simulation;
mod store;
mod stored;
mod stream;
mod tally;
mod task;
#[cfg(test)]
mod tests;
mod timing;

pub(crate) use backend::{Backend, with_lanes};
pub use block::Block;
pub(crate) use clock::ShardClock;
pub(crate) use context::{Context, Warn};
pub(crate) use division::MissingShards;
pub(crate) use experiment::{Experiment, StoredWork};
#[cfg(all(test, feature = "gpu"))]
pub(crate) use gpu::testing as gpu_testing;
pub(crate) use gpu::{Adapter, AdapterPolicy, Gpu, GpuError, Kernel, Program, Sums};
pub(crate) use key::{Key, KeyBuilder, StudyId};
#[cfg(target_arch = "aarch64")]
pub(crate) use lanes::Neon;
#[cfg(target_arch = "x86_64")]
pub(crate) use lanes::{Avx2, Avx512};
pub(crate) use lanes::{LANES, Lanes, Portable, Row};
pub(crate) use ledger::Ledger;
pub(crate) use limits::{Limits, Standing, Stop};
pub(crate) use plan::{Plan, Variant};
pub(crate) use progress::ProgressTracker;
pub use progress::{Progress, Stage};
pub(crate) use scope::ShardScope;
pub(crate) use shard::{Shard, ShardState};
pub(crate) use simulation::{
    EstimateName, Evaluation, FigureOfSums, NamedEstimate, Sequential, Shader, Simulation,
};
pub(crate) use store::{Store, StoreError};
pub(crate) use stored::{from_bytes, frozen};
pub use stream::Generator;
pub(crate) use tally::BlockSums;
pub use tally::Tally;
pub(crate) use task::{Cancel, Cancelled, Task};
pub(crate) use timing::Timing;
