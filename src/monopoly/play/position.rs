//! This module reads a position in mid-game from TOML, and refuses one that could not arise.

use std::sync::Arc;

use super::State;
use crate::config::{Diagnostic, Fields, InputError, Kind, Source, Value};
use crate::monopoly::board::{
    Board, Card, GameRules, MAX_PLAYERS, MAX_SQUARES, Money, Movement, Space, Token,
};

pub(crate) const MAX_CASH: Money = 1_000_000_000_000;

pub(crate) fn parse(
    source: &Arc<Source>,
    movement: &Movement,
    rules: &GameRules,
) -> Result<State, InputError> {
    let file = Value::of_file(source)?;
    let mut fields = file.fields("the position")?;
    let players = fields.required("player", |value| value.list(2..=MAX_PLAYERS))?;
    let (board, last_seat) = (&*movement.board, players.len() as i64 - 1);
    let mut state = State::new(board, rules, players.len());
    state.turn = fields.optional("turn", |it| it.integer(0..=last_seat))?.unwrap_or(0) as usize;
    let read_pot = |value: &Value| match value.integer(0..=MAX_CASH)? {
        1.. if !rules.free_parking_pot => {
            Err(Diagnostic::new("holds money, but `rules.free_parking_pot` is off"))
        }
        pot => Ok(pot),
    };
    state.pot = fields.optional("pot", read_pot)?.unwrap_or(0);
    let mut reader = PositionReader { movement, board, all_houses: state.houses, state };
    for (seat, player) in players.iter().enumerate() {
        let mut fields = player.fields("this player")?;
        reader.state.players[seat].cash = fields.required("cash", |it| it.integer(0..=MAX_CASH))?;
        reader.state.players[seat].token = reader.read_token(&mut fields, player)?;
        let is_on_first_lap = fields.optional("on_first_lap", Value::switch)?;
        reader.state.players[seat].is_on_first_lap &= is_on_first_lap.unwrap_or(false);
        reader.read_deeds(seat, &mut fields)?;
        reader.read_buildings(seat, &mut fields)?;
        reader.read_jail_cards(seat, &mut fields)?;
        fields.finish()?;
    }
    fields.finish().map(|()| reader.state)
}

struct PositionReader<'a> {
    movement: &'a Movement,
    board: &'a Board,
    state: State,
    /// This counts the houses in the bank and on the board together.
    all_houses: u32,
}

fn items<'a>(fields: &mut Fields<'a>, key: &'static str) -> Result<&'a [Value], InputError> {
    Ok(fields.optional(key, |value| value.list(0..=MAX_SQUARES))?.unwrap_or_default())
}

/// Turns a diagnostic into an error about a value that has no key of its own.
fn about(value: &Value) -> impl Fn(Diagnostic) -> InputError {
    |diagnostic| diagnostic.about_this().at(&value.place)
}

