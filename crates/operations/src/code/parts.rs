//! Symbols that span files: a prototype and its definition, the parts of a partial type, and the
//! blocks that add members to a type.

use codefathom_index::Term;
use codefathom_model::{Decl, DeclId, DeclKind, Flags, Relation, RelationKind};
use rustc_hash::FxHashSet;

use super::{Code, DeclRef, File};
use crate::error::Result;

/// Whether a declaration may stand for one elsewhere.
pub(super) fn may_be_part(decl: &Decl) -> bool {
    decl.kind == DeclKind::Extension || decl.flags.intersects(Flags::BODILESS | Flags::PARTIAL)
}

impl File<'_> {
    /// Whether a relation only says that its two ends are one symbol.
    pub fn joins_parts(&self, relation: &Relation) -> bool {
        relation.kind == RelationKind::Merges && may_be_part(&self.outline[relation.from])
    }

    /// The declaration that `part` stands for.
    pub(super) fn whole_of(&self, part: DeclId) -> Result<Option<DeclRef>> {
        if !may_be_part(&self.outline[part]) {
            return Ok(None);
        }
        let relations = &self.links()?.relations;
        let own = relations[relations.partition_point(|it| it.from < part)..].iter();
        Ok(own.take_while(|it| it.from == part).find(|it| self.joins_parts(it)).map(|it| it.to))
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
        let outline = self.file(at.file)?.outline;
        let decl = &outline[at.decl];
        let mut earlier = outline.decls[..at.decl.index()].iter();
        let is_alone =
            !may_be_part(decl) && !earlier.any(|it| it.name == decl.name && it.is_symbol());
        Ok(is_alone || self.first(at)? == at)
    }

    /// All declarations of a symbol, starting with `symbol` itself.
    pub(crate) fn places(&self, symbol: DeclRef) -> Result<Vec<DeclRef>> {
        let file = self.file(symbol.file)?;
        let mut places: Vec<_> =
            file.symbols()?.places(symbol.decl).map(|it| file.at(it)).collect();
        if file.outline[symbol.decl].is_symbol() {
            let name = file.key(symbol.decl);
            for other in self.files_with(Term::Declares(name))? {
                if other.id != file.id && other.family() == file.family() {
                    let is_like = |id, decl: &Decl| decl.is_symbol() && other.key(id) == name;
                    places.extend(self.parts_in(other, symbol, is_like)?);
                }
            }
        }
        Ok(places)
    }

    /// The places of a symbol, and then the blocks that add members to it.
    pub(crate) fn holders(&self, symbol: DeclRef) -> Result<Vec<DeclRef>> {
        use DeclKind::*;
        let mut holders = self.places(symbol)?;
        if matches!(self.kind(symbol)?, Class | Interface | Enum | TypeAlias) {
            let name = self.file(symbol.file)?.key(symbol.decl);
            for other in self.files_with(Term::Mentions(name))? {
                holders.extend(self.parts_in(other, symbol, |_, decl| decl.kind == Extension)?);
            }
        }
        Ok(holders)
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
        Ok((self.kind(owner)? != DeclKind::Extension).then_some(owner))
    }

    fn parts_in(
        &self,
        file: &File,
        symbol: DeclRef,
        is_like: impl Fn(DeclId, &Decl) -> bool,
    ) -> Result<Vec<DeclRef>> {
        let mut parts = Vec::new();
        for (id, decl) in file.outline.decls() {
            if may_be_part(decl) && is_like(id, decl) && self.first(file.at(id))? == symbol {
                parts.push(file.at(id));
            }
        }
        Ok(parts)
    }
}
