//! Estimates what an action would be worth at a decision, by playing it out and taking off its luck.

use rustc_hash::FxHashMap;

use super::Simulator;
use super::automaton::Transition;
use super::compile::Compiler;
use super::control::{Control, LuckScale};
use super::walker::Walker;
use crate::blackjack::card::{Counts, RANKS, Rank};
use crate::blackjack::count::Counter;
use crate::blackjack::game::Game;
use crate::blackjack::hand::Hand;
use crate::blackjack::round::Decision;
use crate::blackjack::rules::Rules;
use crate::blackjack::shoe::{Dealing, Shoe};
use crate::blackjack::strategy::Action;

/// Any payout serves, since a hand that has a choice is no natural.
const BLACKJACK_PAYS: f64 = 1.5;

/// Where an action leads, and what that is worth, for each hole card or for none.
struct Branches {
    transitions: Vec<Transition>,
    values: Vec<f64>,
}

pub(crate) struct Explorer {
    /// Plays the real rounds, and has no need of their luck.
    pub simulator: Simulator,
    control: Control,
    bets_per_luck: f64,
    branches: FxHashMap<(Hand, Rank, Action), Branches>,
}

/// Stands for all hands that the action treats alike.
fn outline(rules: &Rules, hand: Hand, action: Action) -> Hand {
    match action {
        Action::Split => hand,
        // Two cards and more than two are told apart, since only the first can be a natural.
        _ => hand.outline(rules.charlie.unwrap_or(3)),
    }
}

/// The hands, of two cards or more, on which the player has a choice.
fn hands_to_decide(rules: &Rules) -> Vec<Hand> {
    let mut hands: Vec<Hand> = Rank::ALL.map(|card| Hand::of([card])).to_vec();
    let mut next = 0;
    while let Some(&hand) = hands.get(next) {
        for card in Rank::ALL {
            let longer = outline(rules, hand.with(card), Action::Hit);
            if rules.forced_ending(longer, None).is_none() && !hands.contains(&longer) {
                hands.push(longer);
            }
        }
        next += 1;
    }
    hands.split_off(RANKS)
}

impl Explorer {
    /// The strategy must be a chart, and the pack one whose luck can be measured.
    pub fn new(game: Game, dealing: Dealing, counter: Counter) -> Self {
        let rules = game.rules;
        let unsplit = Action::ALL.into_iter().filter(|&action| action != Action::Split);
        let choices = hands_to_decide(&rules)
            .into_iter()
            .flat_map(|hand| unsplit.clone().map(move |action| (hand, action)));
        let splits = Rank::ALL.map(|card| (Hand::of([card, card]), Action::Split));

        let mut compiler = Compiler::new(&game);
        let mut forced = Vec::new();
        for (hand, action) in choices.chain(splits) {
            for up in Rank::ALL {
                let hole_cards =
                    if rules.dealer_peeks(up) { &Rank::ALL.map(Some)[..] } else { &[None] };
                let transitions =
                    hole_cards.iter().map(|&hole_card| compiler.force(hand, up, hole_card, action));
                forced.push(((hand, up, action), transitions.collect::<Vec<_>>()));
            }
        }
        let automaton = compiler.finish();
        let simulator =
            Simulator { game, dealing, counter: Some(counter), automaton, control: None };

        let values = simulator.values(BLACKJACK_PAYS);
        let with_values = |(key, transitions): (_, Vec<Transition>)| {
            let values = transitions.iter().map(|&each| values.after(each).bets).collect();
            (key, Branches { transitions, values })
        };
        let branches = forced.into_iter().map(with_values).collect();
        let scale =
            LuckScale::new(&dealing.pack, BLACKJACK_PAYS).expect("the settings limit the pack");
        let control = Control::new(&values, scale);
        Self { simulator, control, bets_per_luck: scale.bets_per_unit(), branches }
    }

    pub fn game(&self) -> &Game {
        &self.simulator.game
    }

    fn branches(&self, decision: Decision, action: Action) -> &Branches {
        &self.branches[&(outline(&self.game().rules, decision.hand, action), decision.up, action)]
    }

    /// The mean value of an action over those of `cards` that the hole card could be.
    fn mean_value(&self, decision: Decision, values: &[f64], mut cards: Counts) -> f64 {
        if let [value] = values {
            return *value;
        }
        let has_peeked = !self.game().rules.precedes_peek(decision.options);
        decision
            .up
            .natural_partner()
            .filter(|_| has_peeked)
            .into_iter()
            .for_each(|card| cards[card.index()] = 0);
        let sum: f64 =
            cards.iter().zip(values).map(|(&cards, value)| f64::from(cards) * value).sum();
        sum / f64::from(cards.iter().sum::<u32>())
    }

    /// The value of an action if no card had left the pack.
    pub fn usual_value(&self, decision: Decision, action: Action) -> f64 {
        self.mean_value(
            decision,
            &self.branches(decision, action).values,
            self.simulator.dealing.pack.counts(),
        )
    }

    /// An unbiased estimate, in initial bets, for a hand that has not been split.
    pub fn value(&self, shoe: &Shoe, decision: Decision, action: Action) -> f64 {
        let Branches { transitions, values } = self.branches(decision, action);
        let Some(hole_card) = shoe.hole_card() else {
            return self.play_out(shoe.clone(), transitions[0]);
        };
        // The hole card had its luck too.
        let luck = values[hole_card.index()]
            - self.mean_value(decision, values, shoe.left_before(hole_card));
        self.play_out(shoe.clone(), transitions[hole_card.index()]) - luck
    }

    fn play_out(&self, mut shoe: Shoe, from: Transition) -> f64 {
        let mut walker = Walker::new(&self.simulator.automaton, &self.control, from);
        loop {
            if let Some(payoff) = walker.settle(|| self.simulator.count(&shoe)) {
                return payoff.bets(BLACKJACK_PAYS) - f64::from(walker.luck) * self.bets_per_luck;
            }
            walker.take(shoe.draw(), &shoe);
        }
    }
}
