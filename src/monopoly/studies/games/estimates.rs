//! This module estimates figures from a tally of games, with errors that hold when few finish.

use std::f64::consts::FRAC_1_SQRT_2;

use super::Games;
use super::course_sums::{Quantity, Shape};
use super::tally::{FIRST_OF_FINISHED, GamesTally, Ratio};
use crate::engine::{NamedEstimate, Tally};
use crate::stats::{self, Estimate};
use crate::study::FigureInfo;
use crate::table::Unit;

/// Fewer games say too little of how their lengths vary.
const MIN_GAMES: u64 = 10;

pub(super) const SHARE: Unit = Unit::percent(1);
const WHOLE: Unit = Unit::number(0);

pub(super) const TURNS: FigureInfo =
    FigureInfo::estimate("turns_per_game", "number of turns a game", WHOLE).beside(UNFINISHED.name);
pub(super) const P10: FigureInfo =
    FigureInfo::estimate("rounds_p10", "10th percentile of the rounds", WHOLE)
        .beside(UNFINISHED.name);
pub(super) const MEDIAN: FigureInfo =
    FigureInfo::estimate("rounds_median", "median length in rounds", WHOLE).beside(UNFINISHED.name);
pub(super) const P90: FigureInfo =
    FigureInfo::estimate("rounds_p90", "90th percentile of the rounds", WHOLE)
        .beside(UNFINISHED.name);
pub(super) const MEAN: FigureInfo =
    FigureInfo::estimate("rounds_mean", "mean length in rounds", Unit::number(1))
        .beside(UNFINISHED.name);
pub(super) const FIRST_PLAYER: FigureInfo =
    FigureInfo::estimate("first_player_win_rate", "win rate of the first player", SHARE);
pub(super) const FIRST_SEAT: FigureInfo =
    FigureInfo::estimate("first_seat_win_rate", "win rate of the first seat", SHARE);

pub(super) const UNFINISHED: FigureInfo =
    FigureInfo::estimate("unfinished", "share of games unfinished", SHARE);
pub(super) const FIRST_OUT: FigureInfo =
    FigureInfo::estimate("first_out_round", "round of the first bankruptcy", Unit::number(1));
pub(super) const LEAD_CHANGES: FigureInfo =
    FigureInfo::estimate("lead_changes", "number of lead changes", Unit::number(1));
pub(super) const LEADS_FROM: FigureInfo = FigureInfo::estimate(
    "winner_leads_from_round",
    "round from which the winner leads",
    Unit::number(1),
);
pub(super) const LEADS_FROM_SHARE: FigureInfo = FigureInfo::estimate(
    "winner_leads_from_share",
    "share of a game before the winner leads",
    SHARE,
);

const OF_COURSES: [(FigureInfo, Quantity); 4] = [
    (FIRST_OUT, Quantity::ExitRound(0)),
    (LEAD_CHANGES, Quantity::LeadChanges),
    (LEADS_FROM, Quantity::LeadsFromRound),
    (LEADS_FROM_SHARE, Quantity::LeadsFromShare),
];

impl Games {
    pub(super) fn shape(&self) -> Shape {
        Shape { players: self.players().len(), groups: self.common.board().groups.len() }
    }

    /// Works out an estimate from headline sums, which give no quantile.
    pub(super) fn estimate_of_sums(&self, name: &str, sums: &[i64]) -> Option<f64> {
        let ratios = [
            (TURNS, Ratio::TurnsPerGame),
            (MEAN, Ratio::MeanRounds),
            (FIRST_PLAYER, Ratio::PlayerWins(0)),
            (FIRST_SEAT, Ratio::SeatWins(0)),
        ];
        if let Some((_, ratio)) = ratios.into_iter().find(|(figure, _)| figure.name == name) {
            return Some(ratio.of_sums(sums));
        }
        match OF_COURSES.into_iter().find(|(figure, _)| figure.name == name) {
            Some((_, quantity)) => self.shape().mean_of_sums(quantity, sums, FIRST_OF_FINISHED),
            None => (name == UNFINISHED.name).then(|| 1.0 - Ratio::Finished.of_sums(sums)),
        }
    }
}

