//! Parses TypeScript and JavaScript.

use codefathom_model::SyntaxError;
use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

/// The syntax tree of `text`, and its errors. Of `path`, only the extension matters.
pub fn parse<'a>(
    allocator: &'a Allocator,
    path: &str,
    text: &'a str,
) -> (Program<'a>, Vec<SyntaxError>) {
    let source_type = SourceType::from_path(path.to_ascii_lowercase()).unwrap_or_default();
    let source_type =
        if source_type.is_javascript() { source_type.with_jsx(true) } else { source_type };
    let options = ParseOptions {
        allow_return_outside_function: true,
        preserve_parens: true,
        ..ParseOptions::default()
    };
    let parsed = Parser::new(allocator, text, source_type).with_options(options).parse();
    let errors = parsed.diagnostics.iter().map(|error| SyntaxError {
        offset: error.labels.first().map_or(0, |label| label.offset()),
        message: error.message.to_string(),
    });
    (parsed.program, errors.collect())
}
