//! Ranks the variants of a run, and shows what each swept setting is worth.

use super::sweep_plots::Quantity;
use crate::report::KeyFigure;
use crate::run::{Run, Summary};
use crate::stats::{Estimate, PairedEstimate};
use crate::study::{FigureInfo, FigureKind};
use crate::table::{Drawing, Figure, Measured, Plot, RankingEntry, with_currency};

/// A longer ranking shows its two ends and the baseline.
pub(super) const MAX_RANKED: usize = 24;
const RANKED_AT_EACH_END: usize = 8;
/// Of a longer axis, an even sample is shown.
const MAX_LEVELS: usize = 12;

pub(in crate::run) struct Ranking<'a> {
    run: &'a Run,
    summary: &'a Summary,
    figure: FigureInfo,
    /// Every variant is here, the highest first, and last those that lack the figure.
    pub order: Vec<usize>,
    /// This many have the figure, which is at least one.
    ranked: usize,
}

/// One end of a ranking, and how many others cannot be told from the variant there.
struct End {
    variant: usize,
    rivals: usize,
    figure: String,
}

impl<'a> Ranking<'a> {
    /// There is no ranking of one variant.
    pub fn new(run: &'a Run, summary: &'a Summary) -> Option<Self> {
        let (wanted, rows) = (run.figures.ranked?, &summary.rows);
        let count =
            |figure: &FigureInfo| rows.iter().filter_map(|row| row.figure(figure.name)).count();
        let find = |name: Option<&str>| run.figures.find(name?);
        let most_known = find(wanted.exact).into_iter().chain([wanted]).max_by_key(count);
        let figure =
            most_known.into_iter().chain(find(wanted.otherwise)).find(|it| count(it) > 0)?;
        let key = |variant: usize| {
            let value = |name: Option<&str>| Some(rows[variant].figure(name?)?.value);
            [Some(figure.name), figure.otherwise]
                .map(|name| value(name).unwrap_or(f64::NEG_INFINITY))
        };
        let mut keyed: Vec<_> = (0..rows.len()).map(|variant| (key(variant), variant)).collect();
        keyed.sort_by(|(one, _), (other, _)| {
            other[0].total_cmp(&one[0]).then(other[1].total_cmp(&one[1]))
        });
        let order = keyed.into_iter().map(|(_, variant)| variant).collect();
        (rows.len() > 1).then(|| Self { run, summary, figure, order, ranked: count(&figure) })
    }

    fn measured(&self, variant: usize) -> Option<Measured> {
        self.summary.rows[variant].figure(self.figure.name)
    }

    fn text_of(&self, variant: usize, name: Option<&str>) -> Option<&str> {
        Figure::find_text(&self.summary.rows[variant].figures, name?)
    }

    /// Writes the variant's figure, with any currency.
    fn written(&self, variant: usize) -> Option<String> {
        let text = self.figure.unit.text(self.measured(variant)?);
        let currency = self.text_of(variant, self.figure.currency);
        let text = currency.map(|currency| with_currency(&text, currency)).unwrap_or(text);
        Some(text + &self.aside(variant))
    }

    /// Writes the companion of the variant's figure, as in ` (20% unfinished)`.
    fn aside(&self, variant: usize) -> String {
        let aside = self.figure.companion.and_then(|name| {
            let unit = self.run.figures.find(name)?.unit.with_decimals(0);
            Some(format!(
                " ({} {name})",
                unit.exact(self.summary.rows[variant].figure(name)?.value)
            ))
        });
        aside.unwrap_or_default()
    }

    fn paired(&self, variant: usize) -> PairedEstimate {
        let is_headline = self.figure.name == self.run.figures.headline.name;
        self.summary.rows[variant].headline.clone().filter(|_| is_headline).unwrap_or_else(|| {
            let Measured { value, standard_error, .. } =
                self.measured(variant).expect("it is ranked");
            PairedEstimate::unpaired(Estimate::new(value, standard_error.unwrap_or(0.0), u64::MAX))
        })
    }

    /// Returns the top, and then the bottom.
    fn ends(&self) -> [End; 2] {
        let ranked = &self.order[..self.ranked];
        [(ranked[0], true), (ranked[self.ranked - 1], false)].map(|(variant, is_top)| {
            let own = self.paired(variant);
            let is_rival = |&&other: &&usize| {
                let rival = self.paired(other);
                other != variant
                    && !if is_top {
                        own.clearly_exceeds(&rival)
                    } else {
                        rival.clearly_exceeds(&own)
                    }
            };
            let figure = self.written(variant).unwrap_or_default();
            End { variant, rivals: ranked.iter().filter(is_rival).count(), figure }
        })
    }

