//! An estimate is a simulated figure with its standard error and interval.

use super::batches::{BATCHES, Batches, jackknife_variance};

/// This is the 97.5th percentile of the standard normal distribution.
pub(super) const Z_95: f64 = 1.959_963_984_540_054;

/// An event that a run never saw may still be due three times in such a run: the rule of three.
const UNSEEN_EVENTS: f64 = 3.0;
/// Below this, a share's four added trials would narrow its error by more than 2%.
const MANY_TRIALS: u64 = 100;

/// An estimate is a simulated figure, with a measure of how far to trust it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// This is the best guess.
    pub value: f64,
    /// This is the standard deviation of `value` from one seed to another.
    pub standard_error: f64,
    /// The standard error rests on this many independent units.
    pub units: u64,
    is_share: bool,
}

impl Estimate {
    /// Makes an estimate whose standard error was measured on `units` independent units.
    pub fn new(value: f64, standard_error: f64, units: u64) -> Self {
        Self { value, standard_error, units, is_share: false }
    }

    /// Gives a `ratio` of totals its standard error, from the sum of the units' squared residuals.
    /// Returns `None` with fewer than two units, or with no `work` in the denominator.
    pub(crate) fn of_ratio(ratio: f64, residuals: f64, work: f64, units: u64) -> Option<Self> {
        let error = (residuals.max(0.0) * units as f64 / (units as f64 - 1.0)).sqrt() / work;
        (units >= 2 && work > 0.0).then_some(Self::new(ratio, error, units))
    }

    /// Makes an estimate whose error follows from its values with each independent batch left out.
    ///
    /// Returns `None` unless there are several, and all are finite.
    pub(crate) fn jackknifed(value: f64, left_out: impl Iterator<Item = f64>) -> Option<Self> {
        let left_out: Vec<f64> = left_out.collect();
        let error = jackknife_variance(&left_out).sqrt();
        (left_out.len() > 1 && (value + error).is_finite())
            .then(|| Self::new(value, error, left_out.len() as u64))
    }

    /// Makes an estimate whose error is the spread of its values on balanced halves of the batches.
    /// Unlike a jackknife, that serves for a figure that changes in jumps.
    ///
    /// Returns `None` unless there are several, and all are finite.
    pub(crate) fn of_halves(value: f64, halves: impl Iterator<Item = f64>) -> Option<Self> {
        let halves: Vec<f64> = halves.collect();
        let error = (jackknife_variance(&halves) / (halves.len() as f64 - 1.0)).sqrt();
        (halves.len() > 1 && (value + error).is_finite())
            .then(|| Self::new(value, error, BATCHES as u64))
    }

    /// Estimates the share of independent trials that succeed. Returns `None` if there were none.
    ///
    /// The error is Agresti and Coull's, as if there had been two more of each outcome. So an
    /// outcome that is rare, or not yet seen, is not taken for a certainty. Where trials are few,
    /// the added ones set the variance but do not count as evidence.
    pub(crate) fn of_share(successes: u64, trials: u64) -> Option<Self> {
        let padded = (successes + 2) as f64 / (trials + 4) as f64;
        let evidence = if trials < MANY_TRIALS { trials } else { trials + 4 };
        let standard_error = (padded * (1.0 - padded) / evidence as f64).sqrt();
        let value = successes as f64 / trials as f64;
        (trials > 0).then_some(Self { value, standard_error, units: trials, is_share: true })
    }

    pub(crate) fn negated(self) -> Self {
        self.times(-1.0)
    }

    pub(crate) fn times(self, factor: f64) -> Self {
        Self::new(factor * self.value, factor.abs() * self.standard_error, self.units)
    }

    /// Widens the error to allow for rare events that a run may have missed, each of which would
    /// move the value by `step`.
    pub(crate) fn padded(self, step: f64) -> Self {
        if step == 0.0 {
            return self;
        }
        Self { standard_error: (self.variance() + UNSEEN_EVENTS * step * step).sqrt(), ..self }
    }

