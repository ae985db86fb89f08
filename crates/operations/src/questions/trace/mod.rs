//! `trace`: what runs from a symbol or a route, in order.

mod moves;
mod narrowing;
mod render;
mod tree;

use std::num::NonZeroU32;

use codefathom_model::{Guard, GuardKind, Span};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::{
    moves::{MOST_GUARDS, Move, Moves},
    tree::{Branch, Tree},
};
use crate::{
    Code, ErrorCode, Filter, Group, List, Operation, Page, Symbol, Tier,
    code::{File, clip},
    error::Result,
    list::{BYTES_PER_TOKEN, Results, size},
    naming::{self, routes},
    text::count,
    vocabulary::{guard_word, words},
};

/// How many steps an answer has unless the request says.
const USUAL_STEPS: usize = 80;
const DEEPEST: u32 = 40;
const LONGEST_CONDITION: usize = 80;

words! {
    /// How control reaches a step.
    Via {
        /// The trace starts here.
        Start = "start",
        /// By a call.
        Call = "call",
        /// By a call of a member that it overrides.
        Dispatch = "dispatch",
        /// A container provides it, or the receiver that has it.
        Injection = "injection",
        /// It is passed to a call, which may run it.
        Callback = "callback",
        /// It serves a route.
        Route = "route",
        /// It serves the route that a request fits.
        Request = "request",
        /// It runs before a handler.
        Middleware = "middleware",
        /// It is woven into the method beside it.
        Advice = "advice",
        /// It listens for an event.
        Event = "event",
        /// A string names it.
        Reflection = "reflection",
    }

    /// Why what a step runs is not listed below it.
    Fold {
        /// It is already running.
        Recursion = "recursion",
        /// It is listed further up.
        Repeat = "repeat",
        /// The trace goes no deeper.
        Depth = "depth",
    }

    /// What makes a step run only sometimes, or many times.
    Control {
        /// A condition or an arm.
        Branch = "branch",
        /// A loop.
        Loop = "loop",
        /// What runs after an error, or either way.
        Handler = "handler",
    }

    /// How the answer of `trace` is written.
    #[derive(Default)]
    TraceFormat {
        /// A tree for reading.
        #[default]
        Text = "text",
        /// The same as `--json`.
        Json = "json",
        /// A sequence diagram.
        Mermaid = "mermaid",
    }
}

/// Show what runs from a symbol or a route, as a tree in call order
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Trace {
    /// A symbol, a file, or a route such as `GET /users/42`
    pub target: String,
    /// The URL, after a method
    #[arg(hide = true)]
    #[serde(skip)]
    url: Option<String>,
    /// Go this many steps deep; by default, as deep as fits
    #[arg(long, value_name = "N")]
    #[serde(default)]
    pub depth: Option<NonZeroU32>,
    /// Go into what possible calls may run too
    #[arg(long)]
    #[serde(default)]
    pub possible: bool,
    /// How to write the answer
    #[arg(long, default_value_t)]
    #[serde(default)]
    pub format: TraceFormat,
    /// Which files to go into.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// Which part of the answer to return.
    #[command(flatten)]
    #[serde(flatten)]
    pub page: Page,
}

impl Trace {
    /// What runs from a symbol, a file or a route.
    pub fn new(target: impl Into<String>) -> Self {
        Self { target: target.into(), ..Self::default() }
    }
}

/// What runs from one place.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Traced {
    /// The steps of the tree. Each lies below the last one before it that is less deep.
    #[serde(flatten)]
    pub list: List<TraceStep>,
    #[serde(skip)]
    format: TraceFormat,
}

/// Something that runs.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TraceStep {
    /// What it is.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// Its level in the tree, from 0.
    pub depth: u32,
    /// How control reaches it.
    pub via: Via,
    /// The route, event, kind of advice, overridden member or receiver of a callback.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// How well that is known.
    pub tier: Tier,
    /// The file in which the call is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site_file: Option<String>,
    /// The line there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site_line: Option<u32>,
    /// What the call depends on within its function, from the outside in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub guards: Vec<TraceGuard>,
    /// Whether it has more guards further out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub more_guards: bool,
    /// How many times in a row it is called.
    pub times: u32,
    /// How many more overrides the call may reach, which are not listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_overrides: Option<u32>,
    /// Why what it runs is not listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folded: Option<Fold>,
}

/// A region of code around a call.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TraceGuard {
    /// What kind it is.
    pub kind: Control,
    /// A keyword such as `if` or `else of`, and then the condition as it is written.
    pub text: String,
}

impl Operation for Trace {
    const NAME: &str = "trace";
    const GROUP: Group = Group::Follow;
    const WHEN: &str =
        "Use it to read a flow from its start, through middleware, dispatch and events.";
    const EXAMPLES: &[&str] =
        &["checkout", "POST /orders --format mermaid", "main --depth 2 --no-tests"];
    type Answer = Traced;

    fn run(&self, code: &Code) -> Result<Traced> {
        let (scope, mut moves) = (self.filter.scope(code)?, Moves::new(code, self.possible));
        let start = self.start(code, &mut moves)?;
        let mut grow = |depth| Tree::grow(code, &mut moves, &scope, &start, depth);
        let mut tree = grow(self.depth.map_or(1, NonZeroU32::get))?;
        // A shallow whole tells more than the first branch of a deep one.
        for depth in (2..=DEEPEST).filter(|_| self.depth.is_none()) {
            if !tree.is_cut {
                break;
            }
            match grow(depth)? {
                deeper if self.fits(code, &deeper)? => tree = deeper,
                _ => break,
            }
        }
        self.answer(code, &tree, &self.page)
    }
}

