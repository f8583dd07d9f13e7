//! This module adds up whole games. Each game is one independent unit.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::game_table::{GameTable, head_starts};
use super::settings::HeadStart;
use crate::engine::{Block, Cancel, Cancelled, Tally};
use crate::monopoly::board::MAX_PLAYERS;
use crate::monopoly::play::GameResult;
use crate::stats::{UnitSums, WideSums};

/// A finished game has its length, and then a win for each player and for each seat.
pub(super) const FINISHED_MEASURES: usize = 1 + 2 * MAX_PLAYERS;
/// The first five quantities of the courses are in the summary, so they have headline sums too.
const SUMMARY_MEASURES: usize = FINISHED_MEASURES + 2 * 5;
/// Among the headline sums, the games and two measures of them all come before those.
pub(super) const FIRST_OF_FINISHED: usize = 3;
/// Following a game round by round slows it, so one in this many is followed by default.
const GAMES_PER_FOLLOWED: u32 = 16;

/// Each of these figures is a ratio of two of the [`Tally::headline_sums`].
#[derive(Clone, Copy)]
pub(super) enum Ratio {
    Finished,
    TurnsPerGame,
    /// This and the next two count only finished games.
    MeanRounds,
    PlayerWins(usize),
    SeatWins(usize),
}

impl Ratio {
    /// Returns whether the ratio is of finished games, and the index of its measure in their sums.
    fn place(self) -> (bool, usize) {
        match self {
            Self::Finished => (false, 0),
            Self::TurnsPerGame => (false, 1),
            Self::MeanRounds => (true, 0),
            Self::PlayerWins(player) => (true, 1 + player),
            Self::SeatWins(seat) => (true, 1 + MAX_PLAYERS + seat),
        }
    }

    /// The sums are the games, then the measures of all games, then those of finished ones.
    pub fn of_sums(self, sums: &[i64]) -> f64 {
        match self.place() {
            (false, measure) => sums[1 + measure] as f64 / sums[0] as f64,
            (true, measure) => sums[FIRST_OF_FINISHED + measure] as f64 / sums[1] as f64,
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct GamesTally {
    per_game: WideSums,
    /// The sums of the games' courses come at the end of these.
    pub(super) per_finished_game: WideSums,
    /// This counts the games that finished in each round.
    pub(super) lengths: BTreeMap<u32, u64>,
    /// For each head start, these count the games, then the finished ones and the first player's
    /// wins with it, and then the same two without it.
    pub(super) head_starts: Vec<UnitSums>,
}

impl GamesTally {
    pub(super) fn of_block(
        table: &GameTable,
        block: &Block,
        cancel: Cancel,
    ) -> Result<Self, Cancelled> {
        let (mut tally, mut results) =
            (Self::default(), Vec::with_capacity(table.games_per_block()));
        // No game's luck comes from this generator, so the sample is a fair one.
        let mut sampler = block.generator(u32::MAX);
        for game in 0..table.games_per_block() {
            let is_followed = table.follows_all || sampler.below(GAMES_PER_FOLLOWED) == 0;
            let (result, course) = table.play_course(block, game, is_followed, cancel)?;
            tally.add_course(table, game, result, &course);
            results.push(result);
            let finished = i64::from(result.winner.is_some());
            let mut measures = [0; FINISHED_MEASURES];
            if let Some(seat) = result.winner {
                measures[Ratio::MeanRounds.place().1] = result.rounds.into();
                measures[Ratio::PlayerWins(table.player_in(seat, game)).place().1] = 1;
                measures[Ratio::SeatWins(seat).place().1] = 1;
                *tally.lengths.entry(result.rounds).or_default() += 1;
            }
            tally.per_game.add_unit(1, &[finished, result.turns.into()]);
            tally.per_finished_game.add_unit(finished, &measures);
        }
        if table.head_start != HeadStart::None {
            let head_starts = head_starts(&table.setup.movement.board);
            let compare =
                |deeds: &Vec<usize>| compare_head_start(table, block, deeds, &results, cancel);
            tally.head_starts = head_starts.iter().map(compare).collect::<Result<_, _>>()?;
        }
        Ok(tally)
    }

    pub(super) fn sums_with(&self, ratio: Ratio) -> (&WideSums, usize) {
        let (of_finished, measure) = ratio.place();
        (if of_finished { &self.per_finished_game } else { &self.per_game }, measure)
    }

    /// Returns the numerator of a ratio.
    pub(super) fn total(&self, ratio: Ratio) -> u64 {
        let (sums, measure) = self.sums_with(ratio);
        sums.sums().nth(measure).unwrap_or(0) as u64
    }
}

/// Plays a block's games again with a head start, and pairs them with the `results` without it.
fn compare_head_start(
    table: &GameTable,
    block: &Block,
    deeds: &[usize],
    results: &[GameResult],
    cancel: Cancel,
) -> Result<UnitSums, Cancelled> {
    let mut pairs = Vec::new();
    for (game, &GameResult { winner: without, .. }) in results.iter().enumerate() {
        let Some(start) = table.start_with(deeds, game) else { continue };
        let with = table.play(start, block, game, (), cancel)?.0.winner;
        let won = |winner: Option<usize>| winner.is_some_and(|it| table.player_in(it, game) == 0);
        pairs.push(
            [true, with.is_some(), won(with), without.is_some(), won(without)].map(i64::from),
        );
    }
    let mut sums = UnitSums::default();
    sums.add_units(&pairs);
    Ok(sums)
}

/// Merges two lists of sums index by index, lengthening the first if need be.
pub(crate) fn merge_each(list: &mut Vec<UnitSums>, other: &[UnitSums]) {
    list.resize(list.len().max(other.len()), UnitSums::default());
    list.iter_mut().zip(other).for_each(|(sums, more)| sums.merge(more));
}

impl Tally for GamesTally {
    fn merge(&mut self, other: &Self) {
        self.per_game.merge(&other.per_game);
        self.per_finished_game.merge(&other.per_finished_game);
        for (&rounds, games) in &other.lengths {
            *self.lengths.entry(rounds).or_default() += games;
        }
        merge_each(&mut self.head_starts, &other.head_starts);
    }

    fn work(&self) -> u64 {
        self.per_game.work()
    }

    fn headline_sums(&self) -> Vec<i64> {
        let measures =
            self.per_game.sums().chain(self.per_finished_game.sums().take(SUMMARY_MEASURES));
        [self.work() as i64].into_iter().chain(measures).collect()
    }
}
