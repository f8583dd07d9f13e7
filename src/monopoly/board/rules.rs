//! This module holds the house rules, and reads them from the `[rules]` of a config or a board.

use super::MAX_LEVELS;
use super::dice::{Dice, MAX_DICE, MAX_SIDES, Throw};
use super::square::{MAX_MONEY, MAX_SQUARES, Money, Square, Step};
use crate::config::{Diagnostic, Form, Reader};

pub(crate) const MAX_PLAYERS: usize = 8;
/// The rulebook lets a prisoner throw this often, and no rule allows more.
pub(crate) const JAIL_THROWS: u8 = 3;
pub(crate) const MAX_ROUNDS: u32 = 100_000;
const MAX_DOUBLES: u32 = 5;
const MAX_BUILDINGS: u16 = 10_000;
const MILLION: f64 = 1e6;

/// These rules decide where a token goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MovementRules {
    pub dice: Dice,
    pub doubles_roll_again: bool,
    /// This many doubles in a row send the token to jail. Zero means that none do.
    pub doubles_to_jail: u8,
    /// Without square effects, the dice alone move the token, and doubles mean nothing.
    pub square_effects: bool,
    /// A prisoner who has missed a double this many times pays and moves.
    pub jail_throws: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GameRules {
    pub movement: MovementRules,
    pub starting_cash: Money,
    pub salary: Money,
    pub auctions: bool,
    pub trading: bool,
    /// This and `hotels` are the bank's stock, which is unlimited if it is `None`.
    pub houses: Option<u16>,
    pub hotels: Option<u16>,
    pub free_parking_pot: bool,
    pub double_salary_on_go: bool,
    pub rent_in_jail: bool,
    pub jail_fine: Money,
    /// The bank adds this to whatever is won on Free Parking.
    pub free_parking_seed: Money,
    pub lap_before_buying: bool,
    pub double_ones_bonus: Money,
    pub even_building: bool,
    /// The income tax takes so many millionths of a player's worth, unless this is zero.
    pub income_tax_millionths: u32,
    /// If this is true, a share of worth is never more than the printed tax.
    pub income_tax_capped: bool,
    pub speed_die: bool,
    pub building_auctions: bool,
    pub lift_on_receipt: bool,
    pub jail_card_sales: bool,
    /// The richest player wins after this round.
    pub round_limit: Option<u32>,
    /// This only gives `jail_throws` and the next three their defaults.
    pub short_game: bool,
    /// Each player starts with this many deeds, free.
    pub dealt_deeds: u8,
    /// With `None`, the board says how many.
    pub houses_before_hotel: Option<u8>,
    /// The richest player wins once this many are out.
    pub bankruptcy_limit: Option<u8>,
}

impl Default for GameRules {
    fn default() -> Self {
        let dice = Dice { count: 2, sides: 6 };
        Self {
            movement: MovementRules {
                dice,
                doubles_roll_again: true,
                doubles_to_jail: 3,
                square_effects: true,
                jail_throws: JAIL_THROWS,
            },
            starting_cash: 1500,
            salary: 200,
            auctions: true,
            trading: true,
            houses: Some(32),
            hotels: Some(12),
            free_parking_pot: false,
            double_salary_on_go: false,
            rent_in_jail: true,
            jail_fine: 50,
            free_parking_seed: 0,
            lap_before_buying: false,
            double_ones_bonus: 0,
            even_building: true,
            income_tax_millionths: 0,
            income_tax_capped: true,
            speed_die: false,
            building_auctions: false,
            lift_on_receipt: false,
            jail_card_sales: false,
            round_limit: None,
            short_game: false,
            dealt_deeds: 0,
            houses_before_hotel: None,
            bankruptcy_limit: None,
        }
    }
}

