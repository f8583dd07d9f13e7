//! A board has squares, deeds and decks of cards. This module says what each of them does.

mod adjust;
mod bit_set;
mod decks;
mod dice;
mod file;
mod movement;
mod rules;
mod sheet;
mod square;
#[cfg(test)]
mod tests;

use std::hint::select_unpredictable;

use xxhash_rust::xxh3::xxh3_128;

use crate::config::{Diagnostic, Value, loosely};

pub(crate) use adjust::adjusted;
pub(crate) use bit_set::BitSet;
pub(crate) use dice::{Dice, DiceRoller, PartialThrow, Throw};
pub(crate) use file::{parse, parse_sheets};
pub(crate) use movement::{JailPolicy, Movement, ThrowOutcome, Token};
pub(crate) use rules::{
    GameRules, JAIL_THROWS, MAX_PLAYERS, MAX_ROUNDS, MovementRules, read_money,
};
pub(crate) use square::{MAX_MONEY, MAX_RENT, MAX_SQUARES, RentRule, Step};
pub use square::{Money, Square};

/// These boards, each a name and a text, need no file. The first is the default.
pub(crate) const BUILT_IN: [(&str, &str); 3] = [
    ("classic", include_str!("../../../configs/boards/classic.toml")),
    ("cities", include_str!("../../../configs/boards/cities.toml")),
    ("london", include_str!("../../../configs/boards/london.toml")),
];
const MAX_LEVELS: usize = 10;

#[derive(Clone, Debug, Default)]
pub(crate) struct Board {
    pub names: Vec<String>,
    pub spaces: Vec<Space>,
    /// The deeds are in board order, and a deed's *number* is its index here.
    pub deeds: Vec<Deed>,
    /// The groups are in the order of their first deeds.
    pub groups: Vec<Group>,
    pub decks: Vec<Deck>,
    pub jail: Option<Square>,
    /// If this is false, a token that is sent to jail is only visiting.
    pub jail_holds: bool,
    /// This is the default of the rule of the same name.
    pub jail_fine: Money,
    pub top_level_is_hotel: bool,
    /// A full group multiplies the rent of its streets without buildings by this.
    pub full_group_rent_times: Money,
    /// These are the defaults that the board brings. A variant's own rules are kept apart.
    pub rules: GameRules,
    /// This lists the numbers of the deeds by [rank](Deed::rank).
    pub by_rank: Vec<u8>,
    /// These tell of what was left unread in the board's file.
    pub warnings: Vec<String>,
    /// This is a hash of all the above, so equal digests mean equal boards.
    pub digest: u128,
}

/// A space says what happens on a square. It names a deed or a deck by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Space {
    Nothing,
    FreeParking,
    GoToJail,
    Tax(Money),
    Deed(u8),
    Card(u8),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum DeedKind {
    #[default]
    Street,
    Railroad,
    Utility,
}

#[derive(Clone, Debug)]
pub(crate) struct Deed {
    pub square: Square,
    pub kind: DeedKind,
    pub group: usize,
    pub price: Money,
    pub house_cost: Money,
    /// A street's rents go by level of building. Another deed's go by how many of its group are
    /// owned, and the last serves for any more. A utility's rent is multiplied by the throw.
    pub rents: Vec<Money>,
    /// Deeds are ranked by rising price, and then in board order. Sets of deeds hold ranks.
    pub rank: u8,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Group {
    pub name: String,
    pub kind: DeedKind,
    /// This lists the numbers of the group's deeds in board order.
    pub deeds: Vec<usize>,
    pub ranks: BitSet,
    /// This lists the same numbers by rank.
    pub by_price: Vec<usize>,
    pub top_level: u8,
}

#[derive(Clone, Debug)]
pub(crate) struct Deck {
    pub name: String,
    pub cards: Vec<Card>,
    pub shuffle_every_draw: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Card {
    Nothing,
    MoveTo(Square),
    /// The distance is never zero.
    MoveBy(i16),
    MoveToNext(DeedKind, RentRule),
    GoToJail,
    GetOutOfJail,
    Collect(Money),
    Pay(Money),
    CollectFromEachPlayer(Money),
    PayEachPlayer(Money),
    Repairs {
        house: Money,
        hotel: Money,
    },
}

impl DeedKind {
    /// A utility's rent is for each pip of a throw.
    fn max_rent(self) -> Money {
        if self == Self::Utility { 1000 } else { MAX_MONEY }
    }
}

impl Deed {
    /// Returns the highest level of building.
    pub fn top_level(&self) -> u8 {
        if self.kind == DeedKind::Street { self.rents.len() as u8 - 1 } else { 0 }
    }

