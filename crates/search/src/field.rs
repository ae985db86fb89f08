//! Where in a fragment a term stands.

/// A part of a fragment's text, or of what is known of its file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    /// A symbol's name as a whole.
    WholeName,
    /// A symbol's name or a section's heading.
    Name,
    /// The name of what a symbol is declared in.
    Owner,
    /// A declaration's header.
    Signature,
    /// A doc comment, or the prose of a section.
    Doc,
    /// Any other comment.
    Comment,
    /// A string literal.
    String,
    /// A statement that imports or passes on what another file declares.
    Import,
    /// Any other text.
    Body,
    /// The file's opening comment.
    Summary,
    /// The file's name without its extension.
    FileName,
    /// The rest of its path.
    Folder,
}

impl Field {
    /// A field's number fits in this many bits.
    pub(crate) const BITS: u32 = 4;

    pub(crate) const ALL: [Self; 12] = {
        use Field::*;
        [
            WholeName, Name, Owner, Signature, Doc, Comment, String, Import, Body, Summary,
            FileName, Folder,
        ]
    };

    /// Whether it tells of the whole file, and so of each fragment there.
    pub(crate) fn is_of_file(self) -> bool {
        self >= Self::Summary
    }

    /// What answers call it.
    pub fn word(self) -> &'static str {
        match self {
            Self::WholeName | Self::Name | Self::Owner => "name",
            Self::Signature => "signature",
            Self::Doc => "doc",
            Self::Comment => "comment",
            Self::String => "string",
            Self::Import | Self::Body => "body",
            Self::Summary => "summary",
            Self::FileName | Self::Folder => "path",
        }
    }
}

/// A set of fields.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Fields(u16);

impl Fields {
    fn has(self, field: Field) -> bool {
        self.0 & 1 << field as u16 != 0
    }

    /// The fields of both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// What answers call its fields, each once.
    pub fn words(self) -> Vec<&'static str> {
        let held = Field::ALL.into_iter().filter(|&field| self.has(field));
        let mut words: Vec<_> = held.map(Field::word).collect();
        words.dedup();
        words
    }
}

impl FromIterator<Field> for Fields {
    fn from_iter<I: IntoIterator<Item = Field>>(fields: I) -> Self {
        Self(fields.into_iter().fold(0, |bits, field| bits | 1 << field as u16))
    }
}
