//! A document is a config as written, with its `--set` arguments, before any study has read it.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;

use super::source::{ARGUMENT, Source};
use super::spelling::nearest;
use super::syntax::{parse_argument, parse_document};
use super::value::TableEntry;
use super::{Diagnostic, InputError, Kind, Place, Value};

/// These keys describe the whole run, and so cannot vary.
pub(super) const RUN_KEYS: [&str; 4] = ["game", "study", "name", "baseline"];
pub(super) const RANGE_PARTS: [&str; 3] = ["from", "to", "step"];
/// The value of this key is itself a key.
const SEARCHED_KEY: &str = "search.vary";
const TABLE_EXTENSIONS: [&str; 5] = ["csv", "tsv", "xlsx", "xls", "ods"];

pub(crate) struct Document {
    pub(super) source: Arc<Source>,
    pub(super) entries: Vec<TableEntry>,
    pub(super) set_arguments: Vec<TableEntry>,
}

impl Document {
    pub fn load(path: &Path, assignments: &[String]) -> Result<Self, InputError> {
        let source = Source::read(path).map_err(Diagnostic::nowhere);
        if path.is_file() && is_table(path, &source) {
            let cause = format!("{} is a table, not a config", path.display());
            let help = "a config is a TOML file, which names a chart in `player.strategy`, \
                index plays in `counting.indices` and a Monopoly board in `board`. \
                `simrun init` lists some to start from";
            return Err(Diagnostic::new(cause).help(help).nowhere());
        }
        Self::parse(source?, assignments)
    }

    pub fn parse(source: Arc<Source>, assignments: &[String]) -> Result<Self, InputError> {
        let entries = parse_document(&source)?;
        let set_arguments = assignments.iter().map(|text| parse_assignment(text));
        Ok(Self { source, entries, set_arguments: set_arguments.collect::<Result<_, _>>()? })
    }

    /// Returns the value of one of the [`RUN_KEYS`]. The last `--set` overrides the file.
    pub(super) fn run_key(&self, key: &str) -> Option<&Value> {
        let mut entries = self.entries.iter().chain(&self.set_arguments);
        entries.rfind(|entry| entry.key == key).map(|entry| &entry.value)
    }

    /// Lists the dotted key of every setting, wherever it is given, swept or searched. An empty
    /// section has a dot at its end.
    pub(super) fn paths(&self) -> Vec<String> {
        let mut paths = IndexSet::new();
        add_paths("", &self.entries, &mut paths);
        add_paths("", &self.set_arguments, &mut paths);
        paths.into_iter().collect()
    }

    pub fn path(&self) -> &str {
        &self.source.name
    }

    pub fn names_a_game(&self) -> bool {
        self.run_key("game").is_some()
    }

    /// Returns where the file has a list called `key`, unless it names a game as a config does.
    pub fn list_without_game(&self, key: &str) -> Option<&Place> {
        let find = |key: &str| self.entries.iter().find(|entry| entry.key == key);
        let list = find(key).filter(|entry| matches!(entry.value.kind, Kind::List(_)));
        list.filter(|_| find("game").is_none()).map(|entry| &entry.key_place)
    }

    /// Returns the index in `studies`, a list of (game, study), of the one that the config asks
    /// for. A game's first study is its default.
    pub fn choose_study(&self, studies: &[(&str, &str)]) -> Result<usize, InputError> {
        let mut games: Vec<&str> = studies.iter().map(|&(game, _)| game).collect();
        games.dedup();
        let Some(game) = self.run_key("game") else { return Err(self.missing_game(games[0])) };
        let choose = |key: &str, value: &Value, names: &[&str]| {
            let choice = value.choice(names.iter().copied());
            choice.map_err(|diagnostic| diagnostic.about(key).at(&value.place))
        };
        let game = games[choose("game", game, &games)?];
        let of_game: Vec<usize> = (0..studies.len()).filter(|&at| studies[at].0 == game).collect();
        let names: Vec<&str> = of_game.iter().map(|&at| studies[at].1).collect();
        let study = self.run_key("study").map_or(Ok(0), |study| choose("study", study, &names))?;
        Ok(of_game[study])
    }

    fn missing_game(&self, example: &str) -> InputError {
        let is_misspelt = |entry: &&TableEntry| nearest(&entry.key, RUN_KEYS) == Some("game");
        let misspelt = self.entries.iter().find(is_misspelt).map(|entry| &entry.key_place);
        Diagnostic::new("the config does not say which `game` to study")
            .help(format!("start the file, above any [section], with `game = \"{example}\"`"))
            .at(misspelt.unwrap_or(&self.source.place(0..0)))
    }
}

/// Says whether a file is named as a table is, and does not hold TOML for all that.
pub(super) fn is_table<E>(path: &Path, source: &Result<Arc<Source>, E>) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    // The name of a sheet may follow a workbook's.
    let is_named_so = extension.ends_with(']') || TABLE_EXTENSIONS.contains(&&*extension);
    is_named_so && !source.as_ref().is_ok_and(|source| parse_document(source).is_ok())
}

fn add_paths(prefix: &str, entries: &[TableEntry], paths: &mut IndexSet<String>) {
    for TableEntry { key, value, .. } in entries {
        let path = format!("{prefix}{key}");
        let setting = || path.strip_prefix("sweep.").unwrap_or(&path).to_owned();
        match &value.kind {
            Kind::List(variants) if path == "variant" => {
                variants
                    .iter()
                    .flat_map(|it| it.entries(""))
                    .for_each(|it| add_paths("", it, paths));
            }
            Kind::Text(searched) if path == SEARCHED_KEY => drop(paths.insert(unquoted(searched))),
            Kind::Table(inner) if inner.is_empty() => drop(paths.insert(setting() + ".")),
            Kind::Table(inner)
                if !inner.iter().any(|it| RANGE_PARTS.contains(&&*it.key)) || path == "search" =>
            {
                add_paths(&format!("{path}."), inner, paths)
            }
            _ => drop(paths.insert(setting())),
        }
    }
}

/// A dotted key that stands in text may keep the quotes that TOML would want round a name.
pub(super) fn unquoted(key: &str) -> String {
    key.trim().replace('"', "")
}

fn parse_assignment(text: &str) -> Result<TableEntry, InputError> {
    let source = Source::new(ARGUMENT, text, Default::default());
    let Some((key, written)) = text.split_once('=') else {
        let help = "for example, --set rules.decks=2";
        return Err(Diagnostic::new("--set takes KEY=VALUE")
            .help(help)
            .at(&source.place(0..text.len())));
    };
    let value = parse_argument(&source, text.len() - written.trim_start().len());
    Ok(TableEntry { key: unquoted(key), key_place: source.place(0..key.len()), value })
}
