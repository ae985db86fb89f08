//! Reading a file in the middle of a merge.
//!
//! Markers and unwanted sides are blanked, so that no byte moves. Both sides are kept if they parse
//! one after the other. Often they do not, as when each opens the same function; then ours is.

use codefathom_model::{Facts, SkipCause, SyntaxError};

/// How a conflict opens, goes on to the base and to their side, and closes.
pub(crate) const MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

/// The offsets of a conflict's parts. Each starts with its marker's line.
struct Conflict {
    ours: usize,
    base: usize,
    theirs: usize,
    closing: usize,
}

/// `text` with only our side of each conflict; none if it has no conflict.
pub fn our_side(text: &str) -> Option<String> {
    let conflicts = find(text);
    (!conflicts.is_empty()).then(|| settle(text, &conflicts, false))
}

/// The facts of `text` with its conflicts settled, and an error for each; none if it has none.
pub(crate) fn extract(
    text: &str,
    extract: impl Fn(&str) -> Result<Facts, SkipCause>,
) -> Option<Result<Facts, SkipCause>> {
    let conflicts = Some(find(text)).filter(|it| !it.is_empty())?;
    let both = extract(&settle(text, &conflicts, true)).ok();
    let sound = both.filter(|facts| facts.outline.errors.is_empty());
    let facts = sound.map_or_else(|| extract(&settle(text, &conflicts, false)), Ok);
    Some(facts.map(|mut facts| {
        let error = |it: &Conflict| SyntaxError {
            offset: it.ours as u32,
            message: "unresolved merge conflict".into(),
        };
        facts.outline.errors.extend(conflicts.iter().map(error));
        facts.outline.errors.sort_by_key(|error| error.offset);
        facts
    }))
}

/// The conflicts that have all their markers, in order.
fn find(text: &str) -> Vec<Conflict> {
    let mut conflicts = Vec::new();
    let Some(mut offset) = memchr::memmem::find(text.as_bytes(), MARKERS[0].as_bytes()) else {
        return conflicts;
    };
    offset = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    let mut marked = [None; 3];
    for line in text[offset..].split_inclusive('\n') {
        let word = line.split([' ', '\n']).next();
        match (MARKERS.iter().position(|&marker| word == Some(marker)), marked) {
            (Some(0), _) => marked = [Some(offset), None, None],
            (Some(part @ (1 | 2)), [Some(_), _, None]) => _ = marked[part].get_or_insert(offset),
            (Some(3), [Some(ours), base, Some(theirs)]) => {
                let base = base.unwrap_or(theirs);
                conflicts.push(Conflict { ours, base, theirs, closing: offset });
                marked = [None; 3];
            }
            _ => {}
        }
        offset += line.len();
    }
    conflicts
}

fn settle(text: &str, conflicts: &[Conflict], keeps_theirs: bool) -> String {
    let line_end = |start: usize| text[start..].find('\n').map_or(text.len(), |end| start + end);
    let mut settled = String::with_capacity(text.len());
    for &Conflict { ours, base, theirs, closing } in conflicts {
        let middle = base..if keeps_theirs { line_end(theirs) } else { closing };
        for blank in [ours..line_end(ours), middle, closing..line_end(closing)] {
            settled += &text[settled.len()..blank.start];
            settled.extend(text[blank].bytes().map(|it| if it == b'\n' { '\n' } else { ' ' }));
        }
    }
    settled += &text[settled.len()..];
    settled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sides_are_blanked_in_place() {
        let text = "a\n<<<<<<< HEAD\nb\n||||||| é\nc\n=======\nd\n>>>>>>> topic\ne";
        for (keeps_theirs, words) in [(true, "abde"), (false, "abe")] {
            let settled = settle(text, &find(text), keeps_theirs);
            assert_eq!(settled.replace([' ', '\n'], ""), words);
            assert_eq!((settled.len(), settled.lines().count()), (text.len(), 9));
        }
    }

    #[test]
    fn a_conflict_needs_all_its_markers() {
        for text in ["Title\n=======\n", "<<<<<<< a\n=======\n", "x <<<<<<<\n=======\n>>>>>>>\n"] {
            assert_eq!(our_side(text), None);
        }
    }
}