impl PositionReader<'_> {
    fn deed(&self, value: &Value) -> Result<(usize, &str), InputError> {
        let deed = self.board.find_deed(value).map_err(about(value))?;
        Ok((deed, self.board.deed_name(deed)))
    }

    fn read_token(&self, fields: &mut Fields, player: &Value) -> Result<Token, InputError> {
        let square = fields.optional("square", |value| match self.board.find_square(value)? {
            square if self.movement.space(square) != Space::GoToJail => Ok(square),
            _ => Err(Diagnostic::new("is one that sends a token to jail, so none can rest there")),
        })?;
        let jail = self.movement.holding_jail();
        let read_in_jail = |value: &Value| match value.switch()? {
            true if jail.is_none() => {
                Err(Diagnostic::new("is true, but nobody is held in jail on this board"))
            }
            true if square.is_some() && square != jail => {
                Err(Diagnostic::new("is true, but the player's `square` is not the jail"))
            }
            in_jail => Ok(in_jail),
        };
        let in_jail = fields.optional("in_jail", read_in_jail)?.unwrap_or(false);
        let read_misses = |value: &Value| match value
            .integer(0..=i64::from(self.movement.rules.jail_throws) - 1)?
        {
            1.. if !in_jail => Err(Diagnostic::new("is given, but the player is not `in_jail`")),
            misses => Ok(misses as u8),
        };
        let misses = fields.optional("jail_throws", read_misses)?.unwrap_or(0);
        let square = square.or(jail.filter(|_| in_jail));
        let square = square.ok_or_else(|| player.error("this player has no `square`"))?;
        Ok(Token { misses: in_jail.then_some(misses), ..Token::on(square) })
    }

    fn read_deeds(&mut self, seat: usize, fields: &mut Fields) -> Result<(), InputError> {
        for item in items(fields, "deeds")? {
            let (deed, name) = self.deed(item)?;
            if let Some(owner) = self.state.owner(deed) {
                let cause = format!("{name} is already among the deeds of player {owner}");
                return Err(item.error(cause));
            }
            self.state.set_owner(self.board, deed, Some(seat));
        }
        for item in items(fields, "mortgaged")? {
            let (deed, name) = self.deed(item)?;
            if !self.state.may_mortgage(self.board, seat, deed) {
                let cause =
                    format!("{name} is mortgaged twice, or is not among this player's `deeds`");
                return Err(item.error(cause));
            }
            self.state.set_mortgaged(self.board, deed, true);
        }
        Ok(())
    }

    fn read_buildings(&mut self, seat: usize, fields: &mut Fields) -> Result<(), InputError> {
        let Some(buildings) = fields.optional("buildings", Ok)? else { return Ok(()) };
        let board = self.board;
        let mut built = Vec::new();
        for entry in buildings.entries("`buildings`")? {
            let street =
                Value { kind: Kind::Text(entry.key.clone()), place: entry.key_place.clone() };
            let (deed, name) = self.deed(&street)?;
            let (top, group) = (board.deeds[deed].top_level(), board.group_of(deed));
            if top == 0 {
                return Err(street.error(format!("nothing can be built on {name}")));
            }
            let level = match &entry.value {
                value if value.is("hotel") && board.top_level_is_hotel => top,
                value => value.integer(0..=top.into()).map_err(about(value))? as u8,
            };
            let streets = if self.state.builds_evenly { group.len() as u32 } else { 1 };
            let houses_first = streets * u32::from(top - 1);
            let fault = if built.iter().any(|&(earlier, _)| earlier == deed) {
                Some("is listed twice")
            } else if level == 0 {
                None
            } else if group.iter().any(|&each| self.state.owner(each) != Some(seat)) {
                Some("has buildings, but this player does not own its whole group")
            } else if group.iter().any(|&each| self.state.titles[each].mortgaged) {
                Some("has buildings, but its group has a mortgage")
            } else if level == top && board.top_level_is_hotel && self.all_houses < houses_first {
                Some("has a hotel, but the bank never had the houses that come first")
            } else {
                let is_short = !self.state.has_stock_for(board, deed, level);
                is_short.then_some("needs more buildings than the bank has left")
            };
            if let Some(fault) = fault {
                return Err(street.error(format!("{name} {fault}")));
            }
            if level > 0 {
                self.state.set_level(board, deed, level);
            }
            built.push((deed, street));
        }
        let level = |deed: usize| self.state.titles[deed].level;
        for (deed, street) in built.into_iter().filter(|_| self.state.builds_evenly) {
            if board.group_of(deed).iter().any(|&each| level(each) + 1 < level(deed)) {
                let cause = "building must be even, but this street is two or more levels above \
                    another of its group";
                return Err(street.error(cause));
            }
        }
        Ok(())
    }

    /// Reads the player's jail cards, each of which is named by its deck.
    fn read_jail_cards(&mut self, seat: usize, fields: &mut Fields) -> Result<(), InputError> {
        for item in items(fields, "jail_cards")? {
            let decks = &self.board.decks;
            let deck = item.choice(decks.iter().map(|it| it.name.as_str())).map_err(about(item))?;
            let jail_cards = decks[deck].cards.iter().filter(|&&card| card == Card::GetOutOfJail);
            if self.state.jail_cards_held(deck as u8) == jail_cards.count() {
                return Err(item.error("this deck has no more cards to get out of jail with"));
            }
            self.state.players[seat].jail_cards.push(deck as u8);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::monopoly::testing::classic;
    use crate::testing::seeded_cases;

    const MIDGAME: &str = include_str!("../../../configs/positions/midgame.toml");

    proptest! {
        #![proptest_config(seeded_cases(300))]

        #[test]
        fn mangled_text_is_read_or_refused_with_a_place(at in 0..MIDGAME.len(), cut in 0..6_usize, junk in "[\\[\\]{}\",\né0149-]{0,2}") {
            let text = format!("{}{junk}{}", &MIDGAME[..at], &MIDGAME[(at + cut).min(MIDGAME.len())..]);
            let (source, rules) = (Source::new("game.toml", text, Default::default()), GameRules::default());
            let position = parse(&source, &Movement::new(classic(), rules.movement), &rules);
            prop_assert!(position.err().is_none_or(|error| error.to_string().contains("game.toml")));
        }
    }
}
