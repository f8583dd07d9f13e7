//! Sorts a document's entries into the base settings, named variants and sweep axes, and refuses
//! any key that the study does not have.

use rustc_hash::FxHashMap;

use super::document::{Document, RUN_KEYS};
use super::reader::Memos;
use super::source::Place;
use super::sweep::{Axis, decimal_comma_warning};
use super::value::Entry;
use super::{Complaint, InputError, Kind, Reader, Value, nearest};

/// The dotted keys of a study's settings, in the order in which it reads them.
#[derive(Default)]
pub(super) struct Keys {
    pub names: Vec<&'static str>,
    numbers: FxHashMap<&'static str, usize>,
}

impl Keys {
    /// Reading nothing shows which keys `read` asks for.
    pub fn asked_by<T>(read: impl Fn(&mut Reader) -> T) -> Self {
        let (no_keys, mut memos) = (Self::default(), Memos::default());
        let mut reader = Reader::new(&no_keys, &[], &mut memos);
        read(&mut reader);
        let names: Vec<&'static str> = reader.keys_read().collect();
        Self { numbers: names.iter().copied().zip(0..).collect(), names }
    }

    pub fn number(&self, key: &str) -> Option<usize> {
        self.numbers.get(key).copied()
    }

    fn in_section(&self, section: &str) -> impl Iterator<Item = &'static str> {
        self.names.iter().filter_map(move |name| name.strip_prefix(section)?.strip_prefix('.'))
    }

    /// Adds the settings under `entry` to `found`. Keys may be nested, dotted or quoted.
    pub fn collect(
        &self,
        section: &str,
        entry: &Entry,
        found: &mut Vec<Assignment>,
    ) -> Result<(), InputError> {
        let key =
            if section.is_empty() { entry.key.clone() } else { format!("{section}.{}", entry.key) };
        if let Some(number) = self.number(&key) {
            if let Some(earlier) = found.iter().find(|earlier| earlier.key == number) {
                let error = Complaint::new(format!("`{key}` is given twice")).at(&entry.key_place);
                return Err(error.note(format!("it is also at {}", earlier.key_place.describe())));
            }
            found.push(Assignment {
                key: number,
                key_place: entry.key_place.clone(),
                value: entry.value.clone(),
            });
            return Ok(());
        }
        match (&entry.value.kind, self.in_section(&key).next()) {
            (Kind::Table(entries), Some(_)) => {
                entries.iter().try_for_each(|entry| self.collect(&key, entry, found))
            }
            (_, Some(example)) => {
                let complaint = entry.value.is_not("a section of settings").about(&key);
                Err(complaint
                    .help(format!("one of its keys is `{key}.{example}`"))
                    .at(&entry.key_place))
            }
            (_, None) => Err(self.unknown(section, &key, &entry.value).at(&entry.key_place)),
        }
    }

    fn unknown(&self, section: &str, key: &str, value: &Value) -> Complaint {
        let last_part = key.rsplit('.').next().unwrap_or(key);
        let complaint = Complaint::new(format!("unknown key `{key}`"));
        if RUN_KEYS.contains(&last_part) {
            return complaint.help(format!(
                "`{last_part}` holds for the whole run: put it at the top of the file, above any [section]"
            ));
        }
        let mut sections: Vec<&str> =
            self.names.iter().filter_map(|name| Some(name.split_once('.')?.0)).collect();
        sections.dedup();
        let top_level = sections.into_iter().chain(["sweep", "variant"]).chain(RUN_KEYS);
        let looks_like_section =
            matches!(value.kind, Kind::Table(_) | Kind::List(_)) && section.is_empty();
        let as_section = nearest(key, top_level.clone()).filter(|_| looks_like_section);
        if let Some(spelling) =
            as_section.or_else(|| nearest(key, self.names.iter().copied().chain(top_level.clone())))
        {
            return complaint.help(format!("did you mean `{spelling}`?"));
        }
        let section = key.rsplit_once('.').map_or("", |(section, _)| section);
        let siblings: Vec<&str> = self.in_section(section).collect();
        if siblings.is_empty() {
            let plain_keys = self.names.iter().copied().filter(|name| !name.contains('.'));
            complaint.help(format!(
                "a config has {}",
                plain_keys.chain(top_level).collect::<Vec<_>>().join(", ")
            ))
        } else {
            complaint.help(format!("[{section}] has {}", siblings.join(", ")))
        }
    }
}

#[derive(Clone)]
pub(super) struct Assignment {
    /// The number of the key.
    pub key: usize,
    pub key_place: Place,
    pub value: Value,
}

pub(super) struct NamedVariant {
    pub name: String,
    pub place: Place,
    pub assignments: Vec<Assignment>,
}

#[derive(Default)]
pub(super) struct Layers {
    pub base: Vec<Assignment>,
    pub named: Vec<NamedVariant>,
    /// In file order.
    pub axes: Vec<Axis>,
    /// From `--set`. No other layer has these keys.
    pub forced: Vec<Assignment>,
    pub warnings: Vec<String>,
}

