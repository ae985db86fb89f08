//! Where an include leads, and what Composer's manifests say of namespaces.
//!
//! The binder knows which namespaces the project declares, so only the others are asked for here. A
//! specifier with a `/` is the path of an include, and any other a namespace with `.` for `\`.

use std::sync::{Arc, OnceLock};

use codefathom_link::{ConfigProblem, Module, Modules, Reach, Tree};
use codefathom_model::FileId;
use serde_json::Value;

use crate::{ModuleSettings, paths};

const MANIFEST: &str = "composer.json";
/// The namespaces of PHP's own extensions.
const STANDARD: [&str; 7] = ["BcMath", "Dom", "FFI", "FTP", "LDAP", "Pdo", "Random"];
/// More than the depth of any folder.
const DEEPEST: usize = 1024;

pub fn modules(tree: &Arc<Tree>, _settings: &ModuleSettings) -> Box<dyn Modules> {
    Box::new(PhpModules { tree: Arc::clone(tree), autoload: OnceLock::new() })
}

struct PhpModules {
    tree: Arc<Tree>,
    autoload: OnceLock<Autoload>,
}

/// The `psr-4` and `psr-0` sections of all manifests.
#[derive(Default)]
struct Autoload {
    namespaces: Vec<String>,
    folders: Vec<String>,
    problems: Vec<ConfigProblem>,
}

impl Autoload {
    fn read(tree: &Tree) -> Self {
        let mut all = Self::default();
        let is_own = |path: &&str| paths::file_name(path) == MANIFEST && !is_installed(path);
        for path in tree.files().map(|it| it.1).filter(is_own) {
            let Some(text) = tree.read_config(path) else { continue };
            match serde_json::from_str(&text) {
                Ok(manifest) => all.add(paths::parent(path), &manifest),
                Err(error) => {
                    let (path, message) = (path.to_owned(), error.to_string());
                    all.problems.push(ConfigProblem { path, message });
                }
            }
        }
        all
    }

    fn add(&mut self, home: &str, manifest: &Value) {
        let sections = ["autoload", "autoload-dev"].map(|it| &manifest[it]);
        let tables = sections.into_iter().flat_map(|it| [&it["psr-4"], &it["psr-0"]]);
        for (prefix, folders) in tables.filter_map(Value::as_object).flatten() {
            self.namespaces.push(prefix.trim_matches('\\').replace('\\', "."));
            let folders = folders.as_array().map_or(std::slice::from_ref(folders), Vec::as_slice);
            self.folders.extend(folders.iter().filter_map(|it| paths::join(home, it.as_str()?)));
        }
    }

    fn claims(&self, namespace: &str) -> bool {
        let mut rests = self.namespaces.iter().filter_map(|it| namespace.strip_prefix(it.as_str()));
        rests.any(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

fn is_installed(path: &str) -> bool {
    path.split('/').any(|part| part == "vendor")
}

/// A library goes by its vendor and its name.
fn library(namespace: &str) -> Module {
    Module::Library(Vec::from_iter(namespace.split('.').take(2)).join("\\").into())
}

impl PhpModules {
    fn autoload(&self) -> &Autoload {
        self.autoload.get_or_init(|| Autoload::read(&self.tree))
    }

    /// A path that starts with no dot is looked for on the include path, which a script sets to
    /// some folder above it, or to where libraries are installed.
    fn included(&self, from: FileId, path: &str) -> Module {
        let (home, is_anchored) = (paths::parent(self.tree.path(from)), path.starts_with('.'));
        let mut folders = paths::ancestors(home).take(if is_anchored { 1 } else { DEEPEST });
        match folders.find_map(|folder| self.tree.file(&paths::join(folder, path)?)) {
            Some(file) => Module::File(file),
            None if is_installed(path) => Module::Library("vendor".into()),
            None if is_anchored => Module::Missing,
            None => {
                Module::Library(path.split('/').find(|it| !it.is_empty()).unwrap_or(path).into())
            }
        }
    }
}

impl Modules for PhpModules {
    fn resolve(&self, from: FileId, specifier: &str) -> Module {
        if specifier.contains('/') {
            return self.included(from, specifier);
        }
        if specifier.is_empty() || STANDARD.contains(&specifier) {
            return Module::Standard("php".into());
        }
        if self.autoload().claims(specifier) {
            return Module::Missing;
        }
        library(specifier)
    }

    /// Symfony's configs are written in its own namespaces. Only a manifest tells those apart.
    fn reopened(&self, name: &str) -> Option<Module> {
        let autoload = self.autoload();
        let is_foreign =
            !name.is_empty() && !autoload.namespaces.is_empty() && !autoload.claims(name);
        is_foreign.then(|| library(name))
    }

    /// A file that Composer loads comes before a stub or a copy, and then the nearer one does.
    fn distance(&self, from: FileId, to: FileId) -> usize {
        if from == to {
            return 0;
        }
        let (from, to) = (self.tree.path(from), self.tree.path(to));
        let is_loaded = self.autoload().folders.iter().any(|it| paths::below(it, to).is_some());
        let shared = paths::shared_parts(from, to);
        1 + DEEPEST.saturating_sub(shared) + if is_loaded { 0 } else { DEEPEST }
    }

    fn reach(&self, path: &str) -> Reach {
        // A file of any kind can be included.
        if paths::file_name(path) == MANIFEST { Reach::Everything } else { Reach::Imports }
    }

    fn problems(&self) -> Vec<ConfigProblem> {
        self.autoload().problems.clone()
    }
}
