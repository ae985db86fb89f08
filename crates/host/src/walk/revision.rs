//! The walk's verdict on files that are in a commit or an editor, and not on disk.
//!
//! The settings and `.fathomignore` files are those of the work tree, so that a change to them does
//! not look like files that come or go. Git's own rules do not hold, as these files are tracked.

use std::path::Path;

use codefathom_walk::{Policy, Settings, select};

use super::ground::OnDisk;
use crate::Error;

/// Those of `wanted` that a walk of the files `all` would list. Both are sorted. `read` gives the
/// text of a config among `all`.
pub(crate) fn admitted<'p>(
    root: &Path,
    settings: &Settings,
    all: &[&str],
    wanted: &[&'p str],
    read: &dyn Fn(&str) -> Option<String>,
) -> Result<Vec<&'p str>, Error> {
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let ground = OnDisk { root, is_what_is_listed: false };
    let policy = Policy::new(settings, &ground, false, None)?;
    Ok(select(policy, all, wanted, read).files)
}
