//! A rough lexer for text that the real parsers can't be trusted with: too deep, or broken.
//!
//! It tells code from comments and literals, never fails, and takes linear time. It does not know
//! JSX, and guesses from the token before whether `/` starts a regular expression.

use memchr::{memchr, memchr2, memchr3, memmem};

/// The lexical rules that a text follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// TypeScript or JavaScript.
    Script,
    /// Python.
    Python,
}

/// What a token is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An opening bracket, also that of `${`.
    Open,
    /// A closing bracket.
    Close,
    /// A name, keyword or number.
    Word,
    /// A string, a regular expression or a piece of a template.
    Literal,
    /// Any other punctuation.
    Operator,
}

/// A token and its place.
#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a [u8],
    pub start: usize,
    /// Whether a line break separates it from the token before.
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Whether an expression can end with it.
    pub fn ends_operand(&self) -> bool {
        match self.kind {
            Kind::Close | Kind::Literal => true,
            Kind::Word => !takes_operand(self.text),
            Kind::Open | Kind::Operator => false,
        }
    }
}

/// Whether `word` is a keyword, in either syntax, after which more must follow.
#[rustfmt::skip]
pub fn takes_operand(word: &[u8]) -> bool {
    matches!(
        word,
        b"and" | b"as" | b"await" | b"case" | b"delete" | b"do" | b"else" | b"extends" | b"if"
            | b"in" | b"infer" | b"instanceof" | b"is" | b"keyof" | b"lambda" | b"new" | b"not"
            | b"or" | b"readonly" | b"return" | b"satisfies" | b"throw" | b"typeof" | b"unique"
            | b"void" | b"yield"
    )
}

/// The bracket that closes `opener`.
pub fn closer_of(opener: u8) -> u8 {
    match opener {
        b'(' => b')',
        b'[' => b']',
        _ => b'}',
    }
}

/// The tokens of a text, without its comments.
pub struct Tokens<'a> {
    text: &'a [u8],
    syntax: Syntax,
    position: usize,
    /// Where quotes and comment marks stop being believed.
    blind_from: usize,
    /// The end of a line that holds no further regular expression.
    pub no_regex_until: usize,
    previous: Option<Token<'a>>,
    /// For each open brace, whether it belongs to a template.
    braces: Vec<bool>,
    resumes_template: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, syntax: Syntax) -> Self {
        Self {
            text: text.as_bytes(),
            syntax,
            position: 0,
            blind_from: usize::MAX,
            no_regex_until: 0,
            previous: None,
            braces: Vec::new(),
            resumes_template: false,
        }
    }

    /// Reads everything from `offset` on as code, whatever it looks like.
    pub fn blind_from(self, offset: usize) -> Self {
        Self { blind_from: offset, ..self }
    }

    fn rest(&self) -> &'a [u8] {
        self.text.get(self.position..).unwrap_or_default()
    }

    /// Skips white space and comments, and says whether they hold a line break.
    #[inline]
    fn skip_trivia(&mut self) -> bool {
        let mut saw_break = self.position == 0;
        loop {
            let rest = self.rest();
            let sees = self.position < self.blind_from;
            self.position += match (rest, self.syntax) {
                ([b' ' | b'\t' | b'\x0c', ..], _) => 1,
                ([b'\n' | b'\r', ..], _) => {
                    saw_break = true;
                    1
                }
                ([b'\\', b'\n', ..], Syntax::Python) => 2,
                ([b'\\', b'\r', b'\n', ..], Syntax::Python) => 3,
                ([b'#', ..], Syntax::Python) | ([b'/', b'/', ..], Syntax::Script) if sees => {
                    line_length(rest)
                }
                ([b'/', b'*', body @ ..], Syntax::Script) if sees => {
                    let length = memmem::find(body, b"*/").map_or(rest.len(), |end| end + 4);
                    saw_break |= memchr(b'\n', &rest[..length]).is_some();
                    length
                }
                _ => return saw_break,
            };
        }
    }

    /// The kind and length of the token at the start of `rest`.
    #[inline]
    fn classify(&mut self, rest: &[u8]) -> (Kind, usize) {
        let sees = self.position < self.blind_from;
        let is_script = self.syntax == Syntax::Script;
        match *rest {
            [b'{', ..] => {
                let after_dollar = |token: Token<'_>| {
                    token.kind == Kind::Literal && token.text.ends_with(b"$") && is_script
                };
                self.braces.push(self.previous.is_some_and(after_dollar));
                (Kind::Open, 1)
            }
            [b'}', ..] => {
                self.resumes_template = self.braces.pop() == Some(true) && sees;
                (Kind::Close, 1)
            }
            [b'(' | b'[', ..] => (Kind::Open, 1),
            [b')' | b']', ..] => (Kind::Close, 1),
            [b'`', ..] if sees && is_script => (Kind::Literal, 1 + template_length(&rest[1..])),
            [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] if sees && !is_script => {
                (Kind::Literal, long_string_length(rest))
            }
            [b'"' | b'\'', ..] if sees => (Kind::Literal, string_length(rest)),
            [b'/', ..] if sees && is_script && self.may_start_regex() => match regex_length(rest) {
                Some(length) => (Kind::Literal, length),
                None => {
                    self.no_regex_until = self.position + line_length(rest);
                    (Kind::Operator, 1)
                }
            },
            [first, ..] if is_word(first) => {
                (Kind::Word, rest.iter().position(|&it| !is_word(it)).unwrap_or(rest.len()))
            }
            [b'=' | b'!', b'=', b'=', ..] | [b'.', b'.', b'.', ..] => (Kind::Operator, 3),
            [b'=' | b'!' | b'<' | b'>', b'=', ..]
            | [b'=', b'>', ..]
            | [b'&', b'&', ..]
            | [b'|', b'|', ..]
            | [b'*', b'*', ..]
            | [b'?', b'?' | b'.', ..] => (Kind::Operator, 2),
            _ => (Kind::Operator, 1),
        }
    }

    fn may_start_regex(&self) -> bool {
        self.position >= self.no_regex_until
            && self.previous.is_none_or(|token| !token.ends_operand() && token.text != b"<")
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        let resumes_template = std::mem::take(&mut self.resumes_template);
        let starts_line = !resumes_template && self.skip_trivia();
        let (start, rest) = (self.position, self.rest());
        if rest.is_empty() {
            return None;
        }
        let (kind, length) = match resumes_template {
            true => (Kind::Literal, template_length(rest)),
            false => self.classify(rest),
        };
        self.position += length;
        self.previous = Some(Token { kind, text: &rest[..length], start, starts_line });
        self.previous
    }
}

