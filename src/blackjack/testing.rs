//! The blackjack tests share these charts, games and random cases.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::select;

use super::exact::{OddsCache, Problem, StrategyChoice};
use super::rules::{
    Action, Bonus21, Decision, Deck, DoubleOn, Facts, HoleCard, Odds, Payoff, Prices, RANKS, Rank,
    RankCounts, Recipient, RoundInputs, Rules, Seat, Seats, ShoeComposition, Showing, SuitChances,
    Suits, Surrender, Switch,
};
use super::strategy::{
    Chart, Code, Count, DeckEstimate, Game, ROWS, Rounding, System, Tags, chart_file,
};
use crate::config::Sheet;

pub(crate) use crate::testing::seeded_cases;

pub(crate) const S17_DAS: &str = include_str!("../../configs/charts/s17_das.csv");

pub(crate) const ONE_DECK: RankCounts = Deck::Standard.counts();
pub(crate) const USUAL_PRICES: Prices = Prices { part: 0.5, natural: 1.5 };

/// Returns the ranks that a string such as `"A 8 T"` names.
pub(crate) fn ranks(labels: &str) -> Vec<Rank> {
    labels.split_whitespace().map(|label| Rank::from_label(label).unwrap()).collect()
}

/// Returns the standard multi-deck chart for these rules.
pub(crate) fn standard_chart(rules: &Rules) -> Chart {
    let text = match (rules.hit_soft_17, rules.double_after_split) {
        (false, true) => S17_DAS,
        (false, false) => include_str!("../../configs/charts/s17_nodas.csv"),
        (true, true) => include_str!("../../configs/charts/h17_das.csv"),
        (true, false) => include_str!("../../configs/charts/h17_nodas.csv"),
    };
    let file = chart_file::ChartFile::parse(&[Sheet::of_text("chart.csv", text)], true);
    Chart::clone(&file.unwrap().chart)
}

pub(crate) fn standard_game(rules: Rules) -> Game {
    Game::new(rules, super::strategy::Strategy::Chart(standard_chart(&rules)))
}

pub(crate) fn benchmark_game() -> Game {
    standard_game(Rules::default())
}

pub(crate) const HI_LO: [f64; RANKS] = [-1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, -1.0];
pub(crate) const KO: [f64; RANKS] = [-1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, -1.0];
pub(crate) const HALVES: [f64; RANKS] = [-1.0, 0.5, 1.0, 1.0, 1.5, 1.0, 0.5, 0.0, -0.5, -1.0];

pub(crate) const RED_7: System = System {
    tags: Tags {
        steps: [-2, 2, 2, 2, 2, 2, 1, 0, 0, -2],
        steps_per_point: 2,
        deck: Deck::Standard,
    },
    rounding: Rounding::Floor,
    deck_estimate: DeckEstimate::Exact,
    pivot: 0,
    counts_red_sevens: true,
    ace_weight: 0,
};

pub(crate) fn system(tags: [f64; RANKS]) -> System {
    let tags = Tags::new(tags, Deck::Standard).unwrap();
    System::of(tags)
}

/// A script gives a round its cards and its suits.
pub(crate) trait Script {
    fn card(&mut self) -> Rank;

    fn suits(&mut self, _: SuitChances) -> Suits {
        Suits::Mixed
    }
}

impl<Draw: FnMut() -> Rank> Script for Draw {
    fn card(&mut self) -> Rank {
        self()
    }
}

/// Plays a round throughout which the count stays the same.
pub(crate) fn play_round(
    game: &Game,
    seats: usize,
    count: Count,
    script: &mut impl Script,
) -> (Payoff, Facts) {
    struct ScriptedRound<'a, S>(&'a Game, Count, &'a mut S);

    impl<S: Script> RoundInputs for ScriptedRound<'_, S> {
        fn draw(&mut self, _: Recipient) -> Rank {
            self.2.card()
        }

        fn action(&mut self, _: Seat, decision: Decision) -> Action {
            self.0.action(decision, |index| self.1 >= index)
        }

        fn swaps(&mut self, hands: [[Rank; 2]; 2], showing: Showing) -> bool {
            self.0.swaps.swaps(hands, showing)
        }

        fn suits(&mut self, _: Seat, chances: SuitChances, _: u8) -> Suits {
            self.2.suits(chances)
        }

        fn dealer_finishes(&self) -> bool {
            self.0.dealer_finishes
        }

        fn insures(&mut self) -> bool {
            self.0.indices.insures(|index| self.1 >= index)
        }
    }

    let seats = Seats::behind(seats as u8 - 1);
    game.rules.play_round(seats, &mut ScriptedRound(game, count, script))[0]
}

/// Plays a round, and fails unless it takes exactly these cards. With `♠` or `♥` among them, every
/// look at suits finds that one.
#[track_caller]
pub(crate) fn play_cards(game: &Game, seats: usize, count: Count, cards: &str) -> Payoff {
    play_cards_for_facts(game, seats, count, cards).0
}

