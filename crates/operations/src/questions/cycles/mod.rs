//! `cycles`: what depends on itself, and where to cut.

mod tangles;

use std::{cmp::Reverse, num::NonZeroUsize};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::tangles::{Reading, Tangles};
use crate::{
    Answer, Code, ErrorCode, Filter, Group, List, Operation, Page, Text,
    error::Result,
    graph::Knot,
    list::Results,
    production::NO_CODE,
    text::{count, first_few},
    vocabulary::words,
};

const WITHOUT_IMPORT: &str =
    "Uses that need no import, as within a package, do not count among files.";

words! {
    /// What a cycle is made of.
    #[derive(Default)]
    CycleLevel {
        /// Files, by their imports.
        #[default]
        File = "file",
        /// Folders, by what their production code needs.
        #[value(alias = "module")]
        Folder = "folder",
        /// The folders that have a manifest, likewise.
        Package = "package",
        /// Functions, by their calls.
        #[value(alias = "symbol")]
        Function = "function",
    }
}

/// Find the files, folders, packages or functions that depend on each other
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Cycles {
    /// What the cycles are among
    #[arg(long, default_value_t)]
    pub level: CycleLevel,
    /// Count a deeper folder as its ancestor this many steps from the root
    #[arg(long, value_name = "N")]
    pub depth: Option<NonZeroUsize>,
    /// Also follow imports that are gone at run time
    #[arg(long)]
    pub type_only: bool,
    /// Also follow imports inside functions, and `import()`
    #[arg(long)]
    pub lazy: bool,
    /// Which files to look in.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// Which part of the answer to return.
    #[command(flatten)]
    #[serde(flatten)]
    pub page: Page,
}

/// A group in which each member depends on every other, directly or not.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Cycle {
    /// What its members are.
    pub level: CycleLevel,
    /// The file where its shortest loop starts.
    pub file: String,
    /// The line there.
    pub line: u32,
    /// Their paths or ids, in order.
    pub members: Vec<String>,
    /// A shortest loop among them.
    pub shortest: Vec<CycleEdge>,
    /// The fewest edges found without which the group has no cycle.
    pub cuts: Vec<CycleEdge>,
}

/// That one member of a cycle depends on another.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CycleEdge {
    /// The path or id of the one.
    pub from: String,
    /// That of the other.
    pub to: String,
    /// The file of the first import or call that makes it so.
    pub file: String,
    /// Its line there.
    pub line: u32,
}

impl Operation for Cycles {
    const NAME: &str = "cycles";
    const GROUP: Group = Group::Judge;
    const WHEN: &str = "Use it when load order breaks, or before splitting a package.";
    const EXAMPLES: &[&str] = &["", "--level folder --depth 2", "--lazy --type-only --in src"];
    type Answer = List<Cycle>;

    fn run(&self, code: &Code) -> Result<List<Cycle>> {
        if self.depth.is_some() && self.level != CycleLevel::Folder {
            return Err(ErrorCode::InvalidRequest.because("--depth needs --level folder"));
        }
        let scope = self.filter.scope(code)?;
        let (level, depth) = (self.level, self.depth.map(NonZeroUsize::get));
        let reading = Reading { level, depth, type_only: self.type_only, lazy: self.lazy };
        let tangles = Tangles::new(code, reading, |file| scope.admits(file))?;
        let mut knots: Vec<_> = tangles.knots.iter().collect();
        knots.sort_by_key(|knot| Reverse(knot.nodes.len()));

        let mut notes = Vec::new();
        let sources = code.sources();
        if sources.is_empty() {
            notes.push(NO_CODE.to_owned());
        } else if knots.is_empty() {
            let left_out = match (self.type_only, self.lazy) {
                _ if level == CycleLevel::Function => "",
                (false, false) => {
                    " --type-only and --lazy add the imports that do not run on loading."
                }
                (true, false) => " --lazy adds the imports that run later.",
                (false, true) => " --type-only adds the imports that are gone at run time.",
                (true, true) => "",
            };
            let is_narrowed = sources.iter().any(|&it| !scope.admits(code.info(it)));
            let within = if is_narrowed { " that stays within the filters" } else { "" };
            notes.push(format!("No {level} is in a cycle{within}.{left_out}"));
            notes.extend(tangles.leaves_out_implicit.then(|| WITHOUT_IMPORT.to_owned()));
        }
        let describe = |knot: &&Knot| {
            let mut cycle = Cycle::of(code, &tangles, knot, level)?;
            if self.page.concise {
                (cycle.shortest, cycle.cuts) = Default::default();
            }
            Ok(cycle)
        };
        Results::new(knots, notes).usually(30).page(&self.page, code, describe, |list| list)
    }
}

impl Cycle {
    pub(crate) fn of(
        code: &Code,
        tangles: &Tangles,
        knot: &Knot,
        level: CycleLevel,
    ) -> Result<Self> {
        let shortest = tangles.edges(code, &knot.shortest_loop())?;
        let (file, line) =
            shortest.first().map(|it| (it.file.clone(), it.line)).unwrap_or_default();
        let members = knot.nodes.iter().map(|&node| tangles.name(code, node));
        let (members, cuts) = (members.collect::<Result<_>>()?, tangles.edges(code, &knot.cuts())?);
        Ok(Self { level, file, line, members, shortest, cuts })
    }

    fn render(&self, text: &mut Text) {
        /// Longer lists are whole in JSON.
        const SHOWN: usize = 10;
        text.paragraph().strong(count(self.members.len(), self.level.as_str()));
        if self.members.len() > self.shortest.len() {
            text.plain(": ").plain(first_few(self.members.clone(), SHOWN).join(", "));
        }
        text.end();
        for edge in &self.shortest {
            edge.render(text.gap().dim("loop"));
            // A lone cut in the loop needs no line of its own.
            text.marks((self.cuts == [edge.clone()]).then_some("cut here")).end();
        }
        if !matches!(&self.cuts[..], [only] if self.shortest.contains(only)) {
            for edge in self.cuts.iter().take(SHOWN) {
                edge.render(text.gap().dim("cut "));
                text.end();
            }
            if self.cuts.len() > SHOWN {
                text.gap()
                    .dim(format_args!("and {} more, which --json lists", self.cuts.len() - SHOWN))
                    .end();
            }
        }
    }
}

impl CycleEdge {
    fn render(&self, text: &mut Text) {
        let short = |id: &str| id.strip_prefix(&format!("{}#", self.file)).unwrap_or(id).to_owned();
        text.gap().place(&self.file, self.line).gap();
        if self.from != self.file {
            text.plain(short(&self.from)).plain(' ');
        }
        text.plain("-> ").plain(short(&self.to));
    }
}

impl Answer for List<Cycle> {
    fn render(&self, text: &mut Text) {
        self.results.iter().for_each(|cycle| cycle.render(text));
        text.notes(&self.notes);
    }
}
