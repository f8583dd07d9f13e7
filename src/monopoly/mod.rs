//! Monopoly: boards, the exact chain of a token's moves, and whole games.
//!
//! [`MarkovChain`] has the landing odds. The rest of what is public is for writing a player:
//! implement [`Bot`], list it in [`Bots`], and call [`main_with_bots`](crate::main_with_bots).

mod board;
mod bots;
mod chain;
mod dice;
mod game;
mod games;
mod landing;
mod movement;
mod purchase;
mod rules;
mod set;
mod settings;
#[cfg(test)]
mod testing;
mod value;
mod walk;

pub use board::{Money, Square};
pub use bots::{Bot, Bots, Dealing, Development, JailChoice, Liquidation, NamedBot, Trade, View};
pub(crate) use games::{Advice, Games};
pub(crate) use landing::Landing;
pub use landing::MarkovChain;
pub(crate) use value::DeedValue;
