//! What code says once everything is taken out that a formatter may change: layout, comments, the
//! style of quotes, optional separators and idle parentheses.

use codefathom_languages::Dialect;
use codefathom_model::Span;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    code::{File, Token, placed_tokens},
    error::Result,
};

/// Keywords after which a whole expression starts.
const LEADS: [&str; 11] =
    ["assert", "del", "elif", "except", "for", "if", "in", "return", "while", "with", "yield"];
/// Keywords that join two expressions.
const JOINS: [&str; 9] = ["and", "as", "else", "if", "in", "instanceof", "is", "not", "or"];

/// Keywords that start a block in Python.
const BLOCKS: [&str; 13] = [
    "async", "case", "class", "def", "elif", "else", "except", "finally", "for", "if", "try",
    "while", "with",
];

/// A token that counts.
pub(super) struct Word<'t> {
    pub start: u32,
    pub text: &'t str,
    /// Stands for its text, in any style of quotes.
    pub digest: u64,
    /// How many blocks deep its line is, if it starts one and indentation has meaning.
    pub level: Option<u32>,
    token: Token,
    starts_line: bool,
}

/// The tokens of a file that count, in order.
pub(super) fn words<'t>(file: &'t File) -> Result<Vec<Word<'t>>> {
    let (text, dialect) = (file.source()?.all(), file.dialect());
    let (mut words, mut blocks, mut end) = (Vec::new(), Blocks::default(), 0);
    for (token, span) in placed_tokens(text, file.info.language) {
        let (gap, spelled) = (Span::new(end, span.start).text(text), span.text(text));
        end = span.end;
        if spelled == "\\\n" {
            continue;
        }
        let indent = gap.rsplit_once('\n').map(|it| it.1).or(words.is_empty().then_some(""));
        let level = blocks.enter(spelled, indent).filter(|_| dialect.name == "python");
        let is_quoted = token == Token::Literal && spelled.starts_with(['"', '\'']);
        let digest = match is_quoted && dialect.is_dynamic {
            true => !xxh3_64(unquoted(spelled).as_bytes()),
            false => xxh3_64(spelled.as_bytes()),
        };
        let starts_line = level.is_some() || indent.is_some() && dialect.name != "python";
        words.push(Word { start: span.start, text: spelled, digest, level, token, starts_line });
    }
    let mut is_idle = idle_separators(&words, dialect);
    if dialect.is_dynamic {
        mark_idle_parentheses(&words, &mut is_idle);
    }
    if dialect.name == "go" {
        mark_import_groups(&words, &mut is_idle);
    }
    let (mut is_idle, mut level) = (is_idle.into_iter(), None);
    words.retain_mut(|word| {
        // A statement may start with a word that is dropped.
        level = level.or(word.level);
        let counts = is_idle.next() == Some(false);
        word.level = level.take_if(|_| counts);
        counts
    });
    Ok(words)
}

/// Follows indentation as Python does.
#[derive(Default)]
struct Blocks {
    indents: Vec<usize>,
    brackets: usize,
    /// Whether the statement is one that a colon continues with a block.
    opens_block: bool,
    /// The level of a statement that may start on the same line.
    next: Option<u32>,
}

impl Blocks {
    /// The level of the statement that `token` starts, if it does.
    fn enter(&mut self, token: &str, indent: Option<&str>) -> Option<u32> {
        let mut level = self.next.take();
        if let Some(width) = indent.filter(|_| self.brackets == 0).map(str::len) {
            self.indents.retain(|&outer| outer < width);
            self.indents.push(width);
            (level, self.opens_block) = (Some(self.indents.len() as u32), BLOCKS.contains(&token));
        }
        match token {
            _ if is_opener(token) => self.brackets += 1,
            _ if is_closer(token) => self.brackets = self.brackets.saturating_sub(1),
            ":" if self.brackets == 0 && self.opens_block => {
                self.next = Some(self.indents.len() as u32 + 1);
            }
            ";" => self.next = Some(self.indents.len() as u32 + u32::from(self.opens_block)),
            _ => {}
        }
        level
    }
}

fn unquoted(string: &str) -> String {
    let is_triple =
        string.len() >= 6 && (string.starts_with("\"\"\"") || string.starts_with("'''"));
    let quotes = if is_triple { 3 } else { 1 };
    string[quotes..string.len() - quotes].replace("\\'", "'").replace("\\\"", "\"")
}

fn is_opener(token: &str) -> bool {
    matches!(token, "(" | "[" | "{")
}

