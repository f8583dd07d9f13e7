//! The `games` study in the report: who wins, and how long it takes.

use std::collections::BTreeMap;

use super::Games;
use crate::engine::{Merit, Portrayal, Subject, Tally};
use crate::monopoly::bots::Bots;
use crate::stats::Estimate;
use crate::table::{Axis, Drawing, Entry, Exhibit, Measured, Plot, Record, Series, Stroke, Unit};

const SHARE: Unit = Unit::percent(1);
const MOST_BARS: u32 = 40;

pub(super) const fn portrayal<B: Bots>() -> Portrayal<Games<B>> {
    let merit = Merit { name: "share of games finished", unit: SHARE, stand_in: None };
    Portrayal { merit: Some(merit), exact: None, answer, exhibits }
}

fn player(row: &Record) -> String {
    format!("player {} ({})", row.text("player"), row.text("bot"))
}

fn answer<B: Bots>(subject: &Subject<Games<B>>) -> Option<String> {
    let Some(finished) = subject.figure("finished") else {
        return Some("No games were played.".to_owned());
    };
    let mut answer = format!("{} of the games finish", SHARE.text(finished));
    if let Some(median) = subject.figure("rounds_median") {
        answer += &format!(", half of those within {} rounds", Unit::number(0).text(median));
    }
    let players = subject.records("players");
    let rates = players.iter().filter_map(|row| Some((row, row.measured("win_rate")?)));
    if let Some((row, rate)) = rates.max_by(|one, other| one.1.value.total_cmp(&other.1.value)) {
        answer += &format!(". The most wins went to {}: {}", player(row), SHARE.text(rate));
    }
    Some(answer + ".")
}

fn exhibits<B: Bots>(subject: &Subject<Games<B>>) -> Vec<Exhibit> {
    let win_rates = |title, table, label: fn(&Record) -> String| {
        let rows = subject.records(table);
        let entry = |row| Some(Entry::new(label(row), row.measured("win_rate")?));
        let drawing = Drawing::Ranking(SHARE, rows.iter().filter_map(entry).collect());
        Exhibit::new(title, "The share of finished games.", drawing)
    };
    let mut exhibits = vec![
        win_rates("Win rates by player", "players", player),
        win_rates("Win rates by seat", "seats", |row| format!("seat {}", row.text("seat"))),
        win_rates("Win rates with a head start", "deed_values", |row| row.text("name")),
    ];
    exhibits.extend(lengths(subject));
    exhibits
}

fn lengths<B: Bots>(subject: &Subject<Games<B>>) -> Option<Exhibit> {
    let tally = subject.findings.tally;
    // The longest hundredth would squeeze all the others into a few bars.
    let mut left = tally.lengths.values().sum::<u64>() / 100;
    let (&longest, _) = tally
        .lengths
        .iter()
        .rev()
        .find(|&(_, &games)| left.checked_sub(games).map(|rest| left = rest).is_none())?;
    let width = longest / MOST_BARS + 1;
    let mut bars = BTreeMap::<u32, u64>::new();
    for (&rounds, games) in tally.lengths.range(..(longest / width + 1) * width) {
        *bars.entry(rounds / width).or_default() += games;
    }
    let point = |(bar, games): (u32, u64)| {
        let share = Estimate::of_share(games, tally.work())?;
        let middle = f64::from(bar * width) + f64::from(width - 1) / 2.0;
        Some((
            middle,
            Measured { interval: Some(share.interval()), ..Measured::exact(share.value) },
        ))
    };
    let plot = Plot {
        x: Axis::linear("rounds", Unit::number(0)),
        y: Axis::linear("share of all games", SHARE),
        series: vec![Series::new(
            "",
            Stroke::Bars(width.into()),
            bars.into_iter().filter_map(point),
        )],
    };
    let caption = format!(
        "In steps of {width}, with 95% intervals. Up to 1% of finished games, the longest, are left out."
    );
    Some(Exhibit::new("Game lengths", caption, Drawing::Plot(plot)))
}
