//! The words of JavaScript and TypeScript.

use codefathom_model::{DeclKind, Flags};

use crate::Dialect;

pub const DIALECT: Dialect = Dialect {
    name: "script",
    keywords: "arguments await break case catch class const continue debugger default delete do \
        else enum eval export extends false finally for function if implements import in instanceof \
        interface let new null package private protected public return static super switch this \
        throw true try typeof undefined var void while with yield",
    hooks: "__esModule constructor then toJSON toLocaleString toString valueOf",
    overridable: "add attributeChangedCallback catch cause clear componentDidMount \
        componentDidUpdate componentWillUnmount connectedCallback delete disconnectedCallback \
        finally get has length message name next render return set size stack throw",
    markers: "Object",
    is_dynamic: true,
    signs: "$",
    prefixes: "#",
    reserves_members: false,
    may_override_unmarked: |it| {
        !it.flags.intersects(Flags::PRIVATE | Flags::STATIC) && it.kind != DeclKind::EnumMember
    },
    ..Dialect::PLAIN
};
