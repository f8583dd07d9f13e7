//! Counts the automaton's events, and retires each lane when its shoe is due for a shuffle.
//!
//! The loops over lanes are plain code that the compiler vectorizes for each back end.

use super::automaton::{Automaton, UNSPLIT_PAYOFFS, event};
use crate::blackjack::rules::Payoff;
use crate::blackjack::tally::PayoffCounts;
use crate::engine::{LANES, Row};

pub(super) struct Settler {
    /// All ones until the lane has retired.
    playing: Row<u8>,
    /// Counted only when the shuffle comes after a fixed number of rounds.
    rounds_left: Option<Row<u16>>,
    /// What the finished hands of a split have won against each dealer result, in halves.
    split_halves: [[i8; 8]; LANES],
}

/// All ones if `condition`, else zero.
#[inline(always)]
fn mask(condition: bool) -> u8 {
    u8::from(condition).wrapping_neg()
}

impl Settler {
    #[inline(always)]
    pub fn new(rounds: Option<u32>) -> Self {
        Self {
            playing: Row::splat(u8::MAX),
            rounds_left: rounds.map(|rounds| Row::splat(rounds as u16)),
            split_halves: [[0; 8]; LANES],
        }
    }

    #[inline(always)]
    pub fn any_lane_playing(&self) -> bool {
        self.playing.0.iter().fold(0, |any, playing| any | playing) != 0
    }

    pub fn playing_lanes(&self) -> impl Iterator<Item = usize> {
        let lanes = if self.any_lane_playing() { 0..LANES } else { 0..0 };
        lanes.filter(|&lane| self.playing.0[lane] != 0)
    }

    /// Erases the events that follow a lane's last round. From row `cut` on, any round is the last.
    #[inline(always)]
    pub fn retire_lanes(&mut self, events: &mut [Row<u8>], cut: usize) {
        let (before_cut, after_cut) = events.split_at_mut(cut.min(events.len()));
        let mut playing = self.playing.0;
        if let Some(rounds_left) = &mut self.rounds_left {
            for events in before_cut {
                for ((event, playing), left) in
                    events.0.iter_mut().zip(&mut playing).zip(&mut rounds_left.0)
                {
                    *event &= *playing;
                    *left -= u16::from(*event & event::ENDS_ROUND != 0);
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

    /// Takes fewer than 256 rows.
    #[inline(always)]
    pub fn count(&mut self, automaton: &Automaton, events: &[Row<u8>], counts: &mut PayoffCounts) {
        for (payoff, index) in UNSPLIT_PAYOFFS.into_iter().zip(0..) {
            let mut seen = [0_u8; LANES];
            for events in events {
                for (seen, &event) in seen.iter_mut().zip(&events.0) {
                    *seen = seen.wrapping_sub(mask(event == event::ENDS_ROUND | index));
                }
            }
            for (count, seen) in counts.of(payoff).iter_mut().zip(seen) {
                *count = count.wrapping_add(seen.into());
            }
        }
        self.count_splits(automaton, events, counts);
    }

    /// One round in forty has a split, so these are picked out and settled one by one.
    #[inline(always)]
    fn count_splits(
        &mut self,
        automaton: &Automaton,
        events: &[Row<u8>],
        counts: &mut PayoffCounts,
    ) {
        for events in events {
            let mut lanes = split_lanes(events);
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                let settlement = automaton.settlement(events.0[lane]);
                let halves = &mut self.split_halves[lane];
                halves
                    .iter_mut()
                    .zip(settlement.halves)
                    .for_each(|(sum, more)| *sum = sum.wrapping_add(more));
                if let Some(result) = settlement.dealer {
                    counts.of(Payoff::Halves(halves[usize::from(result)]))[lane] += 1;
                    *halves = [0; 8];
                }
            }
        }
    }
}

/// A bit for each lane whose event belongs to a split.
#[inline(always)]
fn split_lanes(events: &Row<u8>) -> u64 {
    const SPLIT_BITS: u64 = u64::from_le_bytes([event::SPLIT; 8]);
    /// Moves the top bit of each byte into the top byte.
    const GATHER: u64 = 0x0002_0408_1020_4081;
    let words = events.0.as_chunks::<8>().0.iter().map(|&bytes| u64::from_le_bytes(bytes));
    words.zip(0..).fold(0, |lanes, (word, place)| {
        lanes | ((word & SPLIT_BITS).wrapping_mul(GATHER) >> 56) << (8 * place)
    })
}
