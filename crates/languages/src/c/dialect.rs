//! The words of C and C++.

use codefathom_model::Flags;

use crate::Dialect;

pub const DIALECT: Dialect = Dialect {
    name: "c",
    keywords: "alignas alignof and asm auto bool break case catch char class concept const \
        const_cast consteval constexpr constinit continue decltype default delete do double \
        dynamic_cast else enum explicit export extern false float for friend goto if inline int \
        long mutable namespace new noexcept not nullptr operator or private protected public \
        register reinterpret_cast requires restrict return short signed sizeof static static_assert \
        static_cast struct switch template this thread_local throw true try typedef typeid typename \
        union unsigned using virtual void volatile while xor",
    hooks: "begin/0 end/0",
    overridable: "allocate await_ready await_resume await_suspend const_iterator deallocate \
        difference_type is_transparent iterator_category lock overflow pointer promise_type \
        push_back reference result_type sync try_lock underflow unlock value_type what xsputn",
    markers: "enable_shared_from_this",
    inert: "deprecated nodiscard noreturn",
    entries: "main",
    may_override_unmarked: |it| it.kind.is_function() && !it.flags.contains(Flags::STATIC),
    ..Dialect::PLAIN
};
