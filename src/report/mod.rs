//! Tables to files and to aligned text. Knows no game, and nothing of the engine.

mod csv;
mod folder;
mod text;

pub(crate) use self::csv::{CsvFiles, CsvRows};
pub(crate) use folder::{Draft, Folder};
pub(crate) use text::{Align, TextColumn, count, text_table};
