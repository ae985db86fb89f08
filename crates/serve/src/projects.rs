//! The projects that a server has open, and which one a request is about.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use codefathom_operations::{Error, failure};

use crate::{Host, Project};

/// A project that nobody has asked about for this long is soon closed, and so is the least recent of more
/// than this many. Each holds memory and watches.
pub(crate) const IDLE: Duration = Duration::from_mins(15);
const MOST_OPEN: usize = 8;

pub(crate) struct Projects {
    host: Box<dyn Host>,
    /// The root that the user named, with links resolved. Requests stay within it and its worktrees.
    fence: Option<PathBuf>,
    /// With when each was last asked for, the latest last.
    open: Mutex<Vec<(Instant, Arc<Open>)>>,
    /// Held by a request that writes, so that it sees the result of the one before.
    pub writing: Mutex<()>,
}

/// What indexing is doing, how many steps it has taken, and how many there are.
type Step = (&'static str, usize, usize);

pub(crate) struct Open {
    root: PathBuf,
    pub project: Box<dyn Project>,
    /// What indexing last reported.
    pub progress: Arc<Mutex<Option<Step>>>,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Projects {
    pub fn new(host: Box<dyn Host>, fence: Option<&Path>) -> Result<Self, Error> {
        let fence = fence.map(folder).transpose()?;
        Ok(Self { host, fence, open: Mutex::default(), writing: Mutex::default() })
    }

    pub fn is_fenced(&self) -> bool {
        self.fence.is_some()
    }

    /// The project that a request `named`, or else the one around the folder that its client is `at`.
    pub fn get(&self, named: Option<&Path>, at: &Path) -> Result<Arc<Open>, Error> {
        let root = self.root(named, at)?;
        let mut open = lock(&self.open);
        let project = match open.iter().position(|(_, it)| it.root == root) {
            Some(position) => open.remove(position).1,
            None => {
                let progress = Arc::new(Mutex::new(None));
                let latest = Arc::clone(&progress);
                let report = move |doing, done, total| *lock(&latest) = Some((doing, done, total));
                let project = self.host.open(&root, Arc::new(report))?;
                Arc::new(Open { root, project, progress })
            }
        };
        open.push((Instant::now(), Arc::clone(&project)));
        if open.len() > MOST_OPEN {
            open.remove(0);
        }
        Ok(project)
    }

    /// Closes the projects that were last asked for before `time`, unless a request is still at work.
    pub fn close_unused_since(&self, time: Instant) {
        lock(&self.open).retain(|(used, open)| *used >= time || Arc::strong_count(open) > 1);
    }

    /// Returns once no request is writing, and lets none start.
    pub fn wait_for_writers(&self) {
        std::mem::forget(lock(&self.writing));
    }

    fn root(&self, named: Option<&Path>, at: &Path) -> Result<PathBuf, Error> {
        let usual = || self.fence.clone().map_or_else(|| self.host.root_around(at), Ok);
        let Some(named) = named else { return usual() };
        let path = if named.is_absolute() { named.to_owned() } else { usual()?.join(named) };
        let Some(fence) = &self.fence else {
            let root = folder(&path)?;
            let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
            if root.parent().is_none() || Some(&root) == home.as_ref() {
                let message = format!("`root` is {}, which only --root may name", root.display());
                return Err(failure("root_refused", message));
            }
            return Ok(root);
        };
        // A project's own files could claim any folder as a worktree, so that must claim it too.
        let is_worktree = |root: &Path| {
            let mut claimed = self.host.worktrees(fence).into_iter();
            claimed.any(|it| root.starts_with(&it) && self.host.worktrees(&it).contains(fence))
        };
        // The refusal does not tell whether the folder exists.
        folder(&path).ok().filter(|it| it.starts_with(fence) || is_worktree(it)).ok_or_else(|| {
            let fence = fence.display();
            failure(
                "root_refused",
                format_args!("`root` must be a folder in {fence} or in a worktree of it"),
            )
        })
    }
}

fn folder(path: &Path) -> Result<PathBuf, Error> {
    let bad = |cause: &dyn std::fmt::Display| {
        failure("bad_root", format_args!("cannot use {} as the `root`: {cause}", path.display()))
    };
    let real = path.canonicalize().map_err(|error| bad(&error))?;
    if real.is_dir() { Ok(real) } else { Err(bad(&"it is not a folder")) }
}

#[cfg(test)]
mod tests {
    use codefathom_operations::{Format, Question, Reply};

    use super::*;
    use crate::OnProgress;

    struct Empty;

    impl Host for Empty {
        fn root_around(&self, folder: &Path) -> Result<PathBuf, Error> {
            Ok(folder.to_owned())
        }

        fn worktrees(&self, _: &Path) -> Vec<PathBuf> {
            Vec::new()
        }

        fn open(&self, _: &Path, _: OnProgress) -> Result<Box<dyn Project>, Error> {
            Ok(Box::new(Self))
        }
    }

    impl Project for Empty {
        fn ask(&self, _: &Question, _: Format, _: usize) -> Result<(Reply, Vec<String>), Error> {
            Err(failure("io", "there is nothing to ask"))
        }

        fn status(&self) -> Result<String, Error> {
            Ok(String::new())
        }
    }

    #[test]
    fn idle_and_surplus_projects_are_closed_but_not_one_at_work() {
        let projects = Projects::new(Box::new(Empty), None).unwrap();
        let get = |number: usize| projects.get(None, Path::new(&number.to_string())).unwrap();
        let [first, second] = [0, 1].map(|number| Arc::downgrade(&get(number)));
        assert!(Arc::ptr_eq(&get(0), &first.upgrade().unwrap()));
        (2..=MOST_OPEN).for_each(|number| drop(get(number)));
        assert_eq!((first.strong_count(), second.strong_count()), (1, 0));

        let at_work = get(2);
        projects.close_unused_since(Instant::now() + IDLE);
        assert_eq!((first.strong_count(), Arc::strong_count(&at_work)), (0, 2));
    }
}
