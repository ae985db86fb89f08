//! Blocks that implement an interface: for one type, or as a blanket for any type that fits.

use codefathom_model::{DeclKind, Expr, FileId, ImportKind, Symbol};

use super::{calls::Signature, names::MOST_TWINS};
use crate::{
    Binder,
    shared::Topic,
    types::{At, Ty},
};

impl Binder<'_> {
    /// Whether `method` is in a block that implements an interface for its type.
    pub(super) fn implements_interface(&mut self, method: Symbol) -> bool {
        self.parent(method).is_some_and(|block| {
            self.decl(block).kind == DeclKind::Extension
                && !self.body(block.file).shape(block.decl).interfaces.is_empty()
        })
    }

    /// Whether `method` implements a library's generic interface for a library's type, as that
    /// library does too, for other arguments.
    pub(super) fn has_rivals_in_library(&mut self, method: Symbol) -> bool {
        let Some(block) = self.parent(method).filter(|_| self.implements_interface(method)) else {
            return false;
        };
        let body = self.body(block.file);
        let interface = body[body.shape(block.decl).interfaces][0];
        let types = [self.extended(block), self.written(At::within(block, interface))];
        !self.program.is_prelude(method.file)
            && matches!(body[interface].expr, Expr::Apply { .. })
            && types.into_iter().all(|it| self.library_name(it).is_some())
    }

    /// The interface that declares `method`.
    pub(super) fn providing_interface(&mut self, method: Symbol) -> Option<Symbol> {
        self.parent(method).filter(|&it| self.decl(it).kind == DeclKind::Interface)
    }

    /// Whether a blanket implements `interface` for `receiver`. Each is listed under the interface's
    /// name, by a marker inside it.
    pub(super) fn is_covered_by_blanket(&mut self, interface: Symbol, receiver: Ty) -> bool {
        let key = self.key_of(interface);
        let markers = self.listed(interface.file, Topic::Extension(key));
        markers.iter().take(MOST_TWINS).any(|&marker| {
            let is_marker = self.decl(marker).kind == DeclKind::Object;
            self.parent(marker).filter(|_| is_marker).is_some_and(|block| {
                let covered = self.extended(block);
                self.implemented_by(block) == Some(interface)
                    && self.aside(|this| this.conversion(block.file, receiver, covered)).is_some()
            })
        })
    }

    fn implemented_by(&mut self, block: Symbol) -> Option<Symbol> {
        let body = self.body(block.file);
        let &node = body[body.shape(block.decl).interfaces].first()?;
        let interface = self.written(At::within(block, node));
        self.class_of(interface)
    }

    /// Whether `from` names `interface`, or may get it from a glob.
    pub(super) fn is_named_in(&mut self, interface: Symbol, from: FileId) -> bool {
        let own = self.outline(from);
        own.names.keys().contains(&self.key_of(interface))
            || own.imports.iter().any(|it| it.kind == ImportKind::Glob)
    }

    /// The method of a project's interface that each of `candidates` is or implements.
    pub(super) fn common_interface_method(
        &mut self,
        candidates: impl Iterator<Item = Signature>,
    ) -> Option<Symbol> {
        let mut common = None;
        for Signature { function, .. } in candidates {
            let holder = self.block_of(function);
            let interface =
                holder.map_or(self.parent(function), |block| self.implemented_by(block))?;
            let key = self.key_of(function);
            let method = self.first_member(interface, key)?;
            if *common.get_or_insert(method) != method {
                return None;
            }
        }
        common.filter(|&it| {
            !self.program.is_prelude(it.file) && self.providing_interface(it).is_some()
        })
    }
}
