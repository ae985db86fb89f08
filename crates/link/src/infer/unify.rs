//! Inference of type arguments, by matching a written pattern against an actual type.

use codefathom_model::{Builtin, DeclKind, Expr, FileId, Flags, Key, Space, Symbol};

use super::{Meaning, Wanted, fits::Fit};
use crate::{
    Binder,
    types::{Env, Ty, Type, Tys, argument_for},
};

/// How deep a pattern is matched.
const DEEPEST_MATCH: u8 = 6;
/// How deep a pattern is matched member by member, which fans out.
const DEEPEST_STRUCTURAL_MATCH: u8 = 2;
/// How many members of a structural pattern are matched.
const MOST_MEMBERS: usize = 24;

/// The arguments found so far, as a flat environment.
pub struct Bindings {
    env: Tys,
    /// How much of it was given, and so is not to be inferred.
    given: usize,
    from: FileId,
    depth: u8,
}

impl Bindings {
    pub fn new(given: &[Ty], from: FileId) -> Self {
        Self { env: Tys::from_slice(given), given: given.len(), from, depth: 0 }
    }

    pub fn into_env(self) -> Tys {
        self.env
    }

    pub fn has(&self, parameter: Ty) -> bool {
        argument_for(&self.env, parameter).is_some_and(Ty::is_known)
    }

    /// The first telling candidate wins.
    fn bind(&mut self, parameter: Ty, argument: Ty) {
        match self.env.chunks_exact(2).position(|pair| pair[0] == parameter).map(|it| 2 * it + 1) {
            None => self.env.extend([parameter, argument]),
            Some(at) if at > self.given && !self.env[at].is_known() && argument != Ty::NOTHING => {
                self.env[at] = argument
            }
            Some(_) => {}
        }
    }
}

