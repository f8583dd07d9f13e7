//! Which files of a results folder simrun wrote, and with what contents.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use crate::files;

const FILE: &str = "outputs";

/// The digests that each file may have. There are two while it is being replaced.
#[derive(Default)]
pub(super) struct Manifest(BTreeMap<String, Vec<u128>>);

pub(super) enum Loaded {
    Whole(Manifest),
    Damaged,
    Absent,
}

impl Manifest {
    pub fn load(folder: &Path) -> io::Result<Loaded> {
        let Some(text) = files::read_if_present(&folder.join(FILE))? else {
            return Ok(Loaded::Absent);
        };
        let mut manifest = Self::default();
        for (digest, name) in text.lines().skip(1).filter_map(|line| line.split_once(' ')) {
            manifest.0.entry(name.to_owned()).or_default().extend(u128::from_str_radix(digest, 16));
        }
        Ok(if manifest.text() == text { Loaded::Whole(manifest) } else { Loaded::Damaged })
    }

    /// A checksum, and then a line for each digest.
    fn text(&self) -> String {
        let lines = self.0.iter().flat_map(|(name, digests)| {
            digests.iter().map(move |digest| format!("{digest:032x} {name}\n"))
        });
        let lines: String = lines.collect();
        format!("{:016x}\n{lines}", xxh3_64(lines.as_bytes()))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn lists(&self, name: &str, digest: u128) -> bool {
        self.0.get(name).is_some_and(|digests| digests.contains(&digest))
    }

    /// Stores the digests that a file may have from now on. With none, the file is not ours.
    pub fn record(&mut self, folder: &Path, name: &str, digests: Vec<u128>) -> io::Result<()> {
        if digests.is_empty() {
            self.0.remove(name);
        } else {
            self.0.insert(name.to_owned(), digests);
        }
        self.save(folder)
    }

    pub fn save(&self, folder: &Path) -> io::Result<()> {
        let text = self.text();
        if files::read_if_present(&folder.join(FILE))?.as_ref() == Some(&text) {
            return Ok(());
        }
        files::replace(folder, FILE, &text)
    }
}

impl<'a> FromIterator<(&'a str, u128)> for Manifest {
    fn from_iter<I: IntoIterator<Item = (&'a str, u128)>>(files: I) -> Self {
        Self(files.into_iter().map(|(name, digest)| (name.to_owned(), vec![digest])).collect())
    }
}
