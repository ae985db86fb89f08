//! Finds the file that a Python import means.
//!
//! Nothing records a program's `sys.path`, so [`Layout`] works out the likely import roots. Those
//! around the importer are searched nearest first; one elsewhere counts only if it stands alone.

mod layout;
mod manifest;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use codefathom_link::{ConfigProblem, Module, Modules, Reach, Tree};
use codefathom_model::FileId;
use ruff_python_stdlib::sys::is_known_standard_library;

use self::layout::{Layout, Root, Trust};
use crate::{ModuleSettings, paths};

/// Separates the parts of a [`Module::Folder`]: first the library that may hold more of the
/// namespace package (empty if none can), then each of its folders in the project.
const SEPARATOR: &str = "\0";

/// Python's look-up of modules in `tree`.
pub fn modules(tree: &Arc<Tree>, settings: &ModuleSettings) -> Box<dyn Modules> {
    let settings = settings.clone();
    Box::new(PythonModules { tree: tree.clone(), settings, layout: OnceLock::new() })
}

struct PythonModules {
    tree: Arc<Tree>,
    settings: ModuleSettings,
    layout: OnceLock<Layout>,
}

/// What one root has for a dotted name.
enum Offer {
    /// The module itself.
    Module(FileId),
    /// A plain folder at this path; the flag says whether it lies in a regular package.
    Folder(String, bool),
    /// The top-level package, but not the module.
    PackageOnly,
}

impl Modules for PythonModules {
    fn reach(&self, path: &str) -> Reach {
        if paths::file_name(path).starts_with("__init__.") {
            Reach::Everything
        } else {
            Reach::Submodules
        }
    }

    fn resolve(&self, from: FileId, specifier: &str) -> Module {
        let dotted = specifier.trim_start_matches('.');
        match specifier.len() - dotted.len() {
            0 if dotted.is_empty() => Module::Missing,
            0 => self.absolute(from, dotted),
            level => paths::ancestors(paths::parent(self.tree.path(from)))
                .nth(level - 1)
                .and_then(|package| self.within(&[package], dotted, ""))
                .unwrap_or(Module::Missing),
        }
    }

    fn submodule(&self, parent: &Module, name: &str) -> Option<Module> {
        match parent {
            Module::File(file) => {
                let folder = paths::parent(self.tree.path(*file));
                self.is_package(*file).then(|| self.within(&[folder], name, ""))?
            }
            Module::Folder(parts) => {
                let parts: Vec<&str> = parts.split(SEPARATOR).collect();
                let (&library, folders) = parts.split_first()?;
                self.within(folders, name, library)
                    .or_else(|| (!library.is_empty()).then(|| Module::Library(library.into())))
            }
            Module::Library(_) | Module::Standard(_) | Module::Missing => None,
        }
    }

    fn problems(&self) -> Vec<ConfigProblem> {
        self.layout().problems.clone()
    }
}

