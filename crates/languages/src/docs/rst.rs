//! reStructuredText, with Sphinx's roles and directives.
//!
//! The crates that parse it give no positions and refuse Sphinx's additions. Its blocks go by
//! indentation, so lines are enough to find them.

use codefathom_model::{Facts, SkipCause};

use super::document::Document;

/// The roles and directives that name a symbol, after their domain and any `auto`.
const SYMBOL_WORDS: [&str; 22] = [
    "any",
    "attr",
    "attribute",
    "class",
    "classmethod",
    "const",
    "data",
    "decorator",
    "enum",
    "exc",
    "exception",
    "func",
    "function",
    "macro",
    "member",
    "meth",
    "method",
    "obj",
    "property",
    "staticmethod",
    "struct",
    "type",
];
/// The directives whose content is code.
const CODE_WORDS: [&str; 7] =
    ["code", "code-block", "doctest", "ipython", "parsed-literal", "sourcecode", "testcode"];

pub fn extract(_path: &str, text: &str) -> Result<Facts, SkipCause> {
    let lines = Vec::from_iter(text.lines().map(str::trim_end));
    let mut reader = Reader { text, document: Document::new(text), adornments: Vec::new() };
    let mut rest = &lines[..];
    while !rest.is_empty() {
        rest = &rest[reader.block(rest)..];
    }
    reader.document.finish()
}

struct Reader<'t> {
    text: &'t str,
    document: Document<'t>,
    /// The styles of heading, in the order of their levels: a mark, and whether it is above too.
    adornments: Vec<(char, bool)>,
}

impl<'t> Reader<'t> {
    /// Reads what starts at the first of `lines`, and tells how many lines that took.
    fn block(&mut self, lines: &[&'t str]) -> usize {
        match *lines {
            ["", ..] => 1,
            [over, title, under, ..] if over == under && is_rule(over) && !title.is_empty() => {
                self.heading(over, title, under);
                3
            }
            [title, under, ..]
                if is_rule(under)
                    && indent(title) == 0
                    && under.len() >= title.chars().count().min(4) =>
            {
                self.heading(title, title, under);
                2
            }
            [first, ..] if first.trim_start() == ".." || first.trim_start().starts_with(".. ") => {
                self.explicit(first.trim_start()[2..].trim_start(), lines)
            }
            _ => self.paragraph(lines),
        }
    }

    fn heading(&mut self, first: &str, title: &str, under: &str) {
        let style = (under.chars().next().unwrap_or_default(), first == under);
        if !self.adornments.contains(&style) {
            self.adornments.push(style);
        }
        let level = self.adornments.iter().take_while(|&&it| it != style).count();
        let (start, written) =
            (self.document.place(first).start, self.document.place(title.trim()));
        self.document.section(level, &title.trim().replace('`', ""), start, written);
        self.inline(title);
    }

    /// A directive, a link's target or a comment. Tells how many lines are not prose.
    fn explicit(&mut self, head: &'t str, lines: &[&'t str]) -> usize {
        let content = || inside(lines);
        if let Some((_, target)) = head.strip_prefix('_').and_then(|it| it.split_once(": ")) {
            self.hyperlink(target.trim());
            return 1;
        }
        let Some((name, argument)) = head.split_once("::") else {
            // A footnote is prose, and anything else a comment.
            return 1 + if head.starts_with('[') { 0 } else { content().len() };
        };
        let (name, argument) = (name.rsplit([':', ' ']).next().unwrap_or(name), argument.trim());
        let place = self.document.place(argument);
        match name {
            "toctree" => content().iter().for_each(|entry| self.entry(entry.trim())),
            "include" | "literalinclude" => self.document.include(argument, place),
            "image" | "figure" if !argument.contains('*') => self.document.link(argument, place),
            "raw" | "math" => return 1 + content().len(),
            _ if CODE_WORDS.contains(&name) => return 1 + self.example(content()),
            _ if SYMBOL_WORDS.contains(&name.trim_start_matches("auto")) => {
                self.document.quote(place)
            }
            _ => self.inline(argument),
        }
        1 + if name == "toctree" { content().len() } else { 0 }
    }

