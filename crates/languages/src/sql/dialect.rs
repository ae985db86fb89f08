//! The words of SQL.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect {
    name: "sql",
    keywords: "all and as by case check column constraint create default distinct else end from \
        group having in into is join not null on or order primary references select table then \
        union unique user when where with",
    ..Dialect::PLAIN
};
