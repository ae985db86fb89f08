//! Interfaces that a type implements just by having their methods.

use codefathom_model::{DeclKind, Key, Relation, RelationKind, Space, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Binder, Topic,
    infer::{Meaning, Wanted},
    types::Ty,
};

/// An interface that embeds an unknown one is taken to be met if this many of its methods are.
const TELLING_METHODS: usize = 2;

/// The names of all the members of a type; none if a library may supply others.
type Names = Option<FxHashSet<Key>>;

/// Those of the types that one file declares or adds to.
pub(crate) type NamesByType = FxHashMap<Symbol, Names>;

impl Binder<'_> {
    /// Relates a type, or a block of its methods, to each interface whose methods it all has.
    pub(crate) fn meet_interfaces(
        &mut self,
        holder: Symbol,
        known: &mut NamesByType,
        relations: &mut Vec<Relation>,
    ) {
        let is_block = self.decl(holder).kind == DeclKind::Extension;
        let ty = if is_block { self.extended(holder) } else { self.instance(holder) };
        let Some(class) = self.class_of(ty).filter(|&it| self.decl(it).kind == DeclKind::Class)
        else {
            return;
        };
        let holders = match is_block {
            true => vec![holder],
            false => self
                .with_embedded(class)
                .into_iter()
                .flat_map(|it| self.with_extensions(it))
                .collect(),
        };
        for to in self.interfaces_sharing_a_method(&holders, is_block) {
            let names = known.entry(class).or_insert_with(|| self.member_names(class));
            if !self.has_methods_of(ty, names, to) {
                continue;
            }
            if is_block {
                let interface = self.instance(to);
                self.relate_members(holder, interface, RelationKind::Implements, relations);
            } else {
                relations.push(Relation { from: holder.decl, to, kind: RelationKind::Implements });
            }
        }
    }

    fn member_names(&mut self, class: Symbol) -> Names {
        let owners = self.with_embedded(class);
        if self.has_opaque_ancestor(class)
            || owners.iter().any(|it| self.program.is_prelude(it.file))
        {
            return None;
        }
        let mut names = FxHashSet::default();
        for owner in owners {
            for holder in self.with_extensions(owner) {
                names.extend(
                    self.outline(holder.file).members_of(holder.decl).iter().map(|it| it.key),
                );
            }
        }
        Some(names)
    }

    fn with_embedded(&mut self, class: Symbol) -> Vec<Symbol> {
        let embedded = self.ancestry(class).into_iter().filter_map(|it| self.class_of(it));
        [class].into_iter().chain(embedded).collect()
    }

    fn interfaces_sharing_a_method(&mut self, holders: &[Symbol], is_block: bool) -> Vec<Symbol> {
        let (from, mut interfaces) = (holders[0].file, Vec::new());
        let mut has_methods = false;
        for holder in holders {
            let outline = self.outline(holder.file);
            for member in outline.members_of(holder.decl) {
                if outline[member.decl].kind == DeclKind::Method {
                    interfaces.extend_from_slice(self.listed(from, Topic::Required(member.key)));
                    has_methods = true;
                }
            }
        }
        // A block's methods are related to the interfaces that declare them. One that only embeds
        // those adds nothing, unless one of them embeds an unknown one and may not count as met.
        if has_methods && (!is_block || interfaces.iter().any(|&it| self.has_opaque_ancestor(it))) {
            interfaces.extend(self.listed(from, Topic::Composite));
        }
        interfaces.sort_unstable();
        interfaces.dedup();
        interfaces
    }

    fn has_methods_of(&mut self, ty: Ty, names: &Names, interface: Symbol) -> bool {
        // Hundreds of interfaces may share a `String` or a `Close`, and names alone rule out most.
        let lacks_a_name = |this: &mut Self, owner: Symbol| {
            let required = this.outline(owner.file).members_of(owner.decl);
            names.as_ref().is_some_and(|names| required.iter().any(|it| !names.contains(&it.key)))
        };
        if lacks_a_name(self, interface) {
            return false;
        }
        let owners = self.with_embedded(interface);
        if owners[1..].iter().any(|&it| lacks_a_name(self, it)) {
            return false;
        }
        let mut count = 0;
        for owner in owners {
            if self.decl(owner).kind != DeclKind::Interface {
                // It constrains a type parameter.
                return false;
            }
            let outline = self.outline(owner.file);
            for member in outline.members_of(owner.decl) {
                let name = outline.name_of(member.decl);
                let wanted =
                    Wanted { key: member.key, name, space: Space::Function, from: interface.file };
                match self.lookup(ty, wanted)[0].meaning {
                    Meaning::Decl(own)
                        if self.has_same_signature(own, owner.sibling(member.decl)) =>
                    {
                        count += 1
                    }
                    // An embedded type of a library may supply it, which proves nothing.
                    Meaning::External(_) => {}
                    _ => return false,
                }
            }
        }
        count >= if self.has_opaque_ancestor(interface) { TELLING_METHODS } else { 1 }
    }
}
