//! A plot that is a sheet of small tables, or a card, gets a worksheet of its own, which prints on one page.

use rust_xlsxwriter::{Format, FormatAlign, Worksheet, XlsxError};

use super::cells::{PackedCell, heading_format, number_format};
use super::charts;
use super::cursor::Cursor;
use crate::table::{Grid, Plot, SheetEntry, SheetPart};

const COLUMN_WIDTH: f64 = 13.0;

pub(super) fn fill(
    sheet: &mut Worksheet,
    run_name: &str,
    plot: &Plot,
    (parts, grids): (&[SheetPart], &[Grid]),
) -> Result<(), XlsxError> {
    let mut cursor = Cursor::new(sheet)?;
    cursor.sheet.set_portrait().set_print_fit_to_pages(1, 1);
    cursor.sheet.set_column_range_width(1, 8, COLUMN_WIDTH)?;
    cursor.paragraph(&format!("{run_name}: {}", plot.title), 16.0, Format::new().set_bold())?;
    cursor.remark(&plot.caption)?;
    parts.iter().try_for_each(|part| write_part(&mut cursor, part))?;
    grids.iter().try_for_each(|grid| charts::grid(&mut cursor, grid))
}

/// A standard error has a cell of its own, so that both numbers can be computed with.
fn write_part(cursor: &mut Cursor, part: &SheetPart) -> Result<(), XlsxError> {
    let error_of = |entry: &SheetEntry| match entry {
        SheetEntry::Number(_, number) => number.and_then(|it| it.standard_error),
        SheetEntry::Text(_) => None,
    };
    let has_errors = |column: usize| part.rows.iter().any(|row| error_of(&row.1[column]).is_some());
    let mut headings = vec![(part.title.as_str(), heading_format())];
    for (column, heading) in part.headings.iter().enumerate() {
        headings.push((heading, heading_format()));
        headings.extend(has_errors(column).then(|| ("standard error", heading_format())));
    }
    cursor.row += 1;
    cursor.wrapped_line(&headings, FormatAlign::Left)?;
    for (label, entries) in &part.rows {
        let mut cells = vec![(PackedCell::Text(label), Format::new())];
        for (column, entry) in entries.iter().enumerate() {
            let number = |it: Option<f64>| it.map_or(PackedCell::Empty, PackedCell::Number);
            let (cell, format) = match entry {
                SheetEntry::Text(text) => (PackedCell::Text(text), Format::new()),
                SheetEntry::Number(unit, found) => {
                    let format = number_format(*unit, error_of(entry).unwrap_or(0.0));
                    (number(found.map(|it| it.value)), Format::new().set_num_format(format))
                }
            };
            cells.push((cell, format.clone()));
            cells.extend(has_errors(column).then(|| (number(error_of(entry)), format)));
        }
        let cells = cells.iter().zip(0..).map(|((cell, format), column)| (column, *cell, format));
        cursor.line(&cells.collect::<Vec<_>>())?;
    }
    Ok(())
}
