//! What a change does to the symbols that other projects can use.

use codefathom_languages::paths;
use codefathom_model::DeclId;

use super::{
    ChangeKind, ChangedSymbol,
    change::{Change, Edit},
};
use crate::{Code, code::DeclRef, error::Result, graph::Web, roots::Api};

/// One side's public symbols.
struct Surface<'c, 'a> {
    code: &'c Code<'a>,
    web: &'c Web,
    api: Api,
}

/// The changes to the public API, with what is added last. `web` is that of the new side.
pub(super) fn changes(change: &Change, web: &Web) -> Result<Vec<ChangedSymbol>> {
    let old_web = change.before.web()?;
    let (old, new) = (Surface::new(change.before, old_web)?, Surface::new(change.after, web)?);
    let edit = |kind, old, new| Edit { kind, old, new, is_reshaped: false };

    let lost = old.without(&new, |it| change.forward(it))?.into_iter();
    let lost = lost.filter(|it| change.is_legible(it.file));
    let mut edits: Vec<_> = lost.map(|it| edit(ChangeKind::Removed, Some(it), None)).collect();
    for changed in &change.symbols {
        if let Some((then, now)) = changed.old.zip(changed.new)
            && old.has(then)
            && new.has(now)
        {
            let kind = match changed.kind {
                ChangeKind::Renamed => ChangeKind::Renamed,
                ChangeKind::Moved if changes_package(change, then, now)? => ChangeKind::Moved,
                _ if changed.is_reshaped => ChangeKind::Signature,
                _ => continue,
            };
            edits.push(Edit { kind, ..*changed });
        }
    }
    for moved in change.files.iter().filter(|it| it.kind == ChangeKind::Moved) {
        if let Some((then, now)) = moved.old.zip(moved.new)
            && changes_package(change, then, now)?
            && old.web.nodes_in(then.file).skip(1).any(|it| old.has(it))
        {
            edits.push(*moved);
        }
    }
    let gained = new.without(&old, |it| change.backward(it))?.into_iter();
    let gained = gained.filter(|it| !change.unread.contains(&it.file));
    edits.extend(gained.map(|it| edit(ChangeKind::Added, None, Some(it))));
    edits.iter().map(|it| change.describe_symbol(it)).collect()
}

/// Whether users must name a symbol in another way, as they must where a folder is a package.
fn changes_package(change: &Change, then: DeclRef, now: DeclRef) -> Result<bool> {
    Ok(change.after.info(now.file).is_code()
        && matches!(change.after.file(now.file)?.dialect().name, "go" | "java")
        && paths::parent(change.before.path(then.file))
            != paths::parent(change.after.path(now.file)))
}

impl<'c, 'a> Surface<'c, 'a> {
    fn new(code: &'c Code<'a>, web: &'c Web) -> Result<Self> {
        Ok(Self { code, web, api: Api::new(code, web)? })
    }

    fn has(&self, at: DeclRef) -> bool {
        self.api.contains(self.web.node(at))
    }

    /// Its symbols that `other` lacks, but for the members of those.
    fn without(
        &self,
        other: &Self,
        counterpart: impl Fn(DeclRef) -> Option<DeclRef>,
    ) -> Result<Vec<DeclRef>> {
        let is_lacking = |at| self.has(at) && !counterpart(at).is_some_and(|it| other.has(it));
        let mut found = Vec::new();
        for file in self.code.sources() {
            for node in
                self.web.nodes_in(file).filter(|&it| it.decl != DeclId::MODULE && is_lacking(it))
            {
                if super::items::is_item(self.code.file(file)?, node.decl)
                    && !self.code.owner(node)?.is_some_and(is_lacking)
                {
                    found.push(node);
                }
            }
        }
        Ok(found)
    }
}
