//! The project's own packages, and which of them an installation would link to each other.

use std::{collections::BTreeMap, sync::Arc};

use codefathom_link::{ConfigProblem, Tree};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::probe::without_extension;
use crate::{checkouts, only, paths};

/// The keys that name a package's entry point, best first.
const ENTRY_KEYS: [&str; 6] = ["source", "types", "typings", "main", "module", "browser"];

const DEPENDENCY_KEYS: [&str; 4] =
    ["peerDependencies", "optionalDependencies", "devDependencies", "dependencies"];

/// The usual names of a build folder, and of its subfolder for each format.
const BUILD_FOLDERS: [&str; 20] = [
    "build", "built", "cjs", "commonjs", "dist", "dts", "es", "es2015", "es5", "es6", "esm",
    "esm2015", "esm5", "esnext", "lib", "mjs", "out", "types", "typings", "umd",
];

/// What a `package.json` says.
pub struct Package {
    pub folder: String,
    pub name: String,
    version: Option<String>,
    /// Its `type`: `module` or `commonjs`.
    pub format: Option<String>,
    /// Its entry points apart from `exports`, as written.
    pub entries: Vec<String>,
    pub exports: Option<Value>,
    pub imports: Option<Value>,
    /// Each dependency's version, as written.
    dependencies: FxHashMap<String, String>,
}

/// The folders that one workspace takes in, from its own.
struct Workspace {
    included: GlobSet,
    excluded: GlobSet,
}

/// Every package and workspace of a tree.
#[derive(Default)]
pub struct Packages {
    by_folder: FxHashMap<String, Package>,
    folders_by_name: FxHashMap<String, Vec<String>>,
    workspaces: BTreeMap<String, Workspace>,
    problems: Vec<ConfigProblem>,
}

impl Packages {
    pub fn new(tree: &Arc<Tree>) -> Self {
        let mut packages = Self::default();
        let mut members: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        let candidates = tree.files().map(|(_, path)| path).filter(|path| {
            ["package.json", "lerna.json", "pnpm-workspace.yaml"]
                .iter()
                .any(|name| path.ends_with(name) && paths::file_name(path) == *name)
        });
        let unindexed_root = tree.file("package.json").is_none().then_some("package.json");
        for path in candidates.chain(unindexed_root) {
            let Some(text) = tree.read_config(path) else { continue };
            let patterns = packages.add(path, text.trim_start_matches('\u{feff}'));
            if !patterns.is_empty() {
                members.entry(paths::parent(path)).or_default().extend(patterns);
            }
        }
        for (folder, patterns) in members {
            packages.workspaces.insert(folder.into(), Workspace::new(&patterns));
        }
        packages
    }

    /// Takes in one manifest, and returns its patterns for workspace members.
    fn add(&mut self, path: &str, text: &str) -> Vec<String> {
        if path.ends_with(".yaml") {
            return pnpm_members(text);
        }
        let mut manifest = match serde_json::from_str::<Value>(text) {
            Ok(manifest) => manifest,
            Err(error) => {
                self.problems.push(ConfigProblem { path: path.into(), message: error.to_string() });
                return Vec::new();
            }
        };
        if path.ends_with("lerna.json") {
            return strings(&manifest["packages"]);
        }
        let package = Package::new(paths::parent(path), &mut manifest);
        self.folders_by_name.entry(package.name.clone()).or_default().push(package.folder.clone());
        self.by_folder.insert(package.folder.clone(), package);
        let workspaces = &manifest["workspaces"];
        strings(workspaces.get("packages").unwrap_or(workspaces))
    }

    pub fn problems(&self) -> Vec<ConfigProblem> {
        self.problems.clone()
    }

    /// Whether `folder` is that of a package or a workspace.
    pub fn marks(&self, folder: &str) -> bool {
        self.by_folder.contains_key(folder) || self.workspaces.contains_key(folder)
    }

    pub fn at(&self, folder: &str) -> Option<&Package> {
        self.by_folder.get(folder)
    }

