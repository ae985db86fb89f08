//! Symbols that span files: a prototype and its definition, the parts of a partial type, and the
//! blocks that add members to a type.

use codefathom_index::Term;
use codefathom_model::{Decl, DeclId, DeclKind, FileId, Flags, Relation, RelationKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Code, DeclRef, File};
use crate::error::Result;

/// Whether a declaration may stand for one elsewhere.
pub(super) fn may_be_part(decl: &Decl) -> bool {
    decl.kind == DeclKind::Extension || decl.flags.intersects(Flags::BODILESS | Flags::PARTIAL)
}

/// The parts that have been looked for so far, by the symbol that they stand for.
#[derive(Default)]
pub(super) struct Parts {
    terms_read: FxHashSet<Term>,
    /// The files whose blocks are all in `blocks`.
    files_read: FxHashSet<FileId>,
    declarations: FxHashMap<DeclRef, Vec<DeclRef>>,
    blocks: FxHashMap<DeclRef, Vec<DeclRef>>,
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
    pub(super) fn whole_of(&self, part: DeclId) -> Result<Option<DeclRef>> {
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
        let file = self.file(symbol.file)?;
        let mut places: Vec<_> =
            file.symbols()?.places(symbol.decl).map(|it| file.at(it)).collect();
        if file.outline[symbol.decl].is_symbol() {
            let (name, parts) = (file.key(symbol.decl), &mut *self.parts.borrow_mut());
            if parts.terms_read.insert(Term::Declares(name)) {
                for other in self.files_with(Term::Declares(name))? {
                    for id in other.named(name).filter(|&id| may_be_part(&other.outline[id])) {
                        let whole = self.first(other.at(id))?;
                        if whole.file != other.id {
                            parts.declarations.entry(whole).or_default().push(other.at(id));
                        }
                    }
                }
            }
            places.extend(parts.declarations.get(&symbol).into_iter().flatten());
        }
        Ok(places)
    }

    /// The places of a symbol, and then the blocks that add members to it.
    pub(crate) fn holders(&self, symbol: DeclRef) -> Result<Vec<DeclRef>> {
        use DeclKind::*;
        let mut holders = self.places(symbol)?;
        if matches!(self.kind(symbol)?, Class | Interface | Enum | TypeAlias) {
            let term = Term::Mentions(self.file(symbol.file)?.key(symbol.decl));
            let parts = &mut *self.parts.borrow_mut();
            if parts.terms_read.insert(term) {
                for other in self.files_with(term)? {
                    if parts.files_read.insert(other.id) {
                        for (id, _) in other.outline.decls().filter(|it| it.1.kind == Extension) {
                            let block = other.at(id);
                            parts.blocks.entry(self.first(block)?).or_default().push(block);
                        }
                    }
                }
            }
            let places = holders.len();
            holders.extend(parts.blocks.get(&symbol).into_iter().flatten());
            holders[places..].sort_unstable();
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
}
