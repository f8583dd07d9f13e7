//! The fast kernel: plays 64 shoes side by side, one card in each at every step.
//!
//! A few dozen steps at a time go through four passes: draw random numbers, turn them into cards,
//! run the cards through the automaton, and count what it settled. The kernel deals the very cards
//! of the plain shoe and round, and tests hold the two equal.

mod automaton;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod dealer;
mod settle;
#[cfg(test)]
mod tests;

use automaton::Automaton;
use dealer::{DealerLanes, Shoes};
use settle::Settler;

use super::game::Game;
use super::shoe::{Dealing, Shuffle};
use super::tally::PayoffCounts;
use crate::engine::{Block, LANES, Row, with_lanes};

/// The most steps that go through the passes together. Their buffers stay in the fastest cache.
const LONGEST_RUN: usize = 48;
/// The steps in a run once shoes may end at any card.
const SHORTEST_RUN: usize = 4;

/// A game and a table, ready to play blocks.
pub(crate) struct Simulator {
    game: Game,
    dealing: Dealing,
    /// The automaton plays one seat. A fuller table plays the plain round.
    automaton: Option<Automaton>,
}

impl Simulator {
    pub fn new(game: Game, dealing: Dealing) -> Self {
        let automaton = (dealing.other_players == 0).then(|| Automaton::compile(&game));
        Self { game, dealing, automaton }
    }

    pub fn is_vectorized(dealing: &Dealing) -> bool {
        dealing.other_players == 0
    }

    pub fn play_block(&self, block: &Block) -> PayoffCounts {
        let Some(automaton) = &self.automaton else {
            return self.play_plainly(block);
        };
        with_lanes!(block.backend(), lanes => self.play_in_lanes(lanes, automaton, block))
    }

    fn play_plainly(&self, block: &Block) -> PayoffCounts {
        let mut counts = PayoffCounts::new();
        for shoe in 0..self.dealing.shoes_per_block() {
            let record = |payoff| counts.of(payoff)[shoe as usize % LANES] += 1;
            self.dealing.play_shoe(&self.game, block.generator(shoe), record);
        }
        counts
    }

    fn play_in_lanes(
        &self,
        lanes: impl DealerLanes,
        automaton: &Automaton,
        block: &Block,
    ) -> PayoffCounts {
        let mut counts = PayoffCounts::new();
        let mut buffers = Buffers::new();
        for first in (0..self.dealing.shoes_per_block()).step_by(LANES) {
            let settler = lanes.vectorize(
                #[inline(always)]
                || {
                    let shoes = Shoes::new(lanes, &self.dealing.pack, block, first);
                    self.play_shoes(shoes, automaton, &mut buffers, &mut counts)
                },
            );
            // Lanes that ran out of cards have different discards to go on with, so the plain
            // shoe plays them again and supplies the unfinished round.
            for lane in settler.playing_lanes() {
                let mut last_round = None;
                let generator = block.generator(first + lane as u32);
                self.dealing.play_shoe(&self.game, generator, |payoff| last_round = Some(payoff));
                counts.of(last_round.expect("a shoe has a round"))[lane] += 1;
            }
        }
        counts
    }

    /// Plays until every lane's shoe is due for a shuffle, or the cards run out.
    #[inline(always)]
    fn play_shoes<L: DealerLanes>(
        &self,
        mut shoes: Shoes<L>,
        automaton: &Automaton,
        Buffers { cards, events }: &mut Buffers,
        counts: &mut PayoffCounts,
    ) -> Settler {
        let Dealing { pack, shuffle, burn_cards, .. } = self.dealing;
        let burnt = burn_cards as usize;
        let size = if pack.is_finite() { pack.size() as usize } else { usize::MAX };
        let (cut, rounds, surely_dealt) = match shuffle {
            Shuffle::AfterCards(cut) => (cut as usize, None, cut as usize + 2 * SHORTEST_RUN),
            Shuffle::AfterRounds(rounds) => (size, Some(rounds), burnt + 4 * (rounds as usize + 2)),
        };

        let mut dealt = 0;
        while dealt < burnt {
            let run = (burnt - dealt).min(LONGEST_RUN);
            shoes.deal(&mut cards[..run]);
            dealt += run;
        }
        let mut states = Row::splat(0);
        let mut settler = Settler::new(rounds);
        while dealt < size && settler.any_lane_playing() {
            let run = surely_dealt
                .saturating_sub(dealt)
                .clamp(SHORTEST_RUN, LONGEST_RUN)
                .min(size - dealt);
            let (cards, events) = (&mut cards[..run], &mut events[..run]);
            shoes.deal(cards);
            shoes.lanes().advance(automaton, &mut states, cards, events);
            settler.retire_lanes(events, cut.saturating_sub(dealt + 1));
            settler.count(automaton, events, counts);
            dealt += run;
        }
        settler
    }
}

/// A row for each step of a run.
struct Buffers {
    cards: [Row<u16>; LONGEST_RUN],
    events: [Row<u8>; LONGEST_RUN],
}

impl Buffers {
    fn new() -> Self {
        Self { cards: [Row::splat(0); LONGEST_RUN], events: [Row::splat(0); LONGEST_RUN] }
    }
}
