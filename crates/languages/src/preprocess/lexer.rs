//! Splits C, C++ or C# into tokens, passing over comments. Any text is accepted.

use std::ops::Range;

use memchr::{memchr, memchr3, memmem};

use super::token::{Kind, Token};

/// How deep C#'s interpolated strings are followed into one another.
const MAX_INTERPOLATION: u8 = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    C,
    Cpp,
    CSharp,
}

pub struct Lexer<'t> {
    text: &'t [u8],
    at: usize,
    dialect: Dialect,
    starts_line: bool,
    /// There a `#` is an operator, even at the start of a line.
    is_in_directive: bool,
    interpolation: u8,
}

static IS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([true; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

/// The end of the word that goes on at `from`.
pub fn word_end(text: &[u8], mut from: usize) -> usize {
    while text.get(from).is_some_and(|&byte| IS_WORD[usize::from(byte)]) {
        from += 1;
    }
    from
}

/// The end of the comment that starts at `start`, if one does.
fn comment_end(text: &[u8], start: usize) -> Option<usize> {
    match text.get(start..start + 2)? {
        b"//" => Some(line_end(text, start)),
        b"/*" => {
            let mut slashes = memchr::memchr_iter(b'/', text.get(start + 3..).unwrap_or_default());
            let last = slashes.find(|offset| text[start + 2 + offset] == b'*');
            Some(last.map_or(text.len(), |offset| start + 4 + offset))
        }
        _ => None,
    }
}

/// The end of the string or character that starts at `start`, or else of its line.
fn quoted_end(text: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(offset) = text.get(at..).and_then(|it| memchr3(text[start], b'\\', b'\n', it)) {
        at += offset;
        match text[at] {
            b'\\' => at += if text[at + 1..].starts_with(b"\r\n") { 3 } else { 2 },
            b'\n' => return at,
            _ => return at + 1,
        }
    }
    text.len()
}

/// The end of C++'s `R"tag(…)tag"`, if `word` starts one.
#[inline]
pub fn raw_string_end(text: &[u8], word: Range<usize>) -> Option<usize> {
    let (quote, rest) = (word.end, text[word.end..].strip_prefix(b"\"")?);
    matches!(&text[word], b"R" | b"LR" | b"uR" | b"UR" | b"u8R").then_some(())?;
    let Some(length) = rest.iter().take(17).position(|&byte| byte == b'(') else {
        return Some(quoted_end(text, quote));
    };
    let closer = [b")", &rest[..length], b"\""].concat();
    Some(memmem::find(rest, &closer).map_or(text.len(), |at| quote + 1 + at + closer.len()))
}

/// Whether a backslash joins the line that ends at `line_break` to the next.
pub fn is_continued(text: &[u8], line_break: usize) -> bool {
    matches!(text[..line_break], [.., b'\\'] | [.., b'\\', b'\r'])
}

fn line_end(text: &[u8], from: usize) -> usize {
    memchr(b'\n', &text[from..]).map_or(text.len(), |offset| from + offset)
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        loop {
            match *self.text.get(self.at)? {
                b'\n' => self.starts_line = true,
                0..=b' ' | b'\\' => {}
                b'/' if let Some(end) = comment_end(self.text, self.at) => self.at = end - 1,
                _ => break,
            }
            self.at += 1;
        }
        let start = self.at;
        let (kind, end) = self.token(start);
        self.at = end;
        let starts_line = std::mem::take(&mut self.starts_line);
        Some(Token { start: start as u32, end: end as u32, kind, starts_line })
    }
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t [u8], dialect: Dialect) -> Self {
        let at = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        let text = &text[..text.len().min(u32::MAX as usize)];
        Self { text, at, dialect, starts_line: true, is_in_directive: false, interpolation: 0 }
    }

    /// For the rest of a directive of C or C++, with which `text` ends.
    pub fn inside_directive(text: &'t [u8], at: usize) -> Self {
        Self { at, is_in_directive: true, ..Self::new(text, Dialect::C) }
    }

    #[inline]
    fn token(&mut self, start: usize) -> (Kind, usize) {
        let text = self.text;
        match (text[start], text.get(start + 1)) {
            (b'0'..=b'9', _) => (Kind::Number, self.number_end(start)),
            (byte, _) if IS_WORD[usize::from(byte)] => {
                let end = word_end(text, start);
                match (&text[start..end], text.get(end)) {
                    _ if let Some(end) = raw_string_end(text, start..end) => (Kind::Text, end),
                    (b"L" | b"u" | b"U" | b"u8", Some(b'"' | b'\'')) => {
                        (Kind::Text, quoted_end(text, end))
                    }
                    (word, _) => (Kind::of_word(word, self.dialect == Dialect::Cpp), end),
                }
            }
            (b'"', _) if self.dialect == Dialect::CSharp => (Kind::Text, self.csharp_end(start)),
            (b'"' | b'\'', _) => (Kind::Text, quoted_end(text, start)),
            (b'#', _) if self.starts_line && !self.is_in_directive => {
                (Kind::Directive, self.directive_end(start))
            }
            (b':', Some(b':')) => (Kind::Scope, start + 2),
            (b'-', Some(b'>')) => (Kind::Arrow, start + 2),
            (b'<', Some(b'<' | b'=')) | (b'=' | b'!' | b'>', Some(b'=')) => {
                (Kind::Binary, start + 2)
            }
            (byte, _) => (Kind::Punct(byte), start + 1),
        }
    }

    fn number_end(&self, start: usize) -> usize {
        let mut end = word_end(self.text, start);
        while let Some([b'\'' | b'.', next]) = self.text.get(end..end + 2)
            && next.is_ascii_hexdigit()
        {
            end = word_end(self.text, end + 1);
        }
        end
    }

    fn directive_end(&self, mut at: usize) -> usize {
        let text = self.text;
        if self.dialect == Dialect::CSharp {
            return line_end(text, at);
        }
        while let Some(offset) = memchr3(b'\n', b'/', b'"', &text[at..]) {
            at += offset;
            at = match text[at] {
                b'\n' if !is_continued(text, at) => return at,
                b'"' if !matches!(text[at - 1], b'\'' | b'\\') => quoted_end(text, at),
                _ => comment_end(text, at).unwrap_or(at + 1),
            };
        }
        text.len()
    }

    /// The end of a C# string of any sort.
    fn csharp_end(&self, quote: usize) -> usize {
        let text = self.text;
        let quotes_at = |at: usize| text[at..].iter().take_while(|&&byte| byte == b'"').count();
        let is_verbatim = matches!(text[..quote], [.., b'@'] | [.., b'@', b'$']);
        let is_interpolated = matches!(text[..quote], [.., b'$'] | [.., b'$', b'@']);
        let fence = quotes_at(quote);
        if fence >= 3 && !is_verbatim {
            let mut at = quote + fence;
            while let Some(offset) = memchr(b'"', &text[at..]) {
                let run = quotes_at(at + offset);
                at += offset + run;
                if run >= fence {
                    return at;
                }
            }
            return text.len();
        }
        let mut at = quote + 1;
        while let Some(&byte) = text.get(at) {
            let is_doubled = text.get(at + 1) == Some(&byte);
            at = match byte {
                b'"' if is_verbatim && is_doubled => at + 2,
                b'"' => return at + 1,
                b'\n' if !is_verbatim => return at,
                b'\\' if !is_verbatim => at + 2,
                b'{' if is_doubled => at + 2,
                b'{' if is_interpolated => self.hole_end(at + 1),
                _ => at + 1,
            };
        }
        text.len()
    }

    /// The end of the code in an interpolated string, which a format may follow.
    fn hole_end(&self, at: usize) -> usize {
        if self.interpolation == MAX_INTERPOLATION {
            return at;
        }
        let mut inner =
            Self { at, starts_line: false, interpolation: self.interpolation + 1, ..*self };
        let mut depth = 0;
        let last = inner.find(|token| {
            depth += token.kind.nesting();
            depth < 0 || (depth == 0 && token.kind == Kind::Punct(b':'))
        });
        last.map_or(self.text.len(), |token| token.end as usize)
    }
}
