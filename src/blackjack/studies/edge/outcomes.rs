//! This module lists the net results of a round, with their exact and simulated chances.

use super::Edge;
use super::estimates::FigureReader;
use crate::blackjack::kernel::RoundDetails;
use crate::blackjack::rules::Winnings;
use crate::engine::{Evaluation, Tally};
use crate::stats::Estimate;
use crate::table::{Cell, Table};

pub(super) struct Outcome {
    /// The net result is in initial bets.
    pub net: f64,
    pub exact: Option<f64>,
    pub simulated: Option<Estimate>,
}

/// Lists every result that can come up or did, from the worst to the best.
pub(super) fn outcomes(variant: &Evaluation<Edge>) -> Vec<Outcome> {
    let (reader, table) = (FigureReader::of(variant), &variant.settings.table);
    let (exact, details) = (&variant.analysis.distribution, reader.details(variant.tally.sums()));
    let chances = exact.iter().flat_map(|it| it.payoffs()).map(|(it, chance)| (it.into(), chance));
    let seen = details.into_iter().flat_map(RoundDetails::winnings).map(|(it, _)| (it, 0.0));
    let with_net = |(winnings, chance)| (table.net_result(winnings), winnings, chance);
    let mut all: Vec<_> = chances.chain(seen).map(with_net).collect();
    all.sort_by(|one, other| one.0.total_cmp(&other.0));

    let left_out = details.map(|_| variant.batches.left_out()).unwrap_or_default();
    let left_out: Vec<_> = left_out.iter().filter_map(|sums| reader.details(sums)).collect();
    let outcome = |alike: &[(f64, Winnings, f64)]| {
        // Naturals may pay just what other hands do.
        let mut kinds: Vec<Winnings> = alike.iter().map(|it| it.1).collect();
        kinds.sort_by_key(|it| std::cmp::Reverse(it.naturals));
        kinds.dedup();
        let share =
            |details: &RoundDetails| kinds.iter().map(|&it| details.share_winning(it)).sum::<f64>();
        let simulated =
            details.and_then(|all| Estimate::jackknifed(share(&all), left_out.iter().map(share)));
        Outcome {
            net: alike[0].0,
            exact: exact.as_ref().map(|_| alike.iter().map(|it| it.2).sum()),
            // The padding keeps a result that is seldom or never seen from looking certain.
            simulated: simulated.map(|it| it.padded(1.0 / variant.tally.work() as f64)),
        }
    };
    all.chunk_by(|one, next| one.0 == next.0).map(outcome).collect()
}

pub(super) fn table(variant: &Evaluation<Edge>) -> Table {
    let mut table =
        Table::new("outcomes", ["net", "exact_probability", "probability", "probability_se"])
            .in_percent(&["exact_probability", "probability"]);
    for Outcome { net, exact, simulated } in outcomes(variant) {
        table.push([net.into(), exact.into()].into_iter().chain(Cell::with_error(simulated)));
    }
    table
}
