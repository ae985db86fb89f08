//! An index that stays in memory and follows the disk, for servers.
//!
//! Nothing runs between questions. The kernel queues an event before the call that caused it
//! returns, so emptying that queue at the start of a refresh shows every earlier change to a walked
//! folder. The few things that matter elsewhere have [witnesses](witness), which are checked then
//! too. Whatever is not plainly an edit of a listed file is settled by a walk.

#[cfg(target_os = "linux")]
#[path = "inotify.rs"]
mod watcher;
#[cfg(not(target_os = "linux"))]
#[path = "unsupported.rs"]
mod watcher;
mod witness;

use std::{
    collections::BTreeMap,
    fs, io,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::SystemTime,
};

use codefathom_index::{Index, Listing, Report, Snapshot};
use watcher::Watcher;
use witness::Witnesses;

use crate::{
    Buffers, Error, Project, Start, UserSettings, disk,
    names::on_disk,
    settings,
    sqlite::{SqliteStore, Version},
    stamps, unsaved,
    update::{Survey, Update, Updated},
    walk::{self, Observer},
};

/// A project whose index is kept in memory.
pub struct Live {
    project: Project,
    lookout: Lookout,
    /// None at first, and after a failure.
    current: Option<Current>,
}

/// The last snapshot, with the store as this process left it.
struct Current {
    index: Arc<Index>,
    store: SqliteStore,
    version: Version,
    /// The snapshot with the last buffers laid over it.
    unsaved: Option<(Buffers, Arc<Index>)>,
}

/// Keeps a survey of the project true.
struct Lookout {
    /// None once watching has failed.
    watcher: Option<Watcher>,
    /// Why it has, until that has been reported.
    note: Option<String>,
    witnesses: Arc<Witnesses>,
    /// None if only a walk can tell.
    survey: Option<Survey>,
    walks: usize,
}

/// The names in watched folders that something has happened to, by their paths from the root.
type Touched = BTreeMap<String, Touch>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "nothing is watched there"))]
enum Touch {
    /// The file's content or metadata changed.
    Content,
    /// The name came or went.
    Name,
}

impl Live {
    /// Does no work until the first refresh.
    pub fn new(project: Project) -> Self {
        let mut lookout = Lookout {
            watcher: None,
            note: None,
            witnesses: Arc::default(),
            survey: None,
            walks: 0,
        };
        match Watcher::new(project.options.max_watches) {
            Ok(watcher) => lookout.watcher = Some(watcher),
            Err(cause) => lookout.give_up(&cause),
        }
        Self { project, lookout, current: None }
    }

    /// A snapshot with every change that was made before this call. Drop it before the next, or
    /// the store's log keeps growing.
    pub fn refresh(&mut self) -> Result<(Arc<Index>, Report), Error> {
        let is_unchanged = self.lookout.catch_up(self.project.root());
        if let Some(current) = self.current.as_ref().filter(|it| is_unchanged && it.is_latest()) {
            return Ok((Arc::clone(&current.index), report_of_nothing(&current.index)));
        }
        self.update().inspect_err(|_| self.recheck())
    }

    /// The same, as it would be if `buffers` were saved. Nothing of them reaches the store.
    pub fn refresh_with(&mut self, buffers: &Buffers) -> Result<(Arc<Index>, Report), Error> {
        let (saved, report) = self.refresh()?;
        let Some(current) = &mut self.current else { return Ok((saved, report)) };
        let index = match current.unsaved.take() {
            _ if buffers.is_empty() => return Ok((saved, report)),
            Some((known, index)) if known == *buffers => index,
            _ => unsaved::lay_over(&saved, buffers, &self.project)?,
        };
        current.unsaved = Some((buffers.clone(), Arc::clone(&index)));
        Ok((index, report))
    }

    /// Makes the next refresh walk the project, whatever the watcher says.
    pub fn recheck(&mut self) {
        self.lookout.survey = None;
    }

    /// Whether changes are watched for, so that a refresh need not walk the project.
    pub fn is_watching(&self) -> bool {
        self.lookout.watcher.is_some()
    }

    /// How often the project has been walked.
    pub fn walks(&self) -> usize {
        self.lookout.walks
    }

    fn update(&mut self) -> Result<(Arc<Index>, Report), Error> {
        let Self { project, lookout, .. } = self;
        let (previous, lease) = (self.current.take(), project.lease()?);
        let mut known = lookout.survey.clone();
        let survey = || known.take().map_or_else(|| lookout.walk(project), Ok);
        let update =
            Update { project, lease: &lease, previous: previous.as_ref().map(|it| &*it.index) };
        let Updated { index, mut report, store, has_faltered } =
            update.run(Start::Stored, survey)?;
        lookout.survey.take_if(|_| has_faltered);
        // The log could not be emptied while the older snapshot was open.
        drop(previous);
        store.trim_log()?;

        report.notes.extend(lookout.note.take());
        let index = Arc::new(index);
        self.current = Some(Current {
            index: Arc::clone(&index),
            version: store.version(),
            store,
            unsaved: None,
        });
        Ok((index, report))
    }
}

