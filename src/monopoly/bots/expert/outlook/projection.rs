//! Runs the players' rents, bills and building forward.

use arrayvec::ArrayVec;

use super::{Fortune, Outlook};
use crate::monopoly::board::Money;
use crate::monopoly::settings::MOST_PLAYERS;

/// The projection has this many stages, each of which starts with building.
const STAGES: usize = 5;
const ROUNDS_PER_STAGE: f64 = 2.3;
/// The last stage's flows count for this many more rounds.
const FINAL_ROUNDS: f64 = 4.0;
/// In units: what a player keeps back from building.
const RESERVE: f64 = 0.5;
/// For a round, the rent that is lost for each coin raised by mortgage.
const MORTGAGE_RATE: f64 = 0.015;
/// For a round, the further loss on each coin that mortgages cannot raise.
const DISTRESS_RATE: f64 = 0.03;
/// In units: a rival who is richer by this much counts e times as much.
const RIVAL_SPREAD: f64 = 3.0;
/// While deeds are for sale, the first coin that a player can bid is worth this much more.
const BIDDING_PREMIUM: f64 = 1.0;
/// The same for a rival's, since a rival who is out of cash lets deeds go cheaply.
const RIVAL_PREMIUM: f64 = 1.5;
/// The premium fades once a player can pay for this share of those deeds.
const BIDDING_SHARE: f64 = 0.5;

impl Outlook<'_> {
    /// What it is worth to have cash for the deeds that are still to be sold.
    fn bidding_power(&self, seat: usize, cash: f64) -> f64 {
        let Fortune { credit, habitual_reserve, .. } = self.fortunes[seat];
        let funds = (cash - habitual_reserve.max(-credit)).max(0.0);
        let wanted = BIDDING_SHARE * self.for_sale;
        let premium = if seat == self.view.me() { BIDDING_PREMIUM } else { RIVAL_PREMIUM };
        premium * wanted * funds / (wanted + funds + 1.0)
    }

    /// Where the players end up if these seats first get these amounts of cash.
    pub fn project(&self, payments: &[(usize, Money)]) -> Standings {
        let odds = self.view.odds();
        let players = self.survivors.len() as f64;
        let [mut cash, mut rents, mut spent, mut flows] = [[0.0; MOST_PLAYERS]; 4];
        self.survivors.iter().for_each(|&seat| cash[seat] = self.fortunes[seat].cash);
        payments.iter().for_each(|&(seat, amount)| cash[seat] += amount as f64);
        let cash_now = cash;
        for _ in 0..STAGES {
            let mut all_rents = 0.0;
            for &seat in &self.survivors {
                let fortune = &self.fortunes[seat];
                rents[seat] = fortune.rent;
                if !fortune.projects.is_empty() {
                    let reserve =
                        (RESERVE * odds.unit - fortune.credit).max(fortune.habitual_reserve);
                    let mut budget = spent[seat] + (cash[seat] - reserve).max(0.0);
                    cash[seat] += std::mem::take(&mut spent[seat]);
                    for project in &fortune.projects {
                        let cost = project.cost.min(budget);
                        rents[seat] += cost * project.rent_per_cost;
                        (budget, spent[seat]) = (budget - cost, spent[seat] + cost);
                    }
                    cash[seat] -= spent[seat];
                }
                all_rents += rents[seat];
            }
            for &seat in &self.survivors {
                let interest = MORTGAGE_RATE * cash[seat].min(0.0)
                    + DISTRESS_RATE * (cash[seat] + self.fortunes[seat].credit).min(0.0);
                flows[seat] = odds.income + players * rents[seat] - all_rents + interest;
                cash[seat] += ROUNDS_PER_STAGE * flows[seat];
            }
        }
        let wealth = |&seat: &usize| {
            let property = self.fortunes[seat].assets + spent[seat] / 2.0;
            (
                seat,
                cash[seat]
                    + property
                    + FINAL_ROUNDS * flows[seat]
                    + self.bidding_power(seat, cash_now[seat]),
            )
        };
        Standings {
            wealth: self.survivors.iter().map(wealth).collect(),
            spread: RIVAL_SPREAD * odds.unit,
        }
    }
}

/// The survivors' seats and projected wealth.
pub(crate) struct Standings {
    wealth: ArrayVec<(usize, f64), MOST_PLAYERS>,
    spread: f64,
}

impl Standings {
    /// In money. It is the log-odds of winning, if chances go as the exponential of wealth.
    pub fn lead(&self, seat: usize) -> f64 {
        let of = |is_own: bool| {
            self.wealth.iter().filter(move |each| (each.0 == seat) == is_own).map(|each| each.1)
        };
        let richest = of(false).fold(f64::MIN, f64::max);
        let weights: f64 =
            of(false).map(|wealth| libm::exp((wealth - richest) / self.spread)).sum();
        of(true).sum::<f64>() - richest - self.spread * libm::log(weights)
    }
}
