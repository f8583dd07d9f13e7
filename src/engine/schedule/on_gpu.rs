//! Plays the blocks of a variant on the graphics card, if there is one and the study has a shader.

use std::ops::Range;
use std::sync::atomic::Ordering;

use super::{Job, Scheduler};
use crate::engine::gpu::GpuPlayer;
use crate::engine::limits::{Standing, next_rung};
use crate::engine::piece::Piece;
use crate::engine::{Gpu, GpuError, Shader, Study};

impl<'a, S: Study> Scheduler<'a, S> {
    pub(super) fn gpu_for(&self, variant: usize) -> Option<(&'a Gpu, Shader<S>)> {
        self.gpu
            .filter(|gpu| !gpu.is_set_aside())
            .zip(Shader::of(&self.plan.variants[variant].settings))
    }

    /// The last rung that the variant seems sure to reach in this pass.
    pub(super) fn likely_end(&self, variant: usize, standing: &Standing, horizon: u64) -> u64 {
        let forecast = self.plan.variants[variant].limits.forecast(standing).unwrap_or(0.0);
        let blocks = (forecast / standing.work.max(1) as f64 * standing.blocks as f64) as u64;
        let rungs = std::iter::successors(Some(standing.blocks), |&rung| Some(next_rung(rung)));
        rungs.take_while(|&rung| rung <= blocks.min(horizon)).last().unwrap_or(0)
    }

    /// The sums over some of the first blocks. `None` if the card fails, or the run was halted.
    pub(super) fn play_on_gpu(
        &self,
        (gpu, shader): (&'a Gpu, Shader<S>),
        job: &mut Job<'a, S>,
        variant: usize,
        blocks: Range<u64>,
    ) -> Option<Piece<S::Tally>> {
        let play = || -> Result<_, GpuError> {
            let gpu_player = match job.gpu_player.take() {
                Some(gpu_player) => gpu_player,
                None => {
                    let seed = self.plan.variants[variant].seed;
                    GpuPlayer::checked(gpu, &shader, self.player(job, variant), seed, self.halt)?
                }
            };
            job.gpu_player.insert(gpu_player).play_some(blocks, job.likely_end)
        };
        play().unwrap_or_else(|error| {
            // A run that is ending does not wait long for the card, which is not the card's fault.
            if !self.is_halted() {
                gpu.record_failure(error);
                self.halt.fetch_or(gpu.is_required(), Ordering::SeqCst);
            }
            None
        })
    }
}
