//! What manifests say, each on its own, and the means to read them.

use codefathom_languages::paths;
use codefathom_model::{FileId, FileRole};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde_json::Value;

use super::{Ecosystem, Purpose};
use crate::{
    Code,
    code::{Source, config_now},
};

/// All that has been read so far.
pub(super) struct Survey<'c, 'a> {
    pub code: &'c Code<'a>,
    pub roots: Vec<Root>,
    pub candidates: Vec<Candidate>,
    pub notes: Vec<String>,
}

/// A manifest's text and place.
pub(super) struct Document<'a> {
    pub file: FileId,
    pub path: &'a str,
    pub folder: &'a str,
    pub source: Source,
}

/// A workspace: a manifest that lists packages.
pub(crate) struct Root {
    pub ecosystem: Ecosystem,
    /// The program that reads the list.
    pub tool: &'static str,
    pub file: FileId,
    pub folder: String,
    included: GlobSet,
    excluded: GlobSet,
}

/// A package as its own manifest describes it.
pub(crate) struct Candidate {
    pub ecosystem: Ecosystem,
    pub file: FileId,
    pub folder: String,
    pub name: String,
    /// False if the name is only that of its folder.
    pub(super) is_named: bool,
    /// What other manifests call it.
    pub key: String,
    pub version: Option<String>,
    /// What an import of it starts with, where a manifest tells.
    pub import_names: Vec<String>,
    /// Whether it installs a command, and so has a use without any import.
    pub has_command: bool,
    /// Whether its tool derives its dependencies from its imports.
    pub infers_dependencies: bool,
    /// All its dependencies, third-party ones too.
    pub requires: Vec<Requirement>,
    /// What it may be given in ways that cannot be followed.
    pub(super) tolerates: Vec<Target>,
    /// The same for its tests alone.
    pub(super) tolerates_in_tests: Vec<Target>,
}

/// One dependency in a manifest.
#[derive(Clone)]
pub(crate) struct Requirement {
    /// What the manifest calls it.
    pub name: String,
    pub(super) target: Target,
    pub purpose: Purpose,
    /// The manifest and the line that state it.
    pub place: (FileId, u32),
    /// Whether the dependents of the package can use it as well.
    pub is_passed_on: bool,
    /// Whether the package's code is expected to name it.
    pub is_imported: bool,
    /// Whether the build hides it from all but the tests.
    pub is_for_tests: bool,
}

/// Where a dependency is to be found.
#[derive(Clone)]
pub(super) enum Target {
    /// In the same workspace, if a package there has the key and a fitting version.
    Named {
        key: String,
        range: String,
    },
    Folder(String),
    Manifest(FileId),
    Elsewhere,
}

impl<'c, 'a> Survey<'c, 'a> {
    pub fn new(code: &'c Code<'a>) -> Self {
        Self { code, roots: Vec::new(), candidates: Vec::new(), notes: Vec::new() }
    }

    /// The files whose names pass `is_wanted`, in order.
    pub fn documents(&mut self, is_wanted: impl Fn(&str) -> bool) -> Vec<Document<'a>> {
        let files = self.code.infos().filter(|(_, info)| is_wanted(paths::file_name(&info.path)));
        files.filter_map(|(file, _)| self.document(file)).collect()
    }

    fn document(&mut self, file: FileId) -> Option<Document<'a>> {
        let path = self.code.path(file);
        let Some(text) = config_now(self.code.snapshot(), file) else {
            self.complain(file, "it cannot be read as text");
            return None;
        };
        Some(Document { file, path, folder: paths::parent(path), source: Source::new(text.into()) })
    }

    /// The JSON or TOML files called `name`, with what each holds.
    pub fn tables(&mut self, name: &str) -> Vec<(Document<'a>, Value)> {
        let documents = self.documents(|it| it == name).into_iter();
        let tables = documents.filter_map(|document| {
            let text = document.source.all();
            let parsed = match name.ends_with(".toml") {
                true => toml::from_str(text).map_err(|error| error.message().to_owned()),
                false => serde_json::from_str(text).map_err(|error| error.to_string()),
            };
            let table = parsed.inspect_err(|cause| self.complain(document.file, cause)).ok()?;
            Some((document, table))
        });
        tables.collect()
    }

    /// Notes that a manifest could not be used. Fixtures are often broken on purpose.
    pub fn complain(&mut self, file: FileId, cause: &str) {
        if self.code.info(file).role != FileRole::Test {
            self.notes.push(format!("{} is not used: {cause}.", self.code.path(file)));
        }
    }

    pub fn has(&self, folder: &str, name: &str) -> bool {
        self.code.file_at(&paths::child(folder, name)).is_some()
    }

    /// Adds the workspace that `document` declares. `patterns` are globs from its folder, and those
    /// that start with `!` exclude.
    pub fn add_root(
        &mut self,
        (ecosystem, tool): (Ecosystem, &'static str),
        document: &Document,
        patterns: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        let (mut included, mut excluded) = (GlobSetBuilder::new(), GlobSetBuilder::new());
        for written in patterns {
            let (written, base) = (written.as_ref(), globset::escape(document.folder));
            let set = if written.starts_with('!') { &mut excluded } else { &mut included };
            let Some(pattern) = paths::join(&base, written.trim_start_matches('!')) else {
                continue;
            };
            // The manifest is what has to match, so `a/**` takes in `a` too.
            match GlobBuilder::new(&paths::child(&pattern, "@")).literal_separator(true).build() {
                Ok(glob) => _ = set.add(glob),
                Err(error) => {
                    let (path, cause) = (document.path, error.kind());
                    self.notes.push(format!("{path} has the bad glob `{written}`: {cause}."));
                }
            }
        }
        let [included, excluded] = [included, excluded].map(|set| set.build().unwrap_or_default());
        let (file, folder) = (document.file, document.folder.to_owned());
        self.roots.push(Root { ecosystem, tool, file, folder, included, excluded });
    }
}

