//! A survey plays shoes, and compares the alternatives at each decision.

use rustc_hash::FxHashMap;

use super::comparisons::{Comparisons, SurveyGoal};
use crate::blackjack::kernel::{ActionEvaluator, PlayObserver};
use crate::blackjack::rules::{
    Action, Decision, Holding, MAX_CHARLIE_CARDS, Options, Shoe, unzigzag, zigzag,
};
use crate::blackjack::strategy::{Count, Game, IndexQuestion};
use crate::blackjack::studies::counting::removal::insurance_value;
use crate::blackjack::studies::counting::returns::BetsByCount;
use crate::engine::{Block, Cancelled, Task};

/// Standard errors come from this many independent batches of shoes.
pub(super) const BATCHES: usize = 16;

/// At one count, a question is compared on at most one round in this many. The common hands at the
/// common counts would else take most of the time, long after they are settled.
const ROUNDS_PER_SAMPLE: u32 = 3000;

/// Progress is reported after this many rounds, which take about a hundredth of a second.
const ROUNDS_PER_REPORT: u64 = 5000;

/// No simulation gets this far, so a survey never shares cards with one.
const FIRST_BLOCK: u64 = 1 << 63;

#[derive(Clone, Copy, Default)]
pub(super) struct Samples {
    pub number: f64,
    pub sum: f64,
}

impl Samples {
    fn add(&mut self, value: f64) {
        self.number += 1.0;
        self.sum += value;
    }
}

/// The samples are kept by batch, and then by count.
#[derive(Clone, Default)]
pub(super) struct ByCount([Vec<Samples>; BATCHES]);

impl ByCount {
    #[inline]
    pub fn at(&mut self, count: Count, batch: usize) -> &mut Samples {
        let (by_count, place) = (&mut self.0[batch], usize::from(zigzag(count)));
        if place >= by_count.len() {
            by_count.resize(place + 1, Samples::default());
        }
        &mut by_count[place]
    }

    /// Yields the counts that have any samples.
    pub fn iter(&self) -> impl Iterator<Item = (Count, [Samples; BATCHES])> {
        let places = self.0.iter().map(Vec::len).max().unwrap_or(0);
        let all = (0..places).map(|place| {
            let batches = self.0.each_ref().map(|it| it.get(place).copied().unwrap_or_default());
            (unzigzag(place as u8), batches)
        });
        all.filter(|(_, batches)| batches.iter().any(|samples| samples.number > 0.0))
    }
}

pub(super) struct Survey {
    pub rounds: u64,
    by_question: Vec<ByCount>,
}

impl Survey {
    /// Each `number` has its own shoes. The config's seed plays no part. The survey is part of a
    /// task that has `task_rounds` in all.
    pub fn run(
        evaluator: &ActionEvaluator,
        (goal, aversion): (SurveyGoal, Option<&BetsByCount>),
        number: u64,
        rounds: u32,
        (task, task_rounds): (&Task, u32),
    ) -> Result<Self, Cancelled> {
        let mut surveyor = Surveyor {
            evaluator,
            goal,
            aversion,
            survey: Self {
                rounds: 0,
                by_question: vec![
                    ByCount::default();
                    IndexQuestion::count(evaluator.game().rules.dealer_exposed)
                ],
            },
            max_samples: f64::from(rounds / ROUNDS_PER_SAMPLE) / BATCHES as f64,
            batch: 0,
            bet_count: 0,
            has_split: false,
            known: FxHashMap::default(),
        };
        let block = Block::new(0, FIRST_BLOCK + number, task.backend);
        let mut reported = 0;
        let mut play = |surveyor: &mut Surveyor, shoe: u32| {
            evaluator.simulator.play_plain_shoe(block.generator(shoe), surveyor);
            let played @ ROUNDS_PER_REPORT.. = surveyor.survey.rounds - reported else {
                return Ok(());
            };
            reported += played;
            task.advance("surveying index plays", played as f64 / f64::from(task_rounds))
        };
        // One batch at a time keeps its samples in cache. The first sets the shoes per batch.
        let mut shoes = 0;
        while surveyor.survey.rounds < u64::from(rounds) / BATCHES as u64 {
            play(&mut surveyor, shoes)?;
            shoes += 1;
        }
        for shoe in shoes..shoes * BATCHES as u32 {
            surveyor.batch = (shoe / shoes) as usize;
            play(&mut surveyor, shoe)?;
        }
        Ok(surveyor.survey)
    }

