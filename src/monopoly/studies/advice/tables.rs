//! This module writes the advice as a table and as text.

use super::questions::{Alternative, Question};
use super::{Advice, AdviceTally, Measure};
use crate::engine::Evaluation;
use crate::stats::Estimate;
use crate::study::{DIFF, FigureInfo, Shown, Tabulate};
use crate::table::{Cell, Table, Unit};

/// A difference of fewer standard errors settles nothing.
const CLEAR: f64 = 2.0;
const WIDTH: usize = 100;
/// The margin is wide enough for a topic and its colon.
const MARGIN: &str = "       ";

const ADVICE_FILE: &str = "advice.txt";

impl Tabulate for Advice {
    const WORK_KEY: &str = "simulation.games";
    const HEADLINE: &str = "win_chance";
    const FILES: &[&str] = &["advice.csv", ADVICE_FILE];

    fn figures() -> &'static [FigureInfo] {
        const { &[FigureInfo::estimate(Self::HEADLINE, "win chance", Unit::percent(1))] }
    }

    fn shown() -> &'static [Shown] {
        const {
            &[
                Shown::percent(Self::HEADLINE, "win chance %", 1),
                Shown::percent(DIFF, "against baseline %", 1),
            ]
        }
    }

    fn tables(variant: &Evaluation<Self>, _: &Evaluation<Self>) -> Vec<Table> {
        vec![table(variant)]
    }

    fn documents(variant: &Evaluation<Self>, name: &str) -> Vec<(&'static str, String)> {
        vec![(ADVICE_FILE, format!("Variant {name}. {}\n", text(variant)))]
    }

    fn close_up(variant: &Evaluation<Self>, only: bool) -> Option<String> {
        only.then(|| text(variant))
    }

    fn notes(&self) -> Vec<&'static str> {
        vec!["Win chances are of all games. A game that reaches `table.max_rounds` has no winner."]
    }
}

/// An outcome says how an alternative's games went.
pub(super) struct Outcome<'a> {
    pub alternative: &'a Alternative,
    pub win_chance: Option<Estimate>,
    finished: Option<Estimate>,
    /// This is the win chance less the advised alternative's, which itself has `None`.
    pub diff: Option<Estimate>,
    partner_diff: Option<Estimate>,
}

pub(super) fn outcomes<'a>(
    Evaluation { follow_up: questions, tally, .. }: &'a Evaluation<Advice>,
) -> Vec<(&'a Question, Vec<Outcome<'a>>)> {
    let mut places = AdviceTally::FIRST_ALTERNATIVE..;
    let of_question = |question: &'a Question| {
        let outcome = |((rank, alternative), place)| {
            let diff = |measure| tally.gain(place, measure).filter(|_| rank > 0);
            Outcome {
                alternative,
                win_chance: tally.share(place, Measure::Won),
                finished: tally.share(place, Measure::Finished),
                diff: diff(Measure::WonMore),
                partner_diff: question.partner.and(diff(Measure::PartnerWonMore)),
            }
        };
        (question, question.alternatives.iter().enumerate().zip(&mut places).map(outcome).collect())
    };
    questions.iter().flatten().map(of_question).collect()
}

fn table(variant: &Evaluation<Advice>) -> Table {
    let shares = ["win_chance", "diff", "partner_diff", "finished"];
    let estimates = shares.into_iter().flat_map(|name| [name.to_owned(), format!("{name}_se")]);
    let labels = ["question", "action", "amount", "advised"].map(String::from);
    let mut table = Table::new("advice", labels.into_iter().chain(estimates)).in_percent(&shares);
    for (question, outcomes) in outcomes(variant) {
        for (rank, outcome) in outcomes.into_iter().enumerate() {
            let Outcome { alternative, win_chance, finished, diff, partner_diff } = outcome;
            let labels = [
                question.topic.as_str().into(),
                alternative.action.as_str().into(),
                alternative.amount.map(Cell::Integer).into(),
                (rank == 0).into(),
            ];
            let figures = [win_chance, diff, partner_diff, finished].map(Cell::with_error);
            table.push(labels.into_iter().chain(figures.into_iter().flatten()));
        }
    }
    table
}

fn text(variant: &Evaluation<Advice>) -> String {
    let player = variant.settings.games.position.as_ref().map_or(0, |position| position.turn);
    let mut text = format!("Advice for player {player}\n");
    let mut write = |margin: &str, line: &str| {
        let indent = " ".repeat(margin.chars().count());
        let options =
            textwrap::Options::new(WIDTH).initial_indent(margin).subsequent_indent(&indent);
        text += &(textwrap::fill(line, options) + "\n");
    };
    for (question, outcomes) in outcomes(variant) {
        let topic = format!("{:1$}", format!("{}:", question.topic), MARGIN.len());
        write("", "");
        let Some(advised) = outcomes.first() else {
            write(&topic, &question.reason);
            continue;
        };
        write(&topic, &advised.alternative.action);
        write(MARGIN, &question.reason);
        for outcome in &outcomes {
            let Some(chance) = outcome.win_chance else { continue };
            let mut line = outcome.alternative.action.clone();
            for (whose, diff) in [("", outcome.diff), ("partner ", outcome.partner_diff)] {
                let Some(diff) = diff else { continue };
                let (value, error) = (100.0 * diff.value, 100.0 * diff.standard_error);
                line += &format!(" ({whose}{value:+.1} ± {error:.1})");
            }
            let (value, error) = (100.0 * chance.value, 100.0 * chance.standard_error);
            write(&format!("{MARGIN}wins {value:5.1} ± {error:.1}%  "), &line);
        }
        verdict(&outcomes).inspect(|verdict| write(MARGIN, verdict));
    }
    text
}

/// Returns what the play-outs say of the advice, or `None` if there was nothing to compare.
fn verdict(outcomes: &[Outcome]) -> Option<String> {
    let diffs = || outcomes.iter().filter_map(|outcome| Some((outcome.alternative, outcome.diff?)));
    let is_clear = |diff: &Estimate| diff.value.abs() > CLEAR * diff.standard_error;
    let better = diffs().filter(|(_, diff)| diff.value > 0.0 && is_clear(diff));
    diffs().next()?;
    Some(match better.max_by(|one, other| one.1.value.total_cmp(&other.1.value)) {
        Some((best, _)) => format!("Against these players, the play-outs prefer: {}.", best.action),
        None if diffs().all(|(_, diff)| is_clear(&diff)) => "The play-outs confirm it.".to_owned(),
        None => "No alternative does clearly better.".to_owned(),
    })
}
