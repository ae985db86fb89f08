//! `similar`: near-duplicates and look-alikes.

mod features;
mod groups;
mod pieces;

use std::cmp::Reverse;

use codefathom_model::{FileId, FileRole};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::{
    features::NEAR,
    groups::{Clones, groups},
    pieces::{Piece, Sort, gather},
};
use crate::{
    Answer, Code, ErrorCode, Filter, Group, List, Operation, Page, Resemblance, Symbol, Text,
    error::Result, list::Results, naming, text::count,
};

/// Less similar code shares only the idioms of its language.
const ALIKE: u8 = 40;
/// Shorter code resembles others by chance.
const SHORTEST: u32 = 60;
/// How many members a group lists.
const LISTED: usize = 5;

/// Find code that resembles a symbol, or the project's largest groups of duplicates
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Similar {
    /// A name, an id, a file or FILE:LINE; without it, the groups of duplicated functions
    pub symbol: Option<String>,
    /// Only what is at least this similar [default: 40, and 75 in groups]
    #[arg(long, value_name = "PERCENT")]
    pub min_similarity: Option<u8>,
    /// Take code with fewer tokens as too small to compare [default: 60]
    #[arg(long, value_name = "N")]
    pub min_tokens: Option<u32>,
    /// Which files to look in.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// Which part of the answer to return.
    #[command(flatten)]
    #[serde(flatten)]
    pub page: Page,
}

/// What [`Similar`] found.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Lookalikes {
    /// What resembles the subject, or else the first of each group.
    #[serde(flatten)]
    pub list: List<Lookalike>,
    /// The symbol that was asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<Lookalike>,
}

/// A piece of code, and how it compares with the subject or with the first of its group.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Lookalike {
    /// The symbol.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// Its last line.
    pub end_line: u32,
    /// How many tokens it has, comments aside.
    pub tokens: u32,
    /// How similar it is, in percent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub similarity: Option<u8>,
    /// In what way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resemblance: Option<Resemblance>,
    /// The most similar of the others in its group.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Lookalike>,
    /// How many others its group has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub members_total: Option<usize>,
}

impl Operation for Similar {
    const NAME: &str = "similar";
    const GROUP: Group = Group::Find;
    const WHEN: &str = "Use it before writing or fixing code that may have copies.";
    const EXAMPLES: &[&str] = &["Order.total", "src/cart.ts:120", "--in src --min-tokens 100"];
    type Answer = Lookalikes;

    fn run(&self, code: &Code) -> Result<Lookalikes> {
        if self.min_similarity.is_some_and(|percent| percent > 100) {
            return Err(ErrorCode::InvalidRequest.because("--min-similarity is at most 100"));
        }
        let files = self.filter.scope(code)?.sources(code);
        match &self.symbol {
            Some(written) => self.like(code, written, files),
            None => self.duplicates(code, &files),
        }
    }
}

impl Similar {
    /// A search for what resembles `symbol`. The default request lists the groups of duplicates.
    pub fn new(symbol: impl Into<String>) -> Self {
        Self { symbol: Some(symbol.into()), ..Self::default() }
    }

