//! A launch while it is on the card.

use std::fmt::Display;
use std::sync::mpsc;
use std::time::Duration;

use wgpu::{BindGroup, Buffer, CommandEncoder};

use super::workspace::{Loan, Purpose};
use super::{Device, Loaded, pipelines};
use crate::engine::gpu::launch::{Launch, MEASURE_BYTES, Report, SAVED_BYTES};
use crate::engine::gpu::{GpuError, Program};
use crate::stats::BATCHES;

/// As in `common.wgsl`.
const GROUP_SIZE: u32 = 64;
/// The report is as large as one total, and comes before them.
const TOTAL_BYTES: usize = 16;
/// A dispatch takes a thousandth of this, unless the card has hung.
const PATIENCE: Duration = Duration::from_secs(60);

/// `Launch` in `common.wgsl`, but for the keys that follow.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
struct Header {
    units: u32,
    units_per_block: u32,
    measures: u32,
    totals: u32,
    first_batch: u32,
    steps: u32,
    is_resumed: u32,
    padding: u32,
}

pub(in crate::engine::gpu) struct Flight<'a> {
    card: &'a Device,
    loaded: &'a Loaded,
    header: Header,
    launch: Buffer,
    measures: (Buffer, u64),
    results: (Buffer, u64),
    readback: Buffer,
    bindings: BindGroup,
    _loan: Loan<'a>,
}

impl<'a> Flight<'a> {
    pub(super) fn new(
        card: &'a Device,
        loaded: &'a Loaded,
        Program { units_per_block, sums, .. }: &Program,
        Launch { keys, first_batch, steps }: &Launch,
    ) -> Self {
        let units = keys.len() * *units_per_block as usize;
        let header = Header {
            units: units as u32,
            units_per_block: *units_per_block,
            measures: sums.measures() as u32,
            totals: sums.totals() as u32,
            first_batch: *first_batch,
            steps: *steps,
            is_resumed: 0,
            padding: 0,
        };
        let keys: &[u8] = bytemuck::cast_slice(keys);
        let result_bytes = (1 + BATCHES * sums.totals()) * TOTAL_BYTES;

        let mut loan = card.workspaces.borrow();
        let mut buffer = |purpose, bytes: usize| {
            (loan.workspace.buffer(&card.device, purpose, bytes as u64), bytes as u64)
        };
        let (launch, _) = buffer(Purpose::Launch, size_of::<Header>() + keys.len());
        let (saved, _) = buffer(Purpose::Saved, units * SAVED_BYTES);
        let measures = buffer(Purpose::Measures, units * sums.measures() * MEASURE_BYTES);
        let results = buffer(Purpose::Results, result_bytes);
        let (readback, _) = buffer(Purpose::Readback, result_bytes);

        card.queue.write_buffer(&launch, size_of::<Header>() as u64, keys);
        let buffers = [&launch, &saved, &measures.0, &results.0];
        let bindings = pipelines::bind(&card.device, &card.pipelines.workspace_layout, buffers);
        Self { card, loaded, header, launch, measures, results, readback, bindings, _loan: loan }
    }

    /// Takes every unfinished unit some steps on. The totals, batch by batch, are whole once the
    /// report says that all have finished.
    pub fn dispatch(&mut self) -> Result<(Report, Vec<i128>), GpuError> {
        let Device { device, queue, guard, .. } = self.card;
        guard.attempt(|| {
            queue.write_buffer(&self.launch, 0, bytemuck::bytes_of(&self.header));
            let mut encoder = device.create_command_encoder(&Default::default());
            self.encode(&mut encoder);
            self.header.is_resumed = 1;
            let submitted = queue.submit([encoder.finish()]);
            self.read_after(submitted.ok_or_else(|| failure("it refused the work"))?)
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

    fn read_after(
        &self,
        submitted: wgpu::SubmissionIndex,
    ) -> Result<(Report, Vec<i128>), GpuError> {
        let (results, (sender, mapped)) = (self.readback.slice(..self.results.1), mpsc::channel());
        results.map_async(wgpu::MapMode::Read, move |outcome| sender.send(outcome).unwrap_or(()));
        let wait =
            wgpu::PollType::Wait { submission_index: Some(submitted), timeout: Some(PATIENCE) };
        self.card.device.poll(wait).map_err(failure)?;
        // Another thread's poll may be the one that calls back.
        mapped.recv_timeout(PATIENCE).map_err(failure)?.map_err(failure)?;

        let bytes = results.get_mapped_range().map_err(failure)?;
        let [finished, pauses, work] = bytemuck::pod_read_unaligned(&bytes[..12]);
        let totals = bytes.as_chunks::<TOTAL_BYTES>().0[1..].iter().copied();
        let totals = totals.map(i128::from_le_bytes).collect();
        drop(bytes);
        self.readback.unmap();
        Ok((Report { finished, pauses, work }, totals))
    }
}

fn failure(cause: impl Display) -> GpuError {
    GpuError::Device(cause.to_string())
}
