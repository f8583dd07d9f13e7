//! The shortlist has the few actions for each question that fresh games are to measure.

use serde::{Deserialize, Serialize};

use super::Advice;
use super::action::{Action, Deal};
use super::bargain::Market;
use super::field::{Field, Scout};
use super::race::Track;
use super::topic::Topic;
use crate::engine::{Cancelled, Task};
use crate::monopoly::board::Money;
use crate::monopoly::bots::expert::{ExpertView, buying};
use crate::monopoly::play::View;
use crate::monopoly::studies::games::GameTable;

/// `A` is an action or, once the shortlist is drawn up, its place there.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Question<A = usize> {
    pub topic: Topic,
    /// The search's choice comes first. There are none if there is nothing to decide.
    pub alternatives: Vec<A>,
    /// The expert would choose this by itself.
    pub usual: Option<A>,
    /// The search played out this many candidates.
    pub field: usize,
    pub remark: String,
    pub ladder: Option<Ladder<A>>,
}

/// A ladder has one deal at rising prices.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Ladder<A = usize> {
    pub deal: A,
    pub no_deal: A,
    pub rungs: Vec<(Money, A)>,
}

impl Ladder<Action> {
    fn new(deal: &Deal, mut prices: Vec<Money>) -> Self {
        prices.push(deal.cash);
        prices.sort_unstable();
        prices.dedup();
        let rungs = prices.into_iter().map(|it| (it, Action::Trade(deal.at(it)))).collect();
        Self { deal: Action::Trade(deal.clone()), no_deal: deal.refusal(), rungs }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Shortlist {
    /// The games need these, if a bot looks at the landing odds.
    pub landings: Vec<f64>,
    /// Each is here once. The first `compared` are alternatives, and the rest only rungs of ladders.
    pub actions: Vec<Action>,
    pub compared: usize,
    pub questions: Vec<Question>,
}

impl Shortlist {
    pub const OWN_PLAY: usize = 0;

    pub fn find(settings: &Advice, landings: Vec<f64>, task: &Task) -> Result<Self, Cancelled> {
        let table = &GameTable::new(&settings.games, &landings);
        let expertise = table.expertise.as_deref().expect("advice has the expertise");
        let view =
            ExpertView::new(&View::new(&table.setup, &table.start, settings.me()), expertise);
        let track = Track { table, task, games: settings.search_games as usize };
        let search = Search { settings, scout: Scout::new(view), track };
        let mut questions = Vec::new();
        let steps = [Search::offer, Search::purchase, Search::trade, Search::building_and_jail];
        for step in steps {
            task.advance("choosing the answers", 0.0)?;
            questions.extend(step(&search)?.into_iter().filter(|it| search.asks(it.topic)));
            task.advance("choosing the answers", 1.0 / steps.len() as f64)?;
        }
        Ok(Self::of(landings, questions))
    }

    fn of(landings: Vec<f64>, drafts: Vec<Question<Action>>) -> Self {
        fn place(actions: &mut Vec<Action>, action: &Action) -> usize {
            actions.iter().position(|known| known == action).unwrap_or_else(|| {
                actions.push(action.clone());
                actions.len() - 1
            })
        }
        let mut actions = vec![Action::OwnPlay];
        drafts.iter().flat_map(|it| &it.alternatives).for_each(|it| _ = place(&mut actions, it));
        let compared = actions.len();
        let numbered = |draft: Question<Action>| {
            let Question { topic, alternatives, usual, field, remark, ladder } = draft;
            let mut place = |action: &Action| place(&mut actions, action);
            let alternatives = alternatives.iter().map(&mut place).collect();
            let ladder = ladder.map(|Ladder { deal, no_deal, rungs }| Ladder {
                deal: place(&deal),
                no_deal: place(&no_deal),
                rungs: rungs.iter().map(|(price, action)| (*price, place(action))).collect(),
            });
            Question {
                topic,
                alternatives,
                usual: usual.as_ref().map(place),
                field,
                remark,
                ladder,
            }
        };
        let questions = drafts.into_iter().map(numbered).collect();
        Self { landings, actions, compared, questions }
    }
}

struct Search<'a> {
    settings: &'a Advice,
    scout: Scout<'a>,
    track: Track<'a>,
}

type Drafts = Result<Vec<Question<Action>>, Cancelled>;

fn closed(topic: Topic, cause: &str) -> Question<Action> {
    let (alternatives, remark) = (Vec::new(), cause.to_owned());
    Question { topic, alternatives, usual: None, field: 0, remark, ladder: None }
}

impl Search<'_> {
    fn asks(&self, topic: Topic) -> bool {
        self.settings.topics.contains(&topic)
    }

