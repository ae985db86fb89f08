//! Member look-up: which declarations a name means on a type, and what type it has there.

use codefathom_model::{Cause, DeclKind, Expr, FileId, Flags, Key, Role, Space, Symbol};
use smallvec::SmallVec;

use super::{Meaning, calls::Call};
use crate::{
    Binder, Protocol,
    types::{At, Env, Ty, Type, Tys},
};

/// A member that is being looked for.
#[derive(Clone, Copy)]
pub struct Wanted<'n> {
    pub key: Key,
    pub name: &'n str,
    pub space: Space,
    /// The file that asks, whose language's rules apply.
    pub from: FileId,
}

impl Wanted<'_> {
    /// A member that a protocol names.
    pub fn special(key: Key, from: FileId) -> Self {
        Self { key, name: "", space: Space::Value, from }
    }
}

/// The outcome of a look-up on one alternative of a type.
#[derive(Clone, Copy)]
pub struct Found {
    pub meaning: Meaning,
    /// The type, class or module that it was looked up on.
    pub owner: Option<Symbol>,
    pub source: Source,
}

/// Where the type of a found member comes from.
#[derive(Clone, Copy)]
pub enum Source {
    /// Its declaration alone.
    Plain,
    /// Its declaration, as a member of `receiver`, or of its class.
    Member { env: Env, receiver: Ty, on_class: bool },
    /// It is already known.
    Typed(Ty),
}

pub type Founds = SmallVec<[Found; 2]>;

impl Found {
    pub fn plain(meaning: Meaning, owner: Option<Symbol>) -> Self {
        Self { meaning, owner, source: Source::Plain }
    }

    pub fn of(meaning: Meaning) -> Self {
        Self::plain(meaning, None)
    }

    pub fn miss(cause: Cause) -> Self {
        Self::plain(Meaning::Unbound(cause), None)
    }

    pub fn is_hit(&self) -> bool {
        self.meaning.is_bound() || matches!(self.source, Source::Typed(_))
    }
}

/// A look-up in progress.
#[derive(Clone, Copy)]
pub(super) struct Search<'n> {
    pub wanted: Wanted<'n>,
    pub role: Role,
    /// What `this` means in the member, if not the type that is being searched.
    pub receiver: Option<Ty>,
    pub on_class: bool,
    pub depth: u8,
}

