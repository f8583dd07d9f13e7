//! All of a game's chance comes through the trait [`Luck`], so that tests can choose the throws.

use crate::engine::{Block, Generator};
use crate::monopoly::board::{DiceRoller, MAX_PLAYERS, Throw};

pub(crate) trait Luck {
    /// Returns the seat's next throw, which stays the same until it is passed.
    fn peek(&mut self, seat: usize) -> Throw;
    fn pass(&mut self, seat: usize);
    /// Returns the total of a throw that sets a rent, and moves nobody.
    fn fresh_throw(&mut self) -> u16;
    /// Picks an index among this many cards.
    fn pick(&mut self, cards: usize) -> usize;

    #[inline(always)]
    fn throw(&mut self, seat: usize) -> Throw {
        let throw = self.peek(seat);
        self.pass(seat);
        throw
    }

    fn shuffle(&mut self, cards: &mut [u8]) {
        (1..cards.len()).rev().for_each(|last| cards.swap(last, self.pick(last + 1)));
    }
}

/// This many throws are made at a time, which keeps the generator in registers.
const BATCH: usize = 32;

/// These are one seat's dice, which are thrown a batch ahead.
struct SeatDice {
    generator: Generator,
    batch: [Throw; BATCH],
    used: usize,
}

impl SeatDice {
    /// Returns the first of the new throws.
    #[cold]
    #[inline(never)]
    fn refill(&mut self, roller: &DiceRoller) -> Throw {
        let mut generator = self.generator.clone();
        roller.throw_many(&mut generator, &mut self.batch);
        (self.generator, self.used) = (generator, 0);
        self.batch[0]
    }
}

/// Each seat has dice of its own, so that two variants of one game stay alike for long.
pub(crate) struct SeededLuck<'a> {
    roller: &'a DiceRoller,
    dice: [SeatDice; MAX_PLAYERS],
    other: Generator,
}

impl<'a> SeededLuck<'a> {
    /// Returns the luck of the block's game number `game`.
    #[inline(always)]
    pub fn new(roller: &'a DiceRoller, block: &Block, game: usize) -> Self {
        let generator = |stream: usize| block.generator((game * (MAX_PLAYERS + 1) + stream) as u32);
        let batch = [Throw::default(); BATCH];
        let throws = |seat| SeatDice { generator: generator(seat), batch, used: BATCH };
        Self { roller, dice: std::array::from_fn(throws), other: generator(MAX_PLAYERS) }
    }
}

impl Luck for SeededLuck<'_> {
    #[inline(always)]
    fn peek(&mut self, seat: usize) -> Throw {
        let dice = &mut self.dice[seat];
        match dice.batch.get(dice.used) {
            Some(&throw) => throw,
            None => dice.refill(self.roller),
        }
    }

    #[inline(always)]
    fn pass(&mut self, seat: usize) {
        self.dice[seat].used += 1;
    }

    fn fresh_throw(&mut self) -> u16 {
        self.roller.throw(&mut self.other).total
    }

    fn pick(&mut self, cards: usize) -> usize {
        self.other.below(cards as u32) as usize
    }
}
