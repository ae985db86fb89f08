//! Classes and their members.

use codefathom_model::{DeclId, DeclKind, Definition, Expr, Flags, Role, Span};
use oxc_ast::ast::{
    Class, ClassElement, Decorator, Expression, FormalParameter, MethodDefinition,
    MethodDefinitionKind, PropertyKey, TSAccessibility, TSTypeAnnotation,
};

use super::{Doc, Extractor, Lead, functions::Definable, span};
use crate::builder::{Items, Named, ScopeKind};

/// What a field and an `accessor` field have in common.
struct Field<'e, 'a> {
    span: Span,
    key: &'e PropertyKey<'a>,
    computed: bool,
    flags: Flags,
    decorators: &'e [Decorator<'a>],
    annotation: Option<&'e TSTypeAnnotation<'a>>,
    value: Option<&'e Expression<'a>>,
}

fn modifiers(
    key: Option<&PropertyKey<'_>>,
    access: Option<TSAccessibility>,
    is_static: bool,
) -> Flags {
    let mut flags = match access {
        Some(TSAccessibility::Private) => Flags::PRIVATE,
        Some(TSAccessibility::Protected) => Flags::PROTECTED,
        _ if key.is_some_and(PropertyKey::is_private_identifier) => Flags::PRIVATE,
        _ => Flags::empty(),
    };
    flags.set(Flags::STATIC, is_static);
    flags
}

