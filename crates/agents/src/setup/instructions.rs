//! The marked block in AGENTS.md, which tells an agent when to use fathom.

use std::ops::Range;

use super::{lines, syntax::Parsed};

pub(super) const FILE: &str = "AGENTS.md";

const START: &str = "<!-- fathom:start -->";
const END: &str = "<!-- fathom:end -->";

pub(super) fn block() -> String {
    format!("{START}\n{}{END}", include_str!("instructions.md").replace('\r', ""))
}

/// Where the block is, from its first mark to its last. A mark counts only on a line of its own.
pub(super) fn find(text: &str) -> Parsed<Option<Range<usize>>> {
    let places = |mark: &str| {
        let is_alone = |&at: &usize| text[lines::around(text, at..at)].trim_end() == mark;
        Vec::from_iter(text.match_indices(mark).map(|(at, _)| at).filter(is_alone))
    };
    match (&places(START)[..], &places(END)[..]) {
        ([], []) => Ok(None),
        (&[start], &[end]) if start < end => Ok(Some(start..end + END.len())),
        _ => Err(format!("it must have one `{START}` and then one `{END}`, or neither")),
    }
}

/// `text` with today's block.
pub(super) fn add(text: &str) -> Parsed<String> {
    Ok(match find(text)? {
        Some(old) => lines::replaced(text, old, &block().replace('\n', lines::ending(text))),
        None => lines::append(text, &block()),
    })
}

pub(super) fn remove(text: &str) -> Parsed<String> {
    let block = find(text)?.map(|block| lines::with_gap(text, lines::around(text, block)));
    Ok(lines::cut(text, block.into_iter().collect()))
}
