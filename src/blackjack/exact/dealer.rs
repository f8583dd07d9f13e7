//! The ways in which the dealer can finish, and what each does to a hand that stands.

use crate::blackjack::card::{RANKS, Rank};
use crate::blackjack::hand_graph::HandGraph;
use crate::blackjack::rules::{Bet, DealerResult, Ending, Rules};

/// The lowest total to tell apart. All under 17 fare alike.
pub(super) const LOWEST_TOTAL: u8 = 16;
/// What a winning hand gains over a bust.
pub(super) const FULL_GAIN: f64 = 2.0;

/// Cards on which the dealer stops.
pub(super) struct Finish {
    /// In the graph of hands. The up card is not among them.
    pub drawn: usize,
    pub result: DealerResult,
    /// The sum, over the orders in which he can draw them, of the product of the cards' weights.
    pub weight: f64,
}

/// All finishes but those that simply lose, which are many: they are what remains of 1.
pub(super) fn finishes(
    rules: &Rules,
    graph: &HandGraph,
    up: Rank,
    card_weights: [f64; RANKS],
) -> Vec<Finish> {
    let mut finishes = Vec::new();
    let mut weights = vec![0.0; graph.hands().len()];
    weights[0] = 1.0;
    for (drawn, hand) in graph.hands().iter().enumerate() {
        let (dealer, weight) = (hand.with(up), weights[drawn]);
        if weight == 0.0 {
            continue;
        }
        let result = DealerResult::of(dealer);
        if rules.dealer_hits(dealer) {
            for (card, next) in graph.successors(drawn) {
                weights[next] += weight * card_weights[card.index()];
            }
        } else if !dealer.is_bust() || result == DealerResult::TwentyTwo && rules.dealer_22_pushes {
            finishes.push(Finish { drawn, result, weight });
        }
    }
    finishes
}

/// What this result takes off the [`FULL_GAIN`] of a hand that stands on `total`.
pub(super) fn shortfall(rules: &Rules, total: u8, result: DealerResult) -> f64 {
    let halves =
        |ending| rules.payoff(Bet { ending, doubled: false, original: true }, result).halves();
    FULL_GAIN - f64::from(halves(Ending::Stood(total)) - halves(Ending::Bust)) / 2.0
}

/// The chance of each result in [`DealerResult::ALL`]. Unless 22 pushes, it is among the busts.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct DealerOdds(pub [f64; 8]);

impl DealerOdds {
    pub(super) fn new(finishes: &[Finish], chance: impl Fn(&Finish) -> f64) -> Self {
        let mut odds = [0.0; 8];
        finishes.iter().for_each(|finish| odds[finish.result.index()] += chance(finish));
        odds[DealerResult::Bust.index()] = 1.0 - odds.iter().sum::<f64>();
        Self(odds)
    }

    pub fn of(&self, result: DealerResult) -> f64 {
        self.0[result.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::blackjack::card::Pack;

    #[test]
    fn finishes_are_as_many_as_an_independent_count_found() {
        let count = |hit_soft_17| {
            Rank::ALL.map(|up| {
                let rules = Rules { hit_soft_17, ..Rules::default() };
                let finishes = finishes(&rules, HandGraph::of(&Pack::decks(1)), up, [1.0; RANKS]);
                (finishes.len(), finishes.iter().map(|finish| finish.weight as u32).sum::<u32>())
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
