//! Tables to files. Knows no game, and nothing of the engine.

mod csv;
mod folder;
mod manifest;

pub(crate) use self::csv::{FilePart, FileSet};
pub(crate) use folder::{Draft, Folder, RUN_FILE};
