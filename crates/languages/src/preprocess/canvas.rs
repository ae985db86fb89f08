//! A text that is overwritten in place, and copied only when it first changes.

use std::{borrow::Cow, ops::Range};

pub struct Canvas<'t> {
    text: &'t str,
    bytes: Cow<'t, [u8]>,
}

impl<'t> Canvas<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, bytes: Cow::Borrowed(text.as_bytes()) }
    }

    /// The text as it was given.
    pub fn original(&self) -> &'t [u8] {
        self.text.as_bytes()
    }

    /// Overwrites all but the line breaks in `range` with spaces.
    pub fn blank(&mut self, range: Range<usize>) {
        for byte in self.bytes.to_mut().get_mut(range).unwrap_or_default() {
            *byte = if matches!(*byte, b'\n' | b'\r') { *byte } else { b' ' };
        }
    }

    /// Writes `byte` at `offset` if that is blank, and says whether it was.
    pub fn fill(&mut self, offset: usize, byte: u8) -> bool {
        let is_blank = matches!(self.bytes.get(offset), Some(b' ' | b'\t'));
        if is_blank {
            self.bytes.to_mut()[offset] = byte;
        }
        is_blank
    }

    pub fn finish(self) -> Cow<'t, str> {
        match self.bytes {
            Cow::Borrowed(_) => Cow::Borrowed(self.text),
            Cow::Owned(bytes) => {
                let prepared = String::from_utf8(bytes);
                debug_assert!(prepared.is_ok(), "only whole characters are blanked");
                prepared.map_or(Cow::Borrowed(self.text), Cow::Owned)
            }
        }
    }
}
