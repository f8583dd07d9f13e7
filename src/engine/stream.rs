//! Random streams. They follow the unit of work, never the thread that plays it.
//!
//! A seed and a block number make a 128-bit key. The key and an index (a shoe, a game) make one
//! generator, with 32-bit arithmetic only. So every back end can start any generator at any time,
//! and how far one is read has no effect on another.

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro128PlusPlus};

/// The key from which all the generators of one block start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Streams(pub(super) [u32; 4]);

impl Streams {
    pub(super) fn new(seed: u64, block: u64) -> Self {
        let scramble = |value: u64| SplitMix64::seed_from_u64(value).next_u64();
        let mut words = SplitMix64::seed_from_u64(scramble(scramble(seed) ^ block));
        Self(std::array::from_fn(|_| (words.next_u64() >> 32) as u32))
    }

    pub(super) fn generator(&self, index: u32) -> Generator {
        Generator::with_state(std::array::from_fn(|word| self.state_word(index, word)))
    }

    /// Computes one of the four words of a generator's starting state.
    #[inline(always)]
    pub(super) fn state_word(&self, index: u32, word: usize) -> u32 {
        const GOLDEN_RATIO: u32 = 0x9e37_79b9;
        // This is MurmurHash3's finaliser, a bijection, on a Weyl sequence.
        let mut bits = self.0[word].wrapping_add(index.wrapping_mul(GOLDEN_RATIO));
        bits = (bits ^ (bits >> 16)).wrapping_mul(0x85eb_ca6b);
        bits = (bits ^ (bits >> 13)).wrapping_mul(0xc2b2_ae35);
        bits ^ (bits >> 16)
    }
}

/// A xoshiro128++ generator of exactly uniform draws.
#[derive(Clone, Debug)]
pub struct Generator(Xoshiro128PlusPlus);

impl Generator {
    #[inline]
    pub(super) fn with_state(words: [u32; 4]) -> Self {
        let mut seed = [0; 16];
        seed.copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
        Self(Xoshiro128PlusPlus::from_seed(seed))
    }

    /// Draws a number in `0..bound`, each exactly as likely as the others.
    ///
    /// # Panics
    ///
    /// If `bound` is zero.
    #[inline(always)]
    pub fn below(&mut self, bound: u32) -> u32 {
        assert!(bound > 0, "there is no number below 0 to draw");
        // Lemire's method is written out because the vector paths must reject the very same words.
        loop {
            let product = u64::from(self.0.next_u32()) * u64::from(bound);
            let fraction = product as u32;
            if fraction >= bound || fraction >= rejection_threshold(bound) {
                return (product >> 32) as u32;
            }
        }
    }
}

/// A draw is rejected when the low half of word x bound is under this: 2^32 mod `bound`.
pub(super) fn rejection_threshold(bound: u32) -> u32 {
    bound.wrapping_neg() % bound
}

#[cfg(test)]
mod tests {
    use super::*;

    fn generator(seed: u64, block: u64, index: u32) -> Generator {
        Streams::new(seed, block).generator(index)
    }

    /// A change here changes every user's results: raise `STREAM_VERSION` with it.
    #[test]
    fn the_stream_is_pinned() {
        let mut generator = generator(1, 2, 3);
        let draws = [(); 4].map(|()| generator.below(1_000_000));
        assert_eq!(draws, [852_012, 949_355, 822_940, 713_425]);
    }

    #[test]
    fn a_bound_that_a_bare_multiply_would_bias_is_uniform() {
        // Without rejection, multiples of three would come up half of the time.
        let mut generator = generator(1, 0, 0);
        let draws = 30_000.0_f64;
        let thirds = (0..30_000).filter(|_| generator.below(3 << 30).is_multiple_of(3)).count();
        assert!((thirds as f64 - draws / 3.0).abs() < 4.0 * (draws * 2.0 / 9.0).sqrt());
    }

    #[test]
    fn first_draws_of_neighbouring_streams_are_independent() {
        type Pair = fn(u32) -> [Generator; 2];
        let neighbours: [Pair; 3] = [
            |i| [generator(1, 0, 2 * i), generator(1, 0, 2 * i + 1)],
            |i| [generator(1, 2 * u64::from(i), 0), generator(1, 2 * u64::from(i) + 1, 0)],
            |i| [generator(2 * u64::from(i), 0, 0), generator(2 * u64::from(i) + 1, 0, 0)],
        ];
        for pair in neighbours {
            let mut cells = [0.0_f64; 256];
            for i in 0..256 * 400 {
                let [first, second] = pair(i).map(|mut generator| generator.below(16));
                cells[(first * 16 + second) as usize] += 1.0;
            }
            let chi_square: f64 = cells.iter().map(|seen| (seen - 400.0).powi(2) / 400.0).sum();
            assert!((chi_square - 255.0).abs() < 4.0 * 510.0_f64.sqrt(), "{chi_square}");
        }
    }
}
