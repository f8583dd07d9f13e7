//! These tests hold the lanes' side bets equal to the plain round's, and both to the exact odds.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;

use super::{
    alone, any_dealing, any_indices, any_probed_table, assert_kernel_equals_plain_round,
    assert_lanes_deal_the_plain_probes, behind, plain_rounds, play,
};
use crate::blackjack::exact::StrategyChoice::BestChart;
use crate::blackjack::kernel::{RoundDetails, SideBetCounts, Simulator};
use crate::blackjack::rules::Shuffle::{AfterCards, AfterRounds};
use crate::blackjack::rules::{
    DealingRules, Deck, HoleCard, Odds, Rules, ShoeComposition, Surrender, Switch,
};
use crate::blackjack::side_bets::{ClassTables, SIDE_BETS, SideBetCache, SideBetGame, SolvedBet};
use crate::blackjack::strategy::{Count, Counter, Game};
use crate::blackjack::testing::{
    HI_LO, any_family_rules, any_rules, any_strategy, seeded_cases, solved_game, system,
};
use crate::engine::{Backend, Block, Tally};
use crate::stats::Batches;

static ALL_BETS: LazyLock<Vec<Arc<SolvedBet>>> = LazyLock::new(|| {
    let game = SideBetGame::new(ShoeComposition::decks(2), Deck::Standard, &Rules::default());
    SIDE_BETS.iter().map(|bet| SideBetCache::default().solve(bet, game)).collect()
});

/// Without Buster, a round may end before the last card that another bet looks at.
pub(super) fn with_bets(
    game: Game,
    dealing: DealingRules,
    counter: Option<Counter>,
    has_buster: bool,
) -> Simulator {
    let bets =
        ALL_BETS.iter().zip(SIDE_BETS).filter(|(_, bet)| has_buster || !bet.is_on_dealers_hand());
    let tables = ClassTables::new(&bets.map(|it| it.0.clone()).collect::<Vec<_>>());
    let game = Game { dealer_finishes: has_buster, ..game };
    Simulator::new(game, dealing, counter).with_side_bets(Some(tables))
}

pub(super) fn by_count(counts: &SideBetCounts) -> Vec<Vec<i64>> {
    let sums_at = |count| {
        let mut sums = vec![0; counts.sums()];
        counts.add_up(count, &mut sums);
        sums
    };
    (Count::MIN..=Count::MAX).map(sums_at).collect()
}

proptest! {
    #![proptest_config(seeded_cases(40))]

    #[test]
    fn every_back_end_counts_the_side_bets_of_the_plain_round(
        (rules, choice) in prop_oneof![(any_rules(4), any_strategy()), (any_family_rules(2), Just(BestChart))],
        dealing in any_dealing(),
        (probed, probes) in any_probed_table(),
        has_buster in any::<bool>(),
    ) {
        let game = solved_game(ShoeComposition::Infinite, rules, choice).0;
        assert_kernel_equals_plain_round(with_bets(game.clone(), dealing, None, has_buster));
        assert_lanes_deal_the_plain_probes(&with_bets(game, probed, None, has_buster).anchored(probes, 1.5));
    }

    #[test]
    fn a_counter_has_each_side_bet_under_the_count_before_its_round(
        rules in any_rules(3),
        indices in any_indices(),
        dealing in any_dealing().prop_filter("there is nothing to count", |it| it.composition.is_finite()),
        has_buster in any::<bool>(),
    ) {
        let game = Game { indices, ..solved_game(ShoeComposition::Infinite, rules, BestChart).0 };
        let counter = Counter::new(&system(HI_LO), &dealing.composition);
        let simulator = with_bets(game, dealing, Some(counter), has_buster).with_luck(1.5);
        let mut expected = SideBetCounts::new(&simulator).unwrap();
        plain_rounds(&simulator).into_iter().flatten().for_each(|round| expected.add(round));
        for backend in Backend::available() {
            let found = simulator.record_block(&Block::new(5, 9, backend), |_, _| ()).unwrap();
            prop_assert!(by_count(&found) == by_count(&expected), "{}", backend.name());
        }
    }
}

#[test]
fn with_fixed_rounds_every_bet_has_its_exact_odds_at_any_table() {
    let usual = Rules::default();
    let switch = Rules { switch: Some(Switch { natural_pays: Odds::EVEN }), max_hands: 2, ..usual };
    let no_hole_card =
        Rules { hole_card: HoleCard::AllBetsLost, surrender: Surrender::Early, ..usual };
    for (rules, other_players, blocks) in
        [(no_hole_card, 0, 1024), (switch, 0, 256), (usual, 2, 64)]
    {
        let dealing = behind(other_players, alone(ShoeComposition::decks(2), AfterRounds(4), 1));
        let simulator =
            with_bets(solved_game(dealing.composition, rules, BestChart).0, dealing, None, true);
        let mut batches = Batches::default();
        (0..blocks)
            .for_each(|it| batches.add_block(it, &play(&simulator, it..it + 1).headline_sums()));
        let (all, mut first) = (ALL_BETS.iter().map(|it| it.odds.sums()).sum(), 0);
        for (SolvedBet { odds, .. }, bet) in ALL_BETS.iter().map(Arc::as_ref).zip(SIDE_BETS) {
            // Small odds keep a rare prize from swamping the comparison.
            let pays: Vec<f64> = (1..=bet.outcomes.len()).map(|it| it as f64).collect();
            let ev = |sums: &[i64]| {
                let details = RoundDetails::new(sums, all, 1).unwrap();
                odds.simulated(details.rounds, &details.side_bets[first..][..odds.sums()]).ev(&pays)
            };
            let (ev, exact) = (batches.estimate(ev).unwrap(), odds.chances.ev(&pays));
            assert!(
                (ev.value - exact).abs() < 4.5 * ev.standard_error,
                "{}: {ev:?} against {exact}",
                bet.name
            );
            first += odds.sums();
        }
    }
}

#[test]
fn a_dealer_who_always_finishes_leaves_fewer_rounds_in_a_shoe() {
    let dealing = alone(ShoeComposition::decks(6), AfterCards(234), 0);
    let game = solved_game(dealing.composition, Rules::default(), BestChart).0;
    let [usual, fewer] =
        [false, true].map(|it| play(&with_bets(game.clone(), dealing, None, it), 0..4).work());
    assert!((0.96..0.99).contains(&(fewer as f64 / usual as f64)), "{fewer} of {usual}");
}
