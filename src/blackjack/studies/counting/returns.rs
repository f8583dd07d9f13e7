//! What a ramp wins and risks is derived from the tallies by count.

use super::betting::Betting;
use super::tally::{CountResult, CountTally};
use crate::blackjack::strategy::Count;
use crate::stats::{Batches, Estimate};

/// These are sums over rounds, in betting units. Rounds that are sat out, watched or spent on the
/// move count as rounds.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub rounds: f64,
    pub played: f64,
    pub staked: f64,
    winnings: f64,
    squares: f64,
    pub flat_winnings: f64,
    pub plain_winnings: f64,
}

impl Totals {
    /// Totals one set of sums, with a ramp that is fitted to them.
    pub fn of_sums(betting: &Betting, sums: &[i64]) -> Self {
        let results = betting.results(sums);
        Self::of(&betting.bets(&results, 0.0), &results)
    }

    fn of(bets: &[f64], results: &[CountResult]) -> Self {
        Self::default().add(bets, results)
    }

    fn add(mut self, bets: &[f64], results: &[CountResult]) -> Self {
        for (&bet, each) in bets.iter().zip(results) {
            self.rounds += each.rounds + each.on_the_move;
            self.played += if bet > 0.0 { each.played } else { 0.0 };
            self.staked += bet * f64::from(each.spots) * each.played;
            self.winnings += bet * each.winnings;
            self.squares += bet * bet * each.squares;
            self.flat_winnings += each.winnings;
            self.plain_winnings += bet * each.plain_winnings;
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

/// This holds the bet on each spot at every count, from the lowest up.
#[derive(Clone)]
pub(super) struct BetsByCount(pub Vec<f64>);

impl BetsByCount {
    /// Counts that the sums never saw get their bets too.
    pub fn fitted(betting: &Betting, mut sums: Vec<i64>, margin: f64) -> Self {
        sums.resize(CountTally::FULL_LENGTH, 0);
        Self(betting.bets(&betting.results(&sums), margin))
    }

    pub fn at(&self, count: Count) -> f64 {
        self.0[usize::from(count.abs_diff(Count::MIN))]
    }
}

/// A fold holds the results of one batch that has any, and those of all the other batches.
struct Fold {
    sums: Vec<i64>,
    own: Vec<CountResult>,
    rest: Vec<CountResult>,
}

/// A sample is a variant's results by count, with the parts that give their errors.
pub(super) struct Sample<'a> {
    betting: &'a Betting,
    sums: Vec<i64>,
    pub all: Vec<CountResult>,
    folds: Vec<Fold>,
    /// A ramp for a risk leaves room for one standard error of its Kelly bankroll. This is that
    /// error as a share.
    margin: f64,
}

impl<'a> Sample<'a> {
    pub fn new(betting: &'a Betting, tally: &CountTally, batches: &Batches) -> Self {
        let sums = tally.of_main_bet();
        let fold = |batch: Vec<i64>| {
            let batch = tally.layout.of_main_bet(&batch);
            let rest: Vec<i64> = sums.iter().zip(&batch).map(|(all, own)| all - own).collect();
            Fold { own: betting.results(&batch), rest: betting.results(&rest), sums: batch }
        };
        let played = batches.each().filter(|batch| batch.iter().any(|&sum| sum != 0));
        let (folds, all) = (played.map(fold).collect(), betting.results(&sums));
        let mut sample = Self { betting, sums, all, folds, margin: 0.0 };
        if betting.is_for_risk() {
            let bets = sample.bets();
            let bankroll = sample.estimate(|results| Totals::of(&bets, results).kelly_bankroll());
            let share = bankroll.filter(|it| it.value > 0.0).map(|it| it.standard_error / it.value);
            sample.margin = share.unwrap_or(0.0);
        }
        sample
    }

    /// Returns the bet at the count of each of the results, by a ramp that is fitted to all.
    pub fn bets(&self) -> Vec<f64> {
        self.betting.bets(&self.all, self.margin)
    }

    pub fn totals(&self) -> Totals {
        Totals::of(&self.bets(), &self.all)
    }

    /// Returns `None` if nothing was simulated.
    pub fn bets_by_count(&self) -> Option<BetsByCount> {
        (!self.folds.is_empty())
            .then(|| BetsByCount::fitted(self.betting, self.sums.clone(), self.margin))
    }

    /// Yields the results with each batch left out in turn.
    pub fn left_out(&self) -> impl Iterator<Item = &[CountResult]> {
        self.folds.iter().map(|fold| &fold.rest[..])
    }

    pub fn estimate(&self, figure: impl Fn(&[CountResult]) -> f64) -> Option<Estimate> {
        Estimate::jackknifed(figure(&self.all), self.left_out().map(figure))
    }

    /// Yields the results of halves of the batches, by the rows of a Hadamard matrix and their
    /// opposites. Any two batches are then together in about half of them.
    fn halves(&self) -> impl Iterator<Item = Vec<CountResult>> {
        let sides = (1..self.folds.len()).flat_map(|row| [(row, 0), (row, 1)]);
        sides.map(|(row, side)| {
            let mut sums = vec![0; self.sums.len()];
            let folds =
                (0..).zip(&self.folds).filter(|(at, _)| (row & at).count_ones() % 2 == side);
            for (_, fold) in folds {
                sums.iter_mut().zip(&fold.sums).for_each(|(sum, more)| *sum += more);
            }
            self.betting.results(&sums)
        })
    }

    pub fn returns(&self) -> Returns {
        let Self { betting, margin, .. } = *self;
        let (mut totals, mut left_out) = (Totals::default(), Vec::new());
        for Fold { own, rest, .. } in &self.folds {
            let bets = betting.bets(rest, margin);
            totals = totals.add(&bets, own);
            left_out.push(Totals::of(&bets, rest));
        }
        let refitted = |half: Vec<CountResult>| Totals::of(&betting.bets(&half, margin), &half);
        let replicates = match betting.ramp_jumps() {
            true => Replicates::Halves(self.halves().map(refitted).collect()),
            false => Replicates::LeftOut(left_out),
        };
        let fixed = betting.is_for_risk().then(|| {
            let bets = self.bets();
            self.left_out().map(|rest| Totals::of(&bets, rest)).collect()
        });
        Returns { totals, replicates, fixed: fixed.unwrap_or_default() }
    }
}

pub(super) struct Returns {
    /// Each batch is bet by a ramp that was fitted to the others, so no ramp is scored on the noise
    /// that it was fitted to.
    totals: Totals,
    replicates: Replicates,
    /// A ramp for a risk has that risk however it is refitted. So these leave out each batch in turn
    /// but keep the bets, to show how well the figures of those very bets are known.
    fixed: Vec<Totals>,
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
    /// Where there are two errors, the estimate has the larger.
    pub fn estimate(&self, figure: impl Fn(&Totals) -> f64) -> Option<Estimate> {
        let value = figure(&self.totals);
        let refitted = match &self.replicates {
            Replicates::LeftOut(all) => Estimate::jackknifed(value, all.iter().map(&figure)),
            Replicates::Halves(all) => Estimate::of_halves(value, all.iter().map(&figure)),
        }?;
        let fixed = Estimate::jackknifed(value, self.fixed.iter().map(figure));
        Some(fixed.filter(|it| it.standard_error > refitted.standard_error).unwrap_or(refitted))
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
