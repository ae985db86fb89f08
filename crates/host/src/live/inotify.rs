//! Watching folders with Linux's inotify.
//!
//! It is used directly: a portable watcher passes events on from a thread of its own, and the only
//! way to know that it has caught up is to write a file into the project.

use std::{
    collections::BTreeMap,
    mem::{self, MaybeUninit},
    os::fd::OwnedFd,
    path::Path,
    sync::{Mutex, OnceLock, PoisonError},
};

use rustix::{
    fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags},
    io::Errno,
};

use super::{Touch, Touched};
use crate::names::on_disk;

/// A write through a memory map raises no event until the file is closed.
const EVENTS: WatchFlags = WatchFlags::MODIFY
    .union(WatchFlags::CLOSE_WRITE)
    .union(WatchFlags::ATTRIB)
    .union(WatchFlags::CREATE)
    .union(WatchFlags::DELETE)
    .union(WatchFlags::MOVE)
    .union(WatchFlags::DELETE_SELF)
    .union(WatchFlags::MOVE_SELF)
    .union(WatchFlags::ONLYDIR)
    .union(WatchFlags::DONT_FOLLOW);

/// File systems whose files can change without this kernel knowing, by their magic numbers.
const REMOTE: [(u32, &str); 10] = [
    (0x0000_517b, "SMB"),
    (0x0000_6969, "NFS"),
    (0x00c3_6400, "Ceph"),
    (0x0102_1997, "9P"),
    (0x0bd0_0bd0, "Lustre"),
    (0x5346_414f, "AFS"),
    (0x6573_5546, "FUSE"),
    (0x786f_4256, "a VirtualBox share"),
    (0xfe53_4d42, "SMB"),
    (0xff53_4d42, "SMB"),
];

pub(super) struct Watcher {
    queue: OwnedFd,
    /// The path of each watch's folder.
    folders: Mutex<BTreeMap<i32, String>>,
    limit: usize,
    /// Why some folder is not watched.
    failure: OnceLock<String>,
}

impl Watcher {
    pub fn new(limit: Option<usize>) -> Result<Self, String> {
        let queue = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC)
            .map_err(|error| error.to_string())?;
        let limit = limit.unwrap_or(usize::MAX);
        Ok(Self { queue, folders: Mutex::default(), limit, failure: OnceLock::new() })
    }

    /// Keeps just the watches that `walk` asks for. Also returns whether it got them all.
    pub fn renew<T>(&mut self, walk: impl FnOnce(&Self) -> T) -> (T, Result<(), String>) {
        let old = mem::take(self.folders());
        let walked = walk(self);
        for watch in old.into_keys() {
            if !self.folders().contains_key(&watch) {
                // If the folder is gone, so is its watch.
                _ = inotify::remove_watch(&self.queue, watch);
            }
        }
        (walked, self.failure.take().map_or(Ok(()), Err))
    }

    /// Watches the folder `path` below `root`.
    pub fn watch(&self, root: &Path, path: &str) {
        if self.failure.get().is_none()
            && let Err(cause) = self.try_watch(&on_disk(root, path), path)
        {
            _ = self.failure.set(cause);
        }
    }

    fn try_watch(&self, location: &Path, path: &str) -> Result<(), String> {
        let kind = rustix::fs::statfs(location).map(|system| system.f_type as u32);
        if let Some((_, name)) = REMOTE.iter().find(|&&(magic, _)| kind == Ok(magic)) {
            return Err(format!("{} is on {name}", location.display()));
        }
        let added = inotify::add_watch(&self.queue, location, EVENTS);
        let mut folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        match if folders.len() < self.limit { added } else { Err(Errno::NOSPC) } {
            Ok(watch) => match folders.insert(watch, path.to_owned()) {
                Some(_) => Err(format!("{} has two paths", location.display())),
                None => Ok(()),
            },
            // The walk cannot read it either, and its parent's watch tells when that changes.
            Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS | Errno::NAMETOOLONG) => Ok(()),
            Err(Errno::NOSPC) => {
                Err("no watches are left (see fs.inotify.max_user_watches)".into())
            }
            Err(error) => Err(error.to_string()),
        }
    }

    /// The files that were touched since the last call; none if a folder was, or events were lost.
    pub fn drain(&mut self) -> Option<Touched> {
        // Events that come after this question are left for the next, or it might never end.
        let mut left = rustix::io::ioctl_fionread(&self.queue).ok()?;
        let folders = self.folders.get_mut().unwrap_or_else(PoisonError::into_inner);
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut events = inotify::Reader::new(&self.queue, &mut buffer);
        let (mut touched, mut is_whole) = (Touched::new(), true);
        while left > 0 || !events.is_buffer_empty() {
            let event = match events.next() {
                Err(Errno::AGAIN) => break,
                event => event.ok()?,
            };
            // Each event takes at least this many bytes.
            left = left.saturating_sub(16);
            let flags = event.events();
            is_whole &= !flags.contains(ReadFlags::QUEUE_OVERFLOW);
            let Some(folder) = folders.get(&event.wd()) else { continue };
            let name = event.file_name().and_then(|name| name.to_str().ok());
            let Some(name) = name.filter(|_| !flags.contains(ReadFlags::ISDIR)) else {
                is_whole = false;
                continue;
            };
            let content = ReadFlags::MODIFY | ReadFlags::CLOSE_WRITE | ReadFlags::ATTRIB;
            let touch = if content.contains(flags) { Touch::Content } else { Touch::Name };
            let worst = touched.entry(format!("{folder}{name}")).or_insert(touch);
            *worst = touch.max(*worst);
        }
        is_whole.then_some(touched)
    }

    fn folders(&mut self) -> &mut BTreeMap<i32, String> {
        self.folders.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}
