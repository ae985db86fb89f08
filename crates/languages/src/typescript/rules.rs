//! How TypeScript and JavaScript look names up, and their prelude.

use codefathom_link::{Protocol, Rules, Semantics};
use codefathom_model::{Builtin, Facts, Key};

use crate::{
    key,
    prelude::{Globals, Prelude, prelude},
};

pub const DEFAULT_EXPORT: Key = Key::constant("default");

static PRELUDE: Prelude = prelude!("builtins.d.ts");
static GLOBALS: Globals = Globals::new(include_str!("prelude/globals.txt"));

/// The families of types in a browser's standard library, too many to list.
const GLOBAL_PREFIXES: [&str; 8] =
    ["HTML", "SVG", "CSS", "WebGL", "IDB", "RTC", "DOM", "Performance"];

pub struct ScriptRules;

impl Rules for ScriptRules {
    fn semantics(&self) -> Semantics {
        Semantics::default()
    }

    fn protocol(&self, protocol: Protocol) -> Option<Key> {
        Some(match protocol {
            Protocol::Construct => key!("constructor"),
            Protocol::Call => Key::CALL,
            Protocol::Index => Key::INDEX,
            Protocol::Iterate => key!("[Symbol.iterator]"),
            Protocol::IterateAsync => key!("[Symbol.asyncIterator]"),
            Protocol::Await => key!("then"),
            Protocol::Prototype => key!("prototype"),
            Protocol::DefaultExport => DEFAULT_EXPORT,
            _ => return None,
        })
    }

    fn prelude_modules(&self) -> &'static [&'static str] {
        &["globalThis"]
    }

    fn prelude(&self, _module: usize) -> &'static Facts {
        PRELUDE.facts(super::extract)
    }

    fn is_global(&self, key: Key) -> bool {
        GLOBALS.contains(key)
    }

    fn looks_global(&self, name: &str) -> bool {
        GLOBAL_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) || name.ends_with("Event")
    }

    fn builtin(&self, builtin: Builtin) -> (usize, Key) {
        let key = match builtin {
            Builtin::Object | Builtin::Optional | Builtin::Bytes | Builtin::Slice => key!("Object"),
            Builtin::Boolean => key!("Boolean"),
            Builtin::Number => key!("Number"),
            Builtin::String => key!("String"),
            Builtin::Pattern => key!("RegExp"),
            Builtin::Function => key!("Function"),
            Builtin::List | Builtin::Tuple => key!("Array"),
            Builtin::Set => key!("Set"),
            Builtin::Dictionary => key!("Map"),
            Builtin::Iterable => key!("Iterable"),
            Builtin::Generator => key!("Generator"),
            Builtin::Future => key!("Promise"),
        };
        (0, key)
    }

    fn is_sealed(&self, name: &str) -> bool {
        name.starts_with('#')
    }

    fn glob_takes(&self, name: &str) -> bool {
        name != "default"
    }
}
