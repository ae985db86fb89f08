//! The declarations that must all bear one name, and the sites that spell it for them.

use std::collections::{BTreeMap, BTreeSet};

use codefathom_index::Term;
use codefathom_languages::Dialect;
use codefathom_model::{
    DeclId, DeclKind, Expr, FileId, Flags, Key, NodeId, Outcome, Reference, RelationKind, Role,
    Scope,
};

use crate::{
    Code, Side,
    code::{DeclRef, File, is_member},
    error::Result,
    graph::{Graph, Hit, is_follow_up},
};

/// Everything that one rename changes.
pub(super) struct Group<'c, 'a> {
    pub code: &'c Code<'a>,
    pub graph: Graph<'c, 'a>,
    pub dialect: &'static Dialect,
    /// The name that they have now.
    pub name: &'a str,
    pub decls: BTreeSet<DeclRef>,
    /// The imports and exports that pass one of them on under that name.
    pub aliases: BTreeSet<DeclRef>,
    /// The references that spell the name and mean one of them.
    pub sites: BTreeMap<(FileId, NodeId), Hit>,
    /// The files that refer to one of them, by any name.
    pub users: BTreeSet<FileId>,
    /// What each offset with the name declares or refers to, in the files that spell it.
    pub spots: BTreeMap<(FileId, u32), Spot>,
}

/// What is written at one offset. A shorthand such as `{ name }` is a key and a value at once.
#[derive(Default, Clone)]
pub(super) struct Spot {
    pub decls: Vec<DeclId>,
    pub references: Vec<Reference>,
}

/// The part that a declaration or reference plays in a shorthand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Half {
    Key,
    Value,
}

impl<'c, 'a> Group<'c, 'a> {
    /// All that must change along with `symbols`, which have one name.
    pub fn gather(code: &'c Code<'a>, symbols: &[DeclRef]) -> Result<Self> {
        let file = code.file(symbols[0].file)?;
        let name = file.outline.name_of(symbols[0].decl);
        let mut group = Self {
            code,
            graph: Graph::new(code),
            dialect: file.dialect(),
            name,
            decls: BTreeSet::new(),
            aliases: BTreeSet::new(),
            sites: BTreeMap::new(),
            users: BTreeSet::new(),
            spots: spots(code, file, name)?,
        };
        let mut open = symbols.to_vec();
        while let Some(at) = open.pop() {
            if group.is_namesake(at)? && group.decls.insert(at) {
                // PHP's methods have nothing to do with its properties and constants.
                let is_method = |it| code.kind(it).is_ok_and(|it| it == DeclKind::Method);
                let is_php = group.dialect.name == "php";
                let bound = group.bound_to(at)?.into_iter();
                open.extend(bound.filter(|&it| !is_php || is_method(it) == is_method(at)));
            }
        }
        group.add_aliases()?;
        Ok(group)
    }

    pub fn key(&self) -> Key {
        Key::of(self.name)
    }

    pub fn add_sites(&mut self, hits: impl IntoIterator<Item = Hit>) {
        self.sites.extend(hits.into_iter().map(|it| ((it.file, it.reference.node), it)));
    }

    pub fn has_site(&self, file: FileId, reference: &Reference) -> bool {
        matches!(reference.outcome, Outcome::Bound { target, .. } if self.decls.contains(&target))
            || self.sites.contains_key(&(file, reference.node))
    }

    /// The type that declares a member, with all that a value of it may also be an instance of.
    pub fn relatives(&mut self, member: DeclRef) -> Result<Vec<Vec<DeclRef>>> {
        let Some(owner) = self.code.owner(member)? else { return Ok(Vec::new()) };
        let below = self.graph.lineage.all(owner, Side::Below)?.into_iter().map(|it| it.symbol);
        let mut lines = Vec::new();
        for subtype in [owner].into_iter().chain(below) {
            let above = self.graph.lineage.all(subtype, Side::Above)?.into_iter();
            lines.push([subtype].into_iter().chain(above.map(|it| it.symbol)).collect());
        }
        Ok(lines)
    }

    /// The members called `name` that a type declares itself.
    pub fn members_named(&self, owner: DeclRef, name: Key) -> Result<Vec<DeclRef>> {
        let mut found = Vec::new();
        for holder in self.code.holders(owner)? {
            let file = self.code.file(holder.file)?;
            let symbols = file.symbols()?;
            let own = file.named(name).filter(|&it| symbols.parent(it) == Some(holder.decl));
            found.extend(own.map(|it| file.at(it)));
        }
        Ok(found)
    }

    fn is_namesake(&self, at: DeclRef) -> Result<bool> {
        Ok(at.decl != DeclId::MODULE
            && self.code.file(at.file)?.outline.name_of(at.decl) == self.name
            && self.code.kind(at)? != DeclKind::Alias)
    }

