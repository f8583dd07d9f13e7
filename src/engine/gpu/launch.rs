//! A launch plays one range of blocks on the GPU, in as many dispatches as its units need.

use std::ops::Range;

use super::{GpuError, Kernel, Program};
use crate::engine::stream::Streams;
use crate::engine::{BlockSums, Tally};
use crate::stats::BATCHES;

/// WebGPU promises these limits of every adapter.
const MAX_BUFFER_BYTES: usize = 128 << 20;
const MAX_WORKGROUPS: usize = 65_535;

/// A paused unit is saved in this many bytes, which is the size of `Saved` in `play.wgsl`.
pub(super) const SAVED_BYTES: usize = 336;
pub(super) const MEASURE_BYTES: usize = 8;

/// A unit takes at most this many steps in one dispatch, which is enough for a block of usual
/// shoes. It bounds the time that a watchdog sees, and keeps clear of Mesa's software driver, which
/// silently ends a shader's loops after 65,535 turns in all.
pub(super) const MAX_STEPS: u32 = 2048;

pub(super) fn max_blocks(program: &Program) -> u64 {
    let unit_bytes = SAVED_BYTES.max(program.sums.measures * MEASURE_BYTES);
    (MAX_BUFFER_BYTES / unit_bytes / program.units_per_block as usize).min(MAX_WORKGROUPS) as u64
}

pub(super) struct Launch {
    /// These ranges of blocks are summed apart, each in its own batches.
    parts: Vec<Range<u64>>,
    /// Each is a `Block` of `common.wgsl`: a key, and the set of totals that the block adds to.
    pub block_words: Vec<[u32; 5]>,
    pub steps: u32,
}

impl Launch {
    pub fn new(seed: u64, parts: Vec<Range<u64>>, steps: u32) -> Self {
        let words_of = |(part, blocks): (usize, &Range<u64>)| {
            blocks.clone().map(move |number| {
                let [a, b, c, d] = Streams::new(seed, number).0;
                [a, b, c, d, (part * BATCHES) as u32 + (number % BATCHES as u64) as u32]
            })
        };
        Self { block_words: parts.iter().enumerate().flat_map(words_of).collect(), parts, steps }
    }

    pub fn blocks(&self) -> u64 {
        self.block_words.len() as u64
    }

    pub fn sets_of_totals(&self) -> usize {
        self.parts.len() * BATCHES
    }

    /// Returns the first block and the sums of each part.
    pub fn sums_by_part<T: Tally>(
        &self,
        kernel: &Kernel<T>,
        counters: Counters,
        totals: &[i128],
    ) -> Result<Vec<(u64, BlockSums<T>)>, GpuError> {
        let mut sets = totals.chunks(totals.len() / self.sets_of_totals());
        let sums_of = |part: &Range<u64>| {
            let mut sums = BlockSums::<T> { blocks: part.end - part.start, ..Default::default() };
            for (batch, set) in (0..BATCHES as u64).zip(&mut sets) {
                sums.add_to_batch(batch, &(kernel.tally)(set));
            }
            (part.start, sums)
        };
        let parts: Vec<_> = self.parts.iter().map(sums_of).collect();
        counters.check_work(parts.iter().map(|(_, sums)| sums.tally.work()).sum())?;
        Ok(parts)
    }
}

/// The shader counts what it has done since the launch began, so that lost work is noticed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Counters {
    /// This many units have finished.
    pub finished: u32,
    /// A unit pauses each time that it takes all the steps of a dispatch without finishing.
    pub pauses: u32,
    /// The finished units did this much work, modulo 2^32.
    pub work: u32,
}

impl Counters {
    /// Tells whether all units have finished. Each of the others must have paused since `before`.
    pub fn is_complete(self, before: Self, units: u32) -> Result<bool, GpuError> {
        let accounted = self.finished.saturating_add(self.pauses.wrapping_sub(before.pauses));
        if accounted == units {
            return Ok(self.finished == units);
        }
        Err(GpuError::Shortfall { of: "units", done: accounted.into(), due: units.into() })
    }

    /// The tallies must hold all the work that the units did.
    fn check_work(self, tallied: u64) -> Result<(), GpuError> {
        let missing = self.work.wrapping_sub(tallied as u32) as i32;
        if missing == 0 {
            return Ok(());
        }
        let due = tallied.saturating_add_signed(missing.into());
        Err(GpuError::Shortfall { of: "rounds, turns or games", done: tallied, due })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_has_totals_of_its_own_for_each_batch() {
        let launch = Launch::new(1, vec![30..32, 32..64, 64..70, 166..170], MAX_STEPS);
        assert_eq!([0, 2, 40].map(|block| launch.block_words[block][4]), [30, 32, 3 * 32 + 6]);
    }

    #[test]
    fn a_unit_that_neither_finished_nor_paused_is_a_shortfall() {
        let before = Counters { finished: 10, pauses: 54, work: 0 };
        let after =
            |finished, pauses| Counters { finished, pauses, work: 0 }.is_complete(before, 64);
        assert_eq!((after(64, 54), after(60, 58)), (Ok(true), Ok(false)));
        assert_eq!(after(60, 57), Err(GpuError::Shortfall { of: "units", done: 63, due: 64 }));
    }

    #[test]
    fn work_is_compared_beyond_32_bits() {
        let counters = Counters { work: 7, ..Counters::default() };
        assert_eq!(counters.check_work((1 << 32) + 7), Ok(()));
        let error = counters.check_work((1 << 32) - 1).unwrap_err().to_string();
        assert!(error.contains("4294967295 of 4294967303"), "{error}");
    }
}
