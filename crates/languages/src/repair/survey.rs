//! What indentation says about the structure of a text, and where its brackets disagree.

use std::ops::Range;

use crate::tokens::{Kind, Syntax, Token, Tokens, closer_of};

/// How many suspects of one kind are worth a parse each.
const SUSPECTS: usize = 2;

/// A line that holds code. A literal with line breaks in it stays on the line where it starts.
#[derive(Debug, Clone)]
pub struct Line {
    /// From its first token to the end of its last.
    pub bytes: Range<usize>,
    pub indent: usize,
    tokens: Range<usize>,
}

/// Brackets that indentation says should have been closed.
pub struct Unclosed {
    /// The line that opens the outermost.
    pub line: usize,
    /// The end of the last token inside.
    pub end: usize,
    /// The brackets that are missing there.
    pub closers: String,
}

/// The tokens and lines of a text.
pub struct Survey<'a> {
    pub text: &'a str,
    pub lines: Vec<Line>,
    tokens: Vec<Token<'a>>,
    unclosed: Vec<Unclosed>,
    /// The offsets of closing brackets that come too soon.
    strays: Vec<usize>,
}

/// An opening bracket that has not met a closing one.
struct Opener {
    closer: u8,
    line: usize,
    indent: usize,
    /// The first later line that is not indented as its content.
    dedent: Option<usize>,
}

