//! This module reads how a counter bets, from `[betting]` and `[money]`.

use serde::Serialize;

use super::attendance_settings::{
    ENTER_AT, LEAVE_BELOW, parse_steps, read_attendance, read_count, steps_in_words,
};
use super::bet_sizes::BetSizes;
use super::ramp::Ramp;
use super::tally::{CountResult, results_by_count};
use crate::blackjack::kernel::SumWeights;
use crate::blackjack::strategy::{Attendance, Count, System};
use crate::blackjack::studies::settings::TableSettings;
use crate::blackjack::studies::stakes::{
    BANKROLL, CHIP, MAX_BET, MAXIMUM, MINIMUM, MONEY_BANKROLL, SPREAD, Stakes,
};
use crate::config::{Form, Reader, Value};
use crate::table::Cell;

const RAMP: &str = "betting.ramp";
const WHOLE: &str = "betting.whole_units";
const SIT_OUT: &str = "betting.sit_out_below";
const RISK: &str = "betting.risk";
const KELLY: &str = "betting.kelly_fraction";

const A_RAMP: &str = "\"optimal\", \"for_risk\", or units by count such as { 1 = 2, 2 = 4, 3 = 8 }";
const USUAL_SPREAD: f64 = 12.0;

pub(super) struct Betting {
    pub ramp: Ramp,
    pub sizes: BetSizes,
    /// No bet is made below this count, whether he sits out or leaves.
    pub lowest_count: Option<Count>,
    pub stakes: Stakes,
    /// A bankroll is quoted, and a ramp may be fitted, for this lifetime risk of ruin.
    pub risk: f64,
    /// This alone changes the cards.
    pub attendance: Attendance,
    pub move_rounds: u32,
    usual_spots: u8,
    weights: SumWeights,
}

impl Betting {
    pub fn read(reader: &mut Reader, table: &TableSettings, system: &System) -> Self {
        let ramp = read_ramp(reader);
        let stakes = Stakes::read(reader, table, USUAL_SPREAD);
        let sizes = read_sizes(reader, &ramp, &stakes);
        let sit_out_below = read_count(reader, SIT_OUT, "never");
        let risk = read_risk(reader);
        warn_of_risk_without_its_terms(reader, &ramp, &stakes);
        let (attendance, move_rounds) = read_attendance(reader, table, system);
        let leave_below = attendance.back_counting.map(|it| it.leave_below);
        if sit_out_below.is_some() && leave_below.is_some() {
            let cause = format!(
                "`{SIT_OUT}` cannot go with `{ENTER_AT}` or `{LEAVE_BELOW}`, which say when he bets"
            );
            reader.reject(&[SIT_OUT], cause);
        }
        let (usual_spots, weights) = (table.dealing.seats.own, table.weights());
        let lowest_count = sit_out_below.or(leave_below);
        Self {
            ramp,
            sizes,
            lowest_count,
            stakes,
            risk,
            attendance,
            move_rounds,
            usual_spots,
            weights,
        }
    }

    /// Reads the sums of the main bet, from the lowest count up. Equally long sums have the same counts.
    pub fn results(&self, sums: &[i64]) -> Vec<CountResult> {
        let spots = |count| self.attendance.spots_at(count, self.usual_spots);
        results_by_count(sums, self.weights, spots, self.move_rounds)
    }

    pub fn is_for_risk(&self) -> bool {
        matches!(self.ramp, Ramp::ForRisk)
    }

    /// A ramp meets the risk if its Kelly bankroll is at most this.
    pub fn highest_kelly_bankroll(&self) -> f64 {
        -2.0 * self.stakes.bankroll / libm::log(self.risk)
    }

    /// Returns the bet at the count of each result, to which the ramp is fitted unless it is given.
    /// One for a risk keeps its Kelly bankroll lower than it must by the share `margin`.
    pub fn bets(&self, results: &[CountResult], margin: f64) -> Vec<f64> {
        let limit = self.highest_kelly_bankroll() / (1.0 + margin);
        self.ramp.bets(self.sizes, self.lowest_count, limit, results)
    }

    /// Returns whether the ramp is fitted in whole chips, and so changes in jumps with the results.
    pub fn ramp_jumps(&self) -> bool {
        self.sizes.chip.is_some() && !matches!(self.ramp, Ramp::Given(_))
    }

    /// Returns all that [`Self::bets`] reads besides the attendance, for a key.
    pub fn key(&self) -> impl Serialize {
        let Self { ramp, sizes, lowest_count, move_rounds, weights, .. } = self;
        let limit = self.is_for_risk().then(|| self.highest_kelly_bankroll());
        (ramp, sizes, lowest_count, move_rounds, limit, weights.prices.natural)
    }
}

