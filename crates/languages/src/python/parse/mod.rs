//! Parses Python.

use codefathom_model::SyntaxError;
use ruff_python_ast::{ModModule, PySourceType};

/// The syntax tree of `text`, and its errors. Of `path`, only the extension matters.
pub fn parse(path: &str, text: &str) -> (ModModule, Vec<SyntaxError>) {
    let parsed = ruff_python_parser::parse_unchecked_source(text, PySourceType::from(path));
    let errors = parsed.errors().iter().map(|error| SyntaxError {
        offset: error.location.start().to_u32(),
        message: error.error.to_string(),
    });
    let errors = errors.collect();
    (parsed.into_syntax(), errors)
}
