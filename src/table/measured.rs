//! This module holds numbers with their errors, and writes them for people to read.

use crate::stats::Estimate;

/// This is a value with whatever is known of its error. An exact one has none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Measured {
    pub value: f64,
    pub standard_error: Option<f64>,
    pub interval: Option<(f64, f64)>,
}

impl Measured {
    pub fn exact(value: f64) -> Self {
        Self { value, standard_error: None, interval: None }
    }

    /// The interval reaches two standard errors either way.
    pub fn with_error(value: f64, standard_error: Option<f64>) -> Self {
        let interval = standard_error.map(|error| (value - 2.0 * error, value + 2.0 * error));
        Self { value, standard_error, interval }
    }

    /// The factor must be above zero.
    pub fn times(self, factor: f64) -> Self {
        Self {
            value: factor * self.value,
            standard_error: self.standard_error.map(|error| factor * error),
            interval: self.interval.map(|(low, high)| (factor * low, factor * high)),
        }
    }

    /// Returns the ends of the interval or, if there is none, the value twice.
    pub fn ends(&self) -> (f64, f64) {
        self.interval.unwrap_or((self.value, self.value))
    }
}

impl From<Estimate> for Measured {
    fn from(Estimate { value, standard_error, .. }: Estimate) -> Self {
        Self::with_error(value + 0.0, Some(standard_error).filter(|error| error.is_finite()))
    }
}

/// A unit says how a kind of number is written for people.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unit {
    pub scale: f64,
    pub suffix: &'static str,
    /// There are more decimals than these where the error needs them.
    decimals: usize,
}

impl Unit {
    pub const fn number(decimals: usize) -> Self {
        Self { scale: 1.0, suffix: "", decimals }
    }

    pub const fn percent(decimals: usize) -> Self {
        Self { scale: 100.0, suffix: "%", decimals }
    }

    pub fn with_decimals(self, decimals: usize) -> Self {
        Self { decimals, ..self }
    }

    pub fn is_percent(&self) -> bool {
        self.scale == 100.0
    }

    /// Returns the decimals that show a figure with this error.
    pub fn decimals_for(&self, error: f64) -> usize {
        const MAX_DECIMALS: f64 = 8.0;
        let error = error * self.scale;
        let needed = if error > 0.0 { (-libm::log10(error)).ceil().min(MAX_DECIMALS) } else { 0.0 };
        self.decimals.max(needed as usize)
    }

    /// Writes `-0.43 ± 0.02`, with enough decimals to show the error.
    pub fn digits(&self, measured: Measured) -> String {
        let decimals = self.decimals_for(measured.standard_error.unwrap_or(0.0));
        let value = format!("{:.decimals$}", measured.value * self.scale);
        // What rounds to zero has no sign.
        let value = value.strip_prefix('-').filter(|it| it.parse() == Ok(0.0)).unwrap_or(&value);
        match measured.standard_error {
            Some(error) => format!("{value} ± {:.decimals$}", error * self.scale),
            None => value.to_owned(),
        }
    }

    /// Writes `-0.43 ± 0.02%`, which no line break divides.
    pub fn text(&self, measured: Measured) -> String {
        self.digits(measured).replace(' ', "\u{a0}").replace('-', "−") + self.suffix
    }

    /// Writes a number that a config gave, with no more decimals than it needs.
    pub fn as_given(&self, value: f64) -> String {
        let text = format!("{:.10}", value * self.scale + 0.0);
        text.trim_end_matches('0').trim_end_matches('.').replace('-', "−") + self.suffix
    }

    pub fn exact(&self, value: f64) -> String {
        self.text(Measured::exact(value))
    }
}
