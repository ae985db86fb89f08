//! Which files and folders are taken. In order of precedence:
//!
//! 1. A secret is left out.
//! 2. `exclude` and `.fathomignore` leave a path out.
//! 3. `include` takes it.
//! 4. The built-in skips leave it out.
//! 5. Git's rules leave it out, unless git tracks it or `.fathomignore` has a `!` for it.

use std::{
    io,
    sync::{Arc, Mutex, PoisonError},
};

use codefathom_index::Error;
use codefathom_model::{SkipCause, Skipped};
use ignore::Match;

use crate::{
    Base, Dialect, Folder, Ground, Repository, Rules, Secrets, Settings, Stack, builtin,
    rules::ways_in, settings,
};

const FATHOMIGNORE: &str = ".fathomignore";

/// Files that make a folder outside git a project of its own, not a mere folder of repositories.
const MANIFESTS: [&str; 11] = [
    "package.json",
    "tsconfig.json",
    "pyproject.toml",
    "setup.py",
    "Cargo.toml",
    "go.mod",
    "go.work",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "CMakeLists.txt",
];

/// What holds for the whole project.
pub struct Policy<'a> {
    ground: &'a dyn Ground,
    secrets: &'a Secrets,
    include: Rules,
    /// The folders that lead to something included.
    ways_in: Rules,
    exclude: Rules,
    use_git_rules: bool,
    /// Where indexes are kept, if that is inside the root.
    cache: Option<String>,
    /// The files of rules that could not be used.
    unusable: Mutex<Vec<Skipped>>,
}

/// What a folder inherits from those above it.
#[derive(Default, Clone)]
pub struct Scope {
    repository: Option<Arc<dyn Repository>>,
    git_rules: Stack,
    own_rules: Stack,
    standing: Standing,
    /// Whether a repository found here is one of several side by side, not a stray.
    welcomes_clones: bool,
}

/// On what terms a file or folder is taken.
#[derive(Default, Clone, PartialEq)]
pub enum Standing {
    /// The usual rules hold.
    #[default]
    Ordinary,
    /// `include` matches it.
    Included,
    /// It is inside an included folder, where git's rules do not hold.
    Within,
    /// Git ignores it, and it is entered for what git tracks or `include` names.
    Ignored(SkipCause),
    /// It is skipped, and entered only for what `include` names.
    Skipped(SkipCause),
}

impl<'a> Policy<'a> {
    /// The policy of a project. `cache` is a folder to stay out of.
    pub fn new(
        settings: &'a Settings,
        ground: &'a dyn Ground,
        use_git_rules: bool,
        cache: Option<String>,
    ) -> Result<Self, Error> {
        let rules = |key: &str, patterns: Vec<(String, u32)>| {
            let line = patterns.first().map_or(1, |&(_, line)| line);
            Rules::new(patterns, settings::FILE.into(), Base::Inside(0)).map_err(|error| {
                Error::Settings {
                    file: settings::FILE.into(),
                    line,
                    message: format!("`{key}`: {error}"),
                }
            })
        };
        Ok(Self {
            ground,
            secrets: &settings.secrets,
            include: rules("include", settings.include.clone())?,
            ways_in: rules("include", ways_in(&settings.include))?,
            exclude: rules("exclude", settings.exclude.clone())?,
            use_git_rules,
            cache,
            unusable: Mutex::default(),
        })
    }

    /// The scope inside the root.
    pub fn enter_root(&self, folder: &Folder<impl AsRef<str>>) -> Arc<Scope> {
        let mut scope = Scope::default();
        match self.ground.repository_around() {
            Some((repository, rules)) => {
                scope.repository = Some(repository);
                scope.git_rules = rules;
            }
            None => scope.welcomes_clones = !MANIFESTS.iter().any(|name| folder.has(name)),
        }
        self.read_rules(Arc::new(scope), folder)
    }

    /// Judges a file or folder by its path alone.
    pub fn judge(
        &self,
        scope: &Scope,
        path: &str,
        name: &str,
        is_folder: bool,
    ) -> Result<Standing, SkipCause> {
        if let Some(cause) = self.secrets.judge(path, is_folder) {
            return Err(cause);
        }
        if name == ".git" {
            return Err(SkipCause::BuiltIn(builtin::VERSION_CONTROL.into()));
        }
        if self.cache.as_deref() == Some(path) {
            return Err(SkipCause::BuiltIn("fathom's own indexes".into()));
        }
        if let Match::Ignore(cause) = self.exclude.judge(path, is_folder) {
            return Err(cause);
        }
        let is_wanted = match scope.own_rules.judge(path, is_folder) {
            Match::Ignore(cause) => return Err(cause),
            verdict => verdict.is_whitelist(),
        };
        if self.include.matches(path, is_folder) {
            return Ok(Standing::Included);
        }
        let by_name = if is_folder { builtin::folder_by_name } else { builtin::file_by_name };
        let ignored = match (&scope.standing, by_name(name)) {
            (Standing::Skipped(cause), _) => return self.skip(path, is_folder, cause.clone()),
            (_, Some(cause)) => return self.skip(path, is_folder, cause),
            (Standing::Included | Standing::Within, _) => return Ok(Standing::Within),
            _ if is_wanted || !self.use_git_rules => return Ok(Standing::Ordinary),
            (Standing::Ignored(cause), _) => cause.clone(),
            (Standing::Ordinary, _) => match scope.git_rules.judge(path, is_folder) {
                Match::Ignore(cause) => cause,
                _ => return Ok(Standing::Ordinary),
            },
        };
        if self.is_tracked(scope, path, is_folder) {
            return Ok(Standing::Ignored(ignored));
        }
        self.skip(path, is_folder, ignored)
    }

