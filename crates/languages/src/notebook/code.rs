//! The Python text of a notebook's cells, and the way from its offsets back to the file's.

use codefathom_model::{Facts, Span};

/// The magics that run Python, as a line's prefix or a cell's first line.
const PYTHON_MAGICS: [&str; 6] = ["capture", "debug", "prun", "python", "time", "timeit"];

pub struct Code<'t> {
    file: &'t str,
    pub text: String,
    /// Offsets in the text and in the file, in order. From each pair on, the two are alike.
    anchors: Vec<(u32, u32)>,
}

impl<'t> Code<'t> {
    pub fn new(file: &'t str) -> Self {
        Self { file, text: String::new(), anchors: Vec::new() }
    }

    /// Adds a cell from the insides of its JSON strings, which are slices of the file.
    pub fn add_cell(&mut self, strings: &[&str]) {
        let (start, anchors) = (self.text.len(), self.anchors.len());
        strings.iter().for_each(|it| self.add_string(it));
        let magic = self.text[start..].trim_start().strip_prefix("%%");
        let name = magic.map(|it| it.split_whitespace().next().unwrap_or_default());
        if name.is_some_and(|it| !PYTHON_MAGICS.contains(&it)) {
            self.text.truncate(start);
            self.anchors.truncate(anchors);
        } else {
            self.text.push('\n');
        }
    }

    fn add_string(&mut self, mut rest: &str) {
        loop {
            self.anchor(rest);
            if (self.text.is_empty() || self.text.ends_with('\n'))
                && let Some((indent, timed)) = timed_code(rest)
            {
                self.text += indent;
                rest = timed;
                self.anchor(rest);
            }
            let (plain, escaped) = rest.split_at(rest.find('\\').unwrap_or(rest.len()));
            self.text += plain;
            let Some((character, after)) = unescape(escaped) else { return self.anchor(escaped) };
            self.anchor(escaped);
            self.text.push(character);
            rest = after;
        }
    }

    fn anchor(&mut self, rest: &str) {
        self.anchors.push((self.text.len() as u32, Span::of(rest, self.file).start));
    }

    /// Where in the file the text from `offset` on starts.
    fn start(&self, offset: u32) -> u32 {
        self.along(self.anchors.partition_point(|it| it.0 <= offset).saturating_sub(1), offset)
    }

    /// Where in the file the text before `offset` ends.
    fn end(&self, offset: u32) -> u32 {
        let next = self.anchors.partition_point(|it| it.0 < offset);
        let is_here = self.anchors.get(next).is_some_and(|it| it.0 == offset);
        self.along(if is_here { next } else { next.saturating_sub(1) }, offset)
    }

    fn along(&self, anchor: usize, offset: u32) -> u32 {
        let (text, file) = self.anchors.get(anchor).copied().unwrap_or_default();
        self.file.floor_char_boundary((file + offset.saturating_sub(text)) as usize) as u32
    }

    /// Gives facts that were extracted from the text the offsets of the file.
    pub fn move_to_file(&self, Facts { outline, body }: &mut Facts) {
        let moved = |span: &mut Span| {
            if *span != Span::default() {
                let start = self.start(span.start);
                *span = Span::new(start, self.end(span.end).max(start));
            }
        };
        for decl in &mut outline.decls {
            [&mut decl.span, &mut decl.signature, &mut decl.doc].into_iter().for_each(moved);
            decl.name_start = self.start(decl.name_start);
        }
        outline.imports.iter_mut().for_each(|it| moved(&mut it.span));
        outline.errors.iter_mut().for_each(|it| it.offset = self.start(it.offset));
        body.nodes.iter_mut().for_each(|it| moved(&mut it.span));
        body.guards.iter_mut().flat_map(|it| [&mut it.condition, &mut it.region]).for_each(moved);
    }
}

/// The indent and the code of a line such as `%timeit -n 5 f()`.
fn timed_code(line: &str) -> Option<(&str, &str)> {
    let written = line.trim_start_matches(' ');
    let magic = written.strip_prefix('%')?;
    let mut code = PYTHON_MAGICS.iter().find_map(|it| magic.strip_prefix(it)?.strip_prefix(' '))?;
    while let Some(option) = code.trim_start().strip_prefix('-') {
        let is_option = |it: char| it.is_ascii_alphanumeric() || it == '-';
        code = option.trim_start_matches(is_option).trim_start();
        code = code.trim_start_matches(|it: char| it.is_ascii_digit());
    }
    Some((&line[..line.len() - written.len()], code.trim_start()))
}

/// The inside of a JSON string with each escape as its character and spaces, so that no byte moves.
pub fn with_escapes_padded(mut string: &str) -> String {
    let mut padded = String::with_capacity(string.len());
    while let Some(at) = string.find('\\')
        && let Some((character, rest)) = unescape(&string[at..])
    {
        padded += &string[..at];
        padded.push(character);
        padded.extend((at + character.len_utf8()..string.len() - rest.len()).map(|_| ' '));
        string = rest;
    }
    padded + string
}

/// The code in a stretch of the file that starts and ends inside the strings of cells.
pub fn unescaped(mut stretch: &str) -> String {
    let mut code = String::with_capacity(stretch.len());
    while let Some(at) = stretch.find(['\\', '"']) {
        code += &stretch[..at];
        stretch = match unescape(&stretch[at..]) {
            Some((character, rest)) => {
                code.push(character);
                rest
            }
            // One string ends, and the code goes on in the next.
            None => stretch[at + 1..].split_once('"').map_or("", |it| it.1),
        };
    }
    code + stretch
}

/// The character of the escape that `text` starts with, and what follows it.
fn unescape(text: &str) -> Option<(char, &str)> {
    let (letter, rest) = text.strip_prefix('\\')?.split_at_checked(1)?;
    Some(match letter {
        "n" => ('\n', rest),
        "t" => ('\t', rest),
        "r" => ('\r', rest),
        "b" | "f" => (' ', rest),
        "u" => {
            let (digits, rest) = rest.split_at_checked(4)?;
            // Half of a pair of surrogates is no character, and any letter can stand in for it.
            (char::from_u32(u32::from_str_radix(digits, 16).ok()?).unwrap_or('_'), rest)
        }
        _ => (letter.chars().next()?, rest),
    })
}
