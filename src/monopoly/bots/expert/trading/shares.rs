//! A search starts from the swaps of whole shares in groups.

use crate::monopoly::board::BitSet;
use crate::monopoly::bots::expert::ExpertView;
use crate::monopoly::bots::expert::swap::Swap;

/// Returns the deeds to trade. Only the expert is asked to part with a full group, if it is bare.
pub(in crate::monopoly::bots::expert) fn tradable(view: &ExpertView, seat: usize) -> BitSet {
    let (board, estate) = (view.board(), &view.state.players[seat].estate);
    let mut deeds = estate.deeds - estate.in_full_groups;
    if seat == view.me() {
        for group in estate.full_groups.into_iter().map(|group| &board.groups[usize::from(group)]) {
            deeds.put_all(group.ranks, view.state.group_is_bare(board, group.deeds[0]));
        }
    }
    deeds
}

/// Lists the swaps in which, of the sold groups that the two have shares in, one goes to either
/// side, or one to each. What the expert gives may also be a whole group.
pub(in crate::monopoly::bots::expert) fn swaps_of_shares(
    view: &ExpertView,
    partner: usize,
) -> Vec<Swap> {
    let seats = [view.me(), partner];
    let [mine, theirs] = seats.map(|seat| tradable(view, seat));
    let is_sold = |&deed: &usize| view.state.owner(deed).is_some();
    // Each entry has its group's number, or `None` if it stands for no deeds.
    let (mut gifts, mut wants) = (vec![(None, BitSet::default())], vec![(None, BitSet::default())]);
    for (number, group) in view.board().groups.iter().enumerate() {
        let [own, other] = [mine, theirs].map(|deeds| deeds & group.ranks);
        let is_shared = !own.is_empty() && !other.is_empty() && group.deeds.iter().all(is_sold);
        if is_shared || own == group.ranks {
            gifts.push((Some(number), own));
        }
        if is_shared {
            wants.push((Some(number), other));
        }
    }
    let mut swaps = Vec::with_capacity(gifts.len() * wants.len());
    for &(given_group, given) in &gifts {
        let others = wants.iter().filter(|&&(group, _)| group != given_group);
        swaps.extend(others.map(|&(_, taken)| Swap { seats, deeds: given ^ taken }));
    }
    swaps
}
