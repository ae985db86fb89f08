//! Solidity.

mod dialect;
mod extract;
mod modules;
mod rules;

use crate::{Depth, Kin, Language};

pub static LANGUAGE: Language = Language {
    title: "Solidity",
    extensions: &["sol"],
    depth: Depth::Scopes,
    overloads: true,
    follows: "Imports, with the remappings of remappings.txt and foundry.toml. Inheritance, \
        `super`, modifiers, events and errors; members of values whose type is written, and a \
        library's functions in a file that names it.",
    gaps: "Free functions and operators that `using` attaches, and `global`; functions of inline \
        assembly; calls by selector.",
    dialect: &dialect::DIALECT,
    ..Language::new("solidity", &KIN, extract::extract)
};

static KIN: Kin = Kin { rules: &rules::SolidityRules, modules: modules::modules };
