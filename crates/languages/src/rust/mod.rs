//! Rust.

mod dialect;
mod extract;
mod modules;
mod nesting;
mod parse;

use codefathom_link::{Protocol, Semantics};
use codefathom_model::{Builtin, Key};
use extract::extract;
use modules::modules;

use crate::{
    Kin, Language, key,
    prelude::{Globals, prelude},
    static_rules::{StaticRules, keys},
};

/// The name of slices and arrays in the prelude, which their `impl` blocks bear too.
const SLICE: &str = "Slice";

pub static LANGUAGE: Language = Language {
    title: "Rust",
    extensions: &["rs"],
    interpreters: &["cargo", "rust-script"],
    follows: "Cargo workspaces, renamed dependencies, `[lib]`, editions, `#[path]`. The arguments \
        of a macro are read as the expressions or items that they look like. Where they are \
        in a language of the macro's own, the pieces that look like calls are still read.",
    gaps: "Items and results that macros or derives make; calls in a macro's own body.",
    graded_by: "rust-analyzer",
    dialect: &dialect::DIALECT,
    ..Language::new("rust", &KIN, extract)
};

static KIN: Kin = Kin { rules: &RULES, modules };

static RULES: StaticRules = StaticRules {
    // One type may implement a generic trait several times, and then the arguments choose.
    semantics: Semantics { overloads: true, ..Semantics::NONE },
    library: ["std"],
    prelude: prelude!("std.rs.txt"),
    extract,
    globals: Globals::new(
        "f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 drop assert assert_eq assert_ne cfg \
         compile_error concat dbg debug_assert debug_assert_eq debug_assert_ne env eprint eprintln \
         format format_args include include_bytes include_str line file matches module_path \
         option_env panic print println stringify thread_local todo unimplemented unreachable vec \
         write writeln",
    ),
    has_implicit_types: true,
    protocol: |protocol| match protocol {
        Protocol::Index => Some(key!("index")),
        Protocol::Await => Some(key!("poll")),
        Protocol::Dereference => Some(key!("deref")),
        Protocol::Iterate => Some(key!("into_iter")),
        _ => None,
    },
    builtin: |builtin| match builtin {
        Builtin::Boolean => key!("bool"),
        Builtin::Number => key!("usize"),
        Builtin::String => key!("str"),
        Builtin::List => key!("Vec"),
        Builtin::Tuple => key!("_tuple"),
        Builtin::Slice => Key::constant(SLICE),
        Builtin::Iterable => key!("IntoIterator"),
        Builtin::Future => key!("Future"),
        _ => key!("_Any"),
    },
    stand_ins: &[
        ("Map", key!("HashMap")),
        ("Set", key!("HashSet")),
        ("Vec", key!("Vec")),
        ("Result", key!("Result")),
        ("Mutex", key!("Mutex")),
        ("RwLock", key!("Mutex")),
        ("Lazy", key!("Box")),
        ("Arc", key!("Box")),
        ("Box", key!("Box")),
        ("OnceCell", key!("OnceLock")),
    ],
    widenings: &[keys!["bool"], keys!["char"]],
    narrows_numbers: false,
    boxes: &[],
    closed: keys!["str", "String", "Vec", "Option", "Slice"],
    generic_cost: 0,
};
