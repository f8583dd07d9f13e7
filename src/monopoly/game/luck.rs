//! Where a game's chance comes from. Tests put chosen throws here.

use crate::engine::{Block, Generator};
use crate::monopoly::board::Card;
use crate::monopoly::dice::{Cup, Throw};
use crate::monopoly::settings::MOST_PLAYERS;

pub(crate) trait Luck {
    fn throw(&mut self, seat: usize) -> Throw;
    /// A throw that sets a rent, and moves nobody.
    fn fresh_throw(&mut self) -> u16;
    /// A place among this many cards.
    fn pick(&mut self, cards: usize) -> usize;

    fn shuffle(&mut self, cards: &mut [Card]) {
        (1..cards.len()).rev().for_each(|last| cards.swap(last, self.pick(last + 1)));
    }
}

/// Each seat has dice of its own, so that two variants of one game stay alike for long.
pub(crate) struct SeededLuck<'a> {
    cup: &'a Cup,
    dice: [Generator; MOST_PLAYERS],
    /// Each seat's next throw. With it made in advance, a turn does not wait for the generator.
    next: [Throw; MOST_PLAYERS],
    other: Generator,
}

impl<'a> SeededLuck<'a> {
    /// For the block's game number `game`.
    pub fn new(cup: &'a Cup, block: &Block, game: usize) -> Self {
        let generator =
            |stream: usize| block.generator((game * (MOST_PLAYERS + 1) + stream) as u32);
        let mut dice: [Generator; MOST_PLAYERS] = std::array::from_fn(generator);
        Self {
            cup,
            next: dice.each_mut().map(|dice| cup.throw(dice)),
            dice,
            other: generator(MOST_PLAYERS),
        }
    }
}

impl Luck for SeededLuck<'_> {
    #[inline(always)]
    fn throw(&mut self, seat: usize) -> Throw {
        std::mem::replace(&mut self.next[seat], self.cup.throw(&mut self.dice[seat]))
    }

    fn fresh_throw(&mut self) -> u16 {
        self.cup.throw(&mut self.other).total
    }

    fn pick(&mut self, cards: usize) -> usize {
        self.other.below(cards as u32) as usize
    }
}
