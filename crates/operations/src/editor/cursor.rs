//! The name under an editor's cursor: what it means, and where else that is written.

use std::collections::BTreeMap;

use codefathom_model::{DeclId, FileId, ImportId, ImportTarget, Reference, Span};

use super::{Item, Stretch, file_at, item, name_span, stretch};
use crate::{
    Code, Side, Symbol, Tier,
    code::{DeclRef, File},
    error::Result,
    graph::{Graph, Lineage},
    naming,
    questions::refs::{Use, uses},
};

/// How many candidates a hover names for a possible site.
const MOST_CANDIDATES: usize = 5;

/// A name that is written in a file.
pub struct Cursor<'c, 'a> {
    pub(super) code: &'c Code<'a>,
    pub(super) file: &'c File<'a>,
    pub(super) span: Span,
    /// What it means. None, unless it is bound in the project.
    pub(super) symbols: Vec<DeclRef>,
    reference: Option<&'c Reference>,
}

/// All that is known of a name.
#[derive(Debug, Clone)]
pub struct Hover {
    /// What it means.
    pub meanings: Vec<Description>,
    /// Its tier and the reason, unless it is exact.
    pub doubt: Option<(Tier, String)>,
    /// The first of the members that a possible site may mean.
    pub candidates: Vec<Symbol>,
}

/// A symbol in a few lines.
#[derive(Debug, Clone)]
pub struct Description {
    /// The symbol, with its signature.
    pub symbol: Symbol,
    /// The name of its language.
    pub language: &'static str,
    /// Its doc comment.
    pub doc: Option<String>,
}

impl<'c, 'a> Cursor<'c, 'a> {
    /// The name that holds the byte at `offset`, or else ends there.
    pub fn at(code: &'c Code<'a>, path: &str, offset: u32) -> Result<Option<Self>> {
        let Some(file) = file_at(code, path)? else { return Ok(None) };
        match (Self::on(code, file, offset)?, offset.checked_sub(1)) {
            (None, Some(before)) => Self::on(code, file, before),
            (found, _) => Ok(found),
        }
    }

    fn on(code: &'c Code<'a>, file: &'c File<'a>, offset: u32) -> Result<Option<Self>> {
        let reference = file.references()?.iter().find(|it| it.span.contains(offset));
        let mut span = reference.map(|it| it.span);
        for (id, decl) in file.outline.decls() {
            let is_near = offset.checked_sub(decl.name_start);
            if is_near.is_some_and(|it| (it as usize) < file.outline.name_of(id).len()) {
                span = span.or(Some(name_span(code, file.at(id))?).filter(|it| !it.is_empty()));
            }
        }
        if let Some(span) = span {
            let symbols = naming::named_at(code, file, offset)?;
            return Ok(Some(Self { code, file, span, symbols, reference }));
        }
        for link in file.shown_imports()? {
            if let ImportTarget::File(target) = link.target
                && file.outline[link.import].span.contains(offset)
                && let span = specifier_span(file, link.import)?
                && span.contains(offset)
            {
                let symbols = vec![naming::module(target)];
                return Ok(Some(Self { code, file, span, symbols, reference }));
            }
        }
        Ok(None)
    }

    /// Where the name is written.
    pub fn name(&self) -> Stretch {
        stretch(self.code, self.file.id, self.span)
    }

    /// The symbols that it means.
    pub fn items(&self) -> Result<Vec<Item>> {
        self.symbols.iter().map(|&at| item(self.code, at)).collect()
    }

    /// Those that are types.
    pub fn types(&self) -> Result<Vec<Item>> {
        Ok(self.items()?.into_iter().filter(|it| it.symbol.kind.is_type()).collect())
    }

    /// Where its symbols are declared, a definition before its prototypes.
    pub fn definitions(&self) -> Result<Vec<Stretch>> {
        let spans = self.declared()?.into_iter();
        Ok(spans.map(|(file, span)| stretch(self.code, file, span)).collect())
    }

