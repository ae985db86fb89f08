//! `impact`: what a change to a symbol or a file may affect.

mod coverage;
mod reach;
mod risk;

use std::num::NonZeroU32;

use codefathom_model::FileRole;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::reach::{Bond, Reached};
pub(crate) use self::{coverage::covering_tests, reach::Reach};
pub use self::{
    coverage::{Coverage, CoveringTest},
    risk::Risk,
};
use crate::{
    Answer, Code, EntryPoint, Filter, Group, List, Operation, Page, Symbol, Text, Tier, Usage,
    Wiring,
    error::Result,
    list::Results,
    naming,
    roots::{entries_at, render_entries},
    sites::unread,
    text::count,
};

/// How many entry points and tests an answer lists beside its dependents.
const PREVIEW: usize = 10;

/// Show what a change to a symbol or file may affect, and the tests to run
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Impact {
    /// A symbol, a route, a file or a folder
    pub target: String,
    /// The URL, after a method
    #[arg(hide = true)]
    #[serde(skip)]
    url: Option<String>,
    /// Stop after this many steps
    #[arg(long, value_name = "N")]
    #[serde(default)]
    pub depth: Option<NonZeroU32>,
    /// Print only the files of the tests, all of them, one on each line
    #[arg(long, conflicts_with = "no_tests")]
    #[serde(default)]
    pub tests: bool,
    /// Walk on from possible sites too
    #[arg(long)]
    #[serde(default)]
    pub possible: bool,
    /// Which files to list. The walk goes through all.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// Which part of the answer to return.
    #[command(flatten)]
    #[serde(flatten)]
    pub page: Page,
}

impl Impact {
    /// All that depends on a symbol or a file.
    pub fn new(target: impl Into<String>) -> Self {
        Self { target: target.into(), ..Self::default() }
    }
}

/// What a change may affect.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Affected {
    /// The dependents, the nearest first, and those in tests after all others.
    #[serde(flatten)]
    pub list: List<Dependent>,
    /// What was asked about; the first ten, if the name has more meanings.
    pub symbols: Vec<Symbol>,
    /// How much care the change needs.
    pub risk: Risk,
    /// Why.
    pub reasons: Vec<String>,
    /// The first of the entry points that lead to it.
    pub entries: Vec<EntryPoint>,
    /// How many there are.
    pub entries_total: usize,
    /// The first of the tests that may notice the change, or all if only those were asked for.
    pub tests: Vec<CoveringTest>,
    /// How many there are.
    pub tests_total: usize,
    #[serde(skip)]
    only_tests: bool,
}

/// A symbol, or a file's top-level code, that depends on what changes.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Dependent {
    /// What it is.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// How many steps away it is, from 1.
    pub distance: u32,
    /// The id of what it depends on, one step nearer.
    pub through: String,
    /// The line at which it does.
    pub site_line: u32,
    /// What it does there. It has none if it overrides the other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// How well that is known.
    pub tier: Tier,
    /// How a framework ties it to the other, if one does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wiring: Option<Wiring>,
    /// Whether it calls a member that the other overrides.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dispatch: bool,
    /// Whether it is in a file of tests.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub test: bool,
}

impl Operation for Impact {
    const NAME: &str = "impact";
    const GROUP: Group = Group::Change;
    const WHEN: &str = "Use it before a change, to learn what may break and which tests to run.";
    const EXAMPLES: &[&str] = &["Order.total", "src/db/pool.ts --depth 2", "parse_date --tests"];
    type Answer = Affected;

    fn run(&self, code: &Code) -> Result<Affected> {
        let scope = self.filter.scope(code)?;
        let written = naming::with_url(&self.target, self.url.as_deref());
        let naming::Target { meanings: changed, is_folder } =
            naming::all_or_folder(code, &written)?;
        let depth = self.depth.map_or(u32::MAX, NonZeroU32::get);
        let reach = Reach::new(code, &changed, depth, self.possible)?;
        let all = reach.origins.iter().copied().chain(reach.reached.iter().map(|it| it.at));
        let (mut entries, mut tests) = (entries_at(code, all)?, covering_tests(code, &reach)?);
        let (risk, reasons) = risk::assess(code, &reach, entries.len(), tests.len())?;
        tests.retain(|it| code.file_at(&it.file).is_some_and(|file| scope.admits(code.info(file))));

        let mut listed: Vec<_> =
            reach.reached.iter().filter(|it| scope.admits(code.info(it.at.file))).collect();
        listed.sort_by_key(|it| code.info(it.at.file).role == FileRole::Test);
        let mut notes = self.notes(&reach, if is_folder { 1 } else { changed.len() }, listed.len());
        if let [first, rest @ ..] = &unread(code, &scope, &changed)[..] {
            let files = count(rest.len() + 1, "file");
            notes.push(format!("{files} could not be searched, such as {}.", first.file));
        }
        let (entries_total, tests_total) = (entries.len(), tests.len());
        let preview = if self.page.cursor.is_some() {
            0
        } else if self.page.budget.is_some() {
            3
        } else {
            PREVIEW
        };
        entries.truncate(if self.page.limit == Some(0) { usize::MAX } else { preview });
        if self.tests {
            listed.clear();
        } else {
            tests.truncate(preview);
        }
        let symbols = changed.iter().take(PREVIEW).map(|&at| code.describe(at, self.page.concise));
        let symbols = symbols.collect::<Result<Vec<_>>>()?;
        let describe = |it: &&Reached| Dependent::of(code, it);
        Results::new(listed, notes).usually(50).page(&self.page, code, describe, |list| Affected {
            list,
            symbols: symbols.clone(),
            risk,
            reasons: reasons.clone(),
            entries: entries.clone(),
            entries_total,
            tests: tests.clone(),
            tests_total,
            only_tests: self.tests,
        })
    }
}

