//! `search`: the places that fit some words.

use std::collections::hash_map::Entry;

use codefathom_index::Content;
use codefathom_model::FileId;
use codefathom_search::{self as search, Aim, Hit, Ranking, Subject};
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Answer, Code, Filter, Fragment, Group, Kind, List, Operation, Page, Text, Verdict,
    code::{DeclRef, Source, clip},
    error::Result,
    list::Results,
    retrieval::{Absent, Query, Retrieved, joined},
};

/// A snippet has at most this many characters.
const LONGEST_SNIPPET: usize = 160;
/// No more lines of a fragment are weighed for its snippet.
const MOST_LINES: u32 = 400;

/// Rank symbols, sections of docs and other lines by how they fit some words
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Search {
    /// Words, a name, a question, or a pasted report or stack trace
    pub query: String,
    /// On a command line, the query needs no quotes.
    #[arg(hide = true)]
    #[serde(skip)]
    more_words: Vec<String>,
    /// Match words only as they are spelled: no other forms, no near spellings
    #[arg(long)]
    #[serde(default)]
    pub exact: bool,
    /// Also rank by meaning, with a local model or an endpoint
    #[arg(long)]
    #[serde(default)]
    pub semantic: bool,
    /// Rank tests, examples, generated and vendored code as any other
    #[arg(long)]
    #[serde(default)]
    pub any_role: bool,
    /// Show each term's part in a score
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

impl Search {
    /// A search for `query`.
    pub fn new(query: impl Into<String>) -> Self {
        Self { query: query.into(), ..Self::default() }
    }
}

/// What [`Search`] found, the best first.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Ranked {
    /// The results.
    #[serde(flatten)]
    pub list: List<Scored>,
    /// How well the best fits.
    pub verdict: Verdict,
    /// The identifiers of the query that no indexed file has.
    pub absent: Vec<Absent>,
}

/// One result of a [`Search`].
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Scored {
    /// Its file's path from the root, with `/`.
    pub file: String,
    /// The line of a symbol's name, or else of the snippet.
    pub line: u32,
    /// Its first line.
    pub start_line: u32,
    /// Its last line.
    pub end_line: u32,
    /// What it is.
    pub fragment: Fragment,
    /// A symbol's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// A symbol's name or a section's heading.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A symbol's kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    /// The line that has most of the query.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snippet: Option<String>,
    /// Its number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snippet_line: Option<u32>,
    /// How well it fits. Only the scores of one answer can be compared.
    pub score: f64,
    /// Where the query's words stand: `name`, `signature`, `doc`, `comment`, `string`, `body`,
    /// `summary` or `path`.
    pub fields: Vec<&'static str>,
    /// How the score comes about, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
}

/// A score by text is the sum of the terms' parts, `name` and `graph`, times `factor`.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Explanation {
    /// The terms that match.
    pub terms: Vec<TermPart>,
    /// What it gains because the query names it.
    pub name: f64,
    /// What it gains by its links with other results.
    pub graph: f64,
    /// For its kind, its file's role, and the better results in that file.
    pub factor: f64,
    /// In a semantic search, its rank by text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text_rank: Option<u32>,
    /// In a semantic search, its rank by meaning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub semantic_rank: Option<u32>,
}

/// What one term of the query adds to a score.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TermPart {
    /// The term, in lower case and without underscores.
    pub term: String,
    /// Where it stands. With none, it is elsewhere in the file.
    pub fields: Vec<&'static str>,
    /// Its part.
    pub score: f64,
}

impl Operation for Search {
    const NAME: &str = "search";
    const GROUP: Group = Group::Find;
    const WHEN: &str = "Use it to find where something is when you do not know its name.";
    const EXAMPLES: &[&str] =
        &["retry failed payments", "OrderRepo.save --explain", "rate limit --in src --semantic"];
    type Answer = Ranked;

    fn run(&self, code: &Code) -> Result<Ranked> {
        let Self { exact, any_role, semantic, .. } = *self;
        let query = Query {
            text: &joined(&self.query, &self.more_words),
            exact,
            any_role,
            semantic,
            aim: Aim::Places,
        };
        let Retrieved { mut ranking, verdict, absent, notes } =
            query.run(code, &self.filter.scope(code)?)?;
        let hits = std::mem::take(&mut ranking.hits);
        let mut documents = Documents::default();
        Results::new(hits, notes).usually(10).page(
            &self.page,
            code,
            |hit| self.describe(code, &ranking, hit, &mut documents),
            |list| Ranked { list, verdict, absent: absent.clone() },
        )
    }
}

/// The files other than code that have been read for an answer, each with where its headings start.
type Documents = FxHashMap<FileId, (Source, Vec<(u32, String)>)>;

