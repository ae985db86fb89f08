//! The functions that compete for a call: namesakes, inherited ones and extension methods.

use codefathom_model::{Builtin, DeclKind, FileId, Flags, Symbol};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Wanted, calls::Signature, scopes::Symbols};
use crate::{Binder, types::Env};

impl Binder<'_> {
    /// The functions that a call of `first` chooses among: its namesakes, then inherited ones, then
    /// extension methods.
    pub(super) fn overload_set(
        &mut self,
        first: Signature,
        from: FileId,
        out: &mut SmallVec<[Signature; 2]>,
    ) {
        let function = first.function;
        let (decl, key) = (self.decl(function), self.key_of(function));
        if !decl.is_symbol() {
            return out.push(first);
        }
        if self.semantics(from).implicit_receivers {
            return self.overloads_of_one_level(first, from, out);
        }
        let receiver = first.receiver.filter(|_| first.makes.is_none());
        let (owner, given) = (self.owner_of(function), receiver.and_then(|it| self.class_of(it)));
        if receiver.is_none() || given == owner || !self.is_extension_method(function) {
            for function in self.own_overloads(function, from) {
                // Called as a member of its own class, an extension method is a plain function.
                let receiver = first.receiver.filter(|_| !self.is_extension_method(function));
                out.push(Signature { function, receiver, ..first });
            }
        }
        let semantics = self.semantics(from);
        let inherits =
            first.makes.is_none() && semantics.members_in_scope && !semantics.includes_text;
        if let Some(class) = given.or(owner).filter(|_| inherits) {
            self.inherited_overloads(first, class, from, out);
        }
        if let Some(receiver) = receiver.filter(|_| !semantics.has_open_types) {
            let mut detached = self.detached_methods(Wanted::special(key, from), receiver);
            if !semantics.members_in_scope {
                // A blanket never overlaps with what a type has itself, and hides the interface's default.
                let is_detached = detached.contains(&function);
                out.retain(|_| !is_detached);
                detached.retain(|&mut it| {
                    is_detached && (it == function || self.providing_interface(it).is_none())
                });
            }
            out.extend(detached.into_iter().map(|function| Signature { function, ..first }));
        }
        out.extend(Some(first).filter(|_| out.is_empty()));
    }

    /// Where extensions are found by scope, they compete with each other and with no member.
    fn overloads_of_one_level(
        &mut self,
        first: Signature,
        from: FileId,
        out: &mut SmallVec<[Signature; 2]>,
    ) {
        let (function, start) = (first.function, out.len());
        let own = self.own_overloads(function, from);
        out.push(first);
        // A local function has nothing to do with its namesake in another block.
        if !own.contains(&function) {
            return;
        }
        out.extend(
            own.into_iter()
                .filter(|&it| it != function)
                .map(|function| Signature { function, ..first }),
        );
        let is_extension = self.has_receiver(function);
        let class =
            first.receiver.and_then(|it| self.class_of(it)).or_else(|| self.owner_of(function));
        if let Some(class) = class.filter(|_| first.makes.is_none() && !is_extension) {
            self.inherited_overloads(first, class, from, out);
        }
        let rivals: SmallVec<[_; 4]> = out.drain(start + 1..).collect();
        out.extend(rivals.into_iter().filter(|it| self.has_receiver(it.function) == is_extension));
    }

    fn own_overloads(&mut self, function: Symbol, from: FileId) -> Symbols {
        let (semantics, mut own) = (self.semantics(from), self.namesakes(function));
        own.retain(|&mut it| self.decl(it).kind.is_function());
        if own.len() < 2 || self.program.is_prelude(function.file) {
            return own;
        }
        if semantics.includes_text {
            // A definition elsewhere is known here by its prototype, which also has the defaults.
            own.retain(|&mut it| {
                let is_declared =
                    self.parent(it).is_some_and(|it| self.decl(it).kind != DeclKind::Extension);
                it == function
                    || (is_declared && (self.includes(from, it.file) || it.file == function.file))
            });
            own.sort_by_key(|&it| !self.decl(it).flags.contains(Flags::BODILESS));
            let mut defined = FxHashSet::default();
            own.retain(|&mut it| defined.insert(self.definition_of(it).unwrap_or(it)));
            // A macro leaves no function of its name to be called, nor a choice between its forms.
            let is_macro = self.decl(function).flags.contains(Flags::MACRO);
            own.retain(|&mut it| {
                it == function || !(is_macro || self.decl(it).flags.contains(Flags::MACRO))
            });
        } else if semantics.has_open_types {
            let side = |this: &mut Self, it| this.decl(it).flags & Flags::STATIC;
            own.retain(|&mut it| {
                self.is_visible(it, from) && side(self, it) == side(self, function)
            });
            // Of two that take the same, the one that was found is the nearer.
            own.sort_by_key(|&it| it != function);
        } else if semantics.members_in_scope {
            let is_partial = self
                .owner_of(function)
                .is_some_and(|it| self.decl(it).flags.contains(Flags::PARTIAL));
            own.retain(|&mut it| {
                it.file == from || is_partial || !self.decl(it).flags.contains(Flags::PRIVATE)
            });
        } else {
            // Namesakes in one block are for different platforms.
            own.dedup_by_key(|it| self.parent(*it));
            // An inherent method hides those of traits.
            own.truncate(if self.implements_interface(function) { own.len() } else { 1 });
        }
        if own.is_empty() { Symbols::from_slice(&[function]) } else { own }
    }

    /// Adds the namesakes of `first` that `class` inherits from beyond the type that declares it.
    fn inherited_overloads(
        &mut self,
        first: Signature,
        class: Symbol,
        from: FileId,
        out: &mut SmallVec<[Signature; 2]>,
    ) {
        let (key, owner) = (self.key_of(first.function), self.owner_of(first.function));
        let mut ancestors: Symbols =
            self.ancestry(class).into_iter().filter_map(|it| self.class_of(it)).collect();
        // A prelude's class leaves its methods to the interfaces that it implements.
        let is_library_class = |this: &mut Self, it: Symbol| {
            this.program.is_prelude(it.file) && this.decl(it).kind == DeclKind::Class
        };
        let has_interface_members = self.semantics(class.file).inherits_from_interfaces
            || self.decl(class).kind == DeclKind::Interface
            || ancestors.iter().chain([&class]).any(|&it| is_library_class(self, it));
        ancestors
            .retain(|&mut it| has_interface_members || self.decl(it).kind != DeclKind::Interface);
        ancestors.extend(self.builtin_class(class.file, Builtin::Object));
        let after = ancestors.iter().position(|&it| Some(it) == owner).map_or(0, |it| it + 1);
        for &base in &ancestors[after..] {
            let parts = self.holders_of(base, key);
            let Some(inherited) = parts.into_iter().find_map(|part| self.first_member(part, key))
            else {
                continue;
            };
            let env = first.receiver.and_then(|it| self.upcast(it, base)).unwrap_or(Env::EMPTY);
            for function in self.namesakes(inherited) {
                let decl = self.decl(function);
                let is_hidden = function.file != from
                    && decl.flags.contains(Flags::PRIVATE)
                    && !self.program.is_prelude(function.file);
                if decl.kind.is_function() && !is_hidden {
                    out.push(Signature { function, env, ..first });
                }
            }
        }
    }

    pub(super) fn is_extension_method(&mut self, function: Symbol) -> bool {
        self.has_receiver(function)
            && (self.decl(function).flags.contains(Flags::STATIC)
                || self.semantics(function.file).implicit_receivers)
    }

    pub(super) fn has_receiver(&mut self, function: Symbol) -> bool {
        let (outline, body) = (self.outline(function.file), self.body(function.file));
        body[body.shape(function.decl).parameters]
            .first()
            .is_some_and(|&it| outline[it].flags.contains(Flags::RECEIVER))
    }
}
