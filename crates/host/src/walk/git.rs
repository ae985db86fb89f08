//! What the walk needs of a git repository, read from its files. Git itself is never run: a
//! repository's config can make it start other programs.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use codefathom_index::contain;
use codefathom_walk::{self as walk, Base, Dialect, Repository as _, Rules, Stack, config_values};
use gix::hash::Kind;

use crate::{
    disk::{read_rules, read_text},
    root,
};

/// A working tree: a clone, a worktree or a submodule.
pub(crate) struct Repository {
    pub(super) top: PathBuf,
    /// Where `top` is, seen from the root.
    base: Base,
    /// The folder with this working tree's index.
    pub(super) git_dir: PathBuf,
    /// The folder with what all of a clone's worktrees share.
    pub(super) common_dir: PathBuf,
    tracked: OnceLock<Result<Option<gix::index::File>, String>>,
    dialect: OnceLock<Dialect>,
}

impl Repository {
    /// The repository whose `.git` is in `top`.
    pub fn at(top: &Path, base: Base) -> Self {
        let dot_git = top.join(".git");
        let pointer = read_text(&dot_git).ok();
        let elsewhere = pointer.as_deref().and_then(|text| text.strip_prefix("gitdir:"));
        let git_dir = elsewhere.map_or(dot_git, |path| top.join(path.trim()));
        let common_dir = read_text(&git_dir.join("commondir"))
            .map_or_else(|_| git_dir.clone(), |path| git_dir.join(path.trim()));
        Self {
            top: top.to_owned(),
            base,
            git_dir,
            common_dir,
            tracked: OnceLock::new(),
            dialect: OnceLock::new(),
        }
    }

    /// The repository of which `root` is a subfolder, with the rules that hold above `root`. One
    /// that ignores all of `root` does not count, as the user asked for that folder.
    pub fn around(root: &Path) -> Option<(Self, Stack)> {
        let top = root.ancestors().find(|folder| folder.join(".git").exists());
        let top = top.filter(|&top| top != root)?;
        let way_down = format!("{}/", root::relative(top, root)?);
        let repository = Self::at(top, Base::Above(way_down.clone()));
        let up = |start: usize| "../".repeat(way_down[start..].matches('/').count());

        // The same rules twice: for paths from the root, and for the way down from the top.
        let (mut from_root, mut from_top) = (Stack::default(), Stack::default());
        let mut sources = vec![(repository.excludes(), format!("{}.git/info/exclude", up(0)), 0)];
        let mut ignored = false;
        let mut start = 0;
        for (end, _) in way_down.match_indices('/') {
            let path = top.join(&way_down[..start]).join(".gitignore");
            sources.push((path, format!("{}.gitignore", up(start)), start));
            for (path, file, start) in sources.drain(..) {
                let Ok(text) = read_rules(&path) else { continue };
                let rules =
                    |base| Rules::parse(&text, file.clone(), base, repository.dialect()).ok();
                from_root.push(rules(Base::Above(way_down[start..].to_owned()))?);
                from_top.push(rules(Base::Inside(start))?);
            }
            ignored |= from_top.judge(&way_down[..end], true).is_ignore();
            start = end + 1;
        }
        let counts = !ignored || repository.tracks("", true) == Ok(true);
        counts.then_some((repository, from_root))
    }

    /// Where the repository's private ignore rules are.
    fn excludes(&self) -> PathBuf {
        self.common_dir.join("info/exclude")
    }

    fn config(&self) -> String {
        read_text(&self.common_dir.join("config")).unwrap_or_default()
    }

    pub(super) fn read_index(&self) -> Result<Option<gix::index::File>, String> {
        let path = self.git_dir.join("index");
        if !fs::metadata(&path).is_ok_and(|metadata| metadata.is_file()) {
            return Ok(None);
        }
        let is_sha256 =
            config_values(&self.config(), "objectformat").any(|format| format == "sha256");
        let hash = if is_sha256 { Kind::Sha256 } else { Kind::Sha1 };
        let options = gix::index::decode::Options {
            thread_limit: Some(1),
            alloc_limit_bytes: Some(1 << 30),
            ..Default::default()
        };
        let index = contain(|| gix::index::File::at(path, hash, true, options))?;
        index.map(Some).map_err(|error| error.to_string())
    }
}

impl walk::Repository for Repository {
    fn private_rules(&self) -> io::Result<String> {
        read_rules(&self.excludes())
    }

    fn dialect(&self) -> Dialect {
        *self.dialect.get_or_init(|| {
            let value =
                config_values(&self.config(), "ignorecase").last().map(str::to_ascii_lowercase);
            match value.as_deref() {
                Some("true" | "yes" | "on" | "1") => Dialect::CaselessGit,
                _ => Dialect::Git,
            }
        })
    }

    fn has_submodule(&self, path: &str) -> bool {
        let path = self.base.rebase(path);
        let text = read_text(&self.top.join(".gitmodules")).unwrap_or_default();
        config_values(&text, "path").any(|listed| listed.trim_end_matches('/') == path)
    }

    /// Reads the index on first use.
    fn tracks(&self, path: &str, is_folder: bool) -> Result<bool, &str> {
        let tracked = self.tracked.get_or_init(|| self.read_index()).as_ref();
        let Some(index) = tracked.map_err(String::as_str)? else { return Ok(false) };
        let path = self.base.rebase(path);
        let path = path.trim_end_matches('/');
        let entries = index.entries();
        let first_from = |start: &str| {
            let position = entries.partition_point(|entry| **entry.path(index) < *start.as_bytes());
            entries.get(position).map(|entry| &**entry.path(index))
        };
        let inside = format!("{path}/");
        Ok(first_from(path) == Some(path.as_bytes())
            || is_folder && first_from(&inside).is_some_and(|p| p.starts_with(inside.as_bytes())))
    }
}
