//! Markdown, as CommonMark with GitHub's additions.

use std::ops::Range;

use codefathom_model::{Facts, SkipCause};
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::document::Document;

const DIALECT: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_HEADING_ATTRIBUTES);

pub fn extract(_path: &str, text: &str) -> Result<Facts, SkipCause> {
    let document = Document::new(text);
    let mut reader = Reader { text, document, open: Vec::new(), heading: None };
    let start = front_matter_length(text).unwrap_or(0);
    reader.front_matter(0..start);
    let moved = |range: Range<usize>| start + range.start..start + range.end;
    let events = Parser::new_ext(&text[start..], DIALECT).into_offset_iter();
    // A reference is mended where it is defined, so that is where it is listed.
    let mut defined = Vec::from_iter(events.reference_definitions().iter().map(|it| it.1));
    defined.sort_by_key(|it| it.span.start);
    defined.iter().for_each(|it| reader.document.link(&it.dest, moved(it.span.clone())));
    events.for_each(|(event, range)| reader.read(event, moved(range)));
    reader.document.finish()
}

/// The parser would look for front matter at every block, each time to the end of the text.
fn front_matter_length(text: &str) -> Option<usize> {
    let mut lines = text.split_inclusive('\n');
    let first = lines.next().filter(|it| matches!(it.trim_end(), "---" | "+++"))?;
    let fence = first.trim_end();
    let closes =
        |line: &str| line.trim_end() == fence || (fence, line.trim_end()) == ("---", "...");
    let second = lines.next().filter(|it| !it.trim().is_empty() && !closes(it))?;
    let mut length = first.len() + second.len();
    lines.inspect(|line| length += line.len()).any(closes).then_some(length)
}

struct Reader<'t> {
    text: &'t str,
    document: Document<'t>,
    /// The elements around the next event, with where they lie.
    open: Vec<(TagEnd, Range<usize>)>,
    /// The words of the heading that is being read, and where they are written.
    heading: Option<(String, Range<usize>)>,
}

impl Reader<'_> {
    fn read(&mut self, event: Event, range: Range<usize>) {
        match event {
            Event::Start(tag) => {
                if let Tag::Link { link_type: LinkType::Inline, dest_url, .. }
                | Tag::Image { link_type: LinkType::Inline, dest_url, .. } = &tag
                {
                    self.document.link(dest_url, range.clone());
                }
                self.open.push((tag.to_end(), range));
            }
            Event::End(tag) => {
                self.open.pop();
                match tag {
                    TagEnd::Heading(level) => self.end_heading(level as usize, range.start),
                    TagEnd::CodeBlock => {
                        self.includes(range.clone());
                        self.document.example(range);
                    }
                    TagEnd::Paragraph => self.includes(range),
                    TagEnd::HtmlBlock => self.html(range),
                    _ => {}
                }
            }
            Event::Code(code) => {
                let inside = self.text[range.clone()].trim_matches('`');
                self.document.quote(self.document.place(inside));
                self.words(&code, range);
            }
            Event::Text(words) => self.words(&words, range),
            Event::SoftBreak => self.words(" ", range),
            Event::InlineHtml(_) => self.html(range),
            _ => {}
        }
    }

    fn words(&mut self, words: &str, range: Range<usize>) {
        // The innermost few are enough, as a heading holds only inline elements.
        let mut around = self.open.iter().rev().take(4).map(|it| it.0);
        let nearest = around.find(|it| matches!(it, TagEnd::Heading(_) | TagEnd::Image));
        if let Some(TagEnd::Heading(_)) = nearest {
            let (heading, written) = self.heading.get_or_insert((String::new(), range.clone()));
            *heading += words;
            written.end = range.end;
        } else if let [(TagEnd::Paragraph, paragraph)] = &self.open[..]
            && words.contains(char::is_alphabetic)
            && !["import ", "{", ":::"]
                .iter()
                .any(|it| self.text[paragraph.start..].starts_with(it))
        {
            // A row of badges has no words outside its links.
            self.document.summary(paragraph.clone());
        }
    }

    fn end_heading(&mut self, level: usize, start: usize) {
        if let Some((heading, written)) = self.heading.take() {
            self.document.section(level, heading.trim(), start, written);
        }
    }

    fn front_matter(&mut self, block: Range<usize>) {
        let titles = self.text[block.clone()].lines().filter_map(|it| it.strip_prefix("title"));
        let mut values = titles.filter_map(|it| it.trim_start().strip_prefix([':', '=']));
        if let Some(title) = values.next().map(|it| it.trim().trim_matches(['"', '\''])) {
            self.document.section(1, title, block.start, self.document.place(title));
        }
    }

    /// mdBook's `{{#include path:lines}}`.
    fn includes(&mut self, block: Range<usize>) {
        const ENDS: [char; 4] = [' ', ':', '}', '\n'];
        let block = &self.text[block];
        for (at, _) in block.match_indices("{{#").filter(|it| !block[..it.0].ends_with(['\\', '`']))
        {
            let after = |word| block[at + 3..].strip_prefix(word)?.strip_prefix(ENDS);
            let rest = after("include").or_else(|| after("rustdoc_include"));
            if let Some(path) = rest.and_then(|it| it.split(ENDS).next()) {
                self.document.include(path, self.document.place(path));
            }
        }
    }

    fn html(&mut self, tags: Range<usize>) {
        let tags = &self.text[tags];
        let shown = tags.split("<!--").next().unwrap_or_default();
        for attribute in [" href=\"", " src=\""] {
            let values = shown.split(attribute).skip(1).filter_map(|it| it.split_once('"'));
            values.for_each(|(target, _)| self.document.link(target, self.document.place(target)));
        }
    }
}
