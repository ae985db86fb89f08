//! `hotspots`: the files or symbols that stand out, by one of several measures.

mod advice;
mod change;
mod reach;
mod size;
mod surprise;
mod table;

use codefathom_model::{DeclId, DeclKind, FileId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Code, ErrorCode, Filter, Group, Kind, List, Operation, Page, Symbol,
    code::{DeclRef, is_in_test_module},
    error::Result,
    history::day,
    list::Results,
    production::production_code,
    vocabulary::words,
};

/// Rank files or symbols by risk, churn, size, or their place in the graph
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Hotspots {
    /// What to rank by; risk if left out
    #[arg(long, value_name = "ORDER")]
    pub by: Option<HotspotOrder>,
    /// What to rank; symbols for size, fan-in, fan-out and advice, and else files
    #[arg(long)]
    pub level: Option<HotspotLevel>,
    /// Only symbols of these kinds; functions and types if left out
    #[arg(long, value_delimiter = ',', hide_possible_values = true)]
    pub kind: Vec<Kind>,
    /// Only commits after this branch, tag or commit, or from this date (2024-01-31)
    #[arg(long, value_name = "REF|DATE")]
    pub since: Option<String>,
    /// Which files may be listed.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// Which part of the answer to return.
    #[command(flatten)]
    #[serde(flatten)]
    pub page: Page,
}

impl Hotspots {
    /// A ranking in this order.
    pub fn new(by: HotspotOrder) -> Self {
        Self { by: Some(by), ..Self::default() }
    }
}

words! {
    /// What [`Hotspots`] ranks by.
    HotspotOrder {
        /// Commits times complexity.
        Risk = "risk",
        /// Commits.
        Churn = "churn",
        /// Lines.
        Size = "size",
        /// How many others use it.
        FanIn = "fan-in",
        /// How many others it uses.
        FanOut = "fan-out",
        /// PageRank and betweenness.
        Centrality = "centrality",
        /// Edges between otherwise separate communities.
        Surprise = "surprise",
        /// How much advice is woven into it.
        Advice = "advice",
    }

    /// What [`Hotspots`] ranks.
    HotspotLevel {
        /// Functions and types.
        #[value(alias = "function")]
        Symbol = "symbol",
        /// Files.
        File = "file",
    }
}

/// How an order is worked out.
struct Method {
    /// The levels that it can rank, the usual one first.
    levels: &'static [HotspotLevel],
    reads_history: bool,
    rank: fn(&mut Survey) -> Result<Vec<Spot>>,
}

impl HotspotOrder {
    fn method(self) -> Method {
        use HotspotLevel::{File, Symbol};
        let of_code = |levels, rank| Method { levels, reads_history: false, rank };
        let of_history = |rank| Method { levels: &[File], reads_history: true, rank };
        match self {
            Self::Risk => of_history(change::risk),
            Self::Churn => of_history(change::churn),
            Self::Size => of_code(&[Symbol, File], size::size),
            Self::FanIn => of_code(&[Symbol, File], reach::fan_in),
            Self::FanOut => of_code(&[Symbol, File], reach::fan_out),
            Self::Centrality => of_code(&[File, Symbol], reach::centrality),
            Self::Surprise => of_code(&[File], surprise::surprise),
            Self::Advice => of_code(&[Symbol], advice::advice),
        }
    }
}

/// The answer to [`Hotspots`].
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Ranking {
    /// What it is ranked by.
    pub by: HotspotOrder,
    /// What is ranked.
    pub level: HotspotLevel,
    /// The highest scores first.
    #[serde(flatten)]
    pub list: List<Hotspot>,
}

/// A file or symbol that stands out.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Hotspot {
    /// The file or symbol. For a surprise, its line is that of the use.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// What it is ranked by.
    pub score: f64,
    /// What the score comes from.
    #[serde(flatten)]
    pub measures: Measures,
    /// The day of its last commit, in UTC.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_changed: Option<String>,
    /// For a risk, its most complex function; for a surprise, what it uses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub related: Option<Symbol>,
}

/// The figures behind a score. Each order has some.
#[derive(Debug, Clone, Copy, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Measures {
    /// How many commits changed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commits: Option<u32>,
    /// One more than the decisions in all its code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complexity: Option<u32>,
    /// How many lines it covers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<u32>,
    /// How many others use it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fan_in: Option<u32>,
    /// How many others it uses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fan_out: Option<u32>,
    /// Its PageRank, in percent of the highest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page_rank: Option<f64>,
    /// Its betweenness, in percent of the highest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub betweenness: Option<f64>,
    /// How many edges join the two communities.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crossings: Option<u32>,
}