    /// The declarations that cannot keep the name if `at` does not.
    fn bound_to(&mut self, at: DeclRef) -> Result<Vec<DeclRef>> {
        let (code, file) = (self.code, self.code.file(at.file)?);
        let (decl, first) = (&file.outline[at.decl], code.first(at)?);
        let mut bound = vec![first];
        if !file.has_overloads() && self.dialect.name != "rust" {
            let twins =
                self.named_in(file).filter(|&it| file.outline.twins(it).any(|it| it == at.decl));
            bound.extend(twins.chain(file.outline.twins(at.decl)).map(|it| file.at(it)));
        }
        bound.extend(self.written_with(file, decl.name_start, file.half_of_decl(at.decl))?);
        if first != at {
            return Ok(bound);
        }
        bound.extend(code.holders(at)?);
        bound.extend(self.variants(at)?);
        let is_type = code.symbol_kind(at)?.is_type();
        for side in [Side::Above, Side::Below] {
            let kin = self.graph.lineage.next_to(at, side)?.into_iter();
            bound.extend(kin.filter(|it| !is_type || it.1 == RelationKind::Merges).map(|it| it.0));
        }
        if is_type && self.dialect.name == "scala" {
            // A class and its companion go by one name.
            let is_beside = |&it: &DeclId| file.outline[it].parent == decl.parent;
            let beside = self.named_in(file).filter(is_beside).map(|it| file.at(it));
            bound.extend(beside.filter(|&it| code.symbol_kind(it).is_ok_and(|it| it.is_type())));
        }
        if is_type {
            let members = self.members_named(at, self.key())?.into_iter();
            bound.extend(
                members.filter(|&it| code.kind(it).is_ok_and(|it| it == DeclKind::Constructor)),
            );
        } else if is_member(decl) && self.dialect.name != "rust" {
            bound.extend(self.met_in_subtypes(at)?);
            bound.extend(self.sure_lookalikes(at)?);
        }
        for hit in self.graph.uses(at)? {
            let (user, span) = (code.file(hit.file)?, hit.reference.span);
            self.users.insert(hit.file);
            // One position may hold two references, of which `uses` gives either.
            let spot = self.spots.get(&(hit.file, span.start)).cloned().unwrap_or_default();
            for reference in spot.references {
                if let Outcome::Bound { target, .. } = reference.outcome
                    && code.first(target)? == at
                {
                    bound.push(target);
                    bound.extend(self.written_with(user, span.start, user.half_of(&reference)?)?);
                    self.add_sites([Hit::new(hit.file, reference)]);
                }
            }
        }
        Ok(bound)
    }

    fn named_in(&self, file: &File) -> impl Iterator<Item = DeclId> {
        let spots = self.spots.range((file.id, 0)..=(file.id, u32::MAX));
        spots.flat_map(|(_, spot)| spot.decls.iter().copied())
    }

    /// What else the name at `offset` declares or means, as a call on a union means several methods.
    /// The other half of a shorthand can be spelled out, and so is free.
    fn written_with(&self, file: &File, offset: u32, half: Half) -> Result<Vec<DeclRef>> {
        let Some(spot) = self.spots.get(&(file.id, offset)) else { return Ok(Vec::new()) };
        let is_shorthand = file.is_shorthand(spot)?;
        let decls = spot.decls.iter().filter(|&&it| !is_shorthand || file.half_of_decl(it) == half);
        let mut found: Vec<_> = decls.map(|&it| file.at(it)).collect();
        for reference in &spot.references {
            if let Outcome::Bound { target, .. } = reference.outcome
                && (!is_shorthand || file.half_of(reference)? == half)
                && !(reference.role == Role::Import && self.code.file(target.file)?.has_overloads())
            {
                found.push(target);
            }
        }
        Ok(found)
    }

