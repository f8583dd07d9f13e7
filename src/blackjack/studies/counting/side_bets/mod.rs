//! A counter makes a side bet of one unit at the counts where it wins. This module finds those counts,
//! and what that adds to his win rate.

mod views;

use super::CountingAnalysis;
use super::returns::{BetsByCount, Sample};
use super::settings::Counting;
use super::tally::{CountLayout, CountTally};
use crate::blackjack::strategy::Count;
use crate::blackjack::studies::side_bets::PricedBet;
use crate::engine::{Evaluation, NamedEstimate};
use crate::stats::{Batches, Estimate};

/// A bet is said to win only by this many standard errors, since the rarest counts often seem to.
const MIN_ERRORS: f64 = 3.0;

/// A bet is made at this count and above, or at this count and below.
#[derive(Clone, Copy)]
enum Threshold {
    From(Count),
    UpTo(Count),
}

impl Threshold {
    fn includes(self, count: Count) -> bool {
        match self {
            Self::From(lowest) => count >= lowest,
            Self::UpTo(highest) => count <= highest,
        }
    }
}

/// These are sums over some rounds.
#[derive(Clone, Copy, Default)]
struct Takings {
    bets: f64,
    gain: f64,
    squares: f64,
}

impl Takings {
    fn plus(self, more: Self) -> Self {
        Self {
            bets: self.bets + more.bets,
            gain: self.gain + more.gain,
            squares: self.squares + more.squares,
        }
    }
}

/// This is what a bet would take at each count that the counter plays, from the lowest up.
struct ByCount {
    takings: Vec<(Count, Takings)>,
    /// Rounds that he sits out are among these.
    rounds: f64,
}

impl ByCount {
    fn within(&self, threshold: Option<Threshold>) -> Takings {
        let made = self
            .takings
            .iter()
            .filter(|(count, _)| threshold.is_some_and(|it| it.includes(*count)));
        made.fold(Takings::default(), |sum, &(_, more)| sum.plus(more))
    }

    /// Returns the threshold that gains most, if it clearly gains.
    fn best(&self) -> Option<Threshold> {
        let counts = self.takings.iter().map(|&(count, _)| count);
        let all = counts.clone().map(Threshold::From).chain(counts.map(Threshold::UpTo));
        let rated = all.map(|threshold| (threshold, self.within(Some(threshold))));
        let clear = rated.filter(|(_, it)| it.gain > MIN_ERRORS * it.squares.sqrt());
        clear
            .reduce(|best, next| if next.1.gain > best.1.gain { next } else { best })
            .map(|it| it.0)
    }
}

/// This is the result of betting by a threshold.
struct Counted {
    threshold: Option<Threshold>,
    /// The bet is made in this share of all rounds, and then has this EV.
    share: Option<Estimate>,
    ev: Option<Estimate>,
    per_hour: Option<Estimate>,
}

pub(super) struct CountedSideBets<'a> {
    counting: &'a Counting,
    bets: Vec<PricedBet<'a>>,
    layout: CountLayout,
    /// A side bet needs a main bet beside it.
    main_bets: Option<BetsByCount>,
}

impl<'a> CountedSideBets<'a> {
    pub fn new(
        counting: &'a Counting,
        analysis: &'a CountingAnalysis,
        tally: &CountTally,
        batches: &Batches,
    ) -> Self {
        let bets = counting.side_bets.priced(&analysis.side_bets);
        let sample = (!bets.is_empty()).then(|| Sample::new(&counting.betting, tally, batches));
        Self {
            counting,
            bets,
            layout: tally.layout,
            main_bets: sample.and_then(|it| it.bets_by_count()),
        }
    }

    pub fn of(variant: &'a Evaluation<Counting>) -> Self {
        Self::new(variant.settings, &variant.analysis, &variant.tally, &variant.batches)
    }

    fn by_count(&self, bet: &PricedBet, sums: &[i64]) -> ByCount {
        let mut rows = self.layout.of_side_bets(sums);
        let results = self.counting.betting.results(&self.layout.of_main_bet(sums));
        let rounds = results.iter().map(|each| each.rounds + each.on_the_move).sum();
        let is_played = |count| self.main_bets.as_ref().is_some_and(|bets| bets.at(count) > 0.0);
        rows.retain(|(count, sums)| sums[0] > 0 && is_played(*count));
        let takings = |(count, sums): (Count, Vec<i64>)| {
            let (rounds, chances) = (sums[0] as f64, bet.simulated(&sums));
            let (bets, gain) = (rounds * chances.offered(), rounds * chances.gain(bet.pays));
            (count, Takings { bets, gain, squares: bet.squares(&sums) })
        };
        ByCount { takings: rows.into_iter().map(takings).collect(), rounds }
    }

    /// Each batch is bet by the threshold that the others give, so that none is scored on the noise
    /// that it was fitted to.
    fn counted(&self, bet: &PricedBet, batches: &Batches) -> Counted {
        let all = self.by_count(bet, &batches.totals());
        let left_out: Vec<ByCount> =
            batches.left_out().iter().map(|it| self.by_count(bet, it)).collect();
        let held_out = batches
            .each()
            .zip(&left_out)
            .map(|(own, rest)| self.by_count(bet, &own).within(rest.best()));
        let (held_out, threshold) = (held_out.fold(Takings::default(), Takings::plus), all.best());
        let estimate = |of_all: Takings, figure: &dyn Fn(Takings, f64) -> f64| {
            let left_out = left_out.iter().map(|rest| figure(rest.within(threshold), rest.rounds));
            Estimate::jackknifed(figure(of_all, all.rounds), left_out)
        };
        let hourly = self.counting.betting.stakes.rounds_per_hour;
        Counted {
            threshold,
            share: estimate(all.within(threshold), &|it, rounds| it.bets / rounds),
            ev: estimate(all.within(threshold), &|it, _| it.gain / it.bets),
            per_hour: estimate(
                if threshold.is_some() { held_out } else { Takings::default() },
                &|it, rounds| hourly * it.gain / rounds,
            ),
        }
    }

    pub fn estimates(&self, batches: &Batches) -> Vec<NamedEstimate> {
        self.bets
            .iter()
            .map(|bet| (bet.names.gain.name, self.counted(bet, batches).per_hour))
            .collect()
    }

    pub fn of_sums(&self, name: &str, sums: &[i64]) -> Option<f64> {
        let all = self.by_count(self.bets.iter().find(|it| it.names.gain.name == name)?, sums);
        Some(
            self.counting.betting.stakes.rounds_per_hour * all.within(all.best()).gain / all.rounds,
        )
    }
}
