//! This module finds the chance of every result of a round, off the top of the shoe.
//!
//! All the hands of a round face one dealer. So their payoffs are added up against each of his
//! results, and only then weighted by his odds.

mod finite;
mod infinite;

use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::dealer::Dealer;
use super::odds::UpCardOdds;
use super::unseen::Unseen;
use super::{Analysis, OddsCache, Problem};
use crate::blackjack::rules::{
    DealerResult, FirstCards, Hand, Occurrence, Payoff, PayoffCode, Rank, Rules,
};
use crate::blackjack::strategy::{FinishedBets, Steps, Swaps};
use crate::engine::{Cancel, Cancelled};

/// Sums are taken in the order of insertion, so that their bits are the same on every machine.
type OrderedMap<K, V> = IndexMap<K, V, FxBuildHasher>;

/// This has a number for each of [`DealerResult::ALL`].
type ByResult = [f64; DealerResult::ALL.len()];

/// This is stored, so a change to its fields needs a new layout.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Distribution {
    /// The chances are indexed by [`PayoffCode`].
    chances: Vec<f64>,
    /// This is the mean of the wagers on all of a round's hands together.
    pub wager: f64,
    occurrences: [f64; Occurrence::ALL.len()],
}

impl Distribution {
    /// Raise this when any figure changes, as with [`super::SOLVER_VERSION`].
    pub const VERSION: u32 = 1;

    /// Yields each payoff that can come up, with its chance.
    pub fn payoffs(&self) -> impl Iterator<Item = (Payoff, f64)> {
        let all = PayoffCode::all().map(PayoffCode::payoff).zip(self.chances.iter().copied());
        all.filter(|&(_, chance)| chance > 0.0)
    }

    pub fn chance_of(&self, occurrence: Occurrence) -> f64 {
        self.occurrences[occurrence as usize]
    }

    /// Adds some hands, which meet each of the dealer's results with these chances.
    fn add(&mut self, hands: &HandsLaw, results: ByResult) {
        for (&payoff, against) in &hands.payoffs {
            let place = usize::from(PayoffCode::new(payoff).0);
            self.chances.resize(self.chances.len().max(place + 1), 0.0);
            self.chances[place] += against.iter().zip(results).map(|(a, b)| a * b).sum::<f64>();
        }
        let chance: f64 = results.iter().sum();
        self.wager += chance * hands.wager;
        add_scaled(&mut self.occurrences, chance, hands.occurrences);
    }
}

impl Problem {
    /// After a split in a finite shoe, the hands take cards from each other in too many ways to sum.
    pub fn has_exact_distribution(&self) -> bool {
        !self.composition.is_finite() || self.rules.max_hands == 1
    }

    /// Returns the distribution for the play that `analysis` evaluated. The problem must
    /// [have one](Self::has_exact_distribution).
    pub fn distribution(
        &self,
        analysis: &Analysis,
        cache: &mut OddsCache,
        cancel: Cancel,
    ) -> Result<Distribution, Cancelled> {
        let (mut sums, rules, game) =
            (Distribution::default(), &self.rules, &self.game(analysis, cache));
        for UpCardOdds { unseen, results, .. } in cache.odds(self.composition, rules) {
            let steps = &mut Steps::new(game);
            let ends_at_natural = rules.dealer_peeks(unseen.showing.up) || rules.dealer_exposed;
            let mut played = Vec::new();
            for (cards, gone, chance) in deals(rules, unseen) {
                let natural = if ends_at_natural { unseen.natural(gone) } else { 0.0 };
                let step = steps.first(cards, unseen.showing, false);
                if natural < 1.0 {
                    played.extend(steps.branches(step, chance).map(|it| (it, gone)));
                }
                if natural != 0.0 {
                    let beaten = steps.first(cards, unseen.showing, true);
                    for branch in steps.branches(beaten, chance) {
                        let bets = HandsLaw::of(&steps.finished[branch.finished as usize]);
                        sums.add(&bets, only(DealerResult::Natural, branch.chance * natural));
                    }
                }
            }
            // The rounds that a natural ends at once have been counted.
            let mut add = |hands: &HandsLaw, mut results: ByResult| {
                results[DealerResult::Natural.index()] *= f64::from(!ends_at_natural);
                sums.add(hands, results);
            };
            if self.composition.is_finite() {
                finite::play_out(steps, played, (unseen, &Dealer::new(rules)), cancel, &mut add)?;
            } else {
                let first = played.into_iter().map(|(branch, _)| branch);
                add(&infinite::play_out(steps, first, unseen, cancel)?, results.chances);
            }
        }
        Ok(sums)
    }
}

