//! Concrete syntax trees in one flat array, and what their extractors have in common.
//!
//! Asking tree-sitter for a child or a field walks the node again, and rust-analyzer's own trees
//! cost four times its parse. So either parser's output is copied once into an array, without its
//! punctuation and comments.

#[cfg(feature = "tree-sitter")]
mod abridged;
#[cfg(feature = "tree-sitter")]
mod allowance;
#[cfg(feature = "tree-sitter")]
mod grammar;
mod guards;
mod lower;
mod operations;

use codefathom_model::{SkipCause, Span, SyntaxError};
#[cfg(feature = "tree-sitter")]
pub use grammar::Grammar;
pub use lower::Lower;
pub use operations::Operations;

use crate::screen::MAX_BRACKET_DEPTH;

const LONGEST_HEAD: usize = 256;

/// How many of a file's syntax errors are reported.
const MOST_ERRORS: usize = 8;

/// The names of a grammar's kinds of node and of its fields, by id.
#[derive(Default)]
pub struct Vocabulary {
    kinds: Vec<Box<str>>,
    fields: Vec<Box<str>>,
}

/// A file's syntax, parents first.
pub struct Tree<'t> {
    pub text: &'t str,
    vocabulary: &'static Vocabulary,
    nodes: Vec<Raw>,
    open: Vec<usize>,
    brackets: usize,
    pub comments: Vec<Span>,
    pub errors: Vec<SyntaxError>,
    /// Where a directive that the parser did not see ends the file's opening comments.
    pub first_directive: Option<u32>,
}

#[derive(Clone, Copy)]
struct Raw {
    span: Span,
    /// The position after its last descendant.
    end: u32,
    kind: u16,
    field: u8,
    is_named: bool,
}

impl<'t> Tree<'t> {
    /// An empty tree for `length` bytes of `text`. Without names for its kinds, they are told apart
    /// by [`Node::id`].
    pub fn new(text: &'t str, vocabulary: Option<&'static Vocabulary>, length: usize) -> Self {
        static NONE: Vocabulary = Vocabulary { kinds: Vec::new(), fields: Vec::new() };
        let (nodes, vocabulary) = (Vec::with_capacity(length / 8), vocabulary.unwrap_or(&NONE));
        Self {
            text,
            vocabulary,
            nodes,
            open: Vec::new(),
            brackets: 0,
            comments: Vec::new(),
            errors: Vec::new(),
            first_directive: None,
        }
    }

    /// Starts a node, whose children follow until [`Self::exit`].
    #[inline]
    pub fn enter(&mut self, kind: u16, field: u8, is_named: bool, start: u32) {
        self.open.push(self.nodes.len());
        self.nodes.push(Raw { span: Span::new(start, start), end: 0, kind, field, is_named });
    }

    #[inline]
    pub fn exit(&mut self, end: u32) {
        let after = self.nodes.len() as u32;
        if let Some(index) = self.open.pop() {
            let node = &mut self.nodes[index];
            (node.span.end, node.end) = (end.max(node.span.start), after);
        }
    }

    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// Says whether the token at `span` is mere punctuation, and counts it if it is a bracket.
    #[inline]
    pub fn is_punctuation(&mut self, span: Span) -> Result<bool, SkipCause> {
        match self.text.as_bytes().get(span.start as usize..span.end as usize) {
            Some([b'(' | b'[' | b'{']) => self.brackets += 1,
            Some([b')' | b']' | b'}']) => self.brackets = self.brackets.saturating_sub(1),
            Some([b',' | b';' | b'.']) => {}
            _ => return Ok(false),
        }
        if self.brackets > MAX_BRACKET_DEPTH { Err(SkipCause::TooDeep) } else { Ok(true) }
    }

    pub fn error(&mut self, offset: u32, message: &str) {
        if self.errors.len() < MOST_ERRORS {
            self.errors.push(SyntaxError { offset, message: message.to_owned() });
        }
    }

