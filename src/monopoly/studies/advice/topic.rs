//! A topic is one of the questions that advice answers.

use serde::{Deserialize, Serialize};

/// Store keys hold these by their order, so a new one goes last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Topic {
    Offer,
    Buy,
    Bid,
    Trade,
    Build,
    Jail,
}

impl Topic {
    pub const ALL: [Self; 6] =
        [Self::Offer, Self::Buy, Self::Bid, Self::Trade, Self::Build, Self::Jail];

    pub fn name(self) -> &'static str {
        ["offer", "buy", "bid", "trade", "build", "jail"][self as usize]
    }
}
