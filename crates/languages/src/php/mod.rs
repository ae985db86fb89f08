//! PHP. Its names are bound like a static language's, and its variables flow like a dynamic one's.

mod dialect;
mod extract;
mod modules;

use codefathom_link::{Protocol, Rules, Semantics};
use codefathom_model::{Builtin, Facts, Key};

use self::{extract::extract, modules::modules};
use crate::{
    Kin, Language, key,
    prelude::{Globals, Prelude, prelude},
};

pub static LANGUAGE: Language = Language {
    title: "PHP",
    extensions: &["php", "phtml"],
    interpreters: &["php"],
    follows: "Namespaces; of two files that declare one class, the one that composer.json would \
              load. Includes with a fixed path or one from `__DIR__`. Traits, `instanceof`, and \
              the types in docblocks, with `@template`, `@property` and `@method`.",
    gaps: "A name that is written in another case than it is declared; `__call`, `__get` and \
           `@mixin`; globals that another file assigns; Blade and Twig templates.",
    dialect: &dialect::DIALECT,
    ..Language::new("php", &KIN, extract)
};

static KIN: Kin = Kin { rules: &PhpRules, modules };

static PRELUDE: Prelude = prelude!("Prelude.php");
static GLOBALS: Globals = Globals::new(include_str!("prelude/globals.txt"));

struct PhpRules;

impl Rules for PhpRules {
    fn semantics(&self) -> Semantics {
        Semantics {
            is_static: true,
            assignments_retype: true,
            types_are_optional: true,
            files_name_packages: true,
            inherits_constructors: true,
            names_methods_apart: true,
            super_is_last_base: true,
            ..Semantics::NONE
        }
    }

    fn protocol(&self, protocol: Protocol) -> Option<Key> {
        match protocol {
            Protocol::Construct => Some(key!("__construct")),
            Protocol::Call => Some(key!("__invoke")),
            Protocol::Index => Some(key!("offsetGet")),
            Protocol::Iterate => Some(key!("getIterator")),
            Protocol::Next => Some(key!("current")),
            _ => None,
        }
    }

    fn prelude_modules(&self) -> &[&'static str] {
        &["php"]
    }

    fn prelude(&self, _module: usize) -> &Facts {
        PRELUDE.facts(extract)
    }

    fn is_global(&self, key: Key) -> bool {
        GLOBALS.contains(key)
    }

    fn builtin(&self, builtin: Builtin) -> (usize, Key) {
        let name = match builtin {
            Builtin::Boolean => key!("_bool"),
            Builtin::Number => key!("_number"),
            Builtin::String => key!("_string"),
            Builtin::List | Builtin::Tuple | Builtin::Generator => key!("_array"),
            Builtin::Dictionary => key!("_map"),
            Builtin::Iterable => key!("_iterable"),
            _ => key!("_object"),
        };
        (0, name)
    }

    fn glob_takes(&self, _name: &str) -> bool {
        true
    }

    fn stand_in(&self, name: &str) -> Option<Key> {
        name.ends_with("Collection").then_some(key!("_collection"))
    }
}
