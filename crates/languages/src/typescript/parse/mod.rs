//! Parses TypeScript and JavaScript, keeping all that lies outside a broken statement.
//!
//! oxc gives up at most errors and returns an empty program, so such a text is mended and parsed
//! again. The spans of the result always refer to the original text.

mod edits;
mod flow;
#[cfg(test)]
mod tests;

use std::ops::Range;

use codefathom_model::SyntaxError;
use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_ast_visit::VisitMut;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType, Span};

use crate::{
    repair::{Edit, Grammar, Insertions, Survey, mend},
    tokens::Syntax,
};

/// The syntax tree of `text`, and its errors in order. Of `path`, only the extension matters.
pub fn parse<'a>(
    allocator: &'a Allocator,
    path: &str,
    text: &'a str,
) -> (Program<'a>, Vec<SyntaxError>) {
    let source_type = source_type(path);
    let parsed = parse_once(allocator, text, source_type);
    match parsed.fatal {
        None => (parsed.program, parsed.errors),
        Some(error) => recover(allocator, text, source_type, error),
    }
}

fn source_type(path: &str) -> SourceType {
    let known = SourceType::from_path(path).or_else(|_| SourceType::from_path(path.to_lowercase()));
    let source_type = known.unwrap_or_default();
    source_type.with_jsx(source_type.is_javascript())
}

struct Parsed<'a> {
    program: Program<'a>,
    errors: Vec<SyntaxError>,
    /// The error at which the parser stopped.
    fatal: Option<SyntaxError>,
}

fn parse_once<'a>(allocator: &'a Allocator, text: &'a str, source_type: SourceType) -> Parsed<'a> {
    let options = ParseOptions {
        allow_return_outside_function: true,
        preserve_parens: true,
        ..ParseOptions::default()
    };
    let parsed = Parser::new(allocator, text, source_type).with_options(options).parse();
    let errors = parsed.diagnostics.iter().map(|error| {
        let label = error.labels.iter().find(|label| label.primary()).or(error.labels.first());
        let offset = label.map_or(0, |label| label.offset());
        SyntaxError { offset, message: error.message.to_string() }
    });
    let mut errors: Vec<SyntaxError> = errors.collect();
    errors.sort_by_key(|error| error.offset);
    // A bad token between statements ends the program early, without any sign but its error.
    let end = parsed.program.body.last().map_or(0, |statement| statement.span().end);
    let stopped =
        |last: &&SyntaxError| parsed.panicked || parsed.is_flow_language || last.offset >= end;
    Parsed { fatal: errors.last().filter(stopped).cloned(), program: parsed.program, errors }
}

#[cold]
fn recover<'a>(
    allocator: &'a Allocator,
    original: &'a str,
    source_type: SourceType,
    error: SyntaxError,
) -> (Program<'a>, Vec<SyntaxError>) {
    let mut script = Script { source_type, is_flow: false, scratch: Allocator::default() };
    let (mut text, mut next) = (original.to_owned(), Some(error.clone()));
    let mut errors = Vec::new();
    if source_type.is_javascript() {
        let source_type = source_type.with_typescript(true);
        let mut typed = Script { source_type, is_flow: true, scratch: Allocator::default() };
        let translated = flow::to_typescript(original);
        let typed_error = typed.first_error(&translated);
        let is_declared = flow::is_declared(original);
        if is_declared
            || typed_error.as_ref().is_none_or(|it| flow::is_progress(original, &error, it))
        {
            errors.extend((!is_declared).then_some(error));
            (script, text, next) = (typed, translated, typed_error);
        }
    }

    let mut insertions = Insertions::default();
    if let Some(error) = next {
        let mended = mend(&mut script, &text, error);
        text = if mended.is_whole { mended.text } else { script.sound_statements(&mended.text) };
        insertions = mended.insertions;
        errors.extend(mended.errors);
    }
    let Parsed { mut program, errors: minor, .. } =
        parse_once(allocator, allocator.alloc_str(&text), script.source_type);
    if !insertions.is_empty() {
        program.comments.iter_mut().for_each(|comment| {
            insertions.visit_span(&mut comment.span);
            comment.attached_to = insertions.original(comment.attached_to);
        });
        insertions.visit_program(&mut program);
    }
    program.source_text = original;
    // Flow allows much that TypeScript only tolerates.
    let minor = minor.into_iter().filter(|_| !script.is_flow);
    errors.extend(minor.map(|it| SyntaxError { offset: insertions.original(it.offset), ..it }));
    errors.sort_by_key(|error| error.offset);
    errors.dedup_by_key(|error| error.offset);
    (program, errors)
}

impl VisitMut<'_> for Insertions {
    fn visit_span(&mut self, span: &mut Span) {
        *span = Span::new(self.original(span.start), self.original(span.end));
    }
}

struct Script {
    source_type: SourceType,
    is_flow: bool,
    /// Holds the trees of trial parses, one at a time.
    scratch: Allocator,
}

impl Grammar for Script {
    const SYNTAX: Syntax = Syntax::Script;

    fn first_error(&mut self, text: &str) -> Option<SyntaxError> {
        self.scratch.reset();
        parse_once(&self.scratch, text, self.source_type).fatal
    }

    fn translations(&self, text: &str, offset: usize) -> Vec<Edit> {
        if self.is_flow { flow::edits(text, offset) } else { Vec::new() }
    }

    fn small_edits(&self, survey: &Survey<'_>, offset: usize) -> Vec<Edit> {
        edits::around(survey, offset)
    }

    fn removals(&self, range: Range<usize>) -> Vec<Edit> {
        edits::removals(range).into()
    }
}

impl Script {
    /// The last resort, in linear time: blanks each top-level statement that fails by itself.
    fn sound_statements(&mut self, text: &str) -> String {
        let survey = Survey::new(text, Syntax::Script);
        let mut kept = String::with_capacity(text.len());
        for line in 0..survey.lines.len() {
            if survey.lines[line].bytes.start < kept.len() {
                continue;
            }
            let statement = &text[kept.len()..survey.statement(line).end];
            match self.first_error(statement) {
                None => kept.push_str(statement),
                Some(_) => kept.push_str(&Edit::blank(0..statement.len()).apply(statement)),
            }
        }
        kept
    }
}
