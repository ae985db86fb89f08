//! Go.

mod dialect;
mod extract;
mod modules;

use codefathom_link::{Protocol, Semantics};
use codefathom_model::Builtin;
use extract::extract;
use modules::modules;

use crate::{
    Kin, Language, key,
    prelude::{Globals, prelude},
    static_rules::StaticRules,
};

pub static LANGUAGE: Language = Language {
    title: "Go",
    extensions: &["go"],
    interpreters: &["gorun"],
    follows: "go.mod with nested modules and `replace`, go.work, `vendor`. A type implements each \
        interface of the project whose methods it has, with the same parameters and results. \
        If the interface embeds one of a library that fathom does not know, two methods must \
        match.",
    gaps: "cgo; an interface of a library that the project never embeds.",
    graded_by: "go/types",
    dialect: &dialect::DIALECT,
    ..Language::new("go", &KIN, extract)
};

static KIN: Kin = Kin { rules: &RULES, modules };

static RULES: StaticRules = StaticRules {
    semantics: Semantics { promotes_shallowest: true, ..Semantics::NONE },
    library: ["std"],
    prelude: prelude!("builtin.go"),
    extract,
    globals: Globals::new(
        "any byte cap clear close comparable complex complex64 complex128 copy delete float32 float64 \
         imag int8 int16 int32 int64 len make max min new panic print println real recover rune uint \
         uint8 uint16 uint32 uint64 uintptr",
    ),
    has_implicit_types: false,
    protocol: |protocol| (protocol == Protocol::Index).then_some(key!("_at")),
    builtin: |builtin| match builtin {
        Builtin::Boolean => key!("bool"),
        Builtin::Number => key!("int"),
        Builtin::String => key!("string"),
        Builtin::List | Builtin::Tuple => key!("_slice"),
        Builtin::Dictionary => key!("_map"),
        Builtin::Generator => key!("_channel"),
        Builtin::Iterable => key!("_ranged"),
        _ => key!("_any"),
    },
    stand_ins: &[],
    widenings: &[],
    narrows_numbers: false,
    boxes: &[],
    closed: &[],
    generic_cost: 0,
};
