//! C#.

mod dialect;
mod extract;
mod projects;

use codefathom_link::{Protocol, Semantics};
use codefathom_model::{Builtin, Key, Operator};
use extract::extract;
use projects::modules;

use crate::{
    Kin, Language, key,
    prelude::{Globals, prelude},
    static_rules::{StaticRules, keys},
};

/// The member under which a type keeps its conversion operators.
const CONVERSION: Key = Key::constant("<conversion>");

pub static LANGUAGE: Language = Language {
    title: "C#",
    extensions: &["cs"],
    interpreters: &["dotnet", "dotnet-script"],
    overloads: true,
    follows: "Namespaces. A project's own types win, then those of the projects that it \
        references.",
    gaps: "Source generators; `<Using>` items in a project file; `dynamic`.",
    graded_by: "Roslyn",
    dialect: &dialect::DIALECT,
    ..Language::new("csharp", &KIN, extract)
};

static KIN: Kin = Kin { rules: &RULES, modules };

static RULES: StaticRules = StaticRules {
    semantics: Semantics {
        members_in_scope: true,
        overloads: true,
        derived_overloads_win: true,
        ..Semantics::NONE
    },
    library: ["System"],
    prelude: prelude!("Prelude.cs"),
    extract,
    globals: Globals::new("dynamic nameof"),
    has_implicit_types: true,
    protocol: |protocol| match protocol {
        Protocol::Index => Some(key!("this")),
        Protocol::Dereference => Some(key!("_wrapped")),
        Protocol::Await => Some(key!("GetAwaiter")),
        Protocol::Convert => Some(CONVERSION),
        Protocol::Operator(Operator::Add) => Some(key!("operator+")),
        Protocol::Operator(Operator::Subtract) => Some(key!("operator-")),
        Protocol::Operator(Operator::Multiply) => Some(key!("operator*")),
        Protocol::Operator(Operator::Divide) => Some(key!("operator/")),
        _ => None,
    },
    builtin: |builtin| match builtin {
        Builtin::Boolean => key!("Boolean"),
        Builtin::Number => key!("Int32"),
        Builtin::String => key!("String"),
        Builtin::List => key!("_array"),
        Builtin::Iterable => key!("IEnumerable"),
        Builtin::Future => key!("Task"),
        Builtin::Optional => key!("Nullable"),
        _ => key!("Object"),
    },
    stand_ins: &[
        ("List", key!("IList")),
        ("Array", key!("IList")),
        ("Span", key!("IList")),
        ("Dictionary", key!("IDictionary")),
        ("Collection", key!("ICollection")),
        ("Set", key!("ISet")),
        ("Enumerable", key!("IEnumerable")),
        ("Options", key!("Lazy")),
    ],
    widenings: &[
        keys!["SByte", "Int16", "Int32", "Int64", "Single", "Double"],
        keys!["Byte", "Int16", "UInt16", "Int32", "UInt32", "Int64", "UInt64", "Single", "Double"],
        keys!["Char", "UInt16", "Int32", "UInt32", "Int64", "UInt64", "Single", "Double"],
        keys!["Byte", "Int16", "Int32", "Int64", "UInt64", "Decimal"],
        keys!["Boolean"],
        keys!["DateTime"],
        keys!["DateTimeOffset"],
        keys!["TimeSpan"],
        keys!["Guid"],
    ],
    narrows_numbers: false,
    boxes: &[],
    closed: keys![
        "String",
        "_array",
        "Nullable",
        "Uri",
        "StringBuilder",
        "BigInteger",
        "CancellationToken"
    ],
    generic_cost: 0,
};
