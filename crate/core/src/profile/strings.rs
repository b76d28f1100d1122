//! Every string of a profile, once, in one buffer.

use std::hash::BuildHasher;
use std::ops::Index;

use hashbrown::{DefaultHashBuilder, HashTable};
use serde::{Deserialize, Serialize};

use super::column::{Id, id};
use crate::base::tuning::same_bytes;

id!(
    /// Identifies a string of one profile. Within that profile, equal strings have equal ids.
    StringId
);

impl StringId {
    /// The empty string, which stands for "not recorded".
    pub const EMPTY: Self = Self(std::num::NonZeroU32::MIN);
}

/// The strings of a profile, indexed by [`StringId`]. The first is always the empty one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Strings {
    text: String,
    /// String `i` is `text[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
}

impl Strings {
    /// The id of every string, in the order in which they were added.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = StringId> + use<> {
        (0..self.bounds.len() - 1).map(StringId::new)
    }

    fn push(&mut self, text: &str) -> StringId {
        self.text.push_str(text);
        self.bounds.push(self.text.len());
        StringId::new(self.bounds.len() - 2)
    }

    /// The UTF-8 bytes of a string. Unlike indexing, this checks no character boundaries.
    #[inline]
    pub fn bytes(&self, id: StringId) -> &[u8] {
        &self.text.as_bytes()[self.bounds[id.index()]..self.bounds[id.index() + 1]]
    }
}

impl Default for Strings {
    fn default() -> Self {
        Self {
            text: String::new(),
            bounds: vec![0, 0],
        }
    }
}

impl Index<StringId> for Strings {
    type Output = str;

    #[inline]
    fn index(&self, id: StringId) -> &str {
        &self.text[self.bounds[id.index()]..self.bounds[id.index() + 1]]
    }
}

/// Finds the strings of a [`Strings`] by their text. It holds no text itself.
#[derive(Default)]
pub struct StringLookup {
    /// Each id with its hash, so that growing the table reads no long name again.
    ids: HashTable<(StringId, u32)>,
    hasher: DefaultHashBuilder,
}

impl StringLookup {
    /// A lookup of strings that are already there.
    pub fn of(strings: &Strings) -> Self {
        let mut lookup = Self {
            ids: HashTable::with_capacity(strings.ids().len()),
            ..Self::default()
        };
        for id in strings.ids().skip(1) {
            lookup.note(id, strings.bytes(id));
        }
        lookup
    }

    /// The id of the string with these bytes. Taking bytes spares validating or copying a known string.
    #[inline]
    pub fn find(&self, strings: &Strings, bytes: &[u8]) -> Option<StringId> {
        if bytes.is_empty() {
            return Some(StringId::EMPTY);
        }
        let hash = self.hasher.hash_one(bytes) as u32;
        let found = self.ids.find(spread(hash), |&(id, known)| {
            known == hash && same_bytes(strings.bytes(id), bytes)
        });
        found.map(|&(id, _)| id)
    }

    /// The id of `text` in `strings`, to which it is appended if it is new.
    pub fn intern(&mut self, strings: &mut Strings, text: &str) -> StringId {
        self.find(strings, text.as_bytes())
            .unwrap_or_else(|| self.insert(strings, text))
    }

    /// Appends `text`, which must not be in `strings` yet, and gives its id.
    pub fn insert(&mut self, strings: &mut Strings, text: &str) -> StringId {
        let id = strings.push(text);
        self.note(id, text.as_bytes());
        id
    }

    fn note(&mut self, id: StringId, bytes: &[u8]) {
        let hash = self.hasher.hash_one(bytes) as u32;
        self.ids
            .insert_unique(spread(hash), (id, hash), |&(_, hash)| spread(hash));
    }
}

/// The table takes its tag from a hash's top bits and its slot from the bottom ones.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
