//! The words of Rust.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect {
    name: "rust",
    keywords: "Self _ abstract as async await become box break const continue crate do dyn else \
        enum extern false final fn for gen if impl in let loop macro match mod move mut override \
        priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
        virtual where while yield",
    inert: "allow cfg cold deny deprecated derive expect inline macro_export must_use \
        non_exhaustive repr skip track_caller warn",
    entries: "main",
    may_override_unmarked: |_| false,
    ..Dialect::PLAIN
};
