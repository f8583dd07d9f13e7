//! Lays a run out as a report: the answer, the variants compared, and some of them in detail.

use serde_json::Value as Json;

use super::comparison::Ranking;
use super::{Run, Summary};
use crate::engine::{Merit, Study, Subject, work_unit};
use crate::report::{Card, CloseUp, Listing, Page};
use crate::table::{Axis, Drawing, Exhibit, Measured, Plot, Series, Stroke, Unit, count};

const MOST_CLOSE_UPS: usize = 200;
/// Of learning curves in one plot.
const MOST_CURVES: usize = 6;

/// What the report keeps of one variant's tables.
pub(crate) struct Portrait {
    close_up: CloseUp,
    answer: Option<String>,
    curve: Vec<(f64, Measured)>,
}

impl<S: Study> Run<S> {
    /// The variants that the report draws in detail, the most wanted first.
    pub(super) fn portrayed(&self, summary: &Summary) -> Vec<usize> {
        let order = Ranking::new(self, summary).map(|ranking| ranking.variants());
        let order = order.unwrap_or_default();
        let ends = [order.first(), Some(&self.plan.baseline), order.last()];
        let wanted = ends.into_iter().flatten().chain(&order).copied();
        let mut portrayed = Vec::new();
        for variant in wanted.chain(0..self.plan.variants.len()) {
            if portrayed.len() < MOST_CLOSE_UPS && !portrayed.contains(&variant) {
                portrayed.push(variant);
            }
        }
        portrayed
    }

    pub(super) fn portrait(&self, variant: usize, subject: &Subject<S>) -> Portrait {
        let answer = S::PORTRAYAL.and_then(|portrayal| (portrayal.answer)(subject));
        let mut exhibits = S::PORTRAYAL.map_or(Vec::new(), |study| (study.exhibits)(subject));
        let rows = subject.records("convergence");
        let curve: Vec<_> =
            rows.iter().filter_map(|row| row.point(work_unit::<S>(), S::HEADLINE)).collect();
        exhibits.extend(convergence(subject, &curve));
        let name = &self.labels.names[variant];
        let label = match variant == self.plan.baseline {
            true => format!("{name} (baseline)"),
            false => name.clone(),
        };
        let close_up = CloseUp::new(variant, label, answer.as_deref(), &exhibits);
        Portrait { close_up, answer, curve }
    }

    /// `portraits` are in the order of [`Self::portrayed`].
    pub fn page(&self, summary: &Summary, portraits: Vec<Portrait>) -> Page {
        let variants = self.plan.variants.len();
        let ranking = Ranking::new(self, summary).filter(|_| variants > 1);
        let mut exhibits: Vec<Exhibit> = ranking.iter().flat_map(Ranking::exhibits).collect();
        exhibits.extend(self.curves(&portraits));
        let (answer, cards) = match &ranking {
            Some(ranking) => (ranking.answer(), ranking.cards()),
            None => (self.baseline_answer(&portraits), self.baseline_cards(summary)),
        };
        let size = if variants > 1 { format!(", {variants} variants") } else { String::new() };
        let mut notes: Vec<String> = self.notes().into_iter().map(str::to_owned).collect();
        if S::SEQUENTIAL.is_none() && !self.plan.is_exact_only() {
            notes.push("Unless a chart says otherwise, its bands and whiskers reach two standard errors either way.".to_owned());
        }
        Page {
            name: self.name.clone(),
            kind: format!("{} {}{size}", S::GAME, S::NAME),
            answer,
            cards,
            exhibits,
            close_ups: portraits.into_iter().map(|portrait| portrait.close_up).collect(),
            listing: self.listing(summary),
            notes,
            settings: self.shared_settings(),
        }
    }

    fn baseline_answer(&self, portraits: &[Portrait]) -> String {
        let baseline = portraits.iter().find(|each| each.close_up.variant == self.plan.baseline);
        let answer = baseline.and_then(|portrait| portrait.answer.clone());
        let answer = answer.unwrap_or_else(|| "These are the figures.".to_owned());
        match self.plan.variants.len() {
            1 => answer,
            _ => format!("The baseline is “{}”. {answer}", self.labels.names[self.plan.baseline]),
        }
    }

    fn baseline_cards(&self, summary: &Summary) -> Vec<Card> {
        // Without a merit, the summary is about checks and not about the answer.
        let shown =
            S::SHOWN.iter().filter(|shown| shown.column != "diff" && merit::<S>().is_some());
        let cards = shown.map(|shown| Card {
            heading: shown.heading.to_owned(),
            figure: summary.figure(self.plan.baseline, shown).replace('-', "−"),
            detail: String::new(),
        });
        cards.filter(|card| !card.figure.is_empty()).collect()
    }

