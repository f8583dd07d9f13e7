//! The `counting` study in the report: results by count, and risk against bankroll.

use super::Counting;
use crate::engine::{Merit, Portrayal, Subject};
use crate::table::{Axis, Drawing, Exhibit, Measured, Plot, Series, Stroke, Unit};

const SCORE: Unit = Unit::number(1);
/// Rarer counts would squeeze the common ones together.
const RAREST: f64 = 0.001;
const RISK_STEPS: u32 = 60;

pub(super) const PORTRAYAL: Portrayal<Counting> = Portrayal {
    merit: Some(Merit { name: "SCORE", unit: SCORE, stand_in: None }),
    exact: None,
    answer,
    exhibits,
};

fn answer(subject: &Subject<Counting>) -> Option<String> {
    let Some(hourly) = subject.figure("ev_per_hour") else {
        let exact = Unit::percent(4).text(subject.figure("exact_ev")?);
        return Some(format!("Nothing was simulated. Off the top, the EV is {exact}."));
    };
    let hourly = Unit::number(2).text(hourly);
    let Some(score) = subject.figure("score") else {
        return Some(format!("The counter makes {hourly} units an hour: no win, so no SCORE."));
    };
    Some(format!(
        "The counter wins {hourly} units an hour, for a SCORE of {}. With a bankroll of {} units \
        the risk of ruin is {}.",
        SCORE.text(score),
        subject.findings.settings.betting.bankroll,
        Unit::percent(1).text(subject.figure("risk_of_ruin")?)
    ))
}

fn exhibits(subject: &Subject<Counting>) -> Vec<Exhibit> {
    let mut rows = subject.records("counts");
    rows.retain(|row| row.number("frequency").is_some_and(|frequency| frequency >= RAREST));
    let by_count = |title, caption, column, y, stroke| {
        let points = rows.iter().filter_map(|row| row.point("true_count", column));
        let (x, series) = (Axis::linear("count", Unit::number(0)), Series::new("", stroke, points));
        Exhibit::new(title, caption, Drawing::Plot(Plot { x, y, series: vec![series] }))
    };
    let (percent, bars) = (Unit::percent(1), Stroke::Bars(1.0));
    let (share, ev) = (Axis::linear("share of rounds", percent), Axis::linear("EV", percent));
    let units = Axis::linear("betting units", Unit::number(0));
    let mut exhibits = vec![
        by_count("Frequency by count", "Counts under 0.1% are left out.", "frequency", share, bars),
        by_count("EV by count", "For a bet of one unit.", "ev", ev, Stroke::Line),
        by_count("Bet by count", "The ramp that the figures are for.", "bet", units, bars),
    ];
    exhibits.extend(risk(subject));
    exhibits
}

/// The risk is exp(-2 × bankroll / Kelly bankroll), so that figure's interval gives the band.
fn risk(subject: &Subject<Counting>) -> Option<Exhibit> {
    let kelly = subject.figure("kelly_bankroll")?;
    let point = |step| {
        let bankroll = 3.0 * kelly.value * f64::from(step) / f64::from(RISK_STEPS);
        let risk = |kelly: f64| libm::exp(-2.0 * bankroll / kelly.max(f64::MIN_POSITIVE));
        let interval = kelly.interval.map(|(low, high)| (risk(low), risk(high)));
        (bankroll, Measured { interval, ..Measured::exact(risk(kelly.value)) })
    };
    let plot = Plot {
        x: Axis::linear("bankroll, in betting units", Unit::number(0)),
        y: Axis::linear("risk of ruin", Unit::percent(0)),
        series: vec![Series::new("", Stroke::Line, (0..=RISK_STEPS).map(point))],
    };
    let caption = "The chance of ever losing it all, with bets that are never resized.";
    Some(Exhibit::new("Risk against bankroll", caption, Drawing::Plot(plot)))
}
