//! The edges between symbols, gathered from the files that hold them.
//!
//! A file stores only its own edges. Those that point at a symbol are found through the files that
//! mention its name, and each file is read at most once for a question.

mod calls;
mod lineage;

use codefathom_index::Term;
use codefathom_model::{Cause, DeclId, DeclKind, FileId, Key, Outcome, Reason, Reference};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::{
    calls::Call,
    lineage::{Kin, Lineage},
};
use crate::{
    Code,
    code::{DeclRef, File, is_member, is_overloadable},
    error::Result,
};

/// A reference, with its file.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hit {
    pub file: FileId,
    pub reference: Reference,
}

impl Hit {
    /// Where it is written, which orders hits and tells sites apart.
    pub fn position(&self) -> (FileId, u32) {
        (self.file, self.reference.span.start)
    }

    pub fn target(&self) -> Option<DeclRef> {
        match self.reference.outcome {
            Outcome::Bound { target, .. } => Some(target),
            _ => None,
        }
    }

    /// The symbol that it is written in.
    pub fn enclosing(&self, code: &Code) -> Result<DeclRef> {
        let file = code.file(self.file)?;
        code.first(file.at(file.symbols()?.enclosing(self.reference.span.start)))
    }
}

/// Whether a reference says what runs, after another has said what the name means.
pub(crate) fn is_follow_up(reference: &Reference) -> bool {
    matches!(reference.outcome, Outcome::Bound { reason: Reason::Value | Reason::Constructor, .. })
}

/// References by what they mean, for the files that have been read so far.
pub(crate) struct Graph<'c, 'a> {
    code: &'c Code<'a>,
    pub lineage: Lineage<'c, 'a>,
    terms_read: FxHashSet<Term>,
    files_read: FxHashSet<FileId>,
    doubted: FxHashSet<(Key, usize, DeclKind)>,
    by_target: FxHashMap<DeclRef, Vec<Hit>>,
    unbound_by_name: FxHashMap<Key, Vec<Hit>>,
}

impl<'c, 'a> Graph<'c, 'a> {
    pub fn new(code: &'c Code<'a>) -> Self {
        Self {
            code,
            lineage: Lineage::new(code),
            terms_read: FxHashSet::default(),
            files_read: FxHashSet::default(),
            doubted: FxHashSet::default(),
            by_target: FxHashMap::default(),
            unbound_by_name: FxHashMap::default(),
        }
    }

    /// The sites that are bound to any place of a symbol, in order.
    pub fn uses(&mut self, symbol: DeclRef) -> Result<Vec<Hit>> {
        let mut places = vec![symbol];
        if symbol.decl == DeclId::MODULE {
            self.read_term(Term::Imports(symbol.file))?;
            self.read_term(Term::Mentions(Key::constant("")))?;
        } else {
            let file = self.code.file(symbol.file)?;
            self.read_file(file)?;
            self.read_term(Term::Mentions(file.key(symbol.decl)))?;
            places = self.code.places(symbol)?;
        }
        let uses = in_order(places.iter().filter_map(|place| self.by_target.get(place)).flatten());
        self.lineage.spend(uses.len());
        Ok(uses)
    }

    /// The sites that spell `name` and are bound to nothing in the project, in order.
    pub fn unbound(&mut self, name: Key) -> Result<Vec<Hit>> {
        self.read_term(Term::Mentions(name))?;
        Ok(in_order(self.unbound_by_name.get(&name).into_iter().flatten()))
    }

    /// The sites that spell a symbol's name and have no known target: those that possibly mean it,
    /// and the rest. Symbols of one name and kind have the same, so only the first gets them.
    pub fn doubts(&mut self, symbol: DeclRef) -> Result<(Vec<Hit>, Vec<Hit>)> {
        let (mut possible, mut unresolved) = (Vec::new(), Vec::new());
        if symbol.decl == DeclId::MODULE || !self.code.decl(symbol)?.is_symbol() {
            return Ok((possible, unresolved));
        }
        let file = self.code.file(symbol.file)?;
        let name = file.key(symbol.decl);
        if !self.doubted.insert((name, file.family(), file.outline[symbol.decl].kind)) {
            return Ok((possible, unresolved));
        }
        for hit in self.unbound(name)? {
            if let Outcome::Unbound(cause) = hit.reference.outcome
                && self.code.file(hit.file)?.family() == file.family()
            {
                let decl = &file.outline[symbol.decl];
                match (is_member(decl), cause.leaves_possible()) {
                    _ if cause == Cause::UnknownOverload => {
                        possible.extend(is_overloadable(decl).then_some(hit));
                    }
                    (true, true) => possible.push(hit),
                    (true, false) => {}
                    (false, _) => unresolved.push(hit),
                }
            }
        }
        Ok((possible, unresolved))
    }

    fn read_term(&mut self, term: Term) -> Result<()> {
        if self.terms_read.insert(term) {
            for file in self.code.files_with(term)? {
                self.read_file(file)?;
            }
        }
        Ok(())
    }

    fn read_file(&mut self, file: &File) -> Result<()> {
        if !self.files_read.insert(file.id) {
            return Ok(());
        }
        for &reference in file.references()? {
            let hits = match (reference.outcome, reference.name) {
                (Outcome::Bound { target, .. }, _) => self.by_target.entry(target).or_default(),
                (_, None) => continue,
                (_, Some(name)) => {
                    self.unbound_by_name.entry(file.outline.names.key(name)).or_default()
                }
            };
            hits.push(Hit { file: file.id, reference });
        }
        Ok(())
    }
}

fn in_order<'h>(hits: impl Iterator<Item = &'h Hit>) -> Vec<Hit> {
    let mut hits: Vec<Hit> = hits.copied().collect();
    hits.sort_by_key(Hit::position);
    hits.dedup_by_key(|hit| hit.position());
    hits
}
