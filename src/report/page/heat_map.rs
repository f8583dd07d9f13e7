//! This heat map is for grids of thousands of cells. All the cells of one colour make one path.

use std::fmt::Write as _;

use askama::Template;

use super::{HEAT_STEPS, HeatLegend, heat_tones};
use crate::table::{HeatMap, Tone, Unit};

/// These are in the units of the picture. The margin is for the labels of the rows.
const WIDTH: usize = 640;
const MARGIN: usize = 140;
const ROW_HEIGHT: usize = 13;
const COLUMN_LABEL_WIDTH: usize = 15;
const MAX_LETTERS: usize = 25;

#[derive(Template)]
#[template(path = "heat_map.html")]
struct HeatMapView {
    height: usize,
    /// This is the width and the height of a cell.
    cell: (f32, f32),
    paths: Vec<(Tone, String)>,
    columns: Vec<(usize, String)>,
    rows: Vec<(usize, String)>,
    legend: HeatLegend,
}

pub(super) fn draw(unit: Unit, HeatMap { columns, rows }: &HeatMap) -> Option<String> {
    let mut values: Vec<f64> =
        rows.iter().flat_map(|row| &row.1).copied().filter(|&it| it > 0.0).collect();
    values.sort_by(f64::total_cmp);
    // The largest twentieth, such as a jail's, would leave all the other cells one colour.
    let hottest = *values.get(values.len() * 19 / 20)?;
    let mut paths: Vec<_> = heat_tones().map(|tone| (tone, String::new())).collect();
    for (y, (_, cells)) in rows.iter().enumerate() {
        for (x, value) in cells.iter().enumerate().filter(|it| *it.1 > 0.0) {
            let step = ((value / hottest).min(1.0) * f64::from(HEAT_STEPS - 1)).ceil() as usize;
            write!(paths[step].1, "M{x} {y}h1").expect("a string takes any text");
        }
    }
    paths.retain(|(_, path)| !path.is_empty());
    let height = (rows.len() * ROW_HEIGHT).min(WIDTH);
    let view = HeatMapView {
        height,
        cell: (WIDTH as f32 / columns.len() as f32, height as f32 / rows.len() as f32),
        paths,
        columns: spaced(columns.iter(), WIDTH, COLUMN_LABEL_WIDTH),
        rows: spaced(rows.iter().map(|row| &row.0), height, ROW_HEIGHT - 2),
        legend: HeatLegend { coldest: unit.exact(0.0), hottest: unit.exact(hottest) },
    };
    Some(view.to_string())
}

/// Places labels along a side of this `length`, and leaves out those that lack `room`.
fn spaced<'a>(
    labels: impl ExactSizeIterator<Item = &'a String>,
    length: usize,
    room: usize,
) -> Vec<(usize, String)> {
    let (count, mut placed) = (labels.len(), Vec::<(usize, String)>::new());
    for (index, label) in labels.enumerate().filter(|it| !it.1.is_empty()) {
        let middle = (2 * index + 1) * length / (2 * count);
        if placed.last().is_none_or(|last| middle >= last.0 + room) {
            placed.push((middle, label.chars().take(MAX_LETTERS).collect()));
        }
    }
    placed
}
