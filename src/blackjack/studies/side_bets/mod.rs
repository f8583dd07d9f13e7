//! `edge` and `counting` both take side bets. This module joins each to its odds and its rounds.

mod names;
mod settings;
mod views;

use std::ops::Range;

use super::settings::TableSettings;
use crate::blackjack::side_bets::{Chances, ClassTables, SideBetCache, SideBetGame, SideBetOdds};
use crate::engine::{Cancel, Cancelled, KeyBuilder};
use crate::stats::{Batches, Estimate};
use settings::PayTable;

pub(super) use names::{BetNames, all_names};
pub(super) use settings::SideBets;
pub(super) use views::{FILES, details_plot, exact_figures, summary_part, tables};

impl SideBets {
    /// Neither odds nor tallies depend on what the bets pay.
    pub fn add_to_key(&self, key: &mut KeyBuilder) {
        let names = self.0.iter().map(|PayTable { names, pays: _ }| names.bet.name);
        // A tally goes by the classes of rounds, so it has the version too.
        let version = if self.0.is_empty() { 0 } else { SideBetOdds::VERSION };
        key.named("side_bets", (names.collect(), version), (Vec::new(), 0));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn make_dealer_finish(&self) -> bool {
        self.0.iter().any(|it| it.names.bet.is_on_dealers_hand())
    }

    /// Says why there is no such figure, if it is that of a bet which is not offered.
    pub fn lack_of(&self, figure: &str) -> Option<String> {
        let is_its = |it: &&BetNames| {
            [it.exact_edge, it.edge, it.threshold, it.gain].iter().any(|it| it.name == figure)
        };
        let names = all_names().iter().find(is_its)?;
        let is_offered = self.0.iter().any(|it| it.names.section == names.section);
        (!is_offered).then(|| format!("it needs `[{}]`", names.section))
    }

    pub fn setting_without_shader(&self) -> Option<&'static str> {
        self.0.first().map(|it| it.names.section.as_str())
    }

    pub fn analyse(
        &self,
        table: &TableSettings,
        cache: &mut SideBetCache,
        cancel: Cancel,
    ) -> Result<Vec<SideBetOdds>, Cancelled> {
        let solve = |it: &PayTable| cancel.check().map(|()| cache.solve(it.names.bet, game(table)));
        self.0.iter().map(solve).map(|solved| Ok(solved?.odds.clone())).collect()
    }

    pub fn class_tables(
        &self,
        table: &TableSettings,
        cache: &mut SideBetCache,
    ) -> Option<ClassTables> {
        let solved: Vec<_> =
            self.0.iter().map(|it| cache.solve(it.names.bet, game(table))).collect();
        (!solved.is_empty()).then(|| ClassTables::new(&solved))
    }

    /// `odds` are from the analysis of these bets.
    pub fn priced<'a>(&'a self, odds: &'a [SideBetOdds]) -> Vec<PricedBet<'a>> {
        let mut end = 1;
        let priced = |(PayTable { names, pays }, odds): (&'a PayTable, &'a SideBetOdds)| {
            end += odds.sums();
            PricedBet { names, pays, odds, sums: end - odds.sums()..end }
        };
        self.0.iter().zip(odds).map(priced).collect()
    }
}

fn game(table: &TableSettings) -> SideBetGame {
    SideBetGame::new(table.dealing.composition, table.deck, &table.rules)
}

pub(super) fn warnings(bets: &[PricedBet]) -> Vec<String> {
    let is_usual = |bet: &PricedBet| bet.names.bet.outcomes.iter().map(|it| &it.1).eq(bet.pays);
    let winning = bets.iter().filter(|bet| is_usual(bet) && bet.exact_ev() > 0.0);
    let words = "favours the player, since its usual pay table is for six standard decks";
    winning.map(|bet| format!("`{}` {words}", bet.names.section)).collect()
}

/// Returns how many sums a simulation keeps for these bets.
pub(super) fn sums_of(odds: &[SideBetOdds]) -> usize {
    odds.iter().map(SideBetOdds::sums).sum()
}

/// Its methods take *side sums*: a number of rounds, and then the sums of all the bets in turn.
pub(super) struct PricedBet<'a> {
    pub names: &'static BetNames,
    pub pays: &'a [f64],
    pub odds: &'a SideBetOdds,
    sums: Range<usize>,
}

impl PricedBet<'_> {
    pub fn exact_ev(&self) -> f64 {
        self.odds.chances.ev(self.pays)
    }

    /// The chances are NaN if there are no rounds.
    pub fn simulated(&self, side_sums: &[i64]) -> Chances {
        let rounds = side_sums.first().map_or(0.0, |&rounds| rounds as f64);
        self.odds.simulated(rounds, side_sums.get(self.sums.clone()).unwrap_or_default())
    }

    /// The error allows for the richest class of round that has not yet come up.
    pub fn ev(&self, side_sums: &Batches) -> Option<Estimate> {
        let (ev, totals) =
            (side_sums.estimate(|it| self.simulated(it).ev(self.pays))?, side_sums.totals());
        let unseen = self.odds.unseen_gain(self.pays, &totals[self.sums.clone()]);
        Some(ev.padded(unseen / totals[0] as f64))
    }

    /// Returns the sum of the squares of what the rounds are worth.
    pub fn squares(&self, side_sums: &[i64]) -> f64 {
        self.odds.squares(self.pays, side_sums[0] as f64, &side_sums[self.sums.clone()])
    }

    /// Yields each kind of card, with what taking one out of the fresh shoe adds to the EV.
    pub fn effects_of_removal(&self) -> impl Iterator<Item = (&str, f64)> {
        let removals = self.odds.removals.iter();
        removals.map(|(card, chances)| (card.as_str(), chances.ev(self.pays) - self.exact_ev()))
    }
}
