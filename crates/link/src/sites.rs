//! Turns what a file's imports, names and members mean into its links.

use codefathom_model::{
    Body, Cause, DeclId, DeclKind, Expr, FileId, Flags, ImportKind, ImportLink, ImportTarget,
    Links, NodeId, Outcome, Reason, Role, Site, Symbol,
};
use smallvec::SmallVec;

use crate::{
    Binder, Module,
    infer::Meaning,
    types::{At, Place, Ty, Type},
};

/// An inferred value that may be more things than this is too vague to bind.
const MOST_VALUES: usize = 4;

type Meanings = SmallVec<[(Meaning, Reason); 2]>;

#[derive(Default)]
struct Draft {
    links: Links,
    libraries: Vec<Place>,
}

impl Binder<'_> {
    pub(crate) fn link_sites(&mut self, file: FileId) -> Links {
        let mut draft = Draft::default();
        self.link_imports(file, &mut draft);
        let (outline, body) = (self.outline(file), self.body(file));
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
                Expr::Name { role, .. } => (self.name_meanings(at), role),
                Expr::Member { role, .. } => (self.member_meanings(at), role),
                Expr::Super { role: Role::Call, .. } => (self.super_constructor(at), Role::Read),
                Expr::Call { arguments, .. } => {
                    self.link_named_arguments(at, &body[arguments], &mut draft);
                    continue;
                }
                _ => continue,
            };
            self.add_sites(at, &meanings, role, &mut draft);
        }
        draft.links.sites.sort_by_key(|site| site.node);
        draft.links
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
            let is_module = |owner: &Symbol| owner.decl == DeclId::MODULE;
            let reason =
                found.owner.filter(|it| !is_module(it)).map_or(Reason::Import, Reason::Receiver);
            if !meanings.iter().any(|&(meaning, _)| meaning == found.meaning) {
                meanings.push((found.meaning, reason));
            }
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
        if targets.iter().any(|&(target, ..)| self.holds_by_name(target)) {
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
            if self.decl(class).kind == DeclKind::Class {
                let instance = self.instance(class);
                let constructor = self.constructor(class.file, instance);
                let own = constructor.filter(|it| !self.program.is_prelude(it.file));
                if let Some(own) =
                    own.filter(|&own| !targets.iter().any(|&(target, ..)| target == own))
                {
                    targets.push((
                        own,
                        Reason::Constructor,
                        inferred || self.memo.replace_inferred(false),
                    ));
                }
            }
        }
        if self.memo.verdict().too_deep {
            targets.truncate(named);
        }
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
        let body = self.body(variable.file);
        let definition = &body[variable.decl];
        let mut values =
            definition.initial.iter().chain(&body[definition.values]).take(MOST_VALUES);
        self.decl(variable).kind.is_variable() && values.all(|&node| is_named(body, node, 4))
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

    fn link_named_arguments(&mut self, call: At, arguments: &[NodeId], draft: &mut Draft) {
        let (outline, body) = (self.outline(call.file), self.body(call.file));
        if !arguments.iter().any(|&argument| matches!(body[argument].expr, Expr::Named { .. })) {
            return;
        }
        let signature = self.called_signature(call);
        let verdict = self.memo.verdict();
        let Some(function) = signature.map(|it| it.function) else { return };
        if verdict.too_deep || self.program.is_prelude(function.file) {
            return;
        }
        for &node in arguments {
            if let Expr::Named { name, .. } = body[node].expr
                && let Some(target) = self.parameter_named(function, outline.names.key(name))
                && !self.decl(target).flags.contains(Flags::NAMED_REST)
            {
                let outcome =
                    Outcome::Bound { target, inferred: verdict.inferred, reason: Reason::Argument };
                draft.links.sites.push(Site { node, outcome });
            }
        }
    }

    fn link_imports(&mut self, file: FileId, draft: &mut Draft) {
        let (outline, modules) = (self.outline(file), self.program.imports(file));
        let mut names = outline.imported_names.iter().peekable();
        for ((import, written), module) in outline.imports().zip(modules) {
            let mut targets = SmallVec::<[ImportTarget; 2]>::new();
            while let Some(name) = names.next_if(|name| name.import == import) {
                let Some(original) = name.original else { continue };
                let submodule = self.imported_submodule(file, module, &outline.names[original]);
                targets
                    .extend(submodule.map(ImportTarget::File).filter(|it| !targets.contains(it)));
            }
            let own = match module {
                Module::File(target) => ImportTarget::File(*target),
                Module::Folder(_) => ImportTarget::Folder,
                Module::Missing => ImportTarget::Missing,
                Module::Library(_) | Module::Standard(_) => {
                    let place = self.place(module);
                    let library = self.library(place, draft);
                    match module {
                        Module::Library(_) => ImportTarget::Library(library),
                        _ => ImportTarget::Standard(library),
                    }
                }
            };
            // `from . import a` in a package's own file, or from a folder, loads just `a`.
            if targets.is_empty()
                || ![ImportTarget::Folder, ImportTarget::File(file)].contains(&own)
            {
                targets.insert(0, own);
            }
            if written.kind != ImportKind::Implied {
                draft
                    .links
                    .imports
                    .extend(targets.into_iter().map(|target| ImportLink { import, target }));
            }
        }
        self.memo.verdict();
    }

    /// The position of `place` among the file's libraries.
    fn library(&mut self, place: Place, draft: &mut Draft) -> u32 {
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
