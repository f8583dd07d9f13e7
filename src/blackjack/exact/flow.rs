//! Follows a strategy forwards: with what chance each hand is reached, and where it ends.

use super::solver::{Policy, Solver};
use crate::blackjack::card::Rank;
use crate::blackjack::hand::Cards;
use crate::blackjack::rules::{Ending, Split};
use crate::blackjack::strategy::Action;

/// A hand's stake, times the chance that it ends this way.
pub(super) enum End {
    Stands {
        gone: Cards,
        total: u8,
        stake: f64,
    },
    /// `natural` is the chance that the dealer has one.
    Bust {
        natural: f64,
        stake: f64,
    },
    Charlie {
        natural: f64,
        stake: f64,
    },
}

impl Solver<'_> {
    /// By hand number, the chance of holding each hand without a split.
    pub fn reach(&self, policy: Policy) -> Vec<f64> {
        self.flow_from_the_deal(policy, |_| {})
    }

    /// The chance that a hand which is played out busts, and the part of that chance in which the
    /// dealer has no natural. For strategies that only hit and stand.
    pub fn bust_chances(&self, policy: Policy) -> (f64, f64) {
        let mut chances = (0.0, 0.0);
        self.flow_from_the_deal(policy, |end| {
            if let End::Bust { natural, stake } = end {
                chances = (chances.0 + stake, chances.1 + stake * (1.0 - natural));
            }
        });
        chances
    }

    fn flow_from_the_deal(&self, policy: Policy, on_end: impl FnMut(End)) -> Vec<f64> {
        let mut reach = vec![0.0; self.graph.hands().len()];
        reach[0] = 1.0;
        self.flow(&mut reach, Cards::default(), None, policy, on_end);
        reach
    }

    /// Spreads the weights in `reach` over the hands that follow, with `elsewhere` out of the shoe.
    /// A hand that splits or surrenders is not followed further.
    pub fn flow(
        &self,
        reach: &mut [f64],
        elsewhere: Cards,
        split: Option<Split>,
        policy: Policy,
        mut on_end: impl FnMut(End),
    ) {
        let hands = self.graph.hands();
        let stands = |number: usize, stake: f64| End::Stands {
            gone: hands[number].cards().plus(elsewhere),
            total: hands[number].total(),
            stake,
        };
        for (number, &hand) in hands.iter().enumerate() {
            let weight = reach[number];
            if weight == 0.0 {
                continue;
            }
            let forced = self.rules.forced_ending(hand, split);
            let action = match forced {
                Some(Ending::Natural) => continue,
                None if hand.len() >= 2 => {
                    self.action(policy, number, self.rules.options(hand, self.odds.up, split))
                }
                _ => Action::Hit,
            };
            match action {
                Action::Stand => on_end(stands(number, weight)),
                Action::Split | Action::Surrender => {}
                Action::Hit | Action::Double => {
                    let Some(draw) = self.odds.draw(hand.cards().plus(elsewhere)) else { continue };
                    if forced == Some(Ending::Charlie) {
                        on_end(End::Charlie { natural: draw.natural, stake: weight });
                        continue;
                    }
                    let doubled = action == Action::Double;
                    for card in
                        Rank::ALL.into_iter().filter(|card| draw.chances[card.index()] > 0.0)
                    {
                        let stake =
                            weight * draw.chances[card.index()] * if doubled { 2.0 } else { 1.0 };
                        match self.graph.successor(number, card) {
                            None => on_end(End::Bust { natural: draw.natural_after(card), stake }),
                            Some(next) if doubled => on_end(stands(next, stake)),
                            Some(next) => reach[next] += stake,
                        }
                    }
                }
            }
        }
    }
}
