//! What the binder needs to be told about a family of languages.

use codefathom_model::{Builtin, Facts, Key, Operator, Space};

/// The rules of a family of languages, the same in every project.
pub trait Rules: Sync {
    /// Where its type system takes one of two roads.
    fn semantics(&self) -> Semantics;

    /// The member through which a type takes part in `protocol`, if the language has one.
    fn protocol(&self, protocol: Protocol) -> Option<Key>;

    /// The modules of its prelude, which gives the standard library's shapes. The first one is in
    /// scope everywhere.
    fn prelude_modules(&self) -> &[&'static str];

    /// The position of the prelude module that stands in for the library module `name`.
    fn prelude_for(&self, _name: &str) -> Option<usize> {
        None
    }

    /// The facts of a prelude module, by position.
    fn prelude(&self, module: usize) -> &Facts;

    /// Whether the standard library puts this name in scope, though the prelude gives it no shape.
    fn is_global(&self, key: Key) -> bool;

    /// Whether a name that nothing declares is still most likely the standard library's.
    fn looks_global(&self, _name: &str) -> bool {
        false
    }

    /// Whether any name in `space` that the project does not declare is its environment's, as a
    /// shell's commands are.
    fn is_open(&self, _space: Space) -> bool {
        false
    }

    /// The prelude module that declares a built-in type, and its name there.
    fn builtin(&self, builtin: Builtin) -> (usize, Key);

    /// Whether a glob import or re-export takes `name` from a module that lists no public names.
    fn glob_takes(&self, name: &str) -> bool;

    /// Whether a member of this name is its class's alone, so that a subclass's is another.
    fn is_sealed(&self, _name: &str) -> bool {
        false
    }

    /// Whether the library member `name`, when called, is taken to make an instance of its own.
    fn names_class(&self, _name: &str) -> bool {
        false
    }

    /// The prelude's type that a library's generic type `name` is most likely used like.
    fn stand_in(&self, _name: &str) -> Option<Key> {
        None
    }

    /// How far it is from one library type to another, if the language converts between them.
    /// Up to 20 is a widening; 500 or more is tried only if nothing else fits.
    fn conversion(&self, _from: Key, _to: Key) -> Option<u32> {
        None
    }

    /// Whether the library type `name` has no subtypes, and no supertypes but those in the prelude.
    fn is_closed(&self, _name: Key) -> bool {
        false
    }

    /// Whether the library type `name` is a plain value, which is never null.
    fn is_scalar(&self, _name: Key) -> bool {
        false
    }

    /// What passing anything for an unbounded type parameter costs, on the scale of conversions.
    fn generic_cost(&self) -> u32 {
        0
    }

    /// The library type that arithmetic on these two gives, where none is no library's type.
    fn arithmetic(&self, _left: Option<Key>, _right: Option<Key>) -> Option<Key> {
        None
    }
}

/// The choices that a type system makes.
#[derive(Debug, Clone, Copy, Default)]
pub struct Semantics {
    /// Types are declared and go by name. A type's name is also a value, whose members are those of
    /// its instances, and names that no local scope declares are looked for from the inside out.
    pub is_static: bool,
    /// The members of a type, inherited ones too, are in scope inside it.
    pub members_in_scope: bool,
    /// A static language may leave types out, so that a value may be one of several things and a
    /// parameter's type holds only until it is assigned.
    pub types_are_optional: bool,
    /// A package is whatever files say that they are in it. `members_in_scope` implies this.
    pub files_name_packages: bool,
    /// A static language's class without a constructor has its parent's.
    pub inherits_constructors: bool,
    /// A field and a method of one name have nothing to do with each other.
    pub names_methods_apart: bool,
    /// A class lists its mixins before its parent, and only the parent is its `super`.
    pub super_is_last_base: bool,
    /// A type's functions extend other types only in the files that name it.
    pub extends_where_named: bool,
    /// Functions of one name are each their own, and the arguments choose.
    pub overloads: bool,
    /// An overload that fits hides those of its class's bases, even if they fit better.
    pub derived_overloads_win: bool,
    /// A member of an embedded type is promoted, and the least deeply embedded wins.
    pub promotes_shallowest: bool,
    /// A file sees what the files that it includes declare, functions have prototypes, and a
    /// pointer is indexed like an array.
    pub includes_text: bool,
    /// A lambda may stand for an interface with one abstract method.
    pub lambdas_implement: bool,
    /// A class has the methods of its interfaces, even those that it does not declare.
    pub inherits_from_interfaces: bool,
    /// A class is an object like its instances: one table of members serves both, calling it
    /// constructs, and it may have a metaclass.
    pub classes_are_objects: bool,
    /// Classes are named by constants that need no import, any file may add to one, and the class
    /// itself has methods apart from those of its instances.
    pub classes_are_open: bool,
    /// A variable has the type of whatever was last assigned, rather than a type fixed by its
    /// declaration that assignments only narrow among the members of a union.
    pub assignments_retype: bool,
    /// The written result of an asynchronous function is what awaiting it gives.
    pub writes_awaited_results: bool,
    /// A glob import also brings the names into the importer's own scope.
    pub globs_enter_scope: bool,
    /// A named argument keeps its place, and its label is part of the function's name.
    pub labels_arguments: bool,
    /// Any file may add members to any type, and a type's namesakes are told apart by their use.
    pub has_open_types: bool,
    /// A module may have parts in other files, and offers nothing that it only imports.
    pub has_libraries: bool,
    /// The receivers of extensions and lambdas are in scope inside them, and an extension is found
    /// as any other name is. A call means the nearest declaration that takes its arguments.
    pub implicit_receivers: bool,
    /// A method that needs no arguments is called by naming it.
    pub omits_parentheses: bool,
    /// The methods `getX` and `setX` are read and written as `x`.
    pub accessors_are_properties: bool,
}

impl Semantics {
    /// Every choice declined.
    pub const NONE: Self = Self {
        is_static: false,
        members_in_scope: false,
        types_are_optional: false,
        files_name_packages: false,
        inherits_constructors: false,
        names_methods_apart: false,
        super_is_last_base: false,
        extends_where_named: false,
        overloads: false,
        derived_overloads_win: false,
        promotes_shallowest: false,
        includes_text: false,
        lambdas_implement: false,
        inherits_from_interfaces: false,
        classes_are_objects: false,
        classes_are_open: false,
        assignments_retype: false,
        writes_awaited_results: false,
        globs_enter_scope: false,
        labels_arguments: false,
        has_open_types: false,
        has_libraries: false,
        implicit_receivers: false,
        omits_parentheses: false,
        accessors_are_properties: false,
    };

