//! The tables of members, including the fields that dynamic languages declare by assigning them.

use std::cmp::Reverse;

use codefathom_model::{DeclId, DeclKind, Expr, Flags, Key, List, Member, NodeId, Role, Span};
use rustc_hash::FxHashMap;

use super::{Builder, Named};

#[derive(Default)]
pub struct Members {
    /// The first and last declaration of each member.
    declared: FxHashMap<(DeclId, Key, bool), (DeclId, DeclId)>,
    listed: Vec<(DeclId, Member)>,
    /// The members of each namespace and enum, which a later part of it sees.
    of_merging: FxHashMap<DeclId, Vec<DeclId>>,
    assigned: Vec<FieldAssignment>,
}

/// An assignment such as `self.x = value`, which declares the field unless something else does.
pub struct FieldAssignment {
    pub owner: DeclId,
    pub on_class: bool,
    /// The member node that is assigned.
    pub target: NodeId,
    pub value: Option<NodeId>,
    pub written: Option<NodeId>,
    pub span: Span,
    pub doc: Span,
    pub flags: Flags,
}

impl Builder {
    /// Makes `decl` a member of `owner` under its own name.
    pub fn add_member(&mut self, owner: DeclId, decl: DeclId, on_class: bool) {
        let key = self.outline.names.key(self.outline[decl].name);
        self.add_member_as(owner, key, decl, on_class);
    }

    /// Makes `decl` the member `key` of `owner`, or the last twin of that member.
    pub fn add_member_as(&mut self, owner: DeclId, key: Key, decl: DeclId, on_class: bool) {
        let mut is_new = false;
        let (first, last) =
            self.members.declared.entry((owner, key, on_class)).or_insert_with(|| {
                is_new = true;
                (decl, decl)
            });
        if is_new {
            self.list_member(owner, Member { key, on_class, decl });
        } else if *first != decl && *last < decl {
            // Twins only ever point forwards, so no chain is a cycle.
            let last = std::mem::replace(last, decl);
            self.decl(last).twin.get_or_insert(decl);
        }
    }

    /// Makes `decl` the member of its name, in place of all earlier ones.
    pub fn replace_member(&mut self, owner: DeclId, decl: DeclId) {
        let key = self.outline.names.key(self.outline[decl].name);
        self.replace_member_as(owner, key, decl, false);
    }

    /// Makes `decl` the member `key` of `owner`, in place of all earlier ones.
    pub fn replace_member_as(&mut self, owner: DeclId, key: Key, decl: DeclId, on_class: bool) {
        self.members.declared.insert((owner, key, on_class), (decl, decl));
        self.list_member(owner, Member { key, on_class, decl });
    }

    fn list_member(&mut self, owner: DeclId, member: Member) {
        if matches!(self.outline[owner].kind, DeclKind::Namespace | DeclKind::Enum) {
            self.members.of_merging.entry(owner).or_default().push(member.decl);
        }
        self.members.listed.push((owner, member));
    }

    /// The members that the namespace or enum `owner` has so far.
    pub fn members_so_far(&self, owner: DeclId) -> Vec<DeclId> {
        self.members.of_merging.get(&owner).cloned().unwrap_or_default()
    }

    /// The member `key` of `owner`, if it has been declared so far.
    pub fn member_so_far(&self, owner: DeclId, key: Key, on_class: bool) -> Option<DeclId> {
        self.members.declared.get(&(owner, key, on_class)).map(|&(first, _)| first)
    }

    pub fn assign_field(&mut self, assignment: FieldAssignment) {
        self.members.assigned.push(assignment);
    }

    pub(super) fn finish_members(&mut self) {
        for assignment in std::mem::take(&mut self.members.assigned) {
            self.declare_assigned(&assignment);
        }
        let (listed, outline) = (&mut self.members.listed, &mut self.outline);
        listed.sort_unstable_by_key(|&(owner, it)| (owner, it.key, it.on_class, Reverse(it.decl)));
        listed.dedup_by_key(|&mut (owner, it)| (owner, it.key, it.on_class));
        outline.members.reserve_exact(listed.len());
        for table in listed.chunk_by(|a, b| a.0 == b.0) {
            let start = outline.members.len();
            outline.members.extend(table.iter().map(|&(_, member)| member));
            outline.decls[table[0].0.index()].members = List::new(start..start + table.len());
        }
    }

    fn declare_assigned(&mut self, assignment: &FieldAssignment) {
        let &FieldAssignment { owner, on_class, target, value, written, span, .. } = assignment;
        let Expr::Member { name, .. } = self.expr(target) else { return };
        if let Some(field) = self.member_so_far(owner, self.outline.names.key(name), on_class) {
            if self.outline[field].kind.is_variable() {
                let definition = self.definition(field);
                definition.written = definition.written.or(written);
                self.values.extend(value.map(|value| (field, value)));
                self.decl(field).flags |= Flags::REASSIGNED;
            }
            return;
        }
        let target = &mut self.body.nodes[target.index()];
        if let Expr::Member { role, .. } = &mut target.expr {
            *role = Role::Declare;
        }
        let name_end = target.span.end;
        let start = name_end.saturating_sub(self.outline.names[name].len() as u32);
        let flags = assignment.flags | Flags::ASSIGNED;
        self.owner = owner;
        let field = self.add(DeclKind::Field, Named { id: name, start }, span, flags);
        self.decl(field).doc = assignment.doc;
        self.cut_signature(field, name_end);
        let definition = self.definition(field);
        (definition.written, definition.initial) = (written, value);
        self.add_member(owner, field, on_class);
    }
}
