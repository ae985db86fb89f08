//! `review`: what a git diff touches, and what it breaks.
//!
//! Both sides are linked. [`change`] tells what became of each file and symbol, [`breaks`] which
//! references that breaks, and [`api`], [`structure`], [`testing`] and [`docs`] what else follows. [`risk`]
//! sums it up.

mod access;
mod api;
mod arity;
mod breaks;
mod change;
mod contracts;
mod docs;
mod findings;
mod go_uses;
mod items;
mod mismatches;
mod pairing;
mod render;
mod report;
mod risk;
mod structure;
mod suspects;
mod testing;
mod wording;

use codefathom_index::{
    Base, Difference, Error as IndexError, Head, Index, Revision, Sides, Snapshot, Term,
};
use codefathom_model::FileId;
use schemars::JsonSchema;
use serde::Deserialize;

use self::change::Change;
pub use self::report::*;
use crate::{
    Code, ErrorCode, Filter, Format, Group, Location, Operation, Risk,
    error::Result,
    history::{Pair, Past},
    list::{BYTES_PER_TOKEN, size},
};

/// How many entries each list has, unless the request says.
const USUAL_LIMIT: usize = 40;

/// Tell what a git diff touches, what it breaks and which tests to run
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Review {
    /// Compare two commits: `A..B`, or `A...B` for B since it left A. Without it, the work tree is
    /// compared with its merge base with the default branch
    pub range: Option<String>,
    /// Start from the merge base with this branch, tag or commit
    #[arg(long, value_name = "REF")]
    pub base: Option<String>,
    /// Review what is staged, against HEAD or --base
    #[arg(long)]
    pub staged: bool,
    /// Exit with 1 if the risk is this high or higher
    #[arg(long, value_name = "RISK")]
    pub fail_on: Option<Risk>,
    /// How the answer is written
    #[arg(long, default_value_t)]
    pub format: ReviewFormat,
    /// List at most this many entries of each kind; 0 lists all
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    /// Shorten the lists until the answer fits in this many tokens, at four bytes each
    #[arg(long, value_name = "TOKENS")]
    pub budget: Option<usize>,
    /// Which files to report on.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
}

impl Operation for Review {
    const NAME: &str = "review";
    const GROUP: Group = Group::Change;
    const WHEN: &str = "Use it after editing or before a merge, to learn what the change breaks.";
    const EXAMPLES: &[&str] = &["", "--staged --fail-on high", "main...topic --format markdown"];
    type Answer = Reviewed;

    fn run(&self, code: &Code) -> Result<Reviewed> {
        let (sides, revisions) =
            (self.sides(code)?, code.revisions.ok_or(IndexError::NoRepository)?);
        let scope = self.filter.scope(code)?;
        let difference = revisions.compare(sides, code.snapshot())?;
        let mut answer = Reviewed::new(&difference, self);
        let paths = difference.paths();
        if paths.is_empty() {
            return Ok(answer);
        }
        let Difference { before, after, .. } = &difference;
        let (before, after) = (Linked::new(code, before)?, Linked::new(code, after)?);
        let relinked: Vec<_> = before.relinked().chain(after.relinked()).collect();
        let (before, after) = (before.code(code), after.code(code));
        let change = Change::new(&before, &after, &paths)?;
        answer.fill(&change, &relinked, code)?;
        answer.narrow(|path| {
            let info =
                [&after, &before].into_iter().find_map(|it| Some(it.info(it.file_at(path)?)));
            info.is_none_or(|it| scope.admits(it))
        });
        answer.conclude();
        Ok(self.cut(answer, code))
    }
}

impl Review {
    fn sides(&self, code: &Code) -> Result<Sides<'_>> {
        let wrong = |message: String| Err(ErrorCode::InvalidRequest.because(message));
        let Some(range) = &self.range else {
            let (head, usual) = match self.staged {
                true => (Head::Staged, Base::CheckedOut),
                false => (Head::WorkTree, Base::DefaultBranch),
            };
            return Ok(Sides { base: self.base.as_deref().map_or(usual, Base::Fork), head });
        };
        if self.staged || self.base.is_some() {
            return wrong(
                "a range names both sides, so it takes neither --staged nor --base".into(),
            );
        }
        let (base, head) = match (range.split_once("..."), range.split_once("..")) {
            (Some((base, head)), _) => (Base::Fork(or_head(base)), head),
            (_, Some((base, head))) => (Base::Commit(or_head(base)), head),
            _ if !range.is_empty() && code.path_named(range).is_some() => {
                return wrong(format!(
                    "`{range}` is a path, not a range; write `--in {range}` for the changes there"
                ));
            }
            _ => {
                return wrong(format!(
                    "`{range}` is not a range; write `{range}~..{range}` for that commit, or \
                     `--base {range}` for all since"
                ));
            }
        };
        Ok(Sides { base, head: Head::Commit(or_head(head)) })
    }

    /// The answer with its lists as long as was asked for, or as a budget allows. A program that
    /// reads SARIF gets all.
    fn cut(&self, whole: Reviewed, code: &Code) -> Reviewed {
        let longest = whole.totals.values().copied().max().unwrap_or_default();
        let (mut limit, usual_budget) = match self.limit {
            Some(0) => (longest, None),
            None if self.format == ReviewFormat::Sarif => (longest, None),
            Some(limit) => (limit, None),
            None => (USUAL_LIMIT, code.usual_budget),
        };
        let Some(budget) = self.budget.or(usual_budget) else { return whole.cut(limit) };
        let bytes = budget.saturating_mul(BYTES_PER_TOKEN);
        while limit > 1 && size(&whole.clone().cut(limit), code) > bytes {
            limit /= 2;
        }
        whole.cut(limit)
    }
}

