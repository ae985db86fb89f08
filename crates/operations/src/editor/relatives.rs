//! One step in a tree of calls or of types, which an editor opens a node at a time.

use std::ops::Range;

use codefathom_model::FileId;
use rustc_hash::FxHashMap;

use super::{Item, file_at, item};
use crate::{
    Code, Side,
    code::{DeclRef, has_id},
    error::Result,
    graph::{Graph, Hit, Lineage},
    naming,
};

/// The symbol at a node of such a tree.
pub struct Subject<'c, 'a> {
    code: &'c Code<'a>,
    symbol: DeclRef,
}

/// The calls between a subject and one other symbol.
#[derive(Debug, Clone)]
pub struct Calls {
    /// The other symbol.
    pub item: Item,
    /// Where they are written in the caller's file.
    pub sites: Vec<Range<u32>>,
}

impl<'c, 'a> Subject<'c, 'a> {
    /// The symbol that has `id`, which outlasts the edits made since the tree was opened.
    pub fn with_id(code: &'c Code<'a>, id: &str) -> Result<Self> {
        let symbol = local(code, id)?.map_or_else(|| naming::one(code, id), Ok)?;
        Ok(Self { code, symbol })
    }

    /// Who calls it, also by dispatch or through a framework.
    pub fn callers(&self) -> Result<Vec<Calls>> {
        let mut calls = Vec::new();
        for (hit, _) in Graph::new(self.code).callers(self.symbol)? {
            calls.push((self.place_in(hit.file, hit.enclosing(self.code)?)?, hit));
        }
        self.grouped(calls, |caller| caller.file)
    }

    /// What it calls in the project.
    pub fn callees(&self) -> Result<Vec<Calls>> {
        let calls = Graph::new(self.code).calls_in(self.symbol)?;
        let calls = calls.iter().flat_map(|call| call.targets.iter().map(|&it| (it, call.hit)));
        self.grouped(calls.collect(), |_| self.symbol.file)
    }

    /// Its direct supertypes or subtypes.
    pub fn next_to(&self, side: Side) -> Result<Vec<Item>> {
        let kin = Lineage::new(self.code).next_to(self.symbol, side)?;
        kin.into_iter().map(|(at, _)| item(self.code, at)).collect()
    }

    /// The part of `symbol` that lies in `file`, if one does.
    fn place_in(&self, file: FileId, symbol: DeclRef) -> Result<DeclRef> {
        if symbol.file == file {
            return Ok(symbol);
        }
        Ok(self.code.places(symbol)?.into_iter().find(|it| it.file == file).unwrap_or(symbol))
    }

    /// `calls` by their other symbol, in the order of the first call of each. An editor shows sites
    /// in one file, which `home` gives.
    fn grouped(
        &self,
        calls: Vec<(DeclRef, Hit)>,
        home: impl Fn(DeclRef) -> FileId,
    ) -> Result<Vec<Calls>> {
        let (mut groups, mut positions) = (Vec::new(), FxHashMap::default());
        for (other, hit) in calls {
            let at = *positions.entry(other).or_insert(groups.len());
            if at == groups.len() {
                groups.push(Calls { item: item(self.code, other)?, sites: Vec::new() });
            }
            let span = hit.reference.span;
            groups[at].sites.extend((hit.file == home(other)).then_some(span.start..span.end));
        }
        Ok(groups)
    }
}

/// The local that has `id`, which is a position. As a name, that would rather mean the member that
/// `const { a } = b` reads there.
fn local(code: &Code, id: &str) -> Result<Option<DeclRef>> {
    let Some((path, line, Some(column))) = naming::split_position(id) else { return Ok(None) };
    let Some(file) = file_at(code, path)? else { return Ok(None) };
    let (start, mut decls) = (file.source()?.offset(line, column), file.outline.decls());
    let found = decls.find(|(_, it)| Some(it.name_start) == start && !has_id(it));
    Ok(found.map(|(decl, _)| file.at(decl)))
}
