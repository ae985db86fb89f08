//! Lua.

mod dialect;
mod extract;
mod modules;

use crate::{Depth, Kin, Language, prelude::Globals, scoped_rules::ScopedRules};

pub static LANGUAGE: Language = Language {
    title: "Lua",
    extensions: &["lua"],
    interpreters: &["lua", "luajit"],
    depth: Depth::Scopes,
    line_comment: "--",
    follows: "`require` from the folders around a file and their `lua`, `src` and `lib`; tables as \
        modules and classes, with `self`, `setmetatable` and `__index`; globals.",
    gaps: "The types of parameters; `package.path` and a rockspec's map of modules; `dofile`; \
        members whose names are computed.",
    dialect: &dialect::DIALECT,
    ..Language::new("lua", &KIN, extract::extract)
};

static KIN: Kin = Kin { rules: &RULES, modules: modules::modules };

static RULES: ScopedRules = ScopedRules {
    binds_names: true,
    library: ["lua"],
    globals: Globals::new(
        "_ENV _G _VERSION arg assert bit bit32 collectgarbage coroutine debug dofile error getfenv \
         getmetatable io ipairs jit load loadfile loadstring math module newproxy next os package \
         pairs pcall print rawequal rawget rawlen rawset require select setfenv setmetatable string \
         table tonumber tostring type unpack utf8 warn xpcall",
    ),
    looks_global: |name| matches!(name, "love" | "ngx" | "vim"),
    open: &[],
};
