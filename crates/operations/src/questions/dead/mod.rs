//! `dead`: the symbols and files that nothing in use leads to.

mod kin;
mod life;
mod mentions;
mod namings;
mod survey;

use codefathom_model::{DeclId, FileId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::survey::{Remnant, survey};
use crate::{
    Answer, Code, Filter, Group, Kind, List, Operation, Page, Symbol, Text, error::Result,
    list::Results, production::NO_CODE, sites::unread, text::count, vocabulary::words,
};

words! {
    /// How surely something is dead.
    DeadTier {
        /// Nothing names it.
        Unused = "unused",
        /// Only dead code, imports or tests do.
        Unreachable = "unreachable",
    }
}

/// List the symbols and files that nothing uses
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Dead {
    /// Only this tier
    #[arg(long)]
    pub tier: Option<DeadTier>,
    /// Only symbols of this kind
    #[arg(long, value_delimiter = ',')]
    pub kind: Vec<Kind>,
    /// Assume that no other project uses this one, so that its public API may be dead too
    #[arg(long)]
    pub closed: bool,
    /// Which files to report on. All are searched for uses.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// Which part of the answer to return.
    #[command(flatten)]
    #[serde(flatten)]
    pub page: Page,
}

/// A symbol or a file that is dead.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DeadCode {
    /// What it is.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// How surely it is dead.
    pub tier: DeadTier,
    /// Whether tests use it.
    pub tested: bool,
    /// How many lines it has.
    pub lines: u32,
    /// A place that names it, as `path:line`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub named_at: Option<String>,
}

impl Operation for Dead {
    const NAME: &str = "dead";
    const GROUP: Group = Group::Judge;
    const WHEN: &str = "Use it to find what can be deleted, and after removing a feature.";
    const EXAMPLES: &[&str] = &["", "--tier unused --in src", "--closed --kind function,method"];
    type Answer = List<DeadCode>;

    fn run(&self, code: &Code) -> Result<List<DeadCode>> {
        let scope = self.filter.scope(code)?;
        let (all, mut notes) = survey(code, self.closed)?;
        let (total, mut remnants) = (all.len(), Vec::new());
        for remnant in all {
            if scope.admits(code.info(remnant.node.file))
                && self.tier.is_none_or(|tier| tier == remnant.tier())
                && (self.kind.is_empty() || self.kind.contains(&code.symbol_kind(remnant.node)?))
            {
                remnants.push(remnant);
            }
        }
        remnants.sort_by_key(Remnant::tier);

        if code.sources().is_empty() {
            notes.push(NO_CODE.to_owned());
        } else if total == 0 {
            let or = if self.closed { "" } else { ", or public: --closed leaves that reason out" };
            notes.push(format!("Nothing is dead. All is reached from an entry point{or}."));
        } else if remnants.is_empty() {
            notes.push(format!("The filters leave out {}.", count(total, "result")));
        } else if let [first, rest @ ..] = &unread(code, &Filter::default().scope(code)?, &[])[..] {
            let files = count(rest.len() + 1, "file");
            notes.push(format!("{files} could not be searched for uses, such as {}.", first.file));
        }
        let describe = |it: &Remnant| DeadCode::of(code, it);
        Results::new(remnants, notes).page(&self.page, code, describe, |list| list)
    }
}

impl Remnant {
    pub fn tier(&self) -> DeadTier {
        if self.is_tested || self.named_at.is_some() {
            DeadTier::Unreachable
        } else {
            DeadTier::Unused
        }
    }
}

impl DeadCode {
    fn of(code: &Code, remnant: &Remnant) -> Result<Self> {
        let (node, source) = (remnant.node, code.file(remnant.node.file)?.source()?);
        let span = if node.decl == DeclId::MODULE { source.whole() } else { code.decl(node)?.span };
        let place = |(file, offset): (FileId, u32)| -> Result<String> {
            let path = code.path(file);
            if !code.info(file).is_code() {
                return Ok(path.to_owned());
            }
            Ok(format!("{path}:{}", code.file(file)?.source()?.line(offset)))
        };
        Ok(Self {
            symbol: code.brief(node)?,
            tier: remnant.tier(),
            tested: remnant.is_tested,
            lines: (source.last_line(span) + 1).saturating_sub(source.line(span.start)),
            named_at: remnant.named_at.map(place).transpose()?,
        })
    }
}

impl Answer for List<DeadCode> {
    fn render(&self, text: &mut Text) {
        for tier in self.results.chunk_by(|a, b| a.tier == b.tier) {
            let (title, meaning) = match tier[0].tier {
                DeadTier::Unused => ("Unused", "nothing names it"),
                DeadTier::Unreachable => ("Unreachable", "only dead code, imports or tests do"),
            };
            text.paragraph().strong(title).plain(format_args!(" ({meaning})")).end();
            for dead in tier {
                text.gap().symbol(&dead.symbol).gap().dim(count(dead.lines as usize, "line"));
                let named_at = dead.named_at.iter().map(|it| format!("named at {it}"));
                let marks = dead.tested.then(|| "tested".to_owned()).into_iter().chain(named_at);
                text.marks(marks).end();
            }
        }
        text.notes(&self.notes);
    }
}
