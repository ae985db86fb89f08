//! The dotted names by which other projects reach this one's symbols.
//!
//! An external reference is exported with the same kind of name, so that the exports of two
//! projects join without either being indexed with the other.

use codefathom_languages::paths;
use codefathom_model::{DeclId, DeclKind, Expr, FileRole, Flags, ImportTarget, Key, NodeId, Scope};
use rustc_hash::FxHashSet;

use super::{
    homes::{Home, Homes},
    python_modules::PythonPackages,
};
use crate::{
    Code, Side,
    code::{DeclRef, File, has_id},
    error::Result,
    graph::{Exposure, Lineage, is_restricted},
    naming::module,
};

/// Modules that re-export each other can be reached by more names than are worth listing.
const DEEPEST: usize = 6;

type Take<'t> = dyn FnMut(String, Option<&Home>, DeclRef) -> Result<()> + 't;

/// Hands `take` each name, with the package that offers it and the symbol that it means.
pub(super) fn for_each_public_name(code: &Code, homes: &Homes, take: &mut Take) -> Result<()> {
    let published = code.snapshot().published().into_iter();
    let mut doors = Vec::from_iter(published.map(|(name, file)| (name, module(file))));
    let packages = PythonPackages::of(code);
    for id in code.sources() {
        doors.extend(doors_in(code.file(id)?, homes, &packages)?);
    }
    doors.retain(|(name, at)| {
        let info = code.info(at.file);
        !name.is_empty()
            && info.is_code()
            && matches!(info.role, FileRole::Source | FileRole::Generated)
    });
    doors.sort();
    doors.dedup();
    let mut walk = Walk { code, lineage: Lineage::new(code), around: Vec::new(), take };
    doors.into_iter().try_for_each(|(name, at)| walk.visit(name, homes.of(code.info(at.file)), at))
}

/// What an import from another project can name in `file`, where no manifest says so.
fn doors_in(
    file: &File,
    homes: &Homes,
    packages: &PythonPackages,
) -> Result<Vec<(String, DeclRef)>> {
    let (folder, home) = (paths::parent(file.path()), homes.of(file.info));
    let name = match file.dialect().name {
        "python" => packages.module_at(file.path(), home),
        "go" if folder.split('/').any(|it| it == "internal") => None,
        "go" => home.and_then(|it| paths::join(&it.name, paths::below(&it.folder, folder)?)),
        "rust" => home
            .filter(|it| {
                paths::below(&it.folder, file.path())
                    .is_some_and(|it| it.eq_ignore_ascii_case("src/lib.rs"))
            })
            .map(|it| it.name.replace('-', "_")),
        "java" | "kotlin" | "scala" | "csharp" | "php" => {
            let declared = file.outline.ambient.iter().filter_map(|it| match it.scope {
                Scope::Package(name) => Some((file.outline.names[name].into(), file.at(it.holder))),
                _ => None,
            });
            return Ok(declared.collect());
        }
        _ => None,
    };
    Ok(Vec::from_iter(name.map(|it| (it, module(file.id)))))
}

struct Walk<'c, 'a, 't> {
    code: &'c Code<'a>,
    lineage: Lineage<'c, 'a>,
    /// The symbols that the name so far goes through.
    around: Vec<DeclRef>,
    take: &'c mut Take<'t>,
}

