//! These tests try the learners on made-up rounds whose answers are known, and at real tables.

use proptest::prelude::*;

use super::learner::{EpisodeStep, Learner, Opinion};
use super::policy_gradient::{PolicyGradient, Rates};
use super::practice::Practice;
use super::q_learning::QLearning;
use super::situation::{ByChoice, LearnerChoice, Situation};
use crate::blackjack::exact::StrategyChoice;
use crate::blackjack::rules::{DealingRules, Options, Rank, Rules, ShoeComposition, Shuffle};
use crate::blackjack::strategy::{ChartRow, Code, Game};
use crate::blackjack::testing::{any_rules, benchmark_game, seeded_cases, solved_game};
use crate::engine::{Backend, Block, Generator};

const RATES: Rates = Rates { step_size: 2.0, entropy_bonus: 5.0 };

fn block(number: u64) -> Block {
    Block::new(1, number, Backend::SCALAR)
}

fn hard(total: u8) -> Situation {
    Situation::plain(ChartRow::Hard(total), Rank::TEN)
}

fn first_hand(total: u8) -> Situation {
    hard(total).with(Options { hit: true, double: true, split: false, surrender: true })
}

#[test]
fn a_value_is_learned_from_the_best_next_choice_and_not_the_one_made() {
    let mut learner = QLearning::new(0.5);
    learner.learn(&[(hard(20), LearnerChoice::Stand)], 1.0);
    learner.learn(&[(hard(10), LearnerChoice::Hit), (hard(20), LearnerChoice::Hit)], -1.0);
    learner.learn(&[(hard(10), LearnerChoice::Hit)], -2.0);
    let hit = |total| learner.opinion(hard(total)).unwrap().scores[LearnerChoice::Hit];
    assert_eq!(hit(20), -1.0);
    // The targets are 1 and -2, with weights 1 and 2.
    assert!((hit(10) + 1.0).abs() < 1e-15);
}

#[test]
fn q_learning_explores_as_often_as_it_is_told() {
    let mut learner = QLearning::new(0.3);
    learner.learn(&[(first_hand(11), LearnerChoice::Double)], 2.0);
    let (mut generator, draws) = (block(0).generator(0), 40_000);
    let mut chosen = ByChoice::<f64>::default();
    (0..draws).for_each(|_| chosen[learner.choose(first_hand(11), &mut generator)] += 1.0);
    for (times, chance) in chosen.0.into_iter().zip([0.075, 0.075, 0.775, 0.075]) {
        let expected = f64::from(draws) * chance;
        assert!((times - expected).abs() < 4.0 * (expected * (1.0 - chance)).sqrt(), "{chosen:?}");
    }
}

/// Standing loses a little. Hitting loses a lot at first, and wins once the next step is learned.
fn learn_a_detour(mut learner: impl Learner) -> [Code; 2] {
    let mut generator = block(0).generator(0);
    for _ in 0..20_000 {
        let mut steps = vec![(hard(12), learner.choose(hard(12), &mut generator))];
        if steps[0].1 == LearnerChoice::Hit {
            steps.push((hard(20), learner.choose(hard(20), &mut generator)));
        }
        let payoff = match steps[..] {
            [_] => -0.1,
            [_, (_, LearnerChoice::Stand)] => 0.2,
            _ => -1.0,
        };
        learner.learn(&steps, payoff);
    }
    [12, 20].map(|total| learner.total_code(ChartRow::Hard(total), Rank::TEN))
}

#[test]
fn a_choice_that_pays_only_with_good_play_afterwards_is_found() {
    assert_eq!(learn_a_detour(QLearning::new(0.5)), [Code::Hit, Code::Stand]);
    assert_eq!(learn_a_detour(PolicyGradient::new(RATES)), [Code::Hit, Code::Stand]);
}

#[test]
fn the_policy_settles_where_payoff_and_entropy_balance() {
    let (visits, gain) = (250_000, 0.01);
    let (mut learner, mut generator) = (PolicyGradient::new(RATES), block(0).generator(0));
    for _ in 0..visits {
        let choice = learner.choose(hard(12), &mut generator);
        learner.learn(&[(hard(12), choice)], if choice == LearnerChoice::Hit { gain } else { 0.0 });
    }
    // The log odds follow gain / temperature, which grows with the root of the visits. They lag
    // it by 1 in 1 + 4 x step size x bonus x p x (1 - p), which is about a ninth here.
    let chances = learner.opinion(hard(12)).unwrap().scores;
    let log_odds = (chances[LearnerChoice::Hit] / chances[LearnerChoice::Stand]).ln();
    let balance = gain * f64::from(visits).sqrt() / RATES.entropy_bonus;
    assert!((0.85..0.95).contains(&(log_odds / balance)), "{log_odds} against {balance}");
}

