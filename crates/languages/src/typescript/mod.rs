//! TypeScript and JavaScript.

pub mod components;
mod dialect;
mod extract;
mod modules;
pub(crate) mod parse;
mod rules;

pub use extract::extract;

use self::{modules::modules, rules::ScriptRules};
use crate::{Kin, Language};

pub static TYPESCRIPT: Language = Language {
    title: "TypeScript",
    extensions: &["ts", "tsx", "mts", "cts"],
    interpreters: &["bun", "deno", "ts-node", "tsx"],
    follows: "tsconfig and jsconfig, package `exports` and `imports`, workspaces, literal Vite and \
        webpack aliases, CommonJS.",
    gaps: "UMD factories; rebinding `exports` or `require`. `a.js` wins over `a.d.ts`.",
    graded_by: "tsc",
    dialect: &dialect::DIALECT,
    ..Language::new("typescript", &KIN, extract)
};

pub static JAVASCRIPT: Language = Language {
    title: "JavaScript",
    extensions: &["js", "jsx", "mjs", "cjs"],
    interpreters: &["node", "nodejs", "zx"],
    follows: "What TypeScript does, and types in JSDoc.",
    gaps: "The same as TypeScript's.",
    graded_by: "tsc",
    dialect: &dialect::DIALECT,
    ..Language::new("javascript", &KIN, extract)
};

static KIN: Kin = Kin { rules: &ScriptRules, modules };