#[track_caller]
pub(crate) fn play_cards_for_facts(
    game: &Game,
    seats: usize,
    count: Count,
    cards: &str,
) -> (Payoff, Facts) {
    struct Cards(std::vec::IntoIter<Rank>, Suits);

    impl Script for Cards {
        fn card(&mut self) -> Rank {
            self.0.next().expect("the round wants more")
        }

        fn suits(&mut self, _: SuitChances) -> Suits {
            self.1
        }
    }

    let suits = Suits::ALL[usize::from(cards.contains('♥')) + 2 * usize::from(cards.contains('♠'))];
    let mut cards = Cards(ranks(&cards.replace(['♠', '♥'], "")).into_iter(), suits);
    let played = play_round(game, seats, count, &mut cards);
    assert_eq!(cards.0.as_slice(), [], "cards were left over");
    played
}

/// Returns the game that the solver evaluates, and its exact EV at 3:2.
pub(crate) fn solved_game(
    shoe: ShoeComposition,
    rules: Rules,
    choice: StrategyChoice,
) -> (Game, f64) {
    let (problem, cache) = (Problem::new(shoe, rules, choice), &mut OddsCache::default());
    let analysis = problem.analyse(false, cache);
    (problem.game(&analysis, cache), analysis.ev(1.5))
}

prop_compose! {
    pub(crate) fn any_rules(max_hands: u8)(
        switches in any::<[bool; 5]>(),
        hole_card in select(&[HoleCard::Peek, HoleCard::AllBetsLost, HoleCard::OriginalBetsOnly]),
        double_on in select(&[DoubleOn::Any, DoubleOn::NineToEleven, DoubleOn::TenToEleven, DoubleOn::None]),
        surrender in select(&[Surrender::None, Surrender::Late, Surrender::Early, Surrender::EarlyVersusTen]),
        charlie in select(&[None, None, Some(5), Some(6), Some(7)]),
        max_hands in 1..=max_hands,
    ) -> Rules {
        let [hit_soft_17, dealer_22_pushes, double_after_split, resplit_aces, hit_split_aces] = switches;
        Rules {
            hit_soft_17, dealer_22_pushes, hole_card, double_on, double_after_split, max_hands,
            resplit_aces, hit_split_aces, surrender, charlie, ..Rules::default()
        }
    }
}

prop_compose! {
    /// Turns on about a third of the family's rules, in any mix that has a meaning.
    pub(crate) fn any_family_rules(max_hands: u8)(
        classic in any_rules(max_hands),
        on in proptest::array::uniform14(proptest::bool::weighted(0.3)),
        odds in select(&[Odds(24), Odds(40), Odds(60)]),
        redoubles in 1..=2_u8,
        decks in select(&[None, Some(2)]),
    ) -> Rules {
        let (dealer_exposed, is_switch) = (on[0] && !on[1], on[1] && !on[2]);
        let is_late = classic.surrenders_early() && (dealer_exposed || is_switch);
        Rules {
            dealer_exposed,
            switch: is_switch.then_some(Switch { natural_pays: odds.min(Odds(30)) }),
            bonus_21: on[2].then_some(Bonus21 { decks }),
            hole_card: if dealer_exposed { HoleCard::Peek } else { classic.hole_card },
            surrender: if is_late { Surrender::Late } else { classic.surrender },
            player_21_wins: on[3],
            natural_beats_natural: on[4],
            double_on_any_cards: on[5],
            double_split_aces: on[6],
            redoubles: u8::from(on[7]) * redoubles,
            double_rescue: on[8],
            free_double: on[9],
            free_split: on[10],
            dealer_wins_ties: on[11],
            suited_blackjack_pays: on[12].then_some(odds),
            three_sevens_pay: on[13].then_some(odds),
            ..classic
        }
    }
}

/// Picks the strategies that any game of the family has.
pub(crate) fn any_derived_strategy() -> impl Strategy<Value = StrategyChoice> {
    let choices = [StrategyChoice::BestChart, StrategyChoice::CompositionDependent];
    select([&choices[..], &choices, &[StrategyChoice::StandsOn(18)]].concat())
}

/// Picks the derived strategies, and charts of random codes that do everything a chart can.
pub(crate) fn any_strategy() -> impl Strategy<Value = StrategyChoice> {
    let random_chart = proptest::collection::vec(0..60_usize, ROWS * 10).prop_map(|choices| {
        let mut choices = choices.into_iter();
        let code = |row, _| {
            let codes = Code::allowed_in(row);
            codes[choices.next().unwrap() % codes.len()]
        };
        StrategyChoice::Chart(Arc::new(Chart::new(code)))
    });
    prop_oneof![
        2 => Just(StrategyChoice::BestChart),
        2 => Just(StrategyChoice::CompositionDependent),
        2 => random_chart,
        1 => (12..=21_u8).prop_map(StrategyChoice::StandsOn),
    ]
}
