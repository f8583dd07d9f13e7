//! This module plays the whole shortlist on the same dice, and counts who wins.

use serde::{Deserialize, Serialize};

use super::action::{Action, Winner};
use super::panels::Panel;
use super::shortlist::Shortlist;
use crate::engine::{Block, Cancel, Cancelled, Tally};
use crate::monopoly::studies::games::{GameTable, merge_each};
use crate::stats::{Estimate, UnitSums};

const GAMES_PER_BLOCK: usize = 8;
/// Experts take several times as long as other rivals, so they play only so many of a block's games.
const STRONG_GAMES_PER_BLOCK: usize = 1;

/// For each panel and each seat, a game's measures are 1, and then whether the seat wins after each
/// action. So any two actions can be compared, with an error that allows for their shared dice.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct AdviceTally {
    by_panel: [Vec<UnitSums>; Panel::ALL.len()],
    /// The player who is advised wins this many games when left to itself.
    own_wins: i64,
}

impl AdviceTally {
    pub(super) fn of_block(
        table: &GameTable,
        shortlist: &Shortlist,
        block: &Block,
        cancel: Cancel,
    ) -> Result<Self, Cancelled> {
        let (mut tally, me) = (Self::default(), table.start.turn);
        for panel in Panel::ALL {
            let (actions, games) = match panel {
                Panel::Assumed => (&shortlist.actions[..], GAMES_PER_BLOCK),
                _ if panel.is_assumed(&table.players, me) => continue,
                Panel::Weak => (&shortlist.actions[..shortlist.compared], GAMES_PER_BLOCK),
                Panel::Strong => (&shortlist.actions[..shortlist.compared], STRONG_GAMES_PER_BLOCK),
            };
            let players = panel.seat(&table.players, me);
            for game in 0..games {
                let play = |action: &Action| action.play(table, &players, (block, game), cancel);
                let winners: Vec<Winner> = actions.iter().map(play).collect::<Result<_, _>>()?;
                let of_seat = |seat: usize| {
                    let wins = winners.iter().map(|&winner| i64::from(winner == Some(seat as u8)));
                    UnitSums::of_unit([1].into_iter().chain(wins).collect())
                };
                let by_seat: Vec<UnitSums> = (0..players.len()).map(of_seat).collect();
                merge_each(&mut tally.by_panel[panel as usize], &by_seat);
            }
        }
        tally.own_wins = tally.against(Panel::Assumed).wins(me, Shortlist::OWN_PLAY) as i64;
        Ok(tally)
    }

    pub(super) fn against(&self, panel: Panel) -> Wins<'_> {
        let own = &self.by_panel[panel as usize];
        Wins(if own.is_empty() { &self.by_panel[Panel::Assumed as usize] } else { own })
    }
}

/// These are the wins of each seat against one panel. An action is known by its place in the shortlist.
#[derive(Clone, Copy)]
pub(super) struct Wins<'a>(&'a [UnitSums]);

impl Wins<'_> {
    pub fn games(self) -> u64 {
        self.0.first().map_or(0, UnitSums::work)
    }

    pub fn wins(self, seat: usize, action: usize) -> u64 {
        self.0.get(seat).map_or(0, |sums| sums.sum(1 + action) as u64)
    }

    pub fn chance(self, seat: usize, action: usize) -> Option<Estimate> {
        Estimate::of_share(self.wins(seat, action), self.games())
    }

    pub fn finished(self, action: usize) -> Option<Estimate> {
        Estimate::of_share(
            (0..self.0.len()).map(|seat| self.wins(seat, action)).sum(),
            self.games(),
        )
    }

    /// Estimates a seat's win chance after one action, less that after the `other`.
    pub fn gain(self, seat: usize, action: usize, other: usize) -> Option<Estimate> {
        self.weighted(seat, &[(action, 1.0), (other, -1.0)])
    }

    /// Estimates a weighted sum of a seat's win chances. Actions often end alike, so its error
    /// allows for games that would differ but were not seen.
    pub fn weighted(self, seat: usize, terms: &[(usize, f64)]) -> Option<Estimate> {
        let sums = self.0.get(seat)?;
        let mut weights = vec![0.0; sums.sums().len()];
        terms.iter().for_each(|&(action, weight)| weights[1 + action] += weight);
        Some(sums.per_work(&weights)?.padded(1.0 / sums.work() as f64))
    }
}

impl Tally for AdviceTally {
    fn merge(&mut self, other: &Self) {
        self.by_panel.iter_mut().zip(&other.by_panel).for_each(|(own, more)| merge_each(own, more));
        self.own_wins += other.own_wins;
    }

    fn work(&self) -> u64 {
        self.against(Panel::Assumed).games()
    }

    fn headline_sums(&self) -> Vec<i64> {
        vec![self.work() as i64, self.own_wins]
    }
}
