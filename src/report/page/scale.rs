//! A scale maps values to positions along an axis, and has round numbers for its ticks.

use crate::table::{Unit, count};

/// An axis has few enough ticks to fit on a phone.
const MAX_STEPS: f64 = 6.0;
/// This share of the range is left free at each end.
const MARGIN: f64 = 0.04;

pub(super) struct Scale {
    /// The ends are logarithms if the scale is logarithmic.
    low: f64,
    high: f64,
    is_logarithmic: bool,
}

pub(super) struct Tick {
    /// The position is in per cent of the axis.
    pub position: f64,
    pub label: String,
    pub is_zero: bool,
}

impl Scale {
    /// Returns `None` if there is no value that the scale could show.
    pub fn spanning(values: impl Iterator<Item = f64>, is_logarithmic: bool) -> Option<Self> {
        let values = values.map(|value| if is_logarithmic { libm::log10(value) } else { value });
        let ends = values.filter(|value| value.is_finite()).map(|value| (value, value));
        let (low, high) = ends.reduce(|ends, next| (ends.0.min(next.0), ends.1.max(next.1)))?;
        if is_logarithmic && high - low < 1.0 {
            let (low, high) = (low.floor() - MARGIN, high.ceil() + MARGIN);
            return Some(Self { low, high, is_logarithmic });
        }
        // Rounding error is not magnified into a difference.
        let margin = match (high - low, high.abs()) {
            (range, size) if range > 1e-9 * size.max(1e-3) => MARGIN * range,
            (_, size) if size > 1e-9 => 0.1 * size,
            _ => 0.01,
        };
        Some(Self { low: low - margin, high: high + margin, is_logarithmic })
    }

    /// Returns the value's position in per cent of the axis, to two decimals.
    pub fn position(&self, value: f64) -> f64 {
        let value = if self.is_logarithmic { libm::log10(value.max(0.0)) } else { value };
        (1e4 * ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)).round() / 100.0
    }

    pub fn ticks(&self, unit: Unit) -> Vec<Tick> {
        let least_step = (self.high - self.low) / MAX_STEPS;
        let power = libm::exp10(libm::log10(least_step).floor());
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power);
        let step = steps.find(|&step| step >= least_step).unwrap_or(10.0 * power);
        let step = if self.is_logarithmic { least_step.ceil() } else { step };
        let tick = |number: i64| {
            let value = number as f64 * step;
            let value = if self.is_logarithmic { libm::exp10(value) } else { value };
            let precision = if self.is_logarithmic { value } else { step };
            let label = label(value * unit.scale, precision * unit.scale) + unit.suffix;
            Tick { position: self.position(value), label, is_zero: value == 0.0 }
        };
        ((self.low / step).ceil() as i64..=(self.high / step).floor() as i64).map(tick).collect()
    }
}

fn label(value: f64, precision: f64) -> String {
    if value < 0.0 {
        return format!("−{}", label(-value, precision));
    }
    if value >= 1000.0 && precision >= 1000.0 && value / precision < 100.0 {
        // A tick is a round number, so `20.0k` has no need of its zeros.
        let text = count(value).replace(".00", "");
        return text.replace(".0k", "k").replace(".0M", "M").replace(".0G", "G");
    }
    let decimals = (-libm::log10(precision) - 1e-6).ceil().max(0.0) as usize;
    format!("{value:.decimals$}").replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: &[f64], is_logarithmic: bool, unit: Unit) -> Vec<String> {
        let scale = Scale::spanning(values.iter().copied(), is_logarithmic).unwrap();
        scale.ticks(unit).into_iter().map(|tick| tick.label).collect()
    }

    #[test]
    fn ticks_are_round_numbers() {
        let (percent, number) = (Unit::percent(0), Unit::number(0));
        assert_eq!(labels(&[-0.0043, 0.002], false, percent), ["−0.4%", "−0.2%", "0.0%", "0.2%"]);
        assert_eq!(labels(&[0.0, 3e5, 2e8], true, number), ["1M", "10M", "100M"]);
        assert_eq!(labels(&[5.0], false, number), ["4.6", "4.8", "5.0", "5.2", "5.4"]);
        assert!(Scale::spanning([0.0, -1.0].into_iter(), true).is_none());
    }
}
