//! This module works out the figures of the `edge` study besides the EV, exact and simulated.

use super::standard_figures::{Kind, STANDARD_FIGURES, StandardFigure};
use super::{Edge, EdgeAnalysis};
use crate::blackjack::kernel::{RoundDetails, RoundTally};
use crate::blackjack::studies::plain_figures::{PLAIN_EV, ROUNDS_PER_SHOE};
use crate::blackjack::studies::side_bets::{PricedBet, sums_of};
use crate::blackjack::studies::stakes::{MONEY_PER_HOUR, MONEY_SD_PER_HOUR};
use crate::engine::{Evaluation, NamedEstimate};
use crate::stats::{Batches, Estimate};

pub(super) const SHARES: [&str; 3] = ["win", "push", "loss"];

/// This reads figures off a variant's analysis, and off the sums of any of its rounds.
#[derive(Clone, Copy)]
pub(super) struct FigureReader<'a> {
    pub edge: &'a Edge,
    pub analysis: &'a EdgeAnalysis,
}

impl<'a> FigureReader<'a> {
    pub fn of(variant: &'a Evaluation<Edge>) -> Self {
        Self { edge: variant.settings, analysis: &variant.analysis }
    }

    pub fn details(self, sums: &[i64]) -> Option<RoundDetails<'_>> {
        RoundDetails::new(
            sums,
            sums_of(&self.analysis.side_bets),
            self.edge.table.dealing.seats.own,
        )
    }

    pub fn side_bets(self) -> Vec<PricedBet<'a>> {
        self.edge.side_bets.priced(&self.analysis.side_bets)
    }

    /// Picks out the [side sums](PricedBet).
    fn side_sums(self, sums: &[i64]) -> Vec<i64> {
        self.details(sums).map_or(Vec::new(), |it| [&[it.rounds as i64], it.side_bets].concat())
    }

    pub fn side_batches(self, batches: &Batches) -> Batches {
        if self.edge.side_bets.is_empty() {
            Batches::default()
        } else {
            batches.map(|it| self.side_sums(it))
        }
    }

    /// Each spot has a bet, or two in Switch, and a wager is given for each.
    fn per_bet(self, of_round: f64) -> f64 {
        of_round / self.edge.table.rules.first_hands() as f64 / self.edge.spots()
    }

    /// Returns the mean of a function of a round's net result, from the distribution of those.
    fn mean_over_spots(self, sums: &[i64], of_net: impl Fn(f64) -> f64) -> Option<f64> {
        let net = |winnings| self.edge.table.net_result(winnings);
        Some(self.details(sums)?.winnings().map(|(it, share)| share * of_net(net(it))).sum())
    }

    fn sd_of_sums(self, sums: &[i64]) -> Option<f64> {
        if self.edge.spots() == 1.0 {
            return RoundTally::standard_deviation_of_sums(sums, self.edge.table.prices());
        }
        let mean = self.mean_over_spots(sums, |net| net)?;
        self.mean_over_spots(sums, |net| (net - mean) * (net - mean)).map(f64::sqrt)
    }

    /// The shares are in the order of [`SHARES`].
    fn share_of_sums(self, share: usize, sums: &[i64]) -> Option<f64> {
        if self.edge.spots() == 1.0 {
            return Some(RoundTally::outcome_shares_of_sums(sums)?[share]);
        }
        self.mean_over_spots(sums, |net| f64::from([net > 0.0, net == 0.0, net < 0.0][share]))
    }

    pub fn exact(self, figure: StandardFigure) -> Option<f64> {
        let ev = self.edge.table.exact_ev(&self.analysis.basic)?;
        let (distribution, prices) =
            (self.analysis.distribution.as_ref(), self.edge.table.prices());
        let mean = |of_net: &dyn Fn(f64) -> f64| {
            let terms =
                distribution?.payoffs().map(|(it, chance)| chance * of_net(it.bets(prices)));
            Some(terms.sum::<f64>())
        };
        let wager = distribution.map(|it| self.per_bet(it.wager));
        match figure.kind {
            Kind::HouseEdge => Some(-ev),
            Kind::ReturnToPlayer => Some(1.0 + ev),
            Kind::FinalWager => wager,
            Kind::ElementOfRisk => Some(-ev / wager?),
            Kind::Sd => mean(&|net| (net - ev) * (net - ev)).map(f64::sqrt),
            Kind::HitFrequency => mean(&|net| f64::from(net > 0.0)),
            Kind::Rate(occurrence) => Some(distribution?.chance_of(occurrence)),
        }
    }

    fn standard_of_sums(self, kind: Kind, sums: &[i64]) -> Option<f64> {
        let Edge { table, estimator, .. } = self.edge;
        let ev = || estimator.ev_of_sums(table, &self.analysis.basic, sums) / self.edge.spots();
        let wager = || Some(self.per_bet(self.details(sums)?.wager()));
        Some(match kind {
            Kind::HouseEdge => -ev(),
            Kind::ReturnToPlayer => 1.0 + ev(),
            Kind::FinalWager => wager()?,
            Kind::ElementOfRisk => wager().map(|wager| -ev() / wager)?,
            Kind::Sd => self.sd_of_sums(sums)?,
            Kind::HitFrequency => self.share_of_sums(0, sums)?,
            Kind::Rate(occurrence) => self.details(sums)?.share_with(occurrence),
        })
    }

    fn rounds_per_shoe(self, sums: &[i64]) -> Option<f64> {
        let details =
            self.details(sums).filter(|_| self.edge.table.dealing.composition.is_finite());
        Some(1.0 / details?.shoes())
    }

    /// Errors come from the lanes where the tally has their products, and otherwise from batches.
    pub fn estimates(self, tally: &RoundTally, batches: &Batches) -> Vec<NamedEstimate> {
        let Edge { table, estimator, .. } = self.edge;
        let by_batch = |figure: &dyn Fn(&[i64]) -> Option<f64>| {
            batches.estimate(|sums| figure(sums).unwrap_or(f64::NAN))
        };
        let (sd, shares) = match table.dealing.seats.own {
            1 => (tally.standard_deviation(table.prices()), tally.outcome_shares()),
            _ => (
                by_batch(&|sums| self.sd_of_sums(sums)),
                [0, 1, 2].map(|share| by_batch(&|sums| self.share_of_sums(share, sums))),
            ),
        };
        let ev = estimator.ev(table, &self.analysis.basic, tally);
        let of_one_spot = ev.map(|ev| ev.times(1.0 / self.edge.spots()));
        let standard = |figure: StandardFigure| match figure.kind {
            Kind::HouseEdge => of_one_spot.map(Estimate::negated),
            Kind::ReturnToPlayer => {
                of_one_spot.map(|ev| Estimate::new(1.0 + ev.value, ev.standard_error, ev.units))
            }
            Kind::Sd => sd,
            Kind::HitFrequency => shares[0],
            kind => by_batch(&|sums| self.standard_of_sums(kind, sums)),
        };
        // The columns of the first release keep their order.
        let (released, rest): (Vec<_>, Vec<_>) =
            STANDARD_FIGURES.iter().partition(|it| matches!(it.kind, Kind::Sd));
        let named = |&figure: &StandardFigure| (figure.simulated.name, standard(figure));
        let mut estimates = vec![(PLAIN_EV, tally.ev(table.weights().plain()))];
        estimates.extend(released.into_iter().map(named).chain(SHARES.into_iter().zip(shares)));
        estimates.extend(rest.into_iter().map(named));
        estimates.push((ROUNDS_PER_SHOE.name, by_batch(&|sums| self.rounds_per_shoe(sums))));
        if let Some([of_ev, of_sd]) = self.edge.to_money_per_hour() {
            estimates.push((MONEY_PER_HOUR.name, ev.map(|it| it.times(of_ev))));
            estimates.push((MONEY_SD_PER_HOUR.name, sd.map(|it| it.times(of_sd))));
        }
        let side_sums = self.side_batches(batches);
        let edge =
            |bet: PricedBet| (bet.names.edge.name, bet.ev(&side_sums).map(Estimate::negated));
        estimates.extend(self.side_bets().into_iter().map(edge));
        estimates
    }

    pub fn of_sums(self, name: &str, sums: &[i64]) -> Option<f64> {
        if let Some(figure) = STANDARD_FIGURES.iter().find(|it| it.simulated.name == name) {
            self.standard_of_sums(figure.kind, sums)
        } else if let Some(share) = SHARES.iter().position(|&it| it == name) {
            self.share_of_sums(share, sums)
        } else if name == MONEY_PER_HOUR.name {
            let Edge { table, estimator, .. } = self.edge;
            Some(
                self.edge.to_money_per_hour()?[0]
                    * estimator.ev_of_sums(table, &self.analysis.basic, sums),
            )
        } else if name == MONEY_SD_PER_HOUR.name {
            Some(self.edge.to_money_per_hour()?[1] * self.sd_of_sums(sums)?)
        } else if name == PLAIN_EV {
            Some(RoundTally::ev_of_sums(sums, self.edge.table.weights().plain()))
        } else if name == ROUNDS_PER_SHOE.name {
            self.rounds_per_shoe(sums)
        } else {
            let bet = self.side_bets().into_iter().find(|it| it.names.edge.name == name)?;
            Some(-bet.simulated(&self.side_sums(sums)).ev(bet.pays))
        }
    }
}
