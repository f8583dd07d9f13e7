//! This module puts actions into words.

use super::Advice;
use super::action::{Action, Deal, Step};
use super::shortlist::Topic;
use crate::monopoly::board::{Board, Money};
use crate::monopoly::play::State;
use crate::table::plural;

fn names(board: &Board, deeds: &[usize], separator: &str) -> String {
    let names: Vec<&str> = deeds.iter().map(|&deed| board.deed_name(deed)).collect();
    if names.is_empty() { "no deed".to_owned() } else { names.join(separator) }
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

impl Advice {
    pub(super) fn player(&self, seat: usize) -> String {
        self.games.players()[seat].name.clone().unwrap_or_else(|| format!("player {seat}"))
    }

    pub(super) fn swap(&self, Deal { partner, give, get, .. }: &Deal) -> String {
        let [give, get] = [give, get].map(|list| deeds(self.board(), list));
        format!("give {} {give} for {get}", self.player(*partner))
    }

    pub(super) fn words(&self, topic: Topic, action: &Action) -> String {
        let (board, has_card) =
            (self.board(), !self.position().players[self.me()].jail_cards.is_empty());
        match (action, topic) {
            (Action::OwnPlay, _) => "decline".into(),
            (&Action::Buy(deed), _) => format!("buy {}", board.deed_name(deed)),
            (&Action::Decline { deed, .. }, Topic::Buy) => {
                format!("decline {}", board.deed_name(deed))
            }
            (Action::Decline { bid: 0, .. }, _) => "do not bid".into(),
            (Action::Decline { bid, .. }, _) => format!("bid up to {bid}"),
            (Action::Trade(_), Topic::Offer) => "accept".into(),
            (Action::Trade(deal), _) => format!("{}, and {}", self.swap(deal), payment(deal.cash)),
            (Action::Wait, _) => "wait a turn".into(),
            (Action::NeverTrade, _) => "never trade".into(),
            (Action::Develop(steps), _) => developments(board, steps),
            (Action::Jail { leaves: false, .. }, _) => "stay, and throw for a double".into(),
            (Action::Jail { .. }, _) => if has_card { "use a card" } else { "pay the fine" }.into(),
        }
    }

    /// Returns the price, bid or cost that goes with an action.
    pub(super) fn amount(&self, topic: Topic, action: &Action) -> Option<Money> {
        let (board, player) = (self.board(), &self.position().players[self.me()]);
        match action {
            &Action::Buy(deed) => Some(board.deeds[deed].price),
            &Action::Decline { bid, .. } if topic == Topic::Bid => Some(bid),
            Action::Trade(deal) => Some(deal.cash),
            Action::Develop(steps) => Some(steps.iter().map(|it| it.cost(board).max(0)).sum()),
            Action::Jail { leaves: true, .. } if player.jail_cards.is_empty() => {
                Some(self.games.common.rules.jail_fine)
            }
            _ => None,
        }
    }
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
