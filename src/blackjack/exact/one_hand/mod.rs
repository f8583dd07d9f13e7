//! This module values each action on one hand of any length, with the best play after it.

mod short_shoe;
#[cfg(test)]
mod tests;

use super::dealer::Dealer;
use super::footing::{Footing, Layout};
use super::odds::UpCardOdds;
use super::solution::{Policy, Solution};
use crate::blackjack::rules::{
    Action, DealerResult, Holding, Prices, Rules, ShoeComposition, Showing,
};
use short_shoe::ShortShoe;

pub(crate) struct OneHand {
    /// The shoe must hold the hand and the dealer's cards, as it did before the deal.
    pub composition: ShoeComposition,
    pub rules: Rules,
    pub blackjack_pays: f64,
    /// The hand has two cards or more, and is not bust.
    pub holding: Holding,
    pub showing: Showing,
}

#[derive(Debug, PartialEq)]
pub(crate) enum NoAnswer {
    /// The rules would have ended the hand before its last card.
    HandEndsSooner,
    DealerHasNatural,
}

pub(crate) struct ActionEvs {
    /// These are the allowed actions. One after which the cards might run out has no EV.
    pub evs: Vec<(Action, Option<f64>)>,
    /// The EVs are given that the dealer has no natural, unless they count it.
    pub counts_natural: bool,
    pub chance_of_natural: f64,
}

impl OneHand {
    pub fn solve(&self) -> Result<ActionEvs, NoAnswer> {
        let Self { composition, rules, holding, showing, .. } = self;
        let layout = Layout::new(rules, composition);
        let number = layout.graph.try_find(*holding).ok_or(NoAnswer::HandEndsSooner)?;
        let odds = UpCardOdds::new(composition, &Dealer::new(rules), *showing);
        let odds = odds.expect("the shoe holds the dealer's cards");
        let (mut footing, short_shoe) =
            (Footing::new(&layout, &odds), ShortShoe::new(self, &odds.unseen));
        short_shoe.iter().for_each(|shoe| shoe.rule_out_running_out(&mut footing));

        let (decision, forced) =
            (rules.first_decision(*holding, *showing), rules.forced_ending(*holding));
        let chance_of_natural = odds.unseen.natural(holding.hand);
        let omitted = footing.omitted_loss(chance_of_natural);
        // An early surrender can be weighed against the other actions only before the peek.
        let is_early = forced.is_none() && rules.precedes_peek(decision.options);
        if omitted == 1.0 && !is_early {
            return Err(NoAnswer::DealerHasNatural);
        }
        let as_ev = |value: f64| if is_early { value - omitted } else { value / (1.0 - omitted) };

        let can_draw = |hand| short_shoe.as_ref().is_none_or(|shoe| shoe.can_draw(hand));
        let solution = Solution::new(&footing, Policy::BestWhereItCanDraw(&can_draw));
        let node = footing.node(number);
        let dealt = solution.dealt_hands.iter().find(|dealt| dealt.node == number);
        let settled = |ending| {
            let (bet, natural) = (rules.bet(*holding, ending, true), self.blackjack_pays);
            let prices = Prices { part: 1.0 / f64::from(rules.parts_per_bet()), natural };
            let [usually, against_natural] = [DealerResult::Bust, DealerResult::Natural]
                .map(|it| rules.payoff(bet, it).bets(prices));
            usually + (chance_of_natural - omitted) * (against_natural - usually)
        };
        let ev = |action: Action| match (forced, dealt) {
            (Some(ending), _) => settled(ending),
            _ if action == Action::Surrender => settled(rules.giving_up(*holding)),
            (_, Some(dealt)) => as_ev(dealt.values[action]),
            _ => as_ev(footing.value_of_gain(node, solution.action_gains(number)[action])),
        };
        let is_allowed = |&it: &Action| {
            it == Action::Stand || forced.is_none() && decision.options.has_choice(it)
        };
        let mut evs: Vec<_> =
            Action::ALL.into_iter().filter(is_allowed).map(|it| (it, Some(ev(it)))).collect();
        if let Some(shoe) = short_shoe.filter(|_| forced.is_none()) {
            let game = shoe.game(solution.preferences);
            for (action, ev) in &mut evs {
                ev.take_if(|_| !shoe.lasts(&game, decision, *action));
            }
        }
        Ok(ActionEvs {
            evs,
            counts_natural: is_early || omitted != chance_of_natural,
            chance_of_natural,
        })
    }

    /// Returns the EV of one unit of insurance, if it is offered.
    pub fn insurance(&self, evs: &ActionEvs) -> Option<f64> {
        self.rules.offers_insurance(self.showing.up).then_some(3.0 * evs.chance_of_natural - 1.0)
    }
}
