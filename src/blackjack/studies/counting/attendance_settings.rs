//! This module reads the keys of `[betting]` that change the cards: spots by count, and back-counting.

use crate::blackjack::rules::MAX_SEATS;
use crate::blackjack::strategy::{Attendance, BackCounting, Count, MAX_COUNT, NewShoe, System};
use crate::blackjack::studies::seat_settings::refuse_crowd;
use crate::blackjack::studies::settings::TableSettings;
use crate::config::{Diagnostic, Form, Kind, Reader, Value};
use crate::table::Cell;

const SPOTS: &str = "betting.spots";
pub(super) const ENTER_AT: &str = "betting.enter_at";
pub(super) const LEAVE_BELOW: &str = "betting.leave_below";
const NEW_SHOE: &str = "betting.new_shoe";
const MOVE_ROUNDS: &str = "betting.move_rounds";

const SPOTS_BY_COUNT: &str = "spots by count, such as { 2 = 2 }";

/// Also returns the rounds that a move to a new shoe takes.
pub(super) fn read_attendance(
    reader: &mut Reader,
    table: &TableSettings,
    system: &System,
) -> (Attendance, u32) {
    let spots = read_spots(reader, table);
    let back_counting = read_back_counting(reader);
    let move_rounds = reader.integer(MOVE_ROUNDS, 0, 0..=10_000);
    match back_counting {
        Some(BackCounting { new_shoe: NewShoe::WhileWatching, leave_below, .. }) => {
            let first = system.first_count(&table.dealing.composition.counts());
            if first < leave_below {
                let cause = format!(
                    "a fresh shoe has a count of {first}, so he would give up every one at once"
                );
                let help = format!("set `{LEAVE_BELOW}` to {first} or less");
                reader.reject_with(&[LEAVE_BELOW, NEW_SHOE], Diagnostic::new(cause).help(help));
            }
        }
        // A sweep of the ways to leave has staying among them.
        Some(BackCounting { new_shoe: NewShoe::Never, .. }) if !reader.is_varied(NEW_SHOE) => {
            reader.set_aside(MOVE_ROUNDS, &format!("where `{NEW_SHOE}` is \"never\""));
        }
        Some(_) => {}
        None => [NEW_SHOE, MOVE_ROUNDS].into_iter().for_each(|key| {
            reader.set_aside(key, &format!("without `{ENTER_AT}` or `{LEAVE_BELOW}`"));
        }),
    }
    (Attendance { spots, back_counting }, move_rounds)
}

fn read_spots(reader: &mut Reader, table: &TableSettings) -> Vec<(Count, u8)> {
    let parse = |value: &Value| {
        let expected = format!("from 1 to {MAX_SEATS} spots");
        let spots = |value: &Value| Some(value.as_integer(1..=MAX_SEATS as i64)? as u8);
        parse_steps(value, &expected, spots).unwrap_or_else(|| {
            Err(value.is_not(SPOTS_BY_COUNT).help("for the same at every count, set `table.spots`"))
        })
    };
    let steps = reader.parse(SPOTS, &[Form::Table], SPOTS_BY_COUNT, parse);
    reader.show(SPOTS, steps.as_ref().map(|steps| steps_in_words(steps, "none")));
    let (mut steps, seats) = (steps.unwrap_or_default(), table.dealing.seats);
    steps.iter().for_each(|&(_, spots)| refuse_crowd(reader, SPOTS, seats.others(), spots));
    // Steps that change nothing would only keep variants from sharing their work.
    let mut before = seats.own;
    steps.retain(|&(_, spots)| std::mem::replace(&mut before, spots) != spots);
    steps
}

fn read_back_counting(reader: &mut Reader) -> Option<BackCounting> {
    let [enter_at, leave_below] =
        [(ENTER_AT, "always"), (LEAVE_BELOW, "never")].map(|(key, word)| {
            let count = read_count(reader, key, word);
            if !reader.is_given(key) {
                reader.show(key, Cell::Empty);
            }
            count
        });
    let choices = [
        ("never", NewShoe::Never),
        ("on_leaving", NewShoe::OnLeaving),
        ("while_watching", NewShoe::WhileWatching),
    ];
    let new_shoe = reader.choice(NEW_SHOE, &choices);
    // Either count stands in for the other, unless the config says in words that he never leaves.
    let stays_in = (reader.is_given(LEAVE_BELOW) && leave_below.is_none()).then_some(-MAX_COUNT);
    let enter_at = enter_at.or(leave_below)?;
    let leave_below = leave_below.or(stays_in).unwrap_or(enter_at);
    if leave_below > enter_at {
        let cause = format!(
            "`{LEAVE_BELOW}` is above `{ENTER_AT}`, so he would leave as soon as he enters"
        );
        reader.reject(&[LEAVE_BELOW], cause);
    }
    Some(BackCounting { enter_at, leave_below, new_shoe })
}

/// Reads a count, or `None` for the text `word`.
pub(super) fn read_count(
    reader: &mut Reader,
    key: &'static str,
    word: &'static str,
) -> Option<Count> {
    let highest = i64::from(MAX_COUNT);
    reader.whole_or(key, None, -highest..=highest, word).map(|count| count as Count)
}

/// Reads a table of what holds from each count up, and sorts it. Returns `None` for any other value.
pub(super) fn parse_steps<T>(
    value: &Value,
    expected: &str,
    parse: impl Fn(&Value) -> Option<T>,
) -> Option<Result<Vec<(Count, T)>, Diagnostic>> {
    let Kind::Table(entries) = &value.kind else { return None };
    let steps = entries.iter().try_fold(Vec::new(), |mut steps: Vec<(Count, T)>, entry| {
        let key = &entry.key;
        let is_in_range = |count: &Count| count.unsigned_abs() <= MAX_COUNT as u8;
        let count = key.trim().parse().ok().filter(is_in_range);
        let Some(count) = count.filter(|_| !matches!(entry.value.kind, Kind::Table(_))) else {
            let rule = format!("goes by whole counts from -{MAX_COUNT} to {MAX_COUNT}");
            return Err(Diagnostic::new(format!("{rule}, and the step at `{key}` does not")));
        };
        let step = parse(&entry.value);
        let step =
            step.ok_or_else(|| entry.value.is_not(format!("{expected} at a count of {count}")))?;
        match steps.binary_search_by_key(&count, |&(count, _)| count) {
            Ok(_) => return Err(Diagnostic::new(format!("has two bets for a count of {count}"))),
            Err(place) => steps.insert(place, (count, step)),
        }
        Ok(steps)
    });
    Some(steps)
}

pub(super) fn steps_in_words(steps: &[(Count, impl std::fmt::Display)], if_none: &str) -> String {
    let shown: Vec<_> = steps.iter().map(|(count, step)| format!("{step} from {count}")).collect();
    if shown.is_empty() { if_none.to_owned() } else { shown.join("; ") }
}

/// Names a key that the shaders know nothing of, if it is in use.
pub(super) fn setting_without_shader(attendance: &Attendance) -> Option<&'static str> {
    (!attendance.spots.is_empty()).then_some(SPOTS).or(attendance.back_counting.map(|_| ENTER_AT))
}
