//! This module chooses how `edge` estimates the EV from its simulated rounds.

use crate::blackjack::exact::Analysis;
use crate::blackjack::kernel::{AnchoredWeights, Probes, RoundTally, Simulator, SumWeights};
use crate::blackjack::studies::settings::{TableSettings, read_variance_reduction};
use crate::config::Reader;
use crate::engine::KeyBuilder;
use crate::stats::Estimate;

const KEY: &str = "simulation.estimator";

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Auto,
    Anchored,
    Luck,
}

#[derive(Clone, Copy)]
pub(super) enum Estimator {
    /// This is the average of the results.
    Plain,
    /// This takes the luck off every round.
    Luck,
    /// This starts from the exact EV. It may give way to stored work unless it was asked for.
    Anchored { probes: Probes, was_asked_for: bool },
}

/// Returns the payout at which the luck of probes is measured. One serves all the usual ones, so
/// that they share a simulation.
fn payout_of_probes(table: &TableSettings) -> f64 {
    if (1.0..=2.0).contains(&table.blackjack_pays) { 1.5 } else { table.blackjack_pays }
}

impl Estimator {
    pub fn read(reader: &mut Reader, table: &TableSettings) -> Self {
        let choices =
            [("auto", Choice::Auto), ("anchored", Choice::Anchored), ("luck", Choice::Luck)];
        let (is_reduced, choice) =
            (read_variance_reduction(reader, table), reader.choice(KEY, &choices));
        if !is_reduced {
            if choice != Choice::Auto {
                reader.warn(format!("`{KEY}` has no effect without variance reduction"));
            }
            return Self::Plain;
        }
        let probes = match table.problem().is_exact() {
            true => Probes::at(&table.dealing, &table.rules),
            false => Err("there is no exact EV"),
        };
        match (choice, probes) {
            (Choice::Luck, _) | (Choice::Auto, Err(_)) => Self::Luck,
            (Choice::Anchored, Err(cause)) => {
                reader.warn(format!("`{KEY}` is \"luck\" and not \"anchored\" where {cause}"));
                Self::Luck
            }
            (_, Ok(probes)) => Self::Anchored { probes, was_asked_for: choice != Choice::Auto },
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Luck => "luck",
            Self::Anchored { .. } => "anchored",
        }
    }

    /// Returns the estimator that this one replaced as the default, if it was taken as the default.
    pub fn older(self) -> Option<Self> {
        matches!(self, Self::Anchored { was_asked_for: false, .. }).then_some(Self::Luck)
    }

    pub fn add_to_work_key(self, key: &mut KeyBuilder, table: &TableSettings) {
        // Luck is measured at one payout. Without it, one simulation serves every payout.
        let (payout, probes) = match self {
            Self::Plain => (None, None),
            Self::Luck => (Some(table.blackjack_pays), None),
            Self::Anchored { probes: Probes { depth, per_shoe }, was_asked_for: _ } => {
                (Some(payout_of_probes(table)), Some((depth, per_shoe)))
            }
        };
        key.released(payout);
        key.named("anchor", probes, None);
    }

    pub fn equip(self, simulator: Simulator, table: &TableSettings) -> Simulator {
        match self {
            Self::Plain => simulator,
            Self::Luck => simulator.with_luck(table.blackjack_pays),
            Self::Anchored { probes, .. } => simulator.anchored(probes, payout_of_probes(table)),
        }
    }

    fn anchored_weights(self, table: &TableSettings, of: &Analysis) -> Option<AnchoredWeights> {
        let Self::Anchored { probes, .. } = self else { return None };
        let measured = SumWeights::new(
            table.rules.prices(payout_of_probes(table)),
            &table.dealing.composition,
        );
        let of_probes = SumWeights { prices: table.prices(), ..measured };
        let exact_ev = f64::from(table.dealing.seats.own) * of.ev(table.blackjack_pays);
        Some(AnchoredWeights { probes, exact_ev, of_probes })
    }

    pub fn ev(self, table: &TableSettings, of: &Analysis, tally: &RoundTally) -> Option<Estimate> {
        match self.anchored_weights(table, of) {
            Some(weights) => tally.anchored_ev(weights),
            None => tally.ev(table.weights()),
        }
    }

    pub fn ev_of_sums(self, table: &TableSettings, of: &Analysis, sums: &[i64]) -> f64 {
        match self.anchored_weights(table, of) {
            Some(weights) => RoundTally::anchored_ev_of_sums(sums, weights),
            None => RoundTally::ev_of_sums(sums, table.weights()),
        }
    }
}
