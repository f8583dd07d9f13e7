//! Works out which variants can share an analysis, and which can share their blocks.

use std::time::Duration;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::{Limits, Study};

/// Raise it whenever a seed would give other blocks, batches or rungs in any study.
const STREAM_VERSION: u32 = 1;

/// Names an analysis, or the blocks of one game and seed, by all that they depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Key(pub [u8; 16]);

/// Sorts keys by their first settings, so that neighbours have the most in common.
type SortKey = ([u8; 24], Key);

fn sort_key<S: Study>(settings: &impl Serialize, seed: Option<u64>) -> SortKey {
    let bytes =
        postcard::to_stdvec(&(settings, seed, S::GAME, S::NAME, S::VERSION, STREAM_VERSION))
            .expect("settings are plain data");
    let start = std::array::from_fn(|place| bytes.get(place).copied().unwrap_or(0));
    (start, Key(xxh3_128(&bytes).to_le_bytes()))
}

pub(crate) struct Variant<S: Study> {
    pub seed: u64,
    pub limits: Limits,
    pub settings: S::Settings,
}

pub(crate) struct Plan<S: Study> {
    pub variants: Vec<Variant<S>>,
    pub baseline: usize,
    /// By variant.
    pub(super) analysis_keys: Vec<Key>,
    pub(super) work_keys: Vec<Key>,
    /// Variants that share an analysis.
    pub(super) analyses: Vec<Vec<usize>>,
    /// Variants that share their blocks, those that want the least work first.
    pub(super) jobs: Vec<Vec<usize>>,
}

impl<S: Study> Plan<S> {
    pub fn new(variants: Vec<Variant<S>>, baseline: usize) -> Self {
        let (analysis_keys, analyses) =
            group(&variants, |variant| sort_key::<S>(&S::analysis_key(&variant.settings), None));
        let (work_keys, mut jobs) = group(&variants, |variant| {
            sort_key::<S>(&S::work_key(&variant.settings), Some(variant.seed))
        });
        for job in &mut jobs {
            job.retain(|&variant| variants[variant].limits.work > 0);
            job.sort_by_key(|&variant| variants[variant].limits.work);
        }
        jobs.retain(|job| !job.is_empty());
        Self { variants, baseline, analysis_keys, work_keys, analyses, jobs }
    }

    pub fn is_exact_only(&self) -> bool {
        self.jobs.is_empty()
    }

    /// When the last variant's time is up, if every simulated one has a limit.
    pub fn max_time(&self) -> Option<Duration> {
        let mut limits =
            self.jobs.iter().flatten().map(|&variant| self.variants[variant].limits.max_time);
        limits.try_fold(Duration::ZERO, |longest, limit| Some(longest.max(limit?)))
    }

    /// Names all that the plan asks for, whatever the order and the names of its variants.
    pub(super) fn key(&self) -> Key {
        let keys = self.analysis_keys.iter().zip(&self.work_keys);
        let digests = keys.zip(&self.variants).map(|(keys, variant)| {
            xxh3_128(&postcard::to_stdvec(&(keys, variant.limits)).expect("limits are plain data"))
        });
        Key(digests.fold(0, u128::wrapping_add).to_le_bytes())
    }
}

/// Each variant's key, and the groups of variants with equal keys.
fn group<S: Study>(
    variants: &[Variant<S>],
    key_of: impl Fn(&Variant<S>) -> SortKey + Send + Sync,
) -> (Vec<Key>, Vec<Vec<usize>>) {
    let keys: Vec<SortKey> = variants.par_iter().map(key_of).collect();
    let mut order: Vec<usize> = (0..variants.len()).collect();
    order.sort_by_key(|&variant| &keys[variant]);
    let groups =
        order.chunk_by(|&one, &other| keys[one] == keys[other]).map(<[usize]>::to_vec).collect();
    (keys.into_iter().map(|(_, key)| key).collect(), groups)
}
