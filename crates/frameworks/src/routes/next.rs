//! Next.js, which makes routes of where files are.

use std::collections::BTreeMap;

use super::join_loosely;
use crate::{
    Found, Framework, Reading, Route, SCRIPTS, Topic,
    view::{File, Item, Project},
};

pub(crate) static NEXT: Framework = Framework {
    name: "next",
    topic: Topic::Routes,
    languages: SCRIPTS,
    cues: &[],
    reading: Reading::ByPath(read),
};

const METHODS: &[&str] = &["DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT"];
/// What it loads from any folder of `app`, besides pages and handlers.
const IN_APP: &[&str] = &[
    "apple-icon",
    "default",
    "error",
    "forbidden",
    "global-error",
    "global-not-found",
    "icon",
    "layout",
    "loading",
    "manifest",
    "not-found",
    "opengraph-image",
    "robots",
    "sitemap",
    "template",
    "twitter-image",
    "unauthorized",
];
/// The files of `pages` that have no path.
const IN_PAGES: &[&str] = &["_app", "_document", "_error"];
/// What it loads from beside those two folders.
const BESIDE: &[&str] =
    &["instrumentation", "instrumentation-client", "mdx-components", "middleware", "proxy"];

fn read(project: &Project, found: &mut Found) {
    let mut bases = BTreeMap::new();
    for file in project.files().filter(|it| SCRIPTS.contains(&it.language())) {
        let Some((path, _)) = file.path().rsplit_once('.') else { continue };
        let starts = [0].into_iter().chain(path.match_indices('/').map(|it| it.0 + 1));
        for (root, rest) in starts.map(|it| path.split_at(it)) {
            let own = rest.strip_prefix("src/").unwrap_or(rest);
            let is_beside = BESIDE.contains(&own) || rest == "next.config";
            if !is_beside && !own.starts_with("app/") && !own.starts_with("pages/") {
                continue;
            }
            let base = bases.entry(root).or_insert_with(|| base_path(project, root));
            let Some(base) = base else { continue };
            let is_loaded = match own.split_once('/') {
                Some(("app", inner)) => read_app(file, base, inner, found),
                Some((_, inner)) => read_page(file, base, inner, found),
                None => true,
            };
            if is_loaded {
                found.enter_file(own, file);
            }
        }
    }
}

/// What all paths start with, if the folder `root` is a package that depends on Next.js.
fn base_path(project: &Project, root: &str) -> Option<String> {
    let manifest = project.file_at(&format!("{root}package.json"))?;
    let manifest: serde_json::Value = serde_json::from_str(manifest.text()).ok()?;
    ["dependencies", "devDependencies"].iter().find_map(|it| manifest.get(it)?.get("next"))?;
    let configs = ["js", "mjs", "ts"].into_iter();
    let configs = configs.filter_map(|it| project.file_at(&format!("{root}next.config.{it}")));
    // A redirect or a rewrite may say `basePath: false`.
    let mut settings = configs.flat_map(File::items).filter(|it| it.name() == "basePath");
    let base = settings.find_map(|it| it.initial().filter(|it| it.boolean().is_none()));
    Some(base.map_or(String::new(), |it| it.text()))
}

/// Whether the file at `path` in `app` is loaded.
fn read_app(file: File, base: &str, path: &str, found: &mut Found) -> bool {
    let mut folders: Vec<_> = path.split('/').collect();
    let name = folders.pop().unwrap_or_default();
    if folders.iter().any(|it| it.starts_with('_')) {
        return false;
    }
    // A page that intercepts another is never reached by its own URL.
    let intercepts = folders.iter().any(|it| it.starts_with("(."));
    folders.retain(|it| !it.starts_with(['(', '@']));
    let path = join_loosely(base, &folders.join("/").replace("%5F", "_"));
    match name {
        "page" if intercepts => {}
        "page" => found.routes.extend(route(file, "default", "GET", &path)),
        "route" => found.routes.extend(METHODS.iter().filter_map(|it| route(file, it, it, &path))),
        _ => return IN_APP.contains(&name),
    }
    true
}

/// Whether the file at `path` in `pages` is loaded.
fn read_page(file: File, base: &str, path: &str, found: &mut Found) -> bool {
    if IN_PAGES.contains(&path) {
        return true;
    }
    let method = if path.starts_with("api/") { "ANY" } else { "GET" };
    let path = format!("/{path}");
    let path = join_loosely(base, path.strip_suffix("/index").unwrap_or(&path));
    let Some(mut route) = route(file, "default", method, &path) else { return false };
    route.middleware.extend(file.module().own_member("getServerSideProps").map(Item::actor));
    found.routes.push(route);
    true
}

fn route(file: File, export: &str, method: &str, path: &str) -> Option<Route> {
    let exported = file.module().exported(export)?;
    let value = exported.initial().filter(|_| !exported.is_function());
    let named = value.map(|it| it.actor()).filter(|it| it.symbol.is_some());
    let handler = named.unwrap_or(exported.actor());
    let place = if exported.file() == file { exported } else { file.module() }.place();
    Some(Route::at(place, file.module(), method, path.to_owned(), handler))
}