    fn is_exact(&self) -> bool {
        self.measured(self.order[0]).is_some_and(|figure| figure.standard_error.is_none())
    }

    /// Says whether the true bottom of the ranking is variants that lack the figure.
    fn has_losers(&self) -> bool {
        self.ranked < self.order.len() && self.figure.otherwise.is_some()
    }

    fn describe(&self, End { variant, rivals, figure }: &End, most: &str, side: &str) -> String {
        let (label, level, words) = (self.run.label(*variant), rivals + 1, self.figure.words);
        match rivals {
            0 => format!("“{label}” has the {most} {words}: {figure}."),
            _ if self.is_exact() => {
                format!("{level} variants tie for the {most} {words}: {figure}. “{label}” is one.")
            }
            _ => format!(
                "At the {side} end of the {words}, {level} variants are too close to call. “{label}” is one, with {figure}."
            ),
        }
    }

    pub fn conclusion(&self) -> String {
        let ([top, bottom], words, ranked) = (self.ends(), self.figure.words, self.ranked);
        let mut sentences = if ranked == 1 {
            vec![format!("The {words} of “{}” is {}.", self.run.label(top.variant), top.figure)]
        } else if top.rivals + 1 < ranked || bottom.rivals + 1 < ranked {
            let bottom = (!self.has_losers()).then(|| self.describe(&bottom, "lowest", "lower"));
            [self.describe(&top, "highest", "upper")].into_iter().chain(bottom).collect()
        } else if self.is_exact() {
            vec![format!("The {words} is the same in all {ranked} variants: {}.", top.figure)]
        } else {
            let (low, high) = (bottom.figure, top.figure);
            vec![format!(
                "The {ranked} variants are too close to call: the {words} runs from {low} to {high}."
            )]
        };
        let (all, why) =
            (self.order.len(), if self.has_losers() { ", which rank last" } else { "" });
        if ranked < all {
            sentences.push(format!(
                "There is no {words} for {} of the {all} variants{why}.",
                all - ranked
            ));
        }
        let currencies =
            self.order[..ranked].iter().map(|&it| self.text_of(it, self.figure.currency));
        if currencies.clone().min() != currencies.max() {
            sentences.push(
                "The amounts are not all in one currency, so their order says nothing.".to_owned(),
            );
        }
        if self.run.plan().is_sequential && self.figure.kind == FigureKind::Other {
            sentences.push("That is for these seeds, and others may change the order.".to_owned());
        }
        sentences.join(" ")
    }

    pub fn key_figures(&self) -> Vec<KeyFigure> {
        let (words, baseline) = (self.figure.words, self.run.plan().baseline);
        let of_end = |End { variant, rivals, figure }: End, [most, side]: [&str; 2]| match rivals {
            0 => KeyFigure {
                heading: format!("{most} {words}"),
                figure,
                detail: self.run.label(variant),
            },
            _ => {
                let detail = format!(
                    "{} variants, {}",
                    rivals + 1,
                    if self.is_exact() { "tied" } else { "too close to call" }
                );
                KeyFigure { heading: format!("{side} end of the {words}"), figure, detail }
            }
        };
        let of_baseline = self.written(baseline).map(|figure| KeyFigure {
            heading: format!("Baseline {words}"),
            figure,
            detail: self.run.baseline_terms(),
        });
        let [top, bottom] = self.ends();
        let all = [
            Some(of_end(top, ["Highest", "Upper"])),
            of_baseline,
            (!self.has_losers()).then(|| of_end(bottom, ["Lowest", "Lower"])),
        ];
        all.into_iter().flatten().collect()
    }

    pub fn plots(&self) -> Vec<Plot> {
        let companion = self.figure.companion.and_then(|name| self.run.figures.find(name));
        let of_sweep = [self.figure].into_iter().chain(companion).flat_map(
            |FigureInfo { name, words, unit, .. }| {
                self.run.sweep_plots(&Quantity {
                    words,
                    unit,
                    of: &|it| self.summary.rows[it].figure(name),
                })
            },
        );
        [self.ranked_plot(), self.setting_effects()].into_iter().chain(of_sweep).collect()
    }

    /// Yields the ranks and the variants that are shown where there is room for only `most`.
    pub fn highlights(&self, most: usize) -> impl Iterator<Item = (usize, usize)> {
        let (all, baseline) = (self.order.len(), self.run.plan().baseline);
        self.order.iter().copied().enumerate().filter(move |&(rank, variant)| {
            all <= most || rank.min(all - 1 - rank) < RANKED_AT_EACH_END || variant == baseline
        })
    }

