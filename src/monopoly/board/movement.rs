//! These rules of doubles and jail are shared by the chain, the walk and whole games.

use std::sync::Arc;

use super::dice::Throw;
use super::rules::MovementRules;
use super::{Board, Space, Square};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Token {
    pub square: Square,
    /// This counts a prisoner's throws that have missed a double. A free token has `None`.
    pub misses: Option<u8>,
    /// This counts the doubles in this turn, if they can lead to jail.
    pub doubles: u8,
}

impl Token {
    pub const fn on(square: Square) -> Self {
        Self { square, misses: None, doubles: 0 }
    }

    pub fn is_in_jail(self) -> bool {
        self.misses.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ThrowOutcome {
    /// The token stays in jail or goes there for its doubles, and the turn is over.
    Jailed,
    /// The token moves by the throw, and unless that leads to jail it may throw `again`.
    Moves { again: bool, pays_fine: bool },
}

/// The policy decides for a prisoner in the chain and the walk, where there is no cash to go by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum JailPolicy {
    /// The prisoner pays at once.
    Leave,
    /// The prisoner throws for a double as long as the rules allow.
    Stay,
}

/// The board and these rules are all that decides where a token goes.
#[derive(Clone, Debug)]
pub(crate) struct Movement {
    pub board: Arc<Board>,
    pub rules: MovementRules,
}

impl Movement {
    pub fn new(board: Arc<Board>, mut rules: MovementRules) -> Self {
        if !rules.square_effects {
            (rules.doubles_roll_again, rules.doubles_to_jail) = (false, 0);
        }
        Self { board, rules }
    }

    /// Returns what the square does to a token under these rules.
    #[inline(always)]
    pub fn space(&self, square: Square) -> Space {
        match self.board.spaces[square.index()] {
            Space::GoToJail | Space::Card(_) if !self.rules.square_effects => Space::Nothing,
            space => space,
        }
    }

    /// Returns the square on which a token can be held, if there is one.
    pub fn holding_jail(&self) -> Option<Square> {
        self.board.jail.filter(|_| self.board.jail_holds && self.rules.square_effects)
    }

    /// Returns each state of a prisoner, by rising misses. There are none if no jail holds tokens.
    pub fn prisoners(&self) -> impl Iterator<Item = Token> {
        let states = (0..self.rules.jail_throws)
            .map(|misses| Token { misses: Some(misses), ..self.jailed() });
        states.filter(|_| self.holding_jail().is_some())
    }

    /// Returns a token that has just been sent to jail. A board without one sends nobody there.
    #[inline(always)]
    pub fn jailed(&self) -> Token {
        let square = self.board.jail.unwrap_or_default();
        Token { square, misses: self.board.jail_holds.then_some(0), doubles: 0 }
    }

    /// Applies a throw to the token, except for the move itself.
    #[inline(always)]
    pub fn apply_throw(&self, token: &mut Token, throw: Throw) -> ThrowOutcome {
        if let Some(misses) = token.misses {
            let stays = !throw.double && misses + 1 < self.rules.jail_throws;
            token.misses = stays.then_some(misses + 1);
            return if stays {
                ThrowOutcome::Jailed
            } else {
                ThrowOutcome::Moves { again: false, pays_fine: !throw.double }
            };
        }
        let MovementRules { doubles_roll_again, doubles_to_jail, .. } = self.rules;
        // The operators do not short-circuit, so that there is no branch on the dice to mispredict.
        if throw.double & (token.doubles + 1 == doubles_to_jail) {
            *token = self.jailed();
            return ThrowOutcome::Jailed;
        }
        let again = throw.double & doubles_roll_again;
        token.doubles = (token.doubles + 1) * u8::from(again & (doubles_to_jail > 0));
        ThrowOutcome::Moves { again, pays_fine: false }
    }

    /// Lists the *places* that results report: each square, and after the jail, its prisoners.
    pub fn places(&self) -> Vec<(Square, bool)> {
        let mut places: Vec<_> = self.board.squares().map(|square| (square, false)).collect();
        if let Some(jail) = self.holding_jail() {
            places.insert(jail.index() + 1, (jail, true));
        }
        places
    }

    /// Returns the token's index in [`Self::places`].
    pub fn place_of(&self, token: Token) -> usize {
        let is_past_jail = self.holding_jail().is_some_and(|jail| jail < token.square);
        token.square.index() + usize::from(token.is_in_jail() || is_past_jail)
    }

    /// Sums chances of places to chances of squares, so that a jail has one.
    pub fn by_square(&self, by_place: &[f64]) -> Vec<f64> {
        let mut squares = vec![0.0; self.board.spaces.len()];
        self.places()
            .iter()
            .zip(by_place)
            .for_each(|(place, chance)| squares[place.0.index()] += chance);
        squares
    }

    pub fn place_name(&self, (square, in_jail): (Square, bool)) -> String {
        let name = self.board.name(square);
        let state = if in_jail { "in jail" } else { "visiting" };
        let is_jail = self.holding_jail() == Some(square);
        if is_jail { format!("{name} ({state})") } else { name.to_owned() }
    }
}
