//! The solver takes it that the cards last. In a shoe of a few cards they may not, and the discards
//! that would finish the round are unknown. So later choices keep to plays that the cards do last
//! for, and an action that has no such play after it has no EV.

use rustc_hash::FxHashSet;

use super::OneHand;
use crate::blackjack::exact::footing::Footing;
use crate::blackjack::exact::unseen::Unseen;
use crate::blackjack::rules::{
    Action, Decision, Hand, HoldingGraph, HoleCard, Preferences, Rank, RankCounts,
};
use crate::blackjack::strategy::{Branch, ByComposition, Game, Step, Steps, Strategy};

/// No play that can end so is ever the best. An infinite gain would turn a chance of zero into NaN.
const RUNNING_OUT: f64 = -1e100;

/// A search through more positions than this would take seconds, so the cards are not taken to last.
const MAX_POSITIONS: usize = 300_000;

pub(super) struct ShortShoe<'a> {
    hand: &'a OneHand,
    unseen: &'a Unseen,
}

/// A position is a turn that waits for a card, the cards that it has taken, and whether a hand is live.
type Position = (u32, Hand, bool);

impl<'a> ShortShoe<'a> {
    /// Returns `None` if the cards are sure to last.
    pub fn new(hand: &'a OneHand, unseen: &'a Unseen) -> Option<Self> {
        let is_short = unseen.is_finite && hand.rules.may_use_up(&hand.composition.counts());
        is_short.then_some(Self { hand, unseen })
    }

    fn left(&self, gone: Hand) -> RankCounts {
        Rank::ALL
            .map(|it| self.unseen.counts[it.index()].saturating_sub(gone.cards().count(it).into()))
    }

    fn dealer_lasts(&self, dealer: Hand, left: RankCounts, is_any_live: bool) -> bool {
        let after = |card: Rank| {
            let mut left = left;
            left[card.index()] -= 1;
            self.dealer_lasts(dealer.with(card), left, is_any_live)
        };
        let mut cards = Rank::ALL.into_iter().filter(|card| left[card.index()] > 0).peekable();
        // He never takes a card on more than 16 points.
        let points: u32 =
            Rank::ALL.iter().map(|it| u32::from(it.points()) * left[it.index()]).sum();
        points > 16
            || !self.hand.rules.dealer_draws(dealer, is_any_live)
            || cards.peek().is_some() && cards.all(after)
    }

    /// A hole card is not the player's to take.
    pub fn can_draw(&self, gone: Hand) -> bool {
        let is_one_kept = self.hand.rules.dealer_draws(self.hand.showing.hand(), false);
        self.left(gone).iter().sum::<u32>() > is_one_kept.into()
    }

    pub fn rule_out_running_out(&self, footing: &mut Footing) {
        let graph = &footing.layout.graph;
        for (number, node) in graph.nodes.iter().enumerate() {
            let (gone, is_live) =
                (node.holding.hand, graph.bets[usize::from(node.ending)].ending.is_live());
            if footing.depletion(node) > 0.0
                && !self.dealer_lasts(self.hand.showing.hand(), self.left(gone), is_live)
            {
                footing.endings[number] = RUNNING_OUT;
            }
        }
    }

    /// Returns the game in which each node has these preferences.
    pub fn game(&self, preferences: Vec<Preferences>) -> Game {
        let OneHand { rules, composition, showing, .. } = self.hand;
        let graph = HoldingGraph::new(rules, composition);
        let plays = ByComposition::new(graph, rules, vec![(*showing, preferences)]);
        Game::new(*rules, Strategy::Composition(plays.into()))
    }

    /// Returns whether the cards last after an action, in whatever order they come.
    pub fn lasts(&self, game: &Game, decision: Decision, action: Action) -> bool {
        let steps = &mut Steps::new(game);
        let step = steps.forced(decision, action);
        self.lasts_after(steps, step, (decision.holding.hand, false), &mut FxHashSet::default())
    }

    fn lasts_after(
        &self,
        steps: &mut Steps,
        step: Step,
        (gone, was_any_live): (Hand, bool),
        seen: &mut FxHashSet<Position>,
    ) -> bool {
        let (OneHand { rules, showing, .. }, left) = (self.hand, self.left(gone));
        // Where only a natural is left for the dealer, nothing more is at stake.
        if rules.hole_card != HoleCard::AllBetsLost && self.unseen.natural(gone) == 1.0 {
            return true;
        }
        steps.branches(step, 1.0).all(|Branch { turn, finished, .. }| {
            let is_any_live = was_any_live || steps.finished[finished as usize].is_any_live;
            let Some(turn) = turn else {
                return self.dealer_lasts(showing.hand(), left, is_any_live);
            };
            let hands = steps.turn(turn).0.most_hands_left(rules);
            if !seen.insert((turn, gone, is_any_live))
                || !rules.may_use_up_with(&left, hands.into())
            {
                return true;
            }
            let mut cards = Rank::ALL.into_iter().zip(steps.by_card(turn));
            seen.len() < MAX_POSITIONS
                && self.can_draw(gone)
                && cards.all(|(card, step)| {
                    left[card.index()] == 0
                        || self.lasts_after(steps, step, (gone.with(card), is_any_live), seen)
                })
        })
    }
}
