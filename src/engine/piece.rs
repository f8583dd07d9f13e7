//! The sums over a set of blocks.

use serde::{Deserialize, Serialize};

use super::Tally;
use crate::stats::Batches;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Piece<T> {
    pub blocks: u64,
    pub tally: T,
    pub batches: Batches,
}

impl<T: Tally> Piece<T> {
    pub fn add_block(&mut self, number: u64, tally: &T) {
        self.blocks += 1;
        self.add_to_batch(number, tally);
    }

    /// Adds the tally of any blocks in the same batch as block `number`, without counting them.
    pub fn add_to_batch(&mut self, number: u64, tally: &T) {
        self.tally.merge(tally);
        self.batches.add_block(number, &tally.headline_sums());
    }

    pub fn merge(&mut self, other: &Self) {
        self.blocks += other.blocks;
        self.tally.merge(&other.tally);
        self.batches.merge(&other.batches);
    }
}
