//! From a change of a file's text back to its bytes. Only the bytes of what is replaced are touched,
//! so the rest stays as it was saved, whatever mix of encodings and line ends that is.

use codefathom_model::Span;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::{decode, text::saved_as};

/// `bytes` with each span of their text replaced. The spans are in order and apart. None if the
/// file's encoding cannot hold the result.
pub fn splice(bytes: &[u8], replacements: &[(Span, &str)]) -> Option<Vec<u8>> {
    let (text, (encoding, mark)) = (decode(bytes)?, saved_as(bytes));
    let endings = ["\r\n", "\n", "\r"].map(|it| encode(encoding, it).unwrap_or_default());
    let mut cursor = Cursor { rest: &bytes[mark..], encoding, endings: &endings, ending: None };
    let (mut spliced, mut expected, mut done) = (bytes[..mark].to_vec(), String::new(), 0);
    for &(span, new) in replacements {
        let kept = text.get(done..span.start as usize)?;
        spliced.extend(cursor.pass(kept)?);
        let (mut ahead, mut old_lines) =
            (cursor, text[span.start as usize..].split_inclusive('\n'));
        let mut replaced_lines = span.text(&text).matches('\n').count().max(1);
        for line in new.split_inclusive('\n') {
            spliced.extend(encode(encoding, line.trim_end_matches('\n'))?);
            if line.ends_with('\n') {
                // A line ends as the one that it replaces did, or else as the nearest.
                if replaced_lines > 0 {
                    ahead.pass(old_lines.next().unwrap_or_default())?;
                    replaced_lines -= 1;
                }
                spliced.extend(ahead.ending.unwrap_or(&endings[1]));
            }
        }
        cursor.pass(span.text(&text))?;
        expected.extend([kept, new]);
        done = span.end as usize;
    }
    spliced.extend(cursor.rest);
    expected += text.get(done..)?;
    (decode(&spliced)? == expected).then_some(spliced)
}

/// A place in a file's bytes, which moves along with its text.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    rest: &'a [u8],
    encoding: &'static Encoding,
    endings: &'a [Vec<u8>; 3],
    /// The last line end that it passed.
    ending: Option<&'a [u8]>,
}

impl<'a> Cursor<'a> {
    /// Moves over `text`, and returns the bytes that stand for it.
    fn pass(&mut self, text: &str) -> Option<&'a [u8]> {
        let start = self.rest;
        for next in text.chars() {
            let width = self.width(next)?;
            self.rest = self.rest.get(width..)?;
        }
        Some(&start[..start.len() - self.rest.len()])
    }

    fn width(&mut self, next: char) -> Option<usize> {
        if next == '\n' {
            self.ending = Some(self.endings.iter().find(|it| self.rest.starts_with(it))?);
            return self.ending.map(<[u8]>::len);
        }
        if [UTF_16LE, UTF_16BE].contains(&self.encoding) {
            return Some(2 * next.len_utf16());
        }
        if next.is_ascii() {
            return Some(1);
        }
        let spelled = next.encode_utf8(&mut [0; 4]).to_owned();
        let decoded =
            |bytes| self.encoding.decode_without_bom_handling_and_without_replacement(bytes);
        let is_it = |bytes| decoded(bytes).is_some_and(|it| it == spelled);
        // What nothing decodes to is a stray byte.
        Some((1..=4).find(|&width| self.rest.get(..width).is_some_and(is_it)).unwrap_or(1))
    }
}

fn encode(encoding: &'static Encoding, text: &str) -> Option<Vec<u8>> {
    if encoding == UTF_8 {
        Some(text.into())
    } else if encoding == UTF_16LE {
        Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect())
    } else if encoding == UTF_16BE {
        Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect())
    } else {
        let (bytes, _, is_lossy) = encoding.encode(text);
        (!is_lossy).then(|| bytes.into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replace(bytes: &[u8], old: &str, new: &str) -> Option<Vec<u8>> {
        let start = decode(bytes).unwrap().find(old).unwrap() as u32;
        splice(bytes, &[(Span::new(start, start + old.len() as u32), new)])
    }

    #[test]
    fn all_else_stays_as_it_was_saved() {
        for (before, new, after) in [
            (&b"\xEF\xBB\xBFa\r\nX\r\nb"[..], "1\n2", &b"\xEF\xBB\xBFa\r\n1\r\n2\r\nb"[..]),
            (b"a\r\nX\nb\r\x1a", "1\n2", b"a\r\n1\n2\nb\r\x1a"),
            (b"\xEF\xBF\xBD X", "1", b"\xEF\xBF\xBD 1"),
            (b"a\rX", "1\n2", b"a\r1\r2"),
            (b"caf\xE9 X", "é", b"caf\xE9 \xE9"),
            (b"\xC3\xA9 \x80 X", "é", b"\xC3\xA9 \x80 \xC3\xA9"),
            (b"\xFF\xFE\xE9\0\r\0\n\0X\0", "1\n", b"\xFF\xFE\xE9\0\r\0\n\x001\0\r\0\n\0"),
            (b"\0a\0=\0X\0\n", "一", b"\0a\0=\x4E\0\0\n"),
            (b"# coding: cp932\n\x95\x5C=X", "表", b"# coding: cp932\n\x95\x5C=\x95\x5C"),
            (b"# coding: koi8-r\nX", "я", b"# coding: koi8-r\n\xD1"),
        ] {
            assert_eq!(replace(before, "X", new).as_deref(), Some(after), "{before:?}");
        }
    }

    #[test]
    fn each_replaced_line_keeps_its_ending() {
        assert_eq!(replace(b"a\r\nb\nc\r\n", "a\nb\n", "1\n2\n3\n").unwrap(), b"1\r\n2\n3\nc\r\n");
    }

    #[test]
    fn what_the_encoding_cannot_hold_is_refused() {
        assert_eq!(replace(b"caf\xE9 X", "X", "表"), None);
        assert_eq!(replace(b"X", "X", "\0\0"), None);
    }
}