impl Current {
    fn is_latest(&self) -> bool {
        self.store.version() == self.version
    }
}

fn report_of_nothing(index: &Index) -> Report {
    Report { unchanged: index.files().len(), skipped: index.left_out(), ..Report::default() }
}

impl Lookout {
    /// Brings the survey up to date, or drops it. Returns whether nothing has changed.
    fn catch_up(&mut self, root: &Path) -> bool {
        let touched = self.watcher.as_mut().and_then(Watcher::drain);
        let caught_up = self.survey.take().zip(touched).and_then(|(mut survey, touched)| {
            self.witnesses.are_unchanged().then_some(())?;
            let edited = edited(&survey.listing, root, &touched)?;
            if !edited.is_empty() {
                look_again(&mut survey, root, &edited)?;
            }
            Some((survey, edited.is_empty()))
        });
        let is_unchanged;
        (self.survey, is_unchanged) = caught_up.unzip();
        is_unchanged == Some(true)
    }

    fn walk(&mut self, project: &Project) -> Result<Survey, Error> {
        self.walks += 1;
        self.survey = None;
        let root = project.root();
        let Some(watcher) = &mut self.watcher else {
            let settings = Arc::new(settings::load(project)?);
            return Ok(Survey {
                listing: Arc::new(project.list_for(&(), &settings)?),
                settings,
                on_read: None,
            });
        };
        let witnesses = &self.witnesses;
        witnesses.start_over(root);
        witnesses.add(root, settings::FILE);
        UserSettings::file(&project.options).iter().for_each(|file| witnesses.add_outside(file));
        let settings = Arc::new(settings::load(project)?);
        let has_faltered = &AtomicBool::new(false);
        let (listing, watched) = watcher.renew(|watcher| {
            project.list_for(&Scout { root, watcher, witnesses, has_faltered }, &settings)
        });
        let (listing, on_read) = match watched {
            Ok(()) => {
                let listing = listing?;
                let on_read = witnesses.for_configs(root, &listing);
                (listing, Some(on_read))
            }
            Err(cause) => {
                self.give_up(&cause);
                (listing?, None)
            }
        };
        let survey = Survey { settings, listing: Arc::new(listing), on_read };
        let is_lasting = self.watcher.is_some() && !has_faltered.load(Relaxed);
        self.survey = is_lasting.then(|| survey.clone());
        Ok(survey)
    }

    /// Leaves the watches to programs that can make do with them.
    fn give_up(&mut self, cause: &str) {
        self.watcher = None;
        self.note =
            Some(format!("cannot watch for changes: {cause}; each question checks the files"));
    }
}

/// Sets the watches and witnesses for what a walk is about to read.
struct Scout<'a> {
    root: &'a Path,
    watcher: &'a Watcher,
    witnesses: &'a Witnesses,
    has_faltered: &'a AtomicBool,
}

impl Observer for Scout<'_> {
    fn follows_aliases(&self) -> bool {
        true
    }

    fn folder(&self, path: &str) {
        self.watcher.watch(self.root, path);
        self.witnesses.add_checkout(&on_disk(self.root, path));
    }

    fn alias(&self, path: &str) {
        self.witnesses.add(self.root, path);
    }

    fn failure(&self, error: &io::Error) {
        self.has_faltered.fetch_or(disk::may_pass(error), Relaxed);
    }
}

/// The positions of the listed files that have been edited, unless more than that has happened.
fn edited(listing: &Listing, root: &Path, touched: &Touched) -> Option<Vec<usize>> {
    let mut edited = Vec::new();
    for (path, &touch) in touched {
        let now = || fs::symlink_metadata(on_disk(root, path));
        if path.rsplit('/').next().is_some_and(walk::is_steering) {
            return None;
        } else if let Some(position) = walk::position(&listing.files, path) {
            // Editors often save by renaming another file over this one.
            now().ok().filter(|it| it.is_file() && !stamps::is_hard_linked(it))?;
            edited.push(position);
        } else if walk::covering(&listing.skipped, path).is_some() {
            (touch == Touch::Content).then_some(())?;
        } else if now().is_ok() {
            return None;
        }
    }
    Some(edited)
}

/// Renews the entries at the sorted positions `edited`, and those too new to have a stamp.
fn look_again(survey: &mut Survey, root: &Path, edited: &[usize]) -> Option<()> {
    let (files, now) = (&mut Arc::make_mut(&mut survey.listing).files, SystemTime::now());
    let mut edited = edited.iter().peekable();
    for (position, entry) in files.iter_mut().enumerate() {
        let is_edited = edited.next_if_eq(&&position).is_some();
        if is_edited || entry.stamp.is_none() && entry.info.language.is_some() {
            let path = Arc::clone(&entry.info.path);
            let metadata = || fs::metadata(on_disk(root, &path));
            *entry = walk::entry(root, &path, metadata, survey.settings.max_file_size, now)?;
            // The pipeline knows a listing by where its paths are stored.
            entry.info.path = path;
            // A write through a memory map may have left the file's times as they were.
            entry.stamp.take_if(|_| is_edited);
        }
    }
    Some(())
}
