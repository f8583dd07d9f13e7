//! The expert decides whether to stay in jail. The chain says how staying changes its landings, and
//! the position says what each is worth: a deed to buy, or a rent on what will stand there by then.

use super::funds::Funds;
use super::{ExpertView, Opponents};
use crate::monopoly::board::{MAX_PLAYERS, Money};
use crate::monopoly::play::JailChoice;

/// Staying is expected to add these amounts to the expert's lead, against leaving now.
pub(crate) struct StayVerdict {
    /// This includes the cost of raising cash for the rent.
    pub rent_avoided: f64,
    pub deeds_missed: f64,
    /// This covers salary, taxes and fines, and any rent that a prisoner cannot collect.
    pub income: f64,
    pub choice: JailChoice,
}

pub(crate) fn weigh_staying(view: &ExpertView, opponents: &Opponents) -> StayVerdict {
    let (board, odds, me) = (view.board(), view.odds(), view.me());
    let misses = view.state.players[me].token.misses.unwrap_or(0);
    let stay = &odds.stay_effects[usize::from(misses)];
    let (evaluator, funds) = (opponents.evaluator(view), Funds::new(view));
    let now = evaluator.now();
    let (lead, rents) = (now.standings().lead(me), rents_soon(view, &now.rents_to_come()));

    let (mut rent_gains, mut risk, mut deeds_missed) = ([0.0; MAX_PLAYERS], 0.0, 0.0);
    let mut own_rent = 0.0;
    for (deed, (landings, &rent)) in stay.landings.iter().zip(&rents).enumerate() {
        let price = board.deeds[deed].price;
        match view.state.owner(deed) {
            None if price <= funds.total() => {
                let bargain = evaluator.after_sale(deed, me).with_cost(me, price).lead(me) - lead;
                deeds_missed += landings.count * bargain.max(0.0);
            }
            None => {}
            Some(_) if rent == 0 => {}
            Some(owner) if owner == me => own_rent += odds.long_run[deed].rent(rent),
            Some(owner) => {
                rent_gains[me] -= landings.rent(rent);
                rent_gains[owner] += landings.rent(rent);
                risk += landings.count * funds.loss_on(rent as f64, 0);
            }
        }
    }
    let has_card = view.jail_cards(me) > 0;
    let fine = if has_card { 0.0 } else { view.setup.rules.jail_fine as f64 };
    let uncollected = if view.setup.rules.rent_in_jail { 0.0 } else { own_rent };
    let earnings =
        stay.income + fine - stay.turns_in_jail * view.rivals().count() as f64 * uncollected;

    let rent_avoided = now.with_gains(rent_gains).lead(me) - lead - risk;
    let income = now.with_cost(me, -earnings as Money).lead(me) - lead;
    let choice = match rent_avoided + deeds_missed + income < 0.0 {
        true if has_card => JailChoice::UseCard,
        true if funds.cash >= view.setup.rules.jail_fine => JailChoice::Pay,
        _ => JailChoice::Throw,
    };
    StayVerdict { rent_avoided, deeds_missed, income, choice }
}

/// Returns each deed's rent once the owners have added `to_come`, which is indexed by group.
fn rents_soon(view: &ExpertView, to_come: &[f64]) -> Vec<Money> {
    let (board, odds) = (view.board(), view.odds());
    let mut rents: Vec<Money> =
        view.state.rents_due[..board.deeds.len()].iter().map(|due| due.rent.into()).collect();
    for (group, &more) in board.groups.iter().zip(to_come).filter(|(_, more)| **more > 0.0) {
        let landings: f64 = group.deeds.iter().map(|&deed| odds.long_run[deed].count).sum();
        group.deeds.iter().for_each(|&deed| rents[deed] += (more / landings) as Money);
    }
    rents
}
