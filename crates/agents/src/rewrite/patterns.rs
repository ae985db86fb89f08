//! A search's patterns, and whether fathom would find the same lines of a file with them.
//!
//! fathom searches decoded text. The other tools search bytes, and grep's idea of a character comes
//! from a locale. In plain ASCII none of that shows. Any other file is matched in each way that it
//! might be read, and all must agree.

use codefathom_index::decode;
use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};

use super::{
    Doubt, Sure,
    posix::{Beyond, translate},
    search::{Case, Dialect, Search, Tool},
};

#[derive(Clone)]
pub(super) struct Patterns {
    /// As `fathom grep` takes them.
    pub written: Vec<String>,
    own: RegexMatcher,
    /// What the tool may make of them.
    theirs: Vec<RegexMatcher>,
    tool: Tool,
}

impl Patterns {
    pub fn of(search: &Search) -> Sure<Self> {
        let spell = |beyond| match (search.tool, search.dialect.unwrap_or(Dialect::Basic)) {
            (Tool::Ripgrep, _) | (_, Dialect::Fixed) => Ok(search.patterns.clone()),
            (_, dialect) => {
                search.patterns.iter().map(|it| translate(it, dialect, beyond)).collect()
            }
        };
        let written: Vec<String> = spell(Beyond::Nothing)?;
        let own = matcher(search, &written, true)?;
        let mut theirs = vec![own.clone()];
        if search.tool != Tool::Ripgrep {
            check_flags(search, &written, &own)?;
            theirs.push(matcher(search, &written, false)?);
            let widest = spell(Beyond::Everything)?;
            if widest != written {
                theirs.push(matcher(search, &widest, true)?);
            }
        }
        Ok(Self { written, own, theirs, tool: search.tool })
    }

    /// Whether the tool and fathom match the same lines of a file. A binary one is not indexed.
    pub fn agree_on(&self, bytes: &[u8]) -> bool {
        let Some(text) = decode(bytes) else { return true };
        let has_nul = bytes.contains(&0);
        if !has_nul && text.as_bytes() == bytes && (self.theirs.len() == 1 || bytes.is_ascii()) {
            return true;
        }
        let own = found(&self.own, text.as_bytes());
        let unmarked = bytes.strip_prefix(b"\xEF\xBB\xBF").filter(|_| self.tool == Tool::Ripgrep);
        // A NUL makes the tools take a file for binary, and show none of its lines.
        (!has_nul || own.is_empty())
            && self.theirs.iter().all(|theirs| found(theirs, unmarked.unwrap_or(bytes)) == own)
    }
}

/// What `fathom grep` builds, if `unicode` is set.
fn matcher(search: &Search, patterns: &[String], unicode: bool) -> Sure<RegexMatcher> {
    RegexMatcherBuilder::new()
        .multi_line(true)
        .line_terminator(Some(b'\n'))
        .unicode(unicode)
        .case_insensitive(search.case == Case::Any)
        .case_smart(search.case == Case::Smart)
        .word(search.words)
        .whole_line(search.whole_lines)
        .fixed_strings(search.dialect == Some(Dialect::Fixed))
        .build_many(patterns)
        .map_err(|_| Doubt::new("fathom cannot use the pattern"))
}

/// Where grep's and git's flags do not mean what ripgrep's do.
fn check_flags(search: &Search, patterns: &[String], own: &RegexMatcher) -> Sure<()> {
    let names_a_case = |it: &String| it.contains("[:upper:]") || it.contains("[:lower:]");
    let is_unclear = search.case == Case::Any && patterns.iter().any(names_a_case);
    Doubt::unless(!is_unclear, "-i meets a class of one case")?;
    if !search.words {
        return Ok(());
    }
    Doubt::unless(own.is_match(b"") == Ok(false), "-w meets a pattern that matches nothing")?;
    // Git tries only the longest match at each place, though a shorter one may be a word.
    let has_one_reading = |pattern: &String| {
        let is_names = pattern.chars().all(|it| it.is_ascii_alphanumeric() || "_|()".contains(it));
        is_names || !pattern.contains(['*', '+', '?', '{', '|', '^', '$'])
    };
    let is_plain = search.dialect == Some(Dialect::Fixed) || patterns.iter().all(has_one_reading);
    Doubt::unless(search.tool != Tool::Git || is_plain, "git's -w differs for this pattern")
}

/// The numbers of the lines that match.
fn found(matcher: &RegexMatcher, text: &[u8]) -> Vec<usize> {
    if matcher.is_match(text) == Ok(false) {
        return Vec::new();
    }
    let lines = text.strip_suffix(b"\n").unwrap_or(text).split(|&byte| byte == b'\n');
    let matching = lines.enumerate().filter(|(_, line)| matcher.is_match(line) == Ok(true));
    matching.map(|(number, _)| number).collect()
}
