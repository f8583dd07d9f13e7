//! This module puts deeds, payments and building plans into words.

use super::action::Step;
use crate::monopoly::board::{Board, Money};
use crate::monopoly::play::State;
use crate::table::plural;

fn names(board: &Board, deeds: &[usize], separator: &str) -> String {
    let names: Vec<&str> = deeds.iter().map(|&deed| board.deed_name(deed)).collect();
    names.join(separator)
}

pub(super) fn deeds(board: &Board, deeds: &[usize]) -> String {
    names(board, deeds, " + ")
}

pub(super) fn stock(state: &State) -> String {
    let count = |number: u32, noun| match number > u32::from(u16::MAX) {
        true => format!("unlimited {noun}s"),
        false => plural(number as usize, noun),
    };
    format!("{} and {}", count(state.houses, "house"), count(state.hotels, "hotel"))
}

pub(super) fn payment(cash: Money) -> String {
    format!("{} {}", if cash < 0 { "receive" } else { "pay" }, cash.abs())
}

pub(super) fn developments(board: &Board, steps: &[Step]) -> String {
    let verb_and_deed = |step: &Step| match *step {
        Step::Mortgage(deed) => ("mortgage", deed),
        Step::Lift(deed) => ("lift the mortgage on", deed),
        Step::Build(deed) => ("build on", deed),
    };
    // A phrase names each deed once, so that one level of building makes one phrase.
    let mut phrases: Vec<(&str, Vec<usize>)> = Vec::new();
    for (verb, deed) in steps.iter().map(verb_and_deed) {
        match phrases.last_mut() {
            Some((last, deeds)) if *last == verb && !deeds.contains(&deed) => deeds.push(deed),
            _ => phrases.push((verb, vec![deed])),
        }
    }
    let repeated = |same: &[(&str, Vec<usize>)]| {
        let times =
            if same.len() > 1 { format!(", {} times over", same.len()) } else { String::new() };
        format!("{} {}{times}", same[0].0, names(board, &same[0].1, ", "))
    };
    let parts: Vec<String> = phrases.chunk_by(PartialEq::eq).map(repeated).collect();
    if parts.is_empty() { "build nothing".to_owned() } else { parts.join("; then ") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::monopoly::testing::classic;

    #[test]
    fn levels_that_are_built_in_the_same_order_are_told_once() {
        let steps = [&[Step::Mortgage(27)], &[1, 0, 1, 0, 0].map(Step::Build)[..]].concat();
        assert_eq!(
            developments(&classic(), &steps),
            "mortgage Boardwalk; then build on Baltic Avenue, Mediterranean Avenue, 2 times over; \
            then build on Mediterranean Avenue"
        );
    }
}
