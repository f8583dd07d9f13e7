//! The `[simulation]` keys that every study has.

use std::time::Duration;

use crate::config::{Complaint, Reader, Value};
use crate::engine::{Limits, Study};

/// Sums of this much work still fit in 64 bits.
const MOST_WORK: i64 = 1_000_000_000_000_000;
/// With a target or a time but no amount of work, the cap is this many times the default amount.
const CAP_FACTOR: u64 = 1_000_000;

pub(super) fn read<S: Study>(reader: &mut Reader) -> Limits {
    let work = reader.read(S::WORK_KEY, |value| {
        let work = value.as_integer(0..=MOST_WORK).map(i64::unsigned_abs);
        work.ok_or_else(|| value.is_not(&format!("a whole number from 0 to {MOST_WORK:e}")))
    });
    let mut read_target = |key| {
        let target = reader.read(key, |value| {
            value
                .as_number()
                .filter(|&target| target > 0.0)
                .ok_or_else(|| value.is_not("a number above 0"))
        });
        reader.show(key, target);
        if target.is_some() && S::SEQUENTIAL.is_some() {
            let (headline, study) = (S::HEADLINE, S::NAME);
            let cause = format!(
                "`{key}` does not apply to `{study}`: `{headline}` is exact, with no error"
            );
            let help = format!("limit the work with `{}` or `simulation.max_time`", S::WORK_KEY);
            reader.reject_with(&[key], Complaint::new(cause).help(help));
        }
        target
    };
    let target_error = read_target("simulation.target_error");
    let target_relative_error = read_target("simulation.target_relative_error");
    let max_time = reader.read("simulation.max_time", parse_time);
    reader.show(
        "simulation.max_time",
        max_time.map(|time| humantime::format_duration(time).to_string()),
    );

    let open_ended =
        target_error.is_some() || target_relative_error.is_some() || max_time.is_some();
    let work =
        work.unwrap_or(S::DEFAULT_WORK.saturating_mul(if open_ended { CAP_FACTOR } else { 1 }));
    reader.show(S::WORK_KEY, work);
    if work == 0 && open_ended {
        reader.warn(format!(
            "with `{}` = 0 nothing is simulated, so no target or time applies",
            S::WORK_KEY
        ));
    }
    Limits { work, target_error, target_relative_error, max_time }
}

fn parse_time(value: &Value) -> Result<Duration, Complaint> {
    value
        .as_duration()
        .filter(|time| !time.is_zero())
        .ok_or_else(|| value.is_not("a length of time such as \"90s\", \"20m\" or \"8h\""))
}
