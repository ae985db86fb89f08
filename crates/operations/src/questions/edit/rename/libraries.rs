//! Members whose names are not the project's to choose, because a library or the language calls
//! them. Libraries are not read, so this goes by what the project's own code gives away.

use std::collections::BTreeSet;

use codefathom_model::{DeclKind, Flags, Outcome, Span};

use super::group::Group;
use crate::{
    Side,
    code::{DeclRef, File, is_member, tokens},
    error::Result,
};

impl Group<'_, '_> {
    /// Why the name may belong to a library: as objections, and as lesser doubts.
    pub fn library_claims(&mut self) -> Result<(Vec<String>, Vec<String>)> {
        let (code, mut bases) = (self.code, BTreeSet::new());
        for at in self.decls.clone() {
            let (file, decl) = (code.file(at.file)?, code.decl(at)?);
            if let Some(claim) = self.sure_claim(file, at)? {
                return Ok((vec![format!("{} {claim}", code.id(at)?)], Vec::new()));
            }
            if let Some(owner) = code.owner(at)?.filter(|_| is_member(decl))
                && code.kind(owner)? == DeclKind::Interface
                && !decl.flags.contains(Flags::OPTIONAL)
                && let Some(place) = self.library_value_as(owner)?
            {
                let (id, name) = (code.id(owner)?, self.name);
                let claim =
                    format!("{place} uses a library's value as {id}, so that has `{name}` too");
                return Ok((vec![claim], Vec::new()));
            }
            if is_member(decl) && (self.dialect.may_override_unmarked)(decl) {
                for owner in BTreeSet::from_iter(self.relatives(at)?.into_iter().flatten()) {
                    bases.extend(self.library_supertypes(owner)?);
                }
            }
        }
        if bases.is_empty() {
            return Ok(Default::default());
        }
        let (name, bases) = (self.name, Vec::from_iter(bases).join("`, `"));
        let mut references = self.spots.values().flat_map(|it| &it.references);
        let evidence = if self.dialect.is_often_overridden(name)
            || references.any(|it| matches!(it.outcome, Outcome::External(_)))
        {
            "libraries use that name"
        } else if self.sites.is_empty() {
            "nothing in the project uses it"
        } else {
            let note = format!("Libraries are not read: check that `{bases}` has no `{name}`.");
            return Ok((Vec::new(), vec![note]));
        };
        Ok((vec![format!("`{name}` may override a member of `{bases}`: {evidence}")], Vec::new()))
    }

    fn sure_claim(&mut self, file: &File, at: DeclRef) -> Result<Option<&'static str>> {
        let (decl, body) = (&file.outline[at.decl], file.body()?);
        let parameters = file.parameters(at.decl)?;
        let parameters = decl.kind.is_function().then(|| parameters.count());
        let block = decl.parent.filter(|&it| file.outline[it].kind == DeclKind::Extension);
        let is_in_trait_impl = block.is_some_and(|it| !body.shape(it).interfaces.is_empty());
        if !is_member(decl) && !is_in_trait_impl {
            let is_entry = decl.kind == DeclKind::Function && self.dialect.is_entry(self.name);
            return Ok(is_entry.then_some("is run because of its name"));
        }
        if self.dialect.is_hook(self.name, parameters) {
            return Ok(Some("has a name that the language or its library calls"));
        }
        let head = file.source()?.text(Span::new(decl.span.start, decl.signature.end));
        let mut words = tokens(head, file.info.language).map(|it| it.1);
        let is_marked = words.any(|it| matches!(it, "override" | "Override") && it != self.name);
        let first = self.code.first(at)?;
        let is_topmost = self.graph.lineage.next_to(first, Side::Above)?.is_empty();
        Ok(((is_marked || is_in_trait_impl) && is_topmost)
            .then_some("overrides a library's member"))
    }

    /// The supertypes that a type names and the project does not declare.
    fn library_supertypes(&mut self, owner: DeclRef) -> Result<Vec<String>> {
        let mut found = Vec::new();
        for holder in self.code.holders(owner)? {
            let file = self.code.file(holder.file)?;
            let (body, shape) = (file.body()?, file.body()?.shape(holder.decl));
            for &base in body[shape.bases].iter().chain(&body[shape.interfaces]) {
                let named = file.supertype_name(base)?;
                let Some(reference) = file.references_at(named)?.first() else { continue };
                let is_own = matches!(reference.outcome, Outcome::Bound { .. });
                if !is_own && !self.dialect.is_marker(file.spelling(reference)) {
                    found.push(file.code(body[named].span)?);
                }
            }
        }
        if self.dialect.name == "go" {
            found.extend(self.asserted_interfaces(owner)?);
        }
        Ok(found)
    }

    /// The library's interfaces in assertions such as `var _ io.Reader = (*T)(nil)`.
    fn asserted_interfaces(&mut self, owner: DeclRef) -> Result<Vec<String>> {
        let mut found = Vec::new();
        for hit in self.graph.uses(owner)? {
            let file = self.code.file(hit.file)?;
            let source = file.source()?;
            let line = source.line_span(source.line(hit.reference.span.start)).unwrap_or_default();
            let words = source.text(line).split_whitespace().skip_while(|&it| it == "var");
            if let ["_", interface, "=", ..] = Vec::from_iter(words)[..] {
                let mut before = file.references()?.iter().filter(|it| {
                    line.start <= it.span.start && it.span.start < hit.reference.span.start
                });
                if before.any(|it| {
                    matches!(it.outcome, Outcome::External(_))
                        && interface.ends_with(file.spelling(it))
                }) {
                    found.push(interface.to_owned());
                }
            }
        }
        Ok(found)
    }
}
