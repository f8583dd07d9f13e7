//! This module turns a TOML file into validated variants. It knows no game, since each study reads
//! its own settings.

mod document;
mod error;
mod fields;
mod file;
mod form;
mod keys;
mod layers;
mod money;
mod name;
mod reader;
mod rereader;
mod schema;
mod sheet;
mod source;
mod spelling;
mod sweep;
mod syntax;
#[cfg(test)]
mod tests;
mod value;
mod variants;
mod workbook;

pub(crate) use document::Document;
pub(crate) use error::{Diagnostic, InputError};
pub(crate) use fields::Fields;
pub(crate) use form::Form;
pub(crate) use keys::{ForeignKey, keys_of};
pub(crate) use money::{A_SUM, Sum, whole_sum};
pub(crate) use reader::Section;
pub use reader::{Reader, Settings};
pub(crate) use rereader::{NumericKey, Rereader};
pub(crate) use schema::Schema;
pub(crate) use sheet::{Sheet, SheetRow};
pub(crate) use source::{Place, Source};
pub(crate) use spelling::{loosely, nearest, switch};
pub(crate) use value::{Kind, TableEntry, Value};
pub(crate) use variants::{Labels, Variants};
