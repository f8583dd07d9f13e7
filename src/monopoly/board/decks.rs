//! This module reads a board's decks of cards, and finds cards that would loop.

use super::square::{money, multiplier};
use super::{BUILT_IN, Board, Card, Deck, DeedKind, MAX_SQUARES, RentRule, Space, Square};
use crate::config::{Fields, InputError, Source, Value};

pub(super) const NO_JAIL: &str =
    "sends the token to jail, but the board has no square of kind \"jail\"";

/// A board may draw from these without listing their cards.
pub(super) const CLASSIC_DECKS: [&str; 2] = ["chance", "community_chest"];

const MAX_CARDS: usize = 200;
/// A board is refused if one throw can lead to more cards than this on average.
const MAX_CARDS_IN_A_ROW: f64 = 1000.0;

impl Board {
    /// Reads one of the [`CLASSIC_DECKS`], whose cards name squares by number.
    pub(super) fn read_classic_deck(&self, name: &str) -> Result<Deck, InputError> {
        let (board, text) = BUILT_IN[0];
        let file = Value::of_file(&Source::new(board, text, Default::default()))?;
        let decks = file.fields(board)?.required("decks", Ok)?.entries(board)?;
        let deck = decks.iter().find(|deck| deck.key == name).expect("the classic board has it");
        self.read_deck(name, &deck.value)
    }

    pub(super) fn read_deck(&self, name: &str, value: &Value) -> Result<Deck, InputError> {
        let mut fields = value.fields("this deck")?;
        let cards = fields.required("cards", |value| value.list(1..=MAX_CARDS))?;
        let cards = cards.iter().map(|card| self.read_card(card)).collect::<Result<_, _>>()?;
        let shuffle_every_draw =
            fields.optional("shuffle_every_draw", Value::switch)?.unwrap_or(false);
        fields.finish().map(|()| Deck { name: name.to_owned(), cards, shuffle_every_draw })
    }

    fn read_card(&self, value: &Value) -> Result<Card, InputError> {
        const EFFECTS: [&str; 12] = [
            "move_to",
            "move_by",
            "move_to_next_railroad",
            "move_to_next_utility",
            "go_to_jail",
            "keep_jail_card",
            "collect",
            "pay",
            "collect_from_each_player",
            "pay_each_player",
            "repairs",
            "nothing",
        ];
        let mut fields = value.fields("this card")?;
        let move_to_next = |fields: &mut Fields, kind: DeedKind, rule: fn(u8) -> RentRule| {
            if self.deeds.iter().all(|deed| deed.kind != kind) {
                let cause = "the board has no square of the kind that this card moves to";
                return Err(value.error(cause));
            }
            let times = fields.optional("times", multiplier)?;
            Ok(Card::MoveToNext(kind, times.map_or(RentRule::Usual, |times| rule(times as u8))))
        };
        let distance = |value: &Value| value.integer(-(MAX_SQUARES as i64)..=MAX_SQUARES as i64);
        let effect = fields.required("effect", |value| value.choice(EFFECTS.into_iter()))?;
        let card = match EFFECTS[effect] {
            "move_to" => Card::MoveTo(fields.required("square", |value| self.find_square(value))?),
            "move_by" => match fields.required("squares", distance)? {
                0 => Card::Nothing,
                squares => Card::MoveBy(squares as i16),
            },
            "move_to_next_railroad" => {
                move_to_next(&mut fields, DeedKind::Railroad, RentRule::Times)?
            }
            "move_to_next_utility" => {
                move_to_next(&mut fields, DeedKind::Utility, RentRule::FreshThrowTimes)?
            }
            "go_to_jail" if self.jail.is_none() => {
                return Err(value.error(format!("this card {NO_JAIL}")));
            }
            "go_to_jail" => Card::GoToJail,
            "keep_jail_card" => Card::GetOutOfJail,
            "collect" => Card::Collect(fields.required("amount", money)?),
            "pay" => Card::Pay(fields.required("amount", money)?),
            "collect_from_each_player" => {
                Card::CollectFromEachPlayer(fields.required("amount", money)?)
            }
            "pay_each_player" => Card::PayEachPlayer(fields.required("amount", money)?),
            "repairs" => Card::Repairs {
                house: fields.required("house", money)?,
                hotel: fields.required("hotel", money)?,
            },
            _ => Card::Nothing,
        };
        fields.finish().map(|()| card)
    }

    /// Finds a square from which cards lead to more cards for so long that a run would hang.
    /// With `jail_cards_held`, those cards are out of their decks, as they can be in a whole game.
    pub fn endless_square(&self, jail_cards_held: bool) -> Option<Square> {
        let is_in_deck = |&&card: &&Card| !(jail_cards_held && card == Card::GetOutOfJail);
        let mut card_squares = Vec::new();
        for square in self.squares() {
            let Space::Card(deck) = self.spaces[square.index()] else { continue };
            let cards = &self.decks[usize::from(deck)].cards;
            let steps: Vec<_> = cards.iter().filter_map(|&it| self.step_of(it, square)).collect();
            card_squares.push((square, cards.iter().filter(is_in_deck).count().max(1), steps));
        }
        // Each pass gets nearer, from below, to the mean number of cards drawn from each square on.
        let mut drawn = vec![0.0; self.spaces.len()];
        loop {
            let mut largest_rise: f64 = 0.0;
            for &(square, deck_size, ref steps) in &card_squares {
                let onwards: f64 = steps.iter().map(|step| drawn[step.to.index()]).sum();
                let expected = 1.0 + onwards / deck_size as f64;
                if expected > MAX_CARDS_IN_A_ROW {
                    return Some(square);
                }
                largest_rise = largest_rise.max(expected - drawn[square.index()]);
                drawn[square.index()] = expected;
            }
            // An endless loop adds a card in every pass.
            if largest_rise < 0.01 {
                return None;
            }
        }
    }
}