    fn entry(&mut self, entry: &str) {
        let target = titled(entry);
        if !entry.starts_with(':') && !entry.starts_with(".. ") && !target.contains('*') {
            self.page(target);
        }
    }

    fn page(&mut self, name: &str) {
        // Sphinx makes these itself.
        if !matches!(name, "self" | "genindex" | "modindex" | "search") {
            self.document.link(name, self.document.place(name));
        }
    }

    fn hyperlink(&mut self, target: &str) {
        // A final `_` makes it the name of another link.
        if !target.ends_with('_') {
            self.document.link(target, self.document.place(target));
        }
    }

    fn paragraph(&mut self, lines: &[&'t str]) -> usize {
        let is_own = |it: &&&str| !it.is_empty() && !it.trim_start().starts_with(".. ");
        let length = 1 + lines[1..].iter().take_while(is_own).count();
        if lines[0].trim_start().starts_with(">>>") {
            return self.example(&lines[..length]);
        }
        let paragraph = self.joined(&lines[..length]);
        self.inline(paragraph);
        if paragraph.starts_with(char::is_alphabetic) {
            self.document.summary(self.document.place(paragraph));
        }
        let introduces_code = paragraph.ends_with("::");
        length + if introduces_code { self.example(inside(&lines[length - 1..])) } else { 0 }
    }

    fn example(&mut self, lines: &[&'t str]) -> usize {
        self.document.example(self.document.place(self.joined(lines)));
        lines.len()
    }

    /// The text from the first of `lines` to the last.
    fn joined(&self, lines: &[&str]) -> &'t str {
        let place = |line: Option<&&str>| line.map_or(0..0, |it| self.document.place(it));
        &self.text[place(lines.first()).start..place(lines.last()).end]
    }

    /// Reads all that stands between backquotes.
    fn inline(&mut self, mut rest: &str) {
        while let Some((before, after)) = rest.split_once('`') {
            let (after, mark) = after.strip_prefix('`').map_or((after, "`"), |it| (it, "``"));
            let Some((quoted, after)) = after.split_once(mark) else { return };
            let role = before.strip_suffix(':').and_then(|it| it.rsplit_once(':')).map(|it| it.1);
            let role = role.filter(|it| mark == "`" && !it.contains(char::is_whitespace));
            let target = titled(quoted);
            match role {
                Some("doc") if before.contains(":external") => {}
                Some("doc") if !target.starts_with(['/', '.']) => {
                    self.document.cross_reference(target, self.document.place(target));
                }
                Some("doc" | "download") => self.page(target),
                Some(role) if SYMBOL_WORDS.contains(&role) => {
                    self.document.quote(self.document.place(target));
                }
                Some(_) => {}
                None if mark == "`" && after.starts_with('_') => {
                    if target != quoted {
                        self.hyperlink(target);
                    }
                }
                None => self.document.quote(self.document.place(quoted)),
            }
            rest = after;
        }
    }
}

/// The target in `Title <target>`, or else all of `text`.
fn titled(text: &str) -> &str {
    text.strip_suffix('>').and_then(|it| it.rsplit_once('<')).map_or(text, |it| it.1)
}

/// The lines after the first that are indented under it.
fn inside<'l, 't>(lines: &'l [&'t str]) -> &'l [&'t str] {
    let margin = indent(lines[0]);
    let length = lines[1..].iter().take_while(|it| it.is_empty() || indent(it) > margin).count();
    &lines[1..=length]
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}

fn is_rule(line: &str) -> bool {
    let mark = line.bytes().next().filter(u8::is_ascii_punctuation);
    line.len() > 1 && !matches!(line, "::" | "..") && line.bytes().all(|it| Some(it) == mark)
}
