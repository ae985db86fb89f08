//! Whether an edit of a file can matter to other files.
//!
//! Another file's binder reaches this one's facts only by following references, starting from the
//! module and its ambient declarations. So the old and the new facts are walked side by side along
//! those same references, and if they agree, no binder can tell them apart. The walk stops at a
//! declaration's *values*, which lead into function bodies: those are compared one by one, and
//! matter only to the files that read them.

use std::{hash::Hash, mem::discriminant};

use codefathom_model::{
    Body, Decl, DeclId, DeclKind, Expectation, Expr, Flags, Flow, FlowId, ImportId, List, Literal,
    NameId, NodeId, Outline, Scope, Test,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Semantics, digest::digest};

/// Values that differ may share much of their walk. Past this many steps for each node, it ends.
const STEPS_PER_NODE: usize = 16;

/// One version of a file's facts.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    /// Its outline.
    pub outline: &'a Outline,
    /// Its body.
    pub body: &'a Body,
}

/// How two versions that look the same from outside correspond.
#[derive(Debug, Default)]
pub struct Likeness {
    /// The old and the new id of each declaration that other files can reach, in order.
    pub decls: Vec<(DeclId, DeclId)>,
    /// Those whose values differ, by their old ids.
    pub changed_values: Vec<DeclId>,
}

/// Compares two versions of a file. None if any reader may notice the difference.
pub fn compare(old: Version<'_>, new: Version<'_>, semantics: Semantics) -> Option<Likeness> {
    let steps = STEPS_PER_NODE * (old.body.nodes.len() + old.outline.decls.len() + 64);
    let mut walk = Walk {
        versions: [old, new],
        semantics,
        steps,
        pairs: Vec::new(),
        partners: Default::default(),
    };
    walk.agrees([Item::File; 2]).then_some(())?;
    let (mut likeness, mut next) = (Likeness::default(), 0);
    while let Some(&pair) = walk.pairs.get(next) {
        next += 1;
        let [Item::Decl(old), Item::Decl(new)] = pair else { continue };
        likeness.decls.push((old, new));
        if !walk.agrees([old, new].map(Item::Values)) {
            likeness.changed_values.push(old);
        }
    }
    // Several targets of one site are listed in the order of their declarations.
    likeness.decls.sort_unstable();
    likeness.decls.is_sorted_by_key(|pair| pair.1).then_some(likeness)
}

/// Whether the initial value of `decl` counts among its values, as it is written in a method.
pub(crate) fn starts_in_body(decl: &Decl) -> bool {
    decl.kind == DeclKind::Field && decl.flags.contains(Flags::ASSIGNED)
}

/// A part of a file's facts, or a plain value inside one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    File,
    Decl(DeclId),
    Values(DeclId),
    Node(NodeId),
    Flow(FlowId),
    Plain(u64),
}

struct Walk<'a> {
    versions: [Version<'a>; 2],
    semantics: Semantics,
    steps: usize,
    /// The items that correspond, in the order that they were met.
    pairs: Vec<[Item; 2]>,
    /// For each version, the partner of each item that has one.
    partners: [FxHashMap<Item, Item>; 2],
}

impl Walk<'_> {
    /// Whether two items agree in all that they lead to. If not, nothing is learned from them.
    fn agrees(&mut self, start: [Item; 2]) -> bool {
        let first = self.pairs.len();
        let agrees = self.pair(start) && self.follow(first);
        if !agrees {
            for [old, new] in self.pairs.drain(first..) {
                self.partners[0].remove(&old);
                self.partners[1].remove(&new);
            }
        }
        agrees
    }

    fn follow(&mut self, mut next: usize) -> bool {
        let mut sides = self.versions.map(|version| Description {
            version,
            semantics: self.semantics,
            items: Vec::new(),
        });
        while let Some(&pair) = self.pairs.get(next) {
            for (side, item) in sides.iter_mut().zip(pair) {
                side.describe(item);
            }
            let [old, new] = [&sides[0].items, &sides[1].items];
            self.steps = self.steps.saturating_sub(1);
            if self.steps == 0
                || old.len() != new.len()
                || !old.iter().zip(new).all(|(&a, &b)| self.pair([a, b]))
            {
                return false;
            }
            next += 1;
        }
        true
    }

    fn pair(&mut self, [old, new]: [Item; 2]) -> bool {
        if matches!(old, Item::Plain(_)) || discriminant(&old) != discriminant(&new) {
            return old == new;
        }
        if let Some(&partner) = self.partners[0].get(&old) {
            return partner == new;
        }
        if self.partners[1].contains_key(&new) {
            return false;
        }
        self.partners[0].insert(old, new);
        self.partners[1].insert(new, old);
        self.pairs.push([old, new]);
        true
    }
}

