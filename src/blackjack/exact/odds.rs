//! The chances of the next card and of the dealer's results, given the cards known to be gone.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::dealer_tree::DealerTree;
use crate::blackjack::card::{Counts, Pack, RANKS, Rank};
use crate::blackjack::hand::{Cards, Hand};
use crate::blackjack::rules::{DealerResult, Rules};

/// The chance of each result in [`DealerResult::ALL`]. Unless 22 pushes, it is among the busts.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct DealerOdds(pub [f64; 8]);

impl DealerOdds {
    pub fn of(&self, result: DealerResult) -> f64 {
        self.0[result.index()]
    }

    /// Wins less losses for a hand that stands on `total`, the dealer's natural aside.
    pub(super) fn standing_on(&self, total: u8) -> f64 {
        (17..=21).fold(self.of(DealerResult::Bust), |gain, dealer| {
            gain + f64::from(total.cmp(&dealer) as i8) * self.of(DealerResult::Stands(dealer))
        })
    }
}

/// The next card out of a shoe.
#[derive(Clone, Copy)]
pub(super) struct Draw {
    pub chances: [f64; RANKS],
    /// The chance that the dealer has a natural.
    pub natural: f64,
    /// The same once a card has gone that would not have made it, and one that would.
    natural_after: [f64; 2],
    partner: Option<Rank>,
}

impl Draw {
    pub fn natural_after(&self, card: Rank) -> f64 {
        self.natural_after[usize::from(Some(card) == self.partner)]
    }
}

/// Odds against one up card. They depend on few rules, so the variants of a sweep share them.
pub(super) struct Odds {
    pub up: Rank,
    /// Without the up card.
    counts: Counts,
    dealer: Dealer,
}

enum Dealer {
    Finite { tree: DealerTree, places: FxHashMap<Cards, u32>, known: Vec<DealerOdds> },
    Infinite(DealerOdds),
}

impl Odds {
    /// `None` if the pack has no such card to turn up.
    pub fn new(pack: &Pack, rules: &Rules, up: Rank) -> Option<Self> {
        let mut counts = pack.counts();
        let dealer = if pack.is_finite() {
            counts[up.index()] = counts[up.index()].checked_sub(1)?;
            let tree = DealerTree::new(rules, up);
            Dealer::Finite { tree, places: FxHashMap::default(), known: Vec::new() }
        } else {
            Dealer::Infinite(infinite_deck_dealer(rules, up))
        };
        Some(Self { up, counts, dealer })
    }

    /// `None` if the shoe never held these cards, or holds no more.
    pub fn draw(&self, gone: Cards) -> Option<Draw> {
        let finite = matches!(self.dealer, Dealer::Finite { .. });
        let counts = if finite { without(self.counts, gone)? } else { self.counts };
        let cards = f64::from(counts.iter().sum::<u32>());
        if cards == 0.0 {
            return None;
        }
        let partner = self.up.natural_partner();
        let partners = partner.map_or(0.0, |rank| f64::from(counts[rank.index()]));
        let taken = f64::from(u8::from(finite));
        let share = 1.0 / cards;
        Some(Draw {
            chances: counts.map(|count| f64::from(count) * share),
            natural: partners / cards,
            natural_after: [partners, partners - taken].map(|left| left / (cards - taken).max(1.0)),
            partner,
        })
    }

    /// The dealer's odds with each of these sets of cards gone, which the shoe must have held.
    pub fn dealer(&mut self, gone: impl Iterator<Item = Cards>) -> Vec<DealerOdds> {
        match &mut self.dealer {
            Dealer::Infinite(odds) => gone.map(|_| *odds).collect(),
            Dealer::Finite { tree, places, known } => {
                let mut new_shoes = Vec::new();
                let place_of = |gone| match places.entry(gone) {
                    Entry::Occupied(place) => *place.get(),
                    Entry::Vacant(place) => {
                        new_shoes
                            .push(without(self.counts, gone).expect("the shoe held these cards"));
                        *place.insert((known.len() + new_shoes.len() - 1) as u32)
                    }
                };
                let wanted: Vec<u32> = gone.map(place_of).collect();
                known.extend(tree.odds(&new_shoes));
                wanted.into_iter().map(|place| known[place as usize]).collect()
            }
        }
    }
}

fn without(mut counts: Counts, gone: Cards) -> Option<Counts> {
    for (count, rank) in counts.iter_mut().zip(Rank::ALL) {
        *count = count.checked_sub(gone.count(rank).into())?;
    }
    Some(counts)
}

/// With fixed chances the dealer's state is his total, so one table by rising points does it.
fn infinite_deck_dealer(rules: &Rules, up: Rank) -> DealerOdds {
    let (counts, cards) = (Pack::Infinite.counts(), f64::from(Pack::Infinite.size()));
    let mut odds = DealerOdds::default();
    // A hand that must be hit and the chance of reaching it, by points and softness.
    let mut table: [[Option<(Hand, f64)>; 2]; 17] = [[None; 2]; 17];
    table[0][0] = Some((Hand::of([up]), 1.0));
    for points in 0..table.len() {
        for (hand, reached) in table[points].into_iter().flatten() {
            for card in Rank::ALL {
                let (next, chance) =
                    (hand.with(card), reached * f64::from(counts[card.index()]) / cards);
                if rules.dealer_hits(next) {
                    let cell = &mut table[usize::from(next.points())][usize::from(next.is_soft())];
                    cell.get_or_insert((next, 0.0)).1 += chance;
                } else {
                    let result = match DealerResult::of(next) {
                        DealerResult::TwentyTwo if !rules.dealer_22_pushes => DealerResult::Bust,
                        result => result,
                    };
                    odds.0[result.index()] += chance;
                }
            }
        }
    }
    odds
}
