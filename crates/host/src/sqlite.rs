//! The store on disk: a SQLite database with a table of blobs for each part.
//!
//! A new database is filled without a journal, since it is not marked as usable until it is
//! whole. After that it uses a write-ahead log, so that an update neither waits for open
//! snapshots nor changes what they see. Nothing is synced: the index is only a cache. Writers are
//! kept apart by the cache's lock.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, SystemTime},
};

use codefathom_index::{Error, Part, Row, Shelf, Store};
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension};

use crate::shelf::Folder;

const DATABASE: &str = "index.db";
const LOG: &str = "index.db-wal";
/// A file beside the database, from when its first build ends until it is found damaged. It holds
/// the [salt](Store::salt), which each store draws at random.
const USABLE: &str = "usable";
/// What that file is then renamed to.
const DAMAGED: &str = "damaged";

/// A log is worth a second try at emptying it from this size on.
const LONG_LOG: u64 = 8 << 20;

/// A [`RawRow`] names its table by a position here.
const TABLES: [&str; 6] = ["manifest", "outlines", "bodies", "links", "records", "terms"];

/// Others hold SQLite's own locks only briefly, while they recover or fold in the log.
const PATIENCE: Duration = Duration::from_secs(60);

const SET_UP: &str = "
    PRAGMA page_size = 32768;
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    PRAGMA cache_size = 32;
    BEGIN;";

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

/// A database with a transaction open. Clones share the transaction.
#[derive(Clone)]
pub(crate) struct SqliteStore {
    connection: Arc<Mutex<Connection>>,
    folder: PathBuf,
    shelf: Folder,
    salt: u64,
    is_new: bool,
}

/// A row of any table, on its way from one store to another.
pub(crate) struct RawRow<'a> {
    pub table: u8,
    pub row: Row,
    pub bytes: &'a [u8],
}

/// The sizes and times of a store's files.
#[derive(PartialEq)]
pub(crate) struct Version([Option<(u64, SystemTime)>; 3]);

impl SqliteStore {
    /// A new database in the empty `folder`.
    pub fn create(folder: &Path) -> Result<Self, Error> {
        // SQLite would let everyone read it. Its log takes the same permissions.
        let mut options = fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let created = options.write(true).create_new(true).open(folder.join(DATABASE));
        created.map_err(|error| refused(folder, &error))?;
        let store = Self::connect(folder, fastrand::u64(..), true)?;
        let tables = TABLES.map(|name| format!("CREATE TABLE {name} (bytes BLOB);")).concat();
        store.with(|db| db.execute_batch(SET_UP).and_then(|()| db.execute_batch(&tables)))?;
        Ok(store)
    }

    /// The database in `folder`, if a whole one has been written there.
    pub fn open(folder: &Path) -> Result<Option<Self>, Error> {
        let Some(salt) = read_salt(folder) else {
            let damage = || Error::Damaged("a question met a row that could not be read".into());
            return if folder.join(DAMAGED).exists() { Err(damage()) } else { Ok(None) };
        };
        let store = Self::connect(folder, salt, false)?;
        store.with(|connection| {
            connection.execute_batch("PRAGMA synchronous = OFF")?;
            connection.execute_batch(BEGIN)
        })?;
        Ok(Some(store))
    }

    /// Draws a new salt, so that every file is hashed again.
    pub fn forget_stamps(self) -> Result<Self, Error> {
        let store = Self { salt: fastrand::u64(..), ..self };
        store.mark_usable().map(|()| store)
    }

    /// Calls `visit` with every row.
    pub fn each_row<E: From<Error>>(
        &self,
        mut visit: impl FnMut(RawRow) -> Result<(), E>,
    ) -> Result<(), E> {
        self.with(|db| {
            for (table, name) in (0..).zip(TABLES) {
                let mut select = db.prepare(&format!("SELECT rowid, bytes FROM {name}"))?;
                let mut rows = select.query([])?;
                while let Some(found) = rows.next()? {
                    let (row, bytes) = (found.get(0)?, found.get_ref(1)?.as_blob()?);
                    if let Err(error) = visit(RawRow { table, row, bytes }) {
                        return Ok(Err(error));
                    }
                }
            }
            Ok(Ok(()))
        })?
    }

    /// Adds a row of another store, under the number that it has there.
    pub fn put(&self, RawRow { table, row, bytes }: RawRow) -> Result<(), Error> {
        let name = TABLES.get(usize::from(table));
        let name = name.ok_or_else(|| Error::Damaged(format!("there is no table {table}")))?;
        let insert = format!("INSERT INTO {name} (rowid, bytes) VALUES (?, ?)");
        self.with(|db| db.prepare_cached(&insert)?.execute((row, bytes)).map(drop))
    }

