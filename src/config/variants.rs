//! This module crosses the named variants with the grid, and validates and names each variant.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde_json::{Map, Value as Json, json};

use super::keys::{ForeignKey, Keys};
use super::layers::{Layers, NamedVariant};
use super::reader::{GivenValues, Memos, Reading};
use super::spelling::last_part;
use super::{Diagnostic, Document, InputError, Reader, Rereader, Value};
use crate::table::Cell;

/// A config with no sweep and no named variants has one variant, which has this name.
const BASE_NAME: &str = "base";

pub(crate) struct Variants<T> {
    pub settings: Vec<T>,
    pub labels: Labels,
    pub baseline: usize,
    /// This is the config with its defaults filled in and its ranges listed.
    pub resolved: Map<String, Json>,
    pub warnings: Vec<String>,
    pub rereader: Rereader,
}

/// The labels tell the variants apart in the results.
#[derive(Default)]
pub(crate) struct Labels {
    pub names: Vec<String>,
    /// These dotted keys vary. Those of the grid come first.
    pub keys: Vec<&'static str>,
    /// Each variant has a row here, with the value of each of `keys`.
    pub values: Vec<Vec<Cell>>,
    /// The first of `keys` are the axes of the grid, and have this many values each.
    pub axes: Vec<usize>,
    /// Each `[[variant]]` name stands for one whole grid of variants.
    pub groups: Vec<String>,
    /// Every key is listed, with its value if that is the same in all variants.
    pub shared: Vec<(&'static str, Option<Cell>)>,
}

impl<T> Variants<T> {
    pub fn expand(
        document: &Document,
        read: &dyn Fn(&mut Reader) -> T,
        foreign: ForeignKey,
    ) -> Result<Self, InputError> {
        let mut memos = Memos::of(document);
        let keys = Keys::read_by(&|reader| drop(read(reader)), &mut memos, foreign)?;
        let mut layers = Layers::new(document, &keys)?;
        let mut read = |given: GivenValues| Reader::run(Some(&given), &mut memos, read);

        let displaced = read(layers.given(None, Some(0))).1.displaced;
        for axis in layers.axes.extract_if(.., |axis| displaced.contains(&axis.key)) {
            let key = axis.key;
            layers.warnings.push(format!("--set stands instead of `{key}`, so it is not swept"));
        }
        // A base value that every variant overrides must still be a good one.
        let (_, base) = read(layers.given(None, None));
        base.bad_value.map_or(Ok(()), Err)?;

        let mut labels = Labels::new(&layers, &keys);
        let (mut settings, mut warnings) = (Vec::new(), BTreeSet::new());
        for index in 0..layers.variant_count() {
            let named = layers.named.get(index / layers.grid_size());
            let (variant, mut reading) = read(layers.given(named, Some(index)));
            warnings.extend(reading.warnings.drain(..));
            labels.push(named, layers.grid_point(index), reading)?;
            settings.push(variant);
        }
        refuse_repeated_names(&labels, &layers)?;

        let baseline = baseline(document, &labels)?;
        let resolved = resolved_config(base.resolved, &labels, &layers);
        labels.drop_constant_columns();
        let warnings = layers.warnings.drain(..).chain(warnings).collect();
        let rereader = Rereader { layers, memos: memos.into(), keys: keys.with_numbers() };
        Ok(Self { settings, labels, baseline, resolved, warnings, rereader })
    }
}

impl Labels {
    fn new(layers: &Layers, all_keys: &Keys) -> Self {
        let overrides = layers.named.iter().flat_map(|named| &named.settings);
        let overridden: BTreeSet<_> =
            overrides.map(|it| (all_keys.index_of(it.key), it.key)).collect();
        let swept = layers.axes.iter().map(|axis| axis.key);
        let keys = swept.chain(overridden.into_iter().map(|(_, key)| key)).collect();
        let groups = layers.named.iter().map(|named| named.name.clone()).collect();
        Self {
            keys,
            axes: layers.axes.iter().map(|axis| axis.values.len()).collect(),
            groups,
            ..Self::default()
        }
    }

    /// Adds the name and values of the next variant, unless reading it gave an error.
    fn push<'a>(
        &mut self,
        named: Option<&NamedVariant>,
        grid_point: impl Iterator<Item = &'a Value>,
        mut reading: Reading,
    ) -> Result<(), InputError> {
        reading.bad_value.take().map_or(Ok(()), Err)?;
        if self.names.is_empty() {
            self.shared =
                reading.resolved.iter().map(|(key, cell)| (*key, Some(cell.clone()))).collect();
        }
        for ((_, shared), (_, own)) in self.shared.iter_mut().zip(&reading.resolved) {
            shared.take_if(|shared| shared != own);
        }
        let take_cell = |key: &&str| reading.cell_mut(key).map(std::mem::take).unwrap_or_default();
        let mut values: Vec<Cell> = self.keys.iter().map(take_cell).collect();
        // A study shows no value for a key that is moot, but a swept one still tells variants apart.
        for (cell, swept) in values.iter_mut().zip(grid_point).filter(|it| *it.0 == Cell::Empty) {
            *cell = swept.as_cell();
        }
        let swept = &self.keys[..self.axes.len()];
        let mut parts = Vec::from_iter(named.map(|named| named.name.clone()));
        for (key, value) in swept.iter().zip(&values) {
            parts.push(format!("{}={value}", short_name(key, swept, &[])));
        }
        let name = parts.join(", ");
        match reading.conflict {
            Some(conflict) if name.is_empty() => return Err(conflict),
            Some(conflict) => return Err(conflict.note(format!("in the variant `{name}`"))),
            None => self.names.push(if name.is_empty() { BASE_NAME.to_owned() } else { name }),
        }
        self.values.push(values);
        Ok(())
    }

