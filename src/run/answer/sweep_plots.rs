//! Draws one quantity over the grid of a sweep: against each swept number, and as a heat map.

use std::cmp::Reverse;

use crate::run::Run;
use crate::stats::CLEAR_LEAD;
use crate::table::{
    Axis, Drawing, Grid, Measured, Patch, Plot, Series, Stroke, Tone, Unit, XyPlot,
};

const MAX_LINES: usize = 6;
const MAX_POINTS: usize = 200;
const MAX_ROWS: usize = 24;
const MAX_COLUMNS: usize = 10;
/// A heat map with more columns has no room for an error in each cell.
const MAX_COLUMNS_WITH_ERRORS: usize = 6;

/// What is compared between the variants.
pub(super) struct Quantity<'a> {
    pub words: &'a str,
    pub unit: Unit,
    pub of: &'a dyn Fn(usize) -> Option<Measured>,
}

/// An axis of the sweep, or the list of named variants.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Dimension {
    /// The named variants have no axis.
    pub axis: Option<usize>,
    levels: usize,
    stride: usize,
}

impl Dimension {
    /// Lists the variants that differ from this one in this dimension alone, with it among them. If
    /// there are more than `most`, they are an even sample from the first to the last.
    pub fn through(self, variant: usize, most: usize) -> impl Iterator<Item = usize> {
        let first = variant - variant / self.stride % self.levels * self.stride;
        let count = self.levels.min(most);
        (0..count).map(move |place| first + place * (self.levels - 1) / (count - 1) * self.stride)
    }

    pub fn is_longer_than(self, levels: usize) -> bool {
        self.levels > levels
    }
}

impl Run {
    /// Lists the dimensions that have a choice of settings. Seeds are none.
    pub(super) fn dimensions(&self) -> Vec<Dimension> {
        let (labels, mut stride) = (&self.labels, self.labels.names.len());
        let axes = labels.axes.iter().enumerate().map(|(axis, &levels)| (Some(axis), levels));
        let all =
            [(None, labels.groups.len().max(1))].into_iter().chain(axes).map(|(axis, levels)| {
                stride /= levels;
                Dimension { axis, levels, stride }
            });
        all.filter(|it| it.levels > 1 && it.axis.is_none_or(|axis| labels.keys[axis] != "seed"))
            .collect()
    }

    pub(super) fn level(&self, dimension: Dimension, variant: usize) -> String {
        match dimension.axis {
            Some(axis) => self.term(self.labels.keys[axis], &self.labels.values[variant][axis]),
            None => self.labels.group(variant).unwrap_or_default().to_owned(),
        }
    }

    fn title(&self, dimension: Dimension) -> String {
        dimension
            .axis
            .map_or("variant".to_owned(), |axis| self.setting_words(self.labels.keys[axis]))
    }

    /// Says where the dimensions that are not `drawn` stand.
    fn held(&self, drawn: &[Dimension]) -> String {
        let held = self.dimensions().into_iter().filter(|it| !drawn.contains(it));
        match held.map(|it| self.level(it, self.plan().baseline)).collect::<Vec<_>>().join(", ") {
            levels if levels.is_empty() => levels,
            levels => format!(" The other settings are the baseline's: {levels}."),
        }
    }

    pub(super) fn sweep_plots(&self, quantity: &Quantity) -> Vec<Plot> {
        let mut longest_first = self.dimensions();
        longest_first.sort_by_key(|dimension| Reverse(dimension.levels));
        let against_number = |across: Dimension| {
            let lines =
                longest_first.iter().copied().find(|it| *it != across && it.levels <= MAX_LINES);
            self.against_number(quantity, across, lines)
        };
        let heat_map = longest_first.first_chunk().and_then(|&both| self.heat_map(quantity, both));
        self.dimensions().into_iter().filter_map(against_number).chain(heat_map).collect()
    }

