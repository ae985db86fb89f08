//! The walk from the roots, which marks all that may be in use.

use std::rc::Rc;

use codefathom_model::{Cause, DeclId, DeclKind, Flags, Key};
use rustc_hash::{FxHashMap, FxHashSet};

use super::kin;
use crate::{
    Code,
    code::DeclRef,
    error::Result,
    graph::{Doubt, PerNode, TieKind, Web},
    naming::module,
    roots::{Custom, Standing, customs, test_modules},
};

/// Who uses a node.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum User {
    Nobody,
    Tests,
    Product,
}

/// A name within one family of languages.
type Name = (usize, Key);

pub(super) struct Life<'w, 'a> {
    code: &'w Code<'a>,
    web: &'w Web,
    pub users: PerNode<User>,
    pub owners: PerNode<Option<DeclRef>>,
    pub customs: PerNode<Custom>,
    /// Members that are in use as soon as their type is.
    awaited: PerNode<bool>,
    /// What the text of a node mentions.
    mentioned: FxHashMap<DeclRef, Vec<DeclRef>>,
    /// The nodes that no doubt has reached yet: members, and then the rest.
    by_name: FxHashMap<Name, [Vec<DeclRef>; 2]>,
    /// The groups of which all may be used if one is.
    stand_ins: FxHashMap<DeclRef, Vec<Rc<[DeclRef]>>>,
    held: FxHashSet<DeclRef>,
    open: Vec<DeclRef>,
    /// On whose behalf the walk goes on.
    pub user: User,
}

impl<'w, 'a> Life<'w, 'a> {
    pub fn new(code: &'w Code<'a>, web: &'w Web) -> Result<Self> {
        let mut life = Self {
            code,
            web,
            users: PerNode::new(web, User::Nobody),
            owners: PerNode::new(web, None),
            customs: PerNode::new(web, Custom::default()),
            awaited: PerNode::new(web, false),
            mentioned: FxHashMap::default(),
            by_name: FxHashMap::default(),
            stand_ins: FxHashMap::default(),
            held: FxHashSet::default(),
            open: Vec::new(),
            user: User::Product,
        };
        life.read_customs()?;
        life.read_owners()?;
        for node in kin::behind_aliases(code, web, &life.owners, &life.customs)? {
            let standing = &mut life.customs[node].standing;
            if *standing == Standing::Ordinary {
                *standing = Standing::Implied;
            }
        }
        for group in kin::stand_ins(code, web, &life.owners)? {
            let group = Rc::<[DeclRef]>::from(group);
            group
                .iter()
                .for_each(|&node| life.stand_ins.entry(node).or_default().push(Rc::clone(&group)));
        }
        Ok(life)
    }

    /// A symbol has the strongest claim of all its declarations.
    fn read_customs(&mut self) -> Result<()> {
        let sources = self.code.sources();
        for (&id, customs) in sources.iter().zip(self.code.each_file(&sources, customs)?) {
            let file = self.code.file(id)?;
            for ((decl, declared), custom) in file.outline.decls().zip(customs) {
                let node = self.web.node(file.at(decl));
                let kept = &mut self.customs[node];
                kept.has_foreign_base |= custom.has_foreign_base;
                if node == file.at(decl) || declared.is_symbol() {
                    kept.mixes_bases |= custom.mixes_bases;
                    kept.may_override |= custom.may_override;
                    kept.is_expected |= custom.is_expected;
                    kept.is_actual_alias |= custom.is_actual_alias;
                    if kept.standing == Standing::Ordinary || custom.standing == Standing::Root {
                        kept.standing = custom.standing;
                    }
                }
            }
        }
        for node in test_modules(self.code)?.into_iter().flat_map(|it| self.web.nodes_in(it)) {
            self.customs[node].standing = Standing::Test;
        }
        Ok(())
    }

    fn read_owners(&mut self) -> Result<()> {
        for tie in self.web.ties.iter().filter(|it| it.kind == TieKind::Contains) {
            if tie.from != tie.to && tie.place.0 == tie.to.file {
                self.owners[tie.to] = Some(tie.from);
            }
        }
        let foreign = kin::with_foreign_members(self.web, &self.customs);
        for id in self.code.sources() {
            let file = self.code.file(id)?;
            for node in self.web.nodes_in(id) {
                let Some(owner) = self.owners[node] else { continue };
                let is_member = self.is_type(owner)?;
                let name = (file.family(), file.key(node.decl));
                self.by_name.entry(name).or_default()[usize::from(!is_member)].push(node);
                let is_foreign = self.customs[owner].has_foreign_base || foreign.contains(&owner);
                let custom = &mut self.customs[node];
                if is_foreign && custom.may_override && custom.standing == Standing::Ordinary {
                    custom.standing = Standing::Implied;
                }
            }
        }
        Ok(())
    }

