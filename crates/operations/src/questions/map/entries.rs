//! A project's packages, and the ways into its code.

use std::cmp::Reverse;

use codefathom_model::FileId;
use schemars::JsonSchema;
use serde::Serialize;

use super::key_files::summary;
use crate::{
    Code, EntryPoint, Text,
    code::clip,
    error::Result,
    graph::network::Network,
    roots::{declared_entries, folder, program, read_manifests},
    text::count,
};

/// A package of the project itself.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct OwnPackage {
    /// Its name.
    pub name: String,
    /// Its manifest's path from the root.
    pub file: String,
    /// How many files of production code lie beside and below that.
    pub files: usize,
    /// The start of its description.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
}

/// The packages of the manifests among `files`, the largest first, and their entry points.
pub(super) fn packages(
    code: &Code,
    files: impl Iterator<Item = FileId>,
    network: &Network,
    notes: &mut Vec<String>,
) -> (Vec<OwnPackage>, Vec<EntryPoint>) {
    let sized = |(path, manifest)| (files_below(code, network, folder(path)), path, manifest);
    let mut found: Vec<_> = read_manifests(code, files, notes).into_iter().map(sized).collect();
    found.sort_by_key(|&(files, path, _)| (Reverse(files), folder(path)));

    let (mut packages, mut entries) = (Vec::new(), Vec::new());
    for (files, path, manifest) in found {
        entries.extend(declared_entries(code, path, &manifest));
        let Some(name) = manifest.name else { continue };
        let summary = manifest.description.as_deref().and_then(summary);
        packages.push(OwnPackage { name: clip(name, 80), file: path.to_owned(), files, summary });
    }
    packages.dedup_by(|a, b| a.name == b.name && folder(&a.file) == folder(&b.file));
    (packages, entries)
}

fn files_below(code: &Code, network: &Network, folder: &str) -> usize {
    let rest = &network.files[network.files.partition_point(|&file| code.path(file) < folder)..];
    rest.partition_point(|&file| code.path(file).starts_with(folder))
}

/// Where the programs in `nodes` start, in the same order.
pub(super) fn mains(code: &Code, network: &Network, nodes: &[usize]) -> Result<Vec<EntryPoint>> {
    let mut entries = Vec::new();
    for &node in nodes {
        entries.extend(program(code, code.file(network.files[node])?)?.map(|it| it.1));
    }
    Ok(entries)
}

/// `entries` with a few of each kind first, so that hundreds of one kind hide no other.
pub(super) fn by_turns(mut entries: Vec<EntryPoint>) -> Vec<EntryPoint> {
    const IN_A_TURN: usize = 2;
    entries.sort_by_key(|entry| entry.kind);
    let kinds = entries.chunk_by(|a, b| a.kind == b.kind);
    let mut numbered: Vec<_> = kinds.flat_map(|it| it.iter().enumerate()).collect();
    numbered.sort_by_key(|it| it.0 / IN_A_TURN);
    numbered.into_iter().map(|it| it.1.clone()).collect()
}

impl OwnPackage {
    pub(super) fn render(&self, text: &mut Text) {
        text.gap()
            .strong(&self.name)
            .gap()
            .plain(&self.file)
            .gap()
            .plain(count(self.files, "file"));
        text.gap().dim(self.summary.as_deref().unwrap_or_default()).end();
    }
}
