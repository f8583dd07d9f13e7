//! These tests hold tables with several seats equal to the plain round, and check what a counter sees.

use proptest::prelude::*;
use proptest::sample::select;

use super::side_bets::{by_count, with_bets};
use super::{
    alone, any_dealing, any_indices, any_probed_table, any_system,
    assert_kernel_equals_plain_round, assert_lanes_deal_the_plain_probes,
    assert_recorder_equals_plain_round, plain_rounds, play,
};
use crate::blackjack::exact::StrategyChoice::BestChart;
use crate::blackjack::kernel::{
    AnchoredWeights, PlayObserver, Probes, SideBetCounts, Simulator, SumWeights,
};
use crate::blackjack::rules::Shuffle::{AfterCards, AfterRounds};
use crate::blackjack::rules::{
    Action, DealingRules, Decision, MAX_HANDS, MAX_SEATS, Rules, Seats, Shoe, ShoeComposition,
};
use crate::blackjack::strategy::{Attendance, BackCounting, Count, Counter, Game, NewShoe, System};
use crate::blackjack::testing::{
    HI_LO, RED_7, USUAL_PRICES, any_derived_strategy, any_family_rules, any_rules, any_strategy,
    benchmark_game, seeded_cases, solved_game, system,
};
use crate::engine::{Backend, Block};

/// Leaves room for three spots.
fn any_seats() -> impl Strategy<Value = Seats> {
    let seats = (0..=3_u8, 1..=3_u8, 0..=2_u8).prop_map(|(before, own, after)| Seats {
        before,
        own,
        after,
    });
    seats.prop_filter("the table has too few seats", |seats| {
        usize::from(seats.others()) + 3 <= MAX_SEATS
    })
}

prop_compose! {
    fn any_attendance()(
        spots in select(vec![vec![], vec![(1, 2)], vec![(-2, 3), (0, 1), (3, 2)]]),
        counts in select(&[None, Some((2, 0)), Some((-1, -1)), Some((0, -3))]),
        new_shoe in select(&[NewShoe::Never, NewShoe::OnLeaving, NewShoe::WhileWatching]),
    ) -> Attendance {
        let back_counting = counts.map(|(enter_at, leave_below)| BackCounting { enter_at, leave_below, new_shoe });
        Attendance { spots, back_counting }
    }
}

/// Every count starts at zero, so that nobody gives up a fresh shoe.
fn counter(system: System, attendance: Attendance, dealing: &DealingRules) -> Counter {
    let system = system.starting_at(0, &dealing.composition.counts());
    let is_welcome =
        |it: &BackCounting| system.first_count(&dealing.composition.counts()) >= it.leave_below;
    let back_counting = attendance.back_counting.filter(is_welcome);
    Counter::new(&system, &dealing.composition)
        .attending(Attendance { back_counting, ..attendance })
}

proptest! {
    #![proptest_config(seeded_cases(60))]

    #[test]
    fn every_back_end_plays_a_full_table_as_the_plain_round_does(
        (rules, choice) in prop_oneof![3 => (any_rules(MAX_HANDS), any_strategy()), 1 => (any_family_rules(2), any_derived_strategy())],
        seats in prop_oneof![4 => any_seats(), 1 => Just(Seats::behind(6))],
        dealing in any_dealing(),
        (probed, probes) in any_probed_table(),
        has_buster in any::<bool>(),
    ) {
        let game = solved_game(ShoeComposition::Infinite, rules, choice).0;
        assert_kernel_equals_plain_round(with_bets(game.clone(), DealingRules { seats, ..dealing }, None, has_buster));
        assert_lanes_deal_the_plain_probes(&Simulator::new(game, DealingRules { seats, ..probed }, None).anchored(probes, 1.5));
    }

    #[test]
    fn every_back_end_counts_at_a_full_table_as_the_plain_round_does(
        rules in prop_oneof![4 => any_rules(4), 1 => any_family_rules(2)],
        indices in any_indices(),
        (seats, is_face_down) in (any_seats(), any::<bool>()),
        dealing in any_dealing().prop_filter("there is nothing to count", |it| it.composition.is_finite()),
        system in prop_oneof![3 => any_system(), 1 => Just(RED_7)],
        ace_weight in select(&[0, 0, 150]),
        attendance in any_attendance(),
    ) {
        let dealing = DealingRules { seats, is_face_down: is_face_down && rules.switch.is_none(), ..dealing };
        let game = Game { indices, ..solved_game(ShoeComposition::Infinite, rules, BestChart).0 };
        let counter = counter(System { ace_weight, ..system }, attendance, &dealing);
        let simulator = with_bets(game, dealing, Some(counter), seats.own == 2).with_luck(1.5);
        assert_recorder_equals_plain_round(&simulator);

        let mut expected = SideBetCounts::new(&simulator).unwrap();
        plain_rounds(&simulator).into_iter().flatten().for_each(|round| expected.add(round));
        let found = simulator.record_block(&Block::new(5, 9, Backend::widest()), |_, _| ()).unwrap();
        prop_assert!(by_count(&found) == by_count(&expected));
    }
}

