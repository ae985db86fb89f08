//! What a reference does, and how well its target is known.

use codefathom_index::Term;
use codefathom_model::{Cause, DeclId, DeclKind, Key, Outcome, Reason, Reference, Role};

use super::{Code, DeclRef, File, symbols::is_member};
use crate::{Tier, Usage, error::Result};

impl Code<'_> {
    pub(crate) fn tier(&self, file: &File, reference: &Reference) -> Result<Tier> {
        Ok(match reference.outcome {
            Outcome::Bound { inferred: false, .. } => Tier::Exact,
            Outcome::Bound { inferred: true, .. } => Tier::Inferred,
            Outcome::External(_) => Tier::External,
            Outcome::Unbound(cause) => match reference.name.filter(|_| cause.leaves_possible()) {
                Some(name) if self.has_member(file.family(), file.outline.names.key(name))? => {
                    Tier::Possible
                }
                _ => Tier::Unresolved,
            },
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
            Role::Extends => Usage::Extends,
            Role::Implements => Usage::Implements,
            Role::Import => Usage::Import,
            Role::Export => Usage::Export,
        })
    }

    fn constructs(&self, reference: &Reference) -> Result<bool> {
        Ok(match reference.outcome {
            Outcome::Bound { reason: Reason::Constructor, .. } => true,
            Outcome::Bound { target, .. } => self.kind(target)? == DeclKind::Class,
            _ => false,
        })
    }

    pub(crate) fn kind(&self, at: DeclRef) -> Result<DeclKind> {
        Ok(if at.decl == DeclId::MODULE { DeclKind::Module } else { self.decl(at)?.kind })
    }

    /// The members called `name` in a family of languages, which a possible site may mean.
    pub(crate) fn members_named(&self, family: usize, name: Key) -> Result<Vec<DeclRef>> {
        let mut members = Vec::new();
        for file in self.files_with(Term::Declares(name))? {
            if file.family() == family {
                let names = &file.outline.names;
                let decls = file.outline.decls();
                let named =
                    decls.filter(|(_, decl)| names.key(decl.name) == name && is_member(decl));
                members.extend(named.map(|(id, _)| file.at(id)));
            }
        }
        Ok(members)
    }

    fn has_member(&self, family: usize, name: Key) -> Result<bool> {
        if let Some(&known) = self.member_names.borrow().get(&(family, name)) {
            return Ok(known);
        }
        let found = !self.members_named(family, name)?.is_empty();
        self.member_names.borrow_mut().insert((family, name), found);
        Ok(found)
    }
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
        Cause::TooDeep => ("too_deep", "inference went too deep"),
    }
}
