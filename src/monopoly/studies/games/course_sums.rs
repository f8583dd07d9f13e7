//! This module adds up the courses of many games, and estimates figures from the sums.
//!
//! The sums go on from those of the finished games, in one list, so that tallies keep their stored
//! layout. Each is a quantity that only some games have, with the count of those games.

use super::course::{Course, WORTH_ROUNDS};
use super::game_table::GameTable;
use super::tally::{FINISHED_MEASURES, GamesTally};
use crate::engine::Tally;
use crate::monopoly::board::MAX_PLAYERS;
use crate::monopoly::play::GameResult;
use crate::stats::Estimate;

/// Fewer games say too little of how a quantity varies.
const MIN_GAMES: u64 = 10;
/// A share of a game's length is summed in these parts.
const PARTS: i64 = 10_000;

#[derive(Clone, Copy)]
pub(super) enum Quantity {
    /// Every game has this, unless a release that noted no courses played it.
    Noted,
    LeadChanges,
    LeadsFromRound,
    LeadsFromShare,
    /// This is the round in which so many players, counted from 0, had gone out before.
    ExitRound(usize),
    CompletionRound(usize, When),
    /// This is 1 if whoever first completed the group won. Only finished games have it.
    CompleterWins(usize, When),
    /// This is a worth after one of the [`WORTH_ROUNDS`], by its index.
    Worth(usize, Whose),
}

/// Groups that come with a bankrupt's estate go to a player who is winning anyway, so those that are
/// completed before anyone is out are also counted apart.
#[derive(Clone, Copy)]
pub(super) enum When {
    Ever,
    Early,
}

#[derive(Clone, Copy)]
pub(super) enum Whose {
    Player(usize),
    /// The richest at the time has rank 0.
    Rank(usize),
}

/// The size of the table says where each quantity's sums are.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub players: usize,
    pub groups: usize,
}

impl Shape {
    /// Returns the index of the measure that counts the games. The next one sums the quantity.
    /// Stored tallies depend on this order.
    pub fn place(self, quantity: Quantity) -> usize {
        let first_group = 4 + self.players;
        let first_worth = |round| first_group + 4 * self.groups + 2 * self.players * round;
        FINISHED_MEASURES
            + 2 * match quantity {
                Quantity::Noted => 0,
                Quantity::LeadChanges => 1,
                Quantity::LeadsFromRound => 2,
                Quantity::LeadsFromShare => 3,
                Quantity::ExitRound(place) => 4 + place,
                Quantity::CompletionRound(group, when) => first_group + 4 * group + when as usize,
                Quantity::CompleterWins(group, when) => first_group + 4 * group + 2 + when as usize,
                Quantity::Worth(round, Whose::Player(player)) => first_worth(round) + player,
                Quantity::Worth(round, Whose::Rank(rank)) => {
                    first_worth(round) + self.players + rank
                }
            }
    }

    /// Works out a quantity's mean from headline sums, whose measures of finished games start at `first`.
    pub fn mean_of_sums(self, quantity: Quantity, sums: &[i64], first: usize) -> Option<f64> {
        let &[games, sum] = sums.get(first + self.place(quantity)..)?.first_chunk()?;
        Some(sum as f64 / games as f64 / scale(quantity))
    }
}

fn scale(quantity: Quantity) -> f64 {
    if matches!(quantity, Quantity::LeadsFromShare) { PARTS as f64 } else { 1.0 }
}

impl GamesTally {
    pub(super) fn add_course(
        &mut self,
        table: &GameTable,
        game: usize,
        result: GameResult,
        course: &Course,
    ) {
        let shape = Shape { players: table.players.len(), groups: course.completions.len() };
        let mut add =
            |quantity, value: i64| self.per_finished_game.add_case(shape.place(quantity), value);
        add(Quantity::Noted, 0);
        if let Some(lead) = course.lead(result) {
            let from = i64::from(lead.for_good_from);
            add(Quantity::LeadChanges, lead.changes.into());
            add(Quantity::LeadsFromRound, from);
            add(Quantity::LeadsFromShare, (2 * PARTS * from / i64::from(result.rounds) + 1) / 2);
        }
        for (place, exit) in course.exits.iter().enumerate() {
            add(Quantity::ExitRound(place), exit.round.into());
        }
        for (group, completion) in course.completions.iter().enumerate() {
            let Some(completion) = completion else { continue };
            for &when in &[When::Ever, When::Early][..=completion.is_early.into()] {
                add(Quantity::CompletionRound(group, when), completion.round.into());
                if let Some(winner) = result.winner {
                    add(Quantity::CompleterWins(group, when), (winner == completion.seat).into());
                }
            }
        }
        for (round, worths) in course.worths().iter().enumerate() {
            let mut ranked = *worths;
            ranked.sort_unstable();
            for seat in 0..shape.players {
                add(
                    Quantity::Worth(round, Whose::Player(table.player_in(seat, game))),
                    worths[seat],
                );
                add(Quantity::Worth(round, Whose::Rank(seat)), ranked[MAX_PLAYERS - 1 - seat]);
            }
        }
    }

    /// Returns the sums of the courses, unless some of the games were stored without theirs.
    pub(super) fn courses(&self, shape: Shape) -> Option<CourseSums<'_>> {
        let sums = CourseSums { tally: self, shape };
        (sums.games_with(Quantity::Noted) == self.work()).then_some(sums)
    }
}

#[derive(Clone, Copy)]
pub(super) struct CourseSums<'a> {
    tally: &'a GamesTally,
    shape: Shape,
}

impl CourseSums<'_> {
    pub fn games_with(self, quantity: Quantity) -> u64 {
        self.tally.per_finished_game.cases(self.shape.place(quantity)).0
    }

    /// Estimates the share of all games that have the quantity.
    pub fn frequency(self, quantity: Quantity) -> Option<Estimate> {
        Estimate::of_share(self.games_with(quantity), self.tally.work())
    }

    /// Estimates the mean over the games that have the quantity.
    pub fn mean(self, quantity: Quantity) -> Option<Estimate> {
        let (sums, place) = (&self.tally.per_finished_game, self.shape.place(quantity));
        match (quantity, sums.cases(place)) {
            (Quantity::CompleterWins(..), (games, wins)) => Estimate::of_share(wins as u64, games),
            (_, (..MIN_GAMES, _)) => None,
            _ => Some(sums.mean_of_cases(place)?.times(1.0 / scale(quantity))),
        }
    }

    /// Lists the rounds after which enough games were still going, each with its index.
    pub fn worth_rounds(self) -> impl Iterator<Item = (usize, u32)> {
        let games = move |index| self.games_with(Quantity::Worth(index, Whose::Rank(0)));
        WORTH_ROUNDS.into_iter().enumerate().filter(move |&(index, _)| games(index) >= MIN_GAMES)
    }
}
