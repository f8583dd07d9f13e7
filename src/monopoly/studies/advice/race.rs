//! A race narrows a field by successive halving: each round shares as many games among those who
//! are left, all on the same dice, and the worse half drops out.

use std::ops::Range;

use super::action::{Action, Winner};
use crate::engine::{Backend, Block, Cancelled, Task};
use crate::monopoly::studies::games::GameTable;
use crate::parallel;

/// No config can give this seed, so the search shares no game with those that are reported.
const SEED: u64 = u64::MAX;
const GAMES_PER_PIECE: usize = 16;
/// So many come through a race.
pub(super) const FINALISTS: usize = 2;
/// Actions that end alike in this many games are taken to be one.
const ALIKE_GAMES: usize = 100;

/// The search plays its games here.
pub(super) struct Track<'a> {
    pub table: &'a GameTable,
    pub task: &'a Task<'a>,
    /// One race has this many games.
    pub games: usize,
}

/// A runner is one candidate. It has one action, or one for each of several prices.
#[derive(Clone)]
pub(super) struct Runner {
    pub actions: Vec<Action>,
    /// This holds the winner of each game, for each action.
    pub winners: Vec<Vec<Winner>>,
}

impl Runner {
    pub fn new(actions: Vec<Action>) -> Self {
        Self { winners: vec![Vec::new(); actions.len()], actions }
    }

    pub fn games(&self) -> usize {
        self.winners[0].len()
    }
}

pub(super) fn share_won(winners: &[Winner], seat: usize) -> f64 {
    winners.iter().filter(|&&it| it == Some(seat as u8)).count() as f64 / winners.len() as f64
}

impl Track<'_> {
    /// Plays each runner on, until it has had this many games.
    pub fn run_to(&self, runners: &mut [Runner], games: usize) -> Result<(), Cancelled> {
        let mut pieces: Vec<(usize, usize, Range<usize>)> = Vec::new();
        for (number, runner) in runners.iter().enumerate() {
            for start in (runner.games()..games).step_by(GAMES_PER_PIECE) {
                let range = start..games.min(start + GAMES_PER_PIECE);
                pieces.extend((0..runner.actions.len()).map(|at| (number, at, range.clone())));
            }
        }
        let Self { table, task, .. } = *self;
        let played = parallel::map_singly(0..pieces.len(), &|piece| {
            let (number, at, ref range) = pieces[piece];
            let play = |game: usize| {
                let block = Block::new(SEED, game as u64, Backend::SCALAR);
                runners[number].actions[at].play(table, &table.players, (&block, 0), task.cancel)
            };
            range.clone().map(play).collect::<Result<Vec<_>, _>>()
        });
        for ((number, at, _), winners) in pieces.into_iter().zip(played) {
            runners[number].winners[at].extend(winners?);
        }
        Ok(())
    }

    /// Returns the finalists, the best first. Of equals, the earlier in the field is preferred.
    pub fn race(
        &self,
        mut runners: Vec<Runner>,
        games: usize,
        mut score: impl FnMut(&Runner) -> Result<f64, Cancelled>,
    ) -> Result<Vec<Runner>, Cancelled> {
        let rounds = runners.len().div_ceil(FINALISTS).next_power_of_two().ilog2() as usize + 1;
        let mut ranking = Vec::new();
        for _ in 0..rounds {
            let actions: usize = runners.iter().map(|runner| runner.actions.len()).sum();
            let played = runners.first().map_or(0, Runner::games);
            self.run_to(&mut runners, played + (games / rounds).div_ceil(actions.max(4)))?;
            drop_repeats(&mut runners);
            let scores: Vec<f64> = runners.iter().map(&mut score).collect::<Result<_, _>>()?;
            let mut places: Vec<usize> = (0..runners.len()).collect();
            places.sort_by(|&one, &other| scores[other].total_cmp(&scores[one]));
            places.truncate(FINALISTS.max(runners.len().div_ceil(2)));
            ranking = places.iter().map(|&place| runners[place].clone()).collect();
            places.sort_unstable();
            runners = places.into_iter().map(|place| runners[place].clone()).collect();
        }
        Ok(ranking)
    }

    /// Returns the actions after which the player to move wins most, the best first.
    pub fn best_of(&self, field: &[Action]) -> Result<Vec<Action>, Cancelled> {
        if field.len() < 2 {
            return Ok(field.to_vec());
        }
        let runners = field.iter().map(|action| Runner::new(vec![action.clone()])).collect();
        let own_share = |runner: &Runner| Ok(share_won(&runner.winners[0], self.table.start.turn));
        Ok(self
            .race(runners, self.games, own_share)?
            .into_iter()
            .flat_map(|it| it.actions)
            .collect())
    }
}

/// Bids above all the rivals' limits, for example, are one action under several names.
fn drop_repeats(runners: &mut Vec<Runner>) {
    for place in (0..runners.len()).rev() {
        let runner = &runners[place];
        let is_repeat = runners[..place].iter().any(|it| it.winners == runner.winners);
        if is_repeat && runner.games() >= ALIKE_GAMES {
            runners.remove(place);
        }
    }
}