    /// Judges a folder again, now that its listing is known, and returns the scope inside it.
    pub fn enter(
        &self,
        mut scope: Arc<Scope>,
        mut standing: Standing,
        folder: &Folder<impl AsRef<str>>,
        as_output: Option<SkipCause>,
    ) -> Result<Arc<Scope>, SkipCause> {
        let path = folder.path.trim_end_matches('/');
        if !matches!(standing, Standing::Included | Standing::Skipped(_)) {
            let is_stray = folder.has(".git")
                && !scope.welcomes_clones
                && !scope.repository.as_ref().is_some_and(|outer| outer.has_submodule(path));
            let stray = is_stray.then_some(SkipCause::NestedRepository);
            if let Some(cause) = stray.or(as_output).or_else(|| builtin::folder_by_marker(folder)) {
                standing = self.skip(path, true, cause)?;
            } else if folder.has(".git") && matches!(standing, Standing::Ignored(_)) {
                // The outer repository's rules end at a submodule.
                standing = Standing::Ordinary;
            }
        }
        if scope.standing != standing {
            Arc::make_mut(&mut scope).standing = standing;
        }
        Ok(self.read_rules(scope, folder))
    }

    /// The files of rules that could not be used.
    pub fn into_unusable(self) -> Vec<Skipped> {
        self.unusable.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn skip(&self, path: &str, is_folder: bool, cause: SkipCause) -> Result<Standing, SkipCause> {
        if is_folder && self.ways_in.matches(path, true) {
            return Ok(Standing::Skipped(cause));
        }
        Err(cause)
    }

    fn is_tracked(&self, scope: &Scope, path: &str, is_folder: bool) -> bool {
        let Some(repository) = &scope.repository else { return false };
        repository.tracks(path, is_folder).unwrap_or_else(|message| {
            self.report(".git/index", format!("cannot tell which files git tracks: {message}"));
            false
        })
    }

    /// Adds the repository and the ignore files that start in `folder`.
    fn read_rules(&self, mut scope: Arc<Scope>, folder: &Folder<impl AsRef<str>>) -> Arc<Scope> {
        let base = Base::Inside(folder.path.len());
        let read = |text: io::Result<String>, file: String, dialect: Dialect| {
            let rules = text.and_then(|text| {
                Rules::parse(&text, file.clone(), base.clone(), dialect).map_err(io::Error::other)
            });
            match &rules {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    self.report(&file, format!("its rules are not used: {error}"));
                }
                _ => {}
            }
            rules.ok()
        };
        let read_listed = |name, dialect: Dialect| {
            let file = format!("{}{name}", folder.path);
            read(self.ground.ignore_file(&file, folder.has(name)), file, dialect)
        };

        if folder.has(".git") {
            let repository = self.ground.repository_in(&folder.path);
            let scope = Arc::make_mut(&mut scope);
            scope.git_rules = Stack::default();
            if self.use_git_rules
                && let Some(rules) = read(
                    repository.private_rules(),
                    format!("{}.git/info/exclude", folder.path),
                    repository.dialect(),
                )
            {
                scope.git_rules.push(rules);
            }
            scope.repository = Some(repository);
            scope.welcomes_clones = false;
        }
        let dialect = scope.repository.as_ref().map_or(Dialect::Git, |it| it.dialect());
        if self.use_git_rules
            && let Some(rules) = read_listed(".gitignore", dialect)
        {
            Arc::make_mut(&mut scope).git_rules.push(rules);
        }
        if let Some(rules) = read_listed(FATHOMIGNORE, Dialect::Own) {
            Arc::make_mut(&mut scope).own_rules.push(rules);
        }
        scope
    }

    fn report(&self, file: &str, message: String) {
        let skipped = Skipped { path: file.to_owned(), cause: SkipCause::Failed(message) };
        let mut unusable = self.unusable.lock().unwrap_or_else(PoisonError::into_inner);
        if !unusable.contains(&skipped) {
            unusable.push(skipped);
        }
    }
}

/// Whether a skip must hold even where a link offers another way to the same file.
pub fn is_binding(cause: &SkipCause) -> bool {
    match cause {
        SkipCause::Rule { file, .. } => file == settings::FILE || file.ends_with(FATHOMIGNORE),
        SkipCause::BuiltIn(what) => what == builtin::VERSION_CONTROL,
        SkipCause::Output(_) | SkipCause::NestedRepository => false,
        _ => true,
    }
}