    /// The curves of a sequential study's variants, in one plot.
    fn curves(&self, portraits: &[Portrait]) -> Option<Exhibit> {
        let merit = merit::<S>().filter(|_| S::SEQUENTIAL.is_some() && portraits.len() > 1)?;
        let series =
            portraits.iter().take(MOST_CURVES).map(|Portrait { close_up, curve, .. }| {
                Series::new(&self.labels.names[close_up.variant], Stroke::Line, curve.clone())
            });
        let (drawn, all) = (series.len(), self.plan.variants.len());
        let caption = format!("{drawn} of the {all} variants.");
        Some(Exhibit::new("Progress compared", caption, against_work::<S>(merit, series.collect())))
    }

    fn listing(&self, summary: &Summary) -> Listing {
        let (labels, unit) = (&self.labels, work_unit::<S>());
        let variants = || 0..labels.names.len();
        let is_named = !labels.groups.is_empty();
        let is_known = |column| variants().any(|at| summary.cell(at, column).as_number().is_some());
        let shown: Vec<_> = S::SHOWN.iter().filter(|shown| is_known(shown.column)).collect();
        let is_simulated = !self.plan.is_exact_only();

        let mut headings: Vec<&str> = is_named.then_some("variant").into_iter().collect();
        headings.extend(labels.keys.iter().map(|key| labels.column(key, &[])));
        let label_columns = headings.len();
        headings.extend(shown.iter().map(|shown| shown.heading));
        headings.extend([unit, "stopped by"].into_iter().filter(|_| is_simulated));
        let row = |variant: usize| {
            let mut row: Vec<String> = labels.group(variant).map(Into::into).into_iter().collect();
            row.extend(labels.values[variant].iter().map(ToString::to_string));
            row.extend(shown.iter().map(|shown| match shown.column {
                "diff" if variant == self.plan.baseline => "baseline".to_owned(),
                _ => summary.figure(variant, shown),
            }));
            let work = [unit, "stopped_by"].into_iter().filter(|_| is_simulated);
            row.extend(work.map(|column| summary.cell(variant, column).to_string()));
            row
        };
        let headings = headings.iter().map(|heading| heading.replace('_', " ")).collect();
        Listing::new(headings, label_columns, variants().map(row))
    }

    fn shared_settings(&self) -> Vec<(String, String)> {
        let mut settings = Vec::new();
        for (key, value) in &self.resolved {
            match value {
                _ if ["sweep", "variant", "output"].contains(&key.as_str()) => {}
                Json::Object(section) => {
                    settings
                        .extend(section.iter().map(|(own, value)| (format!("{key}.{own}"), value)));
                }
                _ => settings.push((key.clone(), value)),
            }
        }
        settings
            .retain(|(key, value)| !value.is_null() && !self.labels.keys.contains(&key.as_str()));
        let text = |value: &Json| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        settings.into_iter().map(|(key, value)| (key, text(value))).collect()
    }
}

/// A study with no portrayal is ranked by its headline.
pub(super) fn merit<S: Study>() -> Option<Merit> {
    let shown = S::SHOWN.iter().find(|shown| shown.column == S::HEADLINE);
    let unit = shown.map_or(Unit::number(4), |shown| shown.unit);
    let plain = Merit { name: S::HEADLINE, unit, stand_in: None };
    S::PORTRAYAL.map_or(Some(plain), |portrayal| portrayal.merit)
}

fn against_work<S: Study>(merit: Merit, series: Vec<Series>) -> Drawing {
    let x = Axis::logarithmic(work_unit::<S>(), Unit::number(0));
    Drawing::Plot(Plot { x, y: Axis::linear(merit.name, merit.unit), series })
}

fn convergence<S: Study>(subject: &Subject<S>, curve: &[(f64, Measured)]) -> Option<Exhibit> {
    let (merit, &(work, _)) = (merit::<S>()?, curve.last()?);
    let exact = S::PORTRAYAL.and_then(|portrayal| portrayal.exact);
    let level = exact.and_then(|(column, name)| {
        Some(Series::new(name, Stroke::Dashed, [(work, subject.figure(column)?)]))
    });
    let (title, band) = match S::SEQUENTIAL {
        Some(_) => ("The learning curve", ""),
        None => ("Convergence", ", with its 95% interval"),
    };
    let caption = format!("The {} up to {} {}{band}.", merit.name, count(work), work_unit::<S>());
    let series = [Series::new(merit.name, Stroke::Line, curve.to_vec())].into_iter().chain(level);
    Some(Exhibit::new(title, caption, against_work::<S>(merit, series.collect())))
}
