//! This module reads the `[side_bets]` section of a config.

use super::names::{BetNames, all_names};
use crate::blackjack::side_bets::SideBet;
use crate::blackjack::studies::rule_settings::parse_odds;
use crate::blackjack::studies::settings::{SHOE, TableSettings};
use crate::config::{Diagnostic, Form, Kind, Reader, Value};

const MAX_PAYS: f64 = 1e6;
const ODDS: &str = "odds such as \"5:2\", or a number from 0 to a million";

/// These are the side bets at a table, in a fixed order.
#[derive(Clone)]
pub(crate) struct SideBets(pub(super) Vec<PayTable>);

#[derive(Clone)]
pub(super) struct PayTable {
    pub names: &'static BetNames,
    /// Each outcome pays so much to 1.
    pub pays: Vec<f64>,
}

impl SideBets {
    pub fn read(reader: &mut Reader, table: &TableSettings) -> Self {
        Self(all_names().iter().filter_map(|names| read_bet(reader, names, table)).collect())
    }
}

/// A bet is on once any of its keys is given, unless it is switched off.
fn read_bet(
    reader: &mut Reader,
    names: &'static BetNames,
    table: &TableSettings,
) -> Option<PayTable> {
    let (bet, odds) = (names.bet, [Form::Text, Form::AnyNumber]);
    let is_on = reader.parse(&names.section, &[Form::Switch], "true or false", |it| {
        it.switch().map_err(|it| it.help(format!("its pay table is `{}`", names.pays)))
    });
    let forms = [Form::List(&odds), Form::Table];
    let expected = "the odds of each outcome, as a list or by name";
    let given = reader.parse(&names.pays, &forms, expected, |it| parse_pays(it, bet));
    let by_name = |key: &'static String| {
        // A whole table that is swept or set stands instead of the file's single outcomes.
        let is_in_force = reader.is_overridden(key) || !reader.is_overridden(&names.pays);
        let pays = reader.read(key, &odds, ODDS, parse_pay).filter(|_| is_in_force);
        reader.shown(key, pays)
    };
    let by_name: Vec<Option<f64>> = names.outcomes.iter().map(by_name).collect();
    let is_given = given.is_some() || by_name.iter().any(Option::is_some);
    reader.show(&names.section, is_on.or(is_given.then_some(true)));
    if !is_on.unwrap_or(is_given) {
        return None;
    }

    // The usual table would mislead beside the outcomes that override it.
    let is_shown = given.is_some() || !is_given;
    let pays = given.unwrap_or_else(|| usual_pays(bet));
    reader.show(&names.pays, is_shown.then(|| pays_text(&pays)));
    if let Some(diagnostic) = obstacle(reader, names, table) {
        let keys = [&names.section, &names.pays].into_iter().chain(&names.outcomes);
        reader.reject_with(&keys.map(String::as_str).collect::<Vec<_>>(), diagnostic);
    }
    let pays = by_name.into_iter().zip(pays).map(|(own, listed)| own.unwrap_or(listed));
    Some(PayTable { names, pays: pays.collect() })
}

fn obstacle(reader: &Reader, names: &BetNames, table: &TableSettings) -> Option<Diagnostic> {
    let key = &names.section;
    if names.bet.needs_decks() && reader.is_in_force(SHOE) {
        let cause = format!("`{SHOE}` has only ranks, but `{key}` needs suits and faces");
        return Some(Diagnostic::new(cause).help("give `rules.decks` instead"));
    }
    let is_seen = names.bet.name == "insurance" && table.rules.dealer_exposed;
    is_seen.then(|| {
        Diagnostic::new(format!("`{key}` is not offered where both of the dealer's cards show"))
    })
}

/// With slashes, a spreadsheet would take some tables for dates.
pub(super) fn pays_text(pays: &[f64]) -> String {
    pays.iter().map(f64::to_string).collect::<Vec<_>>().join(" ")
}

fn usual_pays(bet: &SideBet) -> Vec<f64> {
    bet.outcomes.iter().map(|&(_, pays)| pays).collect()
}

fn parse_pay(value: &Value) -> Option<f64> {
    parse_odds(value).filter(|pays| (0.0..=MAX_PAYS).contains(pays))
}

/// An outcome that a table does not name pays as usual.
fn parse_pays(value: &Value, bet: &SideBet) -> Result<Vec<f64>, Diagnostic> {
    let outcomes = || bet.outcomes.iter().map(|&(name, _)| name);
    let order = format!("the outcomes are {}", outcomes().collect::<Vec<_>>().join(", "));
    let parse = |value: &Value, name: &str| {
        parse_pay(value).ok_or_else(|| value.is_not(format!("{ODDS} for `{name}`")))
    };
    match &value.kind {
        Kind::List(items) if items.len() == bet.outcomes.len() => {
            items.iter().zip(outcomes()).map(|(item, name)| parse(item, name)).collect()
        }
        Kind::Table(entries) => entries.iter().try_fold(usual_pays(bet), |mut pays, entry| {
            let unknown = || {
                let diagnostic = Diagnostic::new(format!("has no outcome `{}`", entry.key));
                diagnostic.help(order.clone()).suggest(&entry.key, outcomes())
            };
            let place = outcomes().position(|name| name == entry.key).ok_or_else(unknown)?;
            pays[place] = parse(&entry.value, &entry.key)?;
            Ok(pays)
        }),
        Kind::Integer(_) | Kind::Number(_) | Kind::Text(_) if bet.outcomes.len() == 1 => {
            Ok(vec![parse(value, bet.outcomes[0].0)?])
        }
        _ => Err(value.is_not(format!("a list of {} odds", bet.outcomes.len())).help(order)),
    }
}
