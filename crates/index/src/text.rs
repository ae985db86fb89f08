//! From a file's bytes to the text that spans refer to.
//!
//! However a file was saved, its text is UTF-8 with `\n` after each line, so nothing later has to
//! know of encodings or line ends. Lines and columns stay what an editor shows.

use std::borrow::Cow;

use codefathom_languages::conflicts;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How far to look for a NUL byte. Git looks as far.
const BINARY_PROBE: usize = 8000;

/// The text of `bytes`; none if they are binary.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let head = &bytes[..bytes.len().min(BINARY_PROBE)];
    let text = match Encoding::for_bom(bytes) {
        Some((encoding, mark)) if encoding == UTF_8 => narrow(&bytes[mark..]),
        Some((encoding, mark)) => encoding.decode_without_bom_handling(&bytes[mark..]).0,
        None if memchr::memchr(0, head).is_none() => narrow(bytes),
        None => match unmarked_utf16(head) {
            Some(encoding) => encoding.decode_without_bom_handling(bytes).0,
            // Source code may have a NUL in a string, but binary data is full of its like.
            None if head.iter().filter(|&&it| is_control(it.into())).count() * 32 > head.len() => {
                return None;
            }
            None => narrow(bytes),
        },
    };
    // UTF-32 starts with the mark of UTF-16.
    (!text.starts_with('\0')).then(|| with_line_feeds(text))
}

/// The encoding that text added to `bytes` should have, and the length of their byte order mark.
pub(crate) fn saved_as(bytes: &[u8]) -> (&'static Encoding, usize) {
    let head = &bytes[..bytes.len().min(BINARY_PROBE)];
    let unmarked = || {
        let has_utf8 = bytes.utf8_chunks().any(|it| !it.valid().is_ascii());
        let is_utf8 = str::from_utf8(bytes).is_ok();
        let wide = memchr::memchr(0, head).and_then(|_| unmarked_utf16(head));
        let declared = || declared_encoding(bytes).filter(|_| !(is_utf8 && has_utf8));
        wide.or_else(declared).unwrap_or(if is_utf8 || has_utf8 { UTF_8 } else { WINDOWS_1252 })
    };
    Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked(), 0))
}

/// The text of the manifest or config at `path`, as a strict parser takes it. Of a merge conflict
/// only our side is left, as the two sides would set one key twice.
pub fn decode_config(path: &str, bytes: &[u8]) -> Option<String> {
    let text = decode(bytes)?;
    let mut text = conflicts::our_side(&text).unwrap_or_else(|| text.into_owned());
    if path.ends_with(".json") {
        // Trailing commas go too. What this can't make sense of is the parser's to report.
        _ = json_strip_comments::strip(&mut text);
    }
    Some(text)
}

/// Text in UTF-8, else in the encoding that it declares, else with stray bytes of Windows-1252.
fn narrow(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    if let Some(encoding) = declared_encoding(bytes).filter(|&it| it != UTF_8) {
        return encoding.decode_without_bom_handling(bytes).0;
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
    }
    text.into()
}

/// What a comment such as `# -*- coding: koi8-r -*-` on the first or second line names.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(BINARY_PROBE)]);
    let head = with_line_feeds(head);
    let mut comments = head.lines().take(2).filter(|line| line.trim_start().starts_with('#'));
    let (_, rest) =
        comments.find_map(|line| line.split_once("coding:").or(line.split_once("coding=")))?;
    let mut words = rest.trim_start().split(|it: char| !it.is_alphanumeric() && !"-_".contains(it));
    let written = words.next()?.to_ascii_lowercase();
    let squeezed = written.replace(['-', '_'], "");
    // Python's names that the web's list lacks.
    let usual = match squeezed.as_str() {
        "cp874" => "windows-874",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        "maccyrillic" => "x-mac-cyrillic",
        "macroman" => "macintosh",
        other => other,
    };
    let labels = [&written, &written.replace('_', "-"), usual];
    let encoding = labels.iter().find_map(|label| Encoding::for_label(label.as_bytes()))?;
    encoding.is_ascii_compatible().then_some(encoding)
}

/// The byte order in which `head` has no control characters and a fair share of ASCII, if any.
fn unmarked_utf16(head: &[u8]) -> Option<&'static Encoding> {
    let pairs = head.as_chunks().0;
    let ascii = |unit: fn([u8; 2]) -> u16| {
        pairs.iter().try_fold(0, |count, &pair| match unit(pair) {
            unit if is_control(unit) => None,
            unit => Some(count + usize::from(unit < 0x80)),
        })
    };
    let (little, big) = (ascii(u16::from_le_bytes), ascii(u16::from_be_bytes));
    (little.max(big)? * 4 > pairs.len()).then_some(if little > big { UTF_16LE } else { UTF_16BE })
}

/// Whether a character is one of those that text has no use for.
fn is_control(unit: u16) -> bool {
    matches!(unit, 0..=0x08 | 0x0E..=0x19)
}

/// `text` with `\n` for every line end, and without the Ctrl-Z that DOS puts after the last.
fn with_line_feeds(text: Cow<'_, str>) -> Cow<'_, str> {
    let content = text.trim_end_matches('\x1a');
    let mut returns = memchr::memchr_iter(b'\r', content.as_bytes()).peekable();
    if returns.peek().is_none() && content.len() == text.len() {
        return text;
    }
    let (mut plain, mut start) = (String::with_capacity(content.len()), 0);
    for at in returns {
        plain += &content[start..at];
        start = at + 1;
        if !content[start..].starts_with('\n') {
            plain.push('\n');
        }
    }
    (plain + &content[start..]).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_what_editors_save() {
        for (bytes, text) in [
            (&b"\xEF\xBB\xBFa\r\nb\rc\n\x1a"[..], "a\nb\nc\n"),
            (b"caf\xE9 = '\x80 \xC3\xA9'", "café = '€ é'"),
            (b"\xFF\xFEa\0\xE9\0", "aé"),
            (b"\xFE\xFF\0a\0\xE9", "aé"),
            (b"a\0=\0\0\x4E\n\0", "a=一\n"),
            (b"\0a\0=\x4E\0\0\n", "a=一\n"),
            (b"#!/bin/python\r\n# coding=koi8_r\r\n\xD1", "#!/bin/python\n# coding=koi8_r\nя"),
            (b"# -*- coding: cp932 -*-\n\x95\x5C", "# -*- coding: cp932 -*-\n表"),
            (
                b"const separator = '\0'; // Never in a path.",
                "const separator = '\0'; // Never in a path.",
            ),
            (b"# coding: utf-16\n\xE9", "# coding: utf-16\né"),
            (b"\n\n# coding: koi8-r\n\xE9", "\n\n# coding: koi8-r\né"),
        ] {
            assert_eq!(decode(bytes).as_deref(), Some(text));
        }
    }

    #[test]
    fn plain_text_is_not_copied() {
        assert!(matches!(decode("é = 1\n".as_bytes()), Some(Cow::Borrowed(_))));
    }

    #[test]
    fn binary_and_utf32_are_not_text() {
        for bytes in [&b"G@\0\x10"[..], b"\xFF\xFE\0\0a\0\0\0", b"a\0\0\0", b"some text\0 and more"]
        {
            assert_eq!(decode(bytes), None);
        }
    }
}
