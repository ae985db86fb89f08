//! What a client can read by address.

use clap::ValueEnum;
use codefathom_operations::{
    Entry, Error, Kind, Question, Relation, Reply, Role, Tier, Usage, failure, file_text,
};
use percent_encoding::percent_decode_str;
use rmcp::model::{Resource, ResourceTemplate};
use serde_json::json;

use super::TEXT;
use crate::Project;

const SCHEME: &str = "fathom://";
/// A resource has no next page, so it is cut much later than a tool's answer.
const BUDGET: usize = 25_000;

pub(super) fn list() -> Vec<Resource> {
    let all = [
        ("status", "The project's root, and the state of its index"),
        ("schema", "What the graph is made of: the kinds of symbols and edges, and their tiers"),
        ("map", "A first look at the project: its packages, modules, entry points and key files"),
    ];
    let resource = |(name, about): (&str, &str)| {
        Resource::new(format!("{SCHEME}{name}"), name)
            .with_description(about)
            .with_mime_type("text/plain")
    };
    all.map(resource).into()
}

pub(super) fn templates() -> Vec<ResourceTemplate> {
    let all = [
        ("file", "{+path}", "The text of an indexed file, by its path from the root"),
        ("symbol", "{id}", "A symbol's signature, doc, members and source, by its name or id"),
    ];
    let template = |(name, variable, about): (&str, &str, &str)| {
        ResourceTemplate::new(format!("{SCHEME}{name}/{variable}"), name)
            .with_description(about)
            .with_mime_type("text/plain")
    };
    all.map(template).into()
}

/// What an address leads to.
pub(super) enum Address {
    Status,
    Schema,
    Map,
    File(String),
    Symbol(String),
}

impl Address {
    pub fn parse(uri: &str) -> Option<Self> {
        let path = percent_decode_str(uri.strip_prefix(SCHEME)?).decode_utf8().ok()?;
        Some(match path.split_once('/').unwrap_or((&path, "")) {
            ("status", "") => Self::Status,
            ("schema", "") => Self::Schema,
            ("map", "") => Self::Map,
            ("file", path) => Self::File(path.into()),
            ("symbol", id) => Self::Symbol(id.into()),
            _ => return None,
        })
    }

    pub fn read(self, project: &dyn Project) -> Result<String, Error> {
        let operation = |name, request| match Entry::named(name) {
            Some(entry) => (entry.from_json)(request),
            None => Err(failure("invalid_request", format_args!("there is no `{name}`"))),
        };
        let question: Question = match self {
            Self::Status => return project.status(),
            Self::Schema => return Ok(schema()),
            Self::Map => operation("map", json!({}))?,
            Self::Symbol(id) => operation("show", json!({ "symbol": id, "limit": 0 }))?,
            Self::File(path) => Box::new(move |code| file_text(code, &path).map(Reply::text)),
        };
        Ok(project.ask(&question, TEXT, BUDGET)?.0.output)
    }
}

fn schema() -> String {
    let intro = "The graph's nodes are files and symbols. A symbol's id is `path#Qualified.name`.\n\
        Its edges are imports between files, references from a site to a symbol, and relations \
        between symbols.\n";
    let sections = [
        words::<Role>("A file's role"),
        words::<Kind>("A symbol's kind"),
        words::<Usage>("A reference's kind"),
        words::<Tier>("A reference's tier"),
        words::<Relation>("A relation's kind"),
    ];
    intro.to_owned() + &sections.concat()
}

fn words<T: ValueEnum>(title: &str) -> String {
    let values = T::value_variants().iter().filter_map(T::to_possible_value);
    let lines = values
        .map(|it| format!("  {}: {}\n", it.get_name(), it.get_help().cloned().unwrap_or_default()));
    format!("\n{title}\n{}", lines.collect::<String>())
}
