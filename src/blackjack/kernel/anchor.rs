//! The anchored estimator takes the solver's exact EV, and simulates only the cut card's effect.
//!
//! A shoe's number of rounds, N, is settled one card before the cut. A *probe* is an extra round
//! dealt from the cards that are left there. Those cards were unseen as each real round began, so the
//! probe has that round's expectation, and N times the probe has the shoe's. The probe's own mean is
//! the exact EV, X. So for any M that is fixed beforehand, a shoe is worth M X + (N - M) probe.
//!
//! A probe that runs out of cards takes back the dealt ones, latest first. It then no longer stands
//! for a round that began with fewer cards than it took, and a real round that ran out counts as it
//! was played. That leaves no bias. `docs/methods.md` has the argument in full.

use super::recent::RECENT_STEPS;
use crate::blackjack::rules::{DealingRules, Rules, Seats, Shuffle, Winnings};

/// Weights are whole numbers of this part of a round.
pub(super) const WEIGHT_PER_ROUND: i64 = 16;

/// Each probe of a shoe has a generator of its own, this far from the one before.
pub(super) const GENERATORS_PER_PROBE: u32 = 1 << 16;

/// This says where in each shoe the probes are dealt, and how many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Probes {
    /// This many cards have gone.
    pub depth: u32,
    pub per_shoe: u32,
}

impl Probes {
    /// Returns why not, if the table does not suit the anchored estimator.
    pub fn at(dealing: &DealingRules, rules: &Rules) -> Result<Self, &'static str> {
        let (composition, size) = (dealing.composition, dealing.composition.size());
        let (Shuffle::AfterCards(cut), true) = (dealing.shuffle, composition.is_finite()) else {
            return Err("there is no cut card");
        };
        let (depth, left) = (cut - 1, size - (cut - 1));

        // A hand takes about 2.7 usual cards, give or take one, and more of lower ones.
        let points = composition.counts().into_iter().zip(1..).map(|(cards, each)| cards * each);
        let lowness = 85.0 / 13.0 * f64::from(size) / f64::from(points.sum::<u32>());
        let hands = (dealing.seats.all() * rules.first_hands()) as f64 + 1.0;
        let (round, deviation) = (2.7 * hands * lowness, hands.sqrt() * lowness);
        let rounds = (f64::from(depth) - f64::from(dealing.burn_cards)) / round;
        if depth == 0 || rounds < 1.0 {
            return Err("the cut card comes within the first round");
        }
        let in_reach = match dealing.seats == Seats::ALONE {
            true => size.min(left + RECENT_STEPS as u32),
            false => size,
        };
        if f64::from(left) < round + 2.5 * deviation
            || rules.longest_round(&composition.counts(), dealing.seats.all()) > in_reach
        {
            return Err("too few cards are behind the cut card");
        }
        // This is about what gives the least error for the time.
        Ok(Self { depth, per_shoe: (2 + rounds as u32 / 6).min(16) })
    }

    /// Returns the weight in the sums of one real round.
    pub(super) fn weight_of_round(self) -> i64 {
        WEIGHT_PER_ROUND * i64::from(self.per_shoe)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Anchor {
    pub probes: Probes,
    /// This is M, as a weight. Any value is unbiased, and the mean of N gives the least error.
    pub usual_weight: i64,
}

impl Anchor {
    /// Returns the weight of each probe of a shoe that had so many rounds.
    #[inline(always)]
    pub fn weight_of(self, rounds: u32) -> i64 {
        WEIGHT_PER_ROUND * i64::from(rounds) - self.usual_weight
    }
}

/// These are one lane's weighted sums. The luck of its probes is summed with the rounds' payoffs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct AnchoredSums {
    /// This much weight is on the exact EV.
    pub exact: i64,
    pub parts: i64,
    pub naturals: i64,
}

impl AnchoredSums {
    pub const MEASURES: usize = 3;

    #[inline(always)]
    pub fn add(&mut self, weight: i64, Winnings { parts, naturals }: Winnings) {
        self.parts += weight * i64::from(parts);
        self.naturals += weight * i64::from(naturals);
    }
}
