//! Plays one variant's blocks on the card, in launches of a fitting size.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::device::Loaded;
use super::launch::{IN_FLIGHT, Launch, Report, STEPS, most_blocks};
use super::{Gpu, GpuError, Kernel, Shader};
use crate::engine::limits::FEWEST_BLOCKS;
use crate::engine::piece::Piece;
use crate::engine::{Backend, Block, Study, Tally};
use crate::stats::BATCHES;

/// Far below a desktop's watchdog, and short enough for Ctrl-C.
const LONGEST_DISPATCH: Duration = Duration::from_millis(50);
/// Very long units take many dispatches, and none of their work is stored until the last.
const LONGEST_LAUNCH: Duration = Duration::from_secs(2);
/// Launches start small, since nothing is known of the card.
const FIRST_LAUNCH: u64 = 4;
const FASTEST_GROWTH: u64 = 8;

pub(crate) struct GpuPlayer<'a, T> {
    gpu: &'a Gpu,
    halt: &'a AtomicBool,
    seed: u64,
    kernel: Kernel<T>,
    loaded: Loaded,
    blocks_per_launch: u64,
    pub(super) steps: u32,
}

struct Played<T> {
    piece: Piece<T>,
    /// How many blocks the launch would have had time for.
    fitting: u64,
}

impl<'a, T: Tally> GpuPlayer<'a, T> {
    pub(super) fn new(
        gpu: &'a Gpu,
        kernel: Kernel<T>,
        seed: u64,
        halt: &'a AtomicBool,
    ) -> Result<Self, GpuError> {
        let loaded = gpu.device.load(&kernel.program)?;
        Ok(Self { gpu, halt, seed, kernel, loaded, blocks_per_launch: FIRST_LAUNCH, steps: STEPS })
    }

    /// Plays one block on the card and on the CPU first, since a driver may miscompile a shader.
    pub fn checked<S: Study<Tally = T>>(
        gpu: &'a Gpu,
        shader: &Shader<S>,
        player: &S::Player,
        seed: u64,
        halt: &'a AtomicBool,
    ) -> Result<Self, GpuError> {
        let on_gpu = Self::new(gpu, (shader.kernel)(player), seed, halt)?;
        let bytes = |tally: &T| postcard::to_stdvec(tally).expect("tallies are plain data");
        let expected = bytes(&S::play_block(player, &Block::new(seed, 0, Backend::fastest())));
        match on_gpu.launch(0..1)? {
            Some(trial) if bytes(&trial.piece.tally) != expected => Err(GpuError::DiffersFromCpu),
            _ => Ok(on_gpu),
        }
    }

    /// Plays as many of the first blocks as fit a moment. `None` if the run was halted meanwhile.
    pub fn play_some(&mut self, blocks: Range<u64>) -> Result<Option<Piece<T>>, GpuError> {
        let size = self.blocks_per_launch;
        let starts: Vec<u64> = blocks.clone().step_by(size as usize).take(IN_FLIGHT).collect();
        let launches =
            starts.par_iter().map(|&start| self.launch(start..blocks.end.min(start + size)));
        let Some(launches) = launches.collect::<Result<Option<Vec<_>>, _>>()? else {
            return Ok(None);
        };
        let fitting = launches.first().map_or(size, |first| first.fitting);
        self.blocks_per_launch =
            fitting.clamp(1, FASTEST_GROWTH * size).min(most_blocks(&self.kernel.program));
        let mut sums = Piece::default();
        launches.iter().for_each(|played| sums.merge(&played.piece));
        Ok(Some(sums))
    }

    fn launch(&self, blocks: Range<u64>) -> Result<Option<Played<T>>, GpuError> {
        let count = blocks.end - blocks.start;
        let launch = Launch {
            keys: blocks.clone().map(|number| Block::key(self.seed, number)).collect(),
            first_batch: (blocks.start % BATCHES as u64) as u32,
            steps: self.steps,
        };
        let units = count as u32 * self.kernel.program.units_per_block;
        let mut flight = self.gpu.device.begin(&self.loaded, &self.kernel.program, &launch)?;

        let (began, mut longest) = (Instant::now(), Duration::ZERO);
        let mut before = Report::default();
        let (report, totals) = loop {
            if self.halt.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let dispatched = Instant::now();
            let (report, totals) = flight.dispatch()?;
            longest = longest.max(dispatched.elapsed());
            if report.is_complete(before, units)? {
                break (report, totals);
            }
            before = report;
        };
        let fitting = fitting_blocks(count, longest, began.elapsed());
        drop(flight);

        let mut piece = Piece { blocks: count, ..Piece::default() };
        for (batch, totals) in (0..).zip(totals.chunks(self.kernel.program.sums.totals())) {
            piece.add_to_batch(batch, &(self.kernel.tally)(totals));
        }
        report.check_work(piece.tally.work())?;
        Ok(Some(Played { piece, fitting }))
    }
}

/// How many blocks there is time for, if `blocks` took so long.
fn fitting_blocks(blocks: u64, longest_dispatch: Duration, launch: Duration) -> u64 {
    let scaled = |limit: Duration, taken| (blocks as f64 * limit.div_duration_f64(taken)) as u64;
    // A launch lasts as long as its longest unit, however few blocks it has.
    scaled(LONGEST_DISPATCH, longest_dispatch)
        .min(scaled(LONGEST_LAUNCH, launch).max(FEWEST_BLOCKS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_launch_is_sized_by_its_longest_dispatch_and_its_whole_time() {
        let fitting = |dispatch, launch| {
            fitting_blocks(100, Duration::from_millis(dispatch), Duration::from_millis(launch))
        };
        assert_eq!([fitting(25, 25), fitting(1000, 1000)], [200, 5]);
        assert_eq!([fitting(1, 500), fitting(1, 100_000)], [400, FEWEST_BLOCKS]);
    }
}
