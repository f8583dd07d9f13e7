//! The lanes of a table take cards at different rates, so their shoes are dealt out ahead of them.

use crate::blackjack::kernel::dealer::{DealerLanes, Shoes};
use crate::blackjack::kernel::recent::RECENT_STEPS;
use crate::blackjack::rules::Rank;
use crate::engine::{LANES, Row};

/// Fewer rows than this would not repay the cost of starting to deal.
const MIN_ROWS: usize = 4;

/// All the shoes of a block use these in turn.
pub(super) struct CardBuffers {
    /// Each place in the shoes has a row. A place is a number of cards dealt before.
    cards: Vec<[u8; LANES]>,
    rows: [Row<u8>; RECENT_STEPS],
    draws: [Row<u16>; RECENT_STEPS],
}

impl CardBuffers {
    pub fn new() -> Self {
        Self { cards: Vec::new(), rows: [Row::splat(0); _], draws: [Row::splat(0); _] }
    }
}

/// These are the cards of all the lanes, place by place. A lane's position among them is its place
/// times [`LANES`], plus the lane.
#[derive(Clone, Copy)]
pub(super) struct Cards<'a>(&'a [u8]);

impl Cards<'_> {
    /// Returns so many of one lane's cards, of which the one at `position` then has the position 0.
    #[inline(always)]
    pub fn from(self, position: u32, number: usize) -> Self {
        Self(&self.0[position as usize..][..=(number - 1) * LANES])
    }

    /// Returns the index of the rank that comes so many cards `after` a position.
    #[inline(always)]
    pub fn at(self, position: u32, after: usize) -> usize {
        self.0[position as usize + after * LANES].into()
    }
}

pub(super) struct DealtCards<'a, L: DealerLanes> {
    pub shoes: Shoes<L>,
    buffers: &'a mut CardBuffers,
    dealt: usize,
    cards_in_shoe: usize,
}

impl<'a, L: DealerLanes> DealtCards<'a, L> {
    /// The `shoes` have already dealt so many cards, which are not wanted.
    #[inline(always)]
    pub fn new(
        shoes: Shoes<L>,
        buffers: &'a mut CardBuffers,
        [dealt, cards_in_shoe]: [usize; 2],
    ) -> Self {
        Self { shoes, buffers, dealt, cards_in_shoe }
    }

    /// Returns at least the cards before the place `end`.
    #[inline(always)]
    pub fn up_to(&mut self, end: usize) -> Cards<'_> {
        if end > self.dealt {
            self.deal_up_to(end.max(self.dealt + MIN_ROWS));
        }
        Cards(self.buffers.cards[..self.dealt].as_flattened())
    }

    /// Past the end of the shoe come tens. A round that gets there is played again plainly.
    #[inline(never)]
    pub fn deal_up_to(&mut self, end: usize) {
        let CardBuffers { cards, rows, draws } = self.buffers;
        cards.resize(cards.len().max(end), [0; LANES]);
        let real = self.cards_in_shoe.clamp(self.dealt, end) - self.dealt;
        let (real, beyond) = cards[self.dealt..end].split_at_mut(real);
        self.shoes.lanes.vectorize(
            #[inline(always)]
            || {
                for cards in real.chunks_mut(RECENT_STEPS) {
                    self.shoes.deal(draws, &mut rows[..cards.len()]);
                    cards.iter_mut().zip(&*rows).for_each(|(cards, row)| *cards = row.0);
                }
            },
        );
        beyond.fill([Rank::TEN.index() as u8; LANES]);
        self.dealt = end;
    }
}
