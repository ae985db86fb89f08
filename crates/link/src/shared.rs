//! What files declare for the whole project: packages, globals, and additions to others' types.
//!
//! Each file contributes its ambient declarations. They are joined here, by path, once for each
//! family that has a file to link.

use std::sync::Arc;

use codefathom_model::{Ambient, DeclKind, FileId, Flags, Key, Outline, Scope, Symbol};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Modules;

/// A declaration that its file adds to the global scope, or to the module that it imports.
#[derive(Clone, Copy)]
pub struct AmbientDecl {
    pub symbol: Symbol,
    pub module: Option<codefathom_model::ImportId>,
}

/// The files that add to a package, which has none if it only holds other packages.
#[derive(Default)]
pub struct Package {
    pub files: Vec<FileId>,
    /// The name that its first file calls it by.
    pub own_name: Option<Key>,
}

type Table<K> = FxHashMap<K, SmallVec<[Symbol; 1]>>;

#[derive(Default)]
pub struct Shared {
    ambient: FxHashMap<Key, Vec<AmbientDecl>>,
    /// Whether some ambient declaration may add to another.
    pub has_merging: bool,
    packages: FxHashMap<Key, Package>,
    /// The package whose members each module or namespace holds.
    homes: FxHashMap<Symbol, (Key, Arc<str>)>,
    members: Table<(Key, Key)>,
    extensions: Table<Key>,
    detached_methods: Table<Key>,
    interfaces: Table<Key>,
    /// The packages' interfaces that only embed others.
    pub composite_interfaces: Vec<Symbol>,
    /// The declarations whose globs hold in every file.
    pub globs: Vec<Symbol>,
}

fn listed<K: std::hash::Hash + Eq>(table: &Table<K>, key: K) -> &[Symbol] {
    table.get(&key).map_or(&[], SmallVec::as_slice)
}

impl Shared {
    pub fn ambient(&self, name: Key) -> &[AmbientDecl] {
        self.ambient.get(&name).map_or(&[], Vec::as_slice)
    }

    pub fn package(&self, package: Key) -> Option<&Package> {
        self.packages.get(&package)
    }

    pub fn home(&self, holder: Symbol) -> Option<&(Key, Arc<str>)> {
        self.homes.get(&holder)
    }

    /// The first declaration of `name` in each file that adds one to `package`.
    pub fn members(&self, package: Key, name: Key) -> &[Symbol] {
        listed(&self.members, (package, name))
    }

    /// The blocks that add members to a type that is written with this name.
    pub fn extensions(&self, name: Key) -> &[Symbol] {
        listed(&self.extensions, name)
    }

    /// The methods of this name that any type may have, if it fits their receiver.
    pub fn detached_methods(&self, name: Key) -> &[Symbol] {
        listed(&self.detached_methods, name)
    }

    /// The packages' interfaces that declare a member of this name.
    pub fn interfaces_with(&self, member: Key) -> &[Symbol] {
        listed(&self.interfaces, member)
    }

    /// Adds what a file contributes. A prelude has no `modules`, and is in no package.
    pub fn add(&mut self, file: FileId, outline: &Outline, modules: Option<&dyn Modules>) {
        for &Ambient { scope, holder } in &outline.ambient {
            let symbol = Symbol { file, decl: holder };
            let name = outline.names.key(outline[holder].name);
            match scope {
                Scope::Global => self.add_ambient(symbol, None, outline),
                Scope::Module(import) => self.add_ambient(symbol, Some(import), outline),
                Scope::Package(written) => {
                    let Some(modules) = modules else { continue };
                    let package = modules.package(file, &outline.names[written]);
                    self.add_package(symbol, package, outline.names.key(written), outline);
                }
                Scope::Type => self.extensions.entry(name).or_default().push(symbol),
                Scope::Receivers => self.detached_methods.entry(name).or_default().push(symbol),
                Scope::Globs => self.globs.push(symbol),
            }
        }
    }

    fn add_ambient(
        &mut self,
        holder: Symbol,
        module: Option<codefathom_model::ImportId>,
        outline: &Outline,
    ) {
        for member in outline.members_of(holder.decl) {
            let symbol = holder.sibling(member.decl);
            self.ambient.entry(member.key).or_default().push(AmbientDecl { symbol, module });
            self.has_merging |=
                matches!(outline[member.decl].kind, DeclKind::Interface | DeclKind::Namespace);
        }
    }

    fn add_package(&mut self, holder: Symbol, name: Arc<str>, own_name: Key, outline: &Outline) {
        let key = Key::of(&name);
        let package = self.packages.entry(key).or_default();
        let is_new = package.files.is_empty();
        package.own_name.get_or_insert(own_name);
        if package.files.last() != Some(&holder.file) {
            package.files.push(holder.file);
        }
        for (end, _) in name.match_indices('.').filter(|_| is_new) {
            self.packages.entry(Key::of(&name[..end])).or_default();
        }
        self.homes.insert(holder, (key, name));
        for member in outline.members_of(holder.decl) {
            let decl = &outline[member.decl];
            if decl.kind == DeclKind::Alias && !decl.flags.contains(Flags::EXPORTED) {
                continue;
            }
            let symbol = holder.sibling(member.decl);
            self.members.entry((key, member.key)).or_default().push(symbol);
            if decl.flags.contains(Flags::STRUCTURAL) {
                if decl.members.is_empty() {
                    self.composite_interfaces.push(symbol);
                }
                for required in outline.members_of(member.decl) {
                    self.interfaces.entry(required.key).or_default().push(symbol);
                }
            }
        }
    }
}
