//! These types say what a study wants drawn in the report. They know no game and no markup.

use super::SheetPart;
use super::measured::{Measured, Unit};

/// A plot is one chart, with the words that explain it.
pub(crate) struct Plot {
    pub title: String,
    pub caption: String,
    /// This goes on from the caption, to explain rings and shading, which only the report draws.
    pub marks: String,
    pub drawing: Drawing,
}

impl Plot {
    pub fn new(title: impl Into<String>, caption: impl Into<String>, drawing: Drawing) -> Self {
        Self { title: title.into(), caption: caption.into(), marks: String::new(), drawing }
    }

    pub fn with_marks(self, marks: impl Into<String>) -> Self {
        Self { marks: marks.into(), ..self }
    }

    pub fn is_empty(&self) -> bool {
        match &self.drawing {
            Drawing::Ranking(_, entries) => entries.iter().all(|entry| entry.value.is_err()),
            Drawing::XyPlot(plot) => plot.series.iter().all(|series| series.points.is_empty()),
            Drawing::Grids(..)
            | Drawing::Board(..)
            | Drawing::Position(..)
            | Drawing::HeatMap(..)
            | Drawing::Sheet(..)
            | Drawing::Card(..) => false,
        }
    }
}

pub(crate) enum Drawing {
    /// Labelled values are drawn on one scale, one below the other.
    Ranking(Unit, Vec<RankingEntry>),
    XyPlot(XyPlot),
    /// Coloured tables are drawn side by side, above a legend of their colours.
    Grids(Vec<Grid>, Vec<(Tone, String)>),
    /// Squares are drawn as a heat map, round the edge of a board.
    Board(Unit, Vec<Tile>),
    /// Squares are drawn round a board with their owners and tokens, above a legend of the players.
    Position(Vec<Spot>, Vec<(Tone, String)>),
    /// A large grid is drawn in colours alone.
    HeatMap(Unit, HeatMap),
    /// Small tables are laid out on one page. A workbook gives it this name.
    Sheet(&'static str, Vec<SheetPart>),
    /// Small tables stand above grids and their legend, on a page of their own.
    Card(Vec<SheetPart>, Vec<Grid>, Vec<(Tone, String)>),
}

pub(crate) struct RankingEntry {
    pub label: String,
    /// An entry with no value has these words in its place.
    pub value: Result<Measured, String>,
    /// This is the exact value that `value` estimates or is compared with.
    pub exact: Option<f64>,
    pub stands_out: bool,
}

impl RankingEntry {
    pub fn new(label: impl Into<String>, value: Measured) -> Self {
        Self { label: label.into(), value: Ok(value), exact: None, stands_out: false }
    }

    /// Puts the highest first, and those with no value last.
    pub fn sort(entries: &mut [Self]) {
        let value = |entry: &Self| entry.value.as_ref().map_or(f64::NEG_INFINITY, |it| it.value);
        entries.sort_by(|one, other| value(other).total_cmp(&value(one)));
    }
}

pub(crate) struct XyPlot {
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

pub(crate) struct Axis {
    pub title: String,
    pub unit: Unit,
    pub is_logarithmic: bool,
}

impl Axis {
    pub fn linear(title: impl Into<String>, unit: Unit) -> Self {
        Self { title: title.into(), unit, is_logarithmic: false }
    }

    /// Points that are not above zero are left out.
    pub fn logarithmic(title: impl Into<String>, unit: Unit) -> Self {
        Self { is_logarithmic: true, ..Self::linear(title, unit) }
    }
}

#[derive(Clone)]
pub(crate) struct Series {
    /// The name is for the legend, so it may be empty if there is only one series.
    pub name: String,
    pub stroke: Stroke,
    /// The points are in order of rising x.
    pub points: Vec<(f64, Measured)>,
}

impl Series {
    pub fn new(
        name: impl Into<String>,
        stroke: Stroke,
        points: impl IntoIterator<Item = (f64, Measured)>,
    ) -> Self {
        Self { name: name.into(), stroke, points: points.into_iter().collect() }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stroke {
    /// Intervals are drawn as a band around the line.
    Line,
    /// A dashed line marks a value to compare with.
    Dashed,
    /// The bars have this width, and intervals are drawn as whiskers.
    Bars(f64),
}

pub(crate) struct Grid {
    /// The first heading stands over the rows' labels.
    pub headings: Vec<String>,
    pub rows: Vec<(String, Vec<Patch>)>,
}

/// A patch is one cell of a grid.
#[derive(Default)]
pub(crate) struct Patch {
    pub text: String,
    pub tone: Tone,
    /// A cell that has a remark is marked.
    pub remark: Option<String>,
    /// These are written under the text, and mark the cell too.
    pub notes: Vec<String>,
}

impl Patch {
    pub fn new(text: impl Into<String>, tone: Tone) -> Self {
        Self { text: text.into(), tone, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Tone {
    #[default]
    Plain,
    Red,
    Yellow,
    Green,
    Blue,
    Violet,
    /// Heat runs from 0, which is the palest, to 1.
    Heat(f64),
}

impl Tone {
    /// Returns the tone that goes with the first letter of the text.
    pub fn by_initial(tones: &[(char, Self)], text: &str) -> Self {
        tones.iter().find(|(letter, _)| text.starts_with(*letter)).map_or(Self::Plain, |it| it.1)
    }
}

pub(crate) struct Tile {
    pub name: String,
    pub value: f64,
}

/// A spot is one square of a position. Each player has a number and a tone.
pub(crate) struct Spot {
    pub name: String,
    pub owner: Option<(usize, Tone)>,
    pub remark: String,
    pub tokens: Vec<(usize, Tone)>,
}

/// Labels may be empty, and are thinned out where they would touch. A cell of zero is left blank.
pub(crate) struct HeatMap {
    pub columns: Vec<String>,
    pub rows: Vec<(String, Vec<f64>)>,
}
