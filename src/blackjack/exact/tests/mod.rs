//! The solver against published facts and against itself. `tests/reference.rs` checks its figures.

mod play_out;

use std::sync::Arc;

use proptest::prelude::*;

use super::{Player, Problem, may_run_out};
use crate::blackjack::card::{Pack, Rank, ranks};
use crate::blackjack::chart::{ChartRow, Code};
use crate::blackjack::rules::{HoleCard, MOST_HANDS, Rules, Surrender};
use crate::blackjack::testing::{any_player, any_rules, seeded_cases, standard_chart};

fn ev(pack: Pack, rules: Rules, player: Player) -> f64 {
    Problem { pack, rules, player }.analyse(false).ev(1.5)
}

proptest! {
    #![proptest_config(seeded_cases(10))]

    #[test]
    fn ten_million_decks_are_as_good_as_infinite(rules in any_rules(MOST_HANDS), player in any_player()) {
        let finite = ev(Pack::decks(10_000_000), rules, player.clone());
        prop_assert!((finite - ev(Pack::Infinite, rules, player)).abs() < 1e-8);
    }

    #[test]
    fn original_bets_only_is_worth_the_same_as_a_peek(rules in any_rules(4)) {
        let [peek, refunded] = [HoleCard::Peek, HoleCard::OriginalBetsOnly]
            .map(|hole_card| ev(Pack::decks(1), Rules { hole_card, ..rules }, Player::Composition));
        prop_assert_eq!(peek, refunded);
    }
}

#[test]
fn what_was_solved_before_changes_no_bit_of_a_solution() {
    let usual = Rules { hit_soft_17: true, dealer_22_pushes: true, ..Rules::default() };
    let problems = [
        (Rules { max_hands: 2, double_after_split: false, ..usual }, Player::Composition),
        (Rules { max_hands: 6, charlie: Some(5), ..usual }, Player::BestChart),
        (Rules { hit_split_aces: true, ..usual }, Player::StandsOn(19)),
        (usual, Player::Composition),
    ]
    .map(|(rules, player)| Problem { pack: Pack::decks(2), rules, player });
    let bytes = |problem: &Problem| postcard::to_stdvec(&problem.analyse(true)).unwrap();
    for problem in &problems {
        // The shared odds belong to a thread, so a new one has none.
        let alone = std::thread::scope(|scope| scope.spawn(|| bytes(problem)).join().unwrap());
        assert_eq!(bytes(problem), alone, "{problem:?}");
    }
}

#[test]
fn a_derived_chart_is_at_least_as_good_as_the_standard_one() {
    for pack in [1, 2, 4, 6, 8].map(Pack::decks).into_iter().chain([Pack::Infinite]) {
        for switches in 0..8 {
            let [hit_soft_17, double_after_split, late] = [4, 2, 1].map(|bit| switches & bit != 0);
            let surrender = if late { Surrender::Late } else { Surrender::None };
            let rules = Rules { hit_soft_17, double_after_split, surrender, ..Rules::default() };
            let standard = ev(pack, rules, Player::Chart(Arc::new(standard_chart(&rules))));
            assert!(ev(pack, rules, Player::BestChart) >= standard - 1e-14, "{pack:?}, {rules:?}");
        }
    }
}

#[test]
fn six_decks_give_the_standard_chart_but_for_two_finer_points() {
    for (hit_soft_17, double_after_split) in
        [(false, true), (false, false), (true, true), (true, false)]
    {
        let rules = Rules {
            hit_soft_17,
            double_after_split,
            surrender: Surrender::Late,
            ..Rules::default()
        };
        let mut expected = standard_chart(&rules);
        // Once two cards surrender, the 16s that are left have more cards, and do better to stand.
        expected.0[Rank::TEN.index()].set(ChartRow::Hard(16), Code::SurrenderElseStand);
        // Two aces that may not be split.
        expected.0[ranks("6")[0].index()].set(ChartRow::Soft(12), Code::DoubleElseHit);
        let derived =
            Problem { pack: Pack::decks(6), rules, player: Player::BestChart }.analyse(false);
        assert_eq!(derived.chart, expected, "{rules:?}");
    }
}

