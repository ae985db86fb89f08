//! Finds the folder that a Go import path means.

mod manifest;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use codefathom_link::{Module, Modules, Reach, Tree};
use codefathom_model::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use self::manifest::Manifest;
use crate::{ModuleSettings, only, paths};

/// The systems that a file name can end in. The tool ignores `unix` and `posix`, but authors pair
/// them with a build tag.
const SYSTEMS: &str = "aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd \
    openbsd plan9 posix solaris unix wasip1 windows zos";
const PROCESSORS: &str = "386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc ppc64 ppc64le \
    riscv64 s390x sparc64 wasm";

/// Hosts whose module paths have three parts.
const FORGES: [&str; 4] = ["bitbucket.org", "github.com", "gitlab.com", "golang.org"];

/// Go's look-up of packages in `tree`.
pub fn modules(tree: &Arc<Tree>, _settings: &ModuleSettings) -> Box<dyn Modules> {
    Box::new(GoModules { tree: tree.clone(), layout: OnceLock::new() })
}

struct GoModules {
    tree: Arc<Tree>,
    layout: OnceLock<Layout>,
}

impl Modules for GoModules {
    fn reach(&self, path: &str) -> Reach {
        if [".go", "go.mod", "go.work"].iter().any(|it| paths::has_ending(path, it)) {
            Reach::Imports
        } else {
            Reach::Nothing
        }
    }

    fn resolve(&self, from: FileId, specifier: &str) -> Module {
        let layout = self.layout.get_or_init(|| Layout::new(&self.tree));
        layout.resolve(paths::parent(self.tree.path(from)), specifier)
    }

    fn package(&self, path: &str, name: &str) -> Arc<str> {
        let folder = paths::parent(path);
        if name.ends_with("_test") { format!("{folder}#test").into() } else { folder.into() }
    }

    fn is_test_only(&self, file: FileId) -> bool {
        paths::has_ending(self.tree.path(file), "_test.go")
    }

    fn distance(&self, from: FileId, to: FileId) -> usize {
        if from == to {
            return 0;
        }
        let [from, to] = [from, to].map(|file| Variant::of(self.tree.path(file)));
        // Other code cannot see a test's declarations on any platform.
        let is_hidden = to.is_test && !from.is_test;
        1 + usize::from(to.is_test) + 2 * to.platform_rank(&from) + 8 * usize::from(is_hidden)
    }
}

/// The modules, workspaces and packages of a project, each by its folder.
#[derive(Default)]
struct Layout {
    modules: FxHashMap<String, Manifest>,
    workspaces: FxHashMap<String, Manifest>,
    packages: FxHashSet<String>,
    folders_by_module_path: FxHashMap<String, Vec<String>>,
}

impl Layout {
    fn new(tree: &Tree) -> Self {
        let mut layout = Self::default();
        for (_, path) in tree.files() {
            let folder = paths::parent(path);
            let read = || Manifest::parse(folder, &tree.read_config(path).unwrap_or_default());
            match paths::file_name(path) {
                "go.mod" => {
                    let module = read();
                    let namesakes = layout.folders_by_module_path.entry(module.path.clone());
                    namesakes.or_default().push(folder.into());
                    layout.modules.insert(folder.into(), module);
                }
                "go.work" => _ = layout.workspaces.insert(folder.into(), read()),
                name if paths::has_ending(name, ".go") && !layout.packages.contains(folder) => {
                    layout.packages.insert(folder.into());
                }
                _ => {}
            }
        }
        layout
    }

    fn resolve(&self, importer: &str, path: &str) -> Module {
        if path.is_empty() || path.len() > paths::LONGEST {
            return Module::Missing;
        }
        if path.starts_with(['.', '/']) {
            let folder = paths::join(importer, path);
            return folder.and_then(|folder| self.package(&folder, "")).unwrap_or(Module::Missing);
        }
        let own = paths::ancestors(importer).find_map(|folder| self.modules.get(folder));
        let has_host = path.split('/').next().is_some_and(|first| first.contains('.'));

        // The longest module path that fits decides what an absent package is.
        let mut absent = None;
        for module in paths::ancestors(path).take_while(|module| !module.is_empty()) {
            let is_required = own.is_some_and(|own| own.requires.contains(module));
            // A stray module called `log` must not capture the standard package.
            let folder = self
                .declared(importer, own, module)
                .or_else(|| self.nearest(importer, module).filter(|_| has_host || is_required));
            if let Some(folder) = folder {
                match self.package(folder, paths::below(module, path).unwrap_or_default()) {
                    Some(package) => return package,
                    None => absent.get_or_insert(Module::Missing),
                };
            } else if is_required {
                absent.get_or_insert_with(|| Module::Library(module.into()));
            }
        }

        let vendored = || {
            let vendor = paths::child("vendor", path);
            paths::ancestors(importer).find_map(|folder| self.package(folder, &vendor))
        };
        if has_host {
            let guessed = || own.is_none().then(|| self.by_suffix(path))?;
            vendored().or(absent).or_else(guessed).unwrap_or_else(|| Module::Library(path.into()))
        } else {
            let found = self.in_standard_source(importer, path).or_else(vendored).or(absent);
            found.unwrap_or_else(|| Module::Standard(path.into()))
        }
    }

