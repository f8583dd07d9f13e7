//! A ramp for a risk comes with a verdict on the table.

use super::betting::Betting;
use super::returns::Sample;
use crate::table::Unit;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Play,
    /// Even the safest ramp has this risk of ruin, and needs this bankroll.
    MinimumTooHigh {
        risk: f64,
        bankroll: f64,
    },
    /// No ramp wins.
    DoNotPlay,
}

impl Verdict {
    pub const COLUMN: &str = "verdict";

    /// Returns `None` unless the ramp is for a risk, and something was simulated.
    pub fn of(betting: &Betting, sample: &Sample) -> Option<Self> {
        if !betting.is_for_risk() || sample.all.is_empty() {
            return None;
        }
        let (totals, bankroll) = (sample.totals(), betting.stakes.bankroll);
        let shortfall = totals.kelly_bankroll() / betting.highest_kelly_bankroll();
        Some(match () {
            () if totals.mean() <= 0.0 => Self::DoNotPlay,
            () if shortfall <= 1.0 + 1e-9 => Self::Play,
            () => Self::MinimumTooHigh {
                risk: totals.risk_of_ruin(bankroll),
                bankroll: shortfall * bankroll,
            },
        })
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Play => "play",
            Self::MinimumTooHigh { .. } => "minimum too high",
            Self::DoNotPlay => "do not play",
        }
    }

    /// Says what stands against playing, if anything does.
    pub fn objection(self, Betting { stakes, risk: wanted, .. }: &Betting) -> Option<String> {
        let percent = |risk| Unit::percent(if risk < 0.001 { 4 } else { 1 }).exact(risk);
        match self {
            Self::Play => None,
            Self::DoNotPlay => {
                Some("the game should not be played: no bets within the limits win".to_owned())
            }
            Self::MinimumTooHigh { risk, bankroll } => {
                // Two digits are all that a simulation gives of it.
                let step = libm::pow(10.0, libm::log10(bankroll * stakes.scale()).floor() - 1.0)
                    / stakes.scale();
                Some(format!(
                    "even the minimum bet is too much for a bankroll of {}: the safest bets have a risk of \
                    ruin of {}, and {} would take about {}",
                    stakes.as_given(stakes.bankroll),
                    percent(risk),
                    percent(*wanted),
                    stakes.as_given((bankroll / step).ceil() * step)
                ))
            }
        }
    }
}