    pub fn root(&'t self) -> Option<Node<'t>> {
        (!self.nodes.is_empty()).then_some(Node { tree: self, index: 0 })
    }

    /// All nodes and tokens, parents first.
    pub fn nodes(&'t self) -> impl Iterator<Item = Node<'t>> {
        (0..self.nodes.len() as u32).map(|index| Node { tree: self, index })
    }

    /// The tree in which no node ends with the blank lines and comments that follow its code, as a
    /// block that is closed by indentation does.
    pub fn trimmed(mut self) -> Self {
        let mut last = (0, 0);
        for Raw { span, .. } in self.nodes.iter_mut().skip(1) {
            if last.0 != span.end {
                last = (span.end, end_of_code(self.text, &self.comments, span.end));
            }
            span.end = if last.1 > span.start { last.1 } else { span.end };
        }
        self
    }

    /// The tree in which a name between two `quote`s is only what is inside them.
    pub fn unquoted(mut self, quote: char) -> Self {
        if self.text.contains(quote) {
            for (after, Raw { span, end, kind, .. }) in (1..).zip(&mut self.nodes) {
                let inside =
                    span.text(self.text).strip_prefix(quote).and_then(|it| it.strip_suffix(quote));
                let is_name = self
                    .vocabulary
                    .kinds
                    .get(usize::from(*kind))
                    .is_some_and(|it| it.ends_with("identifier"));
                if inside.is_some() && *end == after && is_name {
                    *span = Span::new(span.start + 1, span.end - 1);
                }
            }
        }
        self
    }

    /// The comments on the lines just above `start`.
    pub fn comments_above(&self, start: u32) -> Span {
        let before = &self.comments[..self.comments.partition_point(|it| it.end <= start)];
        let mut run = Span::new(start, start);
        for comment in before.iter().rev() {
            let gap = Span::new(comment.end, run.start).text(self.text);
            if !is_within_a_line_break(gap) {
                break;
            }
            let line = self.text[..comment.start as usize].trim_end_matches([' ', '\t']);
            if !line.is_empty() && !line.ends_with('\n') {
                break;
            }
            run = Span::new(comment.start, if run.is_empty() { comment.end } else { run.end });
            if comment.text(self.text).starts_with("/*") {
                break;
            }
        }
        if run.is_empty() { Span::default() } else { run }
    }

    /// The file's opening comment, licences and pragmas aside.
    pub fn summary(&'t self) -> Span {
        let first = self.root().and_then(|root| root.tokens().next());
        let starts = [first.map(|node| node.span().start), self.first_directive];
        let code = starts.into_iter().flatten().min().unwrap_or(u32::MAX);
        let opening = self.comments.iter().copied().take_while(|comment| comment.end <= code);
        crate::summary::among(self.text, opening).unwrap_or_default()
    }
}

/// Whether `gap` is white space with at most one line break. It is read from its end, since every
/// declaration up to the next comment asks about all that lies between.
fn is_within_a_line_break(gap: &str) -> bool {
    let mut breaks = 0;
    gap.bytes().rev().all(|byte| {
        breaks += usize::from(byte == b'\n');
        byte.is_ascii_whitespace() && breaks < 2
    })
}

/// Where the code before `end` stops.
fn end_of_code(text: &str, comments: &[Span], mut end: u32) -> u32 {
    let mut before = &comments[..comments.partition_point(|it| it.start < end)];
    loop {
        end = Span::new(0, end).text(text).trim_ascii_end().len() as u32;
        match before.split_last() {
            Some((comment, rest)) if comment.end >= end => (end, before) = (comment.start, rest),
            _ => return end,
        }
    }
}

/// A node of a [`Tree`].
#[derive(Clone, Copy)]
pub struct Node<'t> {
    pub tree: &'t Tree<'t>,
    index: u32,
}

impl<'t> Node<'t> {
    #[inline]
    fn raw(self) -> &'t Raw {
        &self.tree.nodes[self.index as usize]
    }

    /// The parser's number for its kind.
    #[inline]
    pub fn id(self) -> u16 {
        self.raw().kind
    }

    #[inline]
    pub fn kind(self) -> &'static str {
        self.tree.vocabulary.kinds.get(usize::from(self.id())).map_or("ERROR", |kind| kind)
    }

    /// The field of its parent that it fills, or nothing.
    #[inline]
    pub fn role(self) -> &'static str {
        self.tree.vocabulary.fields.get(usize::from(self.raw().field)).map_or("", |field| field)
    }

    #[inline]
    pub fn span(self) -> Span {
        self.raw().span
    }

    #[inline]
    pub fn text(self) -> &'t str {
        self.span().text(self.tree.text)
    }

    /// Its children, keywords and operators included.
    #[inline]
    pub fn tokens(self) -> impl Iterator<Item = Self> + Clone + use<'t> {
        let within = move |index| (index < self.raw().end).then_some(Self { index, ..self });
        std::iter::successors(within(self.index + 1), move |child| within(child.raw().end))
    }

    /// Its first tokens, for what a declaration of thousands of names is asked once for each.
    pub fn head(self) -> impl Iterator<Item = Self> + Clone + use<'t> {
        self.tokens().take(LONGEST_HEAD)
    }

    /// Whether `inner` lies after its [head](Self::head).
    pub fn has_past_head(self, inner: Self) -> bool {
        self.tokens().nth(LONGEST_HEAD).is_some_and(|it| it.index <= inner.index)
    }

    /// Its children, without keywords and operators.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + Clone + use<'t> {
        self.tokens().filter(|child| child.raw().is_named)
    }

    #[inline]
    pub fn fields(self, field: &'static str) -> impl Iterator<Item = Self> + Clone + use<'t> {
        self.tokens().filter(move |child| child.raw().field != 0 && child.role() == field)
    }

    #[inline]
    pub fn field(self, field: &'static str) -> Option<Self> {
        self.fields(field).next()
    }

    /// All that is inside it at any depth, in order, without keywords and operators.
    pub fn descendants(self) -> impl Iterator<Item = Self> + use<'t> {
        let all = (self.index + 1..self.raw().end).map(move |index| Self { index, ..self });
        all.filter(|node| node.raw().is_named)
    }

    pub fn first(self) -> Option<Self> {
        self.children().next()
    }

    /// Its first child or token of this kind.
    pub fn child(self, kind: &str) -> Option<Self> {
        self.tokens().find(|child| child.kind() == kind)
    }

    /// The children of its child in `field`.
    pub fn inside(self, field: &'static str) -> impl Iterator<Item = Self> + Clone + use<'t> {
        self.field(field).into_iter().flat_map(Self::children)
    }
}
