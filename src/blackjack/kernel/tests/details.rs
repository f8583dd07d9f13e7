//! These tests hold the simulated details of rounds to the exact distribution.

use proptest::prelude::*;

use super::{alone, play};
use crate::blackjack::exact::{OddsCache, Problem};
use crate::blackjack::kernel::{RoundDetails, Simulator};
use crate::blackjack::rules::{MAX_HANDS, Occurrence, Rules, ShoeComposition, Shuffle};
use crate::blackjack::testing::{
    any_derived_strategy, any_family_rules, any_rules, any_strategy, seeded_cases,
};
use crate::engine::{Cancel, Tally};

proptest! {
    #![proptest_config(seeded_cases(30))]

    /// Rounds from the infinite deck are independent, so each share has a binomial error. About a
    /// thousand are compared, which calls for five of those.
    #[test]
    fn the_infinite_deck_deals_the_exact_distribution_under_any_rules(
        (rules, choice) in prop_oneof![
            1 => (any_rules(MAX_HANDS), any_strategy()),
            2 => (any_family_rules(4), any_derived_strategy()),
        ],
    ) {
        let rules = Rules { max_hands: if rules.switch.is_some() { rules.max_hands.min(2) } else { rules.max_hands }, ..rules };
        let (problem, cache) = (Problem::new(ShoeComposition::Infinite, rules, choice), &mut OddsCache::default());
        let analysis = problem.analyse(false, cache);
        let exact = problem.distribution(&analysis, cache, Cancel::NEVER).unwrap();
        let ev: f64 = exact.payoffs().map(|(it, chance)| chance * it.bets(rules.prices(1.5))).sum();
        prop_assert!((exact.payoffs().map(|it| it.1).sum::<f64>() - 1.0).abs() < 1e-12);
        prop_assert!((ev - analysis.ev(1.5)).abs() < 1e-12, "{ev} against {}", analysis.ev(1.5));

        let dealing = alone(ShoeComposition::Infinite, Shuffle::INFINITE_DECK, 0);
        let tally = play(&Simulator::new(problem.game(&analysis, cache), dealing, None), 0..200);
        let (details, rounds) = (RoundDetails::new(tally.sums(), 0, 1).unwrap(), tally.work() as f64);
        let of_payoffs = exact.payoffs().map(|(it, chance)| (chance, details.share_winning(it.into())));
        let of_occurrences = Occurrence::ALL.map(|it| (exact.chance_of(it), details.share_with(it)));
        for (chance, share) in of_payoffs.chain(of_occurrences) {
            let error = (chance * rounds + 1.0).sqrt() / rounds;
            prop_assert!((share - chance).abs() < 5.0 * error, "{share} against {chance}");
        }
        prop_assert!(details.winnings().all(|(seen, _)| exact.payoffs().any(|it| seen == it.0.into())));
        // No game here has a wager whose SD is over 2.
        prop_assert!((details.wager() - exact.wager).abs() < 4.0 * 2.0 / rounds.sqrt());
    }
}
