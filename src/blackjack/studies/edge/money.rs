//! This module gives a flat bettor's results in money.

use super::Edge;
use crate::blackjack::studies::settings::TableSettings;
use crate::blackjack::studies::stakes::{
    BANKROLL, CHIP, MAXIMUM, MONEY_BANKROLL, MONEY_PER_HOUR, MONEY_SD_PER_HOUR, PACE, SPREAD,
    Stakes, in_money,
};
use crate::blackjack::studies::trips::Trips;
use crate::config::Reader;
use crate::study::{FigureInfo, Subject};
use crate::table::{Measured, Unit};

/// A progression may bet this many units, if no maximum is given.
const USUAL_SPREAD: f64 = 100.0;

pub(super) const EXACT_PER_HOUR: FigureInfo = in_money(FigureInfo::exact(
    "exact_money_per_hour",
    "exact win in money an hour",
    Unit::number(2),
));
pub(super) const FIGURES: [FigureInfo; 3] =
    [MONEY_PER_HOUR.against(EXACT_PER_HOUR.name), MONEY_SD_PER_HOUR, EXACT_PER_HOUR];

pub(super) fn read(reader: &mut Reader, table: &TableSettings) -> (Stakes, Option<Trips>) {
    let stakes = Stakes::read(reader, table, USUAL_SPREAD);
    let trips = Trips::read(reader, &stakes, true);
    reader.set_aside(CHIP, "in `edge`, whose bets are multiples of the minimum");
    // A sweep of progressions has a flat bet among them, so only trips are asked for here.
    if trips.is_none() {
        for key in [BANKROLL, MONEY_BANKROLL, SPREAD, MAXIMUM] {
            reader
                .set_aside(key, "in `edge` without trips; a counter needs `study = \"counting\"`");
        }
        if stakes.money.is_none() {
            reader.set_aside(PACE, "in `edge` without trips or [money]");
        }
    }
    (stakes, trips)
}

impl Edge {
    /// Returns what turns a round's EV, and what turns its SD, into money an hour.
    pub(super) fn to_money_per_hour(&self) -> Option<[f64; 2]> {
        let (unit, rounds) = (self.stakes.money.as_ref()?.unit, self.stakes.rounds_per_hour);
        Some([unit * rounds, unit * rounds.sqrt()])
    }
}

/// States the win or loss an hour.
pub(super) fn sentence(subject: &Subject<Edge>) -> Option<String> {
    let Edge { stakes, .. } = subject.variant.settings;
    let money = stakes.money.as_ref()?;
    let hourly = subject.figure(MONEY_PER_HOUR.name).or(subject.figure(EXACT_PER_HOUR.name))?;
    let amount = Measured::with_error(hourly.value.abs(), hourly.standard_error);
    Some(format!(
        "At {} a hand and {} rounds an hour, a flat bettor {} {} an hour.",
        money.as_given(money.minimum),
        stakes.rounds_per_hour,
        if hourly.value > 0.0 { "wins" } else { "loses" },
        stakes.text(Unit::number(2), amount.times(1.0 / money.unit))
    ))
}
