//! The words of Dart.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect {
    name: "dart",
    keywords: "assert await break case catch class const continue default do else enum extends \
        false final finally for if in is new null rethrow return super switch this throw true try \
        var void while with yield",
    hooks: "call hashCode noSuchMethod runtimeType toJson/0 toString/0",
    overridable: "compareTo current iterator length moveNext",
    markers: "Exception Object",
    inert: "Deprecated deprecated immutable internal mustCallSuper nonVirtual override protected \
        sealed useResult visibleForTesting",
    entries: "main",
    signs: "$",
    ..Dialect::PLAIN
};
