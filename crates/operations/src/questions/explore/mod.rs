//! `explore`: all that one question needs, in one answer.
//!
//! [`focus`] picks the symbols and the chains that join them, [`dossier`] gathers what could be said
//! of each, and [`packing`] says as much of that as the budget holds, the most useful first.

mod dossier;
mod focus;
mod packing;
mod render;
mod threads;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::focus::Focus;
use crate::{
    Absent, Chain, Code, Filter, Group, Note, Operation, Site, SourceLine, Symbol, Verdict,
    error::Result, graph::ChainSearch, retrieval::joined,
};

const USUAL_BUDGET: usize = 4000;

/// Answer a question or explain some names: the symbols that matter, their source, and the calls between them
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Explore {
    /// A question, a pasted report or stack trace, or one or more names
    pub query: String,
    /// On a command line, the query needs no quotes.
    #[arg(hide = true)]
    #[serde(skip)]
    more_words: Vec<String>,
    /// Never answer with more than this many tokens, at four bytes each [default: 4000]
    #[arg(long, value_name = "TOKENS")]
    #[serde(default)]
    pub budget: Option<usize>,
    /// Leave out the source
    #[arg(long)]
    #[serde(default)]
    pub concise: bool,
    /// Which files to look in.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
}

impl Explore {
    /// An exploration of `query`.
    pub fn new(query: impl Into<String>) -> Self {
        Self { query: query.into(), ..Self::default() }
    }
}

/// What [`Explore`] found.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Exploration {
    /// How well it fits the question.
    pub verdict: Verdict,
    /// The symbols that matter, callers before what they call.
    pub results: Vec<Explored>,
    /// The chains of calls that join them.
    pub paths: Vec<Chain>,
    /// The notes that are pinned to them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pinned_notes: Vec<Note>,
    /// Other symbols that fit.
    pub related: Vec<Symbol>,
    /// The identifiers of the question that no indexed file has.
    pub absent: Vec<Absent>,
    /// Commands that would tell more, without the `fathom`.
    pub ask_next: Vec<String>,
    /// What a reader should know.
    pub notes: Vec<String>,
}

/// A symbol, with what a reader needs of it.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Explored {
    /// The symbol.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// Its first line, with its doc comment.
    pub start_line: u32,
    /// Its last line.
    pub end_line: u32,
    /// Its lines. Those that are cut leave a gap in the numbers.
    pub source: Vec<SourceLine>,
    /// What extends, implements or overrides it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub implementations: Option<Few<Symbol>>,
    /// The sites outside tests that call it, or else those that name it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub callers: Option<Few<Site>>,
    /// Those in tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tests: Option<Few<Site>>,
    /// The functions that it calls, apart from those that are shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub callees: Option<Few<Symbol>>,
    /// How many more sites possibly call it.
    pub possible_callers: usize,
}

/// The first few of a list.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Few<T> {
    /// Those that are shown.
    pub results: Vec<T>,
    /// How many there are.
    pub total: usize,
}

impl Operation for Explore {
    const NAME: &str = "explore";
    const GROUP: Group = Group::Find;
    const WHEN: &str = "Use it first, instead of grep and reading files, to learn how something works or before changing it.";
    const EXAMPLES: &[&str] =
        &["how is an order paid for", "checkout Mailer.send", "OrderRepo --budget 1000"];
    type Answer = Exploration;

    fn run(&self, code: &Code) -> Result<Exploration> {
        let scope = self.filter.scope(code)?;
        let mut search = ChainSearch::new(code, &scope);
        let focus = Focus::of(code, &joined(&self.query, &self.more_words), &scope, &mut search)?;
        let mut dossiers = Vec::new();
        for subject in &focus.subjects {
            dossiers.push(dossier::gather(code, &scope, &focus, subject, &mut search.graph)?);
        }
        let budget = self.budget.unwrap_or(USUAL_BUDGET);
        packing::pack(code, &focus, &dossiers, budget, self.concise)
    }
}
