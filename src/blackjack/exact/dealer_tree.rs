//! The dealer's results from a finite shoe, for many shoes at once. The method is Eric Farmer's.
//!
//! Without replacement, every order of one multiset of cards is equally likely, and how many of
//! those orders the dealer can really draw does not depend on the shoe. So the finishing multisets
//! are listed once, in a prefix tree, and a shoe costs one multiplication for each node.

use std::collections::BTreeMap;

use multiversion::multiversion;

use super::odds::DealerOdds;
use crate::blackjack::card::{Counts, RANKS, Rank};
use crate::blackjack::hand::Hand;
use crate::blackjack::rules::{DealerResult, Rules};

/// Shoes that go through the tree together.
const WIDTH: usize = 16;
/// More than the dealer can ever draw.
const DEPTHS: usize = 16;

type Vector = [f64; WIDTH];

struct Node {
    /// Cards drawn before this one.
    depth: u8,
    rank: u8,
    /// Cards of this rank drawn before this one.
    copies: u8,
    result: u8,
    /// The orders in which the dealer can draw exactly these cards and stop. Zero if he cannot.
    orders: f64,
}

/// Nodes in depth-first order. Busts are left out, being many: they are what remains of 1.
pub(super) struct DealerTree(Vec<Node>);

/// Each way to finish, as the cards drawn (highest first) with the result and number of orders.
fn finishes(rules: &Rules, up: Rank) -> BTreeMap<Vec<Rank>, (DealerResult, u32)> {
    let mut finishes = BTreeMap::new();
    let mut drawing = BTreeMap::from([(Vec::new(), 1)]);
    while !drawing.is_empty() {
        for (drawn, orders) in std::mem::take(&mut drawing) {
            let before = Hand::of(drawn.iter().copied()).with(up);
            for card in Rank::ALL {
                let dealer = before.with(card);
                let result = DealerResult::of(dealer);
                if dealer.is_bust()
                    && !(result == DealerResult::TwentyTwo && rules.dealer_22_pushes)
                {
                    continue;
                }
                let mut drawn: Vec<Rank> = drawn.clone();
                drawn.insert(drawn.partition_point(|&held| held > card), card);
                if rules.dealer_hits(dealer) {
                    *drawing.entry(drawn).or_default() += orders;
                } else {
                    finishes.entry(drawn).or_insert((result, 0)).1 += orders;
                }
            }
        }
    }
    finishes
}

impl DealerTree {
    pub fn new(rules: &Rules, up: Rank) -> Self {
        let mut nodes = Vec::new();
        let mut previous = Vec::new();
        for (drawn, (result, orders)) in finishes(rules, up) {
            let shared = drawn.iter().zip(&previous).take_while(|(new, old)| new == old).count();
            for (depth, &rank) in drawn.iter().enumerate().skip(shared) {
                nodes.push(Node {
                    depth: depth as u8,
                    rank: rank.index() as u8,
                    copies: drawn[..depth].iter().filter(|&&held| held == rank).count() as u8,
                    result: result.index() as u8,
                    orders: if depth + 1 == drawn.len() { orders.into() } else { 0.0 },
                });
            }
            previous = drawn;
        }
        Self(nodes)
    }

    /// The dealer's odds from each shoe, which no longer holds the up card.
    pub fn odds(&self, shoes: &[Counts]) -> Vec<DealerOdds> {
        let mut all = Vec::with_capacity(shoes.len());
        for shoes in shoes.chunks(WIDTH) {
            let mut counts = [[0.0; WIDTH]; RANKS];
            for (lane, shoe) in shoes.iter().enumerate() {
                counts
                    .iter_mut()
                    .zip(shoe)
                    .for_each(|(counts, &count)| counts[lane] = count.into());
            }
            let chances = chances(&self.0, &counts);
            all.extend((0..shoes.len()).map(|lane| {
                let mut odds = chances.each_ref().map(|chances| chances[lane]);
                odds[DealerResult::Bust.index()] = 1.0 - odds.iter().sum::<f64>();
                DealerOdds(odds)
            }));
        }
        all
    }
}

/// Each lane does the same operations in the same order on every CPU, so the bits are the same.
#[multiversion(targets("x86_64+avx2"))]
fn chances(nodes: &[Node], counts: &[Vector; RANKS]) -> [Vector; 8] {
    // Ways to draw the cards on the path to the current node, at each depth.
    let mut path = [[1.0; WIDTH]; DEPTHS + 1];
    let mut ways = [[[0.0; WIDTH]; 8]; DEPTHS];
    for node in nodes {
        let depth = usize::from(node.depth) % DEPTHS;
        let (parent, counts) = (path[depth], &counts[usize::from(node.rank)]);
        let mut product = [0.0; WIDTH];
        let mut sum = ways[depth][usize::from(node.result) % 8];
        for lane in 0..WIDTH {
            product[lane] = parent[lane] * (counts[lane] - f64::from(node.copies));
            sum[lane] += node.orders * product[lane];
        }
        path[depth + 1] = product;
        ways[depth][usize::from(node.result) % 8] = sum;
    }

    // Divide by the ways to draw any cards at all, deepest first as in Horner's rule.
    let mut cards = [0.0; WIDTH];
    for counts in counts {
        (0..WIDTH).for_each(|lane| cards[lane] += counts[lane]);
    }
    let mut chances = [[0.0; WIDTH]; 8];
    for (depth, ways) in ways.iter().enumerate().rev() {
        // With too few cards for this depth, `ways` is zero.
        let shares = cards.map(|cards| 1.0 / (cards - depth as f64).max(1.0));
        for (chances, ways) in chances.iter_mut().zip(ways) {
            (0..WIDTH).for_each(|lane| chances[lane] = (chances[lane] + ways[lane]) * shares[lane]);
        }
    }
    chances
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finishes_are_as_many_as_an_independent_count_found() {
        let count = |hit_soft_17| {
            Rank::ALL.map(|up| {
                let finishes = finishes(&Rules { hit_soft_17, ..Rules::default() }, up);
                assert!(finishes.keys().all(|drawn| drawn.len() < DEPTHS));
                (finishes.len(), finishes.values().map(|&(_, orders)| orders).sum::<u32>())
            })
        };
        let high_cards = [(255, 796), (186, 478), (140, 319), (93, 160)];
        let standing =
            [(782, 4720), (1014, 10350), (788, 6149), (591, 3641), (451, 2223), (334, 1273)];
        let hitting =
            [(1029, 9808), (1044, 12417), (811, 7103), (604, 4118), (465, 2382), (334, 1432)];
        assert_eq!(count(false)[..], [&standing[..], &high_cards].concat());
        assert_eq!(count(true)[..], [&hitting[..], &high_cards].concat());
    }
}
