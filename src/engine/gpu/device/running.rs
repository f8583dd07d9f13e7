//! This module dispatches a launch on the GPU, and reads its results back.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use wgpu::{BindGroup, Buffer, CommandEncoder};

use super::workspace::{LAUNCH, MEASURES, READBACK, RESULTS, SAVED, Workspace, WorkspaceLoan};
use super::{Device, LoadedProgram, pipelines};
use crate::engine::gpu::launch::{Counters, Launch, MEASURE_BYTES, SAVED_BYTES};
use crate::engine::gpu::{GpuError, Program};

/// This must match `GROUP_SIZE` in `common.wgsl`.
const GROUP_SIZE: u32 = 64;
/// The counters take the room of one total, and come before the totals.
const TOTAL_BYTES: usize = 16;
/// A dispatch takes a thousandth of this, unless the GPU has hung.
const HANG_TIMEOUT: Duration = Duration::from_secs(60);
/// A wait looks for Ctrl-C this often.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// The header is `Launch` of `common.wgsl`, without the blocks that follow it.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
struct LaunchHeader {
    units: u32,
    units_per_block: u32,
    measures: u32,
    totals: u32,
    terms: u32,
    steps: u32,
    is_resumed: u32,
}

pub(in crate::engine::gpu) struct RunningLaunch<'a> {
    gpu: &'a Device,
    loaded: LoadedProgram,
    header: LaunchHeader,
    buffers: [Buffer; 5],
    /// The launch uses this many bytes of each buffer, which may be larger.
    sizes: [u64; 5],
    bindings: BindGroup,
    awaited: Option<(wgpu::SubmissionIndex, Receiver<Result<(), wgpu::BufferAsyncError>>)>,
    loan: WorkspaceLoan<'a>,
}

impl<'a> RunningLaunch<'a> {
    pub(super) fn new(
        gpu: &'a Device,
        mut loan: WorkspaceLoan<'a>,
        loaded: LoadedProgram,
        Program { units_per_block, sums, .. }: &Program,
        launch: &Launch,
    ) -> Self {
        assert!(sums.direct == 0 || *units_per_block == GROUP_SIZE, "see `Sums::direct`");
        let units = launch.block_words.len() * *units_per_block as usize;
        let header = LaunchHeader {
            units: units as u32,
            units_per_block: *units_per_block,
            measures: sums.measures as u32,
            totals: sums.totals() as u32,
            terms: sums.terms.len() as u32,
            steps: launch.steps,
            is_resumed: 0,
        };
        let blocks: &[u8] = bytemuck::cast_slice(&launch.block_words);
        let mut sizes = [0; 5];
        sizes[LAUNCH] = size_of::<LaunchHeader>() + blocks.len();
        sizes[SAVED] = units * SAVED_BYTES;
        sizes[MEASURES] = units * sums.measures * MEASURE_BYTES;
        sizes[RESULTS] = (1 + launch.sets_of_totals() * sums.totals()) * TOTAL_BYTES;
        sizes[READBACK] = sizes[RESULTS];
        let sizes = sizes.map(|bytes| bytes as u64);
        let buffers = loan.workspace.buffers(&gpu.device, sizes);

        gpu.queue.write_buffer(&buffers[LAUNCH], size_of::<LaunchHeader>() as u64, blocks);
        let layout = &gpu.pipelines.workspace_layout;
        let bindings = pipelines::bind(&gpu.device, layout, &buffers[..READBACK]);
        Self { gpu, loaded, header, buffers, sizes, bindings, awaited: None, loan }
    }

    /// Takes every unfinished unit some steps on.
    pub fn dispatch(&mut self) -> Result<(), GpuError> {
        let Device { device, queue, guard, .. } = self.gpu;
        guard.attempt(|| {
            queue.write_buffer(&self.buffers[LAUNCH], 0, bytemuck::bytes_of(&self.header));
            let mut encoder = device.create_command_encoder(&Default::default());
            self.encode(&mut encoder);
            self.header.is_resumed = 1;
            let submitted = queue.submit([encoder.finish()]);
            let (sender, mapped) = mpsc::channel();
            let on_mapped = move |outcome| sender.send(outcome).unwrap_or(());
            self.buffers[READBACK].map_async(wgpu::MapMode::Read, ..self.sizes[RESULTS], on_mapped);
            self.awaited = Some((submitted.ok_or_else(|| failure("it refused the work"))?, mapped));
            Ok(())
        })
    }

    /// Waits for the last dispatch. It returns totals only once all units have finished.
    pub fn wait(&mut self, halt: &AtomicBool) -> Result<(Counters, Vec<i128>), GpuError> {
        let (submitted, mapped) = self.awaited.take().expect("a dispatch comes before each wait");
        self.gpu.guard.attempt(|| {
            let began = Instant::now();
            let submission_index = Some(submitted);
            let poll = wgpu::PollType::Wait { submission_index, timeout: Some(POLL_INTERVAL) };
            while let Err(error) = self.gpu.device.poll(poll.clone()) {
                if !matches!(error, wgpu::PollError::Timeout) {
                    return Err(failure(error));
                }
                if began.elapsed() > HANG_TIMEOUT || halt.load(Ordering::Relaxed) {
                    return Err(failure("it does not answer"));
                }
            }
            // Another thread's poll may be the one that calls back.
            mapped.recv_timeout(HANG_TIMEOUT).map_err(failure)?.map_err(failure)?;
            self.read()
        })
    }

    fn encode(&self, encoder: &mut CommandEncoder) {
        let LaunchHeader { units, units_per_block, totals, is_resumed, .. } = self.header;
        if is_resumed == 0 {
            for index in [MEASURES, RESULTS] {
                encoder.clear_buffer(&self.buffers[index], 0, Some(self.sizes[index]));
            }
        }
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_pipeline(&self.loaded.pipeline);
        pass.set_bind_group(1, &self.loaded.tables, &[]);
        pass.dispatch_workgroups(units.div_ceil(GROUP_SIZE), 1, 1);
        if let Some(terms) = &self.loaded.terms {
            pass.set_pipeline(&self.gpu.pipelines.sum);
            pass.set_bind_group(1, terms, &[]);
            pass.dispatch_workgroups(totals.div_ceil(GROUP_SIZE), units / units_per_block, 1);
        }
        drop(pass);
        let [.., results, readback] = &self.buffers;
        encoder.copy_buffer_to_buffer(results, 0, readback, 0, self.sizes[RESULTS]);
    }

    fn read(&self) -> Result<(Counters, Vec<i128>), GpuError> {
        let readback = &self.buffers[READBACK];
        let bytes = readback.get_mapped_range(..self.sizes[RESULTS]).map_err(failure)?;
        let [finished, pauses, work] = bytemuck::pod_read_unaligned(&bytes[..12]);
        let totals = if finished == self.header.units { &bytes[TOTAL_BYTES..] } else { &[] };
        let totals = totals.as_chunks().0.iter().copied().map(i128::from_le_bytes).collect();
        drop(bytes);
        readback.unmap();
        Ok((Counters { finished, pauses, work }, totals))
    }
}

impl Drop for RunningLaunch<'_> {
    /// Buffers that the GPU is still writing to are not lent again.
    fn drop(&mut self) {
        if self.awaited.is_some() {
            self.loan.workspace = Workspace::default();
        }
    }
}

fn failure(cause: impl Display) -> GpuError {
    GpuError::Device(cause.to_string())
}
