//! This module lists the steps that a turn can take. They do not depend on the hole card or on the
//! player's earlier hands, so each is played once. The kernel's automaton and the exact distribution of
//! results are both built from them.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::{Count, Game};
use crate::blackjack::rules::{
    Action, Bet, DealerResult, Decision, Facts, FirstCards, Payoff, RANKS, Rank, Showing,
    SuitChances, Suits, Turn, TurnInputs, TurnSteps,
};

/// Between two cards, Switch may finish two hands as they were dealt and two as they are played.
type Bets = ArrayVec<Bet, 4>;

/// A step leads from one card to the wait for the next. It refers to the lists of [`Steps`].
#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// The turn goes on or is over, and has finished these bets.
    Played { turn: Option<u32>, finished: u32 },
    /// A condition on the count takes it that no hole card is out.
    Fork(u32),
}

/// A fork's second branch is taken where its condition holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Condition {
    /// The count reaches the index.
    Count { index: Count, moment: Moment },
    /// The draw for this look at suits is at least `from`.
    Suits { from: u64, look: u8 },
}

/// This says which cards a count has seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Moment {
    /// The choice is made before any seat draws, as that of insurance or an early surrender is.
    pub is_early: bool,
    /// This is the index of the rank that has been dealt but not seen, or `RANKS` if none has.
    pub hole_card: u8,
}

impl Condition {
    pub fn count_from(index: Count, is_early: bool) -> Self {
        Self::Count { index, moment: Moment { is_early, hole_card: RANKS as u8 } }
    }

    /// `suit_draw` is given the look.
    #[inline(always)]
    pub fn holds(
        self,
        count: impl FnOnce(Moment) -> Count,
        suit_draw: impl FnOnce(u8) -> u32,
    ) -> bool {
        match self {
            Self::Count { index, moment } => count(moment) >= index,
            Self::Suits { from, look } => u64::from(suit_draw(look)) >= from,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct StepFork {
    pub condition: Condition,
    pub branches: [Step; 2],
    /// The second branch has this chance, for a player who does not count.
    chance: f64,
}

/// These are the bets that a step finishes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FinishedBets {
    /// They pay this against each dealer result, without insurance and with it.
    pub payoffs: [[Payoff; 8]; 2],
    pub is_any_live: bool,
    pub facts: Facts,
}

impl FinishedBets {
    /// Only the payoffs without insurance are kept.
    pub fn and(&self, more: &Self) -> Self {
        let payoffs = std::array::from_fn(|it| self.payoffs[0][it].plus(more.payoffs[0][it]));
        let is_any_live = self.is_any_live || more.is_any_live;
        Self { payoffs: [payoffs; 2], is_any_live, facts: self.facts.and(more.facts) }
    }
}

/// A branch is a [played step](Step::Played), with its chance.
#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub chance: f64,
    pub turn: Option<u32>,
    pub finished: u32,
}

pub(crate) struct Steps<'a> {
    game: &'a Game,
    pub forks: Vec<StepFork>,
    pub finished: Vec<FinishedBets>,
    /// Each turn has its step for each card, once those are wanted.
    turns: Vec<(Turn, Showing, Option<[Step; RANKS]>)>,
    turn_numbers: FxHashMap<(Turn, Showing), u32>,
    finished_numbers: FxHashMap<Bets, u32>,
}

/// A play is a turn, and the step to take from it.
type Play<'a> = (&'a Turn, &'a dyn Fn(&mut TurnSteps<Trial>, &mut Turn) -> bool);

impl<'a> Steps<'a> {
    /// A step that finishes nothing has this number for its bets.
    pub const NO_BETS: u32 = 0;

    pub fn new(game: &'a Game) -> Self {
        let (forks, finished, turns, turn_numbers, finished_numbers) = Default::default();
        let mut steps = Self { game, forks, finished, turns, turn_numbers, finished_numbers };
        steps.number_bets(Bets::new());
        steps
    }

    pub fn turn(&self, number: u32) -> (&Turn, Showing) {
        let (turn, showing, _) = &self.turns[number as usize];
        (turn, *showing)
    }

