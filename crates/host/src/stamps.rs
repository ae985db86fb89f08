//! Telling from a file's metadata whether it may have changed.

use std::{
    fs::Metadata,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use codefathom_index::Stamp;
use xxhash_rust::xxh3::xxh3_64;

/// The coarsest clock that a file system keeps. A file changed more recently than this may change
/// again without its times showing it.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// A file's stamp, unless it was changed too shortly before `now` for that to be trusted.
pub(crate) fn settled_stamp(metadata: &Metadata, now: SystemTime) -> Option<Stamp> {
    let (changed, _) = change_time_and_inode(metadata);
    let latest = metadata.modified().ok()?.max(UNIX_EPOCH.checked_add(changed)?);
    (now.duration_since(latest).ok()? > CLOCK_TICK).then(|| stamp(metadata))
}

/// A digest of a file's size, times and inode.
pub(crate) fn stamp(metadata: &Metadata) -> Stamp {
    let modified = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let (changed, inode) = change_time_and_inode(metadata);
    let [modified, changed] = [modified.unwrap_or_default(), changed].map(|t| t.as_nanos() as u64);
    Stamp(xxh3_64([metadata.len(), modified, changed, inode].map(u64::to_le_bytes).as_flattened()))
}

/// What tells a folder from another that takes its place.
pub(crate) fn inode(metadata: &Metadata) -> u64 {
    change_time_and_inode(metadata).1
}

/// Whether a file has other names, through which it can be changed.
#[cfg_attr(not(unix), expect(unused_variables))]
pub(crate) fn is_hard_linked(metadata: &Metadata) -> bool {
    cfg_select! {
        unix => std::os::unix::fs::MetadataExt::nlink(metadata) > 1,
        _ => false,
    }
}

#[cfg(unix)]
fn change_time_and_inode(metadata: &Metadata) -> (Duration, u64) {
    use std::os::unix::fs::MetadataExt;
    (Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32), metadata.ino())
}

#[cfg(not(unix))]
fn change_time_and_inode(_: &Metadata) -> (Duration, u64) {
    (Duration::ZERO, 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_is_trusted_only_after_the_clock_has_moved_on() {
        let file = tempfile::tempfile().unwrap();
        let metadata = file.metadata().unwrap();
        let after = |seconds| metadata.modified().unwrap() + Duration::from_secs(seconds);
        assert_eq!(settled_stamp(&metadata, after(1)), None);
        assert_eq!(settled_stamp(&metadata, after(3)), Some(stamp(&metadata)));
        file.set_len(1).unwrap();
        assert_ne!(stamp(&file.metadata().unwrap()), stamp(&metadata));
    }
}
