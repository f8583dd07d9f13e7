//! Simulated trips show how a stay at the table may go, for a counter or a flat bettor.
//!
//! Trips are played from real shoes. Large bets come in runs there, which rounds drawn one by one
//! from the tallies would miss.

mod play;
mod progression;
mod results;
mod trip;
mod views;

use serde::Serialize;

use super::stakes::{PACE, Stakes};
use crate::config::Reader;
use progression::Progression;

pub(super) use results::TripResults;
pub(super) use trip::TripBets;
pub(super) use views::{FIGURES, FILES, SHOWN, TripViews};

const ROUNDS: &str = "trips.rounds";
const HOURS: &str = "trips.hours";
const COUNT: &str = "trips.count";
const GOAL: &str = "trips.goal";
const STOP_LOSS: &str = "trips.stop_loss";
const PROGRESSION: &str = "trips.progression";

const MAX_ROUNDS: u32 = 10_000_000;
const MAX_ROUNDS_IN_ALL: u64 = 1_000_000_000;

/// Amounts are in betting units.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Trips {
    rounds: u32,
    count: u32,
    goal: Option<f64>,
    stop_loss: Option<f64>,
    progression: Progression,
    /// Otherwise a trip plays on after ruin, so that only `ruin` depends on the bankroll.
    can_end_early: bool,
}

impl Trips {
    /// Returns `None` unless the config asks for trips. Only a flat bettor may have a progression.
    pub fn read(reader: &mut Reader, stakes: &Stakes, bets_flat: bool) -> Option<Self> {
        let rounds = read_rounds(reader, stakes);
        let count = reader.integer(COUNT, 2000, 100..=1_000_000);
        let [goal, stop_loss] = [GOAL, STOP_LOSS].map(|key| stakes.read_amount(reader, key));
        let progression = match bets_flat {
            true => reader.choice(PROGRESSION, &Progression::NAMES),
            false => Progression::Flat,
        };
        let can_end_early = bets_flat || goal.or(stop_loss).is_some();
        let trips = Self { rounds, count, goal, stop_loss, progression, can_end_early };
        if rounds == 0 {
            let keys = [COUNT, GOAL, STOP_LOSS, PROGRESSION].into_iter();
            keys.for_each(|key| reader.set_aside(key, &format!("without `{ROUNDS}` or `{HOURS}`")));
            return None;
        }
        if trips.rounds_in_all() > MAX_ROUNDS_IN_ALL {
            let length = if reader.is_in_force(HOURS) { HOURS } else { ROUNDS };
            let cause = "come to more than the limit of a billion rounds";
            reader.reject(&[COUNT, length], format!("`{COUNT}` trips of `{length}` {cause}"));
        }
        if stop_loss.is_some_and(|it| it > stakes.bankroll) {
            reader.warn(format!("`{STOP_LOSS}` is more than the bankroll, so ruin comes first"));
        }
        if stakes.bankroll < 1.0 {
            reader.warn("the bankroll is less than one bet, which each trip makes all the same");
        }
        Some(trips)
    }

    pub fn rounds_in_all(self) -> u64 {
        u64::from(self.rounds) * u64::from(self.count)
    }

    pub fn has_progression(self) -> bool {
        self.progression != Progression::Flat
    }

    /// Names the share of trips that end as the player hoped.
    pub fn main_figure(self) -> &'static str {
        if self.goal.is_some() { views::AT_GOAL.name } else { views::AHEAD.name }
    }

    /// Says why there is no such figure, if it is one of trips that are not played.
    pub fn lack_of(trips: Option<Self>, figure: &str) -> Option<String> {
        let needs = FIGURES.iter().any(|it| it.name == figure) && trips.is_none();
        needs.then(|| format!("it needs `{ROUNDS}` or `{HOURS}`"))
    }
}

fn read_rounds(reader: &mut Reader, stakes: &Stakes) -> u32 {
    let rounds = reader.integer(ROUNDS, 0, 0..=MAX_ROUNDS);
    let hours = reader.positive(HOURS, None).filter(|_| reader.prefers(HOURS, ROUNDS));
    let Some(hours) = hours else { return rounds };
    let rounds = (hours * stakes.rounds_per_hour).round();
    if !(1.0..=f64::from(MAX_ROUNDS)).contains(&rounds) {
        let cause = format!("`{HOURS}` at `{PACE}` must come to between 1 and {MAX_ROUNDS} rounds");
        reader.reject(&[HOURS], cause);
    }
    rounds.clamp(1.0, MAX_ROUNDS.into()) as u32
}
