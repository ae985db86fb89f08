//! An index as one file, to be carried to another machine or path.
//!
//! The file has a line that names the build; each row of the store as its table, number, length
//! and bytes; and a checksum of all that. It is not a database, so SQLite never opens a file that
//! came from elsewhere.

use std::{
    fs::File,
    io::{self, BufReader, BufWriter, Read, Write},
    path::Path,
};

use codefathom_index::Error as IndexError;
use xxhash_rust::xxh3::Xxh3;

use crate::{
    BUILD, Error,
    sqlite::{RawRow, SqliteStore},
};

const MAGIC: &str = "fathom index ";

/// In place of a table, after the last row.
const END: u8 = u8::MAX;

/// Writes all of `store` to `path`.
pub(crate) fn write(store: &SqliteStore, path: &Path) -> Result<(), Error> {
    let failed = |error| Error::io("write", path)(error);
    let (mut out, mut hasher) = (BufWriter::new(File::create(path).map_err(failed)?), Xxh3::new());
    let mut put = |bytes: &[u8]| {
        hasher.update(bytes);
        out.write_all(bytes).map_err(failed)
    };
    put(format!("{MAGIC}{BUILD}\n").as_bytes())?;
    store.each_row(|RawRow { table, row, bytes }| {
        // SQLite holds no row of over a gigabyte.
        let length = bytes.len() as u32;
        [&[table], &row.to_le_bytes()[..], &length.to_le_bytes(), bytes]
            .into_iter()
            .try_for_each(&mut put)
    })?;
    put(&[END])?;
    out.write_all(&hasher.digest().to_le_bytes()).and_then(|()| out.flush()).map_err(failed)
}

/// Fills the new `store` from `path`. If the file is at fault, the error is that it is damaged.
pub(crate) fn read(path: &Path, store: &SqliteStore) -> Result<(), IndexError> {
    let damaged = |cause: &str| Err(IndexError::Damaged(cause.into()));
    let file = BufReader::new(File::open(path).map_err(unreadable)?);
    let mut reader = Reader { file, hasher: Xxh3::new(), buffer: Vec::new() };
    if reader.bytes(MAGIC.len())? != MAGIC.as_bytes() {
        return damaged("it is not a saved index");
    }
    if reader.bytes(BUILD.len() + 1)? != format!("{BUILD}\n").as_bytes() {
        return damaged("another build of fathom saved it");
    }
    while let [table] = reader.array()?
        && table != END
    {
        let row = u32::from_le_bytes(reader.array()?);
        let length = u32::from_le_bytes(reader.array()?);
        store.put(RawRow { table, row, bytes: reader.bytes(length as usize)? })?;
    }
    if reader.hasher.digest() != u64::from_le_bytes(reader.array()?) {
        return damaged("it fails its checksum");
    }
    Ok(())
}

struct Reader {
    file: BufReader<File>,
    hasher: Xxh3,
    buffer: Vec<u8>,
}

impl Reader {
    fn bytes(&mut self, length: usize) -> Result<&[u8], IndexError> {
        // The buffer grows by what is there, since `length` may be anything.
        self.buffer.clear();
        (&mut self.file).take(length as u64).read_to_end(&mut self.buffer).map_err(unreadable)?;
        if self.buffer.len() < length {
            return Err(IndexError::Damaged("it is cut short".into()));
        }
        self.hasher.update(&self.buffer);
        Ok(&self.buffer)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], IndexError> {
        self.bytes(N).map(|bytes| std::array::from_fn(|index| bytes[index]))
    }
}

fn unreadable(error: io::Error) -> IndexError {
    IndexError::Damaged(error.to_string())
}
