//! A walk of files whose paths are all known beforehand.

use std::sync::Arc;

use codefathom_index::Entry;
use codefathom_model::{SkipCause, Skipped};

use crate::{Folder, Policy, Scope, output};

/// What a walk takes and what it skips, each sorted by path.
#[derive(Default)]
pub struct Selection<'p> {
    /// The paths of the files that are taken.
    pub files: Vec<&'p str>,
    /// The files and folders that are not.
    pub skipped: Vec<Skipped>,
}

/// What a walk of the files `all` makes of those that are `wanted`. Both are sorted. `read` gives
/// the text of a config among `all`.
pub fn select<'p>(
    policy: Policy,
    all: &[&str],
    wanted: &[&'p str],
    read: &dyn Fn(&str) -> Option<String>,
) -> Selection<'p> {
    let mut selection = Selection::default();
    let walker = Walker { policy: &policy, all, read };
    let top = walker.folder(String::new());
    walker.list(&top, &policy.enter_root(&top), wanted, &mut selection);

    let mut unusable = policy.into_unusable();
    selection.files.retain(|path| unusable.iter().all(|file| file.path != *path));
    selection.skipped.append(&mut unusable);
    selection.skipped.sort_by(|a, b| a.path.cmp(&b.path));
    selection.skipped.dedup_by(|a, b| a.path == b.path);
    selection
}

/// What a walk would list for a file of `size` bytes. `bytes` is asked only if its name tells no
/// language.
pub fn entry_in_memory<B: AsRef<[u8]>>(
    path: &str,
    bytes: impl FnOnce() -> Option<B>,
    size: u64,
    limit: u64,
) -> Entry {
    let mut entry = Entry::new(path).or_script(bytes).sized(size);
    if size > limit && entry.info.language.is_some() {
        entry.info.declined = Some(SkipCause::TooLarge { size, limit });
    }
    entry
}

struct Walker<'a> {
    policy: &'a Policy<'a>,
    all: &'a [&'a str],
    read: &'a dyn Fn(&str) -> Option<String>,
}

impl<'a> Walker<'a> {
    fn list<'p>(
        &self,
        folder: &Folder<&str>,
        scope: &Arc<Scope>,
        wanted: &[&'p str],
        selection: &mut Selection<'p>,
    ) {
        let name_of = |path: &'p str| first_name(&path[folder.path.len()..]);
        for paths in wanted.chunk_by(|a, b| name_of(a) == name_of(b)) {
            let name = name_of(paths[0]);
            let path = &paths[0][..folder.path.len() + name.len()];
            let is_folder = path.len() < paths[0].len();
            let verdict = self.policy.judge(scope, path, name, is_folder);
            let spelled = || paths[0][..path.len() + usize::from(is_folder)].to_owned();
            let taken = verdict.and_then(|standing| {
                if is_folder {
                    let inner = self.folder(spelled());
                    let as_output = self.as_output(folder, name, &inner);
                    let scope =
                        self.policy.enter(Arc::clone(scope), standing, &inner, as_output)?;
                    self.list(&inner, &scope, paths, selection);
                } else {
                    selection.files.push(path);
                }
                Ok(())
            });
            selection.skipped.extend(taken.err().map(|cause| Skipped { path: spelled(), cause }));
        }
    }

    fn as_output(&self, outer: &Folder<&str>, name: &str, it: &Folder<&str>) -> Option<SkipCause> {
        let read = |name: &str| (self.read)(&format!("{}{name}", outer.path));
        output::is_suspect(name).then(|| output::evidence(outer, name, it, &read))?
    }

    fn folder(&self, path: String) -> Folder<&'a str> {
        let rest = self.all[self.all.partition_point(|it| **it < *path)..].iter();
        let mut children: Vec<_> =
            rest.map_while(|it| it.strip_prefix(&path)).map(first_name).collect();
        children.dedup();
        Folder { path, children }
    }
}

fn first_name(path: &str) -> &str {
    path.split_once('/').map_or(path, |(name, _)| name)
}
