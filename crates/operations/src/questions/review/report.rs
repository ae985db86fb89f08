//! What a review finds, as plain data.

use std::collections::BTreeMap;

use codefathom_index::{Difference, Revision};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Review, risk};
use crate::{CoveringTest, CycleEdge, Risk, Symbol, Violation, vocabulary::words};

const NOT_CHECKED: &str =
    "Arguments were checked by number and name. Types, results and fields need a compiler.";

words! {
    /// How a review is written.
    #[derive(Default)]
    ReviewFormat {
        /// For a terminal.
        #[default]
        Text = "text",
        /// As `--json` does.
        Json = "json",
        /// For a comment on a pull request.
        Markdown = "markdown",
        /// SARIF 2.1.0, for code scanning.
        Sarif = "sarif",
    }

    /// What a change does to a file or a symbol.
    ChangeKind {
        /// It is new.
        Added = "added",
        /// It is gone.
        Removed = "removed",
        /// A file has another path, or a symbol another file.
        Moved = "moved",
        /// A symbol has another name.
        Renamed = "renamed",
        /// A symbol has another header.
        Signature = "signature",
        /// A symbol has the same header and other code.
        Body = "body",
        /// A file says something else.
        Edited = "edited",
        /// A file differs only in layout, comments or the order of its imports.
        Reformatted = "reformatted",
    }

    /// Why a reference is broken.
    BreakCause {
        /// Its target is gone.
        Removed = "removed",
        /// Its target has another name.
        Renamed = "renamed",
        /// Its target is elsewhere.
        Moved = "moved",
        /// Its arguments no longer fit.
        Signature = "signature",
        /// Its target is where it was, but the import or export that led there is gone.
        OutOfReach = "out_of_reach",
        /// Its target has become private or protected.
        Hidden = "hidden",
        /// The type lacks a member that its interface or abstract class now demands.
        Unimplemented = "unimplemented",
        /// The member is marked as an override, and there is no longer one above it.
        OverridesNothing = "overrides_nothing",
    }
}

/// What a change touches and breaks. Places are on the new side, but for what is gone.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Reviewed {
    /// What the change starts from.
    pub base: ReviewSide,
    /// What it leads to.
    pub head: ReviewSide,
    /// The highest risk of any module; none if no code changes.
    pub risk: Option<Risk>,
    /// The risk of each folder in which code changes or breaks, the highest first.
    pub modules: Vec<ModuleRisk>,
    /// The references that the change breaks.
    pub broken: Vec<BrokenReference>,
    /// What other projects gain, lose or must call in another way.
    pub api: Vec<ChangedSymbol>,
    /// The cycles of imports that are new or have grown.
    pub cycles: Vec<NewCycle>,
    /// What breaks a rule in `fathom.toml`, and did not before.
    pub violations: Vec<Violation>,
    /// The files of tests that may notice the change, the nearest first.
    pub tests: Vec<CoveringTest>,
    /// The changed functions and new classes to which no test leads.
    pub untested: Vec<Symbol>,
    /// The files that usually change with these, and did not.
    pub left_behind: Vec<LeftBehind>,
    /// The documents that mention what changes, or whose links it breaks.
    pub docs: Vec<OutdatedDoc>,
    /// The symbols that differ.
    pub symbols: Vec<ChangedSymbol>,
    /// The files that differ.
    pub files: Vec<ChangedFile>,
    /// The files that have gained a syntax error or cannot be read, so that their symbols are not
    /// compared.
    pub unread: Vec<String>,
    /// For each of these lists, by its key, how long it is before `limit` cuts it.
    pub totals: BTreeMap<String, usize>,
    /// What a reader should know.
    pub notes: Vec<String>,
    #[serde(skip)]
    pub(super) format: ReviewFormat,
    #[serde(skip)]
    pub(super) fail_on: Option<Risk>,
}

/// One side of a change.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReviewSide {
    /// What a reader calls it.
    pub name: String,
    /// The hash of its commit, if it is one.
    pub commit: Option<String>,
}

/// A file that differs.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ChangedFile {
    /// Its path from the root, with `/`.
    pub file: String,
    /// What happened to it.
    pub change: ChangeKind,
    /// The path that it was moved from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
}

/// A symbol that differs.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ChangedSymbol {
    /// The symbol as it is now, or as it was before it was removed.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// What happened to it.
    pub change: ChangeKind,
    /// What it was before it got another file, name or header.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<Symbol>,
    /// How many other files use it, tests aside, if it was there before and still is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub users: Option<usize>,
}

/// A reference that worked before the change and does not after it.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct BrokenReference {
    /// Its file's path from the root, with `/`.
    pub file: String,
    /// Its line, from 1.
    pub line: u32,
    /// Its column, from 1, in characters.
    pub column: u32,
    /// The name or module as written.
    pub name: String,
    /// The call, or else the line of source.
    pub code: String,
    /// Why it is broken.
    pub cause: BreakCause,
    /// The same in a sentence.
    pub message: String,
    /// What it led to, on the old side; or the new member that is not implemented.
    pub target: Symbol,
    /// What that has become.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<Symbol>,
}

