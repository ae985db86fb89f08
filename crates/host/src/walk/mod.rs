//! The walk: every path below the root is either listed or skipped with a cause.
//!
//! Folders are read in parallel and links are never entered, so no path is met twice.

mod folder;
mod git;
mod git_tree;
mod ground;
mod revision;

use std::{
    cmp::Ordering,
    collections::{BTreeMap, btree_map},
    fs::{self, Metadata},
    io,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
    time::SystemTime,
};

use codefathom_index::{Entry, Listing};
use codefathom_model::{SkipCause, Skipped};
use codefathom_walk::{Policy, Scope, Secrets, Settings, Standing, is_binding, output};
use folder::{Child, Folder};
pub use git_tree::GitTree;
use ground::OnDisk;
pub(crate) use revision::admitted;

use crate::{Error, disk, names, root, settings, stamps};

/// Told what a walk depends on, each time before the walk looks at it. Paths start at the root.
pub(crate) trait Observer: Sync {
    /// Whether it wants to hear of hard links, which take a system call to find.
    fn follows_aliases(&self) -> bool {
        false
    }

    /// A folder, whose path is empty or ends with `/`.
    fn folder(&self, _path: &str) {}

    /// A symbolic or hard link: a name for something that can be changed through another name.
    fn alias(&self, _path: &str) {}

    /// Why a folder could not be listed. This alone is told afterwards.
    fn failure(&self, _error: &io::Error) {}
}

impl Observer for () {}

/// Lists the project at `root` on the current thread pool. `cache` is a folder to stay out of.
pub(crate) fn walk(
    root: &Path,
    settings: &Settings,
    use_git_rules: bool,
    cache: Option<String>,
    observer: &dyn Observer,
) -> Result<Listing, Error> {
    let ground = OnDisk { root, is_what_is_listed: true };
    let walker = Walker {
        root,
        observer,
        policy: Policy::new(settings, &ground, use_git_rules, cache)?,
        secrets: &settings.secrets,
        max_file_size: settings.max_file_size,
        started: SystemTime::now(),
        found: (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect(),
    };
    observer.folder("");
    let top = folder::read(root, "").map_err(Error::io("list", root))?;
    rayon::scope(|tasks| walker.list(tasks, &top, &walker.policy.enter_root(&top)));

    let listing = walker.finish();
    settings.check_count(&listing.files)?;
    Ok(listing)
}

/// The entry for a file at the time `now`, unless it has vanished. Only a file with a language is
/// worth asking for its `metadata`.
pub(crate) fn entry(
    root: &Path,
    path: &str,
    metadata: impl FnOnce() -> io::Result<Metadata>,
    limit: u64,
    now: SystemTime,
) -> Option<Entry> {
    let mut entry = Entry::new(path).or_script(|| disk::read_head(root, path));
    match entry.info.language.map(|_| metadata()) {
        None => {}
        Some(Err(error)) if error.kind() == io::ErrorKind::NotFound => return None,
        Some(Err(error)) => entry.info.declined = Some(SkipCause::Failed(error.to_string())),
        Some(Ok(metadata)) => {
            let size = metadata.len();
            entry = entry.sized(size);
            if entry.info.language.is_some() {
                entry.stamp = stamps::settled_stamp(&metadata, now);
                entry.info.declined = (size > limit).then_some(SkipCause::TooLarge { size, limit });
            }
        }
    }
    Some(entry)
}

/// Whether the content of a file of this name can decide which other files are listed.
pub(crate) fn is_steering(name: &str) -> bool {
    matches!(name, ".git" | ".gitignore" | ".gitmodules" | ".fathomignore" | "package.json")
        || name == settings::FILE
        || name.starts_with("tsconfig") && name.ends_with(".json")
}

/// Where `path` is among sorted `files`.
pub(crate) fn position(files: &[Entry], path: &str) -> Option<usize> {
    files.binary_search_by(|entry| (*entry.info.path).cmp(path)).ok()
}

/// The skip of `path` itself or of a folder or link above it, among sorted `skipped`.
pub(crate) fn covering<'s>(skipped: &'s [Skipped], path: &str) -> Option<&'s Skipped> {
    let path = format!("{path}/");
    let mut names = path.rmatch_indices('/').flat_map(|(end, _)| [&path[..end], &path[..=end]]);
    let found = names.find_map(|name| skipped.binary_search_by(|s| s.path.as_str().cmp(name)).ok());
    found.map(|position| &skipped[position])
}

