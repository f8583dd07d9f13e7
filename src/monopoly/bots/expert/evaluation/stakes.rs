//! A player's stakes sum up its part in the colour groups that nobody has in full.

use arrayvec::ArrayVec;

use super::BySeat;
use super::prospects::GroupProspects;
use crate::monopoly::board::{DeedKind, MAX_PLAYERS};
use crate::monopoly::bots::expert::ExpertView;

/// Any more groups than this between two players are overlooked.
const MAX_SPLITS: usize = 16;

/// A haul is some groups, and the sum of their prizes.
#[derive(Clone, Copy, Default)]
pub(super) struct Haul {
    pub groups: f32,
    pub prizes: f32,
}

impl Haul {
    fn add(&mut self, share: f32, prize: f32) {
        (self.groups, self.prizes) = (self.groups + share, self.prizes + share * prize);
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Stakes {
    /// The player has a deed in these groups.
    pub held: Haul,
    /// No other player has any of these. The bank has one deed of the first, and more of the second.
    pub one_to_go: Haul,
    pub more_to_go: Haul,
    /// The bank has all of this many groups.
    pub untouched: f32,
    /// Just one other player has any of these, and the bank has the rest.
    pub contested: Haul,
    /// One other player has the rest of these. The player has the larger share, or the smaller.
    pub near: Haul,
    pub keys: Haul,
    /// This is the best prize to be had by a swap of groups with the master, and between its rivals.
    pub swap_with_master: f32,
    pub swap_among_rivals: f32,
}

/// Two players have a whole group between them.
struct Split {
    seats: [usize; 2],
    lacks_one: [bool; 2],
    prize: f32,
}

impl Stakes {
    pub fn of_all(
        view: &ExpertView,
        prospects: &GroupProspects,
        owner: impl Fn(usize) -> Option<usize>,
    ) -> BySeat<Self> {
        let (mut all, mut splits) =
            (BySeat::<Self>::default(), ArrayVec::<Split, MAX_SPLITS>::new());
        let groups = view.board().groups.iter().zip(&prospects.prize_by_group);
        for (group, &prize) in groups.filter(|(group, _)| group.kind == DeedKind::Street) {
            let (mut owned, mut unsold, prize) = (BySeat::<u8>::default(), 0, prize as f32);
            let mut holders = ArrayVec::<usize, MAX_PLAYERS>::new();
            for seat in group.deeds.iter().map(|&deed| owner(deed)) {
                holders.extend(seat.filter(|&seat| owned[seat] == 0));
                *seat.map_or(&mut unsold, |seat| &mut owned[seat]) += 1;
            }
            match (&holders[..], unsold) {
                ([_], 0) => continue,
                ([], _) => all.iter_mut().for_each(|stakes| stakes.untouched += 1.0),
                (&[seat], 1) => all[seat].one_to_go.add(1.0, prize),
                (&[seat], _) => all[seat].more_to_go.add(1.0, prize),
                (&[one, other], 0) => {
                    let seats = [one.min(other), one.max(other)];
                    let lacks_one = [owned[seats[1]] == 1, owned[seats[0]] == 1];
                    _ = splits.try_push(Split { seats, lacks_one, prize });
                }
                (&[one, other], _) => {
                    [one, other].into_iter().for_each(|seat| all[seat].contested.add(1.0, prize))
                }
                _ => {}
            }
            holders.into_iter().for_each(|seat| all[seat].held.add(1.0, prize));
        }
        for (place, split) in splits.iter().enumerate() {
            for (side, stakes) in
                all.get_disjoint_mut(split.seats).into_iter().flatten().enumerate()
            {
                stakes.near.add(split.lacks_one[side].into(), split.prize);
                stakes.keys.add(split.lacks_one[1 - side].into(), split.prize);
                let others = splits.iter().enumerate();
                let mut others = others.filter(|&(at, it)| at != place && it.seats == split.seats);
                let best = match split.seats.contains(&view.me()) {
                    true => others.next().map(|_| &mut stakes.swap_with_master),
                    false => (split.lacks_one[side] && others.any(|it| it.1.lacks_one[1 - side]))
                        .then_some(&mut stakes.swap_among_rivals),
                };
                best.into_iter()
                    .for_each(|best| *best = best.max(split.prize + view.odds().mean_price as f32));
            }
        }
        all
    }
}
