//! This module compiles a game to an automaton, by trying every card at every point of a round.
//!
//! Every decision and payoff comes from [`Game`] and its rules, so the kernel needs no code for
//! any one rule or strategy.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::automaton::{Automaton, CardTransition, Ending, Fork, Settlement, event};
use crate::blackjack::rules::{
    Action, DealerResult, Decision, FirstCards, Hand, Payoff, PayoffCode, RANKS, Rank, Showing,
};
use crate::blackjack::strategy::{Condition, Game, IndexQuestion, Step, StepFork, Steps};

/// A game with more positions would take seconds to compile, and its table would miss every cache.
const MAX_POSITIONS: usize = 1_500_000;

/// Rounds with these payoffs are common enough to be counted in vectors.
const USUAL_PAYOFFS: [Payoff; 7] = {
    use Payoff::{Natural, Parts};
    [Parts(-4), Parts(-2), Parts(-1), Parts(0), Parts(2), Parts(4), Natural]
};

/// At each of these points after the deal, a round waits for a card. Numbers are those of [`Steps`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum RoundPosition {
    PlayerCard {
        turn: u32,
        table: TableState,
    },
    /// The player's last card finished these bets.
    DealerCard {
        dealer: Hand,
        finished: u32,
        table: TableState,
    },
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct TableState {
    /// The dealer has looked at this card, and the player has not.
    hole_card: Option<Rank>,
    insured: bool,
    any_hand_live: bool,
    /// Earlier bets wait for the dealer, outside the state.
    has_waiting_bets: bool,
}

pub(super) struct Compiler<'a> {
    game: &'a Game,
    steps: Steps<'a>,
    /// This event comes before each of the dealer's cards, with the second too if a hand is live.
    before_dealers_card: u8,
    while_live: u8,
    automaton: Automaton,
    states: FxHashMap<RoundPosition, usize>,
    /// Positions with the same transitions share a state, which keeps the table in cache.
    distinct_states: FxHashMap<[CardTransition; RANKS], usize>,
    distinct_forks: FxHashMap<Fork, CardTransition>,
}

impl<'a> Compiler<'a> {
    /// The automaton starts empty, for [`Self::force`] to add to.
    pub fn new(game: &'a Game) -> Self {
        let (states, distinct_states, distinct_forks) = Default::default();
        let (steps, automaton) = (Steps::new(game), Automaton::new());
        let before_dealers_card = if game.dealer_finishes { event::DEALERS_CARD } else { 0 };
        Self {
            game,
            steps,
            before_dealers_card,
            while_live: 0,
            automaton,
            states,
            distinct_states,
            distinct_forks,
        }
    }

    /// Compiles whole rounds, unless they have too many positions.
    pub fn of_rounds(game: &'a Game, is_for_a_table: bool) -> Option<Automaton> {
        let mut compiler = Self::new(game);
        if is_for_a_table {
            (compiler.before_dealers_card, compiler.while_live) =
                (event::DEALERS_CARD, event::IS_LIVE);
        }
        let start = Rank::ALL.map(|card| compiler.deal(ArrayVec::from_iter([card])));
        compiler.automaton.set_start(start);
        (compiler.states.len() < MAX_POSITIONS).then_some(compiler.automaton)
    }

    /// Returns where an action leads on a lone hand that has not been split, whatever the strategy
    /// says.
    pub fn force(
        &mut self,
        at: Decision,
        hole_card: Option<Rank>,
        action: Action,
    ) -> CardTransition {
        let is_early = action == Action::Surrender && self.game.rules.precedes_peek(at.options);
        let is_over = dealer_hand(at.showing, hole_card).is_two_card_21() && !is_early;
        let step = self.steps.forced(at, if is_over { Action::Stand } else { action });
        self.follow(step, at.showing, TableState { hole_card, ..TableState::default() })
    }

    pub fn finish(self) -> Automaton {
        self.automaton
    }

    /// Returns where the last of these cards leads. They are in the order of the plain round.
    fn deal(&mut self, cards: ArrayVec<Rank, 5>) -> CardTransition {
        let Game { rules, indices, .. } = self.game;
        let (cards, up) = match (&cards[..], rules.switch) {
            (&[one, up, two], None) => (FirstCards { first: [one, two], second: None }, up),
            (&[one, three, up, two, four], _) => {
                (FirstCards { first: [one, two], second: Some([three, four]) }, up)
            }
            _ => {
                let transitions =
                    Rank::ALL.map(|card| self.deal(cards.iter().copied().chain([card]).collect()));
                let is_up_card = cards.len() == rules.first_hands();
                let event = if is_up_card { self.before_dealers_card } else { 0 };
                return CardTransition::new(self.state_with(transitions), event);
            }
        };
        let table = TableState { any_hand_live: self.game.dealer_finishes, ..Default::default() };
        let uninsured = self.start(cards, up, table);
        let Some(play) =
            indices.answer(IndexQuestion::Insurance).filter(|_| rules.offers_insurance(up))
        else {
            return uninsured;
        };
        let insured = self.start(cards, up, TableState { insured: true, ..table });
        self.fork(Condition::count_from(play.index, true), [uninsured, insured])
    }

