//! CommonJS: `require`, `module.exports` and `exports`.

use codefathom_model::{DeclId, Expr, Flags, ImportKind, Key, NodeId, Role, Space, Span};
use oxc_ast::ast::{
    CallExpression, Expression, ObjectExpression, ObjectPropertyKind, PropertyKind,
    StaticMemberExpression,
};

use super::{Extractor, Lead, span};
use crate::builder::Named;

/// The text of a string or of a template without holes.
pub(super) fn fixed_string<'e>(expression: &'e Expression<'_>) -> Option<&'e str> {
    match expression {
        Expression::StringLiteral(string) => Some(&string.value),
        Expression::TemplateLiteral(template) => match template.quasis.as_slice() {
            [only] => only.value.cooked.as_deref(),
            _ => None,
        },
        _ => None,
    }
}

fn required<'e>(call: &'e CallExpression<'_>) -> Option<&'e str> {
    match (&call.callee, call.arguments.as_slice()) {
        (Expression::Identifier(name), [only]) if name.name == "require" => {
            fixed_string(only.as_expression()?)
        }
        _ => None,
    }
}

/// Whether `value` is `require("a")`, `await import("a")` or a member of either.
pub(super) fn is_loaded(mut value: &Expression<'_>) -> bool {
    loop {
        match value {
            Expression::StaticMemberExpression(member) => value = &member.object,
            Expression::ParenthesizedExpression(inner) => value = &inner.expression,
            Expression::CallExpression(call) => return required(call).is_some(),
            Expression::AwaitExpression(awaited) => {
                let Expression::ImportExpression(import) = &awaited.argument else { return false };
                return fixed_string(&import.source).is_some();
            }
            _ => return false,
        }
    }
}

impl Extractor<'_> {
    /// The module that `call` loads, if it is a `require` of a fixed name.
    pub(super) fn require(&mut self, call: &CallExpression<'_>) -> Option<NodeId> {
        let import = self.out.import(required(call)?, span(call), ImportKind::Require);
        self.is_module = true;
        Some(self.out.module(import))
    }

    /// Makes `name`, which is given the whole of `module`, a reference to what that module is.
    pub(super) fn refer_to_whole(&mut self, name: Named, module: NodeId) {
        if let Expr::Module(_) = self.out.expr(module) {
            let at =
                Span::new(name.start, name.start + self.out.outline.names[name.id].len() as u32);
            let binding = Some(self.out.alias(name, at, module));
            self.out.node(
                at,
                Expr::Name {
                    name: name.id,
                    role: Role::Import,
                    space: Space::Any,
                    binding,
                    flow: None,
                },
            );
        }
    }

    fn is_global(&mut self, expression: &Expression<'_>, name: &str) -> bool {
        matches!(expression, Expression::Identifier(it) if it.name == name) && {
            let name = self.out.intern(name);
            // `var exports = module.exports` at the top is still the module's.
            self.out
                .visible(name)
                .is_none_or(|decl| self.out.outline[decl].parent == Some(DeclId::MODULE))
        }
    }

    pub(super) fn is_module_exports(&mut self, member: &StaticMemberExpression<'_>) -> bool {
        member.property.name == "exports" && self.is_global(&member.object, "module")
    }

    /// Whether `expression` is `exports` or `module.exports`.
    pub(super) fn is_exports(&mut self, expression: &Expression<'_>) -> bool {
        self.is_javascript
            && match expression {
                Expression::StaticMemberExpression(member) => self.is_module_exports(member),
                other => self.is_global(other, "exports"),
            }
    }

    /// Such a module is its own default export.
    fn export_by_assignment(&mut self) {
        self.is_module = true;
        self.out.decl(DeclId::MODULE).flags |= Flags::ASSIGNED;
    }

    /// `module.exports = value`.
    pub(super) fn export_whole(&mut self, value: &Expression<'_>, lead: Lead) -> NodeId {
        self.export_by_assignment();
        match value {
            Expression::ObjectExpression(object) => self.export_entries(object),
            Expression::AssignmentExpression(inner)
                if inner.left.get_identifier_name() == Some("exports") =>
            {
                self.export_whole(&inner.right, lead)
            }
            _ => self.export_value(Key::WHOLE_MODULE, value, lead),
        }
    }

    /// Each entry of `module.exports = { … }` is an export of its own.
    fn export_entries(&mut self, object: &ObjectExpression<'_>) -> NodeId {
        let outer = std::mem::replace(&mut self.out.owner, DeclId::MODULE);
        for entry in &object.properties {
            match entry {
                ObjectPropertyKind::SpreadProperty(spread) => {
                    let source = self.expression(&spread.argument);
                    self.re_exports.push(source);
                }
                ObjectPropertyKind::ObjectProperty(entry) if entry.kind == PropertyKind::Init => {
                    let Some(name) = self.key(&entry.key, entry.computed) else {
                        self.expression(&entry.value);
                        continue;
                    };
                    let (decl, _) = self.exported(name, &entry.value, self.lead(entry.span.start));
                    self.out.add_member(DeclId::MODULE, decl, false);
                }
                ObjectPropertyKind::ObjectProperty(accessor) => {
                    _ = self.property(DeclId::MODULE, accessor, true)
                }
            }
        }
        self.out.owner = outer;
        self.out.node(span(object), Expr::Decl(DeclId::MODULE))
    }

    /// `exports.name = value`.
    pub(super) fn export_member(
        &mut self,
        name: Named,
        value: &Expression<'_>,
        lead: Lead,
    ) -> NodeId {
        self.export_by_assignment();
        // Compilers open a module with `exports.a = exports.b = void 0`.
        let mut last = value;
        while let Expression::AssignmentExpression(inner) = last {
            last = &inner.right;
        }
        if last.is_void_0() {
            return self.out.unknown(span(value));
        }

        let (decl, node) = self.under(DeclId::MODULE, |this| this.exported(name, value, lead));
        self.out.add_member(DeclId::MODULE, decl, false);
        node
    }
}