impl Root {
    pub(super) fn lists(&self, folder: &str) -> bool {
        let inside = paths::child(folder, "@");
        folder == self.folder
            || (self.included.is_match(&inside) && !self.excluded.is_match(&inside))
    }
}

impl Document<'_> {
    pub fn candidate(&self, ecosystem: Ecosystem, name: Option<&str>) -> Candidate {
        let shown = name.unwrap_or(if self.folder.is_empty() { "." } else { self.folder });
        Candidate {
            ecosystem,
            file: self.file,
            folder: self.folder.to_owned(),
            name: shown.to_owned(),
            is_named: name.is_some(),
            key: shown.to_owned(),
            version: None,
            import_names: Vec::new(),
            has_command: false,
            infers_dependencies: false,
            requires: Vec::new(),
            tolerates: Vec::new(),
            tolerates_in_tests: Vec::new(),
        }
    }

    /// A dependency that is stated at the byte `offset`.
    pub fn requirement(
        &self,
        name: &str,
        target: Target,
        purpose: Purpose,
        offset: usize,
    ) -> Requirement {
        let place = (self.file, self.source.line(offset as u32));
        Requirement {
            name: name.to_owned(),
            target,
            purpose,
            place,
            is_passed_on: false,
            is_for_tests: false,
            is_imported: true,
        }
    }

    /// Where `name` is first written as a whole, after `section` is.
    pub fn offset_of(&self, section: &str, name: &str) -> usize {
        let text = self.source.all();
        let start = find_whole(text, section).unwrap_or(0);
        start + find_whole(&text[start..], name).unwrap_or(0)
    }

    /// The globs from this folder that match just `folders`, which are from the root.
    pub fn patterns_for(&self, folders: impl IntoIterator<Item = String>) -> Vec<String> {
        let up = "../".repeat(paths::ancestors(self.folder).count() - 1);
        folders.into_iter().map(|folder| format!("./{up}{}", globset::escape(&folder))).collect()
    }

    /// The folder at a path from this one.
    pub fn target_at(&self, path: &str) -> Target {
        paths::join(self.folder, path).map_or(Target::Elsewhere, Target::Folder)
    }
}

impl Requirement {
    /// One that only the import at `place` states.
    pub fn inferred(purpose: Purpose, place: (FileId, u32)) -> Self {
        let (name, target) = (String::new(), Target::Elsewhere);
        Self {
            name,
            target,
            purpose,
            place,
            is_passed_on: false,
            is_for_tests: false,
            is_imported: false,
        }
    }
}

impl Target {
    pub fn named(key: &str) -> Self {
        Self::Named { key: key.to_owned(), range: String::new() }
    }
}

/// The first place where `name` is not part of a longer one.
pub(crate) fn find_whole(text: &str, name: &str) -> Option<usize> {
    let is_part = |it: char| it.is_alphanumeric() || it == '_' || it == '-';
    let mut places = text.match_indices(name).map(|(at, _)| at);
    places
        .find(|&at| !text[..at].ends_with(is_part) && !text[at + name.len()..].starts_with(is_part))
}

/// The strings of a list.
pub(super) fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// The keys and values of a table.
pub(super) fn entries(table: &Value) -> impl Iterator<Item = (&str, &Value)> {
    table.as_object().into_iter().flatten().map(|(key, value)| (&**key, value))
}

/// The globs of a table that has `members` and `exclude`. To exclude a folder excludes all in it.
pub(super) fn member_patterns(workspace: &Value) -> Vec<String> {
    let members = Vec::from_iter(strings(&workspace["members"]));
    let excluded = strings(&workspace["exclude"]).map(|folder| {
        let holds_member = members.iter().any(|it| paths::below(folder, it).is_some());
        if holds_member { format!("!{folder}") } else { format!("!{folder}/**") }
    });
    excluded.chain(members.iter().map(|&it| it.to_owned())).collect()
}
