//! Which files use which, and how much.

mod centrality;
mod communities;
mod louvain;

use std::collections::BTreeMap;

use codefathom_index::Snapshot;
use codefathom_model::{FileId, ImportTarget, RelationKind};

pub(crate) use self::{
    centrality::{betweenness, page_rank},
    communities::{communities, files_by_folder, folders_of},
};
use crate::{
    code::DeclRef,
    error::{Result, in_parallel},
    naming::module,
};

/// For each node, the nodes that it leads to, in order, with weights.
pub(crate) type Edges = Vec<Vec<(usize, f64)>>;

/// A graph whose nodes are positions in `files`.
pub(crate) struct Network {
    /// Sorted.
    pub files: Vec<FileId>,
    /// The declarations of other nodes that each uses, in order, with how often.
    pub uses: Vec<Vec<(DeclRef, u32)>>,
    pub edges: Edges,
    /// The same for each test and example. They are no nodes, but show the ways in.
    pub clients: Vec<Vec<(DeclRef, u32)>>,
    /// How many declarations each has.
    pub sizes: Vec<usize>,
}

impl Network {
    pub fn new(snapshot: &dyn Snapshot, files: Vec<FileId>, clients: &[FileId]) -> Result<Self> {
        let read = |&file: &FileId| -> Result<_> {
            let mut uses = uses_of(snapshot, file)?;
            uses.retain(|(at, _)| at.file != file && files.binary_search(&at.file).is_ok());
            Ok(uses)
        };
        let (uses, clients) = (in_parallel(&files, read)?, in_parallel(clients, read)?);
        let sizes = in_parallel(&files, |&file| Ok(snapshot.outline(file)?.decls.len()))?;
        let mut network = Self { files, uses, edges: Vec::new(), clients, sizes };
        network.edges = network.uses.iter().map(|uses| network.edges_for(uses)).collect();
        Ok(network)
    }

    pub fn node(&self, file: FileId) -> Option<usize> {
        self.files.binary_search(&file).ok()
    }

    /// Using many things of a file says more than using one thing many times.
    pub fn edges_for(&self, uses: &[(DeclRef, u32)]) -> Vec<(usize, f64)> {
        let weight = |uses: &[(DeclRef, u32)]| uses.iter().map(|it| f64::from(it.1).sqrt()).sum();
        let by_file = uses.chunk_by(|a, b| a.0.file == b.0.file);
        by_file.filter_map(|uses| Some((self.node(uses[0].0.file)?, weight(uses)))).collect()
    }
}

/// The declarations of other files that `file` uses, in order, with how often.
pub(crate) fn uses_of(snapshot: &dyn Snapshot, file: FileId) -> Result<Vec<(DeclRef, u32)>> {
    let links = snapshot.links(file)?;
    let named = links.sites.iter().filter_map(|site| site.outcome.target());
    let imported = links.imports.iter().filter_map(|link| match link.target {
        ImportTarget::File(file) => Some(module(file)),
        _ => None,
    });
    let inherited = links.relations.iter().filter(|it| it.kind != RelationKind::Merges);
    let mut counts = BTreeMap::<DeclRef, u32>::new();
    for target in named.chain(imported).chain(inherited.map(|it| it.to)) {
        if target.file != file {
            *counts.entry(definition(snapshot, target)?).or_default() += 1;
        }
    }
    Ok(counts.into_iter().collect())
}

/// What a prototype stands for, or else `at` itself.
pub(crate) fn definition(snapshot: &dyn Snapshot, at: DeclRef) -> Result<DeclRef> {
    if !snapshot.files()[at.file.index()].is_code() {
        return Ok(at);
    }
    let relations = &snapshot.links(at.file)?.relations;
    let rest = relations[relations.partition_point(|it| it.from < at.decl)..].iter();
    let mut own = rest.take_while(|it| it.from == at.decl);
    Ok(own.find(|it| it.kind == RelationKind::Merges).map_or(at, |it| it.to))
}

/// `edges` together with their reverses, whose weights are multiplied by `back`.
pub(crate) fn both_ways(edges: &Edges, back: f64) -> Edges {
    let mut all = vec![BTreeMap::<usize, f64>::new(); edges.len()];
    for (from, edges) in edges.iter().enumerate() {
        for &(to, weight) in edges {
            *all[from].entry(to).or_default() += weight;
            *all[to].entry(from).or_default() += weight * back;
        }
    }
    all.into_iter().map(Vec::from_iter).collect()
}
