//! The keys under which work is stored. `docs/store.md` says how they stay stable.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::stored::to_bytes;

/// Raise this whenever a seed would give other blocks, batches or checkpoints in any study.
const STREAM_VERSION: u32 = 1;

/// The names that a config has for a study, and the version of its results.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct StudyId {
    pub game: &'static str,
    pub name: &'static str,
    /// Raising the version orphans all of the study's stored work.
    pub version: u32,
}

/// A digest of all that some stored work depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Key(pub [u8; 16]);

impl Key {
    pub(super) const ALL: RangeInclusive<Self> = Self([u8::MIN; 16])..=Self([u8::MAX; 16]);
    /// The keys of one game's blocks have this many first bytes in common, whatever the strategy.
    const SHARED_BYTES: usize = 8;

    pub fn of(value: &impl Serialize) -> Self {
        Self(xxh3_128(&to_bytes(value)).to_le_bytes())
    }

    /// Returns the key of this game's blocks when they are played with one derived strategy.
    pub(super) fn with_strategy(self, strategy: Self) -> Self {
        let mut key = Self::of(&(self, strategy));
        key.0[..Self::SHARED_BYTES].copy_from_slice(&self.0[..Self::SHARED_BYTES]);
        key
    }

    /// Returns the range of keys that this game's blocks have with any strategy.
    pub(super) fn with_any_strategy(self) -> RangeInclusive<Self> {
        let (mut first, mut last) = (self, self);
        first.0[Self::SHARED_BYTES..].fill(u8::MIN);
        last.0[Self::SHARED_BYTES..].fill(u8::MAX);
        first..=last
    }

    /// Returns the first of that range, by which a job is known.
    pub(super) fn job(self) -> Self {
        *self.with_any_strategy().start()
    }
}

/// Collects the settings that make up a key.
#[derive(Default, PartialEq)]
pub(crate) struct KeyBuilder {
    released: Vec<u8>,
    named: BTreeMap<&'static str, Vec<u8>>,
    versions: BTreeMap<&'static str, u32>,
    also_read: Option<Box<Self>>,
}

/// A finished key. Sorting these brings together the keys whose settings start alike.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BuiltKey {
    first_bytes: [u8; 24],
    pub key: Key,
    /// This leaves out the versions of methods, so it stays the same when one is corrected.
    pub of_settings: Key,
    /// The first release gave this key, since it knew no named setting.
    pub released: Key,
}

impl KeyBuilder {
    /// Adds settings of the first release, which are known by position. No call may ever change.
    pub fn released(&mut self, settings: impl Serialize) {
        self.released.extend(to_bytes(&settings));
    }

    /// Adds any later setting. At its default it leaves the key as it was, so the name and the
    /// default must never change.
    pub fn named<T: Serialize + PartialEq>(&mut self, name: &'static str, value: T, default: T) {
        if value != default {
            let earlier = self.named.insert(name, to_bytes(&value));
            assert!(earlier.is_none(), "`{name}` is in a store key twice");
        }
    }

    /// Adds the version of a method, unless it is the `released` one. A version says how a result
    /// is worked out and not what is asked for, so it stays out of the key of a plan.
    pub fn version(&mut self, method: &'static str, version: u32, released: u32) {
        if version != released {
            self.versions.insert(method, version);
        }
    }

    /// Adds settings that a corrected analysis reads and the released one did not. They must be in
    /// the key of the work already, so they too stay out of the key of a plan.
    pub fn also_read(&mut self, add: impl FnOnce(&mut Self)) {
        add(self.also_read.get_or_insert_default());
    }

    pub(super) fn finish(mut self, study: StudyId, seed: Option<u64>) -> BuiltKey {
        self.released((seed, study, STREAM_VERSION));
        let released = Key(xxh3_128(&self.released).to_le_bytes());
        let of_settings =
            if self.named.is_empty() { released } else { Key::of(&(released, self.named)) };
        let is_versioned = !self.versions.is_empty();
        let key = if is_versioned { Key::of(&(of_settings, self.versions)) } else { of_settings };
        BuiltKey {
            first_bytes: std::array::from_fn(|at| self.released.get(at).copied().unwrap_or(0)),
            key: self.also_read.map_or(key, |more| Key::of(&(key, more.finish(study, seed).key))),
            of_settings,
            released,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn built(switches: &[(&'static str, bool)], solver: u32) -> BuiltKey {
        let mut key = KeyBuilder::default();
        key.released((6_u8, true));
        switches.iter().for_each(|&(name, is_on)| key.named(name, is_on, false));
        key.version("solver", solver, 1);
        key.finish(StudyId { game: "toy", name: "test", version: 1 }, None)
    }

    fn key_with(switches: &[(&'static str, bool)]) -> Key {
        built(switches, 1).key
    }

    #[test]
    fn a_new_version_of_a_method_changes_the_key_but_not_that_of_the_settings() {
        for switches in [[("a", false)], [("a", true)]] {
            let [released, corrected] = [1, 2].map(|solver| built(&switches, solver));
            assert_ne!(corrected.key, released.key);
            assert_eq!([corrected.of_settings, released.of_settings], [released.key; 2]);
        }
    }

    #[test]
    fn a_new_setting_at_its_default_changes_no_key() {
        assert_eq!(key_with(&[("a", false), ("b", false)]), key_with(&[]));
        assert_eq!(key_with(&[("a", true), ("b", false)]), key_with(&[("a", true)]));
        assert_eq!(key_with(&[("a", true), ("b", true)]), key_with(&[("b", true), ("a", true)]));
    }

    #[test]
    fn two_new_switches_cannot_collide() {
        let keys = [0, 1, 2, 3].map(|bits| key_with(&[("a", bits & 1 != 0), ("b", bits & 2 != 0)]));
        assert_eq!(std::collections::BTreeSet::from(keys).len(), 4);
    }
}