impl GamesTally {
    /// Gives the summary's estimates besides the share of games that finish.
    pub(super) fn other_estimates(&self, settings: &Games) -> Vec<NamedEstimate> {
        let mut estimates = vec![
            (TURNS.name, self.turns_per_game(settings.common.max_rounds)),
            (P10.name, self.length_quantile(10)),
            (MEDIAN.name, self.length_quantile(50)),
            (P90.name, self.length_quantile(90)),
            (FIRST_PLAYER.name, self.share(Ratio::PlayerWins(0))),
            (FIRST_SEAT.name, self.share(Ratio::SeatWins(0))),
            (MEAN.name, self.mean_rounds()),
            (UNFINISHED.name, self.unfinished()),
        ];
        let courses = self.courses(settings.shape());
        estimates.extend(
            OF_COURSES.map(|(it, quantity)| (it.name, courses.and_then(|all| all.mean(quantity)))),
        );
        estimates
    }

    pub(super) fn unfinished(&self) -> Option<Estimate> {
        Estimate::of_share(self.work() - self.finished(), self.work())
    }

    pub(super) fn finished(&self) -> u64 {
        self.total(Ratio::Finished)
    }

    /// Estimates a win rate, or the share of games that finish.
    pub(super) fn share(&self, ratio: Ratio) -> Option<Estimate> {
        Estimate::of_share(self.total(ratio), self.sums_with(ratio).0.work())
    }

    pub(super) fn length_quantile(&self, percent: u64) -> Option<Estimate> {
        stats::quantile(&self.lengths, percent).filter(|_| self.finished() >= MIN_GAMES)
    }

    /// Lengths have a long tail, and a run that misses it has both a low mean and a low spread. So
    /// the error allows for more games like the most extreme one. The spread already has that game,
    /// so half of the usual allowance is enough.
    pub(super) fn mean_rounds(&self) -> Option<Estimate> {
        let mean = self.mean(Ratio::MeanRounds).filter(|_| self.finished() >= MIN_GAMES)?;
        Some(mean.padded(self.largest_step(mean.value) * FRAC_1_SQRT_2))
    }

    /// Returns how far the most extreme finished game moves their `mean` length.
    pub(super) fn largest_step(&self, mean: f64) -> f64 {
        let distances = self.lengths.keys().map(|&rounds| (f64::from(rounds) - mean).abs());
        distances.fold(0.0, f64::max) / self.finished() as f64
    }

    /// The error allows for more games like the longest, unless many are as long as they can be.
    fn turns_per_game(&self, max_rounds: u32) -> Option<Estimate> {
        let turns = self.mean(Ratio::TurnsPerGame)?;
        let unfinished = self.work() - self.finished();
        let longest = match unfinished {
            0 => *self.lengths.last_key_value()?.0,
            1..MIN_GAMES => max_rounds,
            _ => return Some(turns),
        };
        // The tally lacks the longest game's turns, which are taken to go with its rounds.
        let rounds = self.total(Ratio::MeanRounds) + unfinished * u64::from(max_rounds);
        let excess = f64::from(longest) / rounds as f64 - 1.0 / self.work() as f64;
        Some(turns.padded(turns.value * excess))
    }

    /// Estimates the first player's win rate with a head start, and its gain by the delta method.
    pub(super) fn head_start(&self, number: usize) -> Option<[Estimate; 2]> {
        let sums = self.head_starts.get(number)?;
        let fewest = Some(sums.sum(1).min(sums.sum(3))).filter(|&finished| finished > 1)?;
        let rate = |finished: usize| sums.sum(finished + 1) as f64 / sums.sum(finished) as f64;
        let scale = |finished: usize| sums.sum(0) as f64 / sums.sum(finished) as f64;
        let linear =
            sums.per_work(&[0.0, -rate(1) * scale(1), scale(1), rate(3) * scale(3), -scale(3)])?;
        let gain = Estimate::new(rate(1) - rate(3), linear.standard_error, linear.units);
        let with = Estimate::of_share(sums.sum(2) as u64, sums.sum(1) as u64)?;
        Some([with, gain.padded(1.0 / fewest as f64)])
    }

    fn mean(&self, ratio: Ratio) -> Option<Estimate> {
        let (sums, measure) = self.sums_with(ratio);
        sums.per_work(measure)
    }
}