    pub fn mortgage(&self) -> Money {
        self.price / 2
    }

    /// Returns the interest that is due on lifting the mortgage, and on receiving the deed with it.
    pub fn interest(&self) -> Money {
        (self.mortgage() + 9) / 10
    }

    pub fn lifting_cost(&self) -> Money {
        self.mortgage() + self.interest()
    }

    pub fn refund_per_building(&self) -> Money {
        self.house_cost / 2
    }
}

impl Board {
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        (0..self.spaces.len() as u8).map(Square)
    }

    pub fn name(&self, square: Square) -> &str {
        &self.names[square.index()]
    }

    pub fn deed_name(&self, deed: usize) -> &str {
        self.name(self.deeds[deed].square)
    }

    /// Names a square for a message, as in `square 7 (Chance)`.
    pub fn label(&self, square: Square) -> String {
        format!("square {} ({})", square.0, self.name(square))
    }

    pub fn group_of(&self, deed: usize) -> &[usize] {
        &self.groups[self.deeds[deed].group].deeds
    }

    /// Returns how many houses and hotels stand on a street at this level.
    pub fn buildings(&self, deed: usize, level: u8) -> (u32, u32) {
        let top_level = self.deeds[deed].top_level();
        let is_hotel = self.top_level_is_hotel & (level > 0) & (level == top_level);
        (u32::from(level) * u32::from(!is_hotel), is_hotel.into())
    }

    /// Returns the numbers of a set of deeds, cheapest first.
    #[inline(always)]
    pub fn by_price(&self, ranks: BitSet) -> impl Iterator<Item = usize> {
        ranks.into_iter().map(|rank| self.by_rank[usize::from(rank)].into())
    }

    fn update_digest(&mut self) {
        self.digest = xxh3_128(format!("{self:?}").as_bytes());
    }

    fn rank_deeds(&mut self) {
        for group in &mut self.groups {
            (group.ranks, group.by_price) = Default::default();
        }
        self.by_rank = (0..self.deeds.len() as u8).collect();
        self.by_rank.sort_by_key(|&deed| self.deeds[usize::from(deed)].price);
        for (&number, rank) in self.by_rank.iter().zip(0..) {
            let deed = &mut self.deeds[usize::from(number)];
            deed.rank = rank;
            let group = &mut self.groups[deed.group];
            group.ranks.put(rank, true);
            group.by_price.push(number.into());
            group.top_level = deed.top_level();
        }
    }

    pub fn deed_at(&self, square: Square) -> Option<usize> {
        match self.spaces[square.index()] {
            Space::Deed(deed) => Some(deed.into()),
            _ => None,
        }
    }

    /// The first tax after Go is the income tax.
    pub fn income_tax(&self) -> Option<Square> {
        self.squares().find(|square| matches!(self.spaces[square.index()], Space::Tax(_)))
    }

    #[inline(always)]
    pub fn forward(&self, from: Square, squares: u16) -> Step {
        let (size, reached) = (self.spaces.len() as u16, u16::from(from.0) + squares);
        // A division is slow, and needed only when one throw can go round the board.
        let (to, laps) = if reached < 2 * size {
            (reached.min(reached.wrapping_sub(size)), (reached >= size).into())
        } else {
            (reached % size, reached / size)
        };
        Step { to: Square(to as u8), laps, rent: RentRule::Usual }
    }

