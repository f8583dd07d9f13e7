//! The `learn` study: how fast trial and error finds the chart that the solver computes.
//!
//! A learner plays real rounds. The solver never helps it, and only scores its chart.

mod learner;
mod policy_gradient;
mod portrayal;
mod practice;
mod q_learning;
mod review;
mod settings;
mod situation;
mod state;
#[cfg(test)]
mod tests;

use serde::Serialize;

use super::edge::tables::{chart_for_terminal, strategy};
use super::exact::{Analysis, SOLVER_VERSION};
use super::game::Game;
use super::shoe::Shuffle;
use crate::engine::{Block, Findings, Portrayal, Sequential, Shown, Study};
use crate::stats::{Batches, Estimate};
use crate::table::{Figures, Table};
use practice::Practice;
use review::Review;
use settings::LearnSettings;
use state::{Course, State};

pub(crate) struct Learn;

impl Study for Learn {
    const GAME: &str = "blackjack";
    const NAME: &str = "learn";
    const VERSION: u32 = 1;
    const HEADLINE: &str = "policy_ev";
    const PORTRAYAL: Option<Portrayal<Self>> = Some(portrayal::PORTRAYAL);
    const SHOWN: &[Shown] = &[
        Shown::percent("policy_ev", "learned EV %", 4),
        Shown::percent("optimal_ev", "best EV %", 4),
        Shown::percent("shortfall", "shortfall %", 4),
        Shown::percent("agreement", "cells right %", 1),
    ];
    const FILES: &[&str] = &["strategy.csv", "differences.csv"];
    const SEQUENTIAL: Option<Sequential<Self>> =
        Some(Sequential { play_on: Course::play_on, curve_figures: against_the_best });

    type Settings = LearnSettings;
    /// Of the best chart.
    type Analysis = Analysis;
    type Player = Course;
    type Tally = State;

    fn analysis_key(settings: &LearnSettings) -> impl Serialize {
        (settings.table.problem(), SOLVER_VERSION)
    }

    fn work_key(LearnSettings { table, method }: &LearnSettings) -> impl Serialize {
        (table.problem(), table.dealing, method)
    }

    fn analyse(settings: &LearnSettings) -> Analysis {
        settings.table.problem().analyse(false)
    }

    fn prepare(LearnSettings { table, method }: &LearnSettings, best: &Analysis) -> Course {
        let game = Game::new(table.rules, table.problem().strategy(best));
        Course { method: *method, practice: Practice { game, dealing: table.dealing } }
    }

    /// What a beginner makes of one block.
    fn play_block(course: &Course, block: &Block) -> State {
        let mut state = State::default();
        course.play_on(&mut state, &mut [*block].into_iter());
        state
    }

    fn headline(settings: &LearnSettings, state: &State, _: &Batches) -> Option<Estimate> {
        let ev = state.0.as_ref()?.score.ev(settings.table.blackjack_pays);
        Some(Estimate::new(ev, 0.0, 1))
    }

    /// `optimal_ev` reads best beside `policy_ev`, so it comes with the figures after that.
    fn exact_figures(_: &Findings<Self>, _: &Findings<Self>) -> Figures {
        Figures::new()
    }

    fn simulated_figures(variant: &Findings<Self>) -> Figures {
        against_the_best(variant.settings, variant.analysis, variant.tally)
    }

    fn tables(variant: &Findings<Self>) -> Vec<Table> {
        let Some(review) = review(variant.settings, variant.analysis, variant.tally) else {
            return Vec::new();
        };
        vec![strategy(&review.stage.score), review.differences_table()]
    }

    fn close_up(variant: &Findings<Self>, only: bool) -> Option<String> {
        let review = review(variant.settings, variant.analysis, variant.tally)?;
        let chart =
            only.then(|| chart_for_terminal(&review.stage.score.chart, &review.table.player));
        Some(chart.into_iter().chain([review.for_terminal()]).collect::<Vec<_>>().join("\n\n"))
    }

    fn notes(settings: &LearnSettings) -> Vec<&'static str> {
        let exact = "Both EVs are exact, but what a learner finds depends on its luck: sweep \
            `seed` to see how much. convergence.csv has the learning curve.";
        let cut_card = "The EVs are for a fresh shoe, though the learner plays to the cut card.";
        let has_cut_card = matches!(settings.table.dealing.shuffle, Shuffle::AfterCards(_));
        [exact].into_iter().chain(has_cut_card.then_some(cut_card)).collect()
    }
}

/// `None` before any play.
fn review<'a>(
    settings: &'a LearnSettings,
    best: &'a Analysis,
    state: &'a State,
) -> Option<Review<'a>> {
    Some(Review { table: &settings.table, best, stage: state.0.as_ref()? })
}

fn against_the_best(settings: &LearnSettings, best: &Analysis, state: &State) -> Figures {
    let (pays, review) = (settings.table.blackjack_pays, review(settings, best, state));
    let shortfall = review.as_ref().map(|review| best.ev(pays) - review.stage.score.ev(pays));
    vec![
        ("optimal_ev", best.ev(pays).into()),
        ("shortfall", shortfall.into()),
        ("agreement", review.as_ref().map(Review::agreement).into()),
    ]
}
