//! Where a URI leads: to a file beside the importer, or into the `lib` of a package.

use std::sync::{Arc, OnceLock};

use codefathom_link::{Module, Modules, Reach, Tree};
use codefathom_model::FileId;
use rustc_hash::FxHashMap;

use crate::{ModuleSettings, paths};

const MANIFEST: &str = "pubspec.yaml";

/// The scheme of a library that a part knows only by name.
pub const BY_NAME: &str = "library";

pub fn modules(tree: &Arc<Tree>, _settings: &ModuleSettings) -> Box<dyn Modules> {
    Box::new(Packages { tree: Arc::clone(tree), folders: OnceLock::new() })
}

struct Packages {
    tree: Arc<Tree>,
    /// The folders of the packages of each name.
    folders: OnceLock<FxHashMap<String, Vec<String>>>,
}

impl Modules for Packages {
    fn reach(&self, path: &str) -> Reach {
        match paths::has_ending(path, ".dart") || paths::is_called(path, MANIFEST) {
            true => Reach::Imports,
            false => Reach::Nothing,
        }
    }

    fn resolve(&self, from: FileId, specifier: &str) -> Module {
        let folder = paths::parent(self.tree.path(from));
        let file = match specifier.split_once(':') {
            Some(("dart", _)) => return Module::Standard(specifier.into()),
            Some(("package", rest)) => {
                let (name, inside) = rest.split_once('/').unwrap_or((rest, ""));
                let Some(root) = self.root_of(name, folder) else {
                    return Module::Library(name.into());
                };
                self.file(&paths::child(root, "lib"), inside)
            }
            Some((BY_NAME, name)) => {
                let name = format!("{name}.dart");
                paths::ancestors(folder)
                    .find_map(|it| self.file(it, &name).filter(|&it| it != from))
            }
            _ => self.file(folder, specifier),
        };
        file.map_or(Module::Missing, Module::File)
    }
}

impl Packages {
    fn file(&self, folder: &str, relative: &str) -> Option<FileId> {
        self.tree.file(&paths::join(folder, relative)?)
    }

    /// The folder of the package `name` that is nearest to `folder`.
    fn root_of(&self, name: &str, folder: &str) -> Option<&str> {
        let roots = self.folders.get_or_init(|| all_packages(&self.tree)).get(name)?;
        let shared = |root| paths::shared_parts(root, folder);
        roots.iter().map(String::as_str).min_by_key(|it| (std::cmp::Reverse(shared(it)), it.len()))
    }
}

fn all_packages(tree: &Tree) -> FxHashMap<String, Vec<String>> {
    let mut folders = FxHashMap::<_, Vec<_>>::default();
    for (_, path) in tree.files().filter(|it| paths::is_called(it.1, MANIFEST)) {
        if let Some(name) = tree.read_config(path).as_deref().and_then(package_name) {
            folders.entry(name.to_owned()).or_default().push(paths::parent(path).to_owned());
        }
    }
    folders
}

fn package_name(manifest: &str) -> Option<&str> {
    let value = manifest.lines().find_map(|line| line.strip_prefix("name:"))?;
    Some(value.split('#').next()?.trim().trim_matches(['"', '\'']))
}