    /// Returns where a card drawn on `from` moves the token, unless it is to jail or nowhere.
    #[inline(always)]
    pub fn step_of(&self, card: Card, from: Square) -> Option<Step> {
        let size = self.spaces.len() as i16;
        // A move to the square that the token is on takes a whole lap.
        let ahead_to = |to: Square| Step { to, laps: (to <= from).into(), rent: RentRule::Usual };
        match card {
            Card::MoveTo(square) => Some(ahead_to(square)),
            Card::MoveBy(squares @ 0..) => Some(self.forward(from, squares as u16)),
            Card::MoveBy(back) => {
                Some(Step { laps: 0, ..self.forward(from, back.rem_euclid(size) as u16) })
            }
            Card::MoveToNext(kind, rent) => {
                let mut squares =
                    self.deeds.iter().filter(|deed| deed.kind == kind).map(|deed| deed.square);
                let next = squares.clone().find(|&square| square > from).or(squares.next())?;
                Some(Step { rent, ..ahead_to(next) })
            }
            _ => None,
        }
    }

    /// Returns the rent of a deed whose owner has `owned` of its group. A utility's is per pip.
    #[inline(always)]
    pub fn rent(&self, deed: &Deed, owned: usize, level: u8) -> Money {
        match deed.kind {
            DeedKind::Street => {
                let is_raised = (level == 0) & (owned == self.groups[deed.group].deeds.len());
                deed.rents[usize::from(level)]
                    * select_unpredictable(is_raised, self.full_group_rent_times, 1)
            }
            DeedKind::Railroad | DeedKind::Utility => deed.rents[owned.min(deed.rents.len()) - 1],
        }
    }

    /// Returns what a token pays of `rent`, having come by a throw of `total` and under `rule`.
    #[inline(always)]
    pub fn rent_due(
        kind: DeedKind,
        rent: Money,
        rule: RentRule,
        total: u16,
        fresh_throw: impl FnOnce() -> u16,
    ) -> Money {
        match rule {
            RentRule::FreshThrowTimes(times) => Money::from(times) * Money::from(fresh_throw()),
            RentRule::Times(times) => rent * Money::from(times),
            RentRule::Usual => {
                rent * select_unpredictable(kind == DeedKind::Utility, total.into(), 1)
            }
        }
    }

    /// Lists the numbers of the squares that have this name. An exact name beats a loose one.
    fn squares_called(&self, wanted: &str) -> Vec<usize> {
        let called = |spelt: fn(&str) -> String| -> Vec<usize> {
            let wanted = Some(spelt(wanted)).filter(|wanted| !wanted.is_empty());
            (0..self.names.len()).filter(|&at| Some(spelt(&self.names[at])) == wanted).collect()
        };
        let exactly = called(str::to_owned);
        if exactly.is_empty() { called(|name| loosely(name).replace('.', "")) } else { exactly }
    }

    pub fn find_group(&self, name: &str) -> Result<usize, Diagnostic> {
        let names = self.groups.iter().map(|group| group.name.as_str());
        names.clone().position(|known| loosely(known) == loosely(name)).ok_or_else(|| {
            let help = format!("its groups are {}", Vec::from_iter(names.clone()).join(", "));
            Diagnostic::new(format!("the board has no group `{name}`"))
                .help(help)
                .suggest(name, names)
        })
    }

    /// Finds the square that a value gives by number or by name.
    pub fn find_square(&self, value: &Value) -> Result<Square, Diagnostic> {
        let (names, wanted) = (&self.names, value.as_text().unwrap_or(""));
        let (numbers, last) = (self.squares_called(wanted), names.len() as i64 - 1);
        match numbers[..] {
            [index] => Ok(Square(index as u8)),
            [] => value.as_integer(0..=last).map(|index| Square(index as u8)).ok_or_else(|| {
                let valid = format!("a square of this board: a number from 0 to {last}, or a name");
                value.is_not(valid).suggest(wanted, names.iter().map(String::as_str))
            }),
            _ => {
                let cause = format!("names {wanted}, but squares {numbers:?} are all called that");
                Err(Diagnostic::new(cause).help("give its number"))
            }
        }
    }

    pub fn find_deed(&self, value: &Value) -> Result<usize, Diagnostic> {
        let square = self.find_square(value)?;
        self.deed_at(square).ok_or_else(|| {
            let (name, number) = (self.name(square), square.0);
            Diagnostic::new(format!("names {name} (square {number}), which cannot be owned"))
        })
    }
}
