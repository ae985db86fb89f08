//! `coupling`: files that change together.

use codefathom_model::{FileId, FileRole};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Answer, Code, Filter, Group, List, Operation, Page, Text,
    code::is_within,
    error::{Result, in_parallel},
    graph::network::uses_of,
    history::{FEWEST_TOGETHER, MASS_COMMIT, Pair, Past},
    list::Results,
    text::count,
    vocabulary::words,
};

/// List the files that change together, and whether the code explains it
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Coupling {
    /// A file or folder: list what else changes when it does
    pub path: Option<String>,
    /// Only pairs of which neither file uses the other, docs aside
    #[arg(long)]
    pub hidden: bool,
    /// Only commits after this branch, tag or commit, or from this date (2024-01-31)
    #[arg(long, value_name = "REF|DATE")]
    pub since: Option<String>,
    /// Only pairs with at least this many shared commits; 3 if left out
    #[arg(long, value_name = "N")]
    pub min: Option<u32>,
    /// Which files may be listed.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// Which part of the answer to return.
    #[command(flatten)]
    #[serde(flatten)]
    pub page: Page,
}

impl Coupling {
    /// What changes with a file or folder.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), ..Self::default() }
    }
}

/// Two files that change together.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CoupledFiles {
    /// The path of one: the one that was asked about, if any was.
    pub file: String,
    /// The path of the other.
    pub other: String,
    /// How many commits changed both.
    pub together: u32,
    /// How many changed the file that was asked about, or else either.
    pub out_of: u32,
    /// The lower Wilson bound of that share at 95%, from 0 to 1.
    pub strength: f64,
    /// What joins them in the code.
    pub edge: CouplingEdge,
}

words! {
    /// How a file depends on another, by an import or a reference.
    CouplingEdge {
        /// It uses the other.
        Uses = "uses",
        /// The other uses it.
        UsedBy = "used_by",
        /// Each uses the other.
        Mutual = "mutual",
        /// Neither uses the other.
        None = "none",
    }
}

impl Operation for Coupling {
    const NAME: &str = "coupling";
    const GROUP: Group = Group::Judge;
    const WHEN: &str = "Use it to learn from git history what else must change with a file.";
    const EXAMPLES: &[&str] = &["src/orders.py", "--hidden --no-tests", "--since v2.0"];
    type Answer = List<CoupledFiles>;

    fn run(&self, code: &Code) -> Result<Self::Answer> {
        let past = Past::read(code, self.since.as_deref())?;
        let fewest = self.min.unwrap_or(FEWEST_TOGETHER);
        let mut pairs = with_edges(code, self.pairs(code, &past, fewest)?)?;
        let (found, mut notes) = (pairs.len(), past.notes.clone());
        if self.hidden {
            let is_doc = |file| code.info(file).role == FileRole::Doc;
            pairs.retain(|(it, edge)| {
                *edge == CouplingEdge::None && !is_doc(it.file) && !is_doc(it.other)
            });
        }
        if !past.commits.is_empty() {
            if found == 0 {
                let often = count(fewest as usize, "commit");
                notes.push(format!("No files share {often}, apart from obvious companions."));
            } else if pairs.is_empty() {
                notes.push(format!("Of {}, none is hidden.", count(found, "pair")));
            }
            notes.push(basis(&past));
        }
        let describe = |&(Pair { file, other, together, out_of, strength }, edge): &_| {
            let (file, other) = (code.path(file).to_owned(), code.path(other).to_owned());
            let strength = (strength * 1000.0).round() / 1000.0;
            Ok(CoupledFiles { file, other, together, out_of, strength, edge })
        };
        Results::new(pairs, notes).usually(20).page(&self.page, code, describe, |list| list)
    }
}

impl Coupling {
    fn pairs(&self, code: &Code, past: &Past, fewest: u32) -> Result<Vec<Pair>> {
        let scope = self.filter.scope(code)?;
        let admits = |file| scope.admits(code.info(file));
        let path = self.path.as_deref().map(|path| code.known_path(path)).transpose()?;
        let Some(path) = path.filter(|path| !path.is_empty()) else {
            // Manifests and translations move in step, and would fill the list.
            let is_code = |file| code.info(file).language.is_some_and(|it| it.is_code());
            let mut pairs = past.pairs(code, fewest);
            pairs.retain(|it| {
                admits(it.file) && admits(it.other) && (is_code(it.file) || is_code(it.other))
            });
            return Ok(pairs);
        };
        let files = code.infos().filter(|(_, info)| is_within(&info.path, &path));
        let mut pairs = past.partners(code, &Vec::from_iter(files.map(|it| it.0)), fewest);
        pairs.retain(|it| admits(it.other));
        Ok(pairs)
    }
}

fn with_edges(code: &Code, pairs: Vec<Pair>) -> Result<Vec<(Pair, CouplingEdge)>> {
    let mut files: Vec<_> = pairs.iter().flat_map(|it| [it.file, it.other]).collect();
    files.sort_unstable();
    files.dedup();
    files.retain(|&file| code.info(file).is_code());
    let snapshot = code.snapshot();
    let used = in_parallel(&files, |&file| uses_of(snapshot, file))?;
    let uses = |from: FileId, to: FileId| {
        let used = files.binary_search(&from).map_or(&[][..], |position| &used[position]);
        used.binary_search_by_key(&to, |(target, _)| target.file).is_ok()
    };
    let edge = |pair: &Pair| match (uses(pair.file, pair.other), uses(pair.other, pair.file)) {
        (true, true) => CouplingEdge::Mutual,
        (true, false) => CouplingEdge::Uses,
        (false, true) => CouplingEdge::UsedBy,
        (false, false) => CouplingEdge::None,
    };
    Ok(pairs.into_iter().map(|pair| (pair, edge(&pair))).collect())
}

fn basis(past: &Past) -> String {
    let focused = past.focused().count();
    let commits = count(focused, "commit");
    match past.commits.len() - focused {
        0 => format!("From {commits}."),
        mass => format!("From {commits}, without {mass} that changed over {MASS_COMMIT} files."),
    }
}

impl Answer for List<CoupledFiles> {
    fn render(&self, text: &mut Text) {
        if !self.results.is_empty() {
            text.dim("strength    together").end();
        }
        for CoupledFiles { file, other, together, out_of, strength, edge } in &self.results {
            let share = format!("{together} of {out_of}");
            text.strong(format_args!("{strength:8.2}")).plain(format_args!("  {share:>10}"));
            text.gap().plain(file).gap();
            match edge {
                CouplingEdge::Uses => text.dim("->"),
                CouplingEdge::UsedBy => text.dim("<-"),
                CouplingEdge::Mutual => text.dim("<->"),
                CouplingEdge::None => text.dim("and"),
            };
            text.gap().plain(other).marks((*edge == CouplingEdge::None).then_some("no edge"));
            text.end();
        }
        text.notes(&self.notes);
    }
}
