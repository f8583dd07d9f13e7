//! Why a card cannot be used, or its work cannot be trusted.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "some come only from a device"))]
pub(crate) enum GpuError {
    #[cfg(not(feature = "gpu"))]
    NotBuilt,
    /// With the names of any adapters that were passed over.
    NoAdapter(Vec<String>),
    /// In the driver's words: the device was lost, or refused a request.
    Device(String),
    Shortfall {
        of: &'static str,
        done: u64,
        due: u64,
    },
    DiffersFromCpu,
}

impl fmt::Display for GpuError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            #[cfg(not(feature = "gpu"))]
            Self::NotBuilt => formatter.write_str("this build of simrun has no `gpu` back end"),
            Self::NoAdapter(others) if others.is_empty() => {
                formatter.write_str("no graphics adapter was found")
            }
            Self::NoAdapter(others) => {
                write!(formatter, "no suitable graphics adapter is among: {}", others.join(", "))
            }
            Self::Device(cause) => write!(formatter, "the graphics adapter failed: {cause}"),
            Self::Shortfall { of, done, due } => write!(
                formatter,
                "the graphics adapter accounted for {done} of {due} {of}, so its last work was discarded"
            ),
            Self::DiffersFromCpu => formatter.write_str(
                "the graphics adapter played a trial block differently from the CPU, so its driver cannot be trusted",
            ),
        }
    }
}

impl GpuError {
    /// What to do about an adapter that did not open.
    pub fn cure(&self) -> &'static str {
        match self {
            #[cfg(not(feature = "gpu"))]
            Self::NotBuilt => {
                "build it with the feature, as in `cargo install --path . --features gpu`"
            }
            Self::NoAdapter(others) if !others.is_empty() => {
                "name one of those in WGPU_ADAPTER_NAME, or leave that unset"
            }
            _ => "install the card's Vulkan, Metal or DirectX 12 driver",
        }
    }
}
