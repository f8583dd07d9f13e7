//! The game table sets up the games of a block: who sits where, and with what.

use std::sync::Arc;

use super::course::Course;
use super::settings::{Games, HeadStart};
use crate::engine::{Backend, Block, Cancel, Cancelled};
use crate::monopoly::board::{Board, DeedKind, Money};
use crate::monopoly::bots::entrant::Entrant;
use crate::monopoly::bots::expert::Expertise;
use crate::monopoly::play::{Bot, GameInPlay, GameResult, GameSetup, Observer, SeededLuck, State};
use crate::monopoly::studies::settings::MonopolySettings;

/// Lists the deeds that the first player may start with: each deed, and then each colour group.
pub(super) fn head_starts(board: &Board) -> Vec<Vec<usize>> {
    let groups = board.groups.iter().filter(|group| group.kind == DeedKind::Street);
    let singles = (0..board.deeds.len()).map(|deed| vec![deed]);
    singles.chain(groups.map(|group| group.deeds.clone())).collect()
}

/// Names the head start that has this `number` and these `deeds`.
pub(super) fn head_start_name<'a>(board: &'a Board, number: usize, deeds: &[usize]) -> &'a str {
    let group = || board.groups[board.deeds[deeds[0]].group].name.as_str();
    board.deeds.get(number).map_or_else(group, |deed| board.name(deed.square))
}

pub(super) fn price_of(board: &Board, deeds: &[usize]) -> Money {
    deeds.iter().map(|&deed| board.deeds[deed].price).sum()
}

pub(crate) struct GameTable {
    pub setup: GameSetup,
    /// The experts play by this, if any are at the table.
    pub expertise: Option<Arc<Expertise>>,
    pub start: State,
    pub players: Vec<Entrant>,
    rotate_seats: bool,
    pub head_start: HeadStart,
    pub follows_all: bool,
}

impl GameTable {
    pub fn new(settings: &Games, landings: &[f64]) -> Self {
        let Games { ref common, rotate_seats, head_start, follows_all, .. } = *settings;
        let players = common.players.clone();
        let MonopolySettings { rules, max_rounds, threshold, jail_policy, start, .. } = *common;
        let board = common.movement.board.clone();
        let setup = GameSetup::new(board, rules, max_rounds, landings.to_vec(), threshold);
        let expertise = settings.expert.map(|it| Expertise::new(it, &setup, jail_policy, start));
        let new_game = || State::new(common.board(), &rules, players.len());
        let start = settings.position.as_deref().map_or_else(new_game, State::clone);
        Self { setup, expertise, start, players, rotate_seats, head_start, follows_all }
    }

    /// Makes the bot of one of the players, for one game.
    pub fn bot(&self, player: usize) -> Box<dyn Bot> {
        self.players[player].make(self.expertise.as_ref()).expect("an expert has its expertise")
    }

    /// A block has whole rotations, so that every player has every seat equally often.
    pub fn games_per_block(&self) -> usize {
        8_usize.next_multiple_of(self.players.len())
    }

    /// Returns the index in `players` of whoever has this seat in the block's game number `game`.
    pub fn player_in(&self, seat: usize, game: usize) -> usize {
        (seat + if self.rotate_seats { game } else { 0 }) % self.players.len()
    }

    /// Returns the block of a run's game number `number`, and the game's number within it.
    pub fn locate(&self, seed: u64, number: u64) -> (Block, usize) {
        let per_block = self.games_per_block() as u64;
        (Block::new(seed, number / per_block, Backend::SCALAR), (number % per_block) as usize)
    }

    /// Plays a game from the start, and notes its course. A long one that ends is played twice.
    pub(super) fn play_course(
        &self,
        block: &Block,
        game: usize,
        follows_rounds: bool,
        cancel: Cancel,
    ) -> Result<(GameResult, Course<'_>), Cancelled> {
        /// Most games that last longer never end, and those have no lead to report.
        const LONG_GAME: u32 = 125;
        let mut watched_rounds = follows_rounds.then_some(LONG_GAME);
        loop {
            let course = Course::new(&self.setup.movement.board, &self.start, watched_rounds);
            let (result, course) = self.play(self.start.clone(), block, game, course, cancel)?;
            match &mut watched_rounds {
                Some(rounds) if result.winner.is_some() && result.rounds > *rounds => {
                    *rounds = result.rounds
                }
                _ => return Ok((result, course)),
            }
        }
    }

    /// The state is large, so this is inlined to save copying it.
    #[inline(always)]
    pub fn play<O: Observer>(
        &self,
        state: State,
        block: &Block,
        game: usize,
        observer: O,
        cancel: Cancel,
    ) -> Result<(GameResult, O), Cancelled> {
        let bot = |seat| self.bot(self.player_in(seat, game));
        let bots = (0..self.players.len()).map(bot).collect();
        let luck = SeededLuck::new(&self.setup.roller, block, game);
        let mut game = GameInPlay::new(&self.setup, state, bots, luck, observer);
        Ok((game.play(cancel)?, game.observer))
    }

    /// Sets up a game in which the first player starts with `deeds`, unless they cost too much.
    pub fn start_with(&self, deeds: &[usize], game: usize) -> Option<State> {
        let (board, mut state) = (&self.setup.movement.board, self.start.clone());
        let seat = (0..self.players.len()).find(|&seat| self.player_in(seat, game) == 0)?;
        deeds.iter().for_each(|&deed| state.set_owner(board, deed, Some(seat)));
        state.players[seat].cash -=
            if self.head_start == HeadStart::Paid { price_of(board, deeds) } else { 0 };
        (state.players[seat].cash >= 0).then_some(state)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::monopoly::bots::BASELINES;
    use crate::monopoly::testing::classic;

    #[test]
    fn a_followed_game_has_the_course_of_one_that_is_watched_to_its_end() {
        let board = classic();
        let table = GameTable {
            setup: GameSetup::new(board.clone(), board.rules, 400, Vec::new(), 0.0),
            expertise: None,
            start: State::new(&board, &board.rules, 4),
            players: vec![Entrant::of(BASELINES[0]); 4],
            rotate_seats: false,
            head_start: HeadStart::None,
            follows_all: true,
        };
        let mut long_games = 0;
        for block in (0..600).map(|number| Block::new(1, number, Backend::SCALAR)) {
            let whole = Course::new(&board, &table.start, Some(400));
            let watched = table.play(table.start.clone(), &block, 0, whole, Cancel::NEVER);
            let followed = table.play_course(&block, 0, true, Cancel::NEVER);
            let [watched, followed] =
                [watched, followed].map(Result::unwrap).map(|(result, it)| {
                    let lead = it.lead(result).map(|lead| (lead.changes, lead.for_good_from));
                    (result, lead, it.worths().to_vec())
                });
            assert_eq!(followed, watched);
            long_games += usize::from(watched.0.winner.is_some() && watched.0.rounds > 125);
        }
        assert!(long_games > 0);
    }
}
