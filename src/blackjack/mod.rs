//! Blackjack: the rules, their exact analysis, their simulation, and the studies built on them.

mod card;
mod chart;
mod chart_file;
mod count;
mod counting;
mod differences;
mod edge;
mod exact;
mod game;
mod hand;
mod hand_graph;
mod indices;
mod kernel;
mod learn;
mod payoff_code;
mod round;
mod rules;
mod settings;
mod shoe;
mod strategy;
mod tally;
#[cfg(test)]
mod testing;

pub(crate) use counting::Counting;
pub use edge::BlackjackSolution;
pub(crate) use edge::Edge;
pub(crate) use learn::Learn;
