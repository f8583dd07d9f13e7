//! The stakes are the bankroll, the limits and the pace of play, in betting units or in `[money]`.

use super::settings::TableSettings;
use crate::config::{A_SUM, Diagnostic, Form, Reader, Sum, Value};
use crate::study::FigureInfo;
use crate::table::{Cell, Figure, Measured, Unit, with_currency};

pub(super) const MAX_BET: f64 = 1e6;
pub(super) const SPREAD: &str = "betting.spread";
pub(super) const BANKROLL: &str = "betting.bankroll";
pub(super) const PACE: &str = "betting.rounds_per_hour";
pub(super) const MONEY_BANKROLL: &str = "money.bankroll";
pub(super) const MINIMUM: &str = "money.minimum";
pub(super) const MAXIMUM: &str = "money.maximum";
pub(super) const CHIP: &str = "money.chip";

const CURRENCY: &str = "currency";

pub(super) const MONEY_PER_HOUR: FigureInfo =
    in_money(FigureInfo::estimate("money_per_hour", "win in money an hour", Unit::number(2)));
pub(super) const MONEY_SD_PER_HOUR: FigureInfo =
    in_money(FigureInfo::estimate("money_sd_per_hour", "SD in money an hour", Unit::number(0)));

pub(super) const fn in_money(figure: FigureInfo) -> FigureInfo {
    FigureInfo { currency: Some(CURRENCY), ..figure }
}

#[derive(Clone)]
pub(super) struct Money {
    /// A bet of one unit puts this much on each hand.
    pub minimum: f64,
    /// A result of one unit is this much, which is twice the minimum in Switch.
    pub unit: f64,
    /// These two are in units.
    pub maximum: Option<f64>,
    pub chip: Option<f64>,
    currency: String,
}

#[derive(Clone)]
pub(super) struct Stakes {
    pub money: Option<Money>,
    /// These two are in units, even if `[money]` gave them.
    pub bankroll: f64,
    pub spread: f64,
    pub rounds_per_hour: f64,
}

impl Stakes {
    pub fn read(reader: &mut Reader, table: &TableSettings, usual_spread: f64) -> Self {
        let spread = reader.number(SPREAD, usual_spread, 1.0..=MAX_BET);
        let bankroll = reader.units(BANKROLL, 1000.0);
        let rounds_per_hour = reader.positive(PACE, Some(100.0)).unwrap_or_default();
        let mut stakes = Self { money: None, bankroll, spread, rounds_per_hour };

        let keys = [MONEY_BANKROLL, MINIMUM, MAXIMUM, CHIP];
        let sums = keys.map(|key| {
            let sum = reader.parse(key, &[Form::AnyNumber, Form::Text], A_SUM, Value::as_money);
            reader.show(key, sum.as_ref().map(|it| it.amount));
            sum
        });
        let currency = one_currency(reader, keys.into_iter().zip(&sums));
        let [bankroll, minimum, maximum, chip] = sums.map(|sum| Some(sum?.amount));
        let Some(minimum) = minimum else {
            if let Some(key) = keys.into_iter().find(|key| reader.is_given(key)) {
                let cause = format!("`{key}` needs `{MINIMUM}`, which is the betting unit");
                reader.reject(&[key], cause);
            }
            return stakes;
        };

        let unit = minimum * table.rules.first_hands() as f64;
        let [maximum, chip] = [maximum, chip].map(|sum| Some(sum? / minimum));
        if maximum.is_some_and(|it| !(1.0..=MAX_BET).contains(&it)) {
            let cause = format!("`{MAXIMUM}` must be from 1 to {MAX_BET} times `{MINIMUM}`");
            reader.reject(&[MAXIMUM], cause);
        }
        for (in_units, replaced, key, in_money) in [
            (bankroll.map(|it| it / unit), &mut stakes.bankroll, BANKROLL, MONEY_BANKROLL),
            (maximum.map(|it| it.max(1.0)), &mut stakes.spread, SPREAD, MAXIMUM),
        ] {
            if let Some(in_units) = in_units {
                *replaced = in_units;
                reader.set_aside(key, &format!("beside `{in_money}`"));
                reader.show(key, Cell::Empty);
            }
        }
        Self { money: Some(Money { minimum, unit, maximum, chip, currency }), ..stakes }
    }

