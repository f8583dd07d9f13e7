//! These tests choose each card, in the order: player, up card, player, then as they are drawn.

mod family;

use crate::blackjack::rules::Payoff::{Natural, Parts};
use crate::blackjack::rules::{DoubleOn, HoleCard, Occurrence, Payoff, Rules, Surrender};
use crate::blackjack::strategy::{Chart, Game, Strategy};
use crate::blackjack::testing::{play_cards, play_cards_for_facts, standard_game};

#[track_caller]
fn play(rules: Rules, cards: &str) -> Payoff {
    play_cards(&standard_game(rules), 1, 0, cards)
}

fn usual() -> Rules {
    Rules::default()
}

#[test]
fn the_higher_total_wins_and_equal_totals_push() {
    assert_eq!(play(usual(), "T 9 T  T"), Parts(2));
    assert_eq!(play(usual(), "T 9 9  T"), Parts(0));
    assert_eq!(play(usual(), "T 9 8  T"), Parts(-2));
    assert_eq!(play(usual(), "T 6 3  T T"), Parts(2));
}

#[test]
fn a_natural_wins_unless_the_dealer_has_one() {
    assert_eq!(play(usual(), "A 6 T  5"), Natural);
    assert_eq!(play(usual(), "A T T  A"), Parts(0));
}

#[test]
fn the_dealer_shows_his_hole_card_but_draws_only_for_a_live_hand() {
    assert_eq!(play(usual(), "T 7 6  T  2"), Parts(-2));
}

#[test]
fn a_side_bet_on_his_hand_makes_the_dealer_finish_it() {
    let game = Game { dealer_finishes: true, ..standard_game(usual()) };
    assert_eq!(play_cards(&game, 1, 0, "T 7 6  T  2 5 T"), Parts(-2));
    assert_eq!(play_cards(&game, 1, 0, "A 6 T  5 9"), Natural);
}

#[test]
fn a_round_has_its_final_wager_and_what_occurred_in_any_hand() {
    use Occurrence::{Bust, Double, Split};
    let (late, free) =
        (Rules { surrender: Surrender::Late, ..usual() }, Rules { free_double: true, ..usual() });
    for (rules, cards, wager, occurred) in [
        (usual(), "A T T  A", 1, &[Occurrence::Natural][..]),
        (usual(), "6 T 5  A", 1, &[]),
        (Rules { hole_card: HoleCard::AllBetsLost, ..usual() }, "6 T 5  9  A", 2, &[Double]),
        (usual(), "8 7 8  3 9  6 T  T", 3, &[Double, Split, Bust]),
        (late, "T T 6  9", 1, &[Occurrence::Surrender]),
        (free, "6 7 5  9  T", 1, &[Double]),
    ] {
        let (_, facts) = play_cards_for_facts(&standard_game(rules), 1, 0, cards);
        let found: Vec<_> = Occurrence::ALL.into_iter().filter(|&it| facts.has(it)).collect();
        assert_eq!((facts.wager, &found[..]), (wager, occurred), "{cards}");
    }
}

#[test]
fn a_peek_ends_the_round_before_any_double() {
    assert_eq!(play(usual(), "6 T 5  A"), Parts(-2));
    assert_eq!(play(usual(), "6 T 5  9  T"), Parts(4));
}

#[test]
fn soft_17_is_hit_only_by_rule() {
    assert_eq!(play(usual(), "T 6 8  A"), Parts(2));
    assert_eq!(play(Rules { hit_soft_17: true, ..usual() }, "T 6 8  A 4"), Parts(-2));
}

#[test]
fn a_double_that_is_not_allowed_falls_back_on_the_chart() {
    let limited = |double_on| Rules { double_on, ..usual() };
    assert_eq!(play(limited(DoubleOn::NineToEleven), "5 6 4  T  T T"), Parts(4));
    assert_eq!(play(limited(DoubleOn::TenToEleven), "5 6 4  T  T T"), Parts(2));
    assert_eq!(play(limited(DoubleOn::NineToEleven), "A 6 7  T T"), Parts(2));
    assert_eq!(play(limited(DoubleOn::None), "5 6 6  T  T T"), Parts(2));
    assert_eq!(play(usual(), "2 6 3  6 T  T T"), Parts(2));
}

#[test]
fn split_hands_are_played_in_turn_against_one_dealer_hand() {
    // 8 3 doubles to 21, and only then does the second 8 get its ten.
    assert_eq!(play(usual(), "8 9 8  3 T  T  T"), Parts(4 - 2));
    assert_eq!(play(Rules { double_after_split: false, ..usual() }, "8 9 8  3 T  T  T"), Parts(0));
}

