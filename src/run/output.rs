//! The `[output]` keys that every study has. They shape files that all variants share.

use crate::config::{Complaint, InputError, Labels, Reader};
use crate::report::Options;

const DECIMAL_COMMA: &str = "output.decimal_comma";
const BYTE_ORDER_MARK: &str = "output.byte_order_mark";
const XLSX: &str = "output.xlsx";
const XLSX_CELLS: &str = "output.xlsx_cells";
const KEYS: [&str; 4] = [DECIMAL_COMMA, BYTE_ORDER_MARK, XLSX, XLSX_CELLS];

/// A sheet costs many times what a CSV does, so a large sweep's long tables get none by default.
const DEFAULT_SHEET_CELLS: u32 = 1_000_000;
/// More would not fit in the 4 GB of a sheet's file.
const MOST_SHEET_CELLS: u32 = 50_000_000;

pub(super) fn read(reader: &mut Reader) -> Options {
    let decimal_comma = reader.switch(DECIMAL_COMMA, false);
    let byte_order_mark = reader.switch(BYTE_ORDER_MARK, false);
    let has_workbook = reader.switch(XLSX, true);
    let sheet_cells = reader.integer(XLSX_CELLS, DEFAULT_SHEET_CELLS, 0..=MOST_SHEET_CELLS);
    if !has_workbook && reader.is_given(XLSX_CELLS) {
        reader.warn(format!("with `{XLSX}` = false there is no workbook for `{XLSX_CELLS}`"));
    }
    if let Some(key) = KEYS.into_iter().find(|key| reader.is_varied(key)) {
        reader.reject_with(&[key], cannot_vary(key));
    }
    Options { decimal_comma, byte_order_mark, sheet_cells: has_workbook.then_some(sheet_cells) }
}

/// Catches a sweep on the command line, which a reader cannot tell from a fixed value.
pub(super) fn refuse_sweeps(labels: &Labels) -> Result<(), InputError> {
    let swept = labels.keys.iter().find(|key| KEYS.contains(key));
    swept.map_or(Ok(()), |key| Err(cannot_vary(key).nowhere()))
}

fn cannot_vary(key: &str) -> Complaint {
    Complaint::new(format!("`{key}` holds for the whole run, so it cannot vary"))
        .help("set it once, under [output]")
}
