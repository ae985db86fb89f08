//! The words of Elixir.

use codefathom_model::Flags;

use crate::Dialect;

pub const DIALECT: Dialect = Dialect {
    name: "elixir",
    keywords: "after and catch do else end false fn in nil not or rescue true when",
    hooks: "__after_compile__/2 __before_compile__/1 __on_definition__/6 __struct__ __using__/1 \
        blame/2 child_spec/1 exception/1 main/1 message/1 start_link",
    suffixes: "?!",
    may_override_unmarked: |it| it.kind.is_function() && !it.flags.contains(Flags::PRIVATE),
    ..Dialect::PLAIN
};