impl GameRules {
    /// Reads the rules, and takes those that are not given from `usual`.
    pub fn read(reader: &mut Reader, usual: &Self) -> Self {
        let usual = usual.with_short_game(reader.switch("rules.short_game", usual.short_game));
        let mut limit = |key, usual: Option<u32>, most: u32| {
            reader.whole_or(key, usual.map(i64::from), 1..=most.into(), "none").map(|it| it as u32)
        };
        let round_limit = limit("rules.round_limit", usual.round_limit, MAX_ROUNDS);
        let [bankruptcy_limit, houses_before_hotel] = [
            ("rules.bankruptcy_limit", usual.bankruptcy_limit, MAX_PLAYERS - 1),
            ("rules.houses_before_hotel", usual.houses_before_hotel, MAX_LEVELS - 1),
        ]
        .map(|(key, usual, most)| Some(limit(key, usual.map(u32::from), most as u32)? as u8));
        let tax_share = f64::from(usual.income_tax_millionths) / MILLION;
        let tax_share = reader.number("rules.income_tax_share", tax_share, 0.0..=1.0);
        let max_dealt = MAX_SQUARES as u32 / 2;
        Self {
            movement: MovementRules::read(reader, usual.movement),
            starting_cash: read_money(reader, "rules.starting_cash", usual.starting_cash),
            salary: read_money(reader, "rules.salary", usual.salary),
            auctions: reader.switch("rules.auctions", usual.auctions),
            trading: reader.switch("rules.trading", usual.trading),
            houses: read_stock(reader, "rules.houses", usual.houses),
            hotels: read_stock(reader, "rules.hotels", usual.hotels),
            free_parking_pot: reader.switch("rules.free_parking_pot", usual.free_parking_pot),
            double_salary_on_go: reader
                .switch("rules.double_salary_on_go", usual.double_salary_on_go),
            rent_in_jail: reader.switch("rules.rent_in_jail", usual.rent_in_jail),
            jail_fine: read_money(reader, "rules.jail_fine", usual.jail_fine),
            free_parking_seed: read_money(
                reader,
                "rules.free_parking_seed",
                usual.free_parking_seed,
            ),
            lap_before_buying: reader.switch("rules.lap_before_buying", usual.lap_before_buying),
            double_ones_bonus: read_money(
                reader,
                "rules.double_ones_bonus",
                usual.double_ones_bonus,
            ),
            even_building: reader.switch("rules.even_building", usual.even_building),
            income_tax_millionths: (tax_share * MILLION).round() as u32,
            income_tax_capped: reader.switch("rules.income_tax_capped", usual.income_tax_capped),
            speed_die: reader.switch("rules.speed_die", usual.speed_die),
            building_auctions: reader.switch("rules.building_auctions", usual.building_auctions),
            lift_on_receipt: reader.switch("rules.lift_on_receipt", usual.lift_on_receipt),
            jail_card_sales: reader.switch("rules.jail_card_sales", usual.jail_card_sales),
            dealt_deeds: reader.integer(
                "rules.dealt_deeds",
                usual.dealt_deeds.into(),
                0..=max_dealt,
            ) as u8,
            short_game: usual.short_game,
            round_limit,
            houses_before_hotel,
            bankruptcy_limit,
        }
    }

    /// Turns the rulebook's short game on or off, unless it is so already.
    pub fn with_short_game(self, short_game: bool) -> Self {
        let (jail_throws, dealt_deeds, houses_before_hotel, bankruptcy_limit) = match short_game {
            _ if short_game == self.short_game => return self,
            true => (1, 3, Some(3), Some(1)),
            false => (JAIL_THROWS, 0, None, None),
        };
        let movement = MovementRules { jail_throws, ..self.movement };
        Self { movement, short_game, dealt_deeds, houses_before_hotel, bankruptcy_limit, ..self }
    }

    /// Returns what the bank pays for a throw, which is something only if all the dice show one.
    #[inline(always)]
    pub fn bonus_for(&self, throw: Throw) -> Money {
        let is_all_ones = throw.double & (throw.total == u16::from(self.movement.dice.count));
        self.double_ones_bonus * Money::from(is_all_ones)
    }

    /// Returns the income tax on this worth, where it is a share. Halves are rounded up.
    pub fn income_tax_on(&self, worth: Money, printed: Money) -> Money {
        let million = MILLION as i128;
        let share =
            (i128::from(worth) * i128::from(self.income_tax_millionths) + million / 2) / million;
        (share as Money).min(if self.income_tax_capped { printed } else { Money::MAX })
    }

    pub fn salary_for(&self, step: Step) -> Money {
        let bonus = self.double_salary_on_go & (step.to == Square::GO) & (step.laps > 0);
        self.salary * (Money::from(step.laps) + Money::from(bonus))
    }
}

impl MovementRules {
    fn read(reader: &mut Reader, usual: Self) -> Self {
        let expected =
            format_args!("dice such as \"2d6\": up to {MAX_DICE} dice of up to {MAX_SIDES} sides");
        let dice =
            reader.read("rules.dice", &[Form::Text], expected, |it| Dice::parse(it.as_text()?));
        let dice = dice.unwrap_or(usual.dice);
        reader.show("rules.dice", dice.to_string());
        let mut doubles_roll_again =
            reader.switch("rules.doubles_roll_again", usual.doubles_roll_again);
        let usual_doubles = usual.doubles_to_jail.into();
        let doubles_to_jail =
            reader.integer("rules.doubles_to_jail", usual_doubles, 0..=MAX_DOUBLES) as u8;
        let square_effects = reader.switch("rules.square_effects", usual.square_effects);
        if square_effects && dice.always_double() && doubles_roll_again && doubles_to_jail == 0 {
            let diagnostic =
                Diagnostic::new(format!("{dice} always throw a double, so a turn would never end"));
            let keys = ["rules.dice", "rules.doubles_to_jail", "rules.doubles_roll_again"];
            reader.reject_with(&keys, diagnostic.help("set `rules.doubles_roll_again` to false"));
            doubles_roll_again = false;
        }
        let (throws, max_throws) = (usual.jail_throws.into(), JAIL_THROWS.into());
        let jail_throws = reader.integer("rules.jail_throws", throws, 1..=max_throws) as u8;
        Self { dice, doubles_roll_again, doubles_to_jail, square_effects, jail_throws }
    }
}

pub(crate) fn read_money(reader: &mut Reader, key: &'static str, usual: Money) -> Money {
    reader.integer(key, usual as u32, 0..=MAX_MONEY as u32).into()
}

fn read_stock(reader: &mut Reader, key: &'static str, usual: Option<u16>) -> Option<u16> {
    let stock = reader.whole_or(key, usual.map(i64::from), 0..=MAX_BUILDINGS.into(), "unlimited");
    stock.map(|buildings| buildings as u16)
}
