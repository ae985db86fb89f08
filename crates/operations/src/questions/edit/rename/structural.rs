//! Types that meet an interface just by having its members. No declaration says so, yet a new name
//! on one side alone would part them.

use std::collections::BTreeSet;

use codefathom_model::{DeclKind, Expr, Flags, Key, NodeId, Outcome};

use super::group::Group;
use crate::{
    Side,
    code::{DeclRef, File, is_member},
    error::Result,
};

/// A type that shares fewer members than this with an interface meets it by chance.
const TELLING_MEMBERS: usize = 2;

impl Group<'_, '_> {
    /// The namesakes of `member` in the interfaces that its type meets, and in the types that meet
    /// its interface, where the two share at least `least` members.
    fn lookalikes(&mut self, member: DeclRef, least: usize) -> Result<Vec<DeclRef>> {
        let spots = self.spots.iter().filter(|_| self.dialect.name == "script");
        let others = spots.flat_map(|(&(file, _), spot)| {
            spot.decls.iter().map(move |&decl| DeclRef { file, decl })
        });
        let mut found = Vec::new();
        for other in Vec::from_iter(others.filter(|it| !self.decls.contains(it))) {
            if self.meets(member, other, least)? || self.meets(other, member, least)? {
                found.push(other);
            }
        }
        Ok(found)
    }

    /// The lookalikes that must change with `member`.
    pub fn sure_lookalikes(&mut self, member: DeclRef) -> Result<Vec<DeclRef>> {
        self.lookalikes(member, TELLING_MEMBERS)
    }

    /// The lookalikes that stay, as their name is all that they share with the group.
    pub fn chance_lookalikes(&mut self) -> Result<BTreeSet<DeclRef>> {
        let mut found = BTreeSet::new();
        for member in self.decls.clone() {
            found.extend(self.lookalikes(member, 1)?);
        }
        Ok(found)
    }

    /// Whether `required` is in an interface, all of which the type of `given` has.
    fn meets(&mut self, given: DeclRef, required: DeclRef, least: usize) -> Result<bool> {
        let code = self.code;
        let (one, other) = (code.decl(given)?, code.decl(required)?);
        let Some((class, interface)) = one.parent.zip(other.parent) else { return Ok(false) };
        let (class, interface) = (given.sibling(class), required.sibling(interface));
        let holder = code.decl(interface)?;
        let is_interface =
            holder.kind == DeclKind::Interface || holder.flags.contains(Flags::WRITTEN);
        if !is_interface || !is_member(one) || one.flags.intersects(Flags::STATIC | Flags::PRIVATE)
        {
            return Ok(false);
        }
        let wanted = self.member_names(interface, Flags::OPTIONAL)?;
        // Records of data often have the same fields, and methods seldom the same names.
        let is_behaviour =
            one.kind.is_function() || other.kind.is_function() || least < TELLING_MEMBERS;
        let present = self.member_names(class, Flags::empty())?;
        let shared = self.member_names(interface, Flags::empty())?.intersection(&present).count();
        Ok(is_behaviour && shared >= least && wanted.is_subset(&present))
    }

    /// The names of a type's members, inherited ones included, but for those with one of `flags`.
    fn member_names(&mut self, owner: DeclRef, flags: Flags) -> Result<BTreeSet<Key>> {
        let above = self.graph.lineage.all(self.code.first(owner)?, Side::Above)?;
        let mut names = BTreeSet::new();
        for holder in above.iter().map(|it| it.symbol).chain([owner]) {
            let outline = self.code.file(holder.file)?.outline;
            let members = outline.members_of(holder.decl).iter().filter(|it| !it.on_class);
            names.extend(
                members.filter(|it| !outline[it.decl].flags.intersects(flags)).map(|it| it.key),
            );
        }
        Ok(names)
    }

    /// A place where a library's value is passed, assigned or returned as the interface `owner`.
    pub fn library_value_as(&mut self, owner: DeclRef) -> Result<Option<String>> {
        for hit in self.graph.uses(owner)? {
            let (file, body) = (self.code.file(hit.file)?, self.code.file(hit.file)?.body()?);
            let typed =
                file.outline.decls().filter(|it| body[it.0].written == Some(hit.reference.node));
            for (id, decl) in typed {
                let own = body[id].initial.iter().chain(&body[body[id].values]);
                let mut values: Vec<_> = own.map(|&node| (file, node)).collect();
                if let (DeclKind::Parameter, Some(function)) = (decl.kind, decl.parent) {
                    let position = file.parameters(function)?.position(|it| it == id);
                    for call in self.graph.uses(self.code.first(file.at(function))?)? {
                        let caller = self.code.file(call.file)?;
                        let body = caller.body()?;
                        if let Some(Expr::Call { arguments, .. }) =
                            call.reference.call.map(|it| body[it].expr)
                        {
                            values.extend(
                                position
                                    .and_then(|at| body[arguments].get(at))
                                    .map(|&it| (caller, it)),
                            );
                        }
                    }
                }
                for (file, node) in values {
                    if is_made_by_library(file, node)? {
                        return file.place(file.body()?[node].span.start).map(Some);
                    }
                }
            }
        }
        Ok(None)
    }
}

/// Whether `node` is `library.Value`, or constructs `library.Type`.
fn is_made_by_library(file: &File, node: NodeId) -> Result<bool> {
    let body = file.body()?;
    let named = match body[node].expr {
        Expr::Call { callee, new: true, .. } => callee,
        Expr::Cast { to, .. } => to,
        _ => node,
    };
    let is_qualified = matches!(body[named].expr, Expr::Member { .. });
    let mut meanings = file.references_at(named)?.iter();
    Ok((is_qualified || named != node)
        && meanings.any(|it| matches!(it.outcome, Outcome::External(_))))
}
