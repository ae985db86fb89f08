//! Where documents quote the name of a symbol.
//!
//! Prose has no scopes, so a mention is matched as a name that a person types would be.

use codefathom_index::Term;
use codefathom_model::{DeclId, Expr, FileId, FileRole, Literal, Span, is_distinctive};
use rustc_hash::FxHashMap;

use crate::{
    Code, Site, Tier, Usage,
    code::{DeclRef, File},
    error::Result,
    naming,
    site::Detail,
};

/// A name in a document that may mean some symbol.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Mention {
    pub file: FileId,
    /// The name, with its qualifiers.
    pub span: Span,
    /// Whether it can hardly mean anything else.
    pub is_sure: bool,
}

/// The mentions of `symbol`, in order.
pub(crate) fn of(code: &Code, symbol: DeclRef) -> Result<Vec<Mention>> {
    if symbol.decl == DeclId::MODULE
        || code.info(symbol.file).is_outline()
        || !code.decl(symbol)?.is_symbol()
    {
        return Ok(Vec::new());
    }
    let name = code.file(symbol.file)?.key(symbol.decl);
    let (mut found, mut fits) = (Vec::new(), FxHashMap::default());
    for id in code.snapshot().files_with(Term::Mentions(name))? {
        if !code.info(id).is_prose() {
            continue;
        }
        let file = code.file(id)?;
        for node in &file.body()?.nodes {
            if let Expr::Literal(Literal::String(it)) = node.expr
                && file.outline.names.key(it) == name
            {
                let written = file.source()?.text(node.span);
                let fit = match fits.get(written) {
                    Some(&known) => known,
                    None => *fits.entry(written).or_insert(fit(code, written, symbol)?),
                };
                let is_sure = match fit {
                    Fit::Other => continue,
                    Fit::Among => false,
                    Fit::Alone => looks_like_code(file, node.span)?,
                };
                found.push(Mention { file: id, span: node.span, is_sure });
            }
        }
    }
    found.sort_by_key(|it| (it.file, it.span.start));
    Ok(found)
}

/// How a name fits a symbol.
#[derive(Clone, Copy)]
enum Fit {
    Alone,
    Among,
    Other,
}

fn fit(code: &Code, written: &str, symbol: DeclRef) -> Result<Fit> {
    let written = written.replace('\\', ".");
    let parts = Vec::from_iter(naming::split(&written));
    // What a name starts with may be a variable, or a package that passes the symbol on.
    for dropped in 0..parts.len() {
        let mut meanings = naming::in_code(code, &parts[dropped..].join("."))?;
        if meanings.is_empty() {
            continue;
        }
        // Docs speak of the product, whatever its tests and examples declare.
        if meanings.iter().any(|it| code.info(it.file).role == FileRole::Source) {
            meanings.retain(|it| code.info(it.file).role == FileRole::Source);
        }
        if !meanings.contains(&symbol) {
            break;
        }
        let is_foreign = dropped > 0 && !is_own(code, &parts[..dropped], &parts[dropped..], symbol);
        let is_alone = !is_foreign
            && code.info(symbol.file).role == FileRole::Source
            && are_overloads(code, &meanings, symbol)?;
        return Ok(if is_alone { Fit::Alone } else { Fit::Among });
    }
    Ok(Fit::Other)
}

/// Whether `name` is the project's although its `qualifiers` do not lead to `symbol`.
fn is_own(code: &Code, qualifiers: &[&str], name: &[&str], symbol: DeclRef) -> bool {
    let is_on_path = |part: &&str| code.path(symbol.file).split(['/', '.']).any(|it| it == *part);
    let is_variable = matches!(qualifiers, [only] if only.starts_with(char::is_lowercase));
    qualifiers.iter().all(is_on_path) || (is_variable && name.iter().any(|it| is_distinctive(it)))
}

fn are_overloads(code: &Code, meanings: &[DeclRef], symbol: DeclRef) -> Result<bool> {
    let symbols = code.file(symbol.file)?.symbols()?;
    let name = |it: &DeclRef| &symbols.id(it.decl).plain;
    Ok(meanings.iter().all(|it| it.file == symbol.file && name(it) == name(&symbol)))
}

/// A plain word in backquotes is as often a command, an option or a value.
fn looks_like_code(file: &File, name: Span) -> Result<bool> {
    let source = file.source()?;
    let written = source.text(name);
    let (before, after) =
        (&source.all()[..name.start as usize], &source.all()[name.end as usize..]);
    // A role or a directive of Sphinx.
    let is_marked =
        [":`", ":: "].iter().any(|it| before.trim_end_matches(['~', '.']).ends_with(it));
    let is_type = written.starts_with(char::is_uppercase) && written.contains(char::is_lowercase);
    Ok(is_marked
        || is_type
        || after.starts_with('(')
        || is_distinctive(written)
        || naming::split(written).count() > 1)
}

impl Mention {
    pub fn site(&self, code: &Code, symbol: DeclRef, detail: Detail) -> Result<Site> {
        let (file, target) = (code.file(self.file)?, code.brief(symbol)?);
        let offset = self.span.end.saturating_sub(target.name.len() as u32);
        let (tier, reason) = match self.is_sure {
            true => (Tier::Inferred, "a document quotes a name that only this symbol has"),
            false => (Tier::Possible, "a document quotes a name that may mean something else"),
        };
        let mut site = Site::at(file, offset, &target.name, Usage::Mention, tier)?;
        site.reason = detail.explain.then(|| reason.to_owned());
        if !detail.concise {
            site.enclosing = Some(code.brief(file.at(file.symbols()?.enclosing(offset)))?);
            site.code = Some(file.line_at(offset)?);
            site.target = self.is_sure.then_some(target);
        }
        Ok(site)
    }
}