#[test]
fn a_pair_at_the_limit_of_hands_is_played_by_its_total() {
    assert_eq!(play(usual(), "8 6 8  8 8 8  T T T  T T"), Parts(8));
    assert_eq!(play(Rules { max_hands: 2, ..usual() }, "8 6 8  8 8  T T"), Parts(4));
    assert_eq!(play(Rules { max_hands: 1, ..usual() }, "8 6 8  T T"), Parts(2));
}

#[test]
fn split_aces_get_one_card_and_make_no_natural() {
    assert_eq!(play(usual(), "A 6 A  T A  5 T"), Parts(-2));
    assert_eq!(play(Rules { resplit_aces: true, ..usual() }, "A 6 A  A T T T  T T"), Parts(6));
    // A 5 would double against a 6, but split aces never do.
    assert_eq!(play(Rules { hit_split_aces: true, ..usual() }, "A 6 A  5 4  T  T 2"), Parts(4));
}

#[test]
fn only_an_early_surrender_escapes_a_dealer_natural() {
    let with = |surrender, hole_card| Rules { surrender, hole_card, ..usual() };
    assert_eq!(play(with(Surrender::Late, HoleCard::Peek), "T T 6  9"), Parts(-1));
    assert_eq!(play(with(Surrender::Late, HoleCard::Peek), "T T 6  A"), Parts(-2));
    assert_eq!(play(with(Surrender::Late, HoleCard::AllBetsLost), "T T 6  A"), Parts(-2));
    assert_eq!(play(with(Surrender::Early, HoleCard::Peek), "T A 6  T"), Parts(-1));
    assert_eq!(play(with(Surrender::EarlyVersusTen, HoleCard::Peek), "T T 6  A"), Parts(-1));
    assert_eq!(play(with(Surrender::EarlyVersusTen, HoleCard::Peek), "T A 6  9  T"), Parts(-2));
}

#[test]
fn there_is_no_surrender_after_a_hit_or_a_split() {
    let late = Rules { surrender: Surrender::Late, ..usual() };
    assert_eq!(play(late, "T 9 2  4 5  T"), Parts(2));
    assert_eq!(play(late, "8 T 8  9  7 5  7 5"), Parts(4));
}

#[test]
fn without_a_hole_card_a_natural_takes_all_bets_or_the_first() {
    let with = |hole_card| Rules { hole_card, ..usual() };
    let (doubled_to_21, split_and_bust) = ("6 T 5  T  A", "8 T 8  7 T  7 T  A");
    assert_eq!(play(with(HoleCard::AllBetsLost), doubled_to_21), Parts(-4));
    assert_eq!(play(with(HoleCard::AllBetsLost), split_and_bust), Parts(-4));
    assert_eq!(play(with(HoleCard::OriginalBetsOnly), doubled_to_21), Parts(-2));
    assert_eq!(play(with(HoleCard::OriginalBetsOnly), split_and_bust), Parts(-2));
    assert_eq!(play(with(HoleCard::AllBetsLost), "T 7 6  T"), Parts(-2));
}

#[test]
fn a_charlie_beats_all_but_a_natural() {
    let charlie = Rules { charlie: Some(5), dealer_22_pushes: true, ..usual() };
    assert_eq!(play(charlie, "2 9 3  2 5 2  T"), Parts(2));
    assert_eq!(play(charlie, "2 9 3  2 5 T  T"), Parts(-2));
    let no_hole_card = Rules { hole_card: HoleCard::AllBetsLost, ..charlie };
    assert_eq!(play(no_hole_card, "2 A 3  2 5 2  T"), Parts(-2));
}

#[test]
fn a_dealer_22_pushes_live_hands_only() {
    let pushes = Rules { dealer_22_pushes: true, ..usual() };
    assert_eq!(play(pushes, "T 6 T  6 T"), Parts(0));
    assert_eq!(play(pushes, "T 6 T  7 T"), Parts(2));
    assert_eq!(play(pushes, "8 7 8  7 T  T  5 T"), Parts(-2));
    // The first seat keeps the dealer drawing.
    assert_eq!(play_cards(&standard_game(pushes), 2, 0, "T A 6 T T  6 T"), Natural);
}

#[test]
fn other_players_take_their_cards_first() {
    assert_eq!(play_cards(&standard_game(usual()), 3, 0, "T T T  7  6 T 9  T  T"), Parts(2));
}

#[test]
fn standing_on_a_total_only_hits() {
    let game = Game::new(usual(), Strategy::Chart(Chart::standing_on(17, false)));
    assert_eq!(play_cards(&game, 1, 0, "8 6 8  4  T T"), Parts(2));
    assert_eq!(play_cards(&game, 1, 0, "A 6 6  T T"), Parts(2));
}
