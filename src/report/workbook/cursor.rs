//! A sheet that is meant for reading is written from the top down, one part below another.

use rust_xlsxwriter::{Format, FormatAlign, Worksheet, XlsxError};

use super::cells::{PackedCell, write_cell};

/// A chart's table has a label, an x, a value, the ends of its interval, and the distances to those.
pub(super) const TABLE_COLUMNS: u16 = 7;
const LABEL_WIDTH: f64 = 40.0;
const NUMBER_WIDTH: f64 = 10.0;
const FAINT: u32 = 0x56_6170;
const POINTS_PER_LINE: f64 = 1.4;

pub(super) struct Cursor<'a> {
    pub sheet: &'a mut Worksheet,
    pub row: u32,
}

impl<'a> Cursor<'a> {
    pub fn new(sheet: &'a mut Worksheet) -> Result<Self, XlsxError> {
        sheet.set_screen_gridlines(false).set_landscape().set_print_fit_to_pages(1, 0);
        sheet.set_column_width(0, LABEL_WIDTH)?;
        sheet.set_column_range_width(1, TABLE_COLUMNS - 1, NUMBER_WIDTH)?;
        Ok(Self { sheet, row: 0 })
    }

    /// Writes text across the table's columns. No spreadsheet fits a merged row to its text.
    pub fn paragraph(&mut self, text: &str, size: f64, format: Format) -> Result<(), XlsxError> {
        let width = (LABEL_WIDTH + NUMBER_WIDTH * f64::from(TABLE_COLUMNS - 1)) * 11.0 / size;
        let lines = textwrap::wrap(text, width as usize).len() as f64;
        let format = format.set_font_size(size).set_text_wrap().set_align(FormatAlign::Top);
        self.sheet.merge_range(self.row, 0, self.row, TABLE_COLUMNS - 1, "", &format)?;
        write_cell(self.sheet, (self.row, 0), PackedCell::Text(text), Some(&format))?;
        self.sheet.set_row_height(self.row, (lines * size * POINTS_PER_LINE).min(400.0))?;
        self.row += 1;
        Ok(())
    }

    pub fn heading(&mut self, text: &str) -> Result<(), XlsxError> {
        self.row += 1;
        self.paragraph(text, 13.0, Format::new().set_bold())
    }

    pub fn remark(&mut self, text: &str) -> Result<(), XlsxError> {
        self.paragraph(text, 10.0, Format::new().set_font_color(FAINT))
    }

    /// Writes a table's row of wrapped text, and makes it high enough, which LibreOffice would not.
    pub fn wrapped_line(
        &mut self,
        cells: &[(&str, Format)],
        label: FormatAlign,
    ) -> Result<(), XlsxError> {
        let mut lines = 1;
        for ((text, format), column) in cells.iter().zip(0..) {
            let width = if column == 0 { LABEL_WIDTH } else { NUMBER_WIDTH };
            lines = lines.max(textwrap::wrap(text, width as usize).len());
            let align = if column == 0 { label } else { FormatAlign::Right };
            let format = format.clone().set_align(align).set_text_wrap();
            write_cell(self.sheet, (self.row, column), PackedCell::Text(text), Some(&format))?;
        }
        self.sheet.set_row_height(self.row, (lines as f64 * 11.0 * POINTS_PER_LINE).min(400.0))?;
        self.row += 1;
        Ok(())
    }

    pub fn line(&mut self, cells: &[(u16, PackedCell, &Format)]) -> Result<(), XlsxError> {
        for &(column, cell, format) in cells {
            write_cell(self.sheet, (self.row, column), cell, Some(format))?;
        }
        self.row += 1;
        Ok(())
    }
}
