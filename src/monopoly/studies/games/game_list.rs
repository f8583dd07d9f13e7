//! `games.csv` has a row for each game. The games are played again for it, since tallies are sums.

use serde::{Deserialize, Serialize};

use super::Games;
use super::game_table::GameTable;
use crate::engine::{Cancelled, Evaluation, Tally, Task};
use crate::parallel;
use crate::table::{Cell, Table};

const GAMES_PER_TASK: u64 = 256;

/// The games are in the order of their numbers.
#[derive(Serialize, Deserialize)]
pub(super) struct GameList(Vec<GameRow>);

/// Players are known by their places in `table.players`.
#[derive(Serialize, Deserialize)]
struct GameRow {
    rounds: u32,
    turns: u32,
    /// This is the player, and its seat.
    winner: Option<(u8, u8)>,
    /// This is the player, and the round.
    first_out: Option<(u8, u32)>,
    players_out: u8,
    /// This is the number of changes, and the round from which the winner led.
    lead: Option<(u32, u32)>,
}

impl GameList {
    /// More rows would not fit in a spreadsheet.
    pub const MAX_GAMES: u64 = 1_000_000;

    /// Returns the number of games to list, if the config asks for a list.
    pub fn length(variant: &Evaluation<Games>) -> Option<u64> {
        variant.settings.lists_games.then(|| variant.tally.work().min(Self::MAX_GAMES))
    }

    pub fn play(table: &GameTable, seed: u64, games: u64, task: &Task) -> Result<Self, Cancelled> {
        let row = |number: u64| {
            let (block, game) = table.locate(seed, number);
            let (result, course) = table.play_course(&block, game, true, task.cancel)?;
            let player = |seat| table.player_in(seat, game) as u8;
            Ok(GameRow {
                rounds: result.rounds,
                turns: result.turns,
                winner: result.winner.map(|seat| (player(seat), seat as u8)),
                first_out: course.exits.first().map(|exit| (player(exit.seat), exit.round)),
                players_out: course.exits.len() as u8,
                lead: course.lead(result).map(|lead| (lead.changes, lead.for_good_from)),
            })
        };
        let tasks = games.div_ceil(GAMES_PER_TASK);
        let parts = parallel::map(0..tasks as usize, &|part| {
            task.advance("listing games", 1.0 / tasks as f64)?;
            let first = part as u64 * GAMES_PER_TASK;
            (first..games.min(first + GAMES_PER_TASK)).map(row).collect()
        });
        let parts: Vec<Vec<GameRow>> = parts.into_iter().collect::<Result<_, _>>()?;
        Ok(Self(parts.into_iter().flatten().collect()))
    }

    pub fn table(&self, settings: &Games) -> Table {
        let columns = [
            "game",
            "finished",
            "rounds",
            "turns",
            "winner",
            "winner_name",
            "winner_seat",
            "players_out",
            "first_out",
            "first_out_round",
            "lead_changes",
            "winner_leads_from_round",
        ];
        let mut table = Table::new("games", columns);
        let whole = |number: Option<u32>| Cell::from(number.map(u64::from));
        for (row, game) in self.0.iter().zip(0_u64..) {
            let ((winner, seat), (first_out, out_in)) = (row.winner.unzip(), row.first_out.unzip());
            let (lead_changes, leads_from) = row.lead.unzip();
            let player = winner.map(|winner| &settings.players()[usize::from(winner)]);
            table.push([
                game.into(),
                winner.is_some().into(),
                whole(Some(row.rounds)),
                whole(Some(row.turns)),
                whole(winner.map(u32::from)),
                player.map(|player| player.name.as_deref().unwrap_or(player.bot)).into(),
                whole(seat.map(u32::from)),
                whole(Some(row.players_out.into())),
                whole(first_out.map(u32::from)),
                whole(out_in),
                whole(lead_changes),
                whole(leads_from),
            ]);
        }
        table
    }
}
