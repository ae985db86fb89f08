//! HTTP routes: a file for each framework, and what they share.

pub(crate) mod actix;
mod annotated;
pub(crate) mod aspnet;
pub(crate) mod aspnet_mvc;
pub(crate) mod axum;
mod chains;
pub(crate) mod chi;
pub(crate) mod django;
pub(crate) mod express;
mod family;
pub(crate) mod fastapi;
pub(crate) mod fastify;
pub(crate) mod flask;
pub(crate) mod gin;
mod go;
pub(crate) mod hono;
pub(crate) mod jax_rs;
pub(crate) mod laravel;
mod matching;
pub(crate) mod nest;
pub(crate) mod net_http;
pub(crate) mod next;
mod php;
mod python;
pub(crate) mod rails;
mod routers;
pub(crate) mod spring;
pub(crate) mod symfony;

use rustc_hash::FxHashSet;

pub(crate) use self::matching::requested;
pub use self::matching::serving;
use crate::Route;

/// The routes by where they are registered, each once.
pub(crate) fn in_order(mut routes: Vec<Route>) -> Vec<Route> {
    routes.sort_by_key(|it| it.place.position());
    let mut seen = FxHashSet::default();
    routes.retain(|Route { method, path, handler, place, .. }| {
        let handler = (handler.name.clone(), handler.symbol);
        seen.insert((place.position(), method.clone(), path.clone(), handler))
    });
    routes
}

/// `path` below `prefix`, with one slash between them and one in front. A slash at the end stays.
fn join(prefix: &str, path: &str) -> String {
    let joined = match (prefix.trim_end_matches('/'), path) {
        (_, "") => prefix.to_owned(),
        (prefix, path) => format!("{prefix}/{}", path.trim_start_matches('/')),
    };
    if joined.starts_with('/') { joined } else { format!("/{joined}") }
}

/// The same for a framework to which a slash at the end means nothing.
fn join_loosely(prefix: &str, path: &str) -> String {
    join(prefix, if path == "/" { "" } else { path })
}
