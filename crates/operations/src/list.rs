//! Lists, and how they are cut to size.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Answer, Code, ErrorCode, Format, error::Result};

pub(crate) const BYTES_PER_TOKEN: usize = 4;

/// Which part of a list to return.
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[command(next_help_heading = "Size", about = None, long_about = None)]
#[serde(default)]
#[non_exhaustive]
pub struct Page {
    /// Return at most this many results; 0 returns all
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    /// Continue a cut answer, from the cursor that it gave
    #[arg(long)]
    pub cursor: Option<String>,
    /// Return what fits in this many tokens, at four bytes each
    #[arg(long, value_name = "TOKENS")]
    pub budget: Option<usize>,
    /// Keep only the name, kind and place of each result
    #[arg(long)]
    pub concise: bool,
}

/// One page of results.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct List<T> {
    /// The results on this page.
    pub results: Vec<T>,
    /// How many there are on all pages.
    pub total: usize,
    /// The cursor of the next page, if there is one.
    pub next: Option<String>,
    /// What a reader should know: why the list is empty, what it lacks, how to get more.
    pub notes: Vec<String>,
}

/// All results of a question, before any is worked out in detail.
pub(crate) struct Results<I> {
    pub items: Vec<I>,
    pub notes: Vec<String>,
    /// How many a page holds unless the request says.
    pub usual_limit: usize,
}

impl<I> Results<I> {
    pub fn new(items: Vec<I>, notes: Vec<String>) -> Self {
        Self { items, notes, usual_limit: 200 }
    }

    pub fn usually(self, usual_limit: usize) -> Self {
        Self { usual_limit, ..self }
    }

    /// The answer for one page. Only that page's items are described. A budget is held against the
    /// whole output, but a page always has one result, so that paging ends.
    pub fn page<T: Clone, A: Answer>(
        self,
        page: &Page,
        code: &Code,
        describe: impl FnMut(&I) -> Result<T>,
        answer: impl Fn(List<T>) -> A,
    ) -> Result<A> {
        let (total, start) = (self.items.len(), page.start(self.items.len())?);
        let budget = page.budget.or(code.usual_budget);
        // No result is shorter than a token.
        let limit = page.most(self.usual_limit).min(budget.unwrap_or(usize::MAX).max(1));
        let items = self.items[start..].iter().take(limit);
        let mut results = items.map(describe).collect::<Result<Vec<T>>>()?;

        let answer_with = |results: Vec<T>| {
            let (end, mut notes) = (start + results.len(), self.notes.clone());
            if end < total {
                let left = total - end;
                let or = if budget.is_some() { "raise --budget" } else { "--limit 0" };
                notes.push(format!("{left} more of {total}: add --cursor {end}, or {or}."));
            }
            answer(List { results, total, next: (end < total).then(|| end.to_string()), notes })
        };
        if let Some(bytes) = budget.map(|tokens| tokens.saturating_mul(BYTES_PER_TOKEN)) {
            let fits =
                |&length: &usize| size(&answer_with(results[..length].to_vec()), code) <= bytes;
            // The whole list needs no note on the rest, so it may fit where less of it does not.
            if !fits(&results.len()) {
                let lengths: Vec<usize> = (1..results.len()).collect();
                results.truncate(lengths.partition_point(fits).max(1));
            }
        }
        Ok(answer_with(results))
    }
}

/// The bytes of `answer` that count against a budget.
pub(crate) fn size(answer: &impl Answer, code: &Code) -> usize {
    let format = match code.format {
        Format::Text { .. } => Format::Text { colour: false },
        other => other,
    };
    answer.to_output(format).len()
}

impl Page {
    /// How many results it allows. A budget lifts the `usual` limit.
    pub(crate) fn most(&self, usual: usize) -> usize {
        match (self.limit, self.budget) {
            (Some(0), _) | (None, Some(_)) => usize::MAX,
            (limit, _) => limit.unwrap_or(usual),
        }
    }

    fn start(&self, total: usize) -> Result<usize> {
        let Some(cursor) = &self.cursor else { return Ok(0) };
        cursor.parse().ok().filter(|&start| start <= total).ok_or_else(|| {
            let message =
                format!("`{cursor}` is not a cursor of this answer; ask again without it");
            ErrorCode::InvalidRequest.because(message)
        })
    }
}
