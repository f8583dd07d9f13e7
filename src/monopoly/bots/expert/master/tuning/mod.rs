//! This module tunes the master's style from the games that it plays. The result depends on the seed
//! alone, and not on the machine or the threads.
//!
//! The network is fitted by `learning`. The weights are tuned on the same games, by simultaneous
//! perturbation (Spall's SPSA): a pair of games has the same table and dice, each weight is raised
//! at random in one and lowered in the other, and all move towards the side that did better.

mod arena;
mod learning;

use std::collections::VecDeque;
use std::sync::Arc;

use super::style::Style;
use crate::engine::{Backend, Block, Generator};
use crate::monopoly::bots::expert::weights::Weights;
use crate::parallel;
use arena::{Arena, TABLES};
use learning::{Learner, Record};

/// A trial multiplies or divides each weight by e to this power.
const PERTURBATION: f64 = 0.4;
const NETWORK_RATE: f64 = 0.003;
/// After each step's games, the network takes so many lessons, from batches of the latest games.
const LESSONS_PER_STEP: usize = 40;
const GAMES_PER_HALF_LESSON: usize = 24;
const REMEMBERED_GAMES: usize = 20_000;

/// A pair of games is against such rivals.
struct Opposition {
    rivals: &'static [&'static str],
    pairs_per_step: usize,
    /// This set of the style's weights is varied.
    set: usize,
    /// A win in one game of a pair and a loss in the other move the logarithm of each weight this
    /// far, at first. Where few games end, results are noisy, and the weights would only wander.
    rate: f64,
}

const MIXED: &[&str] = &["trader", "greedy", "expert", "cautious", "trader"];
const OPPOSITIONS: [Opposition; 5] = [
    Opposition { rivals: &["greedy"], pairs_per_step: 130, set: 0, rate: 0.003 },
    Opposition { rivals: &["cautious"], pairs_per_step: 10, set: 0, rate: 0.003 },
    Opposition { rivals: &["trader"], pairs_per_step: 130, set: 1, rate: 0.006 },
    Opposition { rivals: &["expert"], pairs_per_step: 12, set: 2, rate: 0.006 },
    Opposition { rivals: MIXED, pairs_per_step: 8, set: 2, rate: 0.006 },
];

/// Multiplies each weight by e to the power of `scale` times its move.
fn shift(weights: &mut Weights, scale: f64, moves: &[i32]) {
    weights.each().zip(moves).for_each(|(it, &by)| *it *= libm::exp(scale * f64::from(by)));
}

/// Plays a pair of games. Returns the way that they point for each weight, and their records.
fn play_pair(
    arenas: &[Arena],
    style: &Style,
    opposition: &Opposition,
    block: &Block,
) -> (Vec<i32>, [Record; 2]) {
    let mut generator = block.generator(u32::MAX);
    let mut pick = |choices: usize| generator.below(choices as u32) as usize;
    let (arena, turn) = (&arenas[pick(arenas.len())], pick(60));
    let signs: Vec<i32> = Weights::NAMES.iter().map(|_| [-1, 1][pick(2)]).collect();
    let records = [PERTURBATION, -PERTURBATION].map(|scale| {
        let mut trial = style.clone();
        shift(&mut trial.weights[opposition.set], scale, &signs);
        arena.play(&trial, opposition.rivals, block, turn)
    });
    // Where nobody trades, most games never end, so there a draw is half as good as a win.
    let [up, down] = records.each_ref().map(|Record { own_seat, winner, .. }| {
        winner.map_or(i32::from(opposition.set == 0), |seat| 2 * i32::from(seat == *own_seat))
    });
    (signs.into_iter().map(|sign| sign * (up - down)).collect(), records)
}

fn teach(learner: &mut Learner, memory: &VecDeque<Record>, generator: &mut Generator, rate: f64) {
    for _ in 0..LESSONS_PER_STEP {
        let mut recall = |_| &memory[generator.below(memory.len() as u32) as usize];
        let halves: [[&Record; GAMES_PER_HALF_LESSON]; 2] =
            [(); 2].map(|()| std::array::from_fn(&mut recall));
        let gradients =
            parallel::map(0..2, &|half| learning::gradient(&learner.network, &halves[half]));
        let gradient = gradients.into_iter().reduce(learning::sum).expect("there are two");
        learner.step(gradient, rate as f32);
    }
}

/// Returns the text of the master's style. `report` is told of each step that is done.
pub fn tune_master(seed: u64, steps: usize, report: &dyn Fn(usize)) -> String {
    let arenas = TABLES.map(Arena::new);
    let block = |number: usize| Block::new(seed, number as u64, Backend::SCALAR);
    let mut generator = block(0).generator(0);
    let mut learner = Learner::new(learning::first_network(&mut generator));
    let mut style = Style { weights: [Weights::USUAL; 3], network: learner.network.clone().into() };
    let oppositions = OPPOSITIONS.iter().flat_map(|it| std::iter::repeat_n(it, it.pairs_per_step));
    let oppositions: Vec<&Opposition> = oppositions.rev().collect();
    let mut memory = VecDeque::new();
    for step in 0..steps {
        // The rates fall to nothing, so that the last steps average the noise away.
        let left = 1.0 - step as f64 / steps as f64;
        let first = 1 + step * oppositions.len();
        let pair = |at: usize| play_pair(&arenas, &style, oppositions[at], &block(first + at));
        let pairs = parallel::map_singly(0..oppositions.len(), &pair);
        for (opposition, (moves, records)) in oppositions.iter().zip(pairs) {
            shift(&mut style.weights[opposition.set], left * opposition.rate / 2.0, &moves);
            memory.extend(records);
        }
        memory.drain(..memory.len().saturating_sub(REMEMBERED_GAMES));
        teach(&mut learner, &memory, &mut generator, left * NETWORK_RATE);
        style.network = Arc::new(learner.network.clone());
        report(step + 1);
    }
    style.text()
}
