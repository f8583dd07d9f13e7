//! This module has Monopoly's boards, the exact chain of a token's moves, and whole games.
//!
//! [`MarkovChain`] has the landing odds. The rest of what is public is for writing a player:
//! implement [`Bot`], list it in [`Bots`], and call [`main_with_bots`](crate::main_with_bots).

mod board;
mod bots;
mod chain;
mod play;
mod studies;
#[cfg(test)]
mod testing;

pub use board::{Money, Square};
#[cfg(feature = "tuning")]
#[doc(hidden)]
pub use bots::expert::master::tuning::tune_master;
pub use bots::{Bots, NamedBot};
pub use play::{Bot, Dealing, Development, Extra, JailChoice, Liquidation, Trade, View};
pub use studies::MarkovChain;
pub(crate) use studies::{Advice, DeedValue, Games, Landing};
