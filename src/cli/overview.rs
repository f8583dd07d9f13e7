//! What the terminal says of a run: what it starts from, and its results.

use std::time::Duration;

use crate::config::Labels;
use crate::engine::{Ledger, Shard, StoredWork, StudyId};
use crate::run::{Run, RunOptions, Summary};
use crate::table::{Cell, TextTable, count, plural};

/// A longer table is better read in a spreadsheet.
const MAX_ROWS: usize = 40;
pub(super) const TEXT_WIDTH: usize = 80;

pub(super) fn heading(run: &Run, options: RunOptions) -> String {
    let StudyId { game, name, .. } = run.study.id;
    let variants = plural(run.labels.names.len(), "variant");
    let shard = options.shard.map(|Shard { index, count }| format!(", shard {index}/{count}"));
    let (shard, hardware) = (shard.unwrap_or_default(), options.hardware.description());
    format!("{}: {game} {name}, {variants}{shard}, on {hardware}", run.name)
}

/// Says what a run makes of the work that it finds in the store, if there is any.
pub(super) fn stored_work(run: &Run, options: RunOptions, ledger: &Ledger) -> Option<String> {
    if let Some(shard) = options.shard
        && let started = run.plan().started_shards(ledger)
        && !started.is_empty()
    {
        let resuming = "Resuming this shard from its stored work. --fresh starts it over.";
        return started.contains(&shard).then(|| resuming.to_owned());
    }
    let StoredWork { solved, finished, work, has_outdated_analyses, is_unrelated } =
        run.stored_work(ledger);
    let (variants, unit) = (plural(run.labels.names.len(), "variant"), run.study.unit());
    let in_all =
        if work > 0.0 { format!(", {} {unit} in all", count(work)) } else { String::new() };
    let reuse = if solved > 0 && !has_outdated_analyses {
        "Only its exact results are reused"
    } else {
        "This run starts over"
    };
    let again = "The solver has been corrected since the exact results were stored, so they are solved again.";
    let text = match solved {
        _ if is_unrelated => format!(
            "The folder holds stored work, but none of it matches this config's settings and seed.\n\
            {reuse}. The older work stays in case you change back; --fresh discards it."
        ),
        _ if solved == 0 || options.is_merge || options.shard.is_some() => {
            return has_outdated_analyses.then(|| again.to_owned());
        }
        _ if work == 0.0 && has_outdated_analyses => return Some(again.to_owned()),
        _ if work == 0.0 && finished == 0 => "Reusing the stored exact results.".to_owned(),
        _ if run.varies_a_setting() => {
            "Resuming the search from stored work. --fresh starts over.".to_owned()
        }
        _ => format!(
            "Resuming from stored work: {finished} of {variants} finished{in_all}. --fresh starts over."
        ),
    };
    Some(if has_outdated_analyses && !is_unrelated { format!("{text}\n{again}") } else { text })
}

pub(super) fn results(run: &Run, ledger: &Ledger, summary: &Summary) -> String {
    let close_up = run.experiment.results(ledger).and_then(|results| results.close_up());
    let close_up = close_up.map(|text| match summary.rows.len() {
        1 => text,
        _ => format!("The baseline is {}. {text}", run.baseline_terms()),
    });
    let conclusion = run
        .conclusion(summary)
        .map(|text| textwrap::fill(&text, TEXT_WIDTH).replace('\u{a0}', " ").replace('−', "-"));
    let table = Some(results_table(run, summary));
    let parts = if run.has_search() {
        [conclusion, table, close_up]
    } else {
        [close_up, table, conclusion]
    };
    let notes = run.notes().into_iter().map(|note| textwrap::fill(note, TEXT_WIDTH));
    parts.into_iter().flatten().chain(notes).collect::<Vec<_>>().join("\n\n")
}

fn results_table(run: &Run, summary: &Summary) -> String {
    let ((variants, remark), rows) = (run.highlights(summary, MAX_ROWS), &summary.rows);
    let mut table = TextTable::of(&variants).left("variant", |&variant| run.label(variant));
    for column in run.result_columns(summary) {
        table = table.right(&column.heading, |&variant| (column.text)(variant));
    }
    if !run.plan().is_exact_only() {
        table = table
            .right(run.study.unit(), |&variant| count(rows[variant].work as f64))
            .left("stopped by", |&variant| rows[variant].stopped_by.label(&run.study));
    }
    remark.map_or_else(|| table.to_string(), |remark| format!("{table}\n{remark}"))
}

/// Writes " in 4.2s (1.20G rounds, 286M/s)" or the like.
pub(super) fn effort(run: &Run, played: u64, elapsed: Duration) -> String {
    let (played, seconds) = (played as f64, elapsed.as_secs_f64());
    let time = match seconds {
        ..60.0 => format!(" in {seconds:.1}s"),
        _ => format!(" in {}", humantime::format_duration(Duration::from_secs(elapsed.as_secs()))),
    };
    let (amount, unit, rate) = (count(played), run.study.unit(), count(played / seconds));
    if played == 0.0 { time } else { format!("{time} ({amount} {unit}, {rate}/s)") }
}

/// Lists the variants of a dry run, one to a line.
pub(super) fn listing(run: &Run) -> String {
    let Labels { names, keys, values, axes, .. } = &run.labels;
    let line = |(name, values): (&String, &Vec<Cell>)| {
        let own =
            keys.iter().zip(values).skip(axes.len()).filter(|(_, value)| **value != Cell::Empty);
        let own: Vec<String> =
            own.map(|(key, value)| format!("{}={value}", run.labels.column(key, &[]))).collect();
        if own.is_empty() { name.clone() } else { format!("{name}  ({})", own.join(", ")) }
    };
    names.iter().zip(values).map(line).collect::<Vec<_>>().join("\n")
}
