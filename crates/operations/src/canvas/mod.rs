//! What the canvas draws. These are questions too, but only its page asks them, so their shapes are
//! no API. `web/src/data/types.ts` mirrors them.

mod atlas;
mod crossings;
mod measures;
mod sheet;
mod walk;

use std::{collections::BTreeMap, hash::Hash};

use codefathom_model::{DeclId, FileId, FileRole};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use self::{atlas::Atlas, measures::Measure, sheet::Sheet};
use crate::{
    Code, ErrorCode, Question, Reply, Symbol,
    code::DeclRef,
    error::{Error, Result},
    naming,
};

/// A question of the page.
#[derive(Debug, Clone, Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum Request {
    /// A word that changes when the files do.
    Revision,
    /// Fails unless each seed names a file, a folder or a symbol.
    #[serde(skip)]
    CheckSeeds(Vec<String>),
    /// All files of code, and the edges between them.
    Atlas {
        /// What to start from, instead of the key files.
        seeds: Vec<String>,
    },
    /// One file's text, symbols and references.
    Sheet {
        /// Its path from the root.
        file: String,
    },
    /// The names that some files take from a file or folder.
    Crossings {
        /// Their paths from the root.
        from: Vec<String>,
        /// Its path, which is empty for the whole project.
        to: String,
    },
    /// A number for each file of the atlas.
    Measure {
        /// What to measure.
        by: Measure,
    },
    /// All that a page needs without a server.
    #[serde(skip)]
    Bundle(Vec<String>),
}

impl Request {
    /// The question whose output is the answer as JSON.
    pub fn into_question(self) -> Question {
        Box::new(move |code| self.answer(code).map(Reply::text))
    }

    fn answer(&self, code: &Code) -> Result<String> {
        match self {
            Self::Revision => json(&revision(code)),
            Self::CheckSeeds(seeds) => json(
                &seeds.iter().try_for_each(|seed| naming::all_or_folder(code, seed).map(drop))?,
            ),
            Self::Atlas { seeds } => json(&Atlas::of(code, seeds)?),
            Self::Sheet { file } => json(&Sheet::of(code, indexed(code, file)?)?),
            Self::Crossings { from, to } => {
                let from: Result<Vec<_>> = from.iter().map(|it| indexed(code, it)).collect();
                json(&crossings::between(code, &from?, to)?)
            }
            Self::Measure { by } => json(&by.of(code)?),
            Self::Bundle(seeds) => json(&Bundle::of(code, seeds)?),
        }
    }
}

/// The atlas, with the details of the files that are loaded at first.
#[derive(Serialize)]
struct Bundle<'a> {
    atlas: Atlas<'a>,
    sheets: BTreeMap<&'a str, Sheet>,
    crossings: BTreeMap<&'a str, Vec<crossings::Crossing<'a>>>,
    measures: BTreeMap<Measure, measures::Measured>,
}

impl<'a> Bundle<'a> {
    fn of(code: &Code<'a>, seeds: &[String]) -> Result<Self> {
        let (mut atlas, sources) = (Atlas::of(code, seeds)?, code.sources());
        atlas.root = None;
        let (mut sheets, mut crossings) = (BTreeMap::new(), BTreeMap::new());
        for file in atlas.order.iter().take(atlas.limits.files).map(|&node| sources[node]) {
            sheets.insert(code.path(file), Sheet::of(code, file)?);
            crossings.insert(code.path(file), crossings::between(code, &[file], "")?);
        }
        let measures = Measure::ALL.into_iter().map(|it| Ok((it, it.of(code)?)));
        Ok(Self { atlas, sheets, crossings, measures: measures.collect::<Result<_>>()? })
    }
}

/// A symbol or a file, with all that an editor needs to go there.
#[derive(Serialize)]
struct Definition {
    #[serde(flatten)]
    symbol: Symbol,
    column: u32,
}

impl Definition {
    fn of(code: &Code, at: DeclRef) -> Result<Self> {
        let column = match at.decl {
            DeclId::MODULE => 1,
            _ => code.file(at.file)?.source()?.column(code.decl(at)?.name_start),
        };
        Ok(Self { symbol: code.brief(at)?, column })
    }
}

/// Whether `at` is a file or a symbol, and not something local.
fn is_listed(code: &Code, at: DeclRef) -> Result<bool> {
    Ok(at.decl == DeclId::MODULE || code.decl(at)?.is_symbol())
}

/// The file with facts at exactly `path`. Nothing else is ever served.
fn indexed(code: &Code, path: &str) -> Result<FileId> {
    let unknown = || ErrorCode::UnknownPath.because(format!("{path} is not an indexed file"));
    let file = code.file_at(path).ok_or_else(unknown)?;
    code.require_facts(file).map(|()| file)
}

fn revision(code: &Code) -> String {
    let mut digest = Xxh3::new();
    for (file, info) in code.infos() {
        if info.language.is_some() || info.role == FileRole::Config {
            (&info.path, code.snapshot().version(file)).hash(&mut digest);
        }
    }
    format!("{:016x}", digest.digest())
}

fn json(answer: &impl Serialize) -> Result<String> {
    serde_json::to_string(answer).map_err(|error| Error::from(std::io::Error::from(error)))
}
