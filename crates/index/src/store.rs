//! Where an index is kept: rows of bytes, and the checked encoding of values in them.

use std::fmt::Display;

use codefathom_model::{pack, unpack};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Error, Shelf};

/// A kind of row. Each kind is kept together, as a question reads many rows of few kinds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is named after what it holds")]
pub enum Part {
    Outline,
    Body,
    Links,
    Terms,
    Records,
}

/// A row's number within its [`Part`].
pub type Row = u32;

/// Rows of bytes and one manifest that refers to them, seen through one transaction.
///
/// Rows are appended in whatever order the workers finish, which is the cheapest way to fill a
/// B-tree. Nothing but the manifest knows their numbers, so the order cannot reach an answer.
pub trait Store: Send + Sync {
    /// The manifest last committed, if any.
    fn manifest(&self) -> Result<Option<Vec<u8>>, Error>;

    /// The bytes of a row.
    fn get(&self, part: Part, row: Row) -> Result<Vec<u8>, Error>;

    /// Adds a row.
    fn add(&self, part: Part, bytes: &[u8]) -> Result<Row, Error>;

    /// The highest row that is not in use, from which a draft numbers its own downward.
    fn last_free_row(&self) -> Row {
        Row::MAX
    }

    /// What is mixed into the stamps that it keeps, so that none matches that was copied from
    /// another store.
    fn salt(&self) -> u64 {
        0
    }

    /// Removes a row.
    fn remove(&self, part: Part, row: Row) -> Result<(), Error>;

    /// Replaces the manifest and publishes all changes at once. Later reads see just this state.
    fn commit(&self, manifest: &[u8]) -> Result<(), Error>;

    /// Notes that the store is damaged, so that it is not opened again.
    fn condemn(&self);

    /// The shelf that is removed with it, if it has one.
    fn shelf(&self) -> Option<&dyn Shelf> {
        None
    }
}

/// A row and the checksum of what was written to it. As the checksum is kept apart from the row, it
/// also catches a row that is intact but left from another time.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Blob {
    pub row: Row,
    checksum: u32,
}

impl Blob {
    pub fn write(store: &dyn Store, part: Part, bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self { checksum: xxh3_64(bytes) as u32, row: store.add(part, bytes)? })
    }

    pub fn read(self, store: &dyn Store, part: Part) -> Result<Vec<u8>, Error> {
        let bytes = store.get(part, self.row)?;
        if xxh3_64(&bytes) as u32 != self.checksum {
            return Err(Error::Damaged(format!("a row of {part:?} fails its checksum")));
        }
        Ok(bytes)
    }

    /// Adds a row of facts or links, which is made in `buffer`.
    pub fn pack(
        store: &dyn Store,
        part: Part,
        value: &impl Serialize,
        buffer: &mut Vec<u8>,
    ) -> Result<Self, Error> {
        pack(value, buffer).map_err(unencodable)?;
        Self::write(store, part, buffer)
    }

    /// The facts or links in the row.
    pub fn unpack<T: DeserializeOwned>(self, store: &dyn Store, part: Part) -> Result<T, Error> {
        unpack(&self.read(store, part)?).map_err(|error| Error::Damaged(error.to_string()))
    }
}

/// Replaces the content of `buffer` with the encoding of `value`, which is neither facts nor links.
pub(crate) fn serialize<'b>(
    value: &impl Serialize,
    buffer: &'b mut Vec<u8>,
) -> Result<&'b [u8], Error> {
    buffer.clear();
    *buffer = postcard::to_extend(value, std::mem::take(buffer)).map_err(unencodable)?;
    Ok(buffer)
}

pub(crate) fn deserialize<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    postcard::from_bytes(bytes).map_err(|error| Error::Damaged(error.to_string()))
}

fn unencodable(error: impl Display) -> Error {
    Error::System(format!("cannot encode the index: {error}"))
}
