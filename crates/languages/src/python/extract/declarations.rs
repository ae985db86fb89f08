//! Functions, classes and type aliases.

use codefathom_model::{DeclId, DeclKind, Flags, NodeId, Role, Span};
use ruff_python_ast::{self as ast, AnyParameterRef, Expr, Stmt, TypeParam};

use super::{Extractor, Receiver, Scope, docstring, last_name, span};
use crate::builder::{Items, Named, ScopeKind};

/// Methods that take the class without saying so.
const IMPLICIT_CLASS_METHODS: [&str; 3] = ["__new__", "__init_subclass__", "__class_getitem__"];

impl Extractor<'_> {
    pub(super) fn identifier(&mut self, identifier: &ast::Identifier) -> Named {
        self.out.named(identifier.as_str(), span(identifier).start)
    }

    /// The flags that follow from a name and the scope that declares it.
    pub(super) fn visibility(&self, name: &str) -> Flags {
        match self.scope.table {
            None => Flags::empty(),
            Some(DeclId::MODULE) if !is_private(name) => Flags::EXPORTED,
            Some(_) => member_visibility(name),
        }
    }

    /// Binds `decl` in the current module, class or function.
    pub(super) fn declare(&mut self, decl: DeclId) {
        if self.replaces_earlier(decl) {
            self.out.rebind(decl);
            self.scope.table.into_iter().for_each(|table| self.out.replace_member(table, decl));
            return self.out.reach_declaration(decl);
        }
        let first = self.out.bind_hoisted(decl);
        if let Some(table) = self.scope.table {
            self.out.add_member(table, first, false);
        }
        self.out.reach_declaration(decl);
    }

    /// Whether `decl` is a definition that always runs, after another of its name that is no
    /// overload or accessor of the same thing.
    fn replaces_earlier(&self, decl: DeclId) -> bool {
        let new = &self.out.outline[decl];
        let Some(old) = self.out.declared(new.name, true).map(|it| &self.out.outline[it]) else {
            return false;
        };
        self.scope.blocks == 1
            && !new.kind.is_variable()
            && new.kind != DeclKind::Setter
            && !old.flags.contains(Flags::BODILESS)
    }

    pub(super) fn function(&mut self, function: &ast::StmtFunctionDef) {
        let name = function.name.as_str();
        let (kind, mut flags) = self.classify(function);
        flags |= self.visibility(name);
        flags.set(Flags::ASYNC, function.is_async);
        let decorators = self.decorators(&function.decorator_list);
        let named = self.identifier(&function.name);
        let decl = self.out.add(kind, named, span(function), flags);
        self.out.set_decorators(decl, &decorators);
        let header_end = function.returns.as_deref().map_or(span(&*function.parameters), span).end;
        let keyword = if function.is_async { "async" } else { "def" };
        self.describe(decl, keyword, header_end, &function.body);

        let generic = self.enter_type_parameters(decl, function.type_params.as_deref());
        let parameters = self.parameters(decl, &function.parameters);
        let takes_receiver = self.scope.is_class() && !flags.contains(Flags::STATIC);
        let mut receiver = self.receiver;
        if let (true, Some(class), Some(&parameter)) =
            (takes_receiver, self.class, parameters.first())
            && !self.out.outline[parameter].flags.intersects(Flags::REST | Flags::NAMED_ONLY)
        {
            self.out.decl(parameter).flags |= Flags::RECEIVER;
            receiver = Some(Receiver { parameter, method: decl, class });
        }
        if let Some(returns) = &function.returns {
            let outer = std::mem::replace(&mut self.out.owner, decl);
            self.out.definition(decl).written = Some(self.annotation(returns));
            self.out.owner = outer;
        }
        let outer_receiver = std::mem::replace(&mut self.receiver, receiver);
        self.function_body(decl, &parameters, |this| this.statements(&function.body));
        self.receiver = outer_receiver;
        if generic {
            self.out.exit_scope();
        }
        self.declare(decl);
    }

    /// Fills in `decl`, which is anonymous unless the lambda is given a name.
    pub(super) fn lambda(&mut self, decl: DeclId, lambda: &ast::ExprLambda) -> NodeId {
        self.out.decl(decl).signature.end = span(&*lambda.body).start;
        let parameters = lambda.parameters.as_ref().map(|list| self.parameters(decl, list));
        let parameters = parameters.unwrap_or_default();
        if let (DeclKind::Method, Some(&first)) = (self.out.outline[decl].kind, parameters.first())
        {
            self.out.decl(first).flags |= Flags::RECEIVER;
        }
        self.function_body(decl, &parameters, |this| {
            let result = this.expression(&lambda.body);
            this.out.add_result(result);
        });
        self.out.in_place(decl)
    }

    fn function_body(&mut self, decl: DeclId, parameters: &[DeclId], body: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.scope, Scope::of(None));
        self.out.enter_function(decl);
        for &parameter in parameters {
            self.out.bind(parameter);
        }
        body(self);
        self.out.exit_function();
        self.scope = outer;
    }

    fn classify(&self, function: &ast::StmtFunctionDef) -> (DeclKind, Flags) {
        let name = function.name.as_str();
        let mut kind = match (self.scope.is_class(), name) {
            (false, _) => DeclKind::Function,
            (true, "__init__") => DeclKind::Constructor,
            (true, _) => DeclKind::Method,
        };
        let mut flags = Flags::empty();
        flags.set(Flags::CLASS_METHOD, IMPLICIT_CLASS_METHODS.contains(&name));
        for decorator in &function.decorator_list {
            match last_name(&decorator.expression).unwrap_or_default() {
                "staticmethod" if name != "__new__" => flags |= Flags::STATIC,
                "classmethod" | "classonlymethod" => flags |= Flags::CLASS_METHOD,
                "abstractmethod" => flags |= Flags::ABSTRACT,
                "overload" => flags |= Flags::BODILESS,
                _ if !self.scope.is_class() => {}
                "setter" | "deleter" => kind = DeclKind::Setter,
                other if other.ends_with("property") || other == "getter" => {
                    kind = DeclKind::Getter;
                    flags.set(Flags::CLASS_METHOD, other.contains("class"));
                }
                _ => {}
            }
        }
        (kind, flags)
    }

    /// Sets the signature, which starts at `keyword` and so leaves out decorators, and the doc.
    fn describe(&mut self, decl: DeclId, keyword: &str, header_end: u32, body: &[Stmt]) {
        let decl = self.out.decl(decl);
        let before_name = Span::new(decl.span.start, decl.name_start).text(self.text);
        let start = decl.span.start + before_name.rfind(keyword).unwrap_or(0) as u32;
        decl.signature = Span::new(start, header_end);
        decl.doc = docstring(body).unwrap_or_default();
    }

    fn decorators(&mut self, decorators: &[ast::Decorator]) -> Items<NodeId> {
        let lower = |decorator: &ast::Decorator| match &decorator.expression {
            Expr::Call(call) => self.call(call, Role::Decorator),
            // The object is the property, not the value that reading it gives.
            Expr::Attribute(it) if matches!(it.attr.as_str(), "setter" | "getter" | "deleter") => {
                self.expression(&it.value);
                self.out.unknown(span(it))
            }
            other => self.expression_as(other, Role::Decorator),
        };
        decorators.iter().map(lower).collect()
    }

    /// Annotations and defaults belong to the scope around the function, so this binds nothing.
    fn parameters(&mut self, function: DeclId, list: &ast::Parameters) -> Items<DeclId> {
        let outer = std::mem::replace(&mut self.out.owner, function);
        let positional = list.posonlyargs.len() + list.args.len();
        let mut parameters = Items::new();
        for (position, parameter) in list.iter().enumerate() {
            let mut flags = match parameter {
                AnyParameterRef::Variadic(_) if position == positional && list.vararg.is_some() => {
                    Flags::REST
                }
                AnyParameterRef::Variadic(_) => Flags::NAMED_REST,
                _ if position >= positional => Flags::NAMED_ONLY,
                _ => Flags::empty(),
            };
            flags.set(Flags::OPTIONAL, parameter.default().is_some());
            let name = self.identifier(parameter.name());
            let decl = self.out.add(DeclKind::Parameter, name, span(&parameter), flags);
            self.out.definition(decl).written =
                parameter.annotation().map(|it| self.annotation(it));
            if let Some(default) = parameter.default() {
                let default = self.expression(default);
                self.out.initialize(decl, default);
            }
            parameters.push(decl);
        }
        self.out.shape(function).parameters = self.out.decl_list(&parameters);
        self.out.owner = outer;
        parameters
    }

    /// Opens a scope for the type parameters of `generic`, and says whether there were any.
    fn enter_type_parameters(&mut self, generic: DeclId, list: Option<&ast::TypeParams>) -> bool {
        let Some(list) = list else { return false };
        self.out.enter_scope(ScopeKind::Block);
        let outer = std::mem::replace(&mut self.out.owner, generic);
        let mut parameters = Items::new();
        for parameter in &list.type_params {
            let name = self.identifier(parameter.name());
            let decl = self.out.add(DeclKind::TypeParameter, name, span(parameter), Flags::LOCAL);
            self.out.bind(decl);
            if let TypeParam::TypeVar(ast::TypeParamTypeVar { bound: Some(bound), .. }) = parameter
            {
                self.out.definition(decl).written = Some(self.annotation(bound));
            }
            self.out.definition(decl).initial = parameter.default().map(|it| self.annotation(it));
            parameters.push(decl);
        }
        self.out.shape(generic).type_parameters = self.out.decl_list(&parameters);
        self.out.owner = outer;
        true
    }

    pub(super) fn class(&mut self, class: &ast::StmtClassDef) {
        let decorators = self.decorators(&class.decorator_list);
        let name = self.identifier(&class.name);
        let flags = self.visibility(class.name.as_str());
        let decl = self.out.add(DeclKind::Class, name, span(class), flags);
        self.out.set_decorators(decl, &decorators);
        let header =
            class.arguments.as_deref().map(span).or(class.type_params.as_deref().map(span));
        self.describe(decl, "class", header.unwrap_or(span(&class.name)).end, &class.body);

        let generic = self.enter_type_parameters(decl, class.type_params.as_deref());
        if let Some(arguments) = &class.arguments {
            self.heritage(decl, arguments);
        }
        let outer_scope = std::mem::replace(&mut self.scope, Scope::of(Some(decl)));
        let outer_owner = std::mem::replace(&mut self.out.owner, decl);
        let (outer_class, outer_path) = (self.class.replace(decl), self.out.path());
        self.out.enter_scope(ScopeKind::Sequential);
        self.statements(&class.body);
        self.out.exit_scope();
        self.out.go_to(outer_path);
        (self.class, self.out.owner) = (outer_class, outer_owner);
        let fields = std::mem::replace(&mut self.scope, outer_scope).fields;
        if generic {
            self.out.exit_scope();
        }

        if is_record(class) {
            for &field in &fields {
                self.out.decl(field).flags |= Flags::GENERATED_PARAMETER;
            }
            self.out.shape(decl).parameters = self.out.decl_list(&fields);
        }
        self.declare(decl);
    }

    fn heritage(&mut self, class: DeclId, arguments: &ast::Arguments) {
        let mut bases = Items::new();
        for base in &arguments.args {
            match base {
                Expr::Subscript(subscript) => {
                    let generic = self.expression_as(&subscript.value, Role::Extends);
                    let arguments = self.type_arguments(&subscript.slice);
                    let base = self.out.apply(span(base), generic, &arguments);
                    // Type parameters are numbered as the bases mention them, and these two decide.
                    let decides =
                        matches!(last_name(&subscript.value), Some("Generic" | "Protocol"));
                    bases.insert(if decides { 0 } else { bases.len() }, base);
                }
                _ => bases.push(self.expression_as(base, Role::Extends)),
            }
        }
        self.out.shape(class).bases = self.out.list(&bases);
        for keyword in &arguments.keywords {
            let value = self.expression(&keyword.value);
            if keyword.arg.as_ref().is_some_and(|name| name.as_str() == "metaclass") {
                self.out.shape(class).receiver = Some(value);
            }
        }
    }

    pub(super) fn type_alias(&mut self, alias: &ast::StmtTypeAlias) {
        let Expr::Name(name) = &*alias.name else { return };
        let named = self.out.named(name.id.as_str(), span(name).start);
        let decl = self.out.add(DeclKind::TypeAlias, named, span(alias), self.visibility(&name.id));
        let generic = self.enter_type_parameters(decl, alias.type_params.as_deref());
        self.out.definition(decl).written = Some(self.annotation(&alias.value));
        if generic {
            self.out.exit_scope();
        }
        self.declare(decl);
    }
}

/// Whether the class's annotated fields are also its constructor's parameters.
fn is_record(class: &ast::StmtClassDef) -> bool {
    let mut decorators = class.decorator_list.iter().map(|decorator| match &decorator.expression {
        Expr::Call(call) => last_name(&call.func),
        other => last_name(other),
    });
    decorators.any(|name| matches!(name, Some("dataclass" | "define" | "frozen")))
        || class
            .bases()
            .iter()
            .any(|base| matches!(last_name(base), Some("NamedTuple" | "TypedDict")))
}

fn is_private(name: &str) -> bool {
    name.starts_with('_') && !name.ends_with("__")
}

pub(super) fn member_visibility(name: &str) -> Flags {
    if is_private(name) { Flags::PRIVATE } else { Flags::empty() }
}