impl Search {
    fn describe(
        &self,
        code: &Code,
        ranking: &Ranking,
        hit: &Hit,
        documents: &mut Documents,
    ) -> Result<Scored> {
        let (source, headings) = match documents.entry(hit.file) {
            _ if code.info(hit.file).is_code() => (code.file(hit.file)?.source()?, &[][..]),
            Entry::Occupied(known) => {
                let (source, headings) = known.into_mut();
                (&*source, &headings[..])
            }
            Entry::Vacant(new) => {
                let Content { text, outline } = code.snapshot().content(hit.file)?;
                let outline = outline.as_deref().filter(|_| code.info(hit.file).is_prose());
                let sections = search::sections(&text, outline).into_iter();
                let headings =
                    sections.map(|(heading, span)| (span.start, heading.into())).collect();
                let (source, headings) = new.insert((Source::new(text), headings));
                (&*source, &headings[..])
            }
        };
        let (span, parts) = (hit.fragment.span, ranking.parts(hit));
        let (start_line, end_line) = (source.line(span.start), source.last_line(span));
        let (fragment, symbol) = match hit.fragment.subject {
            Subject::Symbol(decl, _) => {
                (Fragment::Symbol, Some(code.brief(DeclRef { file: hit.file, decl })?))
            }
            Subject::Section => (Fragment::Section, None),
            Subject::Window => (Fragment::Lines, None),
        };
        let lines = start_line..=end_line.min(start_line + MOST_LINES);
        let best = telling_line(ranking, source, lines, symbol.as_ref().map(|it| it.line));
        let above = &headings[..headings.partition_point(|&(start, _)| start <= span.start)];
        let heading = above.last().filter(|_| fragment == Fragment::Section).map(|it| it.1.clone());
        let fields = parts.iter().fold(search::Fields::default(), |all, it| all.union(it.fields));
        let is_shown = !self.page.concise;
        Ok(Scored {
            file: code.path(hit.file).to_owned(),
            line: symbol.as_ref().map_or(best, |it| it.line),
            start_line,
            end_line,
            fragment,
            kind: symbol.as_ref().map(|it| it.kind),
            id: symbol.as_ref().map(|it| it.id.clone()),
            name: symbol.map(|it| it.name).or(heading),
            snippet: is_shown.then(|| snippet(ranking, source.line_text(best).trim())),
            snippet_line: is_shown.then_some(best),
            score: rounded(hit.score),
            fields: fields.words(),
            explanation: self.explain.then(|| explanation(hit, &parts)),
        })
    }
}

/// The first of `lines` that has most of the query. The line of a symbol's name wins a tie.
fn telling_line(
    ranking: &Ranking,
    source: &Source,
    lines: std::ops::RangeInclusive<u32>,
    named: Option<u32>,
) -> u32 {
    let first = *lines.start();
    let weighed =
        named.into_iter().chain(lines).map(|it| (ranking.weigh(source.line_text(it)), it));
    weighed.reduce(|best, next| if next.0 > best.0 { next } else { best }).map_or(first, |it| it.1)
}

/// A long line is shown from just before its first match.
fn snippet(ranking: &Ranking, line: &str) -> String {
    match ranking.first_match(line).filter(|_| line.len() > LONGEST_SNIPPET) {
        Some(at) if at > LONGEST_SNIPPET / 2 => {
            let rest = &line[line.floor_char_boundary(at - LONGEST_SNIPPET / 4)..];
            clip(format!("…{rest}"), LONGEST_SNIPPET)
        }
        _ => clip(line.to_owned(), LONGEST_SNIPPET),
    }
}

fn explanation(hit: &Hit, parts: &[search::Part]) -> Explanation {
    let term = |part: &search::Part| TermPart {
        term: part.term.to_owned(),
        fields: part.fields.words(),
        score: rounded(part.score),
    };
    let [text_rank, semantic_rank] = hit.ranks;
    let [name, graph, factor] = [hit.name, hit.graph, hit.factor].map(rounded);
    Explanation {
        terms: parts.iter().map(term).collect(),
        name,
        graph,
        factor,
        text_rank,
        semantic_rank,
    }
}

fn rounded(score: f32) -> f64 {
    (f64::from(score) * 1000.0).round() / 1000.0
}

impl Answer for Ranked {
    fn render(&self, text: &mut Text) {
        match self.verdict {
            Verdict::Match => text.dim("verdict: match"),
            other => text.warn(format_args!("verdict: {other}")),
        }
        .end();
        for result in &self.list.results {
            result.render(text);
        }
        text.notes(&self.list.notes);
    }
}

impl Scored {
    fn render(&self, text: &mut Text) {
        text.place(&self.file, self.start_line);
        if self.end_line > self.start_line {
            text.dim(format_args!("-{}", self.end_line));
        }
        let qualified =
            self.id.as_ref().and_then(|id| id.strip_prefix(&self.file)?.strip_prefix('#'));
        if let Some(name) = qualified.or(self.name.as_deref()) {
            text.gap().dim(self.kind.map_or(self.fragment.as_str(), Kind::as_str));
            text.plain(' ').strong(name);
        }
        if let (Some(snippet), Some(line)) = (&self.snippet, self.snippet_line) {
            text.gap().dim(format_args!("{:.2}", self.score)).marks(&self.fields).end();
            text.gap().dim(line).gap().plain(snippet);
        }
        text.end();
        if let Some(explanation) = &self.explanation {
            explanation.render(text);
        }
    }
}

impl Explanation {
    fn render(&self, text: &mut Text) {
        for TermPart { term, fields, score } in &self.terms {
            let place = if fields.is_empty() { "the file".to_owned() } else { fields.join(", ") };
            text.dim(format_args!("    + {score:.3}  `{term}` in {place}")).end();
        }
        for (gain, cause) in
            [(self.name, "named by the query"), (self.graph, "linked with other results")]
        {
            if gain > 0.0 {
                text.dim(format_args!("    + {gain:.3}  {cause}")).end();
            }
        }
        text.dim(format_args!("    × {:.3}  for its kind and its file", self.factor)).end();
        for (rank, by) in [(self.text_rank, "text"), (self.semantic_rank, "meaning")] {
            if let Some(rank) = rank {
                text.dim(format_args!("    rank {rank} by {by}")).end();
            }
        }
    }
}
