//! The words of Python.

use codefathom_model::{DeclKind, Flags};

use crate::Dialect;

pub const DIALECT: Dialect = Dialect {
    name: "python",
    keywords: "False None True and as assert async await break class continue def del elif else \
        except finally for from global if import in is lambda nonlocal not or pass raise return try \
        while with yield",
    overridable: "add append clear close copy default discard emit extend filter flush format get \
        insert items keys pop read run setUp setUpClass setdefault tearDown update values write",
    markers: "ABC Generic NamedTuple Protocol TypedDict object",
    inert: "abstractmethod asynccontextmanager cache cached_property classmethod contextmanager \
        dataclass deleter deprecated final lru_cache overload override property \
        runtime_checkable setter staticmethod total_ordering unique wraps",
    is_dynamic: true,
    is_special: |name| name.starts_with('_') && name.ends_with('_'),
    may_override_unmarked: |it| {
        it.kind != DeclKind::EnumMember && !it.flags.contains(Flags::ASSIGNED)
    },
    ..Dialect::PLAIN
};
