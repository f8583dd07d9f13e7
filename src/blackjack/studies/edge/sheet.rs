//! The game sheet has a variant's rules and standard figures on one page.

use super::Edge;
use super::estimates::FigureReader;
use super::outcomes::{Outcome, outcomes};
use super::standard_figures::STANDARD_FIGURES;
use crate::blackjack::studies::plain_figures::ROUNDS_PER_SHOE;
use crate::blackjack::studies::rule_words::rules_part;
use crate::blackjack::studies::settings::TableSettings;
use crate::blackjack::studies::side_bets;
use crate::engine::{Evaluation, Tally};
use crate::table::{Drawing, Figure, Measured, Plot, SheetEntry, SheetPart, Unit, count};

/// The page has room for this many results.
const MAX_OUTCOMES: usize = 28;

/// `figures` are the variant's row of the summary.
pub(super) fn plot(variant: &Evaluation<Edge>, figures: &[Figure]) -> Plot {
    let table = &variant.settings.table;
    let parts = [
        rules_part(table),
        standard_figures(variant, figures),
        results(variant),
        side_bets(variant),
    ];
    let parts = parts.into_iter().filter(|part| !part.rows.is_empty()).collect();
    let bet = if table.rules.switch.is_some() { "each of the two bets" } else { "the initial bet" };
    let mut caption = format!(
        "Amounts are for {bet}, with no insurance. The element of risk is the house edge over the \
        final wager, and a hit is a round that is won."
    );
    if table.dealing.seats.own > 1 {
        caption += " The edge and the wager are for each spot. The SD, the shares and the net results are for all together.";
    }
    if let rounds @ 1.. = variant.tally.work() {
        caption += &format!(
            " {} rounds were simulated, and ± is one standard error.",
            count(rounds as f64)
        );
    }
    caption.extend(gap(variant).map(|it| format!(" {it}")));
    Plot::new("The game sheet", caption, Drawing::Sheet("game sheet", parts))
}

/// Explains why some simulated figures are missing, if they are.
pub(super) fn gap(variant: &Evaluation<Edge>) -> Option<&'static str> {
    let is_partial = FigureReader::of(variant).details(variant.tally.sums()).is_none();
    (is_partial && variant.tally.work() > 0).then_some(
        "Some of these rounds were stored without their wagers and results. For those figures, \
        play them again with --fresh.",
    )
}

fn two_ways(title: &str, table: &TableSettings, rows: Vec<(String, Vec<SheetEntry>)>) -> SheetPart {
    let simulated = format!("Simulated, {}", table.dealing_in_brief());
    SheetPart::new(title, &["Exact, fresh shoe", &simulated], rows)
}

pub(super) fn standard_figures(variant: &Evaluation<Edge>, figures: &[Figure]) -> SheetPart {
    let all = STANDARD_FIGURES.map(|it| (Some(it.exact), it.simulated));
    let rows = all.into_iter().chain([(None, ROUNDS_PER_SHOE)]).map(|(exact, simulated)| {
        let entries = [exact, Some(simulated)].map(|figure| match figure {
            Some(figure) => SheetEntry::Number(figure.unit, Figure::find(figures, figure.name)),
            None => SheetEntry::Number(simulated.unit, None),
        });
        let words = simulated.words.trim_start_matches("share of ");
        (words[..1].to_uppercase() + &words[1..], entries.into())
    });
    two_ways("Figure", &variant.settings.table, rows.collect())
}

fn results(variant: &Evaluation<Edge>) -> SheetPart {
    let (mut all, unit) = (outcomes(variant), Unit::percent(5));
    let chance = |it: &Outcome| it.exact.or(it.simulated.map(|it| it.value)).unwrap_or(0.0);
    let mut chances: Vec<f64> = all.iter().map(chance).collect();
    chances.sort_by(|one, other| other.total_cmp(one));
    let left_out = chances.get(MAX_OUTCOMES).copied();
    all.retain(|it| left_out.is_none_or(|most| chance(it) > most));
    let row = |Outcome { net, exact, simulated }: &Outcome| {
        let label =
            format!("{}{}", if *net > 0.0 { "+" } else { "" }, Unit::number(0).as_given(*net));
        let simulated = SheetEntry::Number(Unit::percent(3), simulated.map(Measured::from));
        (label, vec![SheetEntry::exact(unit, *exact), simulated])
    };
    let title = match left_out {
        Some(_) => format!("Net result: the {} likeliest of {}", all.len(), chances.len()),
        None => "Net result".to_owned(),
    };
    two_ways(&title, &variant.settings.table, all.iter().rev().map(row).collect())
}

pub(super) fn side_bets(variant: &Evaluation<Edge>) -> SheetPart {
    let (reader, dealt) = (FigureReader::of(variant), variant.settings.table.dealing_in_brief());
    side_bets::summary_part(&reader.side_bets(), &reader.side_batches(&variant.batches), &dealt)
}
