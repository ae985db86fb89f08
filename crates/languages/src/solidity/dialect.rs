//! The words of Solidity.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect {
    name: "solidity",
    keywords: "_ abstract address anonymous as assembly bool break bytes calldata catch constant \
        constructor continue contract delete do else emit enum event external fallback false for \
        function if immutable import indexed int interface internal is library mapping memory \
        modifier new override payable pragma private public pure receive return returns storage \
        string struct super this true try type uint unchecked using view virtual while",
    hooks: "fallback receive",
    signs: "$",
    ..Dialect::PLAIN
};
