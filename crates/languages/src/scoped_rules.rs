//! The rules of a language whose names are followed through scopes and imports, and which has no
//! conversions, overloads or protocols for the binder to know.

use std::sync::OnceLock;

use codefathom_link::{Protocol, Rules, Semantics};
use codefathom_model::{Builtin, DeclId, DeclKind, Facts, Flags, Key, Space, Span};

use crate::{builder::Builder, prelude::Globals};

/// The prelude's only type, whose one parameter is the type of its items.
const SEQUENCE: &str = "<sequence>";

/// What one such language has without declaring it.
pub struct ScopedRules {
    /// Whether it has names to bind. Documents and data have only links.
    pub binds_names: bool,
    /// The name of its standard library.
    pub library: [&'static str; 1],
    pub globals: Globals,
    /// Whether a name that nothing declares looks like one of the library's.
    pub looks_global: fn(&str) -> bool,
    /// The spaces in which every name that nothing declares is the library's.
    pub open: &'static [Space],
}

impl Rules for ScopedRules {
    fn semantics(&self) -> Semantics {
        Semantics {
            is_static: self.binds_names,
            assignments_retype: self.binds_names,
            ..Semantics::NONE
        }
    }

    fn protocol(&self, _protocol: Protocol) -> Option<Key> {
        None
    }

    fn prelude_modules(&self) -> &[&'static str] {
        &self.library
    }

    fn prelude(&self, _module: usize) -> &Facts {
        static PRELUDE: OnceLock<Facts> = OnceLock::new();
        PRELUDE.get_or_init(prelude)
    }

    fn is_global(&self, key: Key) -> bool {
        self.globals.contains(key)
    }

    fn looks_global(&self, name: &str) -> bool {
        (self.looks_global)(name)
    }

    fn is_open(&self, space: Space) -> bool {
        self.open.contains(&space)
    }

    /// A string or a number is taken for a sequence too: all its members are the library's.
    fn builtin(&self, _builtin: Builtin) -> (usize, Key) {
        (0, const { Key::constant(SEQUENCE) })
    }

    fn glob_takes(&self, _name: &str) -> bool {
        true
    }
}

/// None of these languages can declare a generic type, so the prelude has no source.
fn prelude() -> Facts {
    let mut out = Builder::for_static_types("");
    let name = out.named(SEQUENCE, 0);
    let sequence = out.add(DeclKind::Class, name, Span::default(), Flags::EXPORTED);
    out.add_member(DeclId::MODULE, sequence, false);
    out.owner = sequence;
    let item = out.add_anonymous(DeclKind::TypeParameter, Span::default());
    out.shape(sequence).type_parameters = out.decl_list(&[item]);
    out.finish().expect("two declarations are not too deep")
}
