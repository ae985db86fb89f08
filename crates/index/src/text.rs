//! From a file's bytes to the text that spans refer to.

use std::borrow::Cow;

/// How far to look for a NUL byte. Git looks as far.
const BINARY_PROBE: usize = 8000;

/// The text of `bytes`, without a byte order mark; none if they are binary. They are UTF-8 unless a
/// mark says UTF-16, and whatever is invalid becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    match bytes {
        [0xFF, 0xFE, rest @ ..] => Some(utf16(rest, u16::from_le_bytes)),
        [0xFE, 0xFF, rest @ ..] => Some(utf16(rest, u16::from_be_bytes)),
        _ if memchr::memchr(0, &bytes[..bytes.len().min(BINARY_PROBE)]).is_some() => None,
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => {
            // The strict check is several times faster than the lossy one.
            Some(str::from_utf8(rest).map_or_else(|_| String::from_utf8_lossy(rest), Cow::Borrowed))
        }
    }
    .filter(|text| !text.starts_with('\0'))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Cow<'static, str> {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn decodes_what_editors_save() {
        assert_eq!(decode(b"\xEF\xBB\xBFa\r\n").unwrap(), "a\r\n");
        assert_eq!(decode(b"caf\xE9 = 1").unwrap(), "caf\u{FFFD} = 1");
        assert_eq!(decode(b"\xFF\xFEa\0\xE9\0").unwrap(), "aé");
        assert_eq!(decode(b"\xFE\xFF\0a\0\xE9").unwrap(), "aé");
    }

    #[test]
    fn binary_and_utf32_are_not_text() {
        assert_eq!(decode(b"G@\0\x10"), None);
        assert_eq!(decode(b"\xFF\xFE\0\0a\0\0\0"), None);
    }
}
