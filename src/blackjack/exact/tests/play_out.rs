//! These tests hold the solver to the plain round, played on every order of a small shoe's cards.

use std::collections::HashMap;

use crate::blackjack::exact::{OddsCache, Problem};
use crate::engine::Cancel;
use proptest::prelude::*;
use proptest::sample::select;

use crate::blackjack::exact::StrategyChoice::{self, BestChart, CompositionDependent};
use crate::blackjack::rules::ShoeComposition::Finite;
use crate::blackjack::rules::{
    HoleCard, Occurrence, Payoff, Rank, RankCounts, Rules, SuitChances, Suits, Surrender,
};
use crate::blackjack::strategy::Game;
use crate::blackjack::testing::{
    Script, any_derived_strategy, any_family_rules, any_rules, any_strategy, play_round,
    seeded_cases, solved_game,
};

/// Few small cards keep the number of orders down.
const SHOES: [RankCounts; 3] = [
    [2, 0, 0, 0, 0, 3, 0, 5, 0, 14],
    [4, 0, 0, 0, 2, 0, 0, 0, 4, 12],
    [0, 0, 1, 2, 0, 0, 4, 0, 0, 15],
];
/// These cards are small enough for five-card hands, which the other shoes seldom deal.
const SMALL_CARDS: RankCounts = [2, 3, 2, 0, 0, 2, 0, 0, 0, 9];

/// A path is the cards and suits of one round. Each step is the place of one among its chances.
struct Path {
    left: RankCounts,
    steps: Vec<(usize, Vec<f64>)>,
    taken: usize,
    chance: f64,
}

impl Path {
    /// Replays the next step, or goes on with the first that is possible.
    fn step(&mut self, chances: impl FnOnce(&Self) -> Vec<f64>) -> usize {
        if self.taken == self.steps.len() {
            let chances = chances(self);
            self.steps.push((chances.iter().position(|&it| it > 0.0).unwrap(), chances));
        }
        let (place, chances) = &self.steps[self.taken];
        (self.taken, self.chance) = (self.taken + 1, self.chance * chances[*place]);
        *place
    }
}

impl Script for Path {
    fn card(&mut self) -> Rank {
        let size = f64::from(self.left.iter().sum::<u32>());
        let card = self.step(|path| path.left.map(|count| f64::from(count) / size).into());
        self.left[card] -= 1;
        Rank::ALL[card]
    }

    fn suits(&mut self, chances: SuitChances) -> Suits {
        Suits::ALL[self.step(|_| chances.0.into())]
    }
}

/// These are sums over rounds, each weighted by its chance.
#[derive(Default)]
struct Literal {
    /// The EV is at 3:2.
    ev: f64,
    payoffs: HashMap<Payoff, f64>,
    wager: f64,
    occurrences: [f64; Occurrence::ALL.len()],
}

/// Goes through every sequence of cards and suits that a round can take.
fn play_out(game: &Game, counts: RankCounts) -> Literal {
    let (mut sums, mut rounding, mut steps) = (Literal::default(), 0.0, Vec::new());
    loop {
        let mut path = Path { left: counts, steps, taken: 0, chance: 1.0 };
        let (payoff, facts) = play_round(game, 1, 0, &mut path);
        // Kahan's summation is needed, since there are millions of terms.
        let (ev, term) = (sums.ev, path.chance * payoff.bets(game.rules.prices(1.5)) - rounding);
        (sums.ev, rounding, steps) = (ev + term, (ev + term - ev) - term, path.steps);
        *sums.payoffs.entry(payoff).or_default() += path.chance;
        sums.wager += path.chance * f64::from(facts.wager);
        for occurrence in Occurrence::ALL.into_iter().filter(|&it| facts.has(it)) {
            sums.occurrences[occurrence as usize] += path.chance;
        }

        loop {
            let Some((last, chances)) = steps.pop() else { return sums };
            if let Some(next) = (last + 1..chances.len()).find(|&it| chances[it] > 0.0) {
                steps.push((next, chances));
                break;
            }
        }
    }
}

