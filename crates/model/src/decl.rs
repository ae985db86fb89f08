//! Declarations: everything that has a name or owns members, from modules down to locals.

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use crate::{DeclId, List, Member, NameId, Space, Span};

/// One place that declares something. Text is kept as spans and read from the source when shown.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Decl {
    /// Its own name: empty for a module and for anything anonymous.
    pub name: NameId,
    /// What it declares.
    pub kind: DeclKind,
    /// Its modifiers.
    pub flags: Flags,
    /// What it belongs to, always an earlier declaration. Only the module has none. A member may
    /// lie outside its parent's span, as `A.prototype.f = …` does.
    pub parent: Option<DeclId>,
    /// The whole declaration, decorators included.
    pub span: Span,
    /// Where its name is written, or where it starts if it has none.
    #[serde(with = "crate::packed::as_offset")]
    pub name_start: u32,
    /// Its header, without decorators or body. May cover several lines and comments.
    pub signature: Span,
    /// Its doc comment or docstring with the delimiters; for a module, the file's summary.
    pub doc: Span,
    /// The next declaration of this name in this scope: an overload, accessor or merged part.
    pub twin: Option<DeclId>,
    /// What can be reached from it with a dot. A module's members are its exports.
    pub members: List<Member>,
}

impl Decl {
    /// Whether commands list it. The rest can be named by position alone.
    pub fn is_symbol(&self) -> bool {
        use DeclKind::*;
        !self.flags.intersects(Flags::LOCAL | Flags::ANONYMOUS)
            && !matches!(self.kind, Module | Parameter | Alias | Object | Signature | Extension)
    }
}

/// What a declaration declares.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DeclKind {
    /// A file.
    Module,
    /// A named scope of declarations.
    Namespace,
    /// A class.
    Class,
    /// An interface.
    Interface,
    /// An enumeration.
    Enum,
    /// One value of an enumeration.
    EnumMember,
    /// Another name for a type.
    TypeAlias,
    /// A function, or a variable that is declared with one as its value.
    Function,
    /// A function that is a member.
    Method,
    /// The method that runs on construction.
    Constructor,
    /// A method that runs when its name is read.
    Getter,
    /// A method that runs when its name is written.
    Setter,
    /// A value that is a member.
    Field,
    /// A name that can be assigned.
    Variable,
    /// A name that cannot, by rule or convention.
    Constant,
    /// A function's parameter.
    Parameter,
    /// A generic's parameter.
    TypeParameter,
    /// A name made by an import or an export, which means whatever its value names.
    Alias,
    /// An object literal or a structural type: nameless, and left out of qualified names.
    Object,
    /// A function type, or a call, construct or index signature.
    Signature,
    /// A macro that is named apart from all else.
    Macro,
    /// A test that is no function.
    Test,
    /// A table of a database, or one that a script uses as a module or a class.
    Table,
    /// A column of a table.
    Column,
    /// A query with a name.
    View,
    /// An index on a table.
    Index,
    /// What a change to a table sets off.
    Trigger,
    /// A counter of a database.
    Sequence,
    /// Something that a configuration makes or looks up.
    Resource,
    /// A value that a configuration hands to its user.
    Output,
    /// One use of a module, with values for its variables.
    ModuleCall,
    /// The settings of what makes resources.
    Provider,
    /// A block of members for a type that is declared elsewhere, whose name it bears.
    Extension,
    /// A heading of a document, with the text under it.
    Section,
    /// A key of a data file, with its value.
    Key,
}

impl DeclKind {
    /// Whether it has parameters and a result.
    pub fn is_function(self) -> bool {
        use DeclKind::*;
        matches!(self, Function | Method | Constructor | Getter | Setter | Signature | Test)
    }

    /// Whether it only holds a value.
    pub fn is_variable(self) -> bool {
        use DeclKind::*;
        matches!(self, Field | Variable | Constant | Parameter)
    }

