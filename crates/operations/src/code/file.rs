//! One file's facts and links, joined with its text.

use std::{
    borrow::Cow,
    cell::OnceCell,
    sync::{Arc, OnceLock},
};

use codefathom_index::{FileInfo, Snapshot};
use codefathom_languages::Dialect;
use codefathom_model::{
    Body, Decl, DeclId, DeclKind, Expr, FileId, Flags, Guard, Key, Links, NodeId, Outline,
    Reference, Site, Span, references,
};
use rustc_hash::FxHashMap;

use super::{
    DeclRef, get_or_try_init,
    regions::Regions,
    source::Source,
    symbols::{SymbolTable, Symbols},
    tidy::{Syntax, clip, one_line},
};
use crate::error::Result;

/// A call longer than this many bytes shows the functions among its arguments by their heads.
const LONG_CALL: u32 = 200;
/// A receiver longer than this many characters is shown by its end.
const LONG_RECEIVER: usize = 80;
/// No line of shown code has more characters, so that a table of data cannot flood an answer.
const LONGEST_LINE: usize = 2000;

/// For more sites than this, it is faster to work out all references of their file.
const FEW_SITES: usize = 16;

/// A file that has facts. All but the outline is read on first use.
pub(crate) struct File<'a> {
    pub id: FileId,
    pub info: &'a FileInfo,
    pub outline: &'a Outline,
    snapshot: &'a dyn Snapshot,
    has_overloads: OnceCell<bool>,
    lasting: &'a Lasting,
    references: OnceCell<Vec<Reference>>,
    sites: OnceCell<FxHashMap<DeclId, Vec<NodeId>>>,
    guards: OnceCell<Regions<&'a Guard>>,
}

/// What is derived from a file once, for all questions until it is linked again.
#[derive(Default)]
struct Lasting {
    source: OnceLock<Source>,
    symbols: OnceLock<SymbolTable>,
    /// Its symbols, by name and then in order.
    by_name: OnceLock<Vec<(Key, DeclId)>>,
}

fn kept<T>(cell: &OnceLock<T>, derive: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => derive().map(|value| cell.get_or_init(|| value)),
    }
}

impl<'a> File<'a> {
    pub fn open(snapshot: &'a dyn Snapshot, id: FileId) -> Result<Self> {
        let lasting = snapshot.derived(id).get_or_init(|| Arc::new(Lasting::default()));
        Ok(Self {
            id,
            info: &snapshot.files()[id.index()],
            outline: snapshot.outline(id)?,
            snapshot,
            has_overloads: OnceCell::new(),
            lasting: lasting.downcast_ref().expect("nothing else is kept there"),
            references: OnceCell::new(),
            sites: OnceCell::new(),
            guards: OnceCell::new(),
        })
    }

