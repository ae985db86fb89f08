//! Choosing the two sides of a change.

use std::path::PathBuf;

use codefathom_index::{Base, Difference, Error, Head, Revision, Revisions, Sides, Snapshot};
use gix::ObjectId;

use super::{Repository, inventory::Inventory, overlay::Comparer, unreadable};
use crate::{GitTree, Options, settings};

/// Where the default branch is looked for, in order.
const DEFAULT_BRANCHES: [&str; 7] = [
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/heads/main",
    "refs/heads/master",
    "refs/heads/trunk",
    "refs/heads/develop",
];

/// A project's commits, and what is staged for the next.
#[derive(Clone)]
pub struct GitRevisions {
    pub(crate) root: PathBuf,
    pub(crate) options: Options,
}

/// A commit, or the nothing before the first, with what a reader calls it.
struct Named {
    name: String,
    commit: Option<ObjectId>,
}

impl Revisions for GitRevisions {
    fn compare(&self, sides: Sides, current: &dyn Snapshot) -> Result<Difference, Error> {
        let repository = Repository::around(&self.root)?.ok_or(Error::NoRepository)?;
        let tip = match sides.head {
            Head::Commit(name) => repository.named(name)?,
            Head::WorkTree | Head::Staged => repository.checked_out()?,
        };
        let mut notes = Vec::new();
        let base = repository.base(sides.base, &tip, &mut notes)?;

        let settings = settings::at(&self.root, &self.options);
        let settings = settings.map_err(|error| Error::System(error.to_string()))?;
        let index = GitTree::around(&self.root).map_or(Ok(None), GitTree::into_index);
        let index = index.map_err(unreadable)?;
        let tree = Comparer::new(&repository, &self.root, &settings, current, index.as_ref());
        let revision = |Named { name, commit }| {
            let files = commit.map(|it| Inventory::of_commit(&repository, it)).transpose()?;
            let overlay = tree.overlay(&files.unwrap_or_default())?;
            Ok::<_, Error>(Revision { name, commit: commit.map(|it| it.to_string()), overlay })
        };
        let after = match sides.head {
            Head::Commit(_) => revision(tip)?,
            Head::WorkTree => Revision { name: "the work tree".into(), ..Revision::default() },
            Head::Staged => {
                let overlay = tree.overlay(&tree.staged)?;
                Revision { name: "what is staged".into(), commit: None, overlay }
            }
        };
        Ok(Difference { before: revision(base)?, after, notes })
    }
}

impl Repository {
    fn base(&self, base: Base, tip: &Named, notes: &mut Vec<String>) -> Result<Named, Error> {
        let branch = match base {
            Base::CheckedOut => return self.checked_out(),
            Base::Commit(name) => return self.named(name),
            Base::Fork(name) => self.named(name)?,
            Base::DefaultBranch if tip.commit.is_none() => return self.checked_out(),
            Base::DefaultBranch if let Some(branch) = self.default_branch() => branch,
            Base::DefaultBranch => {
                notes.push(
                    "There is no default branch here, so commits are not reviewed; \
                     fetch it, or name a base with --base."
                        .into(),
                );
                return self.checked_out();
            }
        };
        let Some((one, other)) = branch.commit.zip(tip.commit) else { return Ok(branch) };
        match self.git.merge_base(one, other).map_err(unreadable)?.map(gix::Id::detach) {
            Some(fork) if fork == one => Ok(branch),
            Some(fork) => Ok(Named {
                name: format!("the merge base with {}", branch.name),
                commit: Some(fork),
            }),
            None => {
                let (name, other) = (&branch.name, &tip.name);
                let hint =
                    if self.is_cut_short() { "; fetch more of this shallow clone" } else { "" };
                notes.push(format!(
                    "{name} and {other} share no commit, so what {name} has gained shows as undone{hint}."
                ));
                Ok(branch)
            }
        }
    }

    fn default_branch(&self) -> Option<Named> {
        DEFAULT_BRANCHES.iter().find_map(|&name| {
            let reference = self.git.find_reference(name).ok()?;
            let branch = reference.follow().unwrap_or(Ok(reference)).ok()?;
            let name = branch.name().shorten().to_string();
            Some(Named { name, commit: Some(branch.into_fully_peeled_id().ok()?.detach()) })
        })
    }

    fn checked_out(&self) -> Result<Named, Error> {
        let commit = self.head()?;
        Ok(Named { name: if commit.is_some() { "HEAD" } else { "nothing" }.into(), commit })
    }

    fn named(&self, name: &str) -> Result<Named, Error> {
        let commit = self.commit_named(name).ok_or_else(|| {
            let place = if self.is_cut_short() { "this shallow clone" } else { "this repository" };
            Error::Revision(format!("`{name}` is not a commit of {place}"))
        })?;
        Ok(Named { name: name.to_owned(), commit: Some(commit) })
    }

    fn is_cut_short(&self) -> bool {
        self.git.is_shallow().unwrap_or(false)
    }
}
