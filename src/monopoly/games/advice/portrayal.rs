//! The `advice` study in the report: for each question, how the alternatives fare.

use super::Advice;
use crate::engine::{Merit, Portrayal, Subject};
use crate::monopoly::bots::Bots;
use crate::table::{Drawing, Entry, Exhibit, Measured, Record, Unit};

const SHARE: Unit = Unit::percent(1);

pub(super) const fn portrayal<B: Bots>() -> Portrayal<Advice<B>> {
    let merit = Merit { name: "win chance", unit: SHARE, stand_in: None };
    Portrayal { merit: Some(merit), exact: None, answer, exhibits }
}

fn is_advised(row: &Record) -> bool {
    row.text("advised") == "true"
}

fn answer<B: Bots>(subject: &Subject<Advice<B>>) -> Option<String> {
    let rows = subject.records("advice");
    let advised = rows.iter().filter(|row| is_advised(row));
    let actions: Vec<String> = advised.map(|row| row.text("action")).collect();
    let mut answer = match actions[..] {
        [] => "The position poses no question.".to_owned(),
        _ => format!("The expert's answers: {}.", actions.join(" · ")),
    };
    if let Some(chance) = subject.figure("win_chance") {
        answer += &format!(" Left to itself, it wins {} of the games.", SHARE.text(chance));
    }
    Some(answer)
}

fn exhibits<B: Bots>(subject: &Subject<Advice<B>>) -> Vec<Exhibit> {
    let rows = subject.records("advice");
    let questions = rows.chunk_by(|one, next| one.text("question") == next.text("question"));
    questions.filter_map(alternatives).collect()
}

/// The advised action comes first. `None` if nothing was played against it.
fn alternatives(rows: &[Record]) -> Option<Exhibit> {
    let (advised, others) = rows.split_first().filter(|(_, others)| !others.is_empty())?;
    let caption = format!(
        "Each action's win chance less that of the advised one, which is shaded and wins {}. \
        Lines are 95% intervals, from games on the same dice.",
        SHARE.text(advised.measured("win_chance")?)
    );
    let level =
        Entry { stands_out: true, ..Entry::new(advised.text("action"), Measured::exact(0.0)) };
    let entry = |row: &Record| Some(Entry::new(row.text("action"), row.measured("diff")?));
    let entries = [level].into_iter().chain(others.iter().filter_map(entry)).collect();
    let title = format!("Alternatives: {}", advised.text("question"));
    Some(Exhibit::new(title, caption, Drawing::Ranking(SHARE, entries)))
}
