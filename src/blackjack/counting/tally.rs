//! What simulated rounds add up to at each count, for a bet of one unit.

use serde::{Deserialize, Serialize};

use crate::blackjack::count::Count;
use crate::blackjack::kernel::Round;
use crate::blackjack::rules::Payoff;
use crate::blackjack::tally::Stakes;
use crate::engine::Tally;

const MEASURES: usize = 6;

/// Counts are kept in the order 0, -1, 1, -2, 2..., so that sums over any range of counts line up.
fn place(count: Count) -> usize {
    usize::from(((count << 1) ^ (count >> 7)) as u8)
}

fn count_at(place: usize) -> Count {
    (place >> 1) as Count ^ -((place & 1) as Count)
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Sums {
    rounds: i32,
    /// Halves of a bet won, the payout of naturals aside.
    halves: i32,
    squared_halves: i32,
    naturals: i32,
    insured_naturals: i32,
    luck: i64,
}

/// The sums of one block.
pub(super) struct BlockSums([Sums; 256]);

impl BlockSums {
    pub fn new() -> Self {
        Self([Sums::default(); 256])
    }

    #[inline(always)]
    pub fn add(&mut self, Round { count, payoff, luck }: Round) {
        let (sums, halves) = (&mut self.0[usize::from(count as u8)], i32::from(payoff.halves()));
        sums.rounds += 1;
        sums.halves += halves;
        sums.squared_halves += halves * halves;
        sums.naturals += i32::from(payoff.is_natural());
        sums.insured_naturals += i32::from(payoff == Payoff::InsuredNatural);
        sums.luck += i64::from(luck);
    }

    pub fn tally(&self) -> CountTally {
        let at = |place: usize| &self.0[usize::from(count_at(place) as u8)];
        let places =
            (0..self.0.len()).rposition(|place| at(place).rounds > 0).map_or(0, |last| last + 1);
        let measures = |sums: &Sums| -> [i64; MEASURES] {
            let Sums { rounds, halves, squared_halves, naturals, insured_naturals, luck } = *sums;
            [
                rounds.into(),
                halves.into(),
                squared_halves.into(),
                naturals.into(),
                insured_naturals.into(),
                luck,
            ]
        };
        CountTally((0..places).map(at).flat_map(measures).collect())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CountTally(Vec<i64>);

impl CountTally {
    /// The length of sums that have every count.
    pub const WIDEST: usize = 256 * MEASURES;
}

impl Tally for CountTally {
    fn merge(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(sum, more)| *sum += more);
    }

    fn work(&self) -> u64 {
        self.0.iter().step_by(MEASURES).sum::<i64>() as u64
    }

    /// All of them: the best ramp, and so the headline, rests on every count.
    fn headline_sums(&self) -> Vec<i64> {
        self.0.clone()
    }
}

/// What a bet of one unit came to, over all the rounds at one count.
#[derive(Clone, Copy, Debug)]
pub(super) struct Yield {
    pub count: Count,
    pub rounds: f64,
    /// With the luck taken off, if the stakes say so.
    pub winnings: f64,
    /// Of what each round really won.
    pub squares: f64,
}

/// The yields in a tally's sums, from the lowest count up. Equally long sums have the same counts.
pub(super) fn yields(sums: &[i64], stakes: Stakes) -> Vec<Yield> {
    let (bins, pays) = (sums.as_chunks::<MEASURES>().0, stakes.blackjack_pays);
    let counts = (Count::MIN..=Count::MAX).filter(|&count| place(count) < bins.len());
    let at = |count| {
        let [rounds, halves, squared_halves, naturals, insured_naturals, luck] = bins[place(count)];
        Yield {
            count,
            rounds: rounds as f64,
            winnings: stakes.winnings(halves, naturals, luck),
            squares: squared_halves as f64 / 4.0
                + pays * (pays * naturals as f64 - insured_naturals as f64),
        }
    };
    counts.map(at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_are_summed_under_their_counts() {
        let tally_of = |rounds: &[(Count, Payoff)]| {
            let mut sums = BlockSums::new();
            rounds.iter().for_each(|&(count, payoff)| sums.add(Round { count, payoff, luck: 4 }));
            sums.tally()
        };
        let mut tally = tally_of(&[(1, Payoff::Natural), (1, Payoff::Halves(-3))]);
        tally.merge(&tally_of(&[(-120, Payoff::Halves(4)), (1, Payoff::InsuredNatural)]));
        assert_eq!(tally.work(), 4);

        let yields = yields(&tally.headline_sums(), Stakes { blackjack_pays: 1.5, luck: 0.125 });
        let seen: Vec<_> = yields
            .iter()
            .filter(|each| each.rounds > 0.0)
            .map(|each| (each.count, each.rounds, each.winnings, each.squares))
            .collect();
        assert_eq!(
            seen,
            [(-120, 1.0, 2.0 - 0.5, 4.0), (1, 3.0, 1.5 - 1.5 + 1.0 - 1.5, 2.25 + 2.25 + 1.0)]
        );
    }
}
