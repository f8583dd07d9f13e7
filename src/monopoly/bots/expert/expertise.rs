//! Before a game, the experts at a table are given their switches and the chain's odds.

use std::sync::Arc;

use super::network::Outlook;
use super::odds::BoardOdds;
use super::weights::Weights;
use crate::config::Reader;
use crate::monopoly::board::{JailPolicy, Square};
use crate::monopoly::play::{GameSetup, View};

/// These say which parts of the expert are switched on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ExpertParts {
    pub buying: bool,
    pub building: bool,
    pub trading: bool,
    pub jail: bool,
    pub opponent_modelling: bool,
}

impl ExpertParts {
    pub const ALL: Self =
        Self { buying: true, building: true, trading: true, jail: true, opponent_modelling: true };

    /// Reads the switches, and returns them if an expert `plays`.
    pub fn read(reader: &mut Reader, plays: bool) -> Option<Self> {
        let mut switch = |key| {
            if !plays && reader.is_given(key) {
                reader
                    .warn(format!("`{key}` has no effect without an `expert` in `table.players`"));
            }
            reader.switch(key, true)
        };
        let parts = Self {
            buying: switch("expert.buying"),
            building: switch("expert.building"),
            trading: switch("expert.trading"),
            jail: switch("expert.jail"),
            opponent_modelling: switch("expert.opponent_modelling"),
        };
        plays.then_some(parts)
    }
}

/// Every expert at a table knows this before the game. It all follows from the board and the rules.
pub(crate) struct Expertise {
    pub(super) parts: ExpertParts,
    odds: BoardOdds,
}

impl Expertise {
    /// Works out the odds. The chain must have one long run from `start`.
    pub fn new(
        parts: ExpertParts,
        setup: &GameSetup,
        policy: JailPolicy,
        start: Square,
    ) -> Arc<Self> {
        Arc::new(Self { parts, odds: BoardOdds::new(&setup.movement, &setup.rules, policy, start) })
    }
}

/// An expert sees what any bot is shown, and has the odds and its weights beside that.
pub(crate) struct ExpertView<'a> {
    view: View<'a>,
    odds: &'a BoardOdds,
    pub(super) weights: &'a Weights,
    /// With this, positions are valued by the network, and not by the projection alone.
    pub(super) outlook: Option<Outlook<'a>>,
}

impl<'a> ExpertView<'a> {
    pub fn new(view: &View<'a>, expertise: &'a Expertise) -> Self {
        let view = View::new(view.setup, view.state, view.me());
        Self { view, odds: &expertise.odds, weights: &Weights::USUAL, outlook: None }
    }

    pub(super) fn with(&self, weights: &'a Weights, outlook: Option<Outlook<'a>>) -> Self {
        Self { weights, outlook, ..self.seen_from(self.me()) }
    }

    /// Returns the same table as an expert in this seat would see it.
    pub(super) fn seen_from(&self, seat: usize) -> Self {
        let view = View::new(self.setup, self.state, seat);
        Self { view, odds: self.odds, weights: &Weights::USUAL, outlook: None }
    }

    pub(super) fn odds(&self) -> &'a BoardOdds {
        self.odds
    }

    pub fn mean_price(&self) -> f64 {
        self.odds.mean_price
    }

    pub(super) fn rivals(&self) -> impl Iterator<Item = usize> {
        self.players().filter(|&seat| seat != self.me())
    }
}

impl<'a> std::ops::Deref for ExpertView<'a> {
    type Target = View<'a>;

    fn deref(&self) -> &View<'a> {
        &self.view
    }
}