impl Extractor<'_> {
    pub(super) fn class_declaration(&mut self, class: &Class<'_>, mut lead: Lead) {
        // Decorators may stand before `export`.
        if let Some(first) = class.decorators.first().filter(|it| it.span.start < lead.start) {
            lead = Lead { export: lead.export, ..self.lead(first.span.start) };
        }
        let decl = self.declare_named(DeclKind::Class, class.id.as_ref(), lead, class.span);
        self.class(decl, class, lead.doc);
    }

    pub(super) fn class(&mut self, decl: DeclId, class: &Class<'_>, doc: Doc) {
        self.out.decl(decl).flags.set(Flags::ABSTRACT, class.r#abstract);
        self.out.decl(decl).signature.end = class.body.span.start;
        self.decorate(decl, &class.decorators);
        self.out.enter_scope(ScopeKind::Block);
        self.under(decl, |this| {
            this.type_parameters(decl, class.type_parameters.as_deref());
            this.documented_type_parameters(decl, doc);
            this.heritage(decl, class, doc);
            for element in &class.body.body {
                this.class_element(decl, element);
            }
        });
        self.out.exit_scope();
    }

    fn heritage(&mut self, decl: DeclId, class: &Class<'_>, doc: Doc) {
        if let Some(heritage) = &class.heritage {
            let base = self.expression_as(&heritage.expression, Role::Extends);
            let arguments = self.type_arguments(heritage.type_arguments.as_deref());
            let base = self.out.apply(span(&heritage.expression), base, &arguments);
            let base = self.documented_base(doc).unwrap_or(base);
            self.out.shape(decl).bases = self.out.list(&[base]);
        }
        let mut interfaces = self.documented_interfaces(doc);
        for it in &class.implements {
            let arguments = it.type_arguments.as_deref();
            interfaces.push(self.type_reference(
                span(it),
                &it.expression,
                arguments,
                Role::Implements,
            ));
        }
        if !interfaces.is_empty() {
            self.out.shape(decl).interfaces = self.out.list(&interfaces);
        }
    }

    /// Records the decorators of `decl`, whose signature starts after them.
    pub(super) fn decorate(&mut self, decl: DeclId, decorators: &[Decorator<'_>]) {
        let Some(last) = decorators.last() else { return };
        let lower = |decorator: &Decorator<'_>| match &decorator.expression {
            Expression::CallExpression(call) => self.call(call, Role::Decorator),
            other => self.expression_as(other, Role::Decorator),
        };
        let nodes: Items<_> = decorators.iter().map(lower).collect();
        self.out.set_decorators(decl, &nodes);
        self.out.decl(decl).signature.start = last.span.end;
    }

    fn class_element(&mut self, class: DeclId, element: &ClassElement<'_>) {
        match element {
            ClassElement::MethodDefinition(method) => self.method(class, method),
            ClassElement::PropertyDefinition(it) => {
                let mut flags = modifiers(Some(&it.key), it.accessibility, it.r#static);
                flags.set(Flags::OPTIONAL, it.optional);
                flags.set(Flags::ABSTRACT, it.r#type.is_abstract());
                self.field(
                    class,
                    &Field {
                        span: span(&**it),
                        key: &it.key,
                        computed: it.computed,
                        flags,
                        decorators: &it.decorators,
                        annotation: it.type_annotation.as_deref(),
                        value: it.value.as_ref(),
                    },
                );
            }
            ClassElement::AccessorProperty(it) => self.field(
                class,
                &Field {
                    span: span(&**it),
                    key: &it.key,
                    computed: it.computed,
                    flags: modifiers(Some(&it.key), it.accessibility, it.r#static),
                    decorators: &it.decorators,
                    annotation: it.type_annotation.as_deref(),
                    value: it.value.as_ref(),
                },
            ),
            ClassElement::StaticBlock(block) => {
                let decl = self.out.add_anonymous(DeclKind::Method, span(&**block));
                self.out.decl(decl).flags |= Flags::STATIC;
                self.out.enter_function(decl);
                self.receiving(decl, |this| this.statements(&block.body));
                self.out.exit_function();
            }
            ClassElement::TSIndexSignature(signature) => self.index_signature(class, signature),
        }
    }

    /// Adds a member of `owner`. One with a computed name is in no table.
    pub(super) fn add_keyed(
        &mut self,
        owner: DeclId,
        kind: DeclKind,
        name: Option<Named>,
        at: Span,
        flags: Flags,
    ) -> (DeclId, Doc) {
        let lead = self.lead(at.start);
        let Some(name) = name else {
            let decl = self.out.add_anonymous(kind, at);
            self.out.decl(decl).flags |= flags;
            return (decl, lead.doc);
        };
        let decl = self.add(kind, name, lead, at.end, flags);
        self.out.add_member(owner, decl, flags.contains(Flags::STATIC));
        (decl, lead.doc)
    }

    fn method(&mut self, class: DeclId, method: &MethodDefinition<'_>) {
        let kind = match method.kind {
            MethodDefinitionKind::Constructor => DeclKind::Constructor,
            MethodDefinitionKind::Method => DeclKind::Method,
            MethodDefinitionKind::Get => DeclKind::Getter,
            MethodDefinitionKind::Set => DeclKind::Setter,
        };
        let mut flags = modifiers(Some(&method.key), method.accessibility, method.r#static);
        flags.set(Flags::ABSTRACT, method.r#type.is_abstract());
        let name = self.key(&method.key, method.computed);
        let (decl, doc) = self.add_keyed(class, kind, name, span(method), flags);
        self.decorate(decl, &method.decorators);
        self.function(decl, &method.value, doc);
    }

    fn field(&mut self, class: DeclId, field: &Field<'_, '_>) {
        let definable = field.value.and_then(Definable::of);
        let kind = definable.map_or(DeclKind::Field, |value| value.kind(true));
        let name = self.key(field.key, field.computed);
        let (decl, doc) = self.add_keyed(class, kind, name, field.span, field.flags);
        self.decorate(decl, field.decorators);
        self.receiving(decl, |this| {
            if let Some(definable) = definable {
                return this.define_annotated(decl, definable, field.annotation, doc);
            }
            this.out.cut_signature(decl, field.annotation.map_or(span(field.key), span).end);
            this.under(decl, |this| {
                this.out.definition(decl).written = this.annotation_or_doc(field.annotation, doc);
                if let Some(value) = field.value {
                    let node = this.expression(value);
                    this.out.initialize(decl, node);
                    this.note_wrapped_function(decl, value);
                }
            });
        });
    }

    /// The field that `constructor(private a: A)` declares.
    pub(super) fn parameter_property(
        &mut self,
        parameter: DeclId,
        written: &FormalParameter<'_>,
    ) -> Option<DeclId> {
        let source = self.out.outline[parameter];
        let class = self.out.outline[source.parent?].parent?;
        let name = Named { id: source.name, start: source.name_start };
        let flags = modifiers(None, written.accessibility, false) | Flags::GENERATED_PARAMETER;
        let field =
            self.under(class, |this| this.out.add(DeclKind::Field, name, source.span, flags));
        self.out.decl(field).doc = self.docs.span(self.docs.before(source.span.start));
        self.out.add_member(class, field, false);
        let value = self.out.node(source.span, Expr::Decl(parameter));
        let definition = self.out.body[parameter];
        *self.out.definition(field) = Definition { initial: Some(value), ..definition };
        Some(field)
    }
}
