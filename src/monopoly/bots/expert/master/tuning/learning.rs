//! The network learns by temporal differences, TD(λ): its chances for a position are moved towards
//! those for the later positions of the same game and, in the end, towards the result.

use crate::engine::Generator;
use crate::monopoly::board::MAX_PLAYERS;
use crate::monopoly::bots::expert::network::{HIDDEN, INPUTS, Network, PlayerFeatures, Scorer};

/// A position's target keeps this share of the next one's, and takes the rest from its chances.
const LAMBDA: f32 = 0.75;
/// These are the rates at which Adam, the optimiser, forgets gradients and their squares.
const DECAYS: [f32; 2] = [0.9, 0.995];
/// Each step shrinks the weights by this many times the learning rate.
const SHRINKAGE: f32 = 0.01;
const ZERO: Network = Network([const { Scorer([[0.0; HIDDEN]; INPUTS + 1]) }; 2]);

/// A record has the positions of one game as the master saw them.
pub(super) struct Record {
    pub positions: Vec<Vec<PlayerFeatures>>,
    pub own_seat: usize,
    pub winner: Option<usize>,
}

fn numbers(network: &mut Network) -> impl Iterator<Item = &mut f32> {
    network.0.iter_mut().flat_map(|scorer| scorer.0.as_flattened_mut())
}

/// Returns a network of small random weights, but for two units that score the projected wealth as
/// the expert does. So the first games are played about as well as the expert's.
pub(super) fn first_network(generator: &mut Generator) -> Network {
    let mut network = ZERO;
    numbers(&mut network).for_each(|it| *it = (generator.below(2001) as f32 - 1000.0) * 2.5e-4);
    for Scorer(rows) in &mut network.0 {
        rows[INPUTS] = [0.0; HIDDEN];
        for (unit, sign) in [1.0, -1.0].into_iter().enumerate() {
            rows.iter_mut().for_each(|row| row[unit] = 0.0);
            (rows[0][unit], rows[INPUTS][unit]) = (sign, sign * 1.5);
        }
    }
    network
}

/// Sums the gradient of the cross-entropy over the positions of these games.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(super) fn gradient(network: &Network, records: &[&Record]) -> Network {
    let mut gradient = ZERO;
    for record in records {
        let mut target: [f32; MAX_PLAYERS] =
            std::array::from_fn(|seat| f32::from(record.winner == Some(seat)));
        for position in record.positions.iter().rev() {
            let mut scored = [(0.0, [0.0; HIDDEN]); MAX_PLAYERS];
            for (place, player) in position.iter().enumerate() {
                let (score, units) = network.0[place.min(1)].score(&player.inputs);
                scored[place] = (libm::expf(score), units);
            }
            let all_odds = 1.0 + scored.iter().map(|it| it.0).sum::<f32>();
            for (place, (player, (odds, units))) in position.iter().zip(scored).enumerate() {
                let error = odds / all_odds - target[player.seat];
                target[player.seat] += (1.0 - LAMBDA) * error;
                let (last, rows) =
                    (&network.0[place.min(1)].0[INPUTS], &mut gradient.0[place.min(1)].0);
                let errors: [f32; HIDDEN] =
                    std::array::from_fn(|at| if units[at] > 0.0 { error * last[at] } else { 0.0 });
                for (row, input) in rows.iter_mut().zip(player.inputs) {
                    row.iter_mut().zip(errors).for_each(|(sum, error)| *sum += input * error);
                }
                rows[INPUTS].iter_mut().zip(units).for_each(|(sum, unit)| *sum += error * unit);
            }
        }
    }
    gradient
}

pub(super) struct Learner {
    pub network: Network,
    /// These are running means of the gradient and of its square.
    moments: [Network; 2],
}

impl Learner {
    pub fn new(network: Network) -> Self {
        Self { network, moments: [ZERO; 2] }
    }

    pub fn step(&mut self, mut gradient: Network, rate: f32) {
        let [means, squares] = self.moments.each_mut().map(numbers);
        let slopes = numbers(&mut gradient).zip(means).zip(squares);
        for (weight, ((&mut slope, mean), square)) in numbers(&mut self.network).zip(slopes) {
            *mean += (1.0 - DECAYS[0]) * (slope - *mean);
            *square += (1.0 - DECAYS[1]) * (slope * slope - *square);
            *weight -= rate * (*mean / (square.sqrt() + 1e-3) + SHRINKAGE * *weight);
        }
    }
}

pub(super) fn sum(mut one: Network, mut other: Network) -> Network {
    numbers(&mut one).zip(numbers(&mut other)).for_each(|(sum, more)| *sum += *more);
    one
}
