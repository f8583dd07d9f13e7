//! This module says how well a system's tags follow some effects of removal.

use crate::blackjack::rules::{RANKS, Rank, RankCounts};
use crate::blackjack::strategy::System;

/// Returns the covariance of two numbers that each rank has, over the cards of a shoe.
pub(super) fn covariance(one: [f64; RANKS], other: [f64; RANKS], cards: &RankCounts) -> f64 {
    let mean = |values: [f64; RANKS]| {
        values.iter().zip(cards).map(|(value, &cards)| value * f64::from(cards)).sum::<f64>()
            / f64::from(cards.iter().sum::<u32>())
    };
    let [one, other] = [one, other].map(|values| values.map(|value| value - mean(values)));
    mean(std::array::from_fn(|rank| one[rank] * other[rank]))
}

/// Returns Pearson's correlation over the cards of the shoe. Only bets go by a side count.
pub(super) fn correlation(
    system: &System,
    is_for_bet: bool,
    effects: [Option<f64>; RANKS],
    cards: &RankCounts,
) -> f64 {
    let tags = if is_for_bet { system.betting_points() } else { system.tags.points() };
    let effects = effects.map(Option::unwrap_or_default);
    // The colour of a seven adds noise that follows no effect.
    let sevens = f64::from(cards[Rank::SEVEN.index()]) / f64::from(cards.iter().sum::<u32>());
    let step = system.in_points(system.counts_red_sevens.into());
    let of_tags = covariance(tags, tags, cards) + sevens * step * step;
    covariance(tags, effects, cards) / (of_tags * covariance(effects, effects, cards)).sqrt()
}