/// Whether `byte` can be part of a name or a number.
#[inline]
pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn line_length(text: &[u8]) -> usize {
    memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

/// The length of a string up to its closing quote, or to the end of the line if it has none.
fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(skipped) = text.get(at..).and_then(|rest| memchr3(text[0], b'\\', b'\n', rest)) {
        at += skipped;
        match text[at..] {
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', ..] => at += 2,
            [b'\n', ..] => return at,
            _ => return at + 1,
        }
    }
    text.len()
}

fn long_string_length(text: &[u8]) -> usize {
    let mut at = 3;
    while let Some(skipped) = text.get(at..).and_then(|rest| memchr2(text[0], b'\\', rest)) {
        at += skipped;
        if text[at..].starts_with(&text[..3]) {
            return at + 3;
        }
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len()
}

/// The length of a template's text up to and with its closing mark, or the `$` of a `${`.
fn template_length(text: &[u8]) -> usize {
    let mut at = 0;
    while let Some(skipped) = text.get(at..).and_then(|rest| memchr3(b'`', b'\\', b'$', rest)) {
        at += skipped;
        match text[at..] {
            [b'`', ..] | [b'$', b'{', ..] => return at + 1,
            [b'\\', ..] => at += 2,
            _ => at += 1,
        }
    }
    text.len()
}

fn regex_length(text: &[u8]) -> Option<usize> {
    let (mut at, mut in_class) = (1, false);
    loop {
        match text.get(at)? {
            b'\n' | b'\r' => return None,
            b'\\' => at += 1,
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' if !in_class => return Some(at + 1),
            _ => {}
        }
        at += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spaced(text: &str, syntax: Syntax) -> String {
        let tokens = Tokens::new(text, syntax).map(|token| &text[token.start..token.end()]);
        tokens.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn scripts_hide_brackets_in_literals_and_comments() {
        let text = r#"a/b/(/[/(]/g,'\'(')/*(*/+`(${{c}}[`// {"#;
        assert_eq!(
            spaced(text, Syntax::Script),
            r"a / b / ( /[/(]/ g , '\'(' ) + `($ { { c } } [`"
        );
    }

    #[test]
    fn a_short_string_ends_with_its_line_and_a_long_one_does_not() {
        assert_eq!(spaced("'(\nf('''(\n')''')#(", Syntax::Python), "'( f ( '''(\n')''' )");
    }
}
