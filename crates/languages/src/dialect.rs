//! What a language demands of a name, and the names that it or its standard library calls.

use codefathom_model::{Decl, Flags};

/// What questions have to know of a language. Lists are words with spaces between.
#[derive(Debug)]
pub struct Dialect {
    /// For the few rules of a question that hold in one language alone.
    pub name: &'static str,
    /// Whether a member is found by its name alone, whatever declares it.
    pub is_dynamic: bool,
    /// Whether a member could override another without saying so.
    pub may_override_unmarked: fn(&Decl) -> bool,
    pub(crate) keywords: &'static str,
    /// Whether a member must not be named like a keyword either.
    pub(crate) reserves_members: bool,
    /// The characters that may stand anywhere in a name, besides letters and `_`.
    pub(crate) signs: &'static str,
    /// Those that may stand anywhere but first, besides digits.
    pub(crate) joins: &'static str,
    /// Those of which one may stand before a name.
    pub(crate) prefixes: &'static str,
    /// Those of which one may end a name.
    pub(crate) suffixes: &'static str,
    /// Functions that are run for their name, though they are no members.
    pub(crate) entries: &'static str,
    /// Members that are called without a declared supertype. A number is a count of parameters.
    pub(crate) hooks: &'static str,
    /// Whether the form of a name makes it one of those.
    pub(crate) is_special: fn(&str) -> bool,
    /// Members of the standard library's types that are made to be overridden, or that it looks for.
    pub(crate) overridable: &'static str,
    /// Supertypes that have nothing to override.
    pub(crate) markers: &'static str,
    /// Decorators, annotations and attributes that hand their declaration to nobody.
    pub(crate) inert: &'static str,
}

impl Dialect {
    /// That of a language with no special words. Each one overrides the rest.
    pub const PLAIN: Self = Self {
        name: "",
        is_dynamic: false,
        may_override_unmarked: |it| {
            !it.flags.intersects(Flags::PRIVATE | Flags::STATIC)
                && (it.kind.is_function() || it.flags.contains(Flags::PROPERTY))
        },
        keywords: "",
        reserves_members: true,
        signs: "",
        joins: "",
        prefixes: "",
        suffixes: "",
        entries: "",
        hooks: "",
        is_special: |_| false,
        overridable: "",
        markers: "",
        inert: "",
    };

    /// Whether a name may end in a mark such as `?` or `!`.
    pub fn has_marked_names(&self) -> bool {
        !self.suffixes.is_empty()
    }

    /// Whether `name` is one identifier.
    pub fn can_spell(&self, name: &str) -> bool {
        let name = name.strip_prefix(|it| self.prefixes.contains(it)).unwrap_or(name);
        let name = name.strip_suffix(|it| self.suffixes.contains(it)).unwrap_or(name);
        let is_sign = |it: char| it == '_' || self.signs.contains(it);
        name.starts_with(|it: char| it.is_alphabetic() || is_sign(it))
            && name.chars().all(|it| it.is_alphanumeric() || is_sign(it) || self.joins.contains(it))
    }

    /// Whether `name` is a keyword that cannot be declared.
    pub fn reserves(&self, name: &str, is_member: bool) -> bool {
        has(self.keywords, name) && (self.reserves_members || !is_member)
    }

    /// Whether the language or its library calls a member with this name and these `parameters`.
    pub fn is_hook(&self, name: &str, parameters: Option<usize>) -> bool {
        let has_with =
            |count| self.hooks.contains(name) && has(self.hooks, &format!("{name}/{count}"));
        has(self.hooks, name) || parameters.is_some_and(has_with) || (self.is_special)(name)
    }

    /// Whether a function that is no member is run for its name.
    pub fn is_entry(&self, name: &str) -> bool {
        has(self.entries, name)
    }

    /// Whether a supertype from the standard library is likely to have a member of this name.
    pub fn is_often_overridden(&self, name: &str) -> bool {
        has(self.overridable, name)
    }

    /// Whether `decorator` hands its declaration to nobody.
    pub fn is_inert(&self, decorator: &str) -> bool {
        has(self.inert, decorator)
    }

    /// Whether `supertype` has nothing to override.
    pub fn is_marker(&self, supertype: &str) -> bool {
        has(self.markers, supertype)
    }
}

fn has(list: &str, word: &str) -> bool {
    // Few words are in any list, and a search is far faster than splitting.
    list.contains(word) && list.split(' ').any(|it| it == word)
}
