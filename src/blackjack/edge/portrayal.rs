//! The `edge` study in the report: the EV, and the chart in colour.

use super::Edge;
use crate::blackjack::card::Rank;
use crate::blackjack::chart::{Chart, ChartRow, Code};
use crate::engine::{Merit, Portrayal, Subject};
use crate::table::{Drawing, Exhibit, Grid, Patch, Tone, Unit};

const EV: Unit = Unit::percent(3);

pub(super) const PORTRAYAL: Portrayal<Edge> = Portrayal {
    merit: Some(Merit { name: "EV", unit: EV, stand_in: Some("exact_ev") }),
    exact: Some(("exact_ev", "exact value for a fresh shoe")),
    answer,
    exhibits,
};

fn answer(subject: &Subject<Edge>) -> Option<String> {
    let exact = subject.figure("exact_ev")?.value;
    let side = if exact > 0.0 { "player" } else { "house" };
    let edge = Unit::percent(4).exact(exact.abs());
    let mut answer = format!("From a fresh shoe, the {side} has an edge of {edge} of the bet.");
    if let Some(simulated) = subject.figure("ev") {
        answer += &format!(" As the table deals, the player's EV is {}.", EV.text(simulated));
    }
    Some(answer)
}

fn exhibits(subject: &Subject<Edge>) -> Vec<Exhibit> {
    let [chart, baseline] = [subject.findings, subject.baseline].map(|each| &each.analysis.chart);
    let remark = |row, up| {
        let [own, base] = [chart, baseline].map(|chart| chart.column(up).code(row));
        (own != base).then(|| format!("baseline: {}", base.label()))
    };
    vec![chart_exhibit("The strategy chart", chart, "the baseline's", remark)]
}

/// `remark` is for the cells that differ from the chart that `other` names.
pub(crate) fn chart_exhibit(
    title: &str,
    chart: &Chart,
    other: &str,
    remark: impl Fn(ChartRow, Rank) -> Option<String>,
) -> Exhibit {
    let patch = |row, up| {
        let code = chart.column(up).code(row);
        Patch { text: code.label().to_owned(), tone: tone(code), remark: remark(row, up) }
    };
    let grids = ["hard", "soft", "pair"].map(|kind| Grid {
        headings: [kind]
            .into_iter()
            .chain(Rank::COLUMNS.map(Rank::label))
            .map(Into::into)
            .collect(),
        rows: ChartRow::all()
            .filter(|row| row.labels().0 == kind)
            .map(|row| (row.labels().1, Rank::COLUMNS.map(|up| patch(row, up)).into()))
            .collect(),
    });
    let patches = grids.iter().flat_map(|grid| &grid.rows).flat_map(|(_, patches)| patches);
    let mut caption =
        "By the dealer's up card. A small letter says what to do otherwise.".to_owned();
    match patches.filter(|patch| patch.remark.is_some()).count() {
        0 => {}
        1 => caption += &format!(" The framed cell differs from {other}."),
        marked => caption += &format!(" The {marked} framed cells differ from {other}."),
    }
    let legend = [
        (Tone::Red, "H hit"),
        (Tone::Yellow, "S stand"),
        (Tone::Green, "D double"),
        (Tone::Blue, "P split"),
        (Tone::Violet, "R surrender"),
        (Tone::Plain, "N play the pair by its total"),
    ];
    let legend = legend.map(|(tone, meaning)| (tone, meaning.to_owned()));
    Exhibit::new(title, caption, Drawing::Grids(grids.into(), legend.into()))
}

fn tone(code: Code) -> Tone {
    match code {
        Code::Hit => Tone::Red,
        Code::Stand => Tone::Yellow,
        Code::DoubleElseHit | Code::DoubleElseStand => Tone::Green,
        Code::Split | Code::SplitElseHit => Tone::Blue,
        Code::SurrenderElseHit | Code::SurrenderElseStand | Code::SurrenderElseSplit => {
            Tone::Violet
        }
        Code::NoSplit => Tone::Plain,
    }
}
