//! `routes`: the HTTP routes that the project serves.

use codefathom_frameworks::{self as frameworks, serving};
use codefathom_model::FileRole;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Answer, Code, ErrorCode, Filter, Group, List, Operation, Page, Symbol, Text,
    error::Result,
    list::Results,
    naming::routes::{METHODS, is_url, meant, split_method},
    text::count,
};

/// The frameworks that take the first route that fits, and not the best.
const IN_ORDER: &[&str] = &["django", "express", "fastapi", "hono"];

/// List the HTTP routes, or find the one that serves a URL
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Routes {
    /// A method, a URL or both, as in `GET /users/42`; or some text that paths must hold
    #[arg(value_name = "METHOD|URL")]
    pub route: Option<String>,
    /// The URL, after a method
    pub url: Option<String>,
    /// Which files' routes to list.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// Which part of the answer to return.
    #[command(flatten)]
    #[serde(flatten)]
    pub page: Page,
}

impl Routes {
    /// The route that serves `route`, such as `GET /users/42`. The default request lists all.
    pub fn new(route: impl Into<String>) -> Self {
        Self { route: Some(route.into()), ..Self::default() }
    }
}

/// One method and path, and what serves them.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Route {
    /// In capitals; `ANY` for all methods, and `WS` for a WebSocket.
    pub method: String,
    /// With all prefixes, in the framework's own spelling. A computed part is `${its code}`.
    pub path: String,
    /// The file that registers it.
    pub file: String,
    /// The line there.
    pub line: u32,
    /// What answers.
    pub handler: Handler,
    /// What runs before that, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub middleware: Vec<Handler>,
    /// False if no application was found to include its router, so that a prefix may be missing.
    pub mounted: bool,
    /// The framework that serves it.
    pub framework: String,
}

/// Something that a framework runs for a route.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Handler {
    /// How it is written. A lambda has its id.
    pub name: String,
    /// Its id, if it is the project's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The file that declares it, likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

impl Operation for Routes {
    const NAME: &str = "routes";
    const GROUP: Group = Group::Wiring;
    const WHEN: &str =
        "Use it to go from a URL to its code, or to see an application's HTTP surface.";
    const EXAMPLES: &[&str] = &["", "GET /users/42", "orders --no-tests"];
    type Answer = List<Route>;

    fn run(&self, code: &Code) -> Result<List<Route>> {
        let (scope, all) = (self.filter.scope(code)?, code.wiring.routes()?);
        let written =
            Vec::from_iter(self.route.iter().chain(&self.url).map(|it| it.trim())).join(" ");
        let (method, rest) = split_method(&written);
        if method.is_none() && self.url.is_some() {
            let message = format!(
                "`{}` is no method; there are {}",
                self.route.as_deref().unwrap_or_default(),
                METHODS.join(", ")
            );
            return Err(ErrorCode::InvalidRequest.because(message));
        }

        let mut notes = Vec::new();
        let mut found = if is_url(rest) { meant(all, method, rest) } else { Vec::new() };
        notes.extend(found.iter().filter_map(|it| shadow_note(all, it, rest)));
        if found.is_empty() {
            let is_wanted = |it: &&frameworks::Route| {
                method.is_none_or(|own| it.method.eq_ignore_ascii_case(own))
                    && it.path.contains(rest)
            };
            found = all.iter().filter(is_wanted).collect();
            if is_url(rest) {
                let others = serving(all, None, rest);
                let hint = match (&others[..], &found[..]) {
                    ([], []) => "",
                    ([], _) => "; these hold that text",
                    _ => "; these take other methods",
                };
                notes.push(format!("No route serves {written}{hint}."));
                found = if others.is_empty() { found } else { others };
            }
        }
        let before = found.len();
        found.retain(|it| scope.admits(code.info(it.place.file)));
        found.sort_by_key(|it| code.info(it.place.file).role == FileRole::Test);
        if all.is_empty() {
            notes = vec!["No route of a framework that fathom knows was found.".to_owned()];
        } else if found.is_empty() && notes.is_empty() {
            let left_out = count(if before > 0 { before } else { all.len() }, "route");
            notes.push(format!("That leaves out {left_out}."));
        }
        let describe = |it: &&frameworks::Route| Route::of(code, it, self.page.concise);
        Results::new(found, notes).page(&self.page, code, describe, |list| list)
    }
}

