//! Routes as names: `GET /users/42` stands for the handler that serves it.

use codefathom_frameworks::{self as frameworks, serving};

use crate::{Code, Error, ErrorCode, code::DeclRef, error::Result};

pub(crate) const METHODS: [&str; 11] =
    ["ANY", "CONNECT", "DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT", "TRACE", "WS"];

pub(crate) fn split_method(written: &str) -> (Option<&str>, &str) {
    let (first, rest) = written.split_once(' ').unwrap_or((written, ""));
    let is_method = METHODS.iter().any(|it| it.eq_ignore_ascii_case(first));
    if is_method { (Some(first), rest.trim()) } else { (None, written) }
}

pub(crate) fn is_url(written: &str) -> bool {
    written.starts_with('/') || written.contains("://")
}

/// The routes that are spelled so, or else those that would serve it.
pub(crate) fn meant<'r>(
    all: &'r [frameworks::Route],
    method: Option<&str>,
    url: &str,
) -> Vec<&'r frameworks::Route> {
    let is_it = |it: &&frameworks::Route| {
        it.path == url && method.is_none_or(|own| it.method.eq_ignore_ascii_case(own))
    };
    Some(Vec::from_iter(all.iter().filter(is_it)))
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| serving(all, method, url))
}

/// The routes that `written` names, if it is a URL with or without a method.
pub(crate) fn named<'c>(code: &'c Code, written: &str) -> Result<Vec<&'c frameworks::Route>> {
    let (method, url) = split_method(written);
    let mut found =
        if is_url(url) { meant(code.wiring.routes()?, method, url) } else { Vec::new() };
    // Without a method it may as well be the absolute path of a file that is not there.
    found.retain(|it| method.is_some() || it.path == url || !it.is_catch_all());
    Ok(found)
}

/// Why `written` names no symbol, if it is meant as a route.
pub(super) fn unknown(code: &Code, written: &str) -> Result<Option<Error>> {
    let (method, url) = split_method(written.trim());
    if !is_url(url) || (method.is_none() && code.wiring.routes()?.is_empty()) {
        return Ok(None);
    }
    let others = meant(code.wiring.routes()?, None, url);
    let message = match (&named(code, written.trim())?[..], &others[..]) {
        ([route, ..], _) => format!(
            "{} is served by `{}`, which is not the project's own",
            route.title(),
            route.handler.name
        ),
        ([], []) => format!("no route serves `{written}`; `routes` lists them"),
        ([], others) => {
            let titles = Vec::from_iter(others.iter().map(|it| it.title()));
            format!("`{written}` names no route; the closest: {}", titles.join(", "))
        }
    };
    Ok(Some(ErrorCode::UnknownSymbol.because(message)))
}

/// The route of `handler` that `written` only fits, without being spelled like it.
pub(crate) fn loosely_named<'c>(
    code: &'c Code,
    written: &str,
    handler: DeclRef,
) -> Result<Option<&'c frameworks::Route>> {
    let (url, found) = (split_method(written).1, named(code, written)?);
    Ok(found.into_iter().find(|it| it.handler.symbol == Some(handler) && it.path != url))
}
