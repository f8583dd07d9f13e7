//! The middle stages of a round are each seat's turn, and then the dealer's.

use std::hint::select_unpredictable;

use super::dealt_cards::{Cards, DealtCards};
use super::other_hands::{IS_LIVE, IS_OVER, IS_TURNED_OVER};
use super::state::{Spot, Table, TableLanes, bit};
use crate::blackjack::kernel::automaton::{Automaton, CardTransition, event};
use crate::blackjack::kernel::recorder::{RecorderLanes, each_lane};
use crate::blackjack::strategy::Moment;
use crate::engine::{LANES, Row};

impl<L: TableLanes, const TRACKS_CARDS: bool> Table<'_, L, TRACKS_CARDS> {
    pub fn play_turns(&mut self, dealt: &mut DealtCards<L>, playing: u64) {
        let (before, mut others_live, mut own_live) =
            (usize::from(self.simulator.dealing.seats.before), 0, 0);
        for other in 0..self.first_steps.len() {
            if other != before {
                others_live |= self.play_other(dealt, playing, other);
                continue;
            }
            if let watching @ 1.. = playing & !self.spots[0].played {
                others_live |= self.play_other(dealt, watching, other);
            }
            for spot in 0..self.spots.len() {
                own_live |= self.play_spot(dealt, playing, spot);
            }
        }
        self.play_dealer(dealt, playing & !own_live, others_live);
    }

    /// Returns the seat of another player, who is known by his place in `first_steps`.
    #[inline(always)]
    fn seat_of(&self, other: usize, lane: usize) -> usize {
        let is_after = other > usize::from(self.simulator.dealing.seats.before);
        other + if is_after { usize::from(self.seats.0[lane]) - self.first_steps.len() } else { 0 }
    }

    /// Returns the lanes in which his hand is then live.
    #[inline(never)]
    fn play_other(&mut self, dealt: &mut DealtCards<L>, lanes: u64, other: usize) -> u64 {
        let cpu = self.stepper.cpu;
        cpu.vectorize(
            #[inline(always)]
            || {
                let (mut end, mut events) = (self.cursors.furthest(), Row::splat(0));
                self.others = self.first_steps[other];
                self.look_at_suits(lanes, other);
                cpu.events(&self.others, &mut events);
                let mut drawing = lanes & cpu.lanes_with(&events, IS_OVER, 0);
                while drawing != 0 && !TRACKS_CARDS && !self.other_hands.automaton.looks_at_suits {
                    end += 2;
                    drawing = self.draw_twice_for_others(dealt.up_to(end), drawing);
                }
                while drawing != 0 {
                    end += 1;
                    drawing = self.draw_for_others(dealt.up_to(end), drawing);
                    drawing &= !self.look_at_suits(drawing, other);
                }
                cpu.events(&self.others, &mut events);
                if TRACKS_CARDS
                    && self.simulator.dealing.is_face_down
                    && !self.simulator.game.indices.is_empty()
                {
                    for lane in
                        each_lane(lanes & cpu.lanes_with(&events, IS_TURNED_OVER, IS_TURNED_OVER))
                    {
                        self.set_seat_face_down(
                            dealt.up_to(end),
                            lane,
                            self.seat_of(other, lane),
                            false,
                        );
                    }
                }
                lanes & cpu.lanes_with(&events, IS_LIVE, IS_LIVE)
            },
        )
    }

    /// Gives a card to another player or to the dealer. Returns the lanes in which he is not yet done.
    #[inline(always)]
    fn draw_for_others(&mut self, cards: Cards, lanes: u64) -> u64 {
        let (transitions, stepper, mut done) =
            (self.other_hands.automaton.transitions(), self.stepper, 0);
        for lane in each_lane(lanes) {
            let (card, ..) = self.cursors.take(&stepper, cards, lane);
            let step =
                CardTransition(transitions[CardTransition(self.others.0[lane]).state() + card]);
            self.others.0[lane] = step.0;
            done |= bit(lane, step.event() & IS_OVER != 0);
        }
        lanes & !done
    }

    /// Does the same with up to two cards. Each pass ends in a branch that no CPU can foresee, so
    /// fewer passes are faster.
    #[inline(always)]
    fn draw_twice_for_others(&mut self, cards: Cards, lanes: u64) -> u64 {
        let transitions = self.other_hands.automaton.transitions();
        for lane in each_lane(lanes) {
            let position = self.cursors.positions.0[lane];
            let step = |last: u32, after| {
                transitions[CardTransition(last).state() + cards.at(position, after)]
            };
            let first = step(self.others.0[lane], 0);
            let goes_on = CardTransition(first).event() & IS_OVER == 0;
            self.others.0[lane] = select_unpredictable(goes_on, step(first, 1), first);
            self.cursors.positions.0[lane] = position + ((LANES as u32) << u32::from(goes_on));
        }
        let mut events = Row::splat(0);
        self.stepper.cpu.events(&self.others, &mut events);
        lanes & self.stepper.cpu.lanes_with(&events, IS_OVER, 0)
    }

    /// Follows any forks of another player's. Returns the lanes in which he is then done.
    #[inline(always)]
    fn look_at_suits(&mut self, lanes: u64, other: usize) -> u64 {
        let (automaton, mut done) = (&self.other_hands.automaton, 0);
        for lane in each_lane(if automaton.looks_at_suits { lanes } else { 0 }) {
            let suit_draw = |look| self.suit_draw(lane, self.seat_of(other, lane), look);
            let step = automaton
                .resolve(CardTransition(self.others.0[lane]), |it| it.holds(|_| 0, suit_draw));
            self.others.0[lane] = step.0;
            done |= bit(lane, step.event() & IS_OVER != 0);
        }
        done
    }

    /// Returns the lanes in which the spot will have the dealer draw to his end.
    #[inline(never)]
    fn play_spot(&mut self, dealt: &mut DealtCards<L>, playing: u64, number: usize) -> u64 {
        let (cpu, stepper, automaton) = (self.stepper.cpu, self.stepper, &self.simulator.automaton);
        cpu.vectorize(
            #[inline(always)]
            || {
                let (lanes, mut end) =
                    (playing & self.spots[number].played, self.cursors.furthest());
                let (mut in_turn, mut waiting) = (lanes, 0);
                while in_turn != 0 {
                    let Spot { last, events, .. } = &mut self.spots[number];
                    cpu.events(last, events);
                    let forks = in_turn & cpu.lanes_with(events, u8::MAX, event::FORK);
                    if forks != 0 {
                        self.take_forks(forks, number);
                    }
                    let spot = &mut self.spots[number];
                    in_turn = spot.settle(cpu, automaton, in_turn);
                    let mask = !(event::DEALER_AFTER_SPLIT | event::IS_LIVE);
                    waiting |= in_turn & cpu.lanes_with(&spot.events, mask, event::DEALERS_CARD);
                    in_turn &= !waiting;
                    end += usize::from(in_turn != 0);
                    let cards = dealt.up_to(end);
                    for lane in each_lane(in_turn) {
                        let card = self.cursors.take(&stepper, cards, lane);
                        spot.last.0[lane] =
                            stepper.step(spot.last.0[lane], card, &mut spot.luck[lane]);
                    }
                }
                self.spots[number].waiting = waiting;
                waiting & cpu.lanes_with(&self.spots[number].events, event::IS_LIVE, event::IS_LIVE)
            },
        )
    }

    #[inline(always)]
    fn take_forks(&mut self, lanes: u64, number: usize) {
        let seat = usize::from(self.simulator.dealing.seats.before) + number;
        for lane in each_lane(lanes) {
            let (count, early) = (self.count(lane), self.early_counts[lane]);
            let count = |moment: Moment| if moment.is_early { early } else { count };
            let fork = CardTransition(self.spots[number].last.0[lane]);
            let suit_draw = |look| self.suit_draw(lane, seat, look);
            let next = self.simulator.automaton.resolve(fork, |it| it.holds(count, suit_draw));
            let spot = &mut self.spots[number];
            (spot.last.0[lane], spot.events.0[lane]) = (next.0, next.event());
        }
    }

    /// The dealer draws for as long as any spot waits for him. He is followed on his own only in
    /// the lanes where no spot of the player's sees him to his end.
    #[inline(never)]
    fn play_dealer(&mut self, dealt: &mut DealtCards<L>, unseen_to_end: u64, others_live: u64) {
        let (cpu, stepper, automaton) = (self.stepper.cpu, self.stepper, &self.simulator.automaton);
        cpu.vectorize(
            #[inline(always)]
            || {
                let (openings, mut drawing) = (&*self.other_hands.openings, 0);
                for lane in each_lane(unseen_to_end) {
                    let step = openings[usize::from(self.openings.0[lane])].dealer
                        [(others_live >> lane & 1) as usize];
                    self.others.0[lane] = step;
                    drawing |= bit(lane, CardTransition(step).event() & IS_OVER == 0);
                }
                self.dealers_turns = self.cursors.positions;
                let mut end = self.cursors.furthest();
                while self.spots.iter().fold(drawing, |all, spot| all | spot.waiting) != 0 {
                    end += 1;
                    let cards = dealt.up_to(end);
                    // In each lane, whoever is the last to want the card takes it from the shoe.
                    for number in (0..self.spots.len()).rev() {
                        let later = self.spots[..number]
                            .iter()
                            .fold(drawing, |all, spot| all | spot.waiting);
                        self.add_luck_of_splits(cards, number);
                        let spot = &mut self.spots[number];
                        for lane in each_lane(spot.waiting & later) {
                            let card = self.cursors.peek(cards, lane);
                            spot.last.0[lane] =
                                stepper.step(spot.last.0[lane], card, &mut spot.luck[lane]);
                        }
                        for lane in each_lane(spot.waiting & !later) {
                            let card = self.cursors.take(&stepper, cards, lane);
                            spot.last.0[lane] =
                                stepper.step(spot.last.0[lane], card, &mut spot.luck[lane]);
                        }
                        cpu.events(&spot.last, &mut spot.events);
                        spot.waiting = spot.settle(cpu, automaton, spot.waiting);
                    }
                    drawing = self.draw_for_others(cards, drawing);
                }
            },
        );
    }

    /// Adds what the dealer's next card is worth to the earlier hands of a spot's split.
    #[inline(always)]
    fn add_luck_of_splits(&mut self, cards: Cards, number: usize) {
        let (Some(variate), cpu, spot) = (self.variate, self.stepper.cpu, &mut self.spots[number])
        else {
            return;
        };
        let mask = !(event::DEALERS_CARD | event::IS_LIVE);
        for lane in
            each_lane(spot.waiting & cpu.lanes_with(&spot.events, mask, event::DEALER_AFTER_SPLIT))
        {
            let by_result = &variate.dealer_card_values[&CardTransition(spot.last.0[lane]).state()];
            let values = cpu.split_card_values(by_result, spot.split_winnings[lane]);
            let (card, position, left) = self.cursors.peek(cards, lane);
            spot.luck[lane] = cpu.plus_products(
                spot.luck[lane],
                values,
                self.stepper.surprise(card, position, left),
            );
        }
    }
}

impl Spot {
    /// Adds up the settlements of the lanes that have just taken a step. Returns those whose round goes on.
    #[inline(always)]
    fn settle(&mut self, cpu: impl RecorderLanes, automaton: &Automaton, lanes: u64) -> u64 {
        let over = cpu.lanes_with(&self.events, event::ENDS_ROUND, event::ENDS_ROUND);
        for lane in each_lane(lanes & cpu.lanes_with(&self.events, event::SPLIT, event::SPLIT)) {
            let mut last = CardTransition(self.last.0[lane]);
            let kind = last.event() & !event::INDEX;
            if let Some(settlement) = automaton.take_settlement(&mut last) {
                self.settled[lane] = self.split_winnings[lane].add(settlement).0;
            }
            self.last.0[lane] = CardTransition::new(last.state(), kind).0;
        }
        lanes & !over
    }
}