impl Walk<'_, '_, '_> {
    fn visit(&mut self, name: String, home: Option<&Home>, at: DeclRef) -> Result<()> {
        let members = match self.code.kind(at)? {
            _ if self.around.contains(&at) || self.around.len() == DEEPEST => return Ok(()),
            DeclKind::Module | DeclKind::Namespace => self.exports(at)?,
            kind => {
                (self.take)(name.clone(), home, at)?;
                if kind.is_function() { Vec::new() } else { self.members(at)? }
            }
        };
        self.around.push(at);
        for (own, member) in members {
            // An import of a default export is named as one of the whole module is.
            let whole = if own == "default" { name.clone() } else { format!("{name}.{own}") };
            self.visit(whole, home, member)?;
        }
        self.around.pop();
        Ok(())
    }

    /// Those that a type declares or inherits. An overload hides none of its own type.
    fn members(&mut self, symbol: DeclRef) -> Result<Vec<(String, DeclRef)>> {
        let above = self.lineage.all(symbol, Side::Above)?.into_iter().map(|it| it.symbol);
        let (mut all, mut hidden) = (Vec::<(String, DeclRef)>::new(), FxHashSet::default());
        for owner in [symbol].into_iter().chain(above) {
            let before = all.len();
            for member in self.code.members(owner)? {
                let file = self.code.file(member.file)?;
                let name = file.name(member.decl)?;
                // What a type inherits is not searched for the types that it nests, its own kind too.
                let is_nested = owner != symbol && !self.code.members(member)?.is_empty();
                if is_usable(file, member.decl)? && !is_nested && !hidden.contains(name) {
                    all.push((name.to_owned(), self.code.first(member)?));
                }
            }
            hidden.extend(all[before..].iter().map(|it| it.0.clone()));
        }
        Ok(all)
    }

    /// What a module declares or passes on, by name and with globs.
    fn exports(&self, start: DeclRef) -> Result<Vec<(String, DeclRef)>> {
        let (mut all, mut hidden) = (Vec::new(), FxHashSet::default());
        let (mut holders, mut done) = (vec![start], 0);
        while let Some(&holder) = holders.get(done) {
            done += 1;
            let file = self.code.file(holder.file)?;
            let (body, exposure) = (file.body()?, Exposure::of(file)?);
            let mut members = file.outline.members_of(holder.decl).to_vec();
            members.sort_by_key(|it| it.decl);
            for member in members {
                let is_default =
                    [Key::constant("default"), Key::WHOLE_MODULE].contains(&member.key);
                if (is_default && holder != start) || !hidden.insert(member.key) {
                    continue;
                }
                let decl = &file.outline[member.decl];
                let target = match (decl.kind, body[member.decl].initial) {
                    (DeclKind::Alias, Some(value)) => exposure
                        .forwards(Some(member.decl), decl.name_start)?
                        .then(|| self.meaning(file, value))
                        .transpose()?
                        .flatten(),
                    _ => is_usable(file, member.decl)?.then_some(file.at(member.decl)),
                };
                let name = if is_default { "default" } else { file.outline.name_of(member.decl) };
                if let Some(target) = target {
                    all.push((name.to_owned(), self.code.first(target)?));
                }
            }
            for &glob in &body[body.shape(holder.decl).bases] {
                // A path may start with a node that is only implied, and has no place.
                if exposure.forwards(None, body[glob].span.end.saturating_sub(1))? {
                    holders.extend(self.meaning(file, glob)?.filter(|it| !holders.contains(it)));
                }
            }
        }
        Ok(all)
    }

    /// The declaration or module that `node` names, if it has facts.
    fn meaning(&self, file: &File, node: NodeId) -> Result<Option<DeclRef>> {
        let target = match file.body()?[node].expr {
            Expr::Module(import) => file.links()?.imports.iter().find_map(|it| match it.target {
                ImportTarget::File(target) if it.import == import => Some(module(target)),
                _ => None,
            }),
            _ => file.references_at(node)?.iter().find_map(|it| it.outcome.target()),
        };
        let Some(target) = target.filter(|it| self.code.info(it.file).is_code()) else {
            return Ok(None);
        };
        // Each of Python's modules is a door of its own.
        let is_door = target.decl == DeclId::MODULE && file.dialect().name == "python";
        let is_glob = file.body()?[file.body()?.shape(DeclId::MODULE).bases].contains(&node);
        Ok((!is_door || is_glob).then_some(target))
    }
}

/// In Python nothing stops a user of what is private, and those users are the ones worth finding.
fn is_usable(file: &File, id: DeclId) -> Result<bool> {
    let decl = &file.outline[id];
    let is_hidden = match file.dialect().name {
        "python" => false,
        "go" => !decl.flags.contains(Flags::EXPORTED),
        "rust" if is_restricted(file, decl.signature)? => true,
        _ => decl.flags.contains(Flags::PRIVATE),
    };
    Ok(!is_hidden
        && !matches!(decl.kind, DeclKind::TypeParameter | DeclKind::Alias)
        && has_id(decl))
}
