//! Props, and the other things that a compiler makes of a component's plain code.

use codefathom_model::{DeclId, DeclKind, Expr, Flags, NodeId, Role, Span};
use oxc_ast::ast::{CallExpression, Declaration, Expression, Statement};

use super::super::{Extractor, span};
use crate::markup::Flavor;

/// How the value starts that holds all props.
const ALL_PROPS: [&str; 4] = ["$props(", "Astro.props", "defineProps", "withDefaults("];

impl Extractor<'_> {
    /// The value of `call`, which was lowered to `node`. Only a compiler's macro has another.
    pub(in super::super) fn macro_value(
        &mut self,
        call: &CallExpression<'_>,
        node: NodeId,
    ) -> NodeId {
        let Expr::Call { callee, arguments, .. } = self.out.expr(node) else { return node };
        let first = self.out.body[arguments].first().copied();
        let written = match self.out.expr(callee) {
            Expr::Apply { arguments, .. } => self.out.body[arguments].first().copied(),
            _ => None,
        };
        let Some(component) = &mut self.component else { return node };
        let value = match (component.flavor, span(&call.callee).text(self.text)) {
            (Flavor::Vue, "defineProps") => {
                component.props = written;
                let class = component.class;
                if let Some(list) = first {
                    self.adopt_props(class, list);
                }
                None
            }
            (Flavor::Vue, "withDefaults")
            | (Flavor::Svelte, "$state" | "$state.raw" | "$derived" | "$bindable") => first,
            _ => return node,
        };
        self.as_written(span(call), value.or(Some(node)), written)
    }

    /// Makes members of `class` from the props that the object or array `list` declares.
    pub(super) fn adopt_props(&mut self, class: DeclId, list: NodeId) {
        let props = match self.out.expr(list) {
            Expr::Decl(object) => self.adopt_members(class, object),
            Expr::Builtin(_, items) => {
                let items = self.out.body[items].to_vec();
                items.into_iter().filter_map(|it| self.declare_quoted(class, it)).collect()
            }
            _ => return,
        };
        for prop in props {
            // What is written there describes the value, and is not it.
            self.out.definition(prop).initial = None;
            self.make_prop(prop);
        }
    }

    fn declare_quoted(&mut self, class: DeclId, string: NodeId) -> Option<DeclId> {
        let at = self.out.body[string].span;
        let name = at.text(self.text).strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
        let name = self.out.named(name, at.start + 1);
        let field =
            self.under(class, |this| this.out.add(DeclKind::Field, name, at, Flags::empty()));
        self.out.add_member(class, field, false);
        Some(field)
    }

    /// Makes the named properties of `object` listed members of `class`, and returns them.
    pub(super) fn adopt_members(&mut self, class: DeclId, object: DeclId) -> Vec<DeclId> {
        let outline = &self.out.outline;
        if outline[object].kind != DeclKind::Object {
            return Vec::new();
        }
        let later = (object.index()..outline.decls.len()).map(DeclId::new);
        let inside = later.take_while(|&it| outline[it].span.start < outline[object].span.end);
        let is_property = |&it: &DeclId| {
            outline[it].parent == Some(object) && !outline[it].flags.contains(Flags::ANONYMOUS)
        };
        let members: Vec<_> = inside.filter(is_property).collect();
        for &member in &members {
            self.out.decl(member).parent = Some(class);
            self.out.decl(member).flags -= Flags::LOCAL;
            self.out.add_member(class, member, false);
        }
        members
    }

    fn make_prop(&mut self, decl: DeclId) {
        let decl = self.out.decl(decl);
        if decl.kind.is_variable() {
            decl.kind = DeclKind::Field;
            decl.flags |= Flags::PROPERTY;
        }
    }

    /// Marks the props among what `statement` has declared, which starts at position `first`.
    pub(super) fn mark_props(&mut self, statement: &Statement<'_>, first: usize) {
        let is_svelte = self.component.as_ref().is_some_and(|it| it.flavor == Flavor::Svelte);
        let holds_props = |value: &Expression<'_>| {
            ALL_PROPS.iter().any(|it| span(value).text(self.text).starts_with(it))
        };
        let declares_props = match statement {
            Statement::VariableDeclaration(list) => list.declarations.iter().all(|it| {
                !it.id.is_binding_identifier() && it.init.as_ref().is_some_and(holds_props)
            }),
            Statement::ExportDeclaration(it) if is_svelte => match &it.declaration {
                Declaration::VariableDeclaration(list) => !list.kind.is_const(),
                _ => false,
            },
            Statement::ExportNamedDeclaration(list) if is_svelte => {
                for specifier in &list.specifiers {
                    if let Some(renamed) = self.top_level_name(&specifier.local.name())
                        && self.out.outline[renamed].kind == DeclKind::Variable
                    {
                        self.make_prop(renamed);
                    }
                }
                false
            }
            _ => false,
        };
        for decl in (first..self.out.outline.decls.len()).map(DeclId::new) {
            let it = &self.out.outline[decl];
            if declares_props && it.parent == Some(DeclId::MODULE) && it.kind.is_variable() {
                self.make_prop(decl);
            }
        }
    }

    /// Declares each name that only a statement `$: name = value` of Svelte's gives a value.
    pub(super) fn declare_reactive(&mut self, statements: &[Statement<'_>]) {
        let targets = statements.iter().filter_map(|statement| {
            let Statement::LabeledStatement(labelled) = statement else { return None };
            let Statement::ExpressionStatement(it) = &labelled.body else { return None };
            match it.expression.without_parentheses() {
                Expression::AssignmentExpression(it) if labelled.label.name == "$" => {
                    Some((span(&it.left), span(statement)))
                }
                _ => None,
            }
        });
        let targets: Vec<_> = targets.collect();
        for (node, name) in if targets.is_empty() { Vec::new() } else { self.undeclared() } {
            let (at, expr) = (self.out.body[node].span, self.out.expr(node));
            let before = targets.partition_point(|it| it.0.start <= at.start);
            if let Some(&(target, statement)) = targets[..before].last()
                && target.contains(at.start)
                && matches!(expr, Expr::Name { role: Role::Write, .. })
                && !at.text(self.text).starts_with('$')
                && self.out.global(name).is_none()
            {
                let named = self.out.named(at.text(self.text), at.start);
                let whole = if at == target { statement } else { at };
                let decl = self.out.add(DeclKind::Variable, named, whole, Flags::empty());
                self.out.cut_signature(decl, at.end);
                self.out.bind(decl);
            }
        }
    }

    /// Turns each `$store` into a read of `store`, whose value is not what it holds.
    pub(super) fn read_stores(&mut self) {
        for (node, _) in self.undeclared() {
            let at = self.out.body[node].span;
            let Some(name) = at.text(self.text).strip_prefix('$') else { continue };
            let Some(store) = self.top_level_name(name) else { continue };
            let writes = matches!(self.out.expr(node), Expr::Name { role: Role::Write, .. });
            self.out.body.nodes[node.index()].expr = Expr::Unknown;
            let role = if writes { Role::Write } else { Role::Read };
            self.refer(Span::of(name, self.text), store, role);
        }
    }
}
