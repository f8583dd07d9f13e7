//! The recorder plays 64 shoes side by side, and reports each round with its count and its luck.
//!
//! All lanes take one step together. Those whose card forks on the count, or settles something,
//! are then picked out by bit masks and seen to one by one.

use super::automaton::{Automaton, CardTransition, EVENT_BITS, Ending, SplitWinnings, event};
use super::control_variate::{
    ControlVariate, Draw, ONE_RANK, RankRow, WIDTH, luck, split_card_values,
};
use super::open_round::OpenRound;
use super::rank_lanes::RankLanes;
use super::{Round, Simulator};
use crate::blackjack::rules::{RANKS, RankCounts, Shuffle, SuitDraws};
use crate::blackjack::strategy::{Conversion, Count, Moment};
use crate::engine::{LANES, Portable, Row};

/// This holds one lane's cards, and the luck of its round so far.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct LaneLuck {
    pub left: RankRow,
    /// Each sum is over a pair of ranks.
    pub sums: [i32; WIDTH / 2],
}

impl LaneLuck {
    #[inline(always)]
    fn take(&mut self) -> i32 {
        std::mem::take(&mut self.sums)[..5].iter().copied().fold(0, i32::wrapping_add)
    }
}

/// An instruction set may do these steps its own way.
pub(super) trait RecorderLanes: RankLanes {
    /// Reads each lane's entry of a table, or the last one if its place is past the end.
    #[inline(always)]
    fn look_up(self, table: &[u32], places: &Row<u32>, entries: &mut Row<u32>) {
        let last = table[1..].len();
        for (entry, &place) in entries.0.iter_mut().zip(&places.0) {
            *entry = table[last.min(place as usize)];
        }
    }

    /// Moves each lane on by one card.
    #[inline(always)]
    fn step(self, automaton: &Automaton, cards: &Row<u8>, last: &mut Row<u32>) {
        let mut places = *last;
        for (place, &card) in places.0.iter_mut().zip(&cards.0) {
            *place = (*place >> EVENT_BITS).wrapping_add(card.into());
        }
        self.look_up(automaton.transitions(), &places, last);
    }

    /// Extracts the event of each transition.
    fn events(self, last: &Row<u32>, events: &mut Row<u8>);

    /// Returns a bit for each lane whose event has this value in the bits of `mask`.
    fn lanes_with(self, events: &Row<u8>, mask: u8, value: u8) -> u64;

    fn add_tags(self, tags: &[i8; WIDTH], cards: &Row<u8>, running_counts: &mut Row<u16>);

    #[inline(always)]
    fn split_card_values(self, by_result: &[RankRow; 8], winnings: SplitWinnings) -> RankRow {
        split_card_values(by_result, winnings)
    }

    /// Steps, and adds the luck of each card. The lane loses the card if `DEPLETE`.
    fn step_with_luck<const DEPLETE: bool>(
        self,
        variate: &ControlVariate,
        draw: &Draw,
        cards: &Row<u8>,
        last: &mut Row<u32>,
        lanes: &mut [LaneLuck; LANES],
    );
}

/// Yields the numbers of the bits that are set.
#[inline(always)]
pub(super) fn each_lane(mut lanes: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then_some(lanes.trailing_zeros() as usize % LANES);
        lanes &= lanes.wrapping_sub(1);
        lane
    })
}

/// Moves on each lane that has met a rare settlement, and keeps the `numbers` of those.
#[inline(always)]
pub(super) fn pass_rare_settlements(
    lanes: impl RecorderLanes,
    automaton: &Automaton,
    events: &Row<u8>,
    last: &mut Row<u32>,
    numbers: &mut Row<u32>,
) {
    for lane in each_lane(lanes.lanes_with(events, event::RARE, event::RARE)) {
        let mut transition = CardTransition(last.0[lane]);
        numbers.0[lane] = transition.state() as u32;
        automaton.take_settlement(&mut transition);
        last.0[lane] = transition.0;
    }
}

