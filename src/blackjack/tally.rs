//! What simulated rounds add up to.

use serde::{Deserialize, Serialize};

use super::rules::{MOST_HANDS, Payoff};
use crate::engine::{LANES, Row, Tally};
use crate::stats::{Estimate, UnitSums};

/// The most halves of a bet that a round can win or lose: every hand doubled.
const MOST_HALVES: usize = 4 * MOST_HANDS as usize;
const NATURAL_ROW: usize = 2 * MOST_HALVES + 1;

/// How many rounds of a block ended with each payoff, lane by lane.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct PayoffCounts([Row<u16>; NATURAL_ROW + 1]);

/// The places of the measures that each lane reports.
mod measure {
    pub const ROUNDS: usize = 0;
    /// Halves of a bet won, naturals aside.
    pub const HALVES: usize = 1;
    pub const NATURALS: usize = 2;
    pub const SQUARED_HALVES: usize = 3;
    pub const LOSSES: usize = 4;
    pub const PUSHES: usize = 5;
    pub const COUNT: usize = 6;
}

impl PayoffCounts {
    pub fn new() -> Self {
        Self([Row::splat(0); NATURAL_ROW + 1])
    }

    #[inline(always)]
    pub fn of(&mut self, payoff: Payoff) -> &mut [u16; LANES] {
        let row = match payoff {
            Payoff::Halves(halves) => MOST_HALVES.wrapping_add_signed(halves.into()),
            Payoff::Natural | Payoff::InsuredNatural => NATURAL_ROW,
        };
        &mut self.0[row].0
    }

    /// Each lane is one independent unit: it holds whole shoes.
    pub fn tally(&self) -> RoundTally {
        let mut units = [[0; measure::COUNT]; LANES];
        for (row, counts) in self.0.iter().enumerate().filter(|(_, row)| row.0 != [0; LANES]) {
            let halves = row as i64 - MOST_HALVES as i64;
            let each: [i64; measure::COUNT] = match row {
                NATURAL_ROW => [1, 0, 1, 0, 0, 0],
                _ => [1, halves, 0, halves * halves, (halves < 0).into(), (halves == 0).into()],
            };
            for (unit, &count) in units.iter_mut().zip(&counts.0) {
                unit.iter_mut().zip(each).for_each(|(sum, each)| *sum += each * i64::from(count));
            }
        }
        let mut sums = UnitSums::default();
        sums.add_units(&units);
        RoundTally(sums)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RoundTally(UnitSums);

impl RoundTally {
    /// The estimate per round of a weighted sum of measures.
    fn per_round(&self, terms: &[(usize, f64)]) -> Option<Estimate> {
        let mut weights = [0.0; measure::COUNT];
        terms.iter().for_each(|&(measure, weight)| weights[measure] += weight);
        self.0.per_work(&weights)
    }

    pub fn ev(&self, blackjack_pays: f64) -> Option<Estimate> {
        self.per_round(&[(measure::HALVES, 0.5), (measure::NATURALS, blackjack_pays)])
    }

    pub fn ev_of_sums(sums: &[i64], blackjack_pays: f64) -> f64 {
        let sum = |measure: usize| sums[measure] as f64;
        (0.5 * sum(measure::HALVES) + blackjack_pays * sum(measure::NATURALS))
            / sum(measure::ROUNDS)
    }

    /// The standard deviation of one round's payoff, with its error by the delta method.
    pub fn standard_deviation(&self, blackjack_pays: f64) -> Option<Estimate> {
        let mean = self.ev(blackjack_pays)?.value;
        let variance = self.per_round(&[
            (measure::SQUARED_HALVES, 0.25),
            (measure::HALVES, -mean),
            (measure::NATURALS, blackjack_pays * (blackjack_pays - 2.0 * mean)),
            (measure::ROUNDS, mean * mean),
        ])?;
        let deviation = variance.value.max(0.0).sqrt();
        let error = if deviation > 0.0 { variance.standard_error / (2.0 * deviation) } else { 0.0 };
        Some(Estimate::new(deviation, error, variance.units))
    }

    pub fn wins(&self) -> Option<Estimate> {
        self.per_round(&[(measure::ROUNDS, 1.0), (measure::LOSSES, -1.0), (measure::PUSHES, -1.0)])
    }

    pub fn pushes(&self) -> Option<Estimate> {
        self.per_round(&[(measure::PUSHES, 1.0)])
    }

    pub fn losses(&self) -> Option<Estimate> {
        self.per_round(&[(measure::LOSSES, 1.0)])
    }
}

impl Tally for RoundTally {
    fn merge(&mut self, other: &Self) {
        self.0.merge(&other.0);
    }

    fn work(&self) -> u64 {
        self.0.work()
    }

    fn headline_sums(&self) -> Vec<i64> {
        (0..=measure::NATURALS).map(|measure| self.0.sum(measure)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_follow_from_the_payoffs() {
        let mut counts = PayoffCounts::new();
        let payoffs = [Payoff::Natural, Payoff::Halves(-1), Payoff::Halves(0), Payoff::Halves(-4)];
        payoffs.into_iter().zip(0..).for_each(|(payoff, lane)| counts.of(payoff)[lane] += 1);
        let tally = counts.tally();
        assert_eq!(tally.work(), 4);
        assert_eq!(tally.ev(1.5).unwrap().value, -0.25);
        assert_eq!(RoundTally::ev_of_sums(&tally.headline_sums(), 1.5), -0.25);
        assert_eq!(tally.standard_deviation(1.5).unwrap().value, 1.25);
        let shares =
            [tally.wins(), tally.pushes(), tally.losses()].map(|share| share.unwrap().value);
        assert_eq!(shares, [0.25, 0.25, 0.5]);
    }
}
