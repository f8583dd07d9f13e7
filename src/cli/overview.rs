//! The results as the terminal shows them.

use std::time::Duration;

use crate::config::Labels;
use crate::engine::{Ledger, Study, work_unit};
use crate::run::{Run, Summary};
use crate::table::{Align, TextColumn, count, text_table};

/// A longer table is better read in a spreadsheet.
const MOST_ROWS: usize = 200;
const TEXT_WIDTH: usize = 80;

pub(super) fn results<S: Study>(run: &Run<S>, ledger: &Ledger, summary: &Summary) -> String {
    let notes = run.notes().into_iter().map(|note| textwrap::fill(note, TEXT_WIDTH));
    let parts = run.close_up(ledger).into_iter().chain([results_table(run, summary)]).chain(notes);
    parts.collect::<Vec<_>>().join("\n\n")
}

fn results_table<S: Study>(run: &Run<S>, summary: &Summary) -> String {
    let variants = run.plan.variants.len();
    let rows = variants.min(MOST_ROWS);
    let column = |heading: &str, align, cell: &dyn Fn(usize) -> String| {
        TextColumn::new(heading, align, (0..rows).map(cell))
    };

    let mut columns = label_columns(&run.labels, rows);
    for shown in S::SHOWN.iter().filter(|shown| variants > 1 || shown.column != "diff") {
        columns.push(column(shown.heading, Align::Right, &|variant| match shown.column {
            "diff" if variant == run.plan.baseline && !run.plan.is_exact_only() => {
                "baseline".to_owned()
            }
            _ => summary.figure(variant, shown),
        }));
    }
    if !run.plan.is_exact_only() {
        let unit = work_unit::<S>();
        columns.push(column(unit, Align::Right, &|variant| {
            count(summary.cell(variant, unit).as_number().unwrap_or(0.0))
        }));
        columns.push(column("stopped by", Align::Left, &|variant| {
            summary.cell(variant, "stopped_by").to_string()
        }));
    }

    let mut table = text_table(columns);
    if rows < variants {
        table += &format!("\n... and {} more variants in summary.csv", variants - rows);
    }
    table
}

/// A column for each axis of the grid says as much as the long names do, in less room.
fn label_columns(labels: &Labels, rows: usize) -> Vec<TextColumn> {
    let name = |variant: usize| match labels.axes {
        0 => labels.names[variant].clone(),
        _ => labels.group(variant).unwrap_or_default().to_owned(),
    };
    let names = TextColumn::new("variant", Align::Left, (0..rows).map(name));
    let axes = (0..labels.axes).map(|axis| {
        let cells = labels.values[..rows].iter().map(|values| values[axis].to_string());
        TextColumn::new(labels.column(labels.keys[axis], &[]), Align::Left, cells)
    });
    [names].into_iter().chain(axes).collect()
}

/// Targets that were not met, with what to do about it.
pub(super) fn warnings<S: Study>(run: &Run<S>, summary: &Summary) -> Vec<String> {
    let causes = [
        (
            work_unit::<S>(),
            format!("reached the cap before the target: raise `{}` to go on", S::WORK_KEY),
        ),
        (
            "max_time",
            "ran out of time before the target: to go on, repeat the run or its shards, without --fresh".to_owned(),
        ),
        ("no_headline", format!("stopped with no `{}` to hold to the target", S::HEADLINE)),
    ];
    let warning = |(stopped_by, cause): (&str, String)| {
        let with_target = (0..run.plan.variants.len())
            .filter(|&variant| run.plan.variants[variant].limits.has_target());
        let stopped = with_target
            .filter(|&variant| *summary.cell(variant, "stopped_by") == stopped_by.into())
            .count();
        (stopped > 0).then(|| format!("{} {cause}", plural(stopped, "variant")))
    };
    causes.into_iter().filter_map(warning).collect()
}

/// Such as " in 4.2s (1.20G rounds, 286M/s)".
pub(super) fn effort<S: Study>(played: f64, elapsed: Duration) -> String {
    let seconds = elapsed.as_secs_f64();
    let time = match seconds {
        ..60.0 => format!(" in {seconds:.1}s"),
        _ => format!(" in {}", humantime::format_duration(Duration::from_secs(elapsed.as_secs()))),
    };
    if played > 0.0 {
        format!("{time} ({} {}, {}/s)", count(played), work_unit::<S>(), count(played / seconds))
    } else {
        time
    }
}

/// The variants of a dry run, one to a line.
pub(super) fn listing<S: Study>(run: &Run<S>) -> String {
    let Labels { names, keys, values, axes, .. } = &run.labels;
    let line = |(variant, name): (usize, &String)| {
        let settings = keys
            .iter()
            .zip(&values[variant])
            .skip(*axes)
            .filter(|(_, value)| **value != Default::default());
        let settings: Vec<String> = settings
            .map(|(key, value)| format!("{}={value}", run.labels.column(key, &[])))
            .collect();
        if settings.is_empty() {
            name.clone()
        } else {
            format!("{name}  ({})", settings.join(", "))
        }
    };
    names.iter().enumerate().map(line).collect::<Vec<_>>().join("\n")
}

/// Such as "1 variant" or "96 variants".
pub(super) fn plural(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
