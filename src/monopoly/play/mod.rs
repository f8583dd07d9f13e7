//! This module plays a whole game. Bots only make requests, which the game checks and carries out.
//!
//! The rules are in `turn`, `property` (buying and building), `trade` and `debt` (payments).
//! `extras` and `speed_die` have the house rules that need decisions. `fast_path` is a faster way
//! through the throws that need no decision.

mod bot;
mod clock;
mod debt;
mod event;
mod extras;
mod fast_path;
mod luck;
mod move_table;
mod pile;
mod player;
pub(crate) mod position;
mod property;
mod speed_die;
mod state;
#[cfg(test)]
mod tests;
mod trade;
mod turn;
mod view;

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::board::{Board, DiceRoller, GameRules, MAX_PLAYERS, Movement, Square};
use crate::engine::{Cancel, Cancelled};
use clock::{Clock, TurnOrder};
use fast_path::FastPathExit;
use move_table::{FastMove, MoveTable};
use pile::DrawPile;

pub use bot::{Bot, Dealing, Development, Extra, JailChoice, Liquidation, Trade};
pub(crate) use bot::{Shortcuts, usual_limit, usual_reserve};
pub(crate) use event::{Event, Observer, Party, Reason, SpeedFace};
pub(crate) use luck::{Luck, SeededLuck};
pub(crate) use player::{Estate, Player};
pub(crate) use state::{RentDue, State, Title};
pub use view::View;

/// The setup is all that stays the same from game to game.
#[derive(Clone)]
pub(crate) struct GameSetup {
    pub movement: Movement,
    pub rules: GameRules,
    pub max_rounds: u32,
    /// The chain expects one player to land on each deed this often in one turn.
    pub landings: Vec<f64>,
    pub purchase_threshold: f64,
    pub roller: DiceRoller,
    moves: MoveTable,
}

impl GameSetup {
    pub fn new(
        board: Arc<Board>,
        rules: GameRules,
        max_rounds: u32,
        landings: Vec<f64>,
        purchase_threshold: f64,
    ) -> Self {
        let (movement, moves) = (Movement::new(board, rules.movement), MoveTable::default());
        let roller = DiceRoller::new(rules.movement.dice);
        let setup =
            Self { movement, rules, max_rounds, landings, purchase_threshold, roller, moves };
        Self { moves: MoveTable::new(&setup), ..setup }
    }

    /// Says whether the tax on this square is a share of the player's worth.
    fn taxes_worth_on(&self, square: Square) -> bool {
        self.rules.income_tax_millionths > 0 && self.movement.board.income_tax() == Some(square)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GameResult {
    /// This is the winner's seat, or `None` if the game did not finish.
    pub winner: Option<usize>,
    pub rounds: u32,
    pub turns: u32,
}

pub(crate) struct GameInPlay<'a, L, O> {
    setup: &'a GameSetup,
    board: &'a Board,
    state: State,
    /// This is indexed by seat, as `upcoming` is.
    bots: Vec<Box<dyn Bot>>,
    /// This is true if any bot looks at the others' dealings.
    has_onlookers: bool,
    decks: Vec<DrawPile>,
    survivors: usize,
    /// The game is over once only this many players are left.
    final_survivors: usize,
    order: TurnOrder,
    /// This says what each player's next throw will do.
    upcoming: [FastMove; MAX_PLAYERS],
    luck: L,
    pub observer: O,
}

impl<'a, L: Luck, O: Observer> GameInPlay<'a, L, O> {
    /// A game is large, so it is built in its place and never copied there.
    #[inline(always)]
    pub fn new(
        setup: &'a GameSetup,
        mut state: State,
        bots: Vec<Box<dyn Bot>>,
        mut luck: L,
        observer: O,
    ) -> Self {
        let mut has_onlookers = false;
        for (player, bot) in state.players.iter_mut().zip(&bots) {
            let shortcuts = bot.shortcuts();
            player.waits_in_jail = shortcuts.waits_in_jail && !setup.rules.jail_card_sales;
            player.idles_through_sales = shortcuts.idles_through_sales;
            has_onlookers |= !shortcuts.ignores_dealings;
        }
        let board = &*setup.movement.board;
        let pile = |(deck, number)| {
            let held = state.jail_cards_held(number);
            DrawPile::new(deck, held, |cards| luck.shuffle(cards))
        };
        let decks = board.decks.iter().zip(0..).map(pile).collect();
        let (survivors, order) = (state.survivors(), TurnOrder::new(&state));
        let bankruptcies = setup.rules.bankruptcy_limit.map_or(MAX_PLAYERS, usize::from);
        let final_survivors = survivors.saturating_sub(bankruptcies).max(1);
        let upcoming = [FastMove::UNLISTED; MAX_PLAYERS];
        Self {
            setup,
            board,
            state,
            bots,
            has_onlookers,
            decks,
            survivors,
            final_survivors,
            order,
            upcoming,
            luck,
            observer,
        }
    }

