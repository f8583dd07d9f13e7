//! These tests compare the fast path with the game's own rules, which a watched game alone uses.

use proptest::prelude::*;

use super::invariants::{Case, any_case};
use super::*;
use crate::monopoly::board::{Dice, MAX_MONEY};
use crate::monopoly::play::GameResult;
use crate::monopoly::testing::read_board;
use crate::testing::seeded_cases;

/// Returns the game's result, and all that the players have at its end.
fn outcome(case: &Case, first: usize, observer: impl Observer) -> (GameResult, String) {
    case.play(State { turn: first, ..case.start() }, observer, |result, game| {
        let State { players, titles, houses, hotels, pot, turn, .. } = &game.state;
        let players = players.iter().map(|it| (it.cash, it.token, &it.jail_cards, it.is_out));
        (result, format!("{:?}", (players.collect::<Vec<_>>(), titles, houses, hotels, pot, turn)))
    })
}

proptest! {
    #![proptest_config(seeded_cases(2000))]

    #[test]
    fn a_game_on_the_fast_path_ends_as_one_that_is_watched(case in any_case(), first in 0..8_usize) {
        let first = first % case.bots.len();
        prop_assert_eq!(outcome(&case, first, ()), outcome(&case, first, Vec::new()));
    }
}

#[test]
fn throws_too_many_and_salaries_too_large_for_the_table_are_played_all_the_same() {
    let mut rules = GameRules { salary: MAX_MONEY, ..GameRules::default() };
    rules.movement.dice = Dice::parse("10d100").unwrap();
    let tiny = "squares = [{ name = 'x', kind = 'free_parking' }, { name = 'x', kind = 'jail' }]";
    for board in [classic(), read_board(tiny).unwrap()] {
        let case = Case { board, rules, bots: vec![0; 3], seed: 1 };
        assert_eq!(outcome(&case, 0, ()), outcome(&case, 0, Vec::new()));
    }
}
