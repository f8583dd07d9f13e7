//! What a ramp wins and risks is derived from the tallies by count.

use super::betting::Betting;
use super::ramp::Ramp;
use super::tally::{CountResult, CountTally, results_by_count};
use crate::blackjack::kernel::SumWeights;
use crate::stats::{Batches, Estimate};

/// These are sums over rounds, in betting units. Rounds that are sat out count as rounds.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub rounds: f64,
    pub played: f64,
    pub staked: f64,
    winnings: f64,
    squares: f64,
    pub flat_winnings: f64,
}

impl Totals {
    /// Totals one set of sums, with a ramp that is fitted to them with the weights `fitting`.
    pub fn of_sums(
        betting: &Betting,
        sums: &[i64],
        fitting: SumWeights,
        weights: SumWeights,
    ) -> Self {
        let bets = betting.bets(&results_by_count(sums, fitting));
        Self::default().add(&bets, &results_by_count(sums, weights))
    }

    fn add(mut self, bets: &[f64], results: &[CountResult]) -> Self {
        for (&bet, each) in bets.iter().zip(results) {
            self.rounds += each.rounds;
            self.played += if bet > 0.0 { each.rounds } else { 0.0 };
            self.staked += bet * each.rounds;
            self.winnings += bet * each.winnings;
            self.squares += bet * bet * each.squares;
            self.flat_winnings += each.winnings;
        }
        self
    }

    pub fn mean(&self) -> f64 {
        self.winnings / self.rounds
    }

    pub fn variance(&self) -> f64 {
        self.squares / self.rounds - self.mean() * self.mean()
    }

    /// Squaring hides the sign of the mean, so only [`Returns::score`] tells a win from a loss.
    pub fn unsigned_score(&self) -> f64 {
        1e6 * self.mean() * self.mean() / self.variance()
    }

    pub fn kelly_bankroll(&self) -> f64 {
        self.variance() / self.mean()
    }

    pub fn risk_of_ruin(&self, bankroll: f64) -> f64 {
        match self.mean() {
            mean if mean > 0.0 => libm::exp(-2.0 * mean * bankroll / self.variance()),
            // One who never bets is never ruined.
            _ => f64::from(self.staked > 0.0),
        }
    }
}

/// A fold holds the sums of one batch that has any, and those of all the other batches.
pub(super) struct Folds(Vec<[Vec<i64>; 2]>);

impl Folds {
    pub fn new(tally: &CountTally, batches: &Batches) -> Self {
        let (sums, layout) = (tally.of_main_bet(), tally.layout());
        let with_rest = |batch: Vec<i64>| {
            let rest = sums.iter().zip(&batch).map(|(all, own)| all - own).collect();
            [batch, rest]
        };
        let played = batches.each().filter(|batch| batch.iter().any(|&sum| sum != 0));
        Self(played.map(|batch| with_rest(layout.of_main_bet(&batch))).collect())
    }

    /// Yields the sums of halves of the batches, by the rows of a Hadamard matrix and their opposites.
    /// Any two batches are then together in about half of them.
    fn halves(&self) -> impl Iterator<Item = Vec<i64>> {
        let sides = (1..self.0.len()).flat_map(|row| [(row, 0), (row, 1)]);
        sides.map(|(row, side)| {
            let mut sums = vec![0; self.0[0][0].len()];
            for (_, [batch, _]) in
                (0..).zip(&self.0).filter(|(at, _)| (row & at).count_ones() % 2 == side)
            {
                sums.iter_mut().zip(batch).for_each(|(sum, more)| *sum += more);
            }
            sums
        })
    }

    /// Returns the results with each batch left out in turn.
    pub fn left_out(&self, weights: SumWeights) -> Vec<Vec<CountResult>> {
        self.0.iter().map(|[_, rest]| results_by_count(rest, weights)).collect()
    }
}

pub(super) struct Returns {
    /// Each batch is bet by a ramp that was fitted to the others, so no ramp is scored on the noise
    /// that it was fitted to.
    totals: Totals,
    replicates: Replicates,
}

/// Errors come from totals over parts of the rounds, each with a ramp that is fitted anew.
enum Replicates {
    /// Each leaves out one batch, for a jackknife.
    LeftOut(Vec<Totals>),
    /// Each has half of the batches. Whole bets change in jumps, which a jackknife would either miss
    /// or magnify, and halves vary just as much as the whole does from seed to seed.
    Halves(Vec<Totals>),
}

impl Returns {
    /// Ramps are fitted with the weights `fitting`, and paid with `weights`.
    pub fn new(betting: &Betting, folds: &Folds, fitting: SumWeights, weights: SumWeights) -> Self {
        let bets_on = |sums: &[i64]| betting.bets(&results_by_count(sums, fitting));
        let totals_of = |sums: &[i64], bets: &[f64]| {
            Totals::default().add(bets, &results_by_count(sums, weights))
        };
        let (mut totals, mut left_out) = (Totals::default(), Vec::new());
        for [batch, rest] in &folds.0 {
            let bets = bets_on(rest);
            totals = totals.add(&bets, &results_by_count(batch, weights));
            left_out.push(totals_of(rest, &bets));
        }
        let replicates = match betting.ramp {
            Ramp::Optimal { whole_units: true, .. } => Replicates::Halves(
                folds.halves().map(|half| totals_of(&half, &bets_on(&half))).collect(),
            ),
            _ => Replicates::LeftOut(left_out),
        };
        Self { totals, replicates }
    }

    pub fn estimate(&self, figure: impl Fn(&Totals) -> f64) -> Option<Estimate> {
        let value = figure(&self.totals);
        match &self.replicates {
            Replicates::LeftOut(all) => Estimate::jackknifed(value, all.iter().map(figure)),
            Replicates::Halves(all) => Estimate::of_halves(value, all.iter().map(figure)),
        }
    }

    /// Estimates a figure that exists only for a winning game.
    pub fn if_winning(&self, figure: impl Fn(&Totals) -> f64) -> Option<Estimate> {
        self.estimate(figure).filter(|_| self.totals.mean() > 0.0)
    }

    pub fn score(&self) -> Option<Estimate> {
        let score = self.if_winning(Totals::unsigned_score)?;
        if matches!(self.replicates, Replicates::Halves(_)) {
            return Some(score);
        }
        // The square of a mean that is near zero varies more than its slope there says.
        let mean_error = self.estimate(Totals::mean)?.standard_error;
        let curve = 1e6 * mean_error * mean_error / self.totals.variance();
        let variance = score.standard_error * score.standard_error + 2.0 * curve * curve;
        Some(Estimate::new(score.value, variance.sqrt(), score.units))
    }
}
