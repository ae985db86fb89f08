//! C and C++.

mod extract;
mod modules;

use codefathom_link::{Protocol, Semantics};
use codefathom_model::{Builtin, Operator};
pub use extract::extract;
pub use modules::modules;

use crate::{
    key,
    prelude::{Globals, prelude},
    static_rules::{CONSTRUCTOR, StaticRules, keys},
};

/// The specifier that `std::` imports, as a project may reopen that namespace without owning it.
const STANDARD_NAMESPACE: &str = "std::";

pub static RULES: StaticRules = StaticRules {
    semantics: Semantics {
        members_in_scope: true,
        overloads: true,
        includes_text: true,
        ..Semantics::NONE
    },
    library: ["std"],
    prelude: prelude!("std.hpp"),
    extract,
    globals: Globals::new(include_str!("prelude/globals.txt")),
    has_implicit_types: false,
    protocol: |protocol| match protocol {
        Protocol::Index => Some(key!("operator[]")),
        Protocol::Dereference => Some(key!("operator->")),
        Protocol::Iterate => Some(key!("begin")),
        Protocol::Next => Some(key!("operator*")),
        Protocol::Convert => Some(CONSTRUCTOR),
        Protocol::Operator(Operator::Add) => Some(key!("operator+")),
        Protocol::Operator(Operator::Subtract) => Some(key!("operator-")),
        _ => None,
    },
    builtin: |builtin| match builtin {
        Builtin::Boolean => key!("_bool"),
        Builtin::Number => key!("_int"),
        Builtin::String => key!("_text"),
        Builtin::Iterable => key!("_range"),
        _ => key!("_any"),
    },
    stand_ins: &[
        ("map", key!("map")),
        ("Map", key!("map")),
        ("set", key!("set")),
        ("Set", key!("set")),
        ("vector", key!("vector")),
        ("Vector", key!("vector")),
        ("List", key!("vector")),
        ("Span", key!("span")),
        ("_ptr", key!("unique_ptr")),
        ("Ptr", key!("unique_ptr")),
        ("Pointer", key!("unique_ptr")),
        ("optional", key!("optional")),
        ("Optional", key!("optional")),
        ("StatusOr", key!("optional")),
    ],
    widenings: &[keys!["_bool", "_char", "_int", "_unsigned", "_long", "_double"]],
    narrows_numbers: true,
    boxes: &[],
    closed: keys!["_text", "string", "vector"],
    generic_cost: 0,
};
