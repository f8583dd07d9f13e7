//! A whole game. Bots only make requests: the game checks each, and carries it out or not.
//!
//! This file has the turn. `property` has buying, building and trading, and `debt` has payments.

mod debt;
mod event;
mod luck;
mod pile;
mod property;
mod state;
#[cfg(test)]
mod tests;

pub(crate) use event::{Event, Observer, Party, Reason};
pub(crate) use luck::{Luck, SeededLuck};
use pile::Pile;
pub(crate) use state::State;
use state::Toll;

use super::board::{Board, Card, Money, RentRule, Space, Square, Step};
use super::bots::{Bot, JailChoice, View};
use super::movement::{Fate, Movement};
use super::rules::Rules;

/// Decks in a fixed order can fall into step and loop where shuffled ones could not. After this
/// many cards in a row, the token rests.
const MOST_CARDS_IN_A_ROW: u32 = 10_000;

/// All that stays the same from game to game.
#[derive(Clone)]
pub(crate) struct Setting {
    pub movement: Movement,
    pub rules: Rules,
    pub max_rounds: u32,
    /// By deed, the landings of one player in one turn, from the chain.
    pub landings: Vec<f64>,
    pub purchase_threshold: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ending {
    /// A seat. `None` if the game did not finish.
    pub winner: Option<usize>,
    pub rounds: u32,
    pub turns: u32,
}

pub(crate) struct Game<'a, L, O> {
    setting: &'a Setting,
    board: &'a Board,
    state: State,
    /// By seat.
    bots: Vec<Box<dyn Bot>>,
    decks: Vec<Pile>,
    survivors: usize,
    luck: L,
    pub observer: O,
}

impl<'a, L: Luck, O: Observer> Game<'a, L, O> {
    pub fn new(
        setting: &'a Setting,
        state: State,
        bots: Vec<Box<dyn Bot>>,
        mut luck: L,
        observer: O,
    ) -> Self {
        let board = &*setting.movement.board;
        let mut decks: Vec<Vec<Card>> = board.decks.iter().map(|deck| deck.cards.clone()).collect();
        for &held in state.players.iter().flat_map(|player| &player.jail_cards) {
            let deck = &mut decks[usize::from(held)];
            deck.remove(
                deck.iter()
                    .position(|&card| card == Card::GetOutOfJail)
                    .expect("a position holds only cards that exist"),
            );
        }
        decks.iter_mut().for_each(|deck| luck.shuffle(deck));
        let decks = decks.into_iter().map(Pile::new).collect();
        Self { setting, board, survivors: state.survivors(), state, bots, decks, luck, observer }
    }

    pub fn play(&mut self) -> Ending {
        let (seats, first) = (self.state.players.len(), self.state.turn);
        let mut turns = 0;
        for round in 1..=self.setting.max_rounds {
            for place in first..first + seats {
                let seat = if place < seats { place } else { place - seats };
                if self.state.players[seat].is_out {
                    continue;
                }
                self.note(Event::Turn { round, seat });
                self.take_turn(seat);
                turns += 1;
                if self.survivors == 1 {
                    return Ending {
                        winner: self.state.players.iter().position(|player| !player.is_out),
                        rounds: round,
                        turns,
                    };
                }
            }
        }
        Ending { winner: None, rounds: self.setting.max_rounds, turns }
    }

    #[inline(always)]
    fn note(&mut self, event: Event) {
        self.observer.see(&self.state, event);
    }

    /// Puts a question to the bot in a seat.
    #[inline(always)]
    fn ask<T>(&mut self, seat: usize, question: impl FnOnce(&mut dyn Bot, &View) -> T) -> T {
        question(&mut *self.bots[seat], &View::new(self.setting, &self.state, seat))
    }

    fn is_playing(&self, seat: usize) -> bool {
        self.survivors > 1 && !self.state.players[seat].is_out
    }

    /// The seats in turn order from the next one on, with `seat` last.
    fn seats_after(&self, seat: usize) -> impl Iterator<Item = usize> + use<L, O> {
        (seat + 1..self.state.players.len()).chain(0..=seat)
    }

    /// Who gets taxes, fines and what cards say to pay.
    fn tax_office(&self) -> Party {
        if self.setting.rules.free_parking_pot { Party::Pot } else { Party::Bank }
    }

    #[inline(always)]
    fn take_turn(&mut self, seat: usize) {
        self.manage_property(seat);
        if self.state.players[seat].token.is_in_jail() {
            self.offer_release(seat);
        }
        loop {
            let throw = self.luck.throw(seat);
            self.note(Event::Threw(throw));
            let Fate::Moves { again, pays_fine } =
                self.setting.movement.fate(&mut self.state.players[seat].token, throw)
            else {
                return self.note(Event::Jailed);
            };
            if pays_fine {
                self.pay(seat, self.tax_office(), self.board.jail_fine, Reason::Fine);
                if !self.is_playing(seat) {
                    return;
                }
            }
            let is_free = self.advance(seat, throw.total);
            if !(again && is_free && self.is_playing(seat)) {
                return;
            }
        }
    }

