//! Names and members where receivers may go unnamed and extensions are found by scope.
//!
//! A name's candidates are listed from the inside out, and a call means the first that takes its
//! arguments. Nothing is learned from the candidates that are passed over, so they are worked out
//! aside.

use codefathom_model::{Cause, DeclId, DeclKind, Expr, Flags, NodeId, Role, Space, Symbol};
use smallvec::SmallVec;

use super::{
    Meaning, Wanted,
    calls::{Call, Signatures},
    conversions::cost,
    levels::{Level, Levels},
    members::{Found, Founds, Source},
    names::MOST_TWINS,
    unify::Bindings,
};
use crate::{
    Binder, Protocol, Topic,
    types::{At, Env, Ty, Type},
};

/// A name that is being looked for, and what it may mean so far.
struct Quest<'n> {
    at: At,
    wanted: Wanted<'n>,
    role: Role,
    call: Option<Call>,
    levels: Levels,
    /// The extensions of the name that are in scope, once they are needed.
    extensions: Option<Founds>,
    /// Each with whether it is only likely to be meant.
    candidates: SmallVec<[(Found, bool); 4]>,
    /// The extensions that may or may not fit their receiver, which count only if nothing else does.
    doubtful: Founds,
    /// The nearest receiver's miss that is no proof, as some of its members are unknown.
    vague: Option<Found>,
    /// Whether nothing at all is known of the members of some receiver on the way.
    is_blind: bool,
    /// Whether the nearest candidate takes the arguments, so that no other matters.
    is_settled: bool,
}

impl Quest<'_> {
    fn is_over(&self) -> bool {
        self.is_settled
            || (self.call.is_none() && self.candidates.iter().any(|(_, is_guess)| !is_guess))
            || self.candidates.len() > MOST_TWINS
    }
}

