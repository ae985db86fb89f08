//! A shorter text with the same tokens, and the way back to the offsets of the whole one.
//!
//! Tree-sitter's lexers take several calls for each character, and block comments, padding and the
//! tails of names are most of a large C or Java project.

use std::{borrow::Cow, ops::Range};

use codefathom_model::Span;

use crate::preprocess::{is_continued, raw_string_end};

/// This much of a word is kept, which is more than any keyword or escape has.
const LONGEST_WORD: usize = 20;
/// The keywords that look like names, of all the grammars that read an abridged text.
const ODD_KEYWORDS: [&[u8]; 14] = [
    b"Cdecl",
    b"FALSE",
    b"Fastcall",
    b"Stdcall",
    b"Thiscall",
    b"and_eq",
    b"co_await",
    b"co_return",
    b"co_yield",
    b"not_eq",
    b"or_eq",
    b"static_assert",
    b"thread_local",
    b"xor_eq",
];
/// Leaving out fewer bytes costs more than reading them.
const SHORTEST_CUT: usize = 4;

pub struct Abridged<'t> {
    pub bytes: Cow<'t, [u8]>,
    cuts: Vec<Cut>,
    /// What was taken for a comment, in the whole text. It may really lie in a string.
    comments: Vec<Span>,
}

struct Cut {
    /// Where it is in the shorter text.
    at: u32,
    /// How many bytes are left out up to there.
    missing: u32,
}

impl<'t> Abridged<'t> {
    /// `text` with nothing left out.
    pub fn whole(text: &'t str) -> Self {
        Self { bytes: text.as_bytes().into(), cuts: Vec::new(), comments: Vec::new() }
    }

    /// For a language with `/* */` comments that do not nest, and in which indentation means nothing.
    pub fn new(text: &'t str) -> Self {
        let text = text.as_bytes();
        let (mut bytes, mut cuts) = (Vec::with_capacity(text.len()), Vec::new());
        let (mut comments, mut copied) = (Vec::new(), 0);
        let mut leave_out = |range: Range<usize>| {
            if range.len() >= SHORTEST_CUT {
                bytes.extend_from_slice(&text[copied..range.start]);
                cuts.push(Cut {
                    at: bytes.len() as u32,
                    missing: (range.end - bytes.len()) as u32,
                });
                copied = range.end;
            }
        };
        let (comment_end, mut at) = (memchr::memmem::Finder::new("*/"), 0);
        while let Some(&byte) = text.get(at) {
            let start = at;
            at += 1;
            if byte.is_ascii_digit() {
                // Any letter of a number may matter, such as the `p` of `0x1.fp3`.
                at +=
                    text[at..].iter().take_while(|&&it| is_word(it) || b".'".contains(&it)).count();
            } else if is_word(byte) {
                at += text[at..].iter().take_while(|&&it| is_word(it)).count();
                if let Some(end) = raw_string_end(text, start..at) {
                    // Its two fences must stay alike.
                    at = end;
                    continue;
                }
                let is_name = at - start > SHORTEST_CUT && is_surely_a_name(text, start..at);
                leave_out(start + if is_name { 1 } else { LONGEST_WORD }..at);
            } else if byte == b'\n' && !is_continued(text, start) {
                at += text[at..].iter().take_while(|it| it.is_ascii_whitespace()).count();
                leave_out(start + 2..at);
            } else if is_blank(byte) {
                at += text[at..].iter().take_while(|&&it| is_blank(it)).count();
                leave_out(start + 1..at);
            } else if byte == b'/' && opens_comment(text, start) {
                let Some(length) = comment_end.find(&text[start + 2..]) else { break };
                at = start + length + 4;
                leave_out(start + 2..at - 2);
                comments.push(Span::new(start as u32, at as u32));
            }
        }
        bytes.extend_from_slice(&text[copied..]);
        Self { bytes: bytes.into(), cuts, comments }
    }

    /// Turns offsets of the shorter text, given in rising order, into those of the whole.
    pub fn restorer(&self) -> impl FnMut(u32) -> u32 {
        let (mut ahead, mut missing) = (&self.cuts[..], 0);
        move |offset| {
            while let [cut, rest @ ..] = ahead
                && cut.at <= offset
            {
                (ahead, missing) = (rest, cut.missing);
            }
            offset + missing
        }
    }

    /// Whether all that was taken for a comment is among those that the parser has `found`.
    pub fn is_borne_out_by(&self, found: &[Span]) -> bool {
        let mut found = found.iter();
        self.comments.iter().all(|taken| found.any(|it| it == taken))
    }
}

/// Without white space before it, `/*` is more often part of a path or a pattern in a string.
fn opens_comment(text: &[u8], at: usize) -> bool {
    text[at..].starts_with(b"/*") && text[..at].last().is_none_or(u8::is_ascii_whitespace)
}

/// Whether one letter can stand for `word`: it is no keyword and no escape, and the letter would be
/// no prefix of a literal.
fn is_surely_a_name(text: &[u8], word: Range<usize>) -> bool {
    let (before, after) = (text[..word.start].last(), text.get(word.end));
    let word = &text[word];
    word.iter().any(|&it| it == b'_' || it.is_ascii_uppercase())
        && !(word.starts_with(b"_") || word.ends_with(b"_t") || ODD_KEYWORDS.contains(&word))
        && before != Some(&b'\\')
        && !matches!(after, Some(b'"' | b'\''))
}

/// Of other characters, only the grammar knows which may be in a name.
fn is_word(byte: u8) -> bool {
    static IS_WORD: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    IS_WORD[usize::from(byte)]
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_comments_and_long_words_are_cut_and_offsets_restored() {
        let text = "/** The größte. */\n\n\n    \nint       a_name_of_more_than_twenty_letters;";
        let abridged = Abridged::new(text);
        assert_eq!(&*abridged.bytes, b"/**/\n\nint a;");
        let mut restore = abridged.restorer();
        let tokens = [(0, 4), (6, 9), (10, 11), (11, 12)]
            .map(|(start, end)| Span::new(restore(start), restore(end)).text(text));
        assert_eq!(
            tokens,
            ["/** The größte. */", "int", "a_name_of_more_than_twenty_letters", ";"]
        );
    }

    #[test]
    fn what_is_not_surely_a_name_or_a_gap_is_kept() {
        let text = "__asm__ uint8_t co_await FALSE return '\\U0001F600' R\"-MY_TAG(a_name)-MY_TAG\" Long_name\"\" // \\\n\na";
        assert_eq!(&*Abridged::new(text).bytes, text.as_bytes());
    }

    #[test]
    fn a_word_that_may_be_a_keyword_loses_only_what_no_keyword_has() {
        let abridged = Abridged::new("__a_word_of_more_than_twenty_letters;");
        assert_eq!(&*abridged.bytes, b"__a_word_of_more_tha;");
    }

    #[test]
    fn a_number_and_a_comment_that_never_closes_are_kept() {
        let text = "0x1.ffffffffffffffffffffffffffffp16383L /*/ b c d e";
        assert_eq!(&*Abridged::new(text).bytes, text.as_bytes());
    }
}