    fn is_type(&self, node: DeclRef) -> Result<bool> {
        use DeclKind::*;
        Ok(matches!(self.code.kind(node)?, Class | Interface | Enum | TypeAlias | Extension))
    }

    /// Whether an unused node would not just go with the one that it is declared in.
    pub fn is_outermost(&self, node: DeclRef) -> bool {
        self.owners[node]
            .is_some_and(|it| it.decl == DeclId::MODULE || self.users[it] == User::Product)
    }

    pub fn reach(&mut self, node: DeclRef) {
        if self.users[node] == User::Nobody {
            self.users[node] = self.user;
            self.open.push(node);
        }
    }

    /// Takes `node` to be in use, unless it is a member of a type that is not.
    pub fn suspect(&mut self, node: DeclRef) -> Result<()> {
        match self.owners[node] {
            Some(owner) if self.users[owner] == User::Nobody && self.is_type(owner)? => {
                self.awaited[node] = true
            }
            _ if matches!(self.code.kind(node)?, DeclKind::Module | DeclKind::Namespace) => {
                self.hold(node)
            }
            _ => self.reach(node),
        }
        Ok(())
    }

    /// Notes that `node` may be in use if `by` is.
    pub fn mention(&mut self, by: DeclRef, node: DeclRef) -> Result<()> {
        // Whatever loads a class that a config names will call its methods.
        if !self.code.info(by.file).is_code() && self.code.kind(node)? == DeclKind::Class {
            self.hold(node);
        }
        if self.users[by] != User::Nobody {
            return self.suspect(node);
        }
        self.mentioned.entry(by).or_default().push(node);
        Ok(())
    }

    /// Takes all that a module exports to be in use.
    pub fn hold(&mut self, module: DeclRef) {
        let mut open = vec![module];
        while let Some(node) = open.pop() {
            self.reach(node);
            let is_table = self.code.kind(node).is_ok_and(|it| it == DeclKind::Table);
            if (node == module || node.decl == DeclId::MODULE || is_table) && self.held.insert(node)
            {
                let ties = self.web.ties_from(node).iter();
                let exports =
                    ties.filter(|it| matches!(it.kind, TieKind::Contains | TieKind::Forwards));
                open.extend(exports.filter(|it| it.exposes).map(|it| it.to));
            }
        }
    }

    /// Goes on from all that was reached.
    pub fn spread(&mut self) -> Result<()> {
        while let Some(node) = self.open.pop() {
            self.owners[node].into_iter().for_each(|owner| self.reach(owner));
            // Its owners may lead out of its file, as a reopened class is known by one of its parts.
            self.reach(module(node.file));
            for tie in self.web.ties_from(node) {
                match tie.kind {
                    TieKind::Names | TieKind::Forwards => {}
                    TieKind::Holds => self.hold(tie.to),
                    TieKind::Contains => {
                        if self.awaited[tie.to]
                            || self.customs[tie.to].standing == Standing::Implied
                        {
                            self.reach(tie.to);
                        }
                    }
                    _ => self.reach(tie.to),
                }
            }
            let mut suspects = self.mentioned.remove(&node).unwrap_or_default();
            for group in self.stand_ins.remove(&node).into_iter().flatten() {
                for &other in group.iter() {
                    // Each group is gone through once.
                    self.stand_ins.entry(other).or_default().retain(|it| !Rc::ptr_eq(it, &group));
                    suspects.push(other);
                }
            }
            if self.code.info(node.file).is_code() {
                self.add_namesakes(node, &mut suspects)?;
            }
            suspects.into_iter().try_for_each(|it| self.suspect(it))?;
        }
        Ok(())
    }

    /// Adds what may run in place of `node`, or of what it names, for having the same name.
    fn add_namesakes(&mut self, node: DeclRef, suspects: &mut Vec<DeclRef>) -> Result<()> {
        let file = self.code.file(node.file)?;
        let is_dynamic = file.dialect().is_dynamic;
        let mut take = |name, members_only: bool| {
            let Some([members, others]) = self.by_name.get_mut(&(file.family(), name)) else {
                return;
            };
            suspects.append(members);
            if !members_only {
                suspects.append(others);
            }
        };
        for &Doubt { name, cause, .. } in self.web.doubts_in(node) {
            // Where modules are values, an unknown receiver may be one.
            let is_member =
                |it: Cause| it.leaves_possible() && it != Cause::UnknownOverload && !is_dynamic;
            take(name, cause.is_none_or(is_member));
        }
        if is_dynamic && let Some(owner) = file.outline[node.decl].parent {
            let (name, owner) = (file.key(node.decl), &file.outline[owner]);
            let only_describes = matches!(owner.kind, DeclKind::Interface | DeclKind::Object)
                || file.outline[node.decl].flags.contains(Flags::BODILESS);
            if only_describes {
                take(name, true);
            }
        }
        Ok(())
    }
}
