//! Plays the blocks of a variant on the graphics card, if there is one and the study has a shader.

use std::ops::Range;
use std::sync::atomic::Ordering;

use super::{Job, Scheduler};
use crate::engine::gpu::GpuPlayer;
use crate::engine::piece::Piece;
use crate::engine::{Gpu, GpuError, Shader, Study};

impl<'a, S: Study> Scheduler<'a, S> {
    pub(super) fn gpu_for(&self, variant: usize) -> Option<(&'a Gpu, Shader<S>)> {
        self.gpu.zip(Shader::of(&self.plan.variants[variant].settings))
    }

    /// The sums over some of the first blocks. `None` if the run was halted, as a failure halts it.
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
            job.gpu_player.insert(gpu_player).play_some(blocks)
        };
        play().unwrap_or_else(|error| {
            gpu.record_failure(error);
            self.halt.store(true, Ordering::SeqCst);
            None
        })
    }
}
