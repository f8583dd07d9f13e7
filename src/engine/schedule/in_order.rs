//! Plays the blocks of a sequential study: on one thread, from the state that the ledger has.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::{Job, Scheduler};
use crate::engine::piece::Piece;
use crate::engine::{Block, Sequential, Study, Tally};

/// The state goes into the ledger this often. It may be large, and take a while to score.
const SLICE: Duration = Duration::from_millis(500);
/// Blocks may be so short that reading the clock for each would show.
const BLOCKS_PER_GLANCE: u64 = 32;

impl<S: Study> Scheduler<'_, S> {
    /// Fewer blocks than asked if the run must end. Those before them must be in the ledger.
    pub(super) fn play_in_order(
        &self,
        study: &Sequential<S>,
        job: &mut Job<S>,
        variant: usize,
        blocks: Range<u64>,
    ) -> Piece<S::Tally> {
        let must_end = |next: u64| self.is_halted() || self.is_out_of_time(variant, next);
        if must_end(blocks.start) {
            return Piece::default();
        }
        let (key, seed) = (self.plan.work_keys[variant], self.plan.variants[variant].seed);
        let tally = self.plan.state_after(blocks.start, variant, self.ledger);
        let mut piece = Piece { tally, ..Piece::<S::Tally>::default() };
        loop {
            let (first, work_before) = (blocks.start + piece.blocks, piece.tally.work());
            let player = self.player(job, variant);
            let began = Instant::now();
            let goes_on = |&next: &u64| {
                next == first
                    || !next.is_multiple_of(BLOCKS_PER_GLANCE)
                    || began.elapsed() < SLICE && !must_end(next)
            };
            let mut slice = (first..blocks.end).take_while(goes_on).map(|number| {
                piece.blocks += 1;
                Block::new(seed, number, self.backend)
            });
            (study.play_on)(player, &mut piece.tally, &mut slice);

            let next = blocks.start + piece.blocks;
            self.ledger.record_piece(key, blocks.start, &piece, next < blocks.end);
            self.progress.add_played(&mut job.work_left, piece.tally.work() - work_before);
            if next == blocks.end || must_end(next) {
                return piece;
            }
        }
    }
}
