//! The Monopoly tests share these boards and generators of random cases.

use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::board::{self, BUILT_IN, Board, Dice, MovementRules};
use crate::config::Source;

pub(crate) fn read_board(text: &str) -> Result<Arc<Board>, String> {
    let board = board::parse(&Source::new("board.toml", text, Default::default()));
    board.map(Arc::new).map_err(|error| error.to_string())
}

pub(crate) fn classic() -> Arc<Board> {
    read_board(BUILT_IN[0].1).unwrap()
}

const SQUARES: [&str; 10] = [
    "kind = 'street', group = 'a', price = 60, house_cost = 50, rent = [4, 20, 60, 180, 320, 450]",
    "kind = 'street', group = 'b', price = 155, house_cost = 75, rent = [25, 200, 700]",
    "kind = 'street', group = 'c', price = 300, house_cost = 200, rent = [30, 150, 450, 1000]",
    "kind = 'railroad', price = 200, rent = [25, 50]",
    "kind = 'utility', price = 150, rent = [4, 10]",
    "kind = 'card', deck = 'one'",
    "kind = 'card', deck = 'two'",
    "kind = 'tax', amount = 120",
    "kind = 'go_to_jail'",
    "kind = 'free_parking'",
];

const CARDS: [&str; 12] = [
    "effect = 'move_to', square = 0",
    "effect = 'move_to', square = 4",
    "effect = 'move_by', squares = -3",
    "effect = 'move_by', squares = 1",
    "effect = 'move_to_next_railroad', times = 2",
    "effect = 'move_to_next_utility', times = 10",
    "effect = 'go_to_jail'",
    "effect = 'keep_jail_card'",
    "effect = 'pay', amount = 150",
    "effect = 'collect_from_each_player', amount = 90",
    "effect = 'pay_each_player', amount = 80",
    "effect = 'repairs', house = 40, hotel = 115",
];

pub(crate) fn any_board() -> impl Strategy<Value = Arc<Board>> {
    any_board_text().prop_map(|text| read_board(&text).unwrap())
}

prop_compose! {
/// Generates small boards with every kind of square, and decks that move tokens about a lot.
    pub(crate) fn any_board_text()(
        squares in vec(select(&SQUARES), 0..14).prop_flat_map(|more| Just([&SQUARES[3..7], &more, &["kind = 'jail'"]].concat()).prop_shuffle()),
        decks in [vec(select(&CARDS), 0..5), vec(select(&CARDS), 0..5)],
        switches in any::<[bool; 3]>(),
    ) -> String {
        let squares: Vec<String> = squares.iter().map(|square| format!("{{ name = 'x', {square} }}")).collect();
        let [one, two] = decks.map(|cards| cards.iter().map(|card| format!("{{ {card} }}, ")).collect::<String>());
        let ([holds, hotel, shuffled], rest) = (switches, "{ effect = 'collect', amount = 10 }");
        format!(
            "jail_holds = {holds}\ntop_level_is_hotel = {hotel}\nsquares = [{}]\n\
            decks.one = {{ cards = [{one}{rest}], shuffle_every_draw = {shuffled} }}\ndecks.two.cards = [{two}{rest}]",
            squares.join(", ")
        )
    }
}

prop_compose! {
    pub(crate) fn any_movement_rules()(
        dice in select(&["1d6", "2d2", "2d6", "3d3", "4d9"]),
        doubles_roll_again in any::<bool>(),
        doubles_to_jail in 0..4_u8,
        jail_throws in select(&[1, 2, 3, 3_u8]),
    ) -> MovementRules {
        MovementRules { dice: Dice::parse(dice).unwrap(), doubles_roll_again, doubles_to_jail, square_effects: true, jail_throws }
    }
}
