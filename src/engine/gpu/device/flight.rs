//! A launch while it is on the card.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use wgpu::{BindGroup, Buffer, CommandEncoder};

use super::workspace::{Loan, Purpose, Workspace};
use super::{Device, Loaded, pipelines};
use crate::engine::gpu::launch::{Launch, MEASURE_BYTES, Report, SAVED_BYTES};
use crate::engine::gpu::{GpuError, Program};

/// As in `common.wgsl`.
const GROUP_SIZE: u32 = 64;
/// The report is as large as one total, and comes before them.
const TOTAL_BYTES: usize = 16;
/// A dispatch takes a thousandth of this, unless the card has hung.
const PATIENCE: Duration = Duration::from_secs(60);
/// How often a wait looks for Ctrl-C.
const GLANCE: Duration = Duration::from_secs(1);

/// `Launch` in `common.wgsl`, but for the blocks that follow.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
struct Header {
    units: u32,
    units_per_block: u32,
    measures: u32,
    totals: u32,
    steps: u32,
    is_resumed: u32,
}

pub(in crate::engine::gpu) struct Flight<'a> {
    card: &'a Device,
    loaded: Loaded,
    header: Header,
    launch: Buffer,
    measures: (Buffer, u64),
    results: (Buffer, u64),
    readback: Buffer,
    bindings: BindGroup,
    awaited: Option<(wgpu::SubmissionIndex, Receiver<Result<(), wgpu::BufferAsyncError>>)>,
    loan: Loan<'a>,
}

impl<'a> Flight<'a> {
    pub(super) fn new(
        card: &'a Device,
        mut loan: Loan<'a>,
        loaded: Loaded,
        Program { units_per_block, sums, .. }: &Program,
        plan: &Launch,
    ) -> Self {
        assert!(loaded.terms.is_some() || *units_per_block == GROUP_SIZE, "see `Sums::Direct`");
        let units = plan.block_words.len() * *units_per_block as usize;
        let header = Header {
            units: units as u32,
            units_per_block: *units_per_block,
            measures: sums.measures() as u32,
            totals: sums.totals() as u32,
            steps: plan.steps,
            is_resumed: 0,
        };
        let blocks: &[u8] = bytemuck::cast_slice(&plan.block_words);
        let result_bytes = (1 + plan.sets_of_totals() * sums.totals()) * TOTAL_BYTES;

        let mut buffer = |purpose, bytes: usize| {
            (loan.workspace.buffer(&card.device, purpose, bytes as u64), bytes as u64)
        };
        let (launch, _) = buffer(Purpose::Launch, size_of::<Header>() + blocks.len());
        let (saved, _) = buffer(Purpose::Saved, units * SAVED_BYTES);
        let measures = buffer(Purpose::Measures, units * sums.measures() * MEASURE_BYTES);
        let results = buffer(Purpose::Results, result_bytes);
        let (readback, _) = buffer(Purpose::Readback, result_bytes);

        card.queue.write_buffer(&launch, size_of::<Header>() as u64, blocks);
        let buffers = [&launch, &saved, &measures.0, &results.0];
        let bindings = pipelines::bind(&card.device, &card.pipelines.workspace_layout, buffers);
        Self {
            card,
            loaded,
            header,
            launch,
            measures,
            results,
            readback,
            bindings,
            awaited: None,
            loan,
        }
    }

    /// Has every unfinished unit taken some steps on.
    pub fn dispatch(&mut self) -> Result<(), GpuError> {
        let Device { device, queue, guard, .. } = self.card;
        guard.attempt(|| {
            queue.write_buffer(&self.launch, 0, bytemuck::bytes_of(&self.header));
            let mut encoder = device.create_command_encoder(&Default::default());
            self.encode(&mut encoder);
            self.header.is_resumed = 1;
            let submitted = queue.submit([encoder.finish()]);
            let (sender, mapped) = mpsc::channel();
            let on_mapped = move |outcome| sender.send(outcome).unwrap_or(());
            self.readback.map_async(wgpu::MapMode::Read, ..self.results.1, on_mapped);
            self.awaited = Some((submitted.ok_or_else(|| failure("it refused the work"))?, mapped));
            Ok(())
        })
    }

    /// The answer to the last dispatch. It has totals once all units have finished.
    pub fn wait(&mut self, halt: &AtomicBool) -> Result<(Report, Vec<i128>), GpuError> {
        let (submitted, mapped) = self.awaited.take().expect("a dispatch comes before each wait");
        self.card.guard.attempt(|| {
            let began = Instant::now();
            let submission_index = Some(submitted);
            let glance = wgpu::PollType::Wait { submission_index, timeout: Some(GLANCE) };
            while let Err(error) = self.card.device.poll(glance.clone()) {
                if !matches!(error, wgpu::PollError::Timeout) {
                    return Err(failure(error));
                }
                if began.elapsed() > PATIENCE || halt.load(Ordering::Relaxed) {
                    return Err(failure("it does not answer"));
                }
            }
            // Another thread's poll may be the one that calls back.
            mapped.recv_timeout(PATIENCE).map_err(failure)?.map_err(failure)?;
            self.read()
        })
    }

    fn encode(&self, encoder: &mut CommandEncoder) {
        let Header { units, units_per_block, totals, is_resumed, .. } = self.header;
        if is_resumed == 0 {
            for (buffer, bytes) in [&self.measures, &self.results] {
                encoder.clear_buffer(buffer, 0, Some(*bytes));
            }
        }
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_pipeline(&self.loaded.pipeline);
        pass.set_bind_group(1, &self.loaded.tables, &[]);
        pass.dispatch_workgroups(units.div_ceil(GROUP_SIZE), 1, 1);
        if let Some(terms) = &self.loaded.terms {
            pass.set_pipeline(&self.card.pipelines.sum);
            pass.set_bind_group(1, terms, &[]);
            pass.dispatch_workgroups(totals.div_ceil(GROUP_SIZE), units / units_per_block, 1);
        }
        drop(pass);
        encoder.copy_buffer_to_buffer(&self.results.0, 0, &self.readback, 0, self.results.1);
    }

    fn read(&self) -> Result<(Report, Vec<i128>), GpuError> {
        let bytes = self.readback.get_mapped_range(..self.results.1).map_err(failure)?;
        let [finished, pauses, work] = bytemuck::pod_read_unaligned(&bytes[..12]);
        let totals = if finished == self.header.units { &bytes[TOTAL_BYTES..] } else { &[] };
        let totals = totals.as_chunks().0.iter().copied().map(i128::from_le_bytes).collect();
        drop(bytes);
        self.readback.unmap();
        Ok((Report { finished, pauses, work }, totals))
    }
}

impl Drop for Flight<'_> {
    /// Buffers that the card is still writing to are not lent again.
    fn drop(&mut self) {
        if self.awaited.is_some() {
            self.loan.workspace = Workspace::default();
        }
    }
}

fn failure(cause: impl Display) -> GpuError {
    GpuError::Device(cause.to_string())
}
