//! What `workspaces` answers, and how that reads.

use codefathom_model::FileId;
use schemars::JsonSchema;
use serde::Serialize;

use super::audit::Audit;
use crate::{
    Answer, Code, List, Text,
    packages::{Ecosystem, Package, Packages, Purpose},
    text::count,
};

/// The packages of a project.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct BuildOrder {
    /// The packages, in an order in which they can be built.
    #[serde(flatten)]
    pub list: List<WorkspaceMember>,
    /// The manifests that list packages.
    pub workspaces: Vec<Workspace>,
    /// The names in each group of packages that all need each other.
    pub cycles: Vec<Vec<String>>,
    /// After a check, the packages that import another without declaring it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undeclared: Option<Vec<Mismatch>>,
    /// After a check, the packages that declare another without using it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unused: Option<Vec<Mismatch>>,
}

/// A manifest that lists packages.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Workspace {
    /// The program that reads it, such as `pnpm` or `cargo`.
    pub tool: String,
    /// Its path from the root.
    pub file: String,
}

/// A package of the project.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct WorkspaceMember {
    /// Its name, or else its folder.
    pub name: String,
    /// Its version, if its manifest states one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// What kind of package it is.
    pub ecosystem: Ecosystem,
    /// Its folder's path from the root, which is `.` for the root itself.
    pub folder: String,
    /// The manifest that declares it.
    pub file: String,
    /// The manifest that lists it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workspace: Option<String>,
    /// When it can be built, from 1. The packages of a stage do not wait for each other.
    pub stage: usize,
    /// The packages of the project that it depends on.
    pub dependencies: Vec<Sibling>,
}

/// A dependency on another package of the project.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Sibling {
    /// That package's name.
    pub name: String,
    /// Its folder.
    pub folder: String,
    /// What it is needed for.
    pub kind: Purpose,
    /// The file that states the dependency.
    pub file: String,
    /// The line there, from 1.
    pub line: u32,
}

/// A dependency that is only in the code, or only in a manifest.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Mismatch {
    /// The name of the package that has it.
    pub package: String,
    /// The name of the package that it is on.
    pub dependency: String,
    /// The file of the first import, or of the declaration.
    pub file: String,
    /// The line there, from 1.
    pub line: u32,
    /// How many files have such an import.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<usize>,
}

fn folder_of(package: &Package) -> String {
    let folder = &package.declared.folder;
    if folder.is_empty() { "." } else { folder }.to_owned()
}

impl WorkspaceMember {
    pub(super) fn of(
        code: &Code,
        packages: &Packages,
        at: usize,
        stage: usize,
        concise: bool,
    ) -> Self {
        let (package, path) = (&packages.all[at], |file| code.path(file).to_owned());
        let dependencies = package.edges.iter().filter(|_| !concise).map(|(to, it)| Sibling {
            name: packages.all[*to].declared.name.clone(),
            folder: folder_of(&packages.all[*to]),
            kind: it.purpose,
            file: path(it.place.0),
            line: it.place.1,
        });
        let mut dependencies = Vec::from_iter(dependencies);
        dependencies.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
        Self {
            name: package.declared.name.clone(),
            version: package.declared.version.clone(),
            ecosystem: package.declared.ecosystem,
            folder: folder_of(package),
            file: path(package.declared.file),
            workspace: package.root.map(|root| path(packages.roots[root].file)),
            stage,
            dependencies,
        }
    }

    fn render(&self, text: &mut Text) {
        text.gap().strong(&self.name).gap().dim(&self.folder).end();
        for same in self.dependencies.chunk_by(|a, b| a.kind == b.kind) {
            let names = Vec::from_iter(same.iter().map(|it| &*it.name)).join(", ");
            let kind =
                if same[0].kind == Purpose::Normal { "needs" } else { same[0].kind.as_str() };
            text.gap().gap().dim(kind).plain(' ').plain(names).end();
        }
    }
}

impl Mismatch {
    pub(super) fn new(audit: &Audit, from: usize, to: usize, (file, line): (FileId, u32)) -> Self {
        let name = |at: usize| audit.packages.all[at].declared.name.clone();
        let file = audit.code.path(file).to_owned();
        Self { package: name(from), dependency: name(to), file, line, files: None }
    }
}

fn render_mismatches(heading: &str, all: &[Mismatch], text: &mut Text) {
    if !all.is_empty() {
        text.paragraph().plain(heading).end();
    }
    for Mismatch { package, dependency, file, line, files } in all {
        text.gap().place(file, *line).gap().strong(package).plain(" -> ").strong(dependency);
        let files = files.filter(|&it| it > 1).map(|it| count(it, "file"));
        text.marks(files).end();
    }
}

impl Answer for BuildOrder {
    fn render(&self, text: &mut Text) {
        if let (Some(undeclared), Some(unused)) = (&self.undeclared, &self.unused) {
            text.plain(count(self.list.total, "package")).plain(" checked: ");
            text.plain(format_args!("{} undeclared, {} unused", undeclared.len(), unused.len()))
                .end();
            render_mismatches("Imported, but not declared", undeclared, text);
            render_mismatches("Declared, but not used", unused, text);
        } else {
            for Workspace { tool, file } in &self.workspaces {
                text.plain(tool).plain(" workspace").gap().dim(file).end();
            }
            for stage in self.list.results.chunk_by(|a, b| a.stage == b.stage) {
                text.paragraph().plain("Stage ").plain(stage[0].stage).end();
                stage.iter().for_each(|member| member.render(text));
            }
        }
        text.paragraph();
        for cycle in &self.cycles {
            text.warn("Cycle: ").plain(cycle.join(", ")).end();
        }
        text.notes(&self.list.notes);
    }

    fn passes(&self) -> bool {
        self.undeclared.as_ref().is_none_or(Vec::is_empty)
    }
}
