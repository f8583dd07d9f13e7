//! A panel is the set of rivals that the shortlist is played against.

use crate::monopoly::bots::entrant::{self, Entrant};
use crate::monopoly::bots::{BASELINES, EXPERT};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Panel {
    /// These are the rivals that the config gives. They choose the answers.
    Assumed,
    Weak,
    Strong,
}

impl Panel {
    pub const ALL: [Self; 3] = [Self::Assumed, Self::Weak, Self::Strong];

    pub fn name(self) -> &'static str {
        ["assumed", "weak", "strong"][self as usize]
    }

    /// Seats the panel round the player who is advised.
    pub fn seat(self, assumed: &[Entrant], me: usize) -> Vec<Entrant> {
        let stand_in = [None, Some(BASELINES[0]), Some(EXPERT)][self as usize];
        let player = |(seat, own): (usize, &Entrant)| {
            stand_in.filter(|_| seat != me).map_or_else(|| own.clone(), Entrant::of)
        };
        assumed.iter().enumerate().map(player).collect()
    }

    /// Says whether the panel plays as the assumed rivals do, so that their games serve for it.
    pub fn is_assumed(self, assumed: &[Entrant], me: usize) -> bool {
        let is_same = |(one, other): (&Entrant, &Entrant)| {
            one.base.name == other.base.name && one.habits == other.habits
        };
        self.seat(assumed, me).iter().zip(assumed).all(is_same)
    }

    /// Describes the rivals, as in `3 trader`.
    pub fn describe(self, assumed: &[Entrant], me: usize) -> String {
        let mut rivals = self.seat(assumed, me);
        rivals.remove(me);
        entrant::describe(&rivals)
    }
}
