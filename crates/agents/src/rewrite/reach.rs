//! Which of the indexed files each tool would search.

use std::collections::HashSet;

use codefathom_host::GitTree;
use globset::{GlobSet, GlobSetBuilder};
use ignore::{WalkBuilder, overrides::OverrideBuilder, types::TypesBuilder};

use super::{
    Doubt, Sure,
    scope::{Scope, below, way_to},
    search::{Glob, Search, Tool},
    settings,
};

/// ripgrep's types, each with the extensions that it has had in every version.
const TYPES: [(&str, &[&str]); 14] = [
    ("c", &["c", "h"]),
    ("cpp", &["cpp", "cc", "cxx", "h", "hh", "hpp"]),
    ("cs", &["cs"]),
    ("csharp", &["cs"]),
    ("go", &["go"]),
    ("html", &["html"]),
    ("java", &["java"]),
    ("js", &["js", "jsx", "vue"]),
    ("json", &["json"]),
    ("md", &["md"]),
    ("py", &["py"]),
    ("rust", &["rs"]),
    ("ts", &["ts", "tsx"]),
    ("yaml", &["yaml", "yml"]),
];

/// The files of `scope` that `search` reads, in order.
pub(super) fn files<'l>(search: &Search, scope: &Scope<'l>) -> Sure<Vec<&'l str>> {
    let mut files = match search.tool {
        Tool::Grep => of_grep(search, scope),
        Tool::Ripgrep => return of_ripgrep(search, scope),
        Tool::Git => of_git(search, scope),
    }?;
    files.retain(|file| search.follows_links || !scope.root.join(file).is_symlink());
    Ok(files)
}

/// The extensions of one of ripgrep's types.
pub(super) fn extensions(name: &str) -> &'static [&'static str] {
    TYPES.iter().find(|it| it.0 == name).map_or(&[], |it| it.1)
}

fn of_grep<'l>(search: &Search, scope: &Scope<'l>) -> Sure<Vec<&'l str>> {
    let (mut include, mut exclude, mut folders) = (Vec::new(), Vec::new(), Vec::new());
    for glob in &search.globs {
        match glob {
            Glob::Include(name) if exclude.is_empty() => include.push(name),
            Glob::Exclude(name) => exclude.push(name),
            Glob::ExcludeFolder(name) => folders.push(name),
            _ => return Err(Doubt::new("--include follows --exclude")),
        }
    }
    let (include, exclude, folders) = (names(&include)?, names(&exclude)?, names(&folders)?);
    // grep also holds its globs against the ends of the paths that it is given.
    let is_exposed = |path: &String| {
        folders.is_match(path)
            || path.split('/').any(|name| folders.is_match(name))
            || (!search.globs.is_empty() && scope.current.join(path).is_file())
    };
    Doubt::unless(!search.paths.iter().any(is_exposed), "a glob may apply to a named path")?;

    let admits = |path: &str| {
        let mut names = path.rsplit('/');
        let name = names.next().unwrap_or(path);
        (include.is_empty() || include.is_match(name))
            && !exclude.is_match(name)
            && !names.any(|folder| folders.is_match(folder))
    };
    let is_read = |file: &&str| scope.starts.iter().filter_map(|it| below(file, it)).any(admits);
    Ok(scope.files.iter().copied().filter(is_read).collect())
}

/// Walks the paths with ripgrep's own library.
fn of_ripgrep<'l>(search: &Search, scope: &Scope<'l>) -> Sure<Vec<&'l str>> {
    let (mut overrides, mut types) = (OverrideBuilder::new(&scope.current), TypesBuilder::new());
    let mut endings = Vec::new();
    for glob in &search.globs {
        match glob {
            Glob::Override(glob) => {
                // Versions differ in where such a glob starts for a path that is not below.
                let is_here = |it: &String| !it.starts_with('/') && !it.contains("..");
                let is_clear = !glob.contains('/') || search.paths.iter().all(is_here);
                Doubt::unless(is_clear, "a glob with a folder meets a path from elsewhere")?;
                overrides.add(glob)?;
            }
            Glob::Type(name) if !extensions(name).is_empty() => {
                if endings.is_empty() {
                    types.add_defaults();
                }
                types.select(name);
                endings.extend(extensions(name).iter().map(|it| format!(".{it}")));
            }
            _ => return Err(Doubt::new("the type differs between versions of rg")),
        }
    }
    let mut places = scope.starts.iter().map(|start| scope.root.join(start));
    let mut walk = WalkBuilder::new(places.next().unwrap_or_default());
    places.for_each(|place| _ = walk.add(place));
    let ways = scope.files.iter().flat_map(|file| way_to(file));
    let indexed: HashSet<_> =
        HashSet::<&str>::from_iter(ways).into_iter().map(|it| scope.root.join(it)).collect();
    walk.current_dir(&scope.current)
        .hidden(!search.hidden)
        .add_custom_ignore_filename(".rgignore")
        .overrides(overrides.build()?)
        .types(types.build()?)
        .filter_entry(move |entry| indexed.contains(entry.path()));

    let mut read = HashSet::new();
    for entry in walk.build() {
        let entry = entry?;
        if entry.file_type().is_some_and(|it| it.is_file()) {
            read.extend(scope.relative(entry.path()));
        }
    }
    let files: Vec<_> = scope.files.iter().copied().filter(|&it| read.contains(it)).collect();
    let is_usual = |file: &&str| endings.is_empty() || endings.iter().any(|it| file.ends_with(it));
    Doubt::unless(files.iter().all(is_usual), "the type differs between versions of rg")?;
    Ok(files)
}

fn of_git<'l>(search: &Search, scope: &Scope<'l>) -> Sure<Vec<&'l str>> {
    let tree = GitTree::around(scope.root).filter(|tree| tree.holds(&scope.current));
    let tree = tree.ok_or_else(|| Doubt::new("the folder is not in the project's repository"))?;
    settings::check_git(search, &tree)?;

    let mut pathspecs = Vec::new();
    for glob in &search.globs {
        match glob {
            Glob::Pathspec(glob) if !glob.starts_with([':', '.', '/']) => pathspecs.push(glob),
            _ => return Err(Doubt::new("a pathspec has magic")),
        }
    }
    let pathspecs = wildcards(&pathspecs)?;
    let mut files = Vec::new();
    for &file in &scope.files {
        let mut paths = scope.starts.iter().filter_map(|start| below(file, start));
        let is_named = pathspecs.is_empty() || paths.any(|path| pathspecs.is_match(path));
        if is_named && tree.tracks(file).map_err(Doubt::new)? {
            files.push(file);
        }
    }
    Ok(files)
}

/// Globs for one name each.
fn names(globs: &[&String]) -> Sure<GlobSet> {
    Doubt::unless(!globs.iter().any(|it| it.contains('/')), "a glob has a folder")?;
    wildcards(globs)
}

/// Globs whose only special character is a `*`, which matches `/` too.
fn wildcards(globs: &[&String]) -> Sure<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for glob in globs {
        let is_simple = !glob.contains(['?', '[', '{', '}', '\\']) && !glob.contains("**");
        Doubt::unless(is_simple && !glob.is_empty(), "a glob has more than stars")?;
        set.add(globset::Glob::new(glob)?);
    }
    Ok(set.build()?)
}
