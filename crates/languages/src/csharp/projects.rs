//! Projects and their references, which decide between files that declare one name.

use std::sync::{Arc, OnceLock};

use codefathom_link::{Module, Modules, Reach, Tree};
use codefathom_model::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{ModuleSettings, dotted_packages::DottedPackages, paths};

pub fn modules(tree: &Arc<Tree>, _settings: &ModuleSettings) -> Box<dyn Modules> {
    let packages =
        DottedPackages { tree: Arc::clone(tree), standard: &["System"], library_parts: 2 };
    Box::new(Projects { packages, references: OnceLock::new() })
}

struct Projects {
    packages: DottedPackages,
    /// By the folder of each project, the folders of those that it references at any depth, sorted.
    references: OnceLock<FxHashMap<String, Vec<String>>>,
}

impl Modules for Projects {
    fn reach(&self, path: &str) -> Reach {
        if paths::has_ending(path, ".csproj") { Reach::Everything } else { Reach::Nothing }
    }

    fn resolve(&self, from: FileId, specifier: &str) -> Module {
        self.packages.resolve(from, specifier)
    }

    fn in_scope(&self, from: FileId, name: &str) -> Option<Module> {
        self.packages.in_scope(from, name)
    }

    fn are_compiled_together(&self, one: FileId, other: FileId) -> bool {
        // A file outside all projects may be linked into any.
        self.project_of(one).zip(self.project_of(other)).is_none_or(|(one, other)| one.0 == other.0)
    }

    fn distance(&self, from: FileId, to: FileId) -> usize {
        let remoteness = match self.project_of(from).zip(self.project_of(to)) {
            Some(((own, _), (other, _))) if own == other => 0,
            Some(((_, referenced), (other, _))) if referenced.binary_search(other).is_ok() => 1,
            _ => 2,
        };
        remoteness * DottedPackages::FARTHEST + self.packages.distance(from, to)
    }
}

impl Projects {
    fn project_of(&self, file: FileId) -> Option<(&String, &Vec<String>)> {
        let tree = &self.packages.tree;
        let references = self.references.get_or_init(|| all_references(tree));
        paths::ancestors(paths::parent(tree.path(file))).find_map(|it| references.get_key_value(it))
    }
}

fn all_references(tree: &Tree) -> FxHashMap<String, Vec<String>> {
    let projects: Vec<_> =
        tree.files().map(|it| it.1).filter(|it| paths::has_ending(it, ".csproj")).collect();
    let mut direct = FxHashMap::<&str, Vec<String>>::default();
    for path in &projects {
        let (folder, text) = (paths::parent(path), tree.read_config(path).unwrap_or_default());
        direct.entry(folder).or_default().extend(referenced_folders(folder, &text));
    }
    let closure = |path: &&str| {
        let own = paths::parent(path);
        let (mut all, mut pending) = (FxHashSet::from_iter([own]), vec![own]);
        while let Some(folder) = pending.pop() {
            let further = direct.get(folder).into_iter().flatten().map(String::as_str);
            pending.extend(further.filter(|it| all.insert(it)));
        }
        let mut all: Vec<String> = all.into_iter().map(String::from).collect();
        all.sort_unstable();
        (own.to_owned(), all)
    };
    projects.iter().map(closure).collect()
}

fn referenced_folders(folder: &str, project: &str) -> impl Iterator<Item = String> {
    project.split("<ProjectReference").skip(1).filter_map(move |element| {
        let (_, value) = element.split('>').next()?.split_once("Include")?;
        let path = paths::join(folder, &value.split(['"', '\'']).nth(1)?.replace('\\', "/"))?;
        Some(paths::parent(&path).to_owned())
    })
}
