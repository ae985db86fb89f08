//! What is said of a wrong call, where clap's own words would mislead.

use std::{
    error::Error as _,
    num::{IntErrorKind, ParseIntError},
};

use clap::{
    Command, Error,
    error::{ContextKind, ContextValue, ErrorKind},
};

/// `error` in plainer words. `called` is the command that was named.
pub fn reworded(mut error: Error, called: Option<&Command>) -> Error {
    let culprit = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let cause = error.source().and_then(|it| it.downcast_ref::<ParseIntError>());
    if cause.is_some_and(|it| *it.kind() == IntErrorKind::Zero) {
        return Error::raw(error.kind(), format!("'{culprit}' must be at least 1\n"));
    }
    let Some(called) = called.filter(|_| error.kind() == ErrorKind::UnknownArgument) else {
        return error;
    };
    let takes_folder = called.get_arguments().any(|it| it.get_long() == Some("in"));
    if takes_folder && called.get_positionals().next().is_none() && !culprit.starts_with('-') {
        let tip = format!("for what lies there, use '--in {culprit}'");
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    } else if culprit.starts_with("--") && called.get_name() != "grep" {
        // It would say how to pass the flag as a value, which only a pattern may be meant as.
        error.remove(ContextKind::Suggested);
    }
    error
}
