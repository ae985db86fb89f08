//! The tokens of a C or C++ file with their brackets paired, and the edits that can be made to them.
//! Positions are those of tokens, not of bytes.

use std::ops::Range;

use super::{
    canvas::Canvas,
    token::{Kind, Token},
};

/// What is nested deeper than this is left as it is.
const MAX_DEPTH: usize = 100;
/// The most tokens to look through for the end of template arguments.
const MAX_TEMPLATE_TOKENS: usize = 200;

/// Where an item stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// A file or a namespace.
    File,
    /// The body of a class or struct, with the position of its name.
    Class(Option<usize>),
    Block,
    Parameter,
    /// The type in a cast, which declares no name.
    Cast,
}

pub struct Walker<'c, 't> {
    canvas: &'c mut Canvas<'t>,
    tokens: Vec<Token>,
    /// For a bracket that is closed, the position of its partner. For all else, its own.
    closers: Vec<u32>,
    depth: usize,
    /// No bracket before this position is entered again, which keeps the work linear.
    frontier: usize,
    pub is_cpp: bool,
}

impl<'c, 't> Walker<'c, 't> {
    pub fn new(canvas: &'c mut Canvas<'t>, tokens: Vec<Token>, is_cpp: bool) -> Self {
        let mut walker =
            Self { canvas, tokens, closers: Vec::new(), depth: 0, frontier: 0, is_cpp };
        walker.pair_brackets();
        walker.mark_wrappers();
        if walker.drop_attributes() {
            walker.pair_brackets();
        }
        walker
    }

    pub fn file(&mut self) {
        self.items(0..self.tokens.len(), Place::File);
    }

    fn pair_brackets(&mut self) {
        self.closers.clear();
        self.closers.extend(0..self.tokens.len() as u32);
        let mut open: Vec<(usize, u8)> = Vec::new();
        for (at, token) in self.tokens.iter().enumerate() {
            match token.kind {
                Kind::Punct(b'(') => open.push((at, b')')),
                Kind::Punct(b'[') => open.push((at, b']')),
                Kind::Punct(b'{') => open.push((at, b'}')),
                Kind::Punct(closer @ (b')' | b']' | b'}')) => {
                    // A brace ends whatever was left open inside it.
                    while open.pop_if(|last| closer == b'}' && last.1 != closer).is_some() {}
                    if let Some((opener, _)) = open.pop_if(|last| last.1 == closer) {
                        self.closers[opener] = at as u32;
                    }
                }
                _ => {}
            }
        }
    }

    /// Marks as noise a macro that wraps a function's header, as in `UNUSED(static int f(void)) {`.
    fn mark_wrappers(&mut self) {
        for at in 0..self.tokens.len() {
            let opens_header = self.is(at + 1, b'(')
                && self.kind(at) == Kind::Name
                && self.starts_line(at)
                && matches!(self.kind(at + 2), Kind::Specifier | Kind::Primitive | Kind::Tag);
            if !opens_header {
                continue;
            }
            let inside = self.inside(at + 1);
            let parameters = self.find(inside.clone(), b'(');
            if self.kind(parameters - 1) == Kind::Name
                && self.after(parameters) == inside.end
                && self.find(inside.clone(), b',') == inside.end
                && matches!(self.kind(inside.end + 1), Kind::Punct(b'{' | b';'))
            {
                for noise in [at, at + 1, inside.end] {
                    self.tokens[noise].kind = Kind::Noise;
                }
            }
        }
    }

    /// Removes the attributes that compilers know, wherever they stand. Says whether there were any.
    fn drop_attributes(&mut self) -> bool {
        let (mut at, mut kept) = (0, 0);
        while let Some(&token) = self.tokens.get(at) {
            let end = match token.kind {
                Kind::Noise => at + 1,
                Kind::Attribute => self.after_arguments(at + 1),
                Kind::Punct(b'[') if self.is(at + 1, b'[') => self.after(at),
                _ => {
                    self.tokens[kept] = token;
                    (at, kept) = (at + 1, kept + 1);
                    continue;
                }
            };
            self.blank(at..end);
            if let Some(next) = self.tokens.get_mut(end) {
                next.starts_line |= token.starts_line;
            }
            at = end;
        }
        self.tokens.truncate(kept);
        kept < at
    }

    pub fn kind(&self, at: usize) -> Kind {
        self.tokens.get(at).map_or(Kind::End, |token| token.kind)
    }