struct Walker<'a> {
    root: &'a Path,
    observer: &'a dyn Observer,
    policy: Policy<'a>,
    secrets: &'a Secrets,
    max_file_size: u64,
    started: SystemTime,
    /// One for each thread, so the locks are never contended.
    found: Vec<Mutex<Found>>,
}

#[derive(Default)]
struct Found {
    /// Files that are neighbours in the order of paths. Sorting these runs is far cheaper than
    /// sorting the files, whose paths have long beginnings in common.
    runs: Vec<Vec<Entry>>,
    skipped: Vec<Skipped>,
    /// The symbolic links, which are settled once everything else is known.
    links: Vec<String>,
}

impl Walker<'_> {
    fn list<'s>(&'s self, tasks: &rayon::Scope<'s>, folder: &Folder, scope: &Arc<Scope>) {
        let mut path = folder.path.clone();
        let mut children = Vec::from_iter(&folder.children);
        children.sort_unstable_by(|a, b| in_path_order(a, b));
        let mut run = Vec::new();
        for child in children {
            path.truncate(folder.path.len());
            path.push_str(&child.name);
            if child.kind.is_file()
                && is_steering(&child.name)
                && self.observer.follows_aliases()
                && child.entry.metadata().is_ok_and(|it| stamps::is_hard_linked(&it))
            {
                self.observer.alias(&path);
            }
            let verdict = self.policy.judge(scope, &path, &child.name, child.kind.is_dir());
            if child.kind.is_dir() {
                path.push('/');
                self.end_run(&mut run);
            }
            match verdict {
                Err(cause) => self.skip(&path, cause),
                Ok(_) if child.is_misnamed => {
                    self.skip(&path, SkipCause::Failed("its name is not UTF-8".into()));
                }
                Ok(standing) if child.kind.is_dir() => {
                    let scope = Arc::clone(scope);
                    if output::is_suspect(&child.name) {
                        // The evidence may lie in this folder, whose listing is at hand only now.
                        let read = |name: &str| {
                            let path = format!("{}{name}", folder.path);
                            disk::read_config(self.root, &path, self.secrets).ok()
                        };
                        let evidence =
                            |inner: &Folder| output::evidence(folder, &child.name, inner, &read);
                        self.visit(tasks, &path, scope, standing, &evidence);
                    } else {
                        let path = path.clone();
                        tasks.spawn(move |tasks| {
                            self.visit(tasks, &path, scope, standing, &|_| None)
                        });
                    }
                }
                Ok(_) if child.kind.is_file() => {
                    run.extend(self.entry(&path, || child.entry.metadata()));
                }
                Ok(_) if child.kind.is_symlink() => {
                    self.note(|found| found.links.push(path.clone()))
                }
                Ok(_) => self.skip(&path, SkipCause::Special),
            }
        }
        self.end_run(&mut run);
    }

    fn end_run(&self, run: &mut Vec<Entry>) {
        if !run.is_empty() {
            self.note(|found| found.runs.push(std::mem::take(run)));
        }
    }

    fn visit<'s>(
        &'s self,
        tasks: &rayon::Scope<'s>,
        path: &str,
        outer: Arc<Scope>,
        standing: Standing,
        as_output: &dyn Fn(&Folder) -> Option<SkipCause>,
    ) {
        self.observer.folder(path);
        match folder::read(self.root, path) {
            Ok(folder) => match self.policy.enter(outer, standing, &folder, as_output(&folder)) {
                Ok(scope) => self.list(tasks, &folder, &scope),
                Err(cause) => self.skip(path, cause),
            },
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => {
                self.observer.failure(&error);
                self.skip(path, SkipCause::Failed(error.to_string()));
            }
        }
    }

    fn entry(&self, path: &str, metadata: impl Fn() -> io::Result<Metadata>) -> Option<Entry> {
        let observed = || match metadata() {
            Ok(first) if stamps::is_hard_linked(&first) && self.observer.follows_aliases() => {
                self.observer.alias(path);
                metadata()
            }
            first => first,
        };
        entry(self.root, path, observed, self.max_file_size, self.started)
    }

    fn skip(&self, path: &str, cause: SkipCause) {
        self.note(|found| found.skipped.push(Skipped { path: path.to_owned(), cause }));
    }

    fn note(&self, add: impl FnOnce(&mut Found)) {
        let own = &self.found[rayon::current_thread_index().unwrap_or(0)];
        add(&mut own.lock().unwrap_or_else(PoisonError::into_inner));
    }

    fn finish(mut self) -> Listing {
        let (mut listing, mut runs, mut links) = (Listing::default(), Vec::new(), Vec::new());
        for found in std::mem::take(&mut self.found) {
            let mut found = found.into_inner().unwrap_or_else(PoisonError::into_inner);
            runs.append(&mut found.runs);
            listing.skipped.append(&mut found.skipped);
            links.append(&mut found.links);
        }
        runs.sort_unstable_by(|a, b| a[0].info.path.cmp(&b[0].info.path));
        listing.files.reserve_exact(runs.iter().map(Vec::len).sum());
        runs.iter_mut().for_each(|run| listing.files.append(run));
        listing.skipped.sort_by(|a, b| a.path.cmp(&b.path));
        links.sort_unstable();
        let mut late = self.settle_links(&listing, links);
        let mut unusable = self.policy.into_unusable();
        listing.files.retain(|entry| unusable.iter().all(|file| file.path != *entry.info.path));
        if !late.files.is_empty() {
            listing.files.append(&mut late.files);
            listing.files.sort_by(|a, b| a.info.path.cmp(&b.info.path));
        }
        listing.skipped.append(&mut unusable);
        listing.skipped.append(&mut late.skipped);
        listing.skipped.sort_by(|a, b| a.path.cmp(&b.path));
        // An ignore file that is a link or a pipe has been skipped twice.
        listing.skipped.dedup_by(|a, b| a.path == b.path);
        listing
    }

    /// A link is skipped in favour of its target. Only a file that would otherwise be missed is
    /// listed under the first link to it.
    fn settle_links(&self, listing: &Listing, links: Vec<String>) -> Listing {
        let mut settled = Listing::default();
        let mut adopted = BTreeMap::new();
        for path in links {
            self.observer.alias(&path);
            let real = fs::canonicalize(names::on_disk(self.root, &path)).ok();
            let target = real.as_ref().and_then(|real| root::relative(self.root, real));
            let (Some(real), Some(target)) = (real, target) else {
                settled.skipped.push(Skipped { path, cause: SkipCause::LinkOutside });
                continue;
            };
            // The walk has not judged a target that lies in a folder which it did not enter.
            if let Some(cause) = self.secrets.covering(&target).filter(|_| real.is_file()) {
                settled.skipped.push(Skipped { path, cause });
                continue;
            }
            let cause = match covering(&listing.skipped, &target) {
                None if target.is_empty() => SkipCause::LinkTo(".".into()),
                None => SkipCause::LinkTo(target),
                Some(skip) if is_binding(&skip.cause) || !real.is_file() => skip.cause.clone(),
                Some(_) => match adopted.entry(target) {
                    btree_map::Entry::Occupied(first) => {
                        SkipCause::LinkTo(String::clone(first.get()))
                    }
                    btree_map::Entry::Vacant(slot) => {
                        settled.files.extend(self.entry(&path, || fs::metadata(&real)));
                        slot.insert(path);
                        continue;
                    }
                },
            };
            settled.skipped.push(Skipped { path, cause });
        }
        settled
    }
}

/// Orders a folder's children as the paths at and below them are ordered.
fn in_path_order(a: &Child, b: &Child) -> Ordering {
    fn key(child: &Child) -> impl Iterator<Item = u8> {
        child.name.bytes().chain(child.kind.is_dir().then_some(b'/'))
    }
    key(a).cmp(key(b))
}
