//! C and C++.

mod dialect;
mod extract;
mod modules;

use codefathom_link::{Protocol, Semantics};
use codefathom_model::{Builtin, Operator};

use self::{extract::extract, modules::modules};
use crate::{
    Kin, Language, key,
    prelude::{Globals, prelude},
    static_rules::{CONSTRUCTOR, StaticRules, keys},
};

/// The specifier that `std::` imports, as a project may reopen that namespace without owning it.
const STANDARD_NAMESPACE: &str = "std::";

pub static C: Language = Language {
    title: "C",
    extensions: &["c", "h"],
    interpreters: &["tcc"],
    follows: "Includes by relative path, then `compile_commands.json`, else the best match by \
        suffix. A name means what the file and its includes declare; a prototype and its \
        definition are one symbol. If none of them declares it and just one other file does, \
        the edge is `inferred`. A project's prototype of a standard function is taken for a \
        fallback, in a file that includes a standard header. Macros are symbols, and a name \
        that a macro's body calls is a call from that macro. Export and annotation macros \
        are recognised by their spelling and place, and are no references.",
    gaps: "Declarations that a macro expands to; an `#include` of a macro.",
    graded_by: "libclang",
    dialect: &dialect::DIALECT,
    ..Language::new("c", &KIN, extract)
};

pub static CPP: Language = Language {
    title: "C++",
    extensions: &["cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "inl", "ipp", "tcc"],
    overloads: true,
    follows: "What C does. A `.h` file is C++ if it holds anything that only C++ allows. \
        `TEST_F(Fixture, Name) { … }` is a method of a subclass of `Fixture`.",
    gaps: "C's, and template specialisations; argument-dependent look-up; a macro that stands \
        for a namespace, as in `MY_NS::Type`.",
    graded_by: "libclang",
    dialect: &dialect::DIALECT,
    ..Language::new("cpp", &KIN, extract)
};

static KIN: Kin = Kin { rules: &RULES, modules };

static RULES: StaticRules = StaticRules {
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
