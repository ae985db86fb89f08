//! Tokens, told apart only as far as finding macros needs.

use std::ops::Range;

use codefathom_model::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    /// A string or a character.
    Text,
    /// A whole directive, without its last line break.
    Directive,
    Punct(u8),
    /// `::`
    Scope,
    /// `->`
    Arrow,
    /// An operator that must not be taken for its first character, such as `<<` or `==`.
    Binary,
    /// `int`, `unsigned` and the like.
    Primitive,
    /// `const` and `volatile`.
    Qualifier,
    /// `static`, `inline`, `typedef` and the like.
    Specifier,
    /// `struct`, `union`, `enum` or `class`.
    Tag,
    /// A word that an attribute in round brackets follows.
    Attribute,
    /// A word that means nothing to an index, such as `__extension__`.
    Noise,
    /// `typeof` or `decltype`.
    TypeOf,
    Asm,
    /// A keyword that a condition in round brackets follows.
    Control,
    /// A keyword that a statement follows.
    Lead,
    /// `case` or `default`.
    Case,
    /// `public`, `protected` or `private`.
    Access,
    Namespace,
    Template,
    Operator,
    /// Any other keyword.
    Other,
    /// What lies beyond the last token.
    End,
}

#[derive(Debug, Clone, Copy)]
pub struct Token {
    pub start: u32,
    pub end: u32,
    pub kind: Kind,
    pub starts_line: bool,
}

impl Token {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn span(self) -> Span {
        Span::new(self.start, self.end)
    }
}

impl Kind {
    pub fn of_word(word: &[u8], is_cpp: bool) -> Self {
        match word {
            b"void" | b"char" | b"short" | b"int" | b"long" | b"float" | b"double" | b"signed"
            | b"unsigned" | b"bool" => Self::Primitive,
            b"const" | b"volatile" => Self::Qualifier,
            b"static" | b"extern" | b"inline" | b"typedef" | b"register" | b"constexpr"
            | b"thread_local" => Self::Specifier,
            b"struct" | b"union" | b"enum" => Self::Tag,
            b"__attribute__" | b"__attribute" | b"__declspec" | b"alignas" | b"_Alignas"
            | b"_Pragma" | b"__pragma" => Self::Attribute,
            b"__extension__" | b"__restrict" | b"__restrict__" | b"_Complex" | b"__complex__"
            | b"__signed__" | b"__volatile__" | b"_Nullable" | b"_Nonnull" => Self::Noise,
            b"typeof" | b"__typeof" | b"__typeof__" | b"decltype" => Self::TypeOf,
            b"asm" | b"__asm" | b"__asm__" => Self::Asm,
            b"if" | b"for" | b"while" | b"switch" => Self::Control,
            b"else" | b"do" => Self::Lead,
            b"case" | b"default" => Self::Case,
            b"return" | b"goto" | b"break" | b"continue" | b"sizeof" | b"offsetof" | b"alignof"
            | b"_Alignof" | b"__alignof__" | b"_Generic" => Self::Other,
            _ if !is_cpp => Self::Name,
            b"auto" => Self::Primitive,
            b"virtual" | b"explicit" | b"friend" | b"mutable" | b"typename" | b"consteval"
            | b"constinit" => Self::Specifier,
            b"class" => Self::Tag,
            b"catch" => Self::Control,
            b"try" => Self::Lead,
            b"public" | b"protected" | b"private" => Self::Access,
            b"namespace" => Self::Namespace,
            b"template" => Self::Template,
            b"operator" => Self::Operator,
            b"using" | b"new" | b"delete" | b"throw" | b"noexcept" | b"requires" | b"concept"
            | b"static_assert" | b"typeid" | b"co_await" | b"co_return" | b"co_yield" | b"and"
            | b"or" | b"not" | b"xor" => Self::Other,
            _ => Self::Name,
        }
    }

    /// How many brackets it opens.
    pub fn nesting(self) -> isize {
        match self {
            Self::Punct(b'(' | b'[' | b'{') => 1,
            Self::Punct(b')' | b']' | b'}') => -1,
            _ => 0,
        }
    }

    pub fn is_word(self) -> bool {
        !matches!(
            self,
            Self::Number
                | Self::Text
                | Self::Punct(_)
                | Self::Scope
                | Self::Arrow
                | Self::Binary
                | Self::End
        )
    }
}
