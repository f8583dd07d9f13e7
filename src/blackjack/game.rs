//! The rules, together with how the players at the table play.

use super::card::Rank;
use super::round::{Decision, Inputs, Recipient, Seat};
use super::rules::{Payoff, Rules};
use super::strategy::{Action, Strategy};

#[derive(Clone)]
pub(crate) struct Game {
    pub rules: Rules,
    pub strategy: Strategy,
}

impl Game {
    pub fn new(rules: Rules, strategy: Strategy) -> Self {
        Self { rules, strategy }
    }

    pub fn basic_action(&self, Decision { hand, up, options }: Decision) -> Action {
        self.strategy.action(&self.rules, hand, up, options)
    }

    /// Plays a round in which nobody counts.
    pub fn play_round(&self, seats: usize, draw: &mut impl FnMut() -> Rank) -> Payoff {
        self.rules.play_round(seats, &mut BasicPlay { game: self, draw })
    }
}

struct BasicPlay<'a, Draw> {
    game: &'a Game,
    draw: Draw,
}

impl<Draw: FnMut() -> Rank> Inputs for BasicPlay<'_, Draw> {
    fn draw(&mut self, _: Recipient) -> Rank {
        (self.draw)()
    }

    fn action(&mut self, _: Seat, decision: Decision) -> Action {
        self.game.basic_action(decision)
    }
}
