//! Playing efficiency is the share of the gain from varying play that a system's count captures.
//!
//! This is Peter Griffin's linear estimate. The merit of each decision moves with the effects of
//! removal of the cards that have gone, and is about normal. A count sees the part of that which its
//! correlation gives.

use serde::{Deserialize, Serialize};

use super::correlation::{correlation, covariance};
use crate::blackjack::exact::Analysis;
use crate::blackjack::rules::{Action, DealerResult, Hand, RANKS, Rank, RankCounts};
use crate::blackjack::strategy::System;

/// Systems are compared as if one deck had been dealt down to this many cards.
const CARDS_LEFT: f64 = 20.0;
const DECK: f64 = 52.0;
/// The decisions are insurance, doubling on the first two of these hard totals, and standing on the rest.
const TOTALS: std::ops::RangeInclusive<u8> = 10..=16;
const FIRST_STIFF: u8 = 12;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct DecisionEffects {
    /// The decision comes up so often a round.
    frequency: f32,
    /// Hitting is this much worse off the top, and each card's removal adds so much to that.
    merit: f32,
    effects: [f32; RANKS],
}

/// There are none where both of the dealer's cards show.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct PlayingEffects(Vec<DecisionEffects>);

impl PlayingEffects {
    /// Raise this when they are worked out differently.
    pub const VERSION: u32 = 1;

    /// The analyses are of a shoe, and of it less one card of each rank. They must have first hands.
    pub fn new(cards: &RankCounts, whole: &Analysis, less_one: &[Option<Analysis>; RANKS]) -> Self {
        let size = f64::from(cards.iter().sum::<u32>());
        let chances = cards.map(|cards| f64::from(cards) / size);
        let mut decisions = Vec::new();
        for (up, against) in Rank::ALL.into_iter().filter_map(|up| Some((up, whole.against(up)?))) {
            let is_played = chances[up.index()] * (1.0 - against.dealer.of(DealerResult::Natural));
            if up == Rank::ACE {
                decisions.push(insurance(cards));
            }
            let mut visits = [0.0; 22];
            for hand in against.first_hands.iter().filter(|it| it.action != Action::Split) {
                let [one, other] = hand.ranks();
                let orders = if one == other { 1.0 } else { 2.0 };
                visits[usize::from(Hand::of([one, other]).hard_total())] +=
                    orders * is_played * chances[one.index()] * chances[other.index()];
            }
            for total in 4..=*TOTALS.end() {
                let merit = |of: &Analysis| merit(of, &chances, up, total);
                let (frequency, usual) = (visits[usize::from(total)], merit(whole));
                if usual.is_none_or(|merit| merit < 0.0) {
                    let later = visits.iter_mut().skip(usize::from(total) + 1).zip(chances);
                    // An ace makes a soft hand of a total up to 10.
                    later
                        .skip((total <= 10).into())
                        .for_each(|(sum, chance)| *sum += frequency * chance);
                }
                let Some(usual) = usual.filter(|_| TOTALS.contains(&total)) else { continue };
                // A card matters less among more, so the effects are scaled to one deck's.
                let effect = |it: &Option<Analysis>| {
                    Some((merit(it.as_ref()?)? - usual) * (size - 4.0) / (DECK - 4.0))
                };
                let effects = less_one.each_ref().map(|it| effect(it).unwrap_or(0.0) as f32);
                decisions.push(DecisionEffects {
                    frequency: frequency as f32,
                    merit: usual as f32,
                    effects,
                });
            }
        }
        Self(decisions)
    }

    /// Returns NaN if there are no decisions.
    pub fn efficiency(&self, system: &System, cards: &RankCounts) -> f64 {
        let (mut captured, mut possible) = (0.0, 0.0);
        for DecisionEffects { frequency, merit, effects } in &self.0 {
            let (frequency, merit, effects) =
                (f64::from(*frequency), f64::from(*merit), effects.map(f64::from));
            let variance = covariance(effects, effects, cards) * (DECK - 1.0) * (DECK - CARDS_LEFT)
                / CARDS_LEFT;
            let seen = correlation(system, false, effects.map(Some), cards).abs();
            captured += frequency * gain(merit, seen * variance.sqrt());
            possible += frequency * gain(merit, variance.sqrt());
        }
        captured / possible
    }
}

/// Insurance is half a bet at 2 to 1, and is offered once an ace has left the shoe.
fn insurance(cards: &RankCounts) -> DecisionEffects {
    let [aces, tens] = [Rank::ACE, Rank::TEN].map(|rank| cards[rank.index()] as f32);
    let size = cards.iter().sum::<u32>() as f32;
    let ten_chance = tens / (size - 1.0);
    let effect = |rank| 1.5 * (ten_chance - f32::from(rank == Rank::TEN)) / (DECK as f32 - 2.0);
    DecisionEffects {
        frequency: aces / size,
        merit: 1.5 * ten_chance - 0.5,
        effects: Rank::ALL.map(effect),
    }
}

/// Returns how much better than hitting the other action is, over the two-card hands of a hard total.
fn merit(analysis: &Analysis, chances: &[f64; RANKS], up: Rank, total: u8) -> Option<f64> {
    let other = if total < FIRST_STIFF { Action::Double } else { Action::Stand };
    let (mut sum, mut weights) = (0.0, 0.0);
    for hand in &analysis.against(up)?.first_hands {
        let [first, second] = hand.ranks();
        if first != second && Hand::of([first, second]).hard_total() == total {
            let weight = chances[first.index()] * chances[second.index()];
            sum += weight * (hand.evs[other as usize]? - hand.evs[Action::Hit as usize]?);
            weights += weight;
        }
    }
    (weights > 0.0).then(|| sum / weights)
}

/// Returns the mean gain from changing a play whenever a normal `merit` changes its sign.
fn gain(merit: f64, deviation: f64) -> f64 {
    use std::f64::consts::{SQRT_2, TAU};
    let distance = merit.abs() / deviation;
    let (density, tail) =
        (libm::exp(-distance * distance / 2.0) / TAU.sqrt(), libm::erfc(distance / SQRT_2) / 2.0);
    if distance.is_finite() { deviation * (density - distance * tail) } else { 0.0 }
}
