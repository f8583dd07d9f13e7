//! This module adds up the simulated rounds at each count, for a bet of one unit.

use serde::{Deserialize, Serialize};

use crate::blackjack::kernel::{Round, SideBetCounts, Simulator, SumWeights};
use crate::blackjack::rules::{Payoff, PayoffCode, Prices, unzigzag, zigzag};
use crate::blackjack::strategy::Count;
use crate::engine::{Kernel, Tally};

/// The measures are rounds, parts, squared parts, naturals, the parts that insuring those lost, and luck.
const MEASURES: usize = 6;

/// Counts are kept in the order 0, -1, 1, -2, 2..., so that sums over any range of counts line up.
fn place(count: Count) -> usize {
    zigzag(count).into()
}

/// Returns what one round adds to each measure. Parts of a bet leave out the payout of a natural.
fn measures(payoff: Payoff) -> [i64; MEASURES] {
    let parts = i64::from(payoff.parts());
    let naturals = i64::from(payoff.is_natural());
    [1, parts, parts * parts, naturals, -naturals * parts, 0]
}

/// This counts the rounds of one block. Its arrays are indexed by the bits of the count.
pub(super) struct RoundsByCount {
    by_payoff: [[u32; PayoffCode::UNSPLIT]; 256],
    luck: [i64; 256],
    /// These few rounds have a payoff that is too large for `by_payoff`.
    large: Vec<(Count, PayoffCode)>,
}

impl RoundsByCount {
    pub fn new() -> Self {
        Self { by_payoff: [[0; PayoffCode::UNSPLIT]; 256], luck: [0; 256], large: Vec::new() }
    }

    #[inline(always)]
    pub fn add(&mut self, Round { count, payoff, luck, .. }: Round) {
        let bits = usize::from(count as u8);
        self.luck[bits] += i64::from(luck);
        match self.by_payoff[bits].get_mut(usize::from(payoff.0)) {
            Some(rounds) => *rounds += 1,
            None => self.large.push((count, payoff)),
        }
    }

    pub fn tally(&self, side_bets: Option<SideBetCounts>) -> CountTally {
        let mut sums: Vec<[i64; MEASURES]> = Vec::new();
        let mut add = |count: Count, code: PayoffCode, rounds: u32| {
            sums.resize(sums.len().max(place(count) + 1), [0; MEASURES]);
            for (sum, each) in sums[place(count)].iter_mut().zip(measures(code.payoff())) {
                *sum += each * i64::from(rounds);
            }
        };
        let is_seen = |row: &[u32]| row.iter().fold(0, |any, rounds| any | rounds) != 0;
        for (bits, row) in self.by_payoff.iter().enumerate().filter(|&(_, row)| is_seen(row)) {
            PayoffCode::all().zip(row).for_each(|(code, &rounds)| add(bits as Count, code, rounds));
        }
        self.large.iter().for_each(|&(count, code)| add(count, code, 1));
        for (place, [.., luck]) in sums.iter_mut().enumerate() {
            *luck = self.luck[usize::from(unzigzag(place as u8) as u8)];
        }
        let Some(side_bets) = side_bets else {
            return CountTally { sums: sums.into_flattened(), side_bet_sums: 0 };
        };
        let width = MEASURES + side_bets.sums();
        let mut all = vec![0; sums.len() * width];
        for (place, (row, own)) in all.chunks_mut(width).zip(sums).enumerate() {
            row[..MEASURES].copy_from_slice(&own);
            side_bets.add_up(unzigzag(place as u8), &mut row[MEASURES..]);
        }
        CountTally { sums: all, side_bet_sums: side_bets.sums() }
    }
}

/// Each count has its measures, and then the sums of any side bets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Vec<i64>", from = "Vec<i64>")]
pub(crate) struct CountTally {
    sums: Vec<i64>,
    side_bet_sums: usize,
}

/// A tally is stored as its sums. With side bets they follow minus the number of those, which no
/// number of rounds can be taken for.
impl From<CountTally> for Vec<i64> {
    fn from(CountTally { sums, side_bet_sums }: CountTally) -> Self {
        (side_bet_sums > 0).then_some(-(side_bet_sums as i64)).into_iter().chain(sums).collect()
    }
}

impl From<Vec<i64>> for CountTally {
    fn from(mut sums: Vec<i64>) -> Self {
        let has_mark = sums.first().is_some_and(|&first| first < 0);
        Self { side_bet_sums: if has_mark { -sums.remove(0) as usize } else { 0 }, sums }
    }
}

/// This tells apart the two kinds of sum among any of a tally's sums.
#[derive(Clone, Copy)]
pub(super) struct CountLayout {
    pub side_bet_sums: usize,
}

impl CountLayout {
    fn rows(self, sums: &[i64]) -> impl Iterator<Item = &[i64]> {
        sums.chunks(MEASURES + self.side_bet_sums)
    }

