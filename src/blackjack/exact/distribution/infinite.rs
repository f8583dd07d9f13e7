//! In the infinite deck, hands are independent once the dealer's result is given. So each hand is
//! followed to its end, and convolved with the hands that come after it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{HandsLaw, OrderedMap};
use crate::blackjack::exact::unseen::Unseen;
use crate::blackjack::rules::Rank;
use crate::blackjack::strategy::{Branch, Steps};
use crate::engine::{Cancel, Cancelled};

/// Returns how a round's hands fare, from the `first` steps of its turn on.
pub(super) fn play_out(
    steps: &mut Steps,
    first: impl Iterator<Item = Branch>,
    unseen: &Unseen,
    cancel: Cancel,
) -> Result<HandsLaw, Cancelled> {
    let (exits, laws) = Default::default();
    Convolver { steps, unseen, cancel, exits, laws }.after(first)
}

/// The maps are keyed by the number of a turn.
struct Convolver<'a, 'b> {
    steps: &'a mut Steps<'b>,
    unseen: &'a Unseen,
    cancel: Cancel<'a>,
    exits: FxHashMap<u32, Rc<[Branch]>>,
    laws: FxHashMap<u32, Rc<HandsLaw>>,
}

impl Convolver<'_, '_> {
    /// Returns the law of the bets that some branches finish, with all the hands that follow.
    fn after(&mut self, branches: impl Iterator<Item = Branch>) -> Result<HandsLaw, Cancelled> {
        let mut by_turn = OrderedMap::<_, HandsLaw>::default();
        for Branch { chance, turn, finished } in branches {
            let bets = &self.steps.finished[finished as usize];
            by_turn.entry(turn).or_default().add_bets(chance, bets);
        }
        let mut law = by_turn.swap_remove(&None).unwrap_or_default();
        for (turn, bets) in by_turn.into_iter().filter_map(|(turn, bets)| Some((turn?, bets))) {
            law.add_both(&bets, &*self.law(turn)?);
        }
        Ok(law)
    }

    fn law(&mut self, turn: u32) -> Result<Rc<HandsLaw>, Cancelled> {
        if let Some(law) = self.laws.get(&turn) {
            return Ok(law.clone());
        }
        self.cancel.check()?;
        let mut law = HandsLaw::default();
        if let Some((own, of_next)) = self.steps.apart(turn) {
            let next = self.after(self.steps.branches(of_next, 1.0))?;
            law.add_both(&*self.law(own)?, &next);
        } else {
            let exits = self.exits(turn);
            law = self.after(exits.iter().copied())?;
        }
        Ok(self.laws.entry(turn).or_insert(law.into()).clone())
    }

    /// Lists the ways in which the hand that is in play can end.
    fn exits(&mut self, turn: u32) -> Rc<[Branch]> {
        if let Some(exits) = self.exits.get(&turn) {
            return exits.clone();
        }
        let mut exits: Vec<Branch> = Vec::new();
        let mut add = |exit: Branch| match exits
            .iter_mut()
            .find(|it| (it.turn, it.finished) == (exit.turn, exit.finished))
        {
            Some(known) => known.chance += exit.chance,
            None => exits.push(exit),
        };
        for (card, step) in Rank::ALL.into_iter().zip(self.steps.by_card(turn)) {
            for branch in self.steps.branches(step, self.unseen.chances[card.index()]) {
                let Some(next) = branch.turn.filter(|_| branch.finished == Steps::NO_BETS) else {
                    add(branch);
                    continue;
                };
                for exit in self.exits(next).iter() {
                    add(Branch { chance: branch.chance * exit.chance, ..*exit });
                }
            }
        }
        self.exits.entry(turn).or_insert(exits.into()).clone()
    }
}
