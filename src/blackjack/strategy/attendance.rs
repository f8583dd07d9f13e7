//! A counter's attendance says how many spots he plays at each count, and when he only watches or
//! moves on. Unlike the size of his bets, that changes the cards.

use super::Count;

/// This says when a back-counter gives a shoe up for a fresh one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NewShoe {
    Never,
    OnLeaving,
    /// He gives it up at any count at which he would leave, even if he was only watching.
    WhileWatching,
}

/// A back-counter is out after each shuffle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BackCounting {
    pub enter_at: Count,
    /// This is at most `enter_at`.
    pub leave_below: Count,
    pub new_shoe: NewShoe,
}

/// By default he plays the table's usual spots in every round.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Attendance {
    /// Each step gives the spots from its count up, in order.
    pub spots: Vec<(Count, u8)>,
    pub back_counting: Option<BackCounting>,
}

impl Attendance {
    #[inline(always)]
    pub fn spots_at(&self, count: Count, usual: u8) -> u8 {
        let step = |spots, &(from, more): &(Count, u8)| if count >= from { more } else { spots };
        self.spots.iter().fold(usual, step)
    }

    pub fn most_spots(&self, usual: u8) -> u8 {
        self.spots.iter().map(|&(_, spots)| spots).fold(usual, u8::max)
    }

    /// Returns the spots of the next round, which are 0 if he watches it, or `None` if he moves on.
    #[inline(always)]
    pub fn next_spots(&self, count: Count, was_in: bool, usual: u8) -> Option<u8> {
        let spots = self.spots_at(count, usual);
        let Some(BackCounting { enter_at, leave_below, new_shoe }) = self.back_counting else {
            return Some(spots);
        };
        let may_move = match new_shoe {
            NewShoe::Never => false,
            NewShoe::OnLeaving => was_in,
            NewShoe::WhileWatching => true,
        };
        let is_in = count >= if was_in { leave_below } else { enter_at };
        (!may_move || count >= leave_below).then_some(spots * u8::from(is_in))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_back_counter_enters_at_one_count_and_leaves_below_another() {
        let spots_by_round = |new_shoe| {
            let back_counting = Some(BackCounting { enter_at: 2, leave_below: 0, new_shoe });
            let (attendance, mut was_in) =
                (Attendance { spots: vec![(3, 2)], back_counting }, false);
            let spots = [0, -1, 1, 2, 3, 0, -1, 1, 2].into_iter().map_while(|count| {
                attendance.next_spots(count, was_in, 1).inspect(|&spots| was_in = spots > 0)
            });
            spots.collect::<Vec<_>>()
        };
        assert_eq!(spots_by_round(NewShoe::Never), [0, 0, 0, 1, 2, 1, 0, 0, 1]);
        assert_eq!(spots_by_round(NewShoe::OnLeaving), [0, 0, 0, 1, 2, 1]);
        assert_eq!(spots_by_round(NewShoe::WhileWatching), [0]);
    }
}
