//! Chooses the columns and the rows that the terminal and the report show of the summary.

use super::Ranking;
use crate::run::question::Question;
use crate::run::{Run, Summary};
use crate::study::{DIFF, FigureInfo};
use crate::table::{Cell, Unit};

/// Beside figures that the config has chosen, only this many of the usual ones are shown.
const MAX_UNASKED: usize = 2;

pub(crate) struct Column<'a> {
    pub heading: String,
    /// This gives a variant's text.
    pub text: Box<dyn Fn(usize) -> String + 'a>,
}

impl<'a> Column<'a> {
    fn new(heading: impl Into<String>, text: impl Fn(usize) -> String + 'a) -> Self {
        Self { heading: heading.into(), text: Box::new(text) }
    }
}

impl Run {
    /// Lists the results that are shown, those that the config asks about first.
    pub fn result_columns<'a>(
        &'a self,
        summary @ Summary { rows, .. }: &'a Summary,
    ) -> Vec<Column<'a>> {
        let mut columns = Vec::new();
        if let Question::Vary(varying) = &self.question {
            let plain = |text: String| text.replace('−', "-");
            columns.push(Column::new(self.setting_words(varying.key.key), move |it| {
                plain(varying.value_text(it))
            }));
            columns.push(Column::new(varying.interval_words(), move |it| {
                plain(varying.interval_text(it).unwrap_or_default())
            }));
        }
        for (name, heading, unit) in
            self.shown_figures(summary).into_iter().filter(|it| rows.len() > 1 || it.0 != DIFF)
        {
            columns.push(Column::new(heading, move |variant| match rows[variant].figure(name) {
                Some(_) if name == DIFF && variant == self.plan().baseline => "baseline".to_owned(),
                figure => figure.map(|figure| unit.digits(figure)).unwrap_or_default(),
            }));
        }
        if let Question::Between(band) = &self.question {
            columns.push(Column::new("qualifies", |variant| {
                let row = &rows[variant];
                let answer = if band.matches(row) { "yes" } else { "no" };
                format!("{answer}{}", if band.is_borderline(row) { ", borderline" } else { "" })
            }));
        }
        columns.retain(|column| (0..rows.len()).any(|variant| !(column.text)(variant).is_empty()));
        columns
    }

    /// Lists each figure with its heading and its unit.
    pub(super) fn shown_figures(
        &self,
        Summary { rows, .. }: &Summary,
    ) -> Vec<(&'static str, String, Unit)> {
        let (figures, usual) = (&self.figures, self.study.shown);
        let shown = |FigureInfo { name, words, unit, .. }| match usual
            .iter()
            .find(|it| it.column == name && name != DIFF)
        {
            Some(known) => (name, known.heading.to_owned(), known.unit),
            None => (name, format!("{words} {}", unit.suffix).trim_end().to_owned(), unit),
        };
        let diff = FigureInfo { name: DIFF, words: "against baseline", ..figures.headline };
        let mut asked = Vec::new();
        asked.extend((figures.sought.name != figures.headline.name).then_some(figures.sought));
        if figures.headline.name != figures.usual {
            asked.extend([figures.headline, diff]);
        }
        // A figure that has an exact form needs nothing else beside it.
        let exact = asked.iter().find_map(|it| figures.find(it.exact?));
        let room = match exact {
            Some(_) => 0,
            None if asked.is_empty() => usual.len(),
            None => MAX_UNASKED,
        };
        asked.extend(exact.filter(|exact| exact.name != figures.sought.name));
        let others = usual.iter().filter(|it| asked.iter().all(|figure| figure.name != it.column));
        let varies = |name| rows.iter().any(|row| row.figure(name) != rows[0].figure(name));
        let others = others.filter(|it| !it.only_if_it_varies || varies(it.column));
        let is_known = |name| rows.iter().any(|row| row.figure(name).is_some());
        let others = others.filter(|it| {
            let [beside, without] = it.beside_and_without;
            is_known(it.column) && beside.is_none_or(is_known) && !without.is_some_and(is_known)
        });
        let others = others.take(room).map(|it| (it.column, it.heading.to_owned(), it.unit));
        asked.iter().copied().map(shown).chain(others).collect()
    }

    /// Chooses the variants for a table with room for about `most`, and says which they are if some
    /// are left out.
    pub fn highlights(&self, summary: &Summary, most: usize) -> (Vec<usize>, Option<String>) {
        let (all, baseline) = (summary.rows.len(), self.plan().baseline);
        if let Question::Between(band) = &self.question
            && let mut matches = band.variants(summary)
            && !matches.is_empty()
        {
            let remark = (matches.len() > most).then(|| {
                format!("These are the first {most}. matches.csv has all {}.", matches.len())
            });
            matches.truncate(most);
            return (matches, remark);
        }
        let is_compared = !matches!(self.question, Question::Vary(_));
        let (variants, which) = match Ranking::new(self, summary).filter(|_| is_compared) {
            _ if all <= most => return ((0..all).collect(), None),
            Some(ranking) => (
                ranking.highlights(most).map(|(_, it)| it).collect(),
                "the top, the bottom and the baseline",
            ),
            None => (
                (0..all).filter(|&it| it < most || it == baseline).collect(),
                "the first ones and the baseline",
            ),
        };
        let file = if is_compared { "summary.csv" } else { "search.csv" };
        (variants, Some(format!("These are {which}. {file} has all {all} variants.")))
    }

    /// Lists the settings that tell the variants apart, but for one that is searched.
    pub(in crate::run) fn setting_columns(&self) -> Vec<Column<'_>> {
        let (keys, values) = (&self.labels.keys, &self.labels.values);
        let count = keys.len() - usize::from(matches!(self.question, Question::Vary(_)));
        let column = |place: usize| {
            Column::new(self.setting_words(keys[place]), move |it| {
                Cell::to_string(&values[it][place])
            })
        };
        (0..count).map(column).collect()
    }
}
