//! The lines of a project that match regular expressions, found with ripgrep's libraries.

use std::{io, ops::Range};

use codefathom_index::{Snapshot, decode};
use codefathom_model::FileId;
use grep_matcher::Matcher;
use grep_regex::RegexMatcher;
use grep_searcher::{Searcher, SearcherBuilder, sinks};
use rayon::prelude::*;

/// A longer line is shown as a window of this many characters.
const WIDTH: usize = 200;
/// How many of them come before the match.
const LEAD: usize = 60;

/// What tells the wanted lines from the rest.
pub(super) struct Sieve {
    pub matcher: RegexMatcher,
    pub invert: bool,
}

impl Sieve {
    /// For each of `files`, the numbers of its first `most` wanted lines. A binary file has none.
    pub fn sift(
        &self,
        snapshot: &dyn Snapshot,
        files: &[FileId],
        most: usize,
    ) -> Vec<io::Result<Vec<u32>>> {
        // A matcher that threads share makes them queue for its scratch space.
        let tools = || (self.searcher(), self.matcher.clone(), Vec::new());
        let sift = |(searcher, matcher, bytes): &mut (Searcher, RegexMatcher, _), &file| {
            snapshot.read_now(file, bytes)?;
            let (text, mut lines) = (decode(bytes).unwrap_or_default(), Vec::new());
            let sink = sinks::Bytes(|line, _| {
                lines.push(line as u32);
                Ok(lines.len() < most)
            });
            searcher.search_slice(&*matcher, text.as_bytes(), sink)?;
            Ok(lines)
        };
        files.par_iter().map_init(tools, sift).collect()
    }

    fn searcher(&self) -> Searcher {
        SearcherBuilder::new().invert_match(self.invert).bom_sniffing(false).build()
    }

    /// The bytes of the first match in a line, or none if the line is not wanted. An inverted
    /// search has an empty match at the start.
    pub fn locate(&self, line: &str) -> Option<Range<usize>> {
        let found = self.matcher.find(line.as_bytes()).ok()?;
        match (found, self.invert) {
            // A pattern can turn Unicode off, and match half a character.
            (Some(it), false) => {
                Some(line.floor_char_boundary(it.start())..line.ceil_char_boundary(it.end()))
            }
            (None, true) => Some(0..0),
            _ => None,
        }
    }
}

/// `line`, or the part of it around `found` with its cuts marked; and where `found` is in that.
pub(super) fn window(line: &str, found: Range<usize>) -> (String, Range<usize>) {
    let back = |from: usize, count: usize| {
        line[..from].char_indices().nth_back(count - 1).map_or(0, |(at, _)| at)
    };
    let start = back(found.start, LEAD).min(back(line.len(), WIDTH));
    let end = line[start..].char_indices().nth(WIDTH).map_or(line.len(), |(at, _)| start + at);
    let mark = |is_cut| if is_cut { "…" } else { "" };
    let (before, after) = (mark(start > 0), mark(end < line.len()));
    let moved = |at: usize| at.min(end) - start + before.len();
    (format!("{before}{}{after}", &line[start..end]), moved(found.start)..moved(found.end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_keeps_the_match_wherever_it_is() {
        for (before, after, cuts) in
            [(0, 199, 0), (199, 0, 0), (0, 900, 1), (900, 0, 1), (500, 500, 2)]
        {
            let line = format!("{}x{}", "é".repeat(before), "€".repeat(after));
            let (shown, found) = window(&line, before * 2..before * 2 + 1);
            assert_eq!(&shown[found], "x");
            assert_eq!((shown.matches('…').count(), shown.chars().count()), (cuts, WIDTH + cuts));
        }
        let (shown, found) = window(&"x".repeat(900), 0..900);
        assert_eq!((found, shown.chars().count()), (0..WIDTH, WIDTH + 1));
    }
}
