//! What stands for `device` in a build without the `gpu` feature. None can be opened.

use std::sync::atomic::AtomicBool;

use super::launch::{Launch, Report};
use super::{Adapter, Demand, GpuError, Program};

pub(super) struct Device(std::convert::Infallible);
pub(super) type Loaded = Device;
pub(super) type Flight<'a> = &'a Device;

impl Device {
    pub fn open(_: Demand, _: u32) -> Result<Self, GpuError> {
        Err(GpuError::NotBuilt)
    }

    pub fn adapter(&self) -> &Adapter {
        match self.0 {}
    }

    pub fn load(&self, _: &Program) -> Result<Loaded, GpuError> {
        match self.0 {}
    }

    pub fn room(&self, _: bool) -> Option<&Self> {
        match self.0 {}
    }

    pub fn begin(&self, _: &Self, _: &Loaded, _: &Program, _: &Launch) -> Result<&Self, GpuError> {
        match self.0 {}
    }

    pub fn dispatch(&self) -> Result<(), GpuError> {
        match self.0 {}
    }

    pub fn wait(&self, _: &AtomicBool) -> Result<(Report, Vec<i128>), GpuError> {
        match self.0 {}
    }
}
