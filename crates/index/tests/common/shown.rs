//! What a language is seen to do when its fixtures are indexed.

use std::collections::BTreeSet;

use codefathom_index::{Snapshot, index_in_memory};
use codefathom_languages::{Depth, Language};
use codefathom_model::{
    DeclKind, Expr, FileId, ImportTarget, Outcome, RelationKind, Role, references,
};

use super::Fixture;

/// Something that is extracted, or from [`Self::Imports`] on, bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shown {
    Symbols,
    Signatures,
    Docs,
    Annotations,
    Conditions,
    Literals,
    Imports,
    Calls,
    Methods,
    Reads,
    Writes,
    Types,
    Supertypes,
    Overrides,
}

impl Shown {
    /// What every language of this depth must show.
    pub fn promised(depth: Depth) -> &'static [Self] {
        use Shown::*;
        match depth {
            Depth::Types => &[Symbols, Signatures, Docs, Imports, Calls, Reads],
            Depth::Scopes => &[Symbols, Signatures, Docs, Imports, Reads],
            Depth::Outline => &[Symbols],
        }
    }

    pub fn in_fixtures(language: &Language) -> BTreeSet<Self> {
        let mut shown = BTreeSet::new();
        for fixture in Fixture::all_of(language) {
            let index = index_in_memory(fixture.files).expect("a fixture is indexed");
            for (position, info) in index.files().iter().enumerate() {
                if info.has_facts() && info.language.is_some_and(|it| it.name == language.name) {
                    let found = Self::in_file(&index, FileId::new(position), language.is_code());
                    shown.extend(found.expect("its facts can be read"));
                }
            }
        }
        shown
    }

    fn in_file(
        index: &dyn Snapshot,
        file: FileId,
        is_code: bool,
    ) -> Result<Vec<Self>, codefathom_index::Error> {
        let (outline, body, links) = (index.outline(file)?, index.body(file)?, index.links(file)?);
        let symbols = || outline.decls.iter().filter(|it| it.is_symbol());
        let is_literal = |expr| matches!(expr, Expr::Literal(_));
        let is_file = |target| matches!(target, ImportTarget::File(_));
        let seen = [
            (Self::Symbols, symbols().next().is_some()),
            (Self::Signatures, is_code && symbols().any(|it| !it.signature.is_empty())),
            (Self::Docs, outline.decls.iter().any(|it| !it.doc.is_empty())),
            (Self::Annotations, body.shapes.iter().any(|it| !it.decorators.is_empty())),
            (Self::Conditions, !body.guards.is_empty()),
            (Self::Literals, is_code && body.nodes.iter().any(|it| is_literal(it.expr))),
            (Self::Imports, links.imports.iter().any(|it| is_file(it.target))),
        ];
        let mut shown = Vec::from_iter(seen.into_iter().filter(|it| it.1).map(|it| it.0));
        for reference in references(file, outline, body, links) {
            let Outcome::Bound { target, .. } = reference.outcome else { continue };
            let is_method = index.outline(target.file)?[target.decl].kind == DeclKind::Method;
            shown.extend(match reference.role {
                Role::Call if is_method => &[Self::Calls, Self::Methods][..],
                Role::Call | Role::New => &[Self::Calls],
                Role::Read => &[Self::Reads],
                Role::Write => &[Self::Writes],
                Role::Type => &[Self::Types],
                Role::Import => &[Self::Imports],
                _ => &[],
            });
        }
        shown.extend(links.relations.iter().filter_map(|it| match it.kind {
            RelationKind::Overrides => Some(Self::Overrides),
            RelationKind::Implements if outline[it.from].kind.is_function() => {
                Some(Self::Overrides)
            }
            RelationKind::Extends | RelationKind::Implements => Some(Self::Supertypes),
            RelationKind::Fills | RelationKind::Merges => None,
        }));
        Ok(shown)
    }
}