impl PythonModules {
    fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::new(&self.tree, &self.settings))
    }

    /// The module `dotted` in a package that is spread over `folders`.
    fn within(&self, folders: &[&str], dotted: &str, library: &str) -> Option<Module> {
        let mut portions = Vec::new();
        for folder in folders {
            let path = descend(folder, dotted);
            let file = match dotted {
                "" => package_file(&self.tree, &path),
                _ => module_file(&self.tree, &path),
            };
            if let Some(file) = file {
                return Some(Module::File(file));
            }
            if self.layout().holds_python(&path) {
                portions.push(path);
            }
        }
        namespace(library, &portions)
    }

    fn absolute(&self, from: FileId, dotted: &str) -> Module {
        let layout = self.layout();
        let folder = paths::parent(self.tree.path(from));
        let (top, rest) = dotted.split_once('.').unwrap_or((dotted, ""));
        let is_standard = is_standard(top);

        let mut in_package = false;
        let mut portions = Vec::new();
        for root in layout.roots_around(folder) {
            if is_standard && root.trust < Trust::Declared {
                continue;
            }
            match self.offer(root, top, rest) {
                // `import redis` in `redis.py` means the library that the file wraps.
                Some(Offer::Module(file))
                    if file == from && rest.is_empty() && !self.is_package(file) => {}
                Some(Offer::Module(file)) => return Module::File(file),
                Some(Offer::Folder(path, true)) => {
                    return namespace("", &[path]).unwrap_or(Module::Missing);
                }
                Some(Offer::Folder(path, false)) => portions.push(path),
                Some(Offer::PackageOnly) => in_package = true,
                None => {}
            }
        }
        if is_standard {
            return Module::Standard(dotted.into());
        }

        let mut files = Vec::new();
        for root in layout.roots_elsewhere(top, folder) {
            // Only an installed project can add to a package that the importer has at hand.
            if in_package && root.trust < Trust::Declared {
                continue;
            }
            match self.offer(root, top, rest) {
                Some(Offer::Module(file)) if file != from => files.push(file),
                Some(Offer::Folder(path, _)) => portions.push(path),
                Some(Offer::PackageOnly) if root.trust > Trust::Doubtful => in_package = true,
                _ => {}
            }
        }
        if !files.is_empty() {
            return self.nearest(folder, &files).map_or(Module::Missing, Module::File);
        }
        namespace(if in_package { "" } else { top }, &portions).unwrap_or_else(|| {
            if in_package { Module::Missing } else { Module::Library(top.into()) }
        })
    }

    fn offer(&self, root: Root<'_>, top: &str, rest: &str) -> Option<Offer> {
        let layout = self.layout();
        let start = layout.top_level(root.folder, top);
        let path = descend(&start, rest);
        if root.trust == Trust::Doubtful {
            // One matching name may be chance; a matching dotted path hardly is.
            return module_file(&self.tree, &path).filter(|_| !rest.is_empty()).map(Offer::Module);
        }
        if let Some(file) = module_file(&self.tree, &path) {
            return Some(Offer::Module(file));
        }
        let in_package = paths::ancestors(&path)
            .take_while(|folder| folder.len() >= start.len())
            .any(|folder| layout.is_package(folder));
        if layout.holds_python(&path) {
            return Some(Offer::Folder(path, in_package));
        }
        in_package.then_some(Offer::PackageOnly)
    }

    /// The file that shares the longest path with `folder`, if only one does.
    fn nearest(&self, folder: &str, files: &[FileId]) -> Option<FileId> {
        paths::ancestors(folder).find_map(|around| {
            let is_inside = |file: &FileId| paths::below(around, self.tree.path(*file)).is_some();
            let mut inside = files.iter().copied().filter(is_inside);
            let first = inside.next()?;
            Some(inside.all(|other| other == first).then_some(first))
        })?
    }

    fn is_package(&self, file: FileId) -> bool {
        ["__init__.py", "__init__.pyi"].iter().any(|it| paths::is_called(self.tree.path(file), it))
    }
}

/// Whether any Python 3 has a standard module of this name.
fn is_standard(top: &str) -> bool {
    matches!(top, "__future__" | "__main__" | "_typeshed")
        || [7, 10, 14, 15].into_iter().any(|minor| is_known_standard_library(minor, top))
}

/// The path of the module `dotted` below `folder`, without an extension.
fn descend(folder: &str, dotted: &str) -> String {
    if dotted.is_empty() { folder.into() } else { paths::child(folder, &dotted.replace('.', "/")) }
}

/// The file of the module or regular package at `path`. Source comes before stubs.
fn module_file(tree: &Tree, path: &str) -> Option<FileId> {
    if path.is_empty() {
        return package_file(tree, path);
    }
    let mut candidate = String::with_capacity(path.len() + "/__init__.pyi".len());
    ["/__init__.py", ".py", "/__init__.pyi", ".pyi"].into_iter().find_map(|ending| {
        candidate.clear();
        candidate.extend([path, ending]);
        tree.file(&candidate)
    })
}

fn package_file(tree: &Tree, folder: &str) -> Option<FileId> {
    ["__init__.py", "__init__.pyi"].iter().find_map(|name| tree.file(&paths::child(folder, name)))
}

fn namespace(library: &str, portions: &[String]) -> Option<Module> {
    let parts = || [library, &portions.join(SEPARATOR)].join(SEPARATOR);
    (!portions.is_empty()).then(|| Module::Folder(parts().into()))
}
