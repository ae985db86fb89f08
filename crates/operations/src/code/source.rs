//! A file's text, with the way from byte offsets to lines and columns and back.

use std::{
    borrow::Cow,
    iter,
    sync::{Arc, OnceLock},
};

use codefathom_index::{Snapshot, decode, decode_config};
use codefathom_model::{FileId, Span};

/// Characters are counted one by one for at most this many bytes.
const BLOCK: usize = 256;

/// A file's text. Lines and columns count from 1, and columns count characters.
pub(crate) struct Source {
    text: Arc<str>,
    line_starts: Vec<u32>,
    /// How many characters start before each block. Only a long line needs it.
    block_starts: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(text: Arc<str>) -> Self {
        let bytes = text.as_bytes();
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
        let line_starts = iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect();
        Self { text, line_starts, block_starts: OnceLock::new() }
    }

    pub fn text(&self, span: Span) -> &str {
        span.text(&self.text)
    }

    pub fn all(&self) -> &str {
        &self.text
    }

    pub fn whole(&self) -> Span {
        Span::new(0, self.text.len() as u32)
    }

    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// The line that holds the last byte of `span`.
    pub fn last_line(&self, span: Span) -> u32 {
        self.line(span.end.saturating_sub(1).max(span.start))
    }

    /// How many lines `span` touches.
    pub fn lines_in(&self, span: Span) -> u32 {
        self.last_line(span) - self.line(span.start) + 1
    }

    pub fn column(&self, offset: u32) -> u32 {
        let start = self.line_starts[self.line(offset) as usize - 1];
        if (offset - start) as usize <= BLOCK {
            return self.text(Span::new(start, offset)).chars().count() as u32 + 1;
        }
        self.characters_before(offset) - self.characters_before(start) + 1
    }

    fn characters_before(&self, offset: u32) -> u32 {
        let count = |bytes: &[u8]| bytes.iter().filter(|&&it| it & 0xC0 != 0x80).count() as u32;
        let (bytes, offset) = (self.text.as_bytes(), self.text.len().min(offset as usize));
        let starts = self.block_starts.get_or_init(|| {
            let ends = bytes.chunks(BLOCK).scan(0, |sum, block| {
                *sum += count(block);
                Some(*sum)
            });
            iter::once(0).chain(ends).collect()
        });
        starts[offset / BLOCK] + count(&bytes[offset - offset % BLOCK..offset])
    }

    /// A line without its line break, if the file has it.
    pub fn line_span(&self, line: u32) -> Option<Span> {
        let start = *self.line_starts.get((line as usize).checked_sub(1)?)?;
        let end = self.line_starts.get(line as usize).map_or(self.text.len() as u32, |&end| end);
        let length = self.text(Span::new(start, end)).trim_end_matches(['\n', '\r']).len();
        (start < end || line == 1).then(|| Span::new(start, start + length as u32))
    }

    pub fn line_text(&self, line: u32) -> &str {
        self.line_span(line).map_or("", |span| self.text(span))
    }

    /// The offset of a character, if the file has it.
    pub fn offset(&self, line: u32, column: u32) -> Option<u32> {
        let span = self.line_span(line)?;
        let (within, _) = self.text(span).char_indices().nth((column as usize).checked_sub(1)?)?;
        Some(span.start + within as u32)
    }
}

/// What a file says now, whether or not it has facts. None if it cannot be read as text.
pub(crate) fn text_now(snapshot: &dyn Snapshot, file: FileId) -> Option<String> {
    let mut bytes = Vec::new();
    snapshot.read_now(file, &mut bytes).ok()?;
    decode(&bytes).map(Cow::into_owned)
}

/// The same for a manifest or a config, made fit for its parser.
pub(crate) fn config_now(snapshot: &dyn Snapshot, file: FileId) -> Option<String> {
    let mut bytes = Vec::new();
    snapshot.read_now(file, &mut bytes).ok()?;
    decode_config(&snapshot.files()[file.index()].path, &bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_every_kind_of_line_break_once() {
        let source = Source::new("a\r\nb\rc\nd\n".into());
        let lines: Vec<_> = (1..=4).map(|line| source.line_text(line)).collect();
        assert_eq!(lines, ["a", "b", "c", "d"]);
        assert_eq!(source.line_span(5), None);
        assert_eq!(source.line(5), 3);
    }

    #[test]
    fn columns_count_characters() {
        let source = Source::new("x\né = f()".into());
        assert_eq!(source.offset(2, 5), Some(7));
        assert_eq!(source.column(7), 5);
        assert_eq!(source.offset(2, 0), None);
        let long = Source::new(format!("é\n{}", "é€".repeat(500)).into());
        assert_eq!([253, 1003, 2503].map(|offset| long.column(offset)), [101, 401, 1001]);
    }
}
