//! Elixir.

mod dialect;
mod extract;
mod rules;

use crate::{Depth, Kin, Language};

pub static LANGUAGE: Language = Language {
    title: "Elixir",
    extensions: &["ex", "exs"],
    interpreters: &["elixir"],
    depth: Depth::Scopes,
    line_comment: "#",
    overloads: true,
    follows: "`alias`, `import` with `only` and `except`, `require`, and the functions that `use` \
        brings; calls by arity, through pipes, captures and `defdelegate`; behaviours and protocols.",
    gaps: "What other macros declare, and the imports and aliases that `use` brings; `apply`; a \
        module in a variable; the fields of structs; templates.",
    dialect: &dialect::DIALECT,
    ..Language::new("elixir", &KIN, extract::extract)
};

static KIN: Kin = Kin { rules: &rules::ElixirRules, modules: |_, _| Box::new(rules::ByName) };