    /// Deals the dealer's second card if he looks at it or shows it, and starts the player's turn.
    fn start(&mut self, cards: FirstCards, up: Rank, table: TableState) -> CardTransition {
        let (rules, showing) = (&self.game.rules, Showing::from(up));
        let transitions = if rules.dealer_exposed {
            Rank::ALL.map(|card| {
                let showing = Showing::both(up, card);
                let step = self.steps.first(cards, showing, showing.hand().is_two_card_21());
                self.follow(step, showing, table)
            })
        } else if rules.dealer_peeks(up) {
            let steps = [false, true].map(|is_beaten| self.steps.first(cards, showing, is_beaten));
            Rank::ALL.map(Some).map(|hole_card| {
                let step = steps[usize::from(hole_card == up.natural_partner())];
                self.follow(step, showing, TableState { hole_card, ..table })
            })
        } else {
            let step = self.steps.first(cards, showing, false);
            return self.follow(step, showing, table);
        };
        CardTransition::new(self.state_with(transitions), self.before_dealers_card)
    }

    /// Returns where a step of the player's turn leads at this table.
    fn follow(&mut self, step: Step, showing: Showing, mut table: TableState) -> CardTransition {
        let (turn, finished) = match step {
            Step::Played { turn, finished } => (turn, finished),
            Step::Fork(number) => {
                let StepFork { mut condition, branches, .. } = self.steps.forks[number as usize];
                if let (Condition::Count { moment, .. }, Some(card)) =
                    (&mut condition, table.hole_card)
                {
                    moment.hole_card = card.index() as u8;
                }
                let branches = branches.map(|step| self.follow(step, showing, table));
                return self.fork(condition, branches);
            }
        };
        let bets = &self.steps.finished[finished as usize];
        table.any_hand_live |= bets.is_any_live;
        let Some(turn) = turn else {
            let dealer = dealer_hand(showing, table.hole_card.take());
            return self.play_dealer(dealer, finished, table);
        };

        // Insurance on several hands waits for the dealer as a finished hand does.
        let insured = table.insured && self.steps.turn(turn).0.has_several_hands();
        if finished == Steps::NO_BETS && !insured {
            return CardTransition::new(self.state(RoundPosition::PlayerCard { turn, table }), 0);
        }
        let settlement = Settlement {
            parts: bets.payoffs[usize::from(insured)].map(Payoff::parts),
            dealer: None,
            facts: bets.facts,
        };
        let table =
            TableState { insured: table.insured && !insured, has_waiting_bets: true, ..table };
        let state = self.state(RoundPosition::PlayerCard { turn, table });
        self.automaton.settling(settlement, state)
    }

    fn play_dealer(&mut self, dealer: Hand, finished: u32, table: TableState) -> CardTransition {
        let TableState { insured, any_hand_live, has_waiting_bets, .. } = table;
        if self.game.rules.dealer_draws(dealer, any_hand_live) {
            let state = self.state(RoundPosition::DealerCard {
                dealer: dealer.canonical(2),
                finished,
                table,
            });
            let after_split = if has_waiting_bets { event::DEALER_AFTER_SPLIT } else { 0 };
            let is_live = if any_hand_live { self.while_live } else { 0 };
            return CardTransition::new(state, after_split | is_live | self.before_dealers_card);
        }
        let result = DealerResult::of(dealer).index();
        let bets = &self.steps.finished[finished as usize];
        let (payoff, facts) = (bets.payoffs[usize::from(insured)][result], bets.facts);
        let ending = Ending { payoff: PayoffCode::new(payoff), facts };
        // Only a counter insures, and his rounds are recorded one by one.
        let is_usual = USUAL_PAYOFFS.contains(&payoff)
            || insured && usize::from(ending.payoff.0) < PayoffCode::UNSPLIT;
        if is_usual
            && !has_waiting_bets
            && let Some(transition) = self.automaton.ending_with(ending)
        {
            return transition;
        }
        let dealer = Some(if has_waiting_bets { result as u8 } else { 0 });
        let settlement = Settlement { parts: [payoff.parts(); 8], dealer, facts };
        self.automaton.settling(settlement, Automaton::START)
    }

    fn fork(&mut self, condition: Condition, branches: [CardTransition; 2]) -> CardTransition {
        if branches[0] == branches[1] {
            return branches[0];
        }
        let fork = Fork { condition, branches };
        *self.distinct_forks.entry(fork).or_insert_with(|| self.automaton.add_fork(fork))
    }

    /// The recursion ends because no position comes twice in a round.
    #[inline]
    fn state(&mut self, position: RoundPosition) -> usize {
        self.states.get(&position).copied().unwrap_or_else(|| self.new_state(position))
    }

    fn new_state(&mut self, position: RoundPosition) -> usize {
        let transitions = match position {
            _ if self.states.len() >= MAX_POSITIONS => return Automaton::START,
            RoundPosition::PlayerCard { turn, table } => {
                let showing = self.steps.turn(turn).1;
                self.steps.by_card(turn).map(|step| self.follow(step, showing, table))
            }
            RoundPosition::DealerCard { dealer, finished, table } => {
                Rank::ALL.map(|card| self.play_dealer(dealer.with(card), finished, table))
            }
        };
        let state = self.state_with(transitions);
        self.states.insert(position, state);
        state
    }

    fn state_with(&mut self, transitions: [CardTransition; RANKS]) -> usize {
        *self
            .distinct_states
            .entry(transitions)
            .or_insert_with(|| self.automaton.add_state(transitions))
    }
}

#[inline]
fn dealer_hand(showing: Showing, hole_card: Option<Rank>) -> Hand {
    hole_card.into_iter().fold(showing.hand(), Hand::with)
}