pub(super) struct Recorder<'a, L> {
    lanes: L,
    simulator: &'a Simulator,
    tags: [i8; WIDTH],
    shoe_size: usize,
    dealt: usize,
    /// A bit is set for each lane whose shoe is not yet due for a shuffle.
    pub playing: u64,
    rounds: [u32; LANES],
    last: Row<u32>,
    pub events: Row<u8>,
    rare_settlements: Row<u32>,
    /// These cover all cards but the burnt ones. The bits are those of an `i16`.
    running_counts: Row<u16>,
    /// Each lane had this count at the start of its round.
    pub counts: [Count; LANES],
    split_winnings: [SplitWinnings; LANES],
    luck: [LaneLuck; LANES],
    /// These are set for each shoe if the game looks at suits.
    pub suit_draws: [SuitDraws; LANES],
}

impl<'a, L: RecorderLanes> Recorder<'a, L> {
    #[inline(always)]
    pub fn new(lanes: L, simulator: &'a Simulator) -> Self {
        let (cards, counter) = (simulator.dealing.composition.counts(), simulator.counter.as_ref());
        let running_count = counter.map_or(0, |counter| counter.system.running_count(&cards));
        let tag =
            |rank: usize| counter.and_then(|counter| counter.system.tags.steps.get(rank).copied());
        Self {
            lanes,
            simulator,
            tags: std::array::from_fn(|rank| tag(rank).unwrap_or(0)),
            shoe_size: simulator.dealing.composition.size() as usize,
            dealt: 0,
            playing: u64::MAX,
            rounds: [0; LANES],
            last: Row::splat(0),
            events: Row::splat(0),
            rare_settlements: Row::splat(0),
            running_counts: Row::splat(running_count as u16),
            counts: [simulator.first_entry().count; LANES],
            split_winnings: [SplitWinnings::default(); LANES],
            luck: [LaneLuck { left: RankRow::of_cards(&cards), ..LaneLuck::default() }; LANES],
            suit_draws: [SuitDraws::default(); LANES],
        }
    }

    /// Starts a round in every lane, from the cards that are `left` once so many were `dealt`.
    #[inline(always)]
    pub fn restart(&mut self, dealt: usize, left: &[RankRow; LANES]) {
        (self.dealt, self.playing) = (dealt, u64::MAX);
        (self.last, self.events) = (Row::splat(0), Row::splat(0));
        self.split_winnings = [SplitWinnings::default(); LANES];
        for (lane, &left) in self.luck.iter_mut().zip(left) {
            *lane = LaneLuck { left, ..LaneLuck::default() };
        }
    }

    /// Returns the round that a lane is in, and the count at its start.
    #[inline(always)]
    pub fn open_round(&mut self, lane: usize) -> (OpenRound, Count) {
        let (last, split_winnings) = (CardTransition(self.last.0[lane]), self.split_winnings[lane]);
        (OpenRound { last, split_winnings, luck: self.luck[lane].take() }, self.counts[lane])
    }

    /// The cards are followed only while luck is measured.
    #[inline(always)]
    pub fn left(&self, lane: usize) -> RankCounts {
        std::array::from_fn(|rank| self.luck[lane].left.0[rank] as u32)
    }

    #[inline(always)]
    pub fn burn(&mut self, cards: &Row<u8>) {
        for (lane, card) in self.luck.iter_mut().zip(cards.0) {
            lane.left.0[usize::from(card)] -= 1;
        }
        self.dealt += 1;
    }

    /// Plays one card in each lane.
    #[inline(always)]
    pub fn play(&mut self, cards: &Row<u8>, record: &mut impl FnMut(usize, Round)) {
        let Simulator { automaton, counter, variate, dealing, .. } = self.simulator;
        match variate {
            Some(variate) => self.step_with_luck(variate, cards),
            None => self.lanes.step(automaton, cards, &mut self.last),
        }
        self.lanes.events(&self.last, &mut self.events);
        self.dealt += 1;
        let [mut ending, mut split] = self.ending_and_split();
        let conversions = counter.as_ref().map(
            #[inline(always)]
            |counter| {
                let unseen = self.shoe_size + dealing.burn_cards as usize - self.dealt;
                self.lanes.add_tags(&self.tags, cards, &mut self.running_counts);
                [counter.conversion(unseen), counter.conversion(unseen + 1)]
            },
        );
        if conversions.is_some() || automaton.looks_at_suits {
            self.take_forks(conversions, [&mut ending, &mut split]);
        }

        let conversion = conversions.map(|[conversion, _]| conversion);
        let (unsplit, split) = (self.playing & ending & !split, self.playing & split);
        // Each arm is compiled on its own, with no test of these for each round.
        match (variate.is_some(), conversion) {
            (true, Some(table)) => self.settle::<true>(unsplit, split, Some(table), record),
            (true, None) => self.settle::<true>(unsplit, split, None, record),
            (false, Some(table)) => self.settle::<false>(unsplit, split, Some(table), record),
            (false, None) => self.settle::<false>(unsplit, split, None, record),
        }
        self.retire(self.playing & ending);
    }

