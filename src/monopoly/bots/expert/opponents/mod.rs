//! The expert learns what each opponent will pay and accept. It applies Bayes' rule, over a few
//! `habits` of spending and `criteria` for trades, to the opponent's dealings alone.
//!
//! Without this part, the expert takes everyone to bid list prices and to judge trades as it does.

mod criteria;
mod habits;

use super::ExpertView;
use super::evaluation::PositionEvaluator;
use super::swap::Swap;
use crate::monopoly::board::{MAX_PLAYERS, Money};
use crate::monopoly::play::{Dealing, Trade};

pub(super) use criteria::{Proposition, TradeCriterion, likelihood};
pub(super) use habits::{BidLimits, SpendingHabits};

/// No belief falls below this, so that a player who changes can be followed.
const MIN_BELIEF: f64 = 1e-4;
/// The chance that rivals never trade counts this many times in a valuation, since deeds that are
/// bought to bargain with are then wasted, and the cash is missed at the auctions.
const NO_TRADE_WEIGHT: f64 = 2.6;

/// Updates the beliefs by Bayes' rule.
pub(super) fn update_beliefs(beliefs: &mut [f64], likelihoods: impl Iterator<Item = f64>) {
    beliefs.iter_mut().zip(likelihoods).for_each(|(belief, likelihood)| *belief *= likelihood);
    let scale = 1.0 / beliefs.iter().sum::<f64>();
    beliefs.iter_mut().for_each(|belief| *belief = (*belief * scale).max(MIN_BELIEF));
}

/// This is what the expert believes of one player.
#[derive(Clone)]
pub(super) struct Opponent {
    habits: SpendingHabits,
    /// These beliefs are in the order of [`TradeCriterion::ALL`].
    criteria: [f64; TradeCriterion::ALL.len()],
    /// The last answer is kept, since giving the same one again shows nothing new.
    last_answer: Option<(Swap, bool)>,
}

impl Opponent {
    fn new(mean_price: f64) -> Self {
        let criteria = TradeCriterion::ALL.map(|_| 1.0 / TradeCriterion::ALL.len() as f64);
        Self { habits: SpendingHabits::new(mean_price), criteria, last_answer: None }
    }

    fn approval(&self, proposition: &Proposition, cover: f64) -> f64 {
        let criteria = TradeCriterion::ALL.into_iter().zip(self.criteria);
        criteria.map(|(criterion, belief)| belief * criterion.approval(proposition, cover)).sum()
    }

    /// A refusal may be down to the player's criterion or to its reserve, so it bears on both.
    fn learn_answer(&mut self, proposition: &Proposition, agreed: bool) {
        let cover = self.habits.chance_to_cover(proposition.cash_left());
        let by_cover =
            [0.0, 1.0].map(|cover| likelihood(self.approval(proposition, cover), agreed));
        self.habits.learn_cover(proposition.cash_left(), |covers| by_cover[usize::from(covers)]);
        let approvals = TradeCriterion::ALL.map(|criterion| criterion.approval(proposition, cover));
        let likelihoods = approvals.into_iter().map(|approval| likelihood(approval, agreed));
        update_beliefs(&mut self.criteria, likelihoods);
    }
}

/// This is indexed by seat. It is `None` for all without opponent modelling. The entry for the
/// bot's own seat is what an onlooker would believe of it, if the bot is shown its own dealings.
pub(crate) struct Opponents([Option<Opponent>; MAX_PLAYERS]);

impl Opponents {
    /// Returns the beliefs from before anything has been seen.
    pub fn new(view: &ExpertView) -> Self {
        let stranger = Opponent::new(view.odds().mean_price);
        Self(std::array::from_fn(|seat| {
            (seat < view.state.players.len()).then(|| stranger.clone())
        }))
    }

    /// Returns players who bid list prices and judge trades as the expert does.
    pub(super) fn like_the_expert() -> Self {
        Self(Default::default())
    }

