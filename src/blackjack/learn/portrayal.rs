//! The `learn` study in the report: the learned chart, and how its shortfall shrinks.

use super::Learn;
use crate::blackjack::card::Rank;
use crate::blackjack::chart::ChartRow;
use crate::blackjack::edge::portrayal::chart_exhibit;
use crate::engine::{Merit, Portrayal, Subject};
use crate::table::{Axis, Drawing, Exhibit, Plot, Record, Series, Stroke, Unit, count};

const EV: Unit = Unit::percent(4);

pub(super) const PORTRAYAL: Portrayal<Learn> = Portrayal {
    merit: Some(Merit { name: "learned EV", unit: EV, stand_in: None }),
    exact: Some(("optimal_ev", "best chart's EV")),
    answer,
    exhibits,
};

fn answer(subject: &Subject<Learn>) -> Option<String> {
    let best = EV.text(subject.figure("optimal_ev")?);
    let Some(learned) = subject.figure("policy_ev") else {
        return Some(format!("Nothing has been learned. The best chart has an EV of {best}."));
    };
    Some(format!(
        "After {} rounds the learned chart has an EV of {}, against {best} for the best chart. \
        They agree in {} of the cells.",
        count(subject.figure("rounds")?.value),
        EV.text(learned),
        Unit::percent(1).text(subject.figure("agreement")?)
    ))
}

fn exhibits(subject: &Subject<Learn>) -> Vec<Exhibit> {
    let Some(stage) = &subject.findings.tally.0 else { return Vec::new() };
    let cell = |row: &Record| ["kind", "hand", "up_card"].map(|column| row.text(column));
    let differences: Vec<_> =
        subject.records("differences").into_iter().map(|row| (cell(&row), row)).collect();
    let remark = |row: ChartRow, up: Rank| {
        let (kind, hand) = row.labels();
        let (_, found) = differences.iter().find(|(cell, _)| *cell == [kind, &hand, up.label()])?;
        let cost = Unit::percent(5).text(found.measured("cost")?);
        Some(format!("best: {}; this costs {cost}", found.text("best")))
    };
    let curve = subject.records("convergence");
    let points = curve.iter().filter_map(|row| row.point("rounds", "shortfall"));
    let shortfall = Plot {
        x: Axis::logarithmic("rounds", Unit::number(0)),
        y: Axis::logarithmic("shortfall", EV),
        // Less than this is the solver's rounding.
        series: vec![Series::new("", Stroke::Line, points.filter(|(_, y)| y.value > 1e-12))],
    };
    vec![
        chart_exhibit("The learned chart", &stage.score.chart, "the best chart's", remark),
        Exhibit::new(
            "What is left to learn",
            "The best chart's EV less the learned one's, where that is above 0.",
            Drawing::Plot(shortfall),
        ),
    ]
}
