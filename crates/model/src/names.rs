//! Strings: interned within a file, and compared across files by a hash of their text.
//!
//! A project-wide interner would need a lock and would number names by thread timing.

use std::ops::Index;

use hashbrown::{HashTable, hash_table::Entry};
use serde::{Deserialize, Serialize};
use xxhash_rust::{const_xxh3, xxh3::xxh3_64};

use crate::{NameId, Span, packed::Offset};

/// A name's identity in every file: 64 bits of hash.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(pub u64);

impl Key {
    /// The member under which a type keeps its call signatures.
    pub const CALL: Self = Self::constant("()");
    /// The member under which a type keeps its construct signatures.
    pub const NEW: Self = Self::constant("new()");
    /// The member under which a type keeps its index signature.
    pub const INDEX: Self = Self::constant("[]");
    /// The member of a module that stands for the whole of it, as `module.exports = f` does.
    pub const WHOLE_MODULE: Self = Self::constant("export=");

    /// The key of `text`.
    #[inline]
    pub fn of(text: &str) -> Self {
        Self(xxh3_64(text.as_bytes()))
    }

    /// The same as [`Key::of`], for constants.
    pub const fn constant(text: &str) -> Self {
        Self(const_xxh3::xxh3_64(text.as_bytes()))
    }
}

/// One file's identifiers and short strings.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredNames")]
pub struct Names {
    text: String,
    ends: Vec<Offset>,
    #[serde(skip)]
    keys: Vec<Key>,
}

#[derive(Deserialize)]
struct StoredNames {
    text: String,
    ends: Vec<Offset>,
}

impl From<StoredNames> for Names {
    fn from(StoredNames { text, ends }: StoredNames) -> Self {
        let mut names = Self { text, ends, keys: Vec::new() };
        names.keys = (0..names.ends.len()).map(|i| Key::of(&names[NameId::new(i)])).collect();
        names
    }
}

impl Names {
    /// The id of `text`, added if it is new. `seen` indexes this table while it is being filled.
    #[inline]
    pub fn intern(&mut self, seen: &mut HashTable<NameId>, text: &str) -> NameId {
        let key = Key::of(text);
        let keys = &self.keys;
        match seen.entry(key.0, |id| keys[id.index()] == key, |id| keys[id.index()].0) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                let id = *entry.insert(NameId::new(self.keys.len())).get();
                self.text.push_str(text);
                self.ends.push(Offset(self.text.len() as u32));
                self.keys.push(key);
                id
            }
        }
    }

    /// The key of a name.
    #[inline]
    pub fn key(&self, name: NameId) -> Key {
        self.keys[name.index()]
    }

    /// The keys of all names, by id.
    pub fn keys(&self) -> &[Key] {
        &self.keys
    }
}

impl Index<NameId> for Names {
    type Output = str;

    #[inline]
    fn index(&self, name: NameId) -> &str {
        let start = name.index().checked_sub(1).map_or(0, |previous| self.ends[previous].0);
        Span::new(start, self.ends[name.index()].0).text(&self.text)
    }
}

/// Whether `name` is made of several words, as `sum_up` and `addAll` are, so that prose has it only
/// when it speaks of code.
pub fn is_distinctive(name: &str) -> bool {
    let has_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    name.trim_matches('_').contains('_') || name.as_bytes().windows(2).any(has_hump)
}
