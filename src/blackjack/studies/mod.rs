//! The studies answer the questions that a config can ask of blackjack.

mod chart_views;
mod counting;
mod differences;
mod edge;
mod hand;
mod keys;
mod learn;
mod plain_figures;
mod rule_settings;
mod rule_words;
mod seat_settings;
mod settings;
mod side_bets;
mod stakes;
mod stored;
mod terms;
mod trips;

pub(crate) use counting::Counting;
pub use edge::BlackjackSolution;
pub(crate) use edge::Edge;
pub(crate) use hand::HandRules;
pub(crate) use learn::Learn;
