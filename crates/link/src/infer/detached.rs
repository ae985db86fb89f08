//! Methods that are declared for any receiver that fits: extension methods and blankets.

use codefathom_model::{FileId, Outline, Symbol};

use super::{
    Meaning, Wanted,
    members::{Found, Source},
    names::MOST_TWINS,
    scopes::Symbols,
    unify::Bindings,
};
use crate::{
    Binder,
    shared::{Home, Topic},
    types::{At, Ty},
};

impl Binder<'_> {
    /// The methods named `wanted` that are declared for any receiver that fits, and are in scope.
    pub(super) fn detached_methods(&mut self, wanted: Wanted<'_>, receiver: Ty) -> Symbols {
        let all = self.listed(wanted.from, Topic::Detached(wanted.key));
        let mut found = Symbols::new();
        for &method in all.iter().take(MOST_TWINS) {
            if !self.semantics(method.file).implicit_receivers
                && self.is_in_view(method, wanted.from)
                && self.takes_receiver(method, receiver)
            {
                found.push(method);
            }
        }
        // An interface's own method runs only if no block has one.
        found.sort_by_key(|&it| self.providing_interface(it).is_some());
        found
    }

    pub(super) fn detached_method(&mut self, wanted: Wanted<'_>, receiver: Ty) -> Option<Found> {
        let &method = self.detached_methods(wanted, receiver).first()?;
        let mut bindings = Bindings::new(&[], wanted.from);
        if let Some(block) = self.block_of(method) {
            let pattern = self.extended(block);
            self.unify(pattern, receiver, &mut bindings);
        }
        let source = Source::Member {
            env: self.types.list(&bindings.into_env()),
            receiver,
            on_class: false,
        };
        Some(Found { meaning: Meaning::Decl(method), owner: self.class_of(receiver), source })
    }

    fn takes_receiver(&mut self, method: Symbol, receiver: Ty) -> bool {
        if let Some(interface) = self.providing_interface(method) {
            return self.is_covered_by_blanket(interface, receiver);
        }
        let body = self.body(method.file);
        let first = body[body.shape(method.decl).parameters].first();
        let written = first.and_then(|&it| self.written_type_of(method.sibling(it)));
        let Some(wanted) =
            written.or_else(|| self.parent(method).map(|block| self.extended(block)))
        else {
            return false;
        };
        self.aside(|this| this.conversion(method.file, receiver, wanted)).is_some()
    }

    /// Whether the package of `method` is around some code of `from`, or is imported there.
    fn is_in_view(&mut self, method: Symbol, from: FileId) -> bool {
        let outline = self.outline(method.file);
        if let Some(interface) = self.providing_interface(method) {
            return self.is_named_in(interface, from);
        }
        if let Some(block) = self.block_of(method) {
            return self.is_interface_in_view(block, from);
        }
        if self.semantics(from).extends_where_named {
            let holder = self.parent(method).map(|it| self.key_of(it));
            return holder.is_some_and(|it| self.outline(from).names.keys().contains(&it));
        }
        let home = outline.ancestors(method.decl).find_map(|it| self.home(method.sibling(it)));
        let Some(Home { key: package, name, .. }) = home.filter(|it| !it.name.is_empty()) else {
            return true;
        };
        let own = self.outline(from);
        let is_around = self.program.homes(from).iter().any(|it| it.key == *package);
        let imports = |outline: &Outline| {
            outline.imports.iter().any(|it| outline.names[it.specifier] == **name)
        };
        is_around
            || imports(own)
            || self.listed(from, Topic::Globs).iter().any(|it| imports(self.outline(it.file)))
    }

    /// Whether the interface that `block` implements is in scope in `from`.
    fn is_interface_in_view(&mut self, block: Symbol, from: FileId) -> bool {
        let body = self.body(block.file);
        let Some(&node) = body[body.shape(block.decl).interfaces].first() else { return true };
        let interface = self.written(At::within(block, node));
        self.class_of(interface).is_some_and(|it| self.is_named_in(it, from))
    }
}
