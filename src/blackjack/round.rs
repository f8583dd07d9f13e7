//! One round of blackjack, written plainly. Cards come from the caller, so a test can choose them.

use super::card::Rank;
use super::hand::Hand;
use super::rules::{Bet, DealerResult, Ending, Payoff, Rules, Split};
use super::strategy::{Action, Strategy};

/// The rules, and how every player at the table plays.
#[derive(Clone)]
pub(crate) struct Game {
    pub rules: Rules,
    pub strategy: Strategy,
}

/// What becomes of a hand next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    Hit,
    Double,
    Split(Split),
    End(Ending),
}

impl Game {
    /// Plays a round for `players` seats, and returns the payoff of the last seat.
    ///
    /// The order of cards is one to each seat, the up card, a second to each seat, and the hole
    /// card if the dealer peeks. A hole card that nobody looks at is drawn when it is turned over,
    /// which changes no probability.
    pub fn play_round(&self, players: usize, draw: &mut impl FnMut() -> Rank) -> Payoff {
        let mut hands: Vec<Hand> = (0..players).map(|_| Hand::of([draw()])).collect();
        let up = draw();
        for hand in &mut hands {
            *hand = hand.with(draw());
        }
        let mut dealer = Hand::of([up]);
        if self.rules.dealer_peeks(up) {
            dealer = dealer.with(draw());
        }

        let mut bets = Vec::new();
        let mut any_hand_live = false;
        for hand in hands {
            bets.clear();
            if dealer.is_two_card_21() {
                bets.push(self.unplayed_bet(hand, up));
            } else {
                self.play_seat(hand, up, draw, &mut bets);
            }
            any_hand_live |= bets.iter().any(|bet| bet.ending.is_live());
        }

        while self.rules.dealer_draws(dealer, any_hand_live) {
            dealer = dealer.with(draw());
        }
        bets.iter().map(|&bet| self.rules.payoff(bet, DealerResult::of(dealer))).sum()
    }

    /// Plays one seat's hands. Each split hand is finished before the next gets its second card.
    fn play_seat(
        &self,
        mut hand: Hand,
        up: Rank,
        draw: &mut impl FnMut() -> Rank,
        bets: &mut Vec<Bet>,
    ) {
        let mut split = None;
        loop {
            let (ending, doubled) = match self.next_move(hand, up, split) {
                Move::Hit => {
                    hand = hand.with(draw());
                    continue;
                }
                Move::Split(made) => {
                    split = Some(made);
                    hand = Hand::of([made.rank, draw()]);
                    continue;
                }
                Move::Double => (Ending::standing(hand.with(draw())), true),
                Move::End(ending) => (ending, false),
            };
            bets.push(Bet { ending, doubled, original: bets.is_empty() });
            match split {
                Some(Split { rank, hands }) if bets.len() < hands.into() => {
                    hand = Hand::of([rank, draw()]);
                }
                _ => return,
            }
        }
    }

    /// The next move of a hand of two cards or more.
    pub fn next_move(&self, hand: Hand, up: Rank, split: Option<Split>) -> Move {
        if let Some(ending) = self.rules.forced_ending(hand, split) {
            return Move::End(ending);
        }
        let options = self.rules.options(hand, up, split);
        match (self.strategy.action(&self.rules, hand, up, options), hand.pair()) {
            (Action::Hit, _) => Move::Hit,
            (Action::Double, _) => Move::Double,
            (Action::Split, Some(rank)) => {
                Move::Split(Split { rank, hands: split.map_or(1, |split| split.hands) + 1 })
            }
            (Action::Surrender, _) if self.rules.surrenders_early() => {
                Move::End(Ending::EarlySurrender)
            }
            (Action::Surrender, _) => Move::End(Ending::LateSurrender),
            (Action::Stand | Action::Split, _) => Move::End(Ending::standing(hand)),
        }
    }

    /// The bet on a first hand when the dealer peeks and finds a natural.
    pub fn unplayed_bet(&self, hand: Hand, up: Rank) -> Bet {
        let ending = match self.next_move(hand, up, None) {
            Move::End(ending) => ending,
            _ => Ending::standing(hand),
        };
        Bet { ending, doubled: false, original: true }
    }
}

#[cfg(test)]
mod tests;
