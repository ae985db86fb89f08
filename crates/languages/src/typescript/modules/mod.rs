//! Finds the file that a TypeScript or JavaScript import means, with nothing installed or built.
//!
//! Relative specifiers are the commonest, and are answered from the tree's paths alone unless a
//! config sets `moduleSuffixes`. The answers to other specifiers are remembered.

mod aliases;
mod exports;
mod lookup;
mod packages;
mod probe;
mod published;
mod tangles;
#[cfg(test)]
mod tests;
mod tsconfig;
mod virtual_disk;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use codefathom_link::{ConfigProblem, Module, Modules, Reach, Tree};
use codefathom_model::{FileId, ImportKind};
use rustc_hash::FxHashMap;

use self::{
    aliases::Aliases,
    lookup::Lookup,
    packages::Packages,
    probe::Probe,
    tsconfig::{Tsconfig, Tsconfigs},
};
use crate::{ModuleSettings, paths};

/// The look-up of TypeScript and JavaScript modules in `tree`.
pub fn modules(tree: &Arc<Tree>, settings: &ModuleSettings) -> Box<dyn Modules> {
    let roots = settings.module_roots.iter().filter_map(|root| paths::join("", root)).collect();
    Box::new(ScriptModules { tree: tree.clone(), roots, configs: OnceLock::new() })
}

struct ScriptModules {
    tree: Arc<Tree>,
    roots: Vec<String>,
    configs: OnceLock<Configs>,
}

struct Configs {
    packages: Arc<Packages>,
    tsconfigs: Tsconfigs,
    aliases: Aliases,
    scope_of_file: Vec<OnceLock<Arc<Scope>>>,
    scopes: Mutex<FxHashMap<Setting, Arc<Scope>>>,
}

/// All about an importer that bears on a specifier which is not relative.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Setting {
    /// The nearest folder with a manifest or a bundler's config.
    folder: String,
    tsconfig: Option<Tsconfig>,
    is_declaration: bool,
    /// None if the extension leaves it open.
    is_commonjs: Option<bool>,
}

impl Setting {
    fn suffixes(&self) -> &[String] {
        self.tsconfig.as_ref().map(Tsconfig::suffixes).unwrap_or_default()
    }
}

/// How an import is written, which decides between a manifest's `import` and `require`.
#[derive(Clone, Copy)]
enum Form {
    Statement,
    Require,
    Dynamic,
}

/// The files that share a setting, and so their answers.
struct Scope {
    setting: Setting,
    answers_by_form: [Mutex<FxHashMap<Box<str>, Module>>; 3],
}

impl Modules for ScriptModules {
    fn reach(&self, _path: &str) -> Reach {
        Reach::Imports
    }

    fn resolve(&self, from: FileId, specifier: &str) -> Module {
        self.resolve_as(from, specifier, ImportKind::Static)
    }

    fn resolve_as(&self, from: FileId, specifier: &str, kind: ImportKind) -> Module {
        let specifier = undecorated(specifier);
        if is_relative(specifier) {
            return self.relative(from, specifier).map_or(Module::Missing, Module::File);
        }
        let scope = self.scope(from);
        let form = match kind {
            ImportKind::Require => Form::Require,
            ImportKind::Dynamic => Form::Dynamic,
            _ => Form::Statement,
        };
        let answers = &scope.answers_by_form[form as usize];
        let answers = || answers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(module) = answers().get(specifier) {
            return module.clone();
        }
        let module = Lookup { form, ..self.lookup(&scope.setting) }.bare(specifier);
        answers().insert(specifier.into(), module.clone());
        module
    }

    fn published(&self) -> Vec<(String, FileId)> {
        let manifests = self.tree.files().filter(|(_, it)| paths::file_name(it) == "package.json");
        let by_package = manifests.filter_map(|(manifest, path)| {
            let package = self.configs().packages.at(paths::parent(path))?;
            let mut lookup = self.lookup(&self.scope(manifest).setting);
            // The package's users do not share its suffixes.
            lookup.probe.suffixes = &[];
            Some(lookup.published_by(package))
        });
        by_package.flatten().collect()
    }