    /// Where they are used in code, in order.
    pub fn references(&self, with_declarations: bool) -> Result<Vec<Stretch>> {
        let (code, mut graph) = (self.code, Graph::new(self.code));
        let mut found = BTreeMap::new();
        for &symbol in &self.symbols {
            for it in uses(code, &mut graph, symbol)? {
                let (file, span) = match it {
                    Use::Named(hit) => (hit.file, hit.reference.span),
                    Use::Filled(property) => (property.file, name_span(code, property)?),
                    Use::Imported(file, it) => (file, specifier_span(code.file(file)?, it)?),
                    Use::Mentioned(mention) => (mention.file, mention.span),
                };
                found.insert((file, span.start), span);
            }
        }
        for (file, span) in self.declared()? {
            // An assignment may be a declaration and a use at once.
            found.remove(&(file, span.start));
            found.extend(with_declarations.then_some(((file, span.start), span)));
        }
        Ok(found.into_iter().map(|((file, _), span)| stretch(code, file, span)).collect())
    }

    /// All their subtypes or overrides.
    pub fn implementations(&self) -> Result<Vec<Stretch>> {
        let (code, mut lineage) = (self.code, Lineage::new(self.code));
        let mut below = Vec::new();
        for &symbol in &self.symbols {
            below.extend(lineage.all(symbol, Side::Below)?.iter().map(|kin| kin.symbol));
        }
        below.sort_unstable();
        below.dedup();
        below.into_iter().map(|at| Ok(stretch(code, at.file, name_span(code, at)?))).collect()
    }

    /// What it means, and how well that is known.
    pub fn hover(&self) -> Result<Hover> {
        let (code, file) = (self.code, self.file);
        let meanings = self.symbols.iter().map(|&at| describe(code, at)).collect::<Result<_>>()?;
        let mut hover = Hover { meanings, doubt: None, candidates: Vec::new() };
        let Some(reference) = self.reference else { return Ok(hover) };
        let tier = code.tier(file, reference)?;
        if tier != Tier::Exact {
            hover.doubt = Some((tier, code.explain(file, reference)?));
        }
        if tier == Tier::Possible {
            for &member in code.namesakes(file, reference)?.iter().take(MOST_CANDIDATES) {
                hover.candidates.push(code.brief(member)?);
            }
        }
        Ok(hover)
    }

    fn declared(&self) -> Result<Vec<(FileId, Span)>> {
        let mut spans = Vec::new();
        for &symbol in &self.symbols {
            for place in self.code.places(symbol)? {
                spans.push((place.file, name_span(self.code, place)?));
            }
        }
        Ok(spans)
    }
}

fn describe(code: &Code, at: DeclRef) -> Result<Description> {
    let (info, mut doc) = (code.info(at.file), None);
    if at.decl != DeclId::MODULE || info.has_facts() {
        // A prototype may have the comment that its definition lacks.
        for place in code.places(at)? {
            if doc.is_none() {
                doc = code.file(place.file)?.doc(place.decl)?;
            }
        }
    }
    let language = info.language.map_or("", |it| it.name);
    Ok(Description { symbol: code.describe(at, false)?, language, doc })
}

/// Where an import names its module; all of it, if that is not written in one piece.
fn specifier_span(file: &File, import: ImportId) -> Result<Span> {
    let import = &file.outline[import];
    let (statement, specifier) =
        (file.source()?.text(import.span), &file.outline.names[import.specifier]);
    let is_apart = |&(at, _): &(usize, &str)| {
        !statement[..at].ends_with(char::is_alphanumeric)
            && !statement[at + specifier.len()..].starts_with(char::is_alphanumeric)
    };
    Ok(statement.match_indices(specifier).find(is_apart).map_or(import.span, |(at, _)| {
        let start = import.span.start + at as u32;
        Span::new(start, start + specifier.len() as u32)
    }))
}
