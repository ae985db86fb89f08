//! The search for a module through configs: `paths`, aliases, packages and what they build.

use codefathom_link::Module;
use codefathom_model::FileId;
use nodejs_built_in_modules::is_nodejs_builtin_module;

use super::{
    Configs, Form, Setting,
    aliases::Replacement,
    exports, is_relative,
    packages::{Package, split_package_name},
    probe::{self, Probe},
    tsconfig::Tsconfig,
};
use crate::paths;

/// A search that may consult configs, for importers with one setting.
pub(super) struct Lookup<'a> {
    pub configs: &'a Configs,
    pub roots: &'a [String],
    pub setting: &'a Setting,
    pub form: Form,
    pub probe: Probe<'a>,
}

impl Lookup<'_> {
    pub fn bare(&self, specifier: &str) -> Module {
        if specifier.starts_with("node:") {
            return self.installed(specifier);
        }
        let tsconfig = self.setting.tsconfig.as_ref();
        let mapped = tsconfig.map(|config| config.mapped(specifier)).unwrap_or_default();
        let present = mapped.paths.iter().find_map(|path| self.configured(path, specifier));
        // A mere `*` also catches libraries, which are not built from their namesakes here.
        let built =
            || mapped.paths.iter().filter(|_| mapped.is_alias).find_map(|it| self.built(it));
        if let Some(file) = present.or_else(built) {
            return Module::File(file);
        }
        match self.configs.aliases.replace(&self.setting.folder, specifier) {
            Some(Replacement::Path(path)) => return found(self.path(&path)),
            Some(Replacement::Specifier(other)) => return self.installed(&other),
            None => {}
        }
        if specifier.starts_with('#') {
            return self.subpath_import(specifier);
        }
        if let Some(path) = specifier.strip_prefix('/') {
            // A dev server serves the package's folder as `/`.
            return found(paths::join(&self.setting.folder, path).and_then(|at| self.path(&at)));
        }
        if !is_nodejs_builtin_module(specifier) {
            let base_url = tsconfig.filter(|_| !mapped.is_matched).and_then(Tsconfig::base_url);
            let roots = self.roots.iter().chain(&base_url);
            let mut paths = roots.filter_map(|root| paths::join(root, specifier));
            if let Some(file) = paths.find_map(|path| self.configured(&path, specifier)) {
                return Module::File(file);
            }
        }
        match self.installed(specifier) {
            Module::Library(name)
                if mapped.is_alias
                    && !self.configs.packages.depends(&self.setting.folder, &name) =>
            {
                Module::Missing
            }
            module => module,
        }
    }

    /// The module at `path`, where a config sends `specifier`. A tool's `cypress.json` or
    /// `components.json` must not hide a library or a folder.
    fn configured(&self, path: &str, specifier: &str) -> Option<FileId> {
        let file = self.present(path)?;
        if !self.probe.added_json(path, file) {
            return Some(file);
        }
        let is_library = split_package_name(specifier)
            .is_some_and(|(name, _)| self.configs.packages.depends(&self.setting.folder, name));
        self.folder(&mut path.to_owned()).or((!is_library).then_some(file))
    }

    /// What Node would find for a specifier that names a package, were the project installed.
    fn installed(&self, specifier: &str) -> Module {
        if let Some(name) = specifier.strip_prefix("node:") {
            return Module::Standard(name.into());
        }
        if is_nodejs_builtin_module(specifier) {
            return Module::Standard(specifier.into());
        }
        let Some((name, subpath)) = split_package_name(specifier) else { return Module::Missing };
        match self.configs.packages.named(name, &self.setting.folder) {
            Some(package) => found(self.inside(package, subpath)),
            None => Module::Library(name.into()),
        }
    }

    /// The file that `subpath` of a project's package means; the empty one is its entry point.
    pub fn inside(&self, package: &Package, subpath: &str) -> Option<FileId> {
        let Some(exports) = &package.exports else {
            let mut path = paths::join(&package.folder, subpath)?;
            // A package is its folder, never a file of that name beside it.
            let file = if subpath.is_empty() { self.folder(&mut path) } else { self.path(&path) };
            return file.or_else(|| {
                // Such a package is often published from inside its build folder.
                self.path(&paths::join(&paths::child(&package.folder, "src"), subpath)?)
            });
        };
        let key = if subpath.is_empty() { ".".into() } else { format!("./{subpath}") };
        let targets = exports::targets(exports, &key, &|name| self.has_condition(name));
        let applying = targets.iter().filter(|target| target.applies);
        self.best(package, applying.map(|target| &*target.path))
            .or_else(|| self.best(package, targets.iter().map(|target| &*target.path)))
            .or_else(|| {
                let source = paths::join(&paths::child(&package.folder, "src"), subpath)?;
                self.path(&source).filter(|_| !targets.is_empty())
            })
    }

    fn subpath_import(&self, specifier: &str) -> Module {
        let package = self.configs.packages.around(&self.setting.folder).next();
        let Some((package, Some(imports))) = package.map(|it| (it, &it.imports)) else {
            return Module::Missing;
        };
        let mut targets = exports::targets(imports, specifier, &|name| self.has_condition(name));
        targets.sort_by_key(|target| !target.applies);
        let resolve = |target: &exports::Target| match is_relative(&target.path) {
            true => self.best(package, std::iter::once(&*target.path)).map(Module::File),
            false => Some(self.installed(&target.path)),
        };
        targets.iter().find_map(resolve).unwrap_or(Module::Missing)
    }

    fn has_condition(&self, name: &str) -> bool {
        let tsconfig = self.setting.tsconfig.as_ref();
        match name {
            "default" | "types" | "source" => true,
            "node" if !tsconfig.is_some_and(|it| self.configs.tsconfigs.is_for_bundler(it)) => true,
            "import" | "module" => !self.is_commonjs(),
            "require" => self.is_commonjs(),
            _ => tsconfig.is_some_and(|config| config.has_condition(name)),
        }
    }

    /// Whether the import is a `require` when it runs.
    fn is_commonjs(&self) -> bool {
        match self.form {
            Form::Require => true,
            Form::Statement => self.are_statements_commonjs(),
            Form::Dynamic => {
                self.setting.tsconfig.as_ref().is_some_and(Tsconfig::emits_require_alone)
                    && self.are_statements_commonjs()
            }
        }
    }

    /// As far as the importers' extension and configs tell.
    fn are_statements_commonjs(&self) -> bool {
        self.setting.is_commonjs.unwrap_or_else(|| {
            let package = self.configs.packages.around(&self.setting.folder).next();
            let format = package.and_then(|it| it.format.as_deref());
            match self.setting.tsconfig.as_ref().and_then(Tsconfig::may_emit_require) {
                Some(may_require) => may_require && format != Some("module"),
                None => format == Some("commonjs"),
            }
        })
    }

    /// The first of a manifest's `targets` that leads to source, else the first that leads anywhere.
    pub fn best<'t>(
        &self,
        package: &Package,
        targets: impl Iterator<Item = &'t str>,
    ) -> Option<FileId> {
        let files = targets.filter_map(|target| {
            let mut path = paths::join(&package.folder, target)?;
            let present = self.probe.file(&mut path).or_else(|| self.probe.index(&mut path));
            present.or_else(|| self.source_of(package, &path))
        });
        let is_declaration = |file: &FileId| probe::is_declaration(self.probe.tree.path(*file));
        files.min_by_key(|file| is_declaration(file) != self.probe.prefers_declarations)
    }

    /// The module at `path`: a file, a folder, or build output whose source is known.
    fn path(&self, path: &str) -> Option<FileId> {
        self.present(path).or_else(|| self.built(path))
    }

    /// The file or folder at `path`.
    fn present(&self, path: &str) -> Option<FileId> {
        let mut path = path.to_owned();
        self.probe.file(&mut path).or_else(|| self.folder(&mut path))
    }

    pub fn folder(&self, path: &mut String) -> Option<FileId> {
        let Some(package) = self.configs.packages.at(path) else { return self.probe.index(path) };
        self.best(package, package.entries.iter().map(String::as_str))
            .or_else(|| self.probe.index(path))
            .or_else(|| self.probe.index(&mut paths::child(path, "src")))
    }

    /// The module that will be at `path` after a build.
    pub fn moved(&self, path: &str) -> Option<FileId> {
        let twins = self.setting.tsconfig.iter().flat_map(|config| config.in_other_roots(path));
        twins.into_iter().find_map(|twin| self.path(&twin)).or_else(|| self.built(path))
    }

    fn built(&self, path: &str) -> Option<FileId> {
        self.source_of(self.configs.packages.around(paths::parent(path)).next()?, path)
    }

    /// The source from which `package` builds the absent file at `path`.
    fn source_of(&self, package: &Package, path: &str) -> Option<FileId> {
        let declared =
            self.configs.tsconfigs.outputs(&package.folder).iter().filter_map(|output| {
                paths::join(&output.sources, paths::below(&output.folder, path)?)
            });
        declared.chain(package.conventional_sources(path)).find_map(|source| {
            let mut stem = probe::without_extension(&source).to_owned();
            let exact = probe::source_extension(path)
                .and_then(|extension| self.probe.tree.file(&format!("{stem}{extension}")));
            exact.or_else(|| self.probe.file(&mut stem)).or_else(|| self.probe.index(&mut stem))
        })
    }
}

fn found(file: Option<FileId>) -> Module {
    file.map_or(Module::Missing, Module::File)
}
