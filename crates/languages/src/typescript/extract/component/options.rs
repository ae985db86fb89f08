//! Vue's Options API: the object that a script exports gives the component's class its members.

use codefathom_model::{DeclId, DeclKind, Expr, NodeId, Role, Span};
use oxc_ast::ast::{
    ExportDefaultDeclaration, ExportDefaultDeclarationKind, Expression, ObjectExpression,
    ObjectProperty, ObjectPropertyKind,
};

use super::{
    super::{Extractor, span},
    pascal_case,
};

/// How many declarations lie between the class and `watch: { a: { handler() {} } }`, at most.
const DEEPEST_OPTION: usize = 8;

impl Extractor<'_> {
    pub(super) fn default_export(&mut self, export: &ExportDefaultDeclaration<'_>) {
        let Some(class) = self.component.as_ref().map(|it| it.class) else { return };
        let lead = self.lead(export.span.start);
        if !lead.doc.is_none() {
            self.out.decl(DeclId::MODULE).doc = self.docs.span(lead.doc);
        }
        match &export.declaration {
            ExportDefaultDeclarationKind::ClassDeclaration(written) => {
                let name = written.id.as_ref();
                let Some(name) = name.map(|it| self.out.intern(&it.name)) else {
                    return self.class(class, written, lead.doc);
                };
                self.out.bind_as(name, class);
                self.class(class, written, lead.doc);
                self.out.decl(class).signature.start = written.span.start;
            }
            ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                self.function_declaration(it, lead)
            }
            other => other.as_expression().into_iter().for_each(|it| self.definition(class, it)),
        }
    }

    /// Lowers the options, which a function such as `defineComponent` may wrap.
    fn definition(&mut self, class: DeclId, value: &Expression<'_>) {
        let wrapped = match value.get_inner_expression() {
            Expression::ObjectExpression(options) => return self.options(class, options),
            Expression::CallExpression(call) if call.arguments.len() == 1 => {
                call.arguments[0].as_expression().map(|argument| (call, argument))
            }
            _ => None,
        };
        match wrapped {
            Some((call, Expression::ObjectExpression(options))) => {
                let callee = self.expression_as(&call.callee, Role::Call);
                self.options(class, options);
                self.implied_call(callee, span(&**call));
            }
            _ => _ = self.expression(value),
        }
    }

    fn options(&mut self, class: DeclId, options: &ObjectExpression<'_>) {
        let this = self.out.node(Span::default(), Expr::This { within: class, flow: None });
        let object = self.under(class, |it| it.out.add_anonymous(DeclKind::Object, span(options)));
        self.under(object, |it| {
            for entry in &options.properties {
                match entry {
                    ObjectPropertyKind::ObjectProperty(option) => {
                        it.option(class, object, option, this)
                    }
                    ObjectPropertyKind::SpreadProperty(more) => _ = it.expression(&more.argument),
                }
            }
        });
        self.out.in_place(object);
    }

    fn option(&mut self, class: DeclId, object: DeclId, option: &ObjectProperty<'_>, this: NodeId) {
        let first = self.out.outline.decls.len();
        match option.key.static_name().as_deref().unwrap_or_default() {
            "extends" => {
                let base = self.expression_as(&option.value, Role::Extends);
                self.out.shape(class).bases = self.out.list(&[base]);
            }
            "props" => {
                let list = self.expression(&option.value);
                self.adopt_props(class, list);
            }
            name @ ("methods" | "computed") => {
                let group = self.expression(&option.value);
                for member in self.adopt(class, group) {
                    let member = self.out.decl(member);
                    if name == "computed" && member.kind == DeclKind::Method {
                        member.kind = DeclKind::Getter;
                    }
                }
            }
            "components" => {
                self.expression(&option.value);
                self.register(first);
            }
            name => {
                let decl = self.property(object, option, false);
                if matches!(name, "data" | "setup") {
                    for result in self.out.results_so_far(decl) {
                        self.adopt(class, result);
                    }
                }
            }
        }
        for decl in (first..self.out.outline.decls.len()).map(DeclId::new) {
            if self.component_of(decl).is_some() && self.out.outline[decl].parent != Some(class) {
                self.out.shape(decl).receiver.get_or_insert(this);
            }
        }
    }

    /// The component that `method` is called on, as hooks, watchers and all other options are.
    pub(in super::super) fn component_of(&self, method: DeclId) -> Option<DeclId> {
        let (class, outline) = (self.component.as_ref()?.class, &self.out.outline);
        let is_holder = |&it: &DeclId| it == class || outline[it].kind.is_function();
        let holder = outline.ancestors(method).skip(1).take(DEEPEST_OPTION).find(is_holder);
        holder.filter(|&it| it == class && outline[method].kind == DeclKind::Method)
    }

    fn adopt(&mut self, class: DeclId, value: NodeId) -> Vec<DeclId> {
        match self.out.expr(value) {
            Expr::Decl(object) => self.adopt_members(class, object),
            _ => Vec::new(),
        }
    }

    /// Notes the tags that the object at position `first` has as its keys.
    fn register(&mut self, first: usize) {
        let (outline, Some(component)) = (&self.out.outline, &mut self.component) else { return };
        let later = (first..outline.decls.len()).map(DeclId::new);
        for field in later.filter(|&it| outline[it].parent == Some(DeclId::new(first))) {
            component.registered.insert(pascal_case(outline.name_of(field)), field);
        }
    }
}

#[test]
fn the_twins_of_an_exported_class_follow_it() {
    for other in ["export default class A {}", "interface A {}"] {
        let text = format!("<script lang='ts'>\n{other}\nexport default class A {{}}\n</script>");
        let facts = super::extract(crate::markup::Flavor::Vue, "A.vue", &text).unwrap();
        assert_eq!(facts.validate(&text), Ok(()));
    }
}