impl Trace {
    fn start(&self, code: &Code, moves: &mut Moves) -> Result<Vec<Move>> {
        let written = naming::with_url(&self.target, self.url.as_deref());
        match routes::named(code, &written)?[..] {
            [] => moves.advised(Move::start(naming::one(code, &written)?)),
            [route] => {
                let handler =
                    route.handler.symbol.map_or_else(|| naming::one(code, &written), Ok)?;
                moves.serving(
                    route,
                    Move { via: Via::Route, label: Some(route.title()), ..Move::start(handler) },
                )
            }
            ref several => {
                let titles = Vec::from_iter(
                    several
                        .iter()
                        .map(|it| format!("{} in {}", it.title(), code.path(it.place.file))),
                );
                let message =
                    format!("`{written}` fits {}; name one, or its handler", titles.join(", "));
                Err(ErrorCode::AmbiguousSymbol.because(message))
            }
        }
    }

    fn fits(&self, code: &Code, tree: &Tree) -> Result<bool> {
        let steps = self.page.most(USUAL_STEPS);
        let Some(budget) = self.page.budget.or(code.usual_budget) else {
            return Ok(tree.branches.len() <= steps);
        };
        let whole = Page {
            limit: Some(0),
            budget: Some(usize::MAX),
            concise: self.page.concise,
            cursor: None,
        };
        Ok(tree.branches.len() <= steps.min(budget)
            && size(&self.answer(code, tree, &whole)?, code)
                <= budget.saturating_mul(BYTES_PER_TOKEN))
    }

    fn answer(&self, code: &Code, tree: &Tree, page: &Page) -> Result<Traced> {
        let (deepest, mut notes) =
            (tree.branches.iter().map(|it| it.depth).max().unwrap_or(0), Vec::new());
        if tree.is_cut {
            notes.push(format!(
                "It goes on below depth {deepest}: trace a step, or raise --depth or --budget."
            ));
        } else if deepest == 0 {
            notes.push("It makes no call that is bound within the project.".to_owned());
        }
        if tree.branches.iter().any(|it| it.other_overrides > 0) {
            notes.push("`hierarchy` of a member lists all its overrides.".to_owned());
        }
        if tree.passed_over > 0 {
            notes.push(format!(
                "It passed over {}: --possible follows them.",
                count(tree.passed_over, "possible call")
            ));
        }
        let describe = |it: &&Branch| TraceStep::of(code, it, page.concise);
        let results = Results::new(tree.branches.iter().collect(), notes).usually(USUAL_STEPS);
        results.page(page, code, describe, |list| Traced { list, format: self.format })
    }
}

impl TraceStep {
    fn of(code: &Code, branch: &Branch, concise: bool) -> Result<Self> {
        let (by, mut guards, mut site_line) = (&branch.by, Vec::new(), None);
        let left_out = by.guards.len().saturating_sub(MOST_GUARDS);
        if let Some((file, offset)) = by.site {
            let file = code.file(file)?;
            site_line = Some(file.source()?.line(offset));
            for guard in by.guards[left_out..].iter().filter(|_| !concise) {
                let kind = match guard.kind {
                    GuardKind::If | GuardKind::Else | GuardKind::Case => Control::Branch,
                    GuardKind::Loop => Control::Loop,
                    GuardKind::Try | GuardKind::Catch | GuardKind::Finally => Control::Handler,
                };
                let condition = clip(file.code(guard.condition)?, LONGEST_CONDITION);
                let text = match keyword(file, guard, &condition)? {
                    // `else ready` would read as `else if ready`.
                    "else" if !condition.is_empty() => format!("else of {condition}"),
                    word => format!("{word} {condition}").trim().to_owned(),
                };
                guards.push(TraceGuard { kind, text });
            }
        }
        Ok(Self {
            symbol: code.brief(by.to)?,
            depth: branch.depth,
            via: by.via,
            label: by.label.clone(),
            tier: by.tier,
            site_file: by.site.map(|it| code.path(it.0).to_owned()),
            site_line,
            guards,
            more_guards: left_out > 0 && !concise,
            times: branch.again + 1,
            other_overrides: Some(branch.other_overrides).filter(|&it| it > 0),
            folded: branch.fold,
        })
    }
}

/// The word before a guard's condition, unless that brings its own.
fn keyword(file: &File, guard: &Guard, condition: &str) -> Result<&'static str> {
    const KEYWORDS: [&str; 8] =
        ["for", "foreach", "while", "loop", "do", "case", "catch", "except"];
    if condition
        .split(|it: char| !it.is_alphabetic())
        .next()
        .is_some_and(|it| KEYWORDS.contains(&it))
    {
        return Ok("");
    }
    let before =
        file.source()?.text(Span::new(0, guard.condition.start)).trim_end_matches([' ', '(']);
    Ok(KEYWORDS.into_iter().find(|it| before.ends_with(it)).unwrap_or(guard_word(guard.kind)))
}
