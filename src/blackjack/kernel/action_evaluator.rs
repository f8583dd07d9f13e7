//! An action's value at a decision is estimated by playing it out and taking off its luck.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Simulator;
use super::automaton::CardTransition;
use super::compile::Compiler;
use super::control_variate::{ControlVariate, LuckScale};
use super::open_round::OpenRound;
use super::state_values::StateValues;
use crate::blackjack::rules::{
    Action, DealingRules, Decision, Hand, Holding, Prices, RANKS, Rank, RankCounts, Rules, Shoe,
};
use crate::blackjack::strategy::{Column, Counter, Game};

/// Any payout serves, since a hand that has a choice is no natural.
const BLACKJACK_PAYS: f64 = 1.5;

/// Luck is measured by the nearest of these skews of the shoe, in standard deviations.
const SKEWS: [f64; 5] = [-2.0, -1.0, 0.0, 1.0, 2.0];

/// This says where an action leads from one hand against one up card.
struct ForcedAction {
    /// These places in `ActionEvaluator::transitions` are one for each hole card, or one if there is none.
    places: Range<usize>,
    /// The action is worth this many initial bets if no card has left the shoe.
    usual_value: f64,
}

/// These are indexed by action.
type Alternatives = [ForcedAction; Action::ALL.len()];

/// A valuation holds what is known for one skew of the shoe.
struct Valuation {
    variate: ControlVariate,
    /// Each of `ActionEvaluator::transitions` has a value here.
    values: Vec<f64>,
}

pub(crate) struct ActionEvaluator {
    /// The simulator plays the real rounds, and has no need of their luck.
    pub simulator: Simulator,
    counter: Counter,
    prices: Prices,
    bets_per_luck: f64,
    transitions: Vec<CardTransition>,
    alternatives: FxHashMap<(Hand, Column), Alternatives>,
    valuations: [Valuation; SKEWS.len()],
}

/// Returns one hand for all those that a chart treats alike.
fn canonical(rules: &Rules, hand: Hand) -> Hand {
    // Two cards and more than two are told apart, since only two can be a natural.
    if hand.pair().is_some() { hand } else { rules.by_total(hand, 3) }
}

/// Lists the hands, of two cards or more, on which the player has a choice.
fn hands_to_decide(rules: &Rules) -> Vec<Hand> {
    let mut hands: Vec<Hand> = Rank::ALL.map(|card| Hand::of([card])).to_vec();
    let mut next = 0;
    while let Some(&hand) = hands.get(next) {
        for card in Rank::ALL {
            let (is_forced, longer) = (
                rules.forced_ending(Holding::dealt(hand.with(card))).is_some(),
                canonical(rules, hand.with(card)),
            );
            if !is_forced && !hands.contains(&longer) {
                hands.push(longer);
            }
        }
        next += 1;
    }
    hands.split_off(RANKS)
}

/// Averages an action's values over those of `cards` that the hole card could be.
#[inline]
fn mean_value(values: &[f64], mut cards: RankCounts, ruled_out: Option<Rank>) -> f64 {
    if let [value] = values {
        return *value;
    }
    ruled_out.into_iter().for_each(|card| cards[card.index()] = 0);
    let sum: f64 = cards.iter().zip(values).map(|(&cards, value)| f64::from(cards) * value).sum();
    sum / f64::from(cards.iter().sum::<u32>())
}

/// Returns the hole card that the player knows the dealer not to have.
fn ruled_out(rules: &Rules, Decision { showing, options, .. }: Decision) -> Option<Rank> {
    showing.up.natural_partner().filter(|_| !rules.precedes_peek(options))
}

