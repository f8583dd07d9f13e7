//! All finished work, by key: analyses, and the sums over runs of blocks.
//!
//! Entries are kept encoded, which is several times smaller. Any runs that tile a range of blocks
//! give the same sums, so it does not matter how the work was cut up or how often it was done.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Tally;
use super::piece::Piece;
use super::plan::Key;

/// The sums over a run of blocks.
#[derive(Clone)]
struct Run {
    blocks: Range<u64>,
    /// Still being added to: a longer run from the same block replaces it.
    growing: bool,
    bytes: Arc<[u8]>,
}

#[derive(Default)]
struct Entries {
    analyses: FxHashMap<Key, Arc<[u8]>>,
    /// Sorted by first block, then by last.
    runs: FxHashMap<Key, Vec<Run>>,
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
        let bytes = encode(analysis);
        self.entries().analyses.insert(key, bytes);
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

    pub(super) fn record_piece<T: Tally>(
        &self,
        key: Key,
        first_block: u64,
        piece: &Piece<T>,
        growing: bool,
    ) {
        let run =
            Run { blocks: first_block..first_block + piece.blocks, growing, bytes: encode(piece) };
        let mut entries = self.entries();
        let runs = entries.runs.entry(key).or_default();
        let Range { start, end } = run.blocks;
        runs.retain(|old| {
            old.blocks != run.blocks
                && !(old.growing && old.blocks.start == start && old.blocks.end < end)
        });
        runs.insert(
            runs.partition_point(|old| (old.blocks.start, old.blocks.end) < (start, end)),
            run,
        );
    }
}
