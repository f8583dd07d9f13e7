//! The bytes of stored analyses and tallies, and the version of their layout.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The first release wrote this layout, whose bytes carry no version.
pub(super) const FIRST_LAYOUT: u8 = 1;
/// The bytes of a later layout start with this and then its number. As a count it is too long, and
/// as a float it is not a number, so no value of the first layout starts so.
const LATER_LAYOUT: [u8; 10] = [0xff; 10];

pub(super) fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("settings and results are plain data")
}

/// Reads a value that takes up all of `bytes`.
pub(crate) fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    rest.is_empty().then_some(value)
}

pub(super) fn encode(layout: u8, value: &impl Serialize) -> Vec<u8> {
    match layout {
        FIRST_LAYOUT => to_bytes(value),
        _ => to_bytes(&(LATER_LAYOUT, layout, value)),
    }
}

/// Reads a value in today's `layout`, or has `upgrade` read one in an older layout.
pub(super) fn decode<T: DeserializeOwned>(
    layout: u8,
    bytes: &[u8],
    upgrade: fn(u8, &[u8]) -> Option<T>,
) -> Option<T> {
    let marked = bytes.strip_prefix(&LATER_LAYOUT).filter(|_| layout > FIRST_LAYOUT);
    let (&found, bytes) = marked.and_then(<[u8]>::split_first).unwrap_or((&FIRST_LAYOUT, bytes));
    if found == layout { from_bytes(bytes) } else { upgrade(found, bytes) }
}

/// Declares the frozen form of working types, and serializes them through it. The working type may
/// then be reordered freely, and if it gains a variant or a field, this stops compiling.
///
/// A variant may be added at the end of a frozen enum. Nothing else may change. `in_keys` is for
/// types that are only written, and `in_results` for those that are read back.
macro_rules! frozen {
    (in_keys: $($kind:ident $name:ident $body:tt)+) => {$(
        const _: () = {
            $crate::engine::frozen!(@form [] $kind $name $body);
        };
    )+};
    (in_results: $($kind:ident $name:ident $body:tt)+) => {$(
        const _: () = {
            $crate::engine::frozen!(@form [serde::Deserialize] $kind $name $body);
            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    Frozen::deserialize(from)
                }
            }
        };
    )+};
    (@form [$($also:path)?] $kind:ident $name:ident $body:tt) => {
        type Working = $name;
        #[derive(serde::Serialize, $($also)?)]
        #[serde(remote = "Working")]
        $kind Frozen $body
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                Frozen::serialize(self, to)
            }
        }
    };
}
pub(crate) use frozen;
