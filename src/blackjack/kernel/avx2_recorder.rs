//! This module does the recorder's steps in AVX2.
//!
//! Tables are read a lane at a time, at offsets that whole vectors have computed and clamped. That
//! is faster than the CPU's own gathers.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::automaton::{EVENT_BITS, SplitWinnings};
use super::control_variate::{ControlVariate, Draw, ONE_RANK, RankRow, StateLine, WIDTH};
use super::recorder::{LaneLuck, RecorderLanes};
use crate::blackjack::rules::RANKS;
use crate::engine::{Avx2, LANES, Row};

impl RecorderLanes for Avx2 {
    #[inline(always)]
    fn look_up(self, table: &[u32], places: &Row<u32>, entries: &mut Row<u32>) {
        // SAFETY: `self` proves AVX2.
        unsafe { look_up(self, table, places, entries) }
    }

    #[inline(always)]
    fn events(self, last: &Row<u32>, settled: &mut Row<u8>) {
        // SAFETY: `self` proves AVX2.
        unsafe { events(self, last, settled) }
    }

    #[inline(always)]
    fn lanes_with(self, events: &Row<u8>, mask: u8, value: u8) -> u64 {
        // SAFETY: `self` proves AVX2.
        unsafe { lanes_with(self, events, mask, value) }
    }

    #[inline(always)]
    fn add_tags(self, tags: &[i8; WIDTH], cards: &Row<u8>, running_counts: &mut Row<u16>) {
        // SAFETY: `self` proves AVX2.
        unsafe { add_tags(self, tags, cards, running_counts) }
    }

    #[inline(always)]
    fn split_card_values(self, by_result: &[RankRow; 8], winnings: SplitWinnings) -> RankRow {
        // SAFETY: `self` proves AVX2.
        unsafe { split_card_values(self, by_result, winnings) }
    }