    /// Does the same with no count, and retires each lane as its round ends.
    #[inline(always)]
    pub fn play_one_round(
        &mut self,
        variate: &ControlVariate,
        cards: &Row<u8>,
        record: &mut impl FnMut(usize, Round),
    ) {
        self.step_with_luck(variate, cards);
        self.lanes.events(&self.last, &mut self.events);
        self.dealt += 1;
        let [mut ending, mut split] = self.ending_and_split();
        if self.simulator.automaton.looks_at_suits {
            self.take_forks(None, [&mut ending, &mut split]);
        }
        self.settle::<true>(self.playing & ending & !split, self.playing & split, None, record);
        self.playing &= !ending;
    }

    /// Returns a bit for each lane whose round ends, and one for each that has a settlement.
    #[inline(always)]
    fn ending_and_split(&self) -> [u64; 2] {
        let ending = self.lanes.lanes_with(&self.events, event::ENDS_ROUND, event::ENDS_ROUND);
        [ending, self.lanes.lanes_with(&self.events, event::SPLIT, event::SPLIT)]
    }

    /// Sees to the lanes whose round ends without a split, and to those with news of a split.
    #[inline(always)]
    fn settle<const WITH_LUCK: bool>(
        &mut self,
        unsplit: u64,
        split: u64,
        conversion: Option<&Conversion>,
        record: &mut impl FnMut(usize, Round),
    ) {
        let automaton = &self.simulator.automaton;
        if automaton.has_rare_settlements() {
            let Self { lanes, events, last, rare_settlements, .. } = self;
            pass_rare_settlements(*lanes, automaton, events, last, rare_settlements);
        }
        let mut end_round = {
            #[inline(always)]
            |lane: usize, ending: Ending| {
                let luck = if WITH_LUCK { self.luck[lane].take() } else { 0 };
                record(lane, Round::of_one_spot(self.counts[lane], ending, luck));
                if let Some(conversion) = conversion {
                    self.counts[lane] = conversion.count(self.running_counts.0[lane] as i16);
                }
            }
        };
        for lane in each_lane(unsplit) {
            end_round(lane, automaton.ending(self.events.0[lane]));
        }
        for lane in each_lane(split) {
            let settlement =
                automaton.settlement_in_lane(self.events.0[lane], || self.rare_settlements.0[lane]);
            if let Some(ending) = self.split_winnings[lane].settle(settlement) {
                end_round(lane, ending);
            }
        }
    }

    #[inline(always)]
    fn step_with_luck(&mut self, variate: &ControlVariate, cards: &Row<u8>) {
        let composition = &self.simulator.dealing.composition;
        let gone = if composition.is_finite() { self.dealt } else { 0 };
        let draw = variate.draw(self.dealt, (self.shoe_size - gone) as u32);
        let after_split =
            self.lanes.lanes_with(&self.events, !event::DEALERS_CARD, event::DEALER_AFTER_SPLIT);
        for lane in each_lane(after_split) {
            let LaneLuck { left, sums } = &mut self.luck[lane];
            let by_result = &variate.dealer_card_values[&CardTransition(self.last.0[lane]).state()];
            let card_values = self.lanes.split_card_values(by_result, self.split_winnings[lane]);
            let surprise = draw.surprise(cards.0[lane].into(), left);
            sums[0] = sums[0].wrapping_add(luck(&card_values.0, &surprise));
        }
        let Self { lanes, last, luck, .. } = self;
        if composition.is_finite() {
            lanes.step_with_luck::<true>(variate, &draw, cards, last, luck);
        } else {
            lanes.step_with_luck::<false>(variate, &draw, cards, last, luck);
        }
    }

