//! The words of PHP.

use codefathom_model::{DeclKind, Flags};

use crate::Dialect;

pub const DIALECT: Dialect = Dialect {
    name: "php",
    keywords: "abstract and array as break callable case catch class clone const continue declare \
        default die do echo else elseif empty enddeclare endfor endforeach endif endswitch endwhile \
        eval exit extends final finally fn for foreach function global goto if implements include \
        include_once instanceof insteadof interface isset list match namespace new or parent print \
        private protected public readonly require require_once return self static switch this throw \
        trait try unset use var while xor yield",
    hooks: "__call __callStatic __clone __construct __debugInfo __destruct __get __invoke __isset \
        __serialize __set __set_state __sleep __toString __unserialize __unset __wakeup",
    overridable: "accept count current getChildren getIterator hasChildren jsonSerialize key next \
        offsetExists offsetGet offsetSet offsetUnset rewind serialize unserialize valid",
    markers: "stdClass",
    inert: "AllowDynamicProperties Attribute Deprecated NoDiscard Override ReturnTypeWillChange \
        SensitiveParameter",
    reserves_members: false,
    may_override_unmarked: |it| {
        !it.flags.contains(Flags::PRIVATE) && it.kind != DeclKind::EnumMember
    },
    ..Dialect::PLAIN
};
