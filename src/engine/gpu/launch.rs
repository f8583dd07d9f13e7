//! One run of blocks on the card: what is asked, what is reported, and the limits on its size.

use super::{GpuError, Program};

/// What WebGPU promises of every adapter.
const MOST_BUFFER_BYTES: usize = 128 << 20;
const MOST_GROUPS: usize = 65_535;

/// The room for a paused unit, as in `play.wgsl`.
pub(super) const SAVED_BYTES: usize = 256;
pub(super) const MEASURE_BYTES: usize = 8;

/// The most steps that a unit takes in one dispatch, which is enough for a block of usual shoes.
/// It bounds the time that a watchdog sees, and keeps clear of Mesa's software driver, which
/// silently ends a shader's loops after 65,535 turns in all.
pub(super) const STEPS: u32 = 2048;

/// Launches that may be on the card at once, so that it plays one while another is read.
pub(super) const IN_FLIGHT: usize = 2;

pub(super) fn most_blocks(program: &Program) -> u64 {
    let unit_bytes = SAVED_BYTES.max(program.sums.measures() * MEASURE_BYTES);
    (MOST_BUFFER_BYTES / unit_bytes / program.units_per_block as usize).min(MOST_GROUPS) as u64
}

#[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "a device reads it"))]
pub(super) struct Launch {
    /// Of each block, in order.
    pub keys: Vec<[u32; 4]>,
    pub first_batch: u32,
    pub steps: u32,
}

/// What the shader says that it has done, since the launch began.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Report {
    /// Units.
    pub finished: u32,
    /// One for each time that a unit took all the steps of a dispatch without finishing.
    pub pauses: u32,
    /// Of the finished units, modulo 2^32.
    pub work: u32,
}

impl Report {
    /// Whether all units have finished. Each of the others must have paused since `before`.
    pub fn is_complete(self, before: Self, units: u32) -> Result<bool, GpuError> {
        let accounted = self.finished.saturating_add(self.pauses.wrapping_sub(before.pauses));
        if accounted == units {
            return Ok(self.finished == units);
        }
        Err(GpuError::Shortfall { of: "units", done: accounted.into(), due: units.into() })
    }

    /// The tallies must hold all the work that the units did.
    pub fn check_work(self, tallied: u64) -> Result<(), GpuError> {
        match self.work.wrapping_sub(tallied as u32) as i32 {
            0 => Ok(()),
            missing => Err(GpuError::Shortfall {
                of: "rounds, turns or games",
                done: tallied,
                due: tallied.saturating_add_signed(missing.into()),
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unit_that_neither_finished_nor_paused_is_a_shortfall() {
        let before = Report { finished: 10, pauses: 54, work: 0 };
        let after = |finished, pauses| Report { finished, pauses, work: 0 }.is_complete(before, 64);
        assert_eq!((after(64, 54), after(60, 58)), (Ok(true), Ok(false)));
        assert_eq!(after(60, 57), Err(GpuError::Shortfall { of: "units", done: 63, due: 64 }));
    }

    #[test]
    fn work_is_compared_beyond_32_bits() {
        let report = Report { work: 7, ..Report::default() };
        assert_eq!(report.check_work((1 << 32) + 7), Ok(()));
        let error = report.check_work((1 << 32) - 1).unwrap_err().to_string();
        assert!(error.contains("4294967295 of 4294967303"), "{error}");
    }
}
