//! A tally sums the simulated rounds of a player who bets the same on each, and gives his figures.

use serde::{Deserialize, Serialize};

use super::anchor::{AnchoredSums, Probes};
use super::details::{DetailCounts, FIRST_DETAIL};
use super::{LuckScale, Simulator};
use crate::blackjack::rules::{Payoff, Prices, ShoeComposition, Winnings};
use crate::engine::{Kernel, LANES, Tally};
use crate::stats::{Estimate, UnitSums};

/// These weights turn the sums of a simulation into initial bets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SumWeights {
    pub prices: Prices,
    /// A weight of zero leaves luck in the results.
    pub luck: f64,
}

impl SumWeights {
    pub fn new(prices: Prices, composition: &ShoeComposition) -> Self {
        let scale = LuckScale::new(composition, prices.natural);
        Self { prices, luck: scale.map_or(0.0, |scale| scale.bets_per_unit()) }
    }

    pub fn plain(self) -> Self {
        Self { luck: 0.0, ..self }
    }

    pub fn winnings(self, parts: i64, naturals: i64, luck: i64) -> f64 {
        self.prices.part * parts as f64 + self.prices.natural * naturals as f64
            - self.luck * luck as f64
    }
}

/// These weights turn the sums of an anchored simulation into initial bets.
#[derive(Clone, Copy)]
pub(crate) struct AnchoredWeights {
    pub probes: Probes,
    pub exact_ev: f64,
    pub of_probes: SumWeights,
}

impl AnchoredWeights {
    fn terms(self) -> [(usize, f64); 4] {
        let SumWeights { prices, luck } = self.of_probes;
        [
            (EXACT, self.exact_ev),
            (PROBE_PARTS, prices.part),
            (PROBE_NATURALS, prices.natural),
            (LUCK, -luck),
        ]
        .map(|(measure, weight)| (measure, weight / self.probes.weight_of_round() as f64))
    }
}

// Each lane reports its measures in this order.
const ROUNDS: usize = 0;
/// This counts the parts of a bet that were won, naturals aside.
const PARTS: usize = 1;
const NATURALS: usize = 2;
pub(super) const LUCK: usize = 3;
const SQUARED_PARTS: usize = 4;
const LOSSES: usize = 5;
const PUSHES: usize = 6;
pub(super) const MEASURES: usize = 7;
// An anchored simulation has these too, and its luck is that of the probes.
const EXACT: usize = 7;
const PROBE_PARTS: usize = 8;
const PROBE_NATURALS: usize = 9;
pub(super) const ANCHORED_MEASURES: usize = MEASURES + AnchoredSums::MEASURES;
const _: () = assert!(ANCHORED_MEASURES <= FIRST_DETAIL);

/// Returns what one round adds to each measure but luck.
pub(super) fn measures(payoff: Payoff) -> [i64; MEASURES] {
    let parts = i64::from(payoff.parts());
    if payoff.is_natural() {
        return [1, 0, 1, 0, 0, 0, 0];
    }
    [1, parts, 0, 0, parts * parts, (parts < 0).into(), (parts == 0).into()]
}

/// Does the same for several spots. Whether they win then depends on what a natural pays, so that
/// and their SD are left to the [details](super::details).
#[inline(always)]
pub(super) fn measures_of_spots(Winnings { parts, naturals }: Winnings) -> [i64; MEASURES] {
    [1, parts.into(), naturals.into(), 0, 0, 0, 0]
}

/// The sums of the measures are followed by the [details](super::details).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RoundTally(pub(super) UnitSums);

impl RoundTally {
    pub fn kernel(simulator: &Simulator) -> Kernel<Self> {
        let program = simulator.program_by_lane(measures, LUCK);
        let all = if simulator.anchor.is_some() { ANCHORED_MEASURES } else { MEASURES };
        let shoes_per_lane = simulator.dealing.shoes_per_block() as usize / LANES;
        let tally = move |totals: &[i128]| {
            let (of_units, direct) = totals.split_at(totals.len() - DetailCounts::GPU_TOTALS);
            let details = DetailCounts::of_gpu(of_units[0] as i64 * shoes_per_lane as i64, direct);
            let sums = UnitSums::of_totals(all, of_units);
            Self(sums.with_plain_sums(FIRST_DETAIL, details.into_sums()))
        };
        Kernel { program, tally: Box::new(tally) }
    }

