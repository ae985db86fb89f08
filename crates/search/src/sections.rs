//! The sections of Markdown, reStructuredText and AsciiDoc.

use codefathom_model::Span;

/// Each heading with the span from its line to the next one's. What precedes the first has none.
pub fn sections<'t>(path: &str, text: &'t str) -> Vec<(&'t str, Span)> {
    let extension = path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_markdown = matches!(&*extension, "md" | "mdx" | "markdown");
    let (mut sections, mut start) = (vec![("", Span::default())], 0);
    // The line that opened a block of code or the front matter, without what follows its marks.
    let mut fence: Option<&str> = None;
    let mut lines = text.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        let marks = &line.trim()[..run_length(line.trim())];
        match fence {
            Some(opening) => {
                fence = fence.filter(|_| !line.trim().starts_with(opening) || marks != line.trim())
            }
            None if is_markdown && opens_block(marks, start) => fence = Some(marks),
            None => {
                let heading = marked(line).or_else(|| underlined(line, lines.peek()?, is_markdown));
                sections.extend(heading.map(|heading| (heading, Span::new(start, start))));
            }
        }
        start += line.len() as u32;
        if let Some((_, span)) = sections.last_mut() {
            span.end = start;
        }
    }
    sections
}

/// How often `text` repeats the punctuation that it starts with.
fn run_length(text: &str) -> usize {
    text.bytes()
        .take_while(|&byte| byte.is_ascii_punctuation() && byte == text.as_bytes()[0])
        .count()
}

fn opens_block(marks: &str, offset: u32) -> bool {
    marks.starts_with("```") || marks.starts_with("~~~") || (offset == 0 && marks == "---")
}

fn marked(line: &str) -> Option<&str> {
    let rest = line.strip_prefix(['#', '='])?.trim_start_matches(['#', '=']);
    Some(rest.strip_prefix(' ')?.trim()).filter(|heading| heading.contains(char::is_alphanumeric))
}

fn underlined<'t>(line: &'t str, next: &str, is_markdown: bool) -> Option<&'t str> {
    let (heading, rule) = (line.trim_end(), next.trim_end());
    let is_rule = rule.len() >= 3 && run_length(rule) == rule.len();
    let is_title = !heading.starts_with(' ') && heading.contains(char::is_alphanumeric);
    (is_rule && is_title && (!is_markdown || rule.starts_with(['=', '-']))).then_some(heading)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headings<'t>(path: &str, text: &'t str) -> Vec<&'t str> {
        let all = sections(path, text);
        assert_eq!(all.iter().map(|(_, span)| span.text(text)).collect::<String>(), text);
        all.into_iter().skip(1).map(|(heading, _)| heading).collect()
    }

    #[test]
    fn markdown_has_no_heading_in_code_or_front_matter() {
        let text =
            "---\ntitle: a\n---\n## One\nb\n~~~sh\n# c\n~~~\n````\n```\n# d\n````\nTwo\n===\n#e";
        assert_eq!(headings("a.md", text), ["One", "Two"]);
    }

    #[test]
    fn elsewhere_any_punctuation_underlines() {
        let text = "One\n~~~\n\n----\n\nTwo\n\"\"\"\n== Three\nFour\n####\n";
        assert_eq!(headings("a.rst", text), ["One", "Two", "Three", "Four"]);
    }
}
