//! The half of a file's facts that other files and most commands read: declarations and imports.

use std::{iter, ops::Index};

use serde::{Deserialize, Serialize};

use crate::{Decl, DeclId, ImportId, Key, NameId, Names, NodeId, Span};

/// What a file declares and imports.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The strings that both halves of the facts refer to.
    pub names: Names,
    /// All declarations, parents first, starting with the module itself.
    pub decls: Vec<Decl>,
    /// The pool behind the tables of members, each of which is sorted.
    pub members: Vec<Member>,
    /// The modules that it loads.
    pub imports: Vec<Import>,
    /// The names that those imports bind, sorted by import.
    pub imported_names: Vec<ImportedName>,
    /// The names that a glob import of this module takes, where it lists them.
    pub public_names: Option<Vec<NameId>>,
    /// What it adds to the global scope or to other modules.
    pub ambient: Vec<Ambient>,
    /// Where it could not be parsed.
    pub errors: Vec<SyntaxError>,
}

impl Outline {
    /// The declarations with their ids.
    pub fn decls(&self) -> impl Iterator<Item = (DeclId, &Decl)> {
        self.decls.iter().enumerate().map(|(index, decl)| (DeclId::new(index), decl))
    }

    /// The imports with their ids.
    pub fn imports(&self) -> impl Iterator<Item = (ImportId, &Import)> {
        self.imports.iter().enumerate().map(|(index, import)| (ImportId::new(index), import))
    }

    /// A declaration's own name.
    pub fn name_of(&self, decl: DeclId) -> &str {
        &self.names[self[decl].name]
    }

    /// The first declaration of the member `key` of `owner`.
    #[inline]
    pub fn member(&self, owner: DeclId, key: Key, on_class: bool) -> Option<DeclId> {
        let table = self.members_of(owner);
        let found = table.binary_search_by_key(&(key, on_class), |it| (it.key, it.on_class));
        found.ok().map(|index| table[index].decl)
    }

    /// The members of `owner`, in no meaningful order.
    #[inline]
    pub fn members_of(&self, owner: DeclId) -> &[Member] {
        self[owner].members.of(&self.members)
    }

    /// `decl` and the later declarations of its name in its scope.
    pub fn twins(&self, decl: DeclId) -> impl Iterator<Item = DeclId> + Clone {
        iter::successors(Some(decl), |&decl| self[decl].twin)
    }

    /// `decl` and what it belongs to, up to the module.
    pub fn ancestors(&self, decl: DeclId) -> impl Iterator<Item = DeclId> {
        iter::successors(Some(decl), |&decl| self[decl].parent)
    }
}

impl Index<DeclId> for Outline {
    type Output = Decl;

    #[inline]
    fn index(&self, id: DeclId) -> &Decl {
        &self.decls[id.index()]
    }
}

impl Index<ImportId> for Outline {
    type Output = Import;

    fn index(&self, id: ImportId) -> &Import {
        &self.imports[id.index()]
    }
}

/// An entry in a module's, type's or object's table of members.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// Its name there, which for a default export is not the declaration's own.
    pub key: Key,
    /// Whether it is in the table of the class or function itself, not of its instances.
    pub on_class: bool,
    /// Its first declaration.
    pub decl: DeclId,
}

/// A mention of another module.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Import {
    /// The module as written: `./a`, `a.b` or `..a`.
    pub specifier: NameId,
    /// The statement or call.
    pub span: Span,
    /// Its form.
    pub kind: ImportKind,
    /// Whether it is gone at run time.
    pub type_only: bool,
    /// What it names, where that decides which file it loads.
    pub named: Option<NodeId>,
}

/// The form of an import.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ImportKind {
    /// An import statement.
    Static,
    /// `from a import *`: its names join this module's scope.
    Glob,
    /// `export { a } from "b"`.
    ReExport,
    /// `export * from "b"`.
    ReExportAll,
    /// A call of `require`.
    Require,
    /// Loaded when the expression runs.
    Dynamic,
    /// Its text becomes part of this file's, as with `#include`.
    Include,
    /// Named by a type or a doc comment.
    InType,
    /// Not an import of its own, and never shown: the `a` that `import a.b` binds.
    Implied,
}

/// A name that an import binds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ImportedName {
    /// The import.
    pub import: ImportId,
    /// Its name in the other module; none for the whole module.
    pub original: Option<NameId>,
    /// Its name here.
    pub local: NameId,
    /// Whether it is gone at run time.
    pub type_only: bool,
}

/// A declaration whose members are added to a scope outside the file.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ambient {
    /// Where they are added.
    pub scope: Scope,
    /// The declaration that holds them.
    pub holder: DeclId,
}

/// A scope that spans files.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Scope {
    /// The one around all modules.
    Global,
    /// The module that this import loads.
    Module(ImportId),
    /// The package or namespace that the file calls by this name, with `.` between its parts.
    Package(NameId),
    /// The type that the holder, an extension, is named after.
    Type,
    /// Any type that fits the receiver of the holder, which is itself the method that is added.
    Receivers,
    /// Every file, which gets the holder's globs.
    Globs,
}

/// A place where parsing failed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SyntaxError {
    /// The byte at which the parser gave up.
    pub offset: u32,
    /// What it said.
    pub message: String,
}