impl Binder<'_> {
    /// Finds what the type parameters in `pattern` must be for it to describe `actual`.
    pub(super) fn unify(&mut self, pattern: Ty, actual: Ty, bindings: &mut Bindings) {
        if !self.types.is_open(pattern) || bindings.depth == DEEPEST_MATCH {
            return;
        }
        bindings.depth += 1;
        match self.kind(pattern) {
            Type::Parameter(parameter) => {
                // A bounded parameter is often there to hold a key, so it keeps a literal.
                let is_bounded = self.body(parameter.file)[parameter.decl].written.is_some();
                bindings
                    .bind(pattern, if is_bounded { actual } else { self.types.widened(actual) });
            }
            Type::Union(list) => self.unify_union(&self.types.items(list), actual, bindings),
            Type::Intersection(list) => {
                for part in self.types.items(list) {
                    self.unify(part, actual, bindings);
                }
            }
            _ => {
                let actual = self.force(actual);
                self.unify_alternatives(pattern, actual, bindings);
            }
        }
        bindings.depth -= 1;
    }

    /// A bare parameter in a union takes the alternatives that no other member describes.
    fn unify_union(&mut self, members: &[Ty], actual: Ty, bindings: &mut Bindings) {
        let is_bare = |&member: &Ty| matches!(self.kind(member), Type::Parameter(_));
        let (bare, shaped): (Tys, Tys) = members.iter().copied().partition(is_bare);
        let mut rest = Tys::new();
        for alternative in self.types.alternatives(actual) {
            let mut is_described = false;
            for &member in &shaped {
                let fit = self.fits(bindings.from, alternative, member);
                if fit == Fit::Yes || (fit == Fit::Maybe && bare.is_empty()) {
                    self.unify(member, alternative, bindings);
                    is_described = true;
                }
            }
            rest.extend(Some(alternative).filter(|_| !is_described));
        }
        if let (Some(&parameter), false) = (bare.first(), rest.is_empty()) {
            let rest = self.types.union(&rest);
            self.unify(parameter, rest, bindings);
        }
    }

    /// Each alternative of `actual` contributes to the arguments.
    fn unify_alternatives(&mut self, pattern: Ty, actual: Ty, bindings: &mut Bindings) {
        let Type::Union(list) = self.kind(actual) else {
            return self.unify_shape(pattern, actual, bindings);
        };
        let mut found = Tys::new();
        for alternative in self.types.items(list) {
            let mut own = Bindings { env: Tys::new(), given: 0, ..*bindings };
            self.unify_shape(pattern, alternative, &mut own);
            found.extend(own.env);
        }
        for (position, parameter) in found.iter().enumerate().step_by(2) {
            if argument_for(&found[..position], *parameter).is_some() {
                continue;
            }
            let all: Tys =
                found.chunks_exact(2).filter(|it| it[0] == *parameter).map(|it| it[1]).collect();
            // What every one of several functions accepts is the intersection of what each does.
            let argument = match self.takes(pattern, *parameter, bindings.from) {
                true => self.types.intersection(&all),
                false => self.types.union(&all),
            };
            bindings.bind(*parameter, argument);
        }
    }

    /// Whether `function` is a function whose first parameter has the type `parameter`.
    fn takes(&mut self, function: Ty, parameter: Ty, from: FileId) -> bool {
        let Some(&signature) = self.signatures(from, function, false).first() else { return false };
        let first = self.parameters_of(signature).first().map(|&it| signature.function.sibling(it));
        first.is_some_and(|first| self.parameter_type(signature, first) == parameter)
    }

    fn unify_shape(&mut self, pattern: Ty, actual: Ty, bindings: &mut Bindings) {
        let actual = self.whole_value(actual);
        match (self.kind(pattern), self.kind(actual)) {
            (_, Type::Unknown | Type::Nothing | Type::External(..)) => {}
            (_, Type::Parameter(parameter)) => {
                let bound = self.bound(parameter);
                self.unify(pattern, bound, bindings);
            }
            (Type::Class(pattern), Type::Class(actual)) => self.unify(pattern, actual, bindings),
            (Type::Tuple { items: patterns, .. }, Type::Tuple { items, .. }) => {
                for (pattern, item) in
                    self.types.items(patterns).into_iter().zip(self.types.items(items))
                {
                    self.unify(pattern, item, bindings);
                }
            }
            (Type::Tuple { items, .. }, _) => {
                let item = self.iterated(bindings.from, actual);
                for pattern in self.types.items(items) {
                    self.unify(pattern, item, bindings);
                }
            }
            (Type::Instance(class, env), _) => {
                self.unify_instance(pattern, class, env, actual, bindings)
            }
            (Type::Function { .. }, _) => self.unify_signatures(pattern, actual, false, bindings),
            // A mapped type is mostly a variation on the one that it maps.
            (Type::Computed(_, env), _) => {
                if let Some(source) =
                    self.types[env].get(1).copied().filter(|_| self.is_prelude_mapping(pattern))
                {
                    self.unify(source, actual, bindings);
                }
            }
            _ => {}
        }
    }

    fn is_prelude_mapping(&mut self, ty: Ty) -> bool {
        matches!(self.kind(ty), Type::Computed(at, _) if self.program.is_prelude(at.file)
            && matches!(self.expr(at), Expr::Mapped { .. }))
    }

    fn unify_instance(
        &mut self,
        pattern: Ty,
        class: Symbol,
        env: Env,
        actual: Ty,
        bindings: &mut Bindings,
    ) {
        let from = bindings.from;
        if let Some(arguments) = self.upcast(actual, class) {
            for pair in self.types.items(env).chunks_exact(2) {
                let argument = argument_for(&self.types[arguments], pair[0]).unwrap_or(pair[0]);
                self.unify(pair[1], argument, bindings);
            }
        } else if self.builtin_class(from, Builtin::Iterable) == Some(class) {
            let (pattern, item) = (self.iterated(from, pattern), self.iterated(from, actual));
            self.unify(pattern, item, bindings);
        } else if matches!(self.kind(actual), Type::Function { .. })
            && self.semantics(from).is_static
        {
            self.unify_signatures(pattern, actual, false, bindings);
        } else if self.decl(class).kind != DeclKind::Class
            && bindings.depth <= DEEPEST_STRUCTURAL_MATCH
        {
            self.unify_signatures(pattern, actual, false, bindings);
            self.unify_signatures(pattern, actual, true, bindings);
            if self.class_of(actual).is_some() {
                self.unify_members(pattern, class, actual, bindings);
            }
        }
    }

    fn unify_members(&mut self, pattern: Ty, class: Symbol, actual: Ty, bindings: &mut Bindings) {
        let outline = self.outline(class.file);
        let mut members: Vec<_> =
            outline.members_of(class.decl).iter().take(MOST_MEMBERS).collect();
        members.sort_by_key(|member| member.decl);
        for member in members.into_iter().filter(|it| ![Key::CALL, Key::NEW].contains(&it.key)) {
            let name = outline.name_of(member.decl);
            let wanted = Wanted { key: member.key, name, space: Space::Value, from: bindings.from };
            let found = self.lookup(actual, wanted);
            if matches!(found[0].meaning, Meaning::Decl(_)) {
                let pattern = self.type_of_member(pattern, wanted);
                if self.types.is_open(pattern) {
                    let actual = self.members_type(&found);
                    self.unify(pattern, actual, bindings);
                }
            }
        }
    }

    fn unify_signatures(&mut self, pattern: Ty, actual: Ty, new: bool, bindings: &mut Bindings) {
        let Some(&wanted) = self.signatures(bindings.from, pattern, new).last() else { return };
        let Some(&given) = self.signatures(bindings.from, actual, new).last() else { return };
        let parameters = self.parameters_of(wanted).iter().zip(self.parameters_of(given));
        for (&pattern, &parameter) in parameters {
            let (pattern, parameter) =
                (wanted.function.sibling(pattern), given.function.sibling(parameter));
            // A parameter without a written type takes its own from the pattern.
            let is_written = self.body(parameter.file)[parameter.decl].written.is_some();
            if is_written && !self.decl(pattern).flags.contains(Flags::REST) {
                let (pattern, actual) =
                    (self.parameter_type(wanted, pattern), self.parameter_type(given, parameter));
                self.unify(pattern, actual, bindings);
            }
        }
        if let (Some(pattern), Some(actual)) = (self.narrowed_by(wanted), self.narrowed_by(given)) {
            return self.unify(pattern.to, actual.to, bindings);
        }
        let pattern = self.result_without_arguments(wanted);
        if self.types.is_open(pattern) {
            let actual = self.result_without_arguments(given);
            self.unify(pattern, actual, bindings);
        }
    }
}