/// An end of a range may be left out.
fn or_head(name: &str) -> &str {
    if name.is_empty() { "HEAD" } else { name }
}

/// One side of a change, where that is not the work tree.
struct Linked(Option<(Index, Vec<FileId>)>);

impl Linked {
    fn new(code: &Code, revision: &Revision) -> Result<Self> {
        let overlay = Some(&revision.overlay).filter(|it| !it.is_empty());
        let index = overlay.map(|it| code.snapshot().overlaid(it)).transpose()?;
        Ok(Self(index.map(|(index, report)| (index, report.relinked))))
    }

    /// The paths of the files whose names may mean other things than in the work tree.
    fn relinked(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .flat_map(|(index, files)| files.iter().map(|it| &*index.files()[it.index()].path))
    }

    fn code<'a, 'b: 'a>(&'a self, current: &Code<'b>) -> Code<'a> {
        let snapshot = self.0.as_ref().map_or(current.snapshot(), |(index, _)| index);
        let mut code = Code::new(snapshot, current.location.clone(), current.format);
        code.work_tree = current.work_tree.map(|it| it as _);
        code
    }
}

impl Reviewed {
    /// `current` is the work tree, whose history is the one that can be read.
    fn fill(&mut self, change: &Change, relinked: &[&str], current: &Code) -> Result<()> {
        let after = change.after;
        self.files = change.files.iter().map(|it| change.describe_file(it)).collect();
        self.symbols =
            change.symbols.iter().map(|it| change.describe_symbol(it)).collect::<Result<_>>()?;
        self.unread = change.unread.iter().map(|&it| after.path(it).to_owned()).collect();
        if self.files.iter().all(|it| it.change == ChangeKind::Reformatted) {
            return Ok(());
        }
        // Much of either half has one thread, so the rules are checked beside the rest.
        let (snapshot, work_tree, mut open) = (after.snapshot(), after.work_tree, Ok(Vec::new()));
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                let mut own = Code::new(snapshot, Location::default(), Format::default());
                own.work_tree = work_tree;
                open = structure::open_violations(&own);
            });
            self.fill_effects(change, relinked, current)
        })?;
        self.violations = structure::new_violations(change, open?)?;
        Ok(())
    }

    fn fill_effects(&mut self, change: &Change, relinked: &[&str], current: &Code) -> Result<()> {
        let after = change.after;
        self.broken = breaks::broken(change, &affected_files(change, relinked)?)?;
        let web = after.web()?;
        for (symbol, users) in self.symbols.iter_mut().zip(risk::users(change, web)) {
            symbol.users = users;
        }
        self.api = api::changes(change, web)?;
        self.cycles = structure::new_cycles(change)?;
        self.tests = testing::affected(change, &self.broken)?;
        self.untested = testing::missing(change, web)?;
        self.docs = docs::outdated(change)?;
        self.left_behind = left_behind(change, current)?;
        Ok(())
    }
}

/// The files of the new side in which a reference may have broken, in order.
fn affected_files(change: &Change, relinked: &[&str]) -> Result<Vec<FileId>> {
    let after = change.after;
    let mut files: Vec<_> = relinked.iter().filter_map(|path| after.file_at(path)).collect();
    files.extend(change.files.iter().filter_map(|it| Some(it.new?.file)));
    // A call still leads where it did when only the parameters have changed.
    for edit in change.symbols.iter().filter(|it| it.is_reshaped) {
        for place in edit.new.map(|it| after.places(it)).transpose()?.unwrap_or_default() {
            files.extend(after.snapshot().files_with(Term::Targets(place))?);
        }
    }
    files.sort_unstable();
    files.dedup();
    Ok(files)
}

/// The files that usually change with the edited ones, and did not.
fn left_behind(change: &Change, current: &Code) -> Result<Vec<LeftBehind>> {
    let path = |edit| {
        let (code, at) = change.latest(edit);
        code.path(at.file)
    };
    let edited = change.files.iter().filter(|it| it.kind == ChangeKind::Edited);
    let edited: Vec<_> = edited.filter_map(|it| current.file_at(path(it))).collect();
    if edited.is_empty() {
        return Ok(Vec::new());
    }
    let mut pairs = Past::read(current, None)?.left_behind(current, &edited);
    pairs.retain(|it| {
        let other = change.before.file_at(current.path(it.other));
        other.is_some_and(|it| !change.touches(it))
    });
    let describe = |it: &Pair| LeftBehind {
        file: current.path(it.other).to_owned(),
        with: current.path(it.file).to_owned(),
        together: it.together,
        out_of: it.out_of,
    };
    Ok(pairs.iter().map(describe).collect())
}
