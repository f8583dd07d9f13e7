//! The buffers that a launch works in. There are few sets, so a large sweep cannot fill the card.

use std::sync::{Condvar, Mutex, PoisonError};

use wgpu::{Buffer, BufferUsages, Device};

/// Launches that may be on the card at once, so that it plays one while another is read.
const IN_FLIGHT: usize = 2;

/// Buffers that are kept from launch to launch.
#[derive(Default)]
pub(super) struct Workspace([Option<Buffer>; 5]);

/// The first four are the bindings of group 0, in order.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Launch,
    Saved,
    Measures,
    Results,
    Readback,
}

impl Workspace {
    /// A buffer of at least this size, holding anything.
    pub fn buffer(&mut self, device: &Device, purpose: Purpose, bytes: u64) -> Buffer {
        let usage = match purpose {
            Purpose::Readback => BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            _ => BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC,
        };
        let kept = &mut self.0[purpose as usize];
        kept.take_if(|buffer| buffer.size() < bytes);
        let size = bytes.max(wgpu::MAP_ALIGNMENT).next_power_of_two();
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        kept.get_or_insert_with(|| device.create_buffer(&descriptor)).clone()
    }
}

pub(super) struct Workspaces {
    free: Mutex<Vec<Workspace>>,
    returned: Condvar,
}

/// Gives the workspace back when it is dropped.
pub(in crate::engine::gpu) struct Loan<'a> {
    pub(super) workspace: Workspace,
    lender: &'a Workspaces,
}

impl Workspaces {
    pub fn new() -> Self {
        let free = std::iter::repeat_with(Workspace::default).take(IN_FLIGHT).collect();
        Self { free: Mutex::new(free), returned: Condvar::new() }
    }

    /// The borrower must not use rayon, which might have it wait for another loan.
    pub fn borrow(&self, waits: bool) -> Option<Loan<'_>> {
        let free = self.free.lock().unwrap_or_else(PoisonError::into_inner);
        let free = self.returned.wait_while(free, |free| waits && free.is_empty());
        let workspace = free.unwrap_or_else(PoisonError::into_inner).pop()?;
        Some(Loan { workspace, lender: self })
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut free = self.lender.free.lock().unwrap_or_else(PoisonError::into_inner);
        free.push(std::mem::take(&mut self.workspace));
        self.lender.returned.notify_one();
    }
}
