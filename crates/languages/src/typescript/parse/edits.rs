//! The edits worth trying on a script, from the mistakes that people make while typing.
//!
//! Edits close brackets and remove text. None supplies a name, so none can invent a reference.

use std::ops::Range;

use crate::{
    conflicts::MARKERS,
    repair::{Edit, Survey},
    tokens::{Kind, Token},
};

/// The edits that may cure the error at `offset`, the likeliest first.
pub fn around(survey: &Survey<'_>, offset: usize) -> Vec<Edit> {
    let line = survey.line_at(offset);
    let mut edits = Vec::new();
    let row = offset..survey.row_end(offset);
    if survey.lines.get(line).is_none_or(|it| !it.bytes.contains(&offset))
        || is_conflict_mark(survey, offset)
    {
        edits.push(Edit::blank(row));
    }
    for unclosed in survey.unclosed(offset) {
        // Only a brace is taken to end where its indented content does.
        if survey.tokens(unclosed.line).last().is_some_and(|last| last.kind == Kind::Open)
            || !survey.has_body(unclosed.line)
        {
            edits.push(Edit::insert(unclosed.end, &unclosed.closers));
            edits.push(Edit::insert(unclosed.end, &format!("{},", unclosed.closers)));
        }
        edits
            .extend(survey.mistyped_end(unclosed).map(|row| Edit::replace(row, &unclosed.closers)));
        on_line(survey, unclosed.line, unclosed.end.min(offset), &mut edits);
    }
    edits.extend(survey.strays(offset).map(|at| Edit::blank(at..at + 1)));

    let previous = line.checked_sub(1);
    let dangles = previous.is_some_and(|previous| {
        let is_open_ended =
            |last: &Token<'_>| !last.ends_operand() && !b";,{([".contains(&last.text[0]);
        !survey.has_body(previous) && survey.tokens(previous).last().is_some_and(is_open_ended)
    });
    let suspects = if dangles { [previous, Some(line)] } else { [Some(line), previous] };
    for suspect in suspects.into_iter().flatten() {
        on_line(survey, suspect, offset, &mut edits);
    }
    // Inside a template that has lost a mark, the tokens are wrong but the rows are right.
    let rows = survey.rows_from(offset);
    if survey.text.get(rows.clone()).is_some_and(|text| text.contains('`'))
        && !survey.has_body(line)
    {
        edits.extend(removals(rows));
    }
    for start in survey.long_literals(offset) {
        let rows = survey.rows_from(start);
        edits.extend(removals(rows.start..survey.row_end(start)));
        edits.extend(removals(rows));
    }
    edits
}

/// Ways to give up `range`: as a statement or member, then as an operand that must be there.
pub fn removals(range: Range<usize>) -> [Edit; 2] {
    [Edit::blank(range.clone()), Edit::replace(range, "0")]
}

fn is_conflict_mark(survey: &Survey<'_>, offset: usize) -> bool {
    let rest = survey.text.get(offset..).unwrap_or_default();
    MARKERS.iter().any(|mark| rest.starts_with(mark))
}

/// Adds the edits that blame `line` for an error at or after `offset`.
fn on_line(survey: &Survey<'_>, line: usize, offset: usize, edits: &mut Vec<Edit>) {
    let tokens = survey.tokens(line);
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return };
    if survey.first_row(line).end < last.end() {
        // It holds a literal of many rows, which may have swallowed sound code.
        return;
    }
    let at = tokens.partition_point(|token| token.end() <= offset).min(tokens.len() - 1);
    if !survey.has_body(line) {
        edits.extend(segment(tokens, at).map(Edit::blank));
        if first.kind == Kind::Close {
            let after = tokens.iter().find(|token| token.kind != Kind::Close);
            edits.extend(after.map(|after| Edit::blank(after.start..last.end())));
        }
        edits.extend(removals(first.start..last.end()));
        return;
    }

    // The line heads a block, which is worth keeping along with as much of the header as parses.
    let opens_block = last.text == b"{";
    let statement = survey.statement(line);
    let last_line = survey.tokens(survey.line_at(statement.end - 1));
    if !opens_block && last_line.first().is_none_or(|token| token.text != b"}") {
        // There is no block: the statement just runs over several lines.
        edits.extend(removals(first.start..last.end()));
        return edits.extend(removals(statement));
    }
    let header = if opens_block { &tokens[..tokens.len() - 1] } else { tokens };
    let at = at.min(header.len());
    if let Some(closer) = Survey::closers(&tokens[..at]).get(..1) {
        edits.push(Edit::insert(tokens[at].start, closer));
    }
    let cuts = (at.saturating_sub(3)..=header.len().min(at + 1)).rev();
    let first_bracket = header.iter().position(|token| token.text == b"(").map(|index| index + 1);
    for cut in cuts.chain(first_bracket).filter(|&cut| cut > 0) {
        let (kept, end) = (&header[..cut], header[cut - 1].end());
        edits.push(Edit::replace(end..last.end(), &format!("{}{{", Survey::closers(kept))));
    }
    if opens_block && at < header.len() {
        edits.push(Edit::blank(tokens[at].start..tokens[at].end()));
    }
    let leading_closers = if first.text == b"}" { "}{" } else { "{" };
    edits.push(Edit::replace(first.start..last.end(), leading_closers));
}

/// The statement around the token `at`, where a line holds several.
fn segment(tokens: &[Token<'_>], at: usize) -> Option<Range<usize>> {
    let is_boundary = |token: &Token<'_>| matches!(token.text, b";" | b"{" | b"}");
    let start = tokens[..at].iter().rposition(is_boundary).map_or(0, |index| index + 1);
    let end = tokens[at..].iter().position(is_boundary).map_or(tokens.len(), |index| at + index);
    let inside = &tokens[start..end];
    Some(inside.first()?.start..inside.last()?.end())
}
