//! The whole project at the level of files. It is made from links alone: no outline, body or text is
//! read, so that the first view of a large project comes quickly.

use codefathom_index::{self as index, Setting};
use codefathom_model::{FileId, FileRole, ImportTarget, Links, Outcome, RelationKind};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{revision, walk};
use crate::{
    Code, Role, Symbol,
    error::{Result, in_parallel},
    graph::network::Edges,
    naming,
    production::NO_CODE,
    settings,
};

/// Its nodes are positions in `files`.
#[derive(Serialize)]
pub(super) struct Atlas<'a> {
    revision: String,
    /// The root's path, for links into an editor. A page to share has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    name: String,
    files: Vec<Node<'a>>,
    /// All nodes, in the order in which they are loaded.
    pub order: Vec<usize>,
    seeds: Vec<Symbol>,
    pub limits: Limits,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Node<'a> {
    path: &'a str,
    language: &'a str,
    role: Role,
    edges: Vec<Edge>,
}

/// The node that is depended on, and how many imports, supertypes and references lead there.
#[derive(Serialize)]
struct Edge(usize, u32, u32, u32);

/// How many files the page loads.
#[derive(Serialize)]
pub(super) struct Limits {
    pub files: usize,
    max_files: usize,
}

impl<'a> Atlas<'a> {
    pub fn of(code: &Code<'a>, seeds: &[String]) -> Result<Self> {
        let limits = settings::key(code, "canvas", Limits::read)?.unwrap_or(Limits::USUAL);
        let (snapshot, sources) = (code.snapshot(), code.sources());
        let mut node_of = vec![None; snapshot.files().len()];
        sources.iter().enumerate().for_each(|(node, file)| node_of[file.index()] = Some(node));
        let files = in_parallel(&sources, |&file| {
            let info = &snapshot.files()[file.index()];
            let other = |to: FileId| node_of[to.index()].filter(|_| to != file);
            Ok(Node {
                path: &info.path,
                language: info.language.map_or("", |it| it.name),
                role: Role::of(info.role),
                edges: edges(snapshot.links(file)?, other),
            })
        })?;

        let mut notes = Vec::from_iter(files.is_empty().then(|| NO_CODE.to_owned()));
        let mut found = Vec::new();
        for seed in seeds {
            // It was there when the server started, and an edit must not end the view.
            match naming::all_or_folder(code, seed) {
                Ok(target) => found.extend(target.meanings),
                Err(error) if error.is_about_request() => notes.push(error.message),
                Err(error) => return Err(error),
            }
        }
        found.retain(|at| node_of[at.file.index()].is_some());
        let starts: Vec<_> = found.iter().filter_map(|at| node_of[at.file.index()]).collect();
        let is_product: Vec<_> =
            sources.iter().map(|&it| code.info(it).role == FileRole::Source).collect();
        let root = code.location.roots.first().cloned();
        Ok(Self {
            revision: revision(code),
            name: root.iter().flat_map(|it| it.rsplit(['/', '\\'])).take(1).collect(),
            root,
            order: walk::order(&weighted(&files), &is_product, &starts),
            files,
            seeds: found.iter().map(|&at| code.brief(at)).collect::<Result<_>>()?,
            limits,
            notes,
        })
    }
}

/// The edges of a file with these `links`, to the files that have a `node`.
fn edges(links: &Links, node: impl Fn(FileId) -> Option<usize>) -> Vec<Edge> {
    let mut edges = FxHashMap::default();
    let mut count = |file, counter: fn(&mut Edge) -> &mut u32| {
        if let Some(to) = node(file) {
            *counter(edges.entry(to).or_insert(Edge(to, 0, 0, 0))) += 1;
        }
    };
    for link in &links.imports {
        if let ImportTarget::File(file) = link.target {
            count(file, |edge| &mut edge.1);
        }
    }
    for relation in &links.relations {
        if matches!(relation.kind, RelationKind::Extends | RelationKind::Implements) {
            count(relation.to.file, |edge| &mut edge.2);
        }
    }
    for site in &links.sites {
        if let Outcome::Bound { target, .. } = site.outcome {
            count(target.file, |edge| &mut edge.3);
        }
    }
    let mut edges = Vec::from_iter(edges.into_values());
    edges.sort_unstable_by_key(|edge| edge.0);
    edges
}

fn weighted(files: &[Node]) -> Edges {
    let weigh = |edge: &Edge| (edge.0, f64::from(edge.1 + edge.2 + edge.3).sqrt());
    files.iter().map(|file| file.edges.iter().map(weigh).collect()).collect()
}

impl Limits {
    const USUAL: Self = Self { files: 400, max_files: 1000 };
    const HIGHEST: u64 = 100_000;

    fn read(table: &Setting) -> Result<Self, index::Error> {
        let (mut files, mut max_files) = (None, None);
        for setting in table.keys()? {
            let limit = match setting.key {
                "files" => &mut files,
                "max_files" => &mut max_files,
                _ => return Err(setting.unknown("files and max_files")),
            };
            *limit = Some(setting.number(Self::HIGHEST)? as usize);
        }
        let max_files = max_files.unwrap_or(Self::USUAL.max_files.max(files.unwrap_or(0)));
        match files.unwrap_or(Self::USUAL.files.min(max_files)) {
            files if files <= max_files => Ok(Self { files, max_files }),
            _ => Err(table.wrong("has more `files` than `max_files`")),
        }
    }
}
