//! This module writes `report.html`, one file that needs no network. Its markup is in `templates/`,
//! which escapes all text.
//!
//! Charts are placed in per cent and not scaled as pictures, so that their text keeps its size on a
//! phone.

mod board;
mod heat_map;
mod listing;
mod ranking;
mod scale;
mod xy_plot;

use std::fmt;

use askama::Template;

use super::Answer;
use crate::table::{Drawing, Grid, Plot, SheetPart, Tone};

pub(crate) use listing::Listing;

pub(crate) const PAGE_FILE: &str = "report.html";

/// With the listing's own limit, this keeps the page of any sweep under 10 MB.
const MAX_CLOSE_UP_BYTES: usize = 3_000_000;
const HEAT_STEPS: u8 = 8;

#[derive(Template)]
#[template(path = "page.html")]
pub(crate) struct Page {
    pub answer: Answer,
    /// The first is shown until the reader picks another.
    close_ups: Vec<CloseUp>,
    listing: Listing,
}

/// A close-up shows one variant in detail.
pub(crate) struct CloseUp {
    pub variant: usize,
    label: String,
    html: String,
}

#[derive(Template)]
#[template(path = "close_up.html")]
struct CloseUpView<'a> {
    label: &'a str,
    answer: Option<&'a str>,
    plots: &'a [Plot],
}

impl CloseUp {
    /// Draws the close-up at once, so that many can be drawn in parallel.
    pub fn new(variant: usize, label: String, answer: Option<&str>, plots: &[Plot]) -> Self {
        let html = CloseUpView { label: &label, answer, plots }.to_string();
        Self { variant, label, html }
    }
}

impl Page {
    /// Close-ups are dropped from the end if there is no room for them.
    pub fn new(answer: Answer, mut close_ups: Vec<CloseUp>, listing: Listing) -> Self {
        let mut bytes = 0;
        close_ups.retain(|close_up| {
            let is_first = bytes == 0;
            bytes += close_up.html.len() + close_up.label.len();
            is_first || bytes <= MAX_CLOSE_UP_BYTES
        });
        Self { answer, close_ups, listing }
    }

    fn close_ups_in_config_order(&self) -> Vec<&CloseUp> {
        let mut close_ups: Vec<&CloseUp> = self.close_ups.iter().collect();
        close_ups.sort_by_key(|close_up| close_up.variant);
        close_ups
    }

    fn is_featured(&self, close_up: &CloseUp) -> bool {
        self.close_ups[0].variant == close_up.variant
    }
}

#[derive(Template)]
#[template(path = "plot.html")]
struct PlotView<'a> {
    plot: &'a Plot,
    drawing: String,
}

#[derive(Template)]
#[template(path = "grids.html")]
struct GridsView<'a> {
    grids: &'a [Grid],
    legend: &'a [(Tone, String)],
}

#[derive(Template)]
#[template(path = "sheet.html")]
struct SheetView<'a> {
    parts: &'a [SheetPart],
}

#[derive(Template)]
#[template(path = "card.html")]
struct CardView<'a> {
    sheet: SheetView<'a>,
    grids: GridsView<'a>,
}

#[derive(Template)]
#[template(path = "heat_legend.html")]
struct HeatLegend {
    coldest: String,
    hottest: String,
}

/// Lists the tones of heat, from the palest.
fn heat_tones() -> impl Iterator<Item = Tone> {
    (0..HEAT_STEPS).map(|step| Tone::Heat(f64::from(step) / f64::from(HEAT_STEPS - 1)))
}

/// Returns no markup if there is nothing to draw.
fn figure(plot: &Plot) -> String {
    let drawing = match &plot.drawing {
        Drawing::Ranking(unit, entries) => ranking::draw(*unit, entries),
        Drawing::XyPlot(plot) => xy_plot::draw(plot),
        Drawing::Grids(grids, legend) => Some(GridsView { grids, legend }.to_string()),
        Drawing::Board(unit, tiles) => board::draw(*unit, tiles),
        Drawing::Position(spots, legend) => Some(board::draw_position(spots, legend)),
        Drawing::HeatMap(unit, map) => heat_map::draw(*unit, map),
        Drawing::Sheet(_, parts) => Some(SheetView { parts }.to_string()),
        Drawing::Card(parts, grids, legend) => Some(
            CardView { sheet: SheetView { parts }, grids: GridsView { grids, legend } }.to_string(),
        ),
    };
    drawing.map(|drawing| PlotView { plot, drawing }.to_string()).unwrap_or_default()
}

/// A tone displays as its class in the style sheet.
impl fmt::Display for Tone {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match *self {
            Self::Plain => "plain",
            Self::Red => "red",
            Self::Yellow => "yellow",
            Self::Green => "green",
            Self::Blue => "blue",
            Self::Violet => "violet",
            Self::Heat(heat) => {
                let step = (heat.clamp(0.0, 1.0) * f64::from(HEAT_STEPS - 1)).round() as u8;
                return write!(formatter, "heat{step}");
            }
        })
    }
}
