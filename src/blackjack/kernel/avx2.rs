//! Dealing, the automaton, counts and luck in AVX2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::automaton::{Automaton, EVENT_BITS, SplitHands};
use super::control::{Control, Draw, ONE_RANK, RankRow, WIDTH};
use super::dealer::{CumulativeCounts, DealerLanes};
use super::recorder::{LaneLuck, RecorderLanes};
use crate::blackjack::card::RANKS;
use crate::engine::{Avx2, LANES, Row};

impl DealerLanes for Avx2 {
    type Recording = Self;

    fn recording(self) -> Self {
        self
    }

    fn draws_to_ranks(self, counts: &mut CumulativeCounts, deplete: bool, draws: &mut [Row<u16>]) {
        let pass = if deplete { draws_to_ranks::<true> } else { draws_to_ranks::<false> };
        // SAFETY: `self` proves AVX2.
        unsafe { pass(self, counts, draws) }
    }

    fn advance(
        self,
        automaton: &Automaton,
        states: &mut Row<u32>,
        cards: &[Row<u16>],
        events: &mut [Row<u8>],
    ) {
        // SAFETY: `self` proves AVX2.
        unsafe { advance(self, automaton, states, cards, events) }
    }
}

#[target_feature(enable = "avx2")]
fn draws_to_ranks<const DEPLETE: bool>(
    cpu: Avx2,
    counts: &mut CumulativeCounts,
    draws: &mut [Row<u16>],
) {
    // AVX2 compares signed numbers only. Flipping the top bit keeps the unsigned order.
    let flip = |vector| _mm256_xor_si256(vector, _mm256_set1_epi16(i16::MIN));
    for group in 0..LANES / 16 {
        let mut left = counts.each_ref().map(|row| flip(cpu.load(&row.0, group)));
        for row in &mut *draws {
            let draw = flip(cpu.load(&row.0, group));
            let mut rank = _mm256_set1_epi16(RANKS as i16 - 1);
            for count in &mut left {
                let above = _mm256_cmpgt_epi16(*count, draw);
                rank = _mm256_add_epi16(rank, above);
                if DEPLETE {
                    *count = _mm256_add_epi16(*count, above);
                }
            }
            cpu.store(&mut row.0, group, rank);
        }
        counts
            .iter_mut()
            .zip(left)
            .for_each(|(row, left)| cpu.store(&mut row.0, group, flip(left)));
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn look_up(automaton: &Automaton, last: __m256i, cards: __m256i) -> __m256i {
    let table = automaton.transitions();
    let index = _mm256_add_epi32(_mm256_srli_epi32::<{ EVENT_BITS as i32 }>(last), cards);
    let index = _mm256_min_epu32(index, _mm256_set1_epi32(table.len() as i32 - 1));
    // SAFETY: the indices are clamped to the table, which is never empty.
    unsafe { _mm256_i32gather_epi32::<4>(table.as_ptr().cast(), index) }
}

#[target_feature(enable = "avx2")]
fn advance(
    cpu: Avx2,
    automaton: &Automaton,
    stored: &mut Row<u32>,
    cards: &[Row<u16>],
    events: &mut [Row<u8>],
) {
    let step = |state: &mut __m256i, cards| *state = look_up(automaton, *state, cards);
    // The states of the even and of the odd lanes, for each sixteen lanes.
    let mut states: [[__m256i; 2]; LANES / 16] =
        std::array::from_fn(|group| [0, 1].map(|parity| cpu.load(&stored.0, 2 * group + parity)));
    for (cards, events) in cards.iter().zip(events) {
        let mut settled = [_mm256_setzero_si256(); LANES / 16];
        for (group, [even, odd]) in states.iter_mut().enumerate() {
            let cards = cpu.load(&cards.0, group);
            step(even, _mm256_and_si256(cards, _mm256_set1_epi32(0xffff)));
            step(odd, _mm256_srli_epi32::<16>(cards));
            let both = _mm256_blend_epi16::<0b1010_1010>(*even, _mm256_slli_epi32::<16>(*odd));
            settled[group] = _mm256_and_si256(both, _mm256_set1_epi16(0xff));
        }
        for (half, &[low, high]) in settled.as_chunks().0.iter().enumerate() {
            // Packing works within 128-bit halves; the permutation restores the lanes' order.
            let bytes = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(low, high));
            cpu.store(&mut events.0, half, bytes);
        }
    }
    for (index, &state) in states.as_flattened().iter().enumerate() {
        cpu.store(&mut stored.0, index, state);
    }
}

impl RecorderLanes for Avx2 {
    #[inline(always)]
    fn step(
        self,
        automaton: &Automaton,
        cards: &Row<u16>,
        last: &mut Row<u32>,
        events: &mut Row<u8>,
    ) {
        // SAFETY: `self` proves AVX2.
        unsafe { step(self, automaton, cards, last, events) }
    }

    #[inline(always)]
    fn lanes_with(self, events: &Row<u8>, mask: u8, value: u8) -> u64 {
        // SAFETY: `self` proves AVX2.
        unsafe { lanes_with(self, events, mask, value) }
    }

    #[inline(always)]
    fn add_tags(self, tags: &[i8; WIDTH], cards: &Row<u16>, running_counts: &mut Row<u16>) {
        // SAFETY: `self` proves AVX2.
        unsafe { add_tags(self, tags, cards, running_counts) }
    }

    #[inline(always)]
    fn worths_to_split(self, dealer_worths: &[RankRow; 8], hands: SplitHands) -> RankRow {
        // SAFETY: `self` proves AVX2.
        unsafe { worths_to_split(self, dealer_worths, hands) }
    }

    #[inline(always)]
    fn add_luck<const DEPLETE: bool>(
        self,
        control: &Control,
        draw: &Draw,
        cards: &Row<u16>,
        last: &Row<u32>,
        lanes: &mut [LaneLuck; LANES],
    ) {
        // SAFETY: `self` proves AVX2.
        unsafe { add_luck::<DEPLETE>(self, control, draw, cards, last, lanes) }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn step(
    cpu: Avx2,
    automaton: &Automaton,
    cards: &Row<u16>,
    last: &mut Row<u32>,
    events: &mut Row<u8>,
) {
    for half in 0..LANES / 32 {
        let mut settled = [_mm256_setzero_si256(); 4];
        for (quarter, settled) in settled.iter_mut().enumerate() {
            let group = 4 * half + quarter;
            let cards = cpu.load(&cards.0, group / 2);
            let cards = if group % 2 == 0 {
                _mm256_castsi256_si128(cards)
            } else {
                _mm256_extracti128_si256::<1>(cards)
            };
            let next = look_up(automaton, cpu.load(&last.0, group), _mm256_cvtepu16_epi32(cards));
            cpu.store(&mut last.0, group, next);
            *settled = _mm256_and_si256(next, _mm256_set1_epi32(0xff));
        }
        let [a, b, c, d] = settled;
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
        u64::from(
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(masked, _mm256_set1_epi8(value as i8))) as u32
        )
    };
    half(0) | half(1) << 32
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_tags(cpu: Avx2, tags: &[i8; WIDTH], cards: &Row<u16>, running_counts: &mut Row<u16>) {
    let tags = cpu.load([*tags; 2].as_flattened(), 0);
    for group in 0..LANES / 16 {
        // The low byte of each lane finds its tag, and the shifts extend its sign.
        let bytes = _mm256_shuffle_epi8(tags, cpu.load(&cards.0, group));
        let tag = _mm256_srai_epi16::<8>(_mm256_slli_epi16::<8>(bytes));
        let running = _mm256_add_epi16(cpu.load(&running_counts.0, group), tag);
        cpu.store(&mut running_counts.0, group, running);
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn worths_to_split(cpu: Avx2, dealer_worths: &[RankRow; 8], hands: SplitHands) -> RankRow {
    let (mut sum, mut worths) = (_mm256_setzero_si256(), RankRow::default());
    for (row, halves) in dealer_worths.iter().zip(hands.0) {
        sum = _mm256_add_epi16(
            sum,
            _mm256_mullo_epi16(cpu.load(&row.0, 0), _mm256_set1_epi16(halves.into())),
        );
    }
    cpu.store(&mut worths.0, 0, sum);
    worths
}

/// Here a vector holds the ranks of one lane, since each lane has its own row of worths.
#[inline]
#[target_feature(enable = "avx2")]
fn add_luck<const DEPLETE: bool>(
    cpu: Avx2,
    control: &Control,
    draw: &Draw,
    cards: &Row<u16>,
    last: &Row<u32>,
    lanes: &mut [LaneLuck; LANES],
) {
    let worths = control.all_worths();
    let mut tables = [[_mm256_setzero_si256(); RANKS]; 2];
    for (rank, one_rank) in ONE_RANK[..RANKS].iter().enumerate() {
        tables[0][rank] = cpu.load(&one_rank.0, 0);
        tables[1][rank] = _mm256_and_si256(tables[0][rank], _mm256_set1_epi16(draw.weighted_cards));
    }
    // Clamping whole vectors of offsets costs far less than checking each.
    let (mut states, mut rows) = (Row::splat(0_u32), Row::splat(0_u16));
    let last_state = _mm256_set1_epi32(worths[WIDTH..].len() as i32);
    for group in 0..LANES / 8 {
        let state = _mm256_srli_epi32::<{ EVENT_BITS as i32 }>(cpu.load(&last.0, group));
        cpu.store(&mut states.0, group, _mm256_min_epu32(state, last_state));
    }
    for group in 0..LANES / 16 {
        let card = _mm256_min_epu16(cpu.load(&cards.0, group), _mm256_set1_epi16(RANKS as i16 - 1));
        cpu.store(
            &mut rows.0,
            group,
            _mm256_mullo_epi16(card, _mm256_set1_epi16(size_of::<__m256i>() as i16)),
        );
    }

    let (weight, later_rounds) =
        (_mm256_set1_epi16(draw.weight), cpu.load(&draw.later_rounds.0, 0));
    for ((lanes, states), rows) in lanes
        .as_chunks_mut::<8>()
        .0
        .iter_mut()
        .zip(states.0.as_chunks::<8>().0)
        .zip(rows.0.as_chunks::<8>().0)
    {
        for ((lane, &state), &row) in lanes.iter_mut().zip(states).zip(rows) {
            // SAFETY: `row` is the offset in bytes of one of the ten rows, and `state` was clamped
            // so that a whole vector of worths follows it.
            let (drawn, weighted, worths) = unsafe {
                let [drawn, weighted] =
                    [0, 1].map(|table| tables[table].as_ptr().byte_add(row.into()).read());
                (drawn, weighted, _mm256_loadu_si256(worths.as_ptr().add(state as usize).cast()))
            };
            let left = cpu.load(&lane.left.0, 0);
            let surprise = _mm256_sub_epi16(weighted, _mm256_mullo_epi16(left, weight));
            let luck = _mm256_madd_epi16(_mm256_add_epi16(worths, later_rounds), surprise);
            let sums = _mm256_add_epi32(cpu.load(&lane.sums, 0), luck);
            cpu.store(&mut lane.sums, 0, sums);
            if DEPLETE {
                cpu.store(&mut lane.left.0, 0, _mm256_add_epi16(left, drawn));
            }
        }
    }
}
