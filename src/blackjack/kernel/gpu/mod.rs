//! This module lays the kernel's tables out as `shoes.wgsl` reads them.

#[cfg(all(test, feature = "gpu"))]
mod tests;

use super::Simulator;
use super::anchor::{Anchor, AnchoredSums};
use super::automaton::{Ending, Fork, event};
use super::control_variate::ControlVariate;
use super::details::DetailCounts;
use crate::blackjack::rules::{Facts, Payoff, PayoffCode, RANKS, Shuffle};
use crate::blackjack::strategy::{Condition, Counter, MAX_COUNT};
use crate::engine::{LANES, Program, Sums};
use crate::stats::UnitSums;

/// The shader's structs have these sizes, with their padding.
const RANKS_WORDS: usize = 12;
const LINE_WORDS: usize = 16;
const MEASURES_WORDS: usize = 8;

/// The function returns what a round adds to each of `N` measures, leaving out luck.
type MeasuresOf<const N: usize> = fn(Payoff) -> [i64; N];

impl Simulator {
    /// The program's totals are those of [`UnitSums`], with a unit for each lane, and then those
    /// of [`DetailCounts::of_gpu`].
    pub fn program_by_lane<const N: usize>(&self, measures: MeasuresOf<N>, luck: usize) -> Program {
        let all = N + self.anchor.map_or(0, |_| AnchoredSums::MEASURES);
        let sums =
            Sums { measures: all, terms: UnitSums::terms(all), direct: DetailCounts::GPU_TOTALS };
        let mut program =
            self.program(include_str!("by_lane.wgsl"), self.game_words(measures), sums);
        program.constants.push(("LUCK", luck as u32));
        program
    }

    /// The program's totals are the measures, with luck last, at the counts 0, -1, 1, -2, 2...
    pub fn program_by_count(&self, measures: MeasuresOf<6>) -> Program {
        self.program(
            include_str!("by_count.wgsl"),
            self.game_words(measures),
            Sums { measures: 0, terms: Vec::new(), direct: 256 * 6 },
        )
    }

    fn program(&self, tally: &'static str, game_words: Vec<u32>, sums: Sums) -> Program {
        assert!(self.other_hands.is_none(), "the shader plays a lone seat");
        let (lines, draw_lines) =
            self.variate.as_ref().map(|variate| self.lines(variate)).unwrap_or_default();
        let forks = self.automaton.forks().iter().flat_map(|fork| self.fork_words(fork));
        let divisions = self.counter.iter().flat_map(Counter::divisions);
        let divisions = divisions.flat_map(|it| {
            [it.multiplier, it.divisor, it.offsets[0], it.offsets[1]].map(|it| it as u32)
        });
        Program {
            sources: vec![include_str!("shoes.wgsl"), include_str!("probes.wgsl"), tally],
            constants: vec![
                ("IS_FINITE", self.dealing.composition.is_finite().into()),
                ("IS_COUNTED", self.counter.is_some().into()),
                ("MEASURES_LUCK", self.variate.is_some().into()),
                ("HAS_PROBES", self.anchor.is_some().into()),
            ],
            settings: self.settings_words(draw_lines),
            tables: [game_words, forks.collect(), divisions.collect(), lines],
            units_per_block: LANES as u32,
            sums,
        }
    }

    fn tags(&self) -> [i8; RANKS] {
        self.counter.as_ref().map_or([0; RANKS], |counter| counter.system.tags.steps)
    }

    fn settings_words(&self, draw_lines: [u32; 2]) -> Vec<u32> {
        let (dealing, counts) = (&self.dealing, self.dealing.composition.counts());
        let up_to_rank = (1..=RANKS).map(|ranks| counts[..ranks].iter().sum());
        let (cut, max_rounds) = match dealing.shuffle {
            Shuffle::AfterCards(cut) => (cut, u32::MAX),
            Shuffle::AfterRounds(rounds) => (u32::MAX, rounds),
        };
        let final_running = self.counter.as_ref().map_or(0, |it| it.system.pivot);
        let numbers = [
            dealing.shoes_per_block(),
            dealing.burn_cards,
            dealing.cards_in_shoe().min(cut as usize) as u32,
            max_rounds,
            final_running as u32,
            MAX_COUNT as u32,
        ];
        let anchor = self.anchor.map_or([0; 3], |Anchor { probes, usual_weight }| {
            [probes.depth, probes.per_shoe, usual_weight as u32]
        });
        let [cards, tags] = [padded::<RANKS_WORDS>(up_to_rank), excesses(&self.tags())];
        [&cards[..], &tags, &numbers, &draw_lines, &anchor].concat()
    }