    /// `is_beaten` says that the dealer is known to have a natural.
    pub fn first(&mut self, cards: FirstCards, showing: Showing, is_beaten: bool) -> Step {
        self.explore(
            &Trial::new(self.game),
            showing,
            (&Turn::dealt(cards), &|steps, turn| steps.start(turn, cards, is_beaten)),
        )
    }

    /// Takes an action on a lone hand that has not been split, whatever the strategy says.
    pub fn forced(&mut self, at: Decision, action: Action) -> Step {
        self.explore(
            &Trial::new(self.game),
            at.showing,
            (&Turn::of(at.holding), &|steps, turn| steps.act(turn, action)),
        )
    }

    /// Returns the step that each card makes of a turn.
    pub fn by_card(&mut self, number: u32) -> [Step; RANKS] {
        let (turn, showing, known) = self.turns[number as usize];
        known.unwrap_or_else(|| {
            let trial = Trial::new(self.game);
            let all = Rank::ALL.map(|card| {
                self.explore(&trial, showing, (&turn, &|steps, turn| steps.take(turn, card)))
            });
            *self.turns[number as usize].2.insert(all)
        })
    }

    /// Lists the ways in which suits can make a step go, for a player who does not count.
    #[inline]
    pub fn branches(&self, step: Step, chance: f64) -> impl Iterator<Item = Branch> + use<> {
        // Nearly every step goes one way, which needs no list.
        let (mut only, mut all) = (None, Vec::new());
        match step {
            Step::Played { turn, finished } => only = Some(Branch { chance, turn, finished }),
            Step::Fork(_) => self.add_branches(step, chance, &mut all),
        }
        only.into_iter().chain(all)
    }

    fn add_branches(&self, step: Step, chance: f64, all: &mut Vec<Branch>) {
        match step {
            _ if chance == 0.0 => {}
            Step::Played { turn, finished } => all.push(Branch { chance, turn, finished }),
            Step::Fork(number) => {
                let fork = self.forks[number as usize];
                self.add_branches(fork.branches[0], chance * (1.0 - fork.chance), all);
                self.add_branches(fork.branches[1], chance * fork.chance, all);
            }
        }
    }

    /// If another hand waits in a turn, returns the turn without it, and that hand's first step.
    pub fn apart(&mut self, number: u32) -> Option<(u32, Step)> {
        let (turn, showing, _) = self.turns[number as usize];
        let (own, next) = turn.apart();
        let play: Play = (&next?, &|steps, turn| steps.play(turn));
        Some((self.number_turn(own, showing), self.explore(&Trial::new(self.game), showing, play)))
    }

    fn number_turn(&mut self, turn: Turn, showing: Showing) -> u32 {
        *self.turn_numbers.entry((turn, showing)).or_insert_with(|| {
            self.turns.push((turn, showing, None));
            self.turns.len() as u32 - 1
        })
    }

    /// Plays a step with the suits that are `assumed`, from the counts that are up.
    fn explore(&mut self, assumed: &Trial, showing: Showing, play: Play) -> Step {
        let (Game { rules, strategy, .. }, mut trial) = (self.game, assumed.clone());
        let mut turn = *play.0;
        let waits = play.1(&mut TurnSteps { rules, showing, inputs: &mut trial }, &mut turn);
        if let Some((look, chances)) = trial.open_look {
            let [mixed, suited, spades] = Suits::ALL.map(|suits| {
                let mut assumed = assumed.clone();
                assumed.suits[usize::from(look)] = Some(suits);
                self.explore(&assumed, showing, play)
            });
            let [low, high] = chances.thresholds().map(|from| Condition::Suits { from, look });
            let one_suit = 1.0 - chances.0[0];
            let in_spades = if one_suit > 0.0 { chances.0[2] / one_suit } else { 0.0 };
            let of_one_suit = self.fork(high, in_spades, [suited, spades]);
            return self.fork(low, one_suit, [mixed, of_one_suit]);
        }
        if let Some(index) = trial.early.next_index.filter(|_| !assumed.is_early_known) {
            let below = Trial { is_early_known: true, ..assumed.clone() };
            let from_index = Trial { early: AssumedCount::of(index), ..assumed.clone() };
            let branches = [below, from_index].map(|it| self.explore(&it, showing, play));
            return self.fork(Condition::count_from(index, true), 0.0, branches);
        }
        let turn = waits.then(|| {
            let (mut turn, showing) = (turn.essence(), strategy.like(showing));
            turn.holding = strategy.before_a_card(rules, turn.holding, showing);
            turn.next = turn.next.map(|next| strategy.before_a_choice(rules, next));
            self.number_turn(turn, showing)
        });
        let finished =
            if trial.bets.is_empty() { Self::NO_BETS } else { self.number_bets(trial.bets) };
        let below = Step::Played { turn, finished };
        let Some(index) = trial.in_turn.next_index else { return below };
        let from_index = Trial { in_turn: AssumedCount::of(index), ..assumed.clone() };
        let from_index = self.explore(&from_index, showing, play);
        self.fork(Condition::count_from(index, false), 0.0, [below, from_index])
    }

