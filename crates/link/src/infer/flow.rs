//! The type of a name or member at one point: what the assignments and tests that reach it say.

use codefathom_model::{
    Body, DeclId, DeclKind, Expr, Flags, Flow, FlowId, Literal, NodeId, Outline, Symbol, Test,
};
use smallvec::SmallVec;

use super::{Meaning, fits::Fit, names::MOST_TWINS};
use crate::{
    Binder,
    types::{At, Env, Ty, Type, Tys},
};

/// A walk that visits more points than this gives the declared type.
const LONGEST_WALK: usize = 2_000;
/// So does one that finds more assignments and tests than this.
const MOST_ORIGINS: usize = 32;

/// Marks the points that a walk has visited, reused between walks.
#[derive(Default)]
pub struct FlowScratch {
    visited: Vec<u64>,
    walk: u64,
}

/// Where a place last got its type, along one path.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// Nothing on the path is about it.
    Declaration,
    /// One of its declarations.
    Declared(DeclId),
    Assigned(NodeId),
    Tested(FlowId),
}

type Origins = SmallVec<[Origin; 4]>;

/// Whether two nodes name the same variable, or the same member of it.
fn is_same_place(body: &Body, one: NodeId, other: NodeId) -> bool {
    match (body[one].expr, body[other].expr) {
        (Expr::Name { binding: Some(a), .. }, Expr::Name { binding: Some(b), .. }) => a == b,
        (Expr::This { within: a, .. }, Expr::This { within: b, .. }) => a == b,
        (Expr::Member { object: a, name, .. }, Expr::Member { object: b, name: other, .. }) => {
            name == other && is_same_place(body, a, b)
        }
        _ => false,
    }
}

/// Whether `place` is a member, at any depth, of `whole`.
fn is_part_of(body: &Body, place: NodeId, whole: NodeId) -> bool {
    let Expr::Member { object, .. } = body[place].expr else { return false };
    is_same_place(body, object, whole) || is_part_of(body, object, whole)
}

impl FlowScratch {
    /// Walks back from `start` to whatever last gave `place` a type, on every path.
    fn origins(&mut self, outline: &Outline, body: &Body, place: NodeId, start: FlowId) -> Origins {
        self.walk += 1;
        if self.visited.len() < body.flows.len() {
            self.visited.resize(body.flows.len(), 0);
        }
        let variable = match body[place].expr {
            Expr::Name { binding, .. } => binding,
            _ => None,
        };
        let last_twin = variable.and_then(|it| outline.twins(it).take(MOST_TWINS).last());
        let declares = |decl: DeclId| {
            Some(decl) <= last_twin
                && variable.is_some_and(|it| {
                    outline[it].name == outline[decl].name
                        && outline.twins(it).take(MOST_TWINS).any(|twin| twin == decl)
                })
        };
        let (mut origins, mut pending) =
            (Origins::new(), SmallVec::<[FlowId; 16]>::from_slice(&[start]));
        let mut steps = 0;
        while let Some(point) = pending.pop() {
            if std::mem::replace(&mut self.visited[point.index()], self.walk) == self.walk {
                continue;
            }
            steps += 1;
            if steps > LONGEST_WALK || origins.len() > MOST_ORIGINS {
                return Origins::from_slice(&[Origin::Declaration]);
            }
            let next = match body[point] {
                Flow::Join(one, other) => {
                    pending.push(other);
                    Ok(one)
                }
                Flow::Declare { decl, .. } if declares(decl) => Err(Origin::Declared(decl)),
                Flow::Assign { target, value, .. } if is_same_place(body, target, place) => {
                    Err(Origin::Assigned(value))
                }
                Flow::Assign { target, .. } if is_part_of(body, place, target) => {
                    Err(Origin::Declaration)
                }
                Flow::Narrow { subject, test, .. }
                    if is_same_place(body, narrowed_place(body, subject, test), place) =>
                {
                    Err(Origin::Tested(point))
                }
                Flow::Declare { before, .. }
                | Flow::Assign { before, .. }
                | Flow::Narrow { before, .. } => Ok(before),
                Flow::Start { function, outer } => match (variable, outer) {
                    // Before its first assignment a local has no value.
                    (Some(it), _) if is_local_to(outline, it, function) => continue,
                    (Some(it), Some(outer)) if sees_outer_tests(outline, it, function) => Ok(outer),
                    _ => Err(Origin::Declaration),
                },
            };
            match next {
                Ok(before) => pending.push(before),
                Err(origin) => origins.extend(Some(origin).filter(|it| !origins.contains(it))),
            }
        }
        origins
    }
}

