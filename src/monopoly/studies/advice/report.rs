//! The report of the `advice` study shows the position, the answers with their reasons, and how the
//! alternatives fare.

use super::Advice;
use super::answers::{Answer, Outcome, answers};
use super::panels::Panel;
use super::prices::Prices;
use super::text::assumptions;
use super::topic::Topic;
use crate::stats::Estimate;
use crate::study::{ReportLayout, Subject};
use crate::table::{
    Axis, Drawing, Measured, Plot, RankingEntry, Series, SheetEntry, SheetPart, Stroke, Unit,
    XyPlot,
};

const SHARE: Unit = Unit::percent(1);

impl ReportLayout for Advice {
    fn answer(subject: &Subject<Self>) -> Option<String> {
        let advised = |answer: &Answer| {
            let words = answer.words(answer.advised()?);
            Some(match answer.topic() {
                Topic::Offer => format!("{words} the offer"),
                Topic::Trade if answer.action(answer.advised()?).deal().is_none() => {
                    "make no trade now".into()
                }
                _ => words,
            })
        };
        let actions: Vec<String> = answers(subject.variant).iter().filter_map(advised).collect();
        let answer = match actions[..] {
            [] => "The position poses no question.".to_owned(),
            _ => format!("The advice: {}.", actions.join(" · ")),
        };
        Some(format!("{answer} {}", assumptions(subject.variant).replace('`', "")))
    }

    fn plots(subject: &Subject<Self>) -> Vec<Plot> {
        let (settings, answers) = (subject.variant.settings, answers(subject.variant));
        let parts = answers.iter().map(reasons).chain([by_panel(&answers), settings.holdings()]);
        let parts = parts.chain(answers.iter().map(everyone)).filter(|part| !part.rows.is_empty());
        let caption = "Each question starts from the position as it stands. Figures come from fresh \
            games, which had no part in the search, and ± is one standard error.";
        let sheet = Plot::new("The answers", caption, Drawing::Sheet("reasons", parts.collect()));
        let charts = answers.iter().flat_map(|answer| [alternatives(answer), prices(answer)]);
        [settings.board_plot(), sheet].into_iter().chain(charts.flatten()).collect()
    }
}

fn share(estimate: Option<Estimate>) -> SheetEntry {
    SheetEntry::Number(SHARE, estimate.map(Measured::from))
}

fn reasons(answer: &Answer) -> SheetPart {
    let row = |label: &str, text: String| (label.to_owned(), vec![SheetEntry::Text(text)]);
    let advised = answer.advised().map(|place| row("Answer", answer.words(place)));
    let others = [("Weak rivals", Panel::Weak), ("Strong rivals", Panel::Strong)];
    let others = others.into_iter().filter_map(|(label, it)| Some(row(label, answer.against(it)?)));
    let rows = advised.into_iter().chain([row("Why", answer.reasons())]).chain(others);
    SheetPart::new(answer.topic().name(), &[], rows)
}

/// Gives the win chance after each answer, against each panel.
fn by_panel(answers: &[Answer]) -> SheetPart {
    let row = |answer: &Answer| {
        let (advised, me) = (answer.advised()?, answer.variant.settings.me());
        let chances = Panel::ALL.map(|panel| share(answer.wins(panel).chance(me, advised)));
        Some((answer.topic().name().to_owned(), chances.into()))
    };
    let headings = ["Assumed rivals", "Weak rivals", "Strong rivals"];
    SheetPart::new("Win chance after the answer", &headings, answers.iter().filter_map(row))
}

fn everyone(answer: &Answer) -> SheetPart {
    let row = |(seat, figures): (usize, [Estimate; 3])| {
        (answer.variant.settings.player(seat), figures.map(|it| share(Some(it))).into())
    };
    let title = format!("Win chances and the {}", answer.topic().name());
    SheetPart::new(title, &["With it", "Without", "Gain"], answer.everyone().into_iter().map(row))
}

/// Plots the alternatives, the advised one first. There is no plot if it was the only one.
fn alternatives(answer: &Answer) -> Option<Plot> {
    let outcomes = answer.outcomes(Panel::Assumed);
    let [advised, _, ..] = &outcomes[..] else { return None };
    let caption = format!(
        "Each action's win chance less that of the advised one, which comes first and wins {}. \
        Lines are 95% intervals, from games on the same dice.",
        SHARE.text(advised.win_chance?.into())
    );
    let entry = |it: &Outcome| {
        let diff = if it.is_advised { Measured::exact(0.0) } else { it.diff?.into() };
        Some(RankingEntry {
            stands_out: it.is_advised,
            ..RankingEntry::new(answer.words(it.place), diff)
        })
    };
    let title = format!("Alternatives: {}", answer.topic().name());
    Some(Plot::new(
        title,
        caption,
        Drawing::Ranking(SHARE, outcomes.iter().filter_map(entry).collect()),
    ))
}

fn prices(answer: &Answer) -> Option<Plot> {
    let (prices, settings) = (Prices::of(answer)?, answer.variant.settings);
    let curve = |side: usize| {
        let points = prices.gains(side).into_iter().map(|(cash, gain)| (cash as f64, gain.into()));
        Series::new(settings.player(prices.seats[side]), Stroke::Line, points)
    };
    let level = prices.ladder.rungs.iter().map(|&(cash, _)| (cash as f64, Measured::exact(0.0)));
    let series = vec![curve(0), curve(1), Series::new("no trade", Stroke::Dashed, level)];
    let (x, y) = (
        Axis::linear("cash that you pay", Unit::number(0)),
        Axis::linear("gain in win chance", SHARE),
    );
    let caption = format!(
        "You {}. Both gain where both lines are above zero. Bands are 95% intervals.",
        settings.swap(prices.deal)
    );
    let title = format!("The price of the {}", answer.topic().name());
    Some(Plot::new(title, caption, Drawing::XyPlot(XyPlot { x, y, series })))
}