    /// Adds the branches' events to the masks. The conversions are without and with a hole card unseen.
    #[inline(always)]
    fn take_forks(
        &mut self,
        conversions: Option<[&Conversion; 2]>,
        [ending, split]: [&mut u64; 2],
    ) {
        for lane in each_lane(self.lanes.lanes_with(&self.events, u8::MAX, event::FORK)) {
            let count = |moment: Moment| {
                let hole_card = usize::from(moment.hole_card);
                let running =
                    self.running_counts.0[lane] as i16 - i16::from(self.tags[hole_card % WIDTH]);
                conversions.map_or(0, |it| it[usize::from(hole_card < RANKS)].count(running))
            };
            let suit_draw = |look| self.suit_draws[lane].draw(self.dealt as u32, look);
            let next = CardTransition(self.last.0[lane]);
            let next = self.simulator.automaton.resolve(next, |it| it.holds(count, suit_draw));
            (self.last.0[lane], self.events.0[lane]) = (next.0, next.event());
            *ending |= u64::from(next.event() & event::ENDS_ROUND != 0) << lane;
            *split |= u64::from(next.event() & event::SPLIT != 0) << lane;
        }
    }

    #[inline(always)]
    fn retire(&mut self, ended: u64) {
        let dealing = &self.simulator.dealing;
        let cut = match dealing.shuffle {
            Shuffle::AfterCards(cut) => cut as usize,
            Shuffle::AfterRounds(limit) => {
                for lane in each_lane(ended) {
                    self.rounds[lane] += 1;
                    self.playing &= !(u64::from(self.rounds[lane] == limit) << lane);
                }
                if dealing.composition.is_finite() { self.shoe_size } else { usize::MAX }
            }
        };
        if self.dealt >= cut {
            self.playing &= !ended;
        }
    }
}

impl RecorderLanes for Portable {
    #[inline(always)]
    fn events(self, last: &Row<u32>, events: &mut Row<u8>) {
        for (event, &last) in events.0.iter_mut().zip(&last.0) {
            *event = CardTransition(last).event();
        }
    }

    #[inline(always)]
    fn lanes_with(self, events: &Row<u8>, mask: u8, value: u8) -> u64 {
        /// Multiplying by this moves the lowest bit of each byte into the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let hits = events.0.map(|event| u8::from(event & mask == value));
        let words = hits.as_chunks::<8>().0.iter().map(|&bytes| u64::from_le_bytes(bytes));
        words.zip(0..).fold(0, |lanes, (word, place)| {
            lanes | (word.wrapping_mul(GATHER) >> 56) << (8 * place)
        })
    }

    fn add_tags(self, tags: &[i8; WIDTH], cards: &Row<u8>, running_counts: &mut Row<u16>) {
        for (running, card) in running_counts.0.iter_mut().zip(cards.0) {
            *running = running.wrapping_add_signed(tags[usize::from(card) % WIDTH].into());
        }
    }

    fn step_with_luck<const DEPLETE: bool>(
        self,
        variate: &ControlVariate,
        draw: &Draw,
        cards: &Row<u8>,
        last: &mut Row<u32>,
        lanes: &mut [LaneLuck; LANES],
    ) {
        for ((lane, card), last) in lanes.iter_mut().zip(cards.0).zip(&mut last.0) {
            let line = variate.line(CardTransition(*last).state());
            *last = line.transitions[usize::from(card)];
            let card_values =
                RankRow::new(|rank| line.card_values[rank].wrapping_add(draw.later_rounds.0[rank]));
            let luck = luck(&card_values.0, &draw.surprise(card.into(), &lane.left));
            lane.sums[0] = lane.sums[0].wrapping_add(luck);
            if DEPLETE {
                let drawn = ONE_RANK[usize::from(card) % WIDTH].0;
                lane.left.0 =
                    std::array::from_fn(|rank| lane.left.0[rank].wrapping_add(drawn[rank]));
            }
        }
    }
}
