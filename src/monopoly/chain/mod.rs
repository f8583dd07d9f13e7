//! This is the exact Markov chain of one token. A step is one throw, with all that follows from it.
//!
//! Cards are drawn independently, and jail cards are never held.

mod effects;
mod flows;
mod matrix;
mod settling;
#[cfg(test)]
mod tests;
pub(crate) mod walk;

use std::collections::BTreeMap;

use nalgebra::{DMatrix, DVector};
use petgraph::algo::{dijkstra, tarjan_scc};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::board::{JAIL_THROWS, JailPolicy, Movement, Square, ThrowOutcome, Token};
use crate::engine::{Cancel, Cancelled};
use effects::{Effect, EffectChances};

pub(crate) use flows::{Landings, TurnFlows};
pub(crate) use settling::{Settling, distance};

pub(crate) struct Chain {
    movement: Movement,
    policy: JailPolicy,
    effects: Vec<EffectChances>,
    /// The states are sorted, so that a binary search finds a token's.
    states: Vec<Token>,
    /// The graph has a node for each state, and an edge with its chance where a throw joins two.
    graph: DiGraph<(), f64>,
}

/// A transition is one way in which a throw can go.
struct Transition {
    chance: f64,
    total: u16,
    /// The dice put the token here, before the square has its effect.
    first: Token,
    effect: Effect,
    to: Token,
    again: bool,
}

/// A recurrent class is a set of states among which a token moves for ever.
pub(crate) struct RecurrentClass {
    states: Vec<usize>,
    /// The token can return to a state only after a multiple of this many throws.
    pub period: usize,
}

impl Chain {
    pub fn new(movement: &Movement, policy: JailPolicy) -> Self {
        let rules = movement.rules;
        let counts_doubles = rules.doubles_roll_again && rules.dice.count > 1;
        let levels = if counts_doubles { rules.doubles_to_jail.max(1) } else { 1 };
        let free = movement.board.squares().flat_map(|square| {
            (0..levels).map(move |doubles| Token { doubles, ..Token::on(square) })
        });
        let jail_states = if policy == JailPolicy::Stay { JAIL_THROWS.into() } else { 1 };
        let mut states: Vec<Token> = free.chain(movement.prisoners().take(jail_states)).collect();
        states.sort();

        let (effects, mut graph) = (effects::effects(movement), DiGraph::new());
        let nodes: Vec<NodeIndex> = states.iter().map(|_| graph.add_node(())).collect();
        let mut chain = Self { movement: movement.clone(), policy, effects, states, graph };
        for (state, &from) in nodes.iter().enumerate() {
            let mut chances = chain.zeros();
            chain.each_transition(chain.states[state], |transition| {
                chances[chain.state_of(transition.to)] += transition.chance
            });
            // The edges are added backwards, since petgraph lists a node's latest edge first.
            for (&to, chance) in nodes.iter().zip(chances).filter(|it| it.1 > 0.0).rev() {
                chain.graph.add_edge(from, to, chance);
            }
        }
        chain
    }

    pub fn states(&self) -> &[Token] {
        &self.states
    }

    fn state_of(&self, token: Token) -> usize {
        self.states.binary_search(&token).expect("every token that a throw can leave is a state")
    }

    /// Returns the states that one throw can lead to, in order, with their chances.
    pub fn edges(&self, from: usize) -> impl Iterator<Item = (usize, f64)> {
        self.graph.edges(NodeIndex::new(from)).map(|edge| (edge.target().index(), *edge.weight()))
    }

    fn each_transition(&self, from: Token, mut visit: impl FnMut(Transition)) {
        let Self { movement, .. } = self;
        for (throw, chance) in movement.rules.dice.throws() {
            let mut token =
                Token { misses: from.misses.filter(|_| self.policy == JailPolicy::Stay), ..from };
            let total = throw.total;
            let ThrowOutcome::Moves { again, .. } = movement.apply_throw(&mut token, throw) else {
                let effect = Effect::Jailed;
                visit(Transition { chance, total, first: token, effect, to: token, again: false });
                continue;
            };
            let first = Token { square: movement.board.forward(token.square, total).to, ..token };
            for (&effect, share) in &self.effects[first.square.index()] {
                let (to, again) = match effect {
                    Effect::Rests(square, _) => (Token { square, ..token }, again),
                    _ => (movement.jailed(), false),
                };
                visit(Transition { chance: chance * share, total, first, effect, to, again });
            }
        }
    }