    /// Drops the keys that named variants set, but all to the same value.
    fn drop_constant_columns(&mut self) {
        for column in (self.axes.len()..self.keys.len()).rev() {
            if self.values.iter().all(|values| values[column] == self.values[0][column]) {
                self.keys.remove(column);
                self.values.iter_mut().for_each(|values| drop(values.remove(column)));
            }
        }
    }

    /// Names a key's column by its last part, unless another key or one of `taken` has that too.
    pub fn column(&self, key: &'static str, taken: &[&str]) -> &'static str {
        short_name(key, &self.keys, taken)
    }

    /// Returns the `[[variant]]` name of a variant, if the config has any.
    pub fn group(&self, variant: usize) -> Option<&str> {
        self.groups.get(variant * self.groups.len() / self.names.len()).map(String::as_str)
    }
}

fn short_name(key: &'static str, keys: &[&str], taken: &[&str]) -> &'static str {
    let short = last_part(key);
    let is_shared = keys.iter().any(|&other| other != key && last_part(other) == short);
    if is_shared || taken.contains(&short) { key } else { short }
}

fn refuse_repeated_names(labels: &Labels, layers: &Layers) -> Result<(), InputError> {
    let (names, mut seen) = (&labels.names, FxHashSet::default());
    let Some(repeat) = names.iter().position(|name| !seen.insert(name)) else { return Ok(()) };
    let diagnostic = Diagnostic::new(format!("two variants are both called `{}`", names[repeat]));
    if repeat >= layers.grid_size() {
        let named = &layers.named[repeat / layers.grid_size()];
        return Err(diagnostic.help("give each variant its own name").at(&named.place));
    }
    // The first repeat differs from the first variant in the repeated value alone.
    let mut pairs = layers.grid_point(repeat).zip(layers.grid_point(0));
    let diagnostic = diagnostic.help("the sweep lists one value twice");
    Err(match pairs.find(|&(value, first)| !std::ptr::eq(value, first)) {
        Some((value, _)) => diagnostic.at(&value.place),
        None => diagnostic.nowhere(),
    })
}

/// Finds the baseline variant. A `[[variant]]` name stands for its first point of the grid.
fn baseline(document: &Document, labels: &Labels) -> Result<usize, InputError> {
    let Some(value) = document.run_key("baseline") else { return Ok(0) };
    let wanted = value.as_text();
    let find = |matches: &dyn Fn(&str) -> bool| {
        let in_group = |&variant: &usize| labels.group(variant).is_some_and(matches);
        let by_name = labels.names.iter().position(|name| matches(name));
        by_name.or_else(|| (0..labels.names.len()).find(in_group))
    };
    // `Value::is` will not do, since a hyphen in these names can be a minus sign.
    let plain = |name: &str| name.to_lowercase().replace(' ', "");
    let in_any_case = || find(&|name| Some(plain(name)) == wanted.map(plain));
    find(&|name| Some(name) == wanted).or_else(in_any_case).ok_or_else(|| {
        let names = labels.groups.iter().chain(&labels.names).take(10_000).map(String::as_str);
        let diagnostic = value.is_not("the name of a variant").about("baseline");
        let diagnostic = diagnostic.help("--dry-run, without `baseline`, lists the names");
        diagnostic.suggest(wanted.unwrap_or(""), names).at(&value.place)
    })
}

fn resolved_config(base: Vec<(&str, Cell)>, labels: &Labels, layers: &Layers) -> Map<String, Json> {
    let mut config = Map::new();
    for (key, cell) in base {
        match key.split_once('.') {
            // The many keys of subsections are listed only where they are in use.
            Some((_, rest)) if rest.contains('.') && cell == Cell::Empty => {}
            Some((section, key)) => {
                config.entry(section).or_insert(json!({}))[key] = cell.to_json()
            }
            None => drop(config.insert(key.to_owned(), cell.to_json())),
        }
    }

    let (mut sweep, mut stride) = (json!({}), layers.grid_size());
    for (column, axis) in layers.axes.iter().enumerate() {
        stride /= axis.values.len();
        let rows = labels.values.iter().step_by(stride).take(axis.values.len());
        sweep[axis.key] = rows.map(|row| row[column].to_json()).collect();
    }

    let first_rows = labels.values.iter().step_by(layers.grid_size());
    let named = layers.named.iter().zip(first_rows).map(|(named, row)| {
        let mut variant = json!({ "name": named.name });
        for (&key, value) in labels.keys.iter().zip(row) {
            if named.settings.iter().any(|setting| setting.key == key) {
                variant[key] = value.to_json();
            }
        }
        variant
    });
    config.extend([("sweep".to_owned(), sweep), ("variant".to_owned(), named.collect())]);
    config
}
