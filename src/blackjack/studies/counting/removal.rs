//! This module finds the effects of removal.

use serde::{Deserialize, Serialize};

use super::playing::PlayingEffects;
use crate::blackjack::exact::{Analysis, OddsCache, Problem, StrategyChoice};
use crate::blackjack::rules::ShoeComposition::Finite;
use crate::blackjack::rules::{RANKS, Rank, RankCounts, Rules};
use crate::engine::{Cancel, Cancelled};

/// This gives an EV for any payout of a natural.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Ev {
    without_naturals: f64,
    winning_naturals: f64,
}

/// These are the EVs of the best play for a shoe, and for it less one card of each rank it has.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct RemovalEvs {
    whole: Ev,
    without: [Option<Ev>; RANKS],
}

/// Returns `None` if there is no such card.
pub(super) fn without(mut cards: RankCounts, rank: Rank) -> Option<RankCounts> {
    cards[rank.index()] = cards[rank.index()].checked_sub(1)?;
    Some(cards)
}

impl RemovalEvs {
    /// The same solves give the effects on playing decisions.
    pub fn solve(
        cards: RankCounts,
        rules: Rules,
        cache: &mut OddsCache,
        cancel: Cancel,
    ) -> Result<(Self, PlayingEffects), Cancelled> {
        let mut solve = |cards: RankCounts| {
            let problem = Problem::new(Finite(cards), rules, StrategyChoice::CompositionDependent);
            cancel.check().map(|()| problem.analyse(!rules.dealer_exposed, cache))
        };
        let (whole, mut less_one) = (solve(cards)?, [const { None }; RANKS]);
        for (analysis, rank) in less_one.iter_mut().zip(Rank::ALL) {
            *analysis = without(cards, rank).map(&mut solve).transpose()?;
        }
        let ev = |analysis: &Analysis| {
            let without_naturals = analysis.ev(0.0);
            Ev { without_naturals, winning_naturals: analysis.ev(1.0) - without_naturals }
        };
        let evs =
            Self { whole: ev(&whole), without: less_one.each_ref().map(|it| it.as_ref().map(ev)) };
        Ok((evs, PlayingEffects::new(&cards, &whole, &less_one)))
    }

    /// Returns what taking one card of each rank out of the fresh shoe adds to the EV.
    pub fn effects(&self, blackjack_pays: f64) -> [Option<f64>; RANKS] {
        let value = |ev: Ev| ev.without_naturals + blackjack_pays * ev.winning_naturals;
        self.without.map(|ev| Some(value(ev?) - value(self.whole)))
    }
}

/// Returns what insuring adds to a bet of one unit, if the hole card is one of these.
pub(super) fn insurance_value(cards: &RankCounts) -> f64 {
    1.5 * f64::from(cards[Rank::TEN.index()]) / f64::from(cards.iter().sum::<u32>()) - 0.5
}

/// Returns the effects of removal on the insurance bet, per unit of that bet.
pub(super) fn insurance_effects(cards: RankCounts) -> [Option<f64>; RANKS] {
    let whole = insurance_value(&cards);
    Rank::ALL.map(|rank| Some(2.0 * (insurance_value(&without(cards, rank)?) - whole)))
}
