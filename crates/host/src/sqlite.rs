//! The store on disk: a SQLite database with a table of blobs for each part.
//!
//! A new database is filled without a journal, since it is not marked as usable until it is
//! whole. After that it uses a write-ahead log, so that an update neither waits for open
//! snapshots nor changes what they see. Nothing is synced: the index is only a cache. Writers are
//! kept apart by the cache's lock.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use codefathom_index::{Error, Part, Row, Store};
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension};

const DATABASE: &str = "index.db";
/// An empty file beside the database, from when its first build ends until it is found damaged.
const USABLE: &str = "usable";

/// Others hold SQLite's own locks only briefly, while they recover or fold in the log.
const PATIENCE: Duration = Duration::from_secs(60);

const SCHEMA: &str = "
    PRAGMA page_size = 32768;
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    PRAGMA cache_size = 32;
    BEGIN;
    CREATE TABLE manifest (bytes BLOB);
    CREATE TABLE outlines (bytes BLOB);
    CREATE TABLE bodies (bytes BLOB);
    CREATE TABLE links (bytes BLOB);
    CREATE TABLE records (bytes BLOB);
    CREATE TABLE terms (bytes BLOB);";

/// A transaction sees the state at its first read, so it makes one at once.
const BEGIN: &str = "BEGIN; SELECT rowid FROM manifest;";

/// A statement on the table of a part.
macro_rules! sql {
    ($before:literal, $part:expr, $after:literal) => {
        match $part {
            Part::Outline => concat!($before, " outlines ", $after),
            Part::Body => concat!($before, " bodies ", $after),
            Part::Links => concat!($before, " links ", $after),
            Part::Records => concat!($before, " records ", $after),
            Part::Terms => concat!($before, " terms ", $after),
        }
    };
}

/// A database with a transaction open.
pub(crate) struct SqliteStore {
    connection: Mutex<Connection>,
    folder: PathBuf,
    is_new: bool,
}

impl SqliteStore {
    /// A new database in the empty `folder`.
    pub fn create(folder: &Path) -> Result<Self, Error> {
        let store = Self::connect(folder, true)?;
        store.with(|connection| connection.execute_batch(SCHEMA))?;
        Ok(store)
    }

    /// The database in `folder`, if there is a usable one.
    pub fn open(folder: &Path) -> Result<Option<Self>, Error> {
        if !folder.join(USABLE).exists() {
            return Ok(None);
        }
        let store = Self::connect(folder, false)?;
        store.with(|connection| {
            connection.execute_batch("PRAGMA synchronous = OFF")?;
            connection.execute_batch(BEGIN)
        })?;
        Ok(Some(store))
    }

    fn connect(folder: &Path, is_new: bool) -> Result<Self, Error> {
        let path = folder.join(DATABASE);
        if is_new {
            // SQLite would let everyone read it. Its log takes the same permissions.
            let mut options = fs::File::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            let created = options.write(true).create_new(true).open(&path);
            created.map_err(|error| refused(folder, &error))?;
        }
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(path, flags)
            .and_then(|connection| connection.busy_timeout(PATIENCE).map(|()| connection))
            .map_err(|error| classify(folder, &error))?;
        Ok(Self { connection: Mutex::new(connection), folder: folder.to_owned(), is_new })
    }

    fn with<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Error> {
        let connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        work(&connection).map_err(|error| classify(&self.folder, &error))
    }
}

/// Our statements are fixed, so whatever the system is not to blame for is damage.
fn classify(folder: &Path, error: &rusqlite::Error) -> Error {
    use ErrorCode::*;
    match error.sqlite_error_code() {
        Some(DiskFull | OutOfMemory | SystemIoFailure | DatabaseBusy | TooBig) => {
            refused(folder, error)
        }
        _ => Error::Damaged(error.to_string()),
    }
}

fn refused(folder: &Path, error: &dyn std::error::Error) -> Error {
    Error::System(format!("cannot use the index in {}: {error}", folder.display()))
}

impl Store for SqliteStore {
    fn manifest(&self) -> Result<Option<Vec<u8>>, Error> {
        self.with(|db| db.query_row("SELECT bytes FROM manifest", [], |row| row.get(0)).optional())
    }

    fn get(&self, part: Part, row: Row) -> Result<Vec<u8>, Error> {
        let select = sql!("SELECT bytes FROM", part, "WHERE rowid = ?");
        self.with(|db| db.prepare_cached(select)?.query_row([row], |found| found.get(0)))
    }

    fn add(&self, part: Part, bytes: &[u8]) -> Result<Row, Error> {
        self.with(|db| {
            let row =
                db.prepare_cached(sql!("INSERT INTO", part, "VALUES (?)"))?.insert([bytes])?;
            Row::try_from(row).map_err(|_| rusqlite::Error::IntegralValueOutOfRange(0, row))
        })
    }

    fn remove(&self, part: Part, row: Row) -> Result<(), Error> {
        let delete = sql!("DELETE FROM", part, "WHERE rowid = ?");
        self.with(|db| db.prepare_cached(delete)?.execute([row]).map(drop))
    }

    fn commit(&self, manifest: &[u8]) -> Result<(), Error> {
        self.with(|db| {
            db.execute("REPLACE INTO manifest (rowid, bytes) VALUES (1, ?)", [manifest])?;
            db.execute_batch("COMMIT")?;
            if self.is_new {
                db.execute_batch("PRAGMA journal_mode = WAL")?;
            } else {
                // Empty the log unless a snapshot needs it, or each later command would replay it.
                db.busy_timeout(Duration::ZERO)?;
                db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
                db.busy_timeout(PATIENCE)?;
            }
            db.execute_batch(BEGIN)
        })?;
        if self.is_new {
            fs::write(self.folder.join(USABLE), "")
                .map_err(|error| refused(&self.folder, &error))?;
        }
        Ok(())
    }

    fn condemn(&self) {
        // If this fails, the damage is only found again.
        _ = fs::remove_file(self.folder.join(USABLE));
    }
}
