//! This module adds up the simulated rounds at each count, for a bet of one unit.

use serde::{Deserialize, Serialize};

use crate::blackjack::kernel::{Entry, Round, SideBetCounts, Simulator, SumWeights};
use crate::blackjack::rules::{Payoff, PayoffCode, Prices, Winnings, unzigzag, zigzag};
use crate::blackjack::strategy::Count;
use crate::engine::{Kernel, Tally};

/// The measures are rounds, parts, squared parts, naturals, minus the naturals times the parts, and
/// luck. Those are all that one spot in every round needs.
const BASIC_MEASURES: usize = 6;
const LUCK: usize = 5;
/// The further ones are ordered pairs of naturals, rounds watched, and moves to a new shoe.
const MEASURES: usize = BASIC_MEASURES + 3;
const WATCHED: usize = 7;
const MOVES: usize = 8;

/// Counts are kept in the order 0, -1, 1, -2, 2..., so that sums over any range of counts line up.
fn place(count: Count) -> usize {
    zigzag(count).into()
}

/// Returns what a round's winnings add to each measure.
#[inline(always)]
fn measures(winnings: Winnings) -> [i64; MEASURES] {
    let (parts, naturals) = (i64::from(winnings.parts), i64::from(winnings.naturals));
    [1, parts, parts * parts, naturals, -naturals * parts, 0, naturals * (naturals - 1), 0, 0]
}

fn basic_measures(payoff: Payoff) -> [i64; BASIC_MEASURES] {
    *measures(payoff.into()).first_chunk().expect("the basic measures come first")
}

/// This counts the rounds of one block. Its arrays are indexed by the bits of the count.
pub(super) struct RoundsByCount {
    by_payoff: [[u32; PayoffCode::UNSPLIT]; 256],
    luck: [i64; 256],
    /// The rounds that do not fit `by_payoff` are summed here, by the place of their count.
    sums: Vec<[i64; MEASURES]>,
}

impl RoundsByCount {
    pub fn new() -> Self {
        Self { by_payoff: [[0; PayoffCode::UNSPLIT]; 256], luck: [0; 256], sums: Vec::new() }
    }

    #[inline(always)]
    pub fn add(&mut self, round: Round) {
        let Round { entry, payoff, luck, moves_on, .. } = round;
        let bits = usize::from(entry.count as u8);
        self.luck[bits] += luck;
        match self.by_payoff[bits].get_mut(usize::from(payoff.0)) {
            Some(rounds) if entry.spots == 1 && !moves_on => *rounds += 1,
            _ => self.add_unusual(entry, round.winnings(), moves_on),
        }
    }

    #[inline(never)]
    fn add_unusual(&mut self, Entry { count, spots }: Entry, winnings: Winnings, moves_on: bool) {
        let mut each = measures(winnings);
        (each[WATCHED], each[MOVES]) = ((spots == 0).into(), moves_on.into());
        self.add_rounds(count, each, 1);
    }

    #[inline(always)]
    fn add_rounds(&mut self, count: Count, each: [i64; MEASURES], rounds: u32) {
        if place(count) >= self.sums.len() {
            self.sums.resize(place(count) + 1, [0; MEASURES]);
        }
        let sums = self.sums[place(count)].iter_mut().zip(each);
        sums.for_each(|(sum, each)| *sum += each * i64::from(rounds));
    }

    /// The further measures are kept only if they are `needed`, or there are side bets.
    pub fn tally(mut self, needed: bool, side_bets: Option<SideBetCounts>) -> CountTally {
        for bits in 0..self.by_payoff.len() {
            let row = self.by_payoff[bits];
            if row.iter().fold(0, |any, rounds| any | rounds) != 0 {
                for (code, rounds) in PayoffCode::all().zip(row) {
                    self.add_rounds(bits as Count, measures(code.payoff().into()), rounds);
                }
            }
        }
        let own = if needed || side_bets.is_some() { MEASURES } else { BASIC_MEASURES };
        let width = own + side_bets.as_ref().map_or(0, SideBetCounts::sums);
        let mut sums = vec![0; self.sums.len() * width];
        for (place, (row, measures)) in sums.chunks_mut(width).zip(&self.sums).enumerate() {
            let count = unzigzag(place as u8);
            row[..own].copy_from_slice(&measures[..own]);
            row[LUCK] = self.luck[usize::from(count as u8)];
            side_bets.iter().for_each(|counts| counts.add_up(count, &mut row[own..]));
        }
        CountTally { sums, layout: CountLayout { further_sums: width - BASIC_MEASURES } }
    }
}