    /// The packages that hold `folder`, nearest first.
    pub fn around(&self, folder: &str) -> impl Iterator<Item = &Package> {
        paths::ancestors(folder).filter_map(|folder| self.at(folder))
    }

    /// Whether a package around `folder` lists `name` as a dependency.
    pub fn depends(&self, folder: &str, name: &str) -> bool {
        self.dependency(folder, name).is_some()
    }

    /// The nearest such package, and the range that it asks for.
    fn dependency(&self, folder: &str, name: &str) -> Option<(&Package, &str)> {
        self.around(folder).find_map(|it| Some((it, it.dependencies.get(name)?.as_str())))
    }

    /// The project's package that `name` means in `folder`. Having the name is not enough: test
    /// fixtures and forks have those of libraries.
    pub fn named(&self, name: &str, folder: &str) -> Option<&Package> {
        // With `exports`, a package's own name means itself, whatever is installed.
        let own = self.around(folder).next();
        if own.is_some_and(|it| it.name == name && it.exports.is_some()) {
            return own;
        }
        // A range that leaves out the project's version is installed from the registry.
        self.linked(name, folder).filter(|package| {
            self.dependency(folder, name).is_none_or(|(_, range)| package.may_fit(range))
        })
    }

    /// The package that an installation would link as `name` in `folder`, were its version to fit.
    fn linked(&self, name: &str, folder: &str) -> Option<&Package> {
        for around in paths::ancestors(folder) {
            if let Some(package) = self.at(around) {
                match package.dependencies.get(name).map(|version| version.split_once(':')) {
                    Some(Some(("file" | "link" | "portal", path))) => {
                        return self.at(&paths::join(around, path)?);
                    }
                    Some(Some(("workspace", version))) => {
                        return self.in_workspace(name, version, around);
                    }
                    Some(Some(("npm", _))) => return None,
                    None if package.name == name && self.member(name, around).is_none() => {
                        return Some(package);
                    }
                    _ => {}
                }
            }
            if let Some(member) = self.member(name, around) {
                return Some(member);
            }
        }
        self.in_sibling_checkout(name, folder)
    }

    /// The package `name` of whichever workspace has one, if only one does.
    pub fn any_member(&self, name: &str) -> Option<&Package> {
        only(self.workspaces.keys().filter_map(|root| self.member(name, root)))
    }

    fn in_sibling_checkout(&self, name: &str, folder: &str) -> Option<&Package> {
        let namesakes = self.folders_by_name.get(name)?.iter().filter_map(|at| self.at(at));
        let (user, range) = self.dependency(folder, name)?;
        let fitting = namesakes.filter(|it| it.may_fit(range));
        let placed = fitting.map(|it| {
            let workspaces =
                paths::ancestors(&it.folder).filter(|at| self.member(name, at).is_some());
            (workspaces.last().unwrap_or(&it.folder), it)
        });
        checkouts::sibling(&user.folder, placed)
    }

    /// The package that a dependency on `workspace:version` means in `folder`.
    fn in_workspace(&self, name: &str, version: &str, folder: &str) -> Option<&Package> {
        if version.starts_with('.') {
            return self.at(&paths::join(folder, version)?);
        }
        let name = version.rsplit_once('@').map_or(name, |(real_name, _)| real_name);
        paths::ancestors(folder).find_map(|around| self.member(name, around)).or_else(|| {
            only(self.folders_by_name.get(name)?.iter()).and_then(|folder| self.at(folder))
        })
    }

    /// The package `name` of the workspace in `root`.
    fn member(&self, name: &str, root: &str) -> Option<&Package> {
        let Workspace { included, excluded } = self.workspaces.get(root)?;
        let members = self.folders_by_name.get(name)?.iter().filter(|folder| {
            paths::below(root, folder).is_some_and(|folder| {
                included.is_match(folder)
                    && !excluded.is_match(folder)
                    && !excluded.is_match(format!("{folder}/package.json"))
            })
        });
        self.at(only(members)?)
    }
}

