//! The types of expressions.

use codefathom_model::{Builtin, DeclId, DeclKind, Expr, Flags, Key, List, NodeId, Symbol};

use super::{Meaning, Wanted};
use crate::{
    Binder,
    memo::Query,
    types::{At, Env, Ty, Type, Tys},
};

/// How many items of a collection are read for its type.
const MOST_ITEMS: usize = 48;

impl Binder<'_> {
    /// The type of the expression at `at`.
    #[inline]
    pub(crate) fn value(&mut self, at: At) -> Ty {
        match self.expr(at) {
            Expr::Unknown | Expr::Expected => Ty::UNKNOWN,
            Expr::Literal(literal) => self.literal(at.file, literal),
            Expr::Name { flow: None, .. } | Expr::Module(_) => self.unnarrowed(at),
            Expr::This { flow: None, within } => {
                self.receiver(Symbol { file: at.file, decl: within })
            }
            expr => self.ask_type(Query::Value(at), |this| this.evaluate(at, expr)),
        }
    }

    /// The type of a name, member or receiver, before any assignment or test on the way.
    pub(super) fn unnarrowed(&mut self, at: At) -> Ty {
        match self.expr(at) {
            Expr::Member { .. } if self.semantics(at.file).implicit_receivers => {
                self.value_through_receivers(at)
            }
            Expr::Name { binding: None, .. } if self.semantics(at.file).implicit_receivers => {
                self.ask_type(Query::Value(at), |this| this.value_through_receivers(at))
            }
            Expr::Member { object, .. } => {
                let found = self.members_at(at);
                match self.members_type(&found) {
                    // Inside a cycle the object has no type yet, and then neither has its member.
                    Ty::UNKNOWN if self.value(at.to(object)) == Ty::NOTHING => Ty::NOTHING,
                    ty => {
                        let ty = self.force(ty);
                        self.with_type_name(at, ty)
                    }
                }
            }
            Expr::This { within, .. } => self.receiver(Symbol { file: at.file, decl: within }),
            Expr::Name { binding: None, .. } if self.semantics(at.file).is_static => {
                self.ask_type(Query::Value(at), |this| {
                    let found = this.members_at(at);
                    let ty = this.members_type(&found);
                    this.with_type_name(at, ty)
                })
            }
            _ => {
                let meaning = self.meaning(at);
                self.type_of(meaning)
            }
        }
    }

    fn evaluate(&mut self, at: At, expr: Expr) -> Ty {
        let file = at.file;
        let of = |this: &mut Self, node| this.value(at.to(node));
        match expr {
            Expr::Name { flow: Some(flow), .. }
            | Expr::Member { flow: Some(flow), .. }
            | Expr::This { flow: Some(flow), .. } => self.flowing(at, flow),
            Expr::Member { .. } => self.unnarrowed(at),
            Expr::Super { within, .. } if self.has_open_classes(file) => {
                let next = self.next_method(Symbol { file, decl: within });
                self.member_type(next)
            }
            Expr::Super { within, after, .. } => {
                self.parent_view(Symbol { file, decl: within }, after.map(|it| at.to(it)))
            }
            Expr::Decl(decl) => match self.decl(Symbol { file, decl }).kind {
                DeclKind::Getter | DeclKind::Signature => self.bare_function(Symbol { file, decl }),
                _ => self.type_of(Meaning::Decl(Symbol { file, decl })),
            },
            Expr::Call { .. } => self.call_value(at),
            Expr::Apply { generic, .. } => match of(self, generic) {
                class if matches!(self.kind(class), Type::Class(_)) => {
                    let instance = self.written(at);
                    self.class_type(instance)
                }
                other => other,
            },
            Expr::Named { value, .. } => of(self, value),
            Expr::Index { object, index } => {
                let object = of(self, object);
                if let Some(member) = self.keyed_by_constant(object, at.to(index)) {
                    return member;
                }
                let index = of(self, index);
                match self.kind(object) {
                    Type::Class(_)
                        if self.semantics(file).classes_are_objects
                            && !self.has_index(file, object) =>
                    {
                        let instance = self.written(at);
                        self.class_type(instance)
                    }
                    _ => self.indexed(file, object, index),
                }
            }
            Expr::Element { of: sequence, position } => {
                let sequence = self.as_tuple(at.to(sequence));
                self.element(file, sequence, position as usize)
            }
            Expr::Iterated(source) | Expr::Spread(source) => {
                let source = of(self, source);
                self.iterated(file, source)
            }
            Expr::Entered(context) => {
                let context = of(self, context);
                self.entered(file, context)
            }
            Expr::Await(future) => {
                let future = of(self, future);
                self.awaited(file, future)
            }
            Expr::InstanceOf(class) => {
                let class = of(self, class);
                self.instance_of(file, class)
            }
            Expr::Either(left, right) => self.either(at.to(left), at.to(right)),
            Expr::Fallback(first, second) => self.first_telling(at.to(first), at.to(second)),
            Expr::Operator { operator, left, right } => {
                let left = of(self, left);
                self.operated(operator, left, at.to(right))
            }
            Expr::Cast { to, .. } => {
                let to = self.written(at.to(to));
                self.force(to)
            }
            Expr::Template(_) => self.builtin(file, Builtin::String, &[]),
            Expr::Builtin(builtin, items) => self.collection(at, builtin, items),
            Expr::ClassOf(_) if self.semantics(file).is_static || self.has_open_classes(file) => {
                self.written(at)
            }
            Expr::Union(_) | Expr::ClassOf(_) | Expr::Keyword(_) => {
                let instance = self.written(at);
                self.class_type(instance)
            }
            _ => Ty::UNKNOWN,
        }
    }

    /// The type of `object[key]`, where a member is declared with that constant as its key.
    fn keyed_by_constant(&mut self, object: Ty, key: At) -> Option<Ty> {
        let Expr::Name { name, binding: Some(decl), .. } = self.expr(key) else { return None };
        let outline = self.outline(key.file);
        if outline[decl].parent != Some(DeclId::MODULE)
            || self.semantics(key.file).classes_are_objects
        {
            return None;
        }
        let bracketed = Key::of(&format!("[{}]", &outline.names[name]));
        let found = self.lookup(object, Wanted::special(bracketed, key.file));
        Some(self.members_type(&found)).filter(|it| it.is_known())
    }

    fn parent_view(&mut self, within: Symbol, after: Option<At>) -> Ty {
        let on_class = self.decl(within).flags.intersects(Flags::STATIC | Flags::CLASS_METHOD);
        let named = after.map(|class| self.written(class)).and_then(|it| self.class_of(it));
        named
            .or_else(|| self.enclosing_type(within))
            .map_or(Ty::UNKNOWN, |class| self.types.intern(Type::Super { class, on_class }))
    }

    fn enclosing_type(&mut self, within: Symbol) -> Option<Symbol> {
        if !self.semantics(within.file).is_static {
            return self.parent(within);
        }
        let this = self.receiver(within);
        self.class_of(this)
    }

    fn call_value(&mut self, at: At) -> Ty {
        let Some((call, callee)) = self.call_at(at) else { return Ty::UNKNOWN };
        let ty = self.value(callee);
        if matches!(self.kind(ty), Type::External(..))
            && (call.new || self.is_capitalised_callee(callee))
        {
            return self.written(callee);
        }
        if let (Type::External(..), Expr::Name { name, .. } | Expr::Member { name, .. }) =
            (self.kind(ty), self.expr(callee))
            && self.rules(at.file).names_class(&self.outline(at.file).names[name])
        {
            return ty;
        }
        if let (Type::Unknown | Type::External(..), Expr::Member { object, name, .. }) =
            (self.kind(ty), self.expr(callee))
            && self.semantics(at.file).is_static
        {
            // Whatever the receiver is, it has the methods of all objects.
            let key = self.outline(at.file).names.key(name);
            let (root, receiver) =
                (self.builtin_class(at.file, Builtin::Object), self.value(at.to(object)));
            if let Some(function) = root.and_then(|root| self.first_member(root, key)) {
                let method = Type::Function { function, env: Env::EMPTY, receiver: Some(receiver) };
                let method = self.types.intern(method);
                return self.call_result(method, &call);
            }
        }
        if self.class_of(ty).is_some() && self.calls_field_as_method(callee) {
            return ty;
        }
        self.call_result(ty, &call)
    }

    /// The type of the expression at `at`, reading a list as a tuple.
    pub(super) fn as_tuple(&mut self, at: At) -> Ty {
        match self.expr(at) {
            Expr::Builtin(Builtin::List, items) => self.collection(at, Builtin::Tuple, items),
            _ => self.value(at),
        }
    }

    fn collection(&mut self, at: At, builtin: Builtin, items: List<NodeId>) -> Ty {
        let body = self.body(at.file);
        let nodes = &body[items];
        if nodes.first().is_some_and(|&first| first > at.node) {
            // The items are those added to it later.
            self.memo.infer();
        }
        let mut types = Tys::new();
        for &node in nodes.iter().take(MOST_ITEMS) {
            let item = self.value(at.to(node));
            types.push(self.types.widened(item));
        }
        let arguments: Tys = match builtin {
            Builtin::Tuple => {
                let is_fixed = nodes.len() <= MOST_ITEMS
                    && !nodes.iter().any(|&it| matches!(body[it].expr, Expr::Spread(_)));
                return self.tuple(at.file, &types, is_fixed);
            }
            Builtin::Dictionary => (0..2)
                .map(|side| {
                    let side: Tys = types.iter().copied().skip(side).step_by(2).collect();
                    self.types.union(&side)
                })
                .collect(),
            Builtin::List
            | Builtin::Set
            | Builtin::Slice
            | Builtin::Iterable
            | Builtin::Generator
            | Builtin::Future => Tys::from_slice(&[self.types.union(&types)]),
            _ => Tys::new(),
        };
        self.builtin(at.file, builtin, &arguments)
    }
}
