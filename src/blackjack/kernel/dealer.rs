//! The kernel deals a card to every lane at each step, and runs the cards through the automaton.
//!
//! Nothing is shuffled. A lane keeps, for each rank but the ten, how many cards are left up to that
//! rank. A draw below the number of cards left has reached as many of those counts as its rank's
//! index, and the counts above it lose the card.

use super::control_variate::RankRow;
use super::recent::RECENT_STEPS;
use super::recorder::RecorderLanes;
use super::walk::WalkLanes;
use crate::blackjack::rules::{RANKS, ShoeComposition, SuitDraws};
use crate::engine::{Block, Generator, LANES, Lanes, Portable, Row};

pub(super) type CumulativeCounts = [Row<u16>; RANKS - 1];

/// An instruction set may do these passes its own way.
pub(super) trait DealerLanes: Lanes + WalkLanes {
    type Recording: RecorderLanes + DealerLanes;

    /// Returns the instruction set that records rounds beside this one.
    fn recording(self) -> Self::Recording;

    /// Turns each draw into the index of a rank, taking the card from `counts` if `DEPLETE`.
    fn draws_to_ranks<const DEPLETE: bool>(
        self,
        counts: &mut CumulativeCounts,
        draws: &[Row<u16>],
        cards: &mut [Row<u8>],
    );

    /// Does the same where every count fits a byte and every draw 15 bits, as in up to seven decks.
    #[inline(always)]
    fn draws_to_ranks_of_few<const DEPLETE: bool>(
        self,
        counts: &mut CumulativeCounts,
        draws: &[Row<u16>],
        cards: &mut [Row<u8>],
    ) {
        self.draws_to_ranks::<DEPLETE>(counts, draws, cards);
    }
}

/// Each lane has a shoe of its own, which starts freshly shuffled.
pub(super) struct Shoes<L: Lanes> {
    pub lanes: L,
    generators: L::Generators,
    counts: CumulativeCounts,
    /// This is the same in every lane, since all take one card a step.
    cards_left: u16,
    deplete: bool,
}

impl<L: DealerLanes> Shoes<L> {
    #[inline(always)]
    pub fn new(lanes: L, composition: &ShoeComposition, block: &Block, first_shoe: u32) -> Self {
        let mut counts = [Row::splat(0); RANKS - 1];
        let mut so_far = 0;
        for (row, count) in counts.iter_mut().zip(composition.counts()) {
            so_far += count as u16;
            *row = Row::splat(so_far);
        }
        let generators = lanes.generators(&block.streams, first_shoe);
        let (cards_left, deplete) = (composition.size() as u16, composition.is_finite());
        Self { lanes, generators, counts, cards_left, deplete }
    }

    /// Returns shoes with the same cards left, which deal them by other generators.
    #[inline(always)]
    pub fn dealt_anew(&self, block: &Block, first_generator: u32) -> Self {
        Self { generators: self.lanes.generators(&block.streams, first_generator), ..*self }
    }

    #[inline(always)]
    pub fn generator(&self, lane: usize) -> Generator {
        L::generator(&self.generators, lane)
    }

    /// No card may have been dealt by these generators yet.
    #[inline(always)]
    pub fn suit_draws(&self) -> [SuitDraws; LANES] {
        std::array::from_fn(|lane| SuitDraws::of(self.generator(lane)))
    }

    /// Returns the cards that are left in each lane.
    #[inline(always)]
    pub fn left(&self) -> [RankRow; LANES] {
        let (mut left, mut below) = ([RankRow::default(); LANES], &Row::splat(0));
        let all = Row::splat(self.cards_left);
        for (rank, up_to) in self.counts.iter().chain([&all]).enumerate() {
            for (lane, left) in left.iter_mut().enumerate() {
                left.0[rank] = up_to.0[lane].wrapping_sub(below.0[lane]) as i16;
            }
            below = up_to;
        }
        left
    }

    /// Fills `cards` with indices of ranks. The shoes must hold that many, and `draws` as many rows.
    #[inline(always)]
    pub fn deal(&mut self, draws: &mut [Row<u16>], cards: &mut [Row<u8>]) {
        let highest = self.counts[RANKS - 2].0.iter().fold(0, |bits, count| bits | count);
        let has_few = highest <= u8::MAX.into() && self.cards_left <= i16::MAX as u16;
        let removal = u16::from(self.deplete);
        let bounds: [u16; RECENT_STEPS] = std::array::from_fn(|step| {
            self.cards_left.wrapping_sub(removal.wrapping_mul(step as u16))
        });
        self.cards_left -= removal * cards.len() as u16;
        let (Self { lanes, generators, counts, .. }, draws) = (self, &mut draws[..cards.len()]);
        lanes.draw_below(generators, &bounds[..cards.len()], draws);
        match (has_few, removal) {
            (true, 0) => lanes.draws_to_ranks_of_few::<false>(counts, draws, cards),
            (true, _) => lanes.draws_to_ranks_of_few::<true>(counts, draws, cards),
            (false, 0) => lanes.draws_to_ranks::<false>(counts, draws, cards),
            (false, _) => lanes.draws_to_ranks::<true>(counts, draws, cards),
        }
    }
}

impl DealerLanes for Portable {
    type Recording = Self;

    fn recording(self) -> Self {
        self
    }

    fn draws_to_ranks<const DEPLETE: bool>(
        self,
        counts: &mut CumulativeCounts,
        draws: &[Row<u16>],
        cards: &mut [Row<u8>],
    ) {
        // The compiler does this loop over lanes in the vectors that every 64-bit CPU has.
        for (draws, cards) in draws.iter().zip(cards) {
            for lane in 0..LANES {
                let mut rank = RANKS as u16 - 1;
                for counts in &mut *counts {
                    let above = u16::from(counts.0[lane] > draws.0[lane]);
                    rank = rank.wrapping_sub(above);
                    counts.0[lane] = counts.0[lane].wrapping_sub(above & u16::from(DEPLETE));
                }
                cards.0[lane] = rank as u8;
            }
        }
    }
}