/// Each count has its measures, and then the sums of any side bets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Vec<i64>", from = "Vec<i64>")]
pub(crate) struct CountTally {
    sums: Vec<i64>,
    pub(super) layout: CountLayout,
}

/// A tally is stored as its sums. If each count has more than the basic measures, they follow minus
/// the number of those, which no number of rounds can be taken for.
impl From<CountTally> for Vec<i64> {
    fn from(CountTally { sums, layout: CountLayout { further_sums } }: CountTally) -> Self {
        (further_sums > 0).then_some(-(further_sums as i64)).into_iter().chain(sums).collect()
    }
}

impl From<Vec<i64>> for CountTally {
    fn from(mut sums: Vec<i64>) -> Self {
        let has_mark = sums.first().is_some_and(|&first| first < 0);
        let further_sums = if has_mark { -sums.remove(0) as usize } else { 0 };
        Self { sums, layout: CountLayout { further_sums } }
    }
}

/// This tells apart the kinds of sum among any of a tally's sums.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CountLayout {
    further_sums: usize,
}

impl CountLayout {
    fn rows(self, sums: &[i64]) -> impl Iterator<Item = &[i64]> {
        sums.chunks(BASIC_MEASURES + self.further_sums)
    }

    /// Returns the sums that [`results_by_count`] reads.
    pub fn of_main_bet(self, sums: &[i64]) -> Vec<i64> {
        let padded = |row: &[i64]| -> [i64; MEASURES] {
            std::array::from_fn(|measure| row.get(measure).copied().unwrap_or(0))
        };
        self.rows(sums).flat_map(padded).collect()
    }

    /// Returns each count with the rounds played at it and then its side bets' sums, from the lowest
    /// count up. There must be side bets.
    pub fn of_side_bets(self, sums: &[i64]) -> Vec<(Count, Vec<i64>)> {
        let own = |row: &[i64]| [&[row[0] - row[WATCHED]], &row[MEASURES..]].concat();
        let rows = self.rows(sums).enumerate();
        let mut rows: Vec<_> = rows.map(|(place, row)| (unzigzag(place as u8), own(row))).collect();
        rows.sort_by_key(|&(count, _)| count);
        rows
    }
}

impl CountTally {
    /// The sums of the main bet are this long if they have every count.
    pub const FULL_LENGTH: usize = 256 * MEASURES;

    pub fn of_main_bet(&self) -> Vec<i64> {
        self.layout.of_main_bet(&self.sums)
    }

    pub fn kernel(simulator: &Simulator) -> Kernel<Self> {
        let tally = |totals: &[i128]| {
            let counts = totals.as_chunks::<BASIC_MEASURES>().0;
            let seen =
                counts.iter().rposition(|&[rounds, ..]| rounds > 0).map_or(0, |last| last + 1);
            Self::from(Vec::from_iter(counts[..seen].as_flattened().iter().map(|&sum| sum as i64)))
        };
        Kernel { program: simulator.program_by_count(basic_measures), tally: Box::new(tally) }
    }
}

impl Tally for CountTally {
    fn merge(&mut self, other: &Self) {
        self.layout = self.layout.max(other.layout);
        self.sums.resize(self.sums.len().max(other.sums.len()), 0);
        self.sums.iter_mut().zip(&other.sums).for_each(|(sum, more)| *sum += more);
    }

    fn work(&self) -> u64 {
        self.layout.rows(&self.sums).map(|row| row[0]).sum::<i64>() as u64
    }

    /// Returns all the sums, since the best ramp, and so the headline, rests on every count.
    fn headline_sums(&self) -> Vec<i64> {
        self.sums.clone()
    }
}

