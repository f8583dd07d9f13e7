//! The figures and tables of one variant's games.

use super::Games;
use super::table::{head_starts, price_of};
use super::tally::{GamesTally, Ratio};
use crate::engine::{Findings, Tally};
use crate::monopoly::bots::Bots;
use crate::stats::Estimate;
use crate::table::{Align, Cell, Figures, Table, TextColumn, text_table};

/// A figure and its error, and its paired difference from the baseline's and the error of that.
fn compared<B: Bots>(
    variant: &Findings<Games<B>>,
    ratio: Ratio,
) -> impl Iterator<Item = Cell> + use<B> {
    let estimate = |settings: &super::GamesSettings<B>, tally: &GamesTally| match ratio {
        Ratio::PlayerWins(place) | Ratio::SeatWins(place) if place >= settings.players.len() => {
            None
        }
        _ => tally.estimate(ratio),
    };
    let difference = variant.difference(estimate, |_, sums| ratio.of_sums(sums));
    [variant.tally.estimate(ratio), difference].into_iter().flat_map(Cell::with_error)
}

pub(super) fn figures<B: Bots>(variant: &Findings<Games<B>>) -> Figures {
    let tally = variant.tally;
    let mut figures: Figures = vec![
        ("unfinished_games", (tally.work() - tally.total(Ratio::Finished)).into()),
        ("turns", tally.total(Ratio::TurnsPerGame).into()),
    ];
    for (names, estimate) in [
        (["turns_per_game", "turns_per_game_se"], tally.estimate(Ratio::TurnsPerGame)),
        (["rounds_p10", "rounds_p10_se"], tally.length_quantile(0.1)),
        (["rounds_median", "rounds_median_se"], tally.length_quantile(0.5)),
        (["rounds_p90", "rounds_p90_se"], tally.length_quantile(0.9)),
        (
            ["first_player_win_rate", "first_player_win_rate_se"],
            tally.estimate(Ratio::PlayerWins(0)),
        ),
        (["first_seat_win_rate", "first_seat_win_rate_se"], tally.estimate(Ratio::SeatWins(0))),
    ] {
        figures.extend(names.into_iter().zip(Cell::with_error(estimate)));
    }
    let mean = ["rounds_mean", "rounds_mean_se", "rounds_mean_diff", "rounds_mean_diff_se"];
    figures.extend(mean.into_iter().zip(compared(variant, Ratio::MeanRounds)));
    figures
}

const WIN_COLUMNS: [&str; 5] = ["wins", "win_rate", "win_rate_se", "diff", "diff_se"];

fn win_cells<B: Bots>(variant: &Findings<Games<B>>, ratio: Ratio) -> impl Iterator<Item = Cell> {
    [variant.tally.total(ratio).into()].into_iter().chain(compared(variant, ratio))
}

pub(super) fn players<B: Bots>(variant: &Findings<Games<B>>) -> Table {
    let mut table = Table::new("players", ["player", "bot"].into_iter().chain(WIN_COLUMNS));
    for (player, bot) in variant.settings.players.iter().enumerate() {
        table.push(
            [(player as u64).into(), bot.name.into()]
                .into_iter()
                .chain(win_cells(variant, Ratio::PlayerWins(player))),
        );
    }
    table
}

pub(super) fn seats<B: Bots>(variant: &Findings<Games<B>>) -> Table {
    let mut table = Table::new("seats", ["seat"].into_iter().chain(WIN_COLUMNS));
    for seat in 0..variant.settings.players.len() {
        table.push(
            [(seat as u64).into()].into_iter().chain(win_cells(variant, Ratio::SeatWins(seat))),
        );
    }
    table
}

/// Shares are of all games, so the last row's running share is `finished`.
pub(super) fn lengths(tally: &GamesTally) -> Table {
    let mut table = Table::new(
        "lengths",
        ["rounds", "games", "share", "share_se", "finished_by", "finished_by_se"],
    );
    let share = |games: u64| Cell::with_error(Estimate::of_share(games, tally.work()));
    let mut so_far = 0;
    for (&rounds, &games) in &tally.lengths {
        so_far += games;
        table.push(
            [[u64::from(rounds).into(), games.into()], share(games), share(so_far)]
                .into_iter()
                .flatten(),
        );
    }
    table
}

pub(super) fn deed_values<B: Bots>(variant: &Findings<Games<B>>) -> Table {
    let board = variant.settings.common.board();
    let mut table = Table::new(
        "deed_values",
        ["kind", "square", "name", "price", "win_rate", "win_rate_se", "gain", "gain_se"],
    );
    for (number, deeds) in head_starts(board).iter().enumerate() {
        let first = &board.deeds[deeds[0]];
        let labels = if number < board.deeds.len() {
            ["deed".into(), first.square.into(), board.name(first.square).into()]
        } else {
            ["group".into(), Cell::Empty, board.groups[first.group].name.as_str().into()]
        };
        let estimates =
            variant.tally.head_start(number).map_or([None; 2], |estimates| estimates.map(Some));
        let figures = estimates.into_iter().flat_map(Cell::with_error);
        table
            .push(labels.into_iter().chain([Cell::Integer(price_of(board, deeds))]).chain(figures));
    }
    table
}

pub(super) fn players_for_terminal<B: Bots>(
    Findings { settings, tally, .. }: &Findings<Games<B>>,
) -> String {
    let places = || 0..settings.players.len();
    let percent = |rate: Option<Estimate>| {
        rate.map(|rate| format!("{:.1} ± {:.1}", 100.0 * rate.value, 100.0 * rate.standard_error))
    };
    let rates = |ratio: fn(usize) -> Ratio| {
        places().map(move |place| percent(tally.estimate(ratio(place))).unwrap_or_default())
    };
    text_table(vec![
        TextColumn::new("player", Align::Right, places().map(|place| place.to_string())),
        TextColumn::new("bot", Align::Left, settings.players.iter().map(|bot| bot.name.to_owned())),
        TextColumn::new("wins %", Align::Right, rates(Ratio::PlayerWins)),
        TextColumn::new(
            "that seat wins %",
            Align::Right,
            rates(Ratio::SeatWins)
                .map(|rate| if settings.rotate_seats { rate } else { String::new() }),
        ),
    ])
}
