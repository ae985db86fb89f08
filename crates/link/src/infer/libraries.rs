//! Modules that are made of a main file and its parts, and that keep their imports to themselves.
//!
//! The globs of such a file are all its directives. Each is a whole module, one name of a module,
//! or either with a name subtracted, and the kind of its import says which way it leads.

use codefathom_model::{DeclId, Expr, FileId, Flags, ImportKind, Key, NodeId, Space, Symbol};

use super::{Meaning, Wanted, names::module_symbol};
use crate::{Binder, memo::Query, types::At};

impl Binder<'_> {
    /// What a name that `file` does not declare means in it.
    pub(super) fn in_library(&mut self, file: FileId, wanted: Wanted<'_>) -> Option<Meaning> {
        let query = Query::InLibrary(file, wanted.key, wanted.space);
        let meaning = self.ask_meaning(query, |this| {
            let in_main_file = |this: &mut Self, main| {
                this.declared_in(main, wanted).or_else(|| this.in_library(main, wanted))
            };
            this.in_parts(file, wanted)
                .or_else(|| this.by_directive(file, ImportKind::Implied, wanted, in_main_file))
                .or_else(|| {
                    this.by_directive(file, ImportKind::Glob, wanted, |this, it| {
                        this.offered(it, wanted)
                    })
                })
                .unwrap_or(Meaning::ABSENT)
        });
        Some(meaning).filter(|it| it.is_bound())
    }

    /// What those who import `file` get under a name.
    pub(super) fn offered(&mut self, file: FileId, wanted: Wanted<'_>) -> Option<Meaning> {
        let meaning = self.ask_meaning(Query::Offered(file, wanted.key, wanted.space), |this| {
            let prefix = this.first_member(module_symbol(file), wanted.key);
            let is_private = |this: &mut Self, it| this.decl(it).flags.contains(Flags::PRIVATE);
            let own = match prefix.is_some_and(|it| is_private(this, it)) {
                true => None,
                false => this.declared_in(file, wanted).or_else(|| this.in_parts(file, wanted)),
            };
            let kind = ImportKind::ReExportAll;
            own.filter(|&it| !matches!(it, Meaning::Decl(it) if is_private(this, it)))
                .or_else(|| {
                    this.by_directive(file, kind, wanted, |this, it| this.offered(it, wanted))
                })
                .unwrap_or(Meaning::ABSENT)
        });
        Some(meaning).filter(|it| it.is_bound())
    }

    /// Whether the members of the extension `block` apply in `from`.
    pub(super) fn is_imported(&mut self, block: Symbol, from: FileId) -> bool {
        if block.file == from || !self.semantics(from).has_libraries {
            return true;
        }
        let wanted = Wanted { space: Space::Any, ..Wanted::special(self.key_of(block), from) };
        self.in_library(from, wanted) == Some(Meaning::Decl(block))
    }

    fn declared_in(&mut self, file: FileId, wanted: Wanted<'_>) -> Option<Meaning> {
        let decl = self.outline(file).member(DeclId::MODULE, wanted.key, false)?;
        Some(self.settle(Symbol { file, decl }, wanted.space)).filter(|it| it.is_bound())
    }

    fn in_parts(&mut self, file: FileId, wanted: Wanted<'_>) -> Option<Meaning> {
        self.by_directive(file, ImportKind::Include, wanted, |this, it| {
            this.declared_in(it, wanted)
        })
    }

    /// The first thing that `look` finds in the modules that `file` names by directives of `kind`.
    fn by_directive(
        &mut self,
        file: FileId,
        kind: ImportKind,
        wanted: Wanted<'_>,
        look: impl Fn(&mut Self, FileId) -> Option<Meaning>,
    ) -> Option<Meaning> {
        let (outline, body) = (self.outline(file), self.body(file));
        body[body.shape(DeclId::MODULE).bases].iter().find_map(|&glob| {
            let (module, is_listed) = self.letting_through(At { file, node: glob }, wanted.key)?;
            let Expr::Module(import) = body[module].expr else { return None };
            (outline[import].kind == kind).then_some(())?;
            match self.imported(file, import) {
                Meaning::Decl(module) => look(self, module.file),
                other => Some(other).filter(|it| is_listed && it.is_bound()),
            }
        })
    }

    /// The module of `glob` unless that leaves the name `key` out, and whether it lists the name.
    fn letting_through(&mut self, glob: At, key: Key) -> Option<(NodeId, bool)> {
        let (outline, body) = (self.outline(glob.file), self.body(glob.file));
        let is_it = |node: NodeId| match body[node].expr {
            Expr::Member { name, .. } => outline.names.key(name) == key,
            _ => false,
        };
        let mut node = glob.node;
        loop {
            match body[node].expr {
                Expr::Operator { right, .. } if is_it(right) => return None,
                Expr::Operator { left, .. } => node = left,
                Expr::Member { object, .. } => return is_it(node).then_some((object, true)),
                _ => return Some((node, false)),
            }
        }
    }

    /// The first library from which `file`, or the main file that it is a part of, may take any name.
    pub(super) fn library_behind(&mut self, file: FileId) -> Option<Meaning> {
        let (outline, body) = (self.outline(file), self.body(file));
        let mut globs = body[body.shape(DeclId::MODULE).bases].iter();
        globs.find_map(|&node| {
            let (module, _) = self.letting_through(At { file, node }, Key::WHOLE_MODULE)?;
            let Expr::Module(import) = body[module].expr else { return None };
            match self.imported(file, import) {
                Meaning::Decl(main) if outline[import].kind == ImportKind::Implied => {
                    self.globbed_library(main.file)
                }
                other => Some(other).filter(|it| matches!(it, Meaning::External(_))),
            }
        })
    }
}
