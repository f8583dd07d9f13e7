//! The last stages of a round gather its results, and make the entries for the next.

use super::dealt_cards::Cards;
use super::state::{Spot, Table, TableLanes, bit};
use crate::blackjack::kernel::Round;
use crate::blackjack::kernel::automaton::{CardTransition, Ending, event};
use crate::blackjack::kernel::recorder::each_lane;
use crate::blackjack::rules::{Hand, Rank};
use crate::blackjack::side_bets::SideCards;
use crate::engine::{LANES, Row};

impl<L: TableLanes, const TRACKS_CARDS: bool> Table<'_, L, TRACKS_CARDS> {
    /// Fills in the rounds. Returns the lanes that have used up their cards, whose rounds are good
    /// only for their entries.
    #[inline(never)]
    pub fn settle(&mut self, cards: Cards, playing: u64) -> u64 {
        self.stepper.cpu.vectorize(
            #[inline(always)]
            || {
                let (automaton, cpu) = (&self.simulator.automaton, self.stepper.cpu);
                let result = {
                    #[inline(always)]
                    |spot: &Spot, lane: usize| -> (Ending, i32) {
                        let event = CardTransition(spot.last.0[lane]).event();
                        let [plain, settled] = [automaton.ending(event), spot.settled[lane]];
                        let ending = std::hint::select_unpredictable(
                            event & event::SPLIT == 0,
                            plain,
                            settled,
                        );
                        (ending, if TRACKS_CARDS { cpu.total(spot.luck[lane]) } else { 0 })
                    }
                };
                let (first, with_more) =
                    (&self.spots[0], self.spots.get(1).map_or(0, |it| it.played));
                for lane in each_lane(playing & first.played & !with_more) {
                    let (ending, luck) = result(first, lane);
                    self.rounds[lane] = Round::of_one_spot(self.entries[lane].count, ending, luck);
                }
                for lane in each_lane(playing & (!first.played | with_more)) {
                    self.rounds[lane] = Round::of_spots(
                        self.entries[lane],
                        #[inline(always)]
                        |spot| result(&self.spots[spot], lane),
                    );
                }
                if self.simulator.side_bets.is_some() {
                    for lane in each_lane(playing & first.played) {
                        self.rounds[lane].side_cards = Some(self.side_cards(cards, lane));
                    }
                }
                playing & self.lanes_from(self.size)
            },
        )
    }

    /// Returns the lanes that have dealt at least so many cards.
    #[inline(always)]
    fn lanes_from(&self, place: usize) -> u64 {
        let (first, mut flags) =
            (u32::try_from(place.saturating_mul(LANES)).unwrap_or(u32::MAX), Row::splat(0));
        for (flag, &position) in flags.0.iter_mut().zip(&self.cursors.positions.0) {
            *flag = (position >= first).into();
        }
        self.stepper.cpu.lanes_with(&flags, 1, 1)
    }

    #[inline(always)]
    fn side_cards(&self, cards: Cards, lane: usize) -> SideCards {
        let card = |position: u32, after: usize| Rank::of_index(cards.at(position, after));
        let seats = self.simulator.dealing.seats.with_spots(self.entries[lane].spots);
        let first =
            self.simulator.places_of_side_cards(seats).map(|it| card(self.starts.0[lane], it));
        let ([_, _, up, next], opening) = (first, usize::from(self.openings.0[lane]));
        let second = self.other_hands.openings[opening].takes_second_card.then_some(next);
        let drawn = (self.dealers_turns.0[lane]..self.cursors.positions.0[lane]).step_by(LANES);
        SideCards {
            first,
            dealer: Hand::of([up].into_iter().chain(second).chain(drawn.map(|it| card(it, 0)))),
        }
    }

    /// Makes the entries of the round after so many `rounds`. Returns the lanes that have one.
    #[inline(never)]
    pub fn enter_next_round(&mut self, playing: u64, rounds: u32) -> u64 {
        self.stepper.cpu.vectorize(
            #[inline(always)]
            || {
                let simulator = self.simulator;
                let mut going_on =
                    playing & !self.lanes_from(simulator.dealing.shuffle_place(rounds));
                if !TRACKS_CARDS || simulator.counter.is_none() {
                    return going_on;
                }
                if !simulator.game.indices.is_empty() {
                    self.hidden.clone_from(&self.burnt);
                }
                for lane in each_lane(going_on) {
                    let was_in = self.entries[lane].spots > 0;
                    let unseen = {
                        #[inline(always)]
                        |_: &_| self.unseen(lane)
                    };
                    match simulator.next_entry(unseen, was_in) {
                        Some(entry) => self.entries[lane] = entry,
                        None => {
                            (self.rounds[lane].moves_on, going_on) =
                                (true, going_on & !bit(lane, true))
                        }
                    }
                }
                let spots = Row(self.entries.map(|entry| entry.spots));
                let mut lanes = !self.stepper.cpu.lanes_with(&spots, u8::MAX, 0);
                for (number, spot) in (1..).zip(&mut self.spots) {
                    spot.played = lanes;
                    lanes &= !self.stepper.cpu.lanes_with(&spots, u8::MAX, number);
                }
                going_on
            },
        )
    }
}