/// All that the binder can read of an item, as a sequence. Positions are no part of it.
struct Description<'a> {
    version: Version<'a>,
    semantics: Semantics,
    items: Vec<Item>,
}

impl Description<'_> {
    fn describe(&mut self, item: Item) {
        self.items.clear();
        let Version { outline, body } = self.version;
        match item {
            Item::File => self.file(),
            Item::Decl(decl) => self.declaration(decl),
            Item::Values(decl) => {
                self.optional(
                    body[decl].initial.filter(|_| starts_in_body(&outline[decl])),
                    Item::Node,
                );
                self.nodes(body[decl].values);
            }
            Item::Node(node) => {
                self.expression(node);
                self.expectation(node);
            }
            Item::Flow(flow) => self.flow(flow),
            Item::Plain(_) => {}
        }
    }

    fn plain(&mut self, value: impl Hash) {
        self.items.push(Item::Plain(digest(value)));
    }

    fn name(&mut self, name: NameId) {
        self.plain(self.version.outline.names.key(name));
    }

    fn import(&mut self, import: ImportId) {
        self.name(self.version.outline[import].specifier);
        self.plain(discriminant(&self.version.outline[import].kind));
    }

    fn node(&mut self, node: NodeId) {
        self.items.push(Item::Node(node));
    }

    fn decl(&mut self, decl: DeclId) {
        self.items.push(Item::Decl(decl));
    }

    fn optional<T>(&mut self, value: Option<T>, item: fn(T) -> Item) {
        self.items.push(value.map_or(Item::Plain(0), item));
    }

    fn nodes(&mut self, list: List<NodeId>) {
        self.plain(self.version.body[list].len());
        self.items.extend(self.version.body[list].iter().copied().map(Item::Node));
    }

    fn decls(&mut self, list: List<DeclId>) {
        self.plain(self.version.body[list].len());
        self.items.extend(self.version.body[list].iter().copied().map(Item::Decl));
    }

    fn file(&mut self) {
        let outline = self.version.outline;
        self.decl(DeclId::MODULE);
        let mut seen = FxHashSet::default();
        for import in &outline.imports {
            let import = (outline.names.key(import.specifier), discriminant(&import.kind));
            if seen.insert(import) {
                self.plain(import);
            }
        }
        self.plain(outline.public_names.as_ref().map(Vec::len));
        outline.public_names.iter().flatten().for_each(|&name| self.name(name));
        for ambient in &outline.ambient {
            self.decl(ambient.holder);
            self.plain(discriminant(&ambient.scope));
            match ambient.scope {
                Scope::Module(import) => self.import(import),
                Scope::Package(name) => self.name(name),
                Scope::Global | Scope::Type | Scope::Receivers | Scope::Globs => {}
            }
        }
    }

    fn declaration(&mut self, id: DeclId) {
        let Version { outline, body } = self.version;
        let (decl, definition, shape) = (&outline[id], body[id], body.shape(id));
        self.name(decl.name);
        // Only the flow of a name asks whether it is reassigned.
        self.plain((
            decl.kind,
            (decl.flags - Flags::REASSIGNED).bits(),
            outline.members_of(id).len(),
        ));
        self.optional(decl.parent, Item::Decl);
        self.optional(decl.twin, Item::Decl);
        for member in outline.members_of(id) {
            self.plain((member.key, member.on_class));
            self.decl(member.decl);
        }
        let says_all =
            self.semantics.is_static && decl.kind.is_variable() && definition.written.is_some();
        self.optional(definition.written, Item::Node);
        self.optional(
            definition.initial.filter(|_| !says_all && !starts_in_body(decl)),
            Item::Node,
        );
        self.decls(shape.type_parameters);
        self.decls(shape.parameters);
        for list in [shape.bases, shape.interfaces, shape.decorators] {
            self.nodes(list);
        }
        self.optional(shape.receiver, Item::Node);
    }

    fn expression(&mut self, id: NodeId) {
        let Version { outline, body } = self.version;
        let expr = body[id].expr;
        self.plain(discriminant(&expr));
        match expr {
            Expr::Unknown => {}
            Expr::Expected => self.expectation(id),
            Expr::Name { name, role, space, binding, flow } => {
                self.name(name);
                let may_change =
                    binding.zip(flow).map(|(it, _)| outline[it].flags.contains(Flags::REASSIGNED));
                self.plain((role, space, binding.is_some(), may_change));
                self.decl(binding.unwrap_or_else(|| body.owner_of(id)));
                self.optional(flow, Item::Flow);
            }
            Expr::Member { object, name, role, space, flow } => {
                self.node(object);
                self.name(name);
                let is_spelled =
                    (body[id].span.end - body[id].span.start) as usize >= outline.names[name].len();
                self.plain((role, space, is_spelled));
                // The extensions that are in scope depend on where it is written.
                if self.semantics.implicit_receivers {
                    self.decl(body.owner_of(id));
                }
                self.optional(flow, Item::Flow);
            }
            Expr::This { within, flow } => {
                self.decl(within);
                self.optional(flow, Item::Flow);
            }
            Expr::Super { within, after, role } => {
                self.decl(within);
                self.optional(after, Item::Node);
                self.plain(role);
            }
            Expr::Module(import) => self.import(import),
            Expr::Decl(decl) => self.decl(decl),
            Expr::Keyword(name) => self.name(name),
            Expr::Call { callee, arguments, new } => {
                self.node(callee);
                self.nodes(arguments);
                self.plain(new);
            }
            Expr::Named { name, value } => {
                self.name(name);
                self.node(value);
            }
            Expr::Spread(inner)
            | Expr::Iterated(inner)
            | Expr::Entered(inner)
            | Expr::Await(inner)
            | Expr::InstanceOf(inner)
            | Expr::TypeOf(inner)
            | Expr::ClassOf(inner)
            | Expr::KeyOf(inner) => self.node(inner),
            Expr::Index { object: one, index: other }
            | Expr::Either(one, other)
            | Expr::Fallback(one, other)
            | Expr::Cast { value: one, to: other } => {
                self.items.extend([one, other].map(Item::Node));
            }
            Expr::Element { of, position } => {
                self.node(of);
                self.plain(position);
            }
            Expr::Operator { operator, left, right } => {
                self.plain(discriminant(&operator));
                self.items.extend([left, right].map(Item::Node));
            }
            Expr::Literal(literal) => self.literal(literal),
            Expr::Template(parts) | Expr::Union(parts) | Expr::Intersection(parts) => {
                self.nodes(parts)
            }
            Expr::Builtin(builtin, items) => {
                self.plain((builtin, body[items].first().is_some_and(|&first| first > id)));
                self.nodes(items);
            }
            Expr::Apply { generic, arguments } => {
                self.node(generic);
                self.nodes(arguments);
            }
            Expr::Mapped { key, value } => {
                self.decl(key);
                self.node(value);
            }
            Expr::Conditional { parts, within } => {
                self.nodes(parts);
                self.decl(within);
            }
            Expr::Predicate { parameter, narrowed, asserts } => {
                self.plain((parameter, asserts));
                self.node(narrowed);
            }
        }
    }

    fn literal(&mut self, literal: Literal) {
        self.plain(discriminant(&literal));
        match literal {
            Literal::Boolean(value) => self.plain(value),
            Literal::Integer(value) => self.plain(value),
            Literal::String(text) => self.name(text),
            Literal::Nothing | Literal::Number | Literal::LongString => {}
        }
    }

    fn expectation(&mut self, node: NodeId) {
        let Some(expectation) = self.version.body.expectation(node) else { return };
        self.plain(discriminant(&expectation));
        match expectation {
            Expectation::Argument { call, position } => {
                self.node(call);
                self.plain(position);
            }
            Expectation::Initial(decl) | Expectation::Returned(decl) => self.decl(decl),
            Expectation::Assigned(place)
            | Expectation::Written(place)
            | Expectation::Item(place) => self.node(place),
        }
    }

    fn flow(&mut self, id: FlowId) {
        let flow = self.version.body[id];
        self.plain(discriminant(&flow));
        match flow {
            Flow::Start { function, outer } => {
                self.decl(function);
                self.optional(outer, Item::Flow);
            }
            Flow::Declare { decl, before } => {
                self.items.extend([Item::Decl(decl), Item::Flow(before)])
            }
            Flow::Assign { target, value, before } => {
                self.items.extend([Item::Node(target), Item::Node(value), Item::Flow(before)]);
            }
            Flow::Narrow { subject, test, holds, before } => {
                self.items.extend([Item::Node(subject), Item::Flow(before)]);
                self.plain((discriminant(&test), holds));
                match test {
                    Test::InstanceOf(it)
                    | Test::SubclassOf(it)
                    | Test::Equals(it)
                    | Test::Call(it)
                    | Test::Asserted(it) => self.node(it),
                    Test::Is(builtin) => self.plain(builtin),
                    Test::Has(name) => self.name(name),
                }
            }
            Flow::Join(one, other) => self.items.extend([one, other].map(Item::Flow)),
        }
    }
}