impl Impact {
    fn notes(&self, reach: &Reach, meanings: usize, listed: usize) -> Vec<String> {
        let (reached, possible) = (reach.reached.len(), count(reach.passed_over, "possible site"));
        let cut = if self.depth.is_some() { "--depth" } else { "its limit on work" };
        let notes = [
            (meanings > 1, format!("The name has {meanings} meanings; an id picks one.")),
            (reached == 0, "No reference is bound to it.".to_owned()),
            (
                listed == 0 && reached > 0,
                format!("The filters leave out {}.", count(reached, "dependent")),
            ),
            (reach.is_cut, format!("The walk stopped at {cut}, so there may be more.")),
            (reach.passed_over > 0, format!("It passed over {possible}: --possible follows them.")),
        ];
        notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).collect()
    }
}

impl Dependent {
    fn of(code: &Code, reached: &Reached) -> Result<Self> {
        let (site_line, usage) = reached.site(code)?;
        let hit = match reached.bond {
            Bond::Use(hit) | Bond::Dispatch(hit) | Bond::Possible(hit) => Some(hit),
            Bond::Override | Bond::Import(_) => None,
        };
        Ok(Self {
            symbol: code.brief(reached.at)?,
            distance: reached.distance,
            through: code.id(reached.through)?,
            site_line,
            usage,
            tier: hit.map_or(Ok(Tier::Exact), |it| it.tier(code))?,
            wiring: hit.and_then(|it| it.wire).map(|it| Wiring::of(code.wire(it).kind)),
            dispatch: matches!(reached.bond, Bond::Dispatch(_)),
            test: code.info(reached.at.file).role == FileRole::Test,
        })
    }

    fn render(&self, text: &mut Text) {
        text.gap().place(&self.symbol.file, self.site_line).gap();
        if self.symbol.id != self.symbol.file {
            text.strong(self.symbol.qualified_name()).gap();
        }
        let verb = match self.usage {
            None => "overrides",
            Some(Usage::Call | Usage::Decorator | Usage::Jsx) => "calls",
            Some(Usage::New) => "constructs",
            Some(Usage::Import) => "imports",
            Some(Usage::Export) => "exports",
            Some(Usage::Write) => "writes",
            Some(it @ (Usage::Extends | Usage::Implements)) => it.as_str(),
            Some(_) => "uses",
        };
        text.dim(verb)
            .plain(' ')
            .plain(self.through.split_once('#').map_or(&*self.through, |it| it.1));
        let marks = [
            self.dispatch.then_some("dispatch"),
            self.wiring.map(Wiring::as_str),
            (self.tier != Tier::Exact).then_some(self.tier.as_str()),
        ];
        text.marks(marks.into_iter().flatten()).end();
    }
}

impl Answer for Affected {
    fn render(&self, text: &mut Text) {
        if self.only_tests {
            return self.tests.iter().for_each(|test| _ = text.plain(&test.file).end());
        }
        let ids = Vec::from_iter(self.symbols.iter().map(|it| &*it.id)).join(", ");
        text.plain("Impact of ").strong(ids).end();
        text.plain("Risk ").strong(self.risk).plain(": ").plain(self.reasons.join("; ")).end();
        for group in self.list.results.chunk_by(|a, b| (a.distance, a.test) == (b.distance, b.test))
        {
            let among = if group[0].test { ", in tests" } else { "" };
            text.paragraph().plain(format_args!("Distance {}{among}", group[0].distance)).end();
            group.iter().for_each(|it| it.render(text));
        }
        let title = |text: &mut Text, title: &str, shown: usize, total: usize, all: &str| {
            if shown > 0 {
                text.paragraph().plain(title);
                if shown < total {
                    text.plain(format_args!(" ({shown} of {total}; {all} lists all)"));
                }
                text.end();
            }
        };
        title(text, "Entry points", self.entries.len(), self.entries_total, "--limit 0");
        render_entries(&self.entries, text);
        title(text, "Tests", self.tests.len(), self.tests_total, "--tests");
        for test in &self.tests {
            let why =
                test.distance.map_or(format!("by {}", test.by), |it| format!("distance {it}"));
            text.gap().plain(&test.file).gap().dim(why).end();
        }
        text.notes(&self.list.notes);
    }
}
