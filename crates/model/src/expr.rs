//! Expressions and written types, lowered to one form for all languages.
//!
//! Children come before their parents. Statements leave no node: what matters of them is in the
//! flow graph, the guards and the definitions, so many nodes have no parent.

use serde::{Deserialize, Serialize};

use crate::{DeclId, FlowId, ImportId, List, NameId, NodeId, Span};

/// An expression or a written type, with its place.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// The whole expression. A name or member always ends with its identifier.
    pub span: Span,
    /// What it is.
    pub expr: Expr,
}

const _: () = assert!(size_of::<Node>() == 24);

/// The forms of expressions and written types.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Expr {
    /// Something of which nothing is known.
    Unknown,
    /// A value of which only its place tells, as Swift's `.red`. As a written type, it is the one
    /// that is expected there.
    Expected,
    /// An identifier. `binding` is what the file's scopes make of it; `flow` is set where
    /// assignments or tests on the way here may change its type.
    Name { name: NameId, role: Role, space: Space, binding: Option<DeclId>, flow: Option<FlowId> },
    /// `object.name`; also a destructured property and an imported name.
    Member { object: NodeId, name: NameId, role: Role, space: Space, flow: Option<FlowId> },
    /// The receiver, or its type, inside the member or class `within`.
    This { within: DeclId, flow: Option<FlowId> },
    /// The receiver inside the member `within`, as the supertypes of its class see it, or those of
    /// the class `after`.
    Super { within: DeclId, after: Option<NodeId>, role: Role },
    /// The module that an import loads.
    Module(ImportId),
    /// A function, class, object literal, structural type or parameter, written in place.
    Decl(DeclId),
    /// A call, or with `new` a construction. Arguments may be [`Expr::Named`] or [`Expr::Spread`].
    Call { callee: NodeId, arguments: List<NodeId>, new: bool },
    /// `name=value` among a call's arguments. The span is the name's.
    Named { name: NameId, value: NodeId },
    /// `...value` or `*value`.
    Spread(NodeId),
    /// `object[index]`, of values or of types.
    Index { object: NodeId, index: NodeId },
    /// The part at `position` of a destructured sequence.
    Element { of: NodeId, position: u32 },
    /// What a loop over the value gets in each round.
    Iterated(NodeId),
    /// What entering the value as a context gives.
    Entered(NodeId),
    /// What awaiting the value gives.
    Await(NodeId),
    /// An instance of the class, or of one of the classes, that the value holds.
    InstanceOf(NodeId),
    /// One value or the other, as from `a ?? b` or `c ? a : b`.
    Either(NodeId, NodeId),
    /// Two readings of one piece of syntax. The second holds only if the first has no type.
    Fallback(NodeId, NodeId),
    /// A binary operator that a type can define.
    Operator { operator: Operator, left: NodeId, right: NodeId },
    /// A value that is said to have a written type.
    Cast { value: NodeId, to: NodeId },
    /// A fixed value, or the type of just that value.
    Literal(Literal),
    /// A string made of literal parts and values, in order.
    Template(List<NodeId>),
    /// A value of a built-in type. A collection lists its items; a dictionary, keys and values
    /// in turn; a variable's empty list, what is added to it later. As a written type, the items
    /// are type arguments.
    Builtin(Builtin, List<NodeId>),
    /// A type of the prelude, which no declaration of the project can hide.
    Keyword(NameId),
    /// A generic with type arguments.
    Apply { generic: NodeId, arguments: List<NodeId> },
    /// The type `A | B`.
    Union(List<NodeId>),
    /// The type `A & B`.
    Intersection(List<NodeId>),
    /// The type of a value.
    TypeOf(NodeId),
    /// The type of the class itself, whose instances have this type.
    ClassOf(NodeId),
    /// The names of a type's members.
    KeyOf(NodeId),
    /// A type with a member for each name that the type parameter `key` is bounded by.
    Mapped { key: DeclId, value: NodeId },
    /// `subject extends pattern ? yes : no`, in that order, in the declaration `within`.
    Conditional { parts: List<NodeId>, within: DeclId },
    /// The result type `parameter is narrowed`, with the parameter by position.
    Predicate { parameter: u16, narrowed: NodeId, asserts: bool },
}

/// What a reference does with the thing it names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Role {
    /// Reads it.
    Read,
    /// Assigns or deletes it.
    Write,
    /// Calls it.
    Call,
    /// Constructs it.
    New,
    /// Uses it as a type.
    Type,
    /// Applies it as a decorator, with or without arguments.
    Decorator,
    /// Renders it as a tag.
    Jsx,
    /// Inherits from it.
    Extends,
    /// Implements it.
    Implements,
    /// Imports it.
    Import,
    /// Exports it.
    Export,
    /// Only names it, in a doc comment or a string.
    Mention,
    /// No reference: the assignment that declares a field, or a look-up that syntax implies.
    Declare,
}

impl Role {
    /// Whether the thing named is run.
    pub fn invokes(self) -> bool {
        matches!(self, Self::Call | Self::New | Self::Decorator | Self::Jsx)
    }
}

/// Which declarations a name can mean, where types and values are named apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Space {
    /// Values.
    Value,
    /// Types.
    Type,
    /// Either.
    Any,
    /// Functions alone, where a field or a local may share a method's name.
    Function,
    /// Anything but functions and macros, likewise.
    Data,
    /// Macros, where they are named apart.
    Macro,
    /// Classes and enumerations, but no alias of one: what follows `struct` in C.
    Tag,
    /// Types with this many type parameters, where that tells namesakes apart.
    Generic(u8),
    /// Functions that take this many arguments, where that tells namesakes apart.
    Arity(u8),
}

/// A fixed value. Its exact text is at the node's span.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Literal {
    /// `null`, `undefined` or `None`; as a type, also `void` and `never`.
    Nothing,
    /// A truth value.
    Boolean(bool),
    /// A whole number that fits.
    Integer(u32),
    /// Any other number.
    Number,
    /// A string short enough to be a name.
    String(NameId),
    /// A longer string.
    LongString,
}

impl Literal {
    /// The most bytes in a [`Literal::String`]. Longer ones are never names or keys, and would only
    /// bloat the table of names.
    pub const LONGEST_STRING: usize = 48;
}

/// The types that syntax can name without naming them. Each language's prelude declares its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Builtin {
    Object,
    Boolean,
    Number,
    String,
    Bytes,
    Pattern,
    Function,
    List,
    Set,
    Dictionary,
    Tuple,
    Slice,
    Iterable,
    Generator,
    Future,
    Optional,
}

/// A binary operator that a type can define.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Other,
}