    fn package(&self, folder: &str, rest: &str) -> Option<Module> {
        let folder = paths::join(folder, rest)?;
        self.packages.contains(&folder).then(|| Module::Folder(folder.into()))
    }

    /// Where the importer's own module and workspace say that `module` is.
    fn declared<'a>(
        &'a self,
        importer: &str,
        own: Option<&'a Manifest>,
        module: &str,
    ) -> Option<&'a str> {
        if let Some(own) = own.filter(|own| own.path == module) {
            return Some(&own.folder);
        }
        let workspace = paths::ancestors(importer).find_map(|folder| self.workspaces.get(folder));
        let used = workspace.and_then(|workspace| {
            let mut namesakes = self.folders_by_module_path.get(module)?.iter();
            namesakes.find(|folder| workspace.uses.contains(*folder))
        });
        let replaced = || workspace.into_iter().chain(own).find_map(|it| it.replaces.get(module));
        used.or_else(replaced).map(String::as_str)
    }

    /// The folder of the module of this path that is nearest to the importer, if one is.
    fn nearest(&self, importer: &str, module: &str) -> Option<&str> {
        let folders = self.folders_by_module_path.get(module)?;
        paths::ancestors(importer).find_map(|around| {
            let mut inside = folders.iter().filter(|it| paths::below(around, it).is_some());
            let first = inside.next()?;
            Some(inside.next().is_none().then_some(first.as_str()))
        })?
    }

    /// The standard package `path`, for an importer within Go's own source.
    fn in_standard_source(&self, importer: &str, path: &str) -> Option<Module> {
        let roots = self.folders_by_module_path.get("std")?;
        self.package(roots.iter().find(|root| paths::below(root, importer).is_some())?, path)
    }

    /// The one package whose folder ends `path`.
    fn by_suffix(&self, path: &str) -> Option<Module> {
        // `github.com/someone/errors` is a whole module, and not the folder `errors` in one.
        let is_on_forge = FORGES.iter().any(|forge| paths::below(forge, path).is_some());
        let starts = path.match_indices('/').skip(if is_on_forge { 2 } else { 0 });
        let suffixes = starts.map(|(slash, _)| &path[slash + 1..]).chain([path]);
        only(suffixes.filter_map(|suffix| self.package(suffix, "")))
    }
}

/// What a file's name says about the builds that it is part of.
struct Variant<'a> {
    system: Option<&'a str>,
    processor: Option<&'a str>,
    is_test: bool,
}

impl<'a> Variant<'a> {
    fn of(path: &'a str) -> Self {
        let mut stem = paths::without_ending(paths::file_name(path), ".go").unwrap_or_default();
        let mut take = |known: &str| {
            let (rest, last) = stem.rsplit_once('_')?;
            known.split(' ').any(|word| word == last).then(|| {
                stem = rest;
                last
            })
        };
        let is_test = take("test").is_some();
        let processor = take(PROCESSORS);
        Self { system: take(SYSTEMS), processor, is_test }
    }

    /// From 0 for the platform of `user` to 3 for one that is neither that nor the usual one.
    fn platform_rank(&self, user: &Self) -> usize {
        let system = user.system.filter(|it| !matches!(*it, "unix" | "posix")).unwrap_or("linux");
        let is_unix = !matches!(system, "windows" | "plan9" | "js" | "wasip1");
        let fits = |it| it == system || is_unix && matches!(it, "unix" | "posix");
        match (self.system, self.processor) {
            // If a platform's file declares a name too, the plain file is for all other platforms.
            (None, None) => 2,
            platform if platform == (user.system, user.processor) => 0,
            (system, processor) => {
                let runs = processor.is_none_or(|it| it == user.processor.unwrap_or("amd64"));
                if runs && system.is_none_or(fits) { 1 } else { 3 }
            }
        }
    }
}
