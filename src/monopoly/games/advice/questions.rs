//! The decisions that a position poses, with the expert's answers, reasons and alternatives.

use super::script::Script;
use crate::monopoly::board::{Board, Money, Square};
use crate::monopoly::bots::expert::{Opponents, building, buying, jail, trading};
use crate::monopoly::bots::{Development, JailChoice, View};
use crate::monopoly::games::table::GameTable;

pub(super) struct Question {
    pub topic: &'static str,
    pub reason: String,
    /// The advised one first. None if there is nothing to decide.
    pub alternatives: Vec<Alternative>,
    /// The other side of a trade.
    pub partner: Option<usize>,
}

pub(super) struct Alternative {
    pub action: String,
    /// The price, bid or cost that goes with it.
    pub amount: Option<Money>,
    pub script: Script,
}

impl Question {
    fn new(topic: &'static str, reason: impl Into<String>) -> Self {
        Self { topic, reason: reason.into(), alternatives: Vec::new(), partner: None }
    }

    /// Adds an alternative, unless it is one that is there already.
    fn or(mut self, action: impl Into<String>, amount: Option<Money>, script: Script) -> Self {
        if self.alternatives.iter().all(|known| known.script != script) {
            self.alternatives.push(Alternative { action: action.into(), amount, script });
        }
        self
    }

    fn advising(mut self, place: usize) -> Self {
        self.alternatives[..=place].rotate_right(1);
        self
    }
}

/// For the player whose turn it is. `deed` is one for sale that the config asks about.
pub(super) fn ask(table: &GameTable, deed: Option<usize>) -> Vec<Question> {
    let view = View::new(&table.setting, &table.start, table.start.turn);
    let adviser = Adviser { table, board: &table.setting.movement.board, view };
    let mut questions = match deed.or_else(|| buying::nearest_for_sale(&adviser.view)) {
        Some(deed) => adviser.purchase(deed),
        None => vec![Question::new("buy", "No deed is for sale.")],
    };
    questions.extend([adviser.trade(), adviser.building(), adviser.jail()]);
    questions
}

struct Adviser<'a> {
    table: &'a GameTable,
    board: &'a Board,
    view: View<'a>,
}

impl Adviser<'_> {
    fn names(&self, deeds: &[Square]) -> String {
        let names: Vec<&str> = deeds.iter().map(|&deed| self.board.name(deed)).collect();
        if names.is_empty() { "no deed".to_owned() } else { names.join(" + ") }
    }

    fn purchase(&self, deed: usize) -> Vec<Question> {
        let (name, price) =
            (self.board.name(self.board.deeds[deed].square), self.board.deeds[deed].price);
        let buying::Appraisal { limit, bid: highest, rival_bid, buys } =
            buying::appraise(&self.view, &Opponents::default(), deed, self.view.me());
        let has_auctions = self.table.setting.rules.auctions;
        let means = self.table.start.raisable(self.board, self.view.me());
        let mut reason = format!(
            "{name} costs {price}. Its rent, its group and the cash at hand make it worth up to {limit}."
        );
        if has_auctions {
            reason += &format!(" At auction, rivals should bid about {rival_bid}.");
        }
        // A player who cannot pay is not asked, and must not keep the answer for another deed.
        let answer = |buys| Script {
            for_sale: Some(deed),
            buys: (means >= price).then_some(buys),
            ..Script::default()
        };
        let mut buy =
            Question::new("buy", reason).or(format!("decline {name}"), None, answer(false));
        if means >= price {
            buy = buy.or(format!("buy {name}"), Some(price), answer(true)).advising(buys.into());
        }
        if !has_auctions {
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
        vec![
            buy,
            [highest, 2 * highest, price, 0]
                .into_iter()
                .fold(Question::new("bid", reason), bidding),
        ]
    }

    fn trade(&self) -> Question {
        if !self.table.setting.rules.trading {
            return Question::new("trade", "The rules forbid trading.");
        }
        let Some(trading::Offer { trade, gains: [own, other], .. }) =
            trading::best_fair_trade(&self.view)
        else {
            return Question::new("trade", "No swap was found from which both sides gain enough.");
        };
        let (partner, pay) = (trade.partner, trade.pay);
        let action = format!(
            "give player {partner} {} for {}, and {} {}",
            self.names(&trade.give),
            self.names(&trade.take),
            if pay < 0 { "receive" } else { "pay" },
            pay.abs()
        );
        let reason = format!(
            "At this fair price, your projected lead over your rivals rises by {own:.0}, and player {partner}'s by {other:.0}. The play-out takes the offer to be accepted."
        );
        Question { partner: Some(partner), ..Question::new("trade", reason) }
            .or(action, Some(pay), Script { proposal: Some(Some(trade)), ..Script::default() })
            .or("wait a turn", None, Script { proposal: Some(None), ..Script::default() })
            .or("never trade", None, Script { never_trades: true, ..Script::default() })
    }

    fn building(&self) -> Question {
        let (plan, all_out) =
            (building::plan(&self.view), building::plan_without_caution(&self.view));
        if plan.steps.is_empty() && all_out.steps.is_empty() {
            return Question::new(
                "build",
                "There is nothing that can be built or is worth lifting.",
            );
        }
        let reason = match plan.cost {
            0 => "No building adds enough rent for the risk of being short of cash.".to_owned(),
            cost => format!(
                "Given where the rivals stand, and the risk of being short of cash, this is the best use of {cost}."
            ),
        };
        let add = |question: Question, plan: building::Plan| {
            let action = self.describe(&plan.steps);
            let script = Script {
                proposal: Some(None),
                developments: Some(plan.steps),
                ..Script::default()
            };
            question.or(action, Some(plan.cost), script)
        };
        [plan, all_out, building::Plan::default()]
            .into_iter()
            .fold(Question::new("build", reason), add)
    }

    fn describe(&self, steps: &[Development]) -> String {
        let verb_and_deed = |step: &Development| match *step {
            Development::Mortgage(deed) => ("mortgage", deed),
            Development::Lift(deed) => ("lift the mortgage on", deed),
            Development::Build(deed) => ("build on", deed),
        };
        let steps: Vec<_> = steps.iter().map(verb_and_deed).collect();
        let run = |run: &[(&str, Square)]| {
            let names: Vec<_> = run.iter().map(|step| self.board.name(step.1)).collect();
            format!("{} {}", run[0].0, names.join(", "))
        };
        let runs: Vec<_> = steps.chunk_by(|one, next| one.0 == next.0).map(run).collect();
        if runs.is_empty() { "build nothing".to_owned() } else { runs.join("; then ") }
    }

    fn jail(&self) -> Question {
        let (view, fine) = (&self.view, self.board.jail_fine);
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
        let stay = jail::weigh(view, &Opponents::default());
        let [rent, deeds, income] =
            [stay.rent_avoided, stay.deeds_missed, stay.income].map(|part| part.round() as Money);
        let reason = format!(
            "Against leaving now, staying is worth {rent:+} in rent avoided, {deeds:+} in chances to buy, and {income:+} in income and fines."
        );
        // Trading or building first could spend the cash for the fine.
        let only = |choice| Script {
            proposal: Some(None),
            developments: Some(Vec::new()),
            jail: Some(choice),
            ..Script::default()
        };
        Question::new("jail", reason)
            .or("stay, and throw for a double", None, only(JailChoice::Throw))
            .or(action, amount, only(way_out))
            .advising((stay.choice == way_out).into())
    }
}
