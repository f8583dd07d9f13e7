//! The trade has short names for the rules, as in `6D H17 DAS LS 6:5`.

use crate::study::Jargon;
use crate::table::{Cell, plural};

pub(super) const JARGON: Jargon = Jargon { term, setting_of };

/// Each switch has its name when it is on, and when it is off.
const SWITCHES: [(&str, [&str; 2]); 4] = [
    ("rules.hit_soft_17", ["H17", "S17"]),
    ("rules.double_after_split", ["DAS", "NDAS"]),
    ("rules.resplit_aces", ["RSA", "NRSA"]),
    ("rules.hit_split_aces", ["HSA", "NHSA"]),
];

const WORDS: [(&str, &str, &str); 11] = [
    ("rules.surrender", "none", "NS"),
    ("rules.surrender", "late", "LS"),
    ("rules.surrender", "early", "ES"),
    ("rules.surrender", "early_vs_ten", "ES10"),
    ("rules.double_on", "any", "DOA"),
    ("rules.double_on", "9 to 11", "D9"),
    ("rules.double_on", "10 to 11", "D10"),
    ("rules.double_on", "none", "ND"),
    ("rules.hole_card", "peek", "PEEK"),
    ("rules.hole_card", "enhc", "ENHC"),
    ("rules.hole_card", "obo", "OBO"),
];

/// No casino quotes odds on a larger stake.
const MAX_STAKE: u32 = 10;

/// Returns the trade's name for a setting at one value, if it has one.
fn term(key: &str, value: &Cell) -> Option<String> {
    Some(match (key, value) {
        ("rules.decks", Cell::Text(_)) => "infinite deck".to_owned(),
        ("rules.decks", decks) => format!("{decks}D"),
        ("rules.max_hands", Cell::Integer(1)) => "no splits".to_owned(),
        ("rules.max_hands", hands) => format!("SP{hands}"),
        ("rules.charlie", Cell::Integer(0)) => "no Charlie".to_owned(),
        ("rules.charlie", cards) => format!("{cards}-card Charlie"),
        ("rules.blackjack_pays", &Cell::Number(pays)) => odds(pays)?,
        ("rules.game", game) => {
            let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
            game.to_string().split('_').map(capital).collect::<Vec<_>>().join(" ")
        }
        // Scaling the text keeps 0.55 from becoming 55.00000000000001.
        ("table.penetration", share) => {
            format!("{}% dealt", format!("{share}e2").parse::<f64>().ok()?)
        }
        ("betting.spread", &Cell::Number(spread)) => format!("bets 1 to {spread}"),
        ("table.spots", &Cell::Integer(spots)) => plural(spots as usize, "spot"),
        ("table.other_players", Cell::Integer(0)) => "no other players".to_owned(),
        ("table.other_players", &Cell::Integer(others)) => plural(others as usize, "other player"),
        ("trips.progression", progression) => progression.to_string(),
        ("counting.system", system) => system.to_string(),
        ("learning.method", method) => method.to_string().replace('_', " "),
        (_, &Cell::Bool(is_on)) => {
            SWITCHES.iter().find(|(known, _)| *known == key)?.1[usize::from(!is_on)].to_owned()
        }
        (_, Cell::Text(word)) => WORDS.iter().find(|it| (it.0, it.1) == (key, word))?.2.to_owned(),
        _ => return None,
    })
}

pub(super) fn odds(pays: f64) -> Option<String> {
    let win = |stake: u32| (pays * f64::from(stake)).round();
    let stake = (1..=MAX_STAKE).find(|&stake| win(stake) / f64::from(stake) == pays)?;
    Some(format!("{}:{stake}", win(stake)))
}

/// Returns the setting that a short name stands for, as a config writes it.
fn setting_of(name: &str) -> Option<String> {
    let is_it = |term: &str| term.eq_ignore_ascii_case(name);
    let switch = SWITCHES.iter().find_map(|(key, terms)| {
        Some(format!("{key} = {}", terms.iter().position(|term| is_it(term))? == 0))
    });
    let word = WORDS.iter().find(|(.., term)| is_it(term));
    switch.or(word.map(|(key, word, _)| format!("{key} = \"{word}\"")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_as_the_trade_writes_them() {
        let pays = [1.5, 1.2, 1.0, 1.4, 1.59].map(|it| term("rules.blackjack_pays", &it.into()));
        assert_eq!(pays.map(Option::unwrap_or_default), ["3:2", "6:5", "1:1", "7:5", ""]);
        assert_eq!(term("table.penetration", &0.55.into()).unwrap(), "55% dealt");
    }
}
