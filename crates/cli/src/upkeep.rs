//! The answers of `index`, `status` and `clean`, which are about the index and not the code.

use std::path::{Path, PathBuf};

use codefathom_host as host;
use codefathom_index::Snapshot;
use codefathom_operations::{Answer, Text, count};
use serde::{Serialize, Serializer};

/// What it took to bring an index up to date.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Refresh {
    /// Whether it started from nothing.
    pub cold: bool,
    /// How many files the index lists.
    pub files: usize,
    /// How many of them were read as code, now or before.
    pub code_files: usize,
    /// How many files are new.
    pub added: usize,
    /// How many have other content.
    pub changed: usize,
    /// How many are gone.
    pub removed: usize,
    /// How many are as they were.
    pub unchanged: usize,
    /// How many were parsed this time.
    pub parsed: usize,
    /// How many were linked this time: those, and others that depend on what changed.
    pub relinked: usize,
    /// How many files and folders are skipped.
    pub skipped: usize,
    /// What a user should be told, such as that a damaged index was rebuilt.
    pub notes: Vec<String>,
}

impl Refresh {
    pub(crate) fn new(snapshot: &host::Index, report: host::Report) -> Self {
        Self {
            cold: report.cold,
            files: snapshot.files().len(),
            code_files: snapshot.code_files(),
            added: report.added,
            changed: report.changed,
            removed: report.removed,
            unchanged: report.unchanged,
            parsed: report.parsed.len(),
            relinked: report.relinked.len(),
            skipped: report.skipped,
            notes: report.notes,
        }
    }
}

impl Answer for Refresh {
    fn render(&self, text: &mut Text) {
        let Self { code_files, added, changed, removed, unchanged, relinked, .. } = *self;
        let files = format!("{}, {code_files} of them code", count(self.files, "file"));
        if self.cold {
            text.plain(format_args!("Indexed {files}."));
        } else if added + changed + removed + relinked == 0 {
            text.plain(format_args!("Up to date: {files}."));
        } else {
            text.plain(format_args!(
                "Updated: {added} added, {changed} changed, {removed} removed, "
            ));
            text.plain(format_args!("{unchanged} unchanged; {relinked} relinked."));
        }
        if self.skipped > 0 {
            let paths = count(self.skipped, "path");
            text.dim(format_args!(" Skipped {paths}: see `fathom files --skipped`."));
        }
        text.end();
    }
}

/// How an index compares with its project.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// The project's root.
    #[serde(serialize_with = "lossy")]
    pub root: PathBuf,
    /// The folder that holds the index, or would.
    #[serde(serialize_with = "lossy")]
    pub index: PathBuf,
    /// Whether there is an index that this build of fathom can use.
    pub indexed: bool,
    /// Whether it matches the files and settings as they are now.
    pub current: bool,
    /// Its size in bytes.
    pub size: u64,
    /// How many files the project has now.
    pub files: usize,
    /// How many files and folders the walk skips now.
    pub skipped: usize,
    /// The files that the index lacks.
    pub added: Vec<String>,
    /// The files whose content differs.
    pub changed: Vec<String>,
    /// The files that it lists and that are gone, or now skipped.
    pub removed: Vec<String>,
    /// What a semantic search would use.
    pub embeddings: EmbeddingStatus,
}

/// The source of a semantic search's vectors.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct EmbeddingStatus {
    /// The model's name or folder.
    pub model: String,
    /// The server that runs it, unless it runs here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub endpoint: Option<String>,
    /// Whether the model's files are there, or an endpoint is set. The endpoint is not asked.
    pub ready: bool,
    /// Why it is not ready.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// The size in bytes of the project's vectors, from any model.
    pub size: u64,
}

impl EmbeddingStatus {
    fn render(&self, text: &mut Text) {
        match (&self.problem, &self.endpoint) {
            (Some(problem), _) => text.plain("none for --semantic: ").plain(problem),
            (None, Some(endpoint)) => text.plain(format_args!("{} at {endpoint}", self.model)),
            (None, None) => text.plain(format_args!("{}, on this machine", self.model)),
        };
        if self.size > 0 {
            text.plain(format_args!(" ({} of vectors)", bytes(self.size)));
        }
        text.end();
    }
}

impl Status {
    pub(crate) fn new(root: &Path, status: host::Status, embeddings: EmbeddingStatus) -> Self {
        let indexed = status.drift.is_some();
        let drift = status.drift.unwrap_or_default();
        Self {
            root: root.to_owned(),
            index: status.folder,
            indexed,
            current: indexed && drift.is_current(),
            size: status.size,
            files: status.files,
            skipped: status.skipped,
            added: drift.added,
            changed: drift.changed,
            removed: drift.removed,
            embeddings,
        }
    }
}

impl Answer for Status {
    fn render(&self, text: &mut Text) {
        const SHOWN: usize = 10;
        text.dim("root   ").plain(self.root.display()).end();
        text.dim("files  ")
            .plain(format_args!("{}, with {} skipped", self.files, count(self.skipped, "path")))
            .end();
        text.dim("index  ").plain(self.index.display());
        if self.indexed {
            text.plain(format_args!(" ({})", bytes(self.size)));
        }
        self.embeddings.render(text.end().dim("model  "));
        text.dim("state  ");
        match (self.indexed, self.current) {
            (true, true) => text.plain("up to date"),
            (true, false) => text.warn("out of date").plain("; the next command updates it"),
            (false, _) => text.warn("not indexed").plain("; the next command builds it"),
        }
        .end();
        for (label, paths) in
            [("added", &self.added), ("changed", &self.changed), ("removed", &self.removed)]
        {
            for path in paths.iter().take(SHOWN) {
                text.dim(format_args!("  {label:9}")).plain(path).end();
            }
            if paths.len() > SHOWN {
                text.dim(format_args!(
                    "  {label:9}{} more, which --json lists",
                    paths.len() - SHOWN
                ))
                .end();
            }
        }
    }
}

/// What was removed with an index.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Cleaned {
    /// How many folders of indexes there were. A project has one, for all builds of fathom.
    pub removed: usize,
    /// How many bytes they held.
    pub size: u64,
}

impl Cleaned {
    pub(crate) fn new(cleaned: &host::Cleaned) -> Self {
        Self { removed: cleaned.folders.len(), size: cleaned.size }
    }
}

impl Answer for Cleaned {
    fn render(&self, text: &mut Text) {
        match self.removed {
            0 => text.plain("There is no index to remove."),
            1 => text.plain(format_args!("Removed the index ({}).", bytes(self.size))),
            many => text.plain(format_args!("Removed {many} indexes ({}).", bytes(self.size))),
        }
        .end();
    }
}

fn bytes(size: u64) -> String {
    match size {
        ..1_000_000 => format!("{} kB", size.div_ceil(1000)),
        _ => format!("{:.1} MB", size as f64 / 1e6),
    }
}

/// JSON has no place for a path that is not Unicode, and that must not cost the whole answer.
fn lossy<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}
