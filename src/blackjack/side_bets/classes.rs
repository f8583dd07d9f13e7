//! The kernel deals ranks alone. Given those, the suits and faces of a round's cards are a fair draw,
//! so each outcome has a known chance. Rounds in which those chances are the same make a *class*.
//!
//! A simulation counts the rounds of each class, which serves any pay table. The first class is that
//! of a sure loss, and is not counted, since it has the rounds that remain.

use std::sync::Arc;

use indexmap::IndexSet;

use super::deals::{Deal, MAX_CARDS, Pack};
use super::{Chances, DecidedBy, FIRST_CARDS, SideBet, SideBetGame, SolvedBet, Verdict};
use crate::blackjack::rules::{Hand, RANKS, Rank, ShoeComposition};

/// A cell is the ranks of the [`FIRST_CARDS`], as the digits of one number.
const CELLS: usize = RANKS.pow(FIRST_CARDS as u32);

/// These are the cards of a round that decide its side bets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SideCards {
    pub first: [Rank; FIRST_CARDS],
    pub dealer: Hand,
}

impl SideCards {
    /// Returns where the first cards come in a round, when so many `hands` are dealt, and the bet
    /// is on the one at this place.
    pub fn places(hands: usize, own: usize) -> [usize; FIRST_CARDS] {
        [own, hands + 1 + own, hands, 2 * hands + 1]
    }
}

/// This has a bet's class for each cell, and then for a dealer's bust with each number of cards.
pub(super) struct Classes(Vec<u16>);

fn cell_of(ranks: impl Iterator<Item = Rank>) -> usize {
    ranks.fold(0, |cell, rank| cell * RANKS + rank.index())
}

/// Sorts all rounds into classes, and returns the chances in each too.
pub(super) fn classify(bet: &SideBet, game: &SideBetGame) -> (Classes, Vec<Chances>) {
    let sure = |verdict| {
        let mut chances = Chances::none(bet);
        bet.place_of(verdict).into_iter().for_each(|place| chances.0[place] = 1.0);
        chances
    };
    let loss = || sure(Verdict::Loses);
    let (by_cell, by_bust): (Vec<_>, Vec<_>) = match bet.decided_by {
        DecidedBy::DealerBust(decide) => {
            let of_bust = |cards| if cards < 3 { loss() } else { sure(decide(cards as u8)) };
            (vec![loss(); CELLS], (0..=MAX_CARDS).map(of_bust).collect())
        }
        _ => (chances_by_cell(bet, game), vec![loss(); MAX_CARDS + 1]),
    };
    let bits = |chances: &Chances| Vec::from_iter(chances.0.iter().map(|it| it.to_bits()));
    let mut distinct = IndexSet::from([bits(&loss())]);
    let classes = by_cell.iter().chain(&by_bust).map(|it| distinct.insert_full(bits(it)).0 as u16);
    let classes = Classes(classes.collect());
    let chances = |bits: Vec<u64>| Chances(bits.into_iter().map(f64::from_bits).collect());
    (classes, distinct.into_iter().map(chances).collect())
}

fn chances_by_cell(bet: &SideBet, game: &SideBetGame) -> Vec<Chances> {
    // Ranks alone decide the same in any shoe, and the infinite deck has every cell.
    let composition = if bet.needs_decks() { game.composition } else { ShoeComposition::Infinite };
    let (game, counts) = (&SideBetGame { composition, ..*game }, composition.counts());
    let pack = Pack::new(bet, game);
    let cells_of = |cards: usize| vec![Chances::none(bet); RANKS.pow(cards as u32)];
    let mut by_length: Vec<Vec<Chances>> = (0..=FIRST_CARDS).map(cells_of).collect();
    pack.each_deal(bet, game, &mut |Deal { cards, ways, verdict, .. }| {
        let cell = &mut by_length[cards.len()][cell_of(cards.iter().map(|card| card.rank()))];
        bet.place_of(verdict).into_iter().for_each(|outcome| cell.0[outcome] += ways);
    });
    let of_cell = |cell: usize| {
        let (mut chances, mut gone, mut ways_of_ranks) = (Chances::none(bet), [0; RANKS], 1.0);
        for (length, ways) in by_length.iter().enumerate().skip(1) {
            let start = cell / RANKS.pow((FIRST_CARDS - length) as u32);
            ways_of_ranks *= pack.left(counts[start % RANKS], gone[start % RANKS]);
            gone[start % RANKS] += 1;
            let each = chances.0.iter_mut().zip(&ways[start].0);
            each.for_each(|(chance, ways)| *chance += ways / ways_of_ranks);
        }
        chances
    };
    (0..CELLS).map(of_cell).collect()
}

/// With these, one look-up serves all of a table's bets. Cells or busts that are in the same class
/// for every bet are of one *kind*.
pub(crate) struct ClassTables {
    /// This is indexed as [`Classes`] are.
    kinds: Vec<u16>,
    /// Each kind adds to these sums, which are those of all the bets in turn.
    sums_of_kinds: Vec<Vec<usize>>,
    pub sums: usize,
    pub follows_dealer: bool,
}

impl ClassTables {
    pub fn new(bets: &[Arc<SolvedBet>]) -> Self {
        let sums_at = |place: usize| {
            let (mut first, mut sums) = (0, Vec::new());
            for SolvedBet { odds, classes } in bets.iter().map(Arc::as_ref) {
                sums.extend(usize::from(classes.0[place]).checked_sub(1).map(|it| first + it));
                first += odds.sums();
            }
            sums
        };
        let mut distinct = IndexSet::from([Vec::new()]);
        let places = 0..CELLS + MAX_CARDS + 1;
        let kinds: Vec<u16> = places.map(|it| distinct.insert_full(sums_at(it)).0 as u16).collect();
        Self {
            follows_dealer: kinds[CELLS..].iter().any(|&kind| kind != 0),
            sums: bets.iter().map(|bet| bet.odds.sums()).sum(),
            sums_of_kinds: distinct.into_iter().collect(),
            kinds,
        }
    }

    pub fn kinds(&self) -> usize {
        self.sums_of_kinds.len()
    }

    /// Returns the kind of each cell, and of a bust with each number of cards.
    #[inline(always)]
    pub fn by_cell_and_bust(&self) -> (&[u16], &[u16]) {
        self.kinds.split_at(CELLS)
    }

    /// A round counts under both of these kinds.
    pub fn kinds_of(&self, SideCards { first, dealer }: SideCards) -> [u16; 2] {
        let (by_cell, by_bust) = self.by_cell_and_bust();
        let bust = if dealer.is_bust() { dealer.len() } else { 0 };
        [by_cell[cell_of(first.into_iter())], by_bust[usize::from(bust)]]
    }

    /// Turns the rounds of each kind into the sums of the bets.
    pub fn add_up(&self, by_kind: &[u32], sums: &mut [i64]) {
        for (&rounds, own) in by_kind.iter().zip(&self.sums_of_kinds).filter(|it| *it.0 > 0) {
            own.iter().for_each(|&place| sums[place] += i64::from(rounds));
        }
    }
}