    fn market(&self, no_deal: Action) -> Market<'_> {
        Market::new(&self.track, self.scout.view.mean_price(), no_deal)
    }

    /// Races a field. The expert's choice and doing nothing stay beside the finalists.
    fn settle(&self, topic: Topic, field: Field) -> Result<Question<Action>, Cancelled> {
        let (mut alternatives, usual) =
            (self.track.best_of(&field.actions)?, field.actions.first());
        for action in usual.into_iter().chain(&field.passive) {
            if !alternatives.contains(action) {
                alternatives.push(action.clone());
            }
        }
        let (usual, field, remark) = (usual.cloned(), field.actions.len(), field.remark);
        Ok(Question { topic, alternatives, usual, field, remark, ladder: None })
    }

    fn offer(&self) -> Drafts {
        let Some(deal) = self.settings.offer.as_ref().filter(|_| self.asks(Topic::Offer)) else {
            return Ok(Vec::new());
        };
        let mut market = self.market(deal.refusal());
        let quote = market.refined(deal)?;
        let ladder = Ladder::new(deal, market.ladder(&quote));
        let mut alternatives = vec![ladder.no_deal.clone()];
        alternatives.insert(usize::from(quote.own_gain_at(deal.cash) <= 0.0), ladder.deal.clone());
        Ok(vec![Question { alternatives, ladder: Some(ladder), ..closed(Topic::Offer, "") }])
    }

    fn purchase(&self) -> Drafts {
        let Self { scout, settings, .. } = self;
        let player = &settings.position().players[settings.me()];
        let deed = settings.deed.or_else(|| buying::nearest_for_sale(&scout.view));
        let Some(deed) = deed.filter(|_| self.asks(Topic::Buy) || self.asks(Topic::Bid)) else {
            return Ok([Topic::Buy, Topic::Bid]
                .map(|it| closed(it, "No deed is for sale."))
                .into());
        };
        if player.is_on_first_lap && settings.games.common.rules.lap_before_buying {
            let cause = "You may not buy until you have been round the board.";
            return Ok([Topic::Buy, Topic::Bid].map(|topic| closed(topic, cause)).into());
        }
        let bid = self.settle(Topic::Bid, scout.bids(deed))?;
        let declining =
            bid.alternatives.first().cloned().unwrap_or(Action::Decline { deed, bid: 0 });
        Ok(vec![self.settle(Topic::Buy, scout.purchase(deed, declining))?, bid])
    }

    fn trade(&self) -> Drafts {
        if !self.settings.games.common.rules.trading || !self.asks(Topic::Trade) {
            return Ok(vec![closed(Topic::Trade, "The rules forbid trading.")]);
        }
        let (field, mut market) = (self.scout.deals(), self.market(Action::Wait));
        let Some(best) = market.best_deal(&field)? else {
            return Ok(vec![closed(Topic::Trade, "You share no sold group with any rival.")]);
        };
        let mut alternatives = vec![Action::Wait, Action::NeverTrade];
        alternatives.insert(usize::from(best.merit <= 0.0), Action::Trade(best.deal.clone()));
        let ladder = Some(Ladder::new(&best.deal, market.ladder(&best)));
        Ok(vec![Question { alternatives, field: field.len(), ladder, ..closed(Topic::Trade, "") }])
    }

    fn building_and_jail(&self) -> Drafts {
        let is_in_jail = self.asks(Topic::Jail) && self.scout.view.is_in_jail(self.settings.me());
        let plans = match self.asks(Topic::Build) || is_in_jail {
            true => self.scout.plans(),
            false => Field::none(""),
        };
        let build = self.settle(Topic::Build, plans)?;
        let steps =
            if let Some(Action::Develop(it)) = build.alternatives.first() { &it[..] } else { &[] };
        let jail = self.asks(Topic::Jail).then(|| self.settle(Topic::Jail, self.scout.jail(steps)));
        Ok([build].into_iter().chain(jail.transpose()?).collect())
    }
}