/// Yields each deal that the shoe allows, with its cards and the chance of those and the dealer's.
fn deals(rules: &Rules, unseen: &Unseen) -> impl Iterator<Item = (FirstCards, Hand, f64)> {
    let hands = Rank::ALL.into_iter().flat_map(|one| Rank::ALL.map(|other| [one, other]));
    let all: Vec<FirstCards> = match rules.switch {
        None => hands.map(|first| FirstCards { first, second: None }).collect(),
        Some(_) => {
            Swaps::deals().map(|[first, other]| FirstCards { first, second: Some(other) }).collect()
        }
    };
    all.into_iter().filter_map(|cards| {
        let dealt = cards.first.into_iter().chain(cards.second.into_iter().flatten());
        let (chance, gone) = unseen.deal(unseen.chance_of_showing, dealt);
        (chance > 0.0).then_some((cards, gone, chance))
    })
}

fn only(result: DealerResult, chance: f64) -> ByResult {
    DealerResult::ALL.map(|each| if each == result { chance } else { 0.0 })
}

fn add_scaled<const N: usize>(sums: &mut [f64; N], weight: f64, more: [f64; N]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += weight * more);
}

fn add_chance<K: Hash + Eq>(chances: &mut OrderedMap<K, f64>, key: K, more: f64) {
    *chances.entry(key).or_default() += more;
}

/// This says how some hands fare, in cases that have some `chance` in all. Each of the other
/// numbers is summed over those cases, and so has that chance as a factor.
#[derive(Clone, Default)]
struct HandsLaw {
    chance: f64,
    payoffs: OrderedMap<Payoff, ByResult>,
    wager: f64,
    occurrences: [f64; Occurrence::ALL.len()],
}

impl HandsLaw {
    fn of(bets: &FinishedBets) -> Self {
        let mut law = Self::default();
        law.add_bets(1.0, bets);
        law
    }

    fn add_bets(&mut self, chance: f64, bets: &FinishedBets) {
        for (result, &payoff) in bets.payoffs[0].iter().enumerate() {
            self.payoffs.entry(payoff).or_default()[result] += chance;
        }
        self.chance += chance;
        self.wager += chance * f64::from(bets.facts.wager);
        let occurred = Occurrence::ALL.map(|it| bets.facts.has(it).into());
        add_scaled(&mut self.occurrences, chance, occurred);
    }

    /// Adds the cases in which two independent sets of hands are played.
    fn add_both(&mut self, one: &Self, other: &Self) {
        for (&first, of_first) in &one.payoffs {
            for (&second, of_second) in &other.payoffs {
                let both = std::array::from_fn(|result| of_first[result] * of_second[result]);
                add_scaled(self.payoffs.entry(first.plus(second)).or_default(), 1.0, both);
            }
        }
        self.chance += one.chance * other.chance;
        self.wager += one.wager * other.chance + one.chance * other.wager;
        let in_either = std::array::from_fn(|it| {
            let [first, second] = [one, other].map(|law| law.occurrences[it]);
            first * other.chance + (one.chance - first) * second
        });
        add_scaled(&mut self.occurrences, 1.0, in_either);
    }
}
