//! What a name means: through scopes and aliases, and among its namesakes.

use codefathom_model::{Cause, DeclId, DeclKind, Expr, FileId, Flags, Space, Symbol};

use super::Wanted;
use crate::{
    Binder,
    memo::Query,
    types::{At, Place},
};

/// More declarations of one name than this are not told apart.
pub const MOST_TWINS: usize = 64;

/// What a name stands for, with aliases followed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Meaning {
    Decl(Symbol),
    Folder(Place),
    External(Place),
    Unbound(Cause),
}

impl Meaning {
    /// The scope or module has nothing of that name.
    pub const ABSENT: Self = Self::Unbound(Cause::NotExported);

    pub fn is_bound(self) -> bool {
        !matches!(self, Self::Unbound(_))
    }

    pub fn decl(self) -> Option<Symbol> {
        if let Self::Decl(symbol) = self { Some(symbol) } else { None }
    }
}

pub(super) fn module_symbol(file: FileId) -> Symbol {
    Symbol { file, decl: DeclId::MODULE }
}

impl Binder<'_> {
    /// The declaration that `meaning` is, unless that is a prelude's.
    pub(crate) fn in_project(&self, meaning: Meaning) -> Option<Symbol> {
        meaning.decl().filter(|it| !self.program.is_prelude(it.file))
    }

    /// Whether `meaning` is a declaration with all of `flags`.
    pub(crate) fn is_flagged(&mut self, meaning: Meaning, flags: Flags) -> bool {
        meaning.decl().is_some_and(|it| self.decl(it).flags.contains(flags))
    }

    /// What the name, member, module or declaration at `at` stands for.
    pub(crate) fn meaning(&mut self, at: At) -> Meaning {
        match self.expr(at) {
            Expr::Name { binding: Some(decl), space, .. } => {
                self.settle(Symbol { file: at.file, decl }, space)
            }
            Expr::Name { .. } if self.semantics(at.file).is_static => {
                self.members_at(at)[0].meaning
            }
            Expr::Name { .. } if self.has_open_classes(at.file) => self.constant(at),
            Expr::Name { name, space, .. } => {
                let names = &self.outline(at.file).names;
                self.free_name(Wanted {
                    key: names.key(name),
                    name: &names[name],
                    space,
                    from: at.file,
                })
            }
            Expr::Member { .. } => {
                let found = self.members_at(at);
                let first = found.iter().find(|it| it.meaning.is_bound()).or(found.first());
                first.map_or(Meaning::Unbound(Cause::UnknownReceiver), |it| it.meaning)
            }
            Expr::Module(import) => self.imported(at.file, import),
            // An import's path that may be relative, or else absolute.
            Expr::Either(relative, absolute) if self.semantics(at.file).implicit_receivers => {
                match self.meaning(at.to(relative)) {
                    Meaning::External(_) | Meaning::Unbound(_) => self.meaning(at.to(absolute)),
                    found => found,
                }
            }
            Expr::Keyword(name) => {
                let key = self.outline(at.file).names.key(name);
                self.in_prelude(at.file, key).map_or(Meaning::ABSENT, Meaning::Decl)
            }
            Expr::Decl(decl) => Meaning::Decl(Symbol { file: at.file, decl }),
            _ => Meaning::Unbound(Cause::UnknownReceiver),
        }
    }

    /// What the declarations of one name, starting at `first`, stand for in `space`.
    #[inline]
    pub(crate) fn settle(&mut self, first: Symbol, space: Space) -> Meaning {
        let decl = self.decl(first);
        if decl.twin.is_none() && decl.kind != DeclKind::Alias && self.is_in(first, space) {
            return Meaning::Decl(first);
        }
        self.settle_twins(first, space)
    }

    #[inline]
    fn is_in(&mut self, symbol: Symbol, space: Space) -> bool {
        let kind = self.decl(symbol).kind;
        kind.is_in(space)
            && match space {
                Space::Generic(count) => {
                    let body = self.body(symbol.file);
                    body[body.shape(symbol.decl).type_parameters].len() == usize::from(count)
                }
                // Where enumerators leak into the scope around them, none hides a type.
                Space::Type if kind == DeclKind::EnumMember => {
                    !self.semantics(symbol.file).includes_text
                }
                _ => true,
            }
    }

    /// A function, class or import is preferred to a variable, which is mostly its fallback.
    fn settle_twins(&mut self, first: Symbol, space: Space) -> Meaning {
        let (outline, is_static) = (self.outline(first.file), self.semantics(first.file).is_static);
        let (mut best, mut best_rank) = (Meaning::ABSENT, 0);
        for twin in outline.twins(first.decl).take(MOST_TWINS) {
            let (kind, twin) = (outline[twin].kind, first.sibling(twin));
            let meaning = match kind {
                DeclKind::Alias => self.aliased_in(twin, space),
                _ if self.is_in(twin, space) => Meaning::Decl(twin),
                // JavaScript uses a function where a type is wanted.
                DeclKind::Function
                    if space == Space::Type && !is_static && outline[first.decl].twin.is_none() =>
                {
                    Meaning::Decl(twin)
                }
                _ => continue,
            };
            let rank = match meaning {
                Meaning::ABSENT if is_static => continue,
                Meaning::Decl(_) if kind.is_variable() || kind == DeclKind::Namespace => 2,
                // A function hides a type of its name.
                Meaning::Decl(_) if is_static && space == Space::Value && !kind.is_function() => 2,
                Meaning::Decl(_) | Meaning::Folder(_) => return meaning,
                Meaning::External(_) => 3,
                Meaning::Unbound(_) => 1,
            };
            if rank > best_rank {
                (best, best_rank) = (meaning, rank);
            }
        }
        best
    }

    fn aliased_in(&mut self, alias: Symbol, space: Space) -> Meaning {
        let meaning = self.ask_meaning(Query::Alias(alias), |this| {
            match this.body(alias.file)[alias.decl].initial {
                Some(node) => this.meaning(At::within(alias, node)),
                None => Meaning::ABSENT,
            }
        });
        let narrowed = match meaning {
            Meaning::Decl(symbol) if symbol.decl != DeclId::MODULE => {
                self.namesake_in(symbol, space)
            }
            // A module may share its name with a function that it holds.
            Meaning::Decl(_)
                if matches!(space, Space::Value | Space::Function | Space::Macro)
                    && self.semantics(alias.file).is_static =>
            {
                Meaning::ABSENT
            }
            other => other,
        };
        if narrowed != meaning && narrowed == Meaning::ABSENT {
            self.imported_again(alias, space)
        } else {
            narrowed
        }
    }

    /// What else the name that `alias` imports means in its module, in `space`.
    fn imported_again(&mut self, alias: Symbol, space: Space) -> Meaning {
        let (outline, body) = (self.outline(alias.file), self.body(alias.file));
        let Some(Expr::Member { object, name, .. }) =
            body[alias.decl].initial.map(|it| body[it].expr)
        else {
            return Meaning::ABSENT;
        };
        let wanted = Wanted {
            key: outline.names.key(name),
            name: &outline.names[name],
            space,
            from: alias.file,
        };
        self.ask_meaning(Query::InScope(alias, wanted.key, space), |this| {
            let module = this.value(At::within(alias, object));
            Some(this.lookup(module, wanted)[0].meaning)
                .filter(|it| matches!(it, Meaning::Decl(_)))
                .unwrap_or(Meaning::ABSENT)
        })
    }

    /// An import takes both a type and a value of one name; this picks the one in `space`.
    pub(super) fn namesake_in(&mut self, symbol: Symbol, space: Space) -> Meaning {
        let outline = self.outline(symbol.file);
        let decl = &outline[symbol.decl];
        if decl.kind.is_in(space) {
            return Meaning::Decl(symbol);
        }
        let key = outline.names.key(decl.name);
        let first = decl.parent.and_then(|parent| outline.member(parent, key, false));
        let twins = outline.twins(first.unwrap_or(symbol.decl).min(symbol.decl)).take(MOST_TWINS);
        let other = twins
            .filter(|&twin| outline[twin].kind != DeclKind::Alias)
            .find(|&twin| outline[twin].kind.is_in(space));
        if other.is_none() && self.semantics(symbol.file).is_static {
            return Meaning::ABSENT;
        }
        // JavaScript uses a function or a variable where a type is wanted.
        Meaning::Decl(symbol.sibling(other.unwrap_or(symbol.decl)))
    }
}
