//! What one file adds to the web.

use codefathom_model::{
    Cause, DeclId, DeclKind, Expr, Flags, ImportId, ImportKind, ImportTarget, NodeId, Outcome,
    Reason, Reference, RelationKind, Role,
};

use super::{Doubt, Tie, TieKind, exposure::Exposure};
use crate::{
    code::{DeclRef, File, Regions},
    error::Result,
    naming::module,
};

/// A file's edges. Their ends are declarations, which only the whole web can turn into nodes.
#[derive(Default)]
pub(super) struct Strands {
    pub nodes: Vec<DeclRef>,
    pub ties: Vec<Tie>,
    pub doubts: Vec<Doubt>,
}

impl Strands {
    pub fn of(file: &File) -> Result<Self> {
        let strands = Self { nodes: nodes(file)?, ..Self::default() };
        let blocks = file.outline.decls().filter(|it| it.1.kind == DeclKind::Extension);
        let block_heads = Regions::new(blocks.map(|(id, block)| (block.signature, id)));
        let mut spinner = Spinner {
            file,
            exposure: Exposure::of(file)?,
            is_dynamic: file.dialect().is_dynamic,
            block_heads,
            strands,
        };
        let passed_on = values_passed_on(file)?;
        for reference in file.references()? {
            spinner.reference(reference, passed_on[reference.node.index()])?;
        }
        spinner.modules(&passed_on)?;
        spinner.declarations()?;
        spinner.forwarded()?;
        spinner.strands.doubts.sort_unstable();
        spinner.strands.doubts.dedup();
        Ok(spinner.strands)
    }
}

fn nodes(file: &File) -> Result<Vec<DeclRef>> {
    let (symbols, mut nodes) = (file.symbols()?, Vec::with_capacity(file.outline.decls.len()));
    for (id, decl) in file.outline.decls() {
        nodes.push(match decl.parent {
            Some(parent) if !decl.is_symbol() && decl.kind != DeclKind::Extension => {
                nodes[parent.index()]
            }
            _ => file.whole_of(symbols.first(id))?.unwrap_or(file.at(symbols.first(id))),
        });
    }
    Ok(nodes)
}

/// For each node, whether its value goes anywhere but to a member access, a call or an alias.
fn values_passed_on(file: &File) -> Result<Vec<bool>> {
    let body = file.body()?;
    let mut passed_on = vec![true; body.nodes.len()];
    for (_, node) in body.nodes() {
        if let Expr::Member { object: taken, .. } | Expr::Call { callee: taken, .. } = node.expr {
            passed_on[taken.index()] = false;
        }
    }
    for (id, decl) in file.outline.decls() {
        let aliased = body[id].initial.filter(|_| decl.kind == DeclKind::Alias);
        let globs = if decl.kind == DeclKind::Object { &[] } else { &body[body.shape(id).bases] };
        aliased.iter().chain(globs).for_each(|node| passed_on[node.index()] = false);
    }
    Ok(passed_on)
}

struct Spinner<'f, 'a> {
    file: &'f File<'a>,
    exposure: Exposure<'f, 'a>,
    is_dynamic: bool,
    block_heads: Regions<DeclId>,
    strands: Strands,
}

impl Spinner<'_, '_> {
    fn tie(&mut self, from: DeclId, kind: TieKind, to: DeclRef, offset: u32, exposes: bool) {
        let (from, place) = (self.file.at(from), (self.file.id, offset));
        self.strands.ties.push(Tie { from, to, kind, exposes, place, count: 1 });
    }

    /// The head of a block of members belongs to that block, and not to the module around it.
    fn enclosing(&self, offset: u32) -> Result<DeclId> {
        let block = self.block_heads.around(offset).next();
        block.map_or_else(|| Ok(self.file.symbols()?.enclosing(offset)), Ok)
    }

    fn reference(&mut self, reference: &Reference, is_passed_on: bool) -> Result<()> {
        let (file, offset) = (self.file, reference.span.start);
        let is_own_local = |it: DeclRef| {
            it.file == file.id && it.decl != DeclId::MODULE && !file.outline[it.decl].is_symbol()
        };
        if matches!(reference.outcome, Outcome::Bound { target, .. } if is_own_local(target)) {
            return Ok(());
        }
        let from = self.enclosing(offset)?;
        let is_dynamic = self.is_dynamic;
        let is_member = file.receiver(reference)?.is_some();
        let doubt = match reference.outcome {
            Outcome::Unbound(cause) => Some(Some(cause)),
            // A library's type may be met by one of the project's.
            Outcome::External(_) if is_member => Some(None),
            // Where a library's names need no import, any unknown name is taken for one of them.
            Outcome::External(_) if !is_dynamic => Some(Some(Cause::Undeclared)),
            Outcome::Bound { inferred: true, .. } if is_member && is_dynamic => Some(None),
            _ => None,
        };
        if let (Some(cause), Some(name)) = (doubt, reference.name) {
            let name = file.outline.names.key(name);
            self.strands.doubts.push(Doubt { from: file.at(from), name, cause });
        }

        let Outcome::Bound { target, reason, .. } = reference.outcome else { return Ok(()) };
        let kind = match reference.role {
            Role::Import | Role::Export | Role::Mention => TieKind::Names,
            _ if target.decl == DeclId::MODULE && is_passed_on && is_dynamic => TieKind::Holds,
            // Whoever is given a table may call any of its functions.
            Role::Read if is_passed_on && file.dialect().name == "lua" => TieKind::Holds,
            role if role.invokes() => TieKind::Runs,
            _ => TieKind::Uses,
        };
        let is_result = reference.role != Role::Call || reason == Reason::Constructor;
        let exposes = kind != TieKind::Names && is_result && self.exposure.shows(offset);
        self.tie(from, kind, target, offset, exposes);
        Ok(())
    }