    /// Whether a name looked up in `space` can mean it.
    pub fn is_in(self, space: Space) -> bool {
        use DeclKind::*;
        let both =
            matches!(self, Module | Namespace | Class | Enum | EnumMember | Alias | Table | View);
        let only_type = matches!(self, Interface | TypeAlias | TypeParameter);
        match space {
            Space::Any => true,
            Space::Value => !only_type && self != Macro,
            Space::Type | Space::Generic(_) => both || only_type,
            Space::Function | Space::Arity(_) => self.is_function() || self == Alias,
            Space::Data => !self.is_function() && self != Macro,
            Space::Macro => matches!(self, Macro | Alias),
            Space::Tag => matches!(self, Class | Enum),
        }
    }
}

bitflags! {
    /// A declaration's modifiers. The commonest come first, to be short when stored.
    #[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Flags: u32 {
        /// Not worth listing: a local variable, or a property of a passing value.
        const LOCAL = 1;
        /// Has no name of its own, as a lambda.
        const ANONYMOUS = 1 << 1;
        /// Visible to other modules.
        const EXPORTED = 1 << 2;
        /// Assigned again after its declaration.
        const REASSIGNED = 1 << 3;
        /// A parameter or member that may be left out.
        const OPTIONAL = 1 << 4;
        /// The parameter that takes the object a method is called on. Also an extension that has
        /// such a parameter, or a lambda that may be given one.
        const RECEIVER = 1 << 5;
        /// Declared by an assignment to a member, as `self.x = 1`.
        const ASSIGNED = 1 << 6;
        /// Belongs to the class and takes no instance.
        const STATIC = 1 << 7;
        /// Takes the class as its receiver.
        const CLASS_METHOD = 1 << 8;
        /// Private, by rule or by naming convention.
        const PRIVATE = 1 << 9;
        /// Visible to subclasses alone.
        const PROTECTED = 1 << 10;
        /// Left to subclasses to implement.
        const ABSTRACT = 1 << 11;
        /// Returns a future of its result.
        const ASYNC = 1 << 12;
        /// Returns an iterator of what it yields.
        const GENERATOR = 1 << 13;
        /// A signature without a body, such as an overload.
        const BODILESS = 1 << 14;
        /// Takes the remaining positional arguments.
        const REST = 1 << 15;
        /// Takes the remaining named arguments.
        const NAMED_REST = 1 << 16;
        /// Can only be passed by name.
        const NAMED_ONLY = 1 << 17;
        /// A field that is also a parameter of the class's generated constructor.
        const GENERATED_PARAMETER = 1 << 18;
        /// A structural type, not a value.
        const WRITTEN = 1 << 19;
        /// A variable that wraps a function, as `const A = memo(() => …)`.
        const WRAPS_FUNCTION = 1 << 20;
        /// A class that its language calls a struct, or an interface that it calls a trait.
        const OTHER_WORD = 1 << 21;
        /// One of several parts of a type.
        const PARTIAL = 1 << 22;
        /// An interface that a type meets just by having its methods.
        const STRUCTURAL = 1 << 23;
        /// A function or constant that is a macro of the preprocessor.
        const MACRO = 1 << 24;
        /// A constructor or conversion that is never applied unasked.
        const EXPLICIT = 1 << 25;
        /// A field or accessor that is called a property.
        const PROPERTY = 1 << 26;
        /// A property that counts only if no object spread in after it has its name, or a global
        /// that counts only if no other has.
        const FALLBACK = 1 << 27;
        /// A method that a compiler or a tool adds, and that stands for its initial value.
        const GENERATED = 1 << 28;
        /// A value, or a function's result, through which nothing can be changed.
        const READ_ONLY = 1 << 29;
        /// A method that can be called on such a value.
        const KEEPS_RECEIVER = 1 << 30;
        /// A field that only points to its value, or a parameter that is only written through.
        const POINTER = 1 << 31;
    }
}

impl Flags {
    /// A class whose name also stands for its only instance. No class has the flag of this bit.
    pub const SINGLETON: Self = Self::KEEPS_RECEIVER;
}
