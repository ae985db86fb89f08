//! The words of Zig.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect {
    name: "zig",
    keywords: "_ addrspace align allowzero and anyframe anytype asm bool break callconv catch \
        comptime const continue defer else enum errdefer error export extern false fn for if inline \
        linksection noalias noinline nosuspend null opaque or orelse packed pub resume return struct \
        suspend switch test threadlocal true try type undefined union unreachable usingnamespace var \
        void volatile while",
    hooks: "eql format hash jsonParse jsonParseFromValue jsonStringify lessThan swap",
    entries: "main",
    may_override_unmarked: |_| false,
    ..Dialect::PLAIN
};
