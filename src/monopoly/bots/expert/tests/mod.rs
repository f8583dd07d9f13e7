//! These tests try each part in chosen positions on the classic board. The expert has seat 0 of 4.

mod building;
mod buying;
mod jail;
mod master;
mod trading;

use super::*;
use crate::monopoly::board::{Board, GameRules, JailPolicy, Token};
use crate::monopoly::bots::built_in_bots;
use crate::monopoly::play::{GameSetup, State};
use crate::monopoly::testing::classic;

const BROWN: [u8; 2] = [1, 3];
const ORANGE: [u8; 3] = [16, 18, 19];
const RED: [u8; 3] = [21, 23, 24];
const DARK_BLUE: [u8; 2] = [37, 39];

#[derive(Clone)]
struct TestTable {
    setup: GameSetup,
    state: State,
    expertise: Arc<Expertise>,
}

fn table() -> TestTable {
    table_with(ExpertParts::ALL)
}

fn table_with(parts: ExpertParts) -> TestTable {
    let setup = GameSetup::new(classic(), GameRules::default(), 200, Vec::new(), 5.0);
    let expertise = Expertise::new(parts, &setup, JailPolicy::Leave, Square::GO);
    TestTable { state: State::new(&setup.movement.board, &setup.rules, 4), setup, expertise }
}

impl TestTable {
    fn view(&self) -> ExpertView<'_> {
        ExpertView::new(&View::new(&self.setup, &self.state, 0), &self.expertise)
    }

    fn expert(&self) -> Expert<ExpertTactics> {
        Expert::new(self.expertise.parts, self.expertise.clone(), ExpertTactics::default())
    }

    fn bot(&self, name: &str) -> Box<dyn Bot> {
        built_in_bots().find(|bot| bot.name == name).unwrap().make(Some(&self.expertise)).unwrap()
    }

    fn board(&self) -> &Board {
        &self.setup.movement.board
    }

    fn changing(mut self, squares: &[u8], change: impl Fn(&mut State, &Board, usize)) -> Self {
        let board = &self.setup.movement.board;
        for &square in squares {
            change(&mut self.state, board, board.deed_at(Square(square)).unwrap());
        }
        self
    }

    fn owning(self, seat: usize, squares: &[u8]) -> Self {
        self.changing(squares, |state, board, deed| state.set_owner(board, deed, Some(seat)))
    }

    fn raised(self, squares: &[u8], level: u8) -> Self {
        self.changing(squares, |state, board, deed| state.set_level(board, deed, level))
    }

    fn built(self, seat: usize, squares: &[u8], level: u8) -> Self {
        self.owning(seat, squares).raised(squares, level)
    }

    fn with_cash(mut self, seat: usize, cash: Money) -> Self {
        self.state.players[seat].cash = cash;
        self
    }

    fn on(mut self, seats: &[usize], square: u8) -> Self {
        seats.iter().for_each(|&seat| self.state.players[seat].token = Token::on(Square(square)));
        self
    }
}
