//! Classes and modules, their mixins, and constants.
//!
//! Each body of a class is a part of it, shared under the class's full name.

use codefathom_model::{DeclId, DeclKind, Expr, Flags, Key, NodeId, Role, Scope, Space, Span};

use super::{Context, Extractor, Receiver, Word, calls::Message};
use crate::{
    builder::Items,
    ruby::rules::CLASS_SIDE,
    syntax::{Lower, Node},
};

/// What a part of a class inherits from and mixes in, each in the order of its effect.
#[derive(Default)]
pub(super) struct Heritage {
    pub inherited: Items<NodeId>,
    pub included: Items<NodeId>,
    pub prepended: Items<NodeId>,
    pub extended: Items<NodeId>,
}

/// A constant as it is written: `A::B`, or from the top `::A::B`.
pub(super) struct Path<'t> {
    is_absolute: bool,
    qualifiers: Items<Word<'t>>,
    pub name: Word<'t>,
}

impl<'t> Path<'t> {
    pub fn of(node: Node<'t>) -> Option<Self> {
        let (mut words, mut rest) = (Items::new(), Some(node));
        while let Some(scoped) = rest.filter(|it| it.kind() == "scope_resolution") {
            words.push(Word::of(scoped.field("name")?));
            rest = scoped.field("scope");
        }
        if let Some(first) = rest {
            words.push((first.kind() == "constant").then(|| Word::of(first))?);
        }
        words.reverse();
        Some(Self { is_absolute: rest.is_none(), name: words.pop()?, qualifiers: words })
    }

    fn first(&self) -> &'t str {
        self.qualifiers.first().unwrap_or(&self.name).text
    }
}

fn joined(outer: &str, name: &str) -> String {
    [outer, if outer.is_empty() { "" } else { "." }, name].concat()
}

impl<'t> Extractor<'t> {
    pub(super) fn constant(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        let name = node.field("name").unwrap_or(node);
        if let Some(scope) = node.field("scope") {
            let scope = self.value(scope);
            return Some(self.member(scope, name, role, Space::Any));
        }
        let nesting = if node.kind() == "constant" { self.context.nesting } else { DeclId::MODULE };
        Some(self.out.outer_name(name.span(), name.text(), role, nesting))
    }

    /// The constant `path`, which is not written as one.
    pub(super) fn implied_constant(&mut self, path: &str, at: Span) -> NodeId {
        let (nesting, path) =
            path.strip_prefix("::").map_or((self.context.nesting, path), |it| (DeclId::MODULE, it));
        let mut names = path.split("::");
        let first = self.out.outer_name(at, names.next().unwrap_or(path), Role::Declare, nesting);
        names.fold(first, |scope, name| self.implied(scope, name, Space::Any))
    }

    fn full_name(&self, class: DeclId) -> &str {
        self.full_names.get(&class).map_or("", String::as_str)
    }

    /// The full name of the class in which `path` starts, if this file tells.
    fn start_of(&self, path: &Path<'_>) -> Option<&str> {
        if path.is_absolute {
            return Some("");
        }
        let key = Key::of(path.first());
        let mut around = self.out.outline.ancestors(self.context.nesting);
        around
            .find(|&it| self.out.member_so_far(it, key, false).is_some())
            .map(|it| self.full_name(it))
    }

    /// What holds the last name of `path`, which starts in the class called `start`.
    fn holder(&mut self, path: &Path<'t>, mut start: String, span: Span) -> (DeclId, String) {
        let mut holder = self.context.nesting;
        if path.qualifiers.is_empty() && start != self.full_name(holder) {
            return (DeclId::MODULE, start);
        }
        for &qualifier in &path.qualifiers {
            holder = self.add_to(holder, DeclKind::Namespace, qualifier, span, Flags::LOCAL);
            self.out.decl(holder).signature = qualifier.span;
            start = joined(&start, qualifier.text);
            self.share_as_package(holder, &start);
            // This fails once a name has grown so long that the file is refused.
            if !self.out.descend() {
                break;
            }
            self.out.ascend();
        }
        (holder, start)
    }

    /// Declares the constant that is written as `target`, and gives its full name too.
    pub(super) fn declare_constant(
        &mut self,
        kind: DeclKind,
        target: Node<'t>,
        whole: Node<'t>,
        flags: Flags,
    ) -> Option<(DeclId, String)> {
        let path = Path::of(target)?;
        self.visit(target.field("scope"));
        let is_plain = !path.is_absolute && path.qualifiers.is_empty();
        let start = self.start_of(&path).filter(|_| !is_plain);
        let start = start.unwrap_or(self.full_name(self.context.nesting)).to_owned();
        let (holder, outer) = self.holder(&path, start, whole.span());
        let decl = self.add_to(holder, kind, path.name, whole.span(), flags | Flags::EXPORTED);
        self.document(decl, whole);
        self.out.add_member(holder, decl, false);
        Some((decl, joined(&outer, path.name.text)))
    }

    pub(super) fn declare_class(
        &mut self,
        name: Node<'t>,
        whole: Node<'t>,
        is_module: bool,
    ) -> Option<DeclId> {
        let flags = if is_module { Flags::PARTIAL | Flags::OTHER_WORD } else { Flags::PARTIAL };
        let (class, full_name) = self.declare_constant(DeclKind::Class, name, whole, flags)?;
        self.name_class(class, full_name);
        if is_module {
            // A file is linked again when a name that it spells is declared.
            self.out.intern(CLASS_SIDE);
        }
        Some(class)
    }

