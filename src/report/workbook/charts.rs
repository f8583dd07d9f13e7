//! A plot becomes a table of its numbers, and beside that a native chart which reads them.

use rust_xlsxwriter::{
    Chart, ChartAxis, ChartAxisLabelPosition, ChartErrorBars, ChartErrorBarsType, ChartFormat,
    ChartLegendPosition, ChartLine, ChartLineDashType, ChartMarker, ChartMarkerType, ChartSeries,
    ChartSolidFill, ChartType, Format, FormatAlign, IntoChartRange, XlsxError,
};

use super::cells::{PackedCell, colour_of, heading_format, number_format, write_cell};
use super::cursor::{Cursor, TABLE_COLUMNS};
use crate::table::{
    Axis, Drawing, Grid, Measured, Patch, Plot, RankingEntry, Stroke, Unit, XyPlot,
};

const MIN_CHART_ROWS: u32 = 16;
const ROW_PIXELS: u32 = 20;
const CHART_PIXELS: u32 = 640;
const BAR_COLOUR: u32 = 0x7F_A8DA;
const SERIES_COLOURS: [u32; 6] = [0x1F_63B5, 0xC2_571A, 0x1B_8562, 0x8F_4BB0, 0xA0_8400, 0xC2_3B72];

/// A board or a heat map has no form in a workbook, and a sheet or a card has a worksheet of its own.
pub(super) fn can_draw(plot: &Plot) -> bool {
    !matches!(
        plot.drawing,
        Drawing::Board(..)
            | Drawing::Position(..)
            | Drawing::HeatMap(..)
            | Drawing::Sheet(..)
            | Drawing::Card(..)
    )
}

pub(super) fn has_chart(plot: &Plot) -> bool {
    matches!(plot.drawing, Drawing::Ranking(..) | Drawing::XyPlot(_))
}

pub(super) fn draw(cursor: &mut Cursor, plot: &Plot) -> Result<(), XlsxError> {
    cursor.heading(&plot.title)?;
    cursor.remark(&plot.caption)?;
    let top = cursor.row;
    let mut chart = match &plot.drawing {
        Drawing::Ranking(unit, entries) => ranking(cursor, *unit, entries)?,
        Drawing::XyPlot(plot) => xy_plot(cursor, plot)?,
        Drawing::Grids(grids, _) => return grids.iter().try_for_each(|it| grid(cursor, it)),
        Drawing::Board(..)
        | Drawing::Position(..)
        | Drawing::HeatMap(..)
        | Drawing::Sheet(..)
        | Drawing::Card(..) => {
            return Ok(());
        }
    };
    let rows = match plot.drawing {
        Drawing::Ranking(..) => MIN_CHART_ROWS.max(cursor.row - top + 2),
        _ => MIN_CHART_ROWS,
    };
    chart.title().set_hidden();
    chart.set_alt_text(&plot.title).set_width(CHART_PIXELS).set_height(rows * ROW_PIXELS);
    cursor.sheet.insert_chart_with_offset(top, TABLE_COLUMNS, &chart, 10, 0)?;
    cursor.row = cursor.row.max(top + rows);
    Ok(())
}

/// The rows of a table that one series of a chart reads.
struct Block {
    sheet: String,
    first: u32,
    last: u32,
    /// The values are in this column.
    column: u16,
}

impl Block {
    fn cells(&self, column: u16) -> (&str, u32, u16, u32, u16) {
        (&self.sheet, self.first, column, self.last, column)
    }

    fn add_to<'a>(&self, chart: &'a mut Chart) -> &'a mut ChartSeries {
        chart
            .add_series()
            .set_categories(self.cells(self.column - 1))
            .set_values(self.cells(self.column))
    }

    fn error_bars(&self) -> ChartErrorBars {
        let [below, above] =
            [3, 4].map(|offset| self.cells(self.column + offset).new_chart_range());
        ChartErrorBars::new().set_type(ChartErrorBarsType::Custom(above, below)).clone()
    }
}

fn headings(cursor: &mut Cursor, labels: &[&str], has_errors: bool) -> Result<(), XlsxError> {
    let of_errors = ["low", "high", "below", "above"].into_iter().filter(|_| has_errors);
    let cells = labels.iter().copied().chain(of_errors).map(|text| (text, heading_format()));
    cursor.wrapped_line(&cells.collect::<Vec<_>>(), FormatAlign::Right)
}

fn figure(cursor: &mut Cursor, column: u16, unit: Unit, figure: Measured) -> Result<(), XlsxError> {
    let format =
        Format::new().set_num_format(number_format(unit, figure.standard_error.unwrap_or(0.0)));
    let ends =
        figure.interval.map(|(low, high)| [low, high, figure.value - low, high - figure.value]);
    for (number, column) in
        [figure.value].into_iter().chain(ends.into_iter().flatten()).zip(column..)
    {
        cursor.sheet.write_number_with_format(cursor.row, column, number, &format)?;
    }
    Ok(())
}

fn scale(axis: &mut ChartAxis, unit: Unit) {
    let lines = ChartLine::new().set_color(0xE1_E5EA).clone();
    axis.set_label_position(ChartAxisLabelPosition::Low).set_major_gridlines_line(&lines);
    axis.set_num_format(if unit.is_percent() {
        number_format(unit, 0.0)
    } else {
        "General".to_owned()
    });
}

fn fill(colour: u32) -> ChartFormat {
    ChartFormat::new().set_solid_fill(ChartSolidFill::new().set_color(colour)).clone()
}

