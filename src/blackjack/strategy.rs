//! How the player chooses among the actions that the rules allow.

use super::card::{RANKS, Rank};
use super::chart::Chart;
use super::hand::Hand;
use super::hand_graph::HandGraph;
use super::rules::{Options, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) enum Action {
    Stand,
    Hit,
    Double,
    Split,
    Surrender,
}

impl Action {
    /// In order of preference among equals.
    pub const ALL: [Self; 5] = [Self::Stand, Self::Hit, Self::Double, Self::Split, Self::Surrender];

    pub fn name(self) -> &'static str {
        ["stand", "hit", "double", "split", "surrender"][self as usize]
    }
}

/// The actions wanted for one hand. The first that is allowed is taken, or else the hand stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Plan {
    pub surrender: bool,
    pub split: bool,
    pub double: bool,
    pub hit: bool,
}

impl Plan {
    pub fn action(self, options: Options) -> Action {
        if self.surrender && options.surrender {
            Action::Surrender
        } else if self.split && options.split {
            Action::Split
        } else if self.double && options.double {
            Action::Double
        } else if self.hit && options.hit {
            Action::Hit
        } else {
            Action::Stand
        }
    }
}

#[derive(Clone)]
pub(crate) enum Strategy {
    Chart(Chart),
    /// For each up card, a plan for each hand of the graph.
    Composition {
        graph: &'static HandGraph,
        plans: [Vec<Plan>; RANKS],
    },
}

impl Strategy {
    pub fn action(&self, rules: &Rules, hand: Hand, up: Rank, options: Options) -> Action {
        match self {
            Self::Chart(chart) => chart.column(up).action(rules, hand, options),
            Self::Composition { graph, plans } => {
                plans[up.index()][graph.find(hand)].action(options)
            }
        }
    }

    /// Drops from a hand that is about to take a card all that cannot affect its future.
    pub fn outline(&self, rules: &Rules, hand: Hand) -> Hand {
        match self {
            _ if hand.len() < 2 => hand,
            Self::Chart(_) => hand.outline(rules.charlie.unwrap_or(2)),
            Self::Composition { .. } => hand,
        }
    }
}
