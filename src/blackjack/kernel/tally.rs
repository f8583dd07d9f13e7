//! This module adds up the simulated rounds of a player who bets the same on each.

use serde::{Deserialize, Serialize};

use super::anchor::{AnchoredSums, Probes, WEIGHT_PER_ROUND};
use super::automaton::Ending;
use super::details::{DetailCounts, FIRST_DETAIL};
use super::{LuckScale, Round, Simulator};
use crate::blackjack::rules::{Payoff, PayoffCode, Prices, ShoeComposition};
use crate::engine::{Kernel, LANES, Row, Tally};
use crate::stats::{Estimate, UnitSums};

/// This counts a block's rounds by payoff, and sums their luck, lane by lane.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct PayoffCounts {
    rounds: [Row<u16>; PayoffCode::CLASSIC],
    /// These sum the measures of the rounds whose payoff is too large for `rounds`, once there is one.
    large: Option<Box<[[i64; MEASURES]; LANES]>>,
    luck: [i64; LANES],
    anchored: [AnchoredSums; LANES],
    pub(super) details: DetailCounts,
}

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
const LUCK: usize = 3;
const SQUARED_PARTS: usize = 4;
const LOSSES: usize = 5;
const PUSHES: usize = 6;
const MEASURES: usize = 7;
// An anchored simulation has these too, and its luck is that of the probes.
const EXACT: usize = 7;
const PROBE_PARTS: usize = 8;
const PROBE_NATURALS: usize = 9;
const ANCHORED_MEASURES: usize = MEASURES + AnchoredSums::MEASURES;
const _: () = assert!(ANCHORED_MEASURES <= FIRST_DETAIL);

/// Returns what one round adds to each measure but luck.
fn measures(payoff: Payoff) -> [i64; MEASURES] {
    let parts = i64::from(payoff.parts());
    if payoff.is_natural() {
        return [1, 0, 1, 0, 0, 0, 0];
    }
    [1, parts, 0, 0, parts * parts, (parts < 0).into(), (parts == 0).into()]
}

impl PayoffCounts {
    pub fn new(simulator: &Simulator) -> Self {
        Self {
            details: DetailCounts::new(simulator),
            rounds: [Row::splat(0); PayoffCode::CLASSIC],
            large: None,
            luck: [0; LANES],
            anchored: [AnchoredSums::default(); LANES],
        }
    }

    #[inline(always)]
    pub fn of(&mut self, payoff: PayoffCode) -> &mut [u16; LANES] {
        &mut self.rounds[usize::from(payoff.0)].0
    }

    /// Counts a round if it `is_over`, with no branch on that.
    #[inline(always)]
    pub(super) fn add_ending(
        &mut self,
        lane: usize,
        Ending { payoff, facts }: Ending,
        is_over: bool,
    ) {
        self.details.add(facts, is_over.into());
        match self.rounds.get_mut(usize::from(payoff.0)) {
            Some(rounds) => rounds.0[lane] = rounds.0[lane].wrapping_add(is_over.into()),
            None if is_over => self.add_large(lane, payoff),
            None => {}
        }
    }

    #[cold]
    fn add_large(&mut self, lane: usize, payoff: PayoffCode) {
        self.details.add_payoff(payoff, 1);
        let sums = &mut self.large.get_or_insert_with(|| Box::new([[0; MEASURES]; LANES]))[lane];
        sums.iter_mut().zip(measures(payoff.payoff())).for_each(|(sum, each)| *sum += each);
    }

    /// The round must not be insured.
    #[inline(always)]
    pub fn add(&mut self, lane: usize, round: Round) {
        self.add_ending(lane, Ending { payoff: round.payoff, facts: round.facts }, true);
        self.luck[lane] += i64::from(round.luck);
    }

    /// Adds a probe, which took more cards than `outlasted` of its shoe's rounds began with.
    #[inline(always)]
    pub(super) fn add_probe(&mut self, lane: usize, weight: i64, outlasted: usize, probe: Round) {
        self.anchored[lane].add(weight - WEIGHT_PER_ROUND * outlasted as i64, probe.payoff);
        self.luck[lane] += weight * i64::from(probe.luck);
    }

