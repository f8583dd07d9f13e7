//! Backward induction gives the value of every action on every holding, against one hand of the
//! dealer's. One recurrence serves all rules, and the hands of splits too.

use std::ops::{Index, IndexMut, Range};

use super::footing::{Footing, Worth};
use crate::blackjack::rules::{Action, Hand, Holding, Node, Options, Preferences, Rank};
use crate::blackjack::strategy::ChartColumn;

/// Values this close are equal but for rounding, and the earlier action is preferred.
pub(super) const TIE: f64 = 1e-14;

/// A policy is a strategy against one hand of the dealer's.
#[derive(Clone, Copy)]
pub(super) enum Policy<'a> {
    Chart(&'a ChartColumn),
    /// Each hand takes the best action for its cards. A split hand goes by its own cards alone, and
    /// is split again whenever it may be. This strategy is known as CDZ-.
    Best,
    /// This does the same, but only a hand that passes the test may take a card.
    BestWhereItCanDraw(&'a dyn Fn(Hand) -> bool),
    /// Each node has these preferences.
    Given(&'a [Preferences]),
}

#[derive(Clone, Copy, Default)]
pub(super) struct ActionValues([f64; 5]);

impl Index<Action> for ActionValues {
    type Output = f64;

    fn index(&self, action: Action) -> &f64 {
        &self.0[action as usize]
    }
}

impl IndexMut<Action> for ActionValues {
    fn index_mut(&mut self, action: Action) -> &mut f64 {
        &mut self.0[action as usize]
    }
}

impl ActionValues {
    #[inline]
    pub fn add(&mut self, weight: f64, more: Self) {
        self.0.iter_mut().zip(more.0).for_each(|(sum, more)| *sum += weight * more);
    }

    /// An action is preferred only if it gains more than `tie`.
    #[inline]
    pub fn best(&self, options: Options, tie: f64) -> Preferences {
        let mut best = self[Action::Stand];
        let mut improves = |action: Action, allowed: bool| {
            let improves = allowed && self[action] > best + tie;
            best = if improves { self[action] } else { best };
            improves
        };
        Preferences {
            hit: improves(Action::Hit, options.hit),
            double: improves(Action::Double, options.double),
            split: improves(Action::Split, options.split),
            surrender: improves(Action::Surrender, options.surrender),
        }
    }
}

/// This is a first hand that the shoe can deal, with its suits if they matter.
pub(super) struct DealtHand {
    pub node: usize,
    pub holding: Holding,
    /// The chance of the hand includes that of its `suits`.
    pub plain_chance: f64,
    pub chance: f64,
    pub suits: f64,
    /// This is the chance that the dealer has a natural.
    pub natural: f64,
    /// A natural has no options, and its one value is that of standing.
    pub options: Option<Options>,
    pub values: ActionValues,
    pub action: Action,
}

/// A solution holds the values for a player who follows one policy. Its vectors are indexed by node.
pub(super) struct Solution<'a> {
    pub footing: &'a Footing<'a>,
    pub dealt_hands: Vec<DealtHand>,
    /// These are the scaled gains of a hit, and of the policy's play.
    hit_gains: Vec<f64>,
    pub gains: Vec<f64>,
    /// A pair has those of its total here, unless the policy goes by composition.
    pub preferences: Vec<Preferences>,
    /// The policy gives these nodes another card, and they are in order.
    pub drawing: Vec<u32>,
}

impl<'a> Solution<'a> {
    pub fn new(footing: &'a Footing<'a>, policy: Policy) -> Self {
        let mut solution = Self::without_splits(footing, policy);
        solution.value_splits();
        solution.choose_first_actions(policy);
        solution
    }

    /// Gives every split a value so low that it is never the best.
    pub fn without_splits(footing: &'a Footing<'a>, policy: Policy) -> Self {
        let (layout, nodes) = (footing.layout, footing.endings.len());
        let mut new = Self {
            footing,
            dealt_hands: Vec::new(),
            hit_gains: vec![0.0; nodes],
            gains: footing.endings.clone(),
            preferences: vec![Preferences::default(); nodes],
            drawing: Vec::new(),
        };
        let by_line: Vec<Preferences> = match policy {
            Policy::Chart(column) => {
                layout.lines.iter().map(|&it| column.code(it).preferences()).collect()
            }
            _ => Vec::new(),
        };
        let is_classic = layout.rules.is_classic();
        for number in footing.choices.iter().map(|&number| number as usize) {
            let node = footing.node(number);
            let Some(options) = node.options else { continue };
            new.hit_gains[number] = new.after(&node.hits);
            let gains = new.action_gains(number);
            let preferences = match policy {
                Policy::Chart(_) => by_line[usize::from(layout.lines_of[number][0])],
                // In classic CDZ-, an ace and a ten after a split stand as a natural does.
                Policy::Best | Policy::BestWhereItCanDraw(_)
                    if is_classic && node.holding.hand.is_two_card_21() =>
                {
                    Preferences::default()
                }
                Policy::BestWhereItCanDraw(can_draw) if !can_draw(node.holding.hand) => {
                    gains.best(Options { hit: false, double: false, ..options }, 0.0)
                }
                Policy::Best | Policy::BestWhereItCanDraw(_) => {
                    gains.best(options, TIE * footing.depletion(node))
                }
                Policy::Given(all) => all[number],
            };
            let action = preferences.action(options);
            (new.preferences[number], new.gains[number]) = (preferences, gains[action]);
            if matches!(action, Action::Hit | Action::Double) {
                new.drawing.push(number as u32);
            }
        }
        let dealt = layout
            .graph
            .first_hands
            .iter()
            .filter_map(|&(node, suits)| new.dealt_hand(node, suits));
        new.dealt_hands = dealt.collect();
        new.choose_first_actions(policy);
        new
    }

    /// Returns the scaled gain of taking a card along these edges.
    #[inline]
    fn after(&self, edges: &Range<u32>) -> f64 {
        self.footing
            .draws_in(edges)
            .fold(0.0, |sum, (next, chance)| sum + chance * self.gains[next])
    }

    /// Returns the scaled gains of a node's actions. Those that it does not allow mean nothing.
    #[inline(always)]
    pub fn action_gains(&self, number: usize) -> ActionValues {
        let (footing, node, mut gains) =
            (self.footing, self.footing.node(number), ActionValues::default());
        (gains[Action::Stand], gains[Action::Hit]) =
            (footing.endings[number], self.hit_gains[number]);
        if node.options.is_some_and(|options| options.double) {
            let more_at_risk =
                f64::from(node.cost_of_double) * footing.bust_value(node.holding.hand);
            gains[Action::Double] =
                self.after(&node.doubles) + more_at_risk * footing.depletion(node);
        }
        if node.giving_up != node.ending {
            gains[Action::Surrender] = footing.gain(node, node.giving_up);
        }
        gains
    }

    /// Returns `None` if the shoe cannot deal the hand.
    fn dealt_hand(&self, number: usize, suits: f64) -> Option<DealtHand> {
        let (footing, node) = (self.footing, self.footing.node(number));
        let (holding, unseen) = (node.holding, &footing.odds.unseen);
        let depletion = Some(footing.depletion(node)).filter(|&it| it > 0.0)?;
        let (bust, natural) = (footing.bust_value(holding.hand), unseen.natural(holding.hand));
        let ending = |bet: u16| match footing.layout.worths[usize::from(bet)] {
            Worth { wagers: [0.0, 0.0], settled: [usual, against_natural], .. } => {
                usual - 1.0 + (against_natural - usual) * natural + footing.omitted_loss(natural)
            }
            _ => footing.gain(node, bet) / depletion + bust,
        };
        let mut values = ActionValues::default();
        values[Action::Stand] = ending(node.ending);
        values[Action::Hit] = self.hit_gains[number] / depletion + bust;
        values[Action::Double] =
            self.after(&node.doubles) / depletion + f64::from(1 + node.cost_of_double) * bust;
        values[Action::Split] = f64::NEG_INFINITY;
        values[Action::Surrender] = ending(node.giving_up);
        let [low, high] = ranks_of(holding.hand).map(|card| unseen.chances[card.index()]);
        let plain_chance =
            suits * low * high * if holding.hand.pair().is_some() { 1.0 } else { 2.0 };
        let options =
            node.options.map(|_| footing.layout.rules.options(holding, unseen.showing.up, 1));
        Some(DealtHand {
            node: number,
            holding,
            plain_chance,
            chance: plain_chance * depletion,
            suits,
            natural,
            options,
            values,
            action: options.map_or(Action::Stand, |it| self.preferences[number].action(it)),
        })
    }

    /// Returns an ace and a ten that are no natural, as a swap makes them.
    pub fn swapped_21(&self) -> Option<DealtHand> {
        let holding = Holding::swapped(Hand::of([Rank::ACE, Rank::TEN]));
        self.dealt_hand(self.footing.layout.graph.find(holding), 1.0)
    }

    /// First hands have more options than their nodes, and a pair has a row of its own.
    pub fn choose_first_actions(&mut self, policy: Policy) {
        for dealt in &mut self.dealt_hands {
            let Some(options) = dealt.options else { continue };
            dealt.action = match policy {
                Policy::Chart(column) => {
                    column.action(self.footing.layout.rules, dealt.holding, options)
                }
                Policy::Best | Policy::BestWhereItCanDraw(_) => {
                    self.preferences[dealt.node] = dealt.values.best(options, TIE);
                    self.preferences[dealt.node].action(options)
                }
                Policy::Given(all) => all[dealt.node].action(options),
            };
        }
    }

    /// Returns the edges along which an action takes a card, if it does.
    #[inline]
    pub fn edges(node: &Node, action: Action) -> &Range<u32> {
        match action {
            Action::Hit => &node.hits,
            Action::Double => &node.doubles,
            _ => &(0..0),
        }
    }

    /// Returns the policy's action on a hand that is not a first one, and is not split again.
    #[inline]
    pub fn action(&self, number: usize) -> Action {
        self.footing
            .node(number)
            .options
            .map_or(Action::Stand, |it| self.preferences[number].action(it))
    }

    /// Passes the plain chance of each hand that takes a card on to the hands that it may make. First
    /// hands are left to the caller.
    pub fn spread(&self, reach: &mut [f64]) {
        for number in self.drawing.iter().rev().map(|&number| number as usize) {
            let (node, reached) = (self.footing.node(number), reach[number]);
            if reached > 0.0 {
                let draws = self.footing.draws_in(Self::edges(node, self.action(number)));
                draws.for_each(|(next, chance)| reach[next] += reached * chance);
            }
        }
    }

    /// Returns the plain chance of each holding of more than two cards, in a round without a split.
    pub fn reach(&self) -> Vec<f64> {
        let mut reach = vec![0.0; self.gains.len()];
        for dealt in &self.dealt_hands {
            let draws =
                self.footing.draws_in(Self::edges(self.footing.node(dealt.node), dealt.action));
            draws.for_each(|(next, chance)| reach[next] += dealt.plain_chance * chance);
        }
        self.spread(&mut reach);
        reach
    }

    /// Returns the expected gain, counting nothing for the naturals that are paid apart.
    pub fn ev_without_naturals(&self) -> f64 {
        self.dealt_hands.iter().fold(0.0, |sum, dealt| {
            sum + dealt.chance
                * (dealt.values[dealt.action] - self.footing.omitted_loss(dealt.natural))
        })
    }

    /// Returns the chance that a hand is a natural that is paid apart.
    pub fn paid_apart(&self, dealt: &DealtHand) -> f64 {
        let worth = &self.footing.layout.worths[usize::from(self.footing.node(dealt.node).ending)];
        let [usually, against_natural] = worth.is_paid_apart.map(f64::from);
        usually * (1.0 - dealt.natural) + against_natural * dealt.natural
    }
}

/// Returns the two cards of a hand, the lower first.
pub(super) fn ranks_of(hand: Hand) -> [Rank; 2] {
    let low = Rank::ALL.iter().take_while(|&&rank| hand.cards().count(rank) == 0).count();
    [Rank::ALL[low], Rank::ALL[usize::from(hand.points()) - low - 2]]
}
