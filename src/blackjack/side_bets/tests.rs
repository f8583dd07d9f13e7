//! The reference figures are in `tests/cli/`. These tests hold the parts of the method to each other.

use super::card::Card;
use super::deals::Pack;
use super::*;
use crate::blackjack::rules::{RANKS, Rank};

fn games() -> [SideBetGame; 4] {
    [
        (Deck::Standard, Some(1)),
        (Deck::Standard, None),
        (Deck::Spanish, Some(2)),
        (Deck::Standard, Some(1000)),
    ]
    .map(|(deck, decks)| SideBetGame::new(deck.shoe(decks), deck, &Rules::default()))
}

#[test]
fn the_classes_of_all_first_cards_give_back_the_exact_odds() {
    for (bet, game) in SIDE_BETS.iter().flat_map(|bet| games().map(|game| (bet, game))) {
        let solved = SideBetCache::default().solve(bet, game);
        let (tables, pack) =
            (ClassTables::new(std::slice::from_ref(&solved)), Pack::new(bet, &game));
        if bet.is_on_dealers_hand() {
            continue;
        }
        let mut sum = Chances::none(bet);
        for (cell, &kind) in tables.by_cell_and_bust().0.iter().enumerate() {
            let (mut chance, mut gone) = (1.0, [0; RANKS]);
            for (dealt, digit) in [1000, 100, 10, 1].into_iter().enumerate() {
                let (rank, shoe) = (cell / digit % RANKS, game.composition);
                chance *=
                    pack.left(shoe.counts()[rank], gone[rank]) / pack.left(shoe.size(), dealt);
                gone[rank] += 1;
            }
            let (mut by_kind, mut sums) = (vec![0; tables.kinds()], vec![0; tables.sums]);
            by_kind[usize::from(kind)] = 1;
            tables.add_up(&by_kind, &mut sums);
            sum.add(chance, &solved.odds.simulated(1.0, &sums));
        }
        for (by_class, exact) in sum.0.iter().zip(&solved.odds.chances.0) {
            assert!((by_class - exact).abs() < 1e-12, "{}: {by_class} against {exact}", bet.name);
        }
    }
}

#[test]
fn a_card_that_is_taken_out_unseen_changes_no_chance() {
    for (bet, game) in SIDE_BETS.iter().flat_map(|bet| games().map(|game| (bet, game))) {
        let (odds, mut mean) = (&SideBetCache::default().solve(bet, game).odds, Chances::none(bet));
        assert_eq!(odds.removals.is_empty(), !game.composition.is_finite());
        for ((_, without), chance) in odds.removals.iter().zip(game.composition.chances()) {
            mean.add(chance, without);
        }
        let agree =
            mean.0.iter().zip(&odds.chances.0).all(|(one, other)| (one - other).abs() < 1e-12);
        assert!(agree || odds.removals.is_empty(), "{}: {mean:?}", bet.name);
    }
}

#[test]
fn a_spanish_deck_has_no_straight_through_a_ten() {
    assert_eq!(Card::all(Deck::Spanish).filter(|card| card.rank() == Rank::TEN).count(), 12);
    let odds = &SideBetCache::default().solve(&SIDE_BETS[0], games()[2]).odds;
    // A-2-3 to 7-8-9, J-Q-K and Q-K-A each come in four suits, with two copies of each card.
    assert_eq!((odds.chances.0[1] * odds.combinations.unwrap()).round(), 9.0 * 4.0 * 8.0);
}
