//! Python.

pub(crate) mod dialect;
mod extract;
mod modules;
pub(crate) mod parse;
mod rules;

pub use extract::extract;

use self::{modules::modules, rules::PythonRules};
use crate::{Kin, Language};

pub static LANGUAGE: Language = Language {
    title: "Python",
    extensions: &["py", "pyi"],
    interpreters: &["pypy", "python", "uv"],
    line_comment: "#",
    follows: "Import roots as mypy finds them, `module_roots`, namespace packages, `__all__`.",
    gaps: "What `__new__`, `__getattr__` or a metaclass makes; a later `import *` that replaces \
        a name.",
    graded_by: "pyright",
    dialect: &dialect::DIALECT,
    ..Language::new("python", &KIN, extract)
};

pub static KIN: Kin = Kin { rules: &PythonRules, modules };