impl<'a> Survey<'a> {
    pub fn new(text: &'a str, syntax: Syntax) -> Self {
        let tokens: Vec<Token<'a>> = Tokens::new(text, syntax).collect();
        let mut lines: Vec<Line> = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            match lines.last_mut().filter(|_| !token.starts_line) {
                Some(line) => (line.bytes.end, line.tokens.end) = (token.end(), index + 1),
                None => {
                    let before = text.as_bytes()[..token.start].iter().rev();
                    let indent = before.take_while(|it| !b"\n\r\x0c".contains(it)).count();
                    let bytes = token.start..token.end();
                    lines.push(Line { bytes, indent, tokens: index..index + 1 });
                }
            }
        }
        let mut survey = Self { text, lines, tokens, unclosed: Vec::new(), strays: Vec::new() };
        survey.match_brackets();
        survey
    }

    pub fn tokens(&self, line: usize) -> &[Token<'a>] {
        self.lines.get(line).map_or(&[], |line| &self.tokens[line.tokens.clone()])
    }

    /// The last line that starts at or before `offset`.
    pub fn line_at(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.bytes.start <= offset).saturating_sub(1)
    }

    /// A line's code up to its first line break, even if that is inside a literal.
    pub fn first_row(&self, line: usize) -> Range<usize> {
        self.lines.get(line).map_or(0..0, |line| {
            line.bytes.start..self.row_end(line.bytes.start).min(line.bytes.end)
        })
    }

    /// The offset of the first line break from `offset` on.
    pub fn row_end(&self, offset: usize) -> usize {
        let rest = self.text.as_bytes().get(offset..).unwrap_or_default();
        offset + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
    }

    /// Whether the line after `line` is indented further.
    pub fn has_body(&self, line: usize) -> bool {
        self.lines.get(line + 1).is_some_and(|next| next.indent > self.lines[line].indent)
    }

    /// The first groups of brackets that open before `offset` and are left open.
    pub fn unclosed(&self, offset: usize) -> impl Iterator<Item = &Unclosed> {
        let is_before = move |it: &&Unclosed| self.lines[it.line].bytes.start <= offset;
        self.unclosed.iter().filter(is_before).take(SUSPECTS)
    }

    /// The scrap of a line that stands where the brackets should have been closed, if there is one.
    pub fn mistyped_end(&self, unclosed: &Unclosed) -> Option<Range<usize>> {
        let line = self.line_at(unclosed.end) + 1;
        let is_scrap =
            matches!(self.tokens(line), [first] | [first, _] if first.kind != Kind::Close);
        is_scrap.then(|| self.first_row(line))
    }

    /// The first closing brackets up to `offset` that seem to have no partner.
    pub fn strays(&self, offset: usize) -> impl Iterator<Item = usize> {
        self.strays.iter().copied().take_while(move |&at| at <= offset).take(SUSPECTS)
    }

    /// The starts of the last literals up to `offset` that run over lines, and so may lack an end.
    pub fn long_literals(&self, offset: usize) -> Vec<usize> {
        let row_end = self.row_end(offset);
        let before = &self.tokens[..self.tokens.partition_point(|token| token.start <= row_end)];
        let is_long =
            |token: &&Token<'_>| token.kind == Kind::Literal && token.text.contains(&b'\n');
        // A literal that ended well before the error is not its cause.
        let horizon = self.lines.get(self.line_at(offset).saturating_sub(2));
        let is_near = |token: &&Token<'_>| horizon.is_some_and(|it| token.end() >= it.bytes.start);
        let recent = before.iter().rev().take_while(is_near).filter(is_long);
        let mut starts: Vec<usize> = recent.take(SUSPECTS + 1).map(|token| token.start).collect();
        starts.reverse();
        starts
    }

    /// The statement that starts on the row of `offset`, by indentation alone: not even tokens can
    /// be trusted after a literal that lacks its end.
    pub fn rows_from(&self, offset: usize) -> Range<usize> {
        let bytes = self.text.as_bytes();
        let row = memchr::memrchr(b'\n', &bytes[..offset]).map_or(0, |at| at + 1);
        let indent_of = |row: &[u8]| row.len() - row.trim_ascii_start().len();
        let indent = indent_of(&bytes[row..]);
        let mut end = self.row_end(offset);
        for next in bytes[end..].split_inclusive(|&byte| byte == b'\n') {
            let closes = matches!(next.trim_ascii_start().first(), Some(b')' | b']' | b'}' | b'>'));
            if !next.trim_ascii().is_empty() && indent_of(next) + usize::from(closes) <= indent {
                break;
            }
            end += next.len();
        }
        row + indent..end
    }

    /// The statements that hold the row of `offset`, likewise.
    fn rows_around(&self, offset: usize) -> Vec<Range<usize>> {
        let (mut statements, mut limit) = (Vec::new(), usize::MAX);
        let mut end = self.row_end(offset);
        for row in self.text.as_bytes()[..end].rsplit(|&byte| byte == b'\n') {
            let code = row.trim_ascii_start();
            let indent = row.len() - code.len();
            if !code.is_empty() && indent < limit {
                let closes = b")]}>".contains(&code[0]);
                limit = indent + usize::from(closes);
                statements.extend((!closes).then(|| self.rows_from(end - code.len())));
            }
            end = end.saturating_sub(row.len() + 1);
        }
        statements
    }

    /// The line `first` with all that hangs from it: deeper lines, and those that close it.
    pub fn statement(&self, first: usize) -> Range<usize> {
        let start = &self.lines[first];
        let continues = |line: &&Line| {
            let token = &self.tokens[line.tokens.start];
            let closes = token.kind == Kind::Close || matches!(token.text, b"{" | b">");
            line.indent + usize::from(closes) > start.indent
        };
        let last = self.lines[first + 1..].iter().take_while(continues).last();
        start.bytes.start..last.unwrap_or(start).bytes.end
    }

    /// `line` and the lines from which it hangs, innermost first.
    pub fn enclosing(&self, line: usize) -> impl Iterator<Item = usize> {
        let mut limit = usize::MAX;
        (0..self.lines.len().min(line + 1)).rev().filter(move |&index| {
            let indent = self.lines[index].indent;
            let encloses = indent < limit;
            let closes = self.tokens(index)[0].kind == Kind::Close;
            if encloses {
                limit = indent + usize::from(closes);
            }
            encloses && !closes
        })
    }

    /// The statements that may be to blame for an error at `offset`, smallest first.
    pub fn statements_around(&self, offset: usize) -> Vec<Range<usize>> {
        let line = self.line_at(offset);
        let suspects = [line.saturating_sub(1), line].into_iter();
        let suspects = suspects.chain(self.unclosed(offset).map(|unclosed| unclosed.line));
        let mut lines: Vec<usize> = suspects.flat_map(|line| self.enclosing(line)).collect();
        lines.sort_unstable();
        lines.dedup();
        let mut statements: Vec<_> = lines.into_iter().map(|line| self.statement(line)).collect();
        for start in self.long_literals(offset).into_iter().chain([offset]) {
            statements.extend(self.rows_around(start));
        }
        statements.sort_by_key(|range| (range.len(), range.start));
        statements.dedup_by_key(|range| range.start);
        statements
    }

    /// What would close the brackets that `tokens` leave open.
    pub fn closers(tokens: &[Token<'_>]) -> String {
        let mut open = Vec::new();
        for token in tokens {
            match token.kind {
                Kind::Open => open.push(char::from(closer_of(token.text[0]))),
                Kind::Close => _ = open.pop(),
                _ => {}
            }
        }
        open.into_iter().rev().collect()
    }

    /// Pairs the brackets by counting, and notes where indentation would pair them otherwise.
    fn match_brackets(&mut self) {
        let mut open: Vec<Opener> = Vec::new();
        let mut suspects: Vec<Opener> = Vec::new();
        for (index, line) in self.lines.iter().enumerate() {
            let tokens = &self.tokens[line.tokens.clone()];
            let closes = tokens[0].kind == Kind::Close;
            let is_left = |it: &&mut Opener| {
                it.dedent.is_none() && line.indent + usize::from(closes) <= it.indent
            };
            open.iter_mut().rev().take_while(is_left).for_each(|it| it.dedent = Some(index));
            // In `a &&⏎ b) {`, the brace belongs to the line on which the parenthesis opened.
            let mut indent = line.indent;
            for (position, token) in tokens.iter().enumerate() {
                if token.kind == Kind::Open {
                    open.push(Opener {
                        closer: closer_of(token.text[0]),
                        line: index,
                        indent,
                        dedent: None,
                    });
                } else if token.kind == Kind::Close {
                    let byte = token.text[0];
                    // `f(a }` lacks a parenthesis more likely than it has a brace too many.
                    let Some(depth) = open.iter().rev().take(4).position(|it| it.closer == byte)
                    else {
                        self.strays.push(token.start);
                        continue;
                    };
                    let passed = open.drain(open.len() - depth..).rev();
                    let here = Some(if position == 0 { index } else { index + 1 });
                    suspects.extend(passed.map(|it| Opener { dedent: it.dedent.or(here), ..it }));
                    let Some(opener) = open.pop() else { continue };
                    indent = indent.min(opener.indent);
                    if self.closes_early(&opener, index, position) {
                        self.strays.push(token.start);
                    }
                    if position > 0 || line.indent != opener.indent {
                        suspects.extend(opener.dedent.is_some().then_some(opener));
                    }
                }
            }
        }
        suspects.extend(open.into_iter().rev());
        self.group(suspects);
    }

    /// Whether indentation says that more belongs inside `opener`, which the token at `position`
    /// in `line` closes.
    fn closes_early(&self, opener: &Opener, line: usize, position: usize) -> bool {
        if position == 0 {
            return self.lines[line].indent > opener.indent;
        }
        let tokens = self.tokens(line);
        let ends_line = tokens[position + 1..].iter().all(|it| it.text == b";");
        let goes_on = self.lines.get(line + 1).is_some_and(|next| {
            next.indent > opener.indent && self.tokens[next.tokens.start].kind != Kind::Operator
        });
        tokens[position].text == b"}" && opener.line < line && ends_line && goes_on
    }

    /// Gathers the openers, innermost first, that should have been closed at the same place.
    fn group(&mut self, mut suspects: Vec<Opener>) {
        let dedent = |opener: &Opener| opener.dedent.unwrap_or(self.lines.len());
        suspects.sort_by_key(dedent);
        let groups = suspects.chunk_by(|a, b| dedent(a) == dedent(b)).map(|group| Unclosed {
            line: group[group.len() - 1].line,
            end: self.lines[dedent(&group[0]) - 1].bytes.end,
            closers: group.iter().map(|opener| char::from(opener.closer)).collect(),
        });
        self.unclosed = groups.collect();
    }
}
