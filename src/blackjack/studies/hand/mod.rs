//! `simrun hand` says how to play one hand.

mod answer;
mod cards;

use super::rule_settings::HouseRules;
use super::settings::read_cards_and_rules;
use crate::blackjack::exact::{NoAnswer, OneHand};
use crate::blackjack::rules::{Hand, Holding, Rules, ShoeComposition, Showing, Suits};
use crate::config::{Diagnostic, Reader, Settings};
use answer::HandAnswer;
use cards::{SPADES, TypedCard, listed};

/// These are the settings that bear on one hand.
pub(crate) struct HandRules {
    house: HouseRules,
    shoe: ShoeComposition,
}

impl Settings for HandRules {
    fn read(reader: &mut Reader) -> Self {
        let (house, shoe) = read_cards_and_rules(reader);
        Self { house, shoe }
    }
}

/// These are the cards of the question, as they were typed.
struct Cards {
    hand: Vec<TypedCard>,
    dealer: Vec<TypedCard>,
    gone: Vec<TypedCard>,
}

impl HandRules {
    /// Tells whether a config's key bears on a hand.
    pub fn uses(key: &str) -> bool {
        let key = key.trim_start_matches("sweep.");
        key.starts_with("rules") || key == super::settings::SHOE
    }

    pub fn answer(self, hand: &str, dealer: &str, gone: &str) -> Result<HandAnswer, Diagnostic> {
        let cards = Cards {
            hand: cards::parse(hand, "the hand")?,
            dealer: cards::parse(dealer, "the up card")?,
            gone: cards::parse(gone, "--gone")?,
        };
        let HouseRules { rules, deck, blackjack_pays } = self.house;
        let (holding, showing) = (holding(&cards.hand, &rules)?, showing(&cards.dealer, &rules)?);
        cards::check(&[&cards.hand[..], &cards.dealer, &cards.gone].concat(), self.shoe, deck)?;
        let composition = match self.shoe {
            ShoeComposition::Finite(mut counts) => {
                cards.gone.iter().for_each(|card| counts[card.rank.index()] -= 1);
                ShoeComposition::Finite(counts)
            }
            _ if cards.gone.is_empty() => self.shoe,
            _ => {
                let cause = "an infinite deck never changes, so no cards can be gone from it";
                return Err(Diagnostic::new(cause).help("leave out --gone, or set `rules.decks`"));
            }
        };
        let question = OneHand { composition, rules, blackjack_pays, holding, showing };
        let evs = question.solve().map_err(|cause| match cause {
            NoAnswer::HandEndsSooner => Diagnostic::new(format!(
                "under these rules the hand {} would have ended before its last card",
                listed(&cards.hand)
            )),
            NoAnswer::DealerHasNatural => {
                Diagnostic::new("the dealer is sure to have a natural, so there is no hand to play")
            }
        })?;
        HandAnswer::new(self, cards, question, evs)
    }
}

fn holding(cards: &[TypedCard], rules: &Rules) -> Result<Holding, Diagnostic> {
    let points: usize = cards.iter().map(|card| usize::from(card.rank.points())).sum();
    if cards.len() < 2 {
        let cause = format!("a hand has two cards or more, not {}", cards.len());
        return Err(Diagnostic::new(cause).help("give its cards and not its total, as in T,4,2"));
    }
    if points > 21 {
        return Err(Diagnostic::new(format!("the hand is bust, with a total of {points}")));
    }
    let holding = Holding::dealt(Hand::of(cards.iter().map(|card| card.rank)));
    let suits = match cards[0].suit.filter(|_| cards.iter().all(|card| card.suit == cards[0].suit))
    {
        Some(SPADES) => Suits::Spades,
        Some(_) => Suits::Suited,
        None => Suits::Mixed,
    };
    Ok(if rules.looks_at_suits_of(holding) { Holding { suits, ..holding } } else { holding })
}

fn showing(cards: &[TypedCard], rules: &Rules) -> Result<Showing, Diagnostic> {
    match (cards, rules.dealer_exposed) {
        ([up], false) => Ok(up.rank.into()),
        ([up, other], true) => Ok(Showing::both(up.rank, other.rank)),
        (_, false) => {
            Err(Diagnostic::new(format!("the dealer shows one card, not {}", cards.len()))
                .help("write the hand with no spaces in it, as in: simrun hand T,4,2 9"))
        }
        (_, true) => Err(Diagnostic::new(format!(
            "in this game the dealer shows two cards, not {}",
            cards.len()
        ))
        .help("give both, as in: simrun hand T,4,2 9,7")),
    }
}