    pub fn sums(&self) -> &[i64] {
        self.0.sums()
    }

    /// Estimates a weighted sum of measures, per round.
    fn per_round(&self, terms: &[(usize, f64)]) -> Option<Estimate> {
        let mut weights = [0.0; ANCHORED_MEASURES];
        terms.iter().for_each(|&(measure, weight)| weights[measure] += weight);
        self.0.per_work(&weights)
    }

    pub fn ev(&self, SumWeights { prices, luck }: SumWeights) -> Option<Estimate> {
        self.per_round(&[(PARTS, prices.part), (NATURALS, prices.natural), (LUCK, -luck)])
    }

    /// Returns the first few sums, which give the EV unless it is anchored.
    pub fn of_ev(sums: &[i64]) -> &[i64] {
        &sums[..=LUCK]
    }

    pub fn ev_of_sums(sums: &[i64], weights: SumWeights) -> f64 {
        weights.winnings(sums[PARTS], sums[NATURALS], sums[LUCK]) / sums[ROUNDS] as f64
    }

    pub fn anchored_ev(&self, weights: AnchoredWeights) -> Option<Estimate> {
        self.per_round(&weights.terms())
    }

    pub fn anchored_ev_of_sums(sums: &[i64], weights: AnchoredWeights) -> f64 {
        let term = |(measure, weight): (usize, f64)| {
            weight * sums.get(measure).map_or(0.0, |&sum| sum as f64)
        };
        weights.terms().map(term).iter().sum::<f64>() / sums[ROUNDS] as f64
    }

    /// Estimates the standard deviation of one round's payoff, with its error by the delta method.
    pub fn standard_deviation(&self, prices: Prices) -> Option<Estimate> {
        let mean = self.ev(SumWeights { prices, luck: 0.0 })?.value;
        let variance = self.per_round(&[
            (SQUARED_PARTS, prices.part * prices.part),
            (PARTS, -2.0 * prices.part * mean),
            (NATURALS, prices.natural * (prices.natural - 2.0 * mean)),
            (ROUNDS, mean * mean),
        ])?;
        let deviation = variance.value.max(0.0).sqrt();
        let error = if deviation > 0.0 { variance.standard_error / (2.0 * deviation) } else { 0.0 };
        Some(Estimate::new(deviation, error, variance.units))
    }

    pub fn standard_deviation_of_sums(sums: &[i64], prices: Prices) -> Option<f64> {
        let [squared_parts, ..] = shape_per_round(sums)?;
        let mean = Self::ev_of_sums(sums, SumWeights { prices, luck: 0.0 });
        let naturals = sums[NATURALS] as f64 / sums[ROUNDS] as f64;
        let Prices { part, natural } = prices;
        Some((part * part * squared_parts + natural * natural * naturals - mean * mean).sqrt())
    }

    pub fn outcome_shares_of_sums(sums: &[i64]) -> Option<[f64; 3]> {
        let [_, losses, pushes] = shape_per_round(sums)?;
        Some([1.0 - losses - pushes, pushes, losses])
    }

    /// Estimates the shares of rounds that are won, pushed and lost.
    pub fn outcome_shares(&self) -> [Option<Estimate>; 3] {
        let wins = self.per_round(&[(ROUNDS, 1.0), (LOSSES, -1.0), (PUSHES, -1.0)]);
        [wins, self.per_round(&[(PUSHES, 1.0)]), self.per_round(&[(LOSSES, 1.0)])]
    }
}

/// Returns `None` if the sums stop short of these measures.
fn shape_per_round(sums: &[i64]) -> Option<[f64; 3]> {
    let shape: [i64; 3] = *sums.get(SQUARED_PARTS..)?.first_chunk()?;
    Some(shape.map(|sum| sum as f64 / sums[ROUNDS] as f64))
}

impl Tally for RoundTally {
    fn merge(&mut self, other: &Self) {
        self.0.merge(&other.0);
    }

    fn work(&self) -> u64 {
        self.0.work()
    }

    fn headline_sums(&self) -> Vec<i64> {
        self.sums().to_vec()
    }
}