impl Binder<'_> {
    /// What the unbound name or the member at `at` means.
    pub(super) fn through_receivers(&mut self, at: At) -> Option<Found> {
        let (object, name, role, space) = match self.expr(at) {
            Expr::Name { name, role, space, .. } => (None, name, role, space),
            Expr::Member { space: Space::Type, .. }
            | Expr::Member { role: Role::Import | Role::Mention, space: Space::Any, .. } => {
                return None;
            }
            Expr::Member { object, name, role, space, .. } => (Some(object), name, role, space),
            _ => return None,
        };
        let names = &self.outline(at.file).names;
        let wanted = Wanted { key: names.key(name), name: &names[name], space, from: at.file };
        let receiver = object.map(|it| self.value(at.to(it)));
        let (found, is_guess) = self.aside(|this| this.best_candidate(at, receiver, wanted, role));
        if is_guess {
            self.memo.infer();
        }
        Some(found)
    }

    /// The type of the name or member at `at`. Naming a method may be all that it takes to call it.
    pub(super) fn value_through_receivers(&mut self, at: At) -> Ty {
        let found = self.members_at(at);
        let ty = self.members_type(&found);
        let (
            Meaning::Decl(function),
            Expr::Name { role, space, .. } | Expr::Member { role, space, .. },
        ) = (found[0].meaning, self.expr(at))
        else {
            return ty;
        };
        let decl = self.decl(function);
        let is_run = decl.kind.is_function()
            && match self.call_of(at, role) {
                Some(call) => decl.flags.contains(Flags::PROPERTY) && !call.arguments.is_empty(),
                None => space != Space::Function,
            };
        if !is_run {
            return ty;
        }
        let (call, all) = (Call::implied(at.file, &[]), self.signatures(at.file, ty, false));
        let bare = all.into_iter().find(|&it| self.takes_count(it, &call));
        bare.map_or(ty, |it| self.result_of_call(it, &call))
    }

    /// Whether calling the library's name at `at` most likely constructs what it names.
    pub(super) fn is_capitalised_callee(&mut self, at: At) -> bool {
        let (Expr::Name { name, .. } | Expr::Member { name, .. }) = self.expr(at) else {
            return false;
        };
        self.semantics(at.file).implicit_receivers
            && self.outline(at.file).names[name].starts_with(char::is_uppercase)
    }

    /// The call whose callee is at `at`. Only its arguments lie between them.
    fn call_of(&mut self, at: At, role: Role) -> Option<Call> {
        let is_implied = role == Role::Declare && matches!(self.expr(at), Expr::Member { .. });
        (role == Role::Call || is_implied).then_some(())?;
        let body = self.body(at.file);
        let is_it = |&node: &NodeId| match body[node].expr {
            Expr::Call { callee, .. } => match body[callee].expr {
                Expr::Apply { generic, .. } if generic == at.node => true,
                _ => callee == at.node,
            },
            _ => false,
        };
        let node = (at.node.index()..body.nodes.len()).map(NodeId::new).find(is_it)?;
        Some(self.call_at(at.to(node))?.0)
    }

    fn best_candidate(
        &mut self,
        at: At,
        receiver: Option<Ty>,
        wanted: Wanted<'_>,
        role: Role,
    ) -> (Found, bool) {
        let mut quest = Quest {
            at,
            wanted,
            role,
            call: self.call_of(at, role),
            levels: Levels::new(),
            extensions: None,
            candidates: SmallVec::new(),
            doubtful: Founds::new(),
            vague: None,
            is_blind: false,
            is_settled: false,
        };
        let Some(receiver) = receiver else {
            self.open_levels(&mut quest);
            for level in quest.levels.clone() {
                self.add_level(level, &mut quest);
                if quest.is_over() {
                    break;
                }
            }
            return self.applicable(&mut quest).unwrap_or_else(|| (self.undeclared(&quest), false));
        };
        if matches!(self.kind(receiver), Type::Function { .. })
            && self.protocol(at.file, Protocol::Call) == Some(wanted.key)
        {
            return (self.builtin_property(at.file, receiver), false);
        }
        self.add_level(Level::Receiver(receiver), &mut quest);
        self.add_viewed(receiver, &mut quest);
        let miss = match self.kind(receiver) {
            Type::Folder(_) | Type::Module(_) => Found::of(Meaning::ABSENT),
            _ => Found::miss(Cause::NoSuchMember),
        };
        self.applicable(&mut quest).unwrap_or((quest.vague.unwrap_or(miss), false))
    }

    /// A library's type may have the member itself, so there a view only makes it possible.
    fn add_viewed(&mut self, receiver: Ty, quest: &mut Quest<'_>) {
        let has_views = self.protocol(quest.at.file, Protocol::Views).is_some();
        if !has_views || !quest.candidates.is_empty() || self.class_of(receiver).is_none() {
            return;
        }
        self.open_levels(quest);
        let Some(found) = self.through_view(receiver, &quest.levels, quest.wanted) else { return };
        match quest.vague {
            Some(_) => quest.vague = Some(Found::miss(Cause::UnknownReceiver)),
            None => self.add_plain(found, true, quest),
        }
    }

    fn open_levels(&mut self, quest: &mut Quest<'_>) {
        if quest.levels.is_empty() {
            let owner = self.body(quest.at.file).owner_of(quest.at.node);
            quest.levels = self.levels(quest.at, owner, quest.wanted.space, quest.role);
        }
    }

    /// A name that nothing in scope declares: a library's, or a member that can't be seen.
    fn undeclared(&mut self, quest: &Quest<'_>) -> Found {
        let Quest { wanted, vague, .. } = *quest;
        let (meaning, rules) = (self.beyond_scopes(wanted), self.rules(wanted.from));
        let is_sure = !matches!(meaning, Meaning::External(_) | Meaning::Unbound(_))
            || rules.is_global(wanted.key)
            || rules.looks_global(wanted.name);
        vague.filter(|_| !is_sure).unwrap_or(Found::of(meaning))
    }

    fn add_level(&mut self, level: Level, quest: &mut Quest<'_>) {
        let (was_blind, was_empty) = (quest.is_blind, quest.candidates.is_empty());
        let is_guess = was_blind || (quest.vague.is_some() && quest.call.is_some());
        for found in self.on_level(level, quest.wanted, quest.role) {
            match (found.meaning, level) {
                (Meaning::Unbound(Cause::NoSuchMember | Cause::NotExported), _) => {}
                (Meaning::Unbound(_) | Meaning::External(_), Level::Receiver(receiver)) => {
                    quest.vague = quest.vague.or(Some(found));
                    quest.is_blind |= self.class_of(receiver).is_none();
                }
                _ => self.add_plain(found, is_guess, quest),
            }
        }
        if let (true, Some(call), Some(&(nearest, _))) =
            (was_empty, &quest.call, quest.candidates.first())
        {
            let callee = self.member_type(nearest);
            let mut signatures = self.signatures(call.from, callee, false).into_iter();
            quest.is_settled =
                signatures.any(|it| self.takes_count(it, call) && self.may_fit(it, call));
        }
        let Level::Receiver(receiver) = level else { return };
        let has_no_value = matches!(self.kind(receiver), Type::Folder(_) | Type::Super { .. });
        if has_no_value || quest.wanted.space == Space::Type || quest.is_over() {
            return;
        }
        let receiver = match self.kind(receiver) {
            // A reference to an extension names the type that it extends.
            Type::Class(instance)
                if quest.role == Role::Read && quest.wanted.space == Space::Function =>
            {
                instance
            }
            _ => self.as_object(receiver),
        };
        self.add_extensions(receiver, was_blind, quest);
        // An object of a library that is being set up has the property, and not what is around it.
        if quest.role == Role::Write && matches!(self.kind(receiver), Type::External(_, Some(_))) {
            quest.candidates.extend(quest.vague.map(|it| (it, false)));
        }
    }

    /// Adds `found`, unless it can only be used with a receiver of its own.
    fn add_plain(&mut self, found: Found, is_guess: bool, quest: &mut Quest<'_>) {
        let mut add = |found: Found| {
            if quest.candidates.iter().all(|it| it.0.meaning != found.meaning) {
                quest.candidates.push((found, is_guess));
            }
        };
        let Meaning::Decl(symbol) = found.meaning else { return add(found) };
        let (kind, wanted) = (self.decl(symbol).kind, quest.wanted);
        if !kind.is_variable() && !kind.is_function() {
            return self
                .class_as_value(symbol, found, wanted, &quest.call)
                .into_iter()
                .for_each(add);
        }
        let Some(plain) = self.plain_overload(found, wanted, quest.role, &quest.call) else {
            return;
        };
        add(self.factory_or_class(symbol, plain, wanted, &quest.call).unwrap_or(plain));
    }

    /// The overload of `found` that stands for those that are no extensions. Without a call, it is
    /// the one that reading or writing the name runs.
    fn plain_overload(
        &mut self,
        found: Found,
        wanted: Wanted<'_>,
        role: Role,
        call: &Option<Call>,
    ) -> Option<Found> {
        let mut all = self.visible_namesakes(found, wanted);
        all.retain(|&mut it| !self.has_receiver(it));
        let found = Found { meaning: Meaning::Decl(*all.first()?), ..found };
        if !self.decl(all[0]).kind.is_function() || wanted.space == Space::Function {
            return Some(found);
        }
        let ty = self.member_type(found);
        let implied =
            Call::implied(wanted.from, &[Ty::UNKNOWN][..usize::from(role == Role::Write)]);
        let mut signatures = self.signatures(wanted.from, ty, false).into_iter();
        let fitting =
            signatures.find(|&it| self.takes_count(it, call.as_ref().unwrap_or(&implied)));
        if (call.is_none() || fitting.is_none())
            && let Some(field) = self.field_in_place_of(fitting, found, wanted)
        {
            return Some(field);
        }
        Some(match (fitting, found.source) {
            (Some(it), Source::Member { receiver, on_class, .. }) => Found {
                meaning: Meaning::Decl(it.function),
                source: Source::Member { env: it.env, receiver, on_class },
                ..found
            },
            (Some(it), _) => Found { meaning: Meaning::Decl(it.function), ..found },
            // An accessor with other parameters is none.
            (None, _) if wanted.space == Space::Data => return None,
            (None, _) => found,
        })
    }

    /// `found`, and the functions or else the properties that share its name and scope.
    fn visible_namesakes(&mut self, found: Found, wanted: Wanted<'_>) -> SmallVec<[Symbol; 4]> {
        let Meaning::Decl(symbol) = found.meaning else { return SmallVec::new() };
        let (is_function, mut all) = (self.decl(symbol).kind.is_function(), self.namesakes(symbol));
        all.retain(|&mut it| {
            let kind = self.decl(it).kind;
            it != symbol && if is_function { kind.is_function() } else { kind.is_variable() }
        });
        all.insert(0, symbol);
        all.retain(|&mut it| !self.is_hidden_from(it, wanted));
        all
    }

    fn add_extensions(&mut self, receiver: Ty, is_guess: bool, quest: &mut Quest<'_>) {
        let extensions = quest.extensions.take().unwrap_or_else(|| self.extensions_in_scope(quest));
        let is_unknown =
            !receiver.is_known() || matches!(self.kind(receiver), Type::External(_, None));
        let from = quest.wanted.from;
        for &found in &extensions {
            let mut best = None;
            for extension in self.visible_namesakes(found, quest.wanted) {
                let Some(extended) = self.extended_or_wrapped(extension) else { continue };
                let is_library = self.program.is_prelude(extension.file);
                let cost = match is_unknown {
                    true => {
                        self.fits_any_receiver(extension, extended, quest).then_some(cost::PERHAPS)
                    }
                    // A library's type that is not known to be a collection has members of its own.
                    false => self
                        .conversion(from, receiver, extended)
                        .filter(|&it| !is_library || !cost::is_doubtful(it)),
                };
                if is_unknown && !is_library {
                    quest.vague = Some(Found::miss(Cause::UnknownReceiver));
                }
                if let Some(cost) = cost.filter(|&it| best.is_none_or(|(_, _, least)| it < least)) {
                    best = Some((extension, extended, cost));
                }
            }
            let Some((extension, extended, cost)) = best else { continue };
            let mut bindings = Bindings::new(&[], from);
            self.unify(extended, receiver, &mut bindings);
            let mut env = bindings.into_env();
            if let Source::Member { env: own, .. } = found.source {
                env.extend(self.types.items(own));
            }
            // The choice among overloads binds their own parameters.
            let is_generic =
                self.has_receiver(extension) && self.decl(extension).kind.is_function();
            let env = match (is_generic, found.source) {
                (true, Source::Member { env, .. }) => env,
                (true, _) => Env::EMPTY,
                (false, _) => self.types.list(&env),
            };
            let found = Found {
                meaning: Meaning::Decl(extension),
                owner: self.class_of(receiver),
                source: Source::Member { env, receiver, on_class: false },
            };
            match cost::is_doubtful(cost) {
                true => quest.doubtful.push(found),
                false => quest.candidates.push((found, is_guess)),
            }
        }

        quest.extensions = Some(extensions);
    }

    /// Whether `extension` is meant though the receiver's type is unknown: it takes any receiver,
    /// or the file has gone out of its way to import it.
    fn fits_any_receiver(&mut self, extension: Symbol, extended: Ty, quest: &Quest<'_>) -> bool {
        let Quest { at, wanted, .. } = *quest;
        let takes_all =
            matches!(self.kind(extended), Type::Parameter(it) if self.bound(it) == Ty::UNKNOWN);
        let own = self.outline(at.file).member(DeclId::MODULE, wanted.key, false);
        let is_named =
            own.is_some() && self.parent(extension).is_some_and(|it| self.home(it).is_some());
        !self.is_unspelled(at) && (takes_all || is_named)
    }

    /// The type that `member` extends: by itself, or as a member of a class that wraps it unasked.
    fn extended_or_wrapped(&mut self, member: Symbol) -> Option<Ty> {
        self.extended_by(member).or_else(|| {
            let class = self.wrapper_of(member)?;
            let wrapped = self.first_parameter(class)?;
            self.written_type_of(wrapped)
        })
    }

    fn wrapper_of(&mut self, member: Symbol) -> Option<Symbol> {
        self.parent(member).filter(|&it| {
            let class = self.decl(it);
            class.kind == DeclKind::Class && class.flags.contains(Flags::RECEIVER)
        })
    }

    /// The declarations of the name that are in scope and may be extensions, nearest first.
    fn extensions_in_scope(&mut self, quest: &mut Quest<'_>) -> Founds {
        self.open_levels(quest);
        let (wanted, mut all) = (quest.wanted, Founds::new());
        for &level in &quest.levels {
            for found in self.on_level(level, wanted, quest.role) {
                let is_new = all.iter().all(|it| it.meaning != found.meaning);
                if is_new
                    && self.visible_namesakes(found, wanted).iter().any(|&it| self.has_receiver(it))
                {
                    all.push(found);
                }
            }
        }
        for &member in self.listed(wanted.from, Topic::Detached(wanted.key)).iter().take(MOST_TWINS)
        {
            if self.wrapper_of(member).is_some_and(|class| self.is_on_levels(class, quest)) {
                all.push(Found::of(Meaning::Decl(member)));
            }
        }
        all
    }

    fn is_on_levels(&mut self, class: Symbol, quest: &Quest<'_>) -> bool {
        let (key, name) = (self.key_of(class), self.outline(class.file).name_of(class.decl));
        let wanted = Wanted { key, name, space: Space::Type, from: quest.wanted.from };
        quest.levels.iter().any(|&level| {
            self.on_level(level, wanted, Role::Type)
                .iter()
                .any(|it| it.meaning == Meaning::Decl(class))
        })
    }

    /// The first candidate that can be used as the name is. Types are compared only among rivals.
    fn applicable(&mut self, quest: &mut Quest<'_>) -> Option<(Found, bool)> {
        quest.candidates.extend(quest.doubtful.drain(..).map(|it| (it, true)));
        let Some(call) = quest.call.as_ref().filter(|_| !quest.is_settled) else {
            return quest.candidates.first().copied();
        };
        let mut counted = SmallVec::<[((Found, bool), Signatures); 2]>::new();
        let (mut opaque, mut other) = (None, None);
        for &candidate in &quest.candidates {
            let ty = self.member_type(candidate.0);
            let mut signatures = self.signatures(call.from, ty, false);
            let is_parameterless = candidate
                .0
                .meaning
                .decl()
                .map(|it| self.decl(it))
                .is_some_and(|it| it.flags.contains(Flags::PROPERTY) && it.kind.is_function());
            let is_callable = !signatures.is_empty();
            signatures.retain(|&mut it| self.takes_count(it, call));
            if !signatures.is_empty() {
                counted.push((candidate, signatures));
            } else if is_parameterless || !(is_callable || self.class_of(ty).is_some()) {
                opaque = opaque.or(Some(candidate));
            } else if quest.vague.is_none() || !matches!(self.kind(ty), Type::Function { .. }) {
                other = other.or(Some(candidate).filter(|_| is_callable || quest.vague.is_none()));
            }
        }
        let has_rivals = counted.len() > 1;
        let fitting =
            counted.iter().find(|it| has_rivals && it.1.iter().any(|&it| self.may_fit(it, call)));
        // What can't be seen into may well take the arguments, and hides what is further out.
        let is_first = |it: &(Found, bool)| it.0.meaning == quest.candidates[0].0.meaning;
        let hiding = opaque.filter(is_first).filter(|it| {
            quest.wanted.space == Space::Value || matches!(it.0.meaning, Meaning::External(_))
        });
        hiding.or(fitting.or(counted.first()).map(|it| it.0)).or(opaque).or(other)
    }
}
