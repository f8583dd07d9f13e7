//! This module reads tables as people save them: as text, or as an xlsx workbook.

use std::path::Path;
use std::sync::Arc;

use super::file::{decode, read_bytes, unreadable};
use super::{Diagnostic, InputError, Place, Source, loosely, workbook};

const DELIMITERS: [u8; 4] = *b",;\t|";
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
const XLS_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";

/// A sheet is a text file, or a worksheet written out as CSV so that errors can quote its rows.
pub(crate) struct Sheet {
    /// The title of a text file is empty.
    pub title: String,
    source: Arc<Source>,
}

/// A row is never blank. Its cells are trimmed, and the last is not empty.
pub(crate) struct SheetRow {
    pub cells: Vec<String>,
    pub place: Place,
}

impl SheetRow {
    /// Returns an empty cell beyond the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

impl Sheet {
    /// Returns at least one sheet. A path such as `book.xlsx[S17]` names one. Otherwise, if a
    /// workbook has one called `usual`, only that is returned.
    pub fn read(path: &Path, usual: &str) -> Result<Vec<Self>, Diagnostic> {
        let name = path.display().to_string();
        let named = name.strip_suffix(']').and_then(|name| name.rsplit_once('['));
        let Some((book, title)) = named.filter(|_| !path.exists()) else {
            return Self::of_bytes(&name, &read_bytes(path)?, usual);
        };
        let mut sheets = Self::of_bytes(book, &read_bytes(Path::new(book))?, title)?;
        match sheets.iter().position(|sheet| loosely(&sheet.title) == loosely(title)) {
            Some(found) => Ok(vec![sheets.swap_remove(found)]),
            None if sheets[0].title.is_empty() => {
                Err(Diagnostic::new(format!("{book} is a text file, so it has no sheet `{title}`")))
            }
            None => {
                let titles: Vec<&str> = sheets.iter().map(|sheet| sheet.title.as_str()).collect();
                let diagnostic = Diagnostic::new(format!("{book} has no sheet `{title}`"));
                Err(diagnostic.help(format!("its sheets are {}", titles.join(", "))))
            }
        }
    }

    pub fn of_bytes(name: &str, bytes: &[u8], wanted: &str) -> Result<Vec<Self>, Diagnostic> {
        let refuse = |cause: &str| unreadable(name, cause).help("save it as xlsx or CSV");
        if bytes.starts_with(XLS_SIGNATURE) {
            return Err(refuse("it is an xls workbook, or one with a password"));
        }
        if bytes.starts_with(ZIP_SIGNATURE) {
            let sheet = |(title, text): (String, String)| Self {
                source: Self::of_text(&format!("{name}[{title}]"), &text).source,
                title,
            };
            return match workbook::read(bytes, wanted) {
                Ok(sheets) if sheets.is_empty() => Err(refuse("it has no sheet of cells")),
                Ok(sheets) => Ok(sheets.into_iter().map(sheet).collect()),
                Err(error) => Err(refuse(&format!("it is not a usable xlsx workbook ({error})"))),
            };
        }
        // Codes and amounts are ASCII, so a wrong guess at the code page can garble only names.
        Ok(vec![Self::of_text(name, &decode(bytes).0)])
    }

    pub fn of_text(name: &str, text: &str) -> Self {
        Self { title: String::new(), source: Source::of_text(name, text, Default::default()) }
    }

    /// Splits the rows at the first delimiter that gives a header, and drops the columns that are
    /// wholly empty. Returns `None` if no delimiter gives one.
    pub fn rows(&self, is_header: impl Fn(&SheetRow) -> bool) -> Option<Vec<SheetRow>> {
        let split = |delimiter| without_empty_columns(self.split(delimiter).collect());
        DELIMITERS.into_iter().map(split).find(|rows| rows.iter().any(&is_header))
    }

    /// Does the same for columns that are lined up with spaces. Wide gaps are tried first, since
    /// they leave a cell of several words whole.
    pub fn aligned_rows(&self, is_header: impl Fn(&SheetRow) -> bool) -> Option<Vec<SheetRow>> {
        let split = |gap| self.split_at_spaces(gap);
        ["  ", " "].into_iter().map(split).find(|rows| rows.iter().any(&is_header))
    }

    /// Splits the lines of a text file at each `gap`. A worksheet has real cells, so it gives none.
    pub fn split_at_spaces(&self, gap: &str) -> Vec<SheetRow> {
        let text = if self.title.is_empty() { self.source.text() } else { "" };
        let mut end = 0;
        let row = |line: &str| {
            end += line.len();
            let spaced = line.replace(['\t', '│'], "  ").replace('\u{a0}', " ");
            let cells = spaced.split(gap).map(clean_cell).filter(|cell| !cell.is_empty());
            self.row(cells.map(str::to_owned).collect(), end - line.len())
        };
        text.split_inclusive('\n').filter_map(row).collect()
    }

    /// Returns `None` for a row that is blank, or only draws a line across the table.
    fn row(&self, mut cells: Vec<String>, offset: usize) -> Option<SheetRow> {
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        let is_rule = |cell: &String| cell.chars().all(|each| "-=:+".contains(each));
        (!cells.iter().all(is_rule)).then(|| SheetRow { cells, place: self.source.line(offset) })
    }

    fn split(&self, delimiter: u8) -> impl Iterator<Item = SheetRow> {
        let text = self.source.text();
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter);
        // Text in memory, with rows of any length, has no way to fail.
        builder.from_reader(text.as_bytes()).into_records().flatten().filter_map(move |record| {
            // Bars may mean Markdown, which has marks for bold type and for code.
            let marks: &[char] = if delimiter == b'|' { &['*', '`'] } else { &[] };
            let cells = record.iter().map(|cell| clean_cell(cell).trim_matches(marks).to_owned());
            let offset = record.position().map_or(0, |position| position.byte() as usize);
            let blank_lines = text.bytes().skip(offset).take_while(|&byte| byte == b'\n').count();
            self.row(cells.collect(), offset + blank_lines)
        })
    }

    /// Says how to read this sheet of a workbook alone.
    pub fn help_to_choose(&self) -> String {
        let name = self.source.name.rsplit(std::path::is_separator).next().unwrap_or("");
        format!("to read one sheet of the workbook, name it after the path, as in \"{name}\"")
    }

    /// Makes an error about the sheet as a whole.
    pub fn error(&self, diagnostic: Diagnostic) -> InputError {
        diagnostic.at(&self.source.line(0))
    }
}

fn without_empty_columns(mut rows: Vec<SheetRow>) -> Vec<SheetRow> {
    let mut is_used = vec![false; rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)];
    for row in &rows {
        is_used.iter_mut().zip(&row.cells).for_each(|(used, cell)| *used |= !cell.is_empty());
    }
    for row in &mut rows {
        let mut is_used = is_used.iter();
        row.cells.retain(|_| is_used.next() == Some(&true));
    }
    rows
}

/// Removes stray spaces, and the marks that keep a spreadsheet from converting a cell.
fn clean_cell(cell: &str) -> &str {
    let is_space = |each: char| each.is_whitespace() || "\u{feff}\u{200b}\u{1a}".contains(each);
    let cell = cell.trim_matches(is_space);
    let quoted = cell.trim_start_matches('=').strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    quoted.or(cell.strip_prefix('\'')).unwrap_or(cell).trim_matches(is_space)
}
