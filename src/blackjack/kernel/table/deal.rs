//! The first stage of a round deals two cards to each hand, and the dealer's first ones.

use super::dealt_cards::Cards;
use super::other_hands::Opening;
use super::state::{Table, TableLanes, bit};
use crate::blackjack::kernel::Simulator;
use crate::blackjack::kernel::automaton::{CardTransition, event};
use crate::blackjack::kernel::control_variate::RankRow;
use crate::blackjack::kernel::rank_lanes::PairSums;
use crate::blackjack::kernel::recorder::each_lane;
use crate::blackjack::rules::{MAX_SEATS, RANKS, Rank};
use crate::engine::{LANES, Row};

impl<L: TableLanes, const TRACKS_CARDS: bool> Table<'_, L, TRACKS_CARDS> {
    #[inline(never)]
    pub fn deal(&mut self, cards: Cards, playing: u64) {
        self.stepper.cpu.vectorize(
            #[inline(always)]
            || {
                let Simulator { game, dealing, .. } = self.simulator;
                self.starts = self.cursors.positions;
                let mut with_second_card = 0;
                for spots in 0..=self.spots.len() {
                    let has = |spot: usize| self.spots.get(spot).map_or(0, |it| it.played);
                    let lanes = playing & spots.checked_sub(1).map_or(u64::MAX, has) & !has(spots);
                    // The usual cases are compiled on their own, with fewer loops.
                    with_second_card |= match (spots, self.hands) {
                        _ if lanes == 0 => 0,
                        (1, 1) => self.deal_to_seats(cards, lanes, 1, 1),
                        (2, 1) => self.deal_to_seats(cards, lanes, 2, 1),
                        (spots, hands) => self.deal_to_seats(cards, lanes, spots, hands),
                    };
                }
                if TRACKS_CARDS && !game.indices.is_empty() {
                    if dealing.is_face_down {
                        self.lay_others_down(cards, playing);
                    }
                    let aces = self.stepper.cpu.lanes_with(
                        &self.openings,
                        0xf0,
                        Opening::number(Rank::ACE.index(), 0),
                    );
                    for lane in each_lane(if game.rules.surrenders_early() {
                        playing
                    } else {
                        playing & aces
                    }) {
                        self.early_counts[lane] = self.count(lane);
                    }
                }
                self.deal_second_card(cards, with_second_card);
            },
        );
    }

    /// Deals the lanes in which the player has so many `spots`. Returns those in which the dealer
    /// takes his second card now.
    #[inline(always)]
    fn deal_to_seats(&mut self, cards: Cards, lanes: u64, spots: usize, hands: usize) -> u64 {
        let (usual, stepper) = (self.simulator.dealing.seats, self.stepper);
        let seats = usual.with_spots(spots as u8);
        let (before, all) = (usize::from(seats.before) * hands, seats.all() * hands);
        let (openings, first_steps) =
            (&*self.other_hands.openings, &self.other_hands.first_steps[..]);
        let (steps_before, steps_after) =
            self.first_steps.split_at_mut(usize::from(usual.before) + 1);
        let (steps_before, own) =
            (&mut steps_before[..seats.before.into()], &mut self.spots[..spots]);
        let mut with_second_card = 0;
        for lane in each_lane(lanes) {
            let start = self.starts.0[lane];
            let cards = cards.from(start, 2 * all + 2);
            let number = Opening::number(cards.at(0, all), cards.at(0, 2 * all + 1));
            let opening = &openings[usize::from(number)];
            (self.openings.0[lane], self.seats.0[lane]) = (number, seats.all() as u8);
            self.cursors.positions.0[lane] = start + ((2 * all + 1) * LANES) as u32;
            with_second_card |= bit(lane, opening.takes_second_card);

            // This starts some other players' turns. It returns what their first cards, and what
            // their second ones, do to the cards that are left.
            let start_others = {
                #[inline(always)]
                |rows: &mut [Row<u32>], mut place: usize| {
                    let mut gone = [RankRow::default(); 2];
                    for row in rows {
                        let mut digits = 0;
                        for (gone, first) in gone.iter_mut().zip([place, place + all + 1]) {
                            for hand in 0..hands {
                                let card = cards.at(0, first + hand);
                                (digits, *gone) =
                                    (RANKS * digits + card, stepper.without(*gone, card));
                            }
                        }
                        row.0[lane] = first_steps[opening.first_steps as usize + digits].0;
                        place += hands;
                    }
                    gone
                }
            };
            let gone_before = start_others(steps_before, 0);
            let gone_after = start_others(steps_after, before + spots * hands);

            if !TRACKS_CARDS && hands == 1 {
                for (place, spot) in (before..).zip(own.iter_mut()) {
                    let digits = [place, all, place + all + 1].into_iter();
                    let digits = digits.fold(0, |digits, it| RANKS * digits + cards.at(0, it));
                    spot.last.0[lane] = self.steps_after_deal[digits];
                }
                continue;
            }
            let (mut left, mut rounds) =
                (self.cursors.left[lane], [(0, PairSums::default()); MAX_SEATS]);
            let show = {
                #[inline(always)]
                |rounds: &mut [(u32, PairSums)], place: usize, left: RankRow| {
                    let card = (cards.at(0, place), start + (place * LANES) as u32, left);
                    for (last, luck) in rounds {
                        *last = stepper.step(*last, card, luck);
                    }
                    stepper.without(left, card.0)
                }
            };
            let deal_round = {
                #[inline(always)]
                |rounds: &mut [(u32, PairSums)], card: usize, left: RankRow| {
                    let mut left = stepper.cpu.plus(left, &gone_before[card]);
                    for hand in 0..spots * hands {
                        let spot = std::slice::from_mut(&mut rounds[hand / hands]);
                        left = show(spot, card * (all + 1) + before + hand, left);
                    }
                    stepper.cpu.plus(left, &gone_after[card])
                }
            };
            left = deal_round(&mut rounds, 0, left);
            left = show(&mut rounds[..spots], all, left);
            left = deal_round(&mut rounds, 1, left);

            for (spot, &(last, luck)) in own.iter_mut().zip(&rounds) {
                spot.last.0[lane] = last;
                if TRACKS_CARDS {
                    spot.luck[lane] = luck;
                }
            }
            if TRACKS_CARDS {
                self.cursors.left[lane] = left;
            }
        }
        with_second_card
    }

    #[inline(always)]
    fn lay_others_down(&mut self, cards: Cards, playing: u64) {
        for lane in each_lane(playing) {
            let seats = self.simulator.dealing.seats.with_spots(self.entries[lane].spots);
            let after = usize::from(seats.before + seats.own)..seats.all();
            for seat in (0..seats.before.into()).chain(after) {
                self.set_seat_face_down(cards, lane, seat, true);
            }
        }
    }

    #[inline(always)]
    fn deal_second_card(&mut self, cards: Cards, lanes: u64) {
        let (Simulator { automaton, game, .. }, stepper) = (self.simulator, self.stepper);
        for spot in &mut self.spots {
            for lane in each_lane(lanes & spot.played) {
                // The only choice so far is whether to insure.
                let mut last = CardTransition(spot.last.0[lane]);
                if TRACKS_CARDS && last.event() == event::FORK {
                    last =
                        automaton.resolve(last, |it| it.holds(|_| self.early_counts[lane], |_| 0));
                }
                spot.last.0[lane] =
                    stepper.step(last.0, self.cursors.peek(cards, lane), &mut spot.luck[lane]);
            }
        }
        let is_hidden = TRACKS_CARDS && !game.indices.is_empty() && !game.rules.dealer_exposed;
        for lane in each_lane(lanes) {
            let (card, ..) = self.cursors.take(&stepper, cards, lane);
            if is_hidden {
                self.hidden.set_face_down(stepper.cpu, lane, card, true);
            }
        }
    }
}