impl Package {
    fn new(folder: &str, manifest: &mut Value) -> Self {
        let mut take = |key| manifest.get_mut(key).map(Value::take).filter(|it| !it.is_null());
        let (exports, imports) = (take("exports"), take("imports"));
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let tables = DEPENDENCY_KEYS.iter().filter_map(|key| manifest[key].as_object());
        Self {
            folder: folder.into(),
            name: text(&manifest["name"]).unwrap_or_default(),
            version: text(&manifest["version"]),
            format: text(&manifest["type"]),
            entries: ENTRY_KEYS.iter().filter_map(|key| text(&manifest[key])).collect(),
            dependencies: tables
                .flatten()
                .filter_map(|(name, version)| Some((name.clone(), text(version)?)))
                .collect(),
            exports,
            imports,
        }
    }

    fn may_fit(&self, range: &str) -> bool {
        checkouts::may_fit(range, self.version.as_deref())
    }

    /// Where the source of `path` would be, best first, if it lies in a usual build folder.
    pub fn conventional_sources(&self, path: &str) -> Vec<String> {
        let mut sources = Vec::new();
        let mut rest = paths::below(&self.folder, without_extension(path)).unwrap_or_default();
        while !rest.is_empty() {
            let (first, inner) = rest.split_once('/').unwrap_or((rest, ""));
            if !BUILD_FOLDERS.contains(&first) {
                break;
            }
            rest = inner;
            // Bundlers put the format in the name: `index.esm.js`.
            let plain = rest.rsplit_once('.').filter(|(_, format)| BUILD_FOLDERS.contains(format));
            for stem in [rest].into_iter().chain(plain.map(|(stem, _)| stem)) {
                let roots = ["src", "source", "lib", "."].into_iter();
                let roots = roots.filter_map(|root| paths::join(&self.folder, root));
                sources.extend(roots.filter_map(|root| paths::join(&root, stem)));
            }
        }
        sources
    }
}

impl Workspace {
    fn new(patterns: &[String]) -> Self {
        let (mut included, mut excluded) = (GlobSetBuilder::new(), GlobSetBuilder::new());
        for pattern in patterns {
            let set = if pattern.starts_with('!') { &mut excluded } else { &mut included };
            let pattern = paths::join("", pattern.trim_start_matches('!')).unwrap_or_default();
            if let Ok(glob) = GlobBuilder::new(&pattern).literal_separator(true).build() {
                set.add(glob);
            }
        }
        let build = |set: GlobSetBuilder| set.build().unwrap_or_default();
        Self { included: build(included), excluded: build(excluded) }
    }
}

/// The package's name in `specifier`, and the path within it; none if no package has such a name.
pub fn split_package_name(specifier: &str) -> Option<(&str, &str)> {
    if let Some((scheme, _)) = specifier.split_once(':').filter(|(it, _)| !it.contains('/')) {
        return match scheme {
            "npm" | "jsr" => split_package_name(specifier.get(4..).filter(|it| !it.contains(':'))?),
            _ => Some((specifier, "")),
        };
    }
    let mut slashes = specifier.match_indices('/').map(|(index, _)| index);
    let end = slashes.nth(usize::from(specifier.starts_with('@'))).unwrap_or(specifier.len());
    let (name, subpath) = specifier.split_at(end);
    let is_valid = name.trim_start_matches('@').starts_with(|c: char| c.is_ascii_alphanumeric());
    is_valid.then(|| (name, subpath.trim_start_matches('/')))
}

fn strings(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
}

/// The list under `packages:`, in block or flow style. One list is not worth a YAML parser.
fn pnpm_members(text: &str) -> Vec<String> {
    let mut lines = text.lines().map(|line| line.split('#').next().unwrap_or_default());
    let Some(first) = lines.find_map(|line| line.strip_prefix("packages:")) else {
        return Vec::new();
    };
    let rest = lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t', '-', ']']));
    let items =
        std::iter::once(first).chain(rest).flat_map(|line| match line.trim().strip_prefix('-') {
            Some(item) => vec![item],
            None => line.split(['[', ',', ']']).collect(),
        });
    let unquoted = items.map(|item| item.trim().trim_matches(['"', '\'']));
    unquoted.filter(|item| !item.is_empty()).map(str::to_owned).collect()
}
