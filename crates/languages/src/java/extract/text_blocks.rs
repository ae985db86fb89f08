//! The grammar lets a comment start in a text block, and that may run past the block's end.

use std::ops::Range;

const FENCE: &[u8] = b"\"\"\"";

/// `text` with a space for the first slash of each `/*` and `//` in a text block, if it has one.
pub fn without_comment_marks(text: &str) -> Option<String> {
    let (bytes, mut blanked) = (text.as_bytes(), None);
    for at in blocks(bytes).flatten().filter(|&at| matches!(bytes[at..], [b'/', b'/' | b'*', ..])) {
        blanked.get_or_insert_with(|| bytes.to_vec())[at] = b' ';
    }
    String::from_utf8(blanked?).ok()
}

fn blocks(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at;
            at = match text.get(at..)? {
                rest if rest.starts_with(FENCE) => {
                    at = after(text, at + FENCE.len(), FENCE, true);
                    return Some(start..at);
                }
                [quote @ (b'"' | b'\''), ..] => after(text, at + 1, &[*quote], true),
                [b'/', b'/', ..] => after(text, at + 2, b"\n", false),
                [b'/', b'*', ..] => after(text, at + 2, b"*/", false),
                _ => at + 1,
            };
        }
    })
}

/// The offset after the next `closer`, or the end of the text.
fn after(text: &[u8], mut at: usize, closer: &[u8], has_escapes: bool) -> usize {
    while let Some(rest @ [first, ..]) = text.get(at..) {
        if rest.starts_with(closer) {
            return at + closer.len();
        }
        at += if has_escapes && *first == b'\\' { 2 } else { 1 };
    }
    text.len()
}