    fn like(&self, code: &Code, written: &str, mut files: Vec<FileId>) -> Result<Lookalikes> {
        let at = naming::one(code, written)?;
        code.require_code(at.file)?;
        // The first of several overloads may be a mere signature.
        let places = code.places(at)?.into_iter().map(|place| Piece::of(code.snapshot(), place));
        let mut places = places.collect::<Result<Vec<_>>>()?;
        places.sort_by_key(|place| Reverse(place.features.tokens));
        let (subject, sort) = (&places[0], Sort::of(code.decl(at)?));

        let mut notes = Vec::new();
        let is_slight =
            self.min_similarity.is_none() && !subject.features.has_substance(self.shortest() / 2);
        let least = self.min_similarity.unwrap_or(if is_slight { 100 } else { ALIKE });
        let similarity = |piece: &Piece| subject.features.similarity(&piece.features);
        files.retain(|&file| code.info(file).language.map(|it| it.family()) == subject.family);
        let mut found = gather(code.snapshot(), &files, sort, |piece| {
            self.admits(piece) && !subject.overlaps(piece) && similarity(piece) >= least
        })?;
        found.sort_by_cached_key(|it| (Reverse(similarity(it)), it.role != FileRole::Source));
        if found.is_empty() {
            notes.push(format!("No other {} is at least {least}% similar.", sort.noun()));
        }
        if is_slight {
            let note =
                "It is so short or uniform that only copies count; --min-similarity 75 adds more.";
            notes.push(note.to_owned());
        }
        let described = self.describe(code, subject, None)?;
        let describe = |piece: &Piece| self.describe(code, piece, Some(subject));
        let answer = |list| Lookalikes { list, subject: Some(described.clone()) };
        Results::new(found, notes).usually(20).page(&self.page, code, describe, answer)
    }

    fn duplicates(&self, code: &Code, files: &[FileId]) -> Result<Lookalikes> {
        let is_wanted =
            |piece: &Piece| self.admits(piece) && piece.features.has_substance(self.shortest());
        let pieces = gather(code.snapshot(), files, Sort::Function, is_wanted)?;
        let least = self.min_similarity.unwrap_or(NEAR);
        let (groups, mut notes) = (groups(&pieces, least), Vec::new());
        if groups.is_empty() {
            let (compared, tokens) = (count(pieces.len(), "function"), self.shortest());
            notes.push(format!(
                "No two are {least}% similar, of {compared} with {tokens} tokens or more."
            ));
        }
        let describe = |Clones { leader, members }: &Clones| {
            let listed =
                members.iter().take(LISTED).map(|it| self.describe(code, it, Some(leader)));
            Ok(Lookalike {
                members: listed.collect::<Result<_>>()?,
                members_total: Some(members.len()),
                ..self.describe(code, leader, None)?
            })
        };
        let answer = |list| Lookalikes { list, subject: None };
        Results::new(groups, notes).usually(20).page(&self.page, code, describe, answer)
    }

    fn shortest(&self) -> u32 {
        self.min_tokens.unwrap_or(SHORTEST)
    }

    fn admits(&self, piece: &Piece) -> bool {
        !(self.filter.no_tests && piece.role == FileRole::Test)
    }

    fn describe(&self, code: &Code, piece: &Piece, beside: Option<&Piece>) -> Result<Lookalike> {
        Ok(Lookalike {
            symbol: code.describe(piece.at, self.page.concise)?,
            end_line: code.file(piece.at.file)?.source()?.last_line(piece.span),
            tokens: piece.features.tokens,
            similarity: beside.map(|it| it.features.similarity(&piece.features)),
            resemblance: beside.map(|it| it.features.resemblance(&piece.features)),
            members: Vec::new(),
            members_total: None,
        })
    }
}

impl Answer for Lookalikes {
    fn render(&self, text: &mut Text) {
        if let Some(subject) = &self.subject {
            subject.render(text.plain("Like "));
        }
        for result in &self.list.results {
            let Some(total) = result.members_total else {
                result.render(text.gap());
                continue;
            };
            result.render(text.paragraph());
            result.members.iter().for_each(|member| member.render(text.gap()));
            if total > result.members.len() {
                let (more, Symbol { file, line, .. }) =
                    (total - result.members.len(), &result.symbol);
                text.gap().dim(format_args!("{more} more: fathom similar {file}:{line}")).end();
            }
        }
        text.notes(&self.list.notes);
    }
}

impl Lookalike {
    fn render(&self, text: &mut Text) {
        if let (Some(similarity), Some(resemblance)) = (self.similarity, self.resemblance) {
            text.plain(format_args!("{similarity:3}% {resemblance:9}")).gap();
        }
        let lines = self.end_line.saturating_sub(self.symbol.line) as usize + 1;
        text.symbol(&self.symbol).gap().dim(count(lines, "line")).end();
    }
}
