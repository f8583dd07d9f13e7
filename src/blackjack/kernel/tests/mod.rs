//! These tests hold the kernel equal to the plain round, and the simulation equal to the solver.

mod details;
mod side_bets;
mod table;

use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::select;

use super::payoff_counts::PayoffCounts;
use super::tally::{RoundTally, SumWeights};
use super::{AnchoredWeights, PlayObserver, Probes, Round, SideBetCounts, Simulator};
use crate::blackjack::exact::StrategyChoice::{self, BestChart, CompositionDependent};
use crate::blackjack::rules::Shuffle::{self, AfterCards, AfterRounds};
use crate::blackjack::rules::{
    Action, DealingRules, Decision, HoleCard, MAX_HANDS, Odds, Payoff, Rank, Rules, Seats, Shoe,
    ShoeComposition, Surrender, Switch,
};
use crate::blackjack::strategy::{
    ChartRow, Count, Counter, DeckEstimate, Game, IndexPlay, IndexQuestion, Indices, OFFERS, Play,
    Rounding, System,
};
use crate::blackjack::testing::{
    HALVES, HI_LO, KO, USUAL_PRICES, any_derived_strategy, any_family_rules, any_rules,
    any_strategy, benchmark_game, seeded_cases, solved_game, standard_game, system,
};
use crate::engine::{Backend, Block, LANES, Tally};
use crate::stats::{Estimate, UnitSums};

pub(super) fn alone(
    composition: ShoeComposition,
    shuffle: Shuffle,
    burn_cards: u32,
) -> DealingRules {
    DealingRules::alone(composition, shuffle, burn_cards)
}

fn behind(other_players: u8, dealing: DealingRules) -> DealingRules {
    DealingRules { seats: Seats::behind(other_players), ..dealing }
}

/// Returns each lane's rounds, in order.
fn plain_rounds(simulator: &Simulator) -> Vec<Vec<Round>> {
    let mut lanes = vec![Vec::new(); LANES];
    for shoe in 0..simulator.dealing.shoes_per_block() {
        let generator = Block::new(5, 9, Backend::SCALAR).generator(shoe);
        simulator.play_plain_shoe(generator, &mut |round| lanes[shoe as usize % LANES].push(round));
    }
    lanes
}

fn assert_recorder_equals_plain_round(simulator: &Simulator) {
    let has_later_luck = simulator.variate.as_ref().is_some_and(|it| !it.later_rounds().is_empty());
    let tidy = |rounds: &mut Vec<Round>| {
        rounds.iter_mut().for_each(|round| round.side_cards = None);
        // A full table gives the luck for later rounds to the last round of each shoe.
        if has_later_luck && simulator.other_hands.is_some() {
            rounds[0].luck = rounds.iter_mut().map(|it| std::mem::take(&mut it.luck)).sum();
        }
    };
    let mut expected = plain_rounds(simulator);
    expected.iter_mut().for_each(tidy);
    for backend in Backend::available() {
        let mut lanes = vec![Vec::new(); LANES];
        simulator.record_block(&Block::new(5, 9, backend), |lane, round| lanes[lane].push(round));
        lanes.iter_mut().for_each(tidy);
        assert!(lanes == expected, "{} differs on {:?}", backend.name(), simulator.dealing);
    }
}

fn assert_kernel_equals_plain_round(simulator: Simulator) {
    let (mut expected, mut side_bets) =
        (PayoffCounts::new(&simulator), SideBetCounts::new(&simulator));
    for (lane, rounds) in plain_rounds(&simulator).into_iter().enumerate() {
        for round in rounds {
            expected.add(lane, round);
            side_bets.iter_mut().for_each(|counts| counts.add(round));
        }
    }
    expected.details.side_bets = side_bets.map_or(Vec::new(), |it| it.without_count());
    for backend in Backend::available() {
        let counts = simulator.count_payoffs(&Block::new(5, 9, backend));
        assert!(counts == expected, "{} differs on {:?}", backend.name(), simulator.dealing);
    }
    assert_recorder_equals_plain_round(&simulator.with_luck(1.5));
}

