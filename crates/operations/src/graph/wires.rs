//! The edges that frameworks add, in the shape of sites, so that every walk can follow them.

use std::rc::Rc;

use codefathom_frameworks::{Certainty, Edge, EdgeKind};
use codefathom_model::{DeclId, FileId, Flags, NodeId, Outcome, Reason, Reference, Role, Span};
use rustc_hash::FxHashMap;

use super::Hit;
use crate::{Code, code::DeclRef, error::Result};

/// An edge, by its position among those that a [`Code`] has met.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Wire(u32);

#[derive(Default)]
pub(crate) struct Wires {
    edges: Vec<Rc<Edge>>,
    from: FxHashMap<FileId, Rc<[Hit]>>,
    /// The lambdas of each file that a framework calls.
    handlers: FxHashMap<FileId, Rc<[(Span, DeclId)]>>,
}

impl Code<'_> {
    pub(crate) fn wire(&self, wire: Wire) -> Rc<Edge> {
        Rc::clone(&self.wires.borrow().edges[wire.0 as usize])
    }

    /// The edges to a symbol, of any certainty.
    pub(crate) fn wires_to(&self, symbol: DeclRef) -> Result<Vec<Hit>> {
        let mut hits = Vec::new();
        for place in self.places(symbol)? {
            hits.extend(self.wiring.edges_to(place)?.into_iter().map(|it| self.hit(it)));
        }
        Ok(hits)
    }

    /// The edges that start in a symbol or a lambda, but not those that only say what it serves.
    pub(crate) fn wires_from(&self, symbol: DeclRef) -> Result<Vec<Hit>> {
        let known = self.wires.borrow().from.get(&symbol.file).cloned();
        let in_file = match known {
            Some(known) => known,
            None => {
                self.wiring.edges_from(symbol.file)?.into_iter().map(|it| self.hit(it)).collect()
            }
        };
        self.wires.borrow_mut().from.insert(symbol.file, Rc::clone(&in_file));
        let mut hits = Vec::new();
        for &hit in in_file.iter() {
            let Some(edge) = hit.wire.map(|it| self.wire(it)) else { continue };
            let is_own_route = edge.kind == EdgeKind::Route && edge.from == edge.to;
            if !is_own_route && (edge.from == symbol || hit.enclosing(self)? == symbol) {
                hits.push(hit);
            }
        }
        Ok(hits)
    }

    /// The symbol that code at `offset` belongs to. A lambda that a framework calls is one.
    pub(crate) fn enclosing(&self, file: FileId, offset: u32) -> Result<DeclRef> {
        let handle = self.file(file)?;
        let named = handle.symbols()?.enclosing(offset);
        let start = handle.symbols()?.enclosing_start(offset);
        let handlers = self.inline_handlers(file)?;
        let around =
            handlers.iter().filter(|(span, _)| span.contains(offset) && span.start >= start);
        self.first(handle.at(around.max_by_key(|it| it.0.start).map_or(named, |it| it.1)))
    }

    fn inline_handlers(&self, file: FileId) -> Result<Rc<[(Span, DeclId)]>> {
        if let Some(known) = self.wires.borrow().handlers.get(&file) {
            return Ok(Rc::clone(known));
        }
        let outline = self.file(file)?.outline;
        let is_lambda = |it: &DeclId| {
            outline[*it].flags.contains(Flags::ANONYMOUS) && outline[*it].kind.is_function()
        };
        let has_lambdas = outline.decls().any(|(id, _)| is_lambda(&id));
        let called = if has_lambdas { self.wiring.called_in(file)? } else { Vec::new() };
        let handlers: Rc<[_]> =
            called.into_iter().filter(is_lambda).map(|it| (outline[it].span, it)).collect();
        self.wires.borrow_mut().handlers.insert(file, Rc::clone(&handlers));
        Ok(handlers)
    }

    fn hit(&self, edge: Edge) -> Hit {
        let edges = &mut self.wires.borrow_mut().edges;
        let runs = !matches!(edge.kind, EdgeKind::Injection | EdgeKind::Reflection);
        let reference = Reference {
            // No node stands for it.
            node: NodeId::new(0),
            name: None,
            span: Span::new(edge.place.anchor, edge.place.anchor),
            role: if runs { Role::Call } else { Role::Read },
            call: None,
            outcome: Outcome::Bound {
                target: edge.to,
                inferred: edge.certainty != Certainty::Exact,
                reason: Reason::Import,
            },
        };
        let hit = Hit { file: edge.place.file, reference, wire: Some(Wire(edges.len() as u32)) };
        edges.push(Rc::new(edge));
        hit
    }
}