/// A stub holds the opinions that it is given, and notes each round.
#[derive(Default)]
struct StubLearner {
    /// Without a rule, it takes the last of its choices.
    rule: Option<fn(Situation) -> LearnerChoice>,
    opinions: Vec<(Situation, u64, [f64; 4])>,
    rounds: Vec<(Vec<EpisodeStep>, f64)>,
}

impl Learner for StubLearner {
    fn choose(&mut self, situation: Situation, _: &mut Generator) -> LearnerChoice {
        self.rule.map_or(*situation.choices().last().unwrap(), |rule| rule(situation))
    }

    fn learn(&mut self, steps: &[EpisodeStep], payoff: f64) {
        self.rounds.push((steps.to_vec(), payoff));
    }

    fn opinion(&self, situation: Situation) -> Option<Opinion> {
        let &(_, visits, scores) = self.opinions.iter().find(|each| each.0 == situation)?;
        Some(Opinion { visits, scores: ByChoice(scores) })
    }
}

#[test]
fn a_code_serves_the_situations_of_its_cell_by_how_often_they_come() {
    let code = |first: [f64; 4], later_visits| {
        let later = (hard(16), later_visits, [-0.5, -0.6, 0.0, 0.0]);
        let opinions = vec![(first_hand(16), 100, first), later];
        StubLearner { opinions, ..StubLearner::default() }.total_code(ChartRow::Hard(16), Rank::TEN)
    };
    let (hits, surrenders) = ([-0.4, -0.3, -1.0, -0.5], [-0.7, -0.6, -1.0, -0.5]);
    assert_eq!([code(hits, 50), code(hits, 200)], [Code::Hit, Code::Stand]);
    assert_eq!(code(surrenders, 1), Code::SurrenderElseStand);
    assert_eq!(code(surrenders, 0), Code::SurrenderElseHit);
    assert_eq!(code([-0.4, -0.3, 0.1, -0.5], 1), Code::DoubleElseStand);
}

fn practice(game: Game, composition: ShoeComposition, other_players: u8) -> Practice {
    let shuffle = Shuffle::AfterRounds(1);
    let seats = crate::blackjack::rules::Seats::behind(other_players);
    Practice {
        game,
        dealing: DealingRules { seats, ..DealingRules::alone(composition, shuffle, 0) },
    }
}

#[test]
fn a_split_is_one_step_with_the_payoff_of_all_its_hands() {
    // With nothing but nines, the hands of a split stand on 18, as the dealer does. Hitting busts.
    let nines = ShoeComposition::Finite([0, 0, 0, 0, 0, 0, 0, 0, 99, 0]);
    let (pair, up) = (ChartRow::Pair(Rank::ALL[8]), Rank::ALL[8]);
    let practice = practice(benchmark_game(), nines, 2);
    let likes_hitting = (Situation::plain(ChartRow::Hard(18), up), 1, [0.0, 1.0, 0.0, 0.0]);
    for (opinions, payoff) in [(vec![], 0.0), (vec![likes_hitting], -4.0)] {
        let mut learner = StubLearner { opinions, ..StubLearner::default() };
        assert_eq!(practice.play_block(&mut learner, &block(0)), 25);
        let round = (vec![(Situation::plain(pair, up), LearnerChoice::SPLIT_PAIR)], payoff);
        assert_eq!(learner.rounds, vec![round; 25]);
    }
}

#[test]
fn the_longest_hand_fits() {
    let hit_everything = |situation| {
        let is_pair = situation == Situation::plain(ChartRow::Pair(Rank::ACE), Rank::ACE);
        if is_pair { LearnerChoice::KEEP_PAIR } else { LearnerChoice::Hit }
    };
    let aces = ShoeComposition::Finite([99, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let mut learner = StubLearner { rule: Some(hit_everything), ..StubLearner::default() };
    practice(benchmark_game(), aces, 0).play_block(&mut learner, &block(0));
    assert_eq!(learner.rounds.last().unwrap().0.len(), 21);
}

fn shortfall(mut learner: impl Learner, rules: Rules, composition: ShoeComposition) -> f64 {
    let (game, best_ev) = solved_game(composition, rules, StrategyChoice::BestChart);
    let practice = practice(game, composition, 0);
    for number in 0..40_000 {
        practice.play_block(&mut learner, &block(number));
    }
    best_ev - solved_game(composition, rules, StrategyChoice::Chart(learner.chart().into())).1
}

proptest! {
    #![proptest_config(seeded_cases(6))]

    /// Never doubling or splitting, with otherwise perfect play, costs about 0.02.
    #[test]
    fn a_million_rounds_come_close_under_any_rules(rules in any_rules(4), is_finite: bool) {
        let shoe = if is_finite { ShoeComposition::decks(2) } else { ShoeComposition::Infinite };
        let by_values = shortfall(QLearning::new(0.5), rules, shoe);
        let shortfalls = [by_values, shortfall(PolicyGradient::new(RATES), rules, shoe)];
        prop_assert!(shortfalls.iter().all(|each| (0.0..0.01).contains(each)), "{shortfalls:?}");
    }
}
