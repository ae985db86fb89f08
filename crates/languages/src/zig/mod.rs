//! Zig.

mod dialect;
mod extract;
mod modules;

use crate::{Depth, Kin, Language, prelude::Globals, scoped_rules::ScopedRules};

pub static LANGUAGE: Language = Language {
    title: "Zig",
    extensions: &["zig"],
    depth: Depth::Scopes,
    follows: "`@import` of files, and of the modules that build.zig gives a literal path; \
        containers, `@This()` and `usingnamespace`; members of written types, and of the containers \
        that functions return.",
    gaps: "Type parameters, `anytype` and whatever else `comptime` computes; `@import(\"root\")`; \
        `@cImport`.",
    dialect: &dialect::DIALECT,
    ..Language::new("zig", &KIN, extract::extract)
};

static KIN: Kin = Kin { rules: &RULES, modules: modules::modules };

static RULES: ScopedRules = ScopedRules {
    binds_names: true,
    library: ["std"],
    globals: Globals::new("c_char f80 i0 u0"),
    looks_global: |_| false,
    open: &[],
};
