//! A small neural network scores each player, and the odds of winning go as e to the score. The
//! odds of a draw, a game that never ends, are 1.
//!
//! Its sums are made in a fixed order, with no fused operations, so every machine gets the same bits.

use arrayvec::ArrayVec;

use crate::monopoly::board::MAX_PLAYERS;

pub(crate) const INPUTS: usize = 44;
pub(crate) const HIDDEN: usize = 32;
/// Scores are kept within this, so that the odds are never zero or infinite.
const MAX_SCORE: f32 = 30.0;

#[derive(Clone, Copy)]
pub(crate) struct PlayerFeatures {
    /// Only tuning needs to know whose they are.
    #[cfg_attr(not(any(test, feature = "tuning")), expect(dead_code))]
    pub seat: usize,
    pub inputs: [f32; INPUTS],
}

/// The master's own features come first.
pub(crate) type Features = ArrayVec<PlayerFeatures, MAX_PLAYERS>;

/// A scorer has one layer of rectified units. It has a row of weights for each input, and then one
/// that takes the units to the score.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scorer(pub [[f32; HIDDEN]; INPUTS + 1]);

impl Scorer {
    /// Returns the score, and the output of each unit.
    #[inline(always)]
    pub fn score(&self, inputs: &[f32; INPUTS]) -> (f32, [f32; HIDDEN]) {
        let mut units = [0.0; HIDDEN];
        for (row, input) in self.0.iter().zip(inputs) {
            units.iter_mut().zip(row).for_each(|(unit, weight)| *unit += weight * input);
        }
        let units = units.map(|unit| if unit > 0.0 { unit } else { 0.0 });
        let mut terms: [f32; HIDDEN] = std::array::from_fn(|at| units[at] * self.0[INPUTS][at]);
        // Adding by halves lets vector instructions do it.
        for half in [16, 8, 4, 2, 1] {
            (0..half).for_each(|at| terms[at] += terms[at + half]);
        }
        (terms[0].clamp(-MAX_SCORE, MAX_SCORE), units)
    }
}

/// The first scorer is for the master, and the second for each rival.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Network(pub [Scorer; 2]);

impl Network {
    /// Returns the odds of each player, in the order of the features.
    pub fn odds(&self, features: &Features) -> ArrayVec<f32, MAX_PLAYERS> {
        odds(self, features)
    }
}

/// An outlook is what the master brings to valuing a position.
#[derive(Clone, Copy)]
pub(crate) struct Outlook<'a> {
    pub network: &'a Network,
    /// The rivals are thought to trade with this chance and, if so, to calculate with that one.
    pub trade_chance: f64,
    pub calculating_chance: f64,
}

impl Outlook<'_> {
    /// Returns the log-odds of a good end. Where nobody trades, most games never end, so there a
    /// draw is half as good as a win.
    pub fn log_odds(&self, features: &Features) -> f64 {
        let odds = self.network.odds(features);
        let (own, rivals) = (odds[0], odds[1..].iter().sum::<f32>());
        let draw_worth = 0.5 * (1.0 - self.trade_chance as f32);
        libm::logf((own + draw_worth) / (rivals + 1.0 - draw_worth)).into()
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn odds(network: &Network, features: &Features) -> ArrayVec<f32, MAX_PLAYERS> {
    let mut odds = ArrayVec::new();
    for (place, player) in features.iter().enumerate() {
        odds.push(libm::expf(network.0[place.min(1)].score(&player.inputs).0));
    }
    odds
}
