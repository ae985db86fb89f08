//! Swift.

mod dialect;
mod extract;
mod mend;
mod targets;

use codefathom_link::{Protocol, Semantics};
use codefathom_model::Builtin;
use extract::extract;

use crate::{
    Kin, Language, key,
    prelude::{Globals, prelude},
    static_rules::{StaticRules, keys},
    syntax::Grammar,
};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_swift::LANGUAGE.into());

pub static LANGUAGE: Language = Language {
    title: "Swift",
    extensions: &["swift"],
    interpreters: &["swift"],
    overloads: true,
    follows: "The targets of Package.swift are modules, and all other files are one more. \
        Extensions, also of protocols and of a library's types; argument labels; `.member` where \
        its place tells the type; key paths.",
    gaps: "Xcode's targets; `@_exported` imports; Objective-C; what macros generate; uses of \
        operators; overloads that differ only in their result; the labels of tuples; \
        `.member` among the values of a case. A library's name is put down to the first import \
        that may supply it.",
    dialect: &dialect::DIALECT,
    ..Language::new("swift", &KIN, extract)
};

static KIN: Kin = Kin { rules: &RULES, modules: targets::modules };

static RULES: StaticRules = StaticRules {
    semantics: Semantics {
        members_in_scope: true,
        overloads: true,
        inherits_from_interfaces: true,
        inherits_constructors: true,
        labels_arguments: true,
        has_open_types: true,
        ..Semantics::NONE
    },
    library: ["Swift"],
    prelude: prelude!("Swift.swift"),
    extract,
    globals: Globals::new(
        "AnyHashable Codable CodingKey Comparable CustomStringConvertible Decodable Decoder \
         Encodable Encoder Equatable Hashable Hasher Identifiable Int32 Int64 MainActor OptionSet \
         Optional Sendable Substring Task UInt UInt8 UInt32 UInt64 \
         abs assert assertionFailure attached autoclosure available backDeployed debugPrint \
         discardableResult dump dynamicCallable dynamicMemberLookup escaping fatalError \
         freestanding frozen globalActor inlinable inline main nonobjc objc objcMembers \
         preconcurrency precondition preconditionFailure print propertyWrapper readLine \
         resultBuilder stride swap unchecked unsafeBitCast usableFromInline \
         withCheckedContinuation withCheckedThrowingContinuation withExtendedLifetime \
         withTaskGroup withThrowingTaskGroup withUnsafePointer",
    ),
    has_implicit_types: true,
    protocol: |protocol| (protocol == Protocol::Index).then_some(key!("subscript")),
    builtin: |builtin| match builtin {
        Builtin::Boolean => key!("Bool"),
        Builtin::Number => key!("Int"),
        Builtin::String => key!("String"),
        Builtin::List => key!("Array"),
        Builtin::Set => key!("Set"),
        Builtin::Dictionary => key!("Dictionary"),
        Builtin::Iterable => key!("Sequence"),
        Builtin::Tuple => key!("_Tuple"),
        _ => key!("Any"),
    },
    stand_ins: &[
        ("Array", key!("Array")),
        ("Slice", key!("Array")),
        ("Deque", key!("Array")),
        ("Dictionary", key!("Dictionary")),
        ("Set", key!("Set")),
        ("Stream", key!("Sequence")),
        ("Sequence", key!("Sequence")),
    ],
    // Only literals convert, but code that compiles passes nothing else.
    widenings: &[keys!["Int", "Double", "Float"], keys!["Bool"]],
    narrows_numbers: false,
    boxes: &[],
    closed: keys!["String", "Array", "Set", "Dictionary"],
    generic_cost: 4,
};
