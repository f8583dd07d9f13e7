//! `simrun init`: the configs that come with simrun, for those who have no checkout.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use rust_xlsxwriter::{Format, Workbook};
use textwrap::WordSeparator::AsciiSpace;

use crate::config::{Diagnostic, loosely};
use crate::run::Failure;

static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/configs");

/// Lists the name and the text of each shipped config.
fn configs() -> impl Iterator<Item = (&'static str, &'static str)> {
    let config = |file: &'static include_dir::File| {
        Some((file.path().to_str()?.strip_suffix(".toml")?, file.contents_utf8()?))
    };
    SHIPPED.files().filter_map(config)
}

/// Each folder of shipped files has what one of them is, and the key that names it in a config.
const PARTS: [(&str, &str, &str); 4] = [
    ("boards", "a Monopoly board", "board"),
    ("positions", "a Monopoly position", "table.position"),
    ("charts", "a blackjack chart", "player.strategy"),
    ("indices", "a file of blackjack index plays", "counting.indices"),
];

/// Finds a shipped file that is not a config, by its name or its path, with what it is and its key.
fn part(
    wanted: &Path,
) -> Option<(&'static include_dir::File<'static>, &'static str, &'static str)> {
    let stem = |path: &Path| loosely(&path.file_stem().unwrap_or_default().to_string_lossy());
    PARTS.into_iter().find_map(|(folder, what, key)| {
        let files = SHIPPED.get_dir(folder)?.files().filter(|it| stem(it.path()) == stem(wanted));
        // A board comes in two forms, of which TOML is the usual one.
        let is_asked_for = |file: &&include_dir::File| {
            let is_toml = |path: &Path| path.extension().is_none_or(|it| it == "toml");
            is_toml(file.path()) == is_toml(wanted)
        };
        Some((files.max_by_key(is_asked_for)?, what, key))
    })
}

/// Returns the first sentence of the comment that a config starts with.
fn summary(config: &str) -> String {
    let lines = config.lines().map_while(|line| line.strip_prefix("# "));
    let comment = lines.collect::<Vec<_>>().join(" ") + " ";
    let ends = [". ", "? "].into_iter().filter_map(|end| comment.find(end));
    comment[..ends.min().map_or(comment.len(), |end| end + 1)].trim_end().to_owned()
}

pub(super) fn listing() -> String {
    let width = configs().map(|(name, _)| name.len()).max().unwrap_or(0);
    let indent = " ".repeat(width + 2);
    let entry = |(name, text)| {
        let options = textwrap::Options::new(100).subsequent_indent(&indent);
        textwrap::fill(&format!("{name:width$}  {}", summary(text)), options) + "\n"
    };
    let parts = SHIPPED.dirs().flat_map(Dir::files).map(|file| file.path().to_string_lossy());
    format!(
        "{}\n`simrun init NAME` writes one to this folder. It can also write a file for a config to name,\n\
        and any of the CSV files as .xlsx:\n\n{}",
        configs().map(entry).collect::<String>(),
        textwrap::fill(
            &parts.collect::<Vec<_>>().join("  "),
            textwrap::Options::new(100).word_separator(AsciiSpace)
        )
    )
}

/// Lists the shipped files whose paths are among these values.
fn named_files(value: &toml::Value) -> Vec<&'static include_dir::File<'static>> {
    match value {
        toml::Value::String(path) => SHIPPED.get_file(path).into_iter().collect(),
        toml::Value::Array(items) => items.iter().flat_map(named_files).collect(),
        toml::Value::Table(table) => table.values().flat_map(named_files).collect(),
        _ => Vec::new(),
    }
}

