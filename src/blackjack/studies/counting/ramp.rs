//! A ramp says how much to bet at each count.

use std::iter::repeat_n;

use serde::Serialize;

use super::bet_sizes::BetSizes;
use super::for_risk::bets_for_risk;
use super::pools::{Pool, rising_pools};
use super::tally::CountResult;
use crate::blackjack::strategy::Count;

/// The order of these is in the keys of index plays that depend on the bets.
#[derive(Serialize)]
pub(super) enum Ramp {
    /// Each step gives the units from its count up, in order. Below the first, the bet is one unit.
    Given(Vec<(Count, f64)>),
    /// The bets are those that have the highest SCORE, and start from the lowest that is allowed.
    Optimal,
    /// The bets are those that win most at no more than a given risk.
    ForRisk,
}

impl Ramp {
    /// A ramp for a risk has a Kelly bankroll of at most `limit`, if any has.
    pub fn bets(
        &self,
        sizes: BetSizes,
        lowest_count: Option<Count>,
        limit: f64,
        results: &[CountResult],
    ) -> Vec<f64> {
        let sat_out = results.partition_point(|each| Some(each.count) < lowest_count);
        let (played, mut bets) = (&results[sat_out..], vec![0.0; sat_out]);
        if let Self::Given(steps) = self {
            let step = |count| steps.iter().rfind(|&&(from, _)| from <= count);
            let given = played.iter().map(|each| step(each.count).map_or(1.0, |&(_, bet)| bet));
            bets.extend(given.map(|bet| if bet > 0.0 { sizes.nearest(bet) } else { 0.0 }));
            return bets;
        }
        let pools = rising_pools(played);
        let by_pool = match self {
            Self::ForRisk => {
                let rounds = results.iter().map(|each| each.rounds + each.on_the_move).sum();
                bets_for_risk(&pools, sizes, rounds, limit)
            }
            _ => optimal_bets(&pools, sizes),
        };
        bets.extend(pools.iter().zip(by_pool).flat_map(|(pool, bet)| repeat_n(bet, pool.counts)));
        bets
    }
}

