//! `path`: the shortest chains of calls from one symbol to another, or of imports between files.

use std::collections::hash_map::Entry;

use codefathom_model::{DeclId, ImportId, ImportTarget};
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Answer, Code, Filter, Group, Kind, List, Operation, Page, Site, Symbol, Text, Tier,
    code::DeclRef,
    error::Result,
    filter::Scope,
    graph::{Graph, Hit},
    list::Results,
    naming,
    site::Detail,
    text::count,
};

/// Equally short chains multiply at every step, so no more than these are listed.
const MOST_CHAINS: usize = 1000;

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
#[derive(Debug, Clone, Serialize)]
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
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Chain {
    /// Its calls or imports, in order.
    pub steps: Vec<Step>,
}

/// One call or import of a chain.
#[derive(Debug, Clone, Serialize)]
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

#[derive(Clone, Copy)]
struct Edge {
    from: DeclRef,
    to: DeclRef,
    by: Means,
}

#[derive(Clone, Copy)]
enum Means {
    Call(Hit),
    Dispatch(Hit),
    Import(ImportId),
}

impl Operation for CallPath {
    const NAME: &str = "path";
    const GROUP: Group = Group::Follow;
    const EXAMPLES: &[&str] =
        &["checkout Mailer.send", "main Db.commit --possible", "src/app.ts src/db/pool.ts"];
    type Answer = Chains;

    fn run(&self, code: &Code) -> Result<Chains> {
        let (from, to) = (naming::one(code, &self.from)?, naming::one(code, &self.to)?);
        let mut search = Search {
            code,
            graph: Graph::new(code),
            scope: self.filter.scope(code)?,
            by_imports: from.decl == DeclId::MODULE && to.decl == DeclId::MODULE,
            follow_possible: self.possible,
            passed_over: 0,
        };
        let mut chains = search.shortest(from, to)?;
        let (leads_there, passed_over) = (!chains.is_empty(), search.passed_over);
        if !leads_there {
            chains = search.shortest(to, from)?;
        }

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

struct Search<'c, 'a> {
    code: &'c Code<'a>,
    graph: Graph<'c, 'a>,
    scope: Scope,
    by_imports: bool,
    follow_possible: bool,
    /// How many possible calls were not followed.
    passed_over: usize,
}

impl Search<'_, '_> {
    fn shortest(&mut self, from: DeclRef, to: DeclRef) -> Result<Vec<Vec<Edge>>> {
        let goals: FxHashSet<DeclRef> = self.extent(to)?.into_iter().collect();
        let mut frontier = self.extent(from)?;
        frontier.retain(|start| *start == from || !goals.contains(start));
        // For each symbol, its distance and the edges that reach it in that many steps.
        let mut arrivals: FxHashMap<DeclRef, (u32, Vec<Edge>)> =
            frontier.iter().map(|&start| (start, (0, Vec::new()))).collect();
        let (mut last_edges, mut distance) = (Vec::new(), 0);
        while last_edges.is_empty() && !frontier.is_empty() {
            distance += 1;
            for symbol in std::mem::take(&mut frontier) {
                for edge in self.edges(symbol)? {
                    if goals.contains(&edge.to) {
                        last_edges.push(edge);
                    } else if self.leads_on(edge.to)? {
                        let (shortest, edges) = match arrivals.entry(edge.to) {
                            Entry::Occupied(known) => known.into_mut(),
                            Entry::Vacant(new) => {
                                frontier.push(edge.to);
                                new.insert((distance, Vec::new()))
                            }
                        };
                        edges.extend((*shortest == distance).then_some(edge));
                    }
                }
            }
        }

        let mut chains = Vec::new();
        let mut open: Vec<Vec<Edge>> =
            last_edges.into_iter().rev().map(|edge| vec![edge]).collect();
        while let Some(tail) = open.pop().filter(|_| chains.len() < MOST_CHAINS) {
            let before = &arrivals[&tail[0].from].1;
            open.extend(before.iter().rev().map(|&edge| [&[edge], &tail[..]].concat()));
            if before.is_empty() {
                chains.push(tail);
            }
        }
        Ok(chains)
    }

    /// A symbol and, where it is a class or a file, all that is declared in it.
    fn extent(&self, at: DeclRef) -> Result<Vec<DeclRef>> {
        let kind = self.code.symbol_kind(at)?;
        let holds = kind.is_type() || matches!(kind, Kind::File | Kind::Namespace);
        if self.by_imports || !holds || !self.code.info(at.file).has_facts() {
            return Ok(vec![at]);
        }
        let (mut extent, mut seen) = (vec![at], FxHashSet::from_iter([at]));
        for holder in self.code.holders(at)? {
            let outline = self.code.file(holder.file)?.outline;
            for (id, _) in outline.decls().filter(|(_, decl)| decl.is_symbol()) {
                if outline.ancestors(id).any(|it| it == holder.decl) {
                    let inside = self.code.first(holder.sibling(id))?;
                    extent.extend(seen.insert(inside).then_some(inside));
                }
            }
        }
        Ok(extent)
    }

    fn leads_on(&self, at: DeclRef) -> Result<bool> {
        Ok(self.scope.admits(self.code.info(at.file))
            && (self.by_imports || self.graph.has_code(at)?))
    }

    /// One edge to each neighbour: the surest, and among those the first in the source.
    fn edges(&mut self, from: DeclRef) -> Result<Vec<Edge>> {
        if !self.code.info(from.file).has_facts() {
            return Ok(Vec::new());
        }
        let file = self.code.file(from.file)?;
        let (mut edges, mut doubtful) = (Vec::new(), Vec::new());
        if self.by_imports {
            for link in file.shown_imports()? {
                if let ImportTarget::File(to) = link.target {
                    edges.push(Edge {
                        from,
                        to: naming::module(to),
                        by: Means::Import(link.import),
                    });
                }
            }
        } else {
            for call in self.graph.calls_in(from)? {
                let edge = |by| move |&to: &DeclRef| Edge { from, to, by };
                edges.extend(call.targets.iter().map(edge(Means::Call(call.hit))));
                edges.extend(call.overrides.iter().map(edge(Means::Dispatch(call.hit))));
                if self.follow_possible {
                    doubtful.extend(
                        self.graph.possible_targets(&call)?.iter().map(edge(Means::Call(call.hit))),
                    );
                } else if self.code.tier(file, &call.hit.reference)? == Tier::Possible {
                    self.passed_over += 1;
                }
            }
        }
        edges.sort_by_key(|edge| matches!(edge.by, Means::Dispatch(_)));
        edges.append(&mut doubtful);
        let mut seen = FxHashSet::default();
        edges.retain(|edge| seen.insert(edge.to));
        Ok(edges)
    }
}

fn step(code: &Code, edge: &Edge, detail: Detail) -> Result<Step> {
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
                text.strong(to)
                    .marks((site.tier == Tier::Possible).then_some("possible").into_iter())
                    .end();
            }
        }
        text.notes(after);
    }
}
