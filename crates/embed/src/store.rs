//! One model's vectors on disk: a file of records of one size, oldest first.
//!
//! A record is a checksum, a key and a vector. Every search reads them all, so there is no index,
//! and no header to damage: a bad record is passed over and its text encoded again. For the same
//! reason the file can be compacted in place, as a crash leaves only duplicates and a torn record.

use std::{
    cmp::Reverse,
    fs::{self, File, TryLockError},
    io::{self, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    thread,
    time::{Duration, SystemTime},
};

use xxhash_rust::xxh3::xxh3_64;

use crate::Error;

/// Changes when the same text and model would give another record.
const FORMAT: u32 = 1;

/// How many models' vectors are kept, so that trying another model does not cost the usual one's.
const MODELS: usize = 3;

/// The size of a checksum, and of a key.
const WORD: usize = size_of::<u64>();

const BUFFER: usize = 1 << 18;

/// The file, which no other process or thread uses until this is dropped.
pub(crate) struct Store {
    file: File,
    path: PathBuf,
    record_size: usize,
}

impl Store {
    /// Waits if the file is in use, as its user may be encoding the very same texts.
    pub fn open(
        folder: &Path,
        model: u64,
        dimensions: usize,
        on_wait: &dyn Fn(),
    ) -> Result<Self, Error> {
        let path = folder.join(format!("{model:016x}-{dimensions}.v{FORMAT}"));
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let opened = options.read(true).write(true).create(true).truncate(false).open(&path);
        let file = opened.map_err(Error::io("open", &path))?;
        lock(&file, on_wait).map_err(Error::io("lock", &path))?;
        // The time tells which models are in use. If it cannot be set, one may go early.
        _ = file.set_modified(SystemTime::now());
        remove_other_models(folder, &path);
        Ok(Self { file, path, record_size: 2 * WORD + dimensions })
    }

    /// How many records there are, damaged ones included.
    pub fn len(&self) -> Result<usize, Error> {
        let size = self.file.metadata().map_err(Error::io("read", &self.path))?.len();
        Ok((size / self.record_size as u64) as usize)
    }

    /// Calls `visit` with the key and vector of each sound record.
    pub fn scan(&self, mut visit: impl FnMut(u64, &[u8])) -> Result<(), Error> {
        let count = self.len()?;
        let mut read = || {
            (&self.file).rewind()?;
            let mut reader = BufReader::with_capacity(BUFFER, &self.file);
            let mut record = vec![0; self.record_size];
            for _ in 0..count {
                reader.read_exact(&mut record)?;
                if let Some((key, vector)) = decode(&record) {
                    visit(key, vector);
                }
            }
            Ok(())
        };
        read().map_err(Error::io("read", &self.path))
    }

    /// Adds records after the last whole one.
    pub fn append(&self, vectors: &[(u64, Vec<u8>)]) -> Result<(), Error> {
        let mut records = Vec::with_capacity(vectors.len() * self.record_size);
        for (key, vector) in vectors {
            let content = [&key.to_le_bytes()[..], vector].concat();
            records.extend(xxh3_64(&content).to_le_bytes());
            records.extend(content);
        }
        let end = self.len()? as u64 * self.record_size as u64;
        self.write_at(end, &records).map_err(Error::io("write", &self.path))
    }

    /// Drops the damaged records, and those for whose key `keep` is false. It is asked in order.
    pub fn retain(&self, mut keep: impl FnMut(u64) -> bool) -> Result<(), Error> {
        let mut compact = || {
            let step = (BUFFER / self.record_size * self.record_size) as u64;
            let (mut read, mut written) = (0, 0);
            loop {
                let mut block = Vec::new();
                (&self.file).seek(SeekFrom::Start(read))?;
                if (&self.file).take(step).read_to_end(&mut block)? == 0 {
                    return self.file.set_len(written);
                }
                let records = block.chunks_exact(self.record_size);
                let kept =
                    records.filter(|record| decode(record).is_some_and(|(key, _)| keep(key)));
                let kept = Vec::from_iter(kept).concat();
                self.write_at(written, &kept)?;
                (read, written) = (read + step, written + kept.len() as u64);
            }
        };
        compact().map_err(Error::io("write", &self.path))
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        (&self.file).seek(SeekFrom::Start(offset))?;
        (&self.file).write_all(bytes)
    }
}

fn decode(record: &[u8]) -> Option<(u64, &[u8])> {
    let (checksum, content) = record.split_first_chunk::<WORD>()?;
    let (key, vector) = content.split_first_chunk::<WORD>()?;
    (u64::from_le_bytes(*checksum) == xxh3_64(content)).then(|| (u64::from_le_bytes(*key), vector))
}

/// Calls `on_wait` if the lock is not had within half a second.
pub(crate) fn lock(file: &File, on_wait: &dyn Fn()) -> io::Result<()> {
    for _ in 0..50 {
        match file.try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(10)),
        }
    }
    on_wait();
    file.lock()
}

/// Keeps `current` and the most recently used others. What cannot be removed costs only space.
fn remove_other_models(folder: &Path, current: &Path) {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut others: Vec<_> = paths.filter(|path| path != current).collect();
    others.sort_by_cached_key(|path| Reverse(fs::metadata(path).and_then(|it| it.modified()).ok()));
    others.iter().skip(MODELS - 1).for_each(|path| _ = fs::remove_file(path));
}
