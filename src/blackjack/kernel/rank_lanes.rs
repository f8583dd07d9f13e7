//! These are the sums over one lane's ranks that luck and a count need, each a vector instruction or two.

use super::control_variate::{RankRow, StateLine, WIDTH};
use crate::engine::Portable;

/// Each sum is of the products of a pair of ranks. They may wrap, but their total fits.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct PairSums(pub [i32; WIDTH / 2]);

/// An instruction set may do these its own way.
pub(super) trait RankLanes: Copy {
    #[inline(always)]
    fn plus(self, mut row: RankRow, more: &RankRow) -> RankRow {
        for rank in 0..WIDTH {
            row.0[rank] = row.0[rank].wrapping_add(more.0[rank]);
        }
        row
    }

    /// Returns the [surprise](super::control_variate::Draw::surprise) of the card whose rank has all
    /// bits set in `drawn`.
    #[inline(always)]
    fn surprise(
        self,
        [weight, weighted_cards]: [i16; 2],
        drawn: &RankRow,
        mut left: RankRow,
    ) -> RankRow {
        for rank in 0..WIDTH {
            left.0[rank] =
                (drawn.0[rank] & weighted_cards).wrapping_sub(left.0[rank].wrapping_mul(weight));
        }
        left
    }

    /// Past the ranks the row may hold anything.
    #[inline(always)]
    fn card_values(self, line: &StateLine) -> RankRow {
        RankRow::new(|rank| line.card_values[rank])
    }

    #[inline(always)]
    fn plus_products(self, mut sums: PairSums, one: RankRow, other: RankRow) -> PairSums {
        let product = |rank: usize| i32::from(one.0[rank]) * i32::from(other.0[rank]);
        for (pair, sum) in sums.0.iter_mut().enumerate() {
            *sum = sum.wrapping_add(product(2 * pair)).wrapping_add(product(2 * pair + 1));
        }
        sums
    }

    #[inline(always)]
    fn total(self, sums: PairSums) -> i32 {
        sums.0.into_iter().fold(0, i32::wrapping_add)
    }
}

impl RankLanes for Portable {}

#[cfg(target_arch = "aarch64")]
impl RankLanes for crate::engine::Neon {}
