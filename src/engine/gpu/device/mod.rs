//! This module drives the GPU itself, through wgpu.

mod adapter;
mod guard;
mod pipelines;
mod running;
mod workspace;

use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BindGroup, BufferUsages, ComputePipeline};

use super::launch::Launch;
use super::{Adapter, AdapterPolicy, GpuError, Program};
use guard::Guard;
use pipelines::Pipelines;
use workspace::{WorkspaceLoan, WorkspacePool};

pub(super) use running::RunningLaunch;

/// No buffer may be bound empty, so each has room for at least the largest entry of any table.
const MIN_WORDS: usize = 16;

pub(super) struct Device {
    device: wgpu::Device,
    queue: wgpu::Queue,
    guard: Guard,
    pipelines: Pipelines,
    workspaces: WorkspacePool,
    #[cfg(test)]
    pub traffic: std::sync::Mutex<Traffic>,
}

#[cfg(test)]
#[derive(Default)]
pub(super) struct Traffic {
    pub uploads: usize,
    /// Each launch had this many blocks.
    pub launches: Vec<u64>,
}

/// This holds a program's pipeline and tables on the GPU.
#[derive(Clone)]
pub(super) struct LoadedProgram {
    pipeline: ComputePipeline,
    tables: BindGroup,
    /// The terms are bound for the pass that sums over units, if there is one.
    terms: Option<BindGroup>,
}

impl Device {
    /// Asks for no feature, and only for the limits that WebGPU promises everywhere.
    pub fn open(demand: AdapterPolicy, turn: u32) -> Result<(Self, Adapter), GpuError> {
        let guard = Guard::default();
        let (found, adapter) = guard.attempt(|| adapter::find(demand, turn))?;
        let (device, queue) = guard.attempt(|| {
            pollster::block_on(found.request_device(&wgpu::DeviceDescriptor::default()))
                .map_err(|error| GpuError::Device(format!("{}: {error}", adapter.name)))
        })?;
        guard.watch(&device);
        let pipelines = guard.attempt(|| Ok(Pipelines::new(&device)))?;
        let device = Self {
            device,
            queue,
            guard,
            pipelines,
            workspaces: WorkspacePool::new(),
            #[cfg(test)]
            traffic: Default::default(),
        };
        Ok((device, adapter))
    }

    pub fn load(&self, program: &Program) -> Result<LoadedProgram, GpuError> {
        #[cfg(test)]
        {
            self.traffic.lock().unwrap().uploads += 1;
        }
        self.guard.attempt(|| {
            let word = |factor: &Option<usize>| factor.map_or(u32::MAX, |it| it as u32);
            let words: Vec<u32> = program.sums.terms.as_flattened().iter().map(word).collect();
            let terms =
                (!words.is_empty()).then(|| self.upload(&[], &[words, vec![], vec![], vec![]]));
            let pipeline = self.pipelines.of_program(&self.device, program);
            let tables = self.upload(&program.settings, &program.tables);
            Ok(LoadedProgram { pipeline, tables, terms })
        })
    }

    /// Borrows the buffers for one more launch. If none are free, it `waits` or returns `None`.
    pub fn borrow_workspace(&self, waits: bool) -> Option<WorkspaceLoan<'_>> {
        self.workspaces.borrow(waits)
    }

    /// Starts a launch, and makes its first dispatch.
    pub fn start<'a>(
        &'a self,
        loan: WorkspaceLoan<'a>,
        loaded: &LoadedProgram,
        program: &Program,
        launch: &Launch,
    ) -> Result<RunningLaunch<'a>, GpuError> {
        #[cfg(test)]
        self.traffic.lock().unwrap().launches.push(launch.blocks());
        let new = || Ok(RunningLaunch::new(self, loan, loaded.clone(), program, launch));
        let mut running = self.guard.attempt(new)?;
        running.dispatch().map(|()| running)
    }

    fn upload(&self, settings: &[u32], tables: &[Vec<u32>; 4]) -> BindGroup {
        let buffer = |words: &[u32], usage| {
            let mut words = words.to_vec();
            words.resize(words.len().max(1).next_multiple_of(MIN_WORDS), 0);
            let contents = bytemuck::cast_slice(&words);
            self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let mut buffers = vec![buffer(settings, BufferUsages::UNIFORM)];
        buffers.extend(tables.iter().map(|table| buffer(table, BufferUsages::STORAGE)));
        pipelines::bind(&self.device, &self.pipelines.tables_layout, &buffers)
    }

    #[cfg(test)]
    pub fn lose(&self) {
        self.device.destroy();
    }
}

impl Drop for Device {
    /// To close a queue is to wait for its work, which a hung GPU never ends.
    fn drop(&mut self) {
        if self.guard.check().is_err() {
            std::mem::forget(self.queue.clone());
        }
    }
}
