//! These tests compare the chain with the walk on random boards, and try it on awkward ones.

use proptest::prelude::*;
use proptest::sample::select;

use super::walk::{Arrival, Walker};
use super::{Chain, distance};
use crate::engine::{Backend, Block, Cancel};
use crate::monopoly::board::{
    Board, Dice, GameRules, JailPolicy, Movement, MovementRules, Square, Token,
};
use crate::monopoly::testing::{any_board, any_movement_rules, classic, read_board};
use crate::stats::WideSums;
use crate::testing::seeded_cases;

#[test]
fn a_periodic_chain_has_an_exact_position_and_an_average_long_run() {
    let dice = Dice::parse("6d1").unwrap();
    let rules = MovementRules { dice, square_effects: false, ..GameRules::default().movement };
    let chain = Chain::new(&Movement::new(classic(), rules), JailPolicy::Leave);
    assert_eq!(chain.recurrent_class(Square(1)).ok().unwrap().period, 20);
    let after = chain.after_throws(Square(1), 1_000_000_000_003, Cancel::NEVER).unwrap();
    assert_eq!((after[19], after.iter().sum::<f64>()), (1.0, 1.0));
    for (square, share) in chain.long_run(Square(1)).into_iter().enumerate() {
        let is_right = if square % 2 == 0 { share == 0.0 } else { (share - 0.05).abs() < 1e-15 };
        assert!(is_right, "square {square}");
    }
}

#[test]
fn very_many_throws_reach_the_long_run_and_still_sum_to_one() {
    let chain =
        Chain::new(&Movement::new(classic(), GameRules::default().movement), JailPolicy::Stay);
    assert_eq!(chain.states().len(), 123);
    assert_eq!(chain.recurrent_class(Square::GO).unwrap().period, 1);
    assert_eq!(
        chain.after_throws(Square::GO, 0, Cancel::NEVER).unwrap(),
        chain.certainly(Token::on(Square::GO))
    );
    for throws in [1_000_000_000_000, i64::MAX as u64] {
        let after = chain.after_throws(Square::GO, throws, Cancel::NEVER).unwrap();
        assert!((after.iter().sum::<f64>() - 1.0).abs() < 1e-15);
        let mut pairs = after.iter().zip(chain.long_run(Square::GO));
        assert!(pairs.all(|(after, share)| (after - share).abs() < 1e-14));
    }
}

#[test]
fn two_traps_leave_no_one_long_run() {
    // Moving by one, a token that reaches 2 or 4 is always sent back to it.
    let board = read_board(
        "squares = [{ name = 'a', kind = 'go' }, { name = 'b', kind = 'card', deck = 'fork' }, { name = 'c', kind = 'nothing' },\
        { name = 'd', kind = 'card', deck = 'back' }, { name = 'e', kind = 'nothing' }, { name = 'f', kind = 'card', deck = 'back' }]\n\
        rules.dice = '1d1'\ndecks.back.cards = [{ effect = 'move_by', squares = -1 }]\n\
        decks.fork.cards = [{ effect = 'move_to', square = 2 }, { effect = 'move_to', square = 4 }]",
    );
    let board = board.unwrap();
    let chain = Chain::new(&Movement::new(board.clone(), board.rules.movement), JailPolicy::Leave);
    let traps = chain.recurrent_class(Square::GO).err();
    assert!(matches!(traps, Some([Square(2), Square(4)] | [Square(4), Square(2)])));
    assert_eq!(chain.long_run(Square(2)), [0.0, 0.0, 1.0, 0.0, 0.0, 0.0]);
}

proptest! {
    #![proptest_config(seeded_cases(60))]

    /// Landings and rent depend on every rule of movement. There are some 700 comparisons, so each
    /// is allowed 4.5 standard errors.
    #[test]
    fn the_walk_earns_the_rent_that_the_chain_expects(
        board in any_board(),
        rules in any_movement_rules(),
        policy in select(&[JailPolicy::Leave, JailPolicy::Stay]),
    ) {
        const TURNS: u32 = 40;
        let movement = Movement::new(board.clone(), rules);
        let (chain, walker) = (Chain::new(&movement, policy), Walker::new(&movement, policy));
        for state in 0..chain.states().len() {
            prop_assert!((chain.edges(state).map(|(_, chance)| chance).sum::<f64>() - 1.0).abs() < 1e-13);
        }

        let mut sums = WideSums::default();
        let block = Block::new(1, 0, Backend::SCALAR);
        for game in 0..4000 {
            let (mut generator, mut token) = (block.generator(game), Token::on(Square::GO));
            let mut measures = vec![0; 2 * board.deeds.len()];
            (0..TURNS).for_each(|_| walker.turn(&mut token, &mut generator, |arrival, generator| {
                let Arrival { token, rent, total } = arrival;
                let Some(deed) = board.deed_at(token.square) else { return };
                let (kind, throw) = (board.deeds[deed].kind, || walker.roller.throw(generator).total);
                measures[2 * deed] += 1;
                measures[2 * deed + 1] += Board::rent_due(kind, 3, rent, total, throw);
            }));
            sums.add_unit(1, &measures);
        }
        let expected = chain.landings_in(TURNS, Square::GO, false, Cancel::NEVER).unwrap().into_iter().flat_map(|landings| [landings.count, landings.rent(3)]);
        for (measure, expected) in expected.enumerate() {
            let found = sums.per_work(measure).unwrap();
            prop_assert!((found.value - expected).abs() <= 4.5 * found.standard_error + 1e-12, "{found:?} against {expected}");
        }
    }
}

/// With dice alone the matrix is circulant, so its eigenvalues are the dice's Fourier coefficients.
#[test]
fn the_second_eigenvalue_and_the_mixing_time_are_those_of_a_walk_round_a_circle() {
    for (text, mixes) in [("2d6", true), ("1d2", true), ("3d7", true), ("2d1", false)] {
        let dice = Dice::parse(text).unwrap();
        let rules = MovementRules { dice, square_effects: false, ..GameRules::default().movement };
        let chain = Chain::new(&Movement::new(classic(), rules), JailPolicy::Leave);
        let settling = chain.settling(Square::GO, 0, Cancel::NEVER).unwrap();
        let modulus = |wave: u32| {
            let part = |of: fn(f64) -> f64| -> f64 {
                let angle =
                    |total: u16| std::f64::consts::TAU * f64::from(wave * u32::from(total)) / 40.0;
                dice.throws().iter().map(|(throw, chance)| chance * of(angle(throw.total))).sum()
            };
            part(f64::cos).hypot(part(f64::sin))
        };
        let expected = (1..40).map(modulus).fold(0.0, f64::max);
        assert!((settling.second_eigenvalue - expected).abs() < 1e-6, "{text}");

        // Every start is like every other, so one of them gives the mixing time.
        let long_run = chain.long_run(Square::GO);
        let after = |rolls| chain.after_throws(Square::GO, rolls, Cancel::NEVER).unwrap();
        let first = (0..1000).find(|&rolls| distance(&after(rolls), &long_run) <= 0.25);
        assert_eq!((settling.mixing_time, first.is_some()), (first, mixes), "{text}");
    }
}
