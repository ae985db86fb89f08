//! The languages: for each, how text becomes facts and how its names are looked up.
//!
//! Internal to `codefathom`: nothing here is a stable API.

// What languages share is not all used by every choice of them.
#![cfg_attr(not(feature = "all"), allow(dead_code, unused_imports, unused_macros))]

mod builder;
pub mod checkouts;
pub mod conflicts;
mod dialect;
mod dotted_packages;
pub mod inflection;
mod language;
mod linked_files;
mod markup;
pub mod paths;
mod prelude;
mod preprocess;
mod repair;
mod scoped_rules;
pub mod screen;
mod static_rules;
mod suffixes;
mod summary;
mod syntax;
mod table;
#[cfg(test)]
mod test_project;
mod tokens;

#[cfg(feature = "bash")]
mod bash;
#[cfg(feature = "c")]
mod c;
#[cfg(feature = "csharp")]
mod csharp;
#[cfg(feature = "dart")]
mod dart;
#[cfg(any(feature = "json", feature = "yaml", feature = "toml"))]
mod data;
#[cfg(any(feature = "markdown", feature = "rst"))]
mod docs;
#[cfg(feature = "elixir")]
mod elixir;
#[cfg(feature = "go")]
mod go;
#[cfg(feature = "hcl")]
mod hcl;
#[cfg(feature = "java")]
mod java;
#[cfg(any(feature = "kotlin", feature = "scala"))]
mod jvm;
#[cfg(feature = "kotlin")]
mod kotlin;
#[cfg(feature = "lua")]
mod lua;
#[cfg(feature = "jupyter")]
mod notebook;
#[cfg(feature = "php")]
mod php;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "ruby")]
mod ruby;
#[cfg(feature = "rust")]
mod rust;
#[cfg(feature = "scala")]
mod scala;
#[cfg(feature = "solidity")]
mod solidity;
#[cfg(feature = "sql")]
mod sql;
#[cfg(feature = "swift")]
mod swift;
#[cfg(feature = "javascript")]
mod typescript;
#[cfg(any(feature = "html", feature = "css"))]
mod web;
#[cfg(feature = "zig")]
mod zig;

pub use dialect::Dialect;
use language::Kin;
pub use language::{Depth, Language, ModuleSettings};
pub use table::{LANGUAGES, families};

/// The key of a fixed name, hashed at compile time.
macro_rules! key {
    ($name:literal) => {
        const { codefathom_model::Key::constant($name) }
    };
}

pub(crate) use key;

/// The item, if there is just one.
fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