    pub fn of(&self, question: IndexQuestion) -> &ByCount {
        &self.by_question[question.number()]
    }
}

struct Surveyor<'a> {
    evaluator: &'a ActionEvaluator,
    goal: SurveyGoal,
    /// Each result is charged its square times this, by the count at the bet.
    aversion: Option<&'a BetsByCount>,
    survey: Survey,
    /// The limit applies to each question, count and batch.
    max_samples: f64,
    batch: usize,
    bet_count: Count,
    /// The hands of a split are left out. They are few, and go by the same indices.
    has_split: bool,
    /// Each situation that has come up has its action, and what is compared in it.
    known: FxHashMap<u64, (Action, Comparisons)>,
}

/// Packs all that a chart with index plays goes by.
#[inline]
fn situation(Decision { holding, showing, options }: Decision, count: Count) -> u64 {
    let (Options { hit, double, split, surrender }, Holding { hand, stake, suits, .. }) =
        (options, holding);
    let flags = [
        hit,
        double,
        split,
        surrender,
        hand.is_soft(),
        hand.pair().is_some(),
        hand.is_towards_a_bonus(),
    ];
    let flags = flags.into_iter().fold(0, |bits, flag| bits << 1 | u8::from(flag));
    let (length, showing) = (hand.len().min(MAX_CHARLIE_CARDS), showing.number() as u8);
    u64::from_le_bytes([
        flags,
        hand.points(),
        length,
        showing,
        count as u8,
        stake.doubles,
        stake.real,
        suits as u8,
    ])
}

impl Surveyor<'_> {
    #[inline]
    fn samples(&mut self, question: usize, count: Count) -> &mut Samples {
        let count = if self.goal == SurveyGoal::Gains { self.bet_count } else { count };
        self.survey.by_question[question].at(count, self.batch)
    }

    #[inline]
    fn compare(&mut self, shoe: &Shoe, count: Count, decision: Decision, wanted: Comparisons) {
        let Self { evaluator, goal, max_samples, .. } = *self;
        let aversion = self.aversion.map_or(0.0, |it| it.at(self.bet_count));
        for (question, actions) in wanted {
            let samples = self.samples(question.into(), count);
            if goal == SurveyGoal::Gains || samples.number < max_samples {
                samples.add(evaluator.advantage(shoe, decision, actions, aversion));
            }
        }
    }
}

impl PlayObserver for Surveyor<'_> {
    fn bet(&mut self, count: Count) {
        self.survey.rounds += 1;
        (self.bet_count, self.has_split) = (count, false);
    }

    fn next_spot(&mut self) {
        self.has_split = false;
    }

    fn insurance(&mut self, shoe: &Shoe, count: Count) {
        let value = insurance_value(shoe.left());
        // An empty shoe is about to be refilled with cards that no count follows.
        if !value.is_finite() {
            return;
        }
        let is_taken = || self.evaluator.game().indices.insures(|index| count >= index);
        if self.goal == SurveyGoal::Advantages || is_taken() {
            self.samples(IndexQuestion::Insurance.number(), count).add(value);
        }
    }

    fn early_surrender(&mut self, shoe: &Shoe, count: Count, first: Decision, intended: Action) {
        let wanted = self.goal.before_the_peek(self.evaluator, count, first, intended);
        self.compare(shoe, count, first, wanted);
    }

    fn decision(&mut self, shoe: &Shoe, count: Count, decision: Decision, taken: Action) {
        let wanted = self.goal.comparisons(self.evaluator, count, decision, taken);
        self.compare(shoe, count, decision, wanted);
        self.has_split = taken == Action::Split;
    }

    #[inline]
    fn decide(&mut self, game: &Game, shoe: &Shoe, count: Count, decision: Decision) -> Action {
        let action = || game.action(decision, |index| count >= index);
        if self.has_split {
            return action();
        }
        let learn = || {
            let taken = action();
            (taken, self.goal.comparisons(self.evaluator, count, decision, taken))
        };
        let (taken, wanted) =
            self.known.entry(situation(decision, count)).or_insert_with(learn).clone();
        self.compare(shoe, count, decision, wanted);
        self.has_split = taken == Action::Split;
        taken
    }
}