    pub fn play(&mut self, cancel: Cancel) -> Result<GameResult, Cancelled> {
        /// A check may read the clock, which takes as long as a turn.
        const ROUNDS_PER_CHECK: u32 = 32;
        let (round_limit, max_rounds) = (self.setup.rules.round_limit, self.setup.max_rounds);
        let last_round = round_limit.map_or(max_rounds, |limit| limit.min(max_rounds));
        let (mut clock, mut last_unchecked) = (Clock::before_play(&self.state), 0);
        let mut last_fast_round = last_round;
        self.deal_deeds();
        (0..self.state.players.len()).for_each(|seat| self.look_ahead(seat));
        loop {
            let next = self.order.after(clock, false);
            if next.round() > last_unchecked {
                last_unchecked = last_round.min(next.round() + ROUNDS_PER_CHECK);
                if let Some(stop) = self.observer.next_stop(next.round()) {
                    self.note(Event::RoundsPlayed(clock.round()));
                    last_unchecked = last_unchecked.min(stop);
                    last_fast_round = last_unchecked;
                }
                if next.round() > last_round {
                    let winner = (round_limit == Some(last_round)).then(|| self.richest());
                    return Ok(self.end(winner, clock));
                }
                cancel.check()?;
            }
            clock = next;
            self.state.round = clock.round();
            self.note(Event::Turn { round: clock.round(), seat: clock.seat() });
            self.open_turn(clock.seat());
            if O::WATCHES
                || self.take_fast_path(&mut clock, last_fast_round) == FastPathExit::BeforeThrow
            {
                self.state.round = clock.round();
                self.finish_turn(clock.seat());
                self.look_ahead(clock.seat());
            }
            if self.is_over() {
                let winner = Some(self.richest());
                return Ok(self.end(winner, clock));
            }
        }
    }

    fn end(&mut self, winner: Option<usize>, clock: Clock) -> GameResult {
        self.note(Event::Ended);
        GameResult { winner, rounds: clock.round(), turns: clock.turns() }
    }

    fn is_over(&self) -> bool {
        self.survivors <= self.final_survivors
    }

    /// Returns the survivor who is worth most. A tie is settled by lot.
    fn richest(&mut self) -> usize {
        let seats = (0..self.state.players.len()).filter(|&seat| !self.state.players[seat].is_out);
        let mut worths: ArrayVec<_, MAX_PLAYERS> =
            seats.map(|seat| (self.state.worth(self.board, seat), seat)).collect();
        let most = worths.iter().map(|&(worth, _)| worth).max();
        worths.retain(|&mut (worth, _)| Some(worth) == most);
        worths[if worths.len() > 1 { self.luck.pick(worths.len()) } else { 0 }].1
    }

    #[inline(always)]
    fn note(&mut self, event: Event) {
        self.observer.see(&self.state, event);
    }

    /// Puts a question to the bot in a seat.
    #[inline(always)]
    fn ask<T>(&mut self, seat: usize, question: impl FnOnce(&mut dyn Bot, &View) -> T) -> T {
        question(&mut *self.bots[seat], &View::new(self.setup, &self.state, seat))
    }

    fn is_playing(&self, seat: usize) -> bool {
        !self.is_over() && !self.state.players[seat].is_out
    }

    /// Returns the seats in turn order from the next one on, with `seat` last.
    fn seats_after(&self, seat: usize) -> impl Iterator<Item = usize> + use<L, O> {
        (seat + 1..self.state.players.len()).chain(0..=seat)
    }
}
