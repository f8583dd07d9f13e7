//! The projection runs the players' rents, bills and building forward.

use super::holdings::Finances;
use super::projects::Project;
use super::{BlendedWeight, BySeat, PositionEvaluator, Scenario};
use crate::monopoly::board::{MAX_PLAYERS, Money};
use crate::monopoly::bots::expert::network::Features;

/// The projection has this many stages, each of which starts with building.
const STAGES: usize = 2;
const ROUNDS_PER_STAGE: f64 = 6.0;
/// The last stage's flows count for this many more rounds.
const FINAL_ROUNDS: BlendedWeight = BlendedWeight { without_trades: 10.0, with_trades: 1.7 };
/// A player keeps this much of its cash and credit back from building, in mean prices.
const RESERVE: f64 = 0.74;
/// New buildings add this share of their cost to wealth.
const BUILDINGS_WORTH: f64 = 0.3;
/// Each coin that is raised by mortgage loses this much rent in a round.
const MORTGAGE_RATE: f64 = 0.024;
/// Each coin that mortgages cannot raise loses this much more in a round.
const DISTRESS_RATE: f64 = 0.023;
/// A rival who is richer by this much, in mean prices, counts e times as much.
const RIVAL_SPREAD: BlendedWeight = BlendedWeight { without_trades: 7.2, with_trades: 3.8 };
/// While deeds are for sale, the first coin that the expert can bid is worth this much more.
const OWN_PREMIUM: BlendedWeight = BlendedWeight { without_trades: 1.5, with_trades: 0.76 };
/// A rival's first coin has this premium, since one who is out of cash lets deeds go cheaply.
const RIVAL_PREMIUM: BlendedWeight = BlendedWeight { without_trades: 1.8, with_trades: 0.9 };
/// The premium fades once a player can pay for this share of those deeds.
const BIDDING_SHARE: BlendedWeight = BlendedWeight { without_trades: 0.39, with_trades: 1.0 };

/// An account follows one player's money as the projection runs.
#[derive(Clone, Copy, Default)]
pub(super) struct Account {
    pub cash: f64,
    /// The player stops building when its cash falls to this, which may be negative.
    floor: f64,
    /// The player earns this in one turn of one opponent.
    pub rent: f64,
    spent_on_buildings: f64,
    pub flow_per_round: f64,
    pub wealth: f64,
}

impl Account {
    /// Spends what it can on a project, and returns the cost and the rent that this adds.
    fn fund(&mut self, project: &mut Project) -> (f64, f64) {
        let (cost, rent) = project.advance(self.cash - self.floor);
        self.cash -= cost;
        self.spent_on_buildings += cost;
        self.rent += rent;
        (cost, rent)
    }
}

fn debt(balance: f64) -> f64 {
    if balance < 0.0 { -balance } else { 0.0 }
}

