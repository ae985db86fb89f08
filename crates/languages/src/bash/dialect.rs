//! The words of Bash.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect {
    name: "bash",
    keywords: "case coproc do done elif else esac fi for function if in select then time until while",
    joins: "-:.",
    ..Dialect::PLAIN
};