/// Files that have come to import each other.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct NewCycle {
    /// The file of the import that closes it.
    pub file: String,
    /// Its line there.
    pub line: u32,
    /// A shortest loop, starting with that import.
    pub edges: Vec<CycleEdge>,
    /// How many files now depend on each other with these.
    pub size: usize,
    /// Whether most of them already did.
    pub grown: bool,
}

/// A file that usually changes with another.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LeftBehind {
    /// The one that did not change.
    pub file: String,
    /// The one that did.
    pub with: String,
    /// How many commits changed both.
    pub together: u32,
    /// How many changed `with`.
    pub out_of: u32,
}

/// A place in a document that may no longer be true.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct OutdatedDoc {
    /// The document's path from the root.
    pub file: String,
    /// The line of the link, or of the first mention.
    pub line: u32,
    /// The old id of the symbol that it mentions, or the target of the link.
    pub subject: String,
    /// What happens to that. The target of a broken link counts as removed.
    pub change: ChangeKind,
    /// Both, in a few words.
    pub message: String,
}

/// The risk of a change to one folder.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ModuleRisk {
    /// The folder, with a final `/`. The root is `./`.
    pub module: String,
    /// The highest of its reasons.
    pub risk: Risk,
    /// Why, the gravest first.
    pub reasons: Vec<RiskItem>,
}

/// One reason for a risk.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RiskItem {
    /// How grave it is.
    pub risk: Risk,
    /// What it is, in a few words.
    pub reason: String,
}

impl Reviewed {
    /// The review of a change in which nothing has been found yet.
    pub(super) fn new(difference: &Difference, request: &Review) -> Self {
        let side = |it: &Revision| ReviewSide { name: it.name.clone(), commit: it.commit.clone() };
        let mut answer = Self {
            base: side(&difference.before),
            head: side(&difference.after),
            notes: difference.notes.clone(),
            format: request.format,
            fail_on: request.fail_on,
            ..Self::default()
        };
        answer.conclude();
        answer
    }

    /// Keeps what is about the files that `admits` passes. A break is also about its target's.
    pub(super) fn narrow(&mut self, admits: impl Fn(&str) -> bool) {
        self.broken.retain(|it| admits(&it.file) || admits(&it.target.file));
        self.api.retain(|it| admits(&it.symbol.file));
        self.cycles.retain(|it| it.edges.iter().any(|edge| admits(&edge.file)));
        self.violations.retain(|it| admits(&it.file));
        self.tests.retain(|it| admits(&it.file));
        self.untested.retain(|it| admits(&it.file));
        self.left_behind.retain(|it| admits(&it.with));
        self.docs
            .retain(|it| admits(&it.file) || it.subject.split('#').next().is_some_and(&admits));
        self.symbols.retain(|it| admits(&it.symbol.file));
        self.files.retain(|it| admits(&it.file));
        self.unread.retain(|it| admits(it));
    }

    /// Works out the risks and the totals.
    pub(super) fn conclude(&mut self) {
        if self.broken.is_empty()
            && self.symbols.iter().any(|it| it.change == ChangeKind::Signature)
        {
            self.notes.push(NOT_CHECKED.to_owned());
        }
        self.modules = risk::by_module(self);
        self.risk = self.modules.first().map(|it| it.risk);
        self.totals =
            self.lists().into_iter().map(|(key, it)| (key.to_owned(), it.length())).collect();
    }

    pub(super) fn cut(mut self, limit: usize) -> Self {
        if self.totals.values().any(|&total| total > limit) {
            self.lists().into_iter().for_each(|(_, list)| list.shorten(limit));
            self.notes.push(format!("Each list is cut to {limit}; --limit 0 shows all."));
        }
        self
    }

    fn lists(&mut self) -> [(&'static str, &mut dyn AnyList); 12] {
        [
            ("modules", &mut self.modules),
            ("broken", &mut self.broken),
            ("api", &mut self.api),
            ("cycles", &mut self.cycles),
            ("violations", &mut self.violations),
            ("tests", &mut self.tests),
            ("untested", &mut self.untested),
            ("left_behind", &mut self.left_behind),
            ("docs", &mut self.docs),
            ("symbols", &mut self.symbols),
            ("files", &mut self.files),
            ("unread", &mut self.unread),
        ]
    }
}

trait AnyList {
    fn length(&self) -> usize;
    fn shorten(&mut self, limit: usize);
}

impl<T> AnyList for Vec<T> {
    fn length(&self) -> usize {
        self.len()
    }

    fn shorten(&mut self, limit: usize) {
        self.truncate(limit);
    }
}
