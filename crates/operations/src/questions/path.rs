//! `path`: the shortest chains of calls from one symbol to another, or of imports between files.

use codefathom_model::{DeclId, Role};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Answer, Code, Filter, Group, Kind, List, Operation, Page, Site, Symbol, Text, Tier,
    code::DeclRef,
    error::Result,
    graph::{ChainSearch, Edge, Graph, Hit, MOST_CHAINS, Means},
    list::Results,
    naming,
    site::Detail,
    text::count,
};

/// Show the shortest chains of calls between two symbols, or of imports between two files
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CallPath {
    /// Where to start: a symbol or a file
    pub from: String,
    /// Where to end
    pub to: String,
    /// Follow possible calls too
    #[arg(long)]
    #[serde(default)]
    pub possible: bool,
    /// Say why each site has its tier
    #[arg(long)]
    #[serde(default)]
    pub explain: bool,
    /// Which files to look in.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// Which part of the answer to return.
    #[command(flatten)]
    #[serde(flatten)]
    pub page: Page,
}

impl CallPath {
    /// The chains from `from` to `to`.
    pub fn new(from: impl Into<String>, to: impl Into<String>) -> Self {
        Self { from: from.into(), to: to.into(), ..Self::default() }
    }
}

/// The shortest chains between two symbols or files.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Chains {
    /// The chains, all of one length.
    #[serde(flatten)]
    pub list: List<Chain>,
    /// The start that was asked for.
    pub from: Symbol,
    /// The end that was asked for.
    pub to: Symbol,
    /// Whether the chains run from `to` to `from`, as there is none the other way.
    pub reversed: bool,
}

/// One way from a start to an end.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Chain {
    /// Its calls or imports, in order.
    pub steps: Vec<Step>,
}

/// One call or import of a chain.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Step {
    /// Where it is written. With `dispatch`, `to` overrides the site's target.
    #[serde(flatten)]
    pub site: Site,
    /// The id of the symbol or file that it leaves.
    pub from: String,
    /// The id of the one that it reaches.
    pub to: String,
}

impl Operation for CallPath {
    const NAME: &str = "path";
    const GROUP: Group = Group::Follow;
    const WHEN: &str = "Use it to learn how control or an import gets from one place to another.";
    const EXAMPLES: &[&str] =
        &["checkout Mailer.send", "main Db.commit --possible", "src/app.ts src/db/pool.ts"];
    type Answer = Chains;

    fn run(&self, code: &Code) -> Result<Chains> {
        let (from, to) = (naming::one(code, &self.from)?, naming::one(code, &self.to)?);
        let scope = self.filter.scope(code)?;
        let mut search = ChainSearch::new(code, &scope);
        search.by_imports = from.decl == DeclId::MODULE && to.decl == DeclId::MODULE;
        search.follow_possible = self.possible;
        let mut chains = search.shortest(&[from], &[to])?;
        let (leads_there, passed_over) = (!chains.is_empty(), search.passed_over);
        if !leads_there {
            chains = search.shortest(&[to], &[from])?;
        }

        let handed_on = if leads_there { None } else { use_as_value(code, to)? };
        let (from, to) = (code.brief(from)?, code.brief(to)?);
        let (reversed, mut notes) = (!leads_there && !chains.is_empty(), Vec::new());
        if !leads_there {
            let means = if search.by_imports { "imports" } else { "calls" };
            let rest = if reversed { "; these run the other way" } else { ", or back" };
            notes.push(format!("No chain of {means} leads from {} to {}{rest}.", from.id, to.id));
            if passed_over > 0 {
                let calls = count(passed_over, "possible call");
                notes.push(format!("The search passed over {calls}: --possible follows them."));
            }
            notes.extend(handed_on.map(|at| {
                format!("{} is used as a value, as at {at}, and may be called through that.", to.id)
            }));
        }
        if chains.len() == MOST_CHAINS {
            notes.push(format!("The search stopped at {MOST_CHAINS} chains."));
        }
        let detail = Detail { concise: self.page.concise, explain: self.explain };
        let describe = |edges: &Vec<Edge>| {
            Ok(Chain {
                steps: edges.iter().map(|edge| step(code, edge, detail)).collect::<Result<_>>()?,
            })
        };
        Results::new(chains, notes).usually(3).page(&self.page, code, describe, |list| Chains {
            list,
            from: from.clone(),
            to: to.clone(),
            reversed,
        })
    }
}

/// The first place where a function is named without being called.
fn use_as_value(code: &Code, function: DeclRef) -> Result<Option<String>> {
    if !matches!(code.symbol_kind(function)?, Kind::Function | Kind::Method) {
        return Ok(None);
    }
    let uses = Graph::new(code).uses(function)?;
    let reads = uses.iter().filter(|it| it.reference.role == Role::Read);
    let Some((file, offset)) = reads.map(Hit::position).min() else { return Ok(None) };
    Ok(Some(format!("{}:{}", code.path(file), code.file(file)?.source()?.line(offset))))
}

pub(crate) fn step(code: &Code, edge: &Edge, detail: Detail) -> Result<Step> {
    let site = match edge.by {
        Means::Call(hit) => Site::of(code, &hit, detail)?,
        Means::Dispatch(hit) => Site { dispatch: true, ..Site::of(code, &hit, detail)? },
        Means::Import(import) => {
            Site::of_import(code.file(edge.from.file)?, import, Tier::Exact, detail)?
        }
    };
    Ok(Step { site, from: code.brief(edge.from)?.id, to: code.brief(edge.to)?.id })
}

impl Answer for Chains {
    fn render(&self, text: &mut Text) {
        // That the chains run backwards must be read before they are.
        let (before, after) = self.list.notes.split_at(usize::from(self.reversed));
        text.notes(before);
        for Chain { steps } in &self.list.results {
            text.paragraph();
            for (index, Step { site, from, to }) in steps.iter().enumerate() {
                if index == 0 {
                    text.strong(from).end();
                }
                Site { enclosing: None, ..site.clone() }.render(text);
                text.strong(to).marks((site.tier == Tier::Possible).then_some("possible")).end();
            }
        }
        text.notes(after);
    }
}
