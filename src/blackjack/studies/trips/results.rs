//! This module sums trips up, in a way that does not depend on the order in which they were played.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::trip::{Terms, Trip};
use crate::stats::{AmountHistogram, Estimate};

pub(super) const RESULT_PERCENTILES: [u32; 5] = [5, 25, 50, 75, 95];
pub(super) const DRAWDOWN_PERCENTILES: [u32; 3] = [50, 90, 99];
/// The final results are put into about this many bins, at most.
const MAX_BINS: f64 = 40.0;

/// A figure is stored as its value and its standard error.
pub(super) type Stored = Option<(f64, f64)>;

/// This is how all the trips stood once so many rounds had passed. Amounts are in betting units.
#[derive(Serialize, Deserialize)]
pub(super) struct Milestone {
    pub rounds: u32,
    /// These count the trips that were ruined, ahead, at the goal, and stopped by the stop-loss.
    pub trips: [u64; 4],
    pub results: [Stored; RESULT_PERCENTILES.len()],
    pub drawdowns: [Stored; DRAWDOWN_PERCENTILES.len()],
    /// These are the means of the result, the initial bets and the rounds, and then the result
    /// over the initial bets.
    pub means: [Stored; 4],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct TripResults {
    pub(super) count: u64,
    pub(super) milestones: Vec<Milestone>,
    /// Bin `n` has the trips whose final result is nearest to `n` widths, with halves going up.
    pub(super) bin_width: f64,
    pub(super) bins: BTreeMap<i64, u64>,
}

impl TripResults {
    /// Raise this when trips are played or stored differently, so that old ones are not used.
    pub const VERSION: u32 = 2;
}

/// These are the sums of the products of 1, the result, the initial bets and the rounds.
type Products = [[f64; 4]; 4];

#[derive(Default)]
struct Standing {
    rounds: u32,
    trips: [u64; 4],
    results: AmountHistogram,
    drawdowns: AmountHistogram,
    /// Floats must be added in a fixed order, so each group of trips has its own.
    products: BTreeMap<usize, Products>,
}

pub(super) struct Outcomes {
    standings: Vec<Standing>,
    final_results: Vec<f64>,
}

impl Outcomes {
    pub fn new(milestones: &[u32]) -> Self {
        let standings = milestones.iter().map(|&rounds| Standing { rounds, ..Default::default() });
        Self { standings: standings.collect(), final_results: Vec::new() }
    }

    /// Each trip is given as it stood at each milestone.
    pub fn add(&mut self, group: usize, trips: &[Vec<Trip>], terms: &Terms) {
        for (milestone, standing) in self.standings.iter_mut().enumerate() {
            trips.iter().for_each(|trip| standing.add(group, &trip[milestone], terms));
        }
        self.final_results.extend(trips.iter().filter_map(|trip| Some(trip.last()?.result)));
    }

    pub fn results(self) -> TripResults {
        let ends = [f64::min, f64::max].map(|pick| self.final_results.iter().copied().reduce(pick));
        let span = ends[1].unwrap_or(0.0) - ends[0].unwrap_or(0.0);
        let widths = std::iter::successors(Some(1.0), |it| Some(10.0 * it));
        let mut widths = widths.flat_map(|power| [power, 2.0 * power, 5.0 * power]);
        let bin_width = widths.find(|width| span <= MAX_BINS * width).expect("widths have no end");
        let mut bins = BTreeMap::new();
        for result in &self.final_results {
            *bins.entry((result / bin_width + 0.5).floor() as i64).or_default() += 1;
        }
        let milestones = self.standings.iter().map(Standing::milestone).collect();
        TripResults { count: self.final_results.len() as u64, milestones, bin_width, bins }
    }
}

impl Standing {
    fn add(&mut self, group: usize, trip: &Trip, terms: &Terms) {
        let kinds = [Terms::is_ruined, Terms::is_ahead, Terms::is_at_goal, Terms::is_stopped_out];
        for (trips, is_of_kind) in self.trips.iter_mut().zip(kinds) {
            *trips += u64::from(is_of_kind(terms, trip));
        }
        self.results.add(trip.result);
        self.drawdowns.add(trip.drawdown);
        let measures = [1.0, trip.result, trip.staked, trip.rounds.min(self.rounds).into()];
        add_to(
            self.products.entry(group).or_default(),
            &measures.map(|one| measures.map(|it| one * it)),
        );
    }

    fn milestone(&self) -> Milestone {
        let mut sums = Products::default();
        self.products.values().for_each(|more| add_to(&mut sums, more));
        let stored = |it: Estimate| (it.value, it.standard_error);
        let ratio = |(above, below): (usize, usize)| {
            let ratio = sums[0][above] / sums[0][below];
            let residuals = sums[above][above] - 2.0 * ratio * sums[above][below]
                + ratio * ratio * sums[below][below];
            Estimate::of_ratio(ratio, residuals, sums[0][below], self.results.len()).map(stored)
        };
        Milestone {
            rounds: self.rounds,
            trips: self.trips,
            results: RESULT_PERCENTILES.map(|it| Some(stored(self.results.estimate(it)))),
            drawdowns: DRAWDOWN_PERCENTILES.map(|it| Some(stored(self.drawdowns.estimate(it)))),
            means: [(1, 0), (2, 0), (3, 0), (1, 2)].map(ratio),
        }
    }
}

fn add_to(sums: &mut Products, more: &Products) {
    sums.as_flattened_mut().iter_mut().zip(more.as_flattened()).for_each(|(sum, it)| *sum += it);
}
