//! The `value` study in the report: payback by group and level, and what each deed gains.

use super::DeedValue;
use crate::engine::{Portrayal, Subject};
use crate::table::{Drawing, Entry, Exhibit, Grid, Patch, Record, Tone, Unit};

const WHOLE: Unit = Unit::number(0);

pub(super) const PORTRAYAL: Portrayal<DeedValue> =
    Portrayal { merit: None, exact: None, answer, exhibits };

fn payback(row: &Record) -> Option<f64> {
    row.number("payback_opponent_rolls")
}

/// Such as `3 houses`, for `houses_3`.
fn level(row: &Record) -> String {
    match row.text("level").as_str() {
        "houses_1" => "1 house".to_owned(),
        "hotel" => "hotel".to_owned(),
        level => level
            .strip_prefix("houses_")
            .map_or("no houses".to_owned(), |houses| format!("{houses} houses")),
    }
}

fn answer(subject: &Subject<DeedValue>) -> Option<String> {
    let rows = subject.records("groups");
    let paybacks = rows.iter().filter_map(|row| Some((row, payback(row)?)));
    let Some((best, rolls)) = paybacks.min_by(|one, other| one.1.total_cmp(&other.1)) else {
        return Some("No group earns any rent.".to_owned());
    };
    let (group, level, rolls) = (best.text("group"), level(best), WHOLE.exact(rolls));
    Some(format!(
        "The group that pays back soonest is {group} ({level}), in {rolls} opponent rolls."
    ))
}

fn exhibits(subject: &Subject<DeedValue>) -> Vec<Exhibit> {
    vec![payback_grid(&subject.records("groups")), net_gains(&subject.records("properties"))]
}

fn payback_grid(rows: &[Record]) -> Exhibit {
    let mut levels: Vec<String> = Vec::new();
    for level in rows.iter().map(level) {
        if !levels.contains(&level) {
            levels.push(level);
        }
    }
    let soonest = rows.iter().filter_map(payback).fold(f64::INFINITY, f64::min);
    let line = |group: &[Record]| {
        let patch = |wanted: &String| {
            let rolls = group.iter().find(|row| level(row) == *wanted).and_then(payback);
            rolls.map_or_else(Patch::default, |rolls| Patch {
                text: WHOLE.exact(rolls),
                tone: Tone::Heat(soonest / rolls),
                remark: None,
            })
        };
        (group[0].text("group"), levels.iter().map(patch).collect())
    };
    let groups = rows.chunk_by(|one, next| one.text("group") == next.text("group"));
    let grid = Grid {
        rows: groups.map(line).collect(),
        headings: ["group".to_owned()].into_iter().chain(levels).collect(),
    };
    let legend = vec![(Tone::Heat(1.0), "soon".to_owned()), (Tone::Heat(0.0), "late".to_owned())];
    Exhibit::new(
        "Payback by group and level",
        "The opponent rolls until rent has repaid a whole group and the buildings on each of its \
        streets. Exact.",
        Drawing::Grids(vec![grid], legend),
    )
}

fn net_gains(rows: &[Record]) -> Exhibit {
    let entry = |row: &Record| {
        let (exact, simulated) = (row.measured("exact_net_gain")?, row.measured("net_gain"));
        Some(Entry {
            exact: simulated.map(|_| exact.value),
            stands_out: row.text("buy") == "true",
            ..Entry::new(row.text("name"), simulated.unwrap_or(exact))
        })
    };
    let mut entries: Vec<Entry> = rows.iter().filter_map(entry).collect();
    entries.sort_by(|one, other| other.value.value.total_cmp(&one.value.value));
    Exhibit::new(
        "What each deed gains",
        "A game's rent on the deed alone, less its price. Where it is simulated, a ring marks the \
        exact value. The deeds that the purchase rule buys are shaded.",
        Drawing::Ranking(WHOLE, entries),
    )
}
