//! What a file's names mean in the project.

use serde::{Deserialize, Serialize};

use crate::{DeclId, FileId, ImportId, NodeId, Symbol};

/// The binder's result for one file.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Links {
    /// Where each import leads, sorted by import. One that loads submodules has several entries.
    pub imports: Vec<ImportLink>,
    /// What each name and member means, sorted by node. A node has several sites if it may mean
    /// several things, and none if its `binding` already says all; see [`crate::references`].
    pub sites: Vec<Site>,
    /// The names that only read or write, and that run a method all the same. Sorted.
    pub unmarked_calls: Vec<NodeId>,
    /// What the file's types and members extend, implement and override, directly.
    pub relations: Vec<Relation>,
    /// The libraries that outcomes refer to by position.
    pub libraries: Vec<Box<str>>,
}

impl Links {
    /// Changes each target into what `change` makes of it. A file is its module. Stops at a none.
    pub fn retarget(&mut self, change: impl Fn(Symbol) -> Option<Symbol>) -> Option<()> {
        for link in &mut self.imports {
            if let ImportTarget::File(file) = &mut link.target {
                *file = change(Symbol { file: *file, decl: DeclId::MODULE })?.file;
            }
        }
        for site in &mut self.sites {
            if let Outcome::Bound { target, reason, .. } = &mut site.outcome {
                *target = change(*target)?;
                if let Reason::Receiver(receiver) = reason {
                    *receiver = change(*receiver)?;
                }
            }
        }
        self.relations.iter_mut().try_for_each(|it| change(it.to).map(|to| it.to = to))
    }
}

/// An import and where it leads.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ImportLink {
    /// The import.
    pub import: ImportId,
    /// Where it leads.
    pub target: ImportTarget,
}

/// Where an import leads.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum ImportTarget {
    /// A file of the project.
    File(FileId),
    /// A package of the project that is only a folder.
    Folder,
    /// A third-party package, by its position in [`Links::libraries`].
    Library(u32),
    /// A module of the standard library, likewise.
    Standard(u32),
    /// It should be in the project, and no indexed file is it.
    Missing,
}

/// A reference and one thing that it means.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Site {
    /// The name, member or named argument.
    pub node: NodeId,
    /// What it means.
    pub outcome: Outcome,
}

/// What a reference means.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    /// A declaration of the project, with imports and re-exports followed.
    Bound {
        /// The declaration. A whole module is its [`DeclId::MODULE`].
        target: Symbol,
        /// Whether an inferred type was needed on the way.
        inferred: bool,
        /// Why.
        reason: Reason,
    },
    /// Something in a library, by its position in [`Links::libraries`].
    External(u32),
    /// Nothing that is known.
    Unbound(Cause),
}

impl Outcome {
    /// The declaration, if it is bound.
    pub fn target(self) -> Option<Symbol> {
        if let Self::Bound { target, .. } = self { Some(target) } else { None }
    }
}

/// Why a reference is bound.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Reason {
    /// It is declared in an enclosing scope.
    Scope,
    /// It is imported, or is a member of an imported module.
    Import,
    /// It is declared globally, in another file.
    Global,
    /// It is a member of this type, class, namespace or object, which the receiver is.
    Receiver(Symbol),
    /// The name's value is this function or class. Follows the site that binds the name itself.
    Value,
    /// It is the constructor that runs. Follows the site that binds the class.
    Constructor,
    /// A named argument sets this parameter or field.
    Argument,
}

/// Why a reference is not bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Cause {
    /// The receiver's type is unknown, so any member of that name is possible.
    UnknownReceiver,
    /// The receiver's type lacks the member, but has a supertype that is unknown. Also possible.
    UnknownSupertype,
    /// The receiver's type lacks the member. A subtype may have it, so this is possible too.
    NoSuchMember,
    /// No scope declares the name.
    Undeclared,
    /// It comes from an import that leads nowhere.
    MissingModule,
    /// The module does not export it.
    NotExported,
    /// Several files declare it globally.
    Ambiguous,
    /// Several overloads fit what is known of the arguments, so each is possible.
    UnknownOverload,
    /// Inference went too deep.
    TooDeep,
}

impl Cause {
    /// Whether the site may mean any member of the project that has its name.
    pub fn leaves_possible(self) -> bool {
        matches!(
            self,
            Self::UnknownReceiver
                | Self::UnknownSupertype
                | Self::NoSuchMember
                | Self::UnknownOverload
                | Self::TooDeep
        )
    }
}

/// An edge from a type or member to the one above it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Relation {
    /// The subtype or overriding member, in this file.
    pub from: DeclId,
    /// The supertype or overridden member.
    pub to: Symbol,
    /// How they are related.
    pub kind: RelationKind,
}

/// How a type or member relates to the one above it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum RelationKind {
    /// A type inherits from another.
    Extends,
    /// A class implements an interface, or a member implements an interface's.
    Implements,
    /// A member replaces an inherited one.
    Overrides,
    /// A property of an object literal fills a member of the type that is expected of it.
    Fills,
    /// A declaration adds to one in another file, or a block of them to a module.
    Merges,
}
