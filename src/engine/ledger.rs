//! All finished work, by key: analyses, and the sums over runs of blocks.
//!
//! Entries are kept encoded, which is several times smaller. Any runs that tile a range of blocks
//! give the same sums, so it does not matter how the work was cut up or how often it was done.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Tally;
use super::piece::Piece;
use super::plan::Key;
use super::shard::{Shard, ShardState};

/// The sums over a run of blocks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Run {
    blocks: Range<u64>,
    /// Still being added to: a longer run from the same block replaces it.
    growing: bool,
    bytes: Arc<[u8]>,
}

/// One entry, as the store keeps it. The order of the variants and fields is part of its format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Record {
    Analysis(Key, Arc<[u8]>),
    Run(Key, Run),
    /// The key is that of a whole plan.
    Shard(Key, Shard, ShardState),
}

impl Record {
    /// About how many bytes the record takes in a store.
    pub fn size(&self) -> u64 {
        const FRAME_AND_KEY: usize = 48;
        let payload = match self {
            Self::Analysis(_, bytes) | Self::Run(_, Run { bytes, .. }) => bytes.len(),
            Self::Shard(..) => 0,
        };
        (FRAME_AND_KEY + payload) as u64
    }
}

#[derive(Default)]
struct Entries {
    analyses: FxHashMap<Key, Arc<[u8]>>,
    /// Sorted by first block, then by last.
    runs: FxHashMap<Key, Vec<Run>>,
    shards: BTreeMap<(Key, Shard), ShardState>,
    unsaved: Vec<Record>,
    /// By key and first block: only the latest of each is worth saving.
    unsaved_growing: FxHashMap<(Key, u64), Record>,
}

impl Entries {
    /// Whether the record adds anything.
    fn insert(&mut self, record: Record) -> bool {
        match record {
            Record::Analysis(key, bytes) => self.analyses.insert(key, bytes).is_none(),
            Record::Shard(key, shard, state) => {
                let known = self.shards.get(&(key, shard)).is_some_and(|&known| known >= state);
                if !known {
                    self.shards.insert((key, shard), state);
                }
                !known
            }
            Record::Run(key, run) => {
                let runs = self.runs.entry(key).or_default();
                let replaces = |new: &Run, old: &Run| {
                    new.blocks.start == old.blocks.start
                        && old.growing
                        && new.blocks.end >= old.blocks.end
                };
                if runs
                    .iter()
                    .any(|old| replaces(old, &run) || old.blocks == run.blocks && !old.growing)
                {
                    return false;
                }
                runs.retain(|old| !replaces(&run, old));
                let order = |run: &Run| (run.blocks.start, run.blocks.end);
                runs.insert(runs.partition_point(|old| order(old) < order(&run)), run);
                true
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Ledger(Mutex<Entries>);

/// What the ledger has at the start of a range of blocks.
pub(super) enum Found<T> {
    Piece(Box<Piece<T>>),
    /// Nothing, up to this block.
    GapUntil(u64),
}

fn encode(value: &impl Serialize) -> Arc<[u8]> {
    postcard::to_stdvec(value).expect("results are plain data").into()
}

impl Ledger {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn analysis<A: DeserializeOwned>(&self, key: Key) -> Option<A> {
        let bytes = self.entries().analyses.get(&key)?.clone();
        postcard::from_bytes(&bytes).ok()
    }

    pub(super) fn record_analysis(&self, key: Key, analysis: &impl Serialize) {
        self.record(Record::Analysis(key, encode(analysis)));
    }

    /// The longest run that starts `wanted` and stays within it.
    pub(super) fn find<T: Tally>(&self, key: Key, wanted: Range<u64>) -> Found<T> {
        let entries = self.entries();
        let runs = entries.runs.get(&key).map_or(&[][..], Vec::as_slice);
        let later = &runs[runs.partition_point(|run| run.blocks.start < wanted.start)..];
        let starting_within = later.iter().take_while(|run| run.blocks.start < wanted.end);
        let within = starting_within.filter(|run| run.blocks.end <= wanted.end);
        let next_start =
            within.clone().map(|run| run.blocks.start).find(|&start| start > wanted.start);
        let longest = within.take_while(|run| run.blocks.start == wanted.start).last().cloned();
        drop(entries);
        match longest.and_then(|run| postcard::from_bytes(&run.bytes).ok()) {
            Some(piece) => Found::Piece(piece),
            None => Found::GapUntil(next_start.unwrap_or(wanted.end)),
        }
    }

    /// The sums over as much of the start of `wanted` as has been played.
    pub(super) fn played<T: Tally>(&self, key: Key, wanted: Range<u64>) -> Piece<T> {
        let mut played = Piece::default();
        while wanted.start + played.blocks < wanted.end
            && let Found::Piece(piece) = self.find(key, wanted.start + played.blocks..wanted.end)
        {
            played.merge(&piece);
        }
        played
    }

    /// Any one of the runs whose last block is the one before `end`.
    pub(super) fn ending_at<T: Tally>(&self, key: Key, end: u64) -> Option<Piece<T>> {
        let mut runs = self.entries().runs.get(&key)?.clone();
        runs.retain(|run| run.blocks.end == end);
        runs.iter().find_map(|run| postcard::from_bytes(&run.bytes).ok())
    }

    pub(super) fn record_piece<T: Tally>(
        &self,
        key: Key,
        first_block: u64,
        piece: &Piece<T>,
        growing: bool,
    ) {
        let blocks = first_block..first_block + piece.blocks;
        self.record(Record::Run(key, Run { blocks, growing, bytes: encode(piece) }));
    }

    pub(super) fn record_shard(&self, plan: Key, shard: Shard, state: ShardState) {
        self.record(Record::Shard(plan, shard, state));
    }

    /// The shards of this plan that have been heard of, in order.
    pub(super) fn shards(&self, plan: Key) -> Vec<(Shard, ShardState)> {
        let entries = self.entries();
        let of_plan = entries.shards.iter().filter(|((key, _), _)| *key == plan);
        of_plan.map(|(&(_, shard), &state)| (shard, state)).collect()
    }

    fn record(&self, record: Record) {
        let mut entries = self.entries();
        if !entries.insert(record.clone()) {
            return;
        }
        if let Record::Run(key, run) = &record {
            let start = (*key, run.blocks.start);
            if run.growing {
                entries.unsaved_growing.insert(start, record);
                return;
            }
            entries.unsaved_growing.remove(&start);
        }
        entries.unsaved.push(record);
    }

    /// Adds a record that is stored already.
    pub(super) fn restore(&self, record: Record) {
        self.entries().insert(record);
    }

    /// The records that are new since the last call.
    pub(super) fn take_unsaved(&self) -> Vec<Record> {
        let mut entries = self.entries();
        let mut records = std::mem::take(&mut entries.unsaved);
        records.extend(entries.unsaved_growing.drain().map(|(_, record)| record));
        records
    }

    /// Every record that has not been replaced.
    pub(super) fn records(&self) -> Vec<Record> {
        let Entries { analyses, runs, shards, .. } = &*self.entries();
        let analyses = analyses.iter().map(|(&key, bytes)| Record::Analysis(key, bytes.clone()));
        let runs = runs
            .iter()
            .flat_map(|(&key, runs)| runs.iter().map(move |run| Record::Run(key, run.clone())));
        let shards = shards.iter().map(|(&(key, shard), &state)| Record::Shard(key, shard, state));
        analyses.chain(runs).chain(shards).collect()
    }

    pub fn is_empty(&self) -> bool {
        let entries = self.entries();
        entries.analyses.is_empty() && entries.runs.is_empty()
    }
}