    /// Returns about how far the value moves if one of its `count` games or rounds goes another way.
    pub(crate) fn step(&self, count: u64) -> f64 {
        if self.is_share {
            1.0 / self.units as f64
        } else {
            self.standard_error / (count as f64).sqrt()
        }
    }

    /// Writes the estimate in per cent, as in `12.3 ± 0.4`.
    pub(crate) fn in_percent(&self, decimals: usize) -> String {
        format!("{:.decimals$} ± {:.decimals$}", 100.0 * self.value, 100.0 * self.standard_error)
    }

    pub(crate) fn variance(&self) -> f64 {
        self.standard_error * self.standard_error
    }

    /// Returns the ends of the 95% confidence interval, by Student's t or, for a share, Wilson's.
    pub fn interval(&self) -> (f64, f64) {
        if self.is_share {
            let (share, weight) = (self.value, Z_95 * Z_95 / self.units as f64);
            let centre = share + weight / 2.0;
            let margin = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt();
            let [low, high] = [centre - margin, centre + margin].map(|end| end / (1.0 + weight));
            return (low.clamp(0.0, share), high.clamp(share, 1.0));
        }
        let margin = student_quantile(self.units.saturating_sub(1)) * self.standard_error;
        (self.value - margin, self.value + margin)
    }
}

impl Batches {
    /// Estimates a smooth function of the sums.
    pub(crate) fn estimate(&self, figure: impl Fn(&[i64]) -> f64) -> Option<Estimate> {
        Estimate::jackknifed(figure(&self.totals()), self.jackknife(&figure).0.into_iter())
    }
}

/// Returns the 97.5th percentile of Student's t, by its series in 1/degrees (Abramowitz and Stegun
/// 26.7.5).
///
/// It is good to 1e-7 from 31 degrees of freedom, the fewest that a run has. Unlike a library's
/// quantile it calls no `exp` or `ln`, whose last digit differs between platforms.
fn student_quantile(degrees_of_freedom: u64) -> f64 {
    let z = Z_95;
    let polynomial =
        |coefficients: &[f64]| z * coefficients.iter().fold(0.0, |sum, next| sum * z * z + next);
    let terms = [
        polynomial(&[79.0, 776.0, 1482.0, -1920.0, -945.0]) / 92160.0,
        polynomial(&[3.0, 19.0, 17.0, -15.0]) / 384.0,
        polynomial(&[5.0, 16.0, 3.0]) / 96.0,
        polynomial(&[1.0, 1.0]) / 4.0,
    ];
    z + terms.iter().fold(0.0, |sum, term| (sum + term) / degrees_of_freedom as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_match_published_tables() {
        let published = [2.039_513_446, 2.000_297_822, 1.962_339_081, 1.959_963_985];
        for (degrees, expected) in [31, 60, 1000, u64::MAX].into_iter().zip(published) {
            assert!((student_quantile(degrees) - expected).abs() < 1e-7, "{degrees} degrees");
        }
    }

    #[test]
    fn a_share_has_wilsons_interval_and_is_never_certain() {
        let (low, high) = Estimate::of_share(81, 263).unwrap().interval();
        assert!((low - 0.2553).abs() < 5e-5 && (high - 0.3662).abs() < 5e-5);
        let all = Estimate::of_share(256, 256).unwrap();
        assert!(all.standard_error > 0.005 && all.interval().0 < 0.986 && all.interval().1 == 1.0);
    }

    #[test]
    fn no_success_in_a_few_trials_leaves_room_for_a_likely_share() {
        // With a share of 0.3, five trials all fail one time in six.
        assert!(Z_95 * Estimate::of_share(0, 5).unwrap().standard_error > 0.3);
    }

    #[test]
    fn the_interval_is_centred_and_wider_on_few_units() {
        let (low, high) = Estimate::new(10.0, 1.0, 32).interval();
        assert!((low - 7.960_486_6).abs() < 1e-6 && (high - 12.039_513_4).abs() < 1e-6);
    }
}