    fn problems(&self) -> Vec<ConfigProblem> {
        let Configs { packages, tsconfigs, aliases, .. } = self.configs();
        let mut problems = [packages.problems(), tsconfigs.problems(), aliases.problems()].concat();
        problems.sort();
        problems.dedup();
        problems
    }
}

impl ScriptModules {
    fn configs(&self) -> &Configs {
        self.configs.get_or_init(|| {
            let packages = Arc::new(Packages::new(&self.tree));
            Configs {
                tsconfigs: Tsconfigs::new(&self.tree, &packages),
                aliases: Aliases::new(&self.tree),
                packages,
                scope_of_file: self.tree.files().map(|_| OnceLock::new()).collect(),
                scopes: Mutex::default(),
            }
        })
    }

    fn scope(&self, file: FileId) -> &Scope {
        let configs = self.configs();
        configs.scope_of_file[file.index()].get_or_init(|| {
            let path = self.tree.path(file);
            let has_config = |at: &&str| configs.packages.marks(at) || configs.aliases.marks(at);
            let setting = Setting {
                folder: paths::ancestors(paths::parent(path)).find(has_config).unwrap_or("").into(),
                tsconfig: configs.tsconfigs.owner(path),
                is_declaration: probe::is_declaration(path),
                is_commonjs: [(".cjs", true), (".cts", true), (".mjs", false), (".mts", false)]
                    .into_iter()
                    .find_map(|(ending, is)| paths::has_ending(path, ending).then_some(is)),
            };
            let mut scopes = configs.scopes.lock().unwrap_or_else(PoisonError::into_inner);
            let new = |setting: &Setting| Scope {
                setting: setting.clone(),
                answers_by_form: Default::default(),
            };
            scopes.entry(setting).or_insert_with_key(|setting| Arc::new(new(setting))).clone()
        })
    }

    fn lookup<'a>(&'a self, setting: &'a Setting) -> Lookup<'a> {
        let probe = Probe {
            tree: &self.tree,
            prefers_declarations: setting.is_declaration,
            suffixes: setting.suffixes(),
        };
        Lookup {
            configs: self.configs(),
            roots: &self.roots,
            setting,
            form: Form::Statement,
            probe,
        }
    }

    fn relative(&self, from: FileId, specifier: &str) -> Option<FileId> {
        let importer = self.tree.path(from);
        let mut path = paths::join(paths::parent(importer), specifier)?;
        let prefers_declarations = probe::is_declaration(importer);
        let has_suffixes = self.configs().tsconfigs.has_suffixes;
        let suffixes: &[String] =
            if has_suffixes { self.scope(from).setting.suffixes() } else { &[] };
        let probe = Probe { tree: &self.tree, prefers_declarations, suffixes };
        let names_folder = matches!(paths::file_name(specifier), "" | "." | "..");
        if !names_folder && let Some(file) = probe.file(&mut path) {
            let yields = probe.added_json(&path, file) && probe::is_typescript(importer);
            let index = if yields { probe.index(&mut path) } else { None };
            return index.or(Some(file));
        }
        if !probe.has_manifest(&mut path)
            && let Some(file) = probe.index(&mut path)
        {
            return Some(file);
        }
        let lookup = self.lookup(&self.scope(from).setting);
        lookup.folder(&mut path).or_else(|| lookup.moved(&path))
    }
}

fn is_relative(specifier: &str) -> bool {
    matches!(
        specifier.as_bytes(),
        [b'.'] | [b'.', b'.'] | [b'.', b'/', ..] | [b'.', b'.', b'/', ..]
    )
}

/// A specifier without what bundlers allow around it: `loader!` before, `?query` or `#hash` after.
fn undecorated(specifier: &str) -> &str {
    if memchr::memchr3(b'!', b'?', b'#', specifier.as_bytes()).is_none() {
        return specifier;
    }
    let request = specifier.rsplit('!').next().unwrap_or(specifier);
    let suffix = request.bytes().skip(1).position(|byte| matches!(byte, b'?' | b'#'));
    suffix.map_or(request, |position| &request[..=position])
}
