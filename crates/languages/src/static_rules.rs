//! The rules of a statically typed language, which are mostly tables.

use codefathom_link::{Protocol, Rules, Semantics};
use codefathom_model::{Builtin, Facts, Key, SkipCause};

use crate::prelude::{Globals, Prelude};

/// The member under which a type keeps its constructors, whatever they are called.
pub const CONSTRUCTOR: Key = Key::constant("<new>");

/// A conversion that is tried only when nothing fits without one.
const BOXING: u32 = 500;

/// One language's tables. Types are named as in its prelude.
pub struct StaticRules {
    pub semantics: Semantics,
    /// The name of its standard library.
    pub library: [&'static str; 1],
    pub prelude: Prelude,
    pub extract: fn(&str, &str) -> Result<Facts, SkipCause>,
    pub globals: Globals,
    /// Whether a capitalised name that nothing declares is the standard library's.
    pub has_implicit_types: bool,
    pub protocol: fn(Protocol) -> Option<Key>,
    pub builtin: fn(Builtin) -> Key,
    /// Endings of the names of other libraries' generic types, each with the type that it suggests.
    pub stand_ins: &'static [(&'static str, Key)],
    /// Lines of scalar types, in each of which a type widens to the later ones.
    pub widenings: &'static [&'static [Key]],
    /// Whether any number converts to any other, at a higher cost.
    pub narrows_numbers: bool,
    /// Pairs of types that convert to each other as a last resort.
    pub boxes: &'static [(Key, Key)],
    /// The types that have no subtypes, scalars and boxes aside.
    pub closed: &'static [Key],
    pub generic_cost: u32,
}

impl StaticRules {
    fn widening(&self, from: Key, to: Key) -> Option<u32> {
        self.widenings.iter().find_map(|line| {
            let position = |key| line.iter().position(|&it| it == key);
            position(to)?.checked_sub(position(from)?).map(|steps| steps as u32)
        })
    }

    fn is_number(&self, name: Key) -> bool {
        self.widenings.iter().any(|line| line.len() > 1 && line.contains(&name))
    }
}

impl Rules for StaticRules {
    fn semantics(&self) -> Semantics {
        Semantics { is_static: true, ..self.semantics }
    }

    fn protocol(&self, protocol: Protocol) -> Option<Key> {
        match protocol {
            Protocol::Construct => Some(CONSTRUCTOR),
            Protocol::Call => (self.protocol)(protocol).or(Some(Key::CALL)),
            other => (self.protocol)(other),
        }
    }

    fn prelude_modules(&self) -> &[&'static str] {
        &self.library
    }

    fn prelude(&self, _module: usize) -> &Facts {
        self.prelude.facts(self.extract)
    }

    fn is_global(&self, key: Key) -> bool {
        self.globals.contains(key)
    }

    fn looks_global(&self, name: &str) -> bool {
        self.has_implicit_types && name.starts_with(char::is_uppercase)
    }

    fn builtin(&self, builtin: Builtin) -> (usize, Key) {
        (0, (self.builtin)(builtin))
    }

    fn glob_takes(&self, _name: &str) -> bool {
        true
    }

    fn names_class(&self, name: &str) -> bool {
        self.semantics.has_open_types && name.starts_with(char::is_uppercase)
    }

    fn stand_in(&self, name: &str) -> Option<Key> {
        self.stand_ins.iter().find(|(ending, _)| name.ends_with(ending)).map(|it| it.1)
    }

    fn conversion(&self, from: Key, to: Key) -> Option<u32> {
        if let Some(steps) = self.widening(from, to) {
            return Some(steps);
        }
        if self.narrows_numbers && self.is_number(from) && self.is_number(to) {
            return Some(20);
        }
        self.boxes.iter().find_map(|&(plain, boxed)| match boxed == from {
            true if plain == to => Some(BOXING),
            true => self.widening(plain, to).map(|steps| BOXING + steps),
            false => (plain == from && boxed == to).then_some(BOXING),
        })
    }

    fn is_closed(&self, name: Key) -> bool {
        self.is_scalar(name)
            || self.closed.contains(&name)
            || self.boxes.iter().any(|it| it.1 == name)
    }

    fn is_scalar(&self, name: Key) -> bool {
        self.widenings.iter().any(|line| line.contains(&name))
    }

    fn generic_cost(&self) -> u32 {
        self.generic_cost
    }

    fn arithmetic(&self, left: Option<Key>, right: Option<Key>) -> Option<Key> {
        let (string, integer) = ((self.builtin)(Builtin::String), (self.builtin)(Builtin::Number));
        if [left, right].contains(&Some(string)) {
            return Some(string);
        }
        let wider = |one, other| if self.widening(one, other).is_some() { other } else { one };
        Some(wider(wider(left?, right?), integer))
    }
}

/// The keys of fixed names.
macro_rules! keys {
    ($($name:literal),*) => {
        &[$(codefathom_model::Key::constant($name)),*]
    };
}

pub(crate) use keys;
