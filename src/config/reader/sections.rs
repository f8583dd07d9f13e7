//! Some sections are named by the user, as `[bot.careful]` is. A study asks which of them the config
//! has anywhere, and then reads the keys of each in every variant, like any others.

use std::collections::BTreeSet;
use std::sync::Mutex;

use indexmap::IndexSet;

use super::Reader;
use crate::config::Diagnostic;

/// This stands for any name where keys are listed, as in the schema.
pub(in crate::config) const ANY_NAME: &str = "NAME";
/// Every variant reads every section, so their number must have a limit.
const MAX_NAMES: usize = 200;

/// A section is known by its dotted path.
#[derive(Clone, Copy)]
pub(crate) struct Section {
    pub path: &'static str,
    pub name: &'static str,
}

impl Section {
    pub const fn at_top(name: &'static str) -> Self {
        Self { path: name, name }
    }

    pub fn key(self, field: &str) -> &'static str {
        intern(format!("{}.{field}", self.path))
    }
}

/// Gives a key the lifetime of those that are written in the code. Each text is kept only once.
fn intern(key: String) -> &'static str {
    static KEYS: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut keys = KEYS.lock().expect("nothing panics under this lock");
    let key = keys.get(key.as_str()).copied().unwrap_or_else(|| key.leak());
    keys.insert(key);
    key
}

impl Reader<'_> {
    /// Lists the named sections in `parent` that hold only keys. Their names may have dots, as
    /// "St. James Place" has.
    pub(crate) fn named_sections(&mut self, parent: &'static str) -> Vec<Section> {
        self.sections(parent, |rest| rest.rsplit_once('.'))
    }

    /// Lists the named sections in `parent` that may hold sections in turn.
    pub(crate) fn named_outer_sections(&mut self, parent: &'static str) -> Vec<Section> {
        self.sections(parent, |rest| rest.split_once('.'))
    }

    fn sections(
        &mut self,
        parent: &'static str,
        split: fn(&str) -> Option<(&str, &str)>,
    ) -> Vec<Section> {
        let section = |name: &str| {
            let path = intern(format!("{parent}.{name}"));
            Section { path, name: &path[parent.len() + 1..] }
        };
        let paths = self.memos.paths.clone();
        let named = self.once(parent, || {
            let rests = paths.iter().filter_map(|it| it.strip_prefix(parent)?.strip_prefix('.'));
            let names: IndexSet<&str> =
                rests.map(|rest| split(rest).map_or(rest, |(name, _)| name)).collect();
            names.into_iter().take(MAX_NAMES + 1).map(section).collect::<Vec<_>>()
        });
        if named.len() > MAX_NAMES {
            let cause = format!("a config may have {MAX_NAMES} names under [{parent}] at most");
            self.reading.bad_value.get_or_insert(Diagnostic::new(cause).nowhere());
        }
        let example = (self.given.is_none() && named.is_empty()).then(|| section(ANY_NAME));
        named.iter().copied().chain(example).collect()
    }

    /// Returns a key of the section that this variant gives, if there is one.
    pub(crate) fn given_in(&self, section: Section) -> Option<&'static str> {
        let is_within =
            |key: &&str| key.strip_prefix(section.path).is_some_and(|it| it.starts_with('.'));
        self.given?.keys().copied().filter(is_within).min()
    }
}