/// Picks insurance, and plays of every kind and direction all over the chart.
pub(super) fn any_indices() -> impl Strategy<Value = Indices> {
    let play = |(question, (choice, is_rising, index)): (IndexQuestion, (usize, bool, i8))| {
        let IndexQuestion::Hand { row, up, offer } = question else {
            return Some(IndexPlay { play: Play::Insurance, index });
        };
        let refusal = *[&OFFERS[offer + 1..], &[Action::Hit]].concat().get(choice)?;
        let (action, otherwise) =
            if is_rising { (OFFERS[offer], refusal) } else { (refusal, OFFERS[offer]) };
        Some(IndexPlay { play: Play::Hand { row, up, action, otherwise }, index })
    };
    let choices = proptest::collection::vec(
        (0..12_usize, any::<bool>(), -4..=4_i8),
        IndexQuestion::count(false),
    );
    choices.prop_map(move |choices| {
        Indices::new(&IndexQuestion::all(false).zip(choices).filter_map(play).collect::<Vec<_>>())
    })
}

prop_compose! {
    pub(super) fn any_system()(
        tags in select(&[HI_LO, KO, HALVES]),
        rounding in select(&[Rounding::Floor, Rounding::Truncate, Rounding::Nearest]),
        deck_estimate in select(&[DeckEstimate::Exact, DeckEstimate::Half, DeckEstimate::Whole]),
    ) -> System {
        System { rounding, deck_estimate, ..system(tags) }
    }
}

pub(super) fn any_dealing() -> impl Strategy<Value = DealingRules> {
    // Many pairs make deep splits, and the small shoes run out in mid-round.
    let pairs = ShoeComposition::Finite([20, 30, 0, 0, 0, 0, 0, 30, 0, 10]);
    select(vec![
        alone(ShoeComposition::decks(6), AfterCards(234), 0),
        alone(ShoeComposition::decks(1), AfterCards(52), 1),
        alone(ShoeComposition::decks(1), AfterRounds(1), 0),
        alone(ShoeComposition::decks(1), AfterRounds(9), 3),
        alone(ShoeComposition::decks(2), AfterCards(61), 60),
        alone(pairs, AfterCards(70), 0),
        alone(ShoeComposition::Infinite, Shuffle::INFINITE_DECK, 0),
    ])
}

proptest! {
    #![proptest_config(seeded_cases(120))]

    #[test]
    fn every_back_end_plays_the_plain_round(rules in any_rules(MAX_HANDS), choice in any_strategy(), dealing in any_dealing()) {
        assert_kernel_equals_plain_round(Simulator::new(solved_game(dealing.composition, rules, choice).0, dealing, None));
    }
}

proptest! {
    #![proptest_config(seeded_cases(60))]

    #[test]
    fn every_back_end_counts_as_the_plain_round_does(
        rules in any_rules(MAX_HANDS),
        choice in any_strategy(),
        dealing in any_dealing().prop_filter("there is nothing to count", |dealing| dealing.composition.is_finite()),
        system in any_system(),
        indices in any_indices(),
    ) {
        // Random indices would hit every hand of a composition strategy, in too many states.
        let indices = if choice == CompositionDependent { Indices::default() } else { indices };
        let game = Game { indices, ..solved_game(dealing.composition, rules, choice).0 };
        let simulator = Simulator::new(game, dealing, Some(Counter::new(&system, &dealing.composition)));
        assert_recorder_equals_plain_round(&simulator);
        assert_recorder_equals_plain_round(&simulator.with_luck(1.5));
    }

    #[test]
    fn luck_averages_zero_at_any_table_whatever_the_indices(
        rules in any_rules(4),
        indices in any_indices(),
        other_players in 0..=6_u8,
        burn_cards in 0..3_u32,
        blackjack_pays in select(&[1.0, 1.5, 100.0]),
    ) {
        let dealing = behind(other_players, alone(ShoeComposition::decks(4), AfterCards(150), burn_cards));
        let game = Game { indices, ..standard_game(rules) };
        let counter = Counter::new(&system(HI_LO), &dealing.composition);
        let simulator = Simulator::new(game, dealing, Some(counter)).with_luck(blackjack_pays);
        let weights = SumWeights::new(rules.prices(blackjack_pays), &dealing.composition);
        let mut sums = UnitSums::default();
        for block in 0..4 {
            let mut units = [[0; 4]; LANES];
            simulator.record_block(&Block::new(1, block, Backend::widest()), |lane, Round { payoff, luck, .. }| {
                let each = [1, payoff.payoff().parts().into(), payoff.payoff().is_natural().into(), luck];
                units[lane].iter_mut().zip(each).for_each(|(sum, each)| *sum += each);
            });
            sums.add_units(&units);
        }
        let luck = sums.per_work(&[0.0, 0.0, 0.0, weights.luck]).unwrap();
        let rest = sums.per_work(&[0.0, 0.5, blackjack_pays, -weights.luck]).unwrap();
        prop_assert!(luck.value.abs() < 4.0 * luck.standard_error, "{luck:?}");
        prop_assert!(rest.standard_error < luck.standard_error, "{rest:?} of {luck:?}");
    }
}

