//! From a TOML file to validated variants. Knows no game: each study reads its own settings.

mod document;
mod error;
mod layers;
mod reader;
mod source;
mod sweep;
#[cfg(test)]
mod tests;
mod value;
mod variants;

pub(crate) use document::Document;
pub(crate) use error::{Complaint, InputError, nearest};
pub use reader::{Reader, Settings};
pub(crate) use source::Source;
pub(crate) use value::{Kind, Value};
pub(crate) use variants::{Labels, Variants};
