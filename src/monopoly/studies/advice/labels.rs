//! This module gives each action its label and its amount, with the players' names.

use super::Advice;
use super::action::{Action, Deal};
use super::topic::Topic;
use super::wording::{deeds, developments, payment};
use crate::monopoly::board::Money;

impl Advice {
    pub(super) fn player(&self, seat: usize) -> String {
        self.games.players()[seat].name.clone().unwrap_or_else(|| format!("player {seat}"))
    }

    pub(super) fn swap(&self, Deal { partner, give, get, .. }: &Deal) -> String {
        let (partner, [given, got]) =
            (self.player(*partner), [give, get].map(|it| deeds(self.board(), it)));
        match (&give[..], &get[..]) {
            ([], _) => format!("take {got} from {partner}"),
            (_, []) => format!("give {partner} {given}"),
            _ => format!("give {partner} {given} for {got}"),
        }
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
