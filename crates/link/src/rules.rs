//! What the binder needs to be told about a family of languages.

use codefathom_model::{Builtin, Facts, Key, Operator};

/// The rules of a family of languages, the same in every project.
pub trait Rules: Sync {
    /// Where its type system takes one of two roads.
    fn semantics(&self) -> Semantics;

    /// The member through which a type takes part in `protocol`, if the language has one.
    fn protocol(&self, protocol: Protocol) -> Option<Key>;

    /// The modules of its prelude, which gives the standard library's shapes. The first one is in
    /// scope everywhere.
    fn prelude_modules(&self) -> &'static [&'static str];

    /// The position of the prelude module that stands in for the library module `name`.
    fn prelude_for(&self, name: &str) -> Option<usize>;

    /// The facts of a prelude module, by position.
    fn prelude(&self, module: usize) -> &'static Facts;

    /// Whether the standard library puts this name in scope, though the prelude gives it no shape.
    fn is_global(&self, key: Key) -> bool;

    /// Whether a name that nothing declares is still most likely the standard library's.
    fn looks_global(&self, _name: &str) -> bool {
        false
    }

    /// The prelude module that declares a built-in type, and its name there.
    fn builtin(&self, builtin: Builtin) -> (usize, Key);

    /// Whether a glob import or re-export takes `name` from a module that lists no public names.
    fn glob_takes(&self, name: &str) -> bool;

    /// Whether the library member `name`, when called, is taken to make an instance of its own.
    fn names_class(&self, _name: &str) -> bool {
        false
    }
}

/// The choices that a type system makes.
#[derive(Debug, Clone, Copy)]
pub struct Semantics {
    /// A class is an object like its instances: one table of members serves both, calling it
    /// constructs, and it may have a metaclass.
    pub classes_are_objects: bool,
    /// A variable has the type of whatever was last assigned, rather than a type fixed by its
    /// declaration that assignments only narrow among the members of a union.
    pub assignments_retype: bool,
    /// The written result of an asynchronous function is what awaiting it gives.
    pub writes_awaited_results: bool,
    /// A glob import also brings the names into the importer's own scope.
    pub globs_enter_scope: bool,
}

/// A behaviour that a type gets by declaring a member.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    /// Runs on construction.
    Construct,
    /// Runs when an instance is called.
    Call,
    /// Runs when an instance is indexed.
    Index,
    /// Gives an iterator.
    Iterate,
    /// Gives an asynchronous iterator.
    IterateAsync,
    /// Gives an iterator's next item.
    Next,
    /// Gives the value of entering a context.
    Enter,
    /// The same, asynchronously.
    EnterAsync,
    /// Gives the value of a class's field that holds this instance.
    Describe,
    /// Runs for a binary operator.
    Operator(Operator),
    /// The member of a class that stands for its instances.
    Prototype,
    /// The member of a module that, if absent, means the module itself.
    DefaultExport,
    /// The member that marks a base class whose subclasses' fields are their instances.
    Enumerate,
}
