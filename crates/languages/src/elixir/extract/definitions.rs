//! Modules, protocols and their implementations, and functions.

use codefathom_model::{Builtin, DeclId, DeclKind, Expr, Flags, NodeId, Role, Scope, Space, Span};

use super::{Extractor, OpenModule, arguments, directives::segments, key_text, operands, option};
use crate::{
    builder::Items,
    elixir::rules::INJECTED,
    syntax::{Lower, Node},
};

/// What a function's head is made of: `name(parameters) when guard`.
pub(super) struct Head<'t> {
    pub name: Node<'t>,
    pub parameters: Items<Node<'t>>,
    pub guard: Option<Node<'t>>,
}

impl<'t> Head<'t> {
    pub fn of(written: Node<'t>) -> Option<Self> {
        let (call, guard) =
            operands(written, "when").map_or((written, None), |it| (it.0, Some(it.1)));
        let (name, parameters) = match call.kind() {
            "identifier" => (call, Items::new()),
            "call" => (call.field("target")?, arguments(call).collect()),
            "binary_operator" | "unary_operator" => {
                (call.field("operator")?, call.children().collect())
            }
            _ => return None,
        };
        Some(Self { name, parameters, guard })
    }
}

impl<'t> Extractor<'t> {
    /// `defmodule`, `defprotocol` or `defimpl`.
    pub(super) fn define_module(&mut self, form: &str, call: Node<'t>) {
        let Some(written) = arguments(call).next() else { return };
        let is_implementation = form == "defimpl";
        let protocol = is_implementation.then(|| self.value_as(written, Role::Implements));
        let subject = option(call, "for");
        self.visit(subject);
        let (decl, full_name) = match written.kind() {
            "alias" if is_implementation => self.declare_implementation(written, subject, call),
            "alias" => self.declare_module(written, call),
            _ => (self.out.add_anonymous(DeclKind::Class, call.span()), String::new()),
        };
        self.out.decl(decl).flags |= Flags::OTHER_WORD;
        self.out.decl(decl).signature.end = subject.unwrap_or(written).span().end;
        if !full_name.is_empty() {
            self.share_as_package(decl, &full_name);
        }
        let module = OpenModule {
            is_protocol: form == "defprotocol",
            behaviours: protocol.into_iter().collect(),
            ..OpenModule::new(decl, full_name)
        };
        self.module_body(module, call.child("do_block").or(option(call, "do")));
    }

    /// Declares the module `written`, and inside another the alias that comes with it.
    fn declare_module(&mut self, written: Node<'t>, call: Node<'t>) -> (DeclId, String) {
        let mut names = segments(written);
        let is_absolute = names.len() > 1 && names[0].0 == "Elixir";
        let is_nested = !is_absolute && !self.module.full_name.is_empty();
        names.drain(..usize::from(is_absolute));
        let (mut holder, mut full_name) = match is_nested {
            true => (self.module.decl, self.module.full_name.clone()),
            false => (DeclId::MODULE, String::new()),
        };
        for (position, &(name, span)) in names.iter().enumerate() {
            let (named, is_last) = (self.out.named(name, span.start), position + 1 == names.len());
            let (kind, flags) = if is_last {
                (DeclKind::Class, Flags::EXPORTED)
            } else {
                (DeclKind::Namespace, Flags::LOCAL)
            };
            let decl = self.out.add(kind, named, call.span(), flags);
            self.out.decl(decl).parent = Some(holder);
            if is_nested && position == 0 {
                let outer = self.own_module(span);
                let value = self.implied(outer, name, Space::Any);
                let alias = self.out.alias(named, span, value);
                self.out.bind(alias);
            }
            full_name.extend([if full_name.is_empty() { "" } else { "." }, name]);
            if is_last {
                self.out.add_member(holder, decl, false);
            } else {
                self.out.decl(decl).signature = span;
                self.share_as_package(decl, &full_name);
            }
            holder = decl;
        }
        (holder, full_name)
    }

    /// An implementation is named after its protocol, within what it is for. No code names it.
    fn declare_implementation(
        &mut self,
        protocol: Node<'t>,
        subject: Option<Node<'t>>,
        call: Node<'t>,
    ) -> (DeclId, String) {
        let outer = self.out.owner;
        let last = |it: Node<'t>| segments(it).pop().unwrap_or((it.text(), it.span()));
        if let Some((name, span)) = subject.filter(|it| it.kind() == "alias").map(last) {
            let named = self.out.named(name, span.start);
            self.out.owner = self.out.add(DeclKind::Namespace, named, call.span(), Flags::LOCAL);
            self.out.decl(self.out.owner).signature = span;
        }
        let (name, span) = last(protocol);
        let named = self.out.named(name, span.start);
        let decl = self.out.add(DeclKind::Class, named, call.span(), Flags::EXPORTED);
        self.out.owner = outer;
        (decl, String::new())
    }

    fn module_body(&mut self, module: OpenModule<'t>, body: Option<Node<'t>>) {
        let decl = module.decl;
        let outer = std::mem::replace(&mut self.module, module);
        self.within(decl, |this| this.visit(body));
        let OpenModule { mut used, behaviours, full_name, .. } =
            std::mem::replace(&mut self.module, outer);
        used.reverse();
        self.set_bases(decl, &used);
        self.set_interfaces(decl, &behaviours);
        if !used.is_empty() && !full_name.is_empty() {
            self.share(decl, Scope::Type);
        }
    }

