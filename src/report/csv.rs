//! CSV files: UTF-8, one header row, and `variant` first.

use std::fmt::Write as _;
use std::io::{self, Write as _};

use super::{Draft, Folder};
use crate::table::{Cell, Table};

/// One variant's part of a file.
pub(crate) struct FilePart {
    file: String,
    /// Written if this is the file's first part.
    header: Vec<u8>,
    rows: Vec<u8>,
}

impl FilePart {
    pub fn of_text(file: &str, text: String) -> Self {
        Self { file: file.to_owned(), header: Vec::new(), rows: text.into_bytes() }
    }

    pub fn of_table(variant: &str, table: &Table) -> Self {
        Self::of_rows(table.name, &table.columns, table.rows.iter().map(|row| (variant, row)))
    }

    /// Each row comes with the name of its variant.
    pub fn of_rows<'a>(
        name: &'static str,
        columns: &[impl AsRef<str>],
        rows: impl Iterator<Item = (&'a str, impl IntoIterator<Item = &'a Cell>)>,
    ) -> Self {
        let header = encode(|writer| {
            writer.write_record(["variant"].into_iter().chain(columns.iter().map(AsRef::as_ref)))
        });
        let mut field = String::new();
        let rows = encode(|writer| {
            for (variant, cells) in rows {
                writer.write_field(as_text(variant, &mut field))?;
                for cell in cells {
                    writer.write_field(as_field(cell, &mut field))?;
                }
                writer.write_record(None::<&[u8]>)?;
            }
            Ok(())
        });
        Self { file: format!("{name}.csv"), header, rows }
    }
}

fn encode(write: impl FnOnce(&mut csv::Writer<&mut Vec<u8>>) -> csv::Result<()>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = csv::WriterBuilder::new().buffer_capacity(512).from_writer(&mut bytes);
    write(&mut writer)
        .and_then(|()| Ok(writer.flush()?))
        .expect("rows of one length can be written to memory");
    drop(writer);
    bytes
}

fn as_field<'a>(cell: &'a Cell, buffer: &'a mut String) -> &'a str {
    if let Cell::Text(text) = cell {
        return as_text(text, buffer);
    }
    buffer.clear();
    // Numbers come out with the fewest digits that read back exactly, and never with an exponent.
    write!(buffer, "{cell}").expect("a string can be written to");
    buffer
}

/// An apostrophe keeps a spreadsheet from taking text for a formula.
fn as_text<'a>(text: &'a str, buffer: &'a mut String) -> &'a str {
    if !text.trim_start().starts_with(['=', '+', '-', '@']) {
        return text;
    }
    buffer.clear();
    buffer.extend(["'", text]);
    buffer
}

/// The files of a run, written side by side as the variants' rows come in.
pub(crate) struct FileSet<'a> {
    folder: &'a Folder<'a>,
    drafts: Vec<Draft>,
}

impl<'a> FileSet<'a> {
    pub fn new(folder: &'a Folder<'a>) -> Self {
        Self { folder, drafts: Vec::new() }
    }

    pub fn append(&mut self, part: &FilePart) -> io::Result<()> {
        if let Some(draft) = self.drafts.iter_mut().find(|draft| draft.name() == part.file) {
            return draft.write_all(&part.rows);
        }
        let mut draft = self.folder.draft(part.file.clone())?;
        draft.write_all(&part.header)?;
        self.drafts.push(draft);
        self.append(part)
    }

    pub fn into_drafts(self) -> Vec<Draft> {
        self.drafts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(variant: &str, row: [Cell; 3]) -> String {
        let mut table = Table::new("test", ["a", "b", "c"]);
        table.push(row);
        let FilePart { header, rows, .. } = FilePart::of_table(variant, &table);
        String::from_utf8([header, rows].concat()).unwrap()
    }

    #[test]
    fn numbers_are_plain_and_unknowns_are_empty() {
        let row = [(-1.25e-7).into(), f64::NAN.into(), (-0.0).into()];
        assert_eq!(written("base", row), "variant,a,b,c\nbase,-0.000000125,,0\n");
    }

    #[test]
    fn text_stays_text() {
        let row = ["@home".into(), "say \"hi\", twice".into(), " -1".into()];
        assert_eq!(
            written("=1+1", row),
            "variant,a,b,c\n'=1+1,'@home,\"say \"\"hi\"\", twice\",' -1\n"
        );
    }
}
