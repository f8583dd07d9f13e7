//! This module reads who sits where at the table.

use crate::blackjack::rules::{MAX_SEATS, Rules, Seats};
use crate::config::{Diagnostic, Form, Reader, Value};
use crate::table::{Cell, plural};

pub(super) const OTHER_PLAYERS: &str = "table.other_players";
pub(super) const SPOTS: &str = "table.spots";
pub(super) const SEAT: &str = "table.seat";
pub(super) const FACE_DOWN: &str = "table.face_down";

const A_SEAT: &str = "a place in the order of play from 1 to 7, \"first\" or \"last\"";

pub(super) fn read_seats(reader: &mut Reader) -> Seats {
    let others = reader.integer(OTHER_PLAYERS, 0, 0..=MAX_SEATS as u32 - 1) as u8;
    let own = reader.integer(SPOTS, 1, 1..=MAX_SEATS as u32) as u8;
    refuse_crowd(reader, SPOTS, others, own);

    let forms = [Form::Words(&["first", "last"]), Form::Integer(1, MAX_SEATS as i64)];
    let seat = reader.parse(SEAT, &forms, A_SEAT, parse_seat).flatten();
    reader.show(SEAT, seat.map_or("last".into(), |it| Cell::Integer(it.into())));
    let before = seat.map_or(others, |seat| seat - 1);
    if before > others {
        let cause = format!(
            "`{SEAT}` puts the player behind {}, but `{OTHER_PLAYERS}` is {others}",
            plural(before.into(), "other")
        );
        reader.reject_with(&[SEAT], Diagnostic::new(cause).help("\"last\" suits any table"));
    }
    Seats { before: before.min(others), own, after: others.saturating_sub(before) }
}

/// Returns `None` for the last seat.
fn parse_seat(value: &Value) -> Result<Option<u8>, Diagnostic> {
    let is_any = |words: [&str; 2]| words.iter().any(|word| value.is(word));
    match value.as_integer(1..=MAX_SEATS as i64) {
        Some(seat) => Ok(Some(seat as u8)),
        None if is_any(["first", "first base"]) => Ok(Some(1)),
        None if is_any(["last", "third base"]) => Ok(None),
        None => Err(value.is_not(A_SEAT).suggest(value.as_text().unwrap_or(""), ["first", "last"])),
    }
}

/// Refuses more `spots`, which `key` gives, than the table has room for.
pub(super) fn refuse_crowd(reader: &mut Reader, key: &'static str, others: u8, spots: u8) {
    if usize::from(others + spots) > MAX_SEATS {
        let cause = format!(
            "a table has {MAX_SEATS} seats, but `{key}` asks for {spots} beside the {others} of `{OTHER_PLAYERS}`"
        );
        reader.reject(&[key], cause);
    }
}

pub(super) fn read_face_down(reader: &mut Reader, rules: &Rules) -> bool {
    let is_face_down = reader.switch(FACE_DOWN, false);
    if is_face_down && rules.switch.is_some() {
        reader
            .reject(&[FACE_DOWN], format!("Switch is dealt face up, so `{FACE_DOWN}` must be off"));
    }
    is_face_down
}

/// Names a key by which these seats differ from a lone one.
pub(super) fn key_of(seats: Seats) -> Option<&'static str> {
    (seats.others() > 0).then_some(OTHER_PLAYERS).or((seats.own > 1).then_some(SPOTS))
}
