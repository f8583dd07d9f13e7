//! This module deals the probes of the [anchored estimator](super::anchor), in lanes and plainly.

use super::anchor::{Anchor, GENERATORS_PER_PROBE, Probes};
use super::control_variate::RankRow;
use super::dealer::{DealerLanes, Shoes};
use super::payoff_counts::PayoffCounts;
use super::recent::{RECENT_STEPS, RecentSteps};
use super::recorder::{Recorder, each_lane};
use super::{Round, SideBetCounts, Simulator};
use crate::blackjack::rules::{Rank, Shoe};
use crate::engine::{Block, LANES, Row};

/// Nearly every round ends within this many cards. The others are finished one by one.
const PROBE_STEPS: usize = 8;

/// These are 64 shoes at the depth of their probes.
pub(super) struct ShoesToProbe<'a, L: DealerLanes> {
    pub shoes: &'a Shoes<L>,
    pub recent: &'a RecentSteps,
    /// Each has ended this many rounds, and is in one more.
    pub rounds_ended: &'a Row<u16>,
    pub block: &'a Block,
    pub first: u32,
}

impl Simulator {
    #[inline(never)]
    pub(super) fn probe_in_lanes<L: DealerLanes>(
        &self,
        lanes: L,
        anchor @ Anchor { probes: Probes { depth, per_shoe }, .. }: Anchor,
        ShoesToProbe { shoes, recent, rounds_ended, block, first }: ShoesToProbe<L>,
        counts: &mut PayoffCounts,
    ) {
        let (depth, size) = (depth as usize, self.dealing.cards_in_shoe());
        let variate = self.variate.as_ref().expect("an anchored simulator measures luck");
        lanes.vectorize(
            #[inline(always)]
            || {
                let weights: [i64; LANES] = std::array::from_fn(|lane| {
                    anchor.weight_of(u32::from(rounds_ended.0[lane]) + 1)
                });
                let left: [RankRow; LANES] = shoes.left();
                let mut recorder = Recorder::new(lanes.recording(), self);
                let (mut draws, mut cards) =
                    ([Row::splat(0); PROBE_STEPS], [Row::splat(0); PROBE_STEPS]);
                let cards = &mut cards[..PROBE_STEPS.min(size - depth)];
                for probe in 1..=per_shoe {
                    let mut shoes = shoes.dealt_anew(block, first + probe * GENERATORS_PER_PROBE);
                    if self.automaton.looks_at_suits {
                        recorder.suit_draws = shoes.suit_draws();
                    }
                    shoes.deal(&mut draws, cards);
                    recorder.restart(depth, &left);
                    let record = &mut {
                        #[inline(always)]
                        |lane: usize, round| counts.add_probe(lane, weights[lane], 0, round)
                    };
                    for cards in &*cards {
                        recorder.play_one_round(variate, cards, record);
                    }
                    for lane in each_lane(recorder.playing) {
                        let (composition, left) = (self.dealing.composition, recorder.left(lane));
                        let mut shoe = Shoe::part_dealt(composition, left, shoes.generator(lane));
                        shoe.suit_draws = recorder.suit_draws[lane];
                        let places = depth.saturating_sub(RECENT_STEPS)..depth;
                        shoe.take_back(places.map(|place| recent.card(lane, place)).collect());
                        let (round, _) = recorder.open_round(lane);
                        let round = self.finish_round(round, &mut shoe, Some(variate), |_, _| ());
                        let starts = (0..=depth).rev().take(shoe.cards_over());
                        let outlasted = starts.filter(|&at| recent.starts_round(lane, at)).count();
                        counts.add_probe(lane, weights[lane], outlasted, round);
                    }
                }
            },
        );
        counts.add_exact(anchor);
    }

    /// Plays a block by the plain rules, with its probes.
    pub(super) fn probe_plainly(
        &self,
        anchor: Anchor,
        block: &Block,
        counts: &mut PayoffCounts,
    ) -> Option<SideBetCounts> {
        let mut side_bets = SideBetCounts::new(self);
        for number in 0..self.dealing.shoes_per_block() {
            for round in self.probe_plain_shoe(anchor, block, number, counts) {
                counts.add(number as usize % LANES, round);
                side_bets.iter_mut().for_each(|counts| counts.add(round));
            }
        }
        self.first_shoes().for_each(|_| counts.add_exact(anchor));
        side_bets
    }

    /// Adds one shoe's probes, and any real round that ran out. Returns the real rounds.
    pub(super) fn probe_plain_shoe(
        &self,
        anchor: Anchor,
        block: &Block,
        number: u32,
        counts: &mut PayoffCounts,
    ) -> Vec<Round> {
        let (probes, composition, entry) =
            (anchor.probes, self.dealing.composition, self.first_entry());
        let (lane, mut starts, mut rounds) = (number as usize % LANES, Vec::new(), Vec::new());
        self.dealing.play_shoe(block.generator(number), |shoe| {
            starts.push(shoe.dealt() as usize);
            let round = self.play_plain_round(shoe, entry, None, &mut |_| ());
            rounds.push(round);
            if shoe.cards_over() > 0 {
                counts.add_run_out(lane, probes, round);
            }
        });
        let mut front = Shoe::new(composition, block.generator(number));
        let dealt: Vec<Rank> = (0..probes.depth).map(|_| front.draw()).collect();
        for probe in 1..=probes.per_shoe {
            let generator = block.generator(number + probe * GENERATORS_PER_PROBE);
            let mut shoe = Shoe::part_dealt(composition, *front.left(), generator);
            shoe.take_back(dealt.clone());
            let round = self.play_plain_round(&mut shoe, entry, self.variate.as_ref(), &mut |_| ());
            let outlasted = starts.iter().filter(|&&at| at + shoe.cards_over() > dealt.len());
            counts.add_probe(lane, anchor.weight_of(rounds.len() as u32), outlasted.count(), round);
        }
        rounds
    }
}
