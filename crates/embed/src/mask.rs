//! Hides keys and tokens in a text that is about to leave the machine.
//!
//! Masking too much costs a little meaning, and too little costs a key, so the shapes are generous.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex, RegexBuilder};

const MASK: &[u8] = b"[secret]";

/// What is hidden is a shape's first group, or else all of it. Earlier shapes are applied first.
const SHAPES: &[&str] = &[
    // A private key, and the end of one that starts before the text does.
    r"(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(.*?)-----END",
    r#"([A-Za-z0-9+/=]+)(?:\\[nr]|[\s"'+,])*-----END [A-Z0-9 ]*PRIVATE KEY"#,
    // Tokens that their issuers mark with a prefix.
    concat!(
        r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}",
        r"|gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}|gl(?:pat|dt|rt|ptt)-[\w.-]{20,}",
        r"|(?:xox[a-z]|xapp)-[\w-]{10,}|[sr]k_(?:live|test)_\w{16,}|whsec_[\w+/=]{24,}",
        r"|AIza[\w-]{35}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}|\bsk-[\w-]{20,}",
        r"|(?:hf|npm|gsk|shpat|shpss|do[opr]_v1)_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}",
        r"|dckr_pat_[\w-]{20,}|hv[sb]\.[\w-]{24,}|SG\.[\w-]{20,}\.[\w-]{20,}",
        r"|AGE-SECRET-KEY-1[A-Z0-9]{50,}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*",
    ),
    r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,})",
    // A password in a URL, a header or a connection string.
    r#"://[^\s:/@"']*:([^\s/"']+)@"#,
    r"\b(?:Bearer|Basic) +([A-Za-z]*[0-9._~+/=-][\w.~+/=-]{14,}|[\w.~+/=-]{20,})",
    r#"(?i)[;?&](?:password|pwd|accountkey|sharedaccesskey|sig|(?:access_)?token|api_?key)=([^\s;&"']{6,})"#,
    // A value under a telling name: in quotes, or else alone on the rest of its line.
    concat!(
        r"(?im)(?:secret|passw(?:or)?d|passphrase|(?:api|access|private|auth|signing)[_.-]?key|token)",
        r#"(?:[_.-]?(?:access[_.-]?)?key)?["'\]]*(?: *: *&?\w+)? *(?::=|=>|[:=]) *"#,
        r#"(?:[a-z]?["'`]([^\s"'`]{8,}[^\n"'`]*)|([\w+/=-]*[0-9][\w+/=-]{7,}|[\w+/=-]{7,}[0-9][\w+/=-]*)\r?$)"#,
    ),
    // A line from the middle of a key.
    r"[A-Za-z0-9+/]{64,}={0,2}",
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let compile = |shape: &&str| RegexBuilder::new(shape).unicode(false).build();
    SHAPES.iter().map(|shape| compile(shape).expect("the shapes are fixed and tested")).collect()
});

/// `text`, with all that has the shape of a secret replaced.
pub(crate) fn mask(text: &str) -> String {
    let hide = |found: &Captures| {
        let whole = found.get_match();
        let secret = found.iter().skip(1).flatten().next().unwrap_or(whole);
        let (start, end) = (secret.start() - whole.start(), secret.end() - whole.start());
        [&whole.as_bytes()[..start], MASK, &whole.as_bytes()[end..]].concat()
    };
    let apply = |bytes: Vec<u8>, pattern: &Regex| pattern.replace_all(&bytes, hide).into_owned();
    String::from_utf8_lossy(&PATTERNS.iter().fold(text.into(), apply)).into_owned()
}

#[cfg(test)]
mod tests {
    use super::mask;

    /// Made here, so that no scanner takes this file for a leak.
    fn filler(length: usize) -> String {
        "Q7X2M9".chars().cycle().take(length).collect()
    }

    #[test]
    fn tokens_are_known_by_their_prefixes() {
        for (prefix, length) in [
            ("AKIA", 16),
            ("ghp_", 36),
            ("github_pat_", 82),
            ("glpat-", 20),
            ("xoxb-", 40),
            ("sk_live_", 24),
            ("sk-proj-", 48),
            ("AIza", 35),
            ("hf_", 34),
            ("npm_", 36),
            ("eyJhbGciOiJub25l.eyJzdWIiOiJhZGEi.", 43),
        ] {
            let text = format!("connect('é', \"{prefix}{}\")", filler(length));
            assert_eq!(mask(&text), "connect('é', \"[secret]\")", "{prefix}");
        }
    }

    #[test]
    fn values_are_known_by_their_places() {
        for place in [
            "postgres://ada:§@db/shop",
            "Authorization: Bearer §\n",
            "SECRET_KEY = '§'",
            "const API_KEY: &str = \"§\";",
            "{\"password\": \"§\"}",
            "env['AUTH_TOKEN'] = b'§'",
            "aws_secret_access_key = §\r\nregion = eu",
            "db:\n  password: §\n",
            "Server=db;Password=§;Pooling=true",
            "https://hooks.slack.com/services/§",
        ] {
            assert_eq!(mask(&place.replace('§', &filler(24))), place.replace('§', "[secret]"));
        }
    }

    #[test]
    fn a_phrase_is_hidden_whole() {
        assert_eq!(mask("passphrase = 'purposeful blue heron' # é"), "passphrase = '[secret]' # é");
    }

    #[test]
    fn no_window_on_a_private_key_shows_any_of_it() {
        let edge = |word| format!("-----{word} RSA PRIVATE KEY-----");
        let lines = [edge("BEGIN"), filler(64), filler(64), filler(22), edge("END")];
        for separator in ["\n", "\\n", "\\n\" +\n  \""] {
            for (start, end) in [(0, 5), (0, 3), (1, 3), (2, 5), (3, 5)] {
                let masked = mask(&lines[start..end].join(separator));
                assert!(!masked.contains("Q7"), "{masked}");
            }
        }
    }

    #[test]
    fn ordinary_code_is_left_alone() {
        for code in [
            "token = self.lexer.next_token()",
            "password = form.cleaned_data['password']",
            "let access_token = refreshed_token\n",
            "if token == \"semicolon\" { task-runner-configuration-file }",
            "see http://localhost:8080/docs and mail ada@example.com",
            "Basic authentication needs a Bearer token.",
        ] {
            assert_eq!(mask(code), code);
        }
    }
}