    #[inline(always)]
    fn step_with_luck<const DEPLETE: bool>(
        self,
        variate: &ControlVariate,
        draw: &Draw,
        cards: &Row<u8>,
        last: &mut Row<u32>,
        lanes: &mut [LaneLuck; LANES],
    ) {
        // SAFETY: `self` proves AVX2.
        unsafe { step_with_luck::<DEPLETE>(self, variate, draw, cards, last, lanes) }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn look_up(cpu: Avx2, table: &[u32], places: &Row<u32>, entries: &mut Row<u32>) {
    let (mut clamped, last) = (Row::splat(0_u32), _mm256_set1_epi32(table[1..].len() as i32));
    for group in 0..LANES / 8 {
        cpu.store(&mut clamped.0, group, _mm256_min_epu32(cpu.load(&places.0, group), last));
    }
    for group in 0..LANES / 8 {
        // SAFETY: the places were clamped to the table.
        let (low, high) = unsafe {
            (read_four(table, &clamped, 2 * group), read_four(table, &clamped, 2 * group + 1))
        };
        cpu.store(&mut entries.0, group, _mm256_set_m128i(high, low));
    }
}

/// Reads the entries of four lanes straight into a vector, since one that was stored a lane at a
/// time would stall when it is loaded.
///
/// # Safety
///
/// The places must be within the table.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) unsafe fn read_four(table: &[u32], places: &Row<u32>, group: usize) -> __m128i {
    let words = places.0[4 * group..][..4].as_ptr().cast::<u64>();
    // SAFETY: a row is aligned, and its four places make two words. Volatile reads keep the compiler
    // from extracting them from a vector, which is slower.
    unsafe {
        let (low, high) = (words.read_volatile(), words.add(1).read_volatile());
        let entry = |place: u64| *table.get_unchecked(place as u32 as usize) as i32;
        _mm_setr_epi32(entry(low), entry(low >> 32), entry(high), entry(high >> 32))
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn states(cpu: Avx2, last: &Row<u32>, group: usize) -> __m256i {
    _mm256_srli_epi32::<{ EVENT_BITS as i32 }>(cpu.load(&last.0, group))
}

#[inline]
#[target_feature(enable = "avx2")]
fn events(cpu: Avx2, last: &Row<u32>, events: &mut Row<u8>) {
    for half in 0..LANES / 32 {
        let [a, b, c, d] = [0, 1, 2, 3].map(|quarter| {
            _mm256_and_si256(cpu.load(&last.0, 4 * half + quarter), _mm256_set1_epi32(0xff))
        });
        let bytes = _mm256_packus_epi16(_mm256_packus_epi32(a, b), _mm256_packus_epi32(c, d));
        let order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
        cpu.store(&mut events.0, half, _mm256_permutevar8x32_epi32(bytes, order));
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn lanes_with(cpu: Avx2, events: &Row<u8>, mask: u8, value: u8) -> u64 {
    let half = |half: usize| {
        let masked = _mm256_and_si256(cpu.load(&events.0, half), _mm256_set1_epi8(mask as i8));
        let hits = _mm256_cmpeq_epi8(masked, _mm256_set1_epi8(value as i8));
        u64::from(_mm256_movemask_epi8(hits) as u32)
    };
    half(0) | half(1) << 32
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_tags(cpu: Avx2, tags: &[i8; WIDTH], cards: &Row<u8>, running_counts: &mut Row<u16>) {
    let tags = cpu.load([*tags; 2].as_flattened(), 0);
    for half in 0..LANES / 32 {
        let tags = _mm256_shuffle_epi8(tags, cpu.load(&cards.0, half));
        let quarters = [_mm256_castsi256_si128(tags), _mm256_extracti128_si256::<1>(tags)];
        for (group, tags) in (2 * half..).zip(quarters) {
            let running = cpu.load(&running_counts.0, group);
            cpu.store(
                &mut running_counts.0,
                group,
                _mm256_add_epi16(running, _mm256_cvtepi8_epi16(tags)),
            );
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn split_card_values(cpu: Avx2, by_result: &[RankRow; 8], winnings: SplitWinnings) -> RankRow {
    let (mut sum, mut card_values) = (_mm256_setzero_si256(), RankRow::default());
    for (row, parts) in by_result.iter().zip(winnings.parts) {
        let product = _mm256_mullo_epi16(cpu.load(&row.0, 0), _mm256_set1_epi16(parts));
        sum = _mm256_add_epi16(sum, product);
    }
    cpu.store(&mut card_values.0, 0, sum);
    card_values
}

/// Here a vector holds the ranks of one lane, since each lane has its own row of card values.
#[inline]
#[target_feature(enable = "avx2")]
fn step_with_luck<const DEPLETE: bool>(
    cpu: Avx2,
    variate: &ControlVariate,
    draw: &Draw,
    cards: &Row<u8>,
    last: &mut Row<u32>,
    lanes: &mut [LaneLuck; LANES],
) {
    let [mut drawn, mut weighted] = [[_mm256_setzero_si256(); RANKS]; 2];
    for (rank, one_rank) in ONE_RANK[..RANKS].iter().enumerate() {
        drawn[rank] = cpu.load(&one_rank.0, 0);
        weighted[rank] = _mm256_and_si256(drawn[rank], _mm256_set1_epi16(draw.weighted_cards));
    }
    let lines = variate.lines();
    let (mut offsets, mut words) = (Row::splat(0_u32), Row::splat(0_u8));
    // A state is ten times its number. Times the inverse of five, modulo 2^32, it is twice that.
    let to_bytes =
        _mm256_set1_epi32(0xcccc_cccd_u32.wrapping_mul(size_of::<StateLine>() as u32 / 2) as i32);
    let last_line = _mm256_set1_epi32(size_of_val(&lines[1..]) as i32);
    for group in 0..LANES / 8 {
        let offset = _mm256_mullo_epi32(states(cpu, last, group), to_bytes);
        cpu.store(&mut offsets.0, group, _mm256_min_epu32(offset, last_line));
    }
    for half in 0..LANES / 32 {
        let card = _mm256_min_epu8(cpu.load(&cards.0, half), _mm256_set1_epi8(RANKS as i8 - 1));
        cpu.store(&mut words.0, half, _mm256_slli_epi16::<2>(card));
    }

    let (weight, later_rounds) =
        (_mm256_set1_epi16(draw.weight), cpu.load(&draw.later_rounds.0, 0));
    // The inner loop is unrolled.
    for (group, lanes) in lanes.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        for (place, lane) in lanes.iter_mut().enumerate() {
            let index = 8 * group + place;
            let word = usize::from(words.0[index]);
            // SAFETY: `word` is four times a rank, and the offset is at most that of the last line.
            // What follows a line's card values is read with them, and meets a surprise of zero.
            let (drawn, weighted, card_values) = unsafe {
                let line = lines.as_ptr().byte_add(offsets.0[index] as usize);
                last.0[index] =
                    (&raw const (*line).transitions).cast::<u32>().byte_add(word).read_unaligned();
                let [drawn, weighted] =
                    [&drawn, &weighted].map(|rows| rows.as_ptr().byte_add(8 * word).read());
                (drawn, weighted, _mm256_loadu_si256(line.cast()))
            };
            let left = cpu.load(&lane.left.0, 0);
            let surprise = _mm256_sub_epi16(weighted, _mm256_mullo_epi16(left, weight));
            let luck = _mm256_madd_epi16(_mm256_add_epi16(card_values, later_rounds), surprise);
            let sums = _mm256_add_epi32(cpu.load(&lane.sums, 0), luck);
            cpu.store(&mut lane.sums, 0, sums);
            if DEPLETE {
                cpu.store(&mut lane.left.0, 0, _mm256_add_epi16(left, drawn));
            }
        }
    }
}
