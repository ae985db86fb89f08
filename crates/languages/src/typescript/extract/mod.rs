//! TypeScript and JavaScript source to facts.

mod assignments;
mod classes;
mod commonjs;
pub(super) mod component;
mod conditions;
mod declarations;
mod expressions;
mod functions;
mod jsdoc;
mod jsx;
mod modules;
mod objects;
mod statements;
mod types;
mod variables;

use std::cell::RefCell;

use codefathom_model::{
    Ambient, DeclId, DeclKind, Facts, Flags, Key, NodeId, Scope, SkipCause, Span,
};
use jsdoc::{Doc, Docs};
use oxc_allocator::Allocator;
use oxc_ast::ast::{BindingIdentifier, Program};
use oxc_span::GetSpan;

use super::{parse::parse, rules::DEFAULT_EXPORT};
use crate::{
    builder::{Builder, Items, Named},
    paths,
    screen::{Syntax, screen},
    summary,
};

thread_local! {
    /// Reused, since fresh pages cost more than parsing into them.
    static ARENA: RefCell<Allocator> = RefCell::default();
}

pub fn extract(path: &str, text: &str) -> Result<Facts, SkipCause> {
    screen(text, Syntax::Script)?;
    let name = paths::file_name(path).to_ascii_lowercase();
    let is_typescript = name.ends_with("ts") || name.ends_with("tsx");
    ARENA.with_borrow_mut(|arena| {
        arena.reset();
        let (program, errors) = parse(arena, path, text);
        let mut extractor = Extractor {
            docs: Docs::new(text, &program.comments, !is_typescript),
            is_javascript: !is_typescript,
            container: Container::of(DeclId::MODULE, is_typescript && name.contains(".d.")),
            is_module: name.ends_with(".mjs") || name.ends_with(".mts"),
            ..Extractor::new(text)
        };
        extractor.out.outline.errors = errors;
        extractor.program(&program);
        extractor.out.finish()
    })
}

struct Extractor<'a> {
    out: Builder,
    text: &'a str,
    docs: Docs,
    /// JavaScript takes types from comments and declares members by assigning them.
    is_javascript: bool,
    container: Container,
    /// Whether anything is imported or exported. If not, the file's names are global.
    is_module: bool,
    top_level: Vec<DeclId>,
    /// The member or function that gives `this` its meaning here.
    receiver: Option<DeclId>,
    re_exports: Items<NodeId>,
    /// The declaration in which the innermost conditional type stands.
    conditional_owner: DeclId,
    component: Option<component::Component<'a>>,
}

/// The module or namespace around the current point.
#[derive(Clone, Copy)]
struct Container {
    decl: DeclId,
    /// In a declaration file or under `declare`, everything is exported.
    is_ambient: bool,
    /// How many blocks lie between.
    blocks: u32,
}

impl Container {
    fn of(decl: DeclId, is_ambient: bool) -> Self {
        Self { decl, is_ambient, blocks: 0 }
    }
}

/// What stands before a declaration.
#[derive(Clone, Copy)]
struct Lead {
    /// Where it starts, `export` included.
    start: u32,
    doc: Doc,
    export: Export,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Export {
    No,
    Named,
    Default,
}

impl<'a> Extractor<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            out: Builder::new(text),
            text,
            docs: Docs::default(),
            is_javascript: false,
            container: Container::of(DeclId::MODULE, false),
            is_module: false,
            top_level: Vec::new(),
            receiver: None,
            re_exports: Items::new(),
            conditional_owner: DeclId::MODULE,
            component: None,
        }
    }

    fn program(&mut self, program: &Program<'_>) {
        self.out.decl(DeclId::MODULE).doc = self.summary(program).unwrap_or_default();
        if self.is_javascript {
            self.out.let_functions_be_types();
        }
        self.documented_types();
        self.doc_links();
        self.statements(&program.body);
        self.out.shape(DeclId::MODULE).bases = self.out.list(&self.re_exports);
        if !self.is_module && !self.top_level.is_empty() {
            for &decl in &self.top_level {
                self.out.add_member(DeclId::MODULE, decl, false);
            }
            self.out.outline.ambient.push(Ambient { scope: Scope::Global, holder: DeclId::MODULE });
        }
    }

    fn summary(&self, program: &Program<'_>) -> Option<Span> {
        let first = program.body.first();
        let directive = program.directives.first().map(|directive| directive.span.start);
        let code = directive.or(first.map(|it| it.span().start)).unwrap_or(u32::MAX);
        let documents_code = |comment: Span| {
            let gap = Span::new(comment.end, code).text(self.text);
            let is_attached = gap.trim().is_empty() && gap.matches('\n').count() <= 1;
            let is_import = matches!(first, Some(oxc_ast::ast::Statement::ImportDeclaration(_)));
            is_attached
                && !is_import
                && directive.is_none()
                && comment.text(self.text).starts_with("/**")
        };
        let opening = program.comments.iter().map(span).take_while(|comment| comment.end <= code);
        summary::among(self.text, opening.filter(|&comment| !documents_code(comment)))
    }

    fn lead(&self, start: u32) -> Lead {
        Lead { start, doc: self.docs.before(start), export: Export::No }
    }

    fn binding_name(&mut self, identifier: &BindingIdentifier<'_>) -> Named {
        self.out.named(&identifier.name, identifier.span.start)
    }

    /// Adds a declaration that runs from `lead` to `end`.
    fn add(&mut self, kind: DeclKind, name: Named, lead: Lead, end: u32, flags: Flags) -> DeclId {
        let flags = flags | self.docs.modifiers(lead.doc);
        let decl = self.out.add(kind, name, Span::new(lead.start, end), flags);
        self.out.decl(decl).doc = self.docs.span(lead.doc);
        decl
    }

    /// Binds `decl` in the current scope, or hoisted, and exports it if it is to be.
    fn declare(&mut self, decl: DeclId, export: Export, hoisted: bool) {
        let first = if hoisted { self.out.bind_hoisted(decl) } else { self.out.bind(decl) };
        let Container { decl: container, is_ambient, blocks } = self.container;
        if self.out.owner != container || (blocks > 0 && !hoisted) {
            return;
        }
        if container == DeclId::MODULE {
            self.top_level.push(first);
        }
        let is_implied = is_ambient && self.out.outline[decl].kind != DeclKind::Alias;
        match export {
            Export::Default => self.export_as(DEFAULT_EXPORT, first),
            Export::Named => self.out.add_member(container, first, false),
            Export::No if is_implied => self.out.add_member(container, first, false),

            Export::No => return,
        }
        self.out.decl(decl).flags |= Flags::EXPORTED;
    }

    fn export_as(&mut self, key: Key, decl: DeclId) {
        self.out.add_member_as(self.container.decl, key, decl, false);
        self.out.decl(decl).flags |= Flags::EXPORTED;
    }

    /// Runs `lower` with `owner` as the parent of new declarations.
    fn under<T>(&mut self, owner: DeclId, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.out.owner, owner);
        let result = lower(self);
        self.out.owner = outer;
        result
    }

    /// Runs `lower` with `this` meaning what it does in `receiver`.
    fn receiving<T>(&mut self, receiver: DeclId, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.receiver.replace(receiver);
        let result = lower(self);
        self.receiver = outer;
        result
    }
}

#[inline]
fn span(node: &impl GetSpan) -> Span {
    let span = node.span();
    Span::new(span.start, span.end)
}
