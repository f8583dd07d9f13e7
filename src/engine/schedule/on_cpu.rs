//! Plays the blocks of a variant on all threads.

use std::ops::Range;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::{Job, Scheduler};
use crate::engine::piece::Piece;
use crate::engine::{Block, Study, Tally};

const SLICE: Duration = Duration::from_millis(100);

impl<S: Study> Scheduler<'_, S> {
    /// The sums over as many of the first blocks as fit a slice. `None` if the run was halted.
    pub(super) fn play_on_cpu(
        &self,
        job: &mut Job<S>,
        variant: usize,
        blocks: Range<u64>,
    ) -> Option<Piece<S::Tally>> {
        let blocks = blocks.start..blocks.end.min(blocks.start + job.blocks_per_slice);
        let player = self.player(job, variant);
        let began = Instant::now();
        let slice = self.play_slice(player, self.plan.variants[variant].seed, blocks)?;
        let fitting = slice.blocks as f64 * SLICE.as_secs_f64() / began.elapsed().as_secs_f64();
        let fewest = 4 * rayon::current_num_threads() as u64;
        job.blocks_per_slice = (fitting as u64).min(8 * job.blocks_per_slice).max(fewest);
        Some(slice)
    }

    fn play_slice(
        &self,
        player: &S::Player,
        seed: u64,
        blocks: Range<u64>,
    ) -> Option<Piece<S::Tally>> {
        let add_block = |mut piece: Box<Piece<S::Tally>>, number: u64| {
            (!self.is_halted()).then(|| {
                let tally = S::play_block(player, &Block::new(seed, number, self.backend));
                assert!(
                    tally.work() > 0,
                    "a block of `{}` did no work, so the run would never end",
                    S::NAME
                );
                piece.add_block(number, &tally);
                piece
            })
        };
        // Short tasks, so that no thread waits long for the last one.
        let places = (0..(blocks.end - blocks.start) as usize).into_par_iter().with_max_len(8);
        let pieces =
            places.map(|place| blocks.start + place as u64).try_fold(Box::default, add_block);
        let merged = pieces.try_reduce(Box::default, |mut piece, other| {
            piece.merge(&other);
            Some(piece)
        });
        merged.map(|piece| *piece)
    }
}
