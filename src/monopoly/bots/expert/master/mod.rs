//! The `master` works out what kind of player each rival is (`characters`), and plays by the weights
//! that were tuned against that kind (`style`). It forecasts what a rival would bid or accept, and
//! makes the most of that in its `bidding` and its `offers`.

mod bidding;
mod characters;
mod negotiator;
mod offers;
mod style;
#[cfg(any(test, feature = "tuning"))]
pub(crate) mod tuning;

use std::sync::Arc;

use super::tactics::Tactics;
use super::{Expert, ExpertParts, ExpertView, Expertise, Opponents};
use crate::monopoly::board::Money;
use crate::monopoly::play::{Bot, Dealing, Development, Trade};
use bidding::Sale;
use characters::Characters;
use negotiator::Negotiator;
use offers::OfferSearch;
use style::Style;

pub(in crate::monopoly::bots) fn master(expertise: Arc<Expertise>) -> Box<dyn Bot> {
    Master::new(Style::tuned()).seated(expertise)
}

struct Master {
    style: Style,
    characters: Characters,
    negotiator: Negotiator,
    /// Tuning is shown the position at each turn, after any trade.
    onlooker: Option<Onlooker>,
}

type Onlooker = Box<dyn Fn(&ExpertView, &Opponents)>;

impl Master {
    fn new(style: Style) -> Self {
        let (characters, negotiator, onlooker) = Default::default();
        Self { style, characters, negotiator, onlooker }
    }

    fn seated(self, expertise: Arc<Expertise>) -> Box<dyn Bot> {
        Box::new(Expert::new(ExpertParts::ALL, expertise, self))
    }
}

impl Tactics for Master {
    /// The master must know how it looks to the others, to forecast what they will do.
    const SEES_OWN_DEALINGS: bool = true;

    fn learn(
        &mut self,
        view: &ExpertView,
        opponents: &mut Opponents,
        seat: usize,
        dealing: Dealing,
    ) {
        let answer = opponents.learn(&view.seen_from(seat), seat, dealing);
        if seat != view.me() {
            self.characters.learn(opponents, seat, answer);
        }
    }

    fn buys(&self, view: &ExpertView, opponents: &Opponents, deed: usize) -> bool {
        self.style.apply(view, self.characters.mood(view).buying(), |view| {
            Sale::new(view, opponents, &self.characters, deed, view.me()).buys()
        })
    }

    fn bid(&self, view: &ExpertView, opponents: &Opponents, deed: usize, decliner: usize) -> Money {
        self.style.apply(view, self.characters.mood(view).buying(), |view| {
            Sale::new(view, opponents, &self.characters, deed, decliner).bid()
        })
    }

    fn propose(&mut self, view: &ExpertView, opponents: &Opponents) -> Option<Trade> {
        self.negotiator.is_due(view, &self.characters).then_some(())?;
        self.style.apply(view, self.characters.mood(view).trading(), |view| {
            self.negotiator.propose(&OfferSearch::new(view, opponents, &self.characters))
        })
    }

    fn accepts(&mut self, view: &ExpertView, opponents: &Opponents, trade: &Trade) -> bool {
        self.style.apply(view, self.characters.mood(view).trading(), |view| {
            self.negotiator.accepts(&OfferSearch::new(view, opponents, &self.characters), trade)
        })
    }

    fn developments(&mut self, view: &ExpertView, opponents: &Opponents) -> Vec<Development> {
        self.characters.look_at_jail(view, opponents);
        self.style.apply(view, self.characters.mood(view), |view| {
            self.onlooker.iter().for_each(|look| look(view, opponents));
            self.negotiator.developments(view)
        })
    }
}
