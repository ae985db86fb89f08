//! Turns what a file's imports, names and members mean into its links.

use codefathom_model::{
    Body, Cause, DeclId, DeclKind, Expr, FileId, Flags, Key, Links, NodeId, Outcome, Reason, Role,
    Site, Space, Symbol,
};
use smallvec::SmallVec;

use crate::{
    Binder, Module, Protocol,
    infer::{Choice, Meaning, Signature, Wanted},
    types::{At, Place, Ty, Type},
};

/// An inferred value that may be more things than this is too vague to bind.
const MOST_VALUES: usize = 4;

/// A call whose arguments hold more references than this keeps the first of its overloads.
const MOST_ARGUMENT_SITES: usize = 20_000;

type Meanings = SmallVec<[(Meaning, Reason); 2]>;

/// A file's links in the making.
#[derive(Default)]
pub struct Draft {
    pub links: Links,
    pub listed_packages: Vec<Key>,
    libraries: Vec<Place>,
}

impl Binder<'_> {
    pub(crate) fn link_sites(&mut self, file: FileId) -> Draft {
        let mut draft = Draft::default();
        let (outline, body) = (self.outline(file), self.body(file));
        let semantics = self.semantics(file);
        draft.links.sites.reserve(body.nodes.len() / 3);
        for (id, node) in body.nodes() {
            let at = At { file, node: id };
            let (meanings, role) = match node.expr {
                Expr::Name { role: Role::Declare, .. }
                | Expr::Member { role: Role::Declare, .. } => continue,
                // What the scopes say is already in the facts.
                Expr::Name { binding: Some(decl), role, .. }
                    if outline[decl].kind != DeclKind::Alias
                        && outline[decl].twin.is_none()
                        && (outline.ambient.is_empty() || role != Role::Type)
                        && (!role.invokes() || outline[decl].kind == DeclKind::Function) =>
                {
                    continue;
                }
                Expr::Name { binding: None, role, .. } if semantics.is_static => {
                    (self.member_meanings(at), role)
                }
                Expr::Name { role, .. } => (self.name_meanings(at), role),
                Expr::Member {
                    role: role @ (Role::Read | Role::New),
                    space: Space::Function,
                    ..
                } if semantics.lambdas_implement => {
                    (self.referenced_meanings(at, role), Role::Read)
                }
                Expr::Member { role, .. } => (self.member_meanings(at), role),
                Expr::Super { within, .. } if semantics.classes_are_open => {
                    let next = self.next_method(Symbol { file, decl: within });
                    let reason = next.owner.map_or(Reason::Scope, Reason::Receiver);
                    (Meanings::from_slice(&[(next.meaning, reason)]), Role::Read)
                }
                Expr::Super { role: Role::Call, .. } => (self.super_constructor(at), Role::Read),
                Expr::Call { callee, arguments, .. } => {
                    if semantics.overloads {
                        self.settle_overload(at, callee, &mut draft);
                    }
                    self.link_named_arguments(at, &body[arguments], &mut draft);
                    continue;
                }
                _ => continue,
            };
            self.add_sites(at, &meanings, role, &mut draft);
            if semantics.implicit_receivers && self.runs_unmarked(at, &draft) {
                draft.links.unmarked_calls.push(id);
            }
        }
        draft.links.sites.sort_by_key(|site| site.node);
        self.link_imports(file, &mut draft);
        draft
    }

    /// Whether the latest site is at `at`, and runs a method by reading or writing its name.
    fn runs_unmarked(&mut self, at: At, draft: &Draft) -> bool {
        let (Expr::Name { role, space, .. } | Expr::Member { role, space, .. }) = self.expr(at)
        else {
            return false;
        };
        let latest = draft.links.sites.last().filter(|it| it.node == at.node);
        let Some(Outcome::Bound { target, .. }) = latest.map(|it| it.outcome) else { return false };
        matches!(role, Role::Read | Role::Write)
            && space != Space::Function
            && self.decl(target).kind.is_function()
    }

    fn name_meanings(&mut self, at: At) -> Meanings {
        let meaning = self.meaning(at);
        let reason = match self.expr(at) {
            Expr::Name { binding: Some(decl), .. }
                if self.outline(at.file)[decl].kind != DeclKind::Alias =>
            {
                Reason::Scope
            }
            Expr::Name { binding: None, .. } if !self.semantics(at.file).globs_enter_scope => {
                Reason::Global
            }
            _ => Reason::Import,
        };
        Meanings::from_slice(&[(meaning, reason)])
    }

    fn member_meanings(&mut self, at: At) -> Meanings {
        let mut meanings = Meanings::new();
        for found in self.members_at(at) {
            // Links never lead into a prelude.
            let is_shown =
                |it: &Symbol| it.decl != DeclId::MODULE && !self.program.is_prelude(it.file);
            let owner = found.owner.filter(is_shown);
            let is_own = matches!(found.meaning, Meaning::Decl(it) if it.file == at.file);
            let plain = if is_own && matches!(self.expr(at), Expr::Name { .. }) {
                Reason::Scope
            } else {
                Reason::Import
            };
            let reason = owner.map_or(plain, Reason::Receiver);
            if !meanings.iter().any(|&(meaning, _)| meaning == found.meaning) {
                meanings.push((found.meaning, reason));
            }
        }
        meanings
    }

    fn referenced_meanings(&mut self, at: At, role: Role) -> Meanings {
        let mut meanings = match role {
            Role::New => Meanings::from_slice(&[(Meaning::ABSENT, Reason::Constructor)]),
            _ => self.member_meanings(at),
        };
        match self.referenced_function(at) {
            Some(Choice::Clear(it)) => meanings[0].0 = Meaning::Decl(it.function),
            Some(it) if !self.program.is_prelude(it.function().file) => {
                meanings[0].0 = Meaning::Unbound(Cause::UnknownOverload)
            }
            _ if role == Role::New => meanings.clear(),
            _ => {}
        }
        meanings
    }

    fn super_constructor(&mut self, at: At) -> Meanings {
        let parent = self.value(at);
        let constructor = self.constructor(at.file, parent);
        constructor.map(|it| (Meaning::Decl(it), Reason::Constructor)).into_iter().collect()
    }

    /// Adds a site for each meaning in the project, or else one for the most telling of the rest.
    fn add_sites(&mut self, at: At, meanings: &[(Meaning, Reason)], role: Role, draft: &mut Draft) {
        let mut targets = SmallVec::<[(Symbol, Reason); 2]>::new();
        let mut otherwise = None;
        for &(meaning, reason) in meanings {
            match self.shown_as(meaning, role) {
                Meaning::Decl(target) => targets.push((target, reason)),
                Meaning::Folder(_) => {}
                Meaning::External(library) => {
                    let outcome = Outcome::External(self.library(library, draft));
                    otherwise = otherwise
                        .filter(|it| matches!(it, Outcome::Unbound(Cause::UnknownReceiver)))
                        .or(Some(outcome));
                }
                Meaning::Unbound(cause @ Cause::UnknownReceiver) => {
                    otherwise = Some(Outcome::Unbound(cause))
                }
                Meaning::Unbound(cause) => otherwise = otherwise.or(Some(Outcome::Unbound(cause))),
            }
        }
        let verdict = self.memo.verdict();
        // Most operators are the language's own.
        let otherwise = otherwise.filter(|_| role != Role::Call || !self.is_unspelled(at));
        let mut add = |outcome| draft.links.sites.push(Site { node: at.node, outcome });
        if verdict.too_deep {
            return add(Outcome::Unbound(Cause::TooDeep));
        }
        if targets.is_empty() {
            // Prose may name anything, so what is not bound there is no fault.
            return otherwise.filter(|_| role != Role::Mention).into_iter().for_each(add);
        }
        targets.sort_by_key(|&(target, _)| target);
        targets.dedup_by_key(|&mut (target, _)| target);
        let inferred = verdict.inferred || otherwise.is_some();
        if inferred && targets.len() > MOST_VALUES {
            return add(Outcome::Unbound(Cause::UnknownReceiver));
        }
        let mut all: SmallVec<[_; 4]> =
            targets.iter().map(|&(it, reason)| (it, reason, inferred)).collect();
        if role.invokes() {
            self.add_what_runs(at, &mut all);
        }
        for (target, reason, inferred) in all {
            add(Outcome::Bound { target, inferred, reason });
        }
    }

    /// Adds the functions that a called variable holds, and the constructors of called classes.
    fn add_what_runs(&mut self, at: At, targets: &mut SmallVec<[(Symbol, Reason, bool); 4]>) {
        let named = targets.len();
        if self.semantics(at.file).implicit_receivers
            && let [(target, _, inferred)] = targets[..]
            && let Some(method) = self.called_through(at, target)
        {
            let inferred = inferred || self.memo.replace_inferred(false);
            return targets.push((method, Reason::Value, inferred));
        }
        if !self.semantics(at.file).is_static
            && targets.iter().any(|&(target, ..)| self.holds_by_name(target))
        {
            let value = self.value(at);
            let values =
                Some(self.types.alternatives(value)).filter(|all| all.len() <= MOST_VALUES);
            // If it may also be something else, the one that is known is only a guess.
            let all: Option<SmallVec<[_; 4]>> =
                values.into_iter().flatten().map(|it| self.held_by(it)).collect();
            for held in all.into_iter().flatten() {
                if !targets.iter().any(|&(target, ..)| target == held) {
                    targets.push((held, Reason::Value, true));
                }
            }
        }
        for index in 0..targets.len() {
            let (class, _, inferred) = targets[index];
            if let Some(constructor) = self.constructor_run_by(class)
                && !targets.iter().any(|&(target, ..)| target == constructor)
            {
                let inferred = inferred || self.memo.replace_inferred(false);
                targets.push((constructor, Reason::Constructor, inferred));
            }
        }
        if self.memo.verdict().too_deep {
            targets.truncate(named);
        }
    }

    /// The constructor of the project that a call of `class` runs, if that is a class.
    fn constructor_run_by(&mut self, class: Symbol) -> Option<Symbol> {
        match self.decl(class).kind {
            DeclKind::Class => {}
            DeclKind::Enum if self.semantics(class.file).is_static => {}
            _ => return None,
        }
        let instance = self.instance(class);
        let constructor = self
            .constructor(class.file, instance)
            .filter(|it| !self.program.is_prelude(it.file))?;
        let runs = self.semantics(class.file).has_inherited_constructors()
            || self.owner_of(constructor).map(|it| self.merged_into(it).unwrap_or(it))
                == Some(class);
        runs.then_some(constructor)
    }

    /// The method of the project that runs when `target`, a value, is called at `at`.
    fn called_through(&mut self, at: At, target: Symbol) -> Option<Symbol> {
        (self.decl(target).kind.is_variable() || self.is_singleton(target)).then_some(())?;
        let (value, key) = (self.value(at), self.protocol(at.file, Protocol::Call)?);
        self.class_of(value)?;
        let method = self.lookup(value, Wanted::special(key, at.file))[0].meaning;
        self.in_project(method)
    }

    /// Whether `variable` is given functions and classes by their names. What a call gives is
    /// mostly a wrapper, whose inner function is nobody's idea of the callee.
    fn holds_by_name(&mut self, variable: Symbol) -> bool {
        fn is_named(body: &Body, node: NodeId, depth: u8) -> bool {
            match body[node].expr {
                Expr::Either(left, right) => {
                    depth > 0 && is_named(body, left, depth - 1) && is_named(body, right, depth - 1)
                }
                Expr::Name { .. } | Expr::Member { .. } | Expr::Module(_) => true,
                Expr::Literal(_) | Expr::Decl(_) => true,
                _ => false,
            }
        }
        if !self.decl(variable).kind.is_variable() {
            return false;
        }
        let (body, definition) = (self.body(variable.file), self.with_values(variable));
        let mut values =
            definition.initial.iter().chain(&body[definition.values]).take(MOST_VALUES);
        values.all(|&node| is_named(body, node, 4))
    }

    /// The named function or class of the project that a value of type `ty` is.
    fn held_by(&mut self, ty: Ty) -> Option<Symbol> {
        let ty = self.whole_value(ty);
        let symbol = match self.kind(ty) {
            Type::Function { function, .. } => function,
            Type::Class(instance) => match self.kind(instance) {
                Type::Instance(class, _) | Type::This(class) => class,
                _ => return None,
            },
            _ => return None,
        };
        (self.decl(symbol).is_symbol() && !self.program.is_prelude(symbol.file)).then_some(symbol)
    }

    /// What users are shown for a meaning: a prelude is its library, a module that is one value is
    /// that value, an addition to a type is that type, and writing a property runs its setter.
    fn shown_as(&mut self, meaning: Meaning, role: Role) -> Meaning {
        let Meaning::Decl(symbol) = self.whole(meaning) else { return self.whole(meaning) };
        if let Some(library) = self.library_of(symbol.file) {
            return Meaning::External(library);
        }
        let outline = self.outline(symbol.file);
        let wanted = match (outline[symbol.decl].kind, role) {
            (DeclKind::Getter, Role::Write) => DeclKind::Setter,
            (DeclKind::Setter, role) if role != Role::Write => DeclKind::Getter,
            _ => return Meaning::Decl(self.merged_into(symbol).unwrap_or(symbol)),
        };
        let accessor = outline.twins(symbol.decl).find(|&twin| outline[twin].kind == wanted);
        Meaning::Decl(symbol.sibling(accessor.unwrap_or(symbol.decl)))
    }

    /// Points the site of a call's callee, which so far names the first of its overloads, at the
    /// one that the arguments choose.
    fn settle_overload(&mut self, call: At, callee: NodeId, draft: &mut Draft) {
        let callee = match self.expr(call.to(callee)) {
            Expr::Apply { generic, .. } => generic,
            _ => callee,
        };
        // Only the sites of the arguments lie after it.
        let sites = &mut draft.links.sites;
        let Some(index) = sites
            .iter()
            .rev()
            .take(MOST_ARGUMENT_SITES)
            .take_while(|it| it.node >= callee)
            .position(|it| it.node == callee)
        else {
            return;
        };
        let index = sites.len() - 1 - index;
        let was = match sites[index].outcome {
            Outcome::Bound { target, .. } if !self.decl(target).kind.is_function() => return,
            // The arguments are for what a method without parameters gives.
            Outcome::Bound { target, .. }
                if self.semantics(call.file).omits_parentheses
                    && self.decl(target).flags.contains(Flags::PROPERTY) =>
            {
                return;
            }
            Outcome::Unbound(_) => return,
            outcome => outcome,
        };
        let choice = self.called_signature(call);
        let chosen =
            choice.as_ref().map(|it| self.shown_as(Meaning::Decl(it.function()), Role::Call));
        let verdict = self.memo.verdict();
        let outcome = match (choice, chosen, was) {
            // A generated method that stands for its class leaves the constructor as it is.
            (_, Some(Meaning::Decl(class)), Outcome::Bound { reason: Reason::Constructor, .. })
                if self.decl(class).kind == DeclKind::Class
                    && self.semantics(class.file).implicit_receivers =>
            {
                return;
            }
            (
                Some(Choice::Clear(_) | Choice::Shared(..)),
                Some(Meaning::Decl(target)),
                Outcome::Bound { inferred, reason, .. },
            ) => Outcome::Bound { target, inferred: inferred || verdict.inferred, reason },
            (Some(Choice::Clear(_)), Some(Meaning::Decl(target)), _)
                if self.decl(target).kind.is_function() =>
            {
                Outcome::Bound { target, inferred: verdict.inferred, reason: Reason::Import }
            }
            (Some(Choice::Clear(_)), Some(Meaning::External(library)), _) => {
                Outcome::External(self.library(library, draft))
            }
            (Some(Choice::Elsewhere(_)), ..) => {
                let Some(library) = self.standard_library(call.file) else { return };
                Outcome::External(self.library(library, draft))
            }
            // The class itself is still bound.
            (Some(Choice::Tie(_)), _, Outcome::Bound { reason: Reason::Constructor, .. }) => {
                draft.links.sites.remove(index);
                return;
            }
            (Some(Choice::Tie(_)), _, Outcome::Bound { .. }) => {
                Outcome::Unbound(Cause::UnknownOverload)
            }
            _ => return,
        };
        draft.links.sites[index].outcome = outcome;
    }

    fn link_named_arguments(&mut self, call: At, arguments: &[NodeId], draft: &mut Draft) {
        let (outline, body) = (self.outline(call.file), self.body(call.file));
        if !arguments.iter().any(|&argument| matches!(body[argument].expr, Expr::Named { .. })) {
            return;
        }
        let signature = self.called_signature(call);
        let verdict = self.memo.verdict();
        let Some(Choice::Clear(Signature { function, .. })) = signature else { return };
        if verdict.too_deep || self.program.is_prelude(function.file) {
            return;
        }
        // Where a positional parameter can't be named, it takes such arguments as a table.
        let names_any = !self.has_open_classes(call.file);
        for &node in arguments {
            if let Expr::Named { name, .. } = body[node].expr
                && !body[node].span.is_empty()
                && let Some(target) = self.parameter_named(function, outline.names.key(name))
                && !self.decl(target).flags.contains(Flags::NAMED_REST)
                && (names_any || self.decl(target).flags.contains(Flags::NAMED_ONLY))
            {
                let target = self.field_set_by(target).unwrap_or(target);
                let outcome =
                    Outcome::Bound { target, inferred: verdict.inferred, reason: Reason::Argument };
                draft.links.sites.push(Site { node, outcome });
            }
        }
    }

    /// The field of the project that `parameter` does nothing but set, and takes its type from.
    fn field_set_by(&mut self, parameter: Symbol) -> Option<Symbol> {
        let written = self.body(parameter.file)[parameter.decl].written?;
        let Expr::TypeOf(field) = self.expr(At::within(parameter, written)) else { return None };
        self.decl(parameter).flags.contains(Flags::ASSIGNED).then_some(())?;
        let meaning = self.meaning(At::within(parameter, field));
        self.memo.verdict();
        self.in_project(meaning)
    }

    /// The position of `place` among the file's libraries.
    pub(crate) fn library(&mut self, place: Place, draft: &mut Draft) -> u32 {
        let known = draft.libraries.iter().position(|&other| other == place);
        known.unwrap_or_else(|| {
            let (Module::Library(name) | Module::Standard(name) | Module::Folder(name)) =
                self.module_at(place)
            else {
                return 0;
            };
            draft.libraries.push(place);
            draft.links.libraries.push(Box::from(&**name));
            draft.libraries.len() - 1
        }) as u32
    }
}