    pub fn path(&self) -> &'a str {
        &self.info.path
    }

    pub fn dialect(&self) -> &'static Dialect {
        self.info.language.map_or(&Dialect::PLAIN, |language| language.dialect)
    }

    /// The languages that can import it.
    pub fn family(&self) -> usize {
        self.info.language.map_or(usize::MAX, |language| language.family())
    }

    /// Whether functions of one name are different symbols. A `.h` file is C++ if it declares what
    /// C cannot.
    pub fn has_overloads(&self) -> bool {
        use DeclKind::*;
        let is_cpp =
            |decl: &Decl| matches!(decl.kind, Namespace | Method | Constructor | TypeParameter);
        *self.has_overloads.get_or_init(|| {
            self.info.language.is_some_and(|language| {
                language.overloads
                    || (language.name == "c" && self.outline.decls.iter().any(is_cpp))
            })
        })
    }

    pub fn at(&self, decl: DeclId) -> DeclRef {
        DeclRef { file: self.id, decl }
    }

    /// The key of a declaration's name.
    pub fn key(&self, decl: DeclId) -> Key {
        self.outline.names.key(self.outline[decl].name)
    }

    /// Its declarations of symbols called `name`, in order.
    pub fn named(&self, name: Key) -> impl Iterator<Item = DeclId> {
        let all = self.lasting.by_name.get_or_init(|| {
            let symbols = self.outline.decls().filter(|(_, decl)| decl.is_symbol());
            let mut all: Vec<_> = symbols.map(|(id, _)| (self.key(id), id)).collect();
            all.sort_unstable();
            all
        });
        let rest = all[all.partition_point(|&(key, _)| key < name)..].iter();
        rest.take_while(move |&&(key, _)| key == name).map(|&(_, id)| id)
    }

    /// The guards around the byte at `offset`, from the inside out.
    pub fn guards_at(&self, offset: u32) -> Result<impl Iterator<Item = &'a Guard>> {
        let guards = self.body()?.guards.iter().rev().map(|guard| (guard.region, guard));
        Ok(self.guards.get_or_init(|| Regions::new(guards)).around(offset))
    }

    pub fn body(&self) -> Result<&'a Body> {
        Ok(self.snapshot.body(self.id)?)
    }

    pub fn links(&self) -> Result<&'a Links> {
        Ok(self.snapshot.links(self.id)?)
    }

    pub fn source(&self) -> Result<&Source> {
        kept(&self.lasting.source, || Ok(Source::new(self.snapshot.text(self.id)?)))
    }

    pub fn symbols(&self) -> Result<Symbols<'a>> {
        Ok(Symbols {
            outline: self.outline,
            table: kept(&self.lasting.symbols, || SymbolTable::new(self))?,
        })
    }

    /// Its references, by node.
    pub fn references(&self) -> Result<&[Reference]> {
        Ok(get_or_try_init(&self.references, || self.read_references())?)
    }

    /// The same without keeping them, for a single pass over the project.
    pub fn read_references(&self) -> Result<Vec<Reference>> {
        Ok(references(self.id, self.outline, self.body()?, self.links()?))
    }

    /// The nodes with references that belong to the symbol `owner`, in order.
    pub fn sites_of(&self, owner: DeclId) -> Result<&[NodeId]> {
        let table = get_or_try_init(&self.sites, || {
            let mut table = FxHashMap::<_, Vec<_>>::default();
            for site in self.references()?.chunk_by(|a, b| a.node == b.node) {
                let owner = self.symbols()?.enclosing(site[0].span.start);
                table.entry(owner).or_default().push(site[0].node);
            }
            Ok(table)
        })?;
        Ok(table.get(&owner).map_or(&[], Vec::as_slice))
    }

    /// The references of the sites that pass `is_wanted`, unless there are more than a few.
    pub fn few_references(
        &self,
        is_wanted: impl Fn(&Site) -> bool,
    ) -> Result<Option<Vec<Reference>>> {
        let links = self.links()?;
        let sites: Vec<_> =
            links.sites.iter().filter(|it| is_wanted(it)).take(FEW_SITES + 1).collect();
        let body = self.body()?;
        Ok((sites.len() <= FEW_SITES).then(|| {
            sites.iter().filter_map(|it| it.reference(self.outline, body, links)).collect()
        }))
    }

    /// What one node means.
    pub fn references_at(&self, node: NodeId) -> Result<&[Reference]> {
        let all = self.references()?;
        let rest = &all[all.partition_point(|reference| reference.node < node)..];
        Ok(&rest[..rest.partition_point(|reference| reference.node == node)])
    }

    /// The chief meaning of a node, if that is a declaration of the project.
    pub fn target_at(&self, node: NodeId) -> Result<Option<DeclRef>> {
        Ok(self.references_at(node)?.first().and_then(|it| it.outcome.target()))
    }

    /// The node that names a written supertype, without its arguments.
    pub fn supertype_name(&self, written: NodeId) -> Result<NodeId> {
        Ok(match self.body()?[written].expr {
            Expr::Apply { generic: named, .. } | Expr::Index { object: named, .. } => named,
            _ => written,
        })
    }

    /// A function's parameters, but for its receiver.
    pub fn parameters(&self, function: DeclId) -> Result<impl Iterator<Item = DeclId>> {
        let body = self.body()?;
        let all = body[body.shape(function).parameters].iter().copied();
        Ok(all.filter(|&it| !self.outline[it].flags.contains(Flags::RECEIVER)))
    }

    /// Where a declaration's name is written, or else the point where it would be.
    pub fn name_span(&self, decl: DeclId) -> Result<Span> {
        let (start, name) = (self.outline[decl].name_start, self.outline.name_of(decl));
        let span = Span::new(start, start + name.len() as u32);
        Ok(if self.source()?.text(span) == name { span } else { Span::new(start, start) })
    }

    /// A reference's name as written.
    pub fn spelling(&self, reference: &Reference) -> &'a str {
        reference.name.map_or("super", |name| &self.outline.names[name])
    }

    /// The object of which a reference names a member.
    pub fn receiver(&self, reference: &Reference) -> Result<Option<NodeId>> {
        Ok(match self.body()?[reference.node].expr {
            Expr::Member { object, .. } => Some(object),
            _ => None,
        })
    }

    /// The name of a library that links refer to by position.
    pub fn library(&self, position: u32) -> Result<&'a str> {
        Ok(self.links()?.libraries.get(position as usize).map_or("", |name| name))
    }

    /// The code at `span`, on one line.
    pub fn code(&self, span: Span) -> Result<String> {
        Ok(self.tidy(self.source()?.text(span)))
    }

    /// A declaration's header, with the arrow that makes it a function.
    pub fn head(&self, decl: DeclId) -> Result<Span> {
        let (head, whole) = (self.outline[decl].signature, self.outline[decl].span);
        let rest = self.source()?.text(Span::new(head.end, whole.end));
        let has_arrow_bodies = self.has_overloads() || self.path().ends_with(".dart");
        let is_lambda = self.outline[decl].flags.contains(Flags::ANONYMOUS) || !has_arrow_bodies;
        let body = rest.trim_start().strip_prefix("=>").filter(|_| is_lambda && !head.is_empty());
        Ok(body.map_or(head, |body| Span::new(head.start, whole.end - body.len() as u32)))
    }

    /// The line of source that holds `offset`.
    pub fn line_at(&self, offset: u32) -> Result<String> {
        let source = self.source()?;
        let line = source.line_text(source.line(offset)).trim();
        Ok(clip(line.chars().take(LONG_CALL as usize + 1).collect(), LONG_CALL as usize))
    }

    /// The whole call that a reference makes, or else the line that it is on.
    pub fn site_code(&self, reference: &Reference) -> Result<String> {
        let (body, source) = (self.body()?, self.source()?);
        let Some(call) = reference.call.map(|call| body[call]) else {
            return self.line_at(reference.span.start);
        };
        let mut from = reference.span.start.max(call.span.start);
        let receiver = source.text(Span::new(call.span.start, from));
        let mut code =
            one_line(&self.unescaped(receiver), Syntax::of(self.info.language), usize::MAX);
        if let Some((cut, _)) = code.char_indices().nth_back(LONG_RECEIVER) {
            code.replace_range(..cut, "…");
        }
        if code.ends_with(|last: char| last.is_alphanumeric()) {
            code.push(' ');
        }

        let mut rest = String::new();
        if let Expr::Call { arguments, .. } = call.expr
            && call.span.end.saturating_sub(from) > LONG_CALL
        {
            for argument in body[arguments].iter().map(|&argument| body[argument]) {
                if let Expr::Decl(decl) = argument.expr
                    && self.outline[decl].kind.is_function()
                    && !self.outline[decl].signature.is_empty()
                {
                    rest += source.text(Span::new(from, self.head(decl)?.end));
                    rest += " …";
                    from = argument.span.end;
                }
            }
        }
        rest += source.text(Span::new(from, call.span.end));
        Ok(code + &self.tidy(&rest))
    }

    fn tidy(&self, code: &str) -> String {
        one_line(&self.unescaped(code), Syntax::of(self.info.language), LONGEST_LINE)
    }

    /// A stretch of its code as the author wrote it.
    pub(super) fn unescaped<'t>(&self, code: &'t str) -> Cow<'t, str> {
        self.info.language.map_or(code.into(), |it| it.unescaped(code))
    }
}
