//! The text that belongs to a declaration: its comments, its decorators, itself and what ends it.

use codefathom_model::{DeclId, DeclKind, Flags, Span};

use crate::{code::File, error::Result};

/// Where a declaration is written.
#[derive(Clone, Copy)]
pub(super) struct Extent<'t> {
    text: &'t str,
    /// From its first comment or decorator to its last token.
    pub span: Span,
    /// The `;` or `,` after that, if the syntax leaves it out of the declaration.
    pub terminator: &'t str,
    /// Whether commas part it from its neighbours.
    pub is_item: bool,
    line_comment: &'static str,
}

impl<'t> Extent<'t> {
    pub fn of(file: &'t File, id: DeclId) -> Result<Self> {
        let (text, decl) = (file.source()?.all(), &file.outline[id]);
        let (language, line_comment) =
            file.info.language.map_or(("", "//"), |it| (it.name, it.line_comment));
        let is_in_object = decl.parent.map(|it| &file.outline[it]).is_some_and(|owner| {
            owner.kind == DeclKind::Object && !owner.flags.contains(Flags::WRITTEN)
        });
        let is_item = match decl.kind {
            DeclKind::EnumMember => language != "python",
            kind => is_in_object || (kind == DeclKind::Field && language == "rust"),
        };
        let mut span = decl.span;
        span.end = span.start + span.text(text).trim_end().len() as u32;
        let mut extent = Self { text, span, terminator: "", is_item, line_comment };

        // Macros such as `EXPORT` are blanked before C is parsed.
        let before = extent.before_on_line();
        if matches!(language, "c" | "cpp") && !before.contains([';', '{', '}', ',', ':', '/']) {
            extent.span.start -= before.trim_start().len() as u32;
        }
        if !decl.doc.is_empty() && decl.doc.start < extent.span.start {
            extent.span.start = decl.doc.start;
        }
        while let Some(start) = extent.comment_above() {
            extent.span.start = start;
        }
        let rest = &text[span.end as usize..];
        let padding = rest.len() - rest.trim_start_matches([' ', '\t']).len();
        if rest[padding..].starts_with(if is_item { ',' } else { ';' }) {
            extent.terminator = &rest[..=padding];
        }
        Ok(extent)
    }

    /// From its start to the end of `last`.
    pub fn through(self, last: Self) -> Self {
        Self { span: Span::new(self.span.start, last.span.end), ..last }
    }

    /// Where it ends, with its terminator.
    pub fn end(&self) -> u32 {
        self.span.end + self.terminator.len() as u32
    }

    pub fn code(&self) -> &'t str {
        self.span.text(self.text)
    }

    /// Whether only white space lies between it and `next`.
    pub fn adjoins(&self, next: &Self) -> bool {
        let gap = self.text.get(self.end() as usize..next.span.start as usize);
        gap.is_some_and(|it| it.trim().is_empty())
    }

    /// The indentation of its first line.
    pub fn indent(&self) -> &'t str {
        let before = self.before_on_line();
        &before[..before.len() - before.trim_start().len()]
    }

    /// The lines that it has to itself, with a comment at the end of the last but without the line
    /// break. None if it shares one with other code.
    pub fn lines(&self) -> Option<Span> {
        let before = self.before_on_line();
        let after = self.text[self.end() as usize..].split('\n').next().unwrap_or_default();
        let is_comment = |it: &str| {
            it.starts_with(self.line_comment)
                || it.starts_with("/*") && it.find("*/").is_some_and(|end| end + 2 == it.len())
        };
        (before.trim().is_empty() && (after.trim().is_empty() || is_comment(after.trim()))).then(
            || Span::new(self.span.start - before.len() as u32, self.end() + after.len() as u32),
        )
    }

    /// What to remove to delete it, so that one of the gaps around it is left.
    pub fn removal(&self) -> Span {
        let Some(lines) = self.lines() else {
            let rest = &self.text[self.end() as usize..];
            let padding = rest.len() - rest.trim_start_matches(' ').len();
            return Span::new(self.span.start, self.end() + padding as u32);
        };
        let (above, below) = self.gaps(lines);
        let (previous, next) =
            (&self.text[..above.start as usize], &self.text[below.end as usize..]);
        let is_first = previous.is_empty() || previous.trim_end().ends_with(['{', ':', '(']);
        let is_last = next.is_empty() || next.trim_start().starts_with(['}', ')']);
        if lines.end as usize == self.text.len() {
            // The file had no final line break, and gets none.
            Span::new(above.start.saturating_sub(1), lines.end)
        } else if is_last || (!is_first && self.breaks(above) < self.breaks(below)) {
            Span::new(above.start, below.start)
        } else {
            Span::new(lines.start, below.end)
        }
    }

    /// How many blank lines lie above and below it, where any code does.
    pub fn spacing(&self) -> [Option<usize>; 2] {
        let Some((above, below)) = self.lines().map(|it| self.gaps(it)) else { return [None; 2] };
        [
            (above.start > 0).then(|| self.breaks(above)),
            ((below.end as usize) < self.text.len()).then(|| self.breaks(below)),
        ]
    }

    /// The blank lines above and below `lines`.
    fn gaps(&self, lines: Span) -> (Span, Span) {
        let blank = |line: &str| line.trim().is_empty().then_some(line.len() as u32);
        let end = (lines.end + 1).min(self.text.len() as u32);
        let above = self.text[..lines.start as usize].split_inclusive('\n').rev().map_while(blank);
        let below = self.text[end as usize..].split_inclusive('\n').map_while(blank);
        let (above, below) = (above.sum::<u32>(), below.sum::<u32>());
        (Span::new(lines.start - above, lines.start), Span::new(end, end + below))
    }

    fn breaks(&self, span: Span) -> usize {
        span.text(self.text).matches('\n').count()
    }

    fn before_on_line(&self) -> &'t str {
        self.text[..self.span.start as usize].rsplit('\n').next().unwrap_or_default()
    }

    /// The start of a comment that fills the line right above, unless that is about the whole file.
    fn comment_above(&self) -> Option<u32> {
        let above = self.text[..self.span.start as usize].trim_end_matches([' ', '\t']);
        let above = above.strip_suffix('\n')?;
        let comment = above.rsplit('\n').next()?.trim_start();
        let words = comment.strip_prefix(self.line_comment)?;
        let marks = ["coding:", "coding=", "Copyright", "SPDX-", "<reference", "@ts-nocheck"];
        let is_about_file = words.starts_with('!') || marks.iter().any(|it| words.contains(it));
        (!is_about_file).then(|| (above.len() - comment.len()) as u32)
    }
}
