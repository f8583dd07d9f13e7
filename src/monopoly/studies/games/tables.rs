//! This module makes the figures and tables of one variant's games.

use super::course_tables::Courses;
use super::estimates::{
    FIRST_OUT, FIRST_PLAYER, FIRST_SEAT, LEAD_CHANGES, LEADS_FROM, LEADS_FROM_SHARE, MEAN, MEDIAN,
    P10, P90, SHARE, TURNS, UNFINISHED,
};
use super::game_list::GameList;
use super::game_table::{head_start_name, head_starts, price_of};
use super::settings::{Games, HeadStart};
use super::tally::{GamesTally, Ratio};
use crate::engine::{Evaluation, Tally};
use crate::stats::Estimate;
use crate::study::{DIFF, FigureInfo, Shown, Tabulate};
use crate::table::{Cell, Figure, Table, TextTable, Unit};

const REPLAY_FILE: &str = "replay.txt";
pub(super) const NO_COURSES: &str =
    "The stored games did not note their exits, leads, worth or balance. --fresh plays them again.";
const MAX_HEAD_STARTS: usize = 12;

const FINISHED: FigureInfo = FigureInfo::estimate("finished", "share of games finished", SHARE);
const UNFINISHED_GAMES: FigureInfo =
    FigureInfo::other("unfinished_games", "number of unfinished games", Unit::number(0));
const ALL_TURNS: FigureInfo = FigureInfo::other("turns", "number of turns", Unit::number(0));
const MEAN_DIFF: FigureInfo =
    FigureInfo::other("rounds_mean_diff", "mean length against the baseline", MEAN.unit);

impl Tabulate for Games {
    const WORK_KEY: &str = "simulation.games";
    const HEADLINE: &str = FINISHED.name;
    const FILES: &[&str] = &[
        "players.csv",
        "seats.csv",
        "lengths.csv",
        "exits.csv",
        "balance.csv",
        "worth.csv",
        "deed_values.csv",
        "games.csv",
        REPLAY_FILE,
    ];

    fn figures() -> &'static [FigureInfo] {
        const {
            &[
                FINISHED,
                MEAN,
                P10,
                MEDIAN,
                P90,
                TURNS,
                FIRST_PLAYER,
                FIRST_SEAT,
                UNFINISHED,
                FIRST_OUT,
                LEAD_CHANGES,
                LEADS_FROM,
                LEADS_FROM_SHARE,
                UNFINISHED_GAMES,
                ALL_TURNS,
                MEAN_DIFF,
            ]
        }
    }

    fn shown() -> &'static [Shown] {
        const {
            &[
                Shown::of(FINISHED, "finished %"),
                Shown::percent(DIFF, "against baseline %", 1),
                Shown::of(MEDIAN, "median rounds"),
                Shown::of(FIRST_PLAYER, "first player wins %"),
                Shown::of(FIRST_SEAT, "first seat wins %"),
            ]
        }
    }

    fn simulated_figures(variant: &Evaluation<Self>, baseline: &Evaluation<Self>) -> Vec<Figure> {
        let tally = &variant.tally;
        let mut figures = vec![
            Figure::exact(UNFINISHED_GAMES.name, tally.work() - tally.finished()),
            Figure::exact(ALL_TURNS.name, tally.total(Ratio::TurnsPerGame)),
        ];
        figures.extend(Figure::of_estimates(variant.other_estimates()));
        figures.push(Figure::estimate(
            MEAN_DIFF.name,
            variant.difference_in(Some(MEAN.name), baseline),
        ));
        figures
    }

    fn tables(variant: &Evaluation<Self>, baseline: &Evaluation<Self>) -> Vec<Table> {
        const WIN_COLUMNS: [&str; 5] = ["wins", "win_rate", "win_rate_se", "diff", "diff_se"];
        let wins = |ratio: Ratio| {
            let rate = Cell::with_error(variant.tally.share(ratio));
            let diff = Cell::with_error(win_difference(variant, baseline, ratio));
            [&[variant.tally.total(ratio).into()][..], &rate, &diff].concat()
        };
        let mut players =
            Table::new("players", ["player", "bot"].into_iter().chain(WIN_COLUMNS).chain(["name"]));
        let mut seats = Table::new("seats", ["seat"].into_iter().chain(WIN_COLUMNS));
        for (place, player) in variant.settings.players().iter().enumerate() {
            let labels = [Cell::from(place as u64), player.bot.into()];
            seats.push([&labels[..1], &wins(Ratio::SeatWins(place))].concat());
            players.push(
                [&labels[..], &wins(Ratio::PlayerWins(place)), &[player.name.clone().into()]]
                    .concat(),
            );
        }
        let deed_values =
            (variant.settings.head_start != HeadStart::None).then(|| deed_values(variant));
        let [players, seats] = [players, seats].map(|it| it.in_percent(&WIN_COLUMNS[1..]));
        let list =
            variant.follow_up.iter().flat_map(|it| &it.list).map(|it| it.table(variant.settings));
        let tables = [players, seats, lengths(&variant.tally)].into_iter();
        tables.chain(Courses::of(variant).tables()).chain(deed_values).chain(list).collect()
    }

    fn documents(variant: &Evaluation<Self>, name: &str) -> Vec<(&'static str, String)> {
        let games = variant.tally.work();
        let replay = variant.follow_up.iter().flat_map(|records| &records.replay);
        replay.map(|replay| (REPLAY_FILE, replay.text(name, games))).collect()
    }

    fn warnings(variant: &Evaluation<Self>) -> Vec<String> {
        let cut = GameList::length(variant).filter(|&listed| listed < variant.tally.work());
        Vec::from_iter(cut.map(|listed| format!("games.csv has only the first {listed} games")))
    }

    fn close_up(variant: &Evaluation<Self>, only: bool) -> Option<String> {
        let Evaluation { settings, tally, .. } = variant;
        let places: Vec<usize> = (0..settings.players().len()).collect();
        let rate = |ratio: Ratio| Some(tally.share(ratio)?.in_percent(1));
        let table = TextTable::of(&places)
            .right("player", |&place| place as u64)
            .left("name", |&place| settings.players()[place].name.clone())
            .left("bot", |&place| settings.players()[place].bot)
            .right("wins %", |&place| rate(Ratio::PlayerWins(place)))
            .right("that seat wins %", |&seat| {
                rate(Ratio::SeatWins(seat)).filter(|_| settings.rotate_seats)
            });
        let head_starts = ranked_head_starts(variant);
        let gains = TextTable::of(&head_starts[..head_starts.len().min(MAX_HEAD_STARTS)])
            .left("head start", |(name, _)| *name)
            .right("first player wins %", |(_, [rate, _])| rate.in_percent(1))
            .right("gain %", |(_, [_, gain])| gain.in_percent(1));
        let wins = match head_starts.is_empty() {
            true => table.to_string(),
            false => {
                format!("Win rates with the best head starts:\n\n{gains}\n\nWith none:\n\n{table}")
            }
        };
        let courses = Courses::of(variant);
        let story = match tally.courses(settings.shape()) {
            Some(_) => courses.sentence().map(|text| textwrap::fill(&text, 100)),
            None => Some(NO_COURSES.to_owned()),
        };
        let parts = [Some(wins), courses.balance_text(), story];
        only.then(|| parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n"))
    }

    fn notes(&self) -> Vec<&'static str> {
        let sample = "Leads and worth are from a random one game in 16. `table.follow_all` takes them from all.";
        let notes = [
            "Lengths and win rates are of finished games. A game that reaches `table.max_rounds` has no winner.",
            "A length is left empty if too few games finish to give it an error.",
        ];
        notes.into_iter().chain((!self.follows_all).then_some(sample)).collect()
    }
}

