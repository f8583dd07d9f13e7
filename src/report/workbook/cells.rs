//! A cell waits for the workbook packed into a few bytes, and is then written as what it is.

use rust_xlsxwriter::{Color, Format, Worksheet, XlsxError};
use serde::{Deserialize, Serialize};

use crate::table::{Cell, Tone, Unit};

/// Excel keeps 15 digits, so a longer whole number, such as a seed, is written as text.
const MAX_INTEGER: u64 = 999_999_999_999_999;
const MAX_TEXT_CHARS: usize = 32_767;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum PackedCell<'a> {
    Empty,
    Text(&'a str),
    Integer(i64),
    Number(f64),
    Bool(bool),
}

impl<'a> From<&'a Cell> for PackedCell<'a> {
    fn from(cell: &'a Cell) -> Self {
        match *cell {
            Cell::Empty => Self::Empty,
            Cell::Text(ref text) => Self::Text(text),
            Cell::Integer(integer) => Self::Integer(integer),
            Cell::Number(number) => Self::Number(number),
            Cell::Bool(switch) => Self::Bool(switch),
        }
    }
}

#[derive(Default)]
pub(crate) struct PackedCells {
    pub(super) bytes: Vec<u8>,
    pub(super) count: usize,
}

impl PackedCells {
    pub fn push(&mut self, value: PackedCell) {
        postcard::to_io(&value, &mut self.bytes).expect("memory can be written to");
        self.count += 1;
    }

    pub fn values(&self) -> impl Iterator<Item = PackedCell<'_>> {
        let mut rest = &self.bytes[..];
        (0..self.count).map(move |_| {
            let value;
            (value, rest) = postcard::take_from_bytes(rest).expect("it was packed here");
            value
        })
    }
}

/// Without a `format`, the cell takes its column's.
pub(super) fn write_cell(
    sheet: &mut Worksheet,
    (row, column): (u32, u16),
    value: PackedCell,
    format: Option<&Format>,
) -> Result<(), XlsxError> {
    match value {
        PackedCell::Empty => return Ok(()),
        PackedCell::Text(text) => sheet.write_string(row, column, fit_in_cell(text)),
        PackedCell::Integer(integer) if integer.unsigned_abs() > MAX_INTEGER => {
            sheet.write_string(row, column, integer.to_string())
        }
        PackedCell::Integer(integer) => sheet.write_number(row, column, integer as f64),
        PackedCell::Number(number) => sheet.write_number(row, column, number),
        PackedCell::Bool(switch) => sheet.write_boolean(row, column, switch),
    }?;
    format.map_or(Ok(()), |format| sheet.set_cell_format(row, column, format).map(drop))
}

fn fit_in_cell(text: &str) -> String {
    if text.len() > MAX_TEXT_CHARS && text.chars().count() > MAX_TEXT_CHARS {
        return text.chars().take(MAX_TEXT_CHARS - 1).chain(['…']).collect();
    }
    text.to_owned()
}

pub(super) fn number_format(unit: Unit, error: f64) -> String {
    format!("{:.*}{}", unit.decimals_for(error), 0.0, unit.suffix)
}

pub(super) fn heading_format() -> Format {
    Format::new().set_bold().set_background_color(0xE8_EDF2)
}

/// These are the report's colours, but for a heat that stays pale enough for black text.
pub(super) fn colour_of(tone: Tone) -> Color {
    Color::RGB(match tone {
        Tone::Plain => 0xF4_F6F9,
        Tone::Red => 0xF6_B8AE,
        Tone::Yellow => 0xFB_EAA5,
        Tone::Green => 0xA9_DFB8,
        Tone::Blue => 0xA9_CDF5,
        Tone::Violet => 0xD6_BDF0,
        Tone::Heat(heat) => {
            let mix =
                |pale: u8, hot: u8| pale - (f64::from(pale - hot) * heat.clamp(0.0, 1.0)) as u8;
            u32::from_be_bytes([0, mix(0xFF, 0xEF), mix(0xF8, 0x7B), mix(0xE8, 0x47)])
        }
    })
}
