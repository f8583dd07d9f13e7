//! A tally's details are what the standard figures need besides the EV: the shoes, the final wager,
//! the rounds in which each thing occurred, those in each class of each side bet, and those with each
//! payoff.
//!
//! They are summed over a whole block, so their errors come from batches. Blocks that the first
//! release stored have none.

use super::Simulator;
use crate::blackjack::rules::{Facts, Occurrence, Payoff, PayoffCode, Winnings};

/// The details start at this place among a tally's sums, and are in this order.
pub(super) const FIRST_DETAIL: usize = 10;
const SHOES: usize = 0;
const WAGER: usize = 1;
const OCCURRENCES: usize = 2;
/// The list of payoffs follows these, since it is as long as the largest one makes it.
const SIDE_BETS: usize = OCCURRENCES + Occurrence::ALL.len();

const _: () = assert!(PayoffCode::CLASSIC == 74, "`by_lane.wgsl` has this number too");

/// Returns the place of a round's winnings in the list of payoffs. For one spot it is their code.
#[inline(always)]
pub(super) fn place_of(Winnings { parts, naturals }: Winnings, spots: u8) -> usize {
    let code = |payoff| usize::from(PayoffCode::new(payoff).0);
    match spots {
        1 => code(if naturals > 0 { Payoff::Natural } else { Payoff::Parts(parts) }),
        _ => code(Payoff::Parts(parts)) * usize::from(spots + 1) + usize::from(naturals),
    }
}

fn winnings_at(place: usize, spots: u8) -> Winnings {
    let per_code = if spots == 1 { 1 } else { usize::from(spots + 1) };
    let Winnings { parts, naturals } = PayoffCode((place / per_code) as u16).payoff().into();
    Winnings { parts, naturals: naturals + (place % per_code) as u8 }
}

/// These are the details of some blocks while they are being counted.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct DetailCounts {
    shoes: i64,
    wager: i64,
    /// The rounds are indexed by [`Facts::occurred`], and by [`place_of`].
    by_occurred: [i64; Facts::COMBINATIONS],
    by_payoff: Vec<i64>,
    pub side_bets: Vec<i64>,
}

impl DetailCounts {
    /// A shader counts the rounds by what occurred, the wager, and the rounds by payoff.
    pub const GPU_TOTALS: usize = Facts::COMBINATIONS + 1 + PayoffCode::CLASSIC;

    pub fn new(simulator: &Simulator) -> Self {
        let shoes = simulator.dealing.shoes_per_block().into();
        let by_payoff = vec![0; PayoffCode::CLASSIC];
        Self { shoes, wager: 0, by_occurred: [0; _], by_payoff, side_bets: Vec::new() }
    }

    pub fn of_gpu(shoes: i64, totals: &[i128]) -> Self {
        let mut totals = totals.iter().map(|&total| total as i64);
        let by_occurred = std::array::from_fn(|_| totals.next().unwrap_or(0));
        let wager = totals.next().unwrap_or(0);
        Self { shoes, by_occurred, wager, by_payoff: totals.collect(), side_bets: Vec::new() }
    }

    #[inline(always)]
    pub fn add(&mut self, Facts { occurred, wager }: Facts, rounds: u32) {
        let alike = &mut self.by_occurred[usize::from(occurred) % Facts::COMBINATIONS];
        *alike = alike.wrapping_add(rounds.into());
        self.wager = self.wager.wrapping_add(i64::from(wager).wrapping_mul(rounds.into()));
    }

    #[inline(always)]
    pub fn add_payoff(&mut self, place: usize, rounds: u32) {
        if place >= self.by_payoff.len() {
            self.by_payoff.resize(place + 1, 0);
        }
        self.by_payoff[place] += i64::from(rounds);
    }

    pub fn into_sums(self) -> Vec<i64> {
        let rounds_with = |occurrence| {
            let each = (0..).map(|occurred| Facts { occurred, wager: 0 }).zip(self.by_occurred);
            each.filter(|(facts, _)| facts.has(occurrence)).map(|(_, rounds)| rounds).sum()
        };
        let seen = self.by_payoff.iter().rposition(|&rounds| rounds > 0).map_or(0, |last| last + 1);
        let (means, occurrences) = ([self.shoes, self.wager], Occurrence::ALL.map(rounds_with));
        [&means[..], &occurrences, &self.side_bets, &self.by_payoff[..seen]].concat()
    }
}

/// This reads the details among a tally's sums. Its numbers are means for one round.
#[derive(Clone, Copy)]
pub(crate) struct RoundDetails<'a> {
    pub rounds: f64,
    sums: &'a [i64],
    pub side_bets: &'a [i64],
    by_payoff: &'a [i64],
    spots: u8,
}

impl<'a> RoundDetails<'a> {
    /// The side bets have so many sums. Returns `None` unless there are some rounds, and all of
    /// them have their details.
    pub fn new(all: &'a [i64], side_bet_sums: usize, spots: u8) -> Option<Self> {
        let (sums, rest) = all.get(FIRST_DETAIL..)?.split_at_checked(SIDE_BETS)?;
        let (side_bets, by_payoff) = rest.split_at_checked(side_bet_sums)?;
        let is_complete = all[0] > 0 && by_payoff.iter().sum::<i64>() == all[0];
        is_complete.then_some(Self { rounds: all[0] as f64, sums, side_bets, by_payoff, spots })
    }

    fn mean(self, detail: usize) -> f64 {
        self.sums[detail] as f64 / self.rounds
    }

    pub fn shoes(self) -> f64 {
        self.mean(SHOES)
    }

    pub fn wager(self) -> f64 {
        self.mean(WAGER)
    }

    pub fn share_with(self, occurrence: Occurrence) -> f64 {
        self.mean(OCCURRENCES + occurrence as usize)
    }

    pub fn share_winning(self, winnings: Winnings) -> f64 {
        let rounds = self.by_payoff.get(place_of(winnings, self.spots));
        rounds.map_or(0.0, |&rounds| rounds as f64 / self.rounds)
    }

    /// Yields the winnings that some round had, each with its share of the rounds.
    pub fn winnings(self) -> impl Iterator<Item = (Winnings, f64)> {
        let seen = self.by_payoff.iter().enumerate().filter(|(_, rounds)| **rounds > 0);
        seen.map(move |(at, &rounds)| (winnings_at(at, self.spots), rounds as f64 / self.rounds))
    }
}