    fn name_class(&mut self, class: DeclId, full_name: String) {
        self.share_as_package(class, &full_name);
        self.full_names.insert(class, full_name);
    }

    /// The class that `node` names, or a new part of it that is not listed.
    pub(super) fn reopened(&mut self, node: Node<'t>, span: Span) -> Option<DeclId> {
        let path = Path::of(node)?;
        let start = self.start_of(&path).unwrap_or_default().to_owned();
        let written = path.qualifiers.iter().chain([&path.name]).map(|it| it.text);
        let full_name = joined(&start, &Vec::from_iter(written).join("."));
        if full_name == self.full_name(self.context.definee) {
            return Some(self.context.definee);
        }
        let (holder, _) = self.holder(&path, start, span);
        let part =
            self.add_to(holder, DeclKind::Class, path.name, span, Flags::LOCAL | Flags::PARTIAL);
        self.out.decl(part).signature = path.name.span;
        self.name_class(part, full_name);
        Some(part)
    }

    pub(super) fn class(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (name, superclass) =
            (node.field("name")?, node.field("superclass").and_then(Node::first));
        let mut context = self.context;
        if superclass.is_some_and(|it| it.text() == name.text()) {
            // Its own name is not there yet, so this one is from further out.
            context.nesting = self.out.outline[context.nesting].parent.unwrap_or(DeclId::MODULE);
        }
        let made = superclass.and_then(Message::of).filter(Message::makes_record);
        let inherited = self.with_context(context, |this| this.superclass(superclass));
        let Some(class) = self.declare_class(name, node, node.kind() == "module") else {
            return self.visit(node.field("body"));
        };
        self.out.decl(class).signature.end = superclass.unwrap_or(name).span().end;
        self.class_body(Context::inside(class, Receiver::Class(class)), inherited, |this| {
            made.iter().for_each(|it| this.record_members(it));
            this.visit(node.field("body"));
        });
        None
    }

    pub(super) fn superclass(&mut self, node: Option<Node<'t>>) -> Items<NodeId> {
        let Some(node) = node else { return Items::new() };
        let mut inherited = Items::from_slice(&[self.value_as(node, Role::Extends)]);
        inherited.extend(self.model_bases(node).into_iter().flatten());
        inherited
    }

    /// Runs `lower` as a body of the definee of `context`, and notes what it mixes in.
    pub(super) fn class_body(
        &mut self,
        context: Context<'t>,
        inherited: Items<NodeId>,
        lower: impl FnOnce(&mut Self),
    ) {
        let class = context.definee;
        let is_open = self.heritage.contains_key(&class);
        self.heritage.entry(class).or_insert(Heritage { inherited, ..Heritage::default() });
        let path = self.out.path();
        self.with_context(context, |this| this.within(class, lower));
        self.out.merge(path);
        if !is_open && let Some(heritage) = self.heritage.remove(&class) {
            self.inherit(class, heritage);
        }
    }

    fn inherit(&mut self, class: DeclId, heritage: Heritage) {
        let Heritage { inherited, included, prepended, mut extended } = heritage;
        let mut bases = Items::new();
        for &value in prepended.iter().rev() {
            let name = self.out.nameless;
            bases.push(self.out.node(self.out.body[value].span, Expr::Named { name, value }));
        }
        bases.extend(included.into_iter().rev().chain(inherited));
        self.set_bases(class, &bases);
        if let Some(&first) = extended.first() {
            extended.reverse();
            let mixins = Expr::Union(self.out.list(&extended));
            self.out.shape(class).receiver = Some(self.out.node(self.out.body[first].span, mixins));
        }
        if !(bases.is_empty() && extended.is_empty()) && self.full_names.contains_key(&class) {
            self.share(class, Scope::Type);
        }
    }

    /// `include`, `prepend` or `extend` in the body of a class.
    pub(super) fn mix_in(&mut self, how: &str, mixins: &[Node<'t>]) {
        let class = self.context.definee;
        for &mixin in mixins.iter().rev() {
            let mixin = match mixin.kind() {
                "self" => self.node(mixin, Expr::Decl(class)),
                _ => self.value_as(mixin, Role::Extends),
            };
            let Some(heritage) = self.heritage.get_mut(&class) else { continue };
            match how {
                _ if self.context.is_on_class() => heritage.extended.push(mixin),
                "extend" => heritage.extended.push(mixin),
                "prepend" => heritage.prepended.push(mixin),
                _ => heritage.included.push(mixin),
            }
        }
    }

    /// What `def` adds to in `def object.name` and `class << object`.
    pub(super) fn singleton_of(&mut self, object: Node<'t>, span: Span) -> DeclId {
        let class = match (object.kind(), self.context.receiver) {
            ("self", Receiver::Class(class) | Receiver::ClassOrInstance(class)) => Some(class),
            _ => self.reopened(object, span),
        };
        self.visit([object]);
        class.unwrap_or_else(|| self.out.add_anonymous(DeclKind::Object, span))
    }

    pub(super) fn singleton_class(&mut self, node: Node<'t>) -> Option<NodeId> {
        let definee = self.singleton_of(node.field("value")?, node.span());
        let context = Context {
            nesting: self.context.nesting,
            defined_as: Flags::STATIC,
            first_local: DeclId::new(self.out.outline.decls.len()),
            ..Context::inside(definee, Receiver::Main)
        };
        self.class_body(context, Items::new(), |this| _ = this.visit(node.field("body")));
        None
    }
}
