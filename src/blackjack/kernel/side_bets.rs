//! This module follows the cards that decide side bets, and counts the rounds of each kind.

use std::sync::Arc;

use super::automaton::{CardTransition, event};
use super::recorder::{RecorderLanes, each_lane};
use super::{Round, Simulator};
use crate::blackjack::rules::{RANKS, Rank};
use crate::blackjack::side_bets::ClassTables;
use crate::blackjack::strategy::Count;
use crate::engine::{LANES, Row};

/// This counts a block's rounds by the count and by their kind.
pub(crate) struct SideBetCounts {
    tables: Arc<ClassTables>,
    /// The bits of each count index a row of kinds. A player who does not count has just one.
    rounds: Vec<u32>,
}

impl SideBetCounts {
    /// Returns `None` if there are no side bets.
    pub(super) fn new(simulator: &Simulator) -> Option<Self> {
        let tables = simulator.side_bets.clone()?;
        let rows = if simulator.counter.is_some() { 1 << Count::BITS } else { 1 };
        Some(Self { rounds: vec![0; rows * tables.kinds()], tables })
    }

    /// Counts a round that has its side cards.
    pub(super) fn add(&mut self, Round { entry, side_cards, .. }: Round) {
        if let Some(cards) = side_cards {
            self.add_kinds(entry.count, self.tables.kinds_of(cards));
        }
    }

    fn add_kinds(&mut self, count: Count, kinds: [u16; 2]) {
        for kind in kinds {
            self.rounds[usize::from(count as u8) * self.tables.kinds() + usize::from(kind)] += 1;
        }
    }

    pub fn sums(&self) -> usize {
        self.tables.sums
    }

    /// Returns the bets' sums for a player who does not count.
    pub(super) fn without_count(&self) -> Vec<i64> {
        let mut sums = vec![0; self.sums()];
        self.add_up(0, &mut sums);
        sums
    }

    /// Adds the rounds at one count to the bets' sums.
    pub fn add_up(&self, count: Count, sums: &mut [i64]) {
        let kinds = self.tables.kinds();
        self.tables.add_up(&self.rounds[usize::from(count as u8) * kinds..][..kinds], sums);
    }
}

/// This holds what is known so far of the round in each lane.
pub(super) struct SideBetLanes {
    /// The cards that matter come this far into a round.
    places: [u8; 4],
    cards_dealt: Row<u8>,
    /// Each of these has two digits of the cell.
    own: Row<u8>,
    others: Row<u8>,
    /// A lane has all bits set if its next card is the dealer's.
    is_dealers: Row<u8>,
    dealer_points: Row<u8>,
    dealer_cards: Row<u8>,
    /// A bit is set for each lane whose round has just ended one card short of its cell. The next
    /// card is then only looked at.
    pub short: u64,
    short_counts: [Count; LANES],
}

/// Returns all ones if `condition` holds, and else zero.
#[inline(always)]
pub(super) fn mask(condition: bool) -> u8 {
    u8::from(condition).wrapping_neg()
}

#[inline(always)]
fn row(lane: impl Fn(usize) -> u8) -> Row<u8> {
    let mut row = Row::splat(0);
    (0..LANES).for_each(|it| row.0[it] = lane(it));
    row
}

impl SideBetLanes {
    #[inline(always)]
    pub fn new(simulator: &Simulator) -> Self {
        let zeros = Row::splat(0);
        Self {
            places: simulator
                .places_of_side_cards(simulator.dealing.seats)
                .map(|place| place as u8),
            cards_dealt: zeros,
            own: zeros,
            others: zeros,
            is_dealers: zeros,
            dealer_points: zeros,
            dealer_cards: zeros,
            short: 0,
            short_counts: [0; LANES],
        }
    }

    /// Takes some steps of a player who does not count. Retired lanes must have no events.
    #[inline(always)]
    pub fn watch_chunk(
        &mut self,
        lanes: impl RecorderLanes,
        cards: &[Row<u8>],
        events: &mut [Row<u8>],
        counts: &mut SideBetCounts,
    ) {
        for (cards, events) in cards.iter().zip(events) {
            self.watch(lanes, (cards, events), (u64::MAX, None), counts);
            // The settler takes it that no event comes just before a round's end.
            *events = row(|it| events.0[it] & !mask(event::is_dealers_card_next(events.0[it])));
        }
    }