    fn against_number(
        &self,
        quantity: &Quantity,
        across: Dimension,
        lines: Option<Dimension>,
    ) -> Option<Plot> {
        let (axis, baseline) = (across.axis?, self.plan().baseline);
        let line = |start: usize| {
            let point = |variant: usize| {
                Some((self.labels.values[variant][axis].as_number()?, (quantity.of)(variant)?))
            };
            let mut points: Vec<_> = across.through(start, MAX_POINTS).filter_map(point).collect();
            points.sort_by(|one, other| one.0.total_cmp(&other.0));
            Series::new(
                lines.map(|it| self.level(it, start)).unwrap_or_default(),
                Stroke::Line,
                points,
            )
        };
        let starts = lines.map_or(vec![baseline], |it| it.through(baseline, MAX_LINES).collect());
        let series: Vec<Series> = starts.into_iter().map(line).collect();
        series.iter().find(|line| line.points.len() > 1)?;
        let has_bands =
            series.iter().flat_map(|it| &it.points).any(|(_, it)| it.ends().0 < it.ends().1);
        let errors = if has_bands { "Bands are 95% intervals." } else { "All are exact." };
        let drawn: Vec<Dimension> = lines.into_iter().chain([across]).collect();
        let (x, y) = (
            Axis::linear(self.title(across), Unit::number(0)),
            Axis::linear(quantity.words, quantity.unit),
        );
        let title = format!("The {} against {}", quantity.words, x.title);
        Some(Plot::new(
            title,
            format!("{errors}{}", self.held(&drawn)),
            Drawing::XyPlot(XyPlot { x, y, series }),
        ))
    }

    fn heat_map(
        &self,
        Quantity { words, unit, of }: &Quantity,
        [down, across]: [Dimension; 2],
    ) -> Option<Plot> {
        let starts: Vec<usize> = down.through(self.plan().baseline, MAX_ROWS).collect();
        let figures =
            || starts.iter().flat_map(|&it| across.through(it, MAX_COLUMNS)).filter_map(of);
        let low = figures().map(|it| it.value).reduce(f64::min)?;
        let high = figures().map(|it| it.value).reduce(f64::max)?;
        let error = figures().map(|it| (it.ends().1 - it.ends().0) / 4.0).fold(0.0, f64::max);
        // The colours span more than noise could, so that noise does not look like a pattern.
        let range = (high - low).max(4.0 * CLEAR_LEAD * error).max(1e-12);
        let (coldest, has_room) =
            ((low + high - range) / 2.0, across.levels <= MAX_COLUMNS_WITH_ERRORS);
        let patch = |variant: usize| {
            let Some(figure) = of(variant) else { return Patch::default() };
            let text = if has_room { unit.text(figure) } else { unit.exact(figure.value) };
            Patch::new(text, Tone::Heat((figure.value - coldest) / range))
        };
        let row = |&start: &usize| {
            (self.level(down, start), across.through(start, MAX_COLUMNS).map(patch).collect())
        };
        let headings =
            across.through(starts[0], MAX_COLUMNS).map(|variant| self.level(across, variant));
        let grid = Grid {
            headings: [String::new()].into_iter().chain(headings).collect(),
            rows: starts.iter().map(row).collect(),
        };
        let mut caption = "A heat map.".to_owned();
        if error > 0.0 && figures().any(|it| !has_room || it.standard_error.is_none()) {
            let shown = unit.with_decimals(unit.decimals_for(error));
            caption += &format!(" Standard errors are up to {}.", shown.exact(error));
        }
        if down.levels > MAX_ROWS || across.levels > MAX_COLUMNS {
            caption += " Of a long sweep, only some values are shown.";
        }
        let legend = [(0.0, coldest), (1.0, coldest + range)]
            .map(|(heat, value)| (Tone::Heat(heat), unit.exact(value)));
        let title = format!("The {words} by {} and {}", self.title(down), self.title(across));
        Some(Plot::new(
            title,
            caption + &self.held(&[down, across]),
            Drawing::Grids(vec![grid], legend.into()),
        ))
    }
}
