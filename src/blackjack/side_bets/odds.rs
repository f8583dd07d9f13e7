//! This module finds a side bet's exact odds off the top of the shoe. None depends on what it pays.

use serde::{Deserialize, Serialize};

use super::card::Card;
use super::deals::{Deal, MAX_CARDS, Pack};
use super::{SideBet, SideBetGame};
use crate::blackjack::rules::Rank;

/// More combinations than this would lose their last digit.
const MAX_COMBINATIONS: f64 = 1e15;

/// Each of a bet's outcomes has a chance in a round here, and then losing has one. They add up to
/// the chance that the bet is offered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chances(pub Vec<f64>);

impl Chances {
    pub fn none(bet: &SideBet) -> Self {
        Self(vec![0.0; bet.outcomes.len() + 1])
    }

    pub fn add(&mut self, weight: f64, more: &Self) {
        self.0.iter_mut().zip(&more.0).for_each(|(sum, more)| *sum += weight * more);
    }

    pub fn offered(&self) -> f64 {
        self.0.iter().sum()
    }

    /// Returns the mean, for each round, of some function of what the bet gains.
    fn mean(&self, pays: &[f64], of_gain: impl Fn(f64) -> f64) -> f64 {
        let gains = pays.iter().copied().chain([-1.0]);
        self.0.iter().zip(gains).map(|(chance, gain)| chance * of_gain(gain)).sum()
    }

    /// Returns the gain for each round, in some of which the bet may not be offered.
    pub fn gain(&self, pays: &[f64]) -> f64 {
        self.mean(pays, |gain| gain)
    }

    /// This and the next two are for each bet that is made.
    pub fn ev(&self, pays: &[f64]) -> f64 {
        self.gain(pays) / self.offered()
    }

    pub fn sd(&self, pays: &[f64]) -> f64 {
        let ev = self.ev(pays);
        (self.mean(pays, |gain| (gain - ev) * (gain - ev)) / self.offered()).sqrt()
    }

    pub fn hit_frequency(&self, pays: &[f64]) -> f64 {
        self.mean(pays, |gain| f64::from(gain > 0.0)) / self.offered()
    }
}

/// This is stored, so a change to its fields needs a new layout.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SideBetOdds {
    pub chances: Chances,
    /// This many combinations are equally likely. A dealer's hand has no fixed number of cards, and
    /// the infinite deck has none to count.
    pub combinations: Option<f64>,
    /// Each kind of card that the shoe has comes with the chances once one such card is out.
    pub removals: Vec<(String, Chances)>,
    /// These are the chances given each [class](super::classes) of round.
    classes: Vec<Chances>,
}

/// The ways to each outcome are indexed by the number of cards in the deal.
type Ways = Vec<Chances>;

impl SideBetOdds {
    /// Raise this when any figure or class changes.
    pub const VERSION: u32 = 1;

    pub(super) fn new(bet: &SideBet, game: &SideBetGame, classes: Vec<Chances>) -> Self {
        let (pack, size) = (Pack::new(bet, game), game.composition.size());
        let mut all: Ways = vec![Chances::none(bet); MAX_CARDS + 1];
        // Here a deal counts once for each copy of a card that it takes.
        let mut taking = vec![all.clone(); pack.cards.len()];
        pack.each_deal(bet, game, &mut |Deal { places, ways, verdict, .. }| {
            let Some(outcome) = bet.place_of(verdict) else { return };
            all[places.len()].0[outcome] += ways;
            places.iter().for_each(|&place| taking[place][places.len()].0[outcome] += ways);
        });
        let chances_of = |ways: &Ways, size: u32| {
            let (mut chances, mut deals) = (Chances::none(bet), 1.0);
            for (gone, ways) in ways.iter().enumerate() {
                chances.0.iter_mut().zip(&ways.0).for_each(|(sum, ways)| *sum += ways / deals);
                deals *= pack.left(size, gone).max(1.0);
            }
            chances
        };
        // Taking a card out rules out just the deals that take that very copy.
        let without = |is_one: &dyn Fn(Card) -> bool| {
            let is_held = |&place: &usize| is_one(pack.cards[place]) && pack.copies[place] > 0;
            let places: Vec<usize> = (0..pack.cards.len()).filter(is_held).collect();
            let (mut ways, copies) =
                (all.clone(), places.iter().map(|&it| f64::from(pack.copies[it])).sum::<f64>());
            for &place in &places {
                ways.iter_mut()
                    .zip(&taking[place])
                    .for_each(|(sum, it)| sum.add(-1.0 / copies, it));
            }
            (pack.is_finite && copies > 0.0).then(|| chances_of(&ways, size - 1))
        };
        let by_rank = Rank::ALL.map(|rank| (rank.label(), without(&|card| card.rank() == rank)));
        let notable = bet.notable_tens.into_iter().flat_map(|(name, is_notable)| {
            let is_other = |card: Card| card.rank() == Rank::TEN && !is_notable(card);
            [(name, without(&is_notable)), ("other_ten", without(&is_other))]
        });
        let removals = by_rank.into_iter().chain(notable);
        Self {
            chances: chances_of(&all, size),
            combinations: pack.is_finite.then(|| combinations(bet.groups, size)).flatten(),
            removals: removals.filter_map(|(name, it)| Some((name.to_owned(), it?))).collect(),
            classes,
        }
    }

    /// Returns how many sums a simulation keeps for the bet.
    pub fn sums(&self) -> usize {
        self.classes.len() - 1
    }

    /// Yields each class with its rounds, from how many were in each but the first.
    fn with_rounds(&self, rounds: f64, sums: &[i64]) -> impl Iterator<Item = (f64, &Chances)> {
        let first = rounds - sums.iter().sum::<i64>() as f64;
        [first].into_iter().chain(sums.iter().map(|&it| it as f64)).zip(&self.classes)
    }

    /// Returns the chances over some simulated rounds.
    pub fn simulated(&self, rounds: f64, sums: &[i64]) -> Chances {
        let mut chances = Chances(vec![0.0; self.chances.0.len()]);
        self.with_rounds(rounds, sums).for_each(|(own, class)| chances.add(own / rounds, class));
        chances
    }

    /// Sums the squares of what those rounds gain, each by the mean of its class.
    pub fn squares(&self, pays: &[f64], rounds: f64, sums: &[i64]) -> f64 {
        let gains = self.with_rounds(rounds, sums).map(|(own, class)| (own, class.gain(pays)));
        gains.map(|(own, gain)| own * gain * gain).sum()
    }

    /// Returns the most that a round of a class which was never `seen` would add to the gains.
    pub fn unseen_gain(&self, pays: &[f64], seen: &[i64]) -> f64 {
        let unseen = self.classes[1..].iter().zip(seen).filter(|(_, rounds)| **rounds == 0);
        unseen.map(|(class, _)| class.gain(pays)).fold(0.0, f64::max)
    }
}

fn combinations(groups: &[u32], cards: u32) -> Option<f64> {
    let (mut ways, mut left) = (1.0, f64::from(cards));
    for taken in groups.iter().flat_map(|&group| 1..=group) {
        (ways, left) = (ways * left / f64::from(taken), left - 1.0);
    }
    (!groups.is_empty() && ways < MAX_COMBINATIONS).then_some(ways.round())
}
