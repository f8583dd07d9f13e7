//! A strategy chooses among the actions that the rules allow.

mod attendance;
mod chart;
pub(crate) mod chart_file;
mod column;
mod composition;
mod count;
mod counter;
mod game;
mod indices;
mod page;
mod row;
mod steps;
mod swaps;

use std::sync::Arc;

use super::rules::{Action, Decision, Holding, MAX_CHARLIE_CARDS, Rules, Showing};

pub(crate) use attendance::{Attendance, BackCounting, NewShoe};
pub(crate) use chart::{Chart, ChartColumn, Code};
pub(crate) use column::{Column, ColumnBlock};
pub(crate) use composition::ByComposition;
pub(crate) use count::{Conversion, Count, DeckEstimate, MAX_COUNT, Rounding, System, Tags};
pub(crate) use counter::{Counter, SkewedShoe, Unseen};
pub(crate) use game::Game;
pub(crate) use indices::{IndexPlay, IndexQuestion, Indices, OFFERS, Play, first_offer};
pub(crate) use page::{Line, Page};
pub(crate) use row::{ChartRow, ROWS};
pub(crate) use steps::{Branch, Condition, FinishedBets, Moment, Step, StepFork, Steps};
pub(crate) use swaps::Swaps;

#[derive(Clone)]
pub(crate) enum Strategy {
    Chart(Chart),
    Composition(Arc<ByComposition>),
}

impl Strategy {
    #[inline]
    pub fn action(
        &self,
        rules: &Rules,
        Decision { holding, showing, options }: Decision,
    ) -> Action {
        match self {
            Self::Chart(chart) => chart.column(showing).action(rules, holding, options),
            // A pair that has been split is split again.
            Self::Composition(_) if options.split && holding.origin.is_split() => Action::Split,
            Self::Composition(table) => table.preferences(holding, showing).action(options),
        }
    }

    /// Drops from a hand that is about to take a card all that cannot affect its future.
    pub fn before_a_card(&self, rules: &Rules, holding: Holding, showing: Showing) -> Holding {
        match self {
            _ if holding.hand.len() < 2 => holding,
            Self::Chart(chart) => {
                let has_pages = chart.column(showing).has_exceptions();
                let min_length = if has_pages { MAX_CHARLIE_CARDS } else { 2 };
                Holding { hand: rules.by_total(holding.hand, min_length), ..holding }
            }
            Self::Composition(table) => table.stand_in(holding, showing),
        }
    }

    /// Does the same for two cards that have yet to be played.
    pub fn before_a_choice(&self, rules: &Rules, holding: Holding) -> Holding {
        let hand = holding.hand;
        let goes_by_total = hand.pair().is_none() && !hand.is_towards_a_bonus();
        match self {
            Self::Chart(_) if goes_by_total => Holding { hand: rules.by_total(hand, 2), ..holding },
            _ => holding,
        }
    }

    /// Returns one hand of the dealer's for all that are played against alike.
    pub fn like(&self, showing: Showing) -> Showing {
        let example = || Column::from(showing).example();
        (showing.exposed.is_some() && matches!(self, Self::Chart(_)))
            .then(example)
            .flatten()
            .unwrap_or(showing)
    }
}
