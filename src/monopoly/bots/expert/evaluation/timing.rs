//! The projection goes by the long run. Timing says how the next round differs, given the tokens.

use super::BySeat;
use crate::monopoly::bots::expert::ExpertView;

/// This keeps the share finite for a group that the long run never reaches.
const MAX_EXCESS: f64 = 10.0;

pub(super) struct Timing {
    /// For each group, this has each player's landings in its next turn beyond the usual, as a share
    /// of the usual.
    pub excess: Vec<BySeat<f64>>,
    /// The buildings that stand bring each player this much more than usual, less what it pays.
    pub windfalls: BySeat<f64>,
}

impl Timing {
    pub fn new(view: &ExpertView) -> Self {
        let (board, odds) = (view.board(), view.odds());
        let mut excess = vec![BySeat::<f64>::default(); board.groups.len()];
        let mut windfalls = BySeat::default();
        for seat in view.players() {
            let next_turn = odds.next_turn(view.state.players[seat].token);
            for (group, excess) in board.groups.iter().zip(&mut excess) {
                let (mut soon, mut usual) = (0.0, f64::MIN_POSITIVE);
                for &deed in &group.deeds {
                    let (next, long_run) = (&next_turn[deed], &odds.long_run[deed]);
                    (soon, usual) = (soon + next.count, usual + long_run.count);
                    if view.state.titles[deed].level > 0 {
                        let due = view.state.rents_due[deed];
                        let more = next.rent(due.rent.into()) - long_run.rent(due.rent.into());
                        windfalls[seat] -= more;
                        windfalls[usize::from(due.owner)] += more;
                    }
                }
                excess[seat] = (soon / usual - 1.0).min(MAX_EXCESS);
            }
        }
        Self { excess, windfalls }
    }
}
