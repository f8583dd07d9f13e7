//! `simrun hand` prints the EVs of one blackjack hand. It writes no file.

use super::arguments::HandQuestion;
use super::console::Console;
use super::overview::TEXT_WIDTH;
use crate::blackjack::HandRules;
use crate::config::{Document, Source};
use crate::run::{Catalog, Failure};

pub(super) fn answer(question: &HandQuestion, console: &Console) -> Result<(), Failure> {
    let HandQuestion { cards, up_card, gone, config, assignments, csv } = question;
    let document = match config {
        Some(path) => Document::load(path, assignments)?,
        None => Document::parse(Source::new("", "", Default::default()), assignments)?,
    };
    let (rules, baseline, warnings) =
        Catalog::built_in(&[]).baseline_as::<HandRules>("blackjack", &document)?;
    let keys = assignments.iter().filter_map(|it| Some(it.split_once('=')?.0.trim()));
    let idle = keys.filter(|&key| !HandRules::uses(key) && key != "baseline");
    idle.for_each(|key| console.warn(format_args!("`{key}` has no bearing on one hand")));
    warnings.iter().for_each(|warning| console.warn(warning));

    let answer = rules.answer(cards, up_card, &gone.join(","))?;
    let variant = baseline.map(|name| format!("Variant: the config's baseline, {name}"));
    let options = textwrap::Options::new(TEXT_WIDTH).initial_indent("  ").subsequent_indent("    ");
    let lines =
        variant.into_iter().chain(answer.assumptions()).map(|it| textwrap::fill(&it, &options));
    let assumed = format!("Assumed:\n{}", lines.collect::<Vec<_>>().join("\n"));
    let rest = answer.remarks().into_iter().chain([assumed]).collect::<Vec<_>>().join("\n\n");
    if *csv {
        console.report(rest);
        return console.deliver(&answer.csv());
    }
    console.deliver(&format!("{}\n\n{rest}", answer.table()))
}
