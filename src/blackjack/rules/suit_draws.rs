//! Suits are drawn apart from the cards, so that looking at them changes no card of the shoe.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::engine::Generator;

#[derive(Clone, Copy, Default)]
pub(crate) struct SuitDraws(u64);

impl SuitDraws {
    /// The generator is that of a shoe that has not yet been dealt from.
    #[inline]
    pub fn of(mut generator: Generator) -> Self {
        let mut word = || u64::from(generator.below(1 << 31));
        Self(word() << 32 | word())
    }

    /// Returns the draw of one look at suits, once so many cards have been `dealt`.
    #[inline]
    pub fn draw(self, dealt: u32, look: u8) -> u32 {
        let place = u64::from(dealt) << 8 | u64::from(look);
        (xxh3_64_with_seed(&place.to_le_bytes(), self.0) >> 32) as u32
    }
}

/// These are the colours of a shoe's sevens, with a bit set for each red one. Play never depends on
/// which seven is which, so they get their colours in the order in which they are seen.
#[derive(Clone, Copy)]
pub(crate) struct SevenColours(u128);

impl SevenColours {
    /// This serves any count that takes no notice of colours.
    pub const NONE: Self = Self(0);
    pub const MAX_SEVENS: u32 = u128::BITS;
    /// No hand has this look.
    const LOOK: u8 = u8::MAX;

    /// Half of the `sevens` are red, in a random order.
    pub fn shuffled(sevens: u32, draws: SuitDraws) -> Self {
        (0..sevens).fold(Self::NONE, |Self(reds), seen| {
            let place = (u64::from(draws.draw(seen, Self::LOOK)) * u64::from(sevens - seen)) >> 32;
            Self(reds | u128::from((place as u32) < sevens / 2 - reds.count_ones()) << seen)
        })
    }

    #[inline(always)]
    pub fn reds_among(self, seen: u32) -> u32 {
        (self.0 & !u128::MAX.unbounded_shl(seen)).count_ones()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Backend, Block};

    #[test]
    fn red_sevens_are_drawn_without_replacement() {
        const SHOES: u32 = 20_000;
        let (block, mut squares) = (Block::new(1, 0, Backend::SCALAR), 0.0);
        for shoe in 0..SHOES {
            let colours = SevenColours::shuffled(24, SuitDraws::of(block.generator(shoe)));
            assert_eq!([0, 24].map(|seen| colours.reds_among(seen)), [0, 12]);
            squares += (f64::from(colours.reds_among(12)) - 6.0).powi(2);
        }
        // Tossing a coin for each seven would give a variance of 3.
        let hypergeometric = 12.0 * 0.25 * 12.0 / 23.0;
        let error = hypergeometric * (2.0 / f64::from(SHOES)).sqrt();
        assert!((squares / f64::from(SHOES) - hypergeometric).abs() < 4.0 * error);
    }
}