#[test]
fn no_change_of_one_cell_improves_a_derived_chart() {
    let (pack, rules) =
        (Pack::decks(1), Rules { max_hands: 2, surrender: Surrender::Late, ..Rules::default() });
    let best = Problem { pack, rules, player: Player::BestChart }.analyse(false);
    for row in ChartRow::all() {
        let codes = if matches!(row, ChartRow::Pair(_)) {
            &[Code::Split, Code::NoSplit][..]
        } else {
            &Code::FOR_TOTALS
        };
        for &code in codes {
            // Up cards are solved apart, so one solve tries the change against each of them.
            let mut chart = best.chart.clone();
            chart.0.iter_mut().for_each(|column| column.set(row, code));
            let changed =
                Problem { pack, rules, player: Player::Chart(Arc::new(chart)) }.analyse(false);
            for up in Rank::ALL {
                let [changed, best] =
                    [&changed, &best].map(|analysis| analysis.against(up).unwrap().ev(1.5));
                assert!(changed <= best + 1e-13, "{code:?} on {row:?} against {up}");
            }
        }
    }
}

/// The figures come from a separate recursion over totals that shares no code with the solver.
#[test]
fn charlies_and_a_pushing_22_match_an_independent_infinite_deck_solution() {
    let usual = Rules::default();
    for (rules, expected) in [
        (Rules { charlie: Some(5), ..usual }, 0.010_801_297_837_665),
        (Rules { charlie: Some(6), ..usual }, -0.003_500_544_437_663),
        (Rules { dealer_22_pushes: true, hit_soft_17: true, ..usual }, -0.076_839_166_830_062),
    ] {
        assert!(
            (ev(Pack::Infinite, rules, Player::Composition) - expected).abs() < 1e-14,
            "{rules:?}"
        );
    }
}

#[test]
fn early_surrender_against_a_ten_is_worth_the_published_024_points() {
    let [without, with] = [Surrender::None, Surrender::EarlyVersusTen].map(|surrender| {
        ev(Pack::decks(6), Rules { surrender, ..Rules::default() }, Player::Composition)
    });
    assert!((100.0 * (with - without) - 0.24).abs() < 0.005);
}

#[test]
fn playing_like_the_dealer_busts_as_often_as_he_does() {
    for pack in [Pack::Infinite, Pack::decks(1)] {
        let analysis =
            Problem { pack, rules: Rules::default(), player: Player::StandsOn(17) }.analyse(false);
        let chances = pack.counts().map(|count| f64::from(count) / f64::from(pack.size()));
        let dealer: f64 = Rank::ALL
            .iter()
            .zip(chances)
            .map(|(&up, chance)| chance * analysis.against(up).unwrap().dealer.0[7])
            .sum();
        assert!((analysis.bust().unwrap().0 - dealer).abs() < 1e-14);
    }
}

#[test]
fn a_peek_spares_the_player_some_busts() {
    let bust = |hole_card| {
        let rules = Rules { hole_card, ..Rules::default() };
        Problem { pack: Pack::Infinite, rules, player: Player::StandsOn(16) }
            .analyse(false)
            .bust()
            .unwrap()
    };
    let (played_out, per_round) = bust(HoleCard::Peek);
    assert!((per_round - played_out * (1.0 - 8.0 / 169.0)).abs() < 1e-14);
    assert_eq!(bust(HoleCard::AllBetsLost), (played_out, played_out));
}

#[test]
fn one_deck_never_runs_out_but_one_suit_may() {
    let most = Rules { max_hands: MOST_HANDS, resplit_aces: true, ..Rules::default() };
    assert!(!may_run_out(&Pack::decks(1).counts(), &most));
    let suit = [1, 1, 1, 1, 1, 1, 1, 1, 1, 4];
    assert!(may_run_out(&suit, &most));
    assert!(!may_run_out(&suit, &Rules { max_hands: 1, ..most }));
    assert!(may_run_out(&[0; 10], &most));
}
