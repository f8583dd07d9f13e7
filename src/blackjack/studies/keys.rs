//! Blackjack's settings enter store keys here. `docs/store.md` has the rules for changing this.
//!
//! Every struct is taken apart in full, so that a new field does not compile until it is either
//! added with [`KeyBuilder::named`] or left out on purpose.

use std::sync::Arc;

use super::rule_settings::{DECK, family_keys};
use crate::blackjack::exact::{Analysis, Problem, SOLVER_VERSION, StrategyChoice};
use crate::blackjack::rules::{
    DealingRules, Deck, DoubleOn, HoleCard, Rank, RankCounts, Rules, Seats, ShoeComposition,
    Shuffle, Surrender,
};
use crate::blackjack::strategy::{
    Attendance, BackCounting, Chart, ChartRow, DeckEstimate, NewShoe, Rounding, System, Tags,
};
use crate::engine::{Key, KeyBuilder, frozen};

const RELEASED_SOLVER: u32 = 2;

frozen! { in_keys:
    enum ShoeComposition { Finite(RankCounts), Infinite, InfiniteSpanish }
    enum HoleCard { Peek, AllBetsLost, OriginalBetsOnly }
    enum DoubleOn { Any, NineToEleven, TenToEleven, None }
    enum Surrender { None, Late, Early, EarlyVersusTen }
    enum StrategyChoice { BestChart, CompositionDependent, Chart(Arc<Chart>), StandsOn(u8) }
    enum Shuffle { AfterCards(u32), AfterRounds(u32) }
    enum Rounding { Floor, Truncate, Nearest }
    enum DeckEstimate { Exact, Half, Whole }
    enum NewShoe { Never, OnLeaving, WhileWatching }
}

pub(super) fn add_problem(key: &mut KeyBuilder, problem: &Problem) {
    let Problem { composition, rules, strategy_choice } = problem;
    let Rules {
        hit_soft_17,
        dealer_22_pushes,
        hole_card,
        double_on,
        double_after_split,
        max_hands,
        resplit_aces,
        hit_split_aces,
        surrender,
        charlie,
        ..
    } = rules;
    // This takes the rest of the rules apart.
    family_keys(rules).for_each(|(name, number)| key.named(name, number, 0));
    key.released(composition);
    key.released((hit_soft_17, dealer_22_pushes, hole_card, double_on, double_after_split));
    key.released((max_hands, resplit_aces, hit_split_aces, surrender, charlie, strategy_choice));
}

pub(super) fn add_dealing(key: &mut KeyBuilder, dealing: &DealingRules) {
    let DealingRules { composition, shuffle, burn_cards, seats, is_face_down } = *dealing;
    let Seats { before, own, after } = seats;
    key.released((composition, shuffle, burn_cards, before + after));
    key.named("spots", own, 1);
    key.named("players_after", after, 0);
    key.named("face_down", is_face_down, false);
}

pub(super) fn add_system(key: &mut KeyBuilder, system: &System) {
    let System { tags, rounding, deck_estimate, pivot, counts_red_sevens, ace_weight } = *system;
    let Tags { steps, steps_per_point, deck } = tags;
    key.named(DECK, deck == Deck::Spanish, false);
    key.released((steps, steps_per_point, rounding, deck_estimate));
    key.named("pivot_shift", pivot - tags.usual_pivot(), 0);
    key.named("red_sevens", counts_red_sevens, false);
    key.named("ace_side_count", ace_weight, 0);
}

pub(super) fn add_attendance(key: &mut KeyBuilder, attendance: &Attendance) {
    let Attendance { spots, back_counting } = attendance;
    let take_apart =
        |BackCounting { enter_at, leave_below, new_shoe }| (enter_at, leave_below, new_shoe);
    key.named("spots_by_count", &spots[..], &[]);
    key.named("back_counting", back_counting.map(take_apart), None);
}

/// Ends the key of an analysis.
pub(super) fn add_solver(key: &mut KeyBuilder) {
    key.released(RELEASED_SOLVER);
    key.version("solver", SOLVER_VERSION, RELEASED_SOLVER);
}

/// Returns a digest of the play that the solver derived, or `None` if the config gave the strategy.
pub(super) fn derived_strategy(choice: &StrategyChoice, analysis: &Analysis) -> Option<Key> {
    match choice {
        // A pair that is played by its total counts the same however its cell spells that.
        StrategyChoice::BestChart if analysis.chart.is_classic() => {
            let column =
                |up| Vec::from_iter(ChartRow::all().map(|row| analysis.chart.play(row, up)));
            Some(Key::of(&Rank::ALL.map(column)))
        }
        StrategyChoice::BestChart => Some(Key::of(&analysis.chart)),
        // Its plays are not stored, but any that matter show in the EV against each up card. Single
        // precision keeps the solver's rounding out of the digest.
        StrategyChoice::CompositionDependent => {
            Some(Key::of(&Rank::ALL.map(|up| Some(analysis.against(up)?.ev(0.0) as f32))))
        }
        StrategyChoice::Chart(_) | StrategyChoice::StandsOn(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::blackjack::exact::OddsCache;
    use crate::blackjack::strategy::Code;

    #[test]
    fn a_derived_chart_is_known_by_how_it_plays() {
        let choice = StrategyChoice::BestChart;
        let problem = Problem::new(ShoeComposition::Infinite, Rules::default(), choice);
        let best = problem.analyse(false, &mut OddsCache::default());
        let with_pair_of_sevens = |code| {
            let mut analysis = best.clone();
            analysis.chart.set(ChartRow::Pair(Rank::ALL[6]), Rank::TEN, code);
            derived_strategy(&StrategyChoice::BestChart, &analysis).unwrap()
        };
        let [by_total, hit, stand] =
            [Code::NoSplit, Code::Hit, Code::Stand].map(with_pair_of_sevens);
        assert!(by_total == hit && hit != stand);
    }
}
