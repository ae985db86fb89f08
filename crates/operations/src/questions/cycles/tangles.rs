//! The graph in which cycles are looked for, at each level.

use std::collections::BTreeMap;

use codefathom_index::FileInfo;
use codefathom_languages::paths;
use codefathom_model::{DeclId, FileId};

use super::{CycleEdge, CycleLevel};
use crate::{
    Code,
    code::DeclRef,
    error::Result,
    graph::{Knot, TieKind, Timing, knots, needs},
    manifests,
};

/// Which edges may make a cycle.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Reading {
    pub level: CycleLevel,
    pub type_only: bool,
    pub lazy: bool,
    /// A deeper folder counts as its ancestor at this depth.
    pub depth: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Node<'a> {
    Path(&'a str),
    Function(DeclRef),
}

/// The first place where one node depends on another.
type Edges<'a> = BTreeMap<(Node<'a>, Node<'a>), (FileId, u32)>;

/// The cycles of a project.
pub(crate) struct Tangles<'a> {
    nodes: Vec<Node<'a>>,
    ends: Vec<(usize, usize)>,
    places: Vec<(FileId, u32)>,
    pub knots: Vec<Knot>,
    /// Whether files use each other without an import, and that was not counted.
    pub leaves_out_implicit: bool,
}

impl<'a> Tangles<'a> {
    /// Those that lie wholly among the files that `admits` passes.
    pub fn new(
        code: &Code<'a>,
        reading: Reading,
        admits: impl Fn(&FileInfo) -> bool,
    ) -> Result<Self> {
        let admits = |file: FileId| admits(code.info(file));
        match reading.level {
            CycleLevel::Function => Ok(Self::of(calls(code, admits)?, false)),
            _ => imports(code, reading, admits),
        }
    }

    fn of(edges: Edges<'a>, leaves_out_implicit: bool) -> Self {
        let mut nodes: Vec<_> = edges.keys().flat_map(|&(from, to)| [from, to]).collect();
        nodes.sort_unstable();
        nodes.dedup();
        let number = |node| nodes.partition_point(|&it| it < node);
        let ends: Vec<_> = edges.keys().map(|&(from, to)| (number(from), number(to))).collect();
        Self {
            knots: knots(&ends),
            ends,
            places: edges.into_values().collect(),
            nodes,
            leaves_out_implicit,
        }
    }

    /// A node's path or id.
    pub fn name(&self, code: &Code, node: usize) -> Result<String> {
        match self.nodes[node] {
            Node::Path("") => Ok(".".to_owned()),
            Node::Path(path) => Ok(path.to_owned()),
            Node::Function(at) => code.id(at),
        }
    }

    pub fn edges(&self, code: &Code, edges: &[usize]) -> Result<Vec<CycleEdge>> {
        let describe = |&edge: &usize| {
            let ((from, to), (file, offset)) = (self.ends[edge], self.places[edge]);
            Ok(CycleEdge {
                from: self.name(code, from)?,
                to: self.name(code, to)?,
                file: code.path(file).to_owned(),
                line: code.file(file)?.source()?.line(offset),
            })
        };
        edges.iter().map(describe).collect()
    }
}

fn calls<'a>(code: &Code<'a>, admits: impl Fn(FileId) -> bool) -> Result<Edges<'a>> {
    let is_function = |at: DeclRef| -> Result<bool> {
        Ok(at.decl != DeclId::MODULE && admits(at.file) && code.decl(at)?.kind.is_function())
    };
    let mut edges = Edges::new();
    for tie in code.web()?.ties.iter().filter(|it| it.kind == TieKind::Runs) {
        if is_function(tie.from)? && is_function(tie.to)? {
            edges.insert((Node::Function(tie.from), Node::Function(tie.to)), tie.place);
        }
    }
    Ok(edges)
}

fn imports<'a>(
    code: &Code<'a>,
    reading: Reading,
    admits: impl Fn(FileId) -> bool,
) -> Result<Tangles<'a>> {
    let manifests = code.infos().filter(|(_, info)| manifests::reader(&info.path).is_some());
    let mut packages: Vec<_> = manifests.map(|(_, info)| paths::parent(&info.path)).collect();
    packages.sort_unstable();
    let node = |file: FileId| {
        let path = code.path(file);
        let mut folders = paths::ancestors(paths::parent(path));
        let found = match reading.level {
            CycleLevel::Folder => {
                folders.find(|it| reading.depth.is_none_or(|most| it.split('/').count() <= most))
            }
            CycleLevel::Package => folders.find(|it| packages.binary_search(it).is_ok()),
            _ => Some(path),
        };
        Node::Path(found.unwrap_or_default())
    };

    let mut files = code.sources();
    files.retain(|&file| admits(file));
    let (mut edges, mut leaves_out_implicit) = (Edges::new(), false);
    for need in needs(code, &files)? {
        leaves_out_implicit |= reading.level == CycleLevel::File && need.is_implicit;
        let is_wanted = match need.timing {
            Timing::Eager => true,
            Timing::Lazy => reading.lazy,
            Timing::TypeOnly => reading.type_only,
        };
        // The files of one package are meant to see each other, and its tests are built apart.
        let is_beside_the_point =
            if reading.level == CycleLevel::File { need.is_implicit } else { need.in_test };
        if let Some(to) = need.file().filter(|&to| is_wanted && !is_beside_the_point && admits(to))
        {
            edges.entry((node(need.from), node(to))).or_insert((need.from, need.offset));
        }
    }
    Ok(Tangles::of(edges, leaves_out_implicit))
}
