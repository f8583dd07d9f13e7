//! This module counts the rounds of one block as they are played, and turns that into a tally.

use super::anchor::{Anchor, AnchoredSums, Probes, WEIGHT_PER_ROUND};
use super::automaton::Ending;
use super::details::{DetailCounts, FIRST_DETAIL, place_of};
use super::tally::{ANCHORED_MEASURES, LUCK, MEASURES, RoundTally, measures, measures_of_spots};
use super::{Round, Simulator};
use crate::blackjack::rules::PayoffCode;
use crate::engine::{LANES, Row};
use crate::stats::UnitSums;

/// This counts a block's rounds by payoff, and sums their luck, lane by lane.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct PayoffCounts {
    rounds: [Row<u16>; PayoffCode::CLASSIC],
    /// These sum the measures of the rounds that do not fit `rounds`, once there is one.
    large: Option<Box<[[i64; MEASURES]; LANES]>>,
    luck: [i64; LANES],
    anchored: [AnchoredSums; LANES],
    pub(super) details: DetailCounts,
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
        self.details.add_payoff(payoff.0.into(), 1);
        self.add_measures(lane, measures(payoff.payoff()));
    }

    #[inline(always)]
    fn add_measures(&mut self, lane: usize, measures: [i64; MEASURES]) {
        let sums = &mut self.large.get_or_insert_with(|| Box::new([[0; MEASURES]; LANES]))[lane];
        sums.iter_mut().zip(measures).for_each(|(sum, each)| *sum += each);
    }

    /// The round must not be insured.
    #[inline(always)]
    pub fn add(&mut self, lane: usize, round: Round) {
        self.luck[lane] += round.luck;
        if round.entry.spots == 1 {
            return self.add_ending(
                lane,
                Ending { payoff: round.payoff, facts: round.facts },
                true,
            );
        }
        self.details.add(round.facts, 1);
        self.details.add_payoff(place_of(round.winnings(), round.entry.spots), 1);
        self.add_measures(lane, measures_of_spots(round.winnings()));
    }

    /// Adds a probe, which took more cards than `outlasted` of its shoe's rounds began with.
    #[inline(always)]
    pub(super) fn add_probe(&mut self, lane: usize, weight: i64, outlasted: usize, probe: Round) {
        self.anchored[lane].add(weight - WEIGHT_PER_ROUND * outlasted as i64, probe.winnings());
        self.luck[lane] += weight * probe.luck;
    }

    /// Adds a real round that ran out of cards, for which no probe stands.
    pub(super) fn add_run_out(&mut self, lane: usize, probes: Probes, round: Round) {
        self.anchored[lane].add(probes.weight_of_round(), round.winnings());
    }

    /// Adds what the exact EV stands for, in one shoe of each lane.
    pub(super) fn add_exact(&mut self, Anchor { probes, usual_weight }: Anchor) {
        let weight = usual_weight * i64::from(probes.per_shoe);
        self.anchored.iter_mut().for_each(|sums| sums.exact += weight);
    }

    /// Each lane is one independent unit: it holds whole shoes.
    pub fn tally(mut self) -> RoundTally {
        // A lane has at most 2^14 rounds, each of whose measures is below 2^11.
        let mut by_measure = [[0_i32; LANES]; MEASURES];
        let seen = PayoffCode::all().zip(&self.rounds).filter(|(_, row)| row.0 != [0; LANES]);
        for (code, counts) in seen {
            self.details.add_payoff(
                code.0.into(),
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::blackjack::kernel::SumWeights;
    use crate::blackjack::kernel::tests::alone;
    use crate::blackjack::rules::{Payoff, ShoeComposition, Shuffle};
    use crate::blackjack::testing::{USUAL_PRICES, benchmark_game};
    use crate::engine::Tally;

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