/// Returns a win rate's paired difference from the baseline's, if both have it.
fn win_difference(
    variant: &Evaluation<Games>,
    baseline: &Evaluation<Games>,
    ratio: Ratio,
) -> Option<Estimate> {
    let estimate = |Evaluation { settings, tally, .. }: &Evaluation<Games>| match ratio {
        Ratio::PlayerWins(at) | Ratio::SeatWins(at) if at >= settings.players().len() => None,
        _ => tally.share(ratio).map(|rate| (rate, rate.step(tally.finished()))),
    };
    variant.difference(baseline, estimate, |_, sums| ratio.of_sums(sums))
}

/// Tabulates the lengths. Shares are of all games, so the last row's running share is `finished`.
fn lengths(tally: &GamesTally) -> Table {
    let columns = ["rounds", "games", "share", "share_se", "finished_by", "finished_by_se"];
    let mut table = Table::new("lengths", columns).in_percent(&columns[2..]);
    let share = |games: u64| Cell::with_error(Estimate::of_share(games, tally.work()));
    let mut so_far = 0;
    for (&rounds, &games) in &tally.lengths {
        so_far += games;
        let counts = [u64::from(rounds).into(), games.into()];
        table.push([counts, share(games), share(so_far)].concat());
    }
    table
}

/// Lists each head start with the first player's win rate and its gain, the highest rate first.
pub(super) fn ranked_head_starts<'a>(
    variant: &Evaluation<'a, Games>,
) -> Vec<(&'a str, [Estimate; 2])> {
    let board = variant.settings.common.board();
    let named = |(number, deeds): (usize, Vec<usize>)| {
        Some((head_start_name(board, number, &deeds), variant.tally.head_start(number)?))
    };
    let mut ranked: Vec<_> = head_starts(board).into_iter().enumerate().filter_map(named).collect();
    ranked.sort_by(|one, other| other.1[0].value.total_cmp(&one.1[0].value));
    ranked
}

fn deed_values(variant: &Evaluation<Games>) -> Table {
    let board = variant.settings.common.board();
    let columns = ["kind", "square", "name", "price", "win_rate", "win_rate_se", "gain", "gain_se"];
    let mut table = Table::new("deed_values", columns).in_percent(&columns[4..]);
    for (number, deeds) in head_starts(board).iter().enumerate() {
        let square = board.deeds.get(number).map(|deed| deed.square);
        let kind = if square.is_some() { "deed" } else { "group" };
        let name = head_start_name(board, number, deeds);
        let estimates = variant.tally.head_start(number).map_or([None; 2], |both| both.map(Some));
        let [rate, gain] = estimates.map(Cell::with_error);
        let price = Cell::Integer(price_of(board, deeds));
        table.push([[kind.into(), square.into()], [name.into(), price], rate, gain].concat());
    }
    table
}
