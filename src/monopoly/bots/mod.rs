//! This module has the bots that come with simrun, and says how a config names a bot.

mod baseline;
pub(crate) mod entrant;
pub(crate) mod expert;
mod habits;
pub(crate) mod purchase;

use std::sync::Arc;

use super::play::Bot;
use baseline::Baseline;
use expert::{Expertise, master};
use habits::Habits;

/// Their play is fixed, so that win rates stay comparable.
pub(crate) const BASELINES: [NamedBot; 4] = [
    NamedBot { name: "trader", version: 1, maker: Maker::Baseline(&Habits::TRADER) },
    NamedBot { name: "greedy", version: 1, maker: Maker::Baseline(&Habits::GREEDY) },
    NamedBot { name: "cautious", version: 1, maker: Maker::Baseline(&Habits::CAUTIOUS) },
    NamedBot { name: "payback", version: 1, maker: Maker::Baseline(&Habits::PAYBACK) },
];

/// The version is in the key of stored games. Any change of play, even of a weight, must raise it.
pub(crate) const EXPERT: NamedBot = NamedBot { name: "expert", version: 2, maker: Maker::Expert };
pub(crate) const MASTER: NamedBot = NamedBot { name: "master", version: 1, maker: Maker::Master };

/// Returns the bots that come with simrun. The first is the default.
pub(crate) fn built_in_bots() -> impl Iterator<Item = NamedBot> {
    BASELINES.into_iter().chain([EXPERT, MASTER])
}

/// A config can name such a bot in `table.players`.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct NamedBot {
    pub(crate) name: &'static str,
    pub(crate) version: u32,
    #[serde(skip)]
    maker: Maker,
}

#[derive(Clone, Copy, Debug)]
enum Maker {
    Baseline(&'static Habits),
    /// These two are made from their table's expertise.
    Expert,
    Master,
    /// A library user has written the bot.
    Function(fn() -> Box<dyn Bot>),
}

impl NamedBot {
    /// Raise `version` whenever the bot's play changes, so that stored games are not reused.
    pub const fn new(name: &'static str, version: u32, make: fn() -> Box<dyn Bot>) -> Self {
        Self { name, version, maker: Maker::Function(make) }
    }

    /// Says whether the bot may look at the chain's landing odds through its view.
    pub(crate) fn needs_odds(&self) -> bool {
        match self.maker {
            Maker::Baseline(habits) => habits.goes_by_score,
            Maker::Expert | Maker::Master => false,
            Maker::Function(_) => true,
        }
    }

    pub(crate) fn needs_expertise(&self) -> bool {
        matches!(self.maker, Maker::Expert | Maker::Master)
    }

    /// Makes the bot for one game. It is `None` for an expert that is given no `expertise`.
    pub(crate) fn make(&self, expertise: Option<&Arc<Expertise>>) -> Option<Box<dyn Bot>> {
        Some(match self.maker {
            Maker::Baseline(habits) => Baseline::boxed(habits.clone()),
            Maker::Expert => expert::expert(expertise?.clone()),
            Maker::Master => master::master(expertise?.clone()),
            Maker::Function(make) => make(),
        })
    }
}

/// Implement this to list bots of your own, which play beside those that come with simrun.
pub trait Bots: 'static {
    /// A bot with the name of a built-in one takes its place.
    const BOTS: &'static [NamedBot];
}

/// This adds no bots to those that come with simrun.
impl Bots for () {
    const BOTS: &'static [NamedBot] = &[];
}
