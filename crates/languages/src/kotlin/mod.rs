//! Kotlin.

mod dialect;
mod extract;
mod one_liners;

use codefathom_link::{Protocol, Semantics};
use codefathom_model::Operator;

use extract::extract;

use crate::{Language, java, jvm, key, prelude::prelude, static_rules::StaticRules};

pub static LANGUAGE: Language = Language {
    title: "Kotlin",
    extensions: &["kt", "kts"],
    interpreters: &["kotlin"],
    overloads: true,
    follows: "`package` lines, shared with Java and Scala: file facades, companions, and properties \
              as getters and setters. Extensions, the receivers of lambdas, smart casts and operators.",
    gaps: "Smart casts of an unnamed `this`, and by contracts. Context parameters. The receiver of \
           a lambda that a library takes. An `actual` is not tied to its `expect`.",
    own_rules: Some(&RULES),
    dialect: &dialect::DIALECT,
    ..Language::new("kotlin", &java::KIN, extract)
};

static RULES: StaticRules = jvm::rules(
    "kotlin",
    Semantics { accessors_are_properties: true, ..jvm::SEMANTICS },
    prelude!("Prelude.kt"),
    extract,
    |protocol| match protocol {
        Protocol::Call => Some(key!("invoke")),
        Protocol::Operator(Operator::Add) => Some(key!("plus")),
        Protocol::Iterate => Some(key!("iterator")),
        Protocol::Next => Some(key!("next")),
        Protocol::Companion => Some(jvm::COMPANION),
        _ => None,
    },
);
