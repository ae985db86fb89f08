//! Dart.

mod dialect;
mod extract;
mod packages;

use codefathom_link::{Protocol, Semantics};
use codefathom_model::{Builtin, Operator};
use extract::extract;

use crate::{
    Kin, Language, key,
    prelude::{Globals, prelude},
    static_rules::{StaticRules, keys},
};

pub static LANGUAGE: Language = Language {
    title: "Dart",
    extensions: &["dart"],
    interpreters: &["dart"],
    follows: "`package:` URIs through each pubspec.yaml; parts; exports with `show` and `hide`; \
        prefixes. Mixins, extensions, named and factory constructors, cascades, and what `is` \
        tells of a local.",
    gaps: "A conditional import means its first file. `part of a.b` looks only for b.dart. The \
        named fields of records; `dynamic`; names in doc comments. A library's name is put down to \
        the first import that may supply it.",
    dialect: &dialect::DIALECT,
    ..Language::new("dart", &KIN, extract)
};

static KIN: Kin = Kin { rules: &RULES, modules: packages::modules };

static RULES: StaticRules = StaticRules {
    semantics: Semantics {
        members_in_scope: true,
        inherits_from_interfaces: true,
        has_open_types: true,
        has_libraries: true,
        ..Semantics::NONE
    },
    library: ["dart:core"],
    prelude: prelude!("core.dart"),
    extract,
    globals: Globals::new(
        "ArgumentError AssertionError BigInt Comparable DateTime Deprecated Duration Error \
         Exception FormatException Function Invocation Match Null Pattern RangeError Record RegExp \
         StackTrace StateError Stopwatch StringBuffer Symbol Type UnimplementedError \
         UnsupportedError Uri deprecated identical identityHashCode override pragma print",
    ),
    has_implicit_types: true,
    protocol: |protocol| match protocol {
        Protocol::Index => Some(key!("operator[]")),
        Protocol::IterateAsync => Some(key!("_events")),
        Protocol::Operator(Operator::Add) => Some(key!("operator+")),
        Protocol::Operator(Operator::Subtract) => Some(key!("operator-")),
        Protocol::Operator(Operator::Multiply) => Some(key!("operator*")),
        Protocol::Operator(Operator::Divide) => Some(key!("operator/")),
        _ => None,
    },
    builtin: |builtin| match builtin {
        Builtin::Boolean => key!("bool"),
        Builtin::Number => key!("int"),
        Builtin::String => key!("String"),
        Builtin::List => key!("List"),
        Builtin::Set => key!("Set"),
        Builtin::Dictionary => key!("Map"),
        Builtin::Iterable | Builtin::Generator => key!("Iterable"),
        Builtin::Future => key!("Future"),
        Builtin::Tuple => key!("_Record"),
        _ => key!("Object"),
    },
    stand_ins: &[
        ("List", key!("List")),
        ("ListView", key!("List")),
        ("Queue", key!("List")),
        ("Map", key!("Map")),
        ("MapView", key!("Map")),
        ("Set", key!("Set")),
        ("State", key!("_State")),
        ("GlobalKey", key!("_Key")),
        ("ValueNotifier", key!("_Listenable")),
        ("ValueListenable", key!("_Listenable")),
    ],
    widenings: &[],
    narrows_numbers: false,
    boxes: &[],
    closed: keys!["String", "bool", "int", "double"],
    generic_cost: 0,
};
