//! Recognises the output of minifiers and bundlers.

use crate::tokens::{Kind, Syntax, Tokens};

/// How a line of a bundler's runtime starts.
const PREAMBLES: [&str; 14] = [
    // webpack
    "/******/ (",
    "(function webpackUniversalModuleDefinition(",
    "(self[\"webpackChunk",
    "(window[\"webpackJsonp",
    "var __webpack_modules__ =",
    // esbuild, Bun and Rolldown
    "var __commonJS =",
    "var __create = Object.create;",
    "var __defProp = Object.defineProperty;",
    "var __getOwnPropNames = Object.getOwnPropertyNames;",
    // Browserify
    "(function(){function r(e,n,t){",
    "(function e(t,n,r){function s(",
    "(function(f){if(typeof exports===",
    // Parcel
    "parcelRequire = (function",
    "(function (modules, entry, mainEntry,",
];

/// How many lines of code at the start of a file may hold a preamble.
const OPENING_LINES: usize = 4;

/// Text whose lines are on average shorter than this is not minified.
const USUAL_LINE: usize = 100;

/// No one writes a line of code longer than this.
const LONG_LINE: usize = 250;

/// Words that come up in any stretch of a program, and never in data or a chain of operators.
const PROGRAM_WORDS: [&[u8]; 7] =
    [b"function", b"=>", b"return", b"var", b"let", b"const", b"this"];

pub fn is_minified_or_bundled(text: &str, line_breaks: usize) -> bool {
    has_preamble(text) || (text.len() > (line_breaks + 1) * USUAL_LINE && is_packed(text))
}

fn has_preamble(text: &str) -> bool {
    let mut rest = text.trim_start_matches('\u{feff}');
    let mut lines = 0;
    while lines < OPENING_LINES && !rest.is_empty() {
        rest = rest.trim_ascii_start();
        if PREAMBLES.iter().any(|preamble| rest.starts_with(preamble)) {
            return true;
        }
        let is_comment = rest.starts_with("/*");
        let (skipped, after) = match is_comment {
            true => rest.split_once("*/"),
            false => rest.split_once('\n'),
        }
        .unwrap_or_default();
        if !is_comment && !skipped.starts_with("//") {
            // What follows may be a template that generates a runtime.
            lines += if skipped.contains('`') { OPENING_LINES } else { 1 };
        }
        rest = after;
    }
    false
}

/// Whether most of the code is in long lines that hold a program with its spaces squeezed out.
fn is_packed(text: &str) -> bool {
    let mut total = Sample::default();
    let mut long = Sample::default();
    let mut line = Sample::default();
    let mut end_line = |line: &mut Sample| {
        total.add(line);
        if line.code > LONG_LINE {
            long.add(line);
        }
        *line = Sample::default();
    };
    for token in Tokens::new(text, Syntax::Script) {
        if token.starts_line {
            end_line(&mut line);
        }
        line.code += if token.kind == Kind::Literal { 1 } else { token.text.len() };
        if let Some(index) = PROGRAM_WORDS.iter().position(|word| *word == token.text) {
            line.words[index] += 1;
        }
        if matches!(token.text, b"," | b";" | b"=" | b"{") {
            line.separators += 1;
            line.spaced += usize::from(text.as_bytes().get(token.end()) == Some(&b' '));
        }
    }
    end_line(&mut line);
    long.code * 2 > total.code
        && long.spaced * 4 < long.separators
        && long.words.iter().filter(|&&count| count >= 3).count() >= 2
        && long.words.iter().sum::<usize>() * 2000 >= long.code
}

/// Counts over some lines.
#[derive(Default)]
struct Sample {
    /// Bytes outside comments, literals and white space.
    code: usize,
    /// Uses of each of [`PROGRAM_WORDS`].
    words: [usize; PROGRAM_WORDS.len()],
    separators: usize,
    /// Separators with a space after them.
    spaced: usize,
}

impl Sample {
    fn add(&mut self, other: &Self) {
        self.code += other.code;
        self.separators += other.separators;
        self.spaced += other.spaced;
        self.words.iter_mut().zip(other.words).for_each(|(sum, count)| *sum += count);
    }
}
