//! Studies in which each block goes on from the one before, as learning does.

use super::{Block, Study};
use crate::table::Figures;

/// What the engine needs to know of a study whose blocks must be played in order.
///
/// Its tally is the whole state that the blocks so far have led to, and merging keeps the later
/// of two. So a run of blocks in the ledger is a saved state, from which any process can go on.
/// There are no independent units to take an error from: the headline is worked out exactly.
pub struct Sequential<S: Study> {
    /// Takes a state through the next blocks. How they are split among calls must not matter.
    pub(crate) play_on: fn(&S::Player, &mut S::Tally, &mut dyn Iterator<Item = Block>),
    /// The columns of `convergence.csv` that come after the headline.
    pub(crate) curve_figures: fn(&S::Settings, &S::Analysis, &S::Tally) -> Figures,
}
