//! The symbols that may run in each other's place.

use codefathom_languages::paths;
use codefathom_model::{DeclId, DeclKind, Flags, Key};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Code,
    code::{DeclRef, File},
    error::Result,
    graph::{PerNode, TieKind, Web},
    roots::Custom,
};

/// What the members of a group have in common, besides their name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bond<'a> {
    /// Their types are related. That is more than overriding: a mixin or an inherited member may
    /// meet what another branch declares.
    Family(usize),
    /// They are the accessors of one type's property.
    Property(DeclRef),
    /// They are one symbol's variants for different platforms, of which a reference is bound to one.
    Platform { place: &'a str, owner: Option<Key> },
}

/// Groups of nodes, of which a use of one may be a use of any.
pub(super) fn stand_ins(
    code: &Code,
    web: &Web,
    owners: &PerNode<Option<DeclRef>>,
) -> Result<Vec<Vec<DeclRef>>> {
    let families = families(web);
    let mut all = Vec::new();
    for id in code.sources() {
        let file = code.file(id)?;
        for node in web.nodes_in(id) {
            let Some(owner) = owners[node] else { continue };
            let is_accessor =
                matches!(file.outline[node.decl].kind, DeclKind::Getter | DeclKind::Setter);
            let owner_name = (owner.decl != DeclId::MODULE)
                .then(|| code.file(owner.file).map(|it| it.key(owner.decl)))
                .transpose()?;
            let bonds = [
                families.get(&owner).map(|&it| Bond::Family(it)),
                is_accessor.then_some(Bond::Property(owner)),
                place_of_variants(file, node.decl)
                    .map(|place| Bond::Platform { place, owner: owner_name }),
            ];
            all.extend(
                bonds
                    .into_iter()
                    .flatten()
                    .map(|bond| ((file.key(node.decl), file.family(), bond), node)),
            );
        }
    }
    all.sort_unstable();

    // Mere overloads do not stand in for each other.
    let groups = all.chunk_by(|a, b| a.0 == b.0).filter(|group| {
        let ((.., bond), first) = group[0];
        group[1..].iter().any(|&(_, other)| match bond {
            Bond::Family(_) => owners[other] != owners[first],
            Bond::Property(_) => true,
            Bond::Platform { .. } => other.file != first.file,
        })
    });
    let groups = groups.map(|group| group.iter().map(|it| it.1).collect());
    // An object's property fills a member of a type that is no relative of its.
    let overrides = web.ties.iter().filter(|it| it.kind == TieKind::Overrides);
    Ok(groups.chain(overrides.map(|it| vec![it.from, it.to])).collect())
}

/// For each type with a supertype or a subtype, a number that all its relatives share.
fn families(web: &Web) -> FxHashMap<DeclRef, usize> {
    let pairs: Vec<_> = inheritance(web).collect();
    let mut types: Vec<_> = pairs.iter().flat_map(|&(below, above)| [below, above]).collect();
    types.sort_unstable();
    types.dedup();
    let mut sets = UnionFind::new(types.len());
    let number = |node| types.partition_point(|&it| it < node);
    pairs.into_iter().for_each(|(below, above)| _ = sets.union(number(below), number(above)));
    types.into_iter().zip(sets.into_labeling()).collect()
}

/// The types whose members may override those of a library's type, which they do not name.
pub(super) fn with_foreign_members(web: &Web, customs: &PerNode<Custom>) -> FxHashSet<DeclRef> {
    let (mut above, mut below) =
        (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
    for (from, to) in inheritance(web) {
        above.entry(from).or_default().push(to);
        below.entry(to).or_default().push(from);
    }
    let types = || inheritance(web).flat_map(|(below, above)| [below, above]);
    let foreign = closure(types().filter(|&it| customs[it].has_foreign_base).collect(), &below);
    let mixing = types().filter(|it| customs[*it].mixes_bases && foreign.contains(it));
    &closure(mixing.collect(), &above) | &foreign
}

/// The members that meet those of an `expect` class through an `actual typealias`, and so do not
/// say `actual` themselves.
pub(super) fn behind_aliases(
    code: &Code,
    web: &Web,
    owners: &PerNode<Option<DeclRef>>,
    customs: &PerNode<Custom>,
) -> Result<Vec<DeclRef>> {
    let key = |node: DeclRef| code.file(node.file).map(|it| it.key(node.decl));
    let (mut expected, mut open) = (FxHashMap::<_, FxHashSet<_>>::default(), Vec::new());
    for node in code.sources().into_iter().flat_map(|it| web.nodes_in(it)) {
        if let Some(owner) = owners[node].filter(|&it| customs[it].is_expected) {
            expected.entry(key(owner)?).or_default().insert(key(node)?);
        } else if customs[node].is_actual_alias {
            open.push((node, key(node)?));
        }
    }
    // Each holder goes with the name of the expected class that it stands for.
    let (mut members, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some((holder, class)) = open.pop() {
        let Some(names) = expected.get(&class).filter(|_| seen.insert((holder, class))) else {
            continue;
        };
        let is_alias = code.kind(holder)? == DeclKind::TypeAlias;
        for tie in web.ties_from(holder) {
            match tie.kind {
                TieKind::Uses if is_alias => open.push((tie.to, class)),
                TieKind::Inherits => open.push((tie.to, class)),
                TieKind::Contains if names.contains(&key(tie.to)?) => {
                    members.push(tie.to);
                    open.push((tie.to, key(tie.to)?));
                }
                _ => {}
            }
        }
    }
    Ok(members)
}

fn inheritance(web: &Web) -> impl Iterator<Item = (DeclRef, DeclRef)> {
    web.ties.iter().filter(|it| it.kind == TieKind::Inherits).map(|it| (it.from, it.to))
}

/// The start of the paths at which a declaration may have variants.
fn place_of_variants<'a>(file: &File<'a>, decl: DeclId) -> Option<&'a str> {
    let folder = paths::parent(file.path());
    let is_exported = file.outline[decl].flags.contains(Flags::EXPORTED);
    match (file.dialect().name, decl) {
        (_, DeclId::MODULE) => None,
        ("go", _) => Some(folder),
        ("rust", _) if is_exported => Some(folder.rsplit_once('/').map_or(folder, |it| it.0)),
        // A conditional import chooses among files that declare the same names.
        ("dart", _) if is_exported => Some(folder),
        ("c", _) => Some(if is_exported { "" } else { folder }),
        _ => None,
    }
}

fn closure(mut open: Vec<DeclRef>, next: &FxHashMap<DeclRef, Vec<DeclRef>>) -> FxHashSet<DeclRef> {
    let mut all = FxHashSet::default();
    while let Some(node) = open.pop() {
        if all.insert(node) {
            open.extend(next.get(&node).into_iter().flatten());
        }
    }
    all
}
