//! Colour groups promise more than the projection counts. Each has a *prize*, and each player has
//! a chance of coming by the deeds that it lacks, from the bank or in a trade.

use arrayvec::ArrayVec;

use super::{BlendedWeight, BySeat};
use crate::monopoly::board::MAX_PLAYERS;
use crate::monopoly::bots::expert::ExpertView;

/// A prize is the rent of this many rounds, less [`PRIZE_COST`] times the cost of the buildings.
const PRIZE_ROUNDS: BlendedWeight = BlendedWeight { without_trades: 19.0, with_trades: 13.0 };
const PRIZE_COST: BlendedWeight = BlendedWeight { without_trades: 0.9, with_trades: 1.5 };
/// The expert, and a rival, get a deed from the bank with these multiples of a fair chance.
const OWN_CHANCE_FROM_BANK: f64 = 1.7;
const RIVAL_CHANCE_FROM_BANK: f64 = 1.5;
/// Among traders, a deed passes between two players with these chances.
const RIVAL_TO_EXPERT_CHANCE: f64 = 0.17;
const RIVAL_TO_RIVAL_CHANCE: f64 = 0.19;
const EXPERT_TO_RIVAL_CHANCE: f64 = 0.15;
/// Holding all that another player needs for a group is worth this much, in mean prices.
const OWN_BARGAINING_CHIP: f64 = 1.7;
const RIVAL_BARGAINING_CHIP: f64 = 0.85;
/// Two players who split two groups can swap. The expert expects this share of the better prize.
const OWN_SWAP_SHARE: f64 = 0.097;
/// Two rivals expect this share of their prizes, if a swap of one deed for one will do.
const RIVAL_SWAP_SHARE: f64 = 0.34;
/// Any more split groups than this are overlooked.
const MAX_SPLITS: usize = 16;

/// A split group is a colour group that two players have between them.
#[derive(Clone, Copy)]
pub(super) struct SplitGroup {
    group: u8,
    /// The lower seat comes first.
    seats: [u8; 2],
    /// Each of the two has this many deeds.
    shares: [u8; 2],
}

impl SplitGroup {
    /// Returns the split, if just two players have any of the group.
    pub fn of(group: usize, owned: &BySeat<u8>) -> Option<Self> {
        let mut holders = (0..MAX_PLAYERS as u8).filter(|&seat| owned[usize::from(seat)] > 0);
        let seats = [holders.next()?, holders.next()?];
        let shares = seats.map(|seat| owned[usize::from(seat)]);
        holders.next().is_none().then_some(Self { group: group as u8, seats, shares })
    }
}

#[derive(Clone, Default)]
pub(super) struct SplitGroups(ArrayVec<SplitGroup, MAX_SPLITS>);

impl SplitGroups {
    pub fn add(&mut self, split: Option<SplitGroup>) {
        if let Some(split) = split.filter(|_| !self.0.is_full()) {
            self.0.push(split);
        }
    }

    pub fn remove(&mut self, group: usize) {
        self.0.retain(|split| usize::from(split.group) != group);
    }
}

/// A player has these chances of getting one deed that the bank, or a rival, has.
#[derive(Clone, Copy)]
struct DeedChances {
    seat: usize,
    bank: f64,
    rival: f64,
}

pub(super) struct GroupProspects {
    me: usize,
    trade_chance: f64,
    mean_price: f64,
    pub prize_by_group: Vec<f64>,
    survivors: ArrayVec<DeedChances, MAX_PLAYERS>,
}

impl GroupProspects {
    pub fn new(view: &ExpertView, trade_chance: f64) -> Self {
        let (me, players) = (view.me(), view.players().count() as f64);
        let turns = PRIZE_ROUNDS.at(trade_chance) * (players - 1.0);
        let prize = |group: usize| {
            let curve = &view.odds().rent_curves[group];
            let cost = PRIZE_COST.at(trade_chance) * curve.house_cost;
            let levels = curve.rents.iter().enumerate().step_by(curve.streets);
            let values = levels.map(|(buildings, rent)| turns * rent - cost * buildings as f64);
            values.fold(0.0, f64::max)
        };
        let chances = |seat: usize| {
            let (bank, rival) = match seat == me {
                true => (OWN_CHANCE_FROM_BANK, RIVAL_TO_EXPERT_CHANCE),
                false => (RIVAL_CHANCE_FROM_BANK, RIVAL_TO_RIVAL_CHANCE),
            };
            DeedChances { seat, bank: (bank / players).min(1.0), rival: rival * trade_chance }
        };
        let prize_by_group = (0..view.board().groups.len()).map(prize).collect();
        let survivors = view.players().map(chances).collect();
        Self { me, trade_chance, mean_price: view.odds().mean_price, prize_by_group, survivors }
    }

    /// Returns each player's expected share of the prize of a group that nobody has in full.
    pub fn of_open_group(&self, group: usize, owned: &BySeat<u8>, unsold: u8) -> BySeat<f64> {
        let all_of = |chance: f64, deeds: u8| (0..deeds).fold(1.0, |so_far, _| so_far * chance);
        let with_rivals = owned.iter().sum::<u8>() - owned[self.me];
        let from_expert = all_of(EXPERT_TO_RIVAL_CHANCE * self.trade_chance, owned[self.me]);
        let mut shares = BySeat::default();
        for &DeedChances { seat, bank, rival } in &self.survivors {
            let in_trades = match seat == self.me {
                true => all_of(rival, with_rivals),
                false => all_of(rival, with_rivals - owned[seat]) * from_expert,
            };
            shares[seat] = self.prize_by_group[group] * all_of(bank, unsold) * in_trades;
        }
        shares
    }

    /// Returns what the split groups are worth to each player to bargain with, singly and in pairs.
    pub fn of_splits(&self, SplitGroups(splits): &SplitGroups) -> BySeat<f64> {
        let (mut chips, mut swaps) = (BySeat::<f64>::default(), BySeat::<f64>::default());
        for (place, one) in splits.iter().enumerate() {
            let seats = one.seats.map(usize::from);
            for seat in seats {
                let chip =
                    if seat == self.me { OWN_BARGAINING_CHIP } else { RIVAL_BARGAINING_CHIP };
                chips[seat] += chip * self.mean_price;
            }
            for other in splits[..place].iter().filter(|other| other.seats == one.seats) {
                let prize = |split: &SplitGroup| self.prize_by_group[usize::from(split.group)];
                if seats.contains(&self.me) {
                    let better = prize(one).max(prize(other));
                    swaps[self.me] = swaps[self.me].max(OWN_SWAP_SHARE * better);
                    continue;
                }
                for won in [[one, other], [other, one]] {
                    if won[0].shares[1] == 1 && won[1].shares[0] == 1 {
                        for (seat, split) in seats.into_iter().zip(won) {
                            swaps[seat] = swaps[seat].max(RIVAL_SWAP_SHARE * prize(split));
                        }
                    }
                }
            }
        }
        std::array::from_fn(|seat| self.trade_chance * (chips[seat] + swaps[seat]))
    }
}