    /// The same symbol in the files for other platforms, and in stubs.
    fn variants(&self, at: DeclRef) -> Result<Vec<DeclRef>> {
        let file = self.code.file(at.file)?;
        let stem = |path: &'a str| {
            let stem = path.rsplit_once('.').map_or(path, |it| it.0);
            (stem.trim_end_matches(".d"), stem.ends_with(".d") || path.ends_with(".pyi"))
        };
        let (own, plain) = (stem(file.path()), &file.symbols()?.id(at.decl).plain);
        let mut found = Vec::new();
        for other in self.code.files_with(Term::Declares(self.key()))? {
            let is_variant = match self.dialect.name {
                "go" => file.shares_package_with(other),
                _ => stem(other.path()) == (own.0, !own.1),
            };
            if is_variant && other.id != file.id && file.outline[at.decl].is_symbol() {
                let symbols = other.symbols()?;
                let same = other.named(self.key()).filter(|&it| symbols.id(it).plain == *plain);
                found.extend(same.map(|it| other.at(it)));
            }
        }
        Ok(found)
    }

    /// The members that no relation leads to although some subtype joins them with `member`: it may
    /// meet an interface with a method that it inherits.
    fn met_in_subtypes(&mut self, member: DeclRef) -> Result<Vec<DeclRef>> {
        let (code, mut found) = (self.code, Vec::new());
        let is_required = |it| {
            let owner = code.owner(it)?.map(|it| code.kind(it)).transpose()?;
            Ok::<_, crate::Error>(owner == Some(DeclKind::Interface))
        };
        let shape = |it: DeclRef| {
            let (file, decl) = (code.file(it.file)?, code.decl(it)?);
            let suffixes = &file.symbols()?.id(it.decl).suffixes;
            let parameters = suffixes.iter().find(|it| it.starts_with('('));
            Ok::<_, crate::Error>((parameters, decl.flags & Flags::STATIC, is_member(decl)))
        };
        for line in self.relatives(member)? {
            let mut namesakes = Vec::new();
            for owner in line {
                for other in self.members_named(owner, self.key())? {
                    if shape(other)? == shape(member)? {
                        namesakes.push((other, is_required(other)?));
                    }
                }
            }
            // Of those with a body only the nearest counts, where it hides the others.
            let nearest = namesakes.iter().find(|it| !it.1).map(|it| it.0);
            if !self.dialect.is_dynamic {
                namesakes.retain(|it| it.1 || Some(it.0) == nearest);
            }
            if namesakes.iter().any(|it| it.0 == member) && !self.name.starts_with('#') {
                found.extend(namesakes.iter().map(|it| it.0));
            }
        }
        Ok(found)
    }

    fn add_aliases(&mut self) -> Result<()> {
        for (&(file, _), spot) in &self.spots {
            let file = self.code.file(file)?;
            for &alias in spot.decls.iter().filter(|&&it| file.outline[it].kind == DeclKind::Alias)
            {
                let value = file.body()?[alias].initial;
                let meanings = value.map(|it| file.references_at(it)).transpose()?;
                let mut meanings = meanings.unwrap_or_default().iter().chain(&spot.references);
                if meanings.any(|it| !is_follow_up(it) && self.has_site(file.id, it)) {
                    self.aliases.insert(file.at(alias));
                }
            }
        }
        Ok(())
    }
}

/// Wherever the languages of `home` declare or refer to `name`.
fn spots(code: &Code, home: &File, name: &str) -> Result<BTreeMap<(FileId, u32), Spot>> {
    let (mut spots, key) = (BTreeMap::<_, Spot>::new(), Key::of(name));
    for file in spelling(code, home, key)? {
        let text = file.source()?.all();
        let is_at =
            |offset: u32| text.get(offset as usize..).is_some_and(|it| it.starts_with(name));
        for (id, decl) in file.outline.decls() {
            if file.key(id) == key && is_at(decl.name_start) {
                spots.entry((file.id, decl.name_start)).or_default().decls.push(id);
            }
        }
        for reference in file.references()? {
            let start = reference.span.start;
            if file.spelling(reference) == name && !is_follow_up(reference) && is_at(start) {
                spots.entry((file.id, start)).or_default().references.push(*reference);
            }
        }
    }
    Ok(spots)
}

/// `home`, and the files of its languages that may spell `name`.
pub(super) fn spelling<'c, 'a>(
    code: &'c Code<'a>,
    home: &File,
    name: Key,
) -> Result<Vec<&'c File<'a>>> {
    let mut files = code.files_with(Term::Mentions(name))?;
    files.extend(code.files_with(Term::Declares(name))?);
    files.push(code.file(home.id)?);
    files.retain(|it| it.family() == home.family());
    files.sort_by_key(|it| it.id);
    files.dedup_by_key(|it| it.id);
    Ok(files)
}

impl File<'_> {
    pub(super) fn half_of_decl(&self, decl: DeclId) -> Half {
        let is_property =
            |it: DeclId| self.outline[it].kind == DeclKind::Object || self.is_component(it);
        if self.outline[decl].parent.is_some_and(is_property) { Half::Key } else { Half::Value }
    }

    pub(super) fn half_of(&self, reference: &Reference) -> Result<Half> {
        let body = self.body()?;
        let is_name = match body[reference.node].expr {
            // A template names the members of its component without a receiver.
            Expr::Member { object, .. } => self.has_components() && body[object].span.is_empty(),
            other => matches!(other, Expr::Name { .. }),
        };
        Ok(if is_name { Half::Value } else { Half::Key })
    }

    pub(super) fn is_shorthand(&self, spot: &Spot) -> Result<bool> {
        let mut halves = BTreeSet::new();
        for &decl in &spot.decls {
            if self.outline[decl].kind == DeclKind::Alias {
                return Ok(false);
            }
            halves.insert(self.half_of_decl(decl));
        }
        for reference in &spot.references {
            halves.insert(self.half_of(reference)?);
        }
        Ok(halves.len() == 2 && matches!(self.dialect().name, "script" | "rust"))
    }

    /// Whether both are in one folder and name one package.
    pub(super) fn shares_package_with(&self, other: &File) -> bool {
        let home = |file: &File| {
            let package = file.outline.ambient.iter().find_map(|it| match it.scope {
                Scope::Package(name) => Some(file.outline.names.key(name)),
                _ => None,
            });
            (Key::of(file.path().rsplit_once('/').map_or("", |it| it.0)), package)
        };
        home(self) == home(other)
    }
}
