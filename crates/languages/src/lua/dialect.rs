//! The words of Lua.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect {
    name: "lua",
    keywords: "and break do else elseif end false for function goto if in local nil not or repeat \
        return then true until while",
    hooks: "__add __band __bnot __bor __bxor __call __close __concat __div __eq __gc __idiv __index \
        __ipairs __le __len __lt __metatable __mod __mode __mul __name __newindex __pairs __pow \
        __shl __shr __sub __tostring __unm",
    is_dynamic: true,
    ..Dialect::PLAIN
};