    fn fork(&mut self, condition: Condition, chance: f64, branches: [Step; 2]) -> Step {
        self.forks.push(StepFork { condition, branches, chance });
        Step::Fork(self.forks.len() as u32 - 1)
    }

    fn number_bets(&mut self, bets: Bets) -> u32 {
        *self.finished_numbers.entry(bets).or_insert_with_key(|bets| {
            let against = |insured| {
                DealerResult::ALL.map(|it| self.game.rules.total_payoff(bets, insured, it))
            };
            let is_any_live = bets.iter().any(|bet| bet.ending.is_live());
            let (payoffs, facts) = ([false, true].map(against), Bet::facts_of(bets));
            self.finished.push(FinishedBets { payoffs, is_any_live, facts });
            self.finished.len() as u32 - 1
        })
    }
}

/// This notes the lowest index that it has failed to reach.
#[derive(Clone, Copy)]
struct AssumedCount {
    count: Count,
    next_index: Option<Count>,
}

impl AssumedCount {
    fn of(count: Count) -> Self {
        Self { count, next_index: None }
    }

    fn reaches(&mut self, index: Count) -> bool {
        if self.count < index {
            self.next_index = Some(self.next_index.map_or(index, |next| next.min(index)));
        }
        self.count >= index
    }
}

/// A trial assumes counts and some suits, and notes where play might go another way.
#[derive(Clone)]
struct Trial<'a> {
    game: &'a Game,
    /// Other seats may draw between an early surrender and the rest of the decision.
    early: AssumedCount,
    in_turn: AssumedCount,
    /// A fork has already shown the early count to be below its next index.
    is_early_known: bool,
    suits: [Option<Suits>; Turn::LOOKS as usize],
    /// This is the first look at suits that were not assumed.
    open_look: Option<(u8, SuitChances)>,
    bets: Bets,
}

impl<'a> Trial<'a> {
    fn new(game: &'a Game) -> Self {
        let (suits, bets) = Default::default();
        let [early, in_turn] = [AssumedCount::of(Count::MIN); 2];
        Self { game, early, in_turn, is_early_known: false, suits, open_look: None, bets }
    }
}

impl TurnInputs for Trial<'_> {
    fn action(&mut self, decision: Decision) -> Action {
        let is_early = self.game.rules.precedes_peek(decision.options);
        self.game.action_by_offer(decision, |offer, index| match offer {
            Action::Surrender if is_early => self.early.reaches(index),
            _ => self.in_turn.reaches(index),
        })
    }

    fn swaps(&mut self, hands: [[Rank; 2]; 2], showing: Showing) -> bool {
        self.game.swaps.swaps(hands, showing)
    }

    fn suits(&mut self, chances: SuitChances, look: u8) -> Suits {
        self.suits[usize::from(look)].unwrap_or_else(|| {
            self.open_look.get_or_insert((look, chances));
            Suits::Mixed
        })
    }

    fn finish(&mut self, bet: Bet) {
        self.bets.push(bet);
    }
}