/// Says so if a route that is written before `best` fits `url` too, and is tried first.
fn shadow_note(all: &[frameworks::Route], best: &frameworks::Route, url: &str) -> Option<String> {
    let is_earlier = |it: &&frameworks::Route| {
        (it.framework, it.registrar) == (best.framework, best.registrar)
            && it.place.anchor < best.place.anchor
            && it.path != best.path
    };
    let mut earlier = all.iter().filter(|it| IN_ORDER.contains(&it.framework)).filter(is_earlier);
    let first = earlier
        .find(|&it| !serving(std::slice::from_ref(it), Some(&best.method), url).is_empty())?;
    Some(format!("{} is written earlier and fits too, so it may answer instead.", first.title()))
}

impl Route {
    pub(crate) fn of(code: &Code, route: &frameworks::Route, concise: bool) -> Result<Self> {
        let middleware =
            route.middleware.iter().filter(|_| !concise).map(|it| Handler::of(code, it));
        Ok(Self {
            method: route.method.clone(),
            path: route.path.clone(),
            file: code.path(route.place.file).to_owned(),
            line: code.line_of(route.place)?,
            handler: Handler::of(code, &route.handler)?,
            middleware: middleware.collect::<Result<_>>()?,
            mounted: route.is_mounted,
            framework: route.framework.to_owned(),
        })
    }
}

impl Handler {
    fn of(code: &Code, actor: &frameworks::Actor) -> Result<Self> {
        let Some(Symbol { id, file, line, .. }) =
            actor.symbol.map(|it| code.brief(it)).transpose()?
        else {
            return Ok(Self { name: actor.name.clone(), id: None, file: None, line: None });
        };
        let name = if actor.name.is_empty() { id.clone() } else { actor.name.clone() };
        Ok(Self { name, id: Some(id), file: Some(file), line: Some(line) })
    }
}

impl Answer for List<Route> {
    fn render(&self, text: &mut Text) {
        let width = self.results.iter().map(|it| it.method.len()).max().unwrap_or(0);
        let names =
            |route: &Route| Vec::from_iter(route.middleware.iter().map(|it| it.name.clone()));
        for in_file in self.results.chunk_by(|a, b| a.file == b.file) {
            // What all of a file's routes start with is said once.
            let mut shared = if in_file.len() > 1 { names(&in_file[0]) } else { Vec::new() };
            for route in in_file {
                shared
                    .truncate(shared.iter().zip(names(route)).take_while(|(a, b)| *a == b).count());
            }
            text.paragraph().strong(&in_file[0].file);
            if !shared.is_empty() {
                text.gap().dim(format_args!("all after {}", shared.join(", ")));
            }
            text.end();
            for route in in_file {
                let Handler { name, id, .. } = &route.handler;
                let own = id
                    .as_ref()
                    .and_then(|it| it.strip_prefix(&format!("{}#", route.file)))
                    .filter(|_| id.as_ref() != Some(name));
                text.gap().plain(format_args!("{:width$} ", route.method)).strong(&route.path);
                text.plain("  -> ").plain(own.or(id.as_deref()).unwrap_or(name));
                text.gap().place(&route.file, route.line);
                let after = names(route).split_off(shared.len());
                let after = (!after.is_empty()).then(|| format!("after {}", after.join(", ")));
                text.marks(
                    after.as_deref().into_iter().chain((!route.mounted).then_some("not mounted")),
                )
                .end();
            }
        }
        text.notes(&self.notes);
    }
}