/// Writes nothing if any file is in the way. Returns what to tell the user.
pub(super) fn write(wanted: &str, folder: &Path) -> Result<String, Failure> {
    let stem = wanted.trim_start_matches("configs/").trim_end_matches(".toml");
    if let Some(part) = part(Path::new(wanted)) {
        return write_part(wanted, part, folder);
    }
    let Some((name, text)) = configs().find(|(name, _)| loosely(name) == loosely(stem)) else {
        let unknown = Diagnostic::new(format!("no config called `{wanted}` comes with simrun"));
        if loosely(stem).starts_with("board") {
            let help = "for a board to start from, try `simrun init boards/classic.csv`, or .xlsx or .toml";
            return Err(unknown.help(help).into());
        }
        let names = configs().map(|(name, _)| name);
        return Err(unknown.help("`simrun init` lists them").suggest(stem, names).into());
    };
    let config = folder.join(format!("{name}.toml"));
    let table = toml::Value::Table(text.parse().expect("a shipped config is valid"));
    let named = named_files(&table).into_iter().map(|it| (folder.join(it.path()), it.contents()));
    // Two configs may name one file.
    let mut files: Vec<(PathBuf, &[u8])> =
        named.filter(|(path, bytes)| !fs::read(path).is_ok_and(|found| found == *bytes)).collect();
    files.sort();
    files.dedup();
    // The commands in its comments are for a checkout, where it is in that folder.
    let text = text.replace(" configs/", " ");
    files.push((config.clone(), text.as_bytes()));

    let (done, config) = (write_new(&files)?, config.to_string_lossy());
    Ok(format!("{done}Run it with: simrun {}", shlex::try_quote(&config).unwrap_or(config.clone())))
}

fn write_part(
    wanted: &str,
    (file, what, key): (&include_dir::File, &str, &str),
    folder: &Path,
) -> Result<String, Failure> {
    let is_csv = file.path().extension().is_some_and(|it| it == "csv");
    let is_workbook = is_csv && wanted.ends_with(".xlsx");
    let path =
        if is_workbook { file.path().with_extension("xlsx") } else { file.path().to_owned() };
    let (setting, shown) = (format!("{key} = {path:?}"), path.display());
    if !wanted.contains(std::path::is_separator) {
        let help = format!("`simrun init {shown}` writes it, for a config with `{setting}`");
        return Err(Diagnostic::new(format!("`{wanted}` is {what}, not a config"))
            .help(help)
            .into());
    }
    if !is_csv && [".csv", ".xlsx"].iter().any(|table| wanted.ends_with(table)) {
        let help = "a board to edit in a spreadsheet is `boards/classic.csv`, or .xlsx";
        return Err(Diagnostic::new(format!("this file comes only as {shown}")).help(help).into());
    }
    let workbook = is_workbook
        .then(|| workbook_of(file.contents()).expect("a shipped table is small and valid"));
    let done = write_new(&[(folder.join(&path), workbook.as_deref().unwrap_or(file.contents()))])?;
    Ok(format!("{done}It is {what}. Use it in a config with: {setting}"))
}

/// Puts a CSV table in a workbook, with its headings fixed at the top.
fn workbook_of(csv: &[u8]) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    for (record, row) in
        csv::ReaderBuilder::new().has_headers(false).from_reader(csv).records().zip(0..)
    {
        for (cell, column) in record?.iter().zip(0..) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number)?,
                Err(_) => sheet.write(row, column, cell)?,
            };
        }
    }
    sheet.set_row_format(0, &Format::new().set_bold())?.set_freeze_panes(1, 0)?.autofit();
    Ok(workbook.save_to_buffer()?)
}

/// Returns a line for each file.
fn write_new(files: &[(PathBuf, &[u8])]) -> Result<String, Failure> {
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let cause = format!("{} already exists, and is left alone", path.display());
        let help = "move it, or choose another folder with --out";
        return Err(Diagnostic::new(cause).help(help).into());
    }
    let mut done = String::new();
    for (path, bytes) in files {
        let failed =
            |error| Failure::WhileRunning(format!("cannot write {}: {error}", path.display()));
        create(path, bytes).map_err(failed)?;
        done += &format!("Wrote {}\n", path.display());
    }
    Ok(done)
}

fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(bytes)
}