proptest! {
    #![proptest_config(seeded_cases(24))]

    #[test]
    fn every_back_end_plays_the_family_as_the_plain_round_does(
        rules in any_family_rules(3),
        choice in any_derived_strategy(),
        dealing in any_dealing(),
        (probed, probes) in any_probed_table(),
    ) {
        let rules = Rules { max_hands: rules.max_hands.min(4 / rules.first_hands() as u8), ..rules };
        let game = solved_game(ShoeComposition::Infinite, rules, choice).0;
        assert_kernel_equals_plain_round(Simulator::new(game.clone(), dealing, None));
        assert_lanes_deal_the_plain_probes(&Simulator::new(game, probed, None).anchored(probes, 1.5));
    }

    #[test]
    fn a_counter_plays_the_family_in_lanes_too(rules in any_family_rules(2), indices in any_indices()) {
        let dealing = alone(ShoeComposition::decks(2), AfterCards(100), 1);
        let game = Game { indices, ..solved_game(ShoeComposition::Infinite, rules, BestChart).0 };
        let counter = Counter::new(&system(HI_LO), &dealing.composition);
        assert_recorder_equals_plain_round(&Simulator::new(game, dealing, Some(counter)).with_luck(1.5));
    }

    #[test]
    fn the_family_agrees_with_the_solver(rules in any_family_rules(4), choice in any_derived_strategy()) {
        let rules = Rules { max_hands: if rules.switch.is_some() { 1 } else { rules.max_hands }, ..rules };
        assert_agrees(rules, choice, alone(ShoeComposition::Infinite, AfterRounds(1), 0), 200);
    }
}

#[test]
fn a_game_with_more_settlements_than_events_is_played_in_lanes() {
    let switch = Some(Switch { natural_pays: Odds(30) });
    let rules = Rules { switch, max_hands: 2, redoubles: 1, ..Rules::default() };
    let game = solved_game(ShoeComposition::Infinite, rules, BestChart).0;
    let dealing = alone(ShoeComposition::decks(1), AfterCards(50), 0);
    let simulator = Simulator::new(game.clone(), dealing, None);
    assert!(simulator.is_compiled && simulator.automaton.has_rare_settlements());
    assert_kernel_equals_plain_round(Simulator::new(game, dealing, None));
    assert_lanes_deal_the_plain_probes(&simulator.anchored(Probes { depth: 49, per_shoe: 2 }, 1.5));
}

/// Most of these leave so few cards that probes, and some real rounds, run out.
pub(super) fn any_probed_table() -> impl Strategy<Value = (DealingRules, Probes)> {
    let pairs = ShoeComposition::Finite([12, 14, 0, 0, 0, 0, 0, 20, 0, 18]);
    let tables =
        [(6, 234, 0), (1, 39, 0), (1, 50, 2), (1, 52, 0), (2, 66, 64), (2, 99, 1), (1, 2, 0)];
    let tables = tables.map(|(decks, cut, burnt)| (ShoeComposition::decks(decks), cut, burnt));
    (select([&tables[..], &[(pairs, 60, 0)]].concat()), 1..=3_u32).prop_map(
        |((shoe, cut, burnt), per_shoe)| {
            (alone(shoe, AfterCards(cut), burnt), Probes { depth: cut - 1, per_shoe })
        },
    )
}

