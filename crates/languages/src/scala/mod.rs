//! Scala 2 and 3.

mod dialect;
mod extract;

use codefathom_link::{Protocol, Semantics};
use codefathom_model::{Key, Operator};

use extract::extract;

use crate::{Language, java, jvm, key, prelude::prelude, static_rules::StaticRules};

pub static LANGUAGE: Language = Language {
    title: "Scala",
    extensions: &["scala", "sc", "sbt"],
    interpreters: &["scala", "scala-cli", "amm"],
    overloads: true,
    follows: "`package` lines, shared with Java and Kotlin. Selector, relative and local imports, \
              companions, `apply`, case classes and their patterns, self types, implicit classes \
              and extensions. Scala 2 and 3.",
    gaps: "Implicit arguments, conversions of arguments and of a library's types, givens, macros, the calls that `for` stands for, \
           and names that an import hides.",
    own_rules: Some(&RULES),
    dialect: &dialect::DIALECT,
    ..Language::new("scala", &java::KIN, extract)
};

/// The member under which a class or function keeps what is imported inside it.
const IMPORTS: Key = Key::constant("<imports>");

/// The name under which a scope lists its implicit conversions.
const VIEWS: &str = "<views>";

static RULES: StaticRules = jvm::rules(
    "scala",
    Semantics { omits_parentheses: true, ..jvm::SEMANTICS },
    prelude!("Prelude.scala"),
    extract,
    |protocol| match protocol {
        Protocol::Call => Some(key!("apply")),
        Protocol::Operator(Operator::Add) => Some(key!("+")),
        Protocol::Companion => Some(jvm::COMPANION),
        Protocol::Views => Some(Key::constant(VIEWS)),
        Protocol::Imports => Some(IMPORTS),
        _ => None,
    },
);
