//! This module lists the decisions that a position poses, with the expert's answers and reasons.

use serde::{Deserialize, Serialize};

use super::script::Script;
use super::wording;
use crate::monopoly::board::{Board, GameRules, Money};
use crate::monopoly::bots::expert::{ExpertView, Opponents, building, buying, jail, trading};
use crate::monopoly::play::{JailChoice, Trade, View};
use crate::monopoly::studies::games::GameTable;

#[derive(Serialize, Deserialize)]
pub(crate) struct Question {
    pub topic: String,
    pub reason: String,
    /// The advised alternative comes first. There are none if there is nothing to decide.
    pub(super) alternatives: Vec<Alternative>,
    /// This is the other side's seat, if the question is about a trade.
    pub partner: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Alternative {
    pub action: String,
    /// This is the price, bid or cost that goes with the action.
    pub amount: Option<Money>,
    /// Only the play-outs need it, so it is not stored with the question.
    #[serde(skip)]
    pub script: Script,
}

impl Question {
    fn new(topic: &str, reason: impl Into<String>) -> Self {
        Self { topic: topic.into(), reason: reason.into(), alternatives: Vec::new(), partner: None }
    }

    /// Adds an alternative, unless it is one that is there already.
    fn or(mut self, action: impl Into<String>, amount: Option<Money>, script: Script) -> Self {
        if self.alternatives.iter().all(|known| known.script != script) {
            self.alternatives.push(Alternative { action: action.into(), amount, script });
        }
        self
    }

    /// Moves the alternative at this index to the front.
    fn advising(mut self, place: usize) -> Self {
        self.alternatives[..=place].rotate_right(1);
        self
    }
}

/// Asks for the player whose turn it is. `deed` is one for sale that the config asks about.
pub(super) fn ask(table: &GameTable, deed: Option<usize>) -> Vec<Question> {
    let expertise = table.expertise.as_deref().expect("the player who is advised is an expert");
    let view = ExpertView::new(&View::new(&table.setup, &table.start, table.start.turn), expertise);
    let (rules, opponents) = (table.setup.rules, Opponents::new(&view));
    let opening = rules.trading.then(|| trading::opening_offer(&view, &opponents)).flatten();
    let adviser = Adviser { rules, board: view.board(), view, opponents, opening };
    let mut questions = match deed.or_else(|| buying::nearest_for_sale(&adviser.view)) {
        Some(deed) => adviser.purchase(deed),
        None => vec![Question::new("buy", "No deed is for sale.")],
    };
    questions.extend([adviser.trade(), adviser.building(), adviser.jail()]);
    questions
}

struct Adviser<'a> {
    rules: GameRules,
    board: &'a Board,
    view: ExpertView<'a>,
    /// These are the prior beliefs, since a position says nothing of the rivals' habits.
    opponents: Opponents,
    /// The expert would make this offer now.
    opening: Option<Trade>,
}