proptest! {
    #![proptest_config(seeded_cases(60))]

    #[test]
    fn every_back_end_deals_the_plain_probes(rules in any_rules(4), choice in any_strategy(), (dealing, probes) in any_probed_table()) {
        let game = solved_game(dealing.composition, rules, choice).0;
        assert_lanes_deal_the_plain_probes(&Simulator::new(game, dealing, None).anchored(probes, 1.5));
    }
}

fn assert_lanes_deal_the_plain_probes(simulator: &Simulator) {
    let (mut expected, block) = (PayoffCounts::new(simulator), Block::new(5, 9, Backend::SCALAR));
    let side_bets = simulator.probe_plainly(simulator.anchor.unwrap(), &block, &mut expected);
    expected.details.side_bets = side_bets.map_or(Vec::new(), |it| it.without_count());
    for backend in Backend::available() {
        assert!(
            simulator.count_payoffs(&Block { backend, ..block }) == expected,
            "{}",
            backend.name()
        );
    }
}

/// Each table has a cut card's effect of many standard errors. In the deepest, most probes run out.
#[test]
fn the_anchored_estimator_agrees_with_the_one_that_takes_luck_off_every_round() {
    for (choice, decks, cut, burn_cards, other_players, blocks) in [
        (BestChart, 1, 26, 0, 0, 1500),
        (CompositionDependent, 1, 42, 3, 0, 1500),
        (StrategyChoice::StandsOn(17), 1, 50, 1, 0, 6000),
        (BestChart, 2, 78, 0, 0, 2000),
        (BestChart, 1, 36, 1, 1, 400),
    ] {
        let composition = ShoeComposition::decks(decks);
        let dealing = behind(other_players, alone(composition, AfterCards(cut), burn_cards));
        let (game, exact_ev) = solved_game(composition, Rules::default(), choice);
        let simulator = || Simulator::new(game.clone(), dealing, None);
        let (probes, of_probes) =
            (Probes { depth: cut - 1, per_shoe: 2 }, SumWeights::new(USUAL_PRICES, &composition));
        let by_luck = play(&simulator().with_luck(1.5), 0..blocks).ev(of_probes).unwrap();
        let anchored = play(&simulator().anchored(probes, 1.5), blocks..2 * blocks);
        let anchored =
            anchored.anchored_ev(AnchoredWeights { probes, exact_ev, of_probes }).unwrap();
        let allowed = 4.0 * (by_luck.variance() + anchored.variance()).sqrt();
        assert!(
            (anchored.value - by_luck.value).abs() < allowed,
            "{anchored:?} and {by_luck:?} for {dealing:?}"
        );
        assert!(
            (exact_ev - by_luck.value).abs() > allowed,
            "{exact_ev} would pass for {dealing:?}"
        );
    }
}

fn play(simulator: &Simulator, blocks: Range<u64>) -> RoundTally {
    let mut tally = RoundTally::default();
    for block in blocks {
        tally.merge(&simulator.count_payoffs(&Block::new(1, block, Backend::widest())).tally());
    }
    tally
}

pub(super) fn odd_tables() -> [DealingRules; 7] {
    [
        alone(ShoeComposition::decks(6), AfterCards(234), 0),
        alone(ShoeComposition::decks(1), AfterCards(1), 0),
        alone(ShoeComposition::decks(1), AfterCards(52), 0),
        alone(ShoeComposition::decks(8), AfterRounds(300), 50),
        alone(ShoeComposition::Infinite, AfterRounds(3), 0),
        alone(ShoeComposition::decks(400), AfterCards(20_000), 0),
        // Counts above 32,767 would go wrong in a signed comparison, and draws are often rejected.
        alone(ShoeComposition::decks(1000), AfterCards(30_000), 0),
    ]
}

#[test]
fn every_back_end_plays_the_benchmark_game_at_any_table() {
    for dealing in odd_tables() {
        assert_kernel_equals_plain_round(Simulator::new(benchmark_game(), dealing, None));
    }
}

