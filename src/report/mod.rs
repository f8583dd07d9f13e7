//! Tables to files and to aligned text. Knows no game, and nothing of the engine.

mod csv;
mod folder;
mod manifest;
mod text;

pub(crate) use self::csv::{CsvFiles, CsvRows};
pub(crate) use folder::{Draft, Folder, RUN_FILE};
pub(crate) use text::{Align, TextColumn, count, text_table};
