//! This module makes the figures and tables of the `learn` study.

use super::review::Review;
use super::settings::Learn;
use super::state::LearningState;
use crate::blackjack::rules::Shuffle;
use crate::blackjack::studies::chart_views::{chart_for_terminal, strategy_table};
use crate::engine::Evaluation;
use crate::study::{FigureInfo, Shown, Tabulate};
use crate::table::{Figure, Table, Unit};

pub(super) const OPTIMAL_EV: &str = "optimal_ev";
pub(super) const AGREEMENT: &str = "agreement";
const SHORTFALL: &str = "shortfall";
pub(super) const EV: Unit = Unit::percent(4);

impl Tabulate for Learn {
    const HEADLINE: &str = "policy_ev";
    const FILES: &[&str] = &["strategy.csv", "differences.csv"];

    fn figures() -> &'static [FigureInfo] {
        const {
            &[
                FigureInfo::other(Self::HEADLINE, "learned EV", EV).against(OPTIMAL_EV),
                FigureInfo::exact(OPTIMAL_EV, "best chart's EV", EV),
                FigureInfo::other(SHORTFALL, "shortfall", EV),
                FigureInfo::other(AGREEMENT, "share of cells right", Unit::percent(1)),
            ]
        }
    }

    fn shown() -> &'static [Shown] {
        const {
            &[
                Shown::percent(Self::HEADLINE, "learned EV %", 4),
                Shown::percent(OPTIMAL_EV, "best EV %", 4),
                Shown::percent(SHORTFALL, "shortfall %", 4),
                Shown::percent(AGREEMENT, "cells right %", 1),
            ]
        }
    }

    fn simulated_figures(variant: &Evaluation<Self>, _: &Evaluation<Self>) -> Vec<Figure> {
        Self::curve_figures(variant, &variant.tally)
    }

    fn curve_figures(variant: &Evaluation<Self>, state: &LearningState) -> Vec<Figure> {
        let pays = variant.settings.table.blackjack_pays;
        let best = variant.analysis.ev(pays);
        let shortfall = state.0.as_ref().map(|snapshot| best - snapshot.analysis.ev(pays));
        vec![
            Figure::exact(OPTIMAL_EV, best),
            Figure::exact(SHORTFALL, shortfall),
            Figure::exact(AGREEMENT, Review::new(variant, state).map(|review| review.agreement())),
        ]
    }

    fn tables(variant: &Evaluation<Self>, _: &Evaluation<Self>) -> Vec<Table> {
        let (Some(snapshot), Some(differences)) = (&variant.tally.0, &variant.follow_up) else {
            return Vec::new();
        };
        let differences = differences.table("learned", Some(&|row, up| snapshot.visits(row, up)));
        vec![strategy_table(&snapshot.analysis.chart), differences]
    }

    fn close_up(variant: &Evaluation<Self>, only: bool) -> Option<String> {
        let Evaluation { settings, tally, follow_up, .. } = variant;
        let (snapshot, differences) = (tally.0.as_ref()?, follow_up.as_ref()?);
        let text = differences.for_terminal("learned", Some(&|row, up| snapshot.visits(row, up)));
        let chart = chart_for_terminal(&snapshot.analysis.chart, &settings.table.strategy_choice);
        Some(if only { format!("{chart}\n\n{text}") } else { text })
    }

    fn notes(&self) -> Vec<&'static str> {
        let exact = "Both EVs are exact, but what a learner finds depends on its luck: sweep \
            `seed` to see how much. convergence.csv has the learning curve.";
        let cut_card = "The EVs are for a fresh shoe, though the learner plays to the cut card.";
        let has_cut_card = matches!(self.table.dealing.shuffle, Shuffle::AfterCards(_));
        [exact].into_iter().chain(has_cut_card.then_some(cut_card)).collect()
    }
}
