//! Java.

pub(crate) mod dialect;
mod extract;

use std::sync::Arc;

use codefathom_link::{Modules, Protocol, Semantics, Tree};
use codefathom_model::{Builtin, Key};
#[cfg(any(feature = "kotlin", feature = "scala"))]
pub use extract::generated::generate;

use self::extract::extract;
use crate::{
    Kin, Language, ModuleSettings,
    dotted_packages::DottedPackages,
    key,
    prelude::{Globals, prelude},
    static_rules::{StaticRules, keys},
};

fn modules(tree: &Arc<Tree>, _settings: &ModuleSettings) -> Box<dyn Modules> {
    Box::new(DottedPackages {
        tree: Arc::clone(tree),
        standard: &["java", "javax", "jdk", "sun", "kotlin", "scala"],
        library_parts: 3,
    })
}

pub static LANGUAGE: Language = Language {
    title: "Java",
    extensions: &["java"],
    interpreters: &["java", "jbang"],
    overloads: true,
    follows: "`package` lines. Of two modules that declare one class, the nearer by path wins. \
        Lombok's accessors and builders bind to their field.",
    gaps: "Other annotation processors.",
    graded_by: "javac",
    dialect: &dialect::DIALECT,
    ..Language::new("java", &KIN, extract)
};

pub static KIN: Kin = Kin { rules: &RULES, modules };

static RULES: StaticRules = StaticRules {
    semantics: SEMANTICS,
    library: ["java"],
    prelude: prelude!("Prelude.java"),
    extract,
    globals: Globals::new(""),
    has_implicit_types: true,
    protocol: |protocol| (protocol == Protocol::Index).then_some(key!("_at")),
    builtin,
    stand_ins: STAND_INS,
    widenings: WIDENINGS,
    narrows_numbers: false,
    boxes: BOXES,
    closed: CLOSED,
    generic_cost: GENERIC_COST,
};

pub const SEMANTICS: Semantics = Semantics {
    members_in_scope: true,
    overloads: true,
    lambdas_implement: true,
    inherits_from_interfaces: true,
    ..Semantics::NONE
};

pub const STAND_INS: &[(&str, Key)] = &[
    ("List", key!("List")),
    ("Set", key!("Set")),
    ("Map", key!("Map")),
    ("Queue", key!("Queue")),
    ("Deque", key!("Deque")),
    ("Iterator", key!("Iterator")),
    ("Iterable", key!("Iterable")),
    ("Collection", key!("Collection")),
    ("Future", key!("Future")),
    ("Optional", key!("Optional")),
    ("Supplier", key!("Supplier")),
    ("Provider", key!("Supplier")),
    ("Function", key!("Function")),
    ("Predicate", key!("Predicate")),
    ("Consumer", key!("Consumer")),
    ("Reference", key!("Reference")),
];

pub const WIDENINGS: &[&[Key]] = &[
    keys!["_byte", "_short", "_int", "_long", "_float", "_double"],
    keys!["_char", "_int", "_long", "_float", "_double"],
    keys!["_boolean"],
];

pub const BOXES: &[(Key, Key)] = &[
    (key!("_int"), key!("Integer")),
    (key!("_long"), key!("Long")),
    (key!("_double"), key!("Double")),
    (key!("_float"), key!("Float")),
    (key!("_short"), key!("Short")),
    (key!("_byte"), key!("Byte")),
    (key!("_char"), key!("Character")),
    (key!("_boolean"), key!("Boolean")),
];

pub const CLOSED: &[Key] = keys!["String", "StringBuilder", "_array", "Class", "Optional"];

/// As much as `Object`, which is what it erases to.
pub const GENERIC_COST: u32 = 78;

pub fn builtin(builtin: Builtin) -> Key {
    match builtin {
        Builtin::Boolean => key!("_boolean"),
        Builtin::Number => key!("_int"),
        Builtin::String => key!("String"),
        Builtin::List => key!("_array"),
        Builtin::Iterable => key!("Iterable"),
        _ => key!("Object"),
    }
}
