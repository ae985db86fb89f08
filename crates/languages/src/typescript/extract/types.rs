//! Written types.

use codefathom_model::{
    Builtin, DeclId, DeclKind, Expr, Flags, ImportKind, Key, Literal, NodeId, Role, Space, Span,
};
use oxc_ast::ast::{
    TSConditionalType, TSImportType, TSImportTypeQualifier, TSIndexSignature, TSLiteral,
    TSMappedType, TSMethodSignatureKind, TSQualifiedName, TSSignature, TSTupleElement, TSType,
    TSTypeAnnotation, TSTypeName, TSTypeOperatorOperator, TSTypeParameter,
    TSTypeParameterDeclaration, TSTypeParameterInstantiation, TSTypeQueryExprName,
};

use super::{Doc, Extractor, expressions::number, functions::Header, span};
use crate::builder::{Items, ScopeKind};

impl Extractor<'_> {
    pub(super) fn annotation_or_doc(
        &mut self,
        annotation: Option<&TSTypeAnnotation<'_>>,
        doc: Doc,
    ) -> Option<NodeId> {
        match annotation {
            Some(annotation) => Some(self.written(&annotation.type_annotation)),
            None => self.documented_type(doc),
        }
    }

    pub(super) fn written(&mut self, written: &TSType<'_>) -> NodeId {
        if !self.out.descend() {
            return self.out.unknown(span(written));
        }
        let node = self.lower_type(written, span(written));
        self.out.ascend();
        node
    }

    fn lower_type(&mut self, written: &TSType<'_>, at: Span) -> NodeId {
        let builtin = |builtin| Expr::Builtin(builtin, codefathom_model::List::EMPTY);
        let expr = match written {
            TSType::TSTypeReference(it) => {
                return self.type_reference(
                    at,
                    &it.type_name,
                    it.type_arguments.as_deref(),
                    Role::Type,
                );
            }
            TSType::TSStringKeyword(_) | TSType::TSTemplateLiteralType(_) => {
                builtin(Builtin::String)
            }
            TSType::TSNumberKeyword(_) | TSType::TSBigIntKeyword(_) => builtin(Builtin::Number),
            TSType::TSBooleanKeyword(_) | TSType::TSTypePredicate(_) => builtin(Builtin::Boolean),
            TSType::TSObjectKeyword(_) | TSType::TSSymbolKeyword(_) => builtin(Builtin::Object),
            TSType::TSNullKeyword(_)
            | TSType::TSUndefinedKeyword(_)
            | TSType::TSVoidKeyword(_)
            | TSType::TSNeverKeyword(_) => Expr::Literal(Literal::Nothing),
            TSType::TSThisType(_) => {
                self.receiver.map_or(Expr::Unknown, |within| Expr::This { within, flow: None })
            }
            TSType::TSLiteralType(it) => match &it.literal {
                TSLiteral::StringLiteral(it) => return self.out.string(at, &it.value),
                TSLiteral::BooleanLiteral(it) => Expr::Literal(Literal::Boolean(it.value)),
                TSLiteral::NumericLiteral(it) => Expr::Literal(number(it.value)),
                TSLiteral::TemplateLiteral(_) => builtin(Builtin::String),
                _ => builtin(Builtin::Number),
            },
            TSType::TSArrayType(it) => {
                let item = self.written(&it.element_type);
                Expr::Builtin(Builtin::List, self.out.list(&[item]))
            }
            TSType::TSTupleType(it) => {
                let items: Items<_> =
                    it.element_types.iter().map(|it| self.tuple_element(it)).collect();
                Expr::Builtin(Builtin::Tuple, self.out.list(&items))
            }
            TSType::TSNamedTupleMember(it) => return self.tuple_element(&it.element_type),
            TSType::TSUnionType(it) => Expr::Union(self.type_list(&it.types)),
            TSType::TSIntersectionType(it) => Expr::Intersection(self.type_list(&it.types)),
            TSType::TSParenthesizedType(it) => return self.written(&it.type_annotation),
            TSType::JSDocNullableType(it) => return self.written(&it.type_annotation),
            TSType::JSDocNonNullableType(it) => return self.written(&it.type_annotation),
            TSType::TSTypeOperatorType(it) => {
                match (it.operator, self.written(&it.type_annotation)) {
                    (TSTypeOperatorOperator::Keyof, operand) => Expr::KeyOf(operand),
                    (_, operand) => return operand,
                }
            }
            TSType::TSIndexedAccessType(it) => {
                let object = self.written(&it.object_type);
                if let TSType::TSLiteralType(index) = &it.index_type
                    && let TSLiteral::StringLiteral(name) = &index.literal
                {
                    return self.member_type(
                        Span::new(at.start, name.span.end - 1),
                        object,
                        &name.value,
                    );
                }
                Expr::Index { object, index: self.written(&it.index_type) }
            }
            TSType::TSTypeQuery(it) => {
                let value = match &it.expr_name {
                    TSTypeQueryExprName::TSImportType(import) => {
                        self.import_type(import, Space::Value)
                    }
                    name => self.type_name(name.to_ts_type_name(), Role::Type, Space::Value),
                };
                self.type_arguments(it.type_arguments.as_deref());
                Expr::TypeOf(value)
            }
            TSType::TSImportType(it) => return self.import_type(it, Space::Type),
            TSType::TSFunctionType(it) => Expr::Decl(self.anonymous_signature(
                at,
                Header {
                    type_parameters: it.type_parameters.as_deref(),
                    this: it.this_param.as_deref(),
                    parameters: &it.params,
                    returns: Some(&it.return_type),
                },
            )),
            TSType::TSConstructorType(it) => {
                let (type_parameters, returns) =
                    (it.type_parameters.as_deref(), Some(&*it.return_type));
                let header =
                    Header { type_parameters, this: None, parameters: &it.params, returns };
                let object = self.add_structural(at);
                let signature = self.under(object, |this| this.anonymous_signature(at, header));
                self.out.add_member_as(object, Key::NEW, signature, false);
                Expr::Decl(object)
            }
            TSType::TSTypeLiteral(it) => {
                let flags = if self.lists_fields(at.start) { Flags::empty() } else { Flags::LOCAL };
                let object = self.add_structural(at);
                self.under(object, |this| this.signatures(object, &it.members, flags));
                Expr::Decl(object)
            }
            TSType::TSMappedType(it) => self.mapped(it),
            TSType::TSConditionalType(it) => self.conditional(it),
            TSType::TSInferType(it) => {
                // It belongs to the conditional type, however deep in the pattern it stands.
                let parameter = self.under(self.conditional_owner, |this| {
                    this.add_type_parameter(&it.type_parameter)
                });
                self.out.bind_hoisted(parameter);
                self.bound(parameter, &it.type_parameter);
                Expr::Decl(parameter)
            }
            _ => Expr::Unknown,
        };
        self.out.node(at, expr)
    }

    /// The written type `object["name"]`, whose span ends with the name.
    pub(super) fn member_type(&mut self, at: Span, object: NodeId, name: &str) -> NodeId {
        let nothing = self.out.unknown(at);
        let instance = self.out.node(at, Expr::Cast { value: nothing, to: object });
        let member = self.out.member(at, instance, name, Role::Type, Space::Value);
        self.out.node(at, Expr::TypeOf(member))
    }

    pub(super) fn add_structural(&mut self, at: Span) -> DeclId {
        let object = self.out.add_anonymous(DeclKind::Object, at);
        self.out.decl(object).flags |= Flags::WRITTEN;
        object
    }

    fn type_list(&mut self, types: &[TSType<'_>]) -> codefathom_model::List<NodeId> {
        let nodes: Items<_> = types.iter().map(|it| self.written(it)).collect();
        self.out.list(&nodes)
    }

    pub(super) fn type_arguments(
        &mut self,
        list: Option<&TSTypeParameterInstantiation<'_>>,
    ) -> Items<NodeId> {
        list.iter().flat_map(|list| &list.params).map(|it| self.written(it)).collect()
    }

    fn tuple_element(&mut self, element: &TSTupleElement<'_>) -> NodeId {
        match element {
            TSTupleElement::TSOptionalType(it) => self.written(&it.type_annotation),
            TSTupleElement::TSRestType(it) => {
                let list = self.written(&it.type_annotation);
                self.out.node(span(element), Expr::Spread(list))
            }
            other => self.written(other.to_ts_type()),
        }
    }

    pub(super) fn type_reference(
        &mut self,
        at: Span,
        name: &TSTypeName<'_>,
        arguments: Option<&TSTypeParameterInstantiation<'_>>,
        role: Role,
    ) -> NodeId {
        let generic = self.type_name(name, role, Space::Type);
        let arguments = self.type_arguments(arguments);
        self.out.apply(at, generic, &arguments)
    }

    fn type_name(&mut self, name: &TSTypeName<'_>, role: Role, space: Space) -> NodeId {
        match name {
            TSTypeName::IdentifierReference(it) => self.out.name(span(name), &it.name, role, space),
            TSTypeName::QualifiedName(it) => self.qualified_name(it, role, space),
            TSTypeName::ThisExpression(_) => self.this(span(name)),
        }
    }

    pub(super) fn qualified_name(
        &mut self,
        name: &TSQualifiedName<'_>,
        role: Role,
        space: Space,
    ) -> NodeId {
        let object = self.type_name(&name.left, Role::Type, space);
        self.out.member(span(name), object, &name.right.name, role, space)
    }

    fn import_type(&mut self, written: &TSImportType<'_>, space: Space) -> NodeId {
        let import = self.out.import(&written.source.value, span(written), ImportKind::InType);
        let module = self.out.module(import);
        let named =
            written.qualifier.as_ref().map_or(module, |it| self.qualifier(module, it, space));
        let arguments = self.type_arguments(written.type_arguments.as_deref());
        self.out.apply(span(written), named, &arguments)
    }

    fn qualifier(
        &mut self,
        module: NodeId,
        qualifier: &TSImportTypeQualifier<'_>,
        space: Space,
    ) -> NodeId {
        let (object, name) = match qualifier {
            TSImportTypeQualifier::Identifier(name) => (module, &**name),
            TSImportTypeQualifier::QualifiedName(it) => {
                (self.qualifier(module, &it.left, space), &it.right)
            }
        };
        self.out.member(span(name), object, &name.name, Role::Type, space)
    }

    /// Runs `lower` under `decl`, with its type parameters in scope.
    pub(super) fn generic(
        &mut self,
        decl: DeclId,
        list: Option<&TSTypeParameterDeclaration<'_>>,
        lower: impl FnOnce(&mut Self),
    ) {
        self.out.enter_scope(ScopeKind::Block);
        self.under(decl, |this| {
            this.type_parameters(decl, list);
            lower(this);
        });
        self.out.exit_scope();
    }

    pub(super) fn type_parameters(
        &mut self,
        generic: DeclId,
        list: Option<&TSTypeParameterDeclaration<'_>>,
    ) {
        let Some(list) = list else { return };
        let decls: Items<_> = list.params.iter().map(|it| self.add_type_parameter(it)).collect();
        for (&decl, parameter) in decls.iter().zip(&list.params) {
            self.out.bind(decl);
            self.bound(decl, parameter);
        }
        self.out.shape(generic).type_parameters = self.out.decl_list(&decls);
    }

    fn add_type_parameter(&mut self, parameter: &TSTypeParameter<'_>) -> DeclId {
        let name = self.binding_name(&parameter.name);
        self.out.add(DeclKind::TypeParameter, name, span(parameter), Flags::LOCAL)
    }

    fn bound(&mut self, decl: DeclId, parameter: &TSTypeParameter<'_>) {
        self.out.definition(decl).written =
            parameter.constraint.as_ref().map(|it| self.written(it));
        self.out.definition(decl).initial = parameter.default.as_ref().map(|it| self.written(it));
    }

    fn mapped(&mut self, mapped: &TSMappedType<'_>) -> Expr {
        let keys = self.written(&mapped.constraint);
        self.out.enter_scope(ScopeKind::Block);
        let name = self.binding_name(&mapped.key);
        let key = self.out.add(DeclKind::TypeParameter, name, span(&mapped.key), Flags::LOCAL);
        self.out.definition(key).written = Some(keys);
        self.out.bind(key);
        let renamed = mapped.name_type.as_ref().map(|it| self.written(it));
        let value = mapped.type_annotation.as_ref().map(|it| self.written(it));
        self.out.exit_scope();
        match (value, renamed.map(|it| self.out.expr(it))) {
            // A conditional name only filters the keys; any other makes new ones.
            (Some(value), None | Some(Expr::Conditional { .. })) => Expr::Mapped { key, value },
            _ => Expr::Unknown,
        }
    }

    fn conditional(&mut self, conditional: &TSConditionalType<'_>) -> Expr {
        let subject = self.written(&conditional.check_type);
        let outer = std::mem::replace(&mut self.conditional_owner, self.out.owner);
        self.out.enter_scope(ScopeKind::Function);
        let (pattern, yes) =
            (self.written(&conditional.extends_type), self.written(&conditional.true_type));
        self.out.exit_scope();
        self.conditional_owner = outer;
        let no = self.written(&conditional.false_type);
        Expr::Conditional {
            parts: self.out.list(&[subject, pattern, yes, no]),
            within: self.out.owner,
        }
    }

    fn anonymous_signature(&mut self, at: Span, header: Header<'_, '_>) -> DeclId {
        let decl = self.out.add_anonymous(DeclKind::Signature, at);
        self.signature(decl, header);
        decl
    }

    pub(super) fn index_signature(&mut self, owner: DeclId, signature: &TSIndexSignature<'_>) {
        self.written(&signature.parameter.type_annotation.type_annotation);
        let decl = self.out.add_anonymous(DeclKind::Signature, span(signature));
        self.out.definition(decl).written =
            Some(self.written(&signature.type_annotation.type_annotation));
        self.out.add_member_as(owner, Key::INDEX, decl, signature.r#static);
    }

    /// The members of an interface or a structural type.
    pub(super) fn signatures(
        &mut self,
        owner: DeclId,
        signatures: &[TSSignature<'_>],
        flags: Flags,
    ) {
        for signature in signatures {
            let at = span(signature);
            let optional = |is: bool| if is { flags | Flags::OPTIONAL } else { flags };
            match signature {
                TSSignature::TSIndexSignature(it) => self.index_signature(owner, it),
                TSSignature::TSPropertySignature(it) => {
                    let name = self.key(&it.key, it.computed);
                    let (decl, _) =
                        self.add_keyed(owner, DeclKind::Field, name, at, optional(it.optional));
                    let annotation = it.type_annotation.as_deref();
                    if let Some(TSType::TSTypeLiteral(_)) = annotation.map(|it| &it.type_annotation)
                    {
                        self.out.cut_signature(decl, span(&it.key).end);
                    }
                    let written =
                        self.under(decl, |this| this.annotation_or_doc(annotation, Doc::NONE));
                    self.out.definition(decl).written = written;
                }
                TSSignature::TSMethodSignature(it) => {
                    let kind = match it.kind {
                        TSMethodSignatureKind::Method => DeclKind::Method,
                        TSMethodSignatureKind::Get => DeclKind::Getter,
                        TSMethodSignatureKind::Set => DeclKind::Setter,
                    };
                    let name = self.key(&it.key, it.computed);
                    let (decl, _) =
                        self.add_keyed(owner, kind, name, at, optional(it.optional) - Flags::LOCAL);
                    self.signature(
                        decl,
                        Header {
                            type_parameters: it.type_parameters.as_deref(),
                            this: it.this_param.as_deref(),
                            parameters: &it.params,
                            returns: it.return_type.as_deref(),
                        },
                    );
                }
                TSSignature::TSCallSignatureDeclaration(it) => {
                    let decl = self.anonymous_signature(
                        at,
                        Header {
                            type_parameters: it.type_parameters.as_deref(),
                            this: it.this_param.as_deref(),
                            parameters: &it.params,
                            returns: it.return_type.as_deref(),
                        },
                    );
                    self.out.add_member_as(owner, Key::CALL, decl, false);
                }
                TSSignature::TSConstructSignatureDeclaration(it) => {
                    let decl = self.anonymous_signature(
                        at,
                        Header {
                            type_parameters: it.type_parameters.as_deref(),
                            this: None,
                            parameters: &it.params,
                            returns: it.return_type.as_deref(),
                        },
                    );
                    self.out.add_member_as(owner, Key::NEW, decl, false);
                }
            }
        }
    }
}
