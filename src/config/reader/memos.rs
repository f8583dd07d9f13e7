//! Memos keep what is worked out once for many variants, such as the files that they name.

use std::any::{Any, TypeId};
use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use super::Reader;
use crate::config::document::is_table;
use crate::config::{Diagnostic, Document, InputError, Sheet, Source};

#[derive(Default)]
pub(crate) struct Memos {
    known: FxHashMap<u128, Arc<dyn Any + Send + Sync>>,
    /// These are all the dotted keys that the config mentions, in any of its layers.
    pub(super) paths: Arc<[String]>,
}

impl Memos {
    pub fn of(document: &Document) -> Self {
        Self { paths: document.paths().into(), ..Self::default() }
    }
}

fn memo_key<T: Any>(key: impl Hash) -> u128 {
    let mut digest = Xxh3::new();
    (TypeId::of::<T>(), key).hash(&mut digest);
    digest.digest128()
}

impl Reader<'_> {
    /// Does `work` once for all the variants that give the same `key`.
    pub(crate) fn once<T: Any + Send + Sync>(
        &mut self,
        key: impl Hash,
        work: impl FnOnce() -> T,
    ) -> Arc<T> {
        let known = self.memos.known.entry(memo_key::<T>(key)).or_insert_with(|| Arc::new(work()));
        known.clone().downcast().expect("the key covers the type")
    }

    /// Parses the file whose path is the text of `key`. `keywords` are what else the key may say.
    /// It is parsed again only for another `context`.
    pub(crate) fn file<T: Any + Send + Sync>(
        &mut self,
        key: &'static str,
        keywords: &[&str],
        context: impl Hash,
        parse: impl FnOnce(&Arc<Source>) -> Result<T, InputError>,
    ) -> Option<Arc<T>> {
        self.load(key, keywords, context, |path| Source::read(path).map(|source| parse(&source)))
    }

    /// Does the same for a table, in a text file or a workbook. If a workbook has a sheet called
    /// `title`, as simrun's own have, only that sheet is read.
    pub(crate) fn table_file<T: Any + Send + Sync>(
        &mut self,
        key: &'static str,
        keywords: &[&str],
        (title, context): (&str, impl Hash),
        parse: impl FnOnce(&[Sheet]) -> Result<T, InputError>,
    ) -> Option<Arc<T>> {
        self.load(key, keywords, context, |path| Sheet::read(path, title).map(|all| parse(&all)))
    }

    /// Does the same for a file that may be TOML or, if its extension says so, a table.
    pub(crate) fn toml_or_table_file<T: Any + Send + Sync>(
        &mut self,
        key: &'static str,
        keywords: &[&str],
        parse_toml: impl FnOnce(&Arc<Source>) -> Result<T, InputError>,
        parse_table: impl FnOnce(&[Sheet]) -> Result<T, InputError>,
    ) -> Option<Arc<T>> {
        self.load(key, keywords, (), |path| match Source::read(path) {
            source if !is_table(path, &source) => source.map(|source| parse_toml(&source)),
            _ => Sheet::read(path, key).map(|sheets| parse_table(&sheets)),
        })
    }

    /// `read` gives the outer error if it cannot get at the contents, and the inner if they are
    /// bad.
    fn load<T: Any + Send + Sync>(
        &mut self,
        key: &'static str,
        keywords: &[&str],
        context: impl Hash,
        read: impl FnOnce(&Path) -> Result<Result<T, InputError>, Diagnostic>,
    ) -> Option<Arc<T>> {
        let (value, _) = self.given(key)?;
        let (written, path) = (value.as_text()?, value.as_path()?);
        let memo = memo_key::<T>((&path, context));
        if let Some(known) = self.memos.known.get(&memo) {
            return known.clone().downcast().ok();
        }
        let contents = read(&path).map_err(|diagnostic| {
            let meant_as_path = written.contains(['.', '/', '\\']);
            let keywords = keywords.iter().copied().filter(|_| !meant_as_path);
            let note = format!(
                "`{key}` names a file, relative to the config (or, in --set, to the current folder)"
            );
            diagnostic.suggest(written, keywords).at(&value.place).note(note)
        });
        let contents = self.keep_error(contents)?;
        let note = || format!("the file is named at {}", value.place.describe());
        let parsed = Arc::new(self.keep_error(contents.map_err(|error| error.note(note())))?);
        self.memos.known.insert(memo, parsed.clone());
        Some(parsed)
    }
}
