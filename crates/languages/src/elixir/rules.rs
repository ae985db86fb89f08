//! How Elixir looks names up. A module is a mixin whose functions belong to itself.

use codefathom_link::{Module, Modules, Protocol, Reach, Rules, Semantics};
use codefathom_model::{Builtin, Facts, FileId, Key};

use crate::{
    key,
    prelude::{Globals, Prelude, prelude},
};

/// The member of a module that holds the functions which its `__using__` declares.
pub const INJECTED: Key = Key::constant("<using>");

const STANDARD_LIBRARY: &str = "elixir";
static PRELUDE: Prelude = prelude!("any.ex");
static KERNEL: Globals = Globals::new(include_str!("prelude/kernel.txt"));
static STANDARD_MODULES: Globals = Globals::new(include_str!("prelude/modules.txt"));

pub struct ElixirRules;

impl Rules for ElixirRules {
    fn semantics(&self) -> Semantics {
        Semantics { classes_are_open: true, ..Semantics::NONE }
    }

    fn protocol(&self, protocol: Protocol) -> Option<Key> {
        (protocol == Protocol::ClassSide).then_some(INJECTED)
    }

    fn prelude_modules(&self) -> &[&'static str] {
        &[STANDARD_LIBRARY]
    }

    fn prelude(&self, _module: usize) -> &Facts {
        PRELUDE.facts(super::extract::extract)
    }

    fn is_global(&self, key: Key) -> bool {
        KERNEL.contains(key)
    }

    fn builtin(&self, _builtin: Builtin) -> (usize, Key) {
        (0, key!("Any"))
    }

    fn glob_takes(&self, _name: &str) -> bool {
        false
    }
}

/// No path has a say in what a module's name means. One that the project lacks is a library's.
pub struct ByName;

impl Modules for ByName {
    fn resolve(&self, _from: FileId, specifier: &str) -> Module {
        library_of(specifier.split('.').next().unwrap_or(specifier))
    }

    fn in_scope(&self, _from: FileId, name: &str) -> Option<Module> {
        Some(library_of(name))
    }

    fn reach(&self, _path: &str) -> Reach {
        Reach::Nothing
    }
}

fn library_of(root: &str) -> Module {
    match root.strip_prefix(':') {
        Some(erlang) => Module::Library(erlang.into()),
        None if STANDARD_MODULES.contains(Key::of(root)) => {
            Module::Standard(STANDARD_LIBRARY.into())
        }
        None => Module::Library(root.into()),
    }
}
