//! What stands for `device` in a build without the `gpu` feature. None can be opened.

use super::launch::{Launch, Report};
use super::{Adapter, Demand, GpuError, Program};

pub(super) struct Device(std::convert::Infallible);
pub(super) type Loaded = Device;

impl Device {
    pub fn open(_: Demand) -> Result<Self, GpuError> {
        Err(GpuError::NotBuilt)
    }

    pub fn adapter(&self) -> &Adapter {
        match self.0 {}
    }

    pub fn load(&self, _: &Program) -> Result<Loaded, GpuError> {
        match self.0 {}
    }

    pub fn begin(&self, _: &Loaded, _: &Program, _: &Launch) -> Result<Box<Self>, GpuError> {
        match self.0 {}
    }

    pub fn dispatch(&mut self) -> Result<(Report, Vec<i128>), GpuError> {
        match self.0 {}
    }
}
