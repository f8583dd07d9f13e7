//! Puts a run's results as the answer to its question, for the terminal, the report and the workbook.

mod columns;
mod findings;
mod labels;
mod matches;
mod ranking;
mod sweep_plots;

use super::question::Question;
use super::{Run, Summary};
use crate::report::{Answer, KeyFigure};
use crate::study::DIFF;
use crate::table::Unit;

pub(super) use ranking::Ranking;

const MAX_WARNINGS: usize = 20;

impl Run {
    /// Answers a search, or compares the variants. A single variant's answer is the study's own.
    pub fn conclusion(&self, summary: &Summary) -> Option<String> {
        match &self.question {
            Question::Compare => Ranking::new(self, summary).map(|ranking| ranking.conclusion()),
            Question::Between(band) => Some(band.conclusion(self, summary)),
            Question::Vary(varying) => Some(varying.conclusion(self)),
        }
    }

    /// `of_baseline` is what the study says of the baseline.
    pub(super) fn answer(&self, summary: &Summary, of_baseline: Option<&str>) -> Answer {
        let (plan, variants) = (self.plan(), summary.rows.len());
        let (ranking, mut plots) = match &self.question {
            Question::Compare => (Ranking::new(self, summary), Vec::new()),
            Question::Between(band) => {
                (Ranking::new(self, summary), vec![band.plot(self, summary)])
            }
            Question::Vary(varying) => (None, varying.plots(self)),
        };
        plots.extend(ranking.iter().flat_map(Ranking::plots));
        plots.retain(|plot| !plot.is_empty());
        let text = self.conclusion(summary).unwrap_or_else(|| {
            let text = of_baseline.unwrap_or("These are the figures.");
            if variants == 1 {
                text.to_owned()
            } else {
                format!("The baseline is “{}”. {text}", self.baseline_terms())
            }
        });
        let key_figures = match (&self.question, &ranking) {
            (Question::Compare, Some(ranking)) => ranking.key_figures(),
            _ if variants == 1 => self.key_figures_of_one(summary),
            _ => Vec::new(),
        };
        let warnings = self.warnings_of(summary).into_iter().take(MAX_WARNINGS);
        let mut notes: Vec<String> = warnings.map(|text| format!("Warning: {text}.")).collect();
        notes.extend(self.notes().into_iter().map(str::to_owned));
        if !plan.is_sequential && !plan.is_exact_only() {
            notes.push("Unless a chart says otherwise, its bands and whiskers reach two standard errors either way.".to_owned());
        }
        let size = if variants > 1 { format!(", {variants} variants") } else { String::new() };
        let kind = format!("{} {}{size}", self.study.id.game, self.study.id.name);
        Answer {
            name: self.name.clone(),
            kind,
            text,
            key_figures,
            plots,
            notes,
            settings: self.settings(),
        }
    }

    fn key_figures_of_one(&self, summary: &Summary) -> Vec<KeyFigure> {
        // Where nothing is ranked, the summary is about checks and not about the answer.
        let shown = self
            .shown_figures(summary)
            .into_iter()
            .filter(|it| self.figures.ranked.is_some() && it.0 != DIFF);
        let key_figure = |(name, heading, unit): (&str, String, Unit)| {
            let heading = heading.trim_end_matches([' ', '%']).to_owned();
            Some(KeyFigure {
                heading,
                figure: unit.text(summary.rows[0].figure(name)?),
                detail: String::new(),
            })
        };
        shown.filter_map(key_figure).collect()
    }
}
