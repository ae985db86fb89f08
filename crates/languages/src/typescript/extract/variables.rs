//! Variable declarations, and the patterns that bind names.

use codefathom_model::{DeclId, DeclKind, Expr, Flags, NodeId, Role, Space, Span};
use oxc_ast::ast::{
    BindingPattern, Expression, PropertyKey, VariableDeclaration, VariableDeclarationKind,
    VariableDeclarator,
};

use super::{Export, Extractor, Lead, commonjs::is_loaded, functions::Definable, span};

/// How the names in a pattern are declared.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub kind: DeclKind,
    pub hoisted: bool,
    pub export: Export,
}

impl Binding {
    pub fn plain(kind: DeclKind) -> Self {
        Self { kind, hoisted: false, export: Export::No }
    }
}

impl Extractor<'_> {
    /// Declares the variables of a statement, or of a loop that gives them the value `item`.
    pub(super) fn variables(
        &mut self,
        list: &VariableDeclaration<'_>,
        lead: Lead,
        item: Option<NodeId>,
    ) {
        let kind = match list.kind {
            VariableDeclarationKind::Var | VariableDeclarationKind::Let => DeclKind::Variable,
            _ => DeclKind::Constant,
        };
        let binding = Binding { kind, hoisted: list.kind.is_var(), export: lead.export };
        for (position, declarator) in list.declarations.iter().enumerate() {
            let own = Lead { export: lead.export, ..self.lead(declarator.span.start) };
            let lead = if position == 0 { Lead { doc: own.doc.or(lead.doc), ..lead } } else { own };
            self.declarator(declarator, binding, lead, item);
        }
    }

    fn declarator(
        &mut self,
        declarator: &VariableDeclarator<'_>,
        binding: Binding,
        lead: Lead,
        item: Option<NodeId>,
    ) {
        let init = declarator.init.as_ref();
        let annotation = declarator.type_annotation.as_deref();
        let is_import = annotation.is_none() && init.is_some_and(is_loaded);
        let BindingPattern::BindingIdentifier(identifier) = &declarator.id else {
            let written = self.annotation_or_doc(annotation, lead.doc);
            let value = init.map(|init| self.expression(init)).or(item);
            let value = self.as_written(span(&declarator.id), value, written);
            let kind = if is_import && written.is_none() { DeclKind::Alias } else { binding.kind };
            return self.pattern(&declarator.id, value, Binding { kind, ..binding });
        };

        let name = self.binding_name(identifier);
        let end = declarator.span.end;
        if let Some(definable) = init.and_then(Definable::of) {
            let decl = self.add(definable.kind(false), name, lead, end, Flags::empty());
            self.declare(decl, binding.export, binding.hoisted);
            self.out.reach_declaration(decl);
            return self.define_annotated(decl, definable, annotation, lead.doc);
        }
        let kind = if is_import { DeclKind::Alias } else { binding.kind };
        let decl = self.add(kind, name, lead, end, self.variable_flags(binding));
        self.out.cut_signature(decl, annotation.map_or(identifier.span, |it| it.span).end);
        self.declare(decl, binding.export, binding.hoisted);
        let role = if is_import { Role::Import } else { Role::Read };
        let (written, value) = self.under(decl, |this| {
            let written = this.annotation_or_doc(annotation, lead.doc);
            (written, init.map(|init| this.expression_as(init, role)).or(item))
        });
        self.out.definition(decl).written = written;
        if let Some(value) = value {
            let value = self.without_await(value, is_import);
            self.out.initialize(decl, value);
            self.out.reach_declaration(decl);
            if is_import {
                self.out.note_imported(name.id, value, false);
                self.refer_to_whole(name, value);
            }
        }
        if let Some(init) = init {
            self.note_wrapped_function(decl, init);
        }
    }

    /// An awaited `import()` is just its module.
    fn without_await(&self, value: NodeId, is_import: bool) -> NodeId {
        if is_import
            && let Expr::Await(future) = self.out.expr(value)
            && let Expr::Builtin(_, items) = self.out.expr(future)
            && let [module] = self.out.body[items]
        {
            return module;
        }
        value
    }

    fn variable_flags(&self, binding: Binding) -> Flags {
        let in_block = self.container.blocks > 0 && !binding.hoisted;
        if self.out.in_function() || in_block { Flags::LOCAL } else { Flags::empty() }
    }

    /// `value` with the type `written`, whichever of them there is.
    pub(super) fn as_written(
        &mut self,
        at: Span,
        value: Option<NodeId>,
        written: Option<NodeId>,
    ) -> NodeId {
        let value = value.unwrap_or_else(|| self.out.unknown(at));
        written.map_or(value, |to| self.cast(at, value, to))
    }

    /// Marks a top-level variable such as `const A = memo(() => …)` as one that is called.
    pub(super) fn note_wrapped_function(&mut self, decl: DeclId, mut value: &Expression<'_>) {
        if self.out.outline[decl].flags.contains(Flags::LOCAL) {
            return;
        }
        while let Expression::CallExpression(call) = value.get_inner_expression()
            && let Some(last) = call.arguments.iter().rev().find_map(|it| {
                it.as_expression().filter(|it| it.is_function() || it.is_call_expression())
            })
        {
            if last.is_function() {
                return self.out.decl(decl).flags |= Flags::WRAPS_FUNCTION;
            }
            value = last;
        }
    }

    /// Declares the names in `pattern`, which takes `value` apart.
    pub(super) fn pattern(
        &mut self,
        pattern: &BindingPattern<'_>,
        value: NodeId,
        binding: Binding,
    ) {
        let is_import = binding.kind == DeclKind::Alias;
        let value = self.without_await(value, is_import);
        // Only a plain chain of names is another name for what it imports.
        let copied =
            if is_import { Binding { kind: DeclKind::Constant, ..binding } } else { binding };
        match pattern {
            BindingPattern::BindingIdentifier(identifier) => {
                let name = self.binding_name(identifier);
                let flags = self.variable_flags(binding);
                let decl = self.out.add(binding.kind, name, span(pattern), flags);
                self.out.definition(decl).initial = Some(value);
                self.declare(decl, binding.export, binding.hoisted);
                self.out.reach_declaration(decl);
                if is_import {
                    self.out.note_imported(name.id, value, false);
                }
            }
            BindingPattern::AssignmentPattern(defaulted) => {
                let value = self.with_default(value, &defaulted.right);
                self.pattern(&defaulted.left, value, copied);
            }
            BindingPattern::ObjectPattern(object) => {
                let role = if is_import { Role::Import } else { Role::Read };
                for property in &object.properties {
                    let part = self.destructured(value, &property.key, property.computed, role);
                    self.pattern(&property.value, part, binding);
                }
                if let Some(rest) = &object.rest {
                    self.pattern(&rest.argument, value, copied);
                }
            }
            BindingPattern::ArrayPattern(array) => {
                for (position, element) in (0..).zip(&array.elements) {
                    let Some(element) = element else { continue };
                    let part = self.out.node(span(element), Expr::Element { of: value, position });
                    self.pattern(element, part, copied);
                }
                if let Some(rest) = &array.rest {
                    self.pattern(&rest.argument, value, copied);
                }
            }
        }
    }

    pub(super) fn with_default(&mut self, value: NodeId, default: &Expression<'_>) -> NodeId {
        let fallback = self.expression(default);
        self.out.expect(fallback, codefathom_model::Expectation::Assigned(value));
        self.out.node(span(default), Expr::Either(value, fallback))
    }

    /// The property `key` of `object`, as a pattern reads it.
    pub(super) fn destructured(
        &mut self,
        object: NodeId,
        key: &PropertyKey<'_>,
        computed: bool,
        role: Role,
    ) -> NodeId {
        let at = span(key);
        let space = if role == Role::Import { Space::Any } else { Space::Value };
        match key {
            PropertyKey::StaticIdentifier(name) if !computed => {
                self.out.member(at, object, &name.name, role, space)
            }
            _ => match key.as_expression() {
                Some(index) => self.indexed(at, object, index, role),
                None => self.out.unknown(at),
            },
        }
    }
}