fn is_local_to(outline: &Outline, variable: DeclId, function: DeclId) -> bool {
    let home = outline.ancestors(variable).skip(1).find(|&it| outline[it].kind.is_function());
    matches!(outline[variable].kind, DeclKind::Variable | DeclKind::Constant)
        && home.unwrap_or(DeclId::MODULE) == function
}

/// A lambda may run at any later time, so only what can't change is still known inside it.
fn sees_outer_tests(outline: &Outline, variable: DeclId, function: DeclId) -> bool {
    !outline[variable].flags.contains(Flags::REASSIGNED)
        && outline[variable].parent != Some(function)
        && outline[variable].parent != Some(DeclId::MODULE)
}

/// What a test tells about: comparing a member narrows its object.
pub(super) fn narrowed_place(body: &Body, subject: NodeId, test: Test) -> NodeId {
    match (test, body[subject].expr) {
        (Test::Equals(_), Expr::Member { object, .. }) => object,
        _ => subject,
    }
}

impl Binder<'_> {
    /// The type of the name, member or receiver at `at`, which is read at the point `flow`.
    pub(super) fn flowing(&mut self, at: At, flow: FlowId) -> Ty {
        let (outline, body) = (self.outline(at.file), self.body(at.file));
        let origins = self.flow_scratch.origins(outline, body, at.node, flow);
        let mut types = Tys::new();
        for &origin in &origins {
            types.push(match origin {
                Origin::Declaration => self.unnarrowed(at),
                Origin::Declared(decl) => {
                    match body[decl].initial.filter(|_| outline[decl].kind.is_variable()) {
                        Some(value) => self.after_assignment(at, at.to(value)),
                        None if outline[decl].kind == DeclKind::Alias => self.unnarrowed(at),
                        None => self.type_of(Meaning::Decl(Symbol { file: at.file, decl })),
                    }
                }
                Origin::Assigned(value) => self.after_assignment(at, at.to(value)),
                Origin::Tested(point) => self.narrowed(at.file, point),
            });
        }
        if origins.is_empty() { self.unnarrowed(at) } else { self.types.union(&types) }
    }

    /// Whether the variable or field at `place` has a written type.
    pub(super) fn is_annotated(&mut self, place: At) -> bool {
        match self.meaning(place) {
            Meaning::Decl(symbol) => {
                !self.decl(symbol).kind.is_variable() || self.annotation(symbol).is_some()
            }
            _ => false,
        }
    }

    /// The type of `place` once it has been assigned `value`.
    fn after_assignment(&mut self, place: At, value: At) -> Ty {
        let retypes = self.semantics(place.file).assignments_retype;
        let is_free = match self.meaning(place) {
            // A property gives what its getter does, whatever its setter took.
            Meaning::Decl(symbol)
                if matches!(self.decl(symbol).kind, DeclKind::Getter | DeclKind::Setter) =>
            {
                return self.unnarrowed(place);
            }
            Meaning::Decl(symbol)
                if self.semantics(place.file).types_are_optional
                    && self.decl(symbol).kind == DeclKind::Parameter =>
            {
                true
            }
            Meaning::Decl(symbol) if retypes => {
                !self.decl(symbol).kind.is_variable() || self.annotation(symbol).is_none()
            }
            Meaning::Decl(symbol) => self.starts_untyped(symbol),
            _ => retypes,
        };
        if is_free {
            self.memo.infer();
            let assigned = self.value(value);
            return self.types.widened(assigned);
        }
        let declared = self.unnarrowed(place);
        if !retypes && !matches!(self.kind(declared), Type::Union(_)) {
            return declared;
        }
        let assigned = self.value(value);
        if !declared.is_known() || self.types.alternatives(assigned).contains(&Ty::UNKNOWN) {
            return declared;
        }
        self.map_alternatives(assigned, |this, assigned| {
            // A generic or built-in value says less than the annotation does.
            let is_plain = match this.kind(assigned) {
                Type::Instance(class, Env::EMPTY) | Type::This(class) => {
                    !this.program.is_prelude(class.file)
                }
                _ => false,
            };
            if retypes && is_plain {
                return assigned;
            }
            let fitting = this.map_alternatives(declared, |this, member| {
                if this.fits(place.file, assigned, member) == Fit::No {
                    Ty::NOTHING
                } else {
                    member
                }
            });
            if fitting == Ty::NOTHING { declared } else { fitting }
        })
    }

    /// Whether a variable is declared with neither a type nor a value that has one.
    fn starts_untyped(&mut self, variable: Symbol) -> bool {
        let definition = self.body(variable.file)[variable.decl];
        self.decl(variable).kind == DeclKind::Variable
            && definition.written.is_none()
            && definition.initial.is_none_or(|node| {
                self.expr(At::within(variable, node)) == Expr::Literal(Literal::Nothing)
            })
    }
}
