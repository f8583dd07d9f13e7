//! This is the fast path. Most throws need no decision: they move a token and some cash, and are
//! read from the table of moves. Any other throw is left, untouched, to the game's own rules, and
//! a test holds games that take the fast path equal to games that do not.

use std::hint::select_unpredictable;

use super::clock::Clock;
use super::move_table::{AfterMove, FastMove, FastMoves, RowStart};
use super::pile::DrawPile;
use super::player::Player;
use super::state::RentsDue;
use super::{GameInPlay, Luck, Observer};
use crate::monopoly::board::Money;

/// This says why the fast path stopped. The clock is left on the turn in question.
#[derive(PartialEq, Eq)]
pub(super) enum FastPathExit {
    /// The player's next throw is for the game's own rules.
    BeforeThrow,
    /// The next turn starts with a question, or is past the `last_round`.
    AfterTurn,
}

impl<L: Luck, O: Observer> GameInPlay<'_, L, O> {
    /// Looks up what a player's next throw will do, so that the turn need not wait for it. It must
    /// be called whenever anything but the fast path has moved the token or used a throw.
    #[inline(always)]
    pub(super) fn look_ahead(&mut self, seat: usize) {
        // The table does not mark a first lap as done, so all of it is left unlisted.
        if !O::WATCHES && !self.state.players[seat].is_on_first_lap {
            let row = self.setup.moves.row(self.state.players[seat].token);
            self.upcoming[seat] = self.setup.moves.table().of_throw(row, self.luck.peek(seat));
        }
    }

    /// Plays on from the first throw of the clock's turn, for as long as the table has the moves.
    #[inline(never)]
    pub(super) fn take_fast_path(&mut self, clock: &mut Clock, last_round: u32) -> FastPathExit {
        let Self { setup, state, decks, order, luck, upcoming, .. } = self;
        let (moves, mut now) = (setup.moves.table(), *clock);
        let mut fast = FastPathState {
            players: &mut state.players,
            rents_due: &state.rents_due,
            decks,
            rent_in_jail: setup.rules.rent_in_jail,
        };
        let exit = loop {
            let seat = now.seat();
            let Some((row, again)) = fast.apply(moves, seat, &upcoming[seat]) else {
                break FastPathExit::BeforeThrow;
            };
            luck.pass(seat);
            upcoming[seat] = moves.of_throw(row, luck.peek(seat));
            // Doubles are too common to branch on, so `again` has no part in this test.
            let next = order.after(now, again);
            if next.round() > last_round || fast.players[next.seat()].has_questions() {
                break if again { FastPathExit::BeforeThrow } else { FastPathExit::AfterTurn };
            }
            now = next;
        };
        *clock = now;
        exit
    }
}

/// These are the parts of a game that the fast path touches.
struct FastPathState<'a> {
    players: &'a mut [Player],
    rents_due: &'a RentsDue,
    decks: &'a mut [DrawPile],
    rent_in_jail: bool,
}

impl FastPathState<'_> {
    /// Returns the token's new row, and whether to throw again. With `None`, nothing has changed.
    #[inline(always)]
    fn apply(
        &mut self,
        moves: FastMoves,
        seat: usize,
        thrown: &FastMove,
    ) -> Option<(RowStart, bool)> {
        let cash = self.players[seat].cash;
        if thrown.after == AfterMove::Rest {
            self.rest(seat, cash, thrown)?;
            return Some((thrown.row, thrown.again));
        }
        let AfterMove::Draw(deck) = thrown.after else { return None };
        let drawn = moves.of_card(thrown.row, self.decks[usize::from(deck)].top()?);
        let cash = cash + Money::from(thrown.income);
        if cash < 0 || drawn.after != AfterMove::Rest {
            return None;
        }
        self.rest(seat, cash, drawn)?;
        self.decks[usize::from(deck)].put_top_underneath();
        Some((drawn.row, thrown.again & drawn.again))
    }

    /// Ends a throw with its `last` move, unless the deed is for sale or `cash` falls short.
    #[inline(always)]
    fn rest(&mut self, seat: usize, cash: Money, last: &FastMove) -> Option<()> {
        let due = self.rents_due[usize::from(last.deed)];
        let owner = usize::from(due.owner);
        if !self.players.get(owner)?.collects_rent(self.rent_in_jail) {
            return None;
        }
        // Paying nothing costs less than a branch on whose deed it is.
        let rent = select_unpredictable(owner == seat, 0, Money::from(due.rent))
            * Money::from(last.rent_times);
        let cash = Some(cash + Money::from(last.income) - rent).filter(|&cash| cash >= 0)?;
        let player = &mut self.players[seat];
        (player.cash, player.token) = (cash, last.token);
        self.players[owner].cash += rent;
        Some(())
    }
}
