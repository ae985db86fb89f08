//! From text to words, and from a word to its terms.

/// A longer word is data, such as a hash.
const LONGEST_WORD: usize = 80;
/// So is a longer number.
const LONGEST_NUMBER: usize = 18;

/// The runs of letters, digits and underscores in `text`, each with its offset. Scripts that write no
/// spaces give a word for each character.
pub(crate) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    let all = std::iter::from_fn(move || {
        let mut start = None;
        while let Some(&byte) = text.as_bytes().get(at) {
            let (class, length) = match byte {
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => (Class::Letter, 1),
                0..0x80 => (Class::Gap, 1),
                _ => text[at..].chars().next().map(|it| (Class::of(it), it.len_utf8()))?,
            };
            match (class, start) {
                (Class::Gap | Class::Word, Some(_)) => break,
                (Class::Word, None) => {
                    at += length;
                    return Some((at - length, &text[at - length..at]));
                }
                (Class::Letter, None) => start = Some(at),
                _ => {}
            }
            at += length;
        }
        start.map(|start| (start, &text[start..at]))
    });
    all.filter(|(_, word)| {
        let is_number = word.as_bytes()[0].is_ascii_digit();
        word.len() <= if is_number { LONGEST_NUMBER } else { LONGEST_WORD }
    })
}

enum Class {
    Gap,
    Letter,
    /// A character that is a word by itself.
    Word,
}

impl Class {
    fn of(character: char) -> Self {
        match character {
            '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' => Self::Word,
            _ if character.is_alphanumeric() => Self::Letter,
            _ => Self::Gap,
        }
    }
}

/// The parts of a word in lower case, split at underscores and changes of case.
pub(crate) fn parts(word: &str) -> Vec<String> {
    let mut parts = Vec::new();
    for piece in word.split('_').filter(|piece| !piece.is_empty()) {
        let (mut start, mut before) = (0, None::<char>);
        for (at, next) in piece.char_indices() {
            let rest = &piece[at + next.len_utf8()..];
            // The last capital of `HTTPServer` starts a part, but that of `URLs` does not.
            let starts_word = || rest.starts_with(char::is_lowercase) && rest != "s";
            if next.is_uppercase() && before.is_some_and(|it| !it.is_uppercase() || starts_word()) {
                parts.push(piece[start..at].to_lowercase());
                start = at;
            }
            before = Some(next);
        }
        parts.push(piece[start..].to_lowercase());
    }
    parts
}

/// The term for a name as a whole, which is the same however its parts are joined.
pub(crate) fn whole(name: &str) -> String {
    words(name).flat_map(|(_, word)| parts(word)).collect()
}

/// What a word is found by: its parts, each two neighbours among them, and the whole.
pub(crate) fn terms(word: &str) -> Vec<String> {
    let mut terms = parts(word);
    let count = terms.len();
    if count > 2 {
        terms.extend(terms.windows(2).map(<[String]>::concat).collect::<Vec<_>>());
    }
    if count > 1 {
        terms.push(terms[..count].concat());
    }
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_end_at_punctuation_and_leave_out_data() {
        let text = "a.größe—x_1(404, 0x7fffffff7fffffff7fffffff)日本z";
        let found: Vec<_> = words(text).map(|(_, word)| word).collect();
        assert_eq!(found, ["a", "größe", "x_1", "404", "日", "本", "z"]);
        assert!(words(text).all(|(at, word)| text[at..].starts_with(word)));
    }

    #[test]
    fn a_word_splits_at_case_and_underscores() {
        assert_eq!(parts("parseHTTPHeader2"), ["parse", "http", "header2"]);
        assert_eq!(parts("__MAX_size__"), ["max", "size"]);
        assert_eq!(parts("validURLs"), ["valid", "urls"]);
        assert_eq!(terms("getUser"), ["get", "user", "getuser"]);
        assert_eq!(terms("a_b_c"), ["a", "b", "c", "ab", "bc", "abc"]);
        assert_eq!(whole("#get_User"), "getuser");
    }
}
