//! A summary is made of named figures. An estimate stays one value until it is written as columns.

use super::{Cell, Figures, Measured};
use crate::stats::Estimate;

pub(crate) struct Figure {
    pub name: &'static str,
    value: FigureValue,
}

enum FigureValue {
    Exact(Cell),
    Estimate(Option<Estimate>),
    /// A headline is written with its 95% interval.
    Headline(Option<Estimate>),
}

impl Figure {
    /// The columns of a figure have its name and one of these endings.
    pub const SUFFIXES: [&str; 4] = ["", "_se", "_low", "_high"];

    pub fn exact(name: &'static str, cell: impl Into<Cell>) -> Self {
        Self { name, value: FigureValue::Exact(cell.into()) }
    }

    pub fn estimate(name: &'static str, estimate: Option<Estimate>) -> Self {
        Self { name, value: FigureValue::Estimate(estimate) }
    }

    pub fn headline(name: &'static str, estimate: Option<Estimate>) -> Self {
        Self { name, value: FigureValue::Headline(estimate) }
    }

    pub fn of_estimates(estimates: Vec<(&'static str, Option<Estimate>)>) -> Vec<Self> {
        estimates.into_iter().map(|(name, estimate)| Self::estimate(name, estimate)).collect()
    }

    /// Converts the figures of a study in another crate, which gives each error a cell of its own.
    pub fn of_cells(cells: Figures) -> Vec<Self> {
        cells.into_iter().map(|(name, cell)| Self::exact(name, cell)).collect()
    }

    /// Takes the place of the figures that have any of this one's columns.
    pub fn replace_in(self, figures: &mut Vec<Self>) {
        let columns = self.columns();
        let is_own = |other: &Self| columns.iter().any(|column| column == other.name);
        let place = figures.iter().position(is_own).unwrap_or(figures.len());
        figures.retain(|other| !is_own(other));
        figures.insert(place, self);
    }

    pub fn columns(&self) -> Vec<String> {
        let suffixes = Self::SUFFIXES.into_iter().take(self.cells().len());
        suffixes.map(|suffix| format!("{}{suffix}", self.name)).collect()
    }

    /// There is a cell for each of [`Self::columns`].
    pub fn cells(&self) -> Vec<Cell> {
        match self.value {
            FigureValue::Exact(ref cell) => vec![cell.clone()],
            FigureValue::Estimate(estimate) => Cell::with_error(estimate).into(),
            FigureValue::Headline(estimate) => {
                let (low, high) = estimate.map(|each| each.interval()).unzip();
                [Cell::with_error(estimate), [low.into(), high.into()]].concat()
            }
        }
    }

    /// Returns the figure called `name`, if it is among `figures` and is text.
    pub fn find_text<'a>(figures: &'a [Self], name: &str) -> Option<&'a str> {
        match &figures.iter().find(|each| each.name == name)?.value {
            FigureValue::Exact(Cell::Text(text)) => Some(text),
            _ => None,
        }
    }

    /// Returns the figure called `name`, if it is among `figures` and is a number.
    pub fn find(figures: &[Self], name: &str) -> Option<Measured> {
        let value = |name: &str| Some(&figures.iter().find(|each| each.name == name)?.value);
        let found = match *value(name)? {
            FigureValue::Estimate(estimate) => estimate?.into(),
            FigureValue::Headline(estimate) => {
                Measured { interval: Some(estimate?.interval()), ..estimate?.into() }
            }
            FigureValue::Exact(ref cell) => {
                // A study in another crate puts the error and the interval in figures of their own.
                let beside = |suffix: &str| match value(&format!("{name}_{suffix}"))? {
                    FigureValue::Exact(cell) => cell.as_number(),
                    _ => None,
                };
                let found = Measured::with_error(cell.as_number()?, beside("se"));
                Measured { interval: beside("low").zip(beside("high")).or(found.interval), ..found }
            }
        };
        found.value.is_finite().then_some(found)
    }
}
