//! This module does the sums over one lane's ranks in AVX2, where a vector holds them all.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::control_variate::{RankRow, StateLine};
use super::rank_lanes::{PairSums, RankLanes};
use crate::engine::Avx2;

#[inline(always)]
fn vector(row: RankRow) -> __m256i {
    // SAFETY: both are 32 bytes of plain integers.
    unsafe { transmute(row.0) }
}

#[inline(always)]
fn row(vector: __m256i) -> RankRow {
    // SAFETY: both are 32 bytes of plain integers.
    unsafe { transmute(vector) }
}

impl RankLanes for Avx2 {
    #[inline(always)]
    fn plus(self, so_far: RankRow, more: &RankRow) -> RankRow {
        // SAFETY: `self` proves AVX2.
        row(unsafe { _mm256_add_epi16(vector(so_far), vector(*more)) })
    }

    #[inline(always)]
    fn surprise(
        self,
        [weight, weighted_cards]: [i16; 2],
        drawn: &RankRow,
        left: RankRow,
    ) -> RankRow {
        // SAFETY: `self` proves AVX2.
        row(unsafe {
            let drawn = _mm256_and_si256(vector(*drawn), _mm256_set1_epi16(weighted_cards));
            _mm256_sub_epi16(drawn, _mm256_mullo_epi16(vector(left), _mm256_set1_epi16(weight)))
        })
    }

    #[inline(always)]
    fn card_values(self, line: &StateLine) -> RankRow {
        // SAFETY: `self` proves AVX2, and a line starts with 60 bytes of plain integers.
        row(unsafe { _mm256_loadu_si256((&raw const *line).cast()) })
    }

    #[inline(always)]
    fn plus_products(self, sums: PairSums, one: RankRow, other: RankRow) -> PairSums {
        // SAFETY: `self` proves AVX2, and the sums are 32 bytes of plain integers.
        unsafe {
            let products = _mm256_madd_epi16(vector(one), vector(other));
            transmute(_mm256_add_epi32(transmute::<PairSums, __m256i>(sums), products))
        }
    }

    #[inline(always)]
    fn total(self, sums: PairSums) -> i32 {
        // SAFETY: `self` proves AVX2, and the sums are 32 bytes of plain integers.
        unsafe {
            let all = transmute::<PairSums, __m256i>(sums);
            let four =
                _mm_add_epi32(_mm256_castsi256_si128(all), _mm256_extracti128_si256::<1>(all));
            let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_srli_epi64::<32>(two)))
        }
    }
}
