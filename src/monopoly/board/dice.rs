//! This module gives the odds of any number of like dice, and throws them.

use std::fmt;
use std::ops::ControlFlow;

use crate::engine::Generator;

pub(crate) const MAX_DICE: u8 = 10;
pub(crate) const MAX_SIDES: u8 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Dice {
    pub count: u8,
    pub sides: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(4))]
pub(crate) struct Throw {
    pub total: u16,
    /// A double is two or more dice that all show the same face.
    pub double: bool,
}

impl Dice {
    /// Reads dice that are written like `2d6`.
    pub fn parse(text: &str) -> Option<Self> {
        let (count, sides) = text.split_once(['d', 'D'])?;
        let (count, sides) = (count.parse().ok()?, sides.parse().ok()?);
        ((1..=MAX_DICE).contains(&count) && (1..=MAX_SIDES).contains(&sides))
            .then_some(Self { count, sides })
    }

    pub fn mean(self) -> f64 {
        f64::from(self.count) * (f64::from(self.sides) + 1.0) / 2.0
    }

    pub fn always_double(self) -> bool {
        self.count > 1 && self.sides == 1
    }

    /// Returns every possible throw with its chance, by rising total.
    pub fn throws(self) -> Vec<(Throw, f64)> {
        let (count, sides) = (usize::from(self.count), usize::from(self.sides));
        let mut ways = vec![1_u128];
        for _ in 0..count {
            let before = |total: usize| {
                (1..=sides.min(total)).filter_map(|face| ways.get(total - face)).sum()
            };
            ways = (0..ways.len() + sides).map(before).collect();
        }
        let all = ways.iter().sum::<u128>() as f64;
        let throws_of = |(total, &ways): (usize, &u128)| {
            let doubles = u128::from(count > 1 && ways > 0 && total % count == 0);
            [(false, ways - doubles), (true, doubles)]
                .map(|(double, ways)| (Throw { total: total as u16, double }, ways as f64 / all))
        };
        ways.iter().enumerate().flat_map(throws_of).filter(|&(_, chance)| chance > 0.0).collect()
    }

    /// Takes a face for each die, counted from 0, and returns the throw that they make.
    fn throw_of(self, mut face: impl FnMut() -> u32) -> Throw {
        (0..self.count).fold(PartialThrow::default(), |so_far, _| so_far.and(face())).throw()
    }
}

/// A partial throw sums up the dice that have fallen so far.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct PartialThrow {
    dice: u8,
    total: u16,
    /// This is the face that all the dice show, if they agree.
    alike: Option<u32>,
}

impl PartialThrow {
    fn and(self, face: u32) -> Self {
        let alike = (self.dice == 0 || self.alike == Some(face)).then_some(face);
        Self { dice: self.dice + 1, total: self.total + face as u16 + 1, alike }
    }

    fn throw(self) -> Throw {
        Throw { total: self.total, double: self.dice > 1 && self.alike.is_some() }
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}d{}", self.count, self.sides)
    }
}

/// A roller throws dice. If their combinations are few, it lists them and picks one with one draw.
#[derive(Clone)]
pub(crate) struct DiceRoller {
    dice: Dice,
    listed: Vec<Throw>,
}

impl DiceRoller {
    const MAX_LISTED: u32 = 4096;

    pub fn new(dice: Dice) -> Self {
        let sides = u32::from(dice.sides);
        let combinations =
            sides.checked_pow(dice.count.into()).filter(|&all| all <= Self::MAX_LISTED);
        let throw = |mut digits: u32| {
            dice.throw_of(|| {
                let face = digits % sides;
                digits /= sides;
                face
            })
        };
        Self { dice, listed: (0..combinations.unwrap_or(0)).map(throw).collect() }
    }

    #[inline(always)]
    pub fn throw(&self, generator: &mut Generator) -> Throw {
        match self.listed.len() {
            0 => self.dice.throw_of(|| generator.below(self.dice.sides.into())),
            combinations => self.listed[generator.below(combinations as u32) as usize],
        }
    }

    /// Returns the exclusive upper bound of each random draw that [`Self::throw`] makes.
    pub fn bound(&self) -> u32 {
        if self.listed.is_empty() { self.dice.sides.into() } else { self.listed.len() as u32 }
    }

    /// Applies one random draw as [`Self::throw`] does, which may complete the throw.
    pub fn after_draw(&self, so_far: PartialThrow, draw: u32) -> ControlFlow<Throw, PartialThrow> {
        if let Some(&throw) = self.listed.get(draw as usize) {
            return ControlFlow::Break(throw);
        }
        match so_far.and(draw) {
            all if all.dice == self.dice.count => ControlFlow::Break(all.throw()),
            some => ControlFlow::Continue(some),
        }
    }

    #[inline(always)]
    pub fn throw_many(&self, generator: &mut Generator, throws: &mut [Throw]) {
        // The usual dice have a loop of their own, in which the bound is a constant.
        match <&[Throw; 36]>::try_from(&self.listed[..]) {
            Ok(listed) => throws.fill_with(|| listed[generator.below(36) as usize]),
            Err(_) => throws.fill_with(|| self.throw(generator)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_distribution_is_that_of_all_combinations() {
        for text in ["1d6", "2d6", "3d4", "4d3", "2d1"] {
            let dice = Dice::parse(text).unwrap();
            let (listed, throws) = (DiceRoller::new(dice).listed, dice.throws());
            for &(throw, chance) in &throws {
                let ways = listed.iter().filter(|&&each| each == throw).count();
                assert_eq!(chance, ways as f64 / listed.len() as f64, "{throw:?} with {text}");
            }
            assert!((throws.iter().map(|(_, chance)| chance).sum::<f64>() - 1.0).abs() < 1e-15);
        }
    }

    #[test]
    fn a_double_is_two_dice_or_more_all_alike() {
        let doubles = |text| {
            let throws = Dice::parse(text).unwrap().throws();
            throws.iter().filter(|each| each.0.double).map(|each| each.1).sum::<f64>()
        };
        assert_eq!(["1d6", "2d4", "3d4"].map(doubles), [0.0, 0.25, 0.0625]);
        assert!((doubles("10d100") / 1e-18 - 1.0).abs() < 1e-12);
    }
}
