//! This module writes `results.xlsx`, which has the answer, a sheet for each table, and charts.

mod cells;
mod charts;
mod cursor;
mod front;
mod page;
mod sheet;
mod table;

use std::io::{self, Cursor, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Workbook, XlsxError};

use super::Answer;
use crate::panics::catch_quietly;
use crate::table::{Drawing, Plot};

pub(super) use cells::{PackedCell, PackedCells};
pub(crate) use sheet::WorkbookSheet;

pub(crate) const WORKBOOK_FILE: &str = "results.xlsx";

/// A longer sheet goes through a temporary file, and not through memory.
const MAX_ROWS_IN_MEMORY: usize = 2_000;

pub(crate) struct WorkbookContents<'a> {
    pub answer: &'a Answer,
    /// These plots of the baseline follow the answer's own.
    pub of_baseline: &'a [Plot],
    pub sheets: &'a [WorkbookSheet],
}

/// The same contents always give the same bytes. It fails soon after `halt` is set.
pub(super) fn workbook(
    contents: &WorkbookContents,
    temp_dir: &Path,
    halt: &AtomicBool,
) -> io::Result<Vec<u8>> {
    let failure = |cause: &str| io::Error::other(format!("{WORKBOOK_FILE}: {cause}"));
    match catch_quietly(|| build(contents, temp_dir, halt)) {
        Ok(Ok(bytes)) => Ok(bytes),
        Ok(Err(XlsxError::IoError(error) | XlsxError::TempFileError(_, error))) => Err(error),
        Ok(Err(other)) => Err(failure(&other.to_string())),
        // The library panics if it cannot write to a temporary file.
        Err(_) => Err(failure("is the disk full?")),
    }
}

fn build(
    &WorkbookContents { answer, of_baseline, sheets }: &WorkbookContents,
    temp_dir: &Path,
    halt: &AtomicBool,
) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let fixed_date = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&fixed_date));
    workbook.set_zip_compression_level(2).set_tempdir(temp_dir)?;
    // A study in another crate may have a table of either name.
    let free = |name: &str| match sheets.iter().any(|it| it.name.eq_ignore_ascii_case(name)) {
        true => format!("simrun {name}"),
        false => name.to_owned(),
    };
    let mut plots: Vec<&Plot> =
        answer.plots.iter().chain(of_baseline).filter(|it| charts::can_draw(it)).collect();
    let main =
        plots.iter().position(|plot| charts::has_chart(plot)).map(|first| plots.remove(first));
    front::fill_answer(workbook.add_worksheet().set_name(free("answer"))?, answer, main)?;
    for plot in of_baseline {
        let (name, parts, grids) = match &plot.drawing {
            Drawing::Sheet(name, parts) => (*name, parts, &[][..]),
            Drawing::Card(parts, grids, _) => ("card", parts, &grids[..]),
            _ => continue,
        };
        page::fill(workbook.add_worksheet().set_name(name)?, &answer.name, plot, (parts, grids))?;
    }
    if !plots.is_empty() {
        front::fill_charts(workbook.add_worksheet().set_name(free("charts"))?, &plots)?;
    }
    for sheet in sheets {
        let omission = sheet.omission();
        let worksheet = if omission.is_none() && sheet.rows() > MAX_ROWS_IN_MEMORY {
            workbook.add_worksheet_with_low_memory()?
        } else {
            workbook.add_worksheet()
        };
        // A study's own table may have a name that Excel refuses. Its sheet is then numbered.
        worksheet.set_name(sheet.name).ok();
        match omission {
            Some(omission) => drop(worksheet.write_string(0, 0, omission + ".")?),
            None => table::fill(worksheet, sheet, halt)?,
        }
    }
    let mut buffer = HaltingBuffer { bytes: Cursor::default(), halt: Some(halt) };
    workbook.save_to_writer(&mut buffer)?;
    Ok(buffer.bytes.into_inner())
}

fn check(halt: &AtomicBool) -> io::Result<()> {
    if halt.load(Ordering::Relaxed) { Err(io::Error::other("halted")) } else { Ok(()) }
}

/// This stops the compression. Only one write fails, so that the archive still closes quietly.
struct HaltingBuffer<'a> {
    bytes: Cursor<Vec<u8>>,
    halt: Option<&'a AtomicBool>,
}

impl Write for HaltingBuffer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.halt.map_or(Ok(()), check).inspect_err(|_| self.halt = None)?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for HaltingBuffer<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}
