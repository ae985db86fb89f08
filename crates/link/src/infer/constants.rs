//! Where classes are open: what a constant means, and which part of a class stands for the whole.
//!
//! Each part of a class is shared as a package of the class's full name, and the top of a file as
//! the package without a name. So one topic lists a member in all parts, and no other part is read.

use codefathom_model::{Cause, DeclKind, Expr, FileId, Key, Role, Space, Symbol};

use super::{Meaning, Wanted, members::Search, names::module_symbol};
use crate::{Binder, Topic, memo::Query, types::At};

impl Binder<'_> {
    /// The constant at `at`: one of the classes around it, an inherited one, or one at the top.
    pub(super) fn constant(&mut self, at: At) -> Meaning {
        let Expr::Name { name, role, space, .. } = self.expr(at) else { return Meaning::ABSENT };
        let (outline, from) = (self.outline(at.file), at.file);
        let wanted =
            Wanted { key: outline.names.key(name), name: &outline.names[name], space, from };
        let around = outline.ancestors(self.body(from).owner_of(at.node));
        let mut innermost = None;
        for decl in around.filter(|&it| outline[it].kind == DeclKind::Class) {
            let class = Symbol { file: from, decl };
            if let Some(found) = self.constant_in(class, wanted) {
                return found;
            }
            innermost = innermost.or(self.home(class).map(|_| class));
        }
        // The ancestors of a class can't be known while its mixins are being looked up.
        let early = (role == Role::Extends).then(|| self.top_constant(wanted)).flatten();
        early
            .or_else(|| self.inherited_constant(innermost?, wanted))
            .or_else(|| self.top_constant(wanted))
            .or_else(|| self.library_around(wanted.name, from))
            .unwrap_or(Meaning::Unbound(Cause::Undeclared))
    }

    /// A constant of `class` or of one of its ancestors.
    pub(super) fn inherited_constant(
        &mut self,
        class: Symbol,
        wanted: Wanted<'_>,
    ) -> Option<Meaning> {
        self.constant_in(class, wanted).or_else(|| {
            let line = self.line_of(class);
            line.into_iter().find_map(|it| self.constant_in(self.class_of(it)?, wanted))
        })
    }

    fn top_constant(&mut self, wanted: Wanted<'_>) -> Option<Meaning> {
        if let Some(shaped) = self.in_prelude(wanted.from, wanted.key) {
            return Some(Meaning::Decl(shaped));
        }
        if self.rules(wanted.from).is_global(wanted.key) {
            return self.standard_library(wanted.from).map(Meaning::External);
        }
        self.constant_in(module_symbol(wanted.from), wanted)
    }

    fn constant_in(&mut self, holder: Symbol, wanted: Wanted<'_>) -> Option<Meaning> {
        // Two scripts may each have a constant of one name.
        let own = self.first_member(holder, wanted.key);
        if let Some(own) = own.filter(|&it| self.decl(it).kind == DeclKind::Constant) {
            return Some(Meaning::Decl(own));
        }
        let package = &self.home(holder)?.name;
        self.constant_in_package(package, wanted)
    }

    /// A constant in the class of this full name. One that is only named on the way to others is
    /// a folder.
    fn constant_in_package(&mut self, name: &str, wanted: Wanted<'_>) -> Option<Meaning> {
        let package = Key::of(name);
        let chief = self.chief_part(package, wanted).map(Meaning::Decl);
        chief.or_else(|| self.subpackage(name, package, wanted))
    }

    /// A member of the class `name`, which the project only adds to: it is made for a folder, or
    /// else is a library's.
    pub(super) fn in_implied_class(&mut self, name: &str, search: Search<'_>) -> Meaning {
        let wanted = search.wanted;
        let own = match wanted.space {
            Space::Any => self.constant_in_package(name, wanted),
            _ => self
                .method_in_package(Key::of(name), Search { on_class: true, ..search })
                .map(Meaning::Decl),
        };
        own.or_else(|| self.library_around(name, wanted.from)).unwrap_or(Meaning::ABSENT)
    }

    /// The library that has the outermost class of `full_name`.
    pub(super) fn library_around(&mut self, full_name: &str, from: FileId) -> Option<Meaning> {
        let library = self.modules(from).in_scope(from, full_name.split('.').next()?)?;
        Some(Meaning::External(self.place(&library)))
    }

    /// The declaration of a constant that is likeliest to be loaded first, whoever asks.
    fn chief_part(&mut self, package: Key, wanted: Wanted<'_>) -> Option<Symbol> {
        let parts = self.listed(wanted.from, Topic::Member(package, wanted.key));
        let chief = match *parts {
            [] => return None,
            [only] => only,
            _ => {
                let family = self.family(wanted.from);
                let prelude = self.program.prelude_file(family, 0);
                let query = Query::Chief(prelude, package, wanted.key);
                let Meaning::Decl(chief) = self.ask_meaning(query, |this| {
                    let modules = this.modules(wanted.from);
                    let chief = parts.iter().min_by_key(|it| modules.rank(it.file, wanted.name));
                    chief.map_or(Meaning::ABSENT, |&it| Meaning::Decl(it))
                }) else {
                    return None;
                };
                chief
            }
        };
        (!self.decl(chief).kind.is_function()).then_some(chief)
    }

    /// The part that stands for the class of which `part` is another.
    pub(super) fn reopened(&mut self, part: Symbol) -> Option<Symbol> {
        (self.decl(part).kind == DeclKind::Class).then_some(())?;
        let full_name = &self.home(part)?.name;
        let (package, name) = full_name.rsplit_once('.').unwrap_or(("", full_name));
        let wanted = Wanted { name, ..Wanted::special(Key::of(name), part.file) };
        let chief = self.chief_part(Key::of(package), wanted)?;
        (chief != part && self.decl(chief).kind == DeclKind::Class).then_some(chief)
    }
}