    /// Reads an amount in units or, if it names its currency, in money.
    pub fn read_amount(&self, reader: &mut Reader, key: &'static str) -> Option<f64> {
        const EXPECTED: &str = "a number of betting units above 0, or a sum such as \"$500\"";
        let parse = |value: &Value| match (value.as_number(), value.as_money(), value.as_text()) {
            (Some(amount), _, text) if amount > 0.0 && !text.is_some_and(|it| it.contains('%')) => {
                Ok(Sum { amount, currency: String::new() })
            }
            (None, Ok(sum), _) if !sum.currency.is_empty() => Ok(sum),
            (.., Some(_)) => Err(value.is_not(EXPECTED).without_help()),
            _ => Err(value.is_not(EXPECTED)),
        };
        let sum = reader.parse(key, &[Form::AnyNumber, Form::Text], EXPECTED, parse);
        reader.show(key, sum.as_ref().map(|it| it.amount));
        let Sum { amount, currency } = sum?;
        if currency.is_empty() {
            if self.money.is_some() {
                let sum = self.as_given(amount).replace('\u{a0}', " ");
                reader.warn(format!(
                    "`{key}` names no currency, so it is in betting units, and comes to {sum}"
                ));
            }
            return Some(amount);
        }
        let written = with_currency(&amount.to_string(), &currency);
        reader.show(key, written.replace('\u{a0}', " "));
        let cause = match &self.money {
            Some(money) if [&currency, ""].contains(&&*money.currency) => {
                return Some(amount / money.unit);
            }
            Some(money) => {
                format!("`{key}` is in {currency}, but [money] is in {}", money.currency)
            }
            None => format!("`{key}` is a sum of money, which needs `{MINIMUM}`"),
        };
        reader.reject(&[key], cause);
        None
    }

    /// Says why there is no such figure, if it is one in money and there is no `[money]`.
    pub fn lack_of(&self, figure: &str) -> Option<String> {
        (figure.contains("money_") && self.money.is_none()).then(|| format!("it needs `{MINIMUM}`"))
    }

    /// Returns the summary's column for the currency, if the sums name one.
    pub fn currency(&self) -> Option<Figure> {
        let money = self.money.as_ref().filter(|it| !it.currency.is_empty())?;
        Some(Figure::exact(CURRENCY, money.currency.clone()))
    }

    /// Returns what a result of one unit is shown as: so much money, or else 1.
    pub fn scale(&self) -> f64 {
        self.money.as_ref().map_or(1.0, |money| money.unit)
    }

    /// Names the unit in which results are shown.
    pub fn unit_name(&self) -> &str {
        match &self.money {
            Some(money) if money.currency.is_empty() => "money",
            Some(money) => &money.currency,
            None => "betting units",
        }
    }

    /// Writes a result, given in units, as in `$45.20 ± 0.31` or `1.81 ± 0.01 units`.
    pub fn text(&self, unit: Unit, in_units: Measured) -> String {
        match &self.money {
            Some(money) => with_currency(&unit.text(in_units.times(money.unit)), &money.currency),
            None => unit.text(in_units) + "\u{a0}units",
        }
    }

    /// Does the same for an amount that a config gave.
    pub fn as_given(&self, units: f64) -> String {
        match &self.money {
            Some(money) => money.as_given(units * money.unit),
            None => Unit::number(0).as_given(units) + "\u{a0}units",
        }
    }

    /// Writes the bet on one hand.
    pub fn bet_text(&self, units: f64) -> String {
        match &self.money {
            // Without chips, cents would only be clutter.
            Some(money) if money.chip.is_none() && money.minimum.fract() == 0.0 => {
                money.as_given(money.bet(units).round())
            }
            Some(money) => money.as_given(money.bet(units)),
            None => format!("{units:.1}"),
        }
    }
}

impl Money {
    /// Returns the money on one hand, without the specks that dividing by the minimum leaves.
    pub fn bet(&self, units: f64) -> f64 {
        (units * self.minimum * 1e6).round() / 1e6
    }

    pub fn as_given(&self, sum: f64) -> String {
        let cents = (sum * 100.0).round();
        with_currency(
            &Unit::number(if cents % 100.0 == 0.0 { 0 } else { 2 }).exact(sum),
            &self.currency,
        )
    }
}

/// Returns the currency that the sums name, and refuses a second one.
fn one_currency<'a>(
    reader: &mut Reader,
    sums: impl Iterator<Item = (&'static str, &'a Option<Sum>)>,
) -> String {
    let named = sums.filter_map(|(key, sum)| Some((key, &sum.as_ref()?.currency)));
    let mut named = named.filter(|(_, currency)| !currency.is_empty());
    let Some((first, currency)) = named.next() else { return String::new() };
    if let Some((key, other)) = named.find(|(_, other)| *other != currency) {
        let diagnostic =
            Diagnostic::new(format!("`{key}` is in {other}, but `{first}` is in {currency}"));
        reader.reject_with(&[key], diagnostic.help("write every sum in one currency"));
    }
    currency.clone()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_are_written_with_their_currency_and_their_thousands() {
        let money = |currency: &str| Money {
            minimum: 25.0,
            unit: 25.0,
            maximum: None,
            chip: None,
            currency: currency.to_owned(),
        };
        let sums = [-1_234_567.0, 20_000.0, 999.0, 2.5].map(|sum| money("$").as_given(sum));
        assert_eq!(sums, ["−$1,234,567", "$20,000", "$999", "$2.50"]);
        assert_eq!(money("EUR").as_given(1000.0), "1,000\u{a0}EUR");
    }
}
