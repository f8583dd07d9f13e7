//! This module reads a board from its file, and refuses one that cannot be played.

use std::sync::Arc;

use super::decks::{CLASSIC_DECKS, NO_JAIL};
use super::rules::GameRules;
use super::square::{money, multiplier};
use super::{
    Board, Deed, DeedKind, Group, MAX_LEVELS, MAX_MONEY, MAX_SQUARES, Money, Space, Square, sheet,
};
use crate::config::{
    Diagnostic, Fields, InputError, Kind, Reader, Sheet, Source, TableEntry, Value, loosely,
    nearest,
};

const MAX_DECKS: usize = 16;

fn price(value: &Value) -> Result<Money, Diagnostic> {
    value.integer(1..=MAX_MONEY)
}

pub(crate) fn parse(source: &Arc<Source>) -> Result<Board, InputError> {
    read(&Value::of_file(source)?, Vec::new())
}

/// A sheet gives only the squares, and the rest is as on the classic board.
pub(crate) fn parse_sheets(sheets: &[Sheet]) -> Result<Board, InputError> {
    let mut warnings = Vec::new();
    let value = sheet::squares(sheets, &mut warnings)?;
    let place = value.place.clone();
    let squares = TableEntry { key: "squares".to_owned(), key_place: place.clone(), value };
    // A heading that was not read may be why a square lacks something.
    let board = read(&Value { kind: Kind::Table(vec![squares]), place }, warnings.clone());
    board.map_err(|error| warnings.into_iter().fold(error, InputError::note))
}

fn read(file: &Value, mut warnings: Vec<String>) -> Result<Board, InputError> {
    let mut fields = file.fields("the board")?;
    let mut squares = fields.required("squares", Ok)?.clone();
    if let Some(path) = squares.as_path() {
        let sheets = Sheet::read(&path, "board").map_err(|it| it.at(&squares.place))?;
        squares = sheet::squares(&sheets, &mut warnings)?;
    }
    let squares =
        squares.list(2..=MAX_SQUARES).map_err(|it| it.about("squares").at(&squares.place))?;
    let decks =
        fields.optional("decks", Ok)?.map_or(Ok(&[][..]), |decks| decks.entries("`decks`"))?;
    let mut board = Board {
        jail_holds: fields.optional("jail_holds", Value::switch)?.unwrap_or(true),
        jail_fine: fields.optional("jail_fine", money)?.unwrap_or(50),
        top_level_is_hotel: fields.optional("top_level_is_hotel", Value::switch)?.unwrap_or(true),
        full_group_rent_times: fields.optional("full_group_rent_times", multiplier)?.unwrap_or(2),
        warnings,
        ..Board::default()
    };
    if let Some(deck) = decks.get(MAX_DECKS) {
        return Err(Diagnostic::new(format!("a board may have {MAX_DECKS} decks at most"))
            .at(&deck.key_place));
    }
    let mut deck_names: Vec<&str> = decks.iter().map(|deck| deck.key.as_str()).collect();
    let is_own = |name: &&str| decks.iter().any(|deck| loosely(&deck.key) == loosely(name));
    deck_names.extend(CLASSIC_DECKS.into_iter().filter(|name| !is_own(name)));
    squares.iter().try_for_each(|square| board.add_square(square, &deck_names))?;
    board.rank_deeds();
    board.warn_of_typos(squares);
    let sender = board.spaces.iter().position(|&space| space == Space::GoToJail);
    if let (Some(sender), None) = (sender, board.jail) {
        return Err(squares[sender].error(format!("this square {NO_JAIL}")));
    }
    for (deck, number) in decks.iter().zip(0..) {
        if !board.spaces.contains(&Space::Card(number)) {
            return Err(Diagnostic::new(format!("no square draws from the deck `{}`", deck.key))
                .at(&deck.key_place));
        }
        let deck = board.read_deck(&deck.key, &deck.value)?;
        board.decks.push(deck);
    }
    for (name, number) in deck_names.iter().zip(0..).skip(decks.len()) {
        board.add_classic_deck(name, number, squares)?;
    }
    if let Some(square) = board.endless_square(false) {
        let cause = format!("the cards drawn on {} loop for ever, or nearly", board.label(square));
        let diagnostic = Diagnostic::new(cause).help("add cards that let the token come to rest");
        return Err(diagnostic.at(&squares[square.index()].place));
    }

    let mut usual = GameRules { jail_fine: board.jail_fine, ..GameRules::default() };
    if board.jail.is_none() {
        usual.movement.doubles_to_jail = 0;
    }
    board.rules = fields.settings("rules", |reader| {
        let rules = GameRules::read(reader, &usual);
        board.check_rules(reader, &rules);
        rules
    })?;
    board.update_digest();
    fields.finish().map(|()| board)
}

impl Board {
    /// Refuses rules that need what the board lacks.
    pub fn check_rules(&self, reader: &mut Reader, rules: &GameRules) {
        if self.jail.is_none() && rules.movement.doubles_to_jail > 0 {
            reader.reject(&["rules.doubles_to_jail"], format!("`rules.doubles_to_jail` {NO_JAIL}"));
        }
    }

