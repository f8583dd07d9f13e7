//! This module writes the advice as tables.

use super::answers::{Answer, answers};
use super::panels::Panel;
use super::prices::{Limit, Prices};
use super::text::text;
use super::{Advice, OFFER_GAINS, Variant};
use crate::study::{DIFF, FigureInfo, Shown, Tabulate};
use crate::table::{Cell, Figure, Table, Unit};

const ADVICE_FILE: &str = "advice.txt";

const SHARE: Unit = Unit::percent(1);
const OFFER_GAIN: FigureInfo = FigureInfo::estimate(OFFER_GAINS[0], "gain by the offer", SHARE);
const PARTNER_GAIN: FigureInfo =
    FigureInfo::estimate(OFFER_GAINS[1], "partner's gain by the offer", SHARE);

impl Tabulate for Advice {
    const WORK_KEY: &str = "simulation.games";
    const HEADLINE: &str = "win_chance";
    const FILES: &[&str] = &[
        "advice.csv",
        "opponents.csv",
        "chances.csv",
        "prices.csv",
        "break_even.csv",
        ADVICE_FILE,
    ];

    fn figures() -> &'static [FigureInfo] {
        const { &[FigureInfo::estimate(Self::HEADLINE, "win chance", SHARE), OFFER_GAIN, PARTNER_GAIN] }
    }

    fn shown() -> &'static [Shown] {
        const {
            &[
                Shown::percent(Self::HEADLINE, "win chance %", 1),
                Shown::of(OFFER_GAIN, "offer's gain %"),
                Shown::of(PARTNER_GAIN, "partner's gain %"),
                Shown::percent(DIFF, "headline against baseline %", 1),
            ]
        }
    }

    fn figure_of_sweep(keys: &[&str]) -> Option<&'static str> {
        keys.iter().any(|key| key.starts_with("advice.offer.")).then_some(OFFER_GAIN.name)
    }

    fn lack_of(&self, figure: &str) -> Option<String> {
        (OFFER_GAINS.contains(&figure) && self.offer.is_none())
            .then(|| "there is no [advice.offer]".to_owned())
    }

    fn simulated_figures(variant: &Variant, _: &Variant) -> Vec<Figure> {
        Figure::of_estimates(variant.other_estimates())
    }

    fn tables(variant: &Variant, _: &Variant) -> Vec<Table> {
        let answers = answers(variant);
        let deals = [chances(&answers), prices(&answers), break_even(&answers)];
        let deals = deals.into_iter().filter(|table| !table.rows().is_empty());
        [advice(&answers), opponents(&answers)].into_iter().chain(deals).collect()
    }

    fn documents(variant: &Variant, name: &str) -> Vec<(&'static str, String)> {
        vec![(ADVICE_FILE, format!("Variant {name}.\n{}\n", text(variant)))]
    }

    fn close_up(variant: &Variant, only: bool) -> Option<String> {
        Some(if only {
            text(variant)
        } else {
            format!("Each variant's advice is in {ADVICE_FILE}.")
        })
    }

    fn notes(&self) -> Vec<&'static str> {
        vec!["Win chances are of all games. A game that reaches `table.max_rounds` has no winner."]
    }
}

/// Makes a table whose `labels` are followed by `shares`, each with its error.
fn table(name: &'static str, labels: &[&str], shares: &[&str]) -> Table {
    let estimates = shares.iter().flat_map(|&name| [name.to_owned(), format!("{name}_se")]);
    Table::new(name, labels.iter().map(|&it| it.to_owned()).chain(estimates)).in_percent(shares)
}

const OUTCOME_LABELS: [&str; 4] = ["question", "action", "amount", "advised"];
const OUTCOME_SHARES: [&str; 4] = ["win_chance", "diff", "partner_diff", "finished"];

/// Returns a row for each alternative, whose `advised` says whether it is the answer to this panel.
fn outcome_rows(answer: &Answer, panel: Panel) -> Vec<Vec<Cell>> {
    let (settings, topic, best) =
        (answer.variant.settings, answer.topic(), answer.best_against(panel));
    let rows = answer.outcomes(panel).into_iter().map(|it| {
        let labels = [
            topic.name().into(),
            answer.words(it.place).into(),
            settings.amount(topic, it.action).map(Cell::Integer).into(),
            (Some(it.place) == best).into(),
        ];
        let figures = [it.win_chance, it.diff, it.partner_diff, it.finished].map(Cell::with_error);
        labels.into_iter().chain(figures.into_iter().flatten()).collect()
    });
    rows.collect()
}

fn advice(answers: &[Answer]) -> Table {
    let mut table = table("advice", &OUTCOME_LABELS, &OUTCOME_SHARES);
    answers.iter().flat_map(|it| outcome_rows(it, Panel::Assumed)).for_each(|row| table.push(row));
    table
}

fn opponents(answers: &[Answer]) -> Table {
    let labels = [&["opponents", "bots", "games"], &OUTCOME_LABELS[..]].concat();
    let mut table = table("opponents", &labels, &OUTCOME_SHARES);
    for (panel, answer) in
        Panel::ALL.into_iter().flat_map(|it| answers.iter().map(move |each| (it, each)))
    {
        let settings = answer.variant.settings;
        let bots = panel.describe(settings.games.players(), settings.me());
        let labels: [Cell; 3] =
            [panel.name().into(), bots.into(), answer.wins(panel).games().into()];
        outcome_rows(answer, panel)
            .into_iter()
            .for_each(|row| table.push([&labels[..], &row].concat()));
    }
    table
}

fn chances(answers: &[Answer]) -> Table {
    let shares = ["with_trade", "without_trade", "gain"];
    let mut table = table("chances", &["question", "player", "name"], &shares);
    for answer in answers {
        for (seat, figures) in answer.everyone() {
            let name = answer.variant.settings.games.players()[seat].name.clone();
            let labels = [answer.topic().name().into(), (seat as u64).into(), name.into()];
            table.push(
                labels
                    .into_iter()
                    .chain(figures.into_iter().flat_map(|it| Cell::with_error(Some(it)))),
            );
        }
    }
    table
}

fn with_prices<'a>(answers: &'a [Answer]) -> impl Iterator<Item = ([Cell; 2], Prices<'a>)> {
    answers.iter().filter_map(|answer| {
        let prices = Prices::of(answer)?;
        let swap = answer.variant.settings.swap(prices.deal);
        Some(([answer.topic().name().into(), swap.into()], prices))
    })
}

fn prices(answers: &[Answer]) -> Table {
    let mut table = table("prices", &["question", "swap", "cash"], &["gain", "partner_gain"]);
    for (labels, prices) in with_prices(answers) {
        for ((cash, own), (_, other)) in prices.gains(0).into_iter().zip(prices.gains(1)) {
            let gains = [own, other].into_iter().flat_map(|gain| Cell::with_error(Some(gain)));
            table.push(labels.iter().cloned().chain([Cell::Integer(cash)]).chain(gains));
        }
    }
    table
}

fn break_even(answers: &[Answer]) -> Table {
    let mut table =
        Table::new("break_even", ["question", "swap", "player", "gains", "cash", "cash_se"]);
    for (labels, prices) in with_prices(answers) {
        for (side, towards) in ["below", "above"].into_iter().enumerate() {
            let (gains, cash) = match prices.limit(side) {
                Limit::Always => ("always", None),
                Limit::Never => ("never", None),
                Limit::At(cash) => (towards, Some(cash)),
            };
            let who = [(prices.seats[side] as u64).into(), gains.into()];
            table.push(labels.iter().cloned().chain(who).chain(Cell::with_error(cash)));
        }
    }
    table
}