impl Adviser<'_> {
    fn purchase(&self, deed: usize) -> Vec<Question> {
        let (name, price) = (self.board.deed_name(deed), self.board.deeds[deed].price);
        let appraisal = buying::Appraisal::new(&self.view, &self.opponents, deed, self.view.me());
        let (limit, highest, buys) = (appraisal.limit(), appraisal.bid(), appraisal.buys());
        let rival_bid = appraisal.rival_bid;
        let means = self.view.state.raisable(self.board, self.view.me());
        let mut reason = format!(
            "{name} costs {price}. Its rent, its group and the cash at hand make it \
            worth up to {limit}."
        );
        if self.rules.auctions {
            reason += &format!(" At auction, rivals should bid about {rival_bid}.");
        }
        // A player who cannot pay is not asked, and must not keep the answer for another deed.
        let undecided = Script { for_sale: Some(deed), ..Script::default() };
        let answer = |buys| Script { buys: (means >= price).then_some(buys), ..undecided.clone() };
        let mut buy =
            Question::new("buy", reason).or(format!("decline {name}"), None, answer(false));
        if means >= price {
            buy = buy.or(format!("buy {name}"), Some(price), answer(true)).advising(buys.into());
        }
        if !self.rules.auctions {
            return vec![buy];
        }
        let bid = |limit| Script { bid: Some(limit), ..answer(false) };
        let bidding = |question: Question, limit: Money| match limit.min(means) {
            0 => question.or("do not bid", Some(0), bid(0)),
            limit => question.or(format!("bid up to {limit}"), Some(limit), bid(limit)),
        };
        let mut reason = format!("Above {limit}, it is better to let a rival have {name}.");
        if highest > limit {
            reason += &format!(" Bidding on to {highest} should only make that rival pay more.");
        }
        let limits = [highest, 2 * highest, price, 0];
        vec![buy, limits.into_iter().fold(Question::new("bid", reason), bidding)]
    }

    fn trade(&self) -> Question {
        if !self.rules.trading {
            return Question::new("trade", "The rules forbid trading.");
        }
        let fair = trading::best_fair_trade(&self.view);
        let propose = |trade: &Trade| Script::proposing(Some(trade.clone()));
        let mut question = match (&fair, &self.opening) {
            (Some((trade, [own, other])), _) => {
                let partner = trade.partner;
                let reason = format!(
                    "At this fair price, your projected lead over your rivals rises by {own:.0}, \
                    and player {partner}'s by {other:.0}. The play-out takes it to be accepted."
                );
                let agreed = Script { is_accepted: true, ..propose(trade) };
                let question =
                    Question { partner: Some(partner), ..Question::new("trade", reason) };
                question.or(wording::trade(self.board, trade), Some(trade.pay), agreed)
            }
            (None, Some(offer)) => {
                let reason = "No swap was found from which both sides gain enough, but a partner \
                    who goes by list prices may take this one.";
                Question { partner: Some(offer.partner), ..Question::new("trade", reason) }
            }
            (None, None) => {
                let reason = "No swap was found from which both sides gain enough.";
                return Question::new("trade", reason);
            }
        };
        let is_fair = |offer: &Trade| fair.as_ref().is_some_and(|(trade, _)| trade == offer);
        if let Some(offer) = self.opening.as_ref().filter(|offer| !is_fair(offer)) {
            if fair.is_some() {
                question.reason += " In a game, the expert would first risk the other offer below.";
            }
            let action =
                format!("risk a refusal, and offer to {}", wording::trade(self.board, offer));
            question = question.or(action, Some(offer.pay), propose(offer));
        }
        let never = Script { never_trades: true, ..Script::default() };
        question.or("wait a turn", None, Script::proposing(None)).or("never trade", None, never)
    }

    fn building(&self) -> Question {
        let plan = building::plan(&self.view, self.opening.as_ref());
        let all_out = building::plan_without_caution(&self.view);
        if plan.steps.is_empty() && all_out.steps.is_empty() {
            let reason = "There is nothing that can be built or is worth lifting.";
            return Question::new("build", reason);
        }
        let reason = match plan.cost {
            0 => "No building adds enough rent to outweigh the need for cash: for rents, or for \
                a better group that a trade could bring."
                .to_owned(),
            cost => format!(
                "Given where the rivals stand, and the risk of being short of cash, this is the \
                best use of {cost}."
            ),
        };
        let add = |question: Question, plan: building::BuildingPlan| {
            let action = wording::developments(self.board, &plan.steps);
            question.or(action, Some(plan.cost), Script::developing(plan.steps))
        };
        let plans = [plan, all_out, building::BuildingPlan::default()];
        plans.into_iter().fold(Question::new("build", reason), add)
    }

    fn jail(&self) -> Question {
        let (view, fine) = (&self.view, self.rules.jail_fine);
        if !view.is_in_jail(view.me()) {
            return Question::new("jail", "The player is not in jail.");
        }
        let (action, amount, way_out) = match view.jail_cards(view.me()) {
            0 if view.cash(view.me()) < fine => {
                return Question::new("jail", "With no card and no cash for the fine, throw.");
            }
            0 => ("pay the fine", Some(fine), JailChoice::Pay),
            _ => ("use a card", None, JailChoice::UseCard),
        };
        let stay = jail::weigh_staying(view, &self.opponents);
        let [rent, deeds, income] =
            [stay.rent_avoided, stay.deeds_missed, stay.income].map(|part| part.round() as Money);
        let reason = format!(
            "Against leaving now, staying is worth {rent:+} in rent avoided, {deeds:+} in \
            chances to buy, and {income:+} in income and fines."
        );
        // Trading or building first could spend the cash for the fine.
        let only = |choice| Script { jail: Some(choice), ..Script::developing(Vec::new()) };
        Question::new("jail", reason)
            .or("stay, and throw for a double", None, only(JailChoice::Throw))
            .or(action, amount, only(way_out))
            .advising((stay.choice == way_out).into())
    }
}