#[test]
fn each_of_several_spots_has_the_exact_ev_and_both_estimators_agree() {
    let composition = ShoeComposition::decks(2);
    let (game, exact) = solved_game(composition, Rules::default(), BestChart);
    let (seats, weights) =
        (Seats { before: 1, own: 3, after: 1 }, SumWeights::new(USUAL_PRICES, &composition));
    let at = |shuffle| {
        Simulator::new(game.clone(), DealingRules { seats, ..alone(composition, shuffle, 1) }, None)
    };
    let fixed = play(&at(AfterRounds(3)).with_luck(1.5), 0..300).ev(weights).unwrap();
    assert!(
        (fixed.value - 3.0 * exact).abs() < 4.0 * fixed.standard_error,
        "{fixed:?} against {exact}"
    );

    let by_luck = play(&at(AfterCards(65)).with_luck(1.5), 0..1000).ev(weights).unwrap();
    let probes = Probes { depth: 64, per_shoe: 2 };
    let anchored = play(&at(AfterCards(65)).anchored(probes, 1.5), 1000..1500);
    let anchored = anchored
        .anchored_ev(AnchoredWeights { probes, exact_ev: 3.0 * exact, of_probes: weights })
        .unwrap();
    let allowed = 4.0 * (by_luck.variance() + anchored.variance()).sqrt();
    assert!((anchored.value - by_luck.value).abs() < allowed, "{anchored:?} and {by_luck:?}");
    assert!((3.0 * exact - by_luck.value).abs() > allowed, "{exact} would pass for {by_luck:?}");
}

/// Returns the fewest and the most cards that the player has seen when he first decides in a round.
fn cards_seen(seats: Seats, is_face_down: bool) -> (u32, u32) {
    #[derive(Default)]
    struct Witness(Vec<u32>, bool);

    impl PlayObserver for Witness {
        fn bet(&mut self, _: Count) {
            self.1 = true;
        }

        fn decision(&mut self, shoe: &Shoe, _: Count, _: Decision, _: Action) {
            if std::mem::take(&mut self.1) {
                self.0.push(104 - shoe.unseen().iter().sum::<u32>());
            }
        }
    }

    let deck = ShoeComposition::decks(2);
    let dealing = DealingRules { seats, is_face_down, ..alone(deck, AfterRounds(1), 0) };
    let simulator =
        Simulator::new(benchmark_game(), dealing, Some(Counter::new(&system(HI_LO), &deck)));
    let (block, mut witness) = (Block::new(5, 9, Backend::SCALAR), Witness::default());
    (0..500).for_each(|shoe| simulator.play_plain_shoe(block.generator(shoe), &mut witness));
    witness
        .0
        .into_iter()
        .fold((u32::MAX, 0), |(fewest, most), seen| (fewest.min(seen), most.max(seen)))
}

#[test]
fn the_seat_and_the_deal_decide_which_cards_are_seen() {
    let (first, last) = (Seats { before: 0, own: 1, after: 2 }, Seats::behind(2));
    assert_eq!([false, true].map(|is_face_down| cards_seen(first, is_face_down)), [(7, 7), (3, 3)]);
    let [face_up, face_down] = [false, true].map(|is_face_down| cards_seen(last, is_face_down));
    // Two hands that stand show nothing, and two that bust show everything.
    assert_eq!((face_up.0, face_down.0), (7, 3));
    assert!(face_up.1 >= 12 && face_down.1 >= 12, "{face_up:?} and {face_down:?}");
}