/// What an order is given.
struct Survey<'s, 'a> {
    code: &'s Code<'a>,
    /// The files that may be listed, sorted. They have facts.
    files: Vec<FileId>,
    level: HotspotLevel,
    since: Option<&'s str>,
    notes: Vec<String>,
}

/// A [`Hotspot`] before it is described.
struct Spot {
    at: DeclRef,
    score: f64,
    measures: Measures,
    last_change: Option<i64>,
    related: Option<DeclRef>,
    /// The line to show in place of that of `at`.
    line: Option<u32>,
}

impl Spot {
    fn new(at: DeclRef, score: impl Into<f64>, measures: Measures) -> Self {
        Self { at, score: score.into(), measures, last_change: None, related: None, line: None }
    }

    fn describe(&self, code: &Code) -> Result<Hotspot> {
        let mut symbol = code.brief(self.at)?;
        symbol.line = self.line.unwrap_or(symbol.line);
        Ok(Hotspot {
            symbol,
            score: rounded(self.score),
            measures: self.measures,
            last_changed: self.last_change.and_then(day),
            related: self.related.map(|at| code.brief(at)).transpose()?,
        })
    }
}

fn rounded(figure: f64) -> f64 {
    (figure * 10.0).round() / 10.0
}

impl Operation for Hotspots {
    const NAME: &str = "hotspots";
    const GROUP: Group = Group::Judge;
    const WHEN: &str = "Use it to choose where tests, review or refactoring would pay most.";
    const EXAMPLES: &[&str] =
        &["--since 2024-01-01", "--by size --kind function,method", "--by fan-in --level file"];
    type Answer = Ranking;

    fn run(&self, code: &Code) -> Result<Ranking> {
        let by = self.by.unwrap_or(HotspotOrder::Risk);
        let (level, scope) = (self.level_for(by)?, self.filter.scope(code)?);
        let mut notes = Vec::new();
        let files = production_code(code.infos().filter(|it| scope.admits(it.1)), &mut notes);
        let mut survey = Survey { code, files, level, since: self.since.as_deref(), notes };

        let mut spots = Vec::new();
        for spot in (by.method().rank)(&mut survey)? {
            if spot.score > 0.0
                && survey.covers(spot.at.file)
                && self.lists(code, level, spot.at)?
            {
                spots.push(spot);
            }
        }
        spots.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.at.cmp(&b.at)));
        if spots.is_empty() && survey.notes.is_empty() {
            survey.notes.push(format!("No {level} here has any {by}."));
        }
        let (describe, answer) =
            (|it: &Spot| it.describe(code), |list| Ranking { by, level, list });
        Results::new(spots, survey.notes).usually(20).page(&self.page, code, describe, answer)
    }
}

impl Hotspots {
    /// The level to rank, unless a flag does not go with the order.
    fn level_for(&self, by: HotspotOrder) -> Result<HotspotLevel> {
        let Method { levels, reads_history, .. } = by.method();
        let implied = (!self.kind.is_empty()).then_some(HotspotLevel::Symbol);
        let level = self.level.or(implied).unwrap_or(levels[0]);
        let misfit = if !levels.contains(&level) {
            format!("--by {by} ranks only {}s", levels[0])
        } else if implied.is_some_and(|implied| implied != level) {
            format!("--kind chooses among symbols, not {level}s")
        } else if self.since.is_some() && !reads_history {
            format!("--by {by} reads no history, so --since does not apply")
        } else {
            return Ok(level);
        };
        Err(ErrorCode::InvalidRequest.because(misfit))
    }

    /// Whether `at` is of the level and the kinds that are ranked.
    fn lists(&self, code: &Code, level: HotspotLevel, at: DeclRef) -> Result<bool> {
        use DeclKind::{Class, Enum, Interface, TypeAlias};
        if level == HotspotLevel::File {
            return Ok(at.decl == DeclId::MODULE);
        }
        let file = code.file(at.file)?;
        let decl = &file.outline[at.decl];
        let is_wanted = match self.kind[..] {
            [] => {
                decl.kind.is_function() || matches!(decl.kind, Class | Interface | Enum | TypeAlias)
            }
            _ => self.kind.contains(&file.kind(at.decl)),
        };
        Ok(is_wanted && decl.is_symbol() && !is_in_test_module(file.outline, at.decl))
    }
}

impl Survey<'_, '_> {
    fn covers(&self, file: FileId) -> bool {
        self.files.binary_search(&file).is_ok()
    }
}
