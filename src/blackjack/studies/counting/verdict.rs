//! A ramp for a risk comes with a verdict on the table.

use super::betting::Betting;
use super::returns::{Sample, Totals};
use crate::table::Unit;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Play,
    /// Some ramp wins, but even the safest is too risky.
    MinimumTooHigh,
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
        let totals = sample.totals();
        Some(match () {
            () if totals.mean() <= 0.0 => Self::DoNotPlay,
            () if shortfall(&totals, betting) <= 1.0 + 1e-9 => Self::Play,
            () => Self::MinimumTooHigh,
        })
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Play => "play",
            Self::MinimumTooHigh => "minimum too high",
            Self::DoNotPlay => "do not play",
        }
    }

    /// Says what stands against playing, if anything does.
    pub fn objection(betting: &Betting, sample: &Sample) -> Option<String> {
        let stakes = &betting.stakes;
        match Self::of(betting, sample)? {
            Self::Play => None,
            Self::DoNotPlay if sample.totals().played == 0.0 => {
                Some("no bet is ever made, since the count never gets high enough".to_owned())
            }
            Self::DoNotPlay => {
                Some("the game should not be played: no bets within the limits win".to_owned())
            }
            Self::MinimumTooHigh => {
                let bankroll =
                    shortfall(&sample.totals(), betting) * stakes.bankroll * stakes.scale();
                // Two digits are all that a simulation gives of it.
                let step = libm::pow(10.0, libm::log10(bankroll).floor() - 1.0);
                Some(format!(
                    "even the minimum bet is too much for a bankroll of {}: with bets of up to {}, \
                    a risk of ruin of {} would take about {}",
                    stakes.as_given(stakes.bankroll),
                    stakes.bet_text(betting.sizes.highest),
                    risk_text(betting.risk),
                    stakes.as_given((bankroll / step).ceil() * step / stakes.scale())
                ))
            }
        }
    }
}

/// Returns how many times larger the bankroll would have to be, to meet the risk.
fn shortfall(totals: &Totals, betting: &Betting) -> f64 {
    totals.kelly_bankroll() / betting.highest_kelly_bankroll()
}

fn risk_text(risk: f64) -> String {
    if risk < 0.001 { format!("{risk:.1e}") } else { Unit::percent(1).exact(risk) }
}
