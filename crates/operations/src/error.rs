//! Why a question has no answer.

use std::{fmt::Display, io};

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Answer, Symbol, Text};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question has no answer.
#[derive(Debug, Clone, Serialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    /// What kind of error it is, as a fixed word such as `unknown_symbol`.
    pub code: &'static str,
    /// The cause, in a sentence.
    pub message: String,
    /// What may have been meant.
    pub candidates: Vec<Symbol>,
}

/// The errors that lie in a request.
#[derive(Debug, Clone, Copy)]
pub(crate) enum ErrorCode {
    InvalidRequest,
    UnknownSymbol,
    AmbiguousSymbol,
    UnknownPath,
}

impl Error {
    pub(crate) const MOST_CANDIDATES: usize = 20;

    /// Whether it lies in what was asked, and not in the index or the system.
    #[doc(hidden)]
    pub fn is_about_request(&self) -> bool {
        use ErrorCode::*;
        [InvalidRequest, UnknownSymbol, AmbiguousSymbol, UnknownPath]
            .map(ErrorCode::word)
            .contains(&self.code)
    }
}

impl Answer for Error {
    fn render(&self, text: &mut Text) {
        text.warn("error: ");
        for line in self.message.lines() {
            text.plain(line).end();
        }
        if !self.candidates.is_empty() && self.code != ErrorCode::AmbiguousSymbol.word() {
            text.plain("The closest are:").end();
        }
        for candidate in &self.candidates {
            text.gap().strong(&candidate.id);
            if candidate.id != candidate.file {
                text.gap().dim(format_args!("{}, line {}", candidate.kind, candidate.line));
            }
            text.end();
        }
    }
}

impl ErrorCode {
    fn word(self) -> &'static str {
        match self {
            Self::InvalidRequest => "invalid_request",
            Self::UnknownSymbol => "unknown_symbol",
            Self::AmbiguousSymbol => "ambiguous_symbol",
            Self::UnknownPath => "unknown_path",
        }
    }

    pub fn because(self, message: impl Display) -> Error {
        failure(self.word(), message)
    }
}

/// What `work` makes of each item, or its first error in their order on any number of threads.
pub(crate) fn in_parallel<I: Sync, T: Send>(
    items: &[I],
    work: impl Fn(&I) -> Result<T> + Send + Sync,
) -> Result<Vec<T>> {
    items.par_iter().map(work).collect::<Vec<_>>().into_iter().collect()
}

/// An error without candidates.
pub fn failure(code: &'static str, message: impl Display) -> Error {
    Error { code, message: message.to_string(), candidates: Vec::new() }
}

#[doc(hidden)]
impl From<codefathom_index::Error> for Error {
    fn from(error: codefathom_index::Error) -> Self {
        failure(error.code(), error)
    }
}

#[doc(hidden)]
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let code = if error.kind() == io::ErrorKind::BrokenPipe { "closed_pipe" } else { "io" };
        failure(code, format_args!("cannot write the answer: {error}"))
    }
}