    /// The files that `import` loads.
    fn loaded(&self, import: ImportId) -> Result<Vec<DeclRef>> {
        let links = &self.file.links()?.imports;
        let rest = links[links.partition_point(|it| it.import < import)..].iter();
        let files = rest.take_while(|it| it.import == import).filter_map(|it| match it.target {
            ImportTarget::File(file) => Some(module(file)),
            _ => None,
        });
        Ok(files.collect())
    }

    fn modules(&mut self, passed_on: &[bool]) -> Result<()> {
        let file = self.file;
        for link in &file.links()?.imports {
            if let ImportTarget::File(to) = link.target {
                let offset = file.outline[link.import].span.start;
                self.tie(DeclId::MODULE, TieKind::Loads, module(to), offset, false);
            }
        }
        if !self.is_dynamic {
            return Ok(());
        }
        for (id, node) in file.body()?.nodes() {
            let (Expr::Module(import), offset) = (node.expr, node.span.start) else { continue };
            // An import that binds no name has a node too, which goes nowhere.
            if passed_on[id.index()]
                && matches!(file.outline[import].kind, ImportKind::Require | ImportKind::Dynamic)
            {
                let (from, exposes) =
                    (file.symbols()?.enclosing(offset), self.exposure.shows(offset));
                for to in self.loaded(import)? {
                    self.tie(from, TieKind::Holds, to, offset, exposes);
                }
            }
        }
        Ok(())
    }

    fn declarations(&mut self) -> Result<()> {
        let file = self.file;
        for (id, decl) in file.outline.decls() {
            // A block of members for a library's type stands in for that type.
            let is_lone_block = decl.kind == DeclKind::Extension && file.whole_of(id)?.is_none();
            if !decl.is_symbol() && !is_lone_block {
                continue;
            }
            let owner = decl.parent.unwrap_or(DeclId::MODULE);
            let exposes = is_lone_block || self.exposure.is_open(id)?;
            self.tie(owner, TieKind::Contains, file.at(id), decl.name_start, exposes);
        }
        for relation in file.links()?.relations.iter().filter(|it| !file.joins_parts(it)) {
            let from = &file.outline[relation.from];
            let is_type = !from.kind.is_function() && !from.kind.is_variable();
            let kind = match relation.kind {
                // What has no name is part of the symbol around it, which is no subtype.
                _ if !from.is_symbol() && from.kind != DeclKind::Extension => TieKind::Uses,
                RelationKind::Extends | RelationKind::Merges => TieKind::Inherits,
                RelationKind::Implements if is_type => TieKind::Inherits,
                _ => TieKind::Overrides,
            };
            let exposes =
                relation.kind == RelationKind::Extends && !from.flags.contains(Flags::LOCAL);
            self.tie(relation.from, kind, relation.to, from.name_start, exposes);
        }
        Ok(())
    }

    /// What modules and namespaces export without declaring it.
    fn forwarded(&mut self) -> Result<()> {
        let (file, body) = (self.file, self.file.body()?);
        let holders = file.outline.decls();
        for (holder, _) in
            holders.filter(|it| matches!(it.1.kind, DeclKind::Module | DeclKind::Namespace))
        {
            let members =
                file.outline.members_of(holder).iter().flat_map(|it| file.outline.twins(it.decl));
            let aliases = members.filter(|&it| file.outline[it].kind == DeclKind::Alias);
            let aliases = aliases.filter_map(|it| Some((Some(it), body[it].initial?)));
            let globs = body[body.shape(holder).bases].iter().map(|&node| (None, node));
            for (alias, value) in aliases.chain(globs) {
                let offset = body[value].span.end.saturating_sub(1);
                if self.exposure.forwards(alias, offset)? {
                    for to in self.meanings(value)? {
                        self.tie(holder, TieKind::Forwards, to, offset, true);
                    }
                }
            }
        }
        Ok(())
    }

    fn meanings(&self, node: NodeId) -> Result<Vec<DeclRef>> {
        // A module may be offered with some of its names subtracted.
        let body = self.file.body()?;
        let mut whole = node;
        while let Expr::Operator { left, .. } = body[whole].expr {
            whole = left;
        }
        if let Expr::Module(import) = body[whole].expr {
            return self.loaded(import);
        }
        let targets = self.file.references_at(node)?.iter().filter_map(|it| it.outcome.target());
        Ok(targets.collect())
    }
}
