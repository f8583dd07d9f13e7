//! A heat map or a position has its squares round a board, clockwise from the bottom right corner.

use askama::Template;

use super::HeatLegend;
use crate::table::{Spot, Tile, Tone, Unit};

/// A square's side is this long, in the units of the picture.
const SIDE: usize = 72;
const NAME_WIDTH: usize = 13;
const NAME_LINES: usize = 2;

#[derive(Template)]
#[template(path = "board.html")]
struct BoardView<'a> {
    size: usize,
    squares: Vec<SquareView<'a>>,
    legend: HeatLegend,
}

struct SquareView<'a> {
    x: usize,
    y: usize,
    name: &'a str,
    lines: Vec<String>,
    figure: String,
    tone: Tone,
}

pub(super) fn draw(unit: Unit, tiles: &[Tile]) -> Option<String> {
    let mut values: Vec<f64> = tiles.iter().map(|tile| tile.value).collect();
    values.sort_by(f64::total_cmp);
    // A few extremes, such as a jail, would leave all the other squares one colour.
    let extremes = values.len() / 20;
    let (coldest, hottest) = (*values.get(2 * extremes)?, values[values.len() - 1 - extremes / 2]);
    let heat = |value: f64| match hottest - coldest {
        range if range > 1e-9 * hottest => (value - coldest) / range,
        _ => 0.5 + (value - coldest) / hottest.max(f64::MIN_POSITIVE),
    };
    let steps = tiles.len().div_ceil(4);
    let squares = tiles.iter().enumerate().map(|(number, tile)| {
        let (column, row) = position(number, steps);
        SquareView {
            x: column * SIDE,
            y: row * SIDE,
            name: &tile.name,
            lines: name_lines(&tile.name),
            figure: unit.exact(tile.value),
            tone: Tone::Heat(heat(tile.value)),
        }
    });
    let view = BoardView {
        size: (steps + 1) * SIDE,
        squares: squares.collect(),
        legend: HeatLegend { coldest: unit.exact(coldest), hottest: unit.exact(hottest) },
    };
    Some(view.to_string())
}

#[derive(Template)]
#[template(path = "position.html")]
struct PositionView<'a> {
    size: usize,
    /// Each spot has its corner and the lines of its name.
    spots: Vec<([usize; 2], Vec<String>, &'a Spot)>,
    legend: &'a [(Tone, String)],
}

pub(super) fn draw_position(spots: &[Spot], legend: &[(Tone, String)]) -> String {
    let steps = spots.len().div_ceil(4);
    let spots = spots.iter().enumerate().map(|(number, spot)| {
        let (column, row) = position(number, steps);
        ([column * SIDE, row * SIDE], name_lines(&spot.name), spot)
    });
    PositionView { size: (steps + 1) * SIDE, spots: spots.collect(), legend }.to_string()
}

/// Returns a square's column and row, on a board with this many steps from corner to corner.
fn position(square: usize, steps: usize) -> (usize, usize) {
    match (square / steps, square % steps) {
        (0, along) => (steps - along, steps),
        (1, along) => (0, steps - along),
        (2, along) => (along, 0),
        (_, along) => (steps, along),
    }
}

fn name_lines(name: &str) -> Vec<String> {
    // Other scripts' letters may be twice as wide.
    let width = if name.is_ascii() { NAME_WIDTH } else { NAME_WIDTH - 1 };
    let mut lines: Vec<String> = textwrap::wrap(name, width).into_iter().map(Into::into).collect();
    if lines.len() > NAME_LINES {
        lines.truncate(NAME_LINES);
        lines[NAME_LINES - 1].push('…');
    }
    lines
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_square_of_any_board_has_a_place_of_its_own() {
        let corners = [0, 10, 20, 30].map(|square| position(square, 10));
        assert_eq!(corners, [(10, 10), (0, 10), (0, 0), (10, 0)]);
        for squares in 1..=200_usize {
            let places = (0..squares).map(|square| position(square, squares.div_ceil(4)));
            assert_eq!(places.collect::<BTreeSet<_>>().len(), squares);
        }
    }
}