    fn game_words<const N: usize>(&self, measures: MeasuresOf<N>) -> Vec<u32> {
        let by_event = (0..=event::INDEX).map(|index| self.automaton.ending(index));
        let by_parts = (0..=u8::MAX).map(|byte| Ending {
            payoff: PayoffCode::new(Payoff::Parts((byte as i8).into())),
            facts: Facts::default(),
        });
        let words = |Ending { payoff, facts }| {
            let mut words = padded::<MEASURES_WORDS>(measures(payoff.payoff()).map(|it| it as u32));
            words[MEASURES_WORDS - 1] = u32::from(payoff.0) << 16 | facts_word(facts);
            words
        };
        let payoffs = by_event.chain(by_parts).flat_map(words);
        let settlements = (0..=u8::MAX).flat_map(|event| {
            let settlement = self.automaton.settlement(event);
            let parts = u64::from_le_bytes(settlement.parts.map(|parts| parts as u8));
            let dealer = settlement.dealer.unwrap_or(0).into();
            [parts as u32, (parts >> 32) as u32, dealer, facts_word(settlement.facts)]
        });
        payoffs.chain(settlements).chain(self.automaton.transitions().iter().copied()).collect()
    }

    fn fork_words(&self, fork: &Fork) -> [u32; 5] {
        let Condition::Count { index, moment } = fork.condition else {
            unreachable!("the shader plays only classic blackjack, which has no suits");
        };
        let hole_tag = self.tags().get(usize::from(moment.hole_card)).copied();
        let [below, from_index] = fork.branches.map(|branch| branch.0);
        let (hole_cards, hole_tag) = (hole_tag.is_some().into(), hole_tag.unwrap_or(0) as u32);
        [index as u32, hole_cards, hole_tag, below, from_index]
    }

    /// Returns the lines of all states, of dealer results and of draws, and where the draws begin.
    fn lines(&self, variate: &ControlVariate) -> (Vec<u32>, [u32; 2]) {
        let line = |card_values: &[i16], weight: i16| {
            padded::<LINE_WORDS>(excesses(card_values).into_iter().chain([0, weight as u32]))
        };
        let mut lines: Vec<_> = variate.lines().iter().map(|it| line(&it.card_values, 0)).collect();
        for (state, results) in &variate.dealer_card_values {
            lines[state / RANKS][RANKS_WORDS] = lines.len() as u32;
            lines.extend(results.iter().map(|card_values| line(&card_values.0, 0)));
        }
        let size = self.dealing.composition.size();
        let draw_lines = [0, size].map(|dealt_before| {
            let first = lines.len() as u32;
            lines.extend((0..=size).map(|left| {
                let draw = variate.draw((dealt_before + size - left) as usize, left.max(1));
                line(&draw.later_rounds.0, draw.weight)
            }));
            first
        });
        (lines.into_flattened(), draw_lines)
    }
}

fn facts_word(Facts { occurred, wager }: Facts) -> u32 {
    u16::from_le_bytes([occurred, wager]).into()
}

/// Returns each rank's number less the next rank's.
fn excesses(by_rank: &[impl Copy + Into<i32>]) -> [u32; RANKS_WORDS] {
    let of = |rank: usize| by_rank[..RANKS].get(rank).map_or(0, |&number| number.into());
    padded((0..RANKS).map(|rank| (of(rank) - of(rank + 1)) as u32))
}

fn padded<const WORDS: usize>(words: impl IntoIterator<Item = u32>) -> [u32; WORDS] {
    let mut words = words.into_iter();
    std::array::from_fn(|_| words.next().unwrap_or(0))
}