    /// Returns the trade and whether the player agreed, if the dealing is a new answer to one.
    pub(super) fn learn(
        &mut self,
        view: &ExpertView,
        seat: usize,
        dealing: Dealing,
    ) -> Option<(Proposition, bool)> {
        let (habits, cash) = (&mut self.0[seat].as_mut()?.habits, view.cash(seat));
        match dealing {
            Dealing::Buys { deed, price } => {
                habits.learn_limit(cash, view.price(deed), price, Money::MAX)
            }
            Dealing::Declines { deed } => {
                habits.learn_limit(cash, view.price(deed), 0, view.price(deed) - 1)
            }
            Dealing::DropsOut { deed, bid } => habits.learn_last_bid(cash, view.price(deed), bid),
            Dealing::Agrees { trade } => return self.learn_answer(view, seat, trade, true),
            Dealing::Refuses { trade } => return self.learn_answer(view, seat, trade, false),
        }
        None
    }

    fn learn_answer(
        &mut self,
        view: &ExpertView,
        seat: usize,
        trade: &Trade,
        agreed: bool,
    ) -> Option<(Proposition, bool)> {
        let swap = Swap::of_trade(view, seat, trade);
        let answer = Some((swap, agreed));
        self.0[seat].as_ref().filter(|opponent| opponent.last_answer != answer)?;
        let evaluator = self.trade_evaluator(view);
        let lead = evaluator.after_swap(swap).with_payment(swap.seats, trade.pay).lead(seat);
        let improves_position = lead > evaluator.now().standings().lead(seat);
        let proposition =
            Proposition { terms: swap.terms(view)[0], pay: trade.pay, improves_position };
        let opponent = self.0[seat].as_mut()?;
        opponent.learn_answer(&proposition, agreed);
        opponent.last_answer = answer;
        Some((proposition, agreed))
    }

    /// Returns the chance that the player makes this trade.
    pub(super) fn acceptance(&self, seat: usize, proposition: &Proposition) -> f64 {
        self.0[seat].as_ref().map_or(proposition.improves_position.into(), |opponent| {
            opponent.approval(proposition, opponent.habits.chance_to_cover(proposition.cash_left()))
        })
    }

    pub(super) fn belief(&self, seat: usize, criterion: TradeCriterion) -> f64 {
        let assumed = f64::from(criterion == TradeCriterion::Position);
        self.0[seat].as_ref().map_or(assumed, |opponent| opponent.criteria[criterion as usize])
    }

    /// Returns an evaluator that counts on trades as far as the rivals seem ready to make them.
    pub(super) fn evaluator<'a>(&self, view: &'a ExpertView) -> PositionEvaluator<'a> {
        // One rival who trades is enough.
        let doubts = view.rivals().map(|seat| self.belief(seat, TradeCriterion::NoTrade));
        let trade_chance = (1.0 - NO_TRADE_WEIGHT * doubts.fold(1.0, f64::min)).max(0.0);
        let trade_chance = if view.setup.rules.trading { trade_chance } else { 0.0 };
        let trade_chance = view.outlook.map_or(trade_chance, |outlook| outlook.trade_chance);
        PositionEvaluator::new(view, self.mean_reserves(view), trade_chance)
    }

    /// Returns an evaluator for weighing a trade, which can only happen if rivals do trade.
    pub(super) fn trade_evaluator<'a>(&self, view: &'a ExpertView) -> PositionEvaluator<'a> {
        let trade_chance = view.outlook.map_or(1.0, |outlook| outlook.trade_chance);
        PositionEvaluator::new(view, self.mean_reserves(view), trade_chance)
    }

    fn mean_reserves(&self, view: &ExpertView) -> [Option<f64>; MAX_PLAYERS] {
        let habits = |seat| self.habits(seat).filter(|_| seat != view.me());
        std::array::from_fn(|seat| habits(seat).map(SpendingHabits::mean_reserve))
    }

    pub(super) fn habits(&self, seat: usize) -> Option<&SpendingHabits> {
        self.0[seat].as_ref().map(|opponent| &opponent.habits)
    }

    /// Returns the cash to leave a player with, so that its reserve is unlikely to stop a trade.
    pub(super) fn safe_reserve(&self, seat: usize) -> Money {
        self.0[seat].as_ref().map_or(0, |opponent| opponent.habits.safe_reserve())
    }

    pub(super) fn limits(&self, view: &ExpertView, seat: usize, price: Money) -> BidLimits {
        match &self.0[seat] {
            Some(opponent) => opponent.habits.limits(view.cash(seat), price),
            None => vec![(price.min(view.cash(seat)), 1.0)],
        }
    }
}
