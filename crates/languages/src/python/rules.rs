//! How Python looks names up, and its prelude.

use codefathom_link::{Protocol, Rules, Semantics};
use codefathom_model::{Builtin, Facts, Key, Operator};

use crate::{
    key,
    prelude::{Globals, Prelude, prelude},
};

const MODULES: [&str; 14] = [
    "builtins",
    "typing",
    "collections",
    "contextlib",
    "copy",
    "enum",
    "itertools",
    "asyncio",
    "abc",
    "contextvars",
    "dataclasses",
    "functools",
    "queue",
    "weakref",
];
const BUILTINS: usize = 0;
const TYPING: usize = 1;

static PRELUDE: [Prelude; MODULES.len()] = [
    prelude!("builtins.pyi"),
    prelude!("typing.pyi"),
    prelude!("collections.pyi"),
    prelude!("contextlib.pyi"),
    prelude!("copy.pyi"),
    prelude!("enum.pyi"),
    prelude!("itertools.pyi"),
    prelude!("asyncio.pyi"),
    prelude!("abc.pyi"),
    prelude!("contextvars.pyi"),
    prelude!("dataclasses.pyi"),
    prelude!("functools.pyi"),
    prelude!("queue.pyi"),
    prelude!("weakref.pyi"),
];

static GLOBALS: Globals = Globals::new(include_str!("prelude/globals.txt"));

pub struct PythonRules;

impl Rules for PythonRules {
    fn semantics(&self) -> Semantics {
        Semantics {
            classes_are_objects: true,
            assignments_retype: true,
            writes_awaited_results: true,
            globs_enter_scope: true,
            ..Semantics::default()
        }
    }

    fn protocol(&self, protocol: Protocol) -> Option<Key> {
        Some(match protocol {
            Protocol::Construct => key!("__init__"),
            Protocol::Call => key!("__call__"),
            Protocol::Index => key!("__getitem__"),
            Protocol::Iterate => key!("__iter__"),
            Protocol::IterateAsync => key!("__aiter__"),
            Protocol::Await => key!("__await__"),
            Protocol::Next => key!("__next__"),
            Protocol::Enter => key!("__enter__"),
            Protocol::EnterAsync => key!("__aenter__"),
            Protocol::Describe => key!("__get__"),
            Protocol::Enumerate => key!("_member_map_"),
            Protocol::Operator(Operator::Add) => key!("__add__"),
            Protocol::Operator(Operator::Subtract) => key!("__sub__"),
            Protocol::Operator(Operator::Multiply) => key!("__mul__"),
            Protocol::Operator(Operator::Divide) => key!("__truediv__"),
            Protocol::Operator(Operator::Remainder) => key!("__mod__"),
            Protocol::Operator(Operator::And) => key!("__and__"),
            Protocol::Operator(Operator::Or) => key!("__or__"),
            _ => {
                return None;
            }
        })
    }

    fn prelude_modules(&self) -> &'static [&'static str] {
        &MODULES
    }

    fn prelude_for(&self, name: &str) -> Option<usize> {
        match name {
            "typing_extensions" | "collections.abc" => Some(TYPING),
            _ => MODULES.iter().position(|module| *module == name),
        }
    }

    fn prelude(&self, module: usize) -> &'static Facts {
        PRELUDE[module].facts(super::extract)
    }

    fn is_global(&self, key: Key) -> bool {
        GLOBALS.contains(key)
    }

    fn builtin(&self, builtin: Builtin) -> (usize, Key) {
        match builtin {
            Builtin::Object | Builtin::Optional | Builtin::Pattern => (BUILTINS, key!("object")),
            Builtin::Boolean => (BUILTINS, key!("bool")),
            Builtin::Number => (BUILTINS, key!("int")),
            Builtin::String => (BUILTINS, key!("str")),
            Builtin::Bytes => (BUILTINS, key!("bytes")),
            Builtin::Function => (BUILTINS, key!("type")),
            Builtin::List => (BUILTINS, key!("list")),
            Builtin::Set => (BUILTINS, key!("set")),
            Builtin::Dictionary => (BUILTINS, key!("dict")),
            Builtin::Tuple => (BUILTINS, key!("tuple")),
            Builtin::Slice => (BUILTINS, key!("slice")),
            Builtin::Iterable => (TYPING, key!("Iterable")),
            Builtin::Generator => (TYPING, key!("Generator")),
            Builtin::Future => (TYPING, key!("Awaitable")),
        }
    }

    fn glob_takes(&self, name: &str) -> bool {
        !name.starts_with('_')
    }

    fn is_sealed(&self, name: &str) -> bool {
        name.starts_with("__") && !name.ends_with("__")
    }

    fn names_class(&self, name: &str) -> bool {
        name.starts_with(|first: char| first.is_ascii_uppercase())
    }
}
