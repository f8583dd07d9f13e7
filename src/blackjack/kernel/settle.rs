//! The settler counts the automaton's events, and retires a lane when it is due for a shuffle.
//!
//! The loops over lanes are plain code that the compiler vectorizes for each back end.

use super::automaton::{Automaton, SplitWinnings, event};
use super::payoff_counts::PayoffCounts;
use super::recent::RECENT_STEPS;
use super::recorder::{RecorderLanes, each_lane};
use super::side_bets::mask;
use crate::engine::{LANES, Row};

pub(super) struct Settler {
    /// A lane has all bits set until it has retired.
    playing: Row<u8>,
    /// Rounds are counted only when the shuffle comes after a fixed number of them.
    rounds_left: Option<Row<u16>>,
    pub rounds_ended: Row<u16>,
    split_winnings: [SplitWinnings; LANES],
    merged: [Row<u8>; RECENT_STEPS.div_ceil(3)],
}

impl Settler {
    #[inline(always)]
    pub fn new(rounds: Option<u32>) -> Self {
        Self {
            playing: Row::splat(u8::MAX),
            rounds_left: rounds.map(|rounds| Row::splat(rounds as u16)),
            rounds_ended: Row::splat(0),
            split_winnings: [SplitWinnings::default(); LANES],
            merged: [Row::splat(0); _],
        }
    }

    /// Returns a bit for each lane that has not retired.
    #[inline(always)]
    pub fn playing(&self, lanes: impl RecorderLanes) -> u64 {
        lanes.lanes_with(&self.playing, u8::MAX, u8::MAX)
    }

    /// Erases the events that follow a lane's last round. From row `cut` on, any round is the last.
    #[inline(always)]
    pub fn retire_lanes(&mut self, events: &mut [Row<u8>], cut: usize) {
        let (before_cut, after_cut) = events.split_at_mut(cut.min(events.len()));
        let mut playing = self.playing.0;
        if let Some(rounds_left) = &mut self.rounds_left {
            for events in before_cut {
                let lanes = events.0.iter_mut().zip(&mut playing).zip(&mut rounds_left.0);
                for ((event, playing), left) in lanes {
                    *event &= *playing;
                    *left = left.wrapping_sub((*event & event::ENDS_ROUND != 0).into());
                    *playing = mask(*left != 0);
                }
            }
        }
        for events in after_cut {
            for (event, playing) in events.0.iter_mut().zip(&mut playing) {
                *event &= *playing;
                *playing &= mask(*event & event::ENDS_ROUND == 0);
            }
        }
        self.playing.0 = playing;
    }

    /// There must be at most [`RECENT_STEPS`] rows.
    #[inline(always)]
    pub fn count(
        &mut self,
        lanes: impl RecorderLanes,
        automaton: &Automaton,
        (events, rare_settlements): (&[Row<u8>], &[Row<u32>]),
        counts: &mut PayoffCounts,
    ) {
        self.count_unsplit(automaton, events, counts);
        self.count_split(lanes, automaton, (events, rare_settlements), counts);
    }

    #[inline(always)]
    fn count_unsplit(
        &mut self,
        automaton: &Automaton,
        events: &[Row<u8>],
        counts: &mut PayoffCounts,
    ) {
        // A round takes three cards or more, so an unsplit one's event is the only one within three.
        let merged = &mut self.merged[..events.len().div_ceil(3)];
        for (merged, rows) in merged.iter_mut().zip(events.chunks(3)) {
            let [first, second, third] = [0, rows.len() / 2, rows.len() - 1].map(|at| &rows[at].0);
            merged.0 = std::array::from_fn(|lane| first[lane] | second[lane] | third[lane]);
        }
        let mut ended = [0_u8; LANES];
        for (wanted, ending) in automaton.endings() {
            let mut seen = [0_u8; LANES];
            for events in &*merged {
                for (seen, &event) in seen.iter_mut().zip(&events.0) {
                    *seen = seen.wrapping_sub(mask(event == wanted));
                }
            }
            ended.iter_mut().zip(seen).for_each(|(sum, seen)| *sum = sum.wrapping_add(seen));
            add_bytes(counts.of(ending.payoff), &seen);
            counts
                .details
                .add(ending.facts, seen.iter().map(|&it| u32::from(it)).fold(0, u32::wrapping_add));
        }
        add_bytes(&mut self.rounds_ended.0, &ended);
    }

    /// One round in forty has a split. Their events are listed and then settled, with hardly a
    /// branch, since none could be predicted.
    #[inline(always)]
    fn count_split(
        &mut self,
        lanes: impl RecorderLanes,
        automaton: &Automaton,
        (events, rare_settlements): (&[Row<u8>], &[Row<u32>]),
        counts: &mut PayoffCounts,
    ) {
        let (mut listed, mut rows) = (0, [(0_u64, 0_u8); RECENT_STEPS]);
        for (step, events) in events.iter().enumerate() {
            let split = lanes.lanes_with(events, event::SPLIT, event::SPLIT);
            rows[listed % RECENT_STEPS] = (split, step as u8);
            listed = listed.wrapping_add((split != 0).into());
        }
        let mut settle = {
            #[inline(always)]
            |step: u8, lane: usize| {
                let (step, rare) =
                    (usize::from(step), || rare_settlements[usize::from(step)].0[lane]);
                let settlement = automaton.settlement_in_lane(events[step].0[lane], rare);
                let (ending, ends) = self.split_winnings[lane].add(settlement);
                counts.add_ending(lane, ending, ends);
                self.rounds_ended.0[lane] = self.rounds_ended.0[lane].wrapping_add(ends.into());
            }
        };
        // In Switch most rows have several, which are worth a branch for each row.
        if 4 * listed > 3 * events.len() {
            for &(split, step) in &rows[..listed] {
                for lane in each_lane(split) {
                    settle(step, lane);
                }
            }
            return;
        }
        let mut next = 0;
        while next < listed {
            let (split, step) = &mut rows[next % RECENT_STEPS];
            let lane = split.trailing_zeros() as usize % LANES;
            *split &= split.wrapping_sub(1);
            next = next.wrapping_add((*split == 0).into());
            settle(*step, lane);
        }
    }
}

#[inline(always)]
fn add_bytes(sums: &mut [u16; LANES], more: &[u8; LANES]) {
    sums.iter_mut().zip(more).for_each(|(sum, &more)| *sum = sum.wrapping_add(more.into()));
}
