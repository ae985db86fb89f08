//! The words of Kotlin.

use crate::{Dialect, java};

pub const DIALECT: Dialect = Dialect {
    name: "kotlin",
    keywords: "_ as break class continue do else false for fun if in interface is null object \
        package return super this throw true try typealias typeof val var when while",
    markers: "Any Cloneable RandomAccess Serializable",
    inert: "Deprecated JvmField JvmInline JvmName JvmOverloads JvmStatic JvmSynthetic OptIn \
        PublishedApi Suppress SuppressLint Synchronized Throws Volatile",
    hooks: java::dialect::DIALECT.hooks,
    may_override_unmarked: |_| false,
    ..Dialect::PLAIN
};