fn ranking(cursor: &mut Cursor, unit: Unit, entries: &[RankingEntry]) -> Result<Chart, XlsxError> {
    let has_errors =
        entries.iter().any(|entry| entry.value.as_ref().is_ok_and(|it| it.interval.is_some()));
    headings(cursor, &["", "value"], has_errors)?;
    let first = cursor.row;
    for RankingEntry { label, value, stands_out, .. } in entries {
        let format = if *stands_out { Format::new().set_bold() } else { Format::new() };
        write_cell(
            cursor.sheet,
            (cursor.row, 0),
            PackedCell::Text(label),
            Some(&format.set_shrink()),
        )?;
        match value {
            Ok(value) => figure(cursor, 1, unit, *value)?,
            Err(words) => write_cell(cursor.sheet, (cursor.row, 2), PackedCell::Text(words), None)?,
        }
        cursor.row += 1;
    }
    let (block, mut chart) = (
        Block { sheet: cursor.sheet.name(), first, last: cursor.row - 1, column: 1 },
        Chart::new(ChartType::Bar),
    );
    let bars = block.add_to(&mut chart).set_gap(50).set_format(&mut fill(BAR_COLOUR));
    if has_errors {
        bars.set_x_error_bars(&block.error_bars());
    }
    chart.legend().set_hidden();
    chart
        .y_axis()
        .set_reverse()
        .set_label_position(ChartAxisLabelPosition::Low)
        .set_label_interval(1);
    scale(chart.x_axis(), unit);
    // Bars that do not start at zero would make noise look like a lead.
    let ends = || entries.iter().flat_map(|entry| &entry.value).map(Measured::ends);
    if ends().all(|(low, _)| low >= 0.0) {
        chart.x_axis().set_min(0);
    } else if ends().all(|(_, high)| high <= 0.0) {
        chart.x_axis().set_max(0);
    }
    Ok(chart)
}

fn xy_plot(cursor: &mut Cursor, XyPlot { x, y, series }: &XyPlot) -> Result<Chart, XlsxError> {
    let points = || series.iter().flat_map(|it| &it.points);
    let has_bars = series.iter().any(|it| matches!(it.stroke, Stroke::Bars(_)));
    let mut chart = Chart::new(if has_bars {
        ChartType::Column
    } else {
        ChartType::ScatterStraightWithMarkers
    });
    headings(cursor, &["", &x.title, "value"], points().any(|it| it.1.interval.is_some()))?;
    for (each, colour) in
        series.iter().filter(|it| !it.points.is_empty()).zip(SERIES_COLOURS.into_iter().cycle())
    {
        let (first, mut own) = (cursor.row, each.points.clone());
        // A level with one point still runs from side to side.
        if let (Stroke::Dashed, &[(_, level)]) = (each.stroke, &own[..]) {
            own.insert(0, (points().map(|it| it.0).fold(f64::INFINITY, f64::min), level));
        }
        write_cell(cursor.sheet, (first, 0), PackedCell::Text(&each.name), None)?;
        for &(x, value) in &own {
            cursor.sheet.write_number(cursor.row, 1, x)?;
            figure(cursor, 2, y.unit, value)?;
            cursor.row += 1;
        }
        let block = Block { sheet: cursor.sheet.name(), first, last: cursor.row - 1, column: 2 };
        let drawn = block.add_to(&mut chart);
        if own.iter().any(|it| it.1.interval.is_some()) {
            drawn.set_y_error_bars(&block.error_bars());
        }
        // A name that is read from a cell cannot be taken for a formula.
        drawn.set_name((&*block.sheet, first, 0));
        let mut line = ChartLine::new().set_color(colour).set_width(1.5).clone();
        let marker = ChartMarker::new()
            .set_type(ChartMarkerType::Circle)
            .set_size(4)
            .set_format(&mut fill(colour))
            .clone();
        match each.stroke {
            Stroke::Bars(_) => drawn.set_gap(20).set_format(&mut fill(BAR_COLOUR)),
            Stroke::Line => drawn.set_format(&mut line).set_marker(&marker),
            Stroke::Dashed => drawn
                .set_format(line.set_dash_type(ChartLineDashType::Dash))
                .set_marker(ChartMarker::new().set_none()),
        };
    }
    label(chart.x_axis(), x, points().map(|it| it.0));
    label(chart.y_axis(), y, points().map(|it| it.1.value));
    match series.len() {
        1 => chart.legend().set_hidden(),
        _ => chart.legend().set_position(ChartLegendPosition::Bottom),
    };
    Ok(chart)
}

fn label(axis: &mut ChartAxis, of: &Axis, values: impl Iterator<Item = f64>) {
    scale(axis.set_name(&of.title), of.unit);
    if let Some(least) = values.reduce(f64::min).filter(|&least| of.is_logarithmic && least > 0.0) {
        axis.set_log_base(10).set_min(libm::exp10(libm::log10(least).floor()));
    }
}

pub(super) fn grid(
    cursor: &mut Cursor,
    Grid { headings: labels, rows }: &Grid,
) -> Result<(), XlsxError> {
    headings(cursor, &labels.iter().map(String::as_str).collect::<Vec<_>>(), false)?;
    for (label, patches) in rows {
        // A figure may part from its error.
        let text =
            |it: &Patch| [&[it.text.replacen('\u{a0}', " ", 1)], &it.notes[..]].concat().join(" ");
        let texts: Vec<String> = patches.iter().map(text).collect();
        let colours =
            patches.iter().map(|it| Format::new().set_background_color(colour_of(it.tone)));
        let cells = texts.iter().map(String::as_str).zip(colours);
        cursor.wrapped_line(
            &[(&**label, Format::new())].into_iter().chain(cells).collect::<Vec<_>>(),
            FormatAlign::Right,
        )?;
    }
    Ok(())
}