impl Scenario<'_> {
    pub fn standings(&self) -> Standings {
        self.with_gains(BySeat::default())
    }

    /// Returns the standings if a player first pays the bank.
    pub fn with_cost(&self, seat: usize, cost: Money) -> Standings {
        let mut gains = BySeat::default();
        gains[seat] = -cost as f64;
        self.with_gains(gains)
    }

    /// Returns the standings if the first of two players first pays the second.
    pub fn with_payment(&self, [payer, payee]: [usize; 2], pay: Money) -> Standings {
        let mut gains = BySeat::default();
        (gains[payer], gains[payee]) = (-pay as f64, pay as f64);
        self.with_gains(gains)
    }

    /// Returns where the players end up if they first get these amounts of cash.
    pub fn with_gains(&self, gains: BySeat<f64>) -> Standings {
        let view = self.evaluator.view;
        let Some(outlook) = view.outlook else {
            return self.standings_of(&self.project(&gains, |_, _| {}), None);
        };
        let mut features = Features::new();
        let accounts = self.describe(&gains, &mut features);
        let lead = view.weights.odds_worth * view.odds().mean_price * outlook.log_odds(&features);
        self.standings_of(&accounts, Some((lead, view.weights.projection_share)))
    }

    #[inline(always)]
    fn standings_of(
        &self,
        accounts: &BySeat<Account>,
        by_network: Option<(f64, f64)>,
    ) -> Standings {
        let PositionEvaluator { view, ref survivors, trade_chance, .. } = *self.evaluator;
        let spread = RIVAL_SPREAD.at(trade_chance) * view.odds().mean_price;
        let mut wealth = [None; MAX_PLAYERS];
        survivors.iter().for_each(|&seat| wealth[seat] = Some(accounts[seat].wealth));
        Standings { wealth, spread, by_network }
    }

    /// Runs the projection. `at_once` is shown each project with the cost and rent of its first stage.
    #[inline(always)]
    pub(super) fn project(
        &self,
        gains: &BySeat<f64>,
        mut at_once: impl FnMut(&Project, (f64, f64)),
    ) -> BySeat<Account> {
        let PositionEvaluator { view, ref survivors, trade_chance, .. } = *self.evaluator;
        let (finances, odds) = (&self.holdings.finances, view.odds());
        let (mut accounts, mut projects) = (self.accounts(gains), self.holdings.projects.clone());
        let mut all_rents: f64 = survivors.iter().map(|&seat| finances[seat].rent).sum();
        for stage in 0..STAGES {
            for project in &mut projects.0 {
                let (cost, rent) = accounts[usize::from(project.seat)].fund(project);
                all_rents += rent;
                if stage == 0 {
                    at_once(project, (cost, rent));
                }
            }
            for &seat in survivors {
                let account = &mut accounts[seat];
                let interest = MORTGAGE_RATE * debt(account.cash)
                    + DISTRESS_RATE * debt(account.cash + finances[seat].credit);
                let rents = survivors.len() as f64 * account.rent - all_rents;
                account.flow_per_round = odds.income + rents - interest;
                account.cash += ROUNDS_PER_STAGE * account.flow_per_round;
            }
        }
        for &seat in survivors {
            let (own, account) = (&finances[seat], &mut accounts[seat]);
            let property = own.assets + BUILDINGS_WORTH * account.spent_on_buildings;
            let prospects = FINAL_ROUNDS.at(trade_chance) * account.flow_per_round
                + self.bargaining[seat]
                + self.bidding_power(seat, own.cash + gains[seat]);
            account.wealth = account.cash + property + prospects;
        }
        accounts
    }

    fn accounts(&self, gains: &BySeat<f64>) -> BySeat<Account> {
        let PositionEvaluator { view, ref survivors, ref reserves, .. } = *self.evaluator;
        let mut accounts = BySeat::<Account>::default();
        for &seat in survivors {
            let Finances { cash, credit, rent, .. } = self.holdings.finances[seat];
            let prudent = RESERVE * view.odds().mean_price - credit;
            let floor = reserves[seat].map_or(prudent, |habit| habit.max(prudent));
            accounts[seat] =
                Account { cash: cash + gains[seat], floor, rent, ..Account::default() };
        }
        accounts
    }

    /// Returns what it is worth to have this cash for the deeds that are still to be sold.
    fn bidding_power(&self, seat: usize, cash: f64) -> f64 {
        let PositionEvaluator { view, trade_chance, for_sale, ref reserves, .. } = *self.evaluator;
        if for_sale == 0.0 {
            return 0.0;
        }
        let all_out = cash + self.holdings.finances[seat].credit;
        let funds = reserves[seat].map_or(all_out, |habit| all_out.min(cash - habit)).max(0.0);
        let wanted = BIDDING_SHARE.at(trade_chance) * for_sale;
        let premium = if seat == view.me() { OWN_PREMIUM } else { RIVAL_PREMIUM };
        premium.at(trade_chance) * wanted * funds / (wanted + funds)
    }

    /// Returns, for each group, the rent per opponent's turn that its owner can afford to add now.
    pub fn rents_to_come(&self) -> Vec<f64> {
        let mut accounts = self.accounts(&BySeat::default());
        let mut rents = vec![0.0; self.evaluator.groups.len()];
        for project in &mut self.holdings.projects.clone().0 {
            rents[usize::from(project.group)] +=
                accounts[usize::from(project.seat)].fund(project).1;
        }
        rents
    }
}

/// The standings have each survivor's projected wealth.
pub(crate) struct Standings {
    wealth: BySeat<Option<f64>>,
    spread: f64,
    /// This is the network's lead for the view's own seat, and the share of the projection's to add.
    by_network: Option<(f64, f64)>,
}

impl Standings {
    /// Returns the lead in money. It is the log-odds of winning, if chances go as exp(wealth).
    pub fn lead(&self, seat: usize) -> f64 {
        let mut others = self.wealth;
        let own = others[seat].take().expect("only survivors deal");
        let richest = others.iter().flatten().copied().fold(f64::MIN, f64::max);
        let weight = |wealth: &f64| libm::exp((wealth - richest) / self.spread);
        let lead =
            own - richest - self.spread * libm::log(others.iter().flatten().map(weight).sum());
        self.by_network.map_or(lead, |(by_network, share)| by_network + share * lead)
    }
}