    /// Warns of what a board may have, but is more often a slip of the hand.
    fn warn_of_typos(&mut self, squares: &[Value]) {
        for deed in self.deeds.iter().filter(|deed| deed.kind == DeedKind::Street) {
            let (group, place) =
                (&self.groups[deed.group], squares[deed.square.index()].place.describe());
            let others = self.groups.iter().filter(|other| other.name != group.name);
            if let ([_], Some(near)) =
                (&group.deeds[..], nearest(&group.name, others.map(|it| &*it.name)))
            {
                let name = &group.name;
                self.warnings
                    .push(format!("{place}: the group `{name}` has one street. Is it `{near}`?"));
            }
            if !deed.rents.is_sorted() {
                self.warnings.push(format!("{place}: this street's rent falls as it is built on"));
            }
        }
    }

    /// Adds a classic deck if any square draws from it, which those squares know by `number`.
    fn add_classic_deck(
        &mut self,
        name: &str,
        number: u8,
        squares: &[Value],
    ) -> Result<(), InputError> {
        let Some(first) = self.spaces.iter().position(|&it| it == Space::Card(number)) else {
            return Ok(());
        };
        let deck = self.read_classic_deck(name).map_err(|error| {
            let place = squares[first].place.describe();
            error.note(format!("this card is in the classic deck `{name}`, which {place} draws from")).note(
                "for cards of your own, write a TOML board with [decks]. Its `squares` may be the path of a sheet",
            )
        })?;
        let drawing = self.spaces.iter_mut().filter(|space| **space == Space::Card(number));
        drawing.for_each(|space| *space = Space::Card(self.decks.len() as u8));
        self.decks.push(deck);
        Ok(())
    }

    fn add_square(&mut self, value: &Value, deck_names: &[&str]) -> Result<(), InputError> {
        const KINDS: [&str; 10] = [
            "go",
            "street",
            "railroad",
            "utility",
            "card",
            "tax",
            "jail",
            "go_to_jail",
            "free_parking",
            "nothing",
        ];
        let square = Square(self.spaces.len() as u8);
        let mut fields = value.fields("this square")?;
        self.names.push(fields.required("name", Value::name)?.to_owned());
        let space = match KINDS[fields.required("kind", |value| value.choice(KINDS.into_iter()))?] {
            "go" if square != Square::GO => {
                return Err(value.error("only the first square can be of kind \"go\""));
            }
            "jail" if self.jail.is_some() => {
                return Err(value.error("the board has a jail already"));
            }
            "jail" => {
                self.jail = Some(square);
                Space::Nothing
            }
            "street" => self.add_deed(DeedKind::Street, &mut fields, value)?,
            "railroad" => self.add_deed(DeedKind::Railroad, &mut fields, value)?,
            "utility" => self.add_deed(DeedKind::Utility, &mut fields, value)?,
            "card" => Space::Card(
                fields.required("deck", |value| value.choice(deck_names.iter().copied()))? as u8,
            ),
            "tax" => Space::Tax(fields.required("amount", money)?),
            "go_to_jail" => Space::GoToJail,
            "free_parking" => Space::FreeParking,
            _ => Space::Nothing,
        };
        self.spaces.push(space);
        fields.finish()
    }

    fn add_deed(
        &mut self,
        kind: DeedKind,
        fields: &mut Fields,
        value: &Value,
    ) -> Result<Space, InputError> {
        let (group_name, house_cost) = match kind {
            DeedKind::Street => {
                let house_cost = fields.required("house_cost", price)?;
                (fields.required("group", Value::name)?, house_cost)
            }
            DeedKind::Railroad => ("railroad", 0),
            DeedKind::Utility => ("utility", 0),
        };
        let price = fields.required("price", price)?;
        let rents = fields.required("rent", |value| {
            value
                .list(1..=MAX_LEVELS + 1)?
                .iter()
                .map(|rent| rent.integer(0..=kind.max_rent()))
                .collect()
        })?;

        let known = self.groups.iter().position(|it| loosely(&it.name) == loosely(group_name));
        let group = known.unwrap_or_else(|| {
            self.groups.push(Group { name: group_name.to_owned(), kind, ..Group::default() });
            self.groups.len() - 1
        });
        let square = Square(self.spaces.len() as u8);
        let deed = Deed { square, kind, group, price, house_cost, rents, rank: 0 };
        if let Some(first) = self.groups[group].deeds.first().map(|&first| &self.deeds[first])
            && (first.kind, first.top_level()) != (kind, deed.top_level())
        {
            let cause = format!(
                "the deeds of the group `{group_name}` must be of one kind, with equally many rents"
            );
            let note = format!("this one differs from {}", self.name(first.square));
            return Err(value.error(cause).note(note));
        }
        self.groups[group].deeds.push(self.deeds.len());
        self.deeds.push(deed);
        Ok(Space::Deed(self.deeds.len() as u8 - 1))
    }
}