    /// Returns the exact figure that goes beside a simulated one.
    fn exact(&self, variant: usize) -> Option<f64> {
        Some(self.summary.rows[variant].figure(self.figure.exact?)?.value)
    }

    fn errors(&self, lines: &str) -> String {
        if self.is_exact() { "All are exact.".to_owned() } else { format!("Lines are {lines}.") }
    }

    fn plot(&self, title: String, caption: String, entries: Vec<RankingEntry>) -> Plot {
        let exact = self.figure.exact.and_then(|name| self.run.figures.find(name));
        let exact = exact.filter(|_| entries.iter().any(|each| each.exact.is_some()));
        let rings =
            exact.map(|exact| format!("Rings mark the {}. ", exact.words)).unwrap_or_default();
        Plot::new(title, caption, Drawing::Ranking(self.figure.unit, entries))
            .with_marks(rings + "The baseline is shaded.")
    }

    /// Says what stands in the place of a figure that the variant lacks.
    fn without_figure(&self, variant: usize) -> String {
        let otherwise = self.figure.otherwise.and_then(|name| self.run.figures.find(name));
        let instead =
            otherwise.and_then(|it| Some((it, self.summary.rows[variant].figure(it.name)?)));
        let instead =
            instead.map(|(it, figure)| format!(": the {} is {}", it.words, it.unit.text(figure)));
        let cause = self.text_of(variant, self.figure.cause_of_lack);
        cause.map_or(format!("no {}", self.figure.words), String::from)
            + &instead.unwrap_or_default()
    }

    fn ranked_plot(&self) -> Plot {
        let entry = |(rank, variant): (usize, usize)| RankingEntry {
            label: format!("{}. {}{}", rank + 1, self.run.label(variant), self.aside(variant)),
            value: self.measured(variant).ok_or_else(|| self.without_figure(variant)),
            exact: self.exact(variant),
            stands_out: variant == self.run.plan().baseline,
        };
        let entries: Vec<RankingEntry> = self.highlights(MAX_RANKED).map(entry).collect();
        let mut caption = self.errors("95% intervals");
        if entries.len() < self.order.len() {
            caption += &format!(" These are the two ends of {}.", self.order.len());
        }
        self.plot(format!("Ranked by {}", self.figure.words), caption, entries)
    }

    /// Subtracts the baseline's figure from a variant's. Headlines are paired.
    fn difference(&self, variant: usize) -> Option<Measured> {
        let (own, base) = (self.measured(variant)?, self.measured(self.run.plan().baseline)?);
        let error = own
            .standard_error
            .zip(base.standard_error)
            .map(|(one, other)| (one * one + other * other).sqrt());
        let is_headline = self.figure.name == self.run.figures.headline.name;
        let paired = self.summary.rows[variant].diff.filter(|_| is_headline);
        Some(paired.map_or(Measured::with_error(own.value - base.value, error), Measured::from))
    }

    /// Plots the variants that differ from the baseline on one axis alone.
    fn setting_effects(&self) -> Plot {
        let (run, baseline, mut entries) = (self.run, self.run.plan().baseline, Vec::new());
        let mut axes = run.dimensions();
        axes.retain(|dimension| dimension.axis.is_some());
        for &axis in &axes {
            let neighbours =
                axis.through(baseline, MAX_LEVELS).filter(|&variant| variant != baseline);
            entries.extend(neighbours.filter_map(|variant| {
                let (from, to) = (run.level(axis, baseline), run.level(axis, variant));
                let label = format!("{from} → {to}{}", self.aside(variant));
                let exact =
                    self.exact(variant).zip(self.exact(baseline)).map(|(own, base)| own - base);
                Some(RankingEntry { exact, ..RankingEntry::new(label, self.difference(variant)?) })
            }));
        }
        if !entries.is_empty() {
            let origin = RankingEntry::new(
                format!("the baseline{}", self.aside(baseline)),
                Measured::exact(0.0),
            );
            entries.insert(0, RankingEntry { stands_out: true, ..origin });
        }
        let is_sampled = axes.iter().any(|axis| axis.is_longer_than(MAX_LEVELS));
        let caption = format!(
            "The change in the {} when one setting of the baseline is changed, and nothing else. {}{}",
            self.figure.words,
            self.errors("two standard errors of the difference either way"),
            if is_sampled { " Of a long sweep, only some values are shown." } else { "" }
        );
        self.plot("What each setting is worth".to_owned(), caption, entries)
    }
}
