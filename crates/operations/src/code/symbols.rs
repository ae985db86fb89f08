//! One file's declarations as symbols: their qualified names, their places, and what each encloses.

use std::{cmp::Reverse, iter};

use codefathom_model::{Decl, DeclId, DeclKind, Flags, Outline};
use rustc_hash::FxHashMap;

use super::{
    File,
    ids::{self, Id, has_id},
};
use crate::error::Result;

/// The symbols of one file.
pub(crate) struct Symbols<'a> {
    outline: &'a Outline,
    ids: Vec<Id>,
    /// For each declaration, the one by which its symbol is known in this file.
    first: Vec<DeclId>,
    /// From each offset on, the symbol that sites belong to.
    owners: Vec<(u32, DeclId)>,
}

impl<'a> Symbols<'a> {
    pub fn new(file: &File<'a>) -> Result<Self> {
        let (outline, ids) = (file.outline, ids::of(file)?);
        Ok(Self { outline, first: first_places(file, &ids)?, ids, owners: owners(outline) })
    }

    pub fn id(&self, decl: DeclId) -> &Id {
        &self.ids[decl.index()]
    }

    pub fn first(&self, decl: DeclId) -> DeclId {
        self.first[decl.index()]
    }

    /// This file's declarations of the symbol that `decl` declares.
    pub fn places(&self, decl: DeclId) -> impl Iterator<Item = DeclId> {
        let first = self.first(decl);
        let others = (0..self.first.len()).map(DeclId::new).filter(move |&it| it != first);
        iter::once(first).chain(others.filter(move |&other| self.first(other) == first))
    }

    /// The listed symbol or the block of members that `decl` is declared in.
    pub fn parent(&self, decl: DeclId) -> Option<DeclId> {
        let holds = |decl: &Decl| decl.is_symbol() || decl.kind == DeclKind::Extension;
        self.outline.ancestors(decl).skip(1).find(|&id| holds(&self.outline[id]))
    }

    /// The declarations of symbols directly in `holder`, as they are written. Those of a block
    /// also count for the module or namespace around it.
    pub fn children(&self, holder: DeclId) -> Vec<DeclId> {
        let holder = Some(holder).filter(|&holder| holder != DeclId::MODULE);
        let is_child = |&id: &DeclId| {
            let parent = self.parent(id);
            let block = parent.filter(|&it| self.outline[it].kind == DeclKind::Extension);
            parent == holder || block.is_some_and(|block| self.parent(block) == holder)
        };
        let symbols = self.outline.decls().filter(|(_, decl)| decl.is_symbol());
        let mut children: Vec<_> = symbols.map(|(id, _)| id).filter(is_child).collect();
        children.sort_by_key(|&child| self.outline[child].name_start);
        children
    }

    /// The symbol that a site at `offset` belongs to, or else the module.
    pub fn enclosing(&self, offset: u32) -> DeclId {
        self.first(self.enclosing_place(offset))
    }

    /// Whether the sites inside a declaration are its own.
    pub fn owns_sites(&self, decl: DeclId) -> bool {
        owns_sites(self.outline, &self.outline[decl])
    }

    /// Where the declaration that a site at `offset` belongs to starts.
    pub fn enclosing_start(&self, offset: u32) -> u32 {
        self.outline[self.enclosing_place(offset)].span.start
    }

    fn enclosing_place(&self, offset: u32) -> DeclId {
        let after = self.owners.partition_point(|&(start, _)| start <= offset);
        after.checked_sub(1).map_or(DeclId::MODULE, |index| self.owners[index].1)
    }
}

/// Whether a dot after some value can reach the declaration.
pub(crate) fn is_member(decl: &Decl) -> bool {
    use DeclKind::*;
    decl.is_symbol() && matches!(decl.kind, Method | Getter | Setter | Field | EnumMember)
}

/// A symbol is known by its first declaration that does not stand for another.
fn first_places(file: &File, ids: &[Id]) -> Result<Vec<DeclId>> {
    let mut by_id = FxHashMap::default();
    let mut first: Vec<DeclId> = file.outline.decls().map(|(id, _)| id).collect();
    let mut parts = Vec::new();
    for (id, decl) in file.outline.decls().filter(|(_, decl)| decl.kind != DeclKind::Extension) {
        if !has_id(decl) {
            if let Some(twin) = decl.twin {
                first[twin.index()] = first[id.index()];
            }
        } else if let Some(whole) = file.whole_of(id)? {
            parts.push((id, whole));
        } else {
            first[id.index()] = *by_id.entry(&ids[id.index()].whole).or_insert(id);
        }
    }
    for (id, whole) in parts {
        first[id.index()] = if whole.file == file.id {
            first[whole.decl.index()]
        } else {
            *by_id.entry(&ids[id.index()].whole).or_insert(id)
        };
    }
    Ok(first)
}

/// Cuts the file into runs that each belong to the innermost symbol that owns sites.
fn owners(outline: &Outline) -> Vec<(u32, DeclId)> {
    let mut spans: Vec<_> = outline.decls().filter(|(_, decl)| owns_sites(outline, decl)).collect();
    spans.sort_by_key(|(_, decl)| (decl.span.start, Reverse(decl.span.end)));

    let mut runs = Vec::new();
    let mut open: Vec<(u32, DeclId)> = Vec::new();
    let starts = spans.into_iter().map(|(id, decl)| (decl.span.start, decl.span.end, id));
    for (start, end, id) in starts.chain([(u32::MAX, u32::MAX, DeclId::MODULE)]) {
        while let Some((closed, _)) = open.pop_if(|(end, _)| *end <= start) {
            runs.push((closed, open.last().map_or(DeclId::MODULE, |&(_, outer)| outer)));
        }
        runs.push((start, id));
        open.push((open.last().map_or(end, |&(outer_end, _)| end.min(outer_end)), id));
    }
    runs
}

fn owns_sites(outline: &Outline, decl: &Decl) -> bool {
    use DeclKind::*;
    let at_top = decl.parent.is_some_and(|id| matches!(outline[id].kind, Module | Namespace));
    let is_value = decl.kind.is_variable() || matches!(decl.kind, EnumMember | TypeParameter);
    decl.is_symbol()
        && !decl.span.is_empty()
        && (!is_value || at_top || decl.flags.contains(Flags::WRAPS_FUNCTION))
}
