//! One file's declarations as symbols: their qualified names, their places, and what each encloses.

use std::cmp::Reverse;

use codefathom_model::{Decl, DeclId, DeclKind, Flags, Key, Outline};
use rustc_hash::FxHashMap;

/// The symbols of one file.
pub(crate) struct Symbols<'a> {
    outline: &'a Outline,
    /// For each declaration, the part of its id after the path.
    qualified: Vec<String>,
    /// For each declaration, the first one of the same symbol.
    first: Vec<DeclId>,
    /// From each offset on, the symbol that sites belong to.
    owners: Vec<(u32, DeclId)>,
}

impl<'a> Symbols<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        let qualified = qualified_names(outline);
        let first = first_places(outline, &qualified);
        Self { outline, qualified, first, owners: owners(outline) }
    }

    pub fn qualified(&self, decl: DeclId) -> &str {
        &self.qualified[decl.index()]
    }

    pub fn first(&self, decl: DeclId) -> DeclId {
        self.first[decl.index()]
    }

    /// All declarations of the symbol that `decl` declares.
    pub fn places(&self, decl: DeclId) -> impl Iterator<Item = DeclId> {
        let first = self.first(decl);
        let later = (first.index()..self.first.len()).map(DeclId::new);
        later.filter(move |&other| self.first(other) == first)
    }

    /// The first declaration of each symbol that commands list.
    pub fn listed(&self) -> impl Iterator<Item = DeclId> {
        let symbols = self.outline.decls().filter(|(_, decl)| decl.is_symbol());
        symbols.map(|(id, _)| id).filter(|&id| self.first(id) == id)
    }

    /// The listed symbol that `decl` is declared in.
    pub fn parent(&self, decl: DeclId) -> Option<DeclId> {
        let parent = self.outline.ancestors(decl).skip(1).find(|&id| self.outline[id].is_symbol());
        parent.map(|parent| self.first(parent))
    }

    /// The symbols that are declared directly in a symbol or the module, as they are written.
    pub fn children(&self, decl: DeclId) -> Vec<DeclId> {
        let parent = Some(decl).filter(|&decl| decl != DeclId::MODULE);
        let mut children: Vec<_> = self.listed().filter(|&it| self.parent(it) == parent).collect();
        children.sort_by_key(|&child| self.outline[child].name_start);
        children
    }

    /// The symbol that a site at `offset` belongs to, or else the module.
    pub fn enclosing(&self, offset: u32) -> DeclId {
        self.first(self.enclosing_place(offset))
    }

    /// Whether the sites inside a declaration are its own.
    pub fn owns_sites(&self, decl: DeclId) -> bool {
        owns_sites(self.outline, &self.outline[decl])
    }

    /// Where the declaration that a site at `offset` belongs to starts.
    pub fn enclosing_start(&self, offset: u32) -> u32 {
        self.outline[self.enclosing_place(offset)].span.start
    }

    fn enclosing_place(&self, offset: u32) -> DeclId {
        let after = self.owners.partition_point(|&(start, _)| start <= offset);
        after.checked_sub(1).map_or(DeclId::MODULE, |index| self.owners[index].1)
    }
}

/// Whether an id names the declaration. Locals and parameters have only their position.
pub(crate) fn has_id(decl: &Decl) -> bool {
    decl.is_symbol() || (decl.flags.contains(Flags::ANONYMOUS) && !is_transparent(decl))
}

/// Whether a dot after some value can reach the declaration.
pub(crate) fn is_member(decl: &Decl) -> bool {
    use DeclKind::*;
    decl.is_symbol() && matches!(decl.kind, Method | Getter | Setter | Field | EnumMember)
}

fn is_transparent(decl: &Decl) -> bool {
    matches!(decl.kind, DeclKind::Module | DeclKind::Object | DeclKind::Signature)
}

fn qualified_names(outline: &Outline) -> Vec<String> {
    let exported = |key| outline.member(DeclId::MODULE, key, false);
    let defaults = [exported(Key::constant("default")), exported(Key::WHOLE_MODULE)];
    let mut ordinals = FxHashMap::<String, u32>::default();
    let mut names: Vec<String> = Vec::with_capacity(outline.decls.len());
    for (id, decl) in outline.decls() {
        let mut name = decl.parent.map_or_else(String::new, |parent| names[parent.index()].clone());
        if !is_transparent(decl) {
            if !name.is_empty() {
                name.push('.');
            }
            if !decl.flags.contains(Flags::ANONYMOUS) {
                name.push_str(outline.name_of(id));
            } else if defaults.contains(&Some(id)) {
                name.push_str("default");
            } else {
                let ordinal = ordinals.entry(name.clone()).or_default();
                *ordinal += 1;
                name.push_str(&ordinal.to_string());
            }
            match decl.kind {
                DeclKind::Getter => name.push_str("@get"),
                DeclKind::Setter => name.push_str("@set"),
                _ => {}
            }
        }
        names.push(name);
    }
    names
}

fn first_places(outline: &Outline, qualified: &[String]) -> Vec<DeclId> {
    let mut by_name = FxHashMap::default();
    let mut first: Vec<DeclId> = outline.decls().map(|(id, _)| id).collect();
    for (id, decl) in outline.decls() {
        if has_id(decl) {
            first[id.index()] = *by_name.entry(&qualified[id.index()]).or_insert(id);
        } else if let Some(twin) = decl.twin {
            first[twin.index()] = first[id.index()];
        }
    }
    first
}

/// Cuts the file into runs that each belong to the innermost symbol that owns sites.
fn owners(outline: &Outline) -> Vec<(u32, DeclId)> {
    let mut spans: Vec<_> = outline.decls().filter(|(_, decl)| owns_sites(outline, decl)).collect();
    spans.sort_by_key(|(_, decl)| (decl.span.start, Reverse(decl.span.end)));

    let mut runs = Vec::new();
    let mut open: Vec<(u32, DeclId)> = Vec::new();
    let starts = spans.into_iter().map(|(id, decl)| (decl.span.start, decl.span.end, id));
    for (start, end, id) in starts.chain([(u32::MAX, u32::MAX, DeclId::MODULE)]) {
        while let Some((closed, _)) = open.pop_if(|(end, _)| *end <= start) {
            runs.push((closed, open.last().map_or(DeclId::MODULE, |&(_, outer)| outer)));
        }
        runs.push((start, id));
        open.push((open.last().map_or(end, |&(outer_end, _)| end.min(outer_end)), id));
    }
    runs
}

fn owns_sites(outline: &Outline, decl: &Decl) -> bool {
    use DeclKind::*;
    let at_top = decl.parent.is_some_and(|id| matches!(outline[id].kind, Module | Namespace));
    let is_value = decl.kind.is_variable() || matches!(decl.kind, EnumMember | TypeParameter);
    decl.is_symbol()
        && !decl.span.is_empty()
        && (!is_value || at_top || decl.flags.contains(Flags::WRAPS_FUNCTION))
}