impl Layers {
    pub fn new(document: &Document, keys: &Keys) -> Result<Self, InputError> {
        let mut layers = Self::default();
        let mut swept = Vec::new();
        for entry in &document.entries {
            match entry.key.as_str() {
                "variant" => layers.named = named_variants(&entry.value, keys)?,
                key if RUN_KEYS.contains(&key) => {}
                _ => collect_setting_or_sweep(entry, keys, &mut layers.base, &mut swept)?,
            }
        }
        // TOML groups dotted keys by their first part, which loses their order in the file.
        swept.sort_by_key(|assignment| assignment.key_place.range().start);
        refuse_swept_overrides(&layers.named, &swept, keys)?;

        for argument in
            document.arguments.iter().filter(|entry| !RUN_KEYS.contains(&entry.key.as_str()))
        {
            let (mut fixed, mut axes) = (Vec::new(), Vec::new());
            collect_setting_or_sweep(argument, keys, &mut fixed, &mut axes)?;
            for assignment in fixed {
                if swept.extract_if(.., |axis| axis.key == assignment.key).count() > 0 {
                    layers.warnings.push(format!(
                        "--set fixes `{}`, so it is not swept",
                        keys.names[assignment.key]
                    ));
                }
                layers.withdraw(assignment.key, keys);
                layers.forced.push(assignment);
            }
            for axis in axes {
                layers.withdraw(axis.key, keys);
                match swept.iter_mut().find(|earlier| earlier.key == axis.key) {
                    Some(earlier) => *earlier = axis,
                    None => swept.push(axis),
                }
            }
        }
        layers.warnings.extend(swept.iter().filter_map(|axis| decimal_comma_warning(axis, keys)));
        layers.axes = Axis::expand_all(swept, layers.named.len(), keys)?;
        Ok(layers)
    }

    /// Removes a key that the command line sets from the layers that it overrides.
    fn withdraw(&mut self, key: usize, keys: &Keys) {
        let remove = |assignments: &mut Vec<Assignment>| {
            assignments.extract_if(.., |each| each.key == key).count()
        };
        remove(&mut self.base);
        remove(&mut self.forced);
        if self.named.iter_mut().map(|variant| remove(&mut variant.assignments)).sum::<usize>() > 0
        {
            self.warnings
                .push(format!("--set overrides `{}` in the named variants too", keys.names[key]));
        }
    }
}

fn collect_setting_or_sweep(
    entry: &Entry,
    keys: &Keys,
    settings: &mut Vec<Assignment>,
    swept: &mut Vec<Assignment>,
) -> Result<(), InputError> {
    match (entry.key.strip_prefix("sweep"), &entry.value.kind) {
        (Some(""), Kind::Table(entries)) => {
            entries.iter().try_for_each(|entry| keys.collect("", entry, swept))
        }
        (Some(""), _) => {
            let complaint = entry.value.is_not("a section").about("sweep");
            Err(complaint.help("write [sweep], with single brackets").at(&entry.key_place))
        }
        (Some(rest), _) if rest.starts_with('.') => {
            keys.collect("", &Entry { key: rest[1..].to_owned(), ..entry.clone() }, swept)
        }
        _ if entry.key == "variant" => Err(Complaint::new("--set cannot add named variants")
            .help("use --set sweep.KEY=[...]")
            .at(&entry.key_place)),
        _ => keys.collect("", entry, settings),
    }
}

fn named_variants(value: &Value, keys: &Keys) -> Result<Vec<NamedVariant>, InputError> {
    let misshapen = |value: &Value| {
        let complaint = Complaint::new("`variant` must be a list of tables");
        complaint.help("start each one with [[variant]], in double brackets").at(&value.place)
    };
    let Kind::List(items) = &value.kind else { return Err(misshapen(value)) };
    let named_variant = |item: &Value| {
        let Kind::Table(entries) = &item.kind else { return Err(misshapen(item)) };
        let (names, settings): (Vec<&Entry>, Vec<&Entry>) =
            entries.iter().partition(|entry| entry.key == "name");
        let mut assignments = Vec::new();
        settings.into_iter().try_for_each(|entry| keys.collect("", entry, &mut assignments))?;
        let Some(Entry { value, .. }) = names.first() else {
            return Err(Complaint::new("this variant has no `name`")
                .help("add a line such as `name = \"Downtown\"`")
                .at(&item.place));
        };
        let name = value.name().map_err(|complaint| complaint.about("name").at(&value.place))?;
        Ok(NamedVariant { name: name.to_owned(), place: value.place.clone(), assignments })
    };
    items.iter().map(named_variant).collect()
}

/// One of the two values would have to be ignored.
fn refuse_swept_overrides(
    named: &[NamedVariant],
    swept: &[Assignment],
    keys: &Keys,
) -> Result<(), InputError> {
    for assignment in named.iter().flat_map(|variant| &variant.assignments) {
        if let Some(axis) = swept.iter().find(|axis| axis.key == assignment.key) {
            let cause = format!("`{}` is both swept and set by a variant", keys.names[axis.key]);
            let complaint = Complaint::new(cause)
                .help("each variant is crossed with the whole grid: remove one of the two");
            return Err(complaint
                .at(&assignment.key_place)
                .note(format!("it is swept at {}", axis.key_place.describe())));
        }
    }
    Ok(())
}
