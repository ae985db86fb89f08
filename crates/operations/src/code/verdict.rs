//! What a reference does, and how well its target is known.

use std::rc::Rc;

use codefathom_index::Term;
use codefathom_model::{Cause, Decl, DeclId, DeclKind, Key, Outcome, Reason, Reference, Role};
use rustc_hash::FxHashMap;

use super::{Code, DeclRef, File, symbols::follows_dot};
use crate::{Tier, Usage, error::Result};

impl Code<'_> {
    pub(crate) fn tier(&self, file: &File, reference: &Reference) -> Result<Tier> {
        Ok(match reference.outcome {
            Outcome::Bound { inferred: false, .. } => Tier::Exact,
            Outcome::Bound { inferred: true, .. } => Tier::Inferred,
            Outcome::External(_) => Tier::External,
            Outcome::Unbound(_) if self.namesakes(file, reference)?.is_empty() => Tier::Unresolved,
            Outcome::Unbound(_) => Tier::Possible,
        })
    }

    pub(crate) fn usage(&self, reference: &Reference) -> Result<Usage> {
        Ok(match reference.role {
            Role::Call if reference.name.is_some() && self.constructs(reference)? => Usage::New,
            Role::Call => Usage::Call,
            Role::New => Usage::New,
            Role::Read => Usage::Read,
            Role::Write | Role::Declare => Usage::Write,
            Role::Type => Usage::Type,
            Role::Decorator => Usage::Decorator,
            Role::Jsx => Usage::Jsx,
            Role::Mention => Usage::Mention,
            Role::Extends => Usage::Extends,
            Role::Implements => Usage::Implements,
            Role::Import => Usage::Import,
            Role::Export => Usage::Export,
        })
    }

    /// What a library calls the target of an external reference, if the code tells.
    pub(crate) fn qualified_name(
        &self,
        file: &File,
        reference: &Reference,
    ) -> Result<Option<String>> {
        let Outcome::External(library) = reference.outcome else { return Ok(None) };
        let name = self.wiring.library_name(file.id, reference.node)?;
        // A crate may go by another name here, and a pointer passes on the members of its target.
        let library = file.library(library)?.replace('-', "_");
        let is_rust = file.info.language.is_some_and(|it| it.name == "rust");
        let is_foreign = |name: &str| {
            let is_standard = |it: &str| ["alloc", "core", "std"].contains(&it);
            let first = name.split('.').next().unwrap_or(name);
            is_rust && first != library && !(is_standard(first) && is_standard(&library))
        };
        Ok(name.filter(|it| !is_foreign(it) && !it.starts_with("typing.Any.")))
    }

    fn constructs(&self, reference: &Reference) -> Result<bool> {
        Ok(match reference.outcome {
            Outcome::Bound { reason: Reason::Constructor, .. } => true,
            Outcome::Bound { target, .. } => {
                matches!(self.kind(target)?, DeclKind::Class | DeclKind::EnumMember)
            }
            _ => false,
        })
    }

    pub(crate) fn kind(&self, at: DeclRef) -> Result<DeclKind> {
        Ok(if at.decl == DeclId::MODULE { DeclKind::Module } else { self.decl(at)?.kind })
    }

    /// The members that a possible site may mean; none for any other site.
    pub(crate) fn namesakes(&self, file: &File, reference: &Reference) -> Result<Rc<Vec<DeclRef>>> {
        match (reference.outcome, reference.name) {
            (Outcome::Unbound(cause), Some(name)) if cause.leaves_possible() => {
                let (family, name) = (file.family(), file.outline.names.key(name));
                self.members_named(Wanted {
                    family,
                    name,
                    overloads: cause == Cause::UnknownOverload,
                })
            }
            _ => Ok(Rc::default()),
        }
    }

    fn members_named(&self, wanted: Wanted) -> Result<Rc<Vec<DeclRef>>> {
        let members = &mut *self.members.borrow_mut();
        if !members.is_complete && !members.by_name.contains_key(&wanted) {
            if members.by_name.len() < LOOK_UPS {
                members.by_name.insert(wanted, Rc::default());
                for file in self.files_with(Term::Declares(wanted.name))? {
                    members.add(file, |key| key == wanted);
                }
            } else {
                *members = Members { is_complete: true, ..Members::default() };
                for (id, _) in self.infos().filter(|(_, info)| info.is_code()) {
                    members.add(self.file(id)?, |_| true);
                }
            }
        }
        Ok(members.by_name.get(&wanted).cloned().unwrap_or_default())
    }
}

/// After this many names, reading every outline once is cheaper than searching for the next.
const LOOK_UPS: usize = 200;

/// What a possible site asks for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Wanted {
    family: usize,
    name: Key,
    /// Functions of any owner, and not members of any kind.
    overloads: bool,
}

/// What possible sites may mean.
#[derive(Default)]
pub(super) struct Members {
    by_name: FxHashMap<Wanted, Rc<Vec<DeclRef>>>,
    is_complete: bool,
}

impl Members {
    fn add(&mut self, file: &File, is_wanted: impl Fn(Wanted) -> bool) {
        for (id, decl) in file.outline.decls() {
            for (overloads, fits) in [(false, follows_dot(decl)), (true, is_overloadable(decl))] {
                let key = Wanted { family: file.family(), name: file.key(id), overloads };
                if fits && is_wanted(key) {
                    Rc::make_mut(self.by_name.entry(key).or_default()).push(file.at(id));
                }
            }
        }
    }
}

/// Whether a call that fits several overloads of its name may mean the declaration.
pub(crate) fn is_overloadable(decl: &Decl) -> bool {
    decl.is_symbol() && decl.kind.is_function()
}

/// A cause's name in JSON, and its meaning.
pub(crate) fn cause_words(cause: Cause) -> (&'static str, &'static str) {
    match cause {
        Cause::UnknownReceiver => ("unknown_receiver", "the receiver's type is unknown"),
        Cause::UnknownSupertype => ("unknown_supertype", "the receiver has an unknown supertype"),
        Cause::NoSuchMember => ("no_such_member", "the receiver's type has no such member"),
        Cause::Undeclared => ("undeclared", "no scope declares the name"),
        Cause::MissingModule => ("missing_module", "the module is not in the index"),
        Cause::NotExported => ("not_exported", "the module does not export the name"),
        Cause::Ambiguous => ("ambiguous", "several files declare the name globally"),
        Cause::UnknownOverload => ("unknown_overload", "the arguments single out no overload"),
        Cause::TooDeep => ("too_deep", "inference went too deep"),
    }
}
