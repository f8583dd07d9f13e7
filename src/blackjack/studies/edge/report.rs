//! The report of the `edge` study shows the EV, the game sheet, and the chart in colour.

use super::estimates::FigureReader;
use super::tables::{EV, EXACT, EXACT_EV};
use super::{Edge, money, sheet, swap_points};
use crate::blackjack::studies::chart_views::chart_plot;
use crate::blackjack::studies::side_bets;
use crate::blackjack::studies::terms::JARGON;
use crate::study::{Jargon, ReportLayout, Subject};
use crate::table::Plot;

impl ReportLayout for Edge {
    const JARGON: Jargon = JARGON;

    fn answer(subject: &Subject<Self>) -> Option<String> {
        let spots = subject.variant.settings.spots();
        let exact = subject.figure(EXACT_EV).map(|it| it.value / spots).map(|exact| {
            let (side, edge) =
                (if exact > 0.0 { "player" } else { "house" }, EXACT.exact(exact.abs()));
            match edge == EXACT.exact(0.0) {
                true => "From a fresh shoe, the game is fair.".to_owned(),
                false => format!("From a fresh shoe, the {side} has an edge of {edge} of the bet."),
            }
        });
        let over = if spots > 1.0 { format!(" over {spots} spots") } else { String::new() };
        let simulated = subject.variant.own_headline().map(|ev| {
            format!("As the table deals, the player's EV{over} is {}.", EV.text(ev.into()))
        });
        let sentences = [exact, simulated, money::sentence(subject)].into_iter().flatten();
        sentences.reduce(|so_far, next| format!("{so_far} {next}"))
    }

    fn plots(subject: &Subject<Self>) -> Vec<Plot> {
        let (chart, baseline) =
            (&subject.variant.analysis.basic.chart, &subject.baseline.analysis.basic.chart);
        let remark = |line, up| {
            let base =
                (chart.is_exposed() == baseline.is_exposed()).then(|| baseline.play(line, up))?;
            (chart.play(line, up) != base).then(|| format!("baseline: {}", base.label()))
        };
        let (analysis, rules) =
            (&subject.variant.analysis.basic, &subject.variant.settings.table.rules);
        let swaps = rules.switch.map(|_| swap_points::plot(analysis, rules));
        let mut plots = Self::trip_views(subject.variant).map_or(Vec::new(), |it| it.plots());
        plots.push(sheet::plot(subject.variant, subject.figures));
        plots.extend(side_bets::details_plot(&FigureReader::of(subject.variant).side_bets()));
        plots.push(chart_plot("The strategy chart", chart, "the baseline's", remark));
        plots.extend(swaps);
        plots
    }
}
