//! This module reads cards as people type them, and takes them out of the shoe.

use std::fmt;

use crate::blackjack::rules::{Deck, Rank, ShoeComposition};
use crate::blackjack::strategy::chart_file::words;
use crate::config::Diagnostic;
use crate::table::plural;

const SUITS: [(char, char); 4] = [('s', '♠'), ('h', '♥'), ('d', '♦'), ('c', '♣')];
pub(super) const SPADES: char = SUITS[0].1;
const FACES: [char; 3] = ['J', 'Q', 'K'];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct TypedCard {
    pub rank: Rank,
    /// A `T` or a `10` is any ten-valued card, and has no face.
    face: Option<char>,
    pub suit: Option<char>,
}

impl fmt::Display for TypedCard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.face.map_or(self.rank.to_string(), String::from).fmt(formatter)?;
        self.suit.map_or(Ok(()), |suit| suit.fmt(formatter))
    }
}

pub(super) fn listed(cards: &[TypedCard]) -> String {
    cards.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
}

/// Reads `10,4,2`, `t 4 2`, `T42` or `7s,7s`. A message calls the cards `what`.
pub(super) fn parse(text: &str, what: &str) -> Result<Vec<TypedCard>, Diagnostic> {
    let mut cards = Vec::new();
    for word in text.split([',', ';', ' ', '-', '+', '/']).filter(|word| !word.is_empty()) {
        let is_name = word.chars().all(|it| it.is_ascii_alphanumeric());
        let by_name = || {
            Some(vec![TypedCard {
                rank: words::up_card(word).filter(|_| is_name)?,
                face: None,
                suit: None,
            }])
        };
        cards.extend(run_together(word).or_else(by_name).ok_or_else(|| {
            let help =
                "cards are A, 2 to 9, and 10, T, J, Q or K. List them one by one, as in T,4,2";
            Diagnostic::new(format!("`{word}` in {what} is not a card")).help(help)
        })?);
    }
    Ok(cards)
}

fn run_together(word: &str) -> Option<Vec<TypedCard>> {
    // A phone follows a suit with the mark that makes it an emoji.
    let word = word.to_lowercase().replace("10", "t").replace('\u{fe0f}', "");
    let (mut letters, mut cards) = (word.chars().peekable(), Vec::new());
    while let Some(letter) = letters.next().map(|it| it.to_ascii_uppercase()) {
        let face = Some(letter).filter(|it| FACES.contains(it));
        let rank = face.map(|_| Rank::TEN).or(Rank::from_label(&letter.to_string()))?;
        let suit_of = |it: char| SUITS.into_iter().find(|suit| it == suit.0 || it == suit.1);
        let suit = letters.next_if(|&it| suit_of(it).is_some()).and_then(suit_of).map(|it| it.1);
        cards.push(TypedCard { rank, face, suit });
    }
    Some(cards)
}

/// Refuses more cards of any kind than the shoe has.
pub(super) fn check(
    cards: &[TypedCard],
    shoe: ShoeComposition,
    deck: Deck,
) -> Result<(), Diagnostic> {
    let decks = deck.number_in(shoe);
    for card in cards.iter().filter(|_| shoe.is_finite()) {
        let of_rank = shoe.counts()[card.rank.index()];
        let kinds = [(None, None), (card.face, None), (None, card.suit), (card.face, card.suit)];
        for (face, suit) in kinds.into_iter().take(if decks.is_some() { kinds.len() } else { 1 }) {
            let is_alike = |it: &&TypedCard| {
                it.rank == card.rank
                    && face.is_none_or(|_| it.face == face)
                    && suit.is_none_or(|_| it.suit == suit)
            };
            let of_face = face.and(decks).map_or(of_rank, |decks| 4 * decks);
            let (held, named) =
                (of_face / suit.map_or(1, |_| 4), cards.iter().filter(is_alike).count());
            if named > held as usize {
                let (kind, named) =
                    (TypedCard { rank: card.rank, face, suit }, plural(named, "time"));
                let cause = format!("{kind} is named {named}, but the shoe has {held}");
                let help = "the hand and the dealer's cards count too, so leave them out of --gone";
                return Err(Diagnostic::new(cause).help(help));
            }
        }
    }
    Ok(())
}
