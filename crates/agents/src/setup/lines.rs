//! Adding and cutting whole lines, so that cutting what was added leaves the text as it was.

use std::ops::Range;

/// The line end that `text` starts out with.
pub(super) fn ending(text: &str) -> &'static str {
    match text.split_once('\n') {
        Some((first, _)) if first.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// Where the line that holds `offset` starts.
pub(super) fn start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// The lines that `span` touches, with their last line end.
pub(super) fn around(text: &str, span: Range<usize>) -> Range<usize> {
    start(text, span.start)..text[span.end..].find('\n').map_or(text.len(), |at| span.end + at + 1)
}

/// `text` with a blank line and `paragraph` after it. It ends with a line end if it did.
pub(super) fn append(text: &str, paragraph: &str) -> String {
    let end = ending(text);
    let paragraph = paragraph.lines().collect::<Vec<_>>().join(end);
    match text {
        "" => format!("{paragraph}{end}"),
        _ if text.ends_with('\n') => format!("{text}{end}{paragraph}{end}"),
        _ => format!("{text}{end}{end}{paragraph}"),
    }
}

/// `lines` with the blank line before them, if there is one.
pub(super) fn with_gap(text: &str, lines: Range<usize>) -> Range<usize> {
    let above = start(text, lines.start.saturating_sub(1));
    if matches!(&text[above..lines.start], "\n" | "\r\n") { above..lines.end } else { lines }
}

/// `text` without some whole lines. It ends with a line end only if it did.
pub(super) fn cut(text: &str, lines: Vec<Range<usize>>) -> String {
    let rest = without(text, lines);
    match rest.strip_suffix('\n').filter(|_| !text.ends_with('\n')) {
        Some(rest) => rest.strip_suffix('\r').unwrap_or(rest).to_owned(),
        None => rest,
    }
}

/// `text` without some parts, which may overlap.
pub(super) fn without(text: &str, mut parts: Vec<Range<usize>>) -> String {
    parts.sort_by_key(|part| part.start);
    let (mut rest, mut next) = (String::new(), 0);
    for part in parts {
        rest += &text[next..part.start.max(next)];
        next = next.max(part.end);
    }
    rest + &text[next..]
}

/// `text` with `new` in place of `span`.
pub(super) fn replaced(text: &str, span: Range<usize>, new: &str) -> String {
    [&text[..span.start], new, &text[span.end..]].concat()
}
