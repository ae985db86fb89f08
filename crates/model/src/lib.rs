//! What fathom knows about code, as plain data in flat arrays with typed integer ids.
//!
//! [`Facts`] describe one file and depend on nothing but its bytes. [`Links`] say what that file's
//! names mean in the project. This crate knows neither files nor parsers.
//!
//! Internal to `codefathom`: nothing here is a stable API.

mod body;
mod decl;
mod expr;
mod file;
mod ids;
mod links;
mod names;
mod outline;
mod packed;
mod reference;
mod validity;

pub use body::{Body, Definition, Expectation, Flow, Guard, GuardKind, Shape, Test};
pub use decl::{Decl, DeclKind, Flags};
pub use expr::{Builtin, Expr, Literal, Node, Operator, Role, Space};
pub use file::{FileRole, SkipCause, Skipped};
pub use ids::{DeclId, FileId, FlowId, ImportId, List, NameId, NodeId, ShapeId, Span, Symbol};
pub use links::{
    Cause, ImportLink, ImportTarget, Links, Outcome, Reason, Relation, RelationKind, Site,
};
pub use names::{Key, Names, is_distinctive};
pub use outline::{Ambient, Import, ImportKind, ImportedName, Member, Outline, Scope, SyntaxError};
pub use packed::{PackError, pack, unpack};
pub use reference::{Reference, references};

/// Everything extracted from one file. The halves are stored apart, as most readers need one.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Facts {
    /// What the file declares and imports.
    pub outline: Outline,
    /// Its expressions, written types and control flow.
    pub body: Body,
}