    /// Whether every value has one type, which is written or follows from what is.
    pub(crate) fn has_fixed_types(self) -> bool {
        self.is_static && !self.types_are_optional
    }

    pub(crate) fn has_inherited_constructors(self) -> bool {
        !self.is_static || self.inherits_constructors
    }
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
    /// Runs when an instance is awaited.
    Await,
    /// Gives the value of entering a context.
    Enter,
    /// The same, asynchronously.
    EnterAsync,
    /// Gives the value of a class's field that holds this instance.
    Describe,
    /// Gives the value whose members are reached through this one.
    Dereference,
    /// Converts an argument to or from this type.
    Convert,
    /// Runs for a binary operator.
    Operator(Operator),
    /// The object whose members are reached through a class's name.
    Companion,
    /// The member of a class or function that holds what is imported inside it.
    Imports,
    /// The member whose twins name the functions that convert a value unasked.
    Views,
    /// The member of a class that stands for its instances.
    Prototype,
    /// The mixin inside a mixin, which extends each class that includes the outer one.
    ClassSide,
    /// The member of a module that, if absent, means the module itself.
    DefaultExport,
    /// The member that marks a base class whose subclasses' fields are their instances.
    Enumerate,
}

impl std::fmt::Debug for dyn Rules {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Rules").finish_non_exhaustive()
    }
}
