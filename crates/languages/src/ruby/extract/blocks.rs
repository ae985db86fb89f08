//! Blocks, and what `self` is in those that are run on another object.

use codefathom_model::{DeclId, DeclKind, Expr, Flags, NodeId};

use super::{
    Context, Extractor, Receiver,
    calls::Message,
    classes::Path,
    macros::{is_callback, is_example_group},
};
use crate::{
    builder::Items,
    syntax::{Lower, Node},
};

impl Message<'_> {
    pub(super) fn makes_record(&self) -> bool {
        matches!((self.receiver_text(), self.name.text), ("Struct", "new") | ("Data", "define"))
    }

    pub(super) fn makes_class(&self) -> bool {
        self.makes_record()
            || matches!((self.receiver_text(), self.name.text), ("Class" | "Module", "new"))
    }
}

impl<'t> Extractor<'t> {
    /// The block of a call on `object`.
    pub(super) fn block(
        &mut self,
        block: Node<'t>,
        message: &Message<'t>,
        object: Option<NodeId>,
    ) -> NodeId {
        let mut context = self.context;
        let other = object.map_or(context.receiver, Receiver::Value);
        match (message.name.text, object) {
            ("class_eval" | "module_eval" | "class_exec" | "module_exec", Some(_))
            | ("refine", None) => {
                return self.evaluated_in_class(block, message);
            }
            ("instance_eval" | "instance_exec", _) => {
                context = Context { receiver: other, is_class_body: false, ..context };
            }
            ("define_method", _) if !context.is_class_body => context.receiver = Receiver::Unknown,
            ("included" | "prepended", None) => {}
            (name, None) if context.is_class_body => {
                let is_on_instances = is_callback(name)
                    || context.is_example_group
                    || matches!(
                        name,
                        "define_method" | "rescue_from" | "setup" | "teardown" | "test"
                    );
                context = self.deferred(is_on_instances);
            }
            _ => {}
        }
        self.closure(block, block.field("parameters"), block.field("body"), context)
    }

    pub(super) fn lambda(&mut self, node: Node<'t>) -> NodeId {
        let context = if self.context.is_class_body { self.deferred(false) } else { self.context };
        let body = node.field("body").and_then(|it| it.field("body"));
        self.closure(node, node.field("parameters"), body, context)
    }

    /// The context of a block that the body of a class leaves for later.
    fn deferred(&self, is_on_instances: bool) -> Context<'t> {
        let receiver = match self.context.receiver {
            Receiver::Class(class) if !is_on_instances => Receiver::ClassOrInstance(class),
            _ => self.method_receiver(),
        };
        Context { receiver, is_class_body: false, ..self.context }
    }

    fn closure(
        &mut self,
        whole: Node<'t>,
        parameters: Option<Node<'t>>,
        body: Option<Node<'t>>,
        context: Context<'t>,
    ) -> NodeId {
        let lambda = self.out.add_anonymous(DeclKind::Function, whole.span());
        self.out.decl(lambda).signature.end = body.map_or(whole.span().end, |it| it.span().start);
        self.function_body(lambda, context, parameters, body);
        self.out.in_place(lambda)
    }

    /// Lowers `block` as a body of `class` that sees the locals and the constants around it.
    pub(super) fn block_as_body(
        &mut self,
        class: DeclId,
        inherited: Items<NodeId>,
        block: Option<Node<'t>>,
        first: impl FnOnce(&mut Self),
    ) {
        let Context { nesting, first_local, described, .. } = self.context;
        let context = Context {
            nesting,
            first_local,
            described,
            ..Context::inside(class, Receiver::Class(class))
        };
        self.class_body(context, inherited, |this| {
            first(this);
            let parameters = block.and_then(|it| it.field("parameters")).into_iter();
            let names =
                parameters.flat_map(Node::descendants).filter(|it| it.kind() == "identifier");
            names.for_each(|it| this.local(it, None, None));
            this.visit(block.and_then(|it| it.field("body")));
        });
    }

    /// The block of `class_eval`, on a class that may be anybody's.
    fn evaluated_in_class(&mut self, block: Node<'t>, message: &Message<'t>) -> NodeId {
        let named = message.receiver.and_then(|it| self.reopened(it, message.node.span()));
        let inherited =
            named.is_none().then(|| self.out.unknown(block.span())).into_iter().collect();
        let class = named.unwrap_or_else(|| self.out.add_anonymous(DeclKind::Class, block.span()));
        self.block_as_body(class, inherited, Some(block), |_| ());
        self.out.unknown(block.span())
    }

    /// Fills in the `class` that `Class.new`, `Struct.new` or their like makes.
    pub(super) fn made_class(&mut self, class: DeclId, message: &Message<'t>) {
        let inherited = match message.receiver_text() {
            "Class" => self.superclass(message.arguments.first().copied()),
            "Module" => Items::new(),
            _ => {
                self.visit(message.arguments.iter().copied());
                self.superclass(message.receiver)
            }
        };
        self.block_as_body(class, inherited, message.block, |this| {
            if message.makes_record() {
                this.record_members(message);
            }
        });
    }

    /// RSpec makes a class of each `describe`, which inherits from the one around it.
    pub(super) fn example_group(&mut self, message: &Message<'t>) -> bool {
        let Context { is_class_body, definee, receiver, .. } = self.context;
        let is_runner = match message.receiver {
            Some(_) => message.receiver_text() == "RSpec",
            None => is_class_body || (receiver == Receiver::Main && self.context.method.is_none()),
        };
        let Some(block) =
            message.block.filter(|_| is_runner && is_example_group(message.name.text))
        else {
            return false;
        };
        let object = self.visit(message.receiver);
        let callee = self.callee(object, message.name);
        let mut arguments = self.arguments(&Message { block: None, ..message.clone() }, object);
        let is_nested = is_class_body && object.is_none() && !self.is_mixin(definee);
        let outer = if is_nested { Expr::Decl(definee) } else { Expr::Unknown };
        let inherited = Items::from_slice(&[self.out.node(message.name.span, outer)]);
        let group = self.out.add_anonymous(DeclKind::Class, block.span());
        self.out.decl(group).signature.end = block.span().start;
        let described = message.arguments.first().copied().filter(|&it| Path::of(it).is_some());
        self.block_as_body(group, inherited, Some(block), |this| {
            this.context.is_example_group = true;
            this.context.described = described.or(this.context.described);
        });
        arguments.push(self.out.in_place(group));
        self.call(message.node, callee, &arguments, false);
        true
    }

    fn is_mixin(&self, class: DeclId) -> bool {
        self.out.outline[class].flags.contains(Flags::OTHER_WORD)
    }
}
