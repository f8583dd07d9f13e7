//! Features describe each player's position to the network, in terms that suit any board and rules.

use super::projection::Account;
use super::{BySeat, PositionEvaluator, Scenario};
use crate::monopoly::bots::expert::network::{Features, INPUTS, PlayerFeatures};

/// Shrinks large amounts to their square roots, and leaves small ones nearly as they are.
fn squash(amount: f32) -> f32 {
    ((amount.abs().min(100.0) + 0.25).sqrt() - 0.5).copysign(amount)
}

/// This is one player's building: what it can do at once, and all that its groups have room for.
#[derive(Clone, Copy, Default)]
struct Building {
    cost: f64,
    rent: f64,
    cost_left: f64,
    rent_left: f64,
}

impl Scenario<'_> {
    /// Describes the position. The view must have an outlook.
    #[cfg(any(test, feature = "tuning"))]
    pub fn features(&self) -> Features {
        let mut features = Features::new();
        self.describe(&BySeat::default(), &mut features);
        features
    }

    /// Fills in the features after these gains of cash, and returns the projection that they rest on.
    #[inline(always)]
    pub(super) fn describe(&self, gains: &BySeat<f64>, features: &mut Features) -> BySeat<Account> {
        let PositionEvaluator { view, ref survivors, ref timing, for_sale, ref reserves, .. } =
            *self.evaluator;
        let (Some(outlook), Some(timing), Some(stakes)) = (view.outlook, timing, &self.stakes)
        else {
            unreachable!("only a view with an outlook is described")
        };
        let (mut building, mut windfalls) = (BySeat::<Building>::default(), timing.windfalls);
        let accounts = self.project(gains, |project, (cost, rent)| {
            let (seat, excess) =
                (usize::from(project.seat), &timing.excess[usize::from(project.group)]);
            let own = &mut building[seat];
            (own.cost, own.rent) = (own.cost + cost, own.rent + rent);
            own.cost_left += project.cost;
            own.rent_left += project.cost * project.rent_per_cost;
            for &visitor in survivors {
                windfalls[visitor] -= rent * excess[visitor];
                windfalls[seat] += rent * excess[visitor];
            }
        });
        let finances = &self.holdings.finances;
        let cash = |seat: usize| finances[seat].cash + gains[seat];
        let liquid = |seat: usize| cash(seat) + finances[seat].credit;
        let rent_soon = |seat: usize| finances[seat].rent + building[seat].rent;
        let rent_ever = |seat: usize| rent_soon(seat) + building[seat].rent_left;
        let total = |of: &dyn Fn(usize) -> f64| survivors.iter().map(|&seat| of(seat)).sum::<f64>();
        let (players, unit) = (survivors.len() as f64, view.odds().mean_price);
        let (all_liquid, mean_wealth) =
            (total(&liquid), total(&|seat| accounts[seat].wealth) / players);
        let (all_cash, all_rents_soon, all_rents_ever) =
            (total(&cash), total(&rent_soon), total(&rent_ever));
        // Rents are for one turn of one player, and are scaled to a few rounds of all who pay them.
        let (earned, paid) = (2.0 * (players - 1.0), 2.0);
        for seat in [view.me()].into_iter().chain(view.rivals()) {
            let (own, account, building, stakes) =
                (&finances[seat], &accounts[seat], &building[seat], &stakes[seat]);
            let amounts = [
                (account.wealth - mean_wealth) / 3.0,
                cash(seat),
                own.credit / 2.0,
                liquid(seat) / 2.0,
                own.assets / 4.0,
                earned * own.rent,
                earned * rent_soon(seat),
                earned * account.rent,
                earned * rent_ever(seat),
                building.cost_left / 4.0,
                liquid(seat) - building.cost,
                account.cash / 4.0,
                2.0 * account.flow_per_round,
                2.0 * windfalls[seat],
                paid * (all_rents_soon - rent_soon(seat)),
                paid * (all_rents_ever - rent_ever(seat)),
                (all_liquid - liquid(seat)) / players / 2.0,
                (all_cash - cash(seat)) / players,
                reserves[seat].unwrap_or(0.0),
                for_sale / 6.0,
                5.0 * view.odds().income,
            ];
            let hauls = [
                stakes.held,
                stakes.one_to_go,
                stakes.more_to_go,
                stakes.contested,
                stakes.near,
                stakes.keys,
            ];
            let mut inputs = [0.0; INPUTS];
            let (money, rest) = inputs.split_at_mut(amounts.len());
            let per_unit = 1.0 / unit as f32;
            money.iter_mut().zip(amounts).for_each(|(input, it)| *input = per_unit * it as f32);
            let (of_hauls, rest) = rest.split_at_mut(2 * hauls.len());
            let per_prize = per_unit / 4.0;
            of_hauls
                .copy_from_slice(hauls.map(|it| [it.groups, per_prize * it.prizes]).as_flattened());
            rest.copy_from_slice(&[
                stakes.untouched,
                per_prize * stakes.swap_with_master,
                per_prize * stakes.swap_among_rivals,
                view.state.houses.min(32) as f32 / 16.0,
                f32::from(view.is_in_jail(seat)),
                (players as f32 - 4.0) / 2.0,
                f32::from(players == 2.0),
                2.0 * outlook.trade_chance as f32,
                2.0 * (outlook.trade_chance * outlook.calculating_chance) as f32,
                f32::from(view.setup.rules.auctions),
                2.0,
            ]);
            inputs.iter_mut().for_each(|input| *input = squash(*input));
            features.push(PlayerFeatures { seat, inputs });
        }
        accounts
    }
}
