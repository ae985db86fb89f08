//! The edges between symbols, gathered from the files that hold them.
//!
//! A file stores only its own edges. Those that point at a symbol are found through the files that
//! the index names for it. A file that is asked about often is read whole, once.

mod calls;
mod chains;
mod knots;
mod lineage;
mod needs;
pub(crate) mod network;
mod web;
mod wires;

use std::{collections::hash_map::Entry, rc::Rc};

use codefathom_index::Term;
use codefathom_model::{
    Cause, DeclId, DeclKind, Expr, FileId, Key, NameId, Outcome, Reason, Reference, Site,
};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::{
    calls::Call,
    chains::{ChainSearch, Edge, MOST_CHAINS, Means},
    knots::{Knot, knots},
    lineage::{Kin, Lineage},
    needs::{Need, Needed, Timing, needs},
    web::{Doubt, Exposure, PerNode, Tie, TieKind, Web, is_restricted},
    wires::{Wire, Wires},
};
use crate::{
    Code, Tier,
    code::{DeclRef, File, follows_dot, is_overloadable},
    error::Result,
};

/// A reference, with its file.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hit {
    pub file: FileId,
    pub reference: Reference,
    /// The edge of a framework that it stands for. Its reference then has no node and no name.
    pub wire: Option<Wire>,
}

impl Hit {
    pub fn new(file: FileId, reference: Reference) -> Self {
        Self { file, reference, wire: None }
    }

    pub fn tier(&self, code: &Code) -> Result<Tier> {
        match self.wire {
            Some(wire) => Ok(Tier::of_wire(code.wire(wire).certainty)),
            None => code.tier(code.file(self.file)?, &self.reference),
        }
    }

    /// Where it is written, which orders hits and tells sites apart.
    pub fn position(&self) -> (FileId, u32) {
        (self.file, self.reference.span.start)
    }

    pub fn target(&self) -> Option<DeclRef> {
        self.reference.outcome.target()
    }

    /// The symbol that it is written in.
    pub fn enclosing(&self, code: &Code) -> Result<DeclRef> {
        let Some(from) = self.wire.map(|it| code.wire(it).from) else {
            return code.enclosing(self.file, self.reference.span.start);
        };
        match code.decl(from)? {
            decl if decl.is_symbol() || from.decl == DeclId::MODULE => code.first(from),
            lambda => code.enclosing(from.file, lambda.span.start),
        }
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
    /// How often each file has been asked about.
    visits: FxHashMap<FileId, usize>,
    overrides: FxHashMap<DeclRef, Rc<[DeclRef]>>,
    doubted: FxHashSet<(Key, usize, DeclKind)>,
    /// The references of the files that were read whole.
    tables: FxHashMap<FileId, FxHashMap<Meant, Vec<Reference>>>,
}

impl<'c, 'a> Graph<'c, 'a> {
    pub fn new(code: &'c Code<'a>) -> Self {
        Self {
            code,
            lineage: Lineage::new(code),
            visits: FxHashMap::default(),
            overrides: FxHashMap::default(),
            doubted: FxHashSet::default(),
            tables: FxHashMap::default(),
        }
    }

    /// The sites that are bound to any place of a symbol, in order.
    pub fn uses(&mut self, symbol: DeclRef) -> Result<Vec<Hit>> {
        let mut hits = Vec::new();
        for place in self.code.places(symbol)? {
            for file in self.code.files_about(place)? {
                self.add_hits(file, Meant::Target(place), &mut hits)?;
            }
        }
        self.lineage.spend(hits.len());
        Ok(in_order(hits))
    }

    /// The sites that spell `name` and are bound to nothing in the project, in order.
    pub fn unbound(&mut self, name: Key) -> Result<Vec<Hit>> {
        self.spelling(name, Term::Mentions(name))
    }

    fn spelling(&mut self, name: Key, among: Term) -> Result<Vec<Hit>> {
        let mut hits = Vec::new();
        for file in self.code.files_with(among)? {
            self.add_hits(file, Meant::Name(name), &mut hits)?;
        }
        Ok(in_order(hits))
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
        for hit in self.spelling(name, Term::Unbound(name))? {
            if let Outcome::Unbound(cause) = hit.reference.outcome
                && self.code.file(hit.file)?.family() == file.family()
            {
                let decl = &file.outline[symbol.decl];
                match (follows_dot(decl), cause.leaves_possible()) {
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

    fn add_hits(&mut self, file: &File, wanted: Meant, hits: &mut Vec<Hit>) -> Result<()> {
        let hit = |&reference| Hit::new(file.id, reference);
        let visits = self.visits.entry(file.id).or_default();
        *visits += 1;
        // Links have no site for most names of their own file.
        if *visits <= FEW_VISITS && !matches!(wanted, Meant::Target(it) if it.file == file.id) {
            let body = file.body()?;
            let name = |site: &Site| match body[site.node].expr {
                Expr::Name { name, .. } | Expr::Member { name, .. } => Some(name),
                _ => None,
            };
            let few = match wanted {
                Meant::Target(wanted) => {
                    file.few_references(|it| it.outcome.target() == Some(wanted))?
                }
                Meant::Name(_) => file.few_references(|it| {
                    Meant::by(file, it.outcome, || name(it)) == Some(wanted)
                })?,
            };
            if let Some(few) = few {
                hits.extend(few.iter().map(hit));
                return Ok(());
            }
        }
        let table = match self.tables.entry(file.id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(by_meaning(file)?),
        };
        hits.extend(table.get(&wanted).into_iter().flatten().map(hit));
        Ok(())
    }
}

/// A file that is asked about more often than this is read whole.
const FEW_VISITS: usize = 4;

/// What a reference is looked for by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Meant {
    Target(DeclRef),
    /// Its name, if it has no target in the project.
    Name(Key),
}

impl Meant {
    fn by(file: &File, outcome: Outcome, name: impl FnOnce() -> Option<NameId>) -> Option<Self> {
        match outcome {
            Outcome::Bound { target, .. } => Some(Self::Target(target)),
            _ => name().map(|name| Self::Name(file.outline.names.key(name))),
        }
    }
}

fn by_meaning(file: &File) -> Result<FxHashMap<Meant, Vec<Reference>>> {
    let mut table = FxHashMap::<_, Vec<_>>::default();
    for &reference in file.references()? {
        if let Some(meant) = Meant::by(file, reference.outcome, || reference.name) {
            table.entry(meant).or_default().push(reference);
        }
    }
    Ok(table)
}

fn in_order(mut hits: Vec<Hit>) -> Vec<Hit> {
    hits.sort_by_key(Hit::position);
    hits.dedup_by_key(|hit| hit.position());
    hits
}
