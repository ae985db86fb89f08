//! A small project in memory, for testing the look-up of modules.

use std::{collections::BTreeMap, sync::Arc};

use codefathom_link::{Module, Modules, Tree};

use crate::ModuleSettings;

/// A family's `modules` function.
pub type SetUp = fn(&Arc<Tree>, &ModuleSettings) -> Box<dyn Modules>;

/// A tree, and the look-up under test.
pub struct TestProject {
    pub tree: Arc<Tree>,
    pub modules: Box<dyn Modules>,
}

impl TestProject {
    /// A project of `empty` files, separated by white space, and of `configs` with their text. A
    /// config whose path is marked `!` can be read but is not indexed.
    pub fn new(set_up: SetUp, empty: &str, configs: &[(&str, &str)]) -> Self {
        let indexed = configs.iter().map(|(path, _)| *path).filter(|path| !path.starts_with('!'));
        let mut paths: Vec<Arc<str>> =
            empty.split_whitespace().chain(indexed).map(Arc::from).collect();
        paths.sort();
        let texts: BTreeMap<String, String> = configs
            .iter()
            .map(|&(path, text)| (path.trim_start_matches('!').into(), text.into()))
            .collect();
        let tree = Arc::new(Tree::new(paths, Arc::new(move |path| texts.get(path).cloned())));
        Self { modules: set_up(&tree, &ModuleSettings::default()), tree }
    }

    /// What `specifier` means in the file at `from`.
    pub fn resolve(&self, from: &str, specifier: &str) -> Module {
        self.modules.resolve(self.tree.file(from).unwrap(), specifier)
    }

    /// A file's path, or `folder`, `library NAME`, `standard NAME` or `missing`.
    pub fn describe(&self, module: &Module) -> String {
        match module {
            Module::File(file) => self.tree.path(*file).into(),
            Module::Folder(_) => "folder".into(),
            Module::Library(name) => format!("library {name}"),
            Module::Standard(name) => format!("standard {name}"),
            Module::Missing => "missing".into(),
        }
    }

    /// Asserts what each specifier means in the file at `from`.
    #[track_caller]
    pub fn check(&self, from: &str, expected: &[(&str, &str)]) {
        for (specifier, meaning) in expected {
            let found = self.describe(&self.resolve(from, specifier));
            assert_eq!(found, *meaning, "`{specifier}` in {from}");
        }
    }

    /// The paths of the configs that could not be used.
    pub fn problem_paths(&self) -> Vec<String> {
        self.modules.problems().into_iter().map(|problem| problem.path).collect()
    }
}
