//! The `expert` bot. Its five parts are `buying`, `building`, `trading`, `jail` and `opponents`.
//!
//! They share the chain's `odds`, the `outlook` that values a position, and the `funds` that say
//! what being short of cash costs. A part that is switched off plays as `cautious` does.

pub(crate) mod building;
pub(crate) mod buying;
mod funds;
pub(crate) mod jail;
mod odds;
mod opponents;
mod outlook;
#[cfg(test)]
mod tests;
pub(crate) mod trading;

use serde::Serialize;

use odds::Odds;
pub(crate) use opponents::Opponents;
use trading::Negotiator;

use super::{Bot, CAUTIOUS, Dealing, Development, JailChoice, Liquidation, NamedBot, Trade, View};
use crate::config::Reader;
use crate::monopoly::board::{Money, Square};
use crate::monopoly::movement::{JailPolicy, Movement};
use crate::monopoly::rules::Rules;

pub(crate) const EXPERT: NamedBot = NamedBot::new("expert", 1, || Box::new(Expert::new()));

/// Which parts are switched on.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Parts {
    pub buying: bool,
    pub building: bool,
    pub trading: bool,
    pub jail: bool,
    pub opponent_modelling: bool,
}

impl Parts {
    #[cfg(test)]
    pub const ALL: Self =
        Self { buying: true, building: true, trading: true, jail: true, opponent_modelling: true };

    /// `None` unless an expert `plays`.
    pub fn read(reader: &mut Reader, plays: bool) -> Option<Self> {
        let mut switch = |key| {
            if !plays && reader.is_given(key) {
                reader
                    .warn(format!("`{key}` has no effect without an `expert` in `table.players`"));
            }
            reader.switch(key, true)
        };
        let parts = Self {
            buying: switch("expert.buying"),
            building: switch("expert.building"),
            trading: switch("expert.trading"),
            jail: switch("expert.jail"),
            opponent_modelling: switch("expert.opponent_modelling"),
        };
        plays.then_some(parts)
    }
}

/// What every expert at a table knows before the game: nothing that the board and rules do not say.
#[derive(Clone)]
pub(crate) struct Expertise {
    parts: Parts,
    odds: Odds,
}

impl Expertise {
    /// The chain must have one long run from `start`.
    pub fn new(
        parts: Parts,
        movement: &Movement,
        rules: &Rules,
        policy: JailPolicy,
        start: Square,
    ) -> Self {
        Self { parts, odds: Odds::new(movement, rules, policy, start) }
    }
}

impl<'a> View<'a> {
    fn expertise(&self) -> &'a Expertise {
        self.setting.expertise.as_ref().expect("a table with an expert has its expertise")
    }

    fn parts(&self) -> Parts {
        self.expertise().parts
    }

    fn odds(&self) -> &'a Odds {
        &self.expertise().odds
    }

    fn rivals(&self) -> impl Iterator<Item = usize> {
        self.players().filter(|&seat| seat != self.me())
    }
}

struct Expert {
    opponents: Opponents,
    negotiator: Negotiator,
    /// The rival whose refusal of a deed has just started an auction.
    decliner: Option<usize>,
    /// What is left of this turn's developments, the next one last. `None` between turns.
    agenda: Option<Vec<Development>>,
    /// Plays the parts that are switched off.
    stand_in: Box<dyn Bot>,
}

impl Expert {
    fn new() -> Self {
        Self {
            opponents: Opponents::default(),
            negotiator: Negotiator::default(),
            decliner: None,
            agenda: None,
            stand_in: (CAUTIOUS.make)(),
        }
    }
}

impl Bot for Expert {
    fn buys(&mut self, view: &View, deed: Square) -> bool {
        if !view.parts().buying {
            return self.stand_in.buys(view, deed);
        }
        buying::appraise(view, &self.opponents, view.number(deed), view.me()).buys
    }

    fn bid_limit(&mut self, view: &View, deed: Square) -> Money {
        if !view.parts().buying {
            return self.stand_in.bid_limit(view, deed);
        }
        let decliner = self.decliner.take().unwrap_or(view.me());
        buying::appraise(view, &self.opponents, view.number(deed), decliner).bid
    }

    fn borrows_to_buy(&self) -> bool {
        true
    }

    fn observe(&mut self, view: &View, seat: usize, dealing: Dealing) {
        self.decliner = matches!(dealing, Dealing::Declines(_)).then_some(seat);
        if view.parts().opponent_modelling {
            self.opponents.learn(view, seat, dealing);
        }
    }

    fn in_jail(&mut self, view: &View) -> JailChoice {
        if !view.parts().jail {
            return self.stand_in.in_jail(view);
        }
        jail::weigh(view, &self.opponents).choice
    }

    fn propose(&mut self, view: &View) -> Option<Trade> {
        view.parts().trading.then(|| self.negotiator.propose(view, &self.opponents))?
    }

    fn accepts(&mut self, view: &View, trade: &Trade) -> bool {
        view.parts().trading && self.negotiator.accepts(view, &self.opponents, trade)
    }

    fn develop(&mut self, view: &View) -> Option<Development> {
        if !view.parts().building {
            return self.stand_in.develop(view);
        }
        let plan = || building::plan(view).steps.into_iter().rev().collect();
        let next = self.agenda.get_or_insert_with(plan).pop();
        self.agenda.take_if(|_| next.is_none());
        next
    }

    fn raise(&mut self, view: &View, _: Money) -> Option<Liquidation> {
        view.parts().building.then(|| funds::cheapest_liquidation(view))?
    }
}