impl Binder<'_> {
    /// What the member at `at`, or the name that no local scope declares, may mean.
    pub(crate) fn members_at(&mut self, at: At) -> Founds {
        if self.semantics(at.file).implicit_receivers
            && let Some(found) = self.through_receivers(at)
        {
            return Founds::from_elem(found, 1);
        }
        if let Expr::Name { name, role, space, .. } = self.expr(at) {
            let names = &self.outline(at.file).names;
            let wanted = Wanted { key: names.key(name), name: &names[name], space, from: at.file };
            return self.in_outer_scopes(at, wanted, role);
        }
        let Expr::Member { object, name, role, space, .. } = self.expr(at) else {
            return Founds::new();
        };
        let names = &self.outline(at.file).names;
        let wanted = Wanted { key: names.key(name), name: &names[name], space, from: at.file };
        let object = at.to(object);
        let receiver = match space {
            Space::Type if !self.semantics(at.file).is_static => self.qualifier(object),
            _ => self.value(object),
        };
        let mut found = Founds::new();
        self.search(
            receiver,
            Search { wanted, role, receiver: None, on_class: false, depth: 0 },
            &mut found,
        );
        if self.semantics(at.file).is_static {
            // A bare name of a library is a type, and nothing extends that.
            let is_type = matches!(
                (self.kind(receiver), self.expr(object)),
                (Type::External(_, None), Expr::Name { .. })
            );
            let better = match found[0].meaning {
                Meaning::Decl(_) if self.semantics(at.file).has_open_types => None,
                _ if self.semantics(at.file).has_open_types => self.added_member(receiver, wanted),
                Meaning::Decl(it) if role == Role::Call && self.is_mere_data(it) => {
                    self.detached_method(wanted, receiver)
                }
                Meaning::Decl(_) => None,
                _ if is_type => None,
                _ => self
                    .field_as_method(receiver, wanted)
                    .or_else(|| self.beyond_type(receiver, wanted, 4)),
            };
            found[0] = better.unwrap_or(found[0]);
        }
        if receiver == Ty::UNKNOWN && self.comes_from_missing_module(object) {
            found[0] = Found::miss(Cause::MissingModule);
        }
        found
    }

    /// A field of a language without parentheses, which its relatives call as a method.
    fn field_as_method(&mut self, receiver: Ty, wanted: Wanted<'_>) -> Option<Found> {
        let object = self.as_object(receiver);
        let class = self.class_of(object).filter(|_| wanted.space == Space::Function)?;
        self.semantics(class.file).omits_parentheses.then_some(())?;
        let found = self.lookup(object, Wanted { space: Space::Data, ..wanted })[0];
        matches!(found.meaning, Meaning::Decl(it) if self.decl(it).kind == DeclKind::Field)
            .then_some(found)
    }

    /// Whether the call of `callee` only reads such a field.
    pub(super) fn calls_field_as_method(&mut self, callee: At) -> bool {
        let semantics = self.semantics(callee.file);
        semantics.lambdas_implement
            && !semantics.implicit_receivers
            && matches!(self.expr(callee), Expr::Member { .. })
            && self.meaning(callee).decl().is_some_and(|it| {
                self.decl(it).kind == DeclKind::Field && self.semantics(it.file).omits_parentheses
            })
    }

    /// Whether `member` is a field or property that can't be called.
    fn is_mere_data(&mut self, member: Symbol) -> bool {
        matches!(self.decl(member).kind, DeclKind::Field | DeclKind::Getter) && {
            let ty = self.type_of(Meaning::Decl(member));
            self.class_of(ty).is_some() && self.signatures(member.file, ty, false).is_empty()
        }
    }

    /// A member that `receiver` lacks itself: an extension method, or one of what it points to.
    fn beyond_type(&mut self, receiver: Ty, wanted: Wanted<'_>, depth: u8) -> Option<Found> {
        if !receiver.is_known()
            || matches!(self.kind(receiver), Type::Class(_) | Type::Folder(_) | Type::Module(_))
        {
            return None;
        }
        let call = Call::implied(wanted.from, &[]);
        if let Some(target) = self.through(Protocol::Dereference, receiver, &call) {
            let found = self.lookup(target, wanted)[0];
            return match found.meaning {
                Meaning::Decl(_) => Some(found),
                _ => self
                    .beyond_type(target, wanted, depth.checked_sub(1)?)
                    .filter(|it| matches!(it.meaning, Meaning::Decl(_)))
                    .or_else(|| self.detached_method(wanted, receiver))
                    .or(Some(found)),
            };
        }
        self.detached_method(wanted, receiver).filter(|_| wanted.space != Space::Data)
    }

    fn comes_from_missing_module(&mut self, object: At) -> bool {
        matches!(self.expr(object), Expr::Module(_) | Expr::Name { .. })
            && self.meaning(object) == Meaning::Unbound(Cause::MissingModule)
    }

    /// The namespace, module or enum before the dot in a type's name.
    fn qualifier(&mut self, at: At) -> Ty {
        match self.meaning(at) {
            Meaning::Decl(symbol) if self.decl(symbol).kind != DeclKind::Module => {
                self.types.intern(Type::Module(symbol))
            }
            other => self.type_of(other),
        }
    }

    /// The member `wanted` of each alternative of `ty`. Never empty.
    pub(crate) fn lookup(&mut self, ty: Ty, wanted: Wanted<'_>) -> Founds {
        self.lookup_at_depth(ty, wanted, 0)
    }

    pub(super) fn lookup_at_depth(&mut self, ty: Ty, wanted: Wanted<'_>, depth: u8) -> Founds {
        let mut found = Founds::new();
        self.search(
            ty,
            Search { wanted, role: Role::Read, receiver: None, on_class: false, depth },
            &mut found,
        );
        found
    }

    /// The type of the member `wanted` of `ty`.
    pub(crate) fn type_of_member(&mut self, ty: Ty, wanted: Wanted<'_>) -> Ty {
        let found = self.lookup(ty, wanted);
        self.members_type(&found)
    }

    pub(super) fn members_type(&mut self, found: &[Found]) -> Ty {
        // An alternative that lacks the member has been ruled out by whoever wrote the code.
        let has_it = |found: &&Found| found.meaning != Meaning::Unbound(Cause::NoSuchMember);
        let types: Tys =
            found.iter().filter(has_it).map(|&found| self.member_type(found)).collect();
        let direct = found.iter().filter(|it| !has_it(it)).filter_map(|it| match it.source {
            Source::Typed(ty) => Some(ty),
            _ => None,
        });
        let types: Tys = types.into_iter().chain(direct).collect();
        if types.is_empty() { Ty::UNKNOWN } else { self.types.union(&types) }
    }

    pub(super) fn member_type(&mut self, found: Found) -> Ty {
        let (Source::Member { env, receiver, on_class }, Meaning::Decl(member)) =
            (found.source, found.meaning)
        else {
            return if let Source::Typed(ty) = found.source {
                ty
            } else {
                self.type_of(found.meaning)
            };
        };
        let decl = self.decl(member);
        let (declared, owner) =
            (self.type_of(found.meaning), self.parent(member).unwrap_or(member));
        if let Type::Function { function, env: Env::EMPTY, receiver: None } = self.kind(declared)
            && (function == member || self.parent(function) == Some(owner))
        {
            let takes_class = self.decl(function).flags.contains(Flags::CLASS_METHOD)
                || (self.semantics(member.file).is_static && !self.has_receiver(function));
            let receiver = Some(receiver).filter(|_| !on_class || takes_class);
            return self.types.intern(Type::Function { function, env, receiver });
        }
        let class = self.self_type_of(member).unwrap_or(owner);
        let ty = self.substitute_receiver(declared, env, class, receiver);
        if decl.kind == DeclKind::Field && !decl.flags.contains(Flags::ASSIGNED) {
            return self.read_from_class(ty, member, receiver, on_class);
        }
        ty
    }

    /// The constructor that runs for a new instance of the type `instance`.
    pub(crate) fn constructor(&mut self, from: FileId, instance: Ty) -> Option<Symbol> {
        let wanted = Wanted::special(self.protocol(from, Protocol::Construct)?, from);
        match self.lookup(instance, wanted)[0].meaning {
            Meaning::Decl(symbol) if self.decl(symbol).kind == DeclKind::Constructor => {
                Some(symbol)
            }
            _ => None,
        }
    }
}