    fn matrix(&self) -> DMatrix<f64> {
        let mut matrix = DMatrix::zeros(self.states.len(), self.states.len());
        for edge in self.graph.edge_references() {
            matrix[(edge.target().index(), edge.source().index())] = *edge.weight();
        }
        matrix
    }

    fn zeros(&self) -> Vec<f64> {
        vec![0.0; self.states.len()]
    }

    /// Returns the distribution in which the token is sure to be in this state.
    fn certainly(&self, token: Token) -> Vec<f64> {
        self.states.iter().map(|&state| f64::from(state == token)).collect()
    }

    /// Returns the chance of each state after this many throws.
    pub fn after_throws(
        &self,
        start: Square,
        throws: u64,
        cancel: Cancel,
    ) -> Result<Vec<f64>, Cancelled> {
        let start = DVector::from_vec(self.certainly(Token::on(start)));
        Ok(matrix::after_steps(&self.matrix(), start, throws, cancel)?.as_slice().to_vec())
    }

    /// Returns the fewest throws that lead from this state to each that can be reached.
    fn throws_from(&self, state: usize) -> BTreeMap<usize, usize> {
        let throws = dijkstra(&self.graph, NodeIndex::new(state), None, |_| 1);
        throws.into_iter().map(|(node, throws)| (node.index(), throws)).collect()
    }

    /// Finds the class in which a token from `start` ends up. If luck can trap it in either of two
    /// classes, there is no one long run, and the error has a square of each.
    pub fn recurrent_class(&self, start: Square) -> Result<RecurrentClass, [Square; 2]> {
        let reached = self.throws_from(self.state_of(Token::on(start)));
        let mut traps = tarjan_scc(&self.graph).into_iter().filter_map(|mut nodes| {
            nodes.sort();
            let mut neighbours = nodes.iter().flat_map(|&node| self.graph.neighbors(node));
            let is_closed = neighbours.all(|next| nodes.binary_search(&next).is_ok());
            (is_closed && reached.contains_key(&nodes[0].index()))
                .then(|| nodes.iter().map(|node| node.index()).collect::<Vec<_>>())
        });
        let states = traps.next().expect("a finite chain has a closed class");
        if let Some(other) = traps.next() {
            return Err([states[0], other[0]].map(|state| self.states[state].square));
        }

        let fewest = &self.throws_from(states[0]);
        let detours = states
            .iter()
            .flat_map(|&from| self.edges(from).map(move |(to, _)| fewest[&from] + 1 - fewest[&to]));
        // The period is the greatest common divisor of the detours, by Euclid's algorithm.
        let period = detours.fold(0, |mut divisor, mut rest| {
            while rest > 0 {
                (divisor, rest) = (rest, divisor % rest);
            }
            divisor
        });
        Ok(RecurrentClass { states, period })
    }

    /// Returns the share of all throws that end in each state in the long run. In a periodic chain
    /// that is an average over time, which the distribution after many throws never settles on.
    pub fn long_run(&self, start: Square) -> Vec<f64> {
        let states = self.recurrent_class(start).expect("several long runs are refused").states;
        let shares = matrix::stationary(self.matrix().select_rows(&states).select_columns(&states));
        let mut distribution = self.zeros();
        states.iter().zip(&shares).for_each(|(&state, &share)| distribution[state] = share);
        distribution
    }

    /// Sums a distribution over states to one over [`Movement::places`].
    pub fn by_place(&self, distribution: &[f64]) -> Vec<f64> {
        let mut places = vec![0.0; self.movement.places().len()];
        for (&token, chance) in self.states.iter().zip(distribution) {
            places[self.movement.place_of(token)] += chance;
        }
        places
    }
}
