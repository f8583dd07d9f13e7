//! This module finds the index plays for a table and a count system, and what each play gains.
//!
//! Real shoes are played, and at each close decision the alternatives are played out with their
//! luck taken off. Where the difference between two changes sign along the count is an index.

mod comparisons;
mod fit;
mod survey;

use serde::{Deserialize, Serialize};

use super::returns::BetsByCount;
use super::settings::IndexSettings;
use crate::blackjack::kernel::ActionEvaluator;
use crate::blackjack::rules::{Action, DealingRules};
use crate::blackjack::strategy::{
    Count, Counter, Game, IndexPlay, IndexQuestion, Indices, OFFERS, Play,
};
use crate::engine::{Cancelled, Task};
use crate::stats::Estimate;
use comparisons::SurveyGoal;
use fit::Crossing;
use survey::{BATCHES, Samples, Survey};

/// This is an index play, with what it gains over the basic strategy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct RatedPlay {
    pub play: IndexPlay,
    /// The two actions are equally good at this count, which comes with its standard error.
    pub break_even: Option<(f64, f64)>,
    /// Each count at the bet has each batch's gain on a unit bet, per round at any count.
    gains: Vec<(Count, [f32; BATCHES])>,
}

impl RatedPlay {
    fn new(play: IndexPlay, crossing: Option<Crossing>, rating: &Survey) -> Self {
        let per_round = |batch: Samples| (batch.sum * BATCHES as f64 / rating.rounds as f64) as f32;
        let break_even = crossing.map(|Crossing { count, .. }| (count.value, count.standard_error));
        let by_count = rating.of(play.play.question()).iter();
        let gains = by_count.map(|(count, batches)| (count, batches.map(per_round))).collect();
        Self { play, break_even, gains }
    }

    /// Returns the gain in betting units a round.
    pub fn gain(&self, bet: impl Fn(Count) -> f64) -> Option<Estimate> {
        let batches: [f64; BATCHES] = std::array::from_fn(|batch| {
            self.gains.iter().map(|(count, gains)| bet(*count) * f64::from(gains[batch])).sum()
        });
        let sum: f64 = batches.iter().sum();
        let left_out = batches.iter().map(|own| (sum - own) / (BATCHES - 1) as f64);
        Estimate::jackknifed(sum / BATCHES as f64, left_out)
    }
}

/// These are the bets that a counter would make with some plays, and their Kelly bankroll.
pub(super) struct TrialBets {
    pub bets: BetsByCount,
    pub kelly_bankroll: f64,
}

impl TrialBets {
    /// SCORE is highest if a result is charged its square times half the bet's share of the Kelly
    /// bankroll. A game that loses has no such bankroll, and no charge.
    fn aversion(&self) -> BetsByCount {
        let per_unit = if self.kelly_bankroll > 0.0 { 0.5 / self.kelly_bankroll } else { 0.0 };
        BetsByCount(self.bets.0.iter().map(|bet| bet * per_unit).collect())
    }
}

type Fitted = Vec<(IndexPlay, Option<Crossing>)>;

/// `basic` is the game without index plays, whose strategy must be a chart. `trial` is asked for
/// the bets only where the plays depend on them.
pub(super) fn rated_plays(
    (basic, dealing, counter): (&Game, DealingRules, &Counter),
    settings: &IndexSettings,
    trial: &dyn Fn(Game) -> Result<TrialBets, Cancelled>,
    task: &Task,
) -> Result<Vec<RatedPlay>, Cancelled> {
    let [for_draft, for_fit, for_rating] = [8, 1, 2].map(|part| settings.rounds / part);
    let in_all = for_rating * (1 + u32::from(settings.best.is_some()))
        + if settings.given.is_some() { 0 } else { for_draft + for_fit };
    let game_with = |plays: &Fitted| Game {
        indices: Indices::new(&plays.iter().map(|&(play, _)| play).collect::<Vec<_>>()),
        ..basic.clone()
    };
    // Each survey has shoes of its own, so no play is rated on those that it was fitted to or chosen by.
    let mut surveys = 0;
    let mut survey =
        |plays: &Fitted, goal: SurveyGoal, rounds: u32, aversion: Option<&BetsByCount>| {
            let evaluator = ActionEvaluator::new(game_with(plays), dealing, counter.clone());
            surveys += 1;
            Survey::run(&evaluator, (goal, aversion), surveys, rounds, (task, in_all))
        };
    // Whether to hit depends on how the next card will be played, so a draft comes first.
    let mut plays = match &settings.given {
        Some(given) => given.iter().map(|&play| (play, None)).collect(),
        None => fit_plays(basic, &survey(&Vec::new(), SurveyGoal::Advantages, for_draft, None)?),
    };
    let trial = settings.depend_on_bets().then(|| trial(game_with(&plays))).transpose()?;
    let aversion = trial.as_ref().filter(|_| settings.is_risk_averse).map(TrialBets::aversion);
    if settings.given.is_none() {
        plays =
            fit_plays(basic, &survey(&plays, SurveyGoal::Advantages, for_fit, aversion.as_ref())?);
    }

    let mut rate = |plays: &Fitted| {
        let rating = survey(plays, SurveyGoal::Gains, for_rating, aversion.as_ref())?;
        Ok(plays.iter().map(|&(play, crossing)| RatedPlay::new(play, crossing, &rating)).collect())
    };
    if let Some((best, TrialBets { bets, .. })) = settings.best.zip(trial.as_ref()) {
        let gain =
            |rated: &RatedPlay| rated.gain(|count| bets.at(count)).map_or(0.0, |it| it.value);
        let rated: Vec<RatedPlay> = rate(&plays)?;
        let mut order: Vec<usize> = (0..plays.len()).collect();
        order.sort_by(|&one, &other| gain(&rated[other]).total_cmp(&gain(&rated[one])));
        order.truncate(best as usize);
        order.sort();
        plays = order.into_iter().map(|kept| plays[kept]).collect();
    }
    rate(&plays)
}

fn fit_plays(basic: &Game, survey: &Survey) -> Fitted {
    let fit = |question| {
        let crossing = Crossing::find(survey.of(question))?;
        let play = match question {
            IndexQuestion::Insurance => crossing.is_rising.then_some(Play::Insurance)?,
            IndexQuestion::Hand { row, up, offer } => {
                let offer = OFFERS[offer];
                // The refusal is what the basic strategy does once the offer has been declined.
                let refusal = match offer {
                    Action::Stand => Action::Hit,
                    _ => basic.basic_action(question.example(&basic.rules)?.without(&[offer])),
                };
                let (action, otherwise) =
                    if crossing.is_rising { (offer, refusal) } else { (refusal, offer) };
                Play::Hand { row, up, action, otherwise }
            }
        };
        Some((IndexPlay { play, index: crossing.index() }, Some(crossing)))
    };
    IndexQuestion::all(basic.rules.dealer_exposed).filter_map(fit).collect()
}
