//! The master infers each rival's criterion for trades from its answers, as the expert does, and
//! also from how it spends. That tells it early, while the deeds are still being sold.

use crate::monopoly::board::MAX_PLAYERS;
use crate::monopoly::bots::expert::opponents::{
    Proposition, SpendingHabits, TradeCriterion, likelihood, update_beliefs,
};
use crate::monopoly::bots::expert::{ExpertView, Opponents};

/// These are in the order of [`TradeCriterion::ALL`].
type ByCriterion = [f64; TradeCriterion::ALL.len()];

/// These priors are for a player who bids list prices to its last coin, one who keeps a reserve,
/// and one whose bids follow no such habit.
const PRIORS: [ByCriterion; 3] =
    [[0.02, 0.02, 0.04, 0.92], [0.02, 0.03, 0.8, 0.15], [0.85, 0.02, 0.03, 0.1]];
/// A player of each of those three kinds is still in jail after a turn with this chance.
const STAYS_IN_JAIL: [f64; 3] = [0.04, 0.8, 0.3];
const STRANGER: ByCriterion = [0.28, 0.03, 0.29, 0.4];
/// A player who would gain by a trade agrees with this chance, since it may hope for better.
pub(super) const CALCULATED_YES: f64 = 0.6;

/// Before anything is seen, all the rivals share one criterion with this chance.
const ALIKE: f64 = 0.7;

#[derive(Clone, Copy)]
struct Character {
    /// The player's answers are this likely under each criterion.
    answers: ByCriterion,
    /// Its stays in jail are this likely for each kind of spender.
    stays: [f64; 3],
    /// It had just been jailed at the master's last turn, with no card to get out with.
    was_jailed: bool,
    /// These beliefs rest on the player's own dealings, and the next on the whole table's.
    alone: ByCriterion,
    beliefs: ByCriterion,
}

pub(super) struct Characters([Character; MAX_PLAYERS]);

impl Default for Characters {
    fn default() -> Self {
        Self(
            [Character {
                answers: [1.0; _],
                stays: [1.0; _],
                was_jailed: false,
                alone: STRANGER,
                beliefs: STRANGER,
            }; MAX_PLAYERS],
        )
    }
}

/// Returns the chance of a yes under each criterion.
fn approvals(habits: &SpendingHabits, proposition: &Proposition) -> ByCriterion {
    let cover = habits.chance_to_cover(proposition.cash_left());
    TradeCriterion::ALL.map(|criterion| {
        let haggling = if criterion == TradeCriterion::Position { CALCULATED_YES } else { 1.0 };
        haggling * criterion.approval(proposition, cover)
    })
}

impl Characters {
    /// Notes who has paid to leave jail at once, as one does who is eager to spend.
    pub fn look_at_jail(&mut self, view: &ExpertView, opponents: &Opponents) {
        for seat in view.rivals() {
            let (own, misses) = (&mut self.0[seat], view.state.players[seat].token.misses);
            let is_jailed = misses == Some(0) && view.jail_cards(seat) == 0;
            if std::mem::replace(&mut own.was_jailed, is_jailed) {
                let likelihood = |stays: f64| if misses > Some(0) { stays } else { 1.0 - stays };
                update_beliefs(&mut own.stays, STAYS_IN_JAIL.into_iter().map(likelihood));
                self.learn(opponents, seat, None);
            }
        }
    }

    /// Brings the beliefs up to date with a player's habits, and with any `answer` to a trade.
    pub fn learn(
        &mut self,
        opponents: &Opponents,
        seat: usize,
        answer: Option<(Proposition, bool)>,
    ) {
        let Some(habits) = opponents.habits(seat) else { return };
        let Character { answers, stays, alone, .. } = &mut self.0[seat];
        if let Some((proposition, agreed)) = answer {
            let approvals = approvals(habits, &proposition).into_iter();
            update_beliefs(answers, approvals.map(|approval| likelihood(approval, agreed)));
        }
        let [spends_all, keeps_reserve] = habits.list_price_chances();
        let mut kinds = [spends_all, keeps_reserve, (1.0 - spends_all - keeps_reserve).max(0.0)];
        update_beliefs(&mut kinds, stays.iter().copied());
        let prior = |at: usize| kinds.iter().zip(PRIORS).map(|(kind, it)| kind * it[at]).sum();
        *alone = std::array::from_fn(prior);
        update_beliefs(alone, answers.iter().copied());

        let support =
            |at: usize| self.0.iter().map(|it| it.alone[at] / STRANGER[at]).product::<f64>();
        let alike: ByCriterion = std::array::from_fn(|at| ALIKE * STRANGER[at] * support(at));
        let scale = 1.0 / (alike.iter().sum::<f64>() + 1.0 - ALIKE);
        for Character { alone, beliefs, .. } in &mut self.0 {
            *beliefs = std::array::from_fn(|at| scale * (alike[at] + (1.0 - ALIKE) * alone[at]));
        }
    }

    pub fn belief(&self, seat: usize, criterion: TradeCriterion) -> f64 {
        self.0[seat].beliefs[criterion as usize]
    }

    /// Returns the chance that the player makes this trade.
    pub fn acceptance(
        &self,
        seat: usize,
        habits: &SpendingHabits,
        proposition: &Proposition,
    ) -> f64 {
        let approvals = approvals(habits, proposition);
        approvals.iter().zip(self.0[seat].beliefs).map(|(yes, belief)| yes * belief).sum()
    }

    pub fn mood(&self, view: &ExpertView) -> Mood {
        let total = |criterion| view.rivals().map(|seat| self.belief(seat, criterion)).sum::<f64>();
        let [calculate, by_prices, by_groups, refuse] = TradeCriterion::ALL.map(total);
        let trade = calculate + by_prices + by_groups;
        let trade_chance = if view.setup.rules.trading { trade / (trade + refuse) } else { 0.0 };
        Mood { trade_chance, calculating_chance: calculate / trade }
    }
}

/// A rival is thought to trade with the first chance and, if so, to calculate with the second.
#[derive(Clone, Copy)]
pub(super) struct Mood {
    pub trade_chance: f64,
    pub calculating_chance: f64,
}

impl Mood {
    /// Deeds that are bought to bargain with are wasted if nobody trades, so buying is in this mood.
    pub fn buying(self) -> Self {
        const NO_TRADE_ODDS: f64 = 2.2;
        let trades = self.trade_chance;
        Self { trade_chance: trades / (trades + NO_TRADE_ODDS * (1.0 - trades)), ..self }
    }

    /// A trade shows that the partner, at least, does trade, so it is weighed in this mood.
    pub fn trading(self) -> Self {
        Self { trade_chance: self.trade_chance.midpoint(1.0), ..self }
    }
}
