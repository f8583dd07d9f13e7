//! `[adjust]` scales or sets a board's amounts: overall, then by group, then by square. An amount
//! that is set replaces what came before, factors multiply, and the result is rounded once.

use std::sync::Arc;

use super::MAX_LEVELS;
use super::square::money;
use super::{Board, DeedKind, MAX_MONEY, Money, Space};
use crate::config::{Diagnostic, Form, Kind, Reader, Section, Value};

const MAX_FACTOR: f64 = 1000.0;
const MONEY: Form = Form::Integer(0, MAX_MONEY);

#[derive(Clone, Copy, PartialEq)]
enum Amount {
    Rent,
    Price,
    HouseCost,
    Tax,
}

const AMOUNTS: [(Amount, &str); 4] = [
    (Amount::Rent, "rent"),
    (Amount::Price, "price"),
    (Amount::HouseCost, "house_cost"),
    (Amount::Tax, "tax"),
];

/// A change is what one key does to one amount of some squares.
struct Change {
    key: &'static str,
    amount: Amount,
    squares: Vec<usize>,
    edit: Edit,
}

enum Edit {
    /// One number sets a deed's first rent alone.
    SetFirst(Money),
    SetAll(Vec<Money>),
    Times(f64),
}

/// Reads `[adjust]`, and returns the board as it is played: with those amounts, and with no more
/// than `houses_before_hotel`. That is the very same board if there is nothing to change.
pub(crate) fn adjusted(
    reader: &mut Reader,
    printed: &Arc<Board>,
    houses_before_hotel: Option<u8>,
) -> Arc<Board> {
    let all = Ok((0..printed.spaces.len()).collect());
    let mut changes = read_changes(reader, Section::at_top("adjust"), all, printed);
    for (parent, find) in
        [("adjust.group", of_group as fn(&Board, &str) -> _), ("adjust.square", of_square)]
    {
        let first = changes.len();
        for section in reader.named_sections(parent) {
            let own = read_changes(reader, section, find(printed, section.name), printed);
            refuse_repeats(reader, &changes[first..], &own);
            changes.extend(own);
        }
    }
    if changes.is_empty() && houses_before_hotel.is_none() {
        return printed.clone();
    }
    let mut board = Board::clone(printed);
    for square in 0..board.spaces.len() {
        for (amount, name) in AMOUNTS {
            let own =
                changes.iter().filter(|it| it.amount == amount && it.squares.contains(&square));
            if let Err((key, cause)) = board.change(square, (amount, name), own) {
                reader.reject(&[key], format!("`{key}` {cause}"));
            }
        }
    }
    houses_before_hotel.inspect(|&houses| board.limit_houses(houses));
    board.rank_deeds();
    board.update_digest();
    Arc::new(board)
}

fn of_group(board: &Board, name: &str) -> Result<Vec<usize>, Diagnostic> {
    let deeds = &board.groups[board.find_group(name)?].deeds;
    Ok(deeds.iter().map(|&deed| board.deeds[deed].square.index()).collect())
}

/// A name stands for all the squares that have it.
fn of_square(board: &Board, name: &str) -> Result<Vec<usize>, Diagnostic> {
    let by_number = name.parse().ok().filter(|&number| number < board.spaces.len());
    let by_name = Some(board.squares_called(name)).filter(|squares| !squares.is_empty());
    by_name.or(by_number.map(|number| vec![number])).ok_or_else(|| {
        let diagnostic = Diagnostic::new(format!("the board has no square `{name}`"));
        let help = format!("give a name, or a number from 0 to {}", board.spaces.len() - 1);
        diagnostic.help(help).suggest(name, board.names.iter().map(String::as_str))
    })
}

fn read_changes(
    reader: &mut Reader,
    section: Section,
    squares: Result<Vec<usize>, Diagnostic>,
    board: &Board,
) -> Vec<Change> {
    let mut edits = Vec::new();
    for (amount, name) in AMOUNTS {
        let [set, times] = [name, &format!("{name}_times")].map(|field| section.key(field));
        edits.extend(read_amount(reader, set, amount).map(|edit| (set, amount, name, edit)));
        let factor = reader.number(times, 1.0, 0.0..=MAX_FACTOR);
        if reader.is_given(times) {
            edits.push((times, amount, name, Edit::Times(factor)));
        } else if reader.given_in(section).is_none() && section.path != section.name {
            reader.show(times, None::<f64>);
        }
    }
    let mut changes = Vec::new();
    for (key, amount, name, edit) in edits {
        let has_amount = |&square: &usize| !board.amounts(square, amount).is_empty();
        match &squares {
            Ok(squares) if squares.iter().any(has_amount) => {
                changes.push(Change { key, amount, squares: squares.clone(), edit })
            }
            Ok(_) => reader.reject(&[key], format!("`{key}` names no square that has a `{name}`")),
            Err(diagnostic) => reader.reject_with(&[key], diagnostic.clone()),
        }
    }
    changes
}

