//! Finds Rust's crates and module files, from paths and Cargo manifests alone.
//!
//! | Specifier | Meaning |
//! | --- | --- |
//! | `crate` | The root of the importer's crate |
//! | `super` | The file of the parent module |
//! | `mod:a/b` | The file of `mod b;`, written inside the inline module `a` |
//! | `path:a/x.rs` | The file that a `#[path]` names |
//! | any other | The crate of that name |

mod cargo;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use codefathom_link::{ConfigProblem, Module, Modules, Reach, Tree};
use codefathom_model::FileId;

use self::cargo::Packages;
use crate::{ModuleSettings, paths};

/// Rust's look-up of crates and modules in `tree`.
pub fn modules(tree: &Arc<Tree>, _settings: &ModuleSettings) -> Box<dyn Modules> {
    Box::new(RustModules { tree: tree.clone(), packages: OnceLock::new() })
}

struct RustModules {
    tree: Arc<Tree>,
    packages: OnceLock<Packages>,
}

impl Modules for RustModules {
    fn reach(&self, path: &str) -> Reach {
        // Any source may be the root of a crate, which decides much about the files near it.
        if paths::has_ending(path, ".rs") || paths::is_called(path, "Cargo.toml") {
            Reach::Everything
        } else {
            Reach::Nothing
        }
    }

    fn resolve(&self, from: FileId, specifier: &str) -> Module {
        let file = match specifier.split_once(':') {
            Some(("mod", path)) => self.child_module(from, &path.replace("r#", "")),
            Some(("path", path)) => {
                paths::join(self.folder(from), path).and_then(|path| self.tree.file(&path))
            }
            _ if specifier == "crate" => self.crate_root(from),
            _ if specifier == "super" => self.parent_module(from),
            _ => {
                let known = self.in_scope(from, specifier);
                return known.unwrap_or_else(|| Module::Library(specifier.into()));
            }
        };
        file.map_or(Module::Missing, Module::File)
    }

    fn in_scope(&self, from: FileId, name: &str) -> Option<Module> {
        let declared = self.packages().owner(&self.tree, from).and_then(|package| {
            let own = package.library.filter(|&library| {
                package.library_name == name && self.crate_root(from) != Some(library)
            });
            own.map(Module::File).or_else(|| package.dependencies.get(name).cloned())
        });
        let is_standard = matches!(name, "std" | "core" | "alloc" | "proc_macro" | "test");
        declared.or_else(|| is_standard.then(|| Module::Standard(name.into())))
    }

    fn are_compiled_together(&self, one: FileId, other: FileId) -> bool {
        self.crate_root(one).zip(self.crate_root(other)).is_none_or(|(one, other)| one == other)
    }

    fn path_root(&self, from: FileId) -> Option<FileId> {
        let package = self.packages().owner(&self.tree, from)?;
        self.crate_root(from).filter(|_| package.has_absolute_imports)
    }

    fn problems(&self) -> Vec<ConfigProblem> {
        self.packages().problems.clone()
    }
}

impl RustModules {
    fn packages(&self) -> &Packages {
        self.packages.get_or_init(|| Packages::new(&self.tree))
    }

    fn folder(&self, file: FileId) -> &str {
        paths::parent(self.tree.path(file))
    }

    fn is_mod_rs(&self, file: FileId) -> bool {
        paths::is_called(self.tree.path(file), "mod.rs")
    }

    /// The root of the crate that holds `file`; none if several crates have an equal claim.
    fn crate_root(&self, file: FileId) -> Option<FileId> {
        let packages = self.packages();
        if packages.is_root(file) {
            return Some(file);
        }
        for folder in paths::ancestors(self.folder(file)) {
            if let Some(root) = packages.main_root_in(folder) {
                return root;
            }
            if packages.is_package(folder) {
                break;
            }
        }
        // No target reaches it, so it is compiled alone if at all.
        (!self.is_mod_rs(file)).then_some(file)
    }

    fn parent_module(&self, file: FileId) -> Option<FileId> {
        if self.packages().is_root(file) {
            return None;
        }
        let folder = self.folder(file);
        let folder = if self.is_mod_rs(file) { paths::parent(folder) } else { folder };
        let root = self.crate_root(file).filter(|&it| it != file && self.folder(it) == folder);
        root.or_else(|| self.module_file(folder)).filter(|&parent| parent != file)
    }

    fn child_module(&self, file: FileId, path: &str) -> Option<FileId> {
        let within = |folder| self.module_file(&paths::join(folder, path)?);
        let beside = || within(self.folder(file)).filter(|&child| child != file);
        if self.is_mod_rs(file) || self.packages().is_root(file) {
            return beside();
        }
        // A file with no parent is a root or is loaded by `#[path]`. Both own their folder.
        within(paths::without_ending(self.tree.path(file), ".rs").unwrap_or(self.tree.path(file)))
            .or_else(|| self.parent_module(file).is_none().then(beside)?)
    }

    fn module_file(&self, path: &str) -> Option<FileId> {
        let file = self.tree.file(&format!("{path}.rs"));
        file.or_else(|| self.tree.file(&paths::child(path, "mod.rs")))
    }
}