    /// Adds a real round that ran out of cards, for which no probe stands.
    pub(super) fn add_run_out(&mut self, lane: usize, probes: Probes, round: Round) {
        self.anchored[lane].add(probes.weight_of_round(), round.payoff);
    }

    pub(super) fn add_exact(&mut self, weight: i64) {
        self.anchored.iter_mut().for_each(|sums| sums.exact += weight);
    }

    /// Each lane is one independent unit: it holds whole shoes.
    pub fn tally(mut self) -> RoundTally {
        // A lane has at most 2^14 rounds, each of whose measures is below 2^11.
        let mut by_measure = [[0_i32; LANES]; MEASURES];
        let seen = PayoffCode::all().zip(&self.rounds).filter(|(_, row)| row.0 != [0; LANES]);
        for (code, counts) in seen {
            self.details.add_payoff(
                code,
                counts.0.iter().map(|&it| u32::from(it)).fold(0, u32::wrapping_add),
            );
            let each = by_measure.iter_mut().zip(measures(code.payoff()));
            for (sums, each) in each.filter(|&(_, each)| each != 0) {
                for (sum, &count) in sums.iter_mut().zip(&counts.0) {
                    *sum = sum
                        .wrapping_add(i32::from(each as i16).wrapping_mul((count as i16).into()));
                }
            }
        }
        let mut units: [_; LANES] =
            std::array::from_fn(|lane| by_measure.each_ref().map(|sums| i64::from(sums[lane])));
        units.iter_mut().zip(self.luck).for_each(|(unit, luck)| unit[LUCK] = luck);
        for (unit, large) in units.iter_mut().zip(self.large.iter().flat_map(|it| it.iter())) {
            unit.iter_mut().zip(large).for_each(|(sum, more)| *sum += more);
        }
        let mut sums = UnitSums::default();
        if self.anchored[0].exact == 0 {
            sums.add_units(&units);
        } else {
            sums.add_units::<ANCHORED_MEASURES>(&std::array::from_fn::<_, LANES, _>(|lane| {
                let AnchoredSums { exact, parts, naturals } = self.anchored[lane];
                let mut measures = units[lane].into_iter().chain([exact, parts, naturals]);
                std::array::from_fn(|_| measures.next().unwrap_or(0))
            }));
        }
        RoundTally(sums.with_plain_sums(FIRST_DETAIL, self.details.into_sums()))
    }
}

/// The sums of the measures are followed by the [details](super::details).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RoundTally(UnitSums);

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::blackjack::kernel::tests::alone;
    use crate::blackjack::rules::Shuffle;
    use crate::blackjack::testing::{USUAL_PRICES, benchmark_game};

    #[test]
    fn figures_follow_from_the_payoffs() {
        let dealing = alone(ShoeComposition::decks(6), Shuffle::AfterRounds(1), 0);
        let mut counts = PayoffCounts::new(&Simulator::new(benchmark_game(), dealing, None));
        let payoffs = [Payoff::Natural, Payoff::Parts(-1), Payoff::Parts(0), Payoff::Parts(-4)];
        for (lane, payoff) in payoffs.into_iter().enumerate() {
            counts.of(PayoffCode::new(payoff))[lane] += 1;
        }
        let tally = counts.tally();
        assert_eq!(tally.work(), 4);
        let weights = SumWeights { prices: USUAL_PRICES, luck: 0.0 };
        assert_eq!(tally.ev(weights).unwrap().value, -0.25);
        assert_eq!(RoundTally::ev_of_sums(&tally.headline_sums(), weights), -0.25);
        assert_eq!(tally.standard_deviation(USUAL_PRICES).unwrap().value, 1.25);
        assert_eq!(tally.outcome_shares().map(|share| share.unwrap().value), [0.25, 0.25, 0.5]);
        assert_eq!(
            RoundTally::standard_deviation_of_sums(&tally.headline_sums(), USUAL_PRICES),
            Some(1.25)
        );
        assert_eq!(
            RoundTally::outcome_shares_of_sums(&tally.headline_sums()),
            Some([0.25, 0.25, 0.5])
        );
    }
}
