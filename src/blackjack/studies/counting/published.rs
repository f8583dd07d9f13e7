//! These count systems and index plays come from the literature.

use crate::blackjack::rules::Action::{self, Double, Hit, Split, Stand};
use crate::blackjack::rules::{RANKS, Rank, Rules, Surrender};
use crate::blackjack::strategy::ChartRow::{self, Hard, Pair};
use crate::blackjack::strategy::{ColumnBlock, Count, IndexPlay, Play};

/// Each system gives the tags of A, 2 to 9 and T.
pub(super) const SYSTEMS: [(&str, [f64; RANKS]); 11] = [
    ("hi-lo", HI_LO),
    ("ko", [-1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, -1.0]),
    ("red-7", RED_7),
    ("hi-opt-1", HI_OPT_1),
    ("hi-opt-2", HI_OPT_2),
    ("omega-2", OMEGA_2),
    ("zen", [-1.0, 1.0, 1.0, 2.0, 2.0, 2.0, 1.0, 0.0, 0.0, -2.0]),
    ("halves", [-1.0, 0.5, 1.0, 1.0, 1.5, 1.0, 0.5, 0.0, -0.5, -1.0]),
    ("hi-opt-i", HI_OPT_1),
    ("hi-opt-ii", HI_OPT_2),
    ("omega-ii", OMEGA_2),
];

const HI_OPT_1: [f64; RANKS] = [0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, -1.0];
const HI_OPT_2: [f64; RANKS] = [0.0, 1.0, 1.0, 2.0, 2.0, 1.0, 1.0, 0.0, 0.0, -2.0];
const OMEGA_2: [f64; RANKS] = [0.0, 1.0, 1.0, 2.0, 2.0, 2.0, 1.0, 0.0, -1.0, -2.0];
pub(super) const HI_LO: [f64; RANKS] = [-1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, -1.0];
/// Red sevens count 1, and black ones 0.
pub(super) const RED_7: [f64; RANKS] = [-1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.5, 0.0, 0.0, -1.0];

/// `up` is in points, with the ace as 1.
const fn play(row: ChartRow, up: u8, action: Action, index: Count, otherwise: Action) -> IndexPlay {
    IndexPlay {
        play: Play::Hand {
            row,
            up: ColumnBlock::UpCards.column(Rank::ALL[up as usize - 1]),
            action,
            otherwise,
        },
        index,
    }
}

/// Don Schlesinger chose these, for Hi-Lo and a shoe game in which the dealer stands on soft 17.
const ILLUSTRIOUS_18: [IndexPlay; 18] = [
    IndexPlay { play: Play::Insurance, index: 3 },
    play(Hard(16), 10, Stand, 0, Hit),
    play(Hard(15), 10, Stand, 4, Hit),
    play(Hard(16), 9, Stand, 5, Hit),
    play(Hard(13), 2, Stand, -1, Hit),
    play(Hard(13), 3, Stand, -2, Hit),
    play(Hard(12), 2, Stand, 3, Hit),
    play(Hard(12), 3, Stand, 2, Hit),
    play(Hard(12), 4, Stand, 0, Hit),
    play(Hard(12), 5, Stand, -2, Hit),
    play(Hard(12), 6, Stand, -1, Hit),
    play(Hard(11), 1, Double, 1, Hit),
    play(Hard(10), 10, Double, 4, Hit),
    play(Hard(10), 1, Double, 4, Hit),
    play(Hard(9), 2, Double, 1, Hit),
    play(Hard(9), 7, Double, 3, Hit),
    play(Pair(Rank::TEN), 5, Split, 5, Stand),
    play(Pair(Rank::TEN), 6, Split, 4, Stand),
];

const FAB_4: [IndexPlay; 4] = [
    play(Hard(14), 10, Action::Surrender, 3, Hit),
    play(Hard(15), 10, Action::Surrender, 0, Hit),
    play(Hard(15), 9, Action::Surrender, 2, Hit),
    play(Hard(15), 1, Action::Surrender, 1, Hit),
];

/// Returns those of the Illustrious 18 that the rules allow, and the Fab 4 if surrender is late.
/// Where it is early, their indices would refuse surrenders that are right at any usual count.
pub(super) fn illustrious_18(rules: &Rules) -> Vec<IndexPlay> {
    let surrenders = FAB_4.into_iter().filter(|_| rules.surrender == Surrender::Late);
    let plays = ILLUSTRIOUS_18.into_iter().chain(surrenders);
    plays.filter(|each| each.play.question().arises(rules)).collect()
}
