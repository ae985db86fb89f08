//! The binder: from the facts of many files to the links of one.
//!
//! It is driven by demand. Linking a file asks what each of its names means, which may ask for the
//! type of a receiver, a function's result, or what another module exports; each answer is worked
//! out once and remembered with the files that it read. The binder never sees a syntax tree and
//! names no language: what differs between languages comes in through [`Rules`] and [`Modules`].
//!
//! Internal to `codefathom`: nothing here is a stable API.

mod binder;
mod budget;
mod by_file;
mod digest;
mod directory;
mod imports;
mod infer;
mod memo;
mod method_sets;
mod program;
mod relations;
mod rules;
mod shared;
mod sites;
mod surface;
mod topic_table;
mod tree;
mod types;

pub use binder::Binder;
pub use infer::accessor_name;
pub use memo::Reads;
pub use program::{Family, LookUps, OpenFacts, Program, Relative, Sources};
pub use rules::{Protocol, Rules, Semantics};
pub use shared::{Audience, Topic, contributions};
pub use surface::{Likeness, Version, compare};
pub use tree::{ConfigProblem, Module, Modules, Reach, ReadConfig, Tree};

/// The stack that a thread needs to extract or link any file within the limits.
pub const STACK_SIZE: usize = 256 << 20;
