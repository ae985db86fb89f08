//! Interfaces that a type implements just by having their methods.

use codefathom_model::{DeclKind, Relation, RelationKind, Space, Symbol};

use crate::{
    Binder, Topic,
    infer::{Meaning, Wanted},
    types::Ty,
};

/// An interface that embeds an unknown one is taken to be met if this many of its methods are.
const TELLING_METHODS: usize = 2;

impl Binder<'_> {
    /// Relates a type, or a block of its methods, to each interface whose methods it all has.
    pub(crate) fn meet_interfaces(&mut self, holder: Symbol, relations: &mut Vec<Relation>) {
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
        for to in self.interfaces_sharing_a_method(&holders) {
            if !self.has_methods_of(ty, to) {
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

    fn with_embedded(&mut self, class: Symbol) -> Vec<Symbol> {
        let embedded = self.ancestry(class).into_iter().filter_map(|it| self.class_of(it));
        [class].into_iter().chain(embedded).collect()
    }

    fn interfaces_sharing_a_method(&mut self, holders: &[Symbol]) -> Vec<Symbol> {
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
        interfaces.extend(self.listed(from, Topic::Composite).iter().filter(|_| has_methods));
        interfaces.sort_unstable();
        interfaces.dedup();
        interfaces
    }

    fn has_methods_of(&mut self, ty: Ty, interface: Symbol) -> bool {
        let mut count = 0;
        for owner in self.with_embedded(interface) {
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
