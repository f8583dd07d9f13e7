//! Monopoly: boards, the exact chain of a token's moves, and the studies built on them.

mod board;
mod chain;
mod dice;
mod landing;
mod movement;
mod purchase;
mod rules;
mod settings;
#[cfg(test)]
mod testing;
mod value;
mod walk;

pub(crate) use landing::Landing;
pub(crate) use value::DeedValue;