fn is_closer(token: &str) -> bool {
    matches!(token, ")" | "]" | "}")
}

/// The text of the word at `position`; empty beyond either end.
fn text_at<'t>(words: &[Word<'t>], position: usize) -> &'t str {
    words.get(position).map_or("", |it| it.text)
}

/// For each word, whether it is a separator that may as well be left out.
fn idle_separators(words: &[Word], dialect: &Dialect) -> Vec<bool> {
    // For each open bracket, whether a lone comma in it would make a tuple.
    let (mut may_be_single, mut is_idle) = (Vec::new(), Vec::with_capacity(words.len()));
    for (at, word) in words.iter().enumerate() {
        let (before, next) = (text_at(words, at.wrapping_sub(1)), text_at(words, at + 1));
        if is_opener(word.text) {
            let has_tuples = matches!(dialect.name, "python" | "rust");
            may_be_single.push(has_tuples && word.text == "(" && !follows_callee(words, at));
        } else if is_closer(word.text) {
            may_be_single.pop();
        }
        is_idle.push(match word.text {
            "," => {
                let is_first = may_be_single.last_mut().is_some_and(std::mem::take);
                (is_closer(next) && !is_first) || matches!(next, ">" | ";")
            }
            ";" => dialect.is_dynamic || dialect.name == "go",
            "|" => dialect.name == "script" && matches!(before, "=" | ":" | "(" | "<" | ","),
            _ => false,
        });
    }
    is_idle
}

/// Whether the parenthesis at `at` opens arguments or parameters.
fn follows_callee(words: &[Word], at: usize) -> bool {
    let is_callee = |it: &Word| match it.token {
        Token::Word => !LEADS.contains(&it.text) && !JOINS.contains(&it.text),
        _ => matches!(it.text, ")" | "]" | ">" | "!"),
    };
    words[at].level.is_none() && words.get(at.wrapping_sub(1)).is_some_and(is_callee)
}

/// Marks the parentheses around a whole expression, and around an arrow function's one parameter.
fn mark_idle_parentheses(words: &[Word], is_idle: &mut [bool]) {
    // Each open bracket, and whether it holds a comma.
    let mut open = Vec::new();
    for (at, word) in words.iter().enumerate() {
        match word.text {
            "(" | "[" | "{" => open.push((at, false)),
            "," => open.last_mut().into_iter().for_each(|it| it.1 = true),
            ")" | "]" | "}" if let Some((start, is_list)) = open.pop() => {
                let (before, next) =
                    (text_at(words, start.wrapping_sub(1)), text_at(words, at + 1));
                let is_arrow = (next, text_at(words, at + 2)) == ("=", ">");
                let is_target = (before, next) == ("for", "in")
                    || next == "=" && !matches!(text_at(words, at + 2), "=" | ">");
                let is_list_anyway =
                    is_target || matches!(before, "return" | "yield" | "with" | "=");
                let is_whole = (words[start].level.is_some() || starts_expression(words, start))
                    && (is_target || words.get(at + 1).is_none_or(ends_expression))
                    && (!is_list || is_list_anyway)
                    && at > start + 1;
                if word.text == ")" && (is_whole || is_arrow && at == start + 2) {
                    (is_idle[start], is_idle[at]) = (true, true);
                }
            }
            _ => {}
        }
    }
}

/// Marks what is written around Go's imports, which are the same alone or in a group.
fn mark_import_groups(words: &[Word], is_idle: &mut [bool]) {
    for at in (0..words.len()).filter(|&it| words[it].text == "import") {
        let length = words[at..].iter().position(|it| it.text == ")");
        let length = length.filter(|_| text_at(words, at + 1) == "(");
        is_idle[at..=at + length.unwrap_or(0)].fill(true);
    }
}

fn starts_expression(words: &[Word], at: usize) -> bool {
    match [2, 1].map(|back| text_at(words, at.wrapping_sub(back))) {
        ["=" | "!" | "<" | ">", "="] | [".", _] => false,
        ["=", ">"] | [_, "=" | "(" | "[" | "," | ":" | "?"] => true,
        [_, word] => LEADS.contains(&word),
    }
}

fn ends_expression(next: &Word) -> bool {
    let starts_statement =
        next.token != Token::Mark && !matches!(next.text, "as" | "in" | "instanceof");
    matches!(next.text, ")" | "]" | "}" | "," | ";" | ":")
        || next.level.is_some()
        || next.starts_line && starts_statement
}