/// Plays `blocks` blocks, and allows four standard errors, with the luck left in and taken off.
/// Returns the second estimate.
fn assert_agrees(
    rules: Rules,
    choice: StrategyChoice,
    dealing: DealingRules,
    blocks: u64,
) -> Estimate {
    let (game, exact) = solved_game(dealing.composition, rules, choice);
    let tally = play(&Simulator::new(game, dealing, None).with_luck(1.5), 0..blocks);
    let weights = SumWeights::new(rules.prices(1.5), &dealing.composition);
    let [plain, reduced] = [weights.plain(), weights].map(|weights| tally.ev(weights).unwrap());
    let case = format!("{plain:?} and {reduced:?} against {exact} for {rules:?}, {dealing:?}");
    for ev in [plain, reduced] {
        assert!((ev.value - exact).abs() < 4.0 * ev.standard_error, "{case}");
    }
    assert!(reduced.standard_error < plain.standard_error / 5.0, "{case}");
    reduced
}

/// At this precision, rounding anywhere in the luck would show as bias.
#[test]
fn a_fresh_shoe_agrees_with_the_solver_to_one_in_a_million() {
    let dealing = alone(ShoeComposition::decks(8), AfterRounds(1), 0);
    let ev = assert_agrees(Rules::default(), BestChart, dealing, 5500);
    assert!(ev.standard_error < 1e-6, "{ev:?}");
}

proptest! {
    #![proptest_config(seeded_cases(24))]

    #[test]
    fn a_fresh_shoe_each_round_agrees_with_the_solver(
        rules in any_rules(MAX_HANDS),
        choice in any_strategy(),
        composition in select(vec![ShoeComposition::decks(1), ShoeComposition::decks(6), ShoeComposition::Infinite]),
    ) {
        assert_agrees(rules, choice, alone(composition, AfterRounds(1), 0), 300);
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
        let dealing = alone(ShoeComposition::decks(2), AfterRounds(4), 0);
        assert_agrees(rules, CompositionDependent, dealing, 1000);
    }
}

#[test]
fn a_fixed_number_of_rounds_keeps_the_fresh_shoe_ev_at_a_full_table() {
    let dealing = alone(ShoeComposition::decks(2), AfterRounds(3), 2);
    assert_agrees(Rules::default(), BestChart, behind(3, dealing), 150);
}

#[test]
fn an_early_surrender_is_decided_before_the_other_seats_draw() {
    /// Holds each result to the count that the player had when only first cards were out.
    #[derive(Default)]
    struct Witness {
        should_surrender: Option<bool>,
        seen: [u32; 2],
    }

    impl PlayObserver for Witness {
        fn early_surrender(&mut self, shoe: &Shoe, count: Count, first: Decision, _: Action) {
            assert!(shoe.dealt() <= 2 * 7 + 2);
            let is_indexed = first.holding.hand.hard_total() == 13 && first.showing.up == Rank::TEN;
            self.should_surrender = is_indexed.then_some(count >= 0);
        }

        fn round(&mut self, round: Round) {
            if let Some(should) = self.should_surrender.take() {
                assert_eq!(round.payoff.payoff() == Payoff::Parts(-1), should);
                self.seen[usize::from(should)] += 1;
            }
        }
    }

    for hole_card in [HoleCard::Peek, HoleCard::AllBetsLost] {
        let rules = Rules { surrender: Surrender::Early, hole_card, ..Rules::default() };
        let (row, action, otherwise) = (ChartRow::Hard(13), Action::Surrender, Action::Hit);
        let play = IndexPlay {
            play: Play::Hand { row, up: Rank::TEN.into(), action, otherwise },
            index: 0,
        };
        let game = Game { indices: Indices::new(&[play]), ..standard_game(rules) };
        let deck = ShoeComposition::decks(2);
        let dealing = behind(6, alone(deck, AfterRounds(1), 0));
        let simulator = Simulator::new(game, dealing, Some(Counter::new(&system(HI_LO), &deck)));
        let (block, mut witness) = (Block::new(5, 9, Backend::SCALAR), Witness::default());
        (0..10_000).for_each(|shoe| simulator.play_plain_shoe(block.generator(shoe), &mut witness));
        assert!(witness.seen.iter().all(|&rounds| rounds > 50), "{:?}", witness.seen);
    }
}