fn read_amount(reader: &mut Reader, key: &'static str, amount: Amount) -> Option<Edit> {
    if amount != Amount::Rent {
        return reader.whole(key, None, 0..=MAX_MONEY).map(|it| Edit::SetFirst(it as Money));
    }
    let parse = |value: &Value| match value.kind {
        Kind::List(_) => {
            let rents = value.list(1..=MAX_LEVELS + 1)?.iter().map(money);
            rents.collect::<Result<_, _>>().map(Edit::SetAll)
        }
        _ => money(value).map(Edit::SetFirst),
    };
    let expected = "the rent with no houses, or a list of all the rents";
    let edit = reader.parse(key, &[MONEY, Form::List(&[MONEY])], expected, parse);
    match &edit {
        Some(Edit::SetFirst(rent)) => reader.show(key, *rent as u64),
        Some(Edit::SetAll(rents)) => reader.show(key, format!("{rents:?}")),
        _ => {}
    }
    edit
}

/// Two spellings of one name make two keys, of which neither can be said to come last.
fn refuse_repeats(reader: &mut Reader, earlier: &[Change], changes: &[Change]) {
    for change in changes {
        let is_repeat = |other: &&Change| {
            other.key.rsplit('.').next() == change.key.rsplit('.').next()
                && other.squares == change.squares
        };
        if let Some(other) = earlier.iter().find(is_repeat) {
            let cause = format!("`{}` and `{}` are the same setting", other.key, change.key);
            reader.reject(&[change.key], cause);
        }
    }
}

/// Rounds halves up, even where binary fractions leave a product such as 1.15 × 10 a hair short.
fn rounded(amount: f64) -> Money {
    (amount * (1.0 + 1e-13) + 0.5).floor() as Money
}

impl Board {
    fn amounts(&self, square: usize, amount: Amount) -> Vec<Money> {
        let deed = |number: u8| &self.deeds[usize::from(number)];
        match (self.spaces[square], amount) {
            (Space::Tax(tax), Amount::Tax) => vec![tax],
            (Space::Deed(number), Amount::Rent) => deed(number).rents.clone(),
            (Space::Deed(number), Amount::Price) => vec![deed(number).price],
            (Space::Deed(number), Amount::HouseCost) if deed(number).kind == DeedKind::Street => {
                vec![deed(number).house_cost]
            }
            _ => Vec::new(),
        }
    }

    /// Applies the changes to one amount of one square. An error has a key, and what is wrong with it.
    fn change<'a>(
        &mut self,
        square: usize,
        (amount, words): (Amount, &str),
        changes: impl Iterator<Item = &'a Change>,
    ) -> Result<(), (&'static str, String)> {
        let (name, mut last_key) = (&self.names[square], None);
        let mut exact: Vec<f64> =
            self.amounts(square, amount).iter().map(|&it| it as f64).collect();
        let count = exact.len();
        for Change { key, edit, .. } in changes.filter(|_| count > 0) {
            match edit {
                Edit::SetFirst(first) => exact[0] = *first as f64,
                Edit::SetAll(all) if all.len() != count => {
                    return Err((key, format!("has {} rents, but {name} has {count}", all.len())));
                }
                Edit::SetAll(all) => exact = all.iter().map(|&it| it as f64).collect(),
                Edit::Times(factor) => exact.iter_mut().for_each(|each| *each *= factor),
            }
            last_key = Some(*key);
        }
        let Some(key) = last_key else { return Ok(()) };
        let new: Vec<Money> = exact.into_iter().map(rounded).collect();
        let deed = self.deeds.iter_mut().find(|deed| deed.square.index() == square);
        let (least, most) = match (amount, &deed) {
            (Amount::Rent, Some(deed)) => (0, deed.kind.max_rent()),
            _ => ((amount != Amount::Tax).into(), MAX_MONEY),
        };
        if let Some(bad) = new.iter().find(|each| !(least..=most).contains(each)) {
            return Err((
                key,
                format!("gives {name} a `{words}` of {bad}, which must be from {least} to {most}"),
            ));
        }
        match (amount, deed) {
            (Amount::Rent, Some(deed)) => deed.rents = new,
            (Amount::Price, Some(deed)) => deed.price = new[0],
            (Amount::HouseCost, Some(deed)) => deed.house_cost = new[0],
            _ => self.spaces[square] = Space::Tax(new[0]),
        }
        Ok(())
    }

    /// Drops the levels between so many houses and the hotel, whose rent stays as it is.
    pub fn limit_houses(&mut self, houses: u8) {
        for deed in self.deeds.iter_mut().filter(|_| self.top_level_is_hotel) {
            let hotel = usize::from(deed.top_level());
            deed.rents.drain(hotel.min(usize::from(houses) + 1)..hotel);
        }
        self.rank_deeds();
    }
}