    /// Returns the sums that [`results_by_count`] reads.
    pub fn of_main_bet(self, sums: &[i64]) -> Vec<i64> {
        self.rows(sums).flat_map(|row| &row[..MEASURES]).copied().collect()
    }

    /// Returns each count with its rounds and then its side bets' sums, from the lowest count up.
    pub fn of_side_bets(self, sums: &[i64]) -> Vec<(Count, Vec<i64>)> {
        let rows = self.rows(sums).enumerate();
        let mut rows: Vec<_> = rows
            .map(|(place, row)| (unzigzag(place as u8), [&row[..1], &row[MEASURES..]].concat()))
            .collect();
        rows.sort_by_key(|&(count, _)| count);
        rows
    }
}

impl CountTally {
    /// The sums of the main bet are this long if they have every count.
    pub const FULL_LENGTH: usize = 256 * MEASURES;

    pub(super) fn layout(&self) -> CountLayout {
        CountLayout { side_bet_sums: self.side_bet_sums }
    }

    pub fn of_main_bet(&self) -> Vec<i64> {
        self.layout().of_main_bet(&self.sums)
    }

    pub fn kernel(simulator: &Simulator) -> Kernel<Self> {
        let tally = |totals: &[i128]| {
            let counts = totals.as_chunks::<MEASURES>().0;
            let seen =
                counts.iter().rposition(|&[rounds, ..]| rounds > 0).map_or(0, |last| last + 1);
            Self::from(Vec::from_iter(totals[..seen * MEASURES].iter().map(|&sum| sum as i64)))
        };
        Kernel { program: simulator.program_by_count(measures), tally: Box::new(tally) }
    }
}

impl Tally for CountTally {
    fn merge(&mut self, other: &Self) {
        self.side_bet_sums = self.side_bet_sums.max(other.side_bet_sums);
        self.sums.resize(self.sums.len().max(other.sums.len()), 0);
        self.sums.iter_mut().zip(&other.sums).for_each(|(sum, more)| *sum += more);
    }

    fn work(&self) -> u64 {
        self.layout().rows(&self.sums).map(|row| row[0]).sum::<i64>() as u64
    }

    /// Returns all the sums, since the best ramp, and so the headline, rests on every count.
    fn headline_sums(&self) -> Vec<i64> {
        self.sums.clone()
    }
}

/// This is what a bet of one unit came to, over all the rounds at one count.
#[derive(Clone, Copy, Debug)]
pub(super) struct CountResult {
    pub count: Count,
    pub rounds: f64,
    /// The winnings have the luck taken off, if the weights say so.
    pub winnings: f64,
    /// This sums the squares of what each round really won.
    pub squares: f64,
}

/// Reads a tally's sums, from the lowest count up. Equally long sums have the same counts.
pub(super) fn results_by_count(sums: &[i64], weights: SumWeights) -> Vec<CountResult> {
    let (bins, Prices { part, natural: pays }) = (sums.as_chunks::<MEASURES>().0, weights.prices);
    let counts = (Count::MIN..=Count::MAX).filter(|&count| place(count) < bins.len());
    let at = |count| {
        let [rounds, parts, squared_parts, naturals, insurance_lost, luck] = bins[place(count)];
        let winnings = weights.winnings(parts, naturals, luck);
        let of_naturals = pays * (pays * naturals as f64 - 2.0 * part * insurance_lost as f64);
        let squares = squared_parts as f64 * part * part + of_naturals;
        CountResult { count, rounds: rounds as f64, winnings, squares }
    };
    counts.map(at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::blackjack::testing::USUAL_PRICES;

    #[test]
    fn rounds_are_summed_under_their_counts() {
        let tally_of = |rounds: &[(Count, Payoff)]| {
            let mut sums = RoundsByCount::new();
            for &(count, payoff) in rounds {
                sums.add(Round {
                    count,
                    payoff: PayoffCode::new(payoff),
                    facts: Default::default(),
                    luck: 4,
                    side_cards: None,
                });
            }
            sums.tally(None)
        };
        let mut tally = tally_of(&[(1, Payoff::Natural), (1, Payoff::Parts(-3))]);
        tally.merge(&tally_of(&[(-120, Payoff::Parts(34)), (1, Payoff::InsuredNatural(-1))]));
        assert_eq!(tally.work(), 4);

        let weights = SumWeights { prices: USUAL_PRICES, luck: 0.125 };
        let mut seen = results_by_count(&tally.headline_sums(), weights);
        seen.retain(|it| it.rounds > 0.0);
        let seen: Vec<_> =
            seen.iter().map(|it| (it.count, it.rounds, it.winnings, it.squares)).collect();
        let at_one = (1, 3.0, 1.5 - 1.5 + 1.0 - 1.5, 2.25 + 2.25 + 1.0);
        assert_eq!(seen, [(-120, 1.0, 17.0 - 0.5, 289.0), at_one]);
    }
}