    /// Takes one step's cards and events, and counts the rounds that end in lanes that were
    /// `playing`. A counter had the `counts` at their start.
    #[inline(always)]
    pub fn watch(
        &mut self,
        lanes: impl RecorderLanes,
        (cards, events): (&Row<u8>, &Row<u8>),
        (playing, counts): (u64, Option<&[Count; LANES]>),
        SideBetCounts { tables, rounds }: &mut SideBetCounts,
    ) {
        let ((by_cell, by_bust), kinds) = (tables.by_cell_and_bust(), tables.kinds());
        let mut add = {
            #[inline(always)]
            |count: Count, kind: u16| {
                let rounds = &mut rounds[usize::from(count as u8) * kinds + usize::from(kind)];
                *rounds = rounds.wrapping_add(1);
            }
        };
        let kind_of = |own: u8, others: u8| by_cell[cell(own, others)];
        let count_in = |lane: usize| counts.map_or(0, |counts| counts[lane]);
        for lane in each_lane(self.short) {
            let others = self.others.0[lane].wrapping_add(cards.0[lane]);
            add(self.short_counts[lane], kind_of(self.own.0[lane], others));
        }

        let [first, second, up, next] = self.places;
        self.own = self.with_digits(&self.own, [first, second], cards);
        self.others = self.with_digits(&self.others, [up, next], cards);
        let ended = playing & lanes.lanes_with(events, event::ENDS_ROUND, event::ENDS_ROUND);
        self.short = ended & lanes.lanes_with(&self.cards_dealt, u8::MAX, next - 1);
        each_lane(self.short).for_each(|lane| self.short_counts[lane] = count_in(lane));
        for lane in each_lane(ended & !self.short) {
            add(count_in(lane), kind_of(self.own.0[lane], self.others.0[lane]));
        }
        let goes_on = row(|it| mask(events.0[it] & event::ENDS_ROUND == 0));
        self.cards_dealt = row(|it| self.cards_dealt.0[it].saturating_add(1) & goes_on.0[it]);

        if tables.follows_dealer {
            let Self { is_dealers, dealer_points: points, dealer_cards: held, .. } = self;
            *points =
                row(|it| points.0[it].wrapping_add(cards.0[it].wrapping_add(1) & is_dealers.0[it]));
            *held = row(|it| held.0[it].wrapping_sub(is_dealers.0[it]));
            let is_bust = row(|it| mask(points.0[it] > 21));
            for lane in each_lane(ended & lanes.lanes_with(&is_bust, u8::MAX, u8::MAX)) {
                add(count_in(lane), by_bust[usize::from(held.0[lane])]);
            }
            *points = row(|it| points.0[it] & goes_on.0[it]);
            *held = row(|it| held.0[it] & goes_on.0[it]);
            *is_dealers = row(|it| mask(event::is_dealers_card_next(events.0[it])));
        }
    }

    #[inline(always)]
    fn with_digits(&self, digits: &Row<u8>, places: [u8; 2], cards: &Row<u8>) -> Row<u8> {
        row(|it| with_digit(digits.0[it], places, self.cards_dealt.0[it], cards.0[it]))
    }

    /// Adds a card to the round of one lane that has run out.
    pub fn take(&mut self, lane: usize, card: Rank, before: CardTransition) {
        let ([first, second, up, next], place) = (self.places, self.cards_dealt.0[lane]);
        for (digits, places) in [(&mut self.own, [first, second]), (&mut self.others, [up, next])] {
            digits.0[lane] = with_digit(digits.0[lane], places, place, card.index() as u8);
        }
        self.cards_dealt.0[lane] = place.saturating_add(1);
        if event::is_dealers_card_next(before.event()) {
            self.dealer_points.0[lane] += card.points();
            self.dealer_cards.0[lane] += 1;
        }
    }

    /// Counts such a round once it is over, unless it ended a card short. Returns whether it did.
    pub fn finish(&self, lane: usize, count: Count, counts: &mut SideBetCounts) -> bool {
        let is_whole = self.cards_dealt.0[lane] > self.places[3];
        if is_whole {
            let (by_cell, by_bust) = counts.tables.by_cell_and_bust();
            let bust = if self.dealer_points.0[lane] > 21 { self.dealer_cards.0[lane] } else { 0 };
            let cell = cell(self.own.0[lane], self.others.0[lane]);
            counts.add_kinds(count, [by_cell[cell], by_bust[usize::from(bust)]]);
        }
        is_whole
    }
}

/// Takes a card as the first or the second of two digits, if its `place` in the round is theirs.
#[inline(always)]
fn with_digit(digits: u8, [high, low]: [u8; 2], place: u8, card: u8) -> u8 {
    let both = digits.wrapping_add(card & mask(place == low));
    if place == high { card.wrapping_mul(RANKS as u8) } else { both }
}

#[inline(always)]
fn cell(own: u8, others: u8) -> usize {
    usize::from(own) * RANKS * RANKS + usize::from(others)
}
