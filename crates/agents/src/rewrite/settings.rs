//! The settings with which a user can change what a command line means.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use codefathom_host::GitTree;

use super::{
    Doubt, Sure,
    search::{Search, Tool},
};

/// Far more than any real config includes, and larger than any is.
const MOST_CONFIGS: usize = 32;
const LARGEST_CONFIG: u64 = 1 << 20;

pub(super) fn check_environment(search: &Search) -> Sure<()> {
    let variables: &[&str] = match search.tool {
        Tool::Grep => &["GREP_OPTIONS", "POSIXLY_CORRECT"],
        Tool::Ripgrep if search.no_config => &[],
        Tool::Ripgrep => &["RIPGREP_CONFIG_PATH"],
        Tool::Git => &[
            "GIT_DIR",
            "GIT_WORK_TREE",
            "GIT_INDEX_FILE",
            "GIT_LITERAL_PATHSPECS",
            "GIT_GLOB_PATHSPECS",
            "GIT_NOGLOB_PATHSPECS",
            "GIT_ICASE_PATHSPECS",
        ],
    };
    match variables.iter().find(|name| env::var_os(name).is_some()) {
        Some(name) => Err(Doubt::new(format!("{name} is set"))),
        None => Ok(()),
    }
}

/// A config that so much as spells one of the keys is a doubt, whatever section it is in.
pub(super) fn check_git(search: &Search, tree: &GitTree) -> Sure<()> {
    let mut keys = Vec::new();
    if search.dialect.is_none() {
        keys.extend(["patterntype", "extendedregexp"]);
    }
    if tree.has_submodules() {
        keys.push("recurse");
    }
    let settings = git_settings(tree)?.to_lowercase();
    match keys.into_iter().find(|key| settings.contains(key)) {
        Some(key) => Err(Doubt::new(format!("git's config has `{key}`"))),
        None => Ok(()),
    }
}

/// The text of all that git may take settings from.
fn git_settings(tree: &GitTree) -> Sure<String> {
    let home = dirs::home_dir().unwrap_or_default();
    let variable = |name| env::var_os(name).map(PathBuf::from);
    let mut files = Vec::from(tree.configs());
    files.extend(variable("GIT_CONFIG_GLOBAL"));
    files.push(variable("GIT_CONFIG_SYSTEM").unwrap_or("/etc/gitconfig".into()));
    files.push(variable("XDG_CONFIG_HOME").unwrap_or(home.join(".config")).join("git/config"));
    files.push(home.join(".gitconfig"));

    let given = env::vars_os().filter(|(name, _)| {
        name == "GIT_CONFIG_PARAMETERS" || name.to_string_lossy().starts_with("GIT_CONFIG_KEY_")
    });
    let mut all: String = given.map(|(_, value)| value.to_string_lossy().into_owned()).collect();
    for _ in 0..MOST_CONFIGS {
        let Some(file) = files.pop() else { return Ok(all) };
        let Some(size) = fs::metadata(&file).ok().filter(|it| it.is_file()).map(|it| it.len())
        else {
            continue;
        };
        Doubt::unless(size <= LARGEST_CONFIG, "git's config is too large")?;
        let text = fs::read_to_string(&file)?;
        files.extend(included(&text).map(|path| match path.strip_prefix("~/") {
            Some(path) => home.join(path),
            None => file.parent().unwrap_or(Path::new("")).join(path),
        }));
        all += &text;
    }
    Err(Doubt::new("git's config includes too many files"))
}

fn included(config: &str) -> impl Iterator<Item = &str> {
    let pairs = config.lines().filter_map(|line| line.split_once('='));
    let paths = pairs.filter(|(key, _)| key.trim_end().to_lowercase().ends_with("path"));
    paths.filter_map(|(_, value)| Some(value.split(['#', ';']).next()?.trim().trim_matches('"')))
}
