//! In Switch each of two hands is played as if it were alone, so a round is worth the sum of two
//! such hands, as dealt or as swapped.

use super::dealer::Dealer;
use super::footing::Footing;
use super::odds::UpCardOdds;
use super::solution::{Policy, Solution, ranks_of};
use crate::blackjack::rules::{Hand, Holding, RANKS, Rank, ShoeComposition, swapped};
use crate::blackjack::strategy::Swaps;

/// A swap must gain this much. Anything less is rounding.
const MIN_GAIN: f64 = 1e-12;

/// This has a number for each hand of two cards, and for an ace and a ten that a swap has made.
#[derive(Clone, Copy, Default)]
pub(super) struct HandValues {
    by_cards: [[f64; RANKS]; RANKS],
    of_swapped_21: f64,
}

impl HandValues {
    pub fn new(value: impl Fn(Holding) -> f64) -> Self {
        let by_cards =
            Rank::ALL.map(|one| Rank::ALL.map(|it| value(Holding::dealt(Hand::of([one, it])))));
        Self { by_cards, of_swapped_21: value(Holding::swapped(Hand::of([Rank::ACE, Rank::TEN]))) }
    }

    /// The values leave out the whole of what a dealer natural does, unless it takes all bets.
    fn of(solution: &Solution) -> Self {
        let (footing, mut values) = (solution.footing, Self::default());
        for dealt in &solution.dealt_hands {
            let [low, high] = ranks_of(dealt.holding.hand).map(Rank::index);
            let worth = footing.layout.worths[usize::from(footing.node(dealt.node).ending)];
            let value =
                dealt.values[dealt.action] - worth.settled[1] * footing.omitted_loss(dealt.natural);
            values.by_cards[low][high] += dealt.suits * value;
            values.by_cards[high][low] = values.by_cards[low][high];
        }
        values.of_swapped_21 = solution.swapped_21().map_or(0.0, |it| it.values[it.action]);
        values
    }

    fn get(&self, [one, other]: [Rank; 2], is_swapped: bool) -> f64 {
        match is_swapped && one.natural_partner() == Some(other) {
            true => self.of_swapped_21,
            false => self.by_cards[one.index()][other.index()],
        }
    }
}

/// Each hand's values depend on the cards of the hand beside it, if they are worked out for those.
struct Beside(Vec<HandValues>);

impl Beside {
    fn both(&self, [one, other]: [[Rank; 2]; 2], is_swapped: bool) -> f64 {
        let beside =
            |[low, high]: [Rank; 2]| &self.0[(low.index() * RANKS + high.index()) % self.0.len()];
        beside(other).get(one, is_swapped) + beside(one).get(other, is_swapped)
    }

    fn favours_swapping(&self, hands: [[Rank; 2]; 2]) -> bool {
        self.both(swapped(hands), true) > self.both(hands, false) + MIN_GAIN
    }
}

impl Solution<'_> {
    /// Solves the same play once for each hand that may be beside it.
    fn beside_each_hand(&self, composition: &ShoeComposition) -> Beside {
        let (layout, unseen) = (self.footing.layout, &self.footing.odds.unseen);
        let (dealer, mut all) =
            (Dealer::new(layout.rules), vec![HandValues::default(); RANKS * RANKS]);
        // A chart's pairs have plays of their own.
        let mut preferences = self.preferences.clone();
        self.dealt_hands.iter().for_each(|dealt| preferences[dealt.node] = dealt.action.into());
        for cards in
            self.dealt_hands.iter().filter(|it| it.holding == Holding::dealt(it.holding.hand))
        {
            let ([low, high], mut counts) =
                (ranks_of(cards.holding.hand).map(Rank::index), composition.counts());
            [low, high].into_iter().for_each(|card| counts[card] -= 1);
            let Some(odds) =
                UpCardOdds::new(&ShoeComposition::Finite(counts), &dealer, unseen.showing)
            else {
                continue;
            };
            let footing = Footing::new(layout, &odds);
            let values =
                HandValues::of(&Solution::without_splits(&footing, Policy::Given(&preferences)));
            (all[low * RANKS + high], all[high * RANKS + low]) = (values, values);
        }
        Beside(all)
    }

    /// Returns the EV for each bet, and whether each of [`Swaps::deals`] is swapped. Without `points`
    /// the swap is the best one.
    ///
    /// With splits in a finite shoe, each hand is valued as if the other's cards had not gone.
    pub fn switch(
        &self,
        composition: &ShoeComposition,
        points: Option<HandValues>,
    ) -> (f64, Vec<bool>) {
        let (footing, unseen) = (self.footing, &self.footing.odds.unseen);
        let values = match composition.is_finite() && footing.layout.rules.max_hands == 1 {
            true => self.beside_each_hand(composition),
            false => Beside(vec![HandValues::of(self)]),
        };
        let against_natural = HandValues::new(|holding| {
            let dealt = self.dealt_hands.iter().filter(|dealt| dealt.holding.hand == holding.hand);
            let worth = |node| footing.layout.worths[usize::from(footing.node(node).ending)];
            dealt.map(|it| it.suits * worth(it.node).settled[1]).sum::<f64>() - 1.0
        });
        let (points, mut ev) = (points.map(|points| Beside(vec![points])), 0.0);
        let swaps = Swaps::deals().map(|hands| {
            let is_swapped = points.as_ref().unwrap_or(&values).favours_swapping(hands);
            let (chance, gone) = unseen.deal(1.0, hands.into_iter().flatten());
            let played = values.both(if is_swapped { swapped(hands) } else { hands }, is_swapped);
            let as_dealt: f64 = hands.iter().map(|&hand| against_natural.get(hand, false)).sum();
            ev += chance * (played + footing.omitted_loss(unseen.natural(gone)) * as_dealt) / 2.0;
            is_swapped
        });
        let swaps = swaps.collect();
        (ev, swaps)
    }
}
