//! Pay or stay. The chain says how staying changes the token's future landings, and the position
//! says what each landing is worth: a deed to buy, or a rent to pay.

use super::Opponents;
use super::funds::Funds;
use super::outlook::Outlook;
use crate::monopoly::bots::{JailChoice, View};

/// What staying is expected to gain over leaving now, by cause. A loss is negative.
pub(crate) struct Stay {
    pub rent_avoided: f64,
    pub deeds_missed: f64,
    /// Salary, taxes and fines, and any rent that a prisoner cannot collect.
    pub income: f64,
    pub choice: JailChoice,
}

pub(crate) fn weigh(view: &View, opponents: &Opponents) -> Stay {
    let (board, odds, me) = (view.board(), view.odds(), view.me());
    let misses = view.state.players[me].token.misses.unwrap_or(0);
    let stay = &odds.stays[usize::from(misses)];
    let (now, funds) = (Outlook::new(view, opponents), Funds::new(view));
    let (lead, rivals) = (now.project(&[]).lead(me), view.rivals().count() as f64);

    let (mut rent_avoided, mut deeds_missed, mut own_rent) = (0.0, 0.0, 0.0);
    for (deed, landings) in stay.landings.iter().enumerate() {
        let (price, rent) = (board.deeds[deed].price, view.state.tolls[deed].rent.into());
        match view.state.owner(deed) {
            None if price <= funds.total() => {
                let bargain = now.after(&[(deed, me)]).project(&[(me, -price)]).lead(me) - lead;
                deeds_missed += landings.count * bargain.max(0.0);
            }
            Some(_) if rent == 0 => {}
            Some(owner) if owner == me => own_rent += rivals * odds.long_run[deed].rent(rent),
            // Rent also makes one of the rivals richer.
            Some(_) => rent_avoided -= (1.0 + 1.0 / rivals) * landings.rent(rent),
            None => {}
        }
    }
    let has_card = view.jail_cards(me) > 0;
    let fine = if has_card { 0.0 } else { board.jail_fine as f64 };
    let uncollected = if view.setting.rules.rent_in_jail { 0.0 } else { own_rent };
    let income = stay.income + fine - stay.turns_in_jail * uncollected;
    let choice = match rent_avoided + deeds_missed + income < 0.0 {
        true if has_card => JailChoice::UseCard,
        true if funds.cash >= board.jail_fine => JailChoice::Pay,
        _ => JailChoice::Throw,
    };
    Stay { rent_avoided, deeds_missed, income, choice }
}
