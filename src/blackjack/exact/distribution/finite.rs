//! In a finite shoe, a round is dealt on a card at a time, and all the orders of the same cards that
//! lead to the same position are taken together. The dealer's odds are then those of the cards left.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{ByResult, HandsLaw, OrderedMap, add_chance, add_scaled, only};
use crate::blackjack::exact::dealer::Dealer;
use crate::blackjack::exact::dealer_sum::{DealerSum, WaysTable};
use crate::blackjack::exact::unseen::Unseen;
use crate::blackjack::rules::{Cards, DealerResult, Hand, HandGraph, RANKS, Rank, ShoeComposition};
use crate::blackjack::strategy::{Branch, FinishedBets, Steps};
use crate::engine::{Cancel, Cancelled};

/// A position is a turn, unless that is over, and the bets that it has finished. Each has the chance
/// of every set of cards that leads to it.
type Positions = OrderedMap<(Option<u32>, FinishedBets), OrderedMap<Hand, f64>>;

/// Plays on from the `first` steps of a turn, each with the cards that it took. `add` is given some
/// bets, and the chance that they are made and meet each of the dealer's results.
pub(super) fn play_out(
    steps: &mut Steps,
    first: Vec<(Branch, Hand)>,
    (unseen, dealer): (&Unseen, &Dealer),
    cancel: Cancel,
    add: &mut dyn FnMut(&HandsLaw, ByResult),
) -> Result<(), Cancelled> {
    let (mut positions, mut dealer) = (Positions::default(), DepletedDealer::new(unseen, dealer));
    for (Branch { chance, turn, finished }, gone) in first {
        let position = (turn, steps.finished[finished as usize]);
        add_chance(positions.entry(position).or_default(), gone, chance);
    }
    while !positions.is_empty() {
        let (mut next, mut ended) = (Positions::default(), Vec::new());
        for ((turn, bets), chances) in positions {
            cancel.check()?;
            let Some(turn) = turn else {
                ended.push((bets, chances));
                continue;
            };
            for (card, step) in Rank::ALL.into_iter().zip(steps.by_card(turn)) {
                for Branch { chance: of_suits, turn, finished } in steps.branches(step, 1.0) {
                    let position = (turn, bets.and(&steps.finished[finished as usize]));
                    let reached = next.entry(position).or_default();
                    for (&gone, chance) in &chances {
                        let chance = chance * of_suits * unseen.chance(card, gone);
                        if chance > 0.0 {
                            add_chance(reached, gone.with(card), chance);
                        }
                    }
                }
            }
        }
        dealer.settle(&ended, add);
        next.retain(|_, chances| !chances.is_empty());
        positions = next;
    }
    Ok(())
}

/// This finds the dealer's odds once the player has taken some cards.
struct DepletedDealer<'a> {
    unseen: &'a Unseen,
    /// Each result has a sum but the last, a bust, which has the chance that remains.
    sums: [DealerSum; DealerResult::ALL.len() - 1],
    table: WaysTable,
}

impl<'a> DepletedDealer<'a> {
    fn new(unseen: &'a Unseen, dealer: &Dealer) -> Self {
        let graph = HandGraph::of(&ShoeComposition::Finite(unseen.counts));
        let finishes = dealer.finishes(graph, unseen.showing, [1.0; RANKS]);
        let sums = std::array::from_fn(|result| {
            let own = finishes.iter().filter(|finish| finish.result.index() == result);
            DealerSum::new(graph, own.map(|finish| (finish.drawn, finish.weight)))
        });
        Self { unseen, sums, table: WaysTable::default() }
    }

    fn settle(
        &mut self,
        ended: &[(FinishedBets, OrderedMap<Hand, f64>)],
        add: &mut dyn FnMut(&HandsLaw, ByResult),
    ) {
        let live = ended.iter().filter(|(bets, _)| bets.is_any_live);
        let hands: IndexSet<Hand, FxBuildHasher> =
            live.flat_map(|(_, chances)| chances.keys().copied()).collect();
        let gone: Vec<Cards> = hands.iter().map(|hand| hand.cards()).collect();
        let odds =
            self.sums.each_ref().map(|it| it.of(&self.unseen.counts, &gone, &mut self.table));
        for (bets, chances) in ended {
            let mut sums = ByResult::default();
            for (gone, &chance) in chances {
                let mut results = match hands.get_index_of(gone).filter(|_| bets.is_any_live) {
                    Some(place) => {
                        std::array::from_fn(|it| odds.get(it).map_or(0.0, |all| all[place]))
                    }
                    // Only a natural matters to the other bets.
                    None => only(DealerResult::Natural, self.unseen.natural(*gone)),
                };
                results[DealerResult::Bust.index()] = (1.0 - results.iter().sum::<f64>()).max(0.0);
                add_scaled(&mut sums, chance, results);
            }
            add(&HandsLaw::of(bets), sums);
        }
    }
}