impl ActionEvaluator {
    /// The strategy must be a chart, and the shoe one whose luck can be measured.
    pub fn new(game: Game, dealing: DealingRules, counter: Counter) -> Self {
        let (rules, composition) = (game.rules, dealing.composition);
        let mut compiler = Compiler::new(&game);
        let (mut transitions, mut ranges) = (Vec::new(), Vec::new());
        for hand in hands_to_decide(&rules) {
            for showing in Column::all(rules.dealer_exposed).filter_map(Column::example) {
                let decision = rules.first_decision(Holding::dealt(hand), showing);
                let holes =
                    if rules.dealer_peeks(showing.up) { &Rank::ALL.map(Some)[..] } else { &[None] };
                let force = |action| {
                    let forced = holes.iter().map(|&hole| compiler.force(decision, hole, action));
                    transitions.extend(forced);
                    transitions.len() - holes.len()..transitions.len()
                };
                ranges.push((decision, Action::ALL.map(force)));
            }
        }
        let automaton = compiler.finish();

        let scale = LuckScale::new(&composition, BLACKJACK_PAYS).expect("the shoe is small enough");
        let prices = rules.prices(BLACKJACK_PAYS);
        let valuations = SKEWS.map(|skew| {
            let states = StateValues::new(&automaton, counter.skewed_shoe(skew), prices);
            let values = transitions.iter().map(|&each| states.after(each).bets).collect();
            Valuation { variate: ControlVariate::new(&states, scale), values }
        });
        let mut alternatives = FxHashMap::default();
        let (cards, unskewed) = (composition.counts(), &valuations[SKEWS.len() / 2].values);
        for (decision, ranges) in ranges {
            let forced = ranges.map(|places| {
                let values = &unskewed[places.clone()];
                let usual_value = mean_value(values, cards, ruled_out(&rules, decision));
                ForcedAction { places, usual_value }
            });
            alternatives.insert((decision.holding.hand, decision.showing.into()), forced);
        }
        let simulator = Simulator::of_automaton(game, dealing, Some(counter.clone()), automaton);
        let bets_per_luck = scale.bets_per_unit();
        Self { simulator, counter, prices, bets_per_luck, transitions, alternatives, valuations }
    }

    pub fn game(&self) -> &Game {
        &self.simulator.game
    }

    /// The hand must not have been split or doubled. Its suits count as mixed.
    #[inline]
    fn forced(&self, decision: Decision, actions: [Action; 2]) -> [&ForcedAction; 2] {
        let hand = canonical(&self.game().rules, decision.holding.hand);
        let all = &self.alternatives[&(hand, decision.showing.into())];
        [&all[actions[0] as usize], &all[actions[1] as usize]]
    }

    /// Returns how many bets better one action is than another if no card had left the shoe.
    pub fn usual_advantage(&self, decision: Decision, actions: [Action; 2]) -> f64 {
        let [one, other] = self.forced(decision, actions);
        one.usual_value - other.usual_value
    }

    /// Estimates without bias how many bets better it is with these very cards. Each result is
    /// charged `aversion` times its square.
    pub fn advantage(
        &self,
        shoe: &Shoe,
        decision: Decision,
        actions: [Action; 2],
        aversion: f64,
    ) -> f64 {
        let actions = self.forced(decision, actions);
        // The skew goes by what the hole card was drawn from, so it says nothing of that card.
        let cards = shoe.hole_card().map_or(*shoe.left(), |card| shoe.left_before(card));
        let deviations = self.counter.deviations(&cards);
        let nearest = SKEWS[1..].iter().filter(|&skew| skew - 0.5 < deviations).count();
        let Valuation { variate, values } = &self.valuations[nearest];

        let ruled_out = ruled_out(&self.game().rules, decision);
        let hole_card = shoe.hole_card().map_or(0, Rank::index);
        let start = |ForcedAction { places, .. }: &ForcedAction| {
            let (dealt, mean) =
                (places.start + hole_card, mean_value(&values[places.clone()], cards, ruled_out));
            (OpenRound::after(self.transitions[dealt]), values[dealt] - mean)
        };
        let [(one, one_luck), (other, other_luck)] = [start(actions[0]), start(actions[1])];
        let [one, other] = self.play_out(shoe.clone(), variate, [one, other], aversion);
        (one - one_luck) - (other - other_luck)
    }

    /// Returns the results, less their luck, of two rounds that go on with the same cards.
    #[inline]
    fn play_out(
        &self,
        mut shoe: Shoe,
        variate: &ControlVariate,
        mut rounds: [OpenRound; 2],
        aversion: f64,
    ) -> [f64; 2] {
        let automaton = &self.simulator.automaton;
        let mut payoffs = [None; 2];
        loop {
            for (round, payoff) in rounds.iter_mut().zip(&mut payoffs) {
                if payoff.is_none() {
                    let count = |_| self.counter.count(&shoe.unseen(), shoe.seven_colours);
                    *payoff =
                        round.settle(automaton, |it| it.holds(count, |look| shoe.suit_draw(look)));
                }
            }
            if let [Some(one), Some(other)] = payoffs {
                let luck = |side: usize| f64::from(rounds[side].luck) * self.bets_per_luck;
                let [one, other] = [one, other].map(|it| it.payoff.payoff().bets(self.prices));
                let [one, other] = [one, other].map(|it| it - aversion * it * it);
                return [one - luck(0), other - luck(1)];
            }
            let card = shoe.draw();
            let (_, surprise) = variate.surprise(card, &shoe);
            for (round, payoff) in rounds.iter_mut().zip(payoffs) {
                if payoff.is_none() {
                    round.take_with_luck(variate, card, &surprise);
                }
            }
        }
    }
}
