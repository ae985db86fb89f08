//! Where `pyproject.toml` and `setup.cfg` say that a project's packages are.

use std::collections::BTreeMap;

use codefathom_link::{ConfigProblem, Tree};
use toml::Value;

use crate::paths;

/// The keys under `tool` in `pyproject.toml` that name import roots.
const ROOT_KEYS: [&str; 11] = [
    "hatch.build.targets.wheel.sources",
    "maturin.python-source",
    "mypy.mypy_path",
    "pdm.build.package-dir",
    "poetry.packages.from",
    "pyright.extraPaths",
    "pytest.ini_options.pythonpath",
    "pytest.pythonpath",
    "setuptools.packages.find.where",
    "ty.environment.root",
    "uv.build-backend.module-root",
];

/// The keys that name the packages themselves.
const PACKAGE_KEYS: [&str; 2] = ["hatch.build.packages", "hatch.build.targets.wheel.packages"];

/// What one project's manifests declare, with paths from the tree's root.
#[derive(Default)]
pub struct Declared {
    pub has_manifest: bool,
    pub roots: Vec<String>,
    /// The folder of each package that is placed by name.
    pub renamed: BTreeMap<String, String>,
}

/// Reads the manifests in the folder `project`.
pub fn read(tree: &Tree, project: &str, problems: &mut Vec<ConfigProblem>) -> Declared {
    let indexed = |name| Some(paths::child(project, name)).filter(|path| tree.file(path).is_some());
    let mut declared = Declared::default();
    if let Some(path) = indexed("pyproject.toml") {
        match toml::from_str::<Value>(&tree.read_config(&path).unwrap_or_default()) {
            Ok(manifest) => declared.add_pyproject(project, &manifest),
            Err(error) => problems.push(ConfigProblem { path, message: error.message().into() }),
        }
    }
    if let Some(text) = indexed("setup.cfg").and_then(|path| tree.read_config(&path)) {
        declared.add_setup_cfg(project, &text);
    }
    declared.has_manifest |= indexed("setup.py").is_some();
    declared
}

impl Declared {
    /// Places `package` in `folder`; the empty name stands for every package.
    fn place(&mut self, project: &str, package: &str, folder: &str) {
        let Some(folder) = paths::join(project, folder.trim()) else { return };
        match package.trim() {
            "" => self.roots.push(folder),
            name => _ = self.renamed.insert(name.into(), folder),
        }
    }

    fn add_pyproject(&mut self, project: &str, manifest: &Value) {
        // A file that only sets up linters says nothing about how the code is installed.
        self.has_manifest |= manifest.get("build-system").is_some();
        let Some(tools) = manifest.get("tool") else { return };
        let strings = |key| values(tools, key).into_iter().filter_map(Value::as_str);
        for folder in ROOT_KEYS.into_iter().flat_map(strings) {
            self.place(project, "", folder);
        }
        for package in PACKAGE_KEYS.into_iter().flat_map(strings) {
            self.place(project, "", paths::parent(package.trim_end_matches('/')));
        }
        let tables = values(tools, "setuptools.package-dir");
        for (package, folder) in tables.into_iter().filter_map(Value::as_table).flatten() {
            if let Some(folder) = folder.as_str() {
                self.place(project, package, folder);
            }
        }
    }

    fn add_setup_cfg(&mut self, project: &str, text: &str) {
        let (mut section, mut key) = ("", "");
        for line in text.lines().filter(|line| !line.trim_start().starts_with(['#', ';'])) {
            let value = if line.starts_with('[') {
                (section, key) = (line.trim_end(), "");
                continue;
            } else if line.starts_with([' ', '\t']) {
                line
            } else if let Some((name, value)) = line.split_once(['=', ':']) {
                key = name.trim();
                value
            } else {
                continue;
            };
            self.has_manifest |= section == "[options]";
            match (section, key, value.split_once('=')) {
                ("[options]", "package_dir", Some((package, folder))) => {
                    self.place(project, package, folder);
                }
                ("[options.packages.find]", "where", None) => self.place(project, "", value),
                _ => {}
            }
        }
    }
}

/// The values at a dotted key, with every array on the way flattened.
fn values<'a>(table: &'a Value, key: &str) -> Vec<&'a Value> {
    let items = |value: &'a Value| value.as_array().map_or(std::slice::from_ref(value), |all| all);
    key.split('.').fold(vec![table], |tables, name| {
        tables.into_iter().filter_map(|table| table.get(name)).flat_map(items).collect()
    })
}
