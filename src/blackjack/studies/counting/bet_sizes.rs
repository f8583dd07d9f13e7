//! A table's limits and its chips say which bets can be made.

use serde::Serialize;

/// Dividing sums of money leaves this much rounding, at most.
const ROUNDING: f64 = 1e-9;

/// All are in betting units. The lowest and the highest bet are whole numbers of any chip.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct BetSizes {
    pub lowest: f64,
    pub highest: f64,
    pub chip: Option<f64>,
}

impl BetSizes {
    pub fn within(lowest: f64, highest: f64, chip: Option<f64>) -> Self {
        let Some(size) = chip else { return Self { lowest, highest, chip } };
        let lowest = (lowest / size - ROUNDING).ceil() * size;
        Self { lowest, highest: (highest / size + ROUNDING).floor() * size, chip }
    }

    #[inline]
    pub fn nearest(self, bet: f64) -> f64 {
        let bet = bet.max(self.lowest).min(self.highest);
        self.chip.map_or(bet, |chip| (bet / chip).round() * chip)
    }

    pub fn has(self, bet: f64) -> bool {
        (self.nearest(bet) - bet).abs() <= ROUNDING * bet
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bets_are_whole_chips_within_the_limits() {
        let in_money = |[minimum, maximum, chip]: [f64; 3], bets: [f64; 3]| {
            let sizes = BetSizes::within(1.0, maximum / minimum, Some(chip / minimum));
            bets.map(|bet| (sizes.nearest(bet / minimum) * minimum * 1e6).round() / 1e6)
        };
        assert_eq!(in_money([15.0, 300.0, 5.0], [0.0, 33.0, 1e9]), [15.0, 35.0, 300.0]);
        assert_eq!(in_money([15.0, 110.0, 25.0], [15.0, 60.0, 110.0]), [25.0, 50.0, 100.0]);
    }
}