    pub fn is(&self, at: usize, punct: u8) -> bool {
        self.kind(at) == Kind::Punct(punct)
    }

    pub fn text(&self, at: usize) -> &'t [u8] {
        self.tokens.get(at).map_or(b"", |token| &self.canvas.original()[token.range()])
    }

    pub fn starts_line(&self, at: usize) -> bool {
        self.tokens.get(at).is_none_or(|token| token.starts_line)
    }

    /// Whether a line without code comes before the token at `at`.
    pub fn starts_paragraph(&self, at: usize) -> bool {
        let Some([previous, token]) = self.tokens.get(at.saturating_sub(1)..=at) else {
            return true;
        };
        let gap = &self.canvas.original()[previous.end as usize..token.start as usize];
        gap.iter().filter(|&&byte| byte == b'\n').nth(1).is_some()
    }

    /// The position after a token, and after all that it brackets.
    pub fn after(&self, at: usize) -> usize {
        self.closers.get(at).map_or(at, |&closer| closer as usize) + 1
    }

    /// The position after the round brackets that open at `at`, if any do.
    pub fn after_arguments(&self, at: usize) -> usize {
        if self.is(at, b'(') { self.after(at) } else { at }
    }

    /// What the bracket at `opener` holds.
    pub fn inside(&self, opener: usize) -> Range<usize> {
        opener + 1..(self.after(opener) - 1).max(opener + 1)
    }

    /// The positions in `range` that no bracket inside it holds.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&at| Some(self.after(at)))
            .take_while(move |&at| at < range.end)
    }

    /// The position of the first outermost `punct` in `range`, or else its end.
    pub fn find(&self, range: Range<usize>, punct: u8) -> usize {
        self.outermost(range.clone()).find(|&at| self.is(at, punct)).unwrap_or(range.end)
    }

    /// The position after the template arguments that open at `start`, if any do.
    pub fn after_template_arguments(&self, start: usize) -> usize {
        if !self.is_cpp || !self.is(start, b'<') {
            return start;
        }
        let mut depth = 0;
        for at in self.outermost(start..self.tokens.len()).take(MAX_TEMPLATE_TOKENS) {
            match self.kind(at) {
                Kind::Punct(b'<') => depth += 1,
                Kind::Punct(b'>') if depth == 1 => return at + 1,
                Kind::Punct(b'>') => depth -= 1,
                Kind::Punct(b';' | b')' | b']' | b'}') => break,
                _ => {}
            }
        }
        start
    }

    /// Visits what the bracket at `opener` holds, and returns the position after it.
    pub fn enter(&mut self, opener: usize, visit: impl FnOnce(&mut Self, Range<usize>)) -> usize {
        if self.depth < MAX_DEPTH && opener >= self.frontier {
            self.frontier = opener + 1;
            self.depth += 1;
            visit(self, self.inside(opener));
            self.depth -= 1;
        }
        self.after(opener)
    }

    /// Calls `visit` with each part of `list` that commas set apart.
    pub fn each_entry(&mut self, list: Range<usize>, visit: impl Fn(&mut Self, Range<usize>)) {
        let mut at = list.start;
        while at < list.end {
            let comma = self.find(at..list.end, b',');
            visit(self, at..comma);
            at = comma + 1;
        }
    }

    /// Blanks tokens, but not the comments and directives between them.
    pub fn blank(&mut self, range: Range<usize>) {
        for token in self.tokens.get(range).unwrap_or_default() {
            self.canvas.blank(token.range());
        }
    }

    /// Blanks tokens and writes `with` over the first, which is at least as long.
    pub fn replace(&mut self, range: Range<usize>, with: &str) {
        self.blank(range.clone());
        if let Some(first) = self.tokens.get(range).and_then(<[_]>::first) {
            for (offset, byte) in first.range().zip(with.bytes()) {
                self.canvas.fill(offset, byte);
            }
        }
    }

    /// Writes `byte` in the space before the token at `at`, and says whether there was room.
    pub fn insert(&mut self, at: usize, byte: u8) -> bool {
        let previous = self.tokens.get(at.wrapping_sub(1)).map(|token| token.end as usize);
        let next = self.tokens.get(at).map(|token| (token.start as usize).wrapping_sub(1));
        previous.into_iter().chain(next).any(|offset| self.canvas.fill(offset, byte))
    }
}