    #[inline(never)]
    fn offer_release(&mut self, seat: usize) {
        let choice = self.ask(seat, |bot, view| bot.in_jail(view));
        let player = &mut self.state.players[seat];
        if choice == JailChoice::UseCard
            && let Some(deck) = player.jail_cards.pop()
        {
            player.token.misses = None;
            self.decks[usize::from(deck)].take_back_jail_card();
            self.note(Event::UsedJailCard);
        } else if choice == JailChoice::Pay && player.cash >= self.board.jail_fine {
            player.token.misses = None;
            self.pay(seat, self.tax_office(), self.board.jail_fine, Reason::Fine);
        }
    }

    /// Moves by a throw, and settles each square on the way. `false` if that ends in jail.
    #[inline(always)]
    fn advance(&mut self, seat: usize, total: u16) -> bool {
        let step = self.board.forward(self.state.players[seat].token.square, total);
        self.arrive(seat, step, total) || self.follow_square(seat, step.to, total)
    }

    /// Settles a square that is more than a toll, and any that its cards lead to.
    #[inline(never)]
    fn follow_square(&mut self, seat: usize, mut square: Square, total: u16) -> bool {
        for _ in 0..MOST_CARDS_IN_A_ROW {
            let card = match self.setting.movement.space(square) {
                Space::Deed(deed) => {
                    self.offer_deed(seat, deed.into());
                    break;
                }
                Space::Card(deck) => self.draw(seat, deck),
                Space::GoToJail => Card::GoToJail,
                Space::Tax(amount) => {
                    self.pay(seat, self.tax_office(), amount, Reason::Tax);
                    break;
                }
                Space::FreeParking => {
                    self.transfer(
                        Party::Pot,
                        Party::Player(seat),
                        self.state.pot,
                        Reason::FreeParking,
                    );
                    break;
                }
                Space::Nothing => break,
            };
            if matches!(card, Card::GoToJail) {
                self.state.players[seat].token = self.setting.movement.jailed();
                self.note(Event::Jailed);
                return false;
            }
            let Some(step) = self.board.step_of(card, square) else {
                self.settle_card(seat, card);
                break;
            };
            if self.arrive(seat, step, total) {
                break;
            }
            square = step.to;
        }
        true
    }

    /// Moves the token, and pays any salary and toll. `true` if that settles the square.
    #[inline(always)]
    fn arrive(&mut self, seat: usize, step: Step, total: u16) -> bool {
        let Rules { salary, double_salary_on_go, .. } = self.setting.rules;
        self.state.players[seat].token.square = step.to;
        self.note(Event::Moved(step.to));
        let bonus = double_salary_on_go & (step.to == Square::GO) & (step.laps > 0);
        self.transfer(
            Party::Bank,
            Party::Player(seat),
            salary * (Money::from(step.laps) + Money::from(bonus)),
            Reason::Salary,
        );
        self.state.tolls[step.to.index()]
            .map(|toll| self.pay_rent(seat, toll, step.rent, total))
            .is_some()
    }

    #[inline(always)]
    fn pay_rent(&mut self, seat: usize, toll: Toll, rule: RentRule, total: u16) {
        let owner = usize::from(toll.owner);
        let is_barred =
            !self.setting.rules.rent_in_jail && self.state.players[owner].token.is_in_jail();
        // Paying nothing costs less than a branch on whose deed it is.
        let is_due = (owner != seat) & toll.earns & !is_barred;
        let rent = Board::rent_due(toll.kind, toll.rent, rule, total, || {
            if is_due { self.luck.fresh_throw() } else { 0 }
        });
        self.pay(
            seat,
            Party::Player(owner),
            std::hint::select_unpredictable(is_due, rent, 0),
            Reason::Rent,
        );
    }

    #[inline(always)]
    fn draw(&mut self, seat: usize, number: u8) -> Card {
        let deck = &mut self.decks[usize::from(number)];
        if self.board.decks[usize::from(number)].shuffle_every_draw && deck.len() > 0 {
            deck.cut(self.luck.pick(deck.len()));
        }
        let card = deck.draw().unwrap_or(Card::Nothing);
        if matches!(card, Card::GetOutOfJail) {
            self.state.players[seat].jail_cards.push(number);
        }
        self.note(Event::Drew(card));
        card
    }

    /// The cards about money.
    fn settle_card(&mut self, seat: usize, card: Card) {
        match card {
            Card::Collect(amount) => {
                self.transfer(Party::Bank, Party::Player(seat), amount, Reason::Card)
            }
            Card::Pay(amount) => self.pay(seat, self.tax_office(), amount, Reason::Card),
            Card::Repairs { house, hotel } => {
                let buildings = self
                    .state
                    .deeds_of(seat)
                    .map(|deed| self.board.buildings(deed, self.state.titles[deed].level));
                let bill = buildings
                    .map(|(houses, hotels)| {
                        house * Money::from(houses) + hotel * Money::from(hotels)
                    })
                    .sum();
                self.pay(seat, self.tax_office(), bill, Reason::Card);
            }
            Card::CollectFromEachPlayer(amount) | Card::PayEachPlayer(amount) => {
                for other in self.seats_after(seat).filter(|&other| other != seat) {
                    let (payer, payee) = if matches!(card, Card::PayEachPlayer(_)) {
                        (seat, other)
                    } else {
                        (other, seat)
                    };
                    if self.is_playing(seat) && self.is_playing(other) {
                        self.pay(payer, Party::Player(payee), amount, Reason::Card);
                    }
                }
            }
            _ => {}
        }
    }
}