fn assert_solver_equals_play_out(counts: RankCounts, rules: Rules, choice: StrategyChoice) {
    assert!(!rules.may_use_up(&counts));
    let (problem, cache) = (Problem::new(Finite(counts), rules, choice), &mut OddsCache::default());
    let analysis = problem.analyse(false, cache);
    let (exact, literal) = (analysis.ev(1.5), play_out(&problem.game(&analysis, cache), counts));
    let case = format!("for {counts:?}, {rules:?}");
    assert!((exact - literal.ev).abs() < 1e-13, "{exact} against {} {case}", literal.ev);
    if problem.has_exact_distribution() {
        let found = problem.distribution(&analysis, cache, Cancel::NEVER).unwrap();
        let payoffs = found
            .payoffs()
            .map(|(it, chance)| (chance, literal.payoffs.get(&it).copied().unwrap_or(0.0)));
        let occurrences =
            Occurrence::ALL.map(|it| (found.chance_of(it), literal.occurrences[it as usize]));
        let totals = [(found.wager, literal.wager), (found.payoffs().map(|it| it.1).sum(), 1.0)];
        for (own, other) in payoffs.chain(occurrences).chain(totals) {
            assert!((own - other).abs() < 1e-11, "{own} against {other} {case}");
        }
    }
}

proptest! {
    #![proptest_config(seeded_cases(60))]

    #[test]
    fn any_rules_and_strategy_play_out_to_the_solved_ev(counts in select(&SHOES), rules in any_rules(4), choice in any_strategy()) {
        assert_solver_equals_play_out(counts, rules, choice);
    }
}

/// These deal bonuses, free doubles and long hands.
const FAMILY_SHOES: [RankCounts; 3] = [
    [1, 0, 0, 0, 0, 2, 5, 2, 0, 12],
    [3, 0, 0, 2, 3, 0, 0, 0, 0, 14],
    [2, 3, 0, 0, 0, 0, 3, 0, 0, 13],
];

proptest! {
    #![proptest_config(seeded_cases(90))]

    #[test]
    fn any_game_of_the_family_plays_out_to_the_solved_ev(counts in select(&FAMILY_SHOES), rules in any_family_rules(4), choice in any_derived_strategy()) {
        let max_hands = if rules.switch.is_some() { 1 } else { rules.max_hands };
        assert_solver_equals_play_out(counts, Rules { max_hands, ..rules }, choice);
    }
}

#[test]
fn the_rules_with_no_reference_figure_play_out_to_the_solved_ev() {
    let usual = Rules { max_hands: 2, hole_card: HoleCard::AllBetsLost, ..Rules::default() };
    for (counts, rules) in [
        (SMALL_CARDS, Rules { charlie: Some(5), ..usual }),
        (SMALL_CARDS, Rules { charlie: Some(6), ..usual }),
        (SMALL_CARDS, Rules { dealer_22_pushes: true, ..usual }),
        (SMALL_CARDS, Rules { hole_card: HoleCard::OriginalBetsOnly, ..usual }),
        (SHOES[0], Rules { surrender: Surrender::EarlyVersusTen, ..usual }),
    ] {
        let ev = |rules| solved_game(Finite(counts), rules, CompositionDependent).1;
        assert!((ev(rules) - ev(usual)).abs() > 1e-6, "this shoe does not exercise {rules:?}");
        assert_solver_equals_play_out(counts, rules, CompositionDependent);
        assert_solver_equals_play_out(counts, rules, BestChart);
    }
}

#[test]
fn splits_to_six_hands_play_out_to_the_solved_ev() {
    let rules = Rules { max_hands: 6, resplit_aces: true, ..Rules::default() };
    assert_solver_equals_play_out([7, 0, 0, 0, 0, 0, 0, 8, 0, 16], rules, CompositionDependent);
}
