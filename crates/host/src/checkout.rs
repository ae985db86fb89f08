//! Where git keeps a working tree's data, and where the clone's other working trees are.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::disk::read_text;

/// A working tree: a clone, a worktree or a submodule.
pub(crate) struct Checkout {
    /// The folder with this working tree's index.
    pub git_dir: PathBuf,
    /// The folder with what all of a clone's worktrees share.
    pub common_dir: PathBuf,
}

impl Checkout {
    /// The one whose `.git` is in `top`, if there is one.
    pub fn at(top: &Path) -> Option<Self> {
        let dot_git = top.join(".git");
        let git_dir = if fs::metadata(&dot_git).ok()?.is_dir() {
            dot_git
        } else {
            top.join(read_text(&dot_git).ok()?.strip_prefix("gitdir:")?.trim())
        };
        let git_dir = fs::canonicalize(git_dir).ok()?;
        let common_dir = follow(&git_dir, "commondir").unwrap_or_else(|| git_dir.clone());
        Some(Self { git_dir, common_dir })
    }
}

/// The folders that are to the clone's other working trees what `root` is to its own.
pub fn siblings(root: &Path) -> Vec<PathBuf> {
    let around = root.ancestors().find_map(|top| Some((top, Checkout::at(top)?)));
    let Some((own_top, Checkout { common_dir, .. })) = around else { return Vec::new() };
    let linked = fs::read_dir(common_dir.join("worktrees")).into_iter().flatten().flatten();
    let dot_gits = linked.filter_map(|entry| follow(&entry.path(), "gitdir")).chain([common_dir]);
    let roots = dot_gits.filter_map(|dot_git| {
        fs::canonicalize(dot_git.parent()?.join(root.strip_prefix(own_top).ok()?)).ok()
    });
    roots.filter(|sibling| sibling != root).collect()
}

/// The path that the file `name` in `folder` holds.
fn follow(folder: &Path, name: &str) -> Option<PathBuf> {
    fs::canonicalize(folder.join(read_text(&folder.join(name)).ok()?.trim())).ok()
}
