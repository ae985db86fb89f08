//! Symbols that span files: a prototype and its definition, the parts of a partial type, and the
//! blocks that add members to a type.

use codefathom_model::{
    Decl, DeclId,
    DeclKind::{self, Class, Enum, Extension, Interface, TypeAlias},
    FileId, Flags, Relation, RelationKind,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Code, DeclRef, File};
use crate::error::Result;

/// Whether a declaration may stand for one elsewhere.
pub(super) fn may_be_part(decl: &Decl) -> bool {
    decl.kind == Extension || decl.flags.intersects(Flags::BODILESS | Flags::PARTIAL)
}

/// The parts that have been looked for so far, by the symbol that they stand for.
#[derive(Default)]
pub(super) struct Parts {
    files_read: FxHashSet<FileId>,
    by_whole: FxHashMap<DeclRef, Vec<(DeclRef, DeclKind)>>,
}

impl File<'_> {
    /// The relations that start at `decl`.
    pub fn relations_of(&self, decl: DeclId) -> Result<&[Relation]> {
        let relations = &self.links()?.relations;
        let rest = &relations[relations.partition_point(|it| it.from < decl)..];
        Ok(&rest[..rest.partition_point(|it| it.from == decl)])
    }

    /// Whether a relation only says that its two ends are one symbol.
    pub fn joins_parts(&self, relation: &Relation) -> bool {
        relation.kind == RelationKind::Merges && may_be_part(&self.outline[relation.from])
    }

    /// The declaration that `part` stands for.
    pub fn whole_of(&self, part: DeclId) -> Result<Option<DeclRef>> {
        if !may_be_part(&self.outline[part]) {
            return Ok(None);
        }
        Ok(self.relations_of(part)?.iter().find(|it| self.joins_parts(it)).map(|it| it.to))
    }
}

impl Code<'_> {
    /// The declaration by which the symbol that `at` declares is known: its first, prototypes aside.
    /// For a block of members, that is its type.
    pub(crate) fn first(&self, at: DeclRef) -> Result<DeclRef> {
        if at.decl == DeclId::MODULE {
            return Ok(at);
        }
        let file = self.file(at.file)?;
        let first = file.symbols()?.first(at.decl);
        Ok(match file.whole_of(first)? {
            Some(whole) => whole.sibling(self.file(whole.file)?.symbols()?.first(whole.decl)),
            None => file.at(first),
        })
    }

    /// Whether `at` is its own [`Self::first`]. Most are the only one of their name, which the
    /// outline tells without the rest of the file.
    pub(crate) fn is_first(&self, at: DeclRef) -> Result<bool> {
        let file = self.file(at.file)?;
        let is_alone = !may_be_part(&file.outline[at.decl])
            && file.named(file.key(at.decl)).next() == Some(at.decl);
        Ok(is_alone || self.first(at)? == at)
    }

    /// All declarations of a symbol, starting with `symbol` itself.
    pub(crate) fn places(&self, symbol: DeclRef) -> Result<Vec<DeclRef>> {
        // A file is its own place, even if it has no facts.
        if symbol.decl == DeclId::MODULE {
            return Ok(vec![symbol]);
        }
        let file = self.file(symbol.file)?;
        let mut places: Vec<_> =
            file.symbols()?.places(symbol.decl).map(|it| file.at(it)).collect();
        if file.outline[symbol.decl].is_symbol() {
            let parts = self.merged_into(symbol, &places)?.into_iter();
            places.extend(
                parts
                    .filter(|&(it, kind)| kind != Extension && it.file != symbol.file)
                    .map(|it| it.0),
            );
        }
        Ok(places)
    }

    /// The places of a symbol, and then the blocks that add members to it.
    pub(crate) fn holders(&self, symbol: DeclRef) -> Result<Vec<DeclRef>> {
        let mut holders = self.places(symbol)?;
        if matches!(self.kind(symbol)?, Class | Interface | Enum | TypeAlias) {
            let parts = self.merged_into(symbol, &holders)?.into_iter();
            holders.extend(parts.filter(|it| it.1 == Extension).map(|it| it.0));
        }
        Ok(holders)
    }

    /// The declarations that stand for `symbol` by leading to one of its `places`, in order.
    fn merged_into(&self, symbol: DeclRef, places: &[DeclRef]) -> Result<Vec<(DeclRef, DeclKind)>> {
        let parts = &mut *self.parts.borrow_mut();
        for &place in places {
            for other in self.files_about(place)? {
                if parts.files_read.insert(other.id) {
                    for it in other.links()?.relations.iter().filter(|it| other.joins_parts(it)) {
                        parts
                            .by_whole
                            .entry(self.first(other.at(it.from))?)
                            .or_default()
                            .push((other.at(it.from), other.outline[it.from].kind));
                    }
                }
            }
        }
        let mut found = parts.by_whole.get(&symbol).cloned().unwrap_or_default();
        found.sort_unstable_by_key(|it| it.0);
        Ok(found)
    }

    /// The symbols that are declared directly in a symbol, each where it is first written.
    pub(crate) fn members(&self, symbol: DeclRef) -> Result<Vec<DeclRef>> {
        let (mut members, mut seen) = (Vec::new(), FxHashSet::default());
        for holder in self.holders(symbol)? {
            for child in self.file(holder.file)?.symbols()?.children(holder.decl) {
                if seen.insert(self.first(holder.sibling(child))?) {
                    members.push(holder.sibling(child));
                }
            }
        }
        members.sort_by_key(|member| (member.file != symbol.file, member.file));
        Ok(members)
    }

    /// The symbol that `at` is declared in, which for a member of a block is the block's type.
    pub(crate) fn owner(&self, at: DeclRef) -> Result<Option<DeclRef>> {
        let Some(parent) = self.file(at.file)?.symbols()?.parent(at.decl) else { return Ok(None) };
        let owner = self.first(at.sibling(parent))?;
        Ok((self.kind(owner)? != Extension).then_some(owner))
    }
}
