//! Typed indexes into flat arrays, and source spans.

use std::{fmt, marker::PhantomData, num::NonZeroU32, ops::Range};

use serde::{Deserialize, Serialize};

use crate::packed::{Offset, PoolStart, series};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(NonZeroU32);

        series!($name, NonZeroU32::get, NonZeroU32::new);

        impl $name {
            /// The id of the item at `index`. Held off by one, so that `Option` costs no space.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(NonZeroU32::MIN.saturating_add(index as u32))
            }

            /// The item's position in its array.
            #[inline]
            pub const fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({})", stringify!($name), self.index())
            }
        }
    )*};
}

ids! {
    /// A file: its position among the project's paths, sorted bytewise.
    FileId,
    /// A declaration in one file.
    DeclId,
    /// An expression or written type in one file.
    NodeId,
    /// A string in one file's name table.
    NameId,
    /// An import in one file.
    ImportId,
    /// A point in one file's control flow.
    FlowId,
    /// The signature or heritage of a declaration in one file.
    ShapeId,
}

impl DeclId {
    /// The file itself, which is every outline's first declaration.
    pub const MODULE: Self = Self::new(0);
}

/// A declaration anywhere in the project.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Symbol {
    /// The declaring file.
    pub file: FileId,
    /// The declaration within it.
    pub decl: DeclId,
}

impl Symbol {
    /// Another declaration of the same file.
    #[inline]
    pub const fn sibling(self, decl: DeclId) -> Self {
        Self { file: self.file, decl }
    }
}

/// A range of bytes in a file's text.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Stored<Offset>", into = "Stored<Offset>")]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// The span from `start` up to `end`.
    #[inline]
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    /// Where `part`, which is a slice of `source`, lies in it. Anything else is nowhere.
    pub fn of(part: &str, source: &str) -> Self {
        let start = part.as_ptr().addr().checked_sub(source.as_ptr().addr());
        let start = start.filter(|start| start + part.len() <= source.len());
        start.map_or(Self::default(), |it| Self::new(it as u32, (it + part.len()) as u32))
    }

    /// Whether it covers no text.
    pub const fn is_empty(self) -> bool {
        self.end <= self.start
    }

    /// Whether the byte at `offset` is inside.
    pub const fn contains(self, offset: u32) -> bool {
        self.start <= offset && offset < self.end
    }

    /// The covered part of `source`, or nothing if the span does not fit it.
    pub fn text(self, source: &str) -> &str {
        source.get(self.start as usize..self.end as usize).unwrap_or_default()
    }
}

/// A span or a list as it is stored: its start and its length, unless it is the default.
type Stored<Start> = Option<(Start, u32)>;

impl From<Stored<Offset>> for Span {
    #[inline]
    fn from(stored: Stored<Offset>) -> Self {
        let (Offset(start), len) = stored.unwrap_or((Offset(0), 0));
        Self::new(start, start.wrapping_add(len))
    }
}

impl From<Span> for Stored<Offset> {
    #[inline]
    fn from(span: Span) -> Self {
        (span != Span::default()).then_some((Offset(span.start), span.end.wrapping_sub(span.start)))
    }
}

/// A run of items in one of a body's shared pools.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Stored<PoolStart>", into = "Stored<PoolStart>", bound = "T: Clone")]
pub struct List<T> {
    start: u32,
    len: u32,
    item: PhantomData<T>,
}

impl<T> List<T> {
    /// The list of no items.
    pub const EMPTY: Self = Self { start: 0, len: 0, item: PhantomData };

    /// The items of a pool at `range`.
    #[inline]
    pub fn new(range: Range<usize>) -> Self {
        if range.is_empty() {
            return Self::EMPTY;
        }
        Self { start: range.start as u32, len: range.len() as u32, item: PhantomData }
    }

    /// Whether it has no items.
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub(crate) fn of(self, pool: &[T]) -> &[T] {
        &pool[self.start as usize..][..self.len as usize]
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T> From<Stored<PoolStart>> for List<T> {
    #[inline]
    fn from(stored: Stored<PoolStart>) -> Self {
        stored.map_or(Self::EMPTY, |(PoolStart(start), len)| Self { start, len, item: PhantomData })
    }
}

impl<T> From<List<T>> for Stored<PoolStart> {
    #[inline]
    fn from(list: List<T>) -> Self {
        (!list.is_empty()).then_some((PoolStart(list.start), list.len))
    }
}