/// This is what a bet of one unit on each spot came to, over all the rounds at one count.
#[derive(Clone, Copy, Debug)]
pub(super) struct CountResult {
    pub count: Count,
    pub spots: u8,
    /// So many rounds were dealt, and he was in so many of those.
    pub rounds: f64,
    pub played: f64,
    /// He then spent so many rounds on moving to a new shoe.
    pub on_the_move: f64,
    /// The first winnings have the luck taken off, and the plain ones do not.
    pub winnings: f64,
    pub plain_winnings: f64,
    /// This sums the squares of what each round really won.
    pub squares: f64,
}

impl CountResult {
    #[cfg(test)]
    pub fn of_one_spot(count: Count, rounds: f64, winnings: f64, squares: f64) -> Self {
        let (played, plain_winnings) = (rounds, winnings);
        Self {
            count,
            spots: 1,
            rounds,
            played,
            on_the_move: 0.0,
            winnings,
            plain_winnings,
            squares,
        }
    }
}

/// Reads the sums of the main bet, from the lowest count up.
pub(super) fn results_by_count(
    sums: &[i64],
    weights: SumWeights,
    spots: impl Fn(Count) -> u8,
    move_rounds: u32,
) -> Vec<CountResult> {
    let (bins, Prices { part, natural: pays }) = (sums.as_chunks::<MEASURES>().0, weights.prices);
    let counts = (Count::MIN..=Count::MAX).filter(|&count| place(count) < bins.len());
    let at = |count| {
        let [rounds, parts, squared_parts, naturals, lost_beside, luck, pairs, watched, moves] =
            bins[place(count)];
        let of_naturals =
            pays * (pays * (naturals + pairs) as f64 - 2.0 * part * lost_beside as f64);
        CountResult {
            count,
            spots: spots(count),
            rounds: rounds as f64,
            played: (rounds - watched) as f64,
            on_the_move: moves as f64 * f64::from(move_rounds),
            winnings: weights.winnings(parts, naturals, luck),
            plain_winnings: weights.plain().winnings(parts, naturals, luck),
            squares: squared_parts as f64 * part * part + of_naturals,
        }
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
            rounds.iter().for_each(|&(count, payoff)| sums.add(Round::paying(count, &[payoff], 4)));
            sums.tally(false, None)
        };
        let mut tally = tally_of(&[(1, Payoff::Natural), (1, Payoff::Parts(-3))]);
        tally.merge(&tally_of(&[(-120, Payoff::Parts(34)), (1, Payoff::InsuredNatural(-1))]));
        assert_eq!(tally.work(), 4);

        let weights = SumWeights { prices: USUAL_PRICES, luck: 0.125 };
        let mut seen = results_by_count(&tally.of_main_bet(), weights, |_| 1, 0);
        seen.retain(|it| it.rounds > 0.0);
        let seen: Vec<_> =
            seen.iter().map(|it| (it.count, it.rounds, it.winnings, it.squares)).collect();
        let at_one = (1, 3.0, 1.5 - 1.5 + 1.0 - 1.5, 2.25 + 2.25 + 1.0);
        assert_eq!(seen, [(-120, 1.0, 17.0 - 0.5, 289.0), at_one]);
    }

    #[test]
    fn several_spots_are_squared_together_and_watching_and_moving_take_time() {
        let mut sums = RoundsByCount::new();
        sums.add(Round::paying(0, &[Payoff::Natural, Payoff::Natural, Payoff::Parts(-4)], 0));
        sums.add(Round { moves_on: true, ..Round::paying(0, &[], 0) });
        let tally = CountTally::from(Vec::from(sums.tally(true, None)));
        let weights = SumWeights { prices: USUAL_PRICES, luck: 0.0 };
        let it = results_by_count(&tally.of_main_bet(), weights, |_| 3, 5)[0];
        assert_eq!(
            [it.rounds, it.played, it.on_the_move, it.winnings, it.squares],
            [2.0, 1.0, 5.0, 1.0, 1.0]
        );
    }
}