/// The best bets are Kelly bets for some bankroll, held within the spread; and the best bankroll
/// for given bets is their second moment over their mean. Alternating never lowers SCORE.
fn optimal_bets(pools: &[Pool], sizes: BetSizes) -> Vec<f64> {
    const MAX_TURNS: usize = 500;
    let lowest = pools.iter().map(Pool::advantage).reduce(f64::min).unwrap_or(0.0);
    let bet = |pool: &Pool, bankroll: f64, whole: bool| {
        // SCORE is the same at any scale, so the scale is set by the lowest bet.
        let highest = if pool.advantage() > lowest { sizes.highest } else { sizes.lowest };
        let chip = sizes.chip.filter(|_| whole);
        BetSizes { highest, chip, ..sizes }.nearest(bankroll * pool.advantage())
    };
    let moments = |bankroll: f64, whole: bool| {
        pools.iter().fold((0.0, 0.0), |(winnings, squares), pool| {
            let bet = bet(pool, bankroll, whole);
            (winnings + bet * pool.winnings, squares + bet * bet * pool.squares)
        })
    };
    let settle = |mut bankroll: f64, whole: bool| {
        for _ in 0..MAX_TURNS {
            let (winnings, squares) = moments(bankroll, whole);
            if winnings <= 0.0 || (squares / winnings - bankroll).abs() <= 1e-12 * bankroll {
                break;
            }
            bankroll = squares / winnings;
        }
        bankroll
    };

    // The start is the widest ramp that could be best. If every count that is played wins, as for a
    // back-counter, that is Kelly's. Else it bets the most on any advantage, and if even that loses,
    // it is what loses least.
    let widest = if lowest > 0.0 { sizes.lowest / lowest } else { f64::MAX };
    let mut bankroll = settle(widest, false);
    if sizes.chip.is_some() && bankroll < f64::MAX {
        // Rounding makes local peaks, so the search starts all around the unrounded one.
        let signed_score = |bankroll: f64| {
            let (winnings, squares) = moments(bankroll, true);
            winnings * winnings.abs() / squares
        };
        let starts = (-8..=8).map(|step| bankroll * (1.0 + f64::from(step) / 20.0));
        let peaks = starts.chain([widest]).map(|start| settle(start, true));
        bankroll =
            peaks.max_by(|&a, &b| signed_score(a).total_cmp(&signed_score(b))).unwrap_or(bankroll);
    }
    pools.iter().map(|pool| bet(pool, bankroll, true)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns counts -2 to 5 of a usual shoe game, with this edge at a count of 0.
    fn shoe_game(edge: f64) -> Vec<CountResult> {
        let rounds = [25.0, 19.0, 27.0, 12.0, 7.0, 4.0, 3.0, 3.0];
        let at = |(count, rounds)| {
            let winnings = rounds * (edge + 0.005 * f64::from(count));
            CountResult::of_one_spot(count, rounds, winnings, 1.33 * rounds)
        };
        (-2..).zip(rounds).map(at).collect()
    }

    fn optimal(
        spread: f64,
        whole_units: bool,
        lowest: Option<Count>,
        game: &[CountResult],
    ) -> Vec<f64> {
        Ramp::Optimal.bets(
            BetSizes::within(1.0, spread, whole_units.then_some(1.0)),
            lowest,
            0.0,
            game,
        )
    }

    /// Returns the mean and the Kelly bankroll.
    fn win_and_bankroll(bets: &[f64], game: &[CountResult]) -> (f64, f64) {
        let sum = |term: fn(f64, &CountResult) -> f64| {
            bets.iter().zip(game).map(|(&bet, each)| term(bet, each)).sum::<f64>() / 100.0
        };
        let mean = sum(|bet, each| bet * each.winnings);
        (mean, (sum(|bet, each| bet * bet * each.squares) - mean * mean) / mean)
    }

    /// Lists every ramp of up to so many units that bets one at the first two counts.
    fn all_ramps(highest: u32) -> impl Iterator<Item = Vec<f64>> {
        (0..highest.pow(6)).map(move |number| {
            let digits = (0..6).map(|digit| f64::from(number / highest.pow(digit) % highest + 1));
            [1.0; 2].into_iter().chain(digits).collect::<Vec<_>>()
        })
    }

    fn signed_score(bets: &[f64], results: &[CountResult]) -> f64 {
        let sum = |term: fn(f64, &CountResult) -> f64| {
            bets.iter().zip(results).map(|(&bet, each)| term(bet, each)).sum::<f64>()
        };
        sum(|bet, each| bet * each.winnings) / sum(|bet, each| bet * bet * each.squares).sqrt()
    }

    #[test]
    fn a_given_ramp_holds_each_bet_up_to_the_next_step() {
        let (ramp, game) = (Ramp::Given(vec![(1, 2.0), (3, 20.0)]), shoe_game(0.0));
        let bets =
            |highest, lowest| ramp.bets(BetSizes::within(0.0, highest, None), lowest, 0.0, &game);
        assert_eq!(bets(1e6, None), [1.0, 1.0, 1.0, 2.0, 2.0, 20.0, 20.0, 20.0]);
        assert_eq!(bets(8.0, Some(0)), [0.0, 0.0, 1.0, 2.0, 2.0, 8.0, 8.0, 8.0]);
    }

    #[test]
    fn the_spread_caps_the_high_counts_and_no_other_bet_within_it_scores_more() {
        let game = shoe_game(-0.002);
        let best = optimal(12.0, false, None, &game);
        assert_eq!((&best[..3], best[7]), (&[1.0; 3][..], 12.0));
        assert!(1.0 < best[3] && best[3] < best[4] && best[4] < 12.0, "{best:?}");
        for (place, change) in (0..best.len()).flat_map(|place| [(place, -0.01), (place, 0.01)]) {
            let mut other = best.clone();
            other[place] = (other[place] + change).clamp(1.0, 12.0);
            assert!(signed_score(&other, &game) <= signed_score(&best, &game), "{other:?}");
        }
    }

    #[test]
    fn whole_units_equal_a_search_of_every_ramp() {
        for edge in [-0.003, -0.002, -0.001, 0.0, 0.001] {
            let game = shoe_game(edge);
            let found = optimal(6.0, true, None, &game);
            let ramps = all_ramps(6);
            let best =
                ramps.max_by(|a, b| signed_score(a, &game).total_cmp(&signed_score(b, &game)));
            assert_eq!(Some(found), best, "at {edge}");
        }
    }

    #[test]
    fn a_back_counter_bets_one_unit_at_his_lowest_count_whatever_the_spread() {
        let bets = |spread, whole_units| {
            optimal(spread, whole_units, Some(2), &shoe_game(-0.004)).split_off(4)
        };
        // The advantages are 0.6, 1.1, 1.6 and 2.1%.
        for (bet, advantage) in bets(4.0, false).into_iter().zip([0.6, 1.1, 1.6, 2.1]) {
            assert!((bet - advantage / 0.6).abs() < 1e-12, "{bet}");
        }
        assert_eq!(bets(4.0, false), bets(1e6, false));
        assert_eq!(bets(1e6, true), [1.0, 2.0, 3.0, 4.0]);
        let capped = bets(2.0, false);
        assert!(capped[0] == 1.0 && capped.is_sorted() && capped[3] == 2.0, "{capped:?}");
    }

    #[test]
    fn no_rising_ramp_of_whole_chips_wins_more_within_the_risk() {
        let (sizes, mut feasible) = (BetSizes::within(1.0, 9.0, Some(1.0)), 0);
        for edge in [-0.003, -0.001, 0.001] {
            let game = shoe_game(edge);
            let ramps = all_ramps(9).filter(|ramp| ramp.is_sorted());
            let all: Vec<_> =
                ramps.map(|it| win_and_bankroll(&it, &game)).filter(|it| it.0 > 0.0).collect();
            for limit in (20..150).map(|step| 10.0 * f64::from(step)) {
                let found = Ramp::ForRisk.bets(sizes, None, limit, &game);
                let (win, bankroll) = win_and_bankroll(&found, &game);
                assert!(found.is_sorted() && found.iter().all(|&bet| sizes.has(bet)), "{found:?}");
                let within = all.iter().filter(|it| it.1 <= limit).map(|it| it.0);
                if let Some(best) = within.reduce(f64::max) {
                    assert!(
                        bankroll <= limit && win >= best - 1e-12,
                        "{found:?} wins {win} of {best} at {limit}"
                    );
                    feasible += 1;
                } else {
                    let safest = all.iter().map(|it| it.1).fold(f64::MAX, f64::min);
                    assert!((bankroll / safest - 1.0).abs() < 1e-3, "{bankroll} against {safest}");
                }
            }
        }
        assert!((100..380).contains(&feasible), "{feasible}");
    }

    #[test]
    fn with_any_bets_allowed_the_risk_is_met_exactly_by_kelly_bets() {
        let (game, sizes) = (shoe_game(-0.002), BetSizes::within(1.0, 1e6, None));
        let found = Ramp::ForRisk.bets(sizes, None, 2000.0, &game);
        assert!((win_and_bankroll(&found, &game).1 / 2000.0 - 1.0).abs() < 1e-8);
        // The advantages at counts of 1 and 5 are 0.3 and 2.3%.
        assert!(
            found[..3] == [1.0; 3] && (found[7] / found[3] - 2.3 / 0.3).abs() < 1e-9,
            "{found:?}"
        );
    }

    #[test]
    fn each_of_two_spots_may_get_less_than_one_spot_did() {
        let mut game = shoe_game(0.004);
        for each in &mut game[6..] {
            *each = CountResult {
                spots: 2,
                winnings: 2.0 * each.winnings,
                squares: 3.64 * each.rounds,
                ..*each
            };
        }
        let found = optimal(100.0, false, None, &game);
        assert!(found[..6].is_sorted() && found[6] < found[5] && found[6] < found[7], "{found:?}");
    }

    #[test]
    fn a_lucky_rare_count_does_not_bend_the_ramp() {
        let mut game = shoe_game(-0.002);
        game[0] = CountResult::of_one_spot(-2, 0.001, 0.001, 0.001);
        game[7] = CountResult::of_one_spot(5, 0.0, 0.0, 0.0);
        let found = optimal(12.0, false, None, &game);
        assert!(found.is_sorted() && found[0] == 1.0, "{found:?}");
    }
}