    /// A `quote` is code for some other module, which gets that of `__using__` by a `use`.
    pub(super) fn quote(&mut self, call: Node<'t>) {
        let quoted = self.out.add_anonymous(DeclKind::Class, call.span());
        self.out.decl(quoted).flags |= Flags::OTHER_WORD;
        self.out.decl(quoted).signature.end = call.span().start;
        if self.out.outline.name_of(self.out.function()) == "__using__" {
            self.out.add_member_as(self.module.decl, INJECTED, quoted, false);
        }
        let used = Items::from_slice(&[self.out.unknown(call.span())]);
        let module = OpenModule { is_quoted: true, used, ..OpenModule::new(quoted, String::new()) };
        self.visit(option(call, "bind_quoted"));
        self.module_body(module, call.child("do_block").or(option(call, "do")));
    }

    /// One clause of a function, a macro or a guard, which `form` defines.
    pub(super) fn define_function(&mut self, form: &str, call: Node<'t>) {
        let Some(head) = arguments(call).next().and_then(Head::of) else { return };
        let mut flags = if form.ends_with('p') { Flags::PRIVATE } else { Flags::EXPORTED };
        flags.set(Flags::MACRO, form.starts_with("defmacro") || form.starts_with("defguard"));
        flags.set(Flags::ABSTRACT, self.module.is_protocol);
        let function = self.declare_function(&head, call, flags);
        let implementing = self.module.implementing.take();
        self.out.set_decorators(function, implementing.as_slice());
        self.in_function(function, |this| {
            this.lexically(|this| {
                this.parameters(function, &head.parameters);
                this.visit(head.guard);
                match option(call, "to").filter(|_| form == "defdelegate") {
                    Some(module) => this.delegate(&head, module, option(call, "as")),
                    None => {
                        this.visit(arguments(call).skip(1));
                        call.child("do_block").into_iter().for_each(|it| this.protected(it, false));
                    }
                }
            });
        });
    }

    /// Each clause is a place of one symbol, and calls lead to the first.
    pub(super) fn declare_function(
        &mut self,
        head: &Head<'t>,
        whole: Node<'t>,
        flags: Flags,
    ) -> DeclId {
        let (module, name) = (self.module.decl, head.name);
        if name.kind() == "call" || name.text() == "unquote" {
            self.visit(arguments(name));
            return self.out.add_anonymous(DeclKind::Function, whole.span());
        }
        let named = self.named(name);
        let function = self.out.add(DeclKind::Function, named, whole.span(), flags);
        let header = head.guard.or(head.parameters.last().copied()).unwrap_or(name);
        let rest = Span::new(header.span().end, whole.span().end).text(whole.tree.text);
        let decl = self.out.decl(function);
        decl.parent = Some(module);
        decl.doc = std::mem::take(&mut self.module.doc);
        decl.signature.end = header.span().end + u32::from(rest.starts_with(')'));
        let is_required = flags.contains(Flags::ABSTRACT);
        if is_required || self.module.is_quoted {
            self.out.add_member(module, function, false);
        }
        let is_called = !self.module.is_quoted && (!is_required || self.module.is_protocol);
        if is_called && self.module.functions.insert((name.text(), head.parameters.len())) {
            self.out.add_member(module, function, true);
        }
        function
    }

    /// Declares the parameters of `function`, and the variables in those that are patterns.
    pub(super) fn parameters(&mut self, function: DeclId, written: &[Node<'t>]) {
        let outer = std::mem::replace(&mut self.is_in_pattern, true);
        let mut parameters = Items::new();
        for &whole in written {
            let (pattern, default) =
                operands(whole, "\\\\").map_or((whole, None), |it| (it.0, Some(it.1)));
            let flags = if default.is_some() { Flags::OPTIONAL } else { Flags::empty() };
            let name =
                Some(pattern).filter(|it| it.kind() == "identifier" && it.text() != "__MODULE__");
            parameters.push(self.parameter(name, whole, None, flags));
            self.visit(name.is_none().then_some(pattern));
            self.outside_pattern(default);
        }
        self.is_in_pattern = outer;
        self.set_parameters(function, &parameters);
    }

    fn delegate(&mut self, head: &Head<'t>, module: Node<'t>, renamed: Option<Node<'t>>) {
        let (module, written) = (self.module_value(module), renamed.unwrap_or(head.name));
        let name = written.text().trim_start_matches(':');
        let callee =
            self.function_of(module, (name, written.span()), Role::Call, head.parameters.len());
        self.call(written, callee, &[], false);
    }

    /// `defstruct` or `defexception`.
    pub(super) fn define_fields(&mut self, call: Node<'t>) {
        let items = arguments(call).flat_map(|it| {
            if it.kind() == "list" { it.children().collect() } else { Items::from_slice(&[it]) }
        });
        let fields = items.flat_map(|it| {
            if it.kind() == "keywords" { it.children().collect() } else { Items::from_slice(&[it]) }
        });
        for field in fields {
            let (name, start) = match (field.kind(), field.field("key")) {
                (_, Some(key)) if key.kind() == "keyword" => (key_text(key), key.span().start),
                ("atom", _) => (field.text().trim_start_matches(':'), field.span().start + 1),
                _ => {
                    self.visit([field]);
                    continue;
                }
            };
            let named = self.out.named(name, start);
            let decl = self.out.add(DeclKind::Field, named, field.span(), Flags::EXPORTED);
            self.out.cut_signature(decl, start + name.len() as u32);
            self.visit(field.field("value"));
        }
    }

    /// What has the functions of the module around `at`.
    pub(super) fn own_module(&mut self, at: Span) -> NodeId {
        let expr = match self.module.decl {
            DeclId::MODULE => return self.out.builtin(at, Builtin::Object, &[]),
            within if self.module.is_quoted => Expr::This { within, flow: None },
            module => Expr::Decl(module),
        };
        self.out.node(at, expr)
    }
}
