//! The sections of Markdown, reStructuredText and AsciiDoc.

use codefathom_model::Span;

/// Each heading with the span from its line to the next one's. What precedes the first has none.
pub(crate) fn sections(text: &str) -> Vec<(&str, Span)> {
    let mut sections = vec![("", Span::default())];
    let (mut start, mut is_fenced) = (0, false);
    let mut lines = text.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        is_fenced ^= line.starts_with("```");
        let heading = marked(line).or_else(|| underlined(line, lines.peek()?));
        if let Some(heading) = heading.filter(|_| !is_fenced) {
            sections.push((heading, Span::new(start, start)));
        }
        start += line.len() as u32;
        if let Some((_, span)) = sections.last_mut() {
            span.end = start;
        }
    }
    sections
}

/// The heading of the section that holds the byte at `offset`.
pub fn heading_at(text: &str, offset: u32) -> &str {
    sections(text).into_iter().find(|(_, span)| span.contains(offset)).map_or("", |it| it.0)
}

fn marked(line: &str) -> Option<&str> {
    let rest = line.strip_prefix(['#', '='])?.trim_start_matches(['#', '=']);
    Some(rest.strip_prefix(' ')?.trim()).filter(|heading| heading.contains(char::is_alphanumeric))
}

fn underlined<'t>(line: &'t str, next: &str) -> Option<&'t str> {
    let (heading, rule) = (line.trim_end(), next.trim_end().as_bytes());
    let is_rule =
        rule.len() >= 3 && b"=-~^*+".contains(&rule[0]) && rule.iter().all(|&byte| byte == rule[0]);
    (is_rule && !heading.starts_with(' ') && heading.contains(char::is_alphanumeric))
        .then_some(heading)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_are_marked_or_underlined_and_never_in_a_fence() {
        let text = "a\n## Set-up\n```\n# b\n```\nUse\n~~~\n\n---\n#c";
        let found: Vec<_> = sections(text).iter().map(|it| (it.0, it.1.text(text))).collect();
        let use_it = "Use\n~~~\n\n---\n#c";
        assert_eq!(found, [("", "a\n"), ("Set-up", "## Set-up\n```\n# b\n```\n"), ("Use", use_it)]);
    }
}
