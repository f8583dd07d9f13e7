//! A game joins the rules to the way in which the players at the table play.

use super::indices::{IndexPlay, IndexQuestion, Indices, OFFERS, Play};
use super::row::ChartRow;
use super::{Count, Strategy, Swaps};
use crate::blackjack::rules::{Action, Decision, Rules, Stake};

#[derive(Clone)]
pub(crate) struct Game {
    pub rules: Rules,
    /// This is the basic strategy, which the other seats always play.
    pub strategy: Strategy,
    pub swaps: Swaps,
    pub indices: Indices,
    /// A side bet on his hand makes the dealer finish it, even if no hand is live.
    pub dealer_finishes: bool,
}

impl Game {
    pub fn new(rules: Rules, strategy: Strategy) -> Self {
        Self {
            rules,
            strategy,
            swaps: Swaps::default(),
            indices: Indices::default(),
            dealer_finishes: false,
        }
    }

    #[inline]
    pub fn basic_action(&self, decision: Decision) -> Action {
        self.strategy.action(&self.rules, decision)
    }

    /// Index plays are for a chart's first page. They leave its exceptions as they are.
    #[inline]
    pub fn goes_by_indices(&self, Decision { holding, showing, .. }: Decision) -> bool {
        let is_exception = match &self.strategy {
            Strategy::Chart(chart) => chart.column(showing).is_exception(holding),
            Strategy::Composition(_) => false,
        };
        holding.stake == Stake::INITIAL && !is_exception
    }

    /// Returns the player's action. `reaches` says whether his count is at or above an index.
    pub fn action(&self, decision: Decision, mut reaches: impl FnMut(Count) -> bool) -> Action {
        self.action_by_offer(decision, |_, index| reaches(index))
    }

    /// Does the same where the count may differ from one offer to the next.
    pub fn action_by_offer(
        &self,
        mut decision: Decision,
        mut reaches: impl FnMut(Action, Count) -> bool,
    ) -> Action {
        if self.indices.is_empty() || !self.goes_by_indices(decision) {
            return self.basic_action(decision);
        }
        let mut wanted = None;
        for (place, offer) in OFFERS.into_iter().enumerate() {
            let options = decision.options;
            if !options.has_choice(offer) {
                continue;
            }
            let answer = self.indices.answer(self.question(decision, place));
            if let Some(IndexPlay { play: Play::Hand { action, otherwise, .. }, index }) = answer {
                wanted = Some(if reaches(offer, index) { action } else { otherwise });
            }
            let allowed = wanted.filter(|&it| it == Action::Stand || options.has_choice(it));
            if allowed.unwrap_or_else(|| self.basic_action(decision)) == offer {
                return offer;
            }
            decision = decision.without(&[offer]);
        }
        if decision.options.hit { Action::Hit } else { Action::Stand }
    }

    /// Returns the question that a decision raises about an offer. A pair goes by its own row if it
    /// would be split or has a play of its own there, and else by its total.
    pub fn question(&self, decision: Decision, offer: usize) -> IndexQuestion {
        let in_row = |row| IndexQuestion::Hand { row, up: decision.showing.into(), offer };
        let of_pair = decision.holding.hand.pair().map(ChartRow::Pair).filter(|&row| {
            OFFERS[offer] == Action::Split
                || self.indices.answer(in_row(row)).is_some()
                || self.basic_action(decision.without(&[Action::Surrender])) == Action::Split
        });
        in_row(of_pair.unwrap_or(ChartRow::of_total(decision.holding.hand)))
    }
}