fn read_ramp(reader: &mut Reader) -> Ramp {
    const WORDS: [&str; 2] = ["optimal", "for_risk"];
    let parse = |value: &Value| {
        let bet = |value: &Value| value.as_number().filter(|bet| (0.0..=MAX_BET).contains(bet));
        match parse_steps(value, &format!("from 0 to {MAX_BET} units"), bet) {
            Some(steps) => steps.map(Ramp::Given),
            None if value.is(WORDS[0]) => Ok(Ramp::Optimal),
            None if value.is(WORDS[1]) => Ok(Ramp::ForRisk),
            None => Err(value.is_not(A_RAMP).suggest(value.as_text().unwrap_or(""), WORDS)),
        }
    };
    let forms = [Form::Words(&WORDS), Form::Text, Form::Table];
    let ramp = reader.parse(RAMP, &forms, A_RAMP, parse).unwrap_or(Ramp::Optimal);
    let shown = match &ramp {
        Ramp::Given(steps) => steps_in_words(steps, "flat"),
        Ramp::Optimal => WORDS[0].to_owned(),
        Ramp::ForRisk => WORDS[1].to_owned(),
    };
    reader.show(RAMP, shown);
    ramp
}

fn read_sizes(reader: &mut Reader, ramp: &Ramp, stakes: &Stakes) -> BetSizes {
    let whole_units = reader.switch(WHOLE, false);
    let (maximum, chip) = stakes.money.as_ref().map_or((None, None), |it| (it.maximum, it.chip));
    let sizes = if let Ramp::Given(steps) = ramp {
        for key in [SPREAD, WHOLE] {
            if reader.is_given(key) {
                reader.warn(format!(
                    "`{key}` shapes the optimal ramp, and has no effect on a given `{RAMP}`"
                ));
            }
            reader.show(key, Cell::Empty);
        }
        let lowest = if stakes.money.is_some() { 1.0 } else { 0.0 };
        let sizes = BetSizes::within(lowest, maximum.unwrap_or(MAX_BET), chip);
        if steps.iter().any(|&(_, bet)| bet > 0.0 && !sizes.has(bet)) {
            reader.warn(format!(
                "some bets of `{RAMP}` are changed, to be whole chips within the table's limits"
            ));
        }
        sizes
    } else {
        if chip.is_some() {
            reader.set_aside(WHOLE, &format!("beside `{CHIP}`"));
        } else if whole_units && maximum.is_none() && stakes.spread.fract() != 0.0 {
            reader.reject(&[SPREAD], format!("with `{WHOLE}`, `{SPREAD}` must be a whole number"));
        }
        BetSizes::within(1.0, stakes.spread, chip.or(whole_units.then_some(1.0)))
    };
    if sizes.lowest > sizes.highest {
        let limit = if maximum.is_some() { MAXIMUM } else { SPREAD };
        reader.reject(
            &[CHIP],
            format!("no whole number of `{CHIP}` lies between `{MINIMUM}` and `{limit}`"),
        );
    } else if !sizes.has(1.0) {
        let lowest = stakes.bet_text(sizes.lowest).replace('\u{a0}', " ");
        reader.warn(format!(
            "`{MINIMUM}` is no whole number of `{CHIP}`, so the lowest bet is {lowest}"
        ));
    }
    sizes
}

/// Betting a fraction k of Kelly's has a risk of exp(-2 / k).
fn read_risk(reader: &mut Reader) -> f64 {
    let expected = "a chance between 0 and 1, such as 0.05";
    let risk = reader.read(RISK, &[Form::AnyNumber], expected, |value| {
        value.as_number().filter(|&risk| risk > 0.0 && risk < 1.0)
    });
    let risk = reader.shown(RISK, risk.unwrap_or(0.05));
    let expected = "a share of the Kelly bet from 0.01 to 10, such as 0.5";
    let fraction = reader.read(KELLY, &[Form::Number(0.01, 10.0)], expected, |value| {
        value.as_number().filter(|fraction| (0.01..=10.0).contains(fraction))
    });
    let fraction = reader.shown(KELLY, fraction).filter(|_| reader.prefers(KELLY, RISK));
    fraction.map_or(risk, |fraction| libm::exp(-2.0 / fraction))
}

/// The defaults suit a ramp in units, and would mislead whoever asks about his own risk.
fn warn_of_risk_without_its_terms(reader: &mut Reader, ramp: &Ramp, stakes: &Stakes) {
    if !matches!(ramp, Ramp::ForRisk) {
        if reader.is_in_force(KELLY) && !reader.is_varied(RAMP) {
            reader.warn(format!("`{KELLY}` sizes the bets only where `{RAMP}` is \"for_risk\""));
        }
        return;
    }
    for (keys, what, units) in [
        ([MONEY_BANKROLL, BANKROLL], "the bankroll", stakes.bankroll),
        ([MAXIMUM, SPREAD], "the highest bet", stakes.spread),
    ] {
        if stakes.money.is_some() && !keys.iter().any(|key| reader.is_given(key)) {
            reader.warn(format!("`{}` is not set, so {what} is {units} betting units", keys[0]));
        }
    }
}
