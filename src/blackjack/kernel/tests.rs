//! Holds the kernel equal to the plain round, and the simulation equal to the solver.

use proptest::prelude::*;
use proptest::sample::select;

use super::Simulator;
use crate::blackjack::card::Pack;
use crate::blackjack::exact::Player;
use crate::blackjack::game::Game;
use crate::blackjack::rules::{HoleCard, MOST_HANDS, Rules, Surrender};
use crate::blackjack::shoe::{Dealing, Shuffle};
use crate::blackjack::tally::RoundTally;
use crate::blackjack::testing::{any_player, any_rules, benchmark_game, seeded_cases, solved_game};
use crate::engine::{Backend, Block, Tally};

fn alone(pack: Pack, shuffle: Shuffle, burn_cards: u32) -> Dealing {
    Dealing { pack, shuffle, burn_cards, other_players: 0 }
}

fn assert_kernel_equals_plain_round(game: Game, dealing: Dealing) {
    let simulator = Simulator::new(game, dealing);
    let expected = simulator.play_plainly(&Block::new(5, 9, Backend::SCALAR));
    for backend in Backend::available() {
        let counts = simulator.play_block(&Block::new(5, 9, backend));
        assert!(counts == expected, "{} differs on {dealing:?}", backend.name());
    }
}

fn any_dealing() -> impl Strategy<Value = Dealing> {
    // Many pairs make deep splits, and the small shoes run out in mid-round.
    let pairs = Pack::Finite([20, 30, 0, 0, 0, 0, 0, 30, 0, 10]);
    select(vec![
        alone(Pack::decks(6), Shuffle::AfterCards(234), 0),
        alone(Pack::decks(1), Shuffle::AfterCards(52), 1),
        alone(Pack::decks(1), Shuffle::AfterRounds(1), 0),
        alone(Pack::decks(1), Shuffle::AfterRounds(9), 3),
        alone(Pack::decks(2), Shuffle::AfterCards(61), 60),
        alone(pairs, Shuffle::AfterCards(70), 0),
        alone(Pack::Infinite, Shuffle::INFINITE_DECK, 0),
    ])
}

proptest! {
    #![proptest_config(seeded_cases(120))]

    #[test]
    fn every_back_end_plays_the_plain_round(rules in any_rules(MOST_HANDS), player in any_player(), dealing in any_dealing()) {
        assert_kernel_equals_plain_round(solved_game(dealing.pack, rules, player).0, dealing);
    }
}

#[test]
fn every_back_end_plays_the_benchmark_game_at_any_table() {
    for dealing in [
        alone(Pack::decks(6), Shuffle::AfterCards(234), 0),
        alone(Pack::decks(1), Shuffle::AfterCards(1), 0),
        alone(Pack::decks(1), Shuffle::AfterCards(52), 0),
        alone(Pack::decks(8), Shuffle::AfterRounds(300), 50),
        alone(Pack::Infinite, Shuffle::AfterRounds(3), 0),
        // Counts above 32,767 would go wrong in a signed comparison, and draws are often rejected.
        alone(Pack::decks(1000), Shuffle::AfterCards(30_000), 0),
    ] {
        assert_kernel_equals_plain_round(benchmark_game(), dealing);
    }
}

/// Plays `blocks` blocks, and allows four standard errors.
fn assert_simulation_agrees(rules: Rules, player: Player, dealing: Dealing, blocks: u64) {
    let (game, exact) = solved_game(dealing.pack, rules, player);
    let simulator = Simulator::new(game, dealing);
    let mut tally = RoundTally::default();
    (0..blocks).for_each(|block| {
        tally.merge(&simulator.play_block(&Block::new(1, block, Backend::fastest())).tally())
    });
    let ev = tally.ev(1.5).unwrap();
    assert!(
        (ev.value - exact).abs() < 4.0 * ev.standard_error,
        "{ev:?} against {exact} for {rules:?}, {dealing:?}"
    );
}

proptest! {
    #![proptest_config(seeded_cases(24))]

    #[test]
    fn a_fresh_shoe_each_round_agrees_with_the_solver(
        rules in any_rules(MOST_HANDS),
        player in any_player(),
        pack in select(vec![Pack::decks(1), Pack::decks(6), Pack::Infinite]),
    ) {
        assert_simulation_agrees(rules, player, alone(pack, Shuffle::AfterRounds(1), 0), 300);
    }
}

#[test]
fn the_rules_with_no_reference_figure_agree_with_the_solver() {
    let usual = Rules::default();
    for rules in [
        Rules { charlie: Some(5), ..usual },
        Rules { dealer_22_pushes: true, ..usual },
        Rules { hole_card: HoleCard::OriginalBetsOnly, ..usual },
        Rules { surrender: Surrender::EarlyVersusTen, ..usual },
    ] {
        assert_simulation_agrees(
            rules,
            Player::Composition,
            alone(Pack::decks(2), Shuffle::AfterRounds(4), 0),
            4000,
        );
    }
}

#[test]
fn a_fixed_number_of_rounds_keeps_the_fresh_shoe_ev_at_a_full_table() {
    let dealing = Dealing {
        pack: Pack::decks(2),
        shuffle: Shuffle::AfterRounds(3),
        burn_cards: 2,
        other_players: 3,
    };
    assert_simulation_agrees(Rules::default(), Player::BestChart, dealing, 150);
}