    /// Publishes all changes at once, and returns a store that can be updated further.
    pub fn publish(&self) -> Result<Self, Error> {
        self.with(|db| {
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
            self.mark_usable()?;
        }
        Ok(Self { is_new: false, ..self.clone() })
    }

    /// Empties a long log, which an older snapshot may have needed at the last commit. The caller
    /// holds the lease, and knows that this transaction sees the latest state.
    pub fn trim_log(&self) -> Result<(), Error> {
        if fs::metadata(self.folder.join(LOG)).is_ok_and(|log| log.len() >= LONG_LOG) {
            Self { is_new: false, ..self.clone() }.publish()?;
        }
        Ok(())
    }

    /// A value that changes when any process updates, replaces, condemns or removes the store.
    pub fn version(&self) -> Version {
        // Merely opening the database can change the rest of a stamp.
        Version([USABLE, DATABASE, LOG].map(|name| {
            let metadata = fs::metadata(self.folder.join(name)).ok()?;
            Some((metadata.len(), metadata.modified().ok()?))
        }))
    }

    fn mark_usable(&self) -> Result<(), Error> {
        fs::write(self.folder.join(USABLE), self.salt.to_le_bytes())
            .map_err(|error| refused(&self.folder, &error))
    }

    fn connect(folder: &Path, salt: u64, is_new: bool) -> Result<Self, Error> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(folder.join(DATABASE), flags)
            .and_then(|connection| connection.busy_timeout(PATIENCE).map(|()| connection))
            .map_err(|error| classify(folder, &error))?;
        let (connection, shelf) = (Arc::new(connection.into()), Folder(folder.join("shelf")));
        Ok(Self { connection, folder: folder.into(), shelf, salt, is_new })
    }

    fn with<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Error> {
        let connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        work(&connection).map_err(|error| classify(&self.folder, &error))
    }
}

/// When the database in `folder` last changed, if it is usable.
pub(crate) fn last_written(folder: &Path) -> Option<SystemTime> {
    read_salt(folder)?;
    fs::metadata(folder.join(DATABASE)).ok()?.modified().ok()
}

/// Removes `folder`, such that what is left if this is cut short is not taken for a store.
pub(crate) fn remove(folder: &Path) -> io::Result<()> {
    _ = fs::remove_file(folder.join(USABLE));
    loop {
        match fs::remove_dir_all(folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            // A question has put something on the shelf meanwhile.
            Err(error) if error.kind() == io::ErrorKind::DirectoryNotEmpty => {}
            removed => return removed,
        }
    }
}

fn read_salt(folder: &Path) -> Option<u64> {
    Some(u64::from_le_bytes(fs::read(folder.join(USABLE)).ok()?.try_into().ok()?))
}

/// Our statements are fixed, so whatever the system is not to blame for is damage.
fn classify(folder: &Path, error: &rusqlite::Error) -> Error {
    match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => refused(folder, &"the disk is full"),
        Some(ErrorCode::SystemIoFailure) => refused(folder, &"the disk is full or failing"),
        Some(ErrorCode::DatabaseBusy) => refused(folder, &"another program does not let go of it"),
        Some(ErrorCode::OutOfMemory) => refused(folder, error),
        _ => Error::Damaged(error.to_string()),
    }
}

fn refused(folder: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::System(format!("cannot use the index in {}: {cause}", folder.display()))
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

    fn salt(&self) -> u64 {
        self.salt
    }

    fn remove(&self, part: Part, row: Row) -> Result<(), Error> {
        let delete = sql!("DELETE FROM", part, "WHERE rowid = ?");
        self.with(|db| db.prepare_cached(delete)?.execute([row]).map(drop))
    }

    fn commit(&self, manifest: &[u8]) -> Result<(), Error> {
        let replace = "REPLACE INTO manifest (rowid, bytes) VALUES (1, ?)";
        self.with(|db| db.execute(replace, [manifest]))?;
        self.publish().map(drop)
    }

    fn shelf(&self) -> Option<&dyn Shelf> {
        Some(&self.shelf)
    }

    fn condemn(&self) {
        // Another process may have replaced it already. If this fails, the damage is found again.
        if read_salt(&self.folder) == Some(self.salt) {
            _ = fs::rename(self.folder.join(USABLE), self.folder.join(DAMAGED));
        }
    }
}
