//! The edges from a file's types and members to those above them.

use codefathom_model::{
    DeclId, DeclKind, FileId, Flags, Member, Relation, RelationKind, Space, Symbol,
};

use crate::{
    Binder,
    infer::{Meaning, Wanted},
    method_sets::NamesByType,
    types::{At, Ty, Type},
};

impl Binder<'_> {
    pub(crate) fn relations(&mut self, file: FileId) -> Vec<Relation> {
        let (outline, body) = (self.outline(file), self.body(file));
        let (mut relations, mut names) = (Vec::new(), NamesByType::default());
        for (id, decl) in outline.decls() {
            let (symbol, first) = (Symbol { file, decl: id }, relations.len());
            if self.is_for_class_files(symbol) {
                continue;
            }
            if let Some(to) = self.merged_into(symbol) {
                relations.push(Relation { from: id, to, kind: RelationKind::Merges });
            }
            match (decl.kind, body[id].initial) {
                (
                    DeclKind::Class | DeclKind::Interface | DeclKind::Enum | DeclKind::Extension,
                    _,
                ) => {
                    self.inherit(symbol, &mut relations);
                    if self.semantics(file).promotes_shallowest {
                        self.meet_interfaces(symbol, &mut names, &mut relations);
                    }
                }
                (DeclKind::Table, _) if decl.is_symbol() => self.inherit(symbol, &mut relations),
                (DeclKind::Object, Some(node)) if body.expectation(node).is_some() => {
                    let expected = self.expected(At { file, node });
                    if expected.is_known() {
                        self.relate_members(symbol, expected, RelationKind::Fills, &mut relations);
                    }
                }
                _ => continue,
            }
            if self.memo.verdict().too_deep {
                relations.truncate(first);
            }
        }
        relations.sort_by_key(|relation| (relation.from, relation.to));
        relations.dedup_by_key(|relation| (relation.from, relation.to));
        relations
    }

    /// Whether `member` is only there so that a relative's code can name what it stands for.
    fn is_for_class_files(&mut self, member: Symbol) -> bool {
        self.decl(member).flags.contains(Flags::GENERATED)
            && self.semantics(member.file).implicit_receivers
    }

    fn inherit(&mut self, class: Symbol, relations: &mut Vec<Relation>) {
        let body = self.body(class.file);
        let shape = body.shape(class.decl);
        // An extension that has to be imported goes by a name of its own.
        if self.decl(class).kind == DeclKind::Extension && !self.semantics(class.file).has_libraries
        {
            let extended = self.extended(class);
            let own = self.class_of(extended).filter(|it| !self.program.is_prelude(it.file));
            relations.extend(own.map(|to| Relation {
                from: class.decl,
                to,
                kind: RelationKind::Merges,
            }));
        }
        let semantics = self.semantics(class.file);
        let extended = body[shape.bases].iter().map(|&node| (node, RelationKind::Extends));
        let implemented =
            body[shape.interfaces].iter().map(|&node| (node, RelationKind::Implements));
        for (node, kind) in extended.chain(implemented) {
            let base = self.written(At::within(class, node));
            // One list may hold both a base class and interfaces.
            let is_interface =
                |this: &mut Self, it: Symbol| this.decl(it).kind == DeclKind::Interface;
            let implements = semantics.is_static
                && !is_interface(self, class)
                && self.class_of(base).is_some_and(|it| is_interface(self, it));
            let kind = if implements { RelationKind::Implements } else { kind };
            if let Type::Instance(to, _) = self.kind(base)
                && !self.program.is_prelude(to.file)
                && to != class
            {
                // A structural type goes by the name of its alias.
                let is_nameless = self.decl(to).kind == DeclKind::Object;
                let to = self.parent(to).filter(|_| is_nameless).unwrap_or(to);
                relations.push(Relation { from: class.decl, to, kind });
            }
            let kind = if kind == RelationKind::Extends { RelationKind::Overrides } else { kind };
            // A method that hides an embedded type's is never called in its place.
            if !semantics.promotes_shallowest {
                self.relate_members(class, base, kind, relations);
            }
        }
        if semantics.labels_arguments {
            self.conform_elsewhere(class, relations);
        }
        // A class may meet an interface with members that it inherits, if they are in this file.
        for &node in body[shape.interfaces].iter().filter(|_| !shape.bases.is_empty()) {
            let interface = self.written(At::within(class, node));
            for ancestor in self.ancestry(class) {
                if let Type::Instance(ancestor, _) = self.kind(ancestor)
                    && ancestor.file == class.file
                {
                    self.relate_members(ancestor, interface, RelationKind::Implements, relations);
                }
            }
        }
    }

    /// Relates the members of one part of a type to the supertypes that any of its parts names. An
    /// extension of an interface implements that interface.
    fn conform_elsewhere(&mut self, part: Symbol, relations: &mut Vec<Relation>) {
        let whole = self.receiver(part);
        let Some(class) = self.class_of(whole) else { return };
        let is_interface = |this: &mut Self, it| this.decl(it).kind == DeclKind::Interface;
        let mut above = self.direct_supertypes(class);
        above.extend((class != part && is_interface(self, class)).then_some(whole));
        for base in above {
            let kind = match self.class_of(base) {
                Some(base) if is_interface(self, base) && !is_interface(self, part) => {
                    RelationKind::Implements
                }
                _ => RelationKind::Overrides,
            };
            self.relate_members(part, base, kind, relations);
        }
    }

    /// The overload of `above` that `member` replaces.
    fn replaced(&mut self, member: Symbol, above: Symbol) -> Option<Symbol> {
        if !self.semantics(member.file).overloads {
            return Some(above);
        }
        // A stored property may stand for a computed one, or for a method without parentheses.
        let semantics = self.semantics(member.file);
        let count = |this: &mut Self, it| {
            let decl = this.decl(it);
            let is_counted = match decl.kind {
                DeclKind::Getter => !semantics.labels_arguments,
                kind => {
                    kind.is_function()
                        || (semantics.omits_parentheses && decl.flags.contains(Flags::PROPERTY))
                }
            };
            is_counted.then(|| this.parameter_count(it))
        };
        let own = count(self, member);
        let mut all = self.namesakes(above);
        all.retain(|&mut it| {
            count(self, it) == own
                && self.has_same_labels(member, it)
                && (own.is_some() || self.decl(it).flags.contains(Flags::PROPERTY))
        });
        all.sort_by_key(|&it| !self.has_same_constness(member, it));
        let same = all.iter().copied().find(|&it| self.has_same_parameters(member, it));
        // A parameter of a generic supertype is written with another type below it.
        let found = same.or_else(|| all.iter().copied().find(|&it| self.has_open_parameter(it)))?;
        Some(self.merged_into(found).unwrap_or(found))
    }

    pub(crate) fn relate_members(
        &mut self,
        owner: Symbol,
        above: Ty,
        kind: RelationKind,
        relations: &mut Vec<Relation>,
    ) {
        if self.semantics(owner.file).classes_are_open {
            return self.relate_methods(owner, above, kind, relations);
        }
        let outline = self.outline(owner.file);
        let are_apart = self.semantics(owner.file).names_methods_apart;
        let with_namesake = |&member: &Member| {
            let all = outline.twins(member.decl).take(1 + usize::from(are_apart));
            all.map(move |decl| Member { decl, ..member })
        };
        let members = outline.members_of(owner.decl).iter().flat_map(with_namesake);
        // An interface may demand members of the type itself.
        let demands_statics =
            kind == RelationKind::Implements && self.semantics(owner.file).labels_arguments;
        for Member { key, decl: from, on_class } in members {
            if on_class
                || self.is_for_class_files(owner.sibling(from))
                || (outline[from].flags.contains(Flags::STATIC)
                    && self.semantics(owner.file).members_in_scope
                    && !demands_statics)
                || matches!(
                    outline[from].kind,
                    DeclKind::Constructor | DeclKind::Signature | DeclKind::Alias
                )
            {
                continue;
            }
            let space = match (are_apart, outline[from].kind.is_function()) {
                (false, _) => Space::Value,
                (true, true) => Space::Function,
                (true, false) => Space::Data,
            };
            let wanted = Wanted { key, name: outline.name_of(from), space, from: owner.file };
            for found in self.lookup(above, wanted) {
                let Meaning::Decl(first) = found.meaning else { continue };
                let overloads = if self.semantics(owner.file).overloads { 64 } else { 1 };
                for from in outline.twins(from).take(overloads) {
                    relations.extend(self.replacement(owner, from, first, kind));
                }
            }
        }
    }

    /// The edge from the member `from` of `owner` to the overload of `above` that it replaces.
    fn replacement(
        &mut self,
        owner: Symbol,
        from: DeclId,
        above: Symbol,
        kind: RelationKind,
    ) -> Option<Relation> {
        let member = owner.sibling(from);
        let to =
            self.replaced(member, above).filter(|&to| to != member && self.can_be_replaced(to))?;
        let in_interface = self
            .parent(to)
            .is_some_and(|it| matches!(self.decl(it).kind, DeclKind::Interface | DeclKind::Object));
        let implements = kind == RelationKind::Overrides
            && in_interface
            && self.decl(owner).kind == DeclKind::Class;
        Some(Relation { from, to, kind: if implements { RelationKind::Implements } else { kind } })
    }

    /// Whether `member` belongs to a type of the project, and not to a mere value.
    fn can_be_replaced(&mut self, member: Symbol) -> bool {
        let Some(owner) = self.parent(member).filter(|it| it.decl != DeclId::MODULE) else {
            return false;
        };
        let owner = self.decl(owner);
        // What an extension adds to an interface is chosen by the static type alone.
        let is_default = owner.kind == DeclKind::Extension
            && self.semantics(member.file).has_open_types
            && self.owner_of(member).is_some_and(|it| self.decl(it).kind == DeclKind::Interface);
        !self.program.is_prelude(member.file)
            && !is_default
            && !self.rules(member.file).is_sealed(self.outline(member.file).name_of(member.decl))
            && (owner.kind != DeclKind::Object || owner.flags.contains(Flags::WRITTEN))
    }
}
