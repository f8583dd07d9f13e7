//! This module holds blackjack's rules, their exact analysis and simulation, and the studies.

mod exact;
mod kernel;
mod rules;
mod side_bets;
mod strategy;
mod studies;
#[cfg(test)]
mod testing;

pub use studies::BlackjackSolution;
pub(crate) use studies::{Counting, Edge, HandRules, Learn};
