//! These are the estimates of the `counting` study besides the SCORE.

use super::betting::Betting;
use super::returns::{Sample, Totals};
use super::verdict::Verdict;
use crate::blackjack::studies::plain_figures::PLAIN_EV;
use crate::blackjack::studies::stakes::{MONEY_PER_HOUR, MONEY_SD_PER_HOUR, in_money};
use crate::engine::NamedEstimate;
use crate::study::FigureInfo;
use crate::table::Unit;

const fn amount(name: &'static str, words: &'static str, decimals: usize) -> FigureInfo {
    FigureInfo::estimate(name, words, Unit::number(decimals))
}

const fn share(name: &'static str, words: &'static str, decimals: usize) -> FigureInfo {
    FigureInfo::estimate(name, words, Unit::percent(decimals))
}

pub(super) const SCORE: FigureInfo = of_a_win("score", "SCORE", 1);
pub(super) const EV: FigureInfo = amount("ev", "win in units a round", 4);
pub(super) const EV_PER_HOUR: FigureInfo = amount("ev_per_hour", "win in units an hour", 2);
pub(super) const RISK_OF_RUIN: FigureInfo = share("risk_of_ruin", "risk of ruin", 1);
pub(super) const BANKROLL_FOR_RISK: FigureInfo =
    of_a_win("bankroll_for_risk", "bankroll needed", 0);
pub(super) const KELLY_BANKROLL: FigureInfo = of_a_win("kelly_bankroll", "Kelly bankroll", 0);
pub(super) const N0_HOURS: FigureInfo = of_a_win("n0_hours", "N0 in hours", 0);
pub(super) const MONEY_BANKROLL: FigureInfo =
    in_money(of_a_win("money_bankroll_for_risk", "bankroll needed, in money", 0));
/// Only a table at which the risk can be met has this. It is in money, if there is any.
pub(super) const WIN_FOR_RISK: FigureInfo = FigureInfo {
    cause_of_lack: Some(Verdict::COLUMN),
    ..in_money(amount("win_for_risk", "win an hour at equal risk", 2).or_else(SCORE.name))
};

/// Describes a figure that only a winning game has.
const fn of_a_win(name: &'static str, words: &'static str, decimals: usize) -> FigureInfo {
    amount(name, words, decimals).or_else(EV_PER_HOUR.name)
}

type Formula = fn(&Totals, &Betting) -> f64;

fn hourly_win(totals: &Totals, betting: &Betting) -> f64 {
    betting.stakes.rounds_per_hour * totals.mean()
}

fn hourly_sd(totals: &Totals, betting: &Betting) -> f64 {
    (betting.stakes.rounds_per_hour * totals.variance()).sqrt()
}

fn bankroll_for_risk(totals: &Totals, betting: &Betting) -> f64 {
    -libm::log(betting.risk) / 2.0 * totals.kelly_bankroll()
}

/// These are in the order of their columns.
const IN_UNITS: [(FigureInfo, Formula); 14] = [
    (EV, |it, _| it.mean()),
    (amount("sd", "SD in units a round", 3), |it, _| it.variance().sqrt()),
    (EV_PER_HOUR, hourly_win),
    (amount("sd_per_hour", "SD in units an hour", 1), hourly_sd),
    (share("flat_ev", "EV of a flat bet", 3), |it, _| it.flat_winnings / it.rounds),
    (amount("average_bet", "average bet", 2), |it, _| it.staked / it.rounds),
    (share("played", "share of rounds played", 1), |it, _| it.played / it.rounds),
    (of_a_win("n0", "N0", 0), |it, _| it.kelly_bankroll() / it.mean()),
    (RISK_OF_RUIN, |it, bets| it.risk_of_ruin(bets.stakes.bankroll)),
    (BANKROLL_FOR_RISK, bankroll_for_risk),
    (KELLY_BANKROLL, |it, _| it.kelly_bankroll()),
    (of_a_win("kelly_unit", "Kelly unit", 2), |it, bets| {
        bets.stakes.bankroll / it.kelly_bankroll()
    }),
    (amount(PLAIN_EV, "plain average win in units a round", 4), |it, _| {
        it.plain_winnings / it.rounds
    }),
    (N0_HOURS, |it, bets| it.kelly_bankroll() / hourly_win(it, bets)),
];

/// These give units, which are then turned into money.
const IN_MONEY: [(FigureInfo, Formula); 5] = [
    (MONEY_PER_HOUR, hourly_win),
    (MONEY_SD_PER_HOUR, hourly_sd),
    (MONEY_BANKROLL, bankroll_for_risk),
    (in_money(amount("money_average_bet", "average bet in money", 2)), |it, _| {
        it.staked / it.rounds
    }),
    (WIN_FOR_RISK, hourly_win),
];

pub(super) fn figures() -> impl Iterator<Item = FigureInfo> {
    IN_UNITS.into_iter().chain(IN_MONEY).map(|(figure, _)| figure)
}

/// Yields the formulas that apply, each with the factor on its result.
fn formulas(betting: &Betting) -> impl Iterator<Item = (FigureInfo, Formula, f64)> {
    let applies = |(figure, _): &(FigureInfo, Formula)| match figure.name == WIN_FOR_RISK.name {
        true => betting.is_for_risk(),
        false => betting.stakes.money.is_some(),
    };
    let in_money =
        IN_MONEY.into_iter().filter(applies).map(|it| (it.0, it.1, betting.stakes.scale()));
    IN_UNITS.into_iter().map(|(figure, formula)| (figure, formula, 1.0)).chain(in_money)
}

pub(super) fn of_sample(betting: &Betting, sample: &Sample) -> Vec<NamedEstimate> {
    let (returns, verdict) = (sample.returns(), Verdict::of(betting, sample));
    let estimate = |(figure, formula, factor): (FigureInfo, Formula, f64)| {
        let formula = |totals: &Totals| factor * formula(totals, betting);
        let needs_a_win = figure.otherwise.is_some();
        let found =
            if needs_a_win { returns.if_winning(formula) } else { returns.estimate(formula) };
        let is_at_risk = figure.name != WIN_FOR_RISK.name || verdict == Some(Verdict::Play);
        (figure.name, found.filter(|_| is_at_risk))
    };
    formulas(betting).map(estimate).collect()
}

pub(super) fn of_sums(betting: &Betting, name: &str, sums: &[i64]) -> Option<f64> {
    let (_, formula, factor) = formulas(betting).find(|(figure, ..)| figure.name == name)?;
    // A jackknife would take the jumps of chips that meet a risk for far more or less than they are.
    let is_smooth = !(betting.is_for_risk() && betting.ramp_jumps());
    is_smooth.then(|| factor * formula(&Totals::of_sums(betting, sums), betting))
}
